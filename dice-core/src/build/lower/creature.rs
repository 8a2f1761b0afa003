//! What a build needs besides to be a creature of an encounter.

use std::ops::RangeInclusive;

use super::Lowering;
use crate::attack::DamageList;
use crate::data::Flags;
use crate::distribution::Table;
use crate::rules::{AppliesTo, Condition, Effect, IMPLIED_TAGS, Model, Outward, Rule, Window};

/// The lists that all the creatures of an encounter refer to, since their rules edit one another's attacks.
#[derive(Debug)]
pub(crate) struct SharedLists {
    pub damage_list: DamageList,
    pub bonuses: Vec<Table>,
    pub tags: Vec<String>,
}

impl Default for SharedLists {
    fn default() -> Self {
        Self {
            damage_list: DamageList::default(),
            bonuses: Vec::new(),
            tags: IMPLIED_TAGS.map(String::from).into(),
        }
    }
}

impl SharedLists {
    pub(super) fn taken_from(model: &mut Model) -> Self {
        use std::mem::take;
        Self {
            damage_list: take(&mut model.damage_list),
            bonuses: take(&mut model.bonuses),
            tags: take(&mut model.tags),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn finish_creature(&mut self) {
        if self.build.day.is_some() {
            self.remarks.push(
                "day: an encounter is one fight, so this plays no part; a `Day` has several".into(),
            );
        }
        if self.build.concentration_drop.is_some() {
            self.remarks.push(
                "concentration_drop: in an encounter, blows test concentration instead".into(),
            );
        }
        let is_aimed = self.build.target.hp.is_some()
            || matches!(self.build.target.ac, Some(crate::data::Number::Plain(_)));
        if is_aimed && self.build.challenge.is_some() {
            self.remarks.push(
                "target: this plays no part; its own AC and hit points are its `defences`".into(),
            );
        }
        let Model {
            counters, rules, ..
        } = &mut self.model;
        // A rule about a mark comes with its bearer's turn, and not with its owner's.
        for rule in rules
            .iter_mut()
            .filter(|rule| matches!(rule.window, Window::OffTurn | Window::FoeTurnStart))
        {
            let is_up = |(counter, values): &(usize, RangeInclusive<u32>)| {
                counters[*counter].1.is_mark && *values.start() > 0
            };
            if rule.guard.counters.iter().any(is_up)
                || rule
                    .cost
                    .iter()
                    .any(|&(counter, _)| counters[counter].1.is_mark)
            {
                rule.applies_to = AppliesTo::AttacksOnBearer;
            }
        }
        self.group_spells();
        self.note_threats();
    }

    /// The counters of concentration that one feature or rule raises are one spell.
    fn group_spells(&mut self) {
        let Model {
            counters, rules, ..
        } = &mut self.model;
        for index in (0..counters.len())
            .filter(|&index| counters[index].1.concentration)
            .collect::<Vec<_>>()
        {
            let start = counters[index].1.start;
            let gives = |deed| matches!(deed, Outward::Give { counter, .. } if counter == index);
            let raiser = rules
                .iter()
                .find(|rule| rule.raises(index, start) || rule.outward().any(gives));
            let is_kin = |rule: &Rule| {
                raiser.is_some_and(|own| {
                    own.key == rule.key || (own.origin.is_some() && own.origin == rule.origin)
                })
            };
            counters[index].1.spell =
                Some(rules.iter().position(is_kin).unwrap_or(rules.len() + index));
        }
    }

    /// Tells each save which conditions it is against.
    fn note_threats(&mut self) {
        let Model {
            counters,
            rules,
            attacks,
            challenges,
            ..
        } = &mut self.model;
        let conditions = |rule: &Rule| {
            let set = rule.effects.iter().filter_map(|effect| match *effect {
                Effect::Set(counter, _) => Some(counters[counter].1.conditions),
                _ => None,
            });
            set.fold(Flags::<Condition>::EMPTY, |all, own| all | own)
        };
        for rule in rules.iter() {
            let guard = &rule.guard;
            let is_named = |&(index, attack): &(usize, &crate::rules::Attack)| {
                let has_any = |any: &Vec<usize>| any.iter().any(|tag| attack.tags.contains(tag));
                guard.attack == Some(index)
                    || (!guard.tags.is_empty() && guard.tags.iter().all(has_any))
            };
            let named = attacks.iter().enumerate().filter(is_named);
            let of_attacks = named
                .map(|(_, attack)| attack.challenge)
                .filter(|_| rule.save.is_none());
            for challenge in of_attacks.chain(rule.save) {
                challenges[challenge].threatens |= conditions(rule);
            }
        }
    }
}
