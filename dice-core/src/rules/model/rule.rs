//! A rule as the solver sees it: who decides, when it applies and what it does.

use super::counter::Cost;
use super::effect::{BlowEffect, CheckEffect, Effect, Grant, Outward};
use super::guard::{Guard, accepts};
use crate::data::{Flags, is_same_name};
use crate::rules::{AppliesTo, Bar, Window};
use crate::{Fraction, Outcome};
use std::ops::RangeInclusive;

/// Who decides that a rule is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    /// Nobody: it applies whenever it can.
    Forced,
    /// A fixed policy, which takes it at the first moment that the solver could.
    Habit,
    Solver,
    /// The target, against the attacker.
    Target,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub name: String,
    /// The level of the slot that it spends, and its name without that.
    pub cast: Option<(u32, String)>,
    /// It serves the lowering, and no report shows it.
    pub is_internal: bool,
    /// It counts rounds or fights, and so is no part of an extra turn.
    pub keeps_time: bool,
    /// It casts a spell that needs concentration, which ends any other.
    pub begins_concentration: bool,
    /// The feature, rider or rule that it counts towards; none for an attack's own action.
    pub origin: Option<String>,
    /// Where it was written.
    pub key: String,
    pub window: Window,
    pub applies_to: AppliesTo,
    /// The level of the spell that it casts, 0 for a cantrip.
    pub spell_level: Option<u32>,
    /// It cannot be used by a creature that is barred from any of these.
    pub uses: Flags<Bar>,
    /// A bit that it shares with the like rules of other creatures, of which one applies to a check.
    pub unique: u64,
    pub guard: Guard,
    pub cost: Cost,
    /// Whether the cost has a bonus action in it.
    pub is_bonus_action: bool,
    pub decider: Decider,
    pub group: Option<String>,
    /// That the effects follow.
    pub chance: Fraction,
    /// The challenge that the target must also fail.
    pub save: Option<usize>,
    pub effects: Vec<Effect>,
    /// How many of the last effects follow instead if the target saves, or the chance fails.
    pub otherwise: usize,
}

impl Rule {
    /// A forced rule that serves the lowering, with a bound on each of some counters.
    pub fn internal(
        key: &str,
        window: Window,
        counters: Vec<(usize, RangeInclusive<u32>)>,
        effects: Vec<Effect>,
    ) -> Self {
        Self {
            name: key.into(),
            cast: None,
            is_internal: true,
            keeps_time: false,
            begins_concentration: false,
            origin: None,
            key: key.into(),
            window,
            applies_to: AppliesTo::OwnAttacks,
            spell_level: None,
            uses: Flags::EMPTY,
            unique: 0,
            guard: Guard {
                counters,
                ..Guard::default()
            },
            cost: Cost::new(),
            is_bonus_action: false,
            decider: Decider::Forced,
            group: None,
            chance: Fraction::ONE,
            save: None,
            effects,
            otherwise: 0,
        }
    }

    /// The places of the effects that follow if all goes its way, or if not.
    pub fn branch(&self, succeeds: bool) -> std::ops::Range<usize> {
        let split = self.effects.len() - self.otherwise;
        if succeeds {
            0..split
        } else {
            split..self.effects.len()
        }
    }

    /// Its name, whatever slot it spends.
    pub fn family(&self) -> &String {
        self.cast.as_ref().map_or(&self.name, |(_, name)| name)
    }

    pub fn is_optional(&self) -> bool {
        self.decider == Decider::Solver
    }

    /// Whether the rule is used once it is known that the attack is a crit or not.
    pub fn sees_crits(&self) -> bool {
        (Window::Outcome..=Window::DamageDealt).contains(&self.window)
            && accepts(&self.guard.outcomes, Some(Outcome::Crit))
    }

    pub fn answers_to(&self, name: &str) -> bool {
        let names = [
            Some(&self.name),
            Some(self.family()),
            self.origin.as_ref(),
            self.group.as_ref(),
        ];
        names
            .into_iter()
            .flatten()
            .any(|own| is_same_name(own, name))
    }

    pub fn check_effects(&self) -> impl Iterator<Item = CheckEffect> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Check(effect) => Some(*effect),
            _ => None,
        })
    }

    pub fn blow_effects(&self) -> impl Iterator<Item = &BlowEffect> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Blow(effect) => Some(effect),
            _ => None,
        })
    }

    /// The damage that it adds or deals.
    pub fn damages(&self) -> impl Iterator<Item = usize> + Clone {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Deal(damage) | Effect::Blow(BlowEffect::AddDamage(damage)) => Some(damage),
            _ => None,
        })
    }

    pub fn outward(&self) -> impl Iterator<Item = Outward> {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Outward(deed) => Some(deed),
            _ => None,
        })
    }

    pub fn pays(&self, counter: usize) -> bool {
        self.cost.iter().any(|&(own, _)| own == counter)
    }

    pub fn grants_attacks(&self) -> bool {
        self.effects
            .iter()
            .any(|effect| matches!(effect, Effect::Attack { .. } | Effect::AnotherTurn))
    }

    /// The attacks that it grants by name.
    pub fn granted_attacks(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Attack {
                grant: Grant::Named(attack),
                ..
            } => Some(attack),
            _ => None,
        })
    }

    /// Whether it has a say in the save that another rule asks for, as Bane has.
    pub fn edits_saves(&self) -> bool {
        let suits_a_save = |effect| match effect {
            CheckEffect::SetOutcome(outcome) => outcome >= Outcome::CriticalSuccess,
            _ => true,
        };
        self.save.is_none() && self.check_effects().any(suits_a_save)
    }

    /// The counters that its effects change.
    pub fn writes(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Set(counter, _) | Effect::Add(counter, _) => Some(counter),
            _ => None,
        })
    }

    /// Whether it can take a counter above `start`.
    pub fn raises(&self, counter: usize, start: u32) -> bool {
        self.effects.iter().any(|effect| match *effect {
            Effect::Set(own, value) => own == counter && value > start,
            Effect::Add(own, amount) => own == counter && amount > 0,
            _ => false,
        })
    }

    /// The counters that decide whether it applies.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        let compared = self.guard.counters.iter().map(|(counter, _)| *counter);
        compared.chain(self.cost.iter().map(|(counter, _)| *counter))
    }
}
