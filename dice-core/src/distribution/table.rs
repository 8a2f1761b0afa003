//! The storage behind [`Dist`](super::Dist): integer weights over one denominator.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use super::limbs;
use super::outcomes::Outcomes;
use super::size::Size;
use super::weights::{Weights, width_of};
use crate::fraction::lcm;
use crate::limits::{Meter, product};
use crate::{Error, Fraction, Result};

/// An exact distribution over integers. Cloning shares the weights.
///
/// The first and last weights are never zero; those between may be.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(super) outcomes: Outcomes,
    /// A symmetric table may hold only its lower half, the middle included.
    pub(super) weights: Arc<Weights>,
    pub(super) total: UBig,
    /// The chance that a cap on explosions stopped some die.
    pub truncated: Fraction,
}

impl Table {
    pub(super) fn new(outcomes: Outcomes, weights: Weights, total: UBig) -> Self {
        Self {
            outcomes,
            weights: Arc::new(weights),
            total,
            truncated: Fraction::ZERO,
        }
    }

    pub fn constant(value: i64) -> Self {
        Self::new(
            Outcomes::Grid {
                min: value,
                step: 1,
                len: 1,
            },
            Weights::from_limbs(vec![1], 1),
            UBig::ONE,
        )
    }

    /// `len` equally likely outcomes, `step` apart.
    pub fn uniform(min: i64, step: u64, len: u64, meter: &Meter) -> Result<Self> {
        meter.check_memory(product([len, 4]))?;
        meter.spend(len)?;
        let half = Weights::from_limbs(vec![1; len.div_ceil(2) as usize], 1);
        Ok(Self::new(
            Outcomes::Grid {
                min,
                step,
                len: len as usize,
            },
            half,
            len.into(),
        ))
    }

    /// Outcomes with weights, in any order and with repeats. `None` if no weight is positive.
    pub fn from_weights(pairs: impl IntoIterator<Item = (i64, UBig)>) -> Option<Self> {
        let pairs: Vec<_> = pairs
            .into_iter()
            .filter(|(_, weight)| !weight.is_zero())
            .collect();
        if pairs.is_empty() {
            return None;
        }
        let total: UBig = pairs.iter().map(|(_, weight)| weight).sum();
        let outcomes = Outcomes::covering(pairs.iter().map(|&(outcome, _)| outcome).collect());
        let mut weights = Weights::zeros(outcomes.len(), width_of(&total));
        for (outcome, weight) in &pairs {
            weights.add_at(outcomes.count_below(*outcome), weight);
        }
        Some(Self::new(outcomes, weights, total))
    }

    /// Outcomes with fractional weights, which need not sum to 1.
    pub fn from_shares(pairs: &[(i64, Fraction)]) -> Result<Self> {
        if let Some((outcome, _)) = pairs.iter().find(|(_, weight)| *weight < Fraction::ZERO) {
            return Err(Error::argument(format!(
                "the weight of outcome {outcome} is negative"
            )));
        }
        let scale = pairs
            .iter()
            .fold(UBig::ONE, |scale, (_, w)| lcm(&scale, w.denominator()));
        Self::from_weights(
            pairs
                .iter()
                .map(|(outcome, weight)| (*outcome, weight.times(&scale))),
        )
        .ok_or_else(|| Error::argument("a distribution needs at least one positive weight"))
    }

    /// `weights[i]` belongs to `min + i * step`. They sum to `total`; the ends may be zero.
    pub fn from_grid(min: i64, step: u64, weights: Weights, total: UBig) -> Self {
        let occupied = |index: &usize| !weights.is_zero_at(*index);
        let first = (0..weights.len()).find(occupied).unwrap_or(0);
        let len = (0..weights.len()).rfind(occupied).unwrap_or(0) + 1 - first;
        let min = min.wrapping_add_unsigned(step * first as u64);
        let weights = match len == weights.len() {
            true => weights,
            false => Weights::from_rows(weights.rows().skip(first).take(len), weights.width()),
        };
        Self::new(
            Outcomes::Grid {
                min,
                step: step.max(1),
                len,
            },
            weights,
            total,
        )
    }

    pub fn with_truncated(self, truncated: Fraction) -> Self {
        Self { truncated, ..self }
    }

