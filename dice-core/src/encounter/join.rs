//! Each creature's model, with the rules and counters of the others that bear on its attacks.

use std::collections::BTreeMap;

use super::Encounter;
use crate::build::Build;
use crate::build::lower::{Stats, meaning};
use crate::data::{Number, require};
use crate::limits::Meter;
use crate::rules::Count;
use crate::rules::{
    AIM, ALLIES, BlowEffect, CheckEffect, Counter, Decider, Effect, FOES, LEGENDARY_RESISTANCE,
    Model, Rule, Sharing,
};
use crate::rules::{AppliesTo, Condition, Period, Window};
use crate::{CheckKind, Mode, Result};

const MOST_ON_A_SIDE: usize = 32;

const CONDITIONS: [Condition; 10] = {
    use Condition::*;
    [
        Blinded,
        Exposed,
        Frightened,
        Incapacitated,
        Paralysed,
        Poisoned,
        Prone,
        Restrained,
        Stunned,
        Unconscious,
    ]
};

/// Where the value of a creature's counter comes from. A slot is a place among all the counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Slot(usize),
    /// 1 if any of these slots is above 0.
    Any(Vec<usize>),
    /// Of this creature, as are the next two.
    Hp(usize),
    Allies(usize),
    Foes(usize),
    Aim,
}

#[derive(Clone)]
pub(super) struct Member {
    pub name: String,
    pub key: String,
    pub is_enemy: bool,
    /// The first creature that shares its roll for initiative.
    pub leader: usize,
    pub stats: Stats,
    /// By target of its model, the creature.
    pub foes: Vec<usize>,
    pub model: Model,
    /// By counter.
    pub links: Vec<Link>,
}

/// Everyone, the party first, each with a model that knows nothing of the others' rules yet.
pub(super) fn members(encounter: &Encounter, meter: &Meter) -> Result<Vec<Member>> {
    let mut all: Vec<(String, bool, &Build, Stats)> = Vec::new();
    for (side, is_enemy, builds) in [
        ("party", false, &encounter.party),
        ("enemies", true, &encounter.enemies),
    ] {
        let before = all.len();
        for (index, build) in builds.iter().enumerate() {
            let key = format!("{side}[{index}]");
            let stats = Stats::of_defences(build, meter)
                .map_err(|error| build.source.place(error).under(&key))?;
            require(
                stats.foe.hp.is_some(),
                format_args!("{key}.defences.hp"),
                "a creature needs hit points",
            )?;
            let count = match build.as_target()?.count {
                Some(Number::Plain(count)) => count as usize,
                _ => 1,
            };
            require(
                count <= MOST_ON_A_SIDE + before - all.len(),
                side,
                format_args!("a side has at most {MOST_ON_A_SIDE} creatures"),
            )?;
            all.extend(std::iter::repeat_n((key, is_enemy, build, stats), count));
        }
        require(
            all.len() > before,
            side,
            "a side needs at least one creature",
        )?;
    }
    let mut members: Vec<Member> = Vec::new();
    for (own, (key, is_enemy, build, stats)) in all.iter().enumerate() {
        let foes: Vec<_> = (0..all.len())
            .filter(|&other| all[other].1 != *is_enemy)
            .collect();
        let with_key = |&foe: &usize| {
            let mut stats = all[foe].3.clone();
            stats.foe.key = format!("{}.defences", all[foe].0);
            stats
        };
        let mut model = Model::in_encounter(build, foes.iter().map(with_key).collect(), meter)
            .map_err(|error| error.under(key))?;
        model.require_ac()?;
        if *is_enemy
            && (build.target.hp.is_some() || matches!(build.target.ac, Some(Number::Plain(_))))
        {
            model.notes.push(
                "target: this plays no part; its own AC and hit points are its `defences`".into(),
            );
        }
        let plain = stats
            .foe
            .name
            .as_deref()
            .unwrap_or(if *is_enemy { "enemy" } else { "hero" });
        let names = (1..).map(|number| {
            if number == 1 {
                plain.into()
            } else {
                format!("{plain} {number}")
            }
        });
        let is_free = |name: &String| members.iter().all(|member| member.name != *name);
        let is_like = |other: &(_, bool, &Build, _)| *is_enemy && other.1 && other.2 == *build;
        members.push(Member {
            name: names.into_iter().find(is_free).expect("the numbers go on"),
            key: key.clone(),
            is_enemy: *is_enemy,
            leader: all.iter().position(is_like).unwrap_or(own),
            stats: stats.clone(),
            foes,
            model,
            links: Vec::new(),
        });
    }
    Ok(members)
}

/// One count of the whole encounter.
pub(super) struct Slot {
    pub owner: usize,
    pub name: String,
    pub counter: Counter,
    /// The creature that it is on, if it is on a target.
    pub on: Option<usize>,
}

impl Slot {
    pub fn at_start(&self) -> Count {
        Count::at_start(&self.counter)
    }
}

