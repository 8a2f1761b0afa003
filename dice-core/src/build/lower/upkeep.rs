//! The rules that follow from the keys of a counter, of the target and of damage.

use super::Lowering;
use super::names::{ACTION, BONUS_ACTION, PATHFINDER_ACTIONS, REACTION};
use crate::build;
use crate::data::{Flags, require};
use crate::rules::{
    AppliesTo, Bar, CheckEffect, Counter, Decider, Effect, Guard, LEGENDARY_RESISTANCE, OnDamage,
    Period, Persistent, Rule, Window,
};
use crate::{Fraction, Outcome, Result};

/// A flat check of 15 ends persistent damage.
const RECOVERY_FACES: i64 = 6;

impl Lowering<'_> {
    /// What each counter's conditions mean, and what ends it.
    pub(super) fn counter_rules(&mut self) -> Result<()> {
        for (counter, written, key) in std::mem::take(&mut self.written_counters) {
            self.endings(counter, &written, &key)
                .map_err(|error| error.under(&key))?;
            if !self.in_encounter && !written.condition.is_empty() {
                self.add_meaning(counter, &key);
            }
        }
        Ok(())
    }

    fn endings(&mut self, counter: usize, written: &build::Counter, key: &str) -> Result<()> {
        let start = self.model.counters[counter].1.start;
        let is_set = vec![(counter, start.saturating_add(1)..=u32::MAX)];
        let end = Effect::Set(counter, start);
        // A stated target has nothing better to do with its action than to escape.
        let escape = written.escape.as_ref().filter(|_| !self.in_encounter);
        if let Some(save) = written.save_ends.as_ref().or(escape) {
            let challenge = self.save(save.ability, save.or, &save.dc, !save.nonmagical)?;
            let mut effects = Vec::new();
            if let Some(worse) = &written.worsens_to {
                effects = vec![
                    end.clone(),
                    Effect::Set(
                        self.counter(worse)
                            .map_err(|error| error.under("worsens_to"))?,
                        1,
                    ),
                ];
            }
            effects.push(end.clone());
            let rule = Rule::internal(key, Window::OffTurn, is_set.clone(), effects);
            self.after_all.push(Rule {
                save: Some(challenge),
                otherwise: 1,
                ..rule
            });
        }
        if written.on_damage == Some(OnDamage::Ends) && !self.in_encounter {
            let mut rule = Rule::internal(key, Window::DamageDealt, is_set, vec![end]);
            rule.guard.damage_at_least = 1;
            self.model.rules.push(rule);
        }
        Ok(())
    }

    /// Says what each rule uses of a turn, and keeps it from what the build's own counters bar.
    pub(super) fn bar_own_rules(&mut self) {
        let model = &mut self.model;
        let parts = [
            (ACTION, Bar::Actions),
            (PATHFINDER_ACTIONS, Bar::Actions),
            (super::actions::MAGIC_ACTION, Bar::Actions),
            (super::actions::NON_MAGIC_ACTION, Bar::Actions),
            (BONUS_ACTION, Bar::BonusActions),
            (REACTION, Bar::Reactions),
        ]
        .map(|(name, bar)| (model.find_counter(name), bar));
        let own = model
            .counters
            .iter()
            .enumerate()
            .filter(|(_, (_, counter))| !counter.on_target && !counter.is_mark);
        let barring = Vec::from_iter(own.filter(|(_, (_, counter))| !counter.bars.is_empty()));
        for rule in &mut model.rules {
            let is_paid =
                |counter: Option<usize>| rule.cost.iter().any(|&(paid, _)| Some(paid) == counter);
            let mut uses: Flags<Bar> = parts
                .iter()
                .filter(|(counter, _)| is_paid(*counter))
                .map(|&(_, bar)| bar)
                .collect();
            if rule.spell_level.is_some() {
                uses.insert(Bar::Spells);
            }
            rule.uses = uses;
            let bars = barring
                .iter()
                .filter(|(_, (_, counter))| counter.bars.meets(uses));
            rule.guard
                .counters
                .extend(bars.map(|&(index, _)| (index, 0..=0)));
        }
    }

    /// The rule by which a failed save succeeds, paid from `counter`.
    fn resisting(counter: usize) -> Rule {
        let succeed = vec![Effect::Check(CheckEffect::SetOutcome(Outcome::Success))];
        Rule {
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
        }
    }

    /// That of the creature itself in an encounter, and else that of its targets.
    pub(super) fn legendary_resistance(&mut self) -> Result<()> {
        if let Some(own) = self.build.defences.as_ref().filter(|_| self.in_encounter) {
            let uses = self
                .scope
                .number("defences.legendary_resistance", &own.legendary_resistance)?;
            if uses > 0 {
                let counter = self.declare(LEGENDARY_RESISTANCE, Counter::of(uses, Period::Day));
                let (applies_to, decider) = (AppliesTo::AttacksOnSelf, Decider::Solver);
                self.model.rules.push(Rule {
                    applies_to,
                    decider,
                    ..Self::resisting(counter)
                });
            }
        }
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
            return Ok(());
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
        self.model.rules.push(Self::resisting(counter));
        Ok(())
    }

    /// For each type of persistent damage, a counter that ranks it and the rules that deal and end it.
    pub(super) fn persistent_damage(&mut self) -> Result<()> {
        let meter = self.scope.meter;
        let mut all = Vec::new();
        for (source, damage) in self
            .model
            .damage_list
            .damages
            .iter()
            .enumerate()
            .skip(self.first_damage)
        {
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

        let key = "concentration_drop";
        let Some(chance) = self.scope.optional(key, &self.build.concentration_drop)? else {
            return Ok(());
        };
        require(chance.is_chance(), key, "a chance lies from 0 to 100%")?;
        // A sheet may gain such spells with its levels.
        if held.is_empty() && self.dormant.is_empty() && self.build.written.is_none() {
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
