//! A counter with its bounds worked out.

use crate::Ability;
use crate::data::Flags;
use crate::rules::{Bar, Condition, Expiry, OnDamage, Period};

pub(crate) const LEGENDARY_RESISTANCE: &str = "legendary_resistance";

/// If this counter exists, casting a spell from a slot spends one of it too.
pub(crate) const SLOT_A_TURN: &str = "slot_a_turn";

pub(crate) fn is_slot_counter(name: &str) -> bool {
    let level = name.strip_prefix("slots_").unwrap_or_default();
    matches!(level.as_bytes(), [b'1'..=b'9'])
}

/// A save or a check by which a bearer gets rid of a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Release {
    pub ability: Ability,
    pub or: Option<Ability>,
    pub dc: i32,
    pub is_magical: bool,
}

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
    /// It ends when its owner is incapacitated.
    pub is_sustained: bool,
    /// What its bearer is under while it is above 0.
    pub conditions: Flags<Condition>,
    /// The first of those. A creature that is immune to it cannot bear the counter at all.
    pub needs: Option<Condition>,
    pub bars: Flags<Bar>,
    pub save_ends: Option<Release>,
    pub escape: Option<Release>,
    /// An ally of its bearer can end it with an action.
    pub can_wake: bool,
    pub on_damage: Option<OnDamage>,
    /// It is on its owner or an ally.
    pub on_ally: bool,
    /// An encounter keeps it with its bearer, and puts it in its place here for each run.
    pub is_mark: bool,
    /// In an encounter, the spell that it is a part of, if it needs concentration.
    pub spell: Option<usize>,
    /// It is the first target's, and those of the others come right after it.
    pub on_target: bool,
    /// It serves the lowering, and no report shows it.
    pub is_internal: bool,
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

    /// Whether the driver is told of each change to it.
    pub fn is_reported(&self) -> bool {
        self.is_mark || self.spell.is_some()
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

/// Amounts of counters.
pub(crate) type Cost = Vec<(usize, u32)>;
