//! Backward induction: the worth of every node in every round, and so the best choices.
//!
//! A node's worth is an array of integers, one for each of its points and each level of hit points
//! left, over a denominator that the node and the round fix. Unless the objective or a rule reads
//! hit points, there is one level and only the mean of each blow is needed.

mod pass;
mod problem;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use self::pass::Pass;
use self::problem::{Plan, Problem, Round};
use super::graph::{Edge, NodeKind};
use super::kernel::Kernel;
use super::layout::{Layout, Planner};
use super::round_graph::RoundGraph;
use super::scale::Scaled;
use super::strategy::{Cell, Strategy, Worth, group_by};
use super::too_large::Extent;
use super::verdict::{Ties, Verdict};
use crate::attack::Summands;
use crate::distribution::{Weights, bits_of_power, width_of};
use crate::fraction::lcm;
use crate::limits::{Limit, Meter, product};
use crate::rules::Objective;
use crate::rules::{Model, Setting};
use crate::rules::{Point, State};
use crate::{Fraction, Result};

/// Best play for a fixed number of rounds.
#[derive(Debug)]
pub(crate) struct Solution {
    problem: Problem,
    /// From the last round to the first.
    rounds: Vec<Round>,
    ties: Ties,
}

/// The mean of each damage as a whole number, and what they were all multiplied by.
fn rewards(round_graph: &RoundGraph) -> (Vec<UBig>, UBig) {
    let means = round_graph.tray.means();
    let used: BTreeSet<_> = round_graph
        .damages
        .iter()
        .flat_map(|damage| &damage.dice)
        .map(|&(die, _)| die)
        .collect();
    let scale = used.iter().fold(UBig::ONE, |scale, &die| {
        lcm(&scale, means[die].denominator())
    });
    let of_dice: BTreeMap<_, _> = used
        .into_iter()
        .map(|die| (die, means[die].times(&scale)))
        .collect();
    let reward = |damage: &Summands| {
        let dice: UBig = damage
            .dice
            .iter()
            .map(|(die, count)| &of_dice[die] * *count)
            .sum();
        dice + &scale * damage.fixed as u64
    };
    (round_graph.damages.iter().map(reward).collect(), scale)
}

impl Problem {
    fn new(model: &Model, meter: &Meter) -> Result<Self> {
        let round_graph = RoundGraph::new(model, Some(model.rounds), meter)?;
        let hp = model.hp.filter(|_| model.reads_hp()).unwrap_or(0);
        let kernels = Kernel::all(&round_graph, hp, meter)?;
        let graph = &round_graph.merged;
        let scaled = Scaled::new(
            graph,
            |edge| Some(&kernels.get(round_graph.damage(edge)?)?.total),
            meter,
        )?;
        let (rewards, reward_scale) = match model.objective {
            Objective::Damage => rewards(&round_graph),
            Objective::Kill => (Vec::new(), UBig::ONE),
        };
        let most =
            rewards.iter().max().cloned().unwrap_or_default() * graph.nodes.len() * model.rounds
                + 1u8;
        let mut last_use = vec![0; graph.nodes.len()];
        for (index, node) in graph.nodes.iter().enumerate() {
            node.edges.iter().for_each(|edge| last_use[edge.to] = index);
        }
        graph
            .starts
            .iter()
            .flatten()
            .for_each(|&node| last_use[node] = usize::MAX);
        let (levels, objective) = ((hp as usize).saturating_add(1), model.objective);
        let starts = round_graph
            .start_states
            .iter()
            .filter(|_| model.setting == Setting::Listed);
        Ok(Self {
            is_won: starts.map(State::is_over).collect(),
            round_graph,
            kernels,
            scaled,
            hp,
            levels,
            objective,
            rewards,
            reward_scale,
            most,
            last_use,
        })
    }

    fn kernel(&self, edge: &Edge) -> Option<&Kernel> {
        self.kernels.get(self.round_graph.damage(edge)?)
    }

