//! Encounters, which cross as {"party", "enemies", "initiative", "focus"}.

use dice_core::Limits;
use dice_core::fight::{Encounter, EncounterOdds};
use dice_core::request::show;

use crate::boundary::{dice_str, to_json};
use crate::limits::or_default;

handles! {
    /// How an encounter ends.
    dice_encounter_odds = EncounterOdds, dice_encounter_odds_free;
}

exports! {
    /// The exact odds of {"party", "enemies", "initiative", "focus"}. Each side is a list of builds.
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
    /// {win, anyone_drops, stalemate, mean_rounds, creatures}.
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
    /// How the choices were made, in a sentence.
    fn dice_encounter_odds_tactics(odds: &EncounterOdds) -> String { odds.tactics().into() }
    /// The odds in the `form` "text", "html" or "json".
    fn dice_encounter_odds_view(odds: &EncounterOdds, form: &str) -> String {
        show(odds, form.parse()?)?
    }
}
