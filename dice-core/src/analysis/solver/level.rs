//! One level of hit points in hit points on the way to a kill.
//!
//! Damage leads to levels that are solved, but a round may also deal nothing and start again, so
//! the starts' values are the solution of a linear system. Policy iteration solves it, improves
//! each choice, and repeats until nothing improves.
//!
//! A value is the chance of never killing and then, compared second, the rounds. Where that chance
//! is 0 the rounds are the mean. All values share one denominator, times their node's scale. It
//! grows with the levels, so that the long numbers never need a greatest common divisor.

use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};

use dashu_int::UBig;

use super::graph::NodeKind;
use super::kill_graph::KillGraph;
use super::layout::{Route, steps};
use super::linear::{self, Equation};
use super::verdict::{Contest, Ties, Verdict};
use crate::distribution::{Weights, combinations, width_of};
use crate::fraction::lcm;
use crate::limits::{Meter, product};
use crate::{Fraction, Result};

/// Sees a node, one of its edges and that edge's value. What it sees last at a level is final.
pub(super) type Watch<'w> = dyn FnMut(&LevelSolver, usize, usize, &Weights) + 'w;

/// The chance of reaching each unknown with nothing dealt, over some scale.
type Moves<T> = BTreeMap<usize, T>;

/// Arrays have `lanes` weights to a point: the rounds and, if there are two, the chance of never.
pub(super) struct LevelSolver<'a> {
    kill_graph: &'a KillGraph,
    meter: &'a Meter<'a>,
    pub level: u32,
    pub ties: Ties,
    lanes: usize,
    width: usize,
    denominator: UBig,
    /// No start's value has been above this.
    greatest: UBig,
    /// By start node, its value with the round that it starts, over the denominator alone.
    starts: BTreeMap<usize, Weights>,
    /// By node.
    values: Vec<Weights>,
    /// By node, its values at the levels below, the nearest first. The dead are worth 0.
    below: Vec<VecDeque<Weights>>,
    /// By blow, the part of its value that comes from dealing something.
    dealt: Vec<Weights>,
    verdicts: Vec<Vec<Verdict>>,
    /// By node that loops and decides, the edge taken at each point.
    policy: Vec<Vec<usize>>,
    /// Of each unknown; `None` once the policy has changed.
    moves: Option<Vec<Moves<Fraction>>>,
}

