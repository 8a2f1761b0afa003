//! Sums of independent tables: chooses among the kernels by their estimated work.

use super::kernel::convolve::{self, convolve};
use super::kernel::recurrence::{self, Recurrence};
use super::ops::{combine_cost, either};
use super::outcomes::{Outcomes, gcd};
use super::size::{Size, bits_of_power};
use super::table::Copies;
use super::table::Table;
use super::weights::width_of;
use crate::limits::{Meter, product};
use crate::{Error, Fraction, Result};

/// The size of the sum of `count` copies of `die`, on the die's own grid.
pub(crate) fn repeat_size(die: &Table, count: u64) -> Size {
    let steps = die.len_at(die.outcomes.step().max(1)) - 1;
    Size {
        len: product([steps, count]).saturating_add(1),
        bits: bits_of_power(&die.total, count),
    }
}

/// The work of summing `count` copies by repeated doubling; the last doubling is half of it.
fn doubling_work(die: &Table, count: u64) -> u64 {
    let half = repeat_size(die, count.div_ceil(2));
    if count < 2 {
        0
    } else {
        product([2, convolve::work(half, half).saturating_add(500)])
    }
}

/// The work and the bytes of summing several pools; nothing for outcomes too scattered to say.
pub(crate) fn sum_cost(pools: &[Copies]) -> (u64, u64) {
    let on_grid =
        |(die, _): &&Copies| die.len() > 1 && matches!(die.outcomes, Outcomes::Grid { .. });
    let dice: Vec<_> = pools.iter().filter(on_grid).cloned().collect();
    match (plan(&dice), &dice[..]) {
        (Some(recurrence), _) => (recurrence.work(), recurrence.size().bytes()),
        (None, [(_, 0 | 1)]) => (0, 0),
        (None, [(die, count)]) => (
            doubling_work(die, *count),
            convolve::bytes(repeat_size(die, *count)),
        ),
        (None, _) => {
            let (mut size, mut work) = (Size::CONSTANT, 0u64);
            for pool in &dice {
                let part = repeat_size(&pool.0, pool.1);
                let joining = convolve::work(size, part) / u64::from(dice.len().ilog2().pow(2));
                work = work
                    .saturating_add(sum_cost(std::slice::from_ref(pool)).0)
                    .saturating_add(joining);
                size = size.plus(part);
            }
            (work, convolve::bytes(size))
        }
    }
}

/// The recurrence for the sum of all `pools`, if it exists and beats multiplying them out.
fn plan(pools: &[Copies]) -> Option<Recurrence> {
    let step = pools
        .iter()
        .fold(0, |step, (die, _)| gcd(step, die.outcomes.step()));
    let fits = |(die, _): &Copies| {
        die.outcomes.step() == step
            && matches!(die.outcomes, Outcomes::Grid { .. })
            && die.weights.width() == 1
    };
    if matches!(pools, [] | [(_, 1)]) || !pools.iter().all(fits) {
        return None;
    }
    let (mut size, mut rival) = (Size::CONSTANT, 0u64);
    for (index, (die, count)) in pools.iter().enumerate() {
        let part = repeat_size(die, *count);
        let alone = doubling_work(die, *count);
        rival = rival.saturating_add(match pools.len() {
            1 => alone,
            _ => alone.min(recurrence::least_work(part)),
        });
        if index > 0 {
            rival = rival.saturating_add(convolve::work(size, part));
        }
        size = size.plus(part);
    }
    (recurrence::least_work(size) < rival)
        .then(|| Recurrence::new(pools, size))
        .flatten()
        .filter(|recurrence| recurrence.work() < rival)
}

/// The least outcome of the sum, provided that both ends fit.
fn least_sum<'a>(pools: impl Iterator<Item = (&'a Table, u64)> + Clone) -> Result<i64> {
    let end = |of: fn(&Table) -> i64| {
        let sum = pools.clone().try_fold(0i128, |sum, (die, count)| {
            sum.checked_add(i128::from(of(die)) * i128::from(count))
        });
        sum.and_then(|sum| i64::try_from(sum).ok())
            .ok_or_else(Error::overflow)
    };
    end(Table::max)?;
    end(Table::min)
}

/// The chance that any of `count` independent dice was cut short.
pub(crate) fn any_truncated(die: &Table, count: u64) -> Fraction {
    match die.truncated.is_zero() {
        true => Fraction::ZERO,
        false => die.truncated.complement().pow(count).complement(),
    }
}

