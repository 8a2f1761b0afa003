//! The moments of choice that best play meets, kept small: there can be millions.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::choice::{Choice, ChoiceOption};
use crate::analysis::solver::{
    Cell, Flow, Pick, Point, QuickestKill, Solution, Strategy, Term, Tracking, Verdict, Worth,
    reachable,
};
use crate::distribution::width_of;
use crate::limits::{Meter, product};
use crate::rules::Model;
use crate::{Fraction, Result};

/// One row of the table.
pub(super) struct Moment {
    /// A place in the sites.
    pub site: u32,
    /// From 0.
    pub round: u32,
    pub hp: u32,
    pub verdict: Verdict,
    pub point: Point,
    /// Its chance, as a numerator and a place in the denominators.
    chance: Option<(UBig, u32)>,
}

/// A choice of the detailed graph.
pub(super) struct Site {
    node: usize,
    /// What is known there, whatever the moment.
    pub known: Choice,
}

pub(super) struct Moments {
    pub model: Arc<Model>,
    pub strategy: Arc<dyn Strategy>,
    pub sites: Vec<Site>,
    /// In the order of play.
    pub all: Vec<Moment>,
    pub has_rounds: bool,
    pub has_hp: bool,
    site_of_node: FxHashMap<usize, u32>,
    denominators: Vec<UBig>,
    bytes: u64,
}

impl Moments {
    fn new(model: &Arc<Model>, strategy: Arc<dyn Strategy>, has_rounds: bool) -> Self {
        Self {
            model: model.clone(),
            strategy,
            sites: Vec::new(),
            all: Vec::new(),
            has_rounds,
            has_hp: !has_rounds || model.reads_hp(),
            site_of_node: FxHashMap::default(),
            denominators: Vec::new(),
            bytes: 0,
        }
    }

    pub fn of_rounds(model: &Arc<Model>, solution: &Arc<Solution>, meter: &Meter) -> Result<Self> {
        let mut moments = Self::new(model, solution.clone(), true);
        let choices = &solution.round_graph().choices;
        if choices.is_empty() {
            return Ok(moments);
        }
        let mut flow = Flow::in_detail(&**solution, Tracking::UpTo(solution.hp()), meter)?;
        for round in 0..solution.rounds() as u32 {
            let mut met = BTreeMap::<usize, Vec<Term>>::new();
            flow.play(solution.rounds() as u64, |passage| {
                if choices.contains_key(&passage.node) {
                    met.entry(passage.node)
                        .or_default()
                        .extend_from_slice(passage.terms);
                }
                true
            })?;
            let plain = moments.add_denominator(flow.denominator().clone());
            for (node, mut terms) in met.into_iter().rev() {
                terms.sort_by_key(|term| std::cmp::Reverse(term.point));
                for like in terms.chunk_by(|a, b| a.point == b.point) {
                    let term = flow.settle(like)?;
                    let weight = &term.weight * flow.scale(node);
                    let Some(heap) = &term.heap else {
                        moments.add(
                            node,
                            round,
                            term.point,
                            solution.hp(),
                            Some((weight, plain)),
                            meter,
                        )?;
                        continue;
                    };
                    let denominator =
                        moments.add_denominator(flow.denominator() * &heap.denominator);
                    for (dealt, own) in heap.table.entries().rev() {
                        let (hp, chance) =
                            (solution.hp() - dealt as u32, (own * &weight, denominator));
                        moments.add(node, round, term.point, hp, Some(chance), meter)?;
                    }
                }
            }
        }
        Ok(moments.sorted())
    }

    pub fn of_kill(model: &Arc<Model>, kill: &Arc<QuickestKill>, meter: &Meter) -> Result<Self> {
        let mut moments = Self::new(model, kill.clone(), false);
        let mut met = reachable(kill, meter)?;
        met.sort_by_key(|&(_, _, hp)| std::cmp::Reverse(hp));
        for (node, point, hp) in met {
            moments.add(node, 0, point, hp, None, meter)?;
        }
        Ok(moments.sorted())
    }

    fn add_denominator(&mut self, denominator: UBig) -> u32 {
        self.bytes += 40 + 8 * width_of(&denominator) as u64;
        self.denominators.push(denominator);
        self.denominators.len() as u32 - 1
    }

