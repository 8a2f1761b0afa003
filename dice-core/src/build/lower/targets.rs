//! Several targets: their hit points as counters, and a copy for each of what is on a target.

use super::Lowering;
use super::features::Listed;
use crate::Result;
use crate::build;
use crate::build::Change;
use crate::data::require;
use crate::rules::Period;
use crate::rules::{Counter, Effect, Fact, Guard, Model, Setting};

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
            .filter(|_| self.model.setting == Setting::Lone && !self.in_encounter)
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
        self.model.hp_counter = Some(self.model.counters.len());
        for (number, foe) in (1..).zip(&self.model.targets) {
            let counter = Counter {
                on_target: true,
                is_internal: foe.hp.is_none(),
                ..Counter::of(foe.hp.unwrap_or(1), Period::Day)
            };
            self.model
                .counters
                .push((format!("hp of target {number}"), counter));
        }
    }

    /// Settles what a guard asks about the fight as far as stated targets allow, or turns that into
    /// bounds on counters. Says whether it can ever hold.
    pub(super) fn settle_facts(&self, guard: &mut Guard, killed: Option<bool>) -> Result<bool> {
        let Model {
            targets,
            hp_counter,
            setting,
            ..
        } = &self.model;
        let mut can_hold = targets
            .iter()
            .any(|foe| guard.suits_creature(foe.kind, foe.size));
        for fact in std::mem::take(&mut guard.facts) {
            match fact {
                Fact::TargetType(..) | Fact::TargetSizeAtMost(_) | Fact::TargetHas(..) => {
                    guard.facts.push(fact)
                }
                Fact::TargetHp(hp) if *setting == Setting::Lone => guard.hp = Some(hp),
                Fact::TargetHp(hp) => {
                    let is_known = targets.iter().all(|foe| foe.hp.is_some());
                    require(
                        is_known,
                        "hp_at_most",
                        "a rule that reads hit points needs those of every target",
                    )?;
                    guard
                        .counters
                        .extend(hp_counter.map(|counter| (counter, hp)));
                }
                Fact::Foes(least) => can_hold &= least as usize <= targets.len(),
                Fact::Allies(least) => can_hold &= least == 0,
                Fact::TargetHurt(wanted)
                | Fact::AllyNear(wanted)
                | Fact::TargetBloodied(wanted)
                | Fact::Bloodied(wanted) => can_hold &= !wanted,
                Fact::TargetNear(wanted) => can_hold &= wanted,
                Fact::Unclaimed(counter) => guard.counters.push((counter, 0..=0)),
                Fact::Against(_)
                | Fact::SpellLevelAtMost(_)
                | Fact::WoundType(..)
                | Fact::WoundAtLeast(_)
                | Fact::WoundIsCrit(_) => can_hold = false,
            }
        }
        match (killed, *hp_counter) {
            (Some(true), None) => can_hold = false,
            (Some(killed), Some(counter)) => guard
                .counters
                .push((counter, if killed { 0..=0 } else { 1..=u32::MAX })),
            _ => {}
        }
        Ok(can_hold)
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
            if !rule.guard.asks_what_target_is()
                && !rule
                    .reads()
                    .chain(rule.writes())
                    .any(|counter| counters[counter].1.on_target)
            {
                self.model.rules.push(rule);
                continue;
            }
            for target in (0..targets).filter(|&target| {
                rule.guard.suits_creature(
                    self.model.targets[target].kind,
                    self.model.targets[target].size,
                )
            }) {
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
