//! [`Chain`]: every stop that a fight can reach, and the ways between them.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::steps::{Fan, Moment, PackedHp, Packing, Steps};
use crate::data::Numbered;
use crate::encounter::roster::Roster;
use crate::encounter::tactics::Playbook;
use crate::limits::{Limit, Meter};
use crate::{Error, Fraction, Result};

/// A stop takes about this share of the time of a state of a turn.
const STOPS_PER_STATE: u64 = 6;
/// A fight with so many times more mixes of hit points than the limit on states can be solved only if
/// few of them come up. So each of its stops counts as `HASTE` states, and a refusal comes soon.
const VAST: f64 = 2000.0;
const HASTE: u64 = 10;
/// So many steps with no die and no choice can only be a turn that goes round in a circle.
const LONGEST_RUN: usize = 100_000;

/// A moment at which a fight forks, or adds to its figures.
struct Stop {
    fan: u32,
    /// Where its successors start in the chain's list. One follows for each weight of its fan.
    first: u32,
    hp: PackedHp,
}

pub(in crate::encounter) struct Chain {
    stops: Vec<Stop>,
    successors: Vec<u32>,
    pub(super) fans: Vec<Fan>,
    /// The stop of each order of initiative, with its chance.
    pub(super) roots: Vec<(Fraction, usize)>,
    packing: Packing,
}

struct Builder<'a> {
    steps: Steps<'a>,
    meter: &'a Meter<'a>,
    stops: Numbered<Moment>,
    /// The stop that each moment runs on to.
    leads_to: FxHashMap<Moment, u32>,
}

impl Builder<'_> {
    fn stop(&mut self, from: Moment) -> Result<u32> {
        if let Some(&stop) = self.leads_to.get(&from) {
            return Ok(stop);
        }
        let mut moment = from;
        for _ in 0..LONGEST_RUN {
            self.meter.spend(60)?;
            let step = self.steps.from(moment)?;
            let fan = &self.steps.fans[step.fan as usize];
            match step.ways_from(moment).next() {
                Some(next) if fan.weights.len() == 1 && fan.adds.is_empty() => moment = next,
                _ => {
                    let stop = self.stops.insert_full(moment).0 as u32;
                    self.leads_to.insert(from, stop);
                    return Ok(stop);
                }
            }
        }
        Err(Error::data(
            "a turn may never end: some rule can apply again and again",
        ))
    }
}

impl Chain {
    pub(super) fn new(roster: &Roster, meter: &Meter) -> Result<Self> {
        let playbook = Playbook::new(roster, meter)?;
        let steps = Steps::new(roster, &playbook, meter)?;
        let mut builder = Builder {
            steps,
            meter,
            stops: Numbered::default(),
            leads_to: FxHashMap::default(),
        };
        let (mut roots, mut stops, mut successors) = (Vec::new(), Vec::new(), Vec::new());
        for (chance, order) in roster.orders(meter)? {
            let start = builder.steps.start(order);
            roots.push((chance, builder.stop(start)? as usize));
        }
        let mixes: f64 = roster
            .starting_hp()
            .iter()
            .map(|&hp| f64::from(hp.max(1)))
            .product();
        let is_vast =
            roster.last_round.is_none() && mixes > VAST * meter.limits().get(Limit::States) as f64;
        while let Some(&moment) = builder.stops.get_index(stops.len()) {
            let (step, first) = (builder.steps.from(moment)?, successors.len());
            stops.push(Stop {
                fan: step.fan,
                first: first as u32,
                hp: moment.1,
            });
            for next in step.ways_from(moment) {
                successors.push(builder.stop(next)?);
            }
            let found = builder.stops.len() as u64;
            let states = if is_vast {
                found * HASTE
            } else {
                found / STOPS_PER_STATE
            };
            meter.limits().check(Limit::States, states)?;
            meter
                .check_memory(200 * found + 20 * successors.len() as u64 + builder.steps.bytes())?;
            meter.spend(500 + 60 * (successors.len() - first) as u64)?;
        }
        // The last fan is that of a choice once it is settled.
        let settled = Fan {
            weights: vec![1u8.into()],
            total: 1u8.into(),
            ..Fan::default()
        };
        let fans = builder.steps.fans.into_iter().chain([settled]).collect();
        Ok(Self {
            stops,
            successors,
            fans,
            roots,
            packing: builder.steps.packing,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.stops.len()
    }

    pub(super) fn fan_of(&self, stop: usize) -> usize {
        self.stops[stop].fan as usize
    }

    pub(super) fn fan(&self, stop: usize) -> &Fan {
        &self.fans[self.fan_of(stop)]
    }

    pub(super) fn successors(&self, stop: usize) -> &[u32] {
        &self.successors[self.stops[stop].first as usize..][..self.fan(stop).weights.len()]
    }

    pub(super) fn hit_points(&self, stop: usize) -> Vec<u32> {
        self.packing.unpack(self.stops[stop].hp)
    }

    /// Leaves a choice with one of its ways.
    pub(super) fn settle(&mut self, stop: usize, place: usize) {
        self.stops[stop].first += place as u32;
        self.stops[stop].fan = self.fans.len() as u32 - 1;
    }

    /// The sets of stops that lead round to one another, each after all that it leads to.
    /// The ways on from a stop that `is_cut` do not count.
    pub(super) fn loops(&self, is_cut: impl Fn(usize) -> bool) -> Vec<Vec<NodeIndex>> {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.len(), self.successors.len());
        self.stops.iter().for_each(|_| _ = graph.add_node(()));
        for stop in (0..self.len()).filter(|&stop| !is_cut(stop)) {
            graph.extend_with_edges(
                self.successors(stop)
                    .iter()
                    .map(|&next| (stop as u32, next)),
            );
        }
        petgraph::algo::kosaraju_scc(&graph)
    }
}
