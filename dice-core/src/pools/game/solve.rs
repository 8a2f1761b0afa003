//! The value and the best move of each state, from the ends backwards.
//!
//! Within a loop, the moves are improved by turns until neither player can gain. Moves are compared
//! as if the score shrank by a vanishing share with each step: first by its mean, and then by the
//! mean of the score times the steps. Without that, a player could be stuck with a move that only stalls.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::distribution::width_of;
use crate::fraction::reducing_work;
use crate::limits::{Meter, product};
use crate::pools::process::{Elimination, Row, components};
use crate::{Error, ErrorKind, Fraction, Result};

pub(super) struct Move {
    pub name: String,
    pub row: Row,
    pub truncated: Fraction,
}

pub(super) struct Node {
    /// An end has none.
    pub moves: Vec<Move>,
    pub minimises: bool,
    pub best: usize,
    pub value: Fraction,
}

impl Move {
    pub fn worth(&self, nodes: &[Node]) -> Fraction {
        self.row
            .iter()
            .map(|(&next, chance)| chance * &nodes[next as usize].value)
            .sum()
    }
}

impl Node {
    pub fn end(score: Fraction) -> Self {
        Self {
            moves: Vec::new(),
            minimises: false,
            best: 0,
            value: score,
        }
    }

    pub fn choice(moves: Vec<Move>, minimises: bool) -> Self {
        Self {
            moves,
            minimises,
            best: 0,
            value: Fraction::ZERO,
        }
    }

    pub fn chosen(&self) -> Option<&Move> {
        self.moves.get(self.best)
    }

    /// The place of the best of some worths. The present choice stays unless another is better.
    fn best_of<T: Ord>(&self, worths: &[T]) -> usize {
        let is_better = |a: &T, b: &T| if self.minimises { a < b } else { a > b };
        (0..worths.len()).fold(self.best, |best, own| {
            if is_better(&worths[own], &worths[best]) {
                own
            } else {
                best
            }
        })
    }
}

fn work_of(terms: usize, value: &Fraction) -> u64 {
    product([
        terms as u64,
        2 * reducing_work(width_of(value.denominator()) as u64),
    ])
}

pub(super) fn solve(nodes: &mut [Node], meter: &Meter) -> Result<()> {
    let edges = (0..).zip(&*nodes).flat_map(|(state, node)| {
        node.moves
            .iter()
            .flat_map(|own| own.row.keys())
            .map(move |&next| (state, next))
    });
    let (all, mut bytes) = (components(nodes.len(), edges), 0);
    // Whether best play from a state might never end. Of two equal moves, one that ends is taken.
    let mut may_stall = vec![false; nodes.len()];
    for mut states in all {
        let node = &nodes[states[0] as usize];
        if states.len() > 1
            || node
                .moves
                .iter()
                .any(|own| own.row.contains_key(&states[0]))
        {
            states.sort_unstable();
            Loop::new(&states, nodes, &may_stall).solve(meter)?;
        } else if !node.moves.is_empty() {
            let stalls = |own: &Move| own.row.keys().any(|&next| may_stall[next as usize]);
            let mut worths = Vec::from_iter(
                node.moves
                    .iter()
                    .map(|own| (own.worth(nodes), stalls(own) == node.minimises)),
            );
            let (best, terms) = (
                node.best_of(&worths),
                node.moves.iter().map(|own| own.row.len()).sum(),
            );
            let node = &mut nodes[states[0] as usize];
            (node.best, node.value) = (best, worths.swap_remove(best).0);
            meter.spend(work_of(terms, &node.value))?;
        }
        let next = || {
            states
                .iter()
                .flat_map(|&state| nodes[state as usize].chosen())
                .flat_map(|chosen| chosen.row.keys())
        };
        let is_closed =
            next().next().is_some() && next().all(|next| states.binary_search(next).is_ok());
        let stalls = is_closed || next().any(|&next| may_stall[next as usize]);
        for &state in &states {
            may_stall[state as usize] = stalls;
            bytes += 16 * width_of(nodes[state as usize].value.denominator()) as u64;
        }
        meter.check_memory(bytes)?;
    }
    Ok(())
}

/// States that lead to one another. All that they lead to otherwise is solved.
struct Loop<'a> {
    states: &'a [u32],
    places: FxHashMap<u32, u32>,
    nodes: &'a mut [Node],
}

