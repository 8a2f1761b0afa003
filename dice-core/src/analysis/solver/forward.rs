//! Following best play from the start: where the chance goes, and what it has dealt on the way.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::graph::{Edge, Graph, NodeKind};
use super::mass::{Mixer, Term, tidy, total};
use super::round_graph::RoundGraph;
use super::scale::Scaled;
use super::strategy::{Cell, Strategy};
use crate::distribution::{Table, bits_of_power, width_of};
use crate::fraction::reducing_work;
use crate::limits::{Meter, product};
use crate::rules::Point;
use crate::{Fraction, Result};

/// How far the damage dealt is told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracking {
    /// Up to so much, which may be 0. It must reach the hit points that the choices go by.
    UpTo(u32),
    All,
}

/// Chance that is about to cross an edge.
pub(crate) struct Passage<'a> {
    pub node: usize,
    pub edge: &'a Edge,
    pub terms: &'a [Term],
    scaled: &'a Scaled,
}

impl Passage<'_> {
    /// The chance, times the flow's denominator for this round.
    pub fn weight(&self) -> Fraction {
        total(self.terms) * Fraction::ratio(self.scaled.unit(self.node, &self.edge.chance), 1u8)
    }
}

/// The edge to take at a choice, in place of the best. The cell's node is of the detailed graph.
pub(crate) type Steering<'a> = &'a dyn Fn(Cell) -> usize;

pub(crate) struct Flow<'a> {
    steering: Option<Steering<'a>>,
    strategy: &'a dyn Strategy,
    graph: &'a Graph,
    /// By node of `graph`, that of the merged one, unless they are the same.
    merged_into: Option<&'a [usize]>,
    scaled: Scaled,
    /// By node, whether its terms are summed before they go on.
    collapses: Vec<bool>,
    tracking: Tracking,
    mixer: Mixer<'a>,
    meter: &'a Meter<'a>,
    /// What waits in each start, over `denominator`.
    starts: BTreeMap<usize, Vec<Term>>,
    denominator: UBig,
    played: u64,
}

impl<'a> Flow<'a> {
    /// Through the merged graph.
    pub fn new(
        strategy: &'a dyn Strategy,
        tracking: Tracking,
        meter: &'a Meter<'a>,
    ) -> Result<Self> {
        Self::through(
            &strategy.round_graph().merged,
            None,
            strategy,
            tracking,
            meter,
        )
    }

    /// Through the detailed graph.
    pub fn in_detail(
        strategy: &'a dyn Strategy,
        tracking: Tracking,
        meter: &'a Meter<'a>,
    ) -> Result<Self> {
        let RoundGraph {
            detailed,
            merged_into,
            ..
        } = strategy.round_graph();
        Self::through(detailed, Some(merged_into), strategy, tracking, meter)
    }

    /// Makes every choice of the attacker by `steering`. The flow must be in detail.
    pub fn steered(self, steering: Steering<'a>) -> Self {
        Self {
            steering: Some(steering),
            ..self
        }
    }

    fn through(
        graph: &'a Graph,
        merged_into: Option<&'a [usize]>,
        strategy: &'a dyn Strategy,
        tracking: Tracking,
        meter: &'a Meter<'a>,
    ) -> Result<Self> {
        let round_graph = strategy.round_graph();
        let mut collapses = vec![false; graph.nodes.len()];
        let after_blows = graph
            .edges()
            .filter(|edge| round_graph.damage(edge).is_some())
            .map(|edge| edge.to);
        for node in after_blows.chain(graph.starts.iter().flatten().copied()) {
            collapses[node] = !graph.nodes[node].edges.is_empty();
        }
        let cap = match tracking {
            Tracking::UpTo(cap) => cap.into(),
            Tracking::All => i64::MAX,
        };
        Ok(Self {
            steering: None,
            strategy,
            graph,
            merged_into,
            scaled: Scaled::new(graph, |_| None, meter)?,
            collapses,
            tracking,
            mixer: Mixer::new(round_graph, cap, meter),
            meter,
            starts: [(0, vec![Term::certain(round_graph.axes.origin())])].into(),
            denominator: UBig::ONE,
            played: 0,
        })
    }

    /// The denominator of the round played last.
    pub fn denominator(&self) -> &UBig {
        &self.denominator
    }

    /// What each round multiplies the denominator by.
    pub fn growth(&self) -> &UBig {
        &self.scaled.round
    }

    /// What the weights of a node's terms count for over the denominator.
    pub fn scale(&self, node: usize) -> &UBig {
        &self.scaled.scales[node]
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// Plays the next of `rounds` rounds. `watch` sees each edge that is crossed, and may stop the
    /// chance there by returning false.
    pub fn play(&mut self, rounds: u64, mut watch: impl FnMut(&Passage) -> bool) -> Result<()> {
        let (graph, work_before) = (self.graph, self.meter.done());
        self.denominator *= &self.scaled.round;
        let mut waiting = vec![Vec::new(); graph.nodes.len()];
        for (start, mut terms) in std::mem::take(&mut self.starts) {
            let node = graph.start_node(start);
            let factor = self.scaled.start_factor(node);
            terms.iter_mut().for_each(|term| term.weight *= &factor);
            waiting[node].append(&mut terms);
        }
        self.meter.spend(5 * graph.nodes.len() as u64)?;
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            if waiting[index].is_empty() {
                continue;
            }
            let terms = self.gather(index, std::mem::take(&mut waiting[index]))?;
            if let NodeKind::End(start) = node.kind {
                self.starts.insert(start, terms);
                continue;
            }
            let by_edge = if node.decides() {
                self.share_out(index, &terms)?
            } else {
                Vec::new()
            };
            for (number, edge) in node.edges.iter().enumerate() {
                let terms = by_edge.get(number).unwrap_or(&terms);
                if !terms.is_empty()
                    && watch(&Passage {
                        node: index,
                        edge,
                        terms,
                        scaled: &self.scaled,
                    })
                {
                    self.cross(index, number, terms, &mut waiting[edge.to])?;
                }
            }
        }
        self.played += 1;
        self.mixer.forget_dropped();
        self.foresee(rounds, self.meter.done() - work_before)
    }