/// Links every counter, and gives each model the rules of the others.
pub(super) fn join(members: &mut [Member]) -> Vec<Slot> {
    let (mut slots, mut resistances) = (Vec::new(), BTreeMap::new());
    for (own, member) in members.iter_mut().enumerate() {
        member.share_counters();
        member.link_own_counters(own, &mut slots, &mut resistances);
    }
    let apart = members.to_vec();
    for (own, member) in members.iter_mut().enumerate() {
        member.heed_own_conditions(own, &slots);
        for (target, foe) in member.foes.clone().into_iter().enumerate() {
            member.heed_conditions_of(target, foe, &slots);
        }
        for (index, other) in apart.iter().enumerate().filter(|(index, _)| *index != own) {
            member.heed_rules_of(index, other, &slots);
        }
        member.model.sort_rules();
    }
    slots
}

impl Member {
    fn share_counters(&mut self) {
        let Model {
            counters,
            shared,
            rules,
            hp_counter,
            ..
        } = &mut self.model;
        let used: Vec<_> = shared
            .iter()
            .flat_map(|(_, rule)| rule.reads().chain(rule.writes()))
            .collect();
        for (index, (_, counter)) in counters.iter_mut().enumerate() {
            if counter.sharing == Sharing::Private
                && (used.contains(&index) || counter.condition.is_some() || counter.concentration)
            {
                counter.sharing = Sharing::Shared;
            }
        }
        // Most rules ask only who stands, and plans can then be used again whatever the hit points.
        for hp in hp_counter
            .iter()
            .flat_map(|&first| first..first + self.foes.len())
        {
            let mut bounds = rules
                .iter()
                .flat_map(|rule| &rule.guard.counters)
                .filter(|(counter, _)| *counter == hp);
            if bounds.all(|(_, values)| [0..=0, 1..=u32::MAX].contains(values)) {
                (counters[hp].1.start, counters[hp].1.most) = (1, 1);
            }
        }
    }

    /// `resistances` has the slot of each creature's Legendary Resistance, which all its foes share.
    fn link_own_counters(
        &mut self,
        own: usize,
        slots: &mut Vec<Slot>,
        resistances: &mut BTreeMap<usize, usize>,
    ) {
        let copies =
            |first: Option<usize>| first.map_or(0..0, |first| first..first + self.foes.len());
        let (hps, resisted) = (
            copies(self.model.hp_counter),
            copies(self.model.find_counter(LEGENDARY_RESISTANCE)),
        );
        let mut targets = self.foes.iter().copied().cycle();
        for (index, (name, counter)) in self.model.counters.iter_mut().enumerate() {
            let on = if counter.on_target {
                targets.next()
            } else {
                None
            };
            let mut new_slot = |owner, name: &str, counter: &Counter, on| {
                slots.push(Slot {
                    owner,
                    name: name.into(),
                    counter: counter.clone(),
                    on,
                });
                slots.len() - 1
            };
            self.links.push(match (&**name, on) {
                (_, Some(foe)) if hps.contains(&index) => Link::Hp(foe),
                (_, Some(foe)) if resisted.contains(&index) => {
                    counter.sharing = Sharing::Foreign;
                    Link::Slot(
                        *resistances
                            .entry(foe)
                            .or_insert_with(|| new_slot(foe, LEGENDARY_RESISTANCE, counter, None)),
                    )
                }
                (AIM, _) => Link::Aim,
                (ALLIES, _) => Link::Allies(own),
                (FOES, _) => Link::Foes(own),
                _ => Link::Slot(new_slot(own, name, counter, on)),
            });
        }
    }

    /// Its counter with this link, which is declared if it has none.
    fn linked(&mut self, link: Link, like: &Counter) -> usize {
        self.links
            .iter()
            .position(|own| *own == link)
            .unwrap_or_else(|| {
                let counter = Counter {
                    reset: Period::Day,
                    sharing: Sharing::Foreign,
                    is_internal: true,
                    concentration: false,
                    condition: None,
                    ..like.clone()
                };
                self.model
                    .counters
                    .push((format!("(another's {})", self.links.len()), counter));
                self.links.push(link);
                self.links.len() - 1
            })
    }

    /// A counter that says whether others have put `creature` under a condition that passes `test`.
    fn status(
        &mut self,
        creature: usize,
        slots: &[Slot],
        test: impl Fn(Condition) -> bool,
    ) -> Option<usize> {
        let is_source = |&slot: &usize| {
            slots[slot].on == Some(creature)
                && slots[slot].counter.condition.is_some_and(&test)
                && !self.links.contains(&Link::Slot(slot))
        };
        let sources: Vec<_> = (0..slots.len()).filter(is_source).collect();
        (!sources.is_empty()).then(|| {
            self.linked(
                Link::Any(sources),
                &Counter {
                    most: 1,
                    ..Counter::default()
                },
            )
        })
    }

