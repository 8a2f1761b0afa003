//! The equations x = c + A·x of a chain that may loop, solved exactly by elimination.

use std::collections::BTreeMap;

use crate::distribution::width_of;
use crate::limits::Meter;
use crate::{Fraction, Result};

/// One unknown: a constant, plus the chance of moving to each unknown times that unknown.
#[derive(Clone, Default)]
pub(crate) struct Equation {
    pub constant: Fraction,
    pub moves: BTreeMap<usize, Fraction>,
}

/// Solves for every unknown. Where the chain can never leave a set of unknowns, they are `trapped`;
/// if no such value is given, there is then no solution.
///
/// The last unknown is eliminated first. Rounds mostly move to later states, so little fills in.
pub(crate) fn solve(
    mut equations: Vec<Equation>,
    trapped: Option<&Fraction>,
    meter: &Meter,
) -> Result<Option<Vec<Fraction>>> {
    let work = |value: &Fraction| {
        300 + 10 * (width_of(value.denominator()) as u64).pow(2)
            + value.numerator().as_sign_words().1.len() as u64 * 20
    };
    for own in (0..equations.len()).rev() {
        let mut equation = std::mem::take(&mut equations[own]);
        while let Some(entry) = equation
            .moves
            .last_entry()
            .filter(|entry| *entry.key() > own)
        {
            let (later, chance) = entry.remove_entry();
            let later = &equations[later];
            meter.spend(work(&later.constant) + later.moves.len() as u64 * work(&chance))?;
            equation.constant = equation.constant + &chance * &later.constant;
            for (&next, further) in &later.moves {
                let sum = equation.moves.entry(next).or_default();
                *sum = &*sum + &chance * further;
            }
        }
        let leaves = equation.moves.remove(&own).unwrap_or_default().complement();
        equations[own] = match (leaves.is_zero(), trapped) {
            (true, None) => return Ok(None),
            (true, Some(trapped)) => Equation {
                constant: trapped.clone(),
                moves: BTreeMap::new(),
            },
            (false, _) => Equation {
                constant: equation.constant / &leaves,
                moves: equation
                    .moves
                    .into_iter()
                    .map(|(next, chance)| (next, chance / &leaves))
                    .collect(),
            },
        };
    }
    let mut values: Vec<Fraction> = Vec::new();
    for Equation { constant, moves } in equations {
        meter.spend((1 + moves.len() as u64) * work(&constant))?;
        values.push(moves.iter().fold(constant, |sum, (&earlier, chance)| {
            sum + chance * &values[earlier]
        }));
    }
    Ok(Some(values))
}
