//! The methods of encounters and their odds.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::arguments::{Bounds, Lent};
use super::keys::Keys;
use super::{Form, show};
use crate::fight::{
    Creature, Day, DayOdds, Difficulty, Encounter, EncounterOdds, Fate, Figures, Replay, Risk,
    WhatIf,
};
use crate::view::{self, Chart};
use crate::{Build, Fraction};

pub(super) struct Functions;

methods!(Functions {
    fn encounter(_, keys: Encounter) -> Keys<Encounter> { keys.check().map(|()| Keys(keys))? }
        fn encounter_from_file(_, path: Lent<PathBuf>) -> Keys<Encounter> { Keys(Encounter::from_file(path.0)?) }
    fn encounter_from_toml(_, text: String) -> Keys<Encounter> { Keys(Encounter::from_toml(&text)?) }
    fn encounter_to_toml(_, keys: Encounter) -> String { keys.to_toml()? }
    fn difficulty(_, keys: Encounter) -> Difficulty { keys.difficulty()? }
    fn replay(_, keys: Encounter, seed: String) -> Replay { keys.replay(seed)? }
    fn what_if(_, keys: Encounter, trials: u32, seed: String, limits: Bounds) -> WhatIf {
        keys.what_if_with(trials, seed, &limits)?
    }
    fn how_many(
        _, keys: Encounter, monster: Creature, risk: Risk, trials: u32, seed: String, limits: Bounds
    ) -> u32 {
        keys.how_many_with(monster, risk, trials, seed, &limits)?
    }
            fn estimate_challenge(_, monster: Creature) -> Fraction { monster.build()?.estimate_challenge()? }
    fn creature(_, name: Creature) => Build { name.build()? }
    // A name stays a name, and the path of a file becomes its build.
    fn opened(_, name: Creature) -> Keys<Vec<Creature>> {
        let mut creature = name;
        creature.open_in("".as_ref()).map(|()| Keys(vec![creature]))?
    }

    fn day(_, keys: Day) -> Keys<Day> { keys.check().map(|()| Keys(keys))? }
    fn day_from_file(_, path: Lent<PathBuf>) -> Keys<Day> { Keys(Day::from_file(path.0)?) }
    fn day_from_toml(_, text: String) -> Keys<Day> { Keys(Day::from_toml(&text)?) }
    fn day_to_toml(_, keys: Day) -> String { keys.to_toml()? }
    fn simulate_day(_, keys: Day, trials: u32, seed: String, limits: Bounds) => DayOdds {
        keys.simulate_with(trials, seed, &limits)?
    }

    fn solve_encounter(_, keys: Encounter, limits: Bounds) => EncounterOdds {
        keys.solve_with(&limits)?
    }
    fn simulate_encounter(_, keys: Encounter, trials: u32, seed: String, limits: Bounds)
        => EncounterOdds
    {
        keys.simulate_with(trials, seed, &limits)?
    }
    fn kill_by_rounds(_, keys: Encounter, last: u32, limits: Bounds) -> Vec<Fraction> {
        keys.kill_by_rounds_with(last, &limits)?
    }
});

methods!(EncounterOdds {
    /// The chance that every enemy is out.
    pub get win(odds) -> &Fraction { &odds.figures().win }
    /// The chance that some member of the party drops at some time.
    pub get anyone_drops(odds) -> &Fraction { &odds.figures().anyone_drops }
        /// The chance that some member of the party dies.
    pub get anyone_dies(odds) -> &Fraction { &odds.figures().anyone_dies }
    /// The book's label for the encounter, if every member of the party has a level.
    pub get difficulty(odds) -> Option<&Difficulty> { odds.difficulty() }
    /// What the creatures lack that could change the result.
    pub get missing(odds) -> &[String] { odds.missing() }
    /// The chance that the fight is never decided, or not within its rounds.
    pub get stalemate(odds) -> &Fraction { &odds.figures().stalemate }
    /// The mean number of rounds, the last included. There is none if the fight can go on for ever.
    pub get mean_rounds(odds) -> &Option<Fraction> { &odds.figures().mean_rounds }
    /// How each fares: the party and then the enemies, in listed order.
    pub get creatures(odds) -> &[Fate<Fraction>] { &odds.figures().creatures[..] }
    /// The number of simulated fights, unless the odds are exact.
    pub get trials(odds) -> Option<u32> { odds.trials() }
    /// The standard error of each figure, under its own name, unless they are exact.
    pub get standard_errors(odds) -> Option<&Figures<f64>> { odds.standard_errors() }
        /// How the creatures were played and placed, in a few sentences.
    pub get tactics(odds) -> &str { odds.tactics() }
    /// The creatures' notes, each after its name.
    pub get notes(odds) -> &[String] { odds.notes() }
    /// The chance that the fight is over by the end of each round from 1 to `last`.
    pub fn by_rounds(odds, last: u32) -> Vec<Fraction> { odds.by_rounds(last)? }
    /// The standard error of the chance for each of those rounds, unless they are exact.
    pub fn errors_by_rounds(odds, last: u32) -> Option<Vec<f64>> { odds.errors_by_rounds(last)? }

    get figures(odds) -> &Figures<Fraction> { odds.figures() }
    get usual_rounds(odds) -> u32 { view::usual_rounds(odds) }
        get risk_chart(odds) -> Keys<Chart> { Keys(view::risk_chart(odds.figures())) }
    fn view(odds, form: Form) -> String { show(odds, form)? }
});

methods!(DayOdds {
    /// The chance that the party wins every fight.
    pub get win(odds) -> &Fraction { &odds.figures().win }
    /// The chance that some member of the party drops at some time.
    pub get anyone_drops(odds) -> &Fraction { &odds.figures().anyone_drops }
    /// The chance that some member of the party dies.
    pub get anyone_dies(odds) -> &Fraction { &odds.figures().anyone_dies }
    /// How each member of the party fares over the whole day, in listed order.
    pub get creatures(odds) -> &[Fate<Fraction>] { &odds.figures().creatures[..] }
    /// For each of them, the mean of each resource and of `hit_dice` as the day ends.
    pub get left(odds) -> &[BTreeMap<String, Fraction>] { odds.left() }
    /// The number of simulated days.
    pub get trials(odds) -> u32 { odds.trials() }
    /// The standard error of each figure, under its own name.
    pub get standard_errors(odds) -> &Figures<f64> { odds.standard_errors() }
    /// The creatures' notes, each after its name.
    pub get notes(odds) -> &[String] { odds.notes() }
    /// What the creatures lack that could change the result.
    pub get missing(odds) -> &[String] { odds.missing() }

    get fight_count(odds) -> usize { odds.fights().len() }
    fn fight(odds, index: usize) => EncounterOdds {
        odds.fights().get(index).ok_or_else(|| crate::Error::argument("there is no such fight"))?.clone()
    }
    get risk_chart(odds) -> Keys<Chart> { Keys(view::risk_chart(odds.figures())) }
    fn view(odds, form: Form) -> String { show(odds, form)? }
});
