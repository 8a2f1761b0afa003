//! The fewest rounds to kill, on average, with no last round: solved level by level, up the hit points.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::kernel::Kernel;
use super::kill_graph::KillGraph;
use super::layout::Planner;
use super::level::{LevelSolver, Watch};
use super::round_graph::RoundGraph;
use super::strategy::{Cell, Strategy, Worth, group_by};
use super::too_large::Extent;
use super::verdict::{Ties, Verdict};
use crate::limits::{Meter, product};
use crate::rules::Model;
use crate::rules::Point;
use crate::{Fraction, Result};

/// Best play to make the chance of never killing least, and then the mean number of rounds.
#[derive(Debug)]
pub(crate) struct QuickestKill {
    kill_graph: KillGraph,
    top: Top,
    pub hp: u32,
}

/// What solving every level finds.
#[derive(Debug)]
struct Top {
    /// By node that decides, then by point and hit points left.
    verdicts: BTreeMap<usize, Vec<Verdict>>,
    ties: Ties,
    never: Fraction,
    rounds: Fraction,
    /// Whether some play may never kill.
    may_never: bool,
    width: usize,
}

impl QuickestKill {
    pub fn new(model: &Model, hp: u32, meter: &Meter) -> Result<Self> {
        let round_graph = RoundGraph::new(model, None, meter)?;
        let kernels = Kernel::all(&round_graph, hp, meter)?;
        let mut planner = Planner::new(&round_graph, meter);
        let planned = planner
            .endless_layout()
            .and_then(|layout| Ok((planner.onward(&layout, &layout)?, layout)));
        let points = planner.most_points().to_vec();
        let too_large = |error, round_graph: &RoundGraph| {
            Extent::of(model, round_graph, 1, hp).too_large(error, &points)
        };
        let (onward, layout) = planned.map_err(|error| too_large(error, &round_graph))?;
        let kill_graph = KillGraph::new(round_graph, kernels, layout, onward, meter)?;
        let attempt = |may_never| {
            solve_levels(&kill_graph, hp, may_never, meter, &mut |_, _, _, _| {})
                .map_err(|error| too_large(error, &kill_graph.round_graph))
        };
        // Most builds always kill in the end, and need not carry the chance that they do not.
        let top = match attempt(false)? {
            Some(top) => top,
            None => attempt(true)?.expect("with that chance there is always a solution"),
        };
        Ok(Self {
            kill_graph,
            top,
            hp,
        })
    }

    pub fn never(&self) -> &Fraction {
        &self.top.never
    }

    /// The mean number of rounds, if the chance of never killing is 0.
    pub fn rounds(&self) -> &Fraction {
        &self.top.rounds
    }
}

/// `None` if some play may never kill, and that was not allowed for.
fn solve_levels(
    kill_graph: &KillGraph,
    hp: u32,
    may_never: bool,
    meter: &Meter,
    watch: &mut Watch,
) -> Result<Option<Top>> {
    let (passes, cells) = (kill_graph.passes(), kill_graph.deciding_cells());
    meter.expect(product([hp.into(), passes, 4]))?;
    let kept = product([u64::from(hp) + 1, cells + 1, 4]);
    meter.check_memory(kept)?;
    let levels = hp as usize + 1;
    let mut solver = LevelSolver::new(kill_graph, may_never, meter);
    let mut verdicts = BTreeMap::<usize, Vec<Verdict>>::new();
    for level in 1..=hp {
        let work_before = meter.done();
        meter.spend(product([passes, solver.width() as u64]))?;
        if !solver.solve(level, watch)? {
            return Ok(None);
        }
        for (node, own) in solver.verdicts() {
            let all = verdicts
                .entry(node)
                .or_insert_with(|| vec![Verdict::NONE; own.len() * levels]);
            for (by_hp, &verdict) in all.chunks_mut(levels).zip(own) {
                // Once the target is down nothing matters, and any open edge will do.
                let first = if level == 1 { 0 } else { level as usize };
                by_hp[first..=level as usize].fill(verdict);
            }
        }
        // The numbers grow in step with the level, so once they are long the rest can be foreseen.
        let (level, left) = (u64::from(level), u64::from(hp - level));
        let growth = if solver.width() < 32 {
            1
        } else {
            (u64::from(hp) + level) / (2 * level)
        };
        meter.check_memory(kept.saturating_add(product([solver.bytes(), growth])))?;
        meter.expect(product([left, meter.done() - work_before, growth]) / 2)?;
    }
    let ((never, rounds), width) = (solver.at_origin(), solver.width());
    Ok(Some(Top {
        verdicts,
        ties: solver.ties,
        never,
        rounds,
        may_never,
        width,
    }))
}

impl Strategy for QuickestKill {
    fn round_graph(&self) -> &RoundGraph {
        &self.kill_graph.round_graph
    }

    fn ties(&self) -> &Ties {
        &self.top.ties
    }

    fn verdicts(&self, _round: usize, node: usize, point: Point) -> &[Verdict] {
        let levels = self.hp as usize + 1;
        &self.top.verdicts[&node][self.kill_graph.layout.place(node, point) * levels..][..levels]
    }

    fn worths(&self, cells: &[Cell], meter: &Meter) -> Result<Vec<Vec<Worth>>> {
        let edges = |cell: &Cell| self.round_graph().merged.nodes[cell.node].edges.len();
        let mut worths: Vec<_> = cells
            .iter()
            .map(|cell| vec![Worth::default(); edges(cell)])
            .collect();
        let wanted = group_by(cells, |cell| (cell.hp, cell.node));
        let highest = cells.iter().map(|cell| cell.hp).max().unwrap_or(1);
        solve_levels(
            &self.kill_graph,
            highest,
            self.top.may_never,
            meter,
            &mut |solver, node, edge, option| {
                let Some(places) = wanted.get(&(solver.level, node)) else {
                    return;
                };
                let denominator = Arc::new(solver.denominator_of(node));
                for &index in places {
                    let (never, rounds) = solver.read(
                        option,
                        self.kill_graph.layout.place(node, cells[index].point),
                    );
                    worths[index][edge] =
                        Worth(never.is_zero().then(|| (rounds, denominator.clone())));
                }
            },
        )?;
        Ok(worths)
    }

    fn worth_bytes(&self) -> u64 {
        8 * self.top.width as u64
    }
}
