//! Every way that a round can go, from each state that a round can start in.
//!
//! The round's number, the axes and the damage dealt are no part of a state, so one graph serves
//! every round, every mix of resources and every level of hit points.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::forks::Pick;
use super::graph::{Edge, Graph};
use crate::attack::{Summands, Tray};
use crate::rules::Model;
use crate::rules::{Axes, Changes, Op, Origin, Point, State};

#[derive(Debug)]
pub(crate) struct RoundGraph {
    /// A node for each state, as a player would see it. Only a policy's table needs these.
    pub detailed: Graph,
    /// One node for all the states that go on alike, such as the d20's faces that hit.
    pub merged: Graph,
    /// For each detailed node, the merged one. A choice has the same edges in both.
    pub merged_into: Vec<usize>,
    /// For each detailed choice, its state and what each edge stands for.
    pub choices: FxHashMap<usize, (State, Vec<Pick>)>,
    pub start_states: Vec<State>,
    pub changes: Vec<Changes>,
    /// For each of the changes, the number of its ops among the distinct lists of them; 0 for none.
    pub(super) shifts: Vec<usize>,
    pub axes: Axes,
    pub damages: Vec<Summands>,
    pub origins: Vec<Origin>,
    pub tray: Tray,
}

impl RoundGraph {
    pub fn changes(&self, edge: &Edge) -> &Changes {
        &self.changes[edge.changes]
    }

    pub fn damage(&self, edge: &Edge) -> Option<usize> {
        self.changes(edge).damage
    }

    fn ops(&self, edge: &Edge) -> &[Op] {
        &self.changes(edge).ops
    }

    /// Where an edge takes a point; `None` if it is closed there.
    pub fn shifted(&self, edge: &Edge, point: Point) -> Option<Point> {
        self.axes.shifted(point, self.ops(edge))
    }

    /// How many targets are down, between two rounds.
    pub fn fallen(&self, model: &Model, start: usize, point: Point) -> usize {
        let left = |hp: usize| {
            self.axes
                .value(point, hp)
                .unwrap_or(self.start_states[start].counters[hp].value)
        };
        let hps = (0..model.targets.len()).filter_map(|target| model.hp_of(target));
        hps.filter(|&hp| left(hp) == 0).count()
    }

    /// The hit points at which an edge is open.
    pub fn needs_hp(&self, edge: &Edge) -> RangeInclusive<u32> {
        self.changes(edge).needs_hp.clone().unwrap_or(0..=u32::MAX)
    }

    pub fn is_open(&self, edge: &Edge, point: Point, hp: u32) -> bool {
        self.needs_hp(edge).contains(&hp) && self.shifted(edge, point).is_some()
    }
}
