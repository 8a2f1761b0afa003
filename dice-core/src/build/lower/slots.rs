//! Spell slots, and what is cast from them: one attack or rule for each level that would do.

use std::ops::RangeInclusive;

use super::Lowering;
use super::lowering::Casting;
use crate::build::{Caster, Slots, Year};
use crate::data::{Number, require};
use crate::rules::{Counter, Period, Rule, SLOT_A_TURN};
use crate::{Error, Result};

const SLOT_LEVELS: RangeInclusive<u32> = 1..=9;

pub(super) fn slot_counter(level: u32) -> String {
    format!("slots_{level}")
}

/// Such as `Fireball (level 4)`.
pub(super) fn cast_name(plain: &str, level: Option<u32>) -> String {
    level.map_or(plain.into(), |level| format!("{plain} (level {level})"))
}

impl Casting {
    /// Makes a rule need what this needs.
    pub fn bind(&self, rule: &mut Rule) {
        let Some(level) = self.level else { return };
        rule.cost.extend(&self.cost);
        rule.spell_level = Some(level).filter(|_| self.is_spell && self.held_in.is_none());
        rule.guard
            .counters
            .extend(self.held_in.map(|counter| (counter, level..=level)));
        // Of all the levels, one is used at a time.
        rule.group
            .get_or_insert_with(|| crate::data::fold(&rule.name));
        let plain = std::mem::take(&mut rule.name);
        (rule.name, rule.cast) = (cast_name(&plain, self.level), Some((level, plain)));
    }
}

impl Lowering<'_> {
    pub(super) fn slot_counters(&mut self) -> Result<()> {
        let (counts, reset) = match &self.build.slots {
            None => return Ok(()),
            Some(Slots::Table(caster)) => {
                let reset = if *caster == Caster::Pact {
                    Period::ShortRest
                } else {
                    Period::Day
                };
                (caster.slots(self.scope.read_level()), reset)
            }
            Some(Slots::Listed(counts)) => {
                require(
                    counts.len() <= SLOT_LEVELS.count(),
                    "slots",
                    "slots go up to level 9",
                )?;
                let count = |(index, count)| self.scope.number(&format!("slots[{index}]"), count);
                (
                    counts
                        .iter()
                        .enumerate()
                        .map(count)
                        .collect::<Result<_>>()?,
                    Period::Day,
                )
            }
        };
        for (level, count) in SLOT_LEVELS.zip(counts) {
            let name = slot_counter(level);
            if count > 0 && self.model.find_counter(&name).is_none() {
                self.declare(&name, Counter::of(count, reset));
            }
        }
        Ok(())
    }

    /// The ways to cast what has these keys: one with no slot, if `slot` is absent or 0.
    pub(super) fn casts(
        &mut self,
        slot: &Option<Number<u32>>,
        slot_of: Option<&str>,
        is_spell: bool,
        key: &str,
    ) -> Result<Vec<Casting>> {
        let Some(least @ 1..) = self.scope.optional("slot", slot)? else {
            require(
                slot_of.is_none(),
                "slot_of",
                "this needs `slot`, the least level of the spell",
            )?;
            return Ok(vec![Casting::default()]);
        };
        require(
            SLOT_LEVELS.contains(&least),
            "slot",
            "slots go up to level 9",
        )?;
        let held_in = slot_of
            .map(|name| self.counter(name))
            .transpose()
            .map_err(|error| error.under("slot_of"))?;
        if self.is_innate {
            return Ok(vec![Casting {
                level: Some(least),
                cost: Vec::new(),
                held_in,
                is_spell,
            }]);
        }
        let with_counter = |level| Some((level, self.model.find_counter(&slot_counter(level))?));
        let mut levels: Vec<_> = SLOT_LEVELS.filter_map(with_counter).collect();
        if levels.is_empty() && self.build.slots.is_none() {
            return Err(
                Error::data("this is cast from a spell slot, and the build has none")
                    .under("slot")
                    .with_hint("add `slots = [4, 3, 2]`, or `slots = \"full\"` and a `level`"),
            );
        }
        levels.retain(|&(level, _)| level >= least);
        if levels.is_empty() {
            self.remarks.push(format!(
                "{key}: there is no slot of level {least} or higher, so this is never cast"
            ));
        }
        let has_one_slot_a_turn = self.build.year() == Some(Year::Of2024);
        let a_turn = match self.model.find_counter(SLOT_A_TURN) {
            _ if !is_spell => None,
            None if has_one_slot_a_turn => {
                Some(self.internal_counter(SLOT_A_TURN, Counter::of(1, Period::Turn)))
            }
            known => known,
        };
        let cast = |(level, counter)| {
            let paid = [counter]
                .into_iter()
                .chain(a_turn)
                .filter(|_| held_in.is_none());
            Casting {
                level: Some(level),
                cost: paid.map(|counter| (counter, 1)).collect(),
                held_in,
                is_spell,
            }
        };
        Ok(levels.into_iter().map(cast).collect())
    }

    /// Runs `lower` with `@slot` standing for the level of a cast.
    pub(super) fn casting<T>(
        &mut self,
        cast: &Casting,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.scope.slot = cast.level;
        let lowered = lower(self);
        self.scope.slot = None;
        lowered
    }
}