impl<'a> LevelSolver<'a> {
    pub fn new(kill_graph: &'a KillGraph, may_never: bool, meter: &'a Meter<'a>) -> Self {
        let (nodes, lanes, width) = (
            kill_graph.loops.len(),
            1 + usize::from(may_never),
            width_of(&kill_graph.scaled.round),
        );
        let zeros = |node: usize| Weights::zeros(kill_graph.points(node) * lanes, width);
        Self {
            kill_graph,
            meter,
            level: 0,
            ties: Ties::default(),
            lanes,
            width,
            denominator: UBig::ONE,
            greatest: UBig::ONE,
            starts: kill_graph
                .unknowns
                .keys()
                .map(|&node| (node, zeros(node)))
                .collect(),
            values: vec![Weights::zeros(0, width); nodes],
            below: vec![VecDeque::new(); nodes],
            dealt: Vec::new(),
            verdicts: vec![Vec::new(); nodes],
            policy: vec![Vec::new(); nodes],
            moves: None,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bytes(&self) -> u64 {
        self.below
            .iter()
            .flatten()
            .chain(&self.dealt)
            .chain(&self.values)
            .map(Weights::bytes)
            .sum()
    }

    pub fn verdicts(&self) -> impl Iterator<Item = (usize, &Vec<Verdict>)> {
        self.verdicts
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.is_empty())
    }

    pub fn denominator_of(&self, node: usize) -> UBig {
        &self.denominator * &self.kill_graph.scaled.scales[node]
    }

    /// The numerators of the chance of never killing, and of the rounds.
    pub fn read(&self, values: &Weights, place: usize) -> (UBig, UBig) {
        let never = if self.lanes > 1 {
            values.get(2 * place + 1)
        } else {
            UBig::ZERO
        };
        (never, values.get(self.lanes * place))
    }

    /// The chance of never killing and the rounds, from the start of the fight.
    pub fn at_origin(&self) -> (Fraction, Fraction) {
        let KillGraph {
            round_graph,
            layout,
            ..
        } = self.kill_graph;
        let node = round_graph.merged.start_node(0);
        let (never, rounds) = self.read(
            &self.starts[&node],
            layout.place(node, round_graph.axes.origin()),
        );
        (
            Fraction::ratio(never, self.denominator.clone()),
            Fraction::ratio(rounds, self.denominator.clone()),
        )
    }

    /// Solves the next level. False if some play never kills, and there is no lane for that.
    pub fn solve(&mut self, level: u32, watch: &mut Watch) -> Result<bool> {
        let kill_graph = self.kill_graph;
        self.level = level;
        self.deal();
        // The starts of the level below make a good first guess, and most nodes need no better.
        self.improve(kill_graph.layout.reached(), watch);
        loop {
            let Some(starts) = self.evaluate()? else {
                return Ok(false);
            };
            self.adopt(&starts)?;
            if !self.improve(self.looping(), watch) {
                break;
            }
        }
        for node in kill_graph
            .layout
            .reached()
            .filter(|&node| kill_graph.depths[node] > 0)
        {
            self.below[node].truncate(kill_graph.depths[node] - 1);
            self.below[node].push_front(self.values[node].clone());
        }
        Ok(true)
    }

    fn looping(&self) -> impl Iterator<Item = usize> + use<'a> {
        let kill_graph = self.kill_graph;
        kill_graph
            .layout
            .reached()
            .filter(|&node| kill_graph.loops[node])
    }

    fn zeros(&self, node: usize) -> Weights {
        Weights::zeros(self.kill_graph.points(node) * self.lanes, self.width)
    }

    fn deal(&mut self) {
        let KillGraph { blows, kernels, .. } = self.kill_graph;
        self.dealt.clear();
        for like in Vec::from_iter(blows).chunk_by(|a, b| a.0 == b.0) {
            let to = like[0].0;
            let weights: Vec<_> = like
                .iter()
                .map(|&&(_, damage)| &kernels[damage].weights)
                .collect();
            let (below, len) = (
                Vec::from_iter(&self.below[to]),
                self.kill_graph.points(to) * self.lanes,
            );
            self.dealt
                .extend(combinations(&below, &weights, len, self.width));
        }
    }

    fn add_along(&self, sum: &mut Weights, route: &Route, source: &Weights, factor: &UBig) {
        for (own, there, len) in route.iter().map(|run| run.scaled(self.lanes)) {
            sum.add_run(own, source, there, len, factor);
        }
    }

    /// What some edges of a node contribute to its value.
    fn sum(&self, node: usize, edges: std::ops::Range<usize>) -> Weights {
        let KillGraph {
            round_graph,
            layout,
            scaled,
            blows,
            stays,
            ..
        } = self.kill_graph;
        let mut sum = self.zeros(node);
        for number in edges {
            let (edge, route) = (
                &round_graph.merged.nodes[node].edges[number],
                &layout.routes[node][number],
            );
            if let Some(blow) = round_graph
                .damage(edge)
                .and_then(|damage| blows.get_index_of(&(edge.to, damage)))
            {
                self.add_along(
                    &mut sum,
                    route,
                    &self.dealt[blow],
                    &scaled.factors[node][number],
                );
            }
            self.add_along(&mut sum, route, &self.values[edge.to], &stays[node][number]);
        }
        sum
    }