    /// The places in the table, empty ones included.
    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn min(&self) -> i64 {
        self.outcomes.get(0)
    }

    pub fn max(&self) -> i64 {
        self.outcomes.get(self.len() - 1)
    }

    pub fn span(&self) -> u64 {
        self.max().abs_diff(self.min())
    }

    pub fn total(&self) -> &UBig {
        &self.total
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.len() == 1).then(|| self.min())
    }

    pub fn size(&self) -> Size {
        Size {
            len: self.len() as u64,
            bits: self.total.bit_len() as u64,
        }
    }

    pub(super) fn is_halved(&self) -> bool {
        self.weights.len() < self.len()
    }

    pub(super) fn row(&self, index: usize) -> &[u64] {
        self.weights.row(if index < self.weights.len() {
            index
        } else {
            self.len() - 1 - index
        })
    }

    /// The place of each possible outcome.
    pub(super) fn occupied(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&index| !limbs::is_zero(self.row(index)))
    }

    /// Each possible outcome with the limbs of its weight.
    pub(super) fn rows(&self) -> impl DoubleEndedIterator<Item = (i64, &[u64])> + Clone {
        (0..self.len())
            .map(|index| (self.outcomes.get(index), self.row(index)))
            .filter(|(_, row)| !limbs::is_zero(row))
    }

    /// Each possible outcome, ascending.
    pub fn support(&self) -> impl DoubleEndedIterator<Item = i64> + Clone {
        self.rows().map(|(outcome, _)| outcome)
    }

    /// Each possible outcome with its weight, ascending.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (i64, UBig)> + Clone {
        self.rows()
            .map(|(outcome, row)| (outcome, limbs::to_big(row)))
    }

    /// Each possible outcome with its chance, ascending.
    pub fn chances(&self) -> impl DoubleEndedIterator<Item = (i64, Fraction)> {
        self.entries()
            .map(|(outcome, weight)| (outcome, self.share(weight)))
    }

    pub(super) fn share(&self, weight: UBig) -> Fraction {
        Fraction::ratio(weight, self.total.clone())
    }

    /// The places that [`spread`](Self::spread) needs at `step`.
    pub(super) fn len_at(&self, step: u64) -> u64 {
        (self.span() / step).saturating_add(1)
    }

    /// The whole table as a polynomial whose powers are `step` apart, from the least outcome.
    pub fn spread(&self, step: u64) -> Cow<'_, Weights> {
        let len = self.len_at(step) as usize;
        if len == self.weights.len() {
            return Cow::Borrowed(&self.weights);
        }
        let mut spread = Weights::zeros(len, self.weights.width());
        for (outcome, row) in self.rows() {
            spread
                .row_mut((outcome.abs_diff(self.min()) / step) as usize)
                .copy_from_slice(row);
        }
        Cow::Owned(spread)
    }

    /// The same distribution over the least denominator.
    pub fn reduced(self) -> Self {
        let mut divisor = self.total.clone();
        for (_, weight) in self.entries() {
            if divisor.is_one() {
                break;
            }
            divisor = divisor.gcd(&weight);
        }
        if divisor.is_one() {
            return self;
        }
        let total = &self.total / &divisor;
        let values: Vec<_> = (0..self.weights.len())
            .map(|i| self.weights.get(i) / &divisor)
            .collect();
        Self {
            weights: Arc::new(Weights::from_values(&values, width_of(&total))),
            total,
            ..self
        }
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.support().eq(other.support())
            && if self.total == other.total {
                self.rows()
                    .zip(other.rows())
                    .all(|(a, b)| limbs::trim(a.1) == limbs::trim(b.1))
            } else {
                let mut pairs = self.entries().zip(other.entries());
                pairs.all(|((_, a), (_, b))| a * &other.total == b * &self.total)
            }
    }
}

impl Eq for Table {}

impl std::hash::Hash for Table {
    /// A few features that do not depend on the denominator, so that a huge table hashes at once.
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let middle = self.min().midpoint(self.max());
        (
            self.min(),
            self.max(),
            self.prob(self.min()),
            self.prob(middle),
        )
            .hash(state);
    }
}

/// The dice that count, ranked from the highest: pass over `skip`, then `take` that many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranks {
    pub skip: u64,
    pub take: u64,
}

/// `count` independent copies of one table.
pub(crate) type Copies = (Table, u64);