    /// The rounds from first to last. Refuses as soon as it is plain that they cannot be solved.
    fn plan(&self, rounds: u32, planner: &mut Planner, meter: &Meter) -> Result<Vec<Plan>> {
        let mut layout = planner.layout(&Planner::origin())?;
        let (mut plans, mut cost) = (Vec::<Plan>::new(), self.cost(&layout));
        let (mut work, mut kept) = (0u64, 0u64);
        let round_bits = bits_of_power(&self.scaled.round, 64);
        for to_go in (1..=u64::from(rounds)).rev() {
            let width = (product([to_go, round_bits]) / 64 + self.most.bit_len() as u64) / 64 + 1;
            work = work.saturating_add(product([cost.passes, width + 4]));
            kept = kept
                .saturating_add(cost.verdict_bytes)
                .saturating_add(product([cost.starts, width, 8]));
            meter.check_memory(kept.saturating_add(product([cost.live, width, 8])))?;
            meter.expect(work)?;
            if to_go == 1 {
                break;
            }
            let next = planner.layout(&layout.ends)?;
            let onward = match plans.last() {
                Some(last) if Arc::ptr_eq(&last.layout, &layout) => last.onward.clone(),
                _ => planner.onward(&layout, &next)?.into(),
            };
            if !Arc::ptr_eq(&layout, &next) {
                cost = self.cost(&next);
            }
            plans.push(Plan {
                layout: std::mem::replace(&mut layout, next),
                onward,
            });
        }
        plans.push(Plan {
            layout,
            onward: Arc::default(),
        });
        Ok(plans)
    }

    fn cost(&self, layout: &Layout) -> Cost {
        let cells = |node: usize| product([layout.points[node].len() as u64, self.levels as u64]);
        let (mut cost, mut live) = (Cost::default(), 0u64);
        for index in layout.reached() {
            let node = &self.round_graph.merged.nodes[index];
            for (edge, factor) in node.edges.iter().zip(&self.scaled.factors[index]) {
                let dealing = self
                    .kernel(edge)
                    .map_or(0, |kernel| product([cells(edge.to), kernel.passes()]));
                let adding = product([cells(index) + 20, 1 + width_of(factor) as u64]);
                cost.passes = cost.passes.saturating_add(dealing).saturating_add(adding);
            }
            live = live.saturating_add(cells(index));
            cost.live = cost
                .live
                .max(live.saturating_add(product([3, cells(index)])));
            let done: BTreeSet<_> = node
                .edges
                .iter()
                .map(|edge| edge.to)
                .filter(|&to| self.last_use[to] == index)
                .collect();
            live = done.into_iter().map(cells).fold(live, u64::saturating_sub);
            if node.decides() {
                cost.verdict_bytes = cost
                    .verdict_bytes
                    .saturating_add(product([4, cells(index) + 16]));
            }
            if self.last_use[index] == usize::MAX {
                cost.starts = cost.starts.saturating_add(cells(index) + 16);
            }
        }
        cost
    }

    /// `watch` sees the worth of each edge of each node that decides.
    fn solve(
        &self,
        plan: Plan,
        next: Option<&Round>,
        ties: &mut Ties,
        meter: &Meter,
        watch: &mut dyn FnMut(usize, &Weights),
    ) -> Result<Round> {
        let later = next.map_or(UBig::ONE, |next| &next.later * &self.scaled.round);
        let mut pass = Pass {
            problem: self,
            layout: &plan.layout,
            width: width_of(&(&later * &self.scaled.round * &self.most)),
            later: &later,
            worths: vec![None; self.round_graph.merged.nodes.len()],
            meter,
        };
        let mut verdicts = BTreeMap::new();
        for index in plan.layout.reached() {
            let node = &self.round_graph.merged.nodes[index];
            let worth = match node.kind {
                NodeKind::End(start) => {
                    pass.at_end(index, start, next.zip(plan.onward.get(&start)))
                }
                NodeKind::Chance => pass.sum(index, 0..node.edges.len())?,
                NodeKind::Choice | NodeKind::Test | NodeKind::Defence => {
                    let contest = pass.decide(index, ties, watch)?;
                    verdicts.insert(index, contest.verdicts);
                    contest.best
                }
            };
            pass.worths[index] = Some(worth);
            for edge in node
                .edges
                .iter()
                .filter(|edge| self.last_use[edge.to] == index)
            {
                pass.worths[edge.to] = None;
            }
        }
        let starts = self.round_graph.merged.starts.iter().flatten();
        let worths = starts
            .filter_map(|&node| Some((node, pass.worths[node].take()?)))
            .collect();
        Ok(Round {
            plan,
            worths,
            verdicts,
            later,
        })
    }

