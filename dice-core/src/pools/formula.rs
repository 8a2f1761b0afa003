//! A formula over the readings of a measure.

use crate::distribution::floor_quotient;
use crate::{Comparison, Error, Result};

/// One step of a formula, which is kept in postfix order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    /// The next of the measure's readings.
    Reading,
    Constant(i64),
    Plus,
    Minus,
    Times,
    DivFloor,
    Compare(Comparison),
}

pub(super) fn value(
    formula: &[Operation],
    readings: &mut impl Iterator<Item = i64>,
) -> Result<i64> {
    let mut stack = Vec::new();
    for &operation in formula {
        let mut operands = || [stack.pop(), stack.pop()].map(Option::unwrap_or_default);
        let result = match operation {
            Operation::Reading => readings.next(),
            Operation::Constant(value) => Some(value),
            _ => {
                let [right, left]: [i64; 2] = operands();
                match operation {
                    Operation::Plus => left.checked_add(right),
                    Operation::Minus => left.checked_sub(right),
                    Operation::Times => left.checked_mul(right),
                    Operation::Compare(comparison) => {
                        Some(comparison.holds(left.cmp(&right)).into())
                    }
                    _ => Some(floor_quotient(left, right)?),
                }
            }
        };
        stack.push(result.ok_or_else(Error::overflow)?);
    }
    Ok(stack[0])
}