    /// Adds a moment, unless all options but one are closed there.
    fn add(
        &mut self,
        node: usize,
        round: u32,
        point: Point,
        hp: u32,
        chance: Option<(UBig, u32)>,
        meter: &Meter,
    ) -> Result<()> {
        let round_graph = self.strategy.round_graph();
        let edges = &round_graph.detailed.nodes[node].edges;
        let mut open = edges
            .iter()
            .filter(|edge| round_graph.is_open(edge, point, hp));
        if edges.len() > 1 && open.nth(1).is_none() {
            return Ok(());
        }
        let site = *self.site_of_node.entry(node).or_insert_with(|| {
            self.bytes += 500;
            self.sites.push(Site {
                node,
                known: Choice::at(&self.model, &round_graph.choices[&node].0),
            });
            self.sites.len() as u32 - 1
        });
        let limbs = chance.as_ref().map_or(0, |(weight, _)| width_of(weight)) as u64;
        self.bytes += 120 + 8 * limbs;
        meter.spend(300 + 20 * limbs)?;
        meter.check_memory(self.bytes)?;
        let verdict = self
            .strategy
            .verdicts(round as usize, round_graph.merged_into[node], point)[hp as usize];
        self.all.push(Moment {
            site,
            round,
            hp,
            verdict,
            point,
            chance,
        });
        Ok(())
    }

    fn sorted(mut self) -> Self {
        let mut orders: Vec<_> = self.sites.iter().map(|site| site.known.order()).collect();
        orders.sort();
        let rank = |site: &Site| orders.partition_point(|other| *other < site.known.order()) as u32;
        let ranks: Vec<_> = self.sites.iter().map(rank).collect();
        self.all
            .sort_by_cached_key(|moment| (moment.round, ranks[moment.site as usize]));
        self
    }

    pub fn known(&self, moment: &Moment) -> &Choice {
        &self.sites[moment.site as usize].known
    }

    /// What each edge of a site stands for.
    pub fn picks(&self, site: u32) -> &[Pick] {
        &self.strategy.round_graph().choices[&self.sites[site as usize].node].1
    }

    pub fn is_open(&self, moment: &Moment, edge: usize) -> bool {
        let round_graph = self.strategy.round_graph();
        let node = &round_graph.detailed.nodes[self.sites[moment.site as usize].node];
        round_graph.is_open(&node.edges[edge], moment.point, moment.hp)
    }

    /// The edge that is taken.
    pub fn best(&self, moment: &Moment) -> usize {
        self.strategy.ties().taken(moment.verdict)
    }

    pub fn counter(&self, moment: &Moment, counter: usize) -> u32 {
        let round_graph = self.strategy.round_graph();
        let in_state = || {
            round_graph.choices[&self.sites[moment.site as usize].node]
                .0
                .counters[counter]
                .value
        };
        round_graph
            .axes
            .value(moment.point, counter)
            .unwrap_or_else(in_state)
    }

    /// Only for reading: an exact sum of thousands of chances is slow.
    pub fn rough_chance(&self, moment: &Moment) -> Option<f64> {
        let (weight, denominator) = moment.chance.as_ref()?;
        Some(crate::fraction::rough_ratio(
            weight,
            &self.denominators[*denominator as usize],
        ))
    }

    /// About the bytes of the worths of a moment with the most options.
    pub fn worth_bytes(&self) -> u64 {
        let options = (0..self.sites.len() as u32)
            .map(|site| self.picks(site).len())
            .max();
        product([
            options.unwrap_or(1) as u64,
            48 + self.strategy.worth_bytes(),
        ])
    }

    pub fn cell(&self, moment: &Moment) -> Cell {
        let cell = self.detailed_cell(moment);
        Cell {
            node: self.strategy.round_graph().merged_into[cell.node],
            ..cell
        }
    }

    /// The same, with a node of the detailed graph.
    pub fn detailed_cell(&self, moment: &Moment) -> Cell {
        Cell {
            round: moment.round as usize,
            node: self.sites[moment.site as usize].node,
            point: moment.point,
            hp: moment.hp,
        }
    }

    /// `worths` are by edge.
    pub fn choice(&self, moment: &Moment, worths: &[Worth]) -> Choice {
        let picks = self.picks(moment.site);
        let open: Vec<_> = (0..picks.len())
            .filter(|&edge| self.is_open(moment, edge))
            .collect();
        let option = |&edge: &usize| ChoiceOption {
            rules: picks[edge].names(&self.model),
            worth: worths[edge].fraction(),
        };
        let counter = |(index, name): (usize, &String)| (name.clone(), self.counter(moment, index));
        let chance = |(weight, denominator): &(UBig, u32)| {
            Fraction::ratio(
                weight.clone(),
                self.denominators[*denominator as usize].clone(),
            )
        };
        Choice {
            round: self.has_rounds.then_some(moment.round + 1),
            counters: self.model.shown_counters().map(counter).collect(),
            hp: self.has_hp.then_some(moment.hp),
            chance: moment.chance.as_ref().map(chance),
            options: open.iter().map(option).collect(),
            best: open.partition_point(|&edge| edge < self.best(moment)),
            ..self.known(moment).clone()
        }
    }
}