    fn heed_own_conditions(&mut self, own: usize, slots: &[Slot]) {
        use Condition::*;
        let hampers = |condition| matches!(condition, Blinded | Frightened | Poisoned | Restrained);
        if let Some(status) = self.status(own, slots, hampers) {
            let worse = vec![Effect::Check(CheckEffect::Grant(Mode::Disadvantage))];
            let mut rule = Rule::internal(
                &self.key,
                Window::BeforeRoll,
                vec![(status, 1..=u32::MAX)],
                worse,
            );
            rule.guard.roll = Some(CheckKind::Attack);
            self.model.rules.push(rule);
        }
        if let Some(status) = self.status(own, slots, Condition::incapacitates) {
            let is_act = |rule: &&mut Rule| {
                !rule.window.is_in_attack()
                    && (rule.decider != Decider::Forced || rule.grants_attacks())
            };
            for rule in self.model.rules.iter_mut().filter(is_act) {
                rule.guard.counters.push((status, 0..=0));
            }
            let skip = Rule::internal(
                &self.key,
                Window::TurnStart,
                vec![(status, 1..=u32::MAX)],
                vec![Effect::EndAttacks],
            );
            self.model.rules.push(skip);
        }
    }

    fn heed_conditions_of(&mut self, target: usize, foe: usize, slots: &[Slot]) {
        for condition in CONDITIONS {
            let Some(status) = self.status(foe, slots, |other| other == condition) else {
                continue;
            };
            for mut rule in meaning(&mut self.model, condition, status, &self.key) {
                rule.guard.target = Some(target);
                self.model.rules.push(rule);
            }
        }
    }

    fn heed_rules_of(&mut self, owner: usize, other: &Member, slots: &[Slot]) {
        for (applies_to, rule) in &other.model.shared {
            let is_ally = other.is_enemy == self.is_enemy;
            let defended = |&(_, foe): &(usize, usize)| match applies_to {
                AppliesTo::AttacksOnSelf => foe == owner,
                AppliesTo::AttacksOnSide => !is_ally,
                _ => false,
            };
            if is_ally && *applies_to == AppliesTo::AttacksOfSide {
                let rule = self.adopt(rule, other);
                self.model.rules.push(rule);
            }
            for (target, foe) in self.foes.clone().into_iter().enumerate().filter(defended) {
                let mut copy = self.adopt(rule, other);
                copy.guard.target = Some(target);
                if copy.decider != Decider::Forced {
                    copy.decider = Decider::Target;
                }
                if rule.guard.target_can_act || other.model.amount(&rule.cost, "reaction") > 0 {
                    let disabling = self.disabling(foe, slots);
                    copy.guard
                        .counters
                        .extend(disabling.into_iter().map(|counter| (counter, 0..=0)));
                }
                self.model.rules.push(copy);
            }
        }
    }

    /// The counters that keep a foe from acting, its own and others'.
    fn disabling(&mut self, foe: usize, slots: &[Slot]) -> Vec<usize> {
        let is_own = |link: &Link| matches!(*link, Link::Slot(slot) if slots[slot].on == Some(foe) && slots[slot].counter.condition.is_some_and(Condition::incapacitates));
        let mut counters: Vec<_> = (0..self.links.len())
            .filter(|&counter| is_own(&self.links[counter]))
            .collect();
        counters.extend(self.status(foe, slots, Condition::incapacitates));
        counters
    }

    /// Another's rule, with each place in that one's lists made a place in this one's.
    fn adopt(&mut self, rule: &Rule, other: &Member) -> Rule {
        let mut rule = rule.clone();
        let (guard, theirs) = (&mut rule.guard, &other.model);
        let compared = guard.counters.iter_mut().map(|(counter, _)| counter);
        let mut counters: Vec<_> = compared
            .chain(rule.cost.iter_mut().map(|(counter, _)| counter))
            .collect();
        for effect in &mut rule.effects {
            match effect {
                Effect::Set(counter, _) | Effect::Add(counter, _) => counters.push(counter),
                Effect::Check(CheckEffect::AddDice(dice)) => {
                    self.model.bonuses.push(theirs.bonuses[*dice].clone());
                    *dice = self.model.bonuses.len() - 1;
                }
                Effect::Blow(BlowEffect::AddDamage(damage)) => {
                    let damages = &mut self.model.damage_list.damages;
                    damages.push(theirs.damage_list.damages[*damage].clone());
                    *damage = damages.len() - 1;
                }
                _ => {}
            }
        }
        for counter in counters {
            *counter = self.linked(other.links[*counter].clone(), &theirs.counters[*counter].1);
        }
        for tag in guard.tags.iter_mut().flatten().chain(&mut guard.not_tags) {
            *tag = self.model.tag(&theirs.tags[*tag]);
        }
        // The attacker's own bonus action is not at stake.
        Rule {
            is_bonus_action: false,
            ..rule
        }
    }
}