impl Table {
    /// The sum of two independent outcomes.
    pub fn plus(&self, other: &Self, meter: &Meter) -> Result<Self> {
        let min = least_sum([(self, 1), (other, 1)].into_iter())?;
        let truncated = either(&self.truncated, &other.truncated);
        match (self.as_constant(), other.as_constant()) {
            (_, Some(offset)) => {
                return Ok(self.affine(1, offset, meter)?.with_truncated(truncated));
            }
            (Some(offset), _) => {
                return Ok(other.affine(1, offset, meter)?.with_truncated(truncated));
            }
            _ => {}
        }
        let step = gcd(self.outcomes.step(), other.outcomes.step());
        let [a, b] = [self, other].map(|table| table.size().with_len(table.len_at(step)));
        let scattered =
            a.plus(b).len / Outcomes::SLACK > product([self.len() as u64, other.len() as u64]);
        if scattered || combine_cost(self.size(), other.size()).0 < convolve::work(a, b) {
            return self.combine(other, |a, b| Ok(a + b), meter);
        }
        meter.check_memory(convolve::bytes(a.plus(b)))?;
        let total = &self.total * &other.total;
        let len = a.plus(b).len as usize;
        let weights = convolve(
            &self.spread(step),
            &other.spread(step),
            len,
            width_of(&total),
            meter,
        )?;
        Ok(Self::new(Outcomes::Grid { min, step, len }, weights, total).with_truncated(truncated))
    }

    /// The sum of `count` independent copies.
    pub fn repeat(&self, count: u64, meter: &Meter) -> Result<Self> {
        Self::sum(vec![(self.clone(), count)], meter)
    }

    /// The sum of several pools of independent dice.
    pub fn sum(mut pools: Vec<Copies>, meter: &Meter) -> Result<Self> {
        pools.retain(|(_, count)| *count > 0);
        least_sum(pools.iter().map(|(die, count)| (die, *count)))?;
        let (dice, constants): (Vec<_>, Vec<_>) =
            pools.into_iter().partition(|(die, _)| die.len() > 1);
        let mut parts = Vec::new();
        match (plan(&dice), &dice[..]) {
            (Some(recurrence), _) => parts.push(Self::by_recurrence(&dice, &recurrence, meter)?),
            (None, [(die, count)]) => parts.push(die.by_doubling(*count, meter)?),
            (None, _) => {
                for (die, count) in &dice {
                    parts.push(die.repeat(*count, meter)?);
                }
            }
        }
        for (die, count) in &constants {
            meter.check_memory(bits_of_power(die.truncated.denominator(), *count))?;
            let value = least_sum([(die, *count)].into_iter())?;
            parts.push(Self::constant(value).with_truncated(any_truncated(die, *count)));
        }
        // Always adding the two shortest keeps the operands balanced.
        loop {
            parts.sort_by_key(|table| std::cmp::Reverse(table.len()));
            match (parts.pop(), parts.pop()) {
                (Some(a), Some(b)) => parts.push(b.plus(&a, meter)?),
                (last, _) => return Ok(last.unwrap_or_else(|| Self::constant(0))),
            }
        }
    }

    fn by_recurrence(pools: &[Copies], recurrence: &Recurrence, meter: &Meter) -> Result<Self> {
        meter.check_memory(recurrence.size().bytes())?;
        meter.expect(recurrence.work())?;
        let min = least_sum(pools.iter().map(|(die, count)| (die, *count)))?;
        let total = pools
            .iter()
            .map(|(die, count)| die.total.pow(*count as usize))
            .product();
        let weights = recurrence.run(width_of(&total), meter)?;
        let outcomes = Outcomes::Grid {
            min,
            step: pools[0].0.outcomes.step(),
            len: recurrence.len(),
        };
        let truncated = pools.iter().fold(Fraction::ZERO, |t, (die, n)| {
            either(&any_truncated(die, *n), &t)
        });
        Ok(Self::new(outcomes, weights, total).with_truncated(truncated))
    }

    fn by_doubling(&self, count: u64, meter: &Meter) -> Result<Self> {
        if count == 1 {
            return Ok(self.clone());
        }
        let size = repeat_size(self, count);
        if matches!(self.outcomes, Outcomes::Grid { .. }) {
            meter.check_memory(convolve::bytes(size))?;
            meter.expect(doubling_work(self, count))?;
        }
        let mut sum = self.clone();
        for bit in (0..count.ilog2()).rev() {
            // However scattered the faces, each doubling about doubles the outcomes at least.
            meter.check_memory(
                size.with_len(product([sum.len() as u64 - 1, 2 << bit]))
                    .bytes(),
            )?;
            sum = sum.plus(&sum, meter)?;
            if count >> bit & 1 == 1 {
                sum = sum.plus(self, meter)?;
            }
        }
        Ok(sum)
    }
}
