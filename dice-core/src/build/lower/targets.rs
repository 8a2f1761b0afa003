//! Several targets: their hit points as counters, and a copy for each of what is on a target.

use std::ops::RangeInclusive;

use super::Lowering;
use super::features::Listed;
use crate::Result;
use crate::build;
use crate::build::Change;
use crate::data::require;
use crate::rules::Period;
use crate::rules::{AIM, ALLIES, Counter, Effect, FOES, Setting, Sharing};

impl Lowering<'_> {
    /// A lone target that never falls stands for a second like it, if some rule needs one.
    pub(super) fn count_targets(&mut self, features: &[Listed]) {
        let sends = |rule: &build::Rule| {
            let mut effects = rule.effects.iter().chain(&rule.otherwise);
            effects.any(
                |effect| matches!(&effect.0, Change::Attack(granted) if granted.0.other_target),
            )
        };
        let own = self
            .build
            .rules
            .iter()
            .position(sends)
            .map(|index| format!("rules[{index}]"));
        let of_features = features
            .iter()
            .find(|feature| feature.definition.rules.iter().any(sends));
        let Some(key) = of_features
            .map(|feature| feature.key.clone())
            .or(own)
            .filter(|_| self.model.setting == Setting::Lone)
        else {
            return;
        };
        self.remarks.push(match self.model.hp {
            Some(_) => format!("{key}: there is no second target for this to reach"),
            None => format!("{key}: a second target like the first is taken to be in reach, and the damage to it counts"),
        });
        if self.model.hp.is_none() {
            self.targets.push(self.targets[0].clone());
            self.model.targets.push(self.model.targets[0].clone());
            self.model.defences.push(self.model.defences[0].clone());
        }
    }

    pub(super) fn hit_point_counters(&mut self) {
        if self.model.setting == Setting::Lone
            || self.model.targets.iter().all(|foe| foe.hp.is_none())
        {
            return;
        }
        let is_encounter = self.model.setting == Setting::Encounter;
        self.model.hp_counter = Some(self.model.counters.len());
        for (number, foe) in (1..).zip(&self.model.targets) {
            let counter = Counter {
                on_target: true,
                is_internal: foe.hp.is_none(),
                sharing: if is_encounter {
                    Sharing::Foreign
                } else {
                    Sharing::Private
                },
                ..Counter::of(foe.hp.unwrap_or(1), Period::Day)
            };
            self.model
                .counters
                .push((format!("hp of target {number}"), counter));
        }
        if is_encounter {
            self.told(AIM, self.model.targets.len() as u32);
        }
    }

    /// A counter that an encounter fills in, as far as `most`.
    fn told(&mut self, name: &str, most: u32) -> usize {
        let counter = self.internal_counter(
            name,
            Counter {
                reset: Period::Day,
                sharing: Sharing::Foreign,
                ..Counter::default()
            },
        );
        let own = &mut self.model.counters[counter].1;
        own.most = own.most.max(most);
        counter
    }

    /// The bounds on counters that a guard's keys about several targets come to. `None` if they
    /// can never hold.
    pub(super) fn bounds_on_sides(
        &mut self,
        guard: &build::Guard,
        hp: Option<RangeInclusive<u32>>,
    ) -> Result<Option<Vec<Bound>>> {
        let mut bounds = Vec::new();
        if let Some(hp) = hp {
            let is_known = self.model.targets.iter().all(|foe| foe.hp.is_some());
            require(
                is_known,
                "hp_at_most",
                "a rule that reads hit points needs those of every target",
            )?;
            bounds.extend(self.model.hp_counter.map(|counter| (counter, hp)));
        }
        match (guard.killed, self.model.hp_counter) {
            (Some(true), None) => return Ok(None),
            (Some(killed), Some(counter)) => {
                bounds.push((counter, if killed { 0..=0 } else { 1..=u32::MAX }))
            }
            _ => {}
        }
        let allies = self
            .scope
            .optional("allies_at_least", &guard.allies_at_least)?;
        let foes = self.scope.optional("foes_at_least", &guard.foes_at_least)?;
        for (name, least, outside) in [
            (ALLIES, allies, 0),
            (FOES, foes, self.model.targets.len() as u32),
        ] {
            match least {
                Some(least) if self.model.setting == Setting::Encounter => {
                    bounds.push((self.told(name, least), least..=u32::MAX))
                }
                Some(least) if least > outside => return Ok(None),
                _ => {}
            }
        }
        Ok(Some(bounds))
    }

    /// Gives each further target its own copy of the rules that speak of a target's counters.
    pub(super) fn copy_rules_for_targets(&mut self) {
        let (targets, counters) = (self.model.targets.len(), &self.model.counters);
        if targets == 1 {
            return;
        }
        let of = |counter: &mut usize, target: usize| {
            *counter += if counters[*counter].1.on_target {
                target
            } else {
                0
            }
        };
        for rule in std::mem::take(&mut self.model.rules) {
            if !rule.guard.asks_for_type()
                && !rule
                    .reads()
                    .chain(rule.writes())
                    .any(|counter| counters[counter].1.on_target)
            {
                self.model.rules.push(rule);
                continue;
            }
            for target in (0..targets)
                .filter(|&target| rule.guard.suits_type(self.model.targets[target].kind))
            {
                let mut copy = rule.clone();
                copy.guard.target = Some(target);
                copy.guard
                    .counters
                    .iter_mut()
                    .for_each(|(counter, _)| of(counter, target));
                copy.cost
                    .iter_mut()
                    .for_each(|(counter, _)| of(counter, target));
                for effect in &mut copy.effects {
                    if let Effect::Set(counter, _) | Effect::Add(counter, _) = effect {
                        of(counter, target);
                    }
                }
                // Between attacks, nothing more happens to one that is down.
                let stands = self
                    .model
                    .hp_of(target)
                    .filter(|_| !rule.window.is_in_attack());
                copy.guard
                    .counters
                    .extend(stands.map(|hp| (hp, 1..=u32::MAX)));
                self.model.rules.push(copy);
            }
        }
    }
}

/// The values that a counter must have.
type Bound = (usize, RangeInclusive<u32>);
