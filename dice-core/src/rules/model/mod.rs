//! A checked build with every name resolved: all that the solver knows.

use std::collections::BTreeMap;

mod attack;
mod counter;
mod effect;
mod guard;
mod rule;

pub(crate) use self::attack::{Attack, BONUS, Challenge, IMPLIED_TAGS, ONCE_A_TURN, REACTION};
pub(crate) use self::counter::{
    Cost, Counter, LEGENDARY_RESISTANCE, Release, SLOT_A_TURN, is_slot_counter,
};
pub(crate) use self::effect::{BlowEffect, CheckEffect, Effect, Grant, Outward};
pub(crate) use self::guard::{Fact, Guard, accepts};
pub(crate) use self::rule::{Decider, Rule};
use crate::attack::{Damage, DamageList, Defences};
use crate::data::{fold, require};
use crate::distribution::Table;
use crate::rules::{Objective, UsePolicy};
use crate::{CheckKind, CreatureType, Outcome, Result, Size};

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub name: Option<String>,
    /// If one was given, or something depends on it.
    pub level: Option<u32>,
    /// Those of all the fights.
    pub rounds: u32,
    pub fights: u32,
    pub short_rests: u32,
    pub setting: Setting,
    pub targets: Vec<Foe>,
    /// The first target's hit points, if those are a counter.
    pub hp_counter: Option<usize>,
    pub objective: Objective,
    /// Those of a lone target.
    pub hp: Option<u32>,
    pub attacks: Vec<Attack>,
    pub counters: Vec<(String, Counter)>,
    pub rules: Vec<Rule>,
    pub rulings: BTreeMap<String, bool>,
    /// By target.
    pub defences: Vec<Defences>,
    /// The rules that were left out because they need an encounter.
    pub shared: Vec<Rule>,
    /// What attacks and effects refer to by position.
    pub challenges: Vec<Challenge>,
    pub damage_list: DamageList,
    pub bonuses: Vec<Table>,
    pub persistent: Vec<Persistent>,
    pub tags: Vec<String>,
    pub notes: Vec<String>,
}

/// What a build is up against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    /// One target, whose hit points are no counter. Attacks go on after a kill.
    Lone,
    /// Targets that are attacked in order.
    Listed,
}

#[derive(Clone, Debug)]
pub(crate) struct Foe {
    pub name: Option<String>,
    /// Where it was written.
    pub key: String,
    pub kind: CreatureType,
    pub size: Size,
    pub ac: Option<i32>,
    pub hp: Option<u32>,
}

/// Damage that a blow leaves on its target for later turns.
#[derive(Clone, Debug)]
pub(crate) struct Persistent {
    /// The part of a blow that has it.
    pub damage: usize,
    /// It holds the rank of the greatest such damage of this type, since they do not stack.
    pub counter: usize,
    /// The rank of this damage, and of twice as much.
    pub ranks: [u32; 2],
}

impl Model {
    pub fn require_ac(&self) -> Result<()> {
        let rolls =
            |attack: &Attack| self.challenges[attack.challenge].judge.kind == CheckKind::Attack;
        let lacking = self.targets.iter().find(|target| target.ac.is_none());
        match lacking.filter(|_| self.attacks.iter().any(rolls)) {
            Some(Foe { key, .. }) => require(
                false,
                format_args!("{key}.ac"),
                "an attack roll needs the target's AC",
            ),
            None => Ok(()),
        }
    }

    /// Checks what a build may leave to an override.
    pub fn require_target(&self) -> Result<()> {
        require(
            !self.attacks.is_empty(),
            "attacks",
            "a build needs at least one attack",
        )?;
        self.require_ac()?;
        let needs_hp = self.setting == Setting::Listed
            && self.objective == Objective::Kill
            && self.fights == 1;
        for Foe { key, hp, .. } in self.targets.iter().filter(|_| needs_hp) {
            require(
                hp.is_some(),
                format_args!("{key}.hp"),
                "the objective needs the hit points of every target",
            )?;
        }
        require(
            self.fights == 1 || !(self.reads_hp() || self.objective == Objective::Kill),
            "day",
            "the objective or a rule reads the target's hit points, so there can be only one fight",
        )?;
        require(
            self.hp.is_some() || !self.reads_hp(),
            "target.hp",
            "the objective or a rule needs the target's hit points",
        )
    }

