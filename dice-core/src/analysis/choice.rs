//! [`Choice`]: one row of a policy.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::solver::{Pick, State};
use crate::rules::{Model, Window};
use crate::{Fraction, Mode, Outcome};

/// One moment of choice: all that is known then, and the options.
///
/// See [`Policy`](super::Policy) for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Choice {
    /// The round, from 1; `None` where the policy is the same in every round.
    pub round: Option<u32>,
    /// When in the round.
    pub window: Window,
    /// The name of the attack under way.
    pub attack: Option<String>,
    /// How many of the turn's listed attacks have been begun; `None` once they are all over.
    pub attack_number: Option<u64>,
    /// The rule that granted the attack; `None` for a listed one.
    pub granted_by: Option<String>,
    /// Granted attacks that are still to come.
    pub attacks_waiting: usize,
    /// The net mode of the attack.
    pub mode: Option<Mode>,
    /// The face of the d20, where it is on the table or a rule reads it.
    pub natural: Option<u8>,
    /// The total of the roll, while it is on the table.
    pub total: Option<i64>,
    /// The outcome; with the roll still on the table, as it would stand.
    pub outcome: Option<Outcome>,
    /// The sum of the damage dice that are on the table; `None` if the choice cannot depend on it
    /// and there are too many ways for them to fall.
    pub dice_total: Option<i64>,
    /// The lowest of those dice, where some can be rerolled. If there is no total, only those
    /// that a reroll could gain on.
    pub lowest_dice: Vec<i64>,
    /// The rules already used on this attack, other than those that always are.
    pub used: Vec<String>,
    /// Every counter.
    pub counters: BTreeMap<String, u32>,
    /// The target's hit points left, where the objective or a rule reads them.
    pub hp: Option<u32>,
    /// The chance that this moment comes up; `None` where there is no last round.
    pub chance: Option<Fraction>,
    /// The options, those with the fewest rules first.
    pub options: Vec<ChoiceOption>,
    /// The position of the option taken: the first of the best.
    pub best: usize,
}

/// One option of a [`Choice`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChoiceOption {
    /// The rules that it uses, or the dice that it rerolls; none for holding everything.
    pub rules: Vec<String>,
    /// The objective from here on, with best play afterwards: the mean damage still to come, the
    /// chance to kill, or the mean number of further rounds. `None` if that number is infinite.
    pub worth: Option<Fraction>,
}

impl Choice {
    /// All that a state says of a choice: nothing yet of the round, the axes or the options.
    pub(super) fn at(model: &Model, state: &State) -> Self {
        let (attack, d20) = (state.attack.as_deref(), state.d20());
        let shown = || {
            attack
                .into_iter()
                .flat_map(|attack| &attack.blow.shown)
                .flatten()
        };
        let has_hidden_dice = attack.is_some_and(|attack| attack.blow.has_hidden_dice());
        let name = |&rule: &usize| model.rules[rule].name.clone();
        Self {
            round: None,
            window: state.window(),
            attack: attack.map(|attack| model.attacks[attack.order.attack].name.clone()),
            attack_number: state.listed_number(model),
            granted_by: attack
                .and_then(|attack| attack.order.source.as_ref())
                .map(name),
            attacks_waiting: state.queue.len(),
            mode: d20.map(|d20| d20.check.mode()),
            natural: d20.and_then(|d20| d20.natural),
            total: d20.and_then(|d20| {
                Some(
                    d20.check
                        .flat
                        .saturating_add(d20.check.seen?.natural.into()),
                )
            }),
            outcome: d20.and_then(|d20| d20.outcome),
            dice_total: shown()
                .map(|dice| dice.total())
                .reduce(i64::saturating_add)
                .filter(|_| !has_hidden_dice),
            lowest_dice: shown().flat_map(|dice| dice.lowest.clone()).collect(),
            used: attack.map_or_else(Vec::new, |attack| attack.used.iter().map(name).collect()),
            counters: BTreeMap::new(),
            hp: None,
            chance: None,
            options: Vec::new(),
            best: 0,
        }
    }

    /// Where it comes in the order of play, within a round.
    pub(super) fn order(&self) -> impl Ord + use<> {
        let stage = if self.window.is_in_attack() {
            Window::Action
        } else {
            self.window
        };
        let listed = self.attack_number.unwrap_or(u64::MAX);
        (
            stage,
            listed,
            self.granted_by.is_some(),
            self.window,
            self.outcome,
            self.total,
            self.dice_total,
        )
    }
}

impl Pick {
    /// The rules that it uses, or the dice that it rerolls.
    pub(super) fn names(&self, model: &Model) -> Vec<String> {
        match self {
            Self::Rules(rules) => rules
                .iter()
                .map(|&rule| model.rules[rule].name.clone())
                .collect(),
            Self::Dice(dice) => dice
                .iter()
                .map(|&die| format!("reroll {}", die_in_words(die)))
                .collect(),
        }
    }
}

pub(super) fn die_in_words((face, top): (i64, i64)) -> String {
    format!("a {face} on a d{top}")
}
