//! Encounters and days, which cross as the keys of their files in JSON.

use dice_core::fight::{Day, DayOdds, Encounter, EncounterOdds};
use dice_core::request::show;
use dice_core::{Build, Limits};

use crate::boundary::{dice_str, to_json};
use crate::limits::or_default;

handles! {
    /// How an encounter ends.
    dice_encounter_odds = EncounterOdds, dice_encounter_odds_free;
    /// How a day ends.
    dice_day_odds = DayOdds, dice_day_odds_free;
}

exports! {
        /// The exact odds of an encounter, such as {"party": ["fighter 3"], "enemies": ["ogre"]}.
    fn dice_encounter_solve(encounter: dice_str, limits: Option<&Limits>) -> EncounterOdds {
        encounter
            .json::<Encounter>()?
            .solve_with(&or_default(limits))?
    }
    /// The same, estimated from so many seeded fights.
    fn dice_encounter_simulate(
        encounter: dice_str,
        trials: u32,
        seed: &str,
        limits: Option<&Limits>,
    ) -> EncounterOdds {
        encounter
            .json::<Encounter>()?
            .simulate_with(trials, seed, &or_default(limits))?
    }
    /// The exact chance to fell the one enemy by each round to `last`, if it never strikes back.
    fn dice_encounter_kill_by_rounds_json(
        encounter: dice_str,
        last: u32,
        limits: Option<&Limits>,
    ) -> String {
        to_json(
            encounter
                .json::<Encounter>()?
                .kill_by_rounds_with(last, &or_default(limits))?,
        )?
    }
        /// The keys of the encounter in a .toml or .json file.
    fn dice_encounter_from_file_json(path: &str) -> String { to_json(Encounter::from_file(path)?)? }
    /// The encounter as a TOML file.
    fn dice_encounter_toml(encounter: dice_str) -> String { encounter.json::<Encounter>()?.to_toml()? }
    /// The book's {label, xp, budgets, estimated}.
    fn dice_encounter_difficulty_json(encounter: dice_str) -> String {
        to_json(encounter.json::<Encounter>()?.difficulty()?)?
    }
    /// One fight with each roll, in the `form` "text", "html" or "json".
    fn dice_encounter_replay(encounter: dice_str, seed: &str, form: &str) -> String {
        show(&encounter.json::<Encounter>()?.replay(seed)?, form.parse()?)?
    }
    /// The same dice under other assumptions, in the `form` "text", "html" or "json".
    fn dice_encounter_what_if(
        encounter: dice_str,
        trials: u32,
        seed: &str,
        form: &str,
        limits: Option<&Limits>,
    ) -> String {
        let others = encounter.json::<Encounter>()?.what_if_with(trials, seed, &or_default(limits))?;
        show(&others, form.parse()?)?
    }
    /// The most of a monster that can join the enemies within a `risk` such as {"anyone_dies": 0.1} or {"win": 0.9}.
    fn dice_encounter_how_many(
        encounter: dice_str,
        monster: &Build,
        risk: dice_str,
        trials: u32,
        seed: &str,
        limits: Option<&Limits>,
    ) -> u32 {
        let fight = encounter.json::<Encounter>()?;
        fight.how_many_with(monster.clone(), risk.json()?, trials, seed, &or_default(limits))?
    }
    /// The means of so many days, such as {"party": ["fighter 3"], "fights": [["wolf"], "short_rest", ["ogre"]]}.
    fn dice_day_simulate(day: dice_str, trials: u32, seed: &str, limits: Option<&Limits>) -> DayOdds {
        day.json::<Day>()?.simulate_with(trials, seed, &or_default(limits))?
    }
    /// The keys of the day in a .toml or .json file.
    fn dice_day_from_file_json(path: &str) -> String { to_json(Day::from_file(path)?)? }
    /// The day as a TOML file.
    fn dice_day_toml(day: dice_str) -> String { day.json::<Day>()?.to_toml()? }
    /// The figures of the whole day, as those of an encounter.
    fn dice_day_odds_figures_json(odds: &DayOdds) -> String { to_json(odds.figures())? }
    /// For each member of the party, the mean of each resource that it has left.
    fn dice_day_odds_left_json(odds: &DayOdds) -> String { to_json(odds.left())? }
    /// One fight, counted from 0, given that it is reached; or NULL if there are not so many.
    fn dice_day_odds_fight(odds: &DayOdds, index: usize) -> Option<EncounterOdds> {
        odds.fights().get(index).cloned()
    }
    /// The odds in the `form` "text", "html" or "json".
    fn dice_day_odds_view(odds: &DayOdds, form: &str) -> String { show(odds, form.parse()?)? }
    /// A list of what the creatures lack that could change the result.
    fn dice_encounter_odds_missing_json(odds: &EncounterOdds) -> String { to_json(odds.missing())? }
    /// {win, anyone_drops, anyone_dies, stalemate, mean_rounds, creatures}.
    fn dice_encounter_odds_figures_json(odds: &EncounterOdds) -> String { to_json(odds.figures())? }
    /// The standard error of each figure, or null if they are exact.
    fn dice_encounter_odds_standard_errors_json(odds: &EncounterOdds) -> String {
        to_json(odds.standard_errors())?
    }
    /// The chance that the fight is over by each round to `last`.
    fn dice_encounter_odds_by_rounds_json(odds: &EncounterOdds, last: u32) -> String {
        to_json(odds.by_rounds(last)?)?
    }
    /// The standard error of each of those, or null if they are exact.
    fn dice_encounter_odds_errors_by_rounds_json(odds: &EncounterOdds, last: u32) -> String {
        to_json(odds.errors_by_rounds(last)?)?
    }
    /// A list of the creatures' notes.
    fn dice_encounter_odds_notes_json(odds: &EncounterOdds) -> String { to_json(odds.notes())? }
    /// How the creatures were played and placed, in a few sentences.
    fn dice_encounter_odds_tactics(odds: &EncounterOdds) -> String { odds.tactics().into() }
    /// The odds in the `form` "text", "html" or "json".
    fn dice_encounter_odds_view(odds: &EncounterOdds, form: &str) -> String {
        show(odds, form.parse()?)?
    }
}
