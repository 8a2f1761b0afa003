//! A checked build with every name resolved: all that the solver knows.

use std::collections::BTreeMap;

use super::rule::{BlowEffect, CheckEffect, Decider, Rule};
use crate::attack::{Damage, DamageList, Defences, Judge};
use crate::data::{fold, require};
use crate::distribution::Table;
use crate::rules::{AppliesTo, Condition, Expiry, Objective, OnSuccess, Period, UsePolicy};
use crate::{Ability, CheckKind, CreatureType, Fraction, Mode, Outcome, Result};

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
    /// Rules about the attacks of others, which only an encounter reads.
    pub shared: Vec<(AppliesTo, Rule)>,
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
    /// Foes that strike back. The encounter keeps their hit points, and says whom to attack.
    Encounter,
}

#[derive(Clone, Debug)]
pub(crate) struct Foe {
    pub name: Option<String>,
    /// Where it was written.
    pub key: String,
    pub kind: CreatureType,
    pub ac: Option<i32>,
    pub hp: Option<u32>,
}

/// A counter of the target's, which all who attack it share.
pub(crate) const LEGENDARY_RESISTANCE: &str = "legendary_resistance";

/// Counters that an encounter fills in: whom to attack, and how many allies and foes stand.
pub(crate) const AIM: &str = "(aim)";
pub(crate) const ALLIES: &str = "(allies)";
pub(crate) const FOES: &str = "(foes)";

/// Who else knows of a counter, in an encounter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sharing {
    #[default]
    Private,
    /// Others read it or change it.
    Shared,
    /// It is another's, or the encounter's.
    Foreign,
}

/// The tags that the solver gives to attacks itself. They are the first of every model.
pub(crate) const IMPLIED_TAGS: [&str; 4] = ["bonus", "reaction", "once_a_turn", "no_attack"];
pub(crate) const BONUS: usize = 0;
pub(crate) const REACTION: usize = 1;
/// A second Attack action does not repeat such an attack.
pub(crate) const ONCE_A_TURN: usize = 2;
/// A save that is no part of an attack, such as one to end a spell, has this alone.
pub(crate) const NO_ATTACK: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counter {
    pub start: u32,
    pub most: u32,
    pub reset: Period,
    /// So much comes back in a short rest.
    pub regain: u32,
    pub expires: Option<Expiry>,
    /// The ends of a round that it lasts.
    pub duration: Option<u16>,
    pub concentration: bool,
    /// What the target is under while it is above 0.
    pub condition: Option<Condition>,
    pub sharing: Sharing,
    /// It is the first target's, and those of the others come right after it.
    pub on_target: bool,
    /// It serves the lowering, and no report shows it.
    pub is_internal: bool,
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

impl Counter {
    /// One that starts full.
    pub fn of(uses: u32, reset: Period) -> Self {
        Self {
            start: uses,
            most: uses.max(1),
            reset,
            ..Self::default()
        }
    }

    /// Whether its value can carry over from one round to the next.
    pub fn lasts(&self) -> bool {
        !matches!(
            self.reset,
            Period::Attack | Period::Action | Period::Turn | Period::Round
        ) && self.expires != Some(Expiry::EndOfTurn)
            && self.duration != Some(1)
    }

    /// The most that its timer holds.
    pub fn longest_timer(&self) -> u16 {
        self.duration.or(self.expires.map(|_| 2)).unwrap_or(0)
    }
}

/// An attack roll or a saving throw, before any rule has edited it. Those of further targets
/// follow the first's.
#[derive(Clone, Debug)]
pub(crate) struct Challenge {
    pub judge: Judge,
    pub ability: Option<Ability>,
    /// What is added to the d20, and the crit range.
    pub setup: Vec<CheckEffect>,
}

/// Amounts of counters.
pub(crate) type Cost = Vec<(usize, u32)>;

#[derive(Clone, Debug)]
pub(crate) struct Attack {
    pub name: String,
    /// Its name, whatever slot it spends.
    pub family: String,
    /// The level of the slot that it is cast from.
    pub slot: Option<u32>,
    /// Where it was written.
    pub key: String,
    /// How many are made together.
    pub count: u32,
    /// Empty unless it is an action to choose.
    pub cost: Cost,
    /// How many are made each round without any rule.
    pub listed: u32,
    pub challenge: usize,
    /// How many targets it reaches.
    pub area: u32,
    /// `None` for an attack roll.
    pub on_success: Option<OnSuccess>,
    pub modes: Vec<(Fraction, Mode)>,
    pub tags: Vec<usize>,
    /// The damage types that its own keys state.
    pub types: Vec<String>,
    /// It has no damage roll, and so no rule can add to one.
    pub is_harmless: bool,
    /// The counters that a hit or a failed save sets.
    pub inflicts: Vec<(usize, u32)>,
    pub weapon: usize,
    /// Its other keys, as effects that precede every rule.
    pub setup: Vec<BlowEffect>,
}

impl Attack {
    /// The damage that every hit has besides the weapon's.
    pub fn extras(&self) -> impl Iterator<Item = usize> {
        self.setup.iter().filter_map(|effect| match *effect {
            BlowEffect::AddDamage(extra) => Some(extra),
            _ => None,
        })
    }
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
