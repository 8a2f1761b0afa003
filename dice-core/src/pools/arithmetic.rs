//! Arithmetic on measures.

use super::formula::Operation;
use super::measure::Measure;
use crate::Comparison;

impl From<i64> for Measure {
    fn from(value: i64) -> Self {
        Self {
            readings: Vec::new(),
            formula: vec![Operation::Constant(value)],
        }
    }
}

impl Measure {
    fn with(&self, other: &Self, operation: Operation) -> Self {
        Self {
            readings: [&self.readings[..], &other.readings].concat(),
            formula: [&self.formula[..], &other.formula, &[operation]].concat(),
        }
    }

    /// The sum of the two on the same roll. A number becomes a measure with `into`.
    ///
    /// ```
    /// let roll = dice_core::pools::Pool::parse("3d6")?;
    /// let spread = roll.highest(1).sum().minus(&roll.lowest(1).sum());
    /// assert_eq!(spread.plus(&1.into()).dist()?.prob(1).to_string(), "1/36");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self.with(other, Operation::Plus)
    }

    /// The difference of the two on the same roll.
    #[must_use]
    pub fn minus(&self, other: &Self) -> Self {
        self.with(other, Operation::Minus)
    }

    /// The product of the two on the same roll.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        self.with(other, Operation::Times)
    }

    /// The quotient of the two on the same roll, rounded down.
    #[must_use]
    pub fn div_floor(&self, other: &Self) -> Self {
        self.with(other, Operation::DivFloor)
    }

    /// 1 on a roll where the comparison holds, and else 0.
    #[must_use]
    pub fn compare(&self, comparison: Comparison, other: &Self) -> Self {
        self.with(other, Operation::Compare(comparison))
    }
}
