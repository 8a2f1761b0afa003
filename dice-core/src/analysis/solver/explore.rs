//! Running the machine down every way, to record a [`RoundGraph`].

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::forks::{Fork, Machine, Pick, Stop};
use super::graph::{Edge, Graph, Node, NodeKind};
use super::round_graph::RoundGraph;
use super::too_large;
use crate::data::Numbered;
use crate::limits::{Limit, Meter};
use crate::rules::{Axes, Changes, Event, Op, RuleOrder, State, Trail, endless_loop};
use crate::rules::{Model, Setting};
use crate::{Error, ErrorKind, Fraction, Result};

/// A node whose edges are being followed.
struct Frame {
    /// A place in the known states; `None` for the node that a round starts in.
    state: Option<usize>,
    kind: NodeKind,
    picks: Vec<Pick>,
    edges: Vec<Edge>,
    /// The ways yet to follow, the next one last.
    ways: Vec<(Fraction, Trail)>,
}

struct Explorer<'a> {
    machine: Machine<'a>,
    /// Each state's detailed node; `None` while that is on the stack.
    known: IndexMap<State, Option<usize>, FxBuildHasher>,
    starts: Vec<State>,
    detailed: Vec<Node>,
    merged: Numbered<Node>,
    merged_into: Vec<usize>,
    picks: FxHashMap<usize, Vec<Pick>>,
    changes: Numbered<Changes>,
    edges: u64,
    /// About the bytes held so far.
    bytes: u64,
}

impl RoundGraph {
    /// Explores the first `rounds` rounds, or with `None` every round that a kill may take.
    pub fn new(model: &Model, rounds: Option<u32>, meter: &Meter) -> Result<Self> {
        let axes = Axes::new(model);
        match explore(model, &axes, rounds, meter) {
            // An axis may be what ends a turn that seemed endless.
            Err(error) if error.kind() == ErrorKind::Data && !axes.is_empty() => {
                explore(model, &Axes::none(model), rounds, meter)
            }
            round_graph => round_graph,
        }
    }
}

fn explore(model: &Model, axes: &Axes, rounds: Option<u32>, meter: &Meter) -> Result<RoundGraph> {
    let plays_for_mean = rounds.is_some() && !model.reads_hp() && model.hp_counter.is_none();
    let order = RuleOrder::new(model);
    let mut explorer = Explorer {
        machine: Machine::new(model, &order, axes, plays_for_mean, meter),
        known: IndexMap::default(),
        starts: Vec::new(),
        detailed: Vec::new(),
        merged: Numbered::default(),
        merged_into: Vec::new(),
        picks: FxHashMap::default(),
        changes: Numbered::from_iter([Changes::default()]),
        edges: 0,
        bytes: 0,
    };
    if rounds.is_none() && model.setting == Setting::Listed {
        explorer.machine.count_last_blow_only();
    }
    explorer.end(State::first(model));
    let mut starts = Vec::new();
    for _ in 0..rounds.unwrap_or(u32::MAX) {
        let new = starts.len()..explorer.starts.len();
        if new.is_empty() {
            break;
        }
        for start in new {
            starts.push(Some(explorer.explore(start)?));
        }
    }
    starts.resize(explorer.starts.len(), None);
    Ok(explorer.into_round_graph(starts))
}

