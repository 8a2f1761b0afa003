//! The round of a fight, and the fights of a day, as counters and rules like any others.

use super::Lowering;
use super::scope::Scope;
use crate::Result;
use crate::build::Build;
use crate::data::require;
use crate::rules::{Counter, Effect, Rule};
use crate::rules::{Period, Window};

pub(super) const ROUND: &str = "(round)";

/// The fights of the day, and the short rests between them.
pub(super) fn day(build: &Build, scope: &Scope) -> Result<(u32, u32)> {
    let Some(day) = &build.day else {
        return Ok((1, 0));
    };
    let fights = scope.number("day.fights", &day.fights)?;
    let rests = scope.number("day.short_rests", &day.short_rests)?;
    require(fights > 0, "day.fights", "there must be at least 1 fight")?;
    require(
        rests < fights,
        "day.short_rests",
        "a rest comes between two fights, so there are fewer rests than fights",
    )?;
    Ok((fights, rests))
}

impl Lowering<'_> {
    /// The counter that holds the round of the fight, as far as `most`.
    pub(super) fn round_counter(&mut self, most: u32) -> usize {
        let counter = self.internal_counter(
            ROUND,
            Counter {
                reset: Period::Day,
                ..Counter::default()
            },
        );
        let own = &mut self.model.counters[counter].1;
        own.most = own.most.max(most);
        counter
    }

    /// Effects that put back each counter of a period.
    fn resets(&self, period: Period) -> Vec<Effect> {
        let is_changed = |index: usize| {
            let changes = |rule: &Rule| rule.writes().chain(rule.reads()).any(|own| own == index);
            self.model.rules.iter().any(changes)
        };
        let counters = self.model.counters.iter().enumerate();
        let reset = |(index, (_, counter)): (usize, &(String, Counter))| match counter.regain {
            _ if counter.reset == period => Some(Effect::Set(index, counter.start)),
            amount @ 1.. if period == Period::ShortRest => {
                Some(Effect::Add(index, amount.try_into().unwrap_or(i32::MAX)))
            }
            _ => None,
        };
        counters
            .filter(|(index, (_, counter))| counter.lasts() && is_changed(*index))
            .filter_map(reset)
            .collect()
    }

    /// Adds the rules that keep time. They go before all others.
    pub(super) fn keep_time(&mut self) {
        let at_start = |counters, effects| Rule {
            keeps_time: true,
            ..Rule::internal("day", Window::TurnStart, counters, effects)
        };
        let (fights, mut rules) = (self.model.fights, Vec::new());
        if fights > 1 {
            let length = self.model.rounds / fights;
            let round = self.round_counter(length);
            // Each fight earns a share of a rest, which spreads the rests evenly.
            let share = self.model.short_rests + 1;
            let most = fights.saturating_add(share);
            let earned = self.internal_counter(
                "(rest)",
                Counter {
                    most,
                    reset: Period::Day,
                    ..Counter::default()
                },
            );
            let mut next_fight = self.resets(Period::Fight);
            next_fight.extend([Effect::Set(round, 0), Effect::Add(earned, share as i32)]);
            rules.push(at_start(vec![(round, length..=u32::MAX)], next_fight));
            rules.push(Rule {
                cost: vec![(earned, fights)],
                ..at_start(Vec::new(), self.resets(Period::ShortRest))
            });
        }
        if let Some(round) = self.model.find_counter(ROUND) {
            rules.push(at_start(Vec::new(), vec![Effect::Add(round, 1)]));
        }
        self.model.rules.splice(..0, rules);
    }
}
