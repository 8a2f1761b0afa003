//! Saying what makes a job too large.

use std::collections::BTreeSet;

use super::forks::Pick;
use super::round_graph::RoundGraph;
use crate::error::quote;
use crate::rules::Window;
use crate::rules::{BlowEffect, Model};
use crate::rules::{Point, State};
use crate::{Error, ErrorKind};

/// A choice with more options than this is a cause of its own.
const MANY_OPTIONS: usize = 32;

/// The states that are looked at, evenly spread over all.
const SAMPLE: usize = 20_000;

/// Adds the causes to an error of a limit, the greatest factor first.
fn because(error: Error, mut causes: Vec<(u64, String)>) -> Error {
    causes.retain(|&(factor, _)| factor > 1);
    if error.kind() != ErrorKind::Limit || causes.is_empty() {
        return error;
    }
    causes.sort_by_key(|&(factor, _)| std::cmp::Reverse(factor));
    let causes: Vec<_> = causes
        .into_iter()
        .take(10)
        .map(|(_, cause)| cause)
        .collect();
    let message = format!(
        "{}; the size is multiplied by {}",
        error.message(),
        causes.join(", ")
    );
    Error::new(ErrorKind::Limit, message).with_hint(error.hint().unwrap_or_default())
}

/// Each counter, by the number of `values` that it takes.
fn counters(model: &Model, values: impl Fn(usize) -> BTreeSet<u32>) -> Vec<(u64, String)> {
    let cause = |(index, name): (usize, &String)| {
        let count = values(index).len();
        (
            count as u64,
            format!("the counter {} ({count} values)", quote(name)),
        )
    };
    model.shown_counters().map(cause).collect()
}

fn damage_dice(model: &Model) -> String {
    let rolls_again = |effect: &BlowEffect| {
        matches!(
            effect,
            BlowEffect::BestOfTwo { .. } | BlowEffect::RerollDice { .. }
        )
    };
    let looks = model
        .rules
        .iter()
        .filter(|rule| rule.window == Window::DamageSeen || rule.blow_effects().any(rolls_again));
    let names: BTreeSet<_> = looks.map(|rule| quote(&rule.name)).collect();
    format!(
        "the ways that the damage dice can fall for {}",
        Vec::from_iter(names).join(" and ")
    )
}

/// For an error on the way out of one state.
pub(super) fn dice(error: Error, model: &Model, state: &State) -> Error {
    let cause = state.awaits_dice().then(|| (2, damage_dice(model)));
    because(error, cause.into_iter().collect())
}

/// For too many states. `widest` are the options of the choice that has most.
pub(super) fn states<'a>(
    error: Error,
    model: &Model,
    all: impl ExactSizeIterator<Item = &'a State>,
    widest: Option<&Vec<Pick>>,
) -> Error {
    let step = all.len() / SAMPLE + 1;
    let sample: Vec<_> = all.step_by(step).collect();
    let mut causes = counters(model, |counter| {
        sample
            .iter()
            .map(|state| state.counters[counter].value)
            .collect()
    });
    let most_of = |has: &dyn Fn(&State) -> bool, cause: String| {
        let without = sample.iter().filter(|state| !has(state)).count();
        ((sample.len() / (without + 1)) as u64, cause)
    };
    let shows_dice = |state: &State| {
        state
            .attack
            .as_ref()
            .is_some_and(|attack| !attack.blow.shown.is_empty())
    };
    let shows_roll = |state: &State| state.d20().is_some_and(|d20| d20.check.seen.is_some());
    causes.push(most_of(&shows_dice, damage_dice(model)));
    causes.push(most_of(
        &shows_roll,
        "the ways that the d20 and its bonus dice can fall".into(),
    ));
    let attacks: BTreeSet<_> = sample
        .iter()
        .filter_map(|state| state.listed_number(model))
        .collect();
    if attacks.len() > MANY_OPTIONS {
        causes.push((
            attacks.len() as u64,
            "the number of attacks in a turn".into(),
        ));
    }
    causes.extend(options(widest.map_or(0, Vec::len)));
    because(error, causes)
}

fn options(count: usize) -> Option<(u64, String)> {
    (count > MANY_OPTIONS).then(|| {
        (
            count as u64,
            format!("a choice among {count} sets of optional rules"),
        )
    })
}

/// What a graph is multiplied by, once it has been explored.
pub(super) struct Extent<'a> {
    model: &'a Model,
    round_graph: &'a RoundGraph,
    rounds: u32,
    hp: u32,
}

impl<'a> Extent<'a> {
    pub fn of(model: &'a Model, round_graph: &'a RoundGraph, rounds: u32, hp: u32) -> Self {
        Self {
            model,
            round_graph,
            rounds,
            hp,
        }
    }

    /// `points` are the most that some node was found to be reached at.
    pub fn too_large(&self, error: Error, points: &[Point]) -> Error {
        let values = |counter| {
            points
                .iter()
                .filter_map(|&point| self.round_graph.axes.value(point, counter))
                .collect()
        };
        let mut causes = counters(self.model, values);
        let choices = self.round_graph.choices.values();
        causes.extend(
            choices
                .map(|(_, picks)| picks.len())
                .max()
                .and_then(options),
        );
        causes.push((self.rounds.into(), format!("{} rounds", self.rounds)));
        causes.push((self.hp.into(), format!("{} hit points", self.hp)));
        because(error, causes)
    }
}
