//! The course of a round, and the loop that runs to the next fork.

use std::collections::BTreeSet;

use super::axes::Op;
use super::count::Count;
use super::interpreter::Interpreter;
use super::order::BRIEF_PERIODS;
use super::pause::{Event, Pause, Step, Trail};
use super::state::{Order, Stage, State, Task, Volley};
use super::window::LONGEST_QUEUE;
use crate::attack::Rerolls;
use crate::error::quote;
use crate::rules::{BONUS, Bar, Model, Period, Window};
use crate::{Error, ErrorKind, Result};

/// Only the action window reopens, so a run this long without a fork is going round it.
const LONGEST_RUN: usize = 100_000;

/// The error for a turn that these rules keep going.
#[cold]
pub(crate) fn endless_loop(model: &Model, rules: impl IntoIterator<Item = usize>) -> Error {
    let prolongs = |&rule: &usize| {
        model.rules[rule].window == Window::Action || model.rules[rule].grants_attacks()
    };
    let rules: BTreeSet<_> = rules.into_iter().filter(prolongs).collect();
    let names: Vec<_> = rules
        .iter()
        .map(|&rule| quote(&model.rules[rule].name))
        .collect();
    let error = Error::data(format!(
        "the turn may never end: {} can apply again and again",
        names.join(" and ")
    ))
    .with_hint("give the rule a cost that runs out, such as `cost = { bonus_action = 1 }`");
    match rules.first() {
        Some(&rule) => error.under(&model.rules[rule].key),
        None => error,
    }
}

impl Event {
    pub fn used_rule(&self) -> Option<usize> {
        match *self {
            Self::Used(rule) => Some(rule),
            _ => None,
        }
    }
}

