//! Damage as it acts on worths that are laid out by the hit points left.

use dashu_int::UBig;

use super::round_graph::RoundGraph;
use crate::Result;
use crate::attack::Summands;
use crate::distribution::{Table, Weights, convolve, width_of};
use crate::limits::Meter;

#[derive(Debug)]
pub(super) struct Kernel {
    /// By amount, from 0 on. More than the target's hit points counts as just those.
    pub weights: Weights,
    pub total: UBig,
    /// By hit points, the weight of dealing more.
    overkill: Weights,
    /// The weights are the product of these, moved up by `fixed`.
    factors: Vec<Weights>,
    fixed: usize,
}

/// The weights of a table with no negative outcome, from 0 on.
fn from_zero(table: &Table, meter: &Meter) -> Result<Weights> {
    meter.check_memory(table.size().with_len(table.max() as u64 + 1).bytes())?;
    let mut weights = Weights::zeros(table.max() as usize + 1, width_of(table.total()));
    for (amount, weight) in table.entries() {
        weights.add_at(amount as usize, &weight);
    }
    Ok(weights)
}

impl Kernel {
    /// A kernel for each of the round_graph's damages; none if there are no hit points to track.
    pub fn all(round_graph: &RoundGraph, hp: u32, meter: &Meter) -> Result<Vec<Self>> {
        let mut bytes = 0;
        let mut kernel = |damage| {
            let kernel = Self::new(round_graph, damage, hp, meter)?;
            bytes += 3 * kernel.weights.bytes();
            meter.check_memory(bytes).map(|()| kernel)
        };
        round_graph
            .damages
            .iter()
            .filter(|_| hp > 0)
            .map(&mut kernel)
            .collect()
    }

    fn new(round_graph: &RoundGraph, damage: &Summands, hp: u32, meter: &Meter) -> Result<Self> {
        let mut table = round_graph.tray.table(damage, meter)?;
        let (mut factors, mut fixed) = (Vec::new(), 0);
        if table.max() <= i64::from(hp) {
            // A die takes two passes whatever its sides, and a sum of dice one for each amount.
            for &(die, count) in &damage.dice {
                factors.extend(std::iter::repeat_n(
                    from_zero(round_graph.tray.die(die), meter)?,
                    count as usize,
                ));
            }
            fixed = damage.fixed as usize;
        } else {
            table = table.capped(hp.into(), meter)?.reduced();
            factors.push(from_zero(&table, meter)?);
        }
        let weights = from_zero(&table, meter)?;
        let (mut overkill, mut left) = (
            Weights::zeros(weights.len() - 1, weights.width()),
            table.total().clone(),
        );
        for hp in 0..overkill.len() {
            left -= weights.get(hp);
            overkill.add_at(hp, &left);
        }
        Ok(Self {
            weights,
            total: table.total().clone(),
            overkill,
            factors,
            fixed,
        })
    }

    /// The worths before the damage, from the `levels` of `after` that begin at `first`.
    pub fn before(
        &self,
        after: &Weights,
        first: usize,
        levels: usize,
        meter: &Meter,
    ) -> Result<Weights> {
        let (width, mut before) = (after.width(), Weights::zeros(levels, after.width()));
        // Where a kill is out of reach the worth is 0, and it stays so until the damage can bridge the gap.
        let live = (0..levels)
            .rfind(|&hp| !after.is_zero_at(first + hp))
            .map_or(0, |hp| hp + 1);
        let mut row = after.slice(first, live.min(levels - self.fixed));
        for factor in &self.factors {
            let len = (row.len() + factor.len() - 1).min(levels - self.fixed);
            row = convolve(factor, &row, len, width, meter)?;
        }
        before.add_scaled(self.fixed, &row, &UBig::ONE);
        before.add_scaled(0, &self.overkill, &after.get(first));
        Ok(before)
    }

    /// About the passes over a row that [`before`](Self::before) takes.
    pub fn passes(&self) -> u64 {
        let of_factor = |factor: &Weights| (factor.bytes() / 16).clamp(2, 500);
        self.factors.iter().map(of_factor).sum::<u64>() + 2
    }
}
