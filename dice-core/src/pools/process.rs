//! What a [`chain`](super::chain) and a game share: states that lead to others by chance.
//!
//! States are taken out one at a time: whatever led to a state now leads where that state did.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxBuildHasher;

use super::joint::Joint;
use crate::distribution::width_of;
use crate::fraction::reducing_work;
use crate::limits::{Limit, Meter, product};
use crate::{Dist, Error, ErrorKind, Fraction, Result};

/// Allows for a callback into an interpreter.
pub(super) const CALLBACK_WORK: u64 = 10_000;
const MOVE_BYTES: u64 = 200;

/// The chance of each next state. An end has none.
pub(super) type Row = BTreeMap<u32, Fraction>;

/// The states that have been met, numbered from 0 for the start.
pub(super) struct States {
    pub all: IndexSet<Vec<i64>, FxBuildHasher>,
    moves: u64,
}

impl States {
    pub fn new(start: Vec<i64>) -> Self {
        Self {
            all: IndexSet::from_iter([start]),
            moves: 0,
        }
    }

    /// Numbers the states of a table. Its chance of never ending leads to none.
    pub fn row(&mut self, next: &Joint, meter: &Meter) -> Result<Row> {
        let (mut row, ends) = (Row::new(), next.never_ends().complement());
        for (state, chance) in next.items()? {
            let known = self.all.get_index_of(state);
            row.insert(
                known.unwrap_or_else(|| self.all.insert_full(state.to_vec()).0) as u32,
                chance * &ends,
            );
        }
        self.moves += row.len() as u64;
        meter.limits().check(Limit::States, self.all.len() as u64)?;
        meter.check_memory(product([self.moves, MOVE_BYTES]))?;
        meter.spend(500 * row.len() as u64).map(|()| row)
    }

    /// The table of the ends that the start leads to. `truncated` has that chance of some states' rows.
    pub fn ends(
        &self,
        rows: Vec<Row>,
        mut truncated: Vec<(usize, Fraction)>,
        meter: &Meter,
    ) -> Result<Joint> {
        truncated.retain(|(_, chance)| !chance.is_zero());
        let truncated = ever_truncated(&rows, &truncated, meter)?;
        let ends = Vec::from_iter(
            absorbed(rows, meter)?
                .into_iter()
                .map(|(end, chance)| (end.into(), chance)),
        );
        if ends.is_empty() {
            return Err(Error::new(ErrorKind::Endless, "this process never ends")
                .with_hint("give no next state where it should"));
        }
        let never_ends = ends
            .iter()
            .map(|(_, chance)| chance.clone())
            .sum::<Fraction>()
            .complement();
        let table = Dist::new(ends)?.table.with_truncated(truncated);
        let dist = Dist::from_table(table, meter.limits()).with_never_ends(never_ends);
        Joint::from_dist(&dist, |end| self.all[end as usize].clone())
    }
}

/// The sets of states that lead to one another. None leads to a later one.
pub(super) fn components(states: usize, edges: impl Iterator<Item = (u32, u32)>) -> Vec<Vec<u32>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(states, 0);
    (0..states).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    kosaraju_scc(&graph)
        .into_iter()
        .map(|nodes| nodes.into_iter().map(|node| node.index() as u32).collect())
        .collect()
}

pub(super) struct Elimination {
    rows: Vec<Row>,
    leading_to: Vec<BTreeSet<usize>>,
    /// The number of entries in all the rows.
    held: u64,
}

impl Elimination {
    pub fn new(rows: Vec<Row>) -> Self {
        let mut leading_to = vec![BTreeSet::new(); rows.len()];
        for (state, row) in rows.iter().enumerate() {
            row.keys()
                .for_each(|&next| _ = leading_to[next as usize].insert(state));
        }
        Self {
            held: rows.iter().map(|row| row.len() as u64).sum(),
            rows,
            leading_to,
        }
    }

    /// Gives where the state leads other than to itself, and the chance of that.
    pub fn take_out(&mut self, state: u32, meter: &Meter) -> Result<(Row, Fraction)> {
        let own = state as usize;
        let mut row = std::mem::take(&mut self.rows[own]);
        self.held -= row.len() as u64;
        let leaves = row.remove(&state).unwrap_or_default().complement();
        for &next in row.keys() {
            self.leading_to[next as usize].remove(&own);
        }
        for before in std::mem::take(&mut self.leading_to[own]) {
            let Some(arrives) = self.rows[before]
                .remove(&state)
                .filter(|_| !leaves.is_zero())
            else {
                continue;
            };
            let (passes, known) = (arrives / &leaves, self.rows[before].len());
            for (&next, chance) in &row {
                let sum = self.rows[before].entry(next).or_default();
                sum.increase(&(&passes * chance));
                let width = width_of(sum.denominator()) as u64;
                meter.spend(2 * reducing_work(width))?;
                meter.check_memory(product([self.held, MOVE_BYTES + 8 * width]))?;
                self.leading_to[next as usize].insert(before);
            }
            self.held = self.held + (self.rows[before].len() - known) as u64 - 1;
        }
        Ok((row, leaves))
    }
}

/// The chance that some step draws a die that was cut short, taking that as independent of its result.
fn ever_truncated(rows: &[Row], by_state: &[(usize, Fraction)], meter: &Meter) -> Result<Fraction> {
    if by_state.is_empty() {
        return Ok(Fraction::ZERO);
    }
    let (mut rows, cut) = (rows.to_vec(), rows.len() as u32);
    for (state, chance) in by_state {
        rows[*state]
            .values_mut()
            .for_each(|share| *share = &*share * chance.complement());
        rows[*state].insert(cut, chance.clone());
    }
    rows.push(Row::new());
    Ok(absorbed(rows, meter)?.remove(&cut).unwrap_or_default())
}

/// The chance of each end, from state 0. What is trapped in a loop is in none of them.
///
/// In the order of the components only the start leads to the next one, unless it is in a loop, so
/// a process with no loops takes one pass.
fn absorbed(mut rows: Vec<Row>, meter: &Meter) -> Result<Row> {
    let edges = (0..)
        .zip(&rows)
        .flat_map(|(state, row)| row.keys().map(move |&next| (state, next)));
    let mut order = Vec::from_iter(components(rows.len(), edges).into_iter().rev().flatten());
    order.retain(|&state| !rows[state as usize].is_empty());
    let start = rows.len();
    rows.push(Row::from([(0, Fraction::ONE)]));
    let mut elimination = Elimination::new(rows);
    for state in order {
        elimination.take_out(state, meter)?;
    }
    let mut ends = elimination.rows.swap_remove(start);
    ends.retain(|_, chance| !chance.is_zero());
    Ok(ends)
}