    fn denominator(&self, round: &Round, node: usize) -> UBig {
        &self.scaled.scales[node] * &self.reward_scale * &round.later
    }
}

/// The size of a round, in weights.
#[derive(Default)]
struct Cost {
    /// Each counted for every pass that is made over it.
    passes: u64,
    /// The most that are held at once.
    live: u64,
    starts: u64,
    verdict_bytes: u64,
}

impl Solution {
    pub fn new(model: &Model, meter: &Meter) -> Result<Self> {
        model.require_target()?;
        meter
            .limits()
            .check(Limit::States, model.rounds.into())
            .map_err(|error| error.under("rounds"))?;
        let problem = Problem::new(model, meter)?;
        let mut planner = Planner::new(&problem.round_graph, meter);
        let plans = problem
            .plan(model.rounds, &mut planner, meter)
            .map_err(|error| {
                Extent::of(model, &problem.round_graph, model.rounds, problem.hp)
                    .too_large(error, planner.most_points())
            })?;
        let (mut rounds, mut ties) = (Vec::new(), Ties::default());
        for plan in plans.into_iter().rev() {
            rounds.push(problem.solve(plan, rounds.last(), &mut ties, meter, &mut |_, _| {})?);
        }
        Ok(Self {
            problem,
            rounds,
            ties,
        })
    }

    pub fn rounds(&self) -> usize {
        self.rounds.len()
    }

    /// The hit points that the choices go by; 0 if they go by none.
    pub fn hp(&self) -> u32 {
        self.problem.hp
    }

    /// The round with this number, counted from 0.
    fn round(&self, number: usize) -> Option<&Round> {
        self.rounds.iter().rev().nth(number)
    }

    /// The objective under the best policy.
    pub fn value(&self) -> Fraction {
        let (round_graph, round) = (self.round_graph(), &self.rounds[self.rounds.len() - 1]);
        let node = round_graph.merged.start_node(0);
        let place = round.plan.layout.place(node, round_graph.axes.origin());
        let worth = round.worths[&node].get((place + 1) * self.problem.levels - 1);
        Fraction::ratio(worth, self.problem.denominator(round, node))
    }
}

impl Strategy for Solution {
    fn round_graph(&self) -> &RoundGraph {
        &self.problem.round_graph
    }

    fn ties(&self) -> &Ties {
        &self.ties
    }

    fn verdicts(&self, round: usize, node: usize, point: Point) -> &[Verdict] {
        let (round, levels) = (
            &self.rounds[self.rounds.len() - 1 - round],
            self.problem.levels,
        );
        &round.verdicts[&node][round.plan.layout.place(node, point) * levels..][..levels]
    }

    fn worths(&self, cells: &[Cell], meter: &Meter) -> Result<Vec<Vec<Worth>>> {
        let mut worths = vec![Vec::new(); cells.len()];
        let wanted = group_by(cells, |cell| (cell.round, cell.node));
        for number in cells.iter().map(|cell| cell.round).collect::<BTreeSet<_>>() {
            let round = self.round(number).expect("the cell is of this solution");
            let mut watch = |node: usize, worth: &Weights| {
                let Some(places) = wanted.get(&(number, node)) else {
                    return;
                };
                let denominator = Arc::new(self.problem.denominator(round, node));
                for &index in places {
                    let Cell { point, hp, .. } = cells[index];
                    let place =
                        round.plan.layout.place(node, point) * self.problem.levels + hp as usize;
                    worths[index].push(Worth(Some((worth.get(place), denominator.clone()))));
                }
            };
            let (plan, next) = (round.plan.clone(), self.round(number + 1));
            self.problem
                .solve(plan, next, &mut Ties::default(), meter, &mut watch)?;
        }
        Ok(worths)
    }

    fn worth_bytes(&self) -> u64 {
        let first = &self.rounds[self.rounds.len() - 1];
        first
            .worths
            .values()
            .map(|worth| 8 * worth.width() as u64)
            .max()
            .unwrap_or(8)
    }
}
