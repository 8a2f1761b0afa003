//! One round that is being solved: the worth of a node, from those of the nodes after it.

use super::problem::{Problem, Round};
use crate::Result;
use crate::analysis::solver::layout::{Layout, Route, steps};
use crate::analysis::solver::verdict::{Contest, Ties};
use crate::distribution::{Weights, width_of};
use crate::limits::Meter;
use crate::rules::Objective;
use dashu_int::UBig;
use std::cmp::Ordering;

pub(super) struct Pass<'a> {
    pub problem: &'a Problem,
    pub layout: &'a Layout,
    pub width: usize,
    pub later: &'a UBig,
    /// By node, while some other still needs it.
    pub worths: Vec<Option<Weights>>,
    pub meter: &'a Meter<'a>,
}

impl Pass<'_> {
    fn zeros(&self, node: usize) -> Weights {
        Weights::zeros(
            self.layout.points[node].len() * self.problem.levels,
            self.width,
        )
    }

    pub fn at_end(&self, node: usize, start: usize, next: Option<(&Round, &Route)>) -> Weights {
        let Problem {
            round_graph,
            scaled,
            levels,
            objective,
            ..
        } = self.problem;
        let mut worth = self.zeros(node);
        if let Some((next, route)) = next {
            let first = round_graph.merged.start_node(start);
            let (after, factor) = (
                next.worths[&first].at_width(self.width),
                scaled.start_factor(first),
            );
            for (own, there, len) in route.iter().map(|run| run.scaled(*levels)) {
                worth.add_run(own, &after, there, len, &factor);
            }
        } else if *objective == Objective::Kill {
            for fallen in (0..worth.len()).step_by(*levels) {
                if self.problem.is_won.is_empty() || self.problem.is_won[start] {
                    worth.add_at(fallen, &UBig::ONE);
                }
            }
        }
        worth
    }

    /// What some edges of a node contribute to its worth.
    pub fn sum(&self, node: usize, edges: std::ops::Range<usize>) -> Result<Weights> {
        let Problem {
            round_graph,
            scaled,
            levels,
            rewards,
            ..
        } = self.problem;
        let (mut worth, mut reward) = (self.zeros(node), UBig::ZERO);
        for number in edges {
            let (edge, factor) = (
                &round_graph.merged.nodes[node].edges[number],
                &scaled.factors[node][number],
            );
            let Some(after) = &self.worths[edge.to] else {
                continue;
            };
            self.meter
                .spend(worth.bytes() / 8 * (2 + width_of(factor) as u64) + 60)?;
            let route = &self.layout.routes[node][number];
            if let Some(kernel) = self.problem.kernel(edge) {
                for (own, there) in steps(route) {
                    let before = kernel.before(after, there * levels, *levels, self.meter)?;
                    worth.add_run(own * levels, &before, 0, *levels, factor);
                }
            } else {
                for (own, there, len) in route.iter().map(|run| run.scaled(*levels)) {
                    worth.add_run(own, after, there, len, factor);
                }
            }
            if let Some(mean) = round_graph
                .damage(edge)
                .and_then(|damage| rewards.get(damage))
            {
                reward += scaled.unit(node, &edge.chance) * mean;
            }
        }
        if !reward.is_zero() {
            worth.add_to_run(0, worth.len(), &(reward * self.later));
        }
        Ok(worth)
    }

    pub fn decide(
        &self,
        index: usize,
        ties: &mut Ties,
        watch: &mut dyn FnMut(usize, &Weights),
    ) -> Result<Contest> {
        let (round_graph, levels) = (&self.problem.round_graph, self.problem.levels);
        let node = &round_graph.merged.nodes[index];
        let better = node.prefers(Ordering::Greater);
        let mut contest = Contest::new(
            self.layout.points[index].len() * levels,
            1,
            self.width,
            better,
        );
        for (number, edge) in node.edges.iter().enumerate() {
            let worth = self.sum(index, number..number + 1)?;
            watch(index, &worth);
            let needs = round_graph.needs_hp(edge);
            let hp = *needs.start() as usize..levels.min((*needs.end() as usize).saturating_add(1));
            let places = steps(&self.layout.routes[index][number]);
            let open = places.flat_map(|(place, _)| hp.clone().map(move |hp| place * levels + hp));
            contest.enter(number, &worth, open, ties);
        }
        Ok(contest)
    }
}
