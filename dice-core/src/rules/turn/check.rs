//! The d20 of an attack, or of the save that a rule asks for. Both go through the same windows.

use std::collections::BTreeMap;

use super::fork::{Fork, Judgements, Pause, Step, Trail, chances};
use super::machine::{Machine, Rolls};
use super::state::{D20, Phase, State, Task};
use crate::attack::Check;
use crate::distribution::Table;
use crate::limits::{Limit, product};
use crate::rules::CheckEffect;
use crate::rules::Window;
use crate::{Fraction, Outcome, Result, SecondDie};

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
    pub(super) fn judge(&mut self, outcome: Outcome, natural: Option<u8>) {
        let d20 = self.d20_mut();
        // Forget all but the mode and the table, so that attacks that went alike meet again.
        let mut check = Check {
            degrees: d20.check.degrees,
            ..Check::default()
        };
        check.grant(d20.check.mode());
        (d20.check, d20.natural, d20.outcome) = (check, natural, Some(outcome));
        if let Some(Task::Attack(phase) | Task::Save(_, phase)) = self.agenda.last_mut() {
            *phase = Phase::Open(Window::Outcome);
        }
    }
}

impl Machine<'_> {
    pub(super) fn new_d20(&self, challenge: usize, target: usize) -> D20 {
        let challenge = challenge + target;
        let check = Check {
            crit_range: 20,
            ..Check::default()
        };
        let mut d20 = D20 {
            challenge,
            target,
            check,
            natural: None,
            outcome: None,
        };
        for &effect in &self.model.challenges[challenge].setup {
            self.edit_check(&mut d20, effect);
        }
        d20
    }

    pub(super) fn edit_check(&self, d20: &mut D20, effect: CheckEffect) {
        let (check, judge) = (&mut d20.check, &self.model.challenges[d20.challenge].judge);
        match effect {
            CheckEffect::Grant(mode) => check.grant(mode),
            CheckEffect::BestOfThree => check.third_die = true,
            CheckEffect::RerollOnes => check.reroll_ones = true,
            CheckEffect::CritRange(least) => check.crit_range = check.crit_range.min(least),
            CheckEffect::Degrees => check.degrees = true,
            CheckEffect::AddFlat(amount) => {
                check.flat = check.flat.saturating_add(amount);
                d20.outcome = check
                    .seen
                    .map(|seen| judge.outcome(check, seen.natural, check.flat));
            }
            CheckEffect::AddDice(dice) => check.bonus_dice.push(dice),
            // Within one rule a reroll goes first, or it would throw away the die just chosen.
            CheckEffect::SecondDie(how @ SecondDie::Replace) => check.second_dice.insert(0, how),
            CheckEffect::SecondDie(how) => check.second_dice.push(how),
            CheckEffect::SetOutcome(outcome) => {
                if judge.outcomes(check.degrees).contains(&outcome) {
                    d20.outcome = Some(outcome);
                }
            }
        }
    }

    pub(super) fn step_save(
        &mut self,
        trail: &mut Trail,
        rule: usize,
        phase: Phase,
    ) -> Result<Step> {
        let state = &mut trail.state;
        match phase {
            Phase::Open(window) => {
                state.go_on_with(Task::Save(rule, Phase::after(window)));
                self.open(state, window);
            }
            Phase::Judge => return self.judge(state),
            _ => {
                state.agenda.pop();
                let outcome = state.save.take().and_then(|save| save.outcome);
                let fails = matches!(outcome, Some(Outcome::Failure | Outcome::CriticalFailure));
                self.take_effect(trail, rule, fails);
            }
        }
        Ok(Step::Moved)
    }

    fn bonus_dice(&self, check: &Check) -> Result<Table> {
        let dice = check
            .bonus_dice
            .iter()
            .map(|&dice| (self.model.bonuses[dice].clone(), 1));
        let sum = Table::sum(dice.collect(), self.meter)?;
        self.meter.spend(product([sum.size().limbs(), 20_000]))?;
        Ok(sum)
    }

    /// Puts the dice that are still to be rolled on the table.
    pub(super) fn show_roll(&mut self, state: &State) -> Result<Fork> {
        let d20 = state.d20().expect("a check is under way");
        let judge = &self.model.challenges[d20.challenge].judge;
        Ok(chances(
            state,
            &self.rolls(&d20.check)?,
            |trail, (chance, seen, added)| {
                let D20 {
                    check,
                    natural,
                    outcome,
                    ..
                } = trail.state.d20_mut();
                check.seen = Some(*seen);
                check.flat = check.flat.saturating_add(*added);
                check.bonus_dice.clear();
                check.second_dice.clear();
                *natural = Some(seen.natural);
                *outcome = Some(judge.outcome(check, seen.natural, check.flat));
                chance.clone()
            },
        ))
    }

    fn rolls(&mut self, check: &Check) -> Result<Rolls> {
        let key = Check {
            flat: 0,
            ..check.clone()
        };
        if let Some(known) = self.known_rolls.get(&key) {
            return Ok(known.clone());
        }
        let (naturals, bonus) = (check.naturals(), self.bonus_dice(check)?);
        self.meter
            .limits()
            .check(Limit::States, (naturals.len() * bonus.len()) as u64)?;
        let total: u64 = naturals.values().sum();
        let mut rolls = Vec::new();
        for (seen, weight) in naturals {
            let own = Fraction::ratio(weight, total);
            rolls.extend(
                bonus
                    .chances()
                    .map(|(added, chance)| (chance * &own, seen, added)),
            );
        }
        Ok(self.known_rolls.entry(key).or_insert(rolls.into()).clone())
    }

    /// Rolls whatever has not been seen.
    pub(super) fn judge(&mut self, state: &mut State) -> Result<Step> {
        let judgements = self.judgements(state.d20().expect("a check is under way"))?;
        let [(_, outcome, natural)] = judgements[..] else {
            return Ok(Step::Paused(Pause::Judge(judgements)));
        };
        state.judge(outcome, natural);
        Ok(Step::Moved)
    }

    fn judgements(&mut self, d20: &D20) -> Result<Judgements> {
        let key = (d20.challenge, d20.check.clone());
        if let Some(known) = self.known_judgements.get(&key) {
            return Ok(known.clone());
        }
        let mut later_rules = self
            .model
            .rules
            .iter()
            .filter(|rule| rule.window > Window::RollSeen);
        let is_read_later = later_rules.any(|rule| rule.guard.natural.is_some());
        let judge = &self.model.challenges[d20.challenge].judge;
        let mut merged = BTreeMap::<_, Fraction>::new();
        for ((outcome, natural), chance) in judge.chances(&d20.check, &self.bonus_dice(&d20.check)?)
        {
            let natural = is_read_later.then_some(natural);
            merged
                .entry((outcome, natural))
                .or_default()
                .increase(&chance);
        }
        let chances = merged
            .into_iter()
            .map(|((outcome, natural), chance)| (chance, outcome, natural));
        Ok(self
            .known_judgements
            .entry(key)
            .or_insert(chances.collect())
            .clone())
    }
}