    /// Values `nodes` by the present starts. True if some option is strictly better than the policy's.
    fn improve(&mut self, nodes: impl Iterator<Item = usize>, watch: &mut Watch) -> bool {
        let KillGraph {
            round_graph,
            onward,
            ..
        } = self.kill_graph;
        let mut improved = false;
        for index in nodes {
            let node = &round_graph.merged.nodes[index];
            self.values[index] = match node.kind {
                NodeKind::End(start) => {
                    let mut value = self.zeros(index);
                    self.add_along(
                        &mut value,
                        &onward[&start],
                        &self.starts[&round_graph.merged.start_node(start)],
                        &UBig::ONE,
                    );
                    value
                }
                NodeKind::Chance => self.sum(index, 0..node.edges.len()),
                NodeKind::Choice | NodeKind::Test | NodeKind::Defence => {
                    let value = self.decide(index, watch);
                    improved |= self.kill_graph.loops[index] && self.follow_verdicts(index);
                    value
                }
            };
        }
        if improved {
            self.moves = None;
        }
        improved
    }

    fn decide(&mut self, index: usize, watch: &mut Watch) -> Weights {
        let KillGraph {
            round_graph,
            layout,
            ..
        } = self.kill_graph;
        let node = &round_graph.merged.nodes[index];
        let better = node.prefers(Ordering::Less);
        let mut contest = Contest::new(
            self.kill_graph.points(index),
            self.lanes,
            self.width,
            better,
        );
        for (number, edge) in node.edges.iter().enumerate() {
            if round_graph.needs_hp(edge).contains(&self.level) {
                let value = self.sum(index, number..number + 1);
                watch(self, index, number, &value);
                let open = steps(&layout.routes[index][number]).map(|(place, _)| place);
                contest.enter(number, &value, open, &mut self.ties);
            }
        }
        self.verdicts[index] = contest.verdicts;
        contest.best
    }

    /// Changes the policy wherever its edge is not among the best, and says whether it did.
    fn follow_verdicts(&mut self, node: usize) -> bool {
        let mut changed = false;
        self.policy[node].resize(self.verdicts[node].len(), usize::MAX);
        for (edge, &verdict) in self.policy[node].iter_mut().zip(&self.verdicts[node]) {
            if !self.ties.includes(verdict, *edge) {
                (*edge, changed) = (self.ties.taken(verdict), true);
            }
        }
        changed
    }

    /// By unknown, its rounds and then its chance of never killing, under the present policy.
    fn evaluate(&mut self) -> Result<Option<Vec<Vec<Fraction>>>> {
        self.value_without_next_round();
        let moves = match self.moves.take() {
            Some(known) => known,
            None => self.find_moves()?,
        };
        let (mut nevers, mut rounds) = (Vec::new(), Vec::new());
        for &node in self.kill_graph.unknowns.keys() {
            let over_scale =
                |numerator| Fraction::ratio(numerator, self.kill_graph.scaled.scales[node].clone());
            for (never, own) in
                (0..self.kill_graph.points(node)).map(|place| self.read(&self.values[node], place))
            {
                nevers.push(over_scale(never));
                rounds.push(over_scale(own));
            }
        }
        let solve = |constants: Vec<Fraction>, trapped| {
            let equation = |(constant, moves): (_, &Moves<_>)| Equation {
                constant,
                moves: moves.clone(),
            };
            linear::solve(
                constants.into_iter().zip(&moves).map(equation).collect(),
                trapped,
                self.meter,
            )
        };
        let (zero, one) = (
            Fraction::ZERO,
            Fraction::ratio(self.denominator.clone(), 1u8),
        );
        let may_never = self.lanes > 1;
        if may_never {
            nevers = solve(nevers, Some(&one))?.unwrap_or_default();
        }
        let with_this_round = rounds
            .into_iter()
            .zip(&nevers)
            .map(|(rounds, never)| rounds + (&one - never));
        let rounds = solve(with_this_round.collect(), may_never.then_some(&zero))?;
        self.moves = Some(moves);
        Ok(rounds.map(|rounds| [rounds, nevers].into_iter().take(self.lanes).collect()))
    }

