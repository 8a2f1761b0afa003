//! Keeping some dice of a pool by rank.

use super::kernel::ranks::{self, Hand};
use super::kernel::{runs, threshold};
use super::outcomes::Outcomes;
use super::size::{Size, bits_of_power};
use super::sum::any_truncated;
use super::table::Ranks;
use super::table::Table;
use super::weights::width_of;
use crate::limits::{Meter, product};
use crate::{Error, Fraction, Result};

/// The size of the sum of `take` of `count` dice.
pub(crate) fn keep_size(die: &Table, count: u64, take: u64) -> Size {
    let len = product([die.len() as u64 - 1, take]).saturating_add(1);
    Size {
        len,
        bits: bits_of_power(&die.total, count),
    }
}

/// The work of [`Table::keep`] from either end.
pub(crate) fn keep_work(die: &Table, count: u64, take: u64) -> u64 {
    let size = keep_size(die, count, take);
    threshold::work(die, take, size).min(runs::work(die, take, size))
}

impl Table {
    /// The sum of the given ranks of `count` dice.
    pub fn keep(&self, count: u64, ranks: Ranks, meter: &Meter) -> Result<Self> {
        let Ranks { skip, take } = ranks;
        let on_grid = matches!(self.outcomes, Outcomes::Grid { .. });
        if take == count {
            self.repeat(count, meter)
        } else if on_grid && take > 0 && skip == 0 {
            self.keep_highest(count, take, meter)
        } else if on_grid && take > 0 && skip + take == count {
            self.affine(-1, 0, meter)?
                .keep_highest(count, take, meter)?
                .affine(-1, 0, meter)
        } else {
            Self::keep_scored(&[(self.clone(), count)], ranks, &|face| face, meter)
        }
    }

    /// The sum of `score` over the given ranks of a pool of several kinds of dice.
    pub fn keep_scored(
        pools: &[(Self, u64)],
        ranks: Ranks,
        score: &dyn Fn(i64) -> i64,
        meter: &Meter,
    ) -> Result<Self> {
        let (kinds, counts): (Vec<_>, Vec<_>) = pools.iter().cloned().unzip();
        let table = ranks::keep(
            &kinds,
            &[(Fraction::ONE, Hand { counts, ranks })],
            score,
            meter,
        )?;
        let whole = |(die, count): &(Self, u64)| any_truncated(die, *count).complement();
        let whole = pools
            .iter()
            .map(whole)
            .fold(Fraction::ONE, |all, one| all * one);
        Ok(table.with_truncated(whole.complement()))
    }

    fn keep_highest(&self, count: u64, take: u64, meter: &Meter) -> Result<Self> {
        let times = |end: i64| {
            i64::try_from(i128::from(end) * i128::from(take)).map_err(|_| Error::overflow())
        };
        let (min, _) = (times(self.min())?, times(self.max())?);
        meter.check_memory(product([keep_size(self, count, take).bytes(), 3]))?;
        let work = keep_work(self, count, take);
        meter.expect(work)?;
        let step = self.outcomes.step().max(1);
        let total = self.total.pow(count as usize);
        let by_runs = work == runs::work(self, take, keep_size(self, count, take));
        let (die, width) = (self.spread(step), width_of(&total));
        let weights = match by_runs {
            true => runs::keep_highest(&die, count as usize, take as usize, width, meter)?,
            false => {
                threshold::keep_highest(&die, count as usize, take as usize, width, work, meter)?
            }
        };
        Ok(Self::from_grid(min, step, weights, total).with_truncated(any_truncated(self, count)))
    }
}
