//! A Multiattack, or a legendary action that uses other powers.

use super::{Lowering, Way, key};
use crate::monster::stat_block::{Choice, Deed, Part, Power, Routine, Section};
use crate::{Counter, Effect, GrantedAttack, Guard, Period};

/// Past so many ways to fill in a routine of plain attacks, each attack is chosen by itself.
const MOST_FIXED: usize = 4;

impl Lowering<'_> {
    /// Whether a choice is damage alone and can always be made, so that its place in a routine does not matter.
    fn is_plain(&self, choice: &Choice) -> bool {
        let Choice::Power(place) = *choice else {
            return false;
        };
        let Power {
            deed: Deed::Strike(strike),
            limit: None,
            ..
        } = &self.block.powers[place]
        else {
            return false;
        };
        strike.needs == Guard::new()
            && !strike.works_once
            && strike.harm.afflictions.is_empty()
            && strike
                .rider
                .as_ref()
                .is_none_or(|(.., harm)| harm.afflictions.is_empty())
    }

    fn does_something(&self, choice: &Choice) -> bool {
        !matches!(*choice, Choice::Power(place) if !matches!(self.block.powers[place].deed, Deed::Strike(_) | Deed::Spells(_)))
    }

    /// Without whatever changes no fight.
    fn parts_that_count(&self, routine: &Routine) -> Vec<Part> {
        let mut parts = routine.parts.clone();
        for part in &mut parts {
            part.options.retain(|option| self.does_something(option));
            part.swaps
                .iter_mut()
                .for_each(|swaps| swaps.options.retain(|option| self.does_something(option)));
            part.swaps.take_if(|swaps| swaps.options.is_empty());
        }
        parts.retain(|part| !part.options.is_empty());
        parts
    }

    pub(super) fn routines(&mut self, place: usize, routines: &[Routine]) {
        let power = &self.block.powers[place];
        for routine in routines {
            let parts = self.parts_that_count(routine);
            if parts.is_empty() {
                continue;
            }
            let mut way = Way {
                name: Some(power.name.clone()),
                ..self.own_way(power)
            };
            if let Some(needed) = routine.needs {
                way.cost
                    .extend(self.own_way(&self.block.powers[needed]).cost);
            } else if power.section == Section::Actions && power.limit.is_none() {
                let all = parts.iter().flat_map(|part| {
                    part.options
                        .iter()
                        .chain(part.swaps.iter().flat_map(|swaps| &swaps.options))
                });
                self.in_multiattack.extend(all.filter_map(|choice| {
                    if let Choice::Power(place) = choice {
                        Some(*place)
                    } else {
                        None
                    }
                }));
            }
            let ways: usize = parts.iter().map(|part| part.options.len()).product();
            let is_plain = |part: &Part| {
                part.swaps.is_none() && part.options.iter().all(|option| self.is_plain(option))
            };
            match &parts[..] {
                [
                    Part {
                        count: 1,
                        options,
                        swaps: None,
                    },
                ] => self
                    .offered
                    .extend(options.iter().map(|&option| (option, way.clone()))),
                _ if ways <= MOST_FIXED && parts.iter().all(is_plain) => {
                    self.fixed(&way, &parts, Vec::new())
                }
                _ if way.is_legendary() => self.fixed(&way, &parts, Vec::new()),
                _ => self.flexible(place, &way, &parts),
            }
        }
    }

    /// A rule for each way to fill in the parts.
    fn fixed(&mut self, way: &Way, parts: &[Part], so_far: Vec<Effect>) {
        let [part, rest @ ..] = parts else {
            let mut rule = way.rule("");
            rule.effects = so_far;
            return self.build.rules.push(rule);
        };
        for option in part.options.iter().take(MOST_FIXED) {
            if let &Choice::Power(place) = option
                && matches!(self.block.powers[place].deed, Deed::Strike(_))
            {
                let attacks = Effect::attack(
                    GrantedAttack::new()
                        .name(&self.names[place])
                        .count(part.count),
                );
                self.fixed(way, rest, [&so_far[..], &[attacks]].concat());
            }
        }
    }

    /// One rule fills a counter for each part, and each attack is then chosen and paid for from those.
    fn flexible(&mut self, place: usize, way: &Way, parts: &[Part]) {
        let mut rule = way.rule("");
        let stem = key(&self.block.powers[place].name);
        for part in parts {
            let counter = (1..)
                .map(|number| format!("{stem}_{number}"))
                .find(|name| !self.build.counters.contains_key(name))
                .expect("there is no last number");
            self.declare(
                &counter,
                Counter::new(0).max(part.count).reset(Period::Turn),
            );
            rule = rule.effect(Effect::set(&counter, part.count));
            self.offered.extend(
                part.options
                    .iter()
                    .map(|&option| (option, Way::default().with(&counter, 1))),
            );
            if let Some(swaps) = &part.swaps {
                let allowed = format!("{counter}_swaps");
                self.declare(&allowed, Counter::new(swaps.count).reset(Period::Turn));
                self.offered.extend(swaps.options.iter().map(|&option| {
                    (
                        option,
                        Way::default().with(&counter, swaps.price).with(&allowed, 1),
                    )
                }));
            }
        }
        self.build.rules.push(rule);
    }
}
