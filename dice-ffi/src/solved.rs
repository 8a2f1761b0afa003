//! Solved builds.

use dice_core::Analysis;
use dice_core::fight::RoundsToKill;
use dice_core::{Build, Dist, Fraction, Limits};

use crate::boundary::to_json;
use crate::limits::or_default;

handles! {
    /// A build under its best policy. All but the mean is worked out when first asked for.
    dice_analysis = Analysis, dice_analysis_free;
    /// How long a build takes to bring its target down.
    dice_rounds_to_kill = RoundsToKill, dice_rounds_to_kill_free;
}

exports! {
    /// Solves a build.
    fn dice_analysis_new(build: &Build, limits: Option<&Limits>) -> Analysis {
        build.analyze_with(&or_default(limits))?
    }
    /// The mean damage over all the rounds.
    fn dice_analysis_mean(analysis: &Analysis) -> Fraction { analysis.mean() }
    /// The mean damage of a round.
    fn dice_analysis_per_round(analysis: &Analysis) -> Fraction { analysis.per_round() }
    /// The chance to deal the target's hit points within the rounds.
    fn dice_analysis_kill_chance(analysis: &Analysis) -> Fraction { analysis.kill_chance()? }
    /// The distribution of the damage.
    fn dice_analysis_dist(analysis: &Analysis) -> Dist { analysis.dist()?.clone() }
    /// The odds of each attack, the first time that it is made.
    fn dice_analysis_attacks_json(analysis: &Analysis) -> String { to_json(analysis.attacks()?)? }
    /// {sentences, choices}: each choice with the worth of every option.
    fn dice_analysis_policy_json(analysis: &Analysis) -> String { to_json(analysis.policy()?)? }
    /// {fires, spent}: how often each rule fires, and how much of each counter is spent.
    fn dice_analysis_usage_json(analysis: &Analysis) -> String { to_json(analysis.usage()?)? }
    /// What each feature is worth: the objective with it, less without it.
    fn dice_analysis_worth_json(analysis: &Analysis) -> String { to_json(analysis.worth()?)? }
    /// What using each optional feature at every chance, or only on crits, loses.
    fn dice_analysis_rules_of_thumb_json(analysis: &Analysis) -> String {
        to_json(analysis.rules_of_thumb()?)?
    }
    /// Every ruling in force.
    fn dice_analysis_rulings_json(analysis: &Analysis) -> String { to_json(analysis.rulings())? }
    /// Solves a build for the fewest rounds. Its target needs hit points.
    fn dice_rounds_to_kill_new(build: &Build, limits: Option<&Limits>) -> RoundsToKill {
        build.rounds_to_kill_with(&or_default(limits))?
    }
    /// The mean number of rounds, or NULL unless the chance of never is 0.
    fn dice_rounds_to_kill_mean(time: &RoundsToKill) -> Option<Fraction> { time.mean() }
    /// The chance that the target never falls.
    fn dice_rounds_to_kill_never(time: &RoundsToKill) -> Fraction { time.never() }
    /// The chance that the target has fallen by the end of `round`.
    fn dice_rounds_to_kill_by_round(time: &RoundsToKill, round: u32) -> Fraction {
        time.by_round(round)?
    }
    /// A list of that chance for each round from 1 to `last`.
    fn dice_rounds_to_kill_by_rounds_json(time: &RoundsToKill, last: u32) -> String {
        to_json(time.by_rounds(last)?)?
    }
    /// {sentences, choices}: each choice with the further rounds of every option.
    fn dice_rounds_to_kill_policy_json(time: &RoundsToKill) -> String { to_json(time.policy()?)? }
    /// Every ruling in force.
    fn dice_rounds_to_kill_rulings_json(time: &RoundsToKill) -> String { to_json(time.rulings())? }
    /// A list of the build's notes.
    fn dice_analysis_notes_json(analysis: &Analysis) -> String { to_json(analysis.notes())? }
    /// A list of the build's notes.
    fn dice_rounds_to_kill_notes_json(time: &RoundsToKill) -> String { to_json(time.notes())? }
    /// A list of the mean damage of each round.
    fn dice_analysis_by_round_json(analysis: &Analysis) -> String { to_json(analysis.by_round()?)? }
    /// The mean damage of each attack, rider and feature that deals any.
    fn dice_analysis_by_source_json(analysis: &Analysis) -> String {
        to_json(analysis.by_source()?)?
    }
    /// {rules, objective, value, loss}: a few plain rules of play, and what following them loses.
    fn dice_analysis_card_json(analysis: &Analysis) -> String { to_json(analysis.card()?)? }
    /// The distribution of the number of targets that fall.
    fn dice_analysis_kills(analysis: &Analysis) -> Dist { analysis.kills()?.clone() }
}
