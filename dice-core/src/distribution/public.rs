//! [`Dist`], the public face of a table.

use std::fmt;

use super::table::Ranks;
use super::table::Table;
use crate::limits::{Meter, product};
use crate::{Error, Fraction, Limits, Result};

const MOST_BINS: usize = 100_000;

pub(crate) fn floor_quotient(dividend: i64, divisor: i64) -> Result<i64> {
    let (dividend, divisor) = (
        i128::from(dividend) * i128::from(divisor.signum()),
        i128::from(divisor).abs(),
    );
    let quotient = dividend
        .checked_div_euclid(divisor)
        .ok_or_else(|| Error::argument("the divisor can be 0"))?;
    quotient.try_into().map_err(|_| Error::overflow())
}

/// The exact distribution of an integer.
///
/// It is immutable and cheap to clone. Operands are always independent, so `d.plus(&d)` is two
/// rolls and `d.scale(2)` is one roll doubled. Two distributions are equal when every outcome has
/// the same chance in both.
///
/// ```
/// use dice_core::{Dist, Fraction, dist};
///
/// let stat = dist("4d6kh3")?;
/// assert_eq!(stat.mean(), Fraction::new(15869, 1296));
/// assert_eq!((stat.min(), stat.mode(), stat.max()), (3, 13, 18));
/// assert_eq!(stat.prob(18), Fraction::new(7, 432));
/// assert_eq!(stat.at_least(15) + stat.at_most(14), Fraction::ONE);
/// assert_eq!(Dist::die(6)?.keep_highest(4, 3)?, stat);
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// An operation fails if an outcome would not fit in an `i64`, or if it would pass the [`Limits`]
/// that its left operand was made under (see [`with_limits`](Self::with_limits)).
#[derive(Clone)]
pub struct Dist {
    pub(crate) table: Table,
    limits: Limits,
    never_ends: Fraction,
    notes: Vec<String>,
}

impl Dist {
    pub(crate) fn from_table(table: Table, limits: &Limits) -> Self {
        Self {
            table,
            limits: limits.clone(),
            never_ends: Fraction::ZERO,
            notes: Vec::new(),
        }
    }

