//! Comparing two tables.

use std::cmp::Ordering;

use super::public::Dist;
use crate::{Fraction, Result};

/// How two numbers are compared. [`Dist::compare`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `>=`
    AtLeast,
    /// `>`
    Greater,
}

impl Comparison {
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}

impl std::str::FromStr for Comparison {
    type Err = crate::Error;

    fn from_str(sign: &str) -> Result<Self> {
        let all = [
            ("<", Self::Less),
            ("<=", Self::AtMost),
            ("==", Self::Equal),
            ("!=", Self::Unequal),
            (">=", Self::AtLeast),
            (">", Self::Greater),
        ];
        let unknown = || crate::Error::argument("a comparison is one of <, <=, ==, !=, >= and >");
        all.into_iter()
            .find(|(own, _)| *own == sign.trim())
            .map(|(_, comparison)| comparison)
            .ok_or_else(unknown)
    }
}

impl Dist {
    /// The table that is 1 where the comparison with an independent roll holds, and else 0.
    ///
    /// ```
    /// use dice_core::{Comparison, Dist, dist};
    ///
    /// let hit = dist("d20 + 5")?.compare(Comparison::AtLeast, &Dist::constant(15))?;
    /// assert_eq!(hit.times(&dist("2d6")?)?.mean().to_string(), "77/20");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the work would pass a limit.
    pub fn compare(&self, comparison: Comparison, other: &Self) -> Result<Self> {
        self.derive_with(other, |table, meter| {
            let (above, below) = (
                table.beats(&other.table, meter)?,
                other.table.beats(table, meter)?,
            );
            let orders = [
                (Ordering::Equal, (&above + &below).complement()),
                (Ordering::Greater, above),
                (Ordering::Less, below),
            ];
            let holds: Fraction = orders
                .into_iter()
                .filter(|(order, _)| comparison.holds(*order))
                .map(|(_, chance)| chance)
                .sum();
            let truncated = super::either(&table.truncated, &other.table.truncated);
            Ok(
                super::Table::from_shares(&[(0, holds.complement()), (1, holds)])?
                    .with_truncated(truncated),
            )
        })
    }
}
