//! One counter in play.

use crate::rules::Counter;
use crate::rules::{Expiry, Period};

/// The value of a counter, and the ends of the attacker's turn, or of a round, until it expires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Count {
    pub value: u32,
    pub timer: u16,
}

impl Count {
    pub fn of(value: u32) -> Self {
        Self { value, timer: 0 }
    }

    pub fn at_start(counter: &Counter) -> Self {
        Self::of(counter.start)
    }

    pub(super) fn pay(&mut self, amount: u32, counter: &Counter) {
        self.value -= amount;
        if self.value == counter.start {
            self.timer = 0;
        }
    }

    pub fn set(&mut self, value: u32, counter: &Counter, on_own_turn: bool) {
        self.value = value.min(counter.most);
        self.timer = match counter.expires {
            _ if self.value == counter.start => 0,
            Some(Expiry::EndOfNextTurn) => 1 + u16::from(on_own_turn),
            _ => counter.duration.unwrap_or(0),
        };
    }

    pub fn end_turn(&mut self, counter: &Counter, is_own_turn: bool) {
        self.timer = self
            .timer
            .saturating_sub((is_own_turn != counter.duration.is_some()).into());
        let resets = matches!(
            counter.reset,
            Period::Attack | Period::Action | Period::Turn
        ) || (counter.reset == Period::Round && !is_own_turn);
        if resets || (counter.longest_timer() > 0 && self.timer == 0) {
            *self = Self::at_start(counter);
        }
    }
}
