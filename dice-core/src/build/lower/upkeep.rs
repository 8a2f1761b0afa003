//! The rules that follow from the keys of a counter, of the target and of damage.

use super::{Lowering, meaning};
use crate::build;
use crate::data::require;
use crate::rules::{
    CheckEffect, Counter, Decider, Effect, Guard, LEGENDARY_RESISTANCE, Persistent, Rule, Setting,
};
use crate::rules::{Period, Window};
use crate::{Fraction, Outcome, Result};

/// A flat check of 15 ends persistent damage.
const RECOVERY_FACES: i64 = 6;

impl Lowering<'_> {
    /// What a condition means, and the save that ends it.
    pub(super) fn counter_rules(
        &mut self,
        counter: usize,
        written: &build::Counter,
        key: &str,
    ) -> Result<()> {
        let start = self.model.counters[counter].1.start;
        if let Some(condition) = written.condition.filter(|_| !self.build.is_pathfinder()) {
            let rules = meaning(&mut self.model, condition, counter, key);
            self.model.rules.extend(rules);
        }
        if let Some(save) = &written.save_ends {
            let is_set = vec![(counter, start.saturating_add(1)..=u32::MAX)];
            let challenge = self.save(save.ability, save.or, &save.dc, !save.nonmagical)?;
            self.after_all.push(Rule {
                save: Some(challenge),
                otherwise: 1,
                ..Rule::internal(
                    key,
                    Window::OffTurn,
                    is_set,
                    vec![Effect::Set(counter, start)],
                )
            });
        }
        Ok(())
    }

    pub(super) fn legendary_resistance(&mut self) {
        let uses = self
            .targets
            .iter()
            .map(|target| target.legendary_resistance)
            .max()
            .unwrap_or(0);
        if uses == 0
            || self
                .model
                .challenges
                .iter()
                .all(|challenge| challenge.ability.is_none())
        {
            return;
        }
        let counter = self.declare(
            LEGENDARY_RESISTANCE,
            Counter {
                on_target: true,
                ..Counter::of(uses, Period::Fight)
            },
        );
        for (place, target) in self.targets.iter().enumerate() {
            self.model.counters[counter + place].1.start = target.legendary_resistance;
        }
        let succeed = vec![Effect::Check(CheckEffect::SetOutcome(Outcome::Success))];
        self.model.rules.push(Rule {
            name: "Legendary Resistance".into(),
            is_internal: false,
            guard: Guard {
                outcomes: vec![Outcome::Failure, Outcome::CriticalFailure],
                ..Guard::default()
            },
            cost: vec![(counter, 1)],
            decider: Decider::Target,
            ..Rule::internal(
                "target.legendary_resistance",
                Window::Outcome,
                Vec::new(),
                succeed,
            )
        });
    }

    /// For each type of persistent damage, a counter that ranks it and the rules that deal and end it.
    pub(super) fn persistent_damage(&mut self) -> Result<()> {
        let meter = self.scope.meter;
        let mut all = Vec::new();
        for (source, damage) in self.model.damage_list.damages.iter().enumerate() {
            for doubled in [false, true] {
                for (kind, later) in damage.persistent(1 + i64::from(doubled)) {
                    all.push((kind, later.table(meter)?.mean(), source, doubled, later));
                }
            }
        }
        all.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
        for like in all.chunk_by(|a, b| a.0 == b.0) {
            let name = format!("persistent {}", like[0].0);
            let ranks = Counter {
                most: like.len() as u32,
                on_target: true,
                ..Counter::default()
            };
            let counter = self.internal_counter(&format!("({name})"), ranks);
            let off_turn = |ranks, effect| {
                Rule::internal(
                    name.trim(),
                    Window::OffTurn,
                    vec![(counter, ranks)],
                    vec![effect],
                )
            };
            for (rank, (.., source, doubled, later)) in (1..).zip(like) {
                let damages = &mut self.model.damage_list.damages;
                damages.push(later.clone());
                self.after_all
                    .push(off_turn(rank..=rank, Effect::Deal(damages.len() - 1)));
                let persistent = &mut self.model.persistent;
                match persistent
                    .iter_mut()
                    .find(|own| (own.damage, own.counter) == (*source, counter))
                {
                    Some(known) => known.ranks[usize::from(*doubled)] = rank,
                    None => persistent.push(Persistent {
                        damage: *source,
                        counter,
                        ranks: [rank; 2],
                    }),
                }
            }
            let chance = Fraction::new(RECOVERY_FACES, 20);
            self.after_all.push(Rule {
                chance,
                ..off_turn(1..=u32::MAX, Effect::Set(counter, 0))
            });
        }
        Ok(())
    }

    /// Makes each rule that sets a counter of concentration end the others, and lets them drop.
    pub(super) fn concentration(&mut self) -> Result<()> {
        let counters = &self.model.counters;
        let held: Vec<_> = (0..counters.len())
            .filter(|&index| counters[index].1.concentration)
            .collect();
        let end = |counter: usize| Effect::Set(counter, counters[counter].1.start);
        let raises = |rule: &Rule, counter: usize| rule.raises(counter, counters[counter].1.start);
        let rules = self.model.rules.clone();
        for rule in &mut self.model.rules {
            if rule.begins_concentration {
                rule.effects.splice(..0, held.iter().copied().map(end));
            }
            if rule.guard.attack.is_some() || !held.iter().any(|&counter| raises(rule, counter)) {
                continue;
            }
            // The parts of one feature are one spell.
            let is_kin = |other: &&Rule| {
                other.key == rule.key || (other.origin.is_some() && other.origin == rule.origin)
            };
            let is_other =
                |&counter: &usize| !rules.iter().filter(is_kin).any(|kin| raises(kin, counter));
            let ends: Vec<_> = held.iter().copied().filter(is_other).map(end).collect();
            // The old spell ends as the new one is cast, whatever comes of that.
            if rule.save.is_some() {
                rule.otherwise += ends.len();
                rule.effects.extend(ends.clone());
            }
            rule.effects.splice(..0, ends);
        }

        // In an encounter, blows test it.
        if self.model.setting == Setting::Encounter {
            return Ok(());
        }
        let key = "concentration_drop";
        let Some(chance) = self.scope.optional(key, &self.build.concentration_drop)? else {
            return Ok(());
        };
        require(chance.is_chance(), key, "a chance lies from 0 to 100%")?;
        if held.is_empty() && self.dormant.is_empty() {
            self.remarks
                .push(format!("{key}: nothing in the build needs concentration"));
        }
        let all = held.into_iter().map(end).collect();
        self.model.rules.push(Rule {
            chance,
            ..Rule::internal(key, Window::OffTurn, Vec::new(), all)
        });
        Ok(())
    }
}