    pub(crate) fn with_notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    /// Likely slips in the notation that it came from. Its views show them too.
    ///
    /// ```
    /// assert!(dice_core::dist("d66")?.notes()[0].contains("66 sides"));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn with_never_ends(self, never_ends: Fraction) -> Self {
        Self { never_ends, ..self }
    }

    fn derive(&self, make: impl FnOnce(&Table, &Meter) -> Result<Table>) -> Result<Self> {
        let table = make(&self.table, &Meter::new(&self.limits))?;
        Ok(Self::from_table(table, &self.limits)
            .with_notes(self.notes.clone())
            .with_never_ends(self.never_ends()))
    }

    /// From this and an independent roll of `other`.
    pub(super) fn derive_with(
        &self,
        other: &Self,
        make: impl FnOnce(&Table, &Meter) -> Result<Table>,
    ) -> Result<Self> {
        Ok(self
            .derive(make)?
            .with_never_ends(super::either(&self.never_ends, &other.never_ends)))
    }

    /// From so many rolls of this.
    fn derive_from_rolls(
        &self,
        count: u32,
        make: impl FnOnce(&Table, &Meter) -> Result<Table>,
    ) -> Result<Self> {
        Ok(self
            .derive(make)?
            .with_never_ends(self.never_ends_in(count)))
    }

    /// The chance that some of so many rolls never ends.
    pub(crate) fn never_ends_in(&self, rolls: u32) -> Fraction {
        self.never_ends.complement().pow(rolls.into()).complement()
    }

    /// Outcomes with their relative weights. An outcome may be given more than once.
    ///
    /// ```
    /// use dice_core::{Dist, Fraction};
    ///
    /// assert_eq!(Dist::new([(1, 2), (6, 1)])?.prob(1), Fraction::new(2, 3));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative, or none is positive.
    pub fn new<W: Into<Fraction>>(weights: impl IntoIterator<Item = (i64, W)>) -> Result<Self> {
        let shares: Vec<_> = weights
            .into_iter()
            .map(|(outcome, w)| (outcome, w.into()))
            .collect();
        Ok(Self::from_table(
            Table::from_shares(&shares)?,
            &Limits::default(),
        ))
    }

    /// The outcome that is always `value`.
    pub fn constant(value: i64) -> Self {
        Self::from_table(Table::constant(value), &Limits::default())
    }

    /// A fair die with the faces 1 to `sides`.
    ///
    /// # Errors
    /// If `sides` is 0.
    pub fn die(sides: u32) -> Result<Self> {
        if sides == 0 {
            return Err(Error::argument("a die needs at least one side"));
        }
        Self::constant(0).derive(|_, meter| Table::uniform(1, 1, sides.into(), meter))
    }

    /// One of `parts`, drawn by their relative weights.
    ///
    /// ```
    /// use dice_core::{Dist, Fraction, dist};
    ///
    /// let swing = Dist::mixture([(3, dist("1d8")?), (1, Dist::constant(0))])?;
    /// assert_eq!(swing.prob(0), Fraction::new(1, 4));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative, or none is positive.
    pub fn mixture<W: Into<Fraction>>(parts: impl IntoIterator<Item = (W, Self)>) -> Result<Self> {
        let (shares, dists): (Vec<_>, Vec<_>) = (0..)
            .zip(parts)
            .map(|(i, (w, dist))| ((i, w.into()), dist))
            .unzip();
        let pick = Table::from_shares(&shares)?;
        let pick = Self::from_table(pick, &dists[0].limits).with_notes(dists[0].notes.clone());
        pick.and_then(|place| Ok(dists[place as usize].clone()))
    }

    /// The same distribution, with `limits` for what is derived from it.
    #[must_use]
    pub fn with_limits(&self, limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            ..self.clone()
        }
    }

    /// The limits for what is derived from it.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The least possible outcome.
    pub fn min(&self) -> i64 {
        self.table.min()
    }

    /// The greatest possible outcome.
    pub fn max(&self) -> i64 {
        self.table.max()
    }

    /// The mean.
    pub fn mean(&self) -> Fraction {
        self.table.mean()
    }

    /// The variance.
    pub fn variance(&self) -> Fraction {
        self.table.variance()
    }

    /// The standard deviation. It is a float because it is rarely rational.
    pub fn stdev(&self) -> f64 {
        self.variance().sqrt()
    }

    /// The likeliest outcome; of several, the least.
    pub fn mode(&self) -> i64 {
        self.table.mode()
    }

    /// The least outcome `x` with `at_most(x) >= share`.
    ///
    /// ```
    /// assert_eq!(dice_core::dist("d6")?.quantile(&"50%".parse()?)?, 3);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `share` is not from 0 to 1.
    pub fn quantile(&self, share: &Fraction) -> Result<i64> {
        match share.is_chance() {
            true => Ok(self.table.quantile(share)),
            false => Err(Error::argument(format!(
                "a quantile lies from 0 to 1, not at {share}"
            ))),
        }
    }

    /// The chance of exactly `outcome`.
    pub fn prob(&self, outcome: i64) -> Fraction {
        self.table.prob(outcome)
    }

    /// The chance of `outcome` or more.
    pub fn at_least(&self, outcome: i64) -> Fraction {
        self.table.at_least(outcome)
    }

    /// The chance of `outcome` or less.
    pub fn at_most(&self, outcome: i64) -> Fraction {
        self.table.at_most(outcome)
    }

    /// The chance that the cap on explosions stopped some die; 0 if no die explodes.
    ///
    /// It is an upper bound after [`given`](Self::given), and for the damage of a build.
    pub fn truncated(&self) -> Fraction {
        self.table.truncated.clone()
    }

    /// For the table of a [`chain`](crate::pools::chain), and what is mapped from it, the chance that
    /// the process never ends; the table is given that it does. For any other table it is 0.
    pub fn never_ends(&self) -> Fraction {
        self.never_ends.clone()
    }

    /// Each possible outcome, ascending.
    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = i64> {
        self.table.support()
    }

    /// Each possible outcome with its chance, ascending.
    ///
    /// # Errors
    /// If putting every chance in lowest terms would pass the limits, as it does for `1000d1000`.
    /// [`outcomes`](Self::outcomes) and [`prob`](Self::prob) give them one at a time.
    pub fn items(&self) -> Result<Vec<(i64, Fraction)>> {
        let (meter, size) = (Meter::new(&self.limits), self.table.size());
        let each = crate::fraction::reducing_work(size.width());
        meter.check_memory(product([size.len, chance_bytes(size.width())]))?;
        meter.expect(product([size.len, each]))?;
        self.table
            .chances()
            .map(|item| meter.spend(each).map(|()| item))
            .collect()
    }

    /// The distribution in at most `bins` runs of equal length, for a chart.
    ///
    /// When the outcomes do not fit one to a bin, long tails of under one in ten thousand are left out.
    ///
    /// ```
    /// let bins = dice_core::dist("d20")?.histogram(4)?;
    /// assert_eq!((bins[1].low, bins[1].high, bins[1].chance.to_string()), (6, 10, "1/4".into()));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the work would pass the table's limits.
    pub fn histogram(&self, bins: usize) -> Result<Vec<Bin>> {
        let (meter, size) = (Meter::new(&self.limits), self.table.size());
        let count = size.len.min(bins.min(MOST_BINS) as u64);
        let each = crate::fraction::reducing_work(size.width());
        meter.check_memory(product([count, chance_bytes(size.width())]))?;
        meter.expect(product([count, each]))?;
        let spend = |bin: &Bin| meter.spend(if bin.chance.is_zero() { 1 } else { each });
        self.bins(bins)
            .map(|bin| spend(&bin).map(|()| bin))
            .collect()
    }

    pub(crate) fn bins(&self, bins: usize) -> impl Iterator<Item = Bin> {
        let tail = if self.table.len() <= bins {
            Fraction::ZERO
        } else {
            Fraction::new(1, 10_000)
        };
        let [low, high] = [&tail, &tail.complement()].map(|share| self.table.quantile(share));
        // Cutting the tails is worth it only where they are long.
        let is_long = high.abs_diff(low) < self.table.span() / 10 * 9;
        let (low, high) = if is_long {
            (low, high)
        } else {
            (self.min(), self.max())
        };
        let bins = self.table.histogram(low, high, bins.min(MOST_BINS));
        bins.map(|(low, high, chance)| Bin { low, high, chance })
    }

    /// The sum of this and `other`.
    ///
    /// ```
    /// use dice_core::dist;
    ///
    /// let (d6, d4) = (dist("d6")?, dist("d4")?);
    /// assert_eq!(d6.plus(&d4)?, dist("d6+d4")?);
    /// assert_eq!(d6.minus(&d4)?, dist("d6-d4")?);
    /// assert_eq!(d6.times(&d4)?, dist("d6*d4")?);
    /// assert_eq!(d6.div_floor(&d4)?, dist("d6//d4")?);
    /// assert_eq!(d6.scale(-2)?, dist("-2*d6")?);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn plus(&self, other: &Self) -> Result<Self> {
        self.derive_with(other, |table, meter| table.plus(&other.table, meter))
    }

    /// This less `other`.
    pub fn minus(&self, other: &Self) -> Result<Self> {
        self.derive_with(other, |table, meter| {
            table.plus(&other.table.affine(-1, 0, meter)?, meter)
        })
    }

    /// The product of this and `other`.
    pub fn times(&self, other: &Self) -> Result<Self> {
        self.derive_with(other, |table, meter| table.product(&other.table, meter))
    }

    /// Each outcome times `factor`.
    pub fn scale(&self, factor: i64) -> Result<Self> {
        self.derive(|table, meter| table.affine(factor, 0, meter))
    }

    /// This divided by `other`, rounded down.
    ///
    /// # Errors
    /// If `other` can be 0.
    pub fn div_floor(&self, other: &Self) -> Result<Self> {
        if !other.prob(0).is_zero() {
            return Err(Error::argument("the divisor can be 0"));
        }
        self.derive_with(other, |table, meter| {
            table.combine(&other.table, floor_quotient, meter)
        })
    }

    /// The sum of `count` rolls.
    ///
    /// ```
    /// use dice_core::dist;
    ///
    /// let d20 = dist("d20")?;
    /// assert_eq!(d20.repeat(3)?, dist("3d20")?);
    /// assert_eq!(d20.keep_highest(2, 1)?, d20.highest(&d20)?);
    /// assert_eq!(d20.keep_lowest(2, 1)?, d20.lowest(&d20)?);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn repeat(&self, count: u32) -> Result<Self> {
        self.derive_from_rolls(count, |table, meter| table.repeat(count.into(), meter))
    }

    /// The sum of the highest `keep` of `count` rolls.
    pub fn keep_highest(&self, count: u32, keep: u32) -> Result<Self> {
        let ranks = Ranks {
            skip: 0,
            take: keep.min(count).into(),
        };
        self.derive_from_rolls(count, |table, meter| table.keep(count.into(), ranks, meter))
    }

    /// The sum of the lowest `keep` of `count` rolls.
    pub fn keep_lowest(&self, count: u32, keep: u32) -> Result<Self> {
        let ranks = Ranks {
            skip: count.saturating_sub(keep).into(),
            take: keep.min(count).into(),
        };
        self.derive_from_rolls(count, |table, meter| table.keep(count.into(), ranks, meter))
    }

    /// The greater of this and `other`.
    pub fn highest(&self, other: &Self) -> Result<Self> {
        self.derive_with(other, |table, meter| table.highest(&other.table, meter))
    }

    /// The lesser of this and `other`.
    pub fn lowest(&self, other: &Self) -> Result<Self> {
        self.derive_with(other, |table, meter| table.lowest(&other.table, meter))
    }

    /// The chance that this is strictly greater than `other`.
    ///
    /// ```
    /// let d6 = dice_core::dist("d6")?;
    /// assert_eq!(d6.beats(&d6)?.to_string(), "5/12");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn beats(&self, other: &Self) -> Result<Fraction> {
        self.table.beats(&other.table, &Meter::new(&self.limits))
    }

    /// The distribution of `f(outcome)`. `f` is called once for each possible outcome, ascending.
    ///
    /// ```
    /// use dice_core::dist;
    ///
    /// assert_eq!(dist("d6")?.map(|x| x.max(3))?, dist("d6min3")?);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn map(&self, mut f: impl FnMut(i64) -> i64) -> Result<Self> {
        self.derive(|table, meter| table.map(|outcome| Ok(f(outcome)), meter))
    }

    /// Draws an outcome, and then from the table that `next` gives for it.
    ///
    /// ```
    /// use dice_core::Dist;
    ///
    /// // Roll a d4, and then that many d6.
    /// let total = Dist::die(4)?.and_then(|count| Dist::die(6)?.repeat(count as u32))?;
    /// assert_eq!(total, dice_core::dist("(1d4)d6")?);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `next`, or if the table would pass a limit.
    pub fn and_then(&self, mut next: impl FnMut(i64) -> Result<Self>) -> Result<Self> {
        // For each outcome whose sequel might never end, the chance of that.
        let mut unsure = std::collections::BTreeMap::new();
        let mut table_of = |outcome| {
            let own = next(outcome)?;
            if !own.never_ends.is_zero() {
                unsure.insert(outcome, own.never_ends);
            }
            Ok(own.table)
        };
        let whole = self.derive(|table, meter| table.and_then(&mut table_of, meter))?;
        if unsure.is_empty() {
            return Ok(whole);
        }
        // Given that all ends, an outcome whose sequel might not is less likely.
        let ending = |(outcome, chance): (i64, Fraction)| {
            (
                outcome,
                unsure
                    .get(&outcome)
                    .map_or(chance.clone(), |never| &chance * never.complement()),
            )
        };
        let shares = Vec::from_iter(self.table.chances().map(ending));
        let never_ends = super::either(
            &self.never_ends,
            &shares
                .iter()
                .map(|(_, share)| share.clone())
                .sum::<Fraction>()
                .complement(),
        );
        let pick = Table::from_shares(&shares)?.with_truncated(self.truncated());
        Ok(self
            .derive(|_, meter| pick.and_then(|outcome| Ok(next(outcome)?.table), meter))?
            .with_never_ends(never_ends))
    }

    /// The distribution given that `condition` holds, which is called as in [`map`](Self::map).
    ///
    /// ```
    /// use dice_core::dist;
    ///
    /// assert_eq!(dist("d6")?.given(|x| x > 1)?, dist("d6r1")?);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it holds for no outcome.
    pub fn given(&self, condition: impl FnMut(i64) -> bool) -> Result<Self> {
        self.derive(|table, meter| match table.given(condition, meter)? {
            Some((_, table)) => Ok(table),
            None => Err(Error::argument("no outcome meets the condition")),
        })
    }
}

/// What a chance of so many limbs takes, by the time that a binding has made its own copy.
fn chance_bytes(width: u64) -> u64 {
    500 + 60 * width
}

/// A run of outcomes in a [histogram](Dist::histogram).
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Bin {
    /// The first outcome of the run.
    pub low: i64,
    /// The last outcome of the run.
    pub high: i64,
    /// The chance of an outcome in the run.
    pub chance: Fraction,
}

impl PartialEq for Dist {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl Eq for Dist {}

impl std::hash::Hash for Dist {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.table.hash(state);
    }
}

impl fmt::Debug for Dist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.table.len() {
            ..=24 => f.debug_map().entries(self.table.chances()).finish(),
            _ => write!(
                f,
                "Dist({}..={}, mean {:.4})",
                self.min(),
                self.max(),
                self.mean()
            ),
        }
    }
}
