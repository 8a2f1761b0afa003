//! The course of a round, and the loop that runs to the next fork.

use std::collections::BTreeSet;

use super::Machine;
use super::axes::Op;
use super::fork::{Event, Pause, Step, Trail};
use super::state::{Order, Stage, State, Task};
use crate::attack::Blow;
use crate::error::quote;
use crate::rules::{Model, Setting, Sharing};
use crate::rules::{Period, Window};
use crate::{Error, ErrorKind, Result};

/// Only the action window reopens, so a run this long without a fork is going round it.
const LONGEST_RUN: usize = 100_000;

/// The error for a turn that these rules keep going.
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

impl Machine<'_> {
    /// Moves on for as long as there is one way to go and at most one lot of damage.
    pub fn run(&mut self, trail: &mut Trail) -> Result<Pause> {
        let mut steps = 0;
        while trail.changes.events.len() <= LONGEST_RUN {
            steps += 1;
            if let Step::Paused(pause) = self.step(trail)? {
                self.meter.spend(steps * 50)?;
                return Ok(pause);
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

    fn step(&mut self, trail: &mut Trail) -> Result<Step> {
        match trail.state.agenda.last() {
            None => Ok(self.step_round(trail)),
            Some(&Task::Attack(phase)) => self.step_attack(trail, phase),
            Some(&Task::Save(rule, phase)) => self.step_save(trail, rule, phase),
            Some(Task::Window(_)) => self.step_window(trail),
            Some(&Task::Fire(rule)) => Ok(self.fire(trail, rule)),
            Some(Task::Deal(blow)) => {
                let blow = Blow::clone(blow);
                self.leave_persistent(trail, &blow);
                self.deal(trail, blow, Vec::new())
            }
            Some(&Task::Volley(volley)) => Ok(self.step_volley(&mut trail.state, volley)),
            Some(Task::PickDice) => self.step_reroll(&mut trail.state),
            Some(Task::Opportunity { .. }) => Ok(self.step_opportunity(trail)),
        }
    }

    fn step_round(&self, trail: &mut Trail) -> Step {
        if trail.state.must_seek {
            return self.seek(trail);
        }
        let (state, is_encounter) = (&mut trail.state, self.model.setting == Setting::Encounter);
        if let Some(order) = state.queue.pop() {
            self.start_attack(state, order);
            return Step::Moved;
        }
        // No attack is left for a held blow to join.
        if !matches!(state.stage, Stage::Listed(..))
            && let Some(blow) = state.held.take()
        {
            state.agenda.push(Task::Deal(blow));
            return Step::Moved;
        }
        let attacks = &self.model.attacks;
        match state.stage {
            Stage::TurnStart => (state.stage, state.must_seek) = (Stage::Opening, is_encounter),
            Stage::Opening => {
                state.stage = Stage::Listed(0, 0);
                self.open(state, Window::TurnStart);
            }
            Stage::Listed(attack, _) if attack == attacks.len() => state.stage = Stage::Action,
            Stage::Listed(attack, made) if made == attacks[attack].listed => {
                state.stage = Stage::Listed(attack + 1, 0)
            }
            Stage::Listed(attack, made) => {
                state.stage = Stage::Listed(attack, made + 1);
                self.start_attack(
                    state,
                    Order {
                        attack,
                        tags: [None; 2],
                        source: None,
                        after: None,
                    },
                );
            }
            Stage::Action => {
                self.reset(state, Period::Action);
                state.push_window(Window::Action);
            }
            Stage::TurnEnd => {
                state.stage = Stage::Handover;
                self.open(state, Window::TurnEnd);
            }
            Stage::Handover if state.has_another_turn => {
                (state.has_another_turn, state.is_extra_turn, state.stage) =
                    (false, true, Stage::Opening);
                self.end_turn(trail, true);
                self.reset(&mut trail.state, Period::Round);
            }
            Stage::Handover => {
                state.is_extra_turn = false;
                self.end_turn(trail, true);
                let reacts = self.order.all(Window::OffTurn).next().is_some();
                return self.wait(
                    &mut trail.state,
                    if reacts {
                        Stage::Waiting
                    } else {
                        Stage::RoundEnd
                    },
                );
            }
            Stage::Waiting => (state.stage, state.must_seek) = (Stage::OffTurnStart, is_encounter),
            Stage::OffTurnStart => {
                state.stage = Stage::OffTurn;
                self.open(state, Window::OffTurn);
            }
            Stage::OffTurn => return self.wait(state, Stage::RoundEnd),
            Stage::RoundEnd => {
                self.end_turn(trail, false);
                trail.state.stage = Stage::TurnStart;
                if !is_encounter {
                    return Step::Paused(Pause::RoundOver);
                }
            }
            Stage::Over => return Step::Paused(Pause::RoundOver),
        }
        Step::Moved
    }

    /// Goes on to a stage before which, in an encounter, others take their turns.
    fn wait(&self, state: &mut State, stage: Stage) -> Step {
        state.stage = stage;
        if self.model.setting != Setting::Encounter {
            return Step::Moved;
        }
        state.focus = 0;
        Step::Paused(Pause::RoundOver)
    }

    fn end_turn(&self, trail: &mut Trail, is_own_turn: bool) {
        for (index, (_, counter)) in self.model.counters.iter().enumerate() {
            if counter.sharing != Sharing::Foreign
                && (!counter.lasts() || counter.longest_timer() > 0)
            {
                self.operate(trail, Op::EndTurn(index, is_own_turn));
            }
        }
    }
}