impl Interpreter<'_> {
    /// Moves on until the driver is needed.
    pub fn run(&self, trail: &mut Trail) -> Result<Pause> {
        while trail.changes.events.len() <= LONGEST_RUN {
            if let Step::Paused(pause) = self.step(trail) {
                return Ok(pause);
            }
            if trail.state.queue.len() > LONGEST_QUEUE {
                let sources = trail.state.queue.iter().filter_map(|order| order.source);
                return Err(endless_loop(self.model, sources));
            }
        }
        let is_granted = trail
            .state
            .attack
            .as_ref()
            .is_some_and(|attack| attack.order.source.is_some());
        if matches!(trail.state.stage, Stage::Listed(..)) && !is_granted {
            let message = "too large: there are too many attacks in a turn";
            return Err(Error::new(ErrorKind::Limit, message).under("attacks"));
        }
        Err(endless_loop(
            self.model,
            trail.changes.events.iter().filter_map(Event::used_rule),
        ))
    }

    fn step(&self, trail: &mut Trail) -> Step {
        let state = &mut trail.state;
        match state.agenda.last() {
            None => self.step_round(trail),
            Some(&Task::Attack(phase)) => self.step_attack(trail, phase),
            Some(&Task::Save(rule, phase)) => self.step_save(trail, rule, phase),
            Some(Task::Window(_)) => self.step_window(trail),
            Some(&Task::Fire(rule)) => self.fire(trail, rule),
            Some(&Task::Cast(rule)) => {
                state.go_on_with(Task::Fire(rule));
                Step::Paused(Pause::Cast(rule))
            }
            Some(Task::Outward(_)) => Step::Paused(Pause::Outward),
            Some(Task::Deal(_)) => self.await_damage(trail),
            Some(Task::Volley(_)) => Step::Paused(Pause::Aim),
            Some(Task::PickDice) if state.attack().rerolls == Rerolls::default() => {
                state.agenda.pop();
                Step::Moved
            }
            Some(Task::PickDice) => Step::Paused(Pause::PickDice),
            Some(Task::Opportunity { .. }) => self.step_opportunity(trail),
        }
    }

    fn step_round(&self, trail: &mut Trail) -> Step {
        let state = &mut trail.state;
        if state.must_seek {
            return Step::Paused(Pause::Seek);
        }
        if state.stage == Stage::Guest {
            return Step::Paused(Pause::Done);
        }
        if let Some(order) = state.queue.pop() {
            state.start_attack(order);
            return Step::Moved;
        }
        // No attack is left for a held blow to join.
        if !matches!(state.stage, Stage::Listed(..))
            && let Some(blow) = state.held.take()
        {
            state.agenda.push(Task::Deal(blow));
            return Step::Moved;
        }
        match state.stage {
            Stage::TurnStart => {
                state.stage = Stage::Listed(0, 0);
                self.open(state, Window::TurnStart);
            }
            Stage::Listed(attack, made) => self.step_listed(state, attack, made),
            Stage::Action => {
                self.reset(state, Period::Action);
                self.open_actions(state);
            }
            Stage::TurnEnd => {
                state.stage = Stage::Handover;
                self.open(state, Window::TurnEnd);
            }
            Stage::Handover if state.has_another_turn => {
                (state.has_another_turn, state.is_extra_turn, state.stage) =
                    (false, true, Stage::TurnStart);
                self.end_turn(trail, true);
                self.reset(&mut trail.state, Period::Round);
            }
            Stage::Handover => {
                (state.is_extra_turn, state.stage) = (false, Stage::OffTurnStart);
                self.end_turn(trail, true);
                return Step::Paused(Pause::TurnOver);
            }
            Stage::OffTurnStart => {
                state.stage = Stage::OffTurn;
                self.open(state, Window::OffTurn);
            }
            Stage::OffTurn => {
                state.stage = Stage::TurnStart;
                self.end_turn(trail, false);
                return Step::Paused(Pause::Done);
            }
            Stage::Aside | Stage::Guest | Stage::Over => return Step::Paused(Pause::Done),
        }
        Step::Moved
    }

    /// Makes the next listed attack, after `made` of the entry `from`.
    fn step_listed(&self, state: &mut State, from: usize, made: u32) {
        let (listed, barred) = (&self.order.listed, state.barred);
        let is_left = |&&attack: &&usize| {
            let own = &self.model.attacks[attack];
            let needs = if own.tags.contains(&BONUS) {
                Bar::BonusActions
            } else {
                Bar::Actions
            };
            (attack > from || (attack == from && made < own.listed)) && !barred.has(needs)
        };
        let Some(&attack) = listed.iter().find(is_left) else {
            state.stage = Stage::Action;
            return;
        };
        state.stage = Stage::Listed(attack, 1 + if attack == from { made } else { 0 });
        state.start_attack(Order {
            attack,
            tags: [None; 2],
            source: None,
            after: None,
        });
    }

    /// Puts back the counters of a period.
    pub fn reset(&self, state: &mut State, period: Period) {
        let counters = &self.model.counters;
        let known = BRIEF_PERIODS.iter().position(|&brief| brief == period);
        let candidates = known.map_or(&self.order.timed, |place| &self.order.brief[place]);
        for &index in candidates
            .iter()
            .filter(|&&index| counters[index].1.reset == period)
        {
            state.counters[index] = Count::at_start(&counters[index].1);
        }
    }

    /// Ends the creature's own turn, or else the time between two of those.
    pub fn end_turn(&self, trail: &mut Trail, is_own_turn: bool) {
        for &index in &self.order.timed {
            let counter = &self.model.counters[index].1;
            if self.axes.has(index) || trail.state.counters[index] != Count::at_start(counter) {
                self.operate(trail, Op::EndTurn(index, is_own_turn));
            }
        }
    }
}

impl State {
    /// The one that waits to be aimed.
    pub fn volley(&self) -> Volley {
        match self.agenda.last() {
            Some(&Task::Volley(volley)) => volley,
            _ => unreachable!("only a volley is aimed"),
        }
    }

    fn start_attack(&mut self, order: Order) {
        let next = order.after.map_or(self.focus, |target| target + 1);
        self.agenda.push(Task::Volley(Volley {
            order,
            next,
            reached: 0,
        }));
    }
}