    /// Values the nodes that loop under the policy, as if a round with nothing dealt ended the fight.
    fn value_without_next_round(&mut self) {
        for index in self.looping() {
            let node = &self.kill_graph.round_graph.merged.nodes[index];
            if !node.decides() {
                self.values[index] = self.sum(index, 0..node.edges.len());
                continue;
            }
            for edge in (0..node.edges.len()).filter(|edge| self.policy[index].contains(edge)) {
                let option = self.sum(index, edge..edge + 1);
                for place in
                    (0..self.policy[index].len()).filter(|&place| self.policy[index][place] == edge)
                {
                    self.values[index].copy_run(&option, place * self.lanes, self.lanes);
                }
            }
        }
    }

    fn find_moves(&self) -> Result<Vec<Moves<Fraction>>> {
        let KillGraph {
            round_graph,
            layout,
            scaled,
            onward,
            stays,
            loops,
            unknowns,
            ..
        } = self.kill_graph;
        let mut all: Vec<Vec<Moves<UBig>>> = vec![Vec::new(); loops.len()];
        for index in self.looping() {
            let node = &round_graph.merged.nodes[index];
            let mut own = vec![Moves::<UBig>::new(); self.kill_graph.points(index)];
            if let NodeKind::End(start) = node.kind {
                let first = unknowns[&round_graph.merged.start_node(start)];
                for (place, there) in steps(&onward[&start]) {
                    own[place].insert(first + there, UBig::ONE);
                }
            }
            for (number, (edge, stay)) in node.edges.iter().zip(&stays[index]).enumerate() {
                let is_taken = |&(place, _): &(usize, usize)| {
                    !node.decides() || self.policy[index][place] == number
                };
                let route = steps(&layout.routes[index][number])
                    .filter(|_| loops[edge.to] && !stay.is_zero());
                for (place, there) in route.filter(is_taken) {
                    for (&unknown, weight) in &all[edge.to][there] {
                        *own[place].entry(unknown).or_default() += weight * stay;
                    }
                }
            }
            self.meter
                .spend(own.iter().map(|moves| 100 * (moves.len() as u64 + 1)).sum())?;
            all[index] = own;
        }
        let mut of_unknowns = Vec::new();
        for &node in unknowns.keys() {
            all[node].resize(self.kill_graph.points(node), Moves::new());
            let chance = |(&next, weight): (&usize, &UBig)| {
                (
                    next,
                    Fraction::ratio(weight.clone(), scaled.scales[node].clone()),
                )
            };
            of_unknowns.extend(
                all[node]
                    .iter()
                    .map(|moves| moves.iter().map(chance).collect()),
            );
        }
        Ok(of_unknowns)
    }

    /// Takes the starts' values, by lane and unknown, and grows the denominator to make them whole.
    fn adopt(&mut self, lanes: &[Vec<Fraction>]) -> Result<()> {
        let growth = lanes
            .iter()
            .flatten()
            .fold(UBig::ONE, |growth, value| lcm(&growth, value.denominator()));
        let whole: Vec<Vec<UBig>> = lanes
            .iter()
            .map(|lane| lane.iter().map(|value| value.times(&growth)).collect())
            .collect();
        self.denominator *= &growth;
        self.greatest *= &growth;
        self.greatest = whole
            .iter()
            .flatten()
            .fold(&self.greatest, Ord::max)
            .clone();
        let width = width_of(&(&self.greatest * &self.kill_graph.scaled.round));
        if !growth.is_one() || width != self.width {
            self.meter
                .spend(product([self.bytes() / 8, 1 + width_of(&growth) as u64]))?;
            self.width = width;
            for values in self
                .below
                .iter_mut()
                .flatten()
                .chain(&mut self.dealt)
                .chain(&mut self.values)
            {
                values.multiply(&growth, width);
            }
        }
        for (&node, &first) in &self.kill_graph.unknowns {
            let mut values = self.zeros(node);
            for index in 0..values.len() {
                values.add_at(
                    index,
                    &whole[index % self.lanes][first + index / self.lanes],
                );
            }
            self.starts.insert(node, values);
        }
        Ok(())
    }
}