impl<'a> Loop<'a> {
    /// Each starts with a move that is on a way out, if there is one.
    fn new(states: &'a [u32], nodes: &'a mut [Node], may_stall: &[bool]) -> Self {
        let places = FxHashMap::from_iter(states.iter().copied().zip(0..));
        let mut leading_to = BTreeMap::<u32, Vec<(u32, usize)>>::new();
        for &state in states {
            for (place, own) in nodes[state as usize].moves.iter().enumerate() {
                if !own.row.keys().any(|&next| may_stall[next as usize]) {
                    own.row
                        .keys()
                        .for_each(|&next| leading_to.entry(next).or_default().push((state, place)));
                }
            }
        }
        let mut queue = std::collections::VecDeque::from_iter(
            leading_to
                .keys()
                .copied()
                .filter(|next| !places.contains_key(next)),
        );
        let mut has_a_move = FxHashSet::default();
        while let Some(next) = queue.pop_front() {
            for (state, place) in leading_to.remove(&next).unwrap_or_default() {
                if has_a_move.insert(state) {
                    nodes[state as usize].best = place;
                    queue.push_back(state);
                }
            }
        }
        Self {
            states,
            places,
            nodes,
        }
    }

    /// For each state, the sum over the steps in the loop, as the chosen moves take them, of what `gain` gives a step.
    fn totals(&self, gain: impl Fn(&Node) -> Fraction, meter: &Meter) -> Result<Vec<Fraction>> {
        // The gain is an entry for one more state, whose total is 1.
        let count = self.states.len() as u32;
        let row = |&state: &u32| {
            let node = &self.nodes[state as usize];
            let within = node.moves[node.best]
                .row
                .iter()
                .filter_map(|(next, chance)| Some((*self.places.get(next)?, chance.clone())));
            within.chain([(count, gain(node))]).collect()
        };
        let mut elimination =
            Elimination::new(self.states.iter().map(row).chain([Row::new()]).collect());
        // Most ways lead back to the states that were met first, so those go last.
        let taken = (0..count)
            .rev()
            .map(|place| elimination.take_out(place, meter))
            .collect::<Result<Vec<_>>>()?;
        let mut totals = Vec::<Fraction>::new();
        for (row, leaves) in taken.into_iter().rev() {
            let sum: Fraction = row
                .iter()
                .map(|(&next, chance)| {
                    totals
                        .get(next as usize)
                        .map_or(chance.clone(), |total| chance * total)
                })
                .sum();
            meter.spend(work_of(row.len(), &sum))?;
            totals.push(if leaves.is_zero() {
                Fraction::ZERO
            } else {
                sum / leaves
            });
        }
        Ok(totals)
    }

    fn evaluate(&mut self, meter: &Meter) -> Result<()> {
        let on_leaving = |node: &Node| {
            let out = node.moves[node.best]
                .row
                .iter()
                .filter(|(next, _)| !self.places.contains_key(next));
            out.map(|(&next, chance)| chance * &self.nodes[next as usize].value)
                .sum()
        };
        for (&state, value) in self.states.iter().zip(self.totals(on_leaving, meter)?) {
            self.nodes[state as usize].value = value;
        }
        Ok(())
    }

    /// Changes each of one player's moves that can be bettered. Says whether there was any.
    fn improve(
        &mut self,
        minimises: bool,
        delays: &mut Option<Vec<Fraction>>,
        meter: &Meter,
    ) -> Result<bool> {
        let mut changes = Vec::new();
        for &state in self.states {
            let node = &self.nodes[state as usize];
            if node.minimises != minimises || node.moves.len() == 1 {
                continue;
            }
            let worths = Vec::from_iter(node.moves.iter().map(|own| own.worth(self.nodes)));
            meter.spend(work_of(
                node.moves.iter().map(|own| own.row.len()).sum(),
                &node.value,
            ))?;
            let mut best = node.best_of(&worths);
            if best == node.best && worths.iter().filter(|&worth| *worth == node.value).count() > 1
            {
                if delays.is_none() {
                    *delays = Some(self.totals(|node| node.value.clone(), meter)?);
                }
                let delay_of =
                    |next: &u32| Some(&delays.as_ref()?[*self.places.get(next)? as usize]);
                let haste = |own: &Move| {
                    -own.row
                        .iter()
                        .filter_map(|(next, chance)| Some(chance * delay_of(next)?))
                        .sum::<Fraction>()
                };
                best = node.best_of(&Vec::from_iter(
                    worths.into_iter().zip(node.moves.iter().map(haste)),
                ));
            }
            changes.extend((best != node.best).then_some((state, best)));
        }
        changes
            .iter()
            .for_each(|&(state, best)| self.nodes[state as usize].best = best);
        Ok(!changes.is_empty())
    }

    fn solve(mut self, meter: &Meter) -> Result<()> {
        let mut tried = FxHashSet::default();
        while tried.insert(Vec::from_iter(
            self.states
                .iter()
                .map(|&state| self.nodes[state as usize].best),
        )) {
            self.evaluate(meter)?;
            let mut delays = None;
            // One player's answer is made the best before the other changes anything.
            if !self.improve(true, &mut delays, meter)?
                && !self.improve(false, &mut delays, meter)?
            {
                return Ok(());
            }
        }
        Err(Error::new(
            ErrorKind::Endless,
            "best play might never end: the players can keep each other in a loop",
        )
        .with_hint("end the game after so many turns"))
    }
}
