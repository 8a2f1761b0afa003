//! What a pass backwards works on.

use crate::analysis::solver::kernel::Kernel;
use crate::analysis::solver::layout::{Layout, Route};
use crate::analysis::solver::round_graph::RoundGraph;
use crate::analysis::solver::scale::Scaled;
use crate::analysis::solver::verdict::Verdict;
use crate::distribution::Weights;
use crate::rules::Objective;
use dashu_int::UBig;
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that solving a round needs, but for the round after it.
#[derive(Debug)]
pub(super) struct Problem {
    pub round_graph: RoundGraph,
    pub kernels: Vec<Kernel>,
    pub scaled: Scaled,
    /// The hit points that the choices go by, and one more.
    pub hp: u32,
    pub levels: usize,
    pub objective: Objective,
    /// By start, whether every listed target is down; empty for a lone target.
    pub is_won: Vec<bool>,
    /// Each damage's mean times `reward_scale`; empty when playing for the kill.
    pub rewards: Vec<UBig>,
    pub reward_scale: UBig,
    /// No worth is above this, times its denominator over `reward_scale`.
    pub most: UBig,
    /// For each node, the last that leads to it; a start is needed for good.
    pub last_use: Vec<usize>,
}

/// Where a round can go.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub layout: Arc<Layout>,
    /// By start, the route into the next round; empty in the last.
    pub onward: Arc<BTreeMap<usize, Route>>,
}

#[derive(Debug)]
pub(super) struct Round {
    pub plan: Plan,
    /// By start node, over its scale, `reward_scale` and `later`.
    pub worths: BTreeMap<usize, Weights>,
    /// By node that decides, then by point and hit points left.
    pub verdicts: BTreeMap<usize, Vec<Verdict>>,
    /// The round's denominator, to the power of the rounds after this one.
    pub later: UBig,
}
