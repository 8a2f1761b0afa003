//! What a rule does.

use super::counter::Cost;
use crate::{Fraction, Mode, Outcome, SecondDie};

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
