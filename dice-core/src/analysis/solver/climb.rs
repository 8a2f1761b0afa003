//! The fewest rounds to kill, on average, with no last round: solved level by level, up the hit points.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::blame::Extent;
use super::course::Course;
use super::kernel::Kernel;
use super::layout::Planner;
use super::level::{Climber, Watch};
use super::slope::Slope;
use super::strategy::{Cell, Strategy, Worth, group_by};
use super::verdict::{Ties, Verdict};
use crate::limits::{Meter, product};
use crate::rules::Model;
use crate::rules::Point;
use crate::{Fraction, Result};

/// Best play to make the chance of never killing least, and then the mean number of rounds.
#[derive(Debug)]
pub(crate) struct QuickestKill {
    slope: Slope,
    summit: Summit,
    pub hp: u32,
}

/// What a whole climb finds.
#[derive(Debug)]
struct Summit {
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
        let course = Course::new(model, None, meter)?;
        let kernels = Kernel::all(&course, hp, meter)?;
        let mut planner = Planner::new(&course, meter);
        let planned = planner
            .endless_layout()
            .and_then(|layout| Ok((planner.onward(&layout, &layout)?, layout)));
        let points = planner.most_points().to_vec();
        let blame = |error, course: &Course| Extent::of(model, course, 1, hp).blame(error, &points);
        let (onward, layout) = planned.map_err(|error| blame(error, &course))?;
        let slope = Slope::new(course, kernels, layout, onward, meter)?;
        let climb = |may_never| {
            climb(&slope, hp, may_never, meter, &mut |_, _, _, _| {})
                .map_err(|error| blame(error, &slope.course))
        };
        // Most builds always kill in the end, and need not carry the chance that they do not.
        let summit = match climb(false)? {
            Some(summit) => summit,
            None => climb(true)?.expect("with that chance there is always a solution"),
        };
        Ok(Self { slope, summit, hp })
    }

    pub fn never(&self) -> &Fraction {
        &self.summit.never
    }

    /// The mean number of rounds, if the chance of never killing is 0.
    pub fn rounds(&self) -> &Fraction {
        &self.summit.rounds
    }
}

/// `None` if some play may never kill, and that was not allowed for.
fn climb(
    slope: &Slope,
    hp: u32,
    may_never: bool,
    meter: &Meter,
    watch: &mut Watch,
) -> Result<Option<Summit>> {
    let (passes, cells) = (slope.passes(), slope.deciding_cells());
    meter.expect(product([hp.into(), passes, 4]))?;
    let kept = product([u64::from(hp) + 1, cells + 1, 4]);
    meter.check_memory(kept)?;
    let levels = hp as usize + 1;
    let mut climber = Climber::new(slope, may_never, meter);
    let mut verdicts = BTreeMap::<usize, Vec<Verdict>>::new();
    for level in 1..=hp {
        let work_before = meter.done();
        meter.spend(product([passes, climber.width() as u64]))?;
        if !climber.solve(level, watch)? {
            return Ok(None);
        }
        for (node, own) in climber.verdicts() {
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
        let growth = if climber.width() < 32 {
            1
        } else {
            (u64::from(hp) + level) / (2 * level)
        };
        meter.check_memory(kept.saturating_add(product([climber.bytes(), growth])))?;
        meter.expect(product([left, meter.done() - work_before, growth]) / 2)?;
    }
    let ((never, rounds), width) = (climber.at_origin(), climber.width());
    Ok(Some(Summit {
        verdicts,
        ties: climber.ties,
        never,
        rounds,
        may_never,
        width,
    }))
}

impl Strategy for QuickestKill {
    fn course(&self) -> &Course {
        &self.slope.course
    }

    fn ties(&self) -> &Ties {
        &self.summit.ties
    }

    fn verdicts(&self, _round: usize, node: usize, point: Point) -> &[Verdict] {
        let levels = self.hp as usize + 1;
        &self.summit.verdicts[&node][self.slope.layout.place(node, point) * levels..][..levels]
    }

    fn worths(&self, cells: &[Cell], meter: &Meter) -> Result<Vec<Vec<Worth>>> {
        let edges = |cell: &Cell| self.course().merged.nodes[cell.node].edges.len();
        let mut worths: Vec<_> = cells
            .iter()
            .map(|cell| vec![Worth::default(); edges(cell)])
            .collect();
        let wanted = group_by(cells, |cell| (cell.hp, cell.node));
        let highest = cells.iter().map(|cell| cell.hp).max().unwrap_or(1);
        climb(
            &self.slope,
            highest,
            self.summit.may_never,
            meter,
            &mut |climber, node, edge, option| {
                let Some(places) = wanted.get(&(climber.level, node)) else {
                    return;
                };
                let denominator = Arc::new(climber.denominator_of(node));
                for &index in places {
                    let (never, rounds) =
                        climber.read(option, self.slope.layout.place(node, cells[index].point));
                    worths[index][edge] =
                        Worth(never.is_zero().then(|| (rounds, denominator.clone())));
                }
            },
        )?;
        Ok(worths)
    }

    fn worth_bytes(&self) -> u64 {
        8 * self.summit.width as u64
    }
}
