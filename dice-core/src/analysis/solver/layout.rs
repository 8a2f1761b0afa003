//! The points at which each node can be reached in a round.
//!
//! A node's worths lie in one array, in the order of its points. An edge then copies runs of one
//! array into another, and most edges do nothing to the axes and are a single run.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::{Edge, NodeKind};
use super::round_graph::RoundGraph;
use crate::Result;
use crate::data::Numbered;
use crate::limits::{Limit, Meter};
use crate::rules::Point;

/// So many moves of a point count as one state, since each takes only about 15 ns.
const POINTS_PER_STATE: u64 = 300;

/// Ascending.
pub(super) type Points = Arc<[Point]>;

/// Neighbouring places of one node that lead to neighbouring places of another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub from: u32,
    pub to: u32,
    pub len: u32,
}

/// Leaves out the places at which the edge is closed.
pub(super) type Route = Arc<[Run]>;

impl Run {
    /// Where it starts in each array and how long it is, with `size` weights to a place.
    pub fn scaled(self, size: usize) -> (usize, usize, usize) {
        (
            self.from as usize * size,
            self.to as usize * size,
            self.len as usize * size,
        )
    }
}

/// Each place of a route, with the place that it leads to.
pub(super) fn steps(route: &[Run]) -> impl Iterator<Item = (usize, usize)> {
    route
        .iter()
        .flat_map(|run| (run.from as usize..).zip(run.to as usize..(run.to + run.len) as usize))
}

/// The numbers of the sets of points that a round starts with, by start.
pub(super) type Starts = BTreeMap<usize, usize>;

#[derive(Debug)]
pub(super) struct Layout {
    /// By node; empty if the round cannot reach it.
    pub points: Vec<Points>,
    /// By node that is reached, and edge.
    pub routes: Vec<Vec<Route>>,
    sets: Vec<usize>,
    /// What the next round starts with.
    pub ends: Starts,
}

impl Layout {
    pub fn place(&self, node: usize, point: Point) -> usize {
        self.points[node]
            .binary_search(&point)
            .expect("the layout has every point that can be reached")
    }

    pub fn reached(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.points.len()).filter(|&node| !self.points[node].is_empty())
    }
}

/// Lays out rounds. Most nodes share a few sets of points, so it numbers those and remembers
/// what it has done to them.
pub(super) struct Planner<'a> {
    round_graph: &'a RoundGraph,
    meter: &'a Meter<'a>,
    sets: Numbered<Points>,
    images: FxHashMap<(usize, usize), usize>,
    unions: FxHashMap<(usize, usize), usize>,
    routes: FxHashMap<(usize, usize, usize), Route>,
    layouts: FxHashMap<Starts, Arc<Layout>>,
    moved: u64,
    bytes: u64,
}

const EMPTY: usize = 0;

impl<'a> Planner<'a> {
    pub fn new(round_graph: &'a RoundGraph, meter: &'a Meter<'a>) -> Self {
        Self {
            round_graph,
            meter,
            sets: Numbered::from_iter([Points::default(), [round_graph.axes.origin()].into()]),
            images: FxHashMap::default(),
            unions: FxHashMap::default(),
            routes: FxHashMap::default(),
            layouts: FxHashMap::default(),
            moved: 0,
            bytes: 0,
        }
    }

    /// What the first round starts with.
    pub fn origin() -> Starts {
        [(0, EMPTY + 1)].into()
    }

    /// The largest set of points so far.
    pub fn most_points(&self) -> &[Point] {
        self.sets
            .iter()
            .max_by_key(|set| set.len())
            .map_or(&[], |set| set)
    }

