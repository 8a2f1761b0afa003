//! [`Edge`]: what rules do to a check and its blow, roughly, and [`Roll`], the odds that come of it.

use std::ops::Add;

use super::basics::Means;
use crate::rules::{BlowEffect, CheckEffect, Effect, Rule};
use crate::{CheckKind, Mode, Outcome};

/// What a reroll, a second roll or a raised least face adds to damage, as a share of it.
const BETTER_DICE: f64 = 0.12;
const GREATEST_DICE: f64 = 0.6;
/// The share of damage that is of a type which a rule resists.
const RESISTED_SHARE: f64 = 0.75;
const WEAPON_DIE: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Edge {
    /// For whoever rolls.
    pub flat: f64,
    pub advantage: bool,
    pub disadvantage: bool,
    /// The faces below 20 that crit.
    pub keenness: u8,
    pub degrees: bool,
    pub damage: f64,
    /// The share by which all the damage grows.
    pub growth: f64,
}

impl Add for Edge {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            flat: self.flat + other.flat,
            advantage: self.advantage || other.advantage,
            disadvantage: self.disadvantage || other.disadvantage,
            keenness: self.keenness.max(other.keenness),
            degrees: self.degrees || other.degrees,
            damage: self.damage + other.damage,
            growth: (1.0 + self.growth) * (1.0 + other.growth) - 1.0,
        }
    }
}

impl Edge {
    pub fn of_modes((advantage, disadvantage): (bool, bool)) -> Self {
        Self {
            advantage,
            disadvantage,
            ..Self::default()
        }
    }

    pub fn of_mode(mode: Mode) -> Self {
        Self::of_modes((
            matches!(mode, Mode::Advantage | Mode::ElvenAccuracy),
            mode == Mode::Disadvantage,
        ))
    }

    pub fn of_check(effect: CheckEffect, means: &Means) -> Self {
        let none = Self::default();
        match effect {
            CheckEffect::Grant(mode) => Self::of_mode(mode),
            CheckEffect::CritRange(least) => Self {
                keenness: 20u8.saturating_sub(least),
                ..none
            },
            CheckEffect::Degrees => Self {
                degrees: true,
                ..none
            },
            CheckEffect::AddFlat(amount) => Self {
                flat: amount as f64,
                ..none
            },
            CheckEffect::AddDice(dice) => Self {
                flat: means.bonuses[dice],
                ..none
            },
            CheckEffect::SecondDie(_) => Self::of_mode(Mode::Advantage),
            CheckEffect::SetOutcome(
                Outcome::Hit | Outcome::Crit | Outcome::Success | Outcome::CriticalSuccess,
            ) => Self { flat: 10.0, ..none },
            CheckEffect::SetOutcome(_) => Self {
                flat: -10.0,
                ..none
            },
            CheckEffect::DenyAdvantage => none,
            CheckEffect::BestOfThree | CheckEffect::RerollOnes => Self { flat: 0.5, ..none },
        }
    }

    pub fn of_blow(effect: &BlowEffect, means: &Means) -> Self {
        let grown = |growth| Self {
            growth,
            ..Self::default()
        };
        match *effect {
            BlowEffect::AddDamage(damage) => Self {
                damage: means.of(damage),
                ..Self::default()
            },
            BlowEffect::AddWeaponDice(count) => Self {
                damage: WEAPON_DIE * f64::from(count),
                ..Self::default()
            },
            BlowEffect::EditDice(edit) if means.maximises[edit] => grown(GREATEST_DICE),
            BlowEffect::EditDice(_)
            | BlowEffect::Explode(_)
            | BlowEffect::BestOfTwo { .. }
            | BlowEffect::RerollDice { .. } => grown(BETTER_DICE),
            BlowEffect::Resist(ref kind) if kind != "all" => grown(-RESISTED_SHARE / 2.0),
            BlowEffect::Resist(_) | BlowEffect::Halve => grown(-0.5),
            BlowEffect::IgnoreResistance(_) | BlowEffect::DamageShare(_) | BlowEffect::Hold => {
                Self::default()
            }
        }
    }

    pub fn of_rule(rule: &Rule, means: &Means) -> Self {
        let of_effect = |effect: &Effect| match effect {
            Effect::Check(effect) => Self::of_check(*effect, means),
            Effect::Blow(effect) => Self::of_blow(effect, means),
            _ => Self::default(),
        };
        rule.effects[rule.branch(true)]
            .iter()
            .map(of_effect)
            .fold(Self::default(), Add::add)
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// A d20 that is yet to be rolled.
#[derive(Clone, Copy)]
pub(super) struct Roll {
    pub kind: CheckKind,
    /// The least face that reaches the AC or the DC.
    pub need: f64,
}

/// The chance that an attack hits or a save fails, and that it does so critically.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    pub lands: f64,
    pub crits: f64,
}

impl Roll {
    pub fn odds(self, edge: &Edge) -> Odds {
        let in_mode = |chance: f64| match (edge.advantage, edge.disadvantage) {
            (true, false) => chance * (2.0 - chance),
            (false, true) => chance * chance,
            _ => chance,
        };
        let reaches = |more: f64| (21.0 - self.need - more + edge.flat) / 20.0;
        match self.kind {
            CheckKind::Auto => Odds {
                lands: 1.0,
                crits: 0.0,
            },
            CheckKind::Attack => {
                let crits = if edge.degrees {
                    reaches(10.0).clamp(0.05, 0.95)
                } else {
                    f64::from(1 + edge.keenness) / 20.0
                };
                Odds {
                    lands: in_mode(reaches(0.0).min(0.95).max(crits)),
                    crits: in_mode(crits),
                }
            }
            CheckKind::Save => {
                let fails = |more| 1.0 - in_mode(reaches(more).clamp(0.0, 1.0));
                Odds {
                    lands: fails(0.0),
                    crits: if edge.degrees { fails(-9.0) } else { 0.0 },
                }
            }
        }
    }
}
