//! Dice that stay out of sight.
//!
//! When only the mean damage matters and there is one chance to reroll, a die that shows its own
//! mean or more is never picked up, and nor does the total bear on the choice. So only the low dice
//! are shown. The others become one summand, their distribution given what is shown. Where the sum
//! is to be divided and rounded down, its remainder is shown too, and a few more faces count as low.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::blow::{Blow, Shown, insert_sorted};
use super::calculator::{DamageCalculator, Hand};
use super::hand::Group;
use crate::distribution::Table;
use crate::limits::{Limit, product};
use crate::{Fraction, Result};

/// Half damage against a resistance. Beyond that, remainders tell apart as much as totals do.
const GREATEST_DIVISOR: u64 = 4;

/// How the sum that a group is part of gets rounded.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    divisor: i64,
    /// Whether the sum is only divided, so that every remainder loses in proportion.
    is_even: bool,
}

impl Rounding {
    /// The faces below this are all that a reroll could gain on.
    fn low_limit(self, die: &Table) -> i64 {
        let weight_of = |remainder| {
            let faces = die
                .entries()
                .filter(|(face, _)| face.rem_euclid(self.divisor) == remainder);
            faces.map(|(_, weight)| weight).sum::<UBig>()
        };
        let is_fair = (1..self.divisor).all(|remainder| weight_of(remainder) == weight_of(0));
        // A reroll can win back the greatest remainder, less the mean one if that is known.
        let margin = Fraction::new(self.divisor - 1, 1 + u64::from(is_fair && self.is_even));
        (die.mean() + margin).ceil()
    }
}

impl<'a> DamageCalculator<'a> {
    /// `None` if the damage depends on the group at `place` in more ways than rounding.
    pub(super) fn rounding(&self, blow: &Blow, hand: &Hand<'a>, place: usize) -> Option<Rounding> {
        let own = hand
            .portions
            .iter()
            .position(|places| places.contains(&place))?;
        let portion = self.portion(blow, hand, own);
        let share = portion.share();
        let divisor = portion
            .divisor()
            .filter(|&divisor| divisor <= GREATEST_DIVISOR)?;
        Some(Rounding {
            divisor: divisor as i64,
            is_even: hand.groups[place].role.scaled && share.times(share.denominator()).is_one(),
        })
    }

    /// Rolls a group, and shows at most `lowest` of its low dice.
    pub(super) fn roll_hidden(
        &mut self,
        group: &Group,
        lowest: usize,
        rounding: Rounding,
    ) -> Result<Vec<(Shown, Fraction)>> {
        let rests = self.rests_by_low_dice(group, lowest, rounding.low_limit(&group.die))?;
        let total: UBig = rests.values().map(Table::total).sum();
        let mut views = Vec::new();
        for (lowest, rest) in rests {
            for (_, rest) in rest.partition(|sum| sum.rem_euclid(rounding.divisor), self.meter)? {
                let hidden = self.tray.summands(&rest, self.meter)?;
                let shown = Shown {
                    lowest: lowest.clone(),
                    hidden: Some(self.hidden.insert_full(hidden).0),
                    ..Shown::default()
                };
                views.push((shown, Fraction::ratio(rest.total().clone(), total.clone())));
            }
        }
        Ok(views)
    }

    /// For each way that the dice below `limit` can fall, the weights of the sum of the others.
    fn rests_by_low_dice(
        &self,
        group: &Group,
        lowest: usize,
        limit: i64,
    ) -> Result<BTreeMap<Vec<i64>, Table>> {
        let meter = self.meter;
        if lowest == 0 {
            return Ok([(Vec::new(), group.die.repeat(group.count, meter)?)].into());
        }
        let mut rests = BTreeMap::from([(Vec::new(), Table::constant(0))]);
        for rolled in 0..group.count {
            let limbs: u64 = rests.values().map(|rest| rest.size().limbs() + 200).sum();
            let work = product([limbs, group.die.len() as u64, 3]);
            meter.expect(product([work, group.count - rolled]))?;
            meter.check_memory(work)?;
            let mut parts = BTreeMap::<_, Vec<_>>::new();
            for (low, rest) in &rests {
                meter.limits().check(Limit::States, parts.len() as u64)?;
                for (face, weight) in group.die.entries() {
                    let (mut low, mut hidden) = (low.clone(), face);
                    if face < limit {
                        insert_sorted(&mut low, face);
                        hidden = low.drain(lowest.min(low.len())..).sum();
                    }
                    parts
                        .entry(low)
                        .or_default()
                        .push((weight, rest.affine(1, hidden, meter)?));
                }
            }
            let summed = |(low, parts): (_, Vec<_>)| Ok((low, Table::weighted_sum(&parts, meter)?));
            rests = parts.into_iter().map(summed).collect::<Result<_>>()?;
        }
        Ok(rests)
    }
}