    /// A round that begins in `starts`.
    pub fn layout(&mut self, starts: &Starts) -> Result<Arc<Layout>> {
        if let Some(known) = self.layouts.get(starts) {
            return Ok(known.clone());
        }
        let graph = &self.round_graph.merged;
        let (mut sets, mut ends) = (vec![EMPTY; graph.nodes.len()], Starts::new());
        for (&start, &set) in starts {
            let node = graph.start_node(start);
            sets[node] = self.union(sets[node], set)?;
        }
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            if sets[index] == EMPTY {
                continue;
            }
            if let NodeKind::End(start) = node.kind {
                ends.insert(start, sets[index]);
            }
            for edge in &node.edges {
                let image = self.image(sets[index], edge)?;
                sets[edge.to] = self.union(sets[edge.to], image)?;
            }
        }
        let mut routes = Vec::new();
        for (node, &set) in graph.nodes.iter().zip(&sets) {
            let edges = if set == EMPTY { &[][..] } else { &node.edges };
            self.charge(2 + edges.len())?;
            let route = |edge: &Edge| self.route(set, Some(edge), sets[edge.to]);
            routes.push(edges.iter().map(route).collect::<Result<_>>()?);
        }
        let points = sets.iter().map(|&set| self.sets[set].clone()).collect();
        let layout = Arc::new(Layout {
            points,
            routes,
            sets,
            ends,
        });
        self.layouts.insert(starts.clone(), layout.clone());
        Ok(layout)
    }

    /// One layout for every round that there can be.
    pub fn endless_layout(&mut self) -> Result<Arc<Layout>> {
        let mut starts = Self::origin();
        loop {
            let layout = self.layout(&starts)?;
            let mut more = starts.clone();
            for (&start, &set) in &layout.ends {
                let known = more.entry(start).or_insert(EMPTY);
                *known = self.union(*known, set)?;
            }
            if more == starts {
                return Ok(layout);
            }
            starts = more;
        }
    }

    /// By start, the route from the end of a round to that start's node in the `next`.
    pub fn onward(&mut self, round: &Layout, next: &Layout) -> Result<BTreeMap<usize, Route>> {
        let graph = &self.round_graph.merged;
        let route = |(&start, &set): (&usize, &usize)| {
            Ok((
                start,
                self.route(set, None, next.sets[graph.start_node(start)])?,
            ))
        };
        round.ends.iter().map(route).collect()
    }

    fn charge(&mut self, points: usize) -> Result<()> {
        self.moved += points as u64;
        self.meter
            .limits()
            .check(Limit::States, self.moved / POINTS_PER_STATE)?;
        self.meter.check_memory(self.bytes)?;
        self.meter.spend(15 * points as u64)
    }

    fn number(&mut self, mut points: Vec<Point>) -> usize {
        // The stable sort is quick on runs that are sorted already.
        points.sort();
        points.dedup();
        let bytes = size_of_val(&points[..]) as u64;
        let (number, is_new) = self.sets.insert_full(points.into());
        self.bytes += if is_new { bytes } else { 0 };
        number
    }

    fn image(&mut self, set: usize, edge: &Edge) -> Result<usize> {
        let key = (set, self.round_graph.shifts[edge.changes]);
        if key.1 == 0 {
            return Ok(set);
        }
        if let Some(&known) = self.images.get(&key) {
            return Ok(known);
        }
        self.charge(self.sets[set].len())?;
        let shifted = self.sets[set]
            .iter()
            .filter_map(|&point| self.round_graph.shifted(edge, point));
        let image = self.number(shifted.collect());
        self.images.insert(key, image);
        Ok(image)
    }

    fn union(&mut self, a: usize, b: usize) -> Result<usize> {
        let key = (a.min(b), a.max(b));
        if a == b || key.0 == EMPTY {
            return Ok(key.1);
        }
        if let Some(&known) = self.unions.get(&key) {
            return Ok(known);
        }
        let both = [&self.sets[a][..], &self.sets[b]].concat();
        self.charge(both.len() / 4)?;
        let union = self.number(both);
        self.unions.insert(key, union);
        Ok(union)
    }

    fn route(&mut self, from: usize, edge: Option<&Edge>, to: usize) -> Result<Route> {
        let key = (
            from,
            edge.map_or(0, |edge| self.round_graph.shifts[edge.changes]),
            to,
        );
        if let Some(known) = self.routes.get(&key) {
            return Ok(known.clone());
        }
        self.charge(self.sets[from].len())?;
        let (targets, mut runs) = (&self.sets[to], Vec::<Run>::new());
        for (place, &point) in (0..).zip(self.sets[from].iter()) {
            let Some(point) =
                edge.map_or(Some(point), |edge| self.round_graph.shifted(edge, point))
            else {
                continue;
            };
            match runs.last_mut() {
                Some(run)
                    if run.from + run.len == place
                        && targets.get((run.to + run.len) as usize) == Some(&point) =>
                {
                    run.len += 1
                }
                _ => {
                    let to = targets.partition_point(|&other| other < point) as u32;
                    runs.push(Run {
                        from: place,
                        to,
                        len: 1,
                    });
                }
            }
        }
        self.bytes += size_of_val(&runs[..]) as u64;
        Ok(self.routes.entry(key).or_insert(runs.into()).clone())
    }
}