impl Explorer<'_> {
    /// The node that ends a round and starts the next in `state`.
    fn end(&mut self, state: State) -> usize {
        if let Some(&Some(node)) = self.known.get(&state) {
            return node;
        }
        let node = self.add(NodeKind::End(self.starts.len()), Vec::new());
        self.known.insert(state.clone(), Some(node));
        self.starts.push(state);
        node
    }

    /// Depth first, on a stack of our own: a turn can be longer than the thread's stack is deep.
    fn explore(&mut self, start: usize) -> Result<usize> {
        let first = Fork::Chance(vec![(Fraction::ONE, self.starts[start].clone().into())]);
        let mut stack = vec![Frame::new(None, first)];
        loop {
            let top = stack.last_mut().expect("the start is the last to finish");
            let Some((chance, mut trail)) = top.ways.pop() else {
                let node = self.finish(stack.pop().expect("the stack has a top"));
                match stack.last_mut().and_then(|parent| parent.edges.last_mut()) {
                    Some(edge) => edge.to = node,
                    None => return Ok(node),
                }
                continue;
            };
            let stop = self.machine.run(&mut trail)?;
            let changes = self.number(trail.changes);
            top.edges.push(Edge {
                to: usize::MAX,
                changes,
                chance,
            });
            let edge = top.edges.last_mut().expect("it has just been pushed");
            if matches!(stop, Stop::RoundOver) {
                edge.to = self.end(trail.state);
                continue;
            }
            let entry = self.known.entry(trail.state);
            let (place, is_new) = (
                entry.index(),
                matches!(entry, indexmap::map::Entry::Vacant(_)),
            );
            match *entry.or_insert(None) {
                Some(node) => edge.to = node,
                None if is_new => stack.push(self.open(place, stop)?),
                None => return Err(self.cycle(&stack, place)),
            }
        }
    }

    fn number(&mut self, changes: Changes) -> usize {
        let size = changes.events.len() + 2 * changes.ops.len();
        let (number, is_new) = self.changes.insert_full(changes);
        self.bytes += if is_new { 250 + 16 * size as u64 } else { 150 };
        number
    }

    fn open(&mut self, place: usize, stop: Stop) -> Result<Frame> {
        let (state, _) = self.known.get_index(place).expect("it is known");
        let (model, meter) = (self.machine.model, self.machine.meter);
        let frame = self
            .machine
            .fork(state, stop)
            .map(|fork| Frame::new(Some(place), fork));
        let frame = frame.map_err(|error| too_large::dice(error, model, state))?;
        self.edges += frame.ways.len() as u64;
        self.bytes += 1000 + 16 * (state.counters.len() + 5 * state.queue.len()) as u64;
        // The time goes into the edges, whether or not they lead to a new state.
        let fits = meter
            .limits()
            .check(Limit::States, self.edges)
            .and_then(|()| meter.check_memory(self.bytes));
        let widest = || {
            self.picks
                .values()
                .chain([&frame.picks])
                .max_by_key(|picks| picks.len())
        };
        fits.map_err(|error| too_large::states(error, model, self.known.keys(), widest()))?;
        meter.spend(1000 + 500 * frame.ways.len() as u64)?;
        Ok(frame)
    }

    fn finish(&mut self, frame: Frame) -> usize {
        let node = self.add(frame.kind, frame.edges);
        if let Some(place) = frame.state {
            self.known[place] = Some(node);
        }
        if frame.kind == NodeKind::Choice {
            self.picks.insert(node, frame.picks);
        }
        node
    }

    /// Adds a detailed node, and a merged one unless that is there already.
    fn add(&mut self, kind: NodeKind, edges: Vec<Edge>) -> usize {
        let onto_merged = |edge: &Edge| Edge {
            to: self.merged_into[edge.to],
            ..edge.clone()
        };
        let mut merged: Vec<_> = edges.iter().map(onto_merged).collect();
        if kind == NodeKind::Chance {
            merged.sort_unstable_by_key(|edge| (edge.to, edge.changes));
            merged.dedup_by(|edge, kept| {
                let is_same = (edge.to, edge.changes) == (kept.to, kept.changes);
                if is_same {
                    kept.chance.increase(&edge.chance);
                }
                is_same
            });
        }
        self.merged_into.push(match (kind, &merged[..]) {
            (NodeKind::Chance, [only]) if only.changes == 0 => only.to,
            _ => {
                self.merged
                    .insert_full(Node {
                        kind,
                        edges: merged,
                    })
                    .0
            }
        });
        self.detailed.push(Node { kind, edges });
        self.detailed.len() - 1
    }

    fn cycle(&self, stack: &[Frame], state: usize) -> Error {
        let within = stack.iter().skip_while(|frame| frame.state != Some(state));
        let events = within
            .filter_map(|frame| frame.edges.last())
            .flat_map(|edge| &self.changes[edge.changes].events);
        endless_loop(self.machine.model, events.filter_map(Event::used_rule))
    }

    fn into_round_graph(mut self, starts: Vec<Option<usize>>) -> RoundGraph {
        let with_picks = |(state, node): (State, Option<usize>)| {
            Some((node?, (state, self.picks.remove(&node?)?)))
        };
        let choices = self.known.into_iter().filter_map(with_picks).collect();
        let mut lists = Numbered::<&[Op]>::default();
        let shifts = self
            .changes
            .iter()
            .map(|changes| lists.insert_full(&changes.ops).0)
            .collect();
        RoundGraph {
            merged: Graph {
                nodes: self.merged.into_iter().collect(),
                starts: starts
                    .iter()
                    .map(|node| node.map(|node| self.merged_into[node]))
                    .collect(),
            },
            detailed: Graph {
                nodes: self.detailed,
                starts,
            },
            merged_into: self.merged_into,
            start_states: self.starts,
            choices,
            shifts,
            changes: self.changes.into_iter().collect(),
            axes: self.machine.axes.clone(),
            damages: self.machine.damages.into_iter().collect(),
            origins: self.machine.origins.into_iter().collect(),
            tray: self.machine.calculator.tray,
        }
    }
}

impl Frame {
    fn new(state: Option<usize>, fork: Fork) -> Self {
        let certain = |trail| (Fraction::ONE, trail);
        let unnamed = |sides: Vec<Trail>| (Vec::new(), sides.into_iter().map(certain).collect());
        let (kind, (picks, mut ways)): (_, (_, Vec<_>)) = match fork {
            Fork::Chance(ways) => (NodeKind::Chance, (Vec::new(), ways)),
            Fork::Test(sides) => (NodeKind::Test, unnamed(sides)),
            Fork::Defence(sides) => (NodeKind::Defence, unnamed(sides)),
            Fork::Choice(options) => {
                let ways = options
                    .into_iter()
                    .map(|(pick, trail)| (pick, certain(trail)));
                (NodeKind::Choice, ways.unzip())
            }
        };
        ways.reverse();
        Self {
            state,
            kind,
            picks,
            edges: Vec::with_capacity(ways.len()),
            ways,
        }
    }
}
