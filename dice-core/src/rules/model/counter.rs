//! A counter with its bounds worked out.

use crate::rules::{Condition, Expiry, Period};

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

/// Amounts of counters.
pub(crate) type Cost = Vec<(usize, u32)>;
