//! A process that runs until it ends.
//!
//! States are taken out one at a time: whatever led to a state now leads where that state did.
//! In the order of the components only the start leads to the next one, unless it is in a loop, so
//! a process with no loops takes one pass.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::joint::Joint;
use crate::distribution::width_of;
use crate::fraction::reducing_work;
use crate::limits::{Limit, Meter, product};
use crate::{Dist, Error, ErrorKind, Fraction, Limits, Result};

/// Allows for a callback into an interpreter.
const STEP_WORK: u64 = 10_000;
const MOVE_BYTES: u64 = 200;

/// The chance of each next state. An end has none.
type Row = BTreeMap<u32, Fraction>;

/// Where a process ends. `step` gives the table of next states, or `None` at an end.
///
/// The process may loop. If it may never end, the table is given that it does, and
/// [`Joint::never_ends`] has the chance that it does not.
///
/// ```
/// use dice_core::pools::{Joint, chain};
///
/// // A gambler with 1 coin bets one at a time until ruined or holding 4.
/// let step = |state: &[i64]| match state[0] {
///     0 | 4 => Ok(None),
///     coins => Joint::new([(vec![coins - 1], 1), (vec![coins + 1], 1)]).map(Some),
/// };
/// let end = chain(vec![1], step)?;
/// assert_eq!(end.prob(&[4]).to_string(), "1/4");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// Those of `step`; if the process can never end; or if it has more states than the limits allow.
pub fn chain<E: From<Error>>(
    start: Vec<i64>,
    step: impl FnMut(&[i64]) -> Result<Option<Joint>, E>,
) -> Result<Joint, E> {
    chain_with(start, step, &Limits::default())
}

/// [`chain`] under other limits.
///
/// # Errors
/// Those of [`chain`].
pub fn chain_with<E: From<Error>>(
    start: Vec<i64>,
    mut step: impl FnMut(&[i64]) -> Result<Option<Joint>, E>,
    limits: &Limits,
) -> Result<Joint, E> {
    let meter = Meter::new(limits);
    let mut states = IndexSet::<_, FxBuildHasher>::from_iter([start]);
    let (mut rows, mut moves, mut truncated) = (Vec::<Row>::new(), 0, Vec::new());
    while let Some(state) = states.get_index(rows.len()) {
        let mut row = Row::new();
        if let Some(next) = step(state)? {
            for (state, chance) in next.items()? {
                row.insert(states.insert_full(state.to_vec()).0 as u32, chance);
            }
            truncated.push((rows.len(), next.truncated()));
        }
        moves += row.len() as u64;
        limits.check(Limit::States, states.len() as u64)?;
        meter.check_memory(product([moves, MOVE_BYTES]))?;
        meter.spend(STEP_WORK + 500 * row.len() as u64)?;
        rows.push(row);
    }
    truncated.retain(|(_, chance)| !chance.is_zero());
    let truncated = ever_truncated(&rows, &truncated, &meter)?;
    let ends = Vec::from_iter(
        absorbed(rows, &meter)?
            .into_iter()
            .map(|(end, chance)| (end.into(), chance)),
    );
    if ends.is_empty() {
        let error = Error::new(ErrorKind::Endless, "this process never ends");
        return Err(error.with_hint("give no next state where it should").into());
    }
    let never_ends = ends
        .iter()
        .map(|(_, chance)| chance.clone())
        .sum::<Fraction>()
        .complement();
    let table = Dist::new(ends)?.table.with_truncated(truncated);
    let dist = Dist::from_table(table, limits).with_never_ends(never_ends);
    Ok(Joint::from_dist(&dist, |end| states[end as usize].clone())?)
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
fn absorbed(mut rows: Vec<Row>, meter: &Meter) -> Result<Row> {
    let successors: Vec<Vec<u32>> = rows
        .iter()
        .map(|row| row.keys().copied().collect())
        .collect();
    let mut graph = DiGraph::<(), ()>::with_capacity(rows.len(), 0);
    graph.add_node(());
    for (state, next) in (0..).zip(&successors) {
        graph.extend_with_edges(next.iter().map(|&next| (state, next)));
    }
    let components = kosaraju_scc(&graph);
    let start = rows.len();
    rows.push(Row::from([(0, Fraction::ONE)]));
    let mut leading_to = vec![BTreeSet::new(); start];
    for (state, row) in rows.iter().enumerate() {
        for &next in row.keys() {
            leading_to[next as usize].insert(state);
        }
    }
    let mut held: u64 = rows.iter().map(|row| row.len() as u64).sum();
    for own in components.iter().rev().flatten().map(|node| node.index()) {
        let state = own as u32;
        if successors[own].is_empty() {
            continue;
        }
        let mut row = std::mem::take(&mut rows[own]);
        held -= row.len() as u64;
        let leaves = row.remove(&state).unwrap_or_default().complement();
        for &next in row.keys() {
            leading_to[next as usize].remove(&own);
        }
        for before in std::mem::take(&mut leading_to[own]) {
            let Some(arrives) = rows[before].remove(&state).filter(|_| !leaves.is_zero()) else {
                continue;
            };
            let (passes, known) = (arrives / &leaves, rows[before].len());
            for (&next, chance) in &row {
                let sum = rows[before].entry(next).or_default();
                sum.increase(&(&passes * chance));
                let width = width_of(sum.denominator()) as u64;
                meter.spend(2 * reducing_work(width))?;
                meter.check_memory(product([held, MOVE_BYTES + 8 * width]))?;
                leading_to[next as usize].insert(before);
            }
            held = held + (rows[before].len() - known) as u64 - 1;
        }
    }
    let mut ends = rows.swap_remove(start);
    ends.retain(|_, chance| !chance.is_zero());
    Ok(ends)
}
