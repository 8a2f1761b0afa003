//! The ways through a window.
//!
//! In the game, optional rules are used one at a time and in any order. One option of a choice is a
//! run of them that ends either by passing, or with a rule that reveals something, after which the
//! rules not yet used are offered again.

use rustc_hash::FxHashSet;

use super::fork::{Fork, Pick, chances};
use super::machine::Machine;
use crate::error::quote;
use crate::limits::Limit;
use crate::rules::{
    BlowEffect, Effect, Grant, Op, Rule, State, Task, Trail, Window, changes_roll, normalised,
};
use crate::{Error, ErrorKind, Fraction, Result};

impl Machine<'_> {
    pub(super) fn defence(&self, state: &State, index: usize) -> Fork {
        let (mut passed, mut taken) = (Trail::from(state.clone()), Trail::from(state.clone()));
        passed.state.decline(index);
        self.rules.take(&mut taken, index);
        // The attacker has had its say, and the target's next rule is asked about.
        for trail in [&mut passed, &mut taken] {
            trail.state.pass();
        }
        Fork::Defence(vec![passed, taken])
    }

    pub(super) fn test(&self, state: &State, index: usize) -> Fork {
        let mut passed = Trail::from(state.clone());
        passed.state.go_past_automatic();
        let mut taken = passed.clone();
        self.rules.take(&mut taken, index);
        if taken.changes.needs_hp.is_none() {
            passed
                .changes
                .ops
                .push(Op::Unless(taken.changes.ops.clone()));
        }
        Fork::Test(vec![taken, passed])
    }

    /// Whether the player should see what comes of the rule before using another.
    fn reveals(&self, rule: &Rule) -> bool {
        let rolls_dice = |effect: &BlowEffect| match *effect {
            BlowEffect::AddDamage(damage) => self.model.damage_list.damages[damage].has_dice(),
            BlowEffect::BestOfTwo { .. } | BlowEffect::RerollDice { .. } => true,
            _ => false,
        };
        let happens_at_once = |effect: &Effect| match effect {
            Effect::Deal(_) => !(Window::BeforeRoll..=Window::Outcome).contains(&rule.window),
            Effect::ForgoAttack => true,
            Effect::Attack { grant, .. } => matches!(grant, Grant::FirstPayable(_)),
            _ => false,
        };
        rule.window == Window::Action
            || rule.chance != Fraction::ONE
            || rule.save.is_some()
            || changes_roll(rule)
            || rule.effects.iter().any(happens_at_once)
            || (rule.window == Window::DamageSeen && rule.blow_effects().any(rolls_dice))
    }

    /// Whether a run of such rules comes to the same in any order, so that one order will do.
    fn commutes(&self, index: usize) -> bool {
        let rule = &self.model.rules[index];
        let only_adds = |effect: &Effect| matches!(effect, Effect::Blow(BlowEffect::AddDamage(_)));
        rule.guard.counters.is_empty() && rule.effects.iter().all(only_adds) && !self.reveals(rule)
    }

    /// Every run of optional rules, the shortest first. Runs that come to the same are one option.
    pub(super) fn offer(&self, state: &State) -> Result<Fork> {
        let optional = self.rules.optional(state);
        let mut runs = vec![(Vec::new(), Trail::from(state.clone()))];
        let mut reached = FxHashSet::default();
        let mut next = 0;
        while let Some((picked, trail)) = runs.get(next) {
            next += 1;
            let has_revealed = !matches!(trail.state.agenda.last(), Some(Task::Window(_)));
            let is_unordered = picked.iter().all(|&rule| self.commutes(rule));
            let mut longer = Vec::new();
            for &rule in optional
                .iter()
                .filter(|&&rule| !has_revealed && self.rules.applies(&trail.state, rule))
            {
                let is_unordered = is_unordered && self.commutes(rule);
                if is_unordered && picked.last() > Some(&rule) {
                    continue;
                }
                self.meter.spend(1000)?;
                let mut trail = trail.clone();
                self.rules.take(&mut trail, rule);
                if !self.reveals(&self.model.rules[rule]) {
                    self.rules.fire(&mut trail, rule);
                }
                if is_unordered
                    || reached.insert((trail.state.clone(), normalised(&trail.changes.ops)))
                {
                    longer.push(([picked, &[rule][..]].concat(), trail));
                }
            }
            runs.extend(longer);
            if runs.len() as u64 > self.meter.limits().get(Limit::States) / 50 {
                return Err(self.too_many_options(optional));
            }
        }
        let finish = |(picked, mut trail): (_, Trail)| {
            if let Some(Task::Window(_)) = trail.state.agenda.last() {
                trail.state.pass();
            }
            (Pick::Rules(picked), trail)
        };
        Ok(Fork::Choice(runs.into_iter().map(finish).collect()))
    }

    fn too_many_options(&self, optional: &[usize]) -> Error {
        let names: Vec<_> = optional
            .iter()
            .take(8)
            .map(|&rule| quote(&self.model.rules[rule].name))
            .collect();
        let message = format!(
            "too large: {} optional rules can be combined in one window, among them {}",
            optional.len(),
            names.join(", ")
        );
        Error::new(ErrorKind::Limit, message)
            .with_hint("put rules that exclude each other in a `group`, or raise `states`")
    }

    pub(super) fn try_chance(&self, state: &State, index: usize) -> Fork {
        let chance = &self.model.rules[index].chance;
        chances(state, &[false, true], |trail, &happens| {
            self.rules.settle_chance(trail, index, happens);
            if happens {
                chance.clone()
            } else {
                chance.complement()
            }
        })
    }

    pub(super) fn test_opportunity(&self, state: &State) -> Fork {
        let (mut taken, mut passed) = (Trail::from(state.clone()), Trail::from(state.clone()));
        self.rules.take_opportunity(&mut taken);
        passed.state.pass_candidate();
        passed
            .changes
            .ops
            .push(Op::Unless(taken.changes.ops.clone()));
        Fork::Test(vec![taken, passed])
    }
}
