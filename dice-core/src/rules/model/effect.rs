//! What a rule does.

use super::counter::Cost;
use crate::data::Flags;
use crate::rules::Condition;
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
    Outward(Outward),
    Check(CheckEffect),
    Blow(BlowEffect),
}

/// An effect that only an encounter can carry out. Each amount is a place in the damages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outward {
    Heal(usize),
    /// For up to so many of its side, itself included.
    HealAllies {
        amount: usize,
        count: u32,
        up_to_half: bool,
    },
    TemporaryHp(usize),
    /// Sets a counter on up to so many of its side.
    Give {
        counter: usize,
        value: u32,
        count: u32,
        to_self: bool,
    },
    /// Takes so much off the damage of the attack under way.
    Absorb(usize),
    /// Lowers the target's greatest hit points by this percentage of the damage dealt.
    Drain(u32),
    /// Regains this percentage of the damage dealt.
    Leech(u32),
    /// Brings the target to 0 hit points, and may kill it outright.
    Fell {
        kills: bool,
    },
    CounterSpell,
    /// Ends one mark on its side: one that gives any of these conditions, or else any spell's.
    Cure(Option<Flags<Condition>>),
    Stabilise,
    /// Leaves it with so many hit points, perhaps after a Con save, to whose DC the damage may add.
    StayUp {
        hp: u32,
        dc: Option<i32>,
        adds_damage: bool,
    },
}

/// An effect on the d20 or its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CheckEffect {
    Grant(Mode),
    DenyAdvantage,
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