    /// The counters that reports show, with their places.
    pub fn shown_counters(&self) -> impl Iterator<Item = (usize, &String)> {
        let all = self.counters.iter().enumerate();
        all.filter(|(_, (_, counter))| !counter.is_internal)
            .map(|(index, (name, _))| (index, name))
    }

    pub fn find_counter(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.counters.iter().position(|(own, _)| fold(own) == name)
    }

    /// How much of the counter called `name` is in a cost.
    pub fn amount(&self, cost: &Cost, name: &str) -> u32 {
        let counter = self.find_counter(name);
        let found = cost.iter().find(|(own, _)| Some(*own) == counter);
        found.map_or(0, |&(_, amount)| amount)
    }

    /// Whether choices or rules depend on a lone target's hit points.
    pub fn reads_hp(&self) -> bool {
        self.setting == Setting::Lone
            && (self.objective == Objective::Kill
                || self.rules.iter().any(|rule| rule.guard.hp.is_some()))
    }

    /// Whether every target has hit points.
    pub fn can_be_won(&self) -> bool {
        self.targets.iter().all(|target| target.hp.is_some())
    }

    /// The counter of a target's hit points, if it has one and can fall.
    pub fn hp_of(&self, target: usize) -> Option<usize> {
        self.targets[target]
            .hp
            .and(self.hp_counter)
            .map(|first| first + target)
    }

    pub fn tag(&mut self, name: &str) -> usize {
        let name = fold(name);
        self.tags
            .iter()
            .position(|tag| *tag == name)
            .unwrap_or_else(|| {
                self.tags.push(name);
                self.tags.len() - 1
            })
    }

    /// Whether the rule could apply to the attack, if that gained some of these tags.
    pub fn could_suit(&self, rule: &Rule, index: usize, may_gain: &[usize]) -> bool {
        let (guard, attack) = (&rule.guard, &self.attacks[index]);
        let challenge = &self.challenges[attack.challenge];
        let may_have = |tag: &usize| attack.tags.contains(tag) || may_gain.contains(tag);
        guard.attack.is_none_or(|own| own == index)
            && guard.suits_check(challenge.judge.kind, challenge.ability)
            && guard.tags.iter().all(|any| any.iter().any(may_have))
            && !guard.not_tags.iter().any(|tag| attack.tags.contains(tag))
            && guard.suits_damage(Some(attack))
            && !(attack.is_harmless && rule.blow_effects().next().is_some())
    }

    /// A rule that sets the outcome goes before any other, in whatever order they were listed.
    pub fn sort_rules(&mut self) {
        let sets_outcome = |rule: &Rule| {
            rule.check_effects()
                .any(|effect| matches!(effect, CheckEffect::SetOutcome(_)))
        };
        self.rules.sort_by_key(|rule| !sets_outcome(rule));
    }

    /// Each damage expression, with the key that it was written under.
    pub fn written_damages(&self) -> Vec<(String, &Damage)> {
        let mut places = Vec::new();
        for attack in &self.attacks {
            places.push((format!("{}.damage", attack.key), attack.weapon));
            places.extend(
                attack
                    .extras()
                    .map(|extra| (format!("{}.extra", attack.key), extra)),
            );
        }
        for rule in self.rules.iter().filter(|rule| !rule.is_internal) {
            places.extend(rule.damages().map(|damage| (rule.key.clone(), damage)));
        }
        places
            .into_iter()
            .map(|(key, damage)| (key, &self.damage_list.damages[damage]))
            .collect()
    }

    /// Takes the choice out of the optional rules that `chosen` picks.
    pub fn fix(&mut self, chosen: impl Fn(&Rule) -> bool, policy: UsePolicy) {
        self.rules.retain_mut(|rule| {
            if !rule.is_optional() || !chosen(rule) {
                return true;
            }
            match policy {
                UsePolicy::Optimal => return true,
                UsePolicy::FirstHit => {}
                UsePolicy::CritOnly if rule.sees_crits() => {
                    rule.guard.outcomes = vec![Outcome::Crit]
                }
                UsePolicy::CritOnly | UsePolicy::Never => return false,
            }
            rule.decider = Decider::Habit;
            true
        });
    }

    /// The features, riders and rules by the names that reports use, in listed order.
    pub fn origins(&self) -> Vec<&str> {
        let mut origins = Vec::new();
        for origin in self.rules.iter().filter_map(|rule| rule.origin.as_deref()) {
            if !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        origins
    }
}
