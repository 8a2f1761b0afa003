//! What is the same at every level of hit points on the way to a kill.

use super::graph::Edge;
use super::kernel::Kernel;
use super::layout::{Layout, Route};
use super::round_graph::RoundGraph;
use super::scale::Scaled;
use crate::Result;
use crate::data::Numbered;
use crate::limits::{Meter, product};
use dashu_int::UBig;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug)]
pub(super) struct KillGraph {
    pub round_graph: RoundGraph,
    pub layout: Arc<Layout>,
    pub kernels: Vec<Kernel>,
    pub scaled: Scaled,
    pub onward: BTreeMap<usize, Route>,
    /// Each node that some damage leads to, with that damage, ascending.
    pub blows: Numbered<(usize, usize)>,
    /// By node, how many levels below some edge reads.
    pub depths: Vec<usize>,
    /// By node and edge, the weight of dealing nothing on it.
    pub stays: Vec<Vec<UBig>>,
    /// By node, whether the round can end from it with nothing dealt.
    pub loops: Vec<bool>,
    /// By start node, the number of the unknown of its first point.
    pub unknowns: BTreeMap<usize, usize>,
}

impl KillGraph {
    pub fn new(
        round_graph: RoundGraph,
        kernels: Vec<Kernel>,
        layout: Arc<Layout>,
        onward: BTreeMap<usize, Route>,
        meter: &Meter,
    ) -> Result<Self> {
        let graph = &round_graph.merged;
        let scaled = Scaled::new(
            graph,
            |edge| Some(&kernels[round_graph.damage(edge)?].total),
            meter,
        )?;
        let (mut blows, mut depths) = (Numbered::default(), vec![0; graph.nodes.len()]);
        let (mut stays, mut loops) = (Vec::new(), Vec::<bool>::new());
        for (node, factors) in graph.nodes.iter().zip(&scaled.factors) {
            let mut stay = |(edge, factor): (&Edge, &UBig)| {
                let Some(damage) = round_graph.damage(edge) else {
                    return factor.clone();
                };
                blows.insert((edge.to, damage));
                depths[edge.to] = depths[edge.to].max(kernels[damage].weights.len() - 1);
                kernels[damage].weights.get(0) * factor
            };
            let own: Vec<UBig> = node.edges.iter().zip(factors).map(&mut stay).collect();
            let mut edges = node.edges.iter().zip(&own);
            loops.push(
                node.edges.is_empty()
                    || edges.any(|(edge, stay)| loops[edge.to] && !stay.is_zero()),
            );
            stays.push(own);
        }
        blows.sort();
        let mut unknowns: BTreeMap<_, _> = graph
            .starts
            .iter()
            .flatten()
            .map(|&node| (node, 0))
            .collect();
        let mut count = 0;
        for (&node, first) in &mut unknowns {
            *first = count;
            count += layout.points[node].len();
        }
        Ok(Self {
            round_graph,
            layout,
            kernels,
            scaled,
            onward,
            blows,
            depths,
            stays,
            loops,
            unknowns,
        })
    }

    pub fn points(&self, node: usize) -> usize {
        self.layout.points[node].len()
    }

    /// About the weights that a level adds up.
    pub fn passes(&self) -> u64 {
        let of_blow = |&(to, damage): &(usize, usize)| {
            product([
                self.points(to) as u64 + 4,
                self.kernels[damage].weights.bytes() / 8,
            ])
        };
        let of_node = |node: usize| {
            product([
                self.points(node) as u64 + 10,
                self.stays[node].len() as u64 + 1,
                6,
            ])
        };
        self.blows
            .iter()
            .map(of_blow)
            .chain(self.layout.reached().map(of_node))
            .fold(0, u64::saturating_add)
    }

    pub fn deciding_cells(&self) -> u64 {
        let deciding = self
            .layout
            .reached()
            .filter(|&node| self.round_graph.merged.nodes[node].decides());
        deciding.map(|node| self.points(node) as u64).sum()
    }
}
