//! The d20 of an attack, or of the save that a rule asks for. Both go through the same windows.

use super::interpreter::Interpreter;
use super::pause::{Pause, Step, Trail};
use super::state::{D20, Phase, State, Task};
use crate::attack::{Check, Judge, Seen};
use crate::data::Flags;
use crate::rules::{CheckEffect, Window};
use crate::{Ability, Outcome, SecondDie};

impl Phase {
    pub(super) fn after(window: Window) -> Self {
        match window {
            Window::BeforeAttack => Self::DrawMode,
            Window::BeforeRoll => Self::Open(Window::RollSeen),
            Window::RollSeen => Self::Judge,
            Window::Outcome => Self::Settle,
            Window::DamageSeen => Self::Deal,
            _ => Self::Over,
        }
    }
}

impl State {
    /// Settles the d20, and goes on to its outcome.
    pub fn judge(&mut self, outcome: Outcome, natural: Option<u8>) {
        let d20 = self.d20_mut();
        // Forget all but the mode and the table, so that attacks that went alike meet again.
        let mut check = Check {
            degrees: d20.check.degrees,
            ..Check::default()
        };
        check.grant(d20.check.mode());
        (d20.check, d20.natural, d20.outcome) = (check, natural, Some(outcome));
        self.enter(Phase::Open(Window::Outcome));
    }
}

impl State {
    /// Begins a save that no rule asks for. It stays in the state once it is made.
    pub fn begin_save(&mut self, d20: D20) {
        self.save = Some(Box::new(d20));
        self.agenda
            .push(Task::Save(None, Phase::Open(Window::BeforeRoll)));
    }
}

impl D20 {
    pub fn new(judge: Judge, ability: Option<Ability>, watched: Flags<Window>) -> Self {
        let check = Check {
            crit_range: 20,
            ..Check::default()
        };
        Self {
            challenge: 0,
            target: 0,
            judge,
            ability,
            check,
            watched,
            applied: 0,
            natural: None,
            outcome: None,
        }
    }

    /// Puts on the table the d20, and what the bonus dice `added`.
    pub fn show(&mut self, seen: Seen, added: i64) {
        let check = &mut self.check;
        (check.seen, check.flat) = (Some(seen), check.flat.saturating_add(added));
        check.bonus_dice.clear();
        check.second_dice.clear();
        self.natural = Some(seen.natural);
        self.outcome = Some(self.judge.outcome(check, seen.natural, check.flat));
    }

    /// Whether the attack hits, or the save fails.
    pub fn lands(&self) -> bool {
        self.outcome.is_some_and(Self::is_landing)
    }

    pub fn is_landing(outcome: Outcome) -> bool {
        matches!(
            outcome,
            Outcome::Hit | Outcome::Crit | Outcome::Failure | Outcome::CriticalFailure
        )
    }

    pub fn edit(&mut self, effect: CheckEffect) {
        let (check, judge) = (&mut self.check, &self.judge);
        match effect {
            CheckEffect::Grant(mode) => check.grant(mode),
            CheckEffect::DenyAdvantage => (check.advantage, check.denies_advantage) = (false, true),
            CheckEffect::BestOfThree => check.third_die = true,
            CheckEffect::RerollOnes => check.reroll_ones = true,
            CheckEffect::CritRange(least) => check.crit_range = check.crit_range.min(least),
            CheckEffect::Degrees => check.degrees = true,
            CheckEffect::AddFlat(amount) => {
                check.flat = check.flat.saturating_add(amount);
                self.outcome = check
                    .seen
                    .map(|seen| judge.outcome(check, seen.natural, check.flat));
            }
            CheckEffect::AddDice(dice) => check.bonus_dice.push(dice),
            // Within one rule a reroll goes first, or it would throw away the die just chosen.
            CheckEffect::SecondDie(how @ SecondDie::Replace) => check.second_dice.insert(0, how),
            CheckEffect::SecondDie(how) => check.second_dice.push(how),
            CheckEffect::SetOutcome(outcome) => {
                if judge.outcomes(check.degrees).contains(&outcome) {
                    self.outcome = Some(outcome);
                }
            }
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn new_d20(&self, state: &State, challenge: usize, target: usize) -> D20 {
        let (challenge, watched) = (challenge + target, state.watched);
        let own = &self.model.challenges[challenge];
        let mut d20 = D20 {
            challenge,
            target,
            ..D20::new(own.judge, own.ability, watched)
        };
        own.setup.iter().for_each(|&effect| d20.edit(effect));
        d20
    }

    pub(super) fn step_save(&self, trail: &mut Trail, rule: Option<usize>, phase: Phase) -> Step {
        let state = &mut trail.state;
        match phase {
            Phase::Open(Window::BeforeRoll) if state.asks_others(Window::BeforeRoll) => {
                return Step::Paused(Pause::Others(Window::BeforeRoll));
            }
            Phase::Open(window) => {
                state.enter(Phase::after(window));
                match rule {
                    Some(_) => self.open(state, window),
                    None => self.open_to_others(state, window),
                }
            }
            Phase::Judge => return Step::Paused(Pause::Judge),
            _ => {
                state.agenda.pop();
                if let Some(rule) = rule {
                    let fails = state.save.take().is_some_and(|save| save.lands());
                    self.take_effect(trail, rule, fails);
                }
            }
        }
        Step::Moved
    }
}
