//! What both kinds of solution can be asked.

use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::round_graph::RoundGraph;
use super::verdict::{Ties, Verdict};
use crate::limits::Meter;
use crate::rules::Point;
use crate::{Fraction, Result};

/// One moment of a fight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// From 0.
    pub round: usize,
    /// A node of the merged graph.
    pub node: usize,
    pub point: Point,
    pub hp: u32,
}

/// An option's worth. Putting it in lowest terms is slow, and waits until it is read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Worth(pub(super) Option<(UBig, Arc<UBig>)>);

impl Worth {
    /// `None` if it is infinite.
    pub fn fraction(&self) -> Option<Fraction> {
        let (numerator, denominator) = self.0.as_ref()?;
        Some(Fraction::ratio(numerator.clone(), UBig::clone(denominator)))
    }
}

/// Best play.
pub(crate) trait Strategy: Send + Sync {
    fn round_graph(&self) -> &RoundGraph;

    fn ties(&self) -> &Ties;

    /// At a choice or a test of the merged graph, by the hit points left; only one if they are not read.
    fn verdicts(&self, round: usize, node: usize, point: Point) -> &[Verdict];

    /// For each of some choices, the worth of each edge. They are not kept, so this solves again.
    fn worths(&self, cells: &[Cell], meter: &Meter) -> Result<Vec<Vec<Worth>>>;

    /// About the bytes of the longest worth.
    fn worth_bytes(&self) -> u64;
}

/// The places in `cells` that have each key.
pub(super) fn group_by<K: Eq + std::hash::Hash>(
    cells: &[Cell],
    key: impl Fn(&Cell) -> K,
) -> FxHashMap<K, Vec<usize>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for (index, cell) in cells.iter().enumerate() {
        groups.entry(key(cell)).or_default().push(index);
    }
    groups
}
