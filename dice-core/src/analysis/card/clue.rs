//! What a player can go by at a choice, and tests of that in a player's words.

use super::super::conditions::{MODES, OUTCOMES};
use crate::Outcome;
use crate::analysis::solver::{Cell, RoundGraph};
use crate::rules::Model;
use crate::rules::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(super) enum Clue {
    Outcome,
    /// How far the roll is below what it needs.
    Shortfall,
    DiceTotal,
    LowestDie,
    Mode,
    IsRunning,
    IsConcentrating,
    Round,
    Fight,
    AttacksToCome,
    Attack,
    Hp,
    UsesLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Is,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Criterion {
    pub clue: Clue,
    pub relation: Relation,
    pub value: i64,
}

impl Clue {
    pub fn relations(self) -> &'static [Relation] {
        match self {
            Self::Outcome | Self::Mode | Self::Attack | Self::IsRunning | Self::IsConcentrating => {
                &[Relation::Is]
            }
            _ => &[Relation::AtLeast, Relation::AtMost],
        }
    }

    /// Its value at a choice of the detailed graph, for one who thinks of using one of `rules`.
    pub fn at(
        self,
        model: &Model,
        round_graph: &RoundGraph,
        cell: Cell,
        rules: &[usize],
    ) -> Option<i64> {
        let state = &round_graph.choices[&cell.node].0;
        let count = |counter: usize| {
            round_graph
                .axes
                .value(cell.point, counter)
                .unwrap_or(state.counters[counter].value)
        };
        let is_raised = |counter: usize| count(counter) > model.counters[counter].1.start;
        let blow = state.attack.as_ref().map(|attack| &attack.blow);
        let shown = || blow.into_iter().flat_map(|blow| &blow.shown).flatten();
        let rules = || rules.iter().map(|&rule| &model.rules[rule]);
        let length = (model.rounds / model.fights) as usize;
        Some(match self {
            Self::Outcome => state.d20()?.outcome? as i64,
            Self::Mode => state.d20()?.check.mode() as i64,
            Self::Shortfall => {
                let d20 = state.d20()?;
                let total = d20
                    .check
                    .flat
                    .saturating_add(d20.check.seen?.natural.into());
                model.challenges[d20.challenge]
                    .judge
                    .against
                    .saturating_sub(total)
            }
            Self::DiceTotal => shown()
                .map(|dice| dice.total())
                .reduce(i64::saturating_add)
                .filter(|_| !blow.is_some_and(|blow| blow.has_hidden_dice()))?,
            Self::LowestDie => *shown().flat_map(|dice| &dice.lowest).min()?,
            Self::IsRunning => rules()
                .flat_map(Rule::writes)
                .any(|counter| is_own(model, counter, rules()) && is_raised(counter))
                .into(),
            Self::IsConcentrating => (0..model.counters.len())
                .any(|counter| model.counters[counter].1.concentration && is_raised(counter))
                .into(),
            Self::Round => (cell.round % length + 1) as i64,
            Self::Fight => (cell.round / length + 1) as i64,
            Self::AttacksToCome => {
                let listed: u64 = model
                    .attacks
                    .iter()
                    .map(|attack| u64::from(attack.listed))
                    .sum();
                state.attack.as_ref()?;
                (state.listed_number(model).map_or(0, |made| listed - made)
                    + state.queue.len() as u64) as i64
            }
            Self::Attack => {
                let family = &model.attacks[state.attack.as_ref()?.order.attack].family;
                model
                    .attacks
                    .iter()
                    .position(|attack| attack.family == *family)? as i64
            }
            Self::Hp => cell.hp.into(),
            Self::UsesLeft => {
                let uses = |rule: &Rule| {
                    let lasting = rule.cost.iter().filter(|&&(counter, amount)| {
                        amount > 0 && model.counters[counter].1.lasts()
                    });
                    lasting
                        .map(|&(counter, amount)| (count(counter) / amount, counter))
                        .min()
                };
                // Each level of slot is a rule of its own, and they add up.
                let each: std::collections::BTreeSet<_> = rules().filter_map(uses).collect();
                each.into_iter()
                    .map(|(uses, _)| i64::from(uses))
                    .reduce(i64::saturating_add)?
            }
        })
    }
}

/// Whether the rules raise the counter, and do not just end it.
fn is_own<'a>(model: &Model, counter: usize, mut rules: impl Iterator<Item = &'a Rule>) -> bool {
    rules.any(|rule| rule.raises(counter, model.counters[counter].1.start))
}

impl Criterion {
    pub const ON_A_CRIT: Self = Self {
        clue: Clue::Outcome,
        relation: Relation::Is,
        value: Outcome::Crit as i64,
    };

    pub fn accepts(self, value: Option<i64>) -> bool {
        value.is_some_and(|value| match self.relation {
            Relation::Is => value == self.value,
            Relation::AtLeast => value >= self.value,
            Relation::AtMost => value <= self.value,
        })
    }

    pub fn words(self, model: &Model) -> String {
        let (value, is_floor) = (self.value, self.relation == Relation::AtLeast);
        let bound =
            |more: &str, less: &str| format!("{value} or {}", if is_floor { more } else { less });
        let amount = bound("more", "less");
        match self.clue {
            Clue::Outcome => format!("on {}", OUTCOMES[value as usize].1),
            Clue::Mode => format!("with {}", MODES[value as usize].1),
            Clue::Shortfall if value > 0 && !is_floor => {
                format!("when the roll is short by no more than {value}")
            }
            Clue::Shortfall if value > 0 => format!("when the roll is short by {amount}"),
            Clue::Shortfall if is_floor => {
                format!("when the roll has no more than {} to spare", -value)
            }
            Clue::Shortfall => format!("when the roll has {} or more to spare", -value),
            Clue::DiceTotal => format!("when the dice total {amount}"),
            Clue::LowestDie => format!("when the lowest die is {amount}"),
            Clue::IsRunning if value == 0 => "when it is not in effect".into(),
            Clue::IsRunning => "when it is in effect".into(),
            Clue::IsConcentrating if value == 0 => "when you are not concentrating".into(),
            Clue::IsConcentrating => "while you concentrate".into(),
            Clue::Round | Clue::Fight => {
                let (unit, last) = match self.clue {
                    Clue::Round => ("round", model.rounds / model.fights),
                    _ => ("fight", model.fights),
                };
                match value {
                    1 if !is_floor => format!("in the first {unit}"),
                    _ if is_floor && value == i64::from(last) => format!("in the last {unit}"),
                    _ => format!("in {unit} {}", bound("later", "earlier")),
                }
            }
            Clue::AttacksToCome if value == 0 && !is_floor => "on the last attack in hand".into(),
            Clue::AttacksToCome => format!("with {} attacks still to come", bound("more", "fewer")),
            Clue::Attack => format!("with {}", model.attacks[value as usize].family),
            Clue::Hp => format!("when the target has {} hit points", bound("more", "fewer")),
            Clue::UsesLeft if value == 1 && !is_floor => "with one use left".into(),
            Clue::UsesLeft => format!("with {} uses left", bound("more", "fewer")),
        }
    }
}
