//! The methods of encounters and their odds.

use super::arguments::Bounds;
use super::keys::Keys;
use super::{Form, show};
use crate::Fraction;
use crate::fight::{Encounter, EncounterOdds, Fate, Figures};
use crate::view;

pub(super) struct Functions;

methods!(Functions {
    fn encounter(_, keys: Encounter) -> Keys<Encounter> { keys.check().map(|()| Keys(keys))? }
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
    /// The chance that the fight never ends, or in a simulation lasts over 1,000 rounds.
    pub get stalemate(odds) -> &Fraction { &odds.figures().stalemate }
    /// The mean number of rounds, the last included. There is none if there can be a stalemate.
    pub get mean_rounds(odds) -> &Option<Fraction> { &odds.figures().mean_rounds }
    /// How each fares: the party and then the enemies, in listed order.
    pub get creatures(odds) -> &[Fate<Fraction>] { &odds.figures().creatures[..] }
    /// The number of simulated fights, unless the odds are exact.
    pub get trials(odds) -> Option<u32> { odds.trials() }
    /// The standard error of each figure, under its own name, unless they are exact.
    pub get standard_errors(odds) -> Option<&Figures<f64>> { odds.standard_errors() }
    /// How the choices were made, in a sentence.
    pub get tactics(odds) -> &str { odds.tactics() }
    /// The creatures' notes, each after its name.
    pub get notes(odds) -> &[String] { odds.notes() }
    /// The chance that the fight is over by the end of each round from 1 to `last`.
    pub fn by_rounds(odds, last: u32) -> Vec<Fraction> { odds.by_rounds(last)? }
    /// The standard error of the chance for each of those rounds, unless they are exact.
    pub fn errors_by_rounds(odds, last: u32) -> Option<Vec<f64>> { odds.errors_by_rounds(last)? }

    get figures(odds) -> &Figures<Fraction> { odds.figures() }
    get usual_rounds(odds) -> u32 { view::usual_rounds(odds) }
    fn view(odds, form: Form) -> String { show(odds, form)? }
});