    fn gather(&mut self, node: usize, mut terms: Vec<Term>) -> Result<Vec<Term>> {
        tidy(&mut terms);
        if !self.collapses[node] || self.tracking == Tracking::UpTo(0) {
            return Ok(terms);
        }
        let collapse = |like: &[Term]| match like {
            [only] => Ok(only.clone()),
            _ => self.mixer.collapse(like),
        };
        terms
            .chunk_by(|a, b| a.point == b.point)
            .map(collapse)
            .collect()
    }

    /// By edge of a node that decides, the terms that take it.
    fn share_out(&mut self, node: usize, terms: &[Term]) -> Result<Vec<Vec<Term>>> {
        let merged = self.merged_into.map_or(node, |merged| merged[node]);
        let ties = self.strategy.ties();
        let steering = self
            .steering
            .filter(|_| self.graph.nodes[node].kind == NodeKind::Choice);
        let mut by_edge = vec![Vec::new(); self.graph.nodes[node].edges.len()];
        for like in terms.chunk_by(|a, b| a.point == b.point) {
            let verdicts = self
                .strategy
                .verdicts(self.played as usize, merged, like[0].point);
            let hp = verdicts.len() as i64 - 1;
            let (round, point) = (self.played as usize, like[0].point);
            let taken = |dealt: i64| {
                let hp = (hp - dealt).max(0) as u32;
                match steering {
                    Some(steering) => steering(Cell {
                        round,
                        node,
                        point,
                        hp,
                    }),
                    None => ties.taken(verdicts[hp as usize]),
                }
            };
            let (least, most) = if hp == 0 {
                (0, 0)
            } else {
                self.mixer.bounds(like)?
            };
            if (least..=most.min(hp)).all(|dealt| taken(dealt) == taken(least)) {
                by_edge[taken(least)].extend_from_slice(like);
                continue;
            }
            let whole = self.mixer.settle(like)?;
            for (edge, part) in self.mixer.partition(&whole, taken)? {
                by_edge[edge].push(part);
            }
        }
        Ok(by_edge)
    }

    fn cross(
        &mut self,
        node: usize,
        number: usize,
        terms: &[Term],
        arrived: &mut Vec<Term>,
    ) -> Result<()> {
        let round_graph = self.strategy.round_graph();
        let (edge, factor) = (
            &self.graph.nodes[node].edges[number],
            &self.scaled.factors[node][number],
        );
        let damage = round_graph
            .damage(edge)
            .filter(|_| self.tracking != Tracking::UpTo(0));
        let width = width_of(&self.denominator) as u64;
        self.meter
            .spend(product([terms.len() as u64, 100 + 4 * width]))?;
        self.meter.check_memory(product([
            (arrived.len() + terms.len()) as u64,
            100 + 8 * width,
        ]))?;
        for term in terms {
            arrived.push(Term {
                point: round_graph
                    .shifted(edge, term.point)
                    .expect("only open edges are taken"),
                weight: &term.weight * factor,
                heap: term.heap.clone(),
                pending: damage.map_or(Ok(term.pending), |damage| {
                    self.mixer.deal(term.pending, damage)
                })?,
            });
        }
        Ok(())
    }

    /// Refuses early if the rounds to come cannot fit. Weights grow with each round, and so do
    /// the tables unless they are capped; the first rounds are too small to judge by.
    fn foresee(&self, rounds: u64, work: u64) -> Result<()> {
        if self.played < 8
            || self.is_empty()
            || bits_of_power(&self.scaled.round, self.played) < 256
        {
            return self.meter.expect(product([rounds - self.played, work / 2]));
        }
        let growth = rounds / self.played;
        let growth = if self.tracking == Tracking::All {
            product([growth, growth])
        } else {
            growth
        };
        self.meter
            .check_memory(product([self.mixer.bytes, growth]))?;
        self.meter
            .expect(product([rounds - self.played, work, growth]) / 6)
    }

    /// The sum of some terms as one, with nothing pending.
    pub fn settle(&mut self, terms: &[Term]) -> Result<Term> {
        self.mixer.settle(terms)
    }

    /// The chance of each start and point that the next round begins in.
    pub fn waiting(&self) -> impl Iterator<Item = (usize, Point, Fraction)> {
        let denominator = Fraction::ratio(self.denominator.clone(), 1u8);
        self.starts.iter().flat_map(move |(&start, terms)| {
            let denominator = denominator.clone();
            terms
                .chunk_by(|a, b| a.point == b.point)
                .map(move |like| (start, like[0].point, total(like) / &denominator))
        })
    }

    /// The distribution of the damage so far.
    pub fn table(&mut self) -> Result<Table> {
        let anywhere = |term: &Term| Term {
            point: 0,
            ..term.clone()
        };
        let mut terms = self.starts.values().flatten().map(anywhere).collect();
        tidy(&mut terms);
        let table = self.mixer.settle(&terms)?.table();
        self.meter.spend(reducing_work(table.size().width()))?;
        Ok(table)
    }
}
