//! Integer weights for a graph, so that no pass over it needs a fraction.
//!
//! Each node has a scale: a common denominator of every path from it to the end of the round. An
//! edge's factor is its chance times the scale of its node, over the scale of what it leads to.
//! Worths, going backwards, and masses, going forwards, are both multiplied by those same factors.

use dashu_int::UBig;

use super::graph::{Edge, Graph};
use crate::distribution::width_of;
use crate::fraction::lcm;
use crate::limits::{Meter, product};
use crate::{Fraction, Result};

#[derive(Debug)]
pub(super) struct Scaled {
    pub scales: Vec<UBig>,
    pub factors: Vec<Vec<UBig>>,
    /// A common denominator of a whole round.
    pub round: UBig,
}

impl Scaled {
    /// `total` gives the denominator of an edge's damage, where that is weighed in.
    pub fn new<'a>(
        graph: &Graph,
        total: impl Fn(&Edge) -> Option<&'a UBig>,
        meter: &Meter,
    ) -> Result<Self> {
        let (mut scales, mut factors) = (Vec::<UBig>::new(), Vec::new());
        let mut bytes = 0u64;
        for node in &graph.nodes {
            let below = |edge: &Edge| {
                let after = edge.chance.denominator() * &scales[edge.to];
                total(edge).map_or_else(|| after.clone(), |total| total * &after)
            };
            let below: Vec<UBig> = node.edges.iter().map(below).collect();
            let scale = below
                .iter()
                .fold(UBig::ONE, |scale, below| lcm(&scale, below));
            let width = width_of(&scale) as u64;
            bytes += 8 * width;
            meter.check_memory(bytes)?;
            meter.spend(product([node.edges.len() as u64, 200 + 40 * width]))?;
            let factor = |(edge, below): (&Edge, _)| {
                edge.chance.times(edge.chance.denominator()) * (&scale / below)
            };
            factors.push(node.edges.iter().zip(&below).map(factor).collect());
            scales.push(scale);
        }
        let starts = graph.starts.iter().flatten();
        let round = starts.fold(UBig::ONE, |round, &node| lcm(&round, &scales[node]));
        Ok(Self {
            scales,
            factors,
            round,
        })
    }

    /// What takes a start node from its own scale to the round's.
    pub fn start_factor(&self, node: usize) -> UBig {
        &self.round / &self.scales[node]
    }

    /// The chance of an edge times the scale of its node.
    pub fn unit(&self, node: usize, chance: &Fraction) -> UBig {
        chance.times(&self.scales[node])
    }
}
