//! A rule as the solver sees it: who decides, when it applies and what it does.

use super::{Attack, Challenge, Cost, NO_ATTACK};
use crate::data::fold;
use crate::notation::terms::covers;
use crate::rules::{OnSuccess, Window};
use crate::{Ability, CheckKind, CreatureType, Fraction, Mode, Outcome, SecondDie};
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

/// An empty list accepts anything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// The one target whose counters the rule speaks of.
    pub target: Option<usize>,
    /// The one attack that it is about.
    pub attack: Option<usize>,
    pub target_types: Vec<CreatureType>,
    pub not_target_types: Vec<CreatureType>,
    pub outcomes: Vec<Outcome>,
    /// The attack needs a tag of each list.
    pub tags: Vec<Vec<usize>>,
    pub not_tags: Vec<usize>,
    pub types: Vec<String>,
    pub modes: Vec<Mode>,
    pub roll: Option<CheckKind>,
    pub abilities: Vec<Ability>,
    pub on_success: Option<OnSuccess>,
    pub natural: Option<RangeInclusive<u32>>,
    pub counters: Vec<(usize, RangeInclusive<u32>)>,
    pub damage_at_least: u32,
    pub dice_match: Option<bool>,
    /// To be made into bounds on counters, once those are all known.
    pub target_can_act: bool,
    pub hp: Option<RangeInclusive<u32>>,
}

/// Which attack a rule grants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Grant {
    /// The attack under way, or else the first.
    Present,
    Named(usize),
    /// The first of these attacks whose cost can be paid.
    FirstPayable(Vec<(usize, Cost)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Set(usize, u32),
    Add(usize, i32),
    Attack {
        grant: Grant,
        count: u32,
        tag: Option<usize>,
        other_target: bool,
    },
    EndAttacks,
    ForgoAttack,
    AnotherTurn,
    Deal(usize),
    /// With the amount, as a place in the damages.
    Aid(Aid, usize),
    Check(CheckEffect),
    Blow(BlowEffect),
}

/// What gives hit points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aid {
    Heal,
    HealAlly,
    Temporary,
}

/// An effect on the d20 or its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckEffect {
    Grant(Mode),
    BestOfThree,
    RerollOnes,
    CritRange(u8),
    Degrees,
    AddFlat(i64),
    AddDice(usize),
    SecondDie(SecondDie),
    SetOutcome(Outcome),
}

/// An effect on an attack's damage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BlowEffect {
    AddDamage(usize),
    AddWeaponDice(u32),
    EditDice(usize),
    Explode(u32),
    IgnoreResistance(String),
    DamageShare(Fraction),
    Hold,
    Resist(String),
    Halve,
    BestOfTwo { crit_dice: bool },
    RerollDice { count: u32, all_dice: bool },
}

/// Whether a list of a guard lets `value` pass.
pub(crate) fn accepts<T: PartialEq>(list: &[T], value: Option<T>) -> bool {
    list.is_empty() || value.is_some_and(|value| list.contains(&value))
}

impl Guard {
    pub fn asks_for_type(&self) -> bool {
        !self.target_types.is_empty() || !self.not_target_types.is_empty()
    }

    pub fn suits_type(&self, kind: CreatureType) -> bool {
        accepts(&self.target_types, Some(kind)) && !self.not_target_types.contains(&kind)
    }
    /// The part of the guard that the kind of check settles.
    pub fn suits_challenge(&self, challenge: &Challenge) -> bool {
        let own = challenge.judge.kind;
        // What the game gives on a hit needs an attack roll.
        let suits_any = own != CheckKind::Auto || self.outcomes.is_empty();
        self.roll.map_or(suits_any, |kind| kind == own)
            && accepts(&self.abilities, challenge.ability)
    }

    /// The part that the attack settles, if there is one. It has `extra_tags` besides its own.
    pub fn suits_attack(&self, attack: Option<&Attack>, extra_tags: [Option<usize>; 2]) -> bool {
        let (tags, types) = attack.map_or((&[NO_ATTACK][..], &[][..]), |own| {
            (&own.tags[..], &own.types[..])
        });
        let has = |tag: &usize| tags.contains(tag) || extra_tags.contains(&Some(*tag));
        let deals = |name: &String| types.iter().any(|kind| covers(name, kind));
        self.tags.iter().all(|any| any.iter().any(has))
            && !self.not_tags.iter().any(has)
            && (self.types.is_empty() || types.is_empty() || self.types.iter().any(deals))
            && (self.on_success.is_none()
                || self.on_success == attack.and_then(|own| own.on_success))
    }
}

impl Effect {
    pub fn attacks(attack: usize, count: u32) -> Self {
        Self::Attack {
            grant: Grant::Named(attack),
            count,
            tag: None,
            other_target: false,
        }
    }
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
            .any(|own| fold(own) == fold(name))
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

    pub fn aid(&self) -> Option<Aid> {
        self.effects.iter().find_map(|effect| match *effect {
            Effect::Aid(aid, _) => Some(aid),
            _ => None,
        })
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
