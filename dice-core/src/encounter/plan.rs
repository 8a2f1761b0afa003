//! What is best for a creature's own mean damage over the next three rounds.
//!
//! The means are floats. They only pick a way to play, whose odds are then found exactly.

use rustc_hash::FxHashMap;

use super::roster::{Creature, Roster};
use crate::Result;
use crate::analysis::solver::{Edge, NodeKind, RoundGraph};
use crate::limits::Meter;
use crate::rules::Aid;
use crate::rules::{Event, WidePoint};

const HORIZON: u8 = 3;

/// Of two plans that deal the same, the one that deals it sooner. The horizon moves on with each
/// round, so what is put off would be put off for ever.
const IMPATIENCE: f64 = 1.0 - 1e-6;

/// Means that differ by less are taken as equal, and the first option stands.
const NOISE: f64 = 1e-10;

const BYTES_A_PLAN: u64 = 80;

pub(super) struct Planner<'a> {
    roster: &'a Roster,
    meter: &'a Meter<'a>,
    /// By creature, node and edge, the chance and the mean damage.
    edges: Vec<Vec<Vec<(f64, f64)>>>,
    /// By creature, rounds to go, node and point: the mean damage to come, and the edge taken.
    known: FxHashMap<(u8, u8, u32, WidePoint), (f64, u32)>,
}

/// The aid that an edge of a choice is chosen for, as opposed to what follows whatever is chosen.
pub(super) fn chosen_aid(creature: &Creature, edge: &Edge) -> Option<Aid> {
    let mut used = creature
        .round_graph
        .changes(edge)
        .events
        .iter()
        .filter_map(Event::used_rule);
    used.find_map(|rule| {
        let rule = &creature.member.model.rules[rule];
        rule.aid().filter(|_| rule.is_optional())
    })
}

impl<'a> Planner<'a> {
    pub fn new(roster: &'a Roster, meter: &'a Meter<'a>) -> Self {
        let of_course = |round_graph: &RoundGraph| {
            let means: Vec<_> = round_graph
                .damages
                .iter()
                .map(|damage| round_graph.tray.mean(damage).to_f64())
                .collect();
            let rough = |edge: &Edge| {
                (
                    edge.chance.to_f64(),
                    round_graph.damage(edge).map_or(0.0, |damage| means[damage]),
                )
            };
            round_graph
                .merged
                .nodes
                .iter()
                .map(|node| node.edges.iter().map(rough).collect())
                .collect()
        };
        let edges = roster
            .creatures
            .iter()
            .map(|creature| of_course(&creature.round_graph))
            .collect();
        Self {
            roster,
            meter,
            edges,
            known: FxHashMap::default(),
        }
    }

    /// The edge to take at a choice of the creature, or of its target.
    pub fn choose(&mut self, creature: usize, node: usize, point: WidePoint) -> Result<usize> {
        Ok(self.plan(creature, HORIZON, node, point)?.1 as usize)
    }

    fn plan(
        &mut self,
        creature: usize,
        rounds: u8,
        index: usize,
        point: WidePoint,
    ) -> Result<(f64, u32)> {
        let round_graph = &self.roster.creatures[creature].round_graph;
        let (node, key) = (
            &round_graph.merged.nodes[index],
            (creature as u8, rounds, index as u32, point),
        );
        if let NodeKind::End(start) = node.kind {
            let ends_round = !round_graph.start_states[start].is_waiting();
            if ends_round && rounds == 1 {
                return Ok((0.0, 0));
            }
            let (later, _) = self.plan(
                creature,
                rounds - u8::from(ends_round),
                round_graph.merged.start_node(start),
                point,
            )?;
            return Ok((later * IMPATIENCE, 0));
        }
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        self.meter.spend(100 + 60 * node.edges.len() as u64)?;
        self.meter
            .check_memory(self.known.len() as u64 * BYTES_A_PLAN)?;
        let (mut best, mut sum) = (None::<(f64, u32)>, 0.0);
        for (number, edge) in node.edges.iter().enumerate() {
            // Healing has its own rule, and no plan counts on it.
            let heals = node.kind == NodeKind::Choice
                && chosen_aid(&self.roster.creatures[creature], edge).is_some();
            let Some(next) = round_graph
                .axes
                .shifted_wide(point, &round_graph.changes(edge).ops)
                .filter(|_| !heals)
            else {
                continue;
            };
            let (chance, mean) = self.edges[creature][index][number];
            let worth = mean + self.plan(creature, rounds, edge.to, next)?.0;
            sum += chance * worth;
            let sign = if node.kind == NodeKind::Defence {
                -1.0
            } else {
                1.0
            };
            if best.is_none_or(|(so_far, _)| sign * (worth - so_far) > NOISE * so_far) {
                best = Some((worth, number as u32));
            }
            if node.kind == NodeKind::Test {
                break;
            }
        }
        let planned = best.filter(|_| node.decides()).unwrap_or((sum, 0));
        self.known.insert(key, planned);
        Ok(planned)
    }
}
