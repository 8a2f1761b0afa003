//! [`Chain`]: every position that a fight can reach, and the ways between them.

use std::ops::Range;

use dashu_int::UBig;

use super::play::{Entry, Fork, Play};
use super::position::{Context, Position};
use super::roster::Roster;
use crate::data::Numbered;
use crate::limits::{Limit, Meter};
use crate::{Error, ErrorKind, Fraction, Result};

/// A position takes about this share of the time of a state of a turn.
const POSITIONS_PER_STATE: u64 = 4;

/// How a branch's chance comes about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Share(u32, u32),
    Edge {
        creature: usize,
        node: usize,
        edge: usize,
    },
}

const CERTAIN: Way = Way::Share(1, 1);

/// What many branches have in common.
pub(super) struct Kind {
    pub chance: Fraction,
    /// Of each successor, with their sum; just 1 unless an amount is rolled.
    pub weights: Vec<UBig>,
    pub total: UBig,
    /// What taking it adds to the figures, on average.
    pub adds: Vec<(usize, Fraction)>,
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub kind: u32,
    /// Where its successors start in the chain's list; one follows for each weight of its kind.
    first: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Chance,
    /// The hero picks one branch; the first, until that is settled.
    Choice,
    /// A round begins here.
    Round,
}

pub(super) struct Stop {
    pub role: Role,
    /// One that has no successors ends the fight.
    pub branches: Range<u32>,
    /// A bit for each creature that has been out.
    pub dropped: u64,
}

#[derive(Default)]
pub(super) struct Chain {
    pub stops: Vec<Stop>,
    branches: Vec<Branch>,
    successors: Vec<u32>,
    pub kinds: Vec<Kind>,
    /// The stop of each order of initiative, with its chance.
    pub roots: Vec<(Fraction, usize)>,
}

impl Chain {
    pub fn new(roster: &Roster, meter: &Meter) -> Result<Self> {
        let mut builder = Builder::new(roster, meter)?;
        for (chance, order) in roster.orders(meter)? {
            let root = builder.stop(&mut Position::first(roster, order));
            builder.chain.roots.push((chance, root as usize));
        }
        while builder.chain.stops.len() < builder.positions.len() {
            builder.expand()?;
        }
        Ok(builder.chain)
    }

    pub fn branches(&self, stop: usize) -> &[Branch] {
        let Range { start, end } = self.stops[stop].branches;
        &self.branches[start as usize..end as usize]
    }

    pub fn successors(&self, branch: Branch) -> &[u32] {
        &self.successors[branch.first as usize..][..self.kinds[branch.kind as usize].weights.len()]
    }

    /// Those of all a stop's branches.
    pub fn all_successors(&self, stop: usize) -> &[u32] {
        let branches = self.branches(stop);
        let last = branches[branches.len() - 1];
        &self.successors
            [branches[0].first as usize..last.first as usize + self.successors(last).len()]
    }

    /// Leaves a choice with one of its branches.
    pub fn settle(&mut self, stop: usize, place: usize) {
        let branches = &mut self.stops[stop].branches;
        *branches = branches.start + place as u32..branches.start + place as u32 + 1;
    }
}

/// What a branch ends with: an amount from a table, with the figures that it adds to; or the fight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ending {
    Plain,
    Amount(usize, Option<[usize; 2]>),
    Over,
}

struct Builder<'a> {
    play: Play<'a>,
    meter: &'a Meter<'a>,
    chain: Chain,
    contexts: Numbered<Context>,
    /// By stop, its context and its packed hit points.
    positions: Numbered<(u32, u64)>,
    /// By creature, where its hit points lie among the packed ones; and where the last one's end.
    offsets: Vec<u32>,
    kinds: Numbered<(Way, Ending, Vec<Entry>)>,
    amounts: Vec<Vec<u32>>,
}

impl<'a> Builder<'a> {
    fn new(roster: &'a Roster, meter: &'a Meter<'a>) -> Result<Self> {
        let mut offsets = vec![0];
        for creature in &roster.creatures {
            offsets.push(offsets[offsets.len() - 1] + creature.hp.ilog2() + 1);
        }
        if offsets[roster.creatures.len()] >= u64::BITS {
            return Err(Error::new(
                ErrorKind::Limit,
                "too large: there are too many creatures to solve this exactly",
            ));
        }
        let amounts = |table: &crate::distribution::Table| {
            table
                .support()
                .map(|amount| amount.clamp(0, u32::MAX.into()) as u32)
                .collect()
        };
        Ok(Self {
            play: Play::new(roster, roster.party_size() == 1, meter),
            meter,
            chain: Chain::default(),
            contexts: Numbered::default(),
            positions: Numbered::default(),
            offsets,
            kinds: Numbered::default(),
            amounts: roster.tables.iter().map(amounts).collect(),
        })
    }

    fn key(&mut self, position: &mut Position) -> (u32, u64) {
        position.store(self.play.roster);
        let hp = position
            .hp
            .iter()
            .zip(&self.offsets)
            .map(|(&hp, offset)| u64::from(hp) << offset);
        let known = self.contexts.get_index_of(&position.context);
        let context =
            known.unwrap_or_else(|| self.contexts.insert_full(position.context.clone()).0);
        (context as u32, hp.sum())
    }

    fn stop(&mut self, position: &mut Position) -> u32 {
        let key = self.key(position);
        self.positions.insert_full(key).0 as u32
    }

    fn position(&self, stop: usize) -> Position {
        let (context, packed) = self.positions[stop];
        let hp =
            |span: &[u32]| (packed >> span[0]) as u32 & (u32::MAX >> (32 - (span[1] - span[0])));
        let mut position = Position {
            context: self.contexts[context as usize].clone(),
            hp: self.offsets.windows(2).map(hp).collect(),
            point: 0,
        };
        position.load(self.play.roster);
        position
    }

    /// Finds the branches of the next stop.
    fn expand(&mut self) -> Result<()> {
        let (mut position, roster) = (self.position(self.chain.stops.len()), self.play.roster);
        let (first, edges, dropped) = (
            self.chain.branches.len() as u32,
            self.chain.successors.len(),
            position.context.dropped,
        );
        self.play.log.clear();
        let fork = self.play.advance(&mut position)?;
        let role = match fork {
            Fork::Choice(_) => Role::Choice,
            Fork::Round => Role::Round,
            _ => Role::Chance,
        };
        match fork {
            Fork::Over => self.begin_branch(CERTAIN, Ending::Over),
            Fork::Round | Fork::Amount(_) => self.branch(&position, CERTAIN, |_, _| {}),
            Fork::Chance { creature, node } => {
                for edge in 0..roster.creatures[creature].round_graph.merged.nodes[node]
                    .edges
                    .len()
                {
                    self.branch(
                        &position,
                        Way::Edge {
                            creature,
                            node,
                            edge,
                        },
                        |play, position| play.cross(position, edge),
                    );
                }
            }
            Fork::Choice(edges) => {
                for edge in edges {
                    self.branch(&position, CERTAIN, |play, position| {
                        play.cross(position, edge)
                    });
                }
            }
            Fork::Concentration(faces) => {
                for (holds, faces) in [(0, 20 - faces), (1, faces)]
                    .into_iter()
                    .filter(|(_, faces)| *faces > 0)
                {
                    self.branch(&position, Way::Share(faces, 20), |play, position| {
                        play.settle(position, holds)
                    });
                }
            }
            Fork::Draw(count) => {
                for place in 0..count {
                    self.branch(&position, Way::Share(1, count as u32), |play, position| {
                        play.draw(position, place)
                    });
                }
            }
        }
        self.chain.stops.push(Stop {
            role,
            branches: first..self.chain.branches.len() as u32,
            dropped,
        });
        let (positions, successors) = (self.positions.len() as u64, self.chain.successors.len());
        self.meter
            .limits()
            .check(Limit::States, positions / POSITIONS_PER_STATE)?;
        self.meter.check_memory(
            120 * positions
                + 4 * successors as u64
                + (300 + 8 * roster.slots.len() as u64) * self.contexts.len() as u64,
        )?;
        self.meter.spend(1500 + 40 * (successors - edges) as u64)
    }

    /// Adds the branch that `follow` goes down, and with it an amount that is then pending.
    fn branch(&mut self, position: &Position, way: Way, follow: impl Fn(&mut Play, &mut Position)) {
        let (mut position, logged) = (position.clone(), self.play.log.len());
        follow(&mut self.play, &mut position);
        if let Some(Fork::Amount(table)) = self.play.pending(&position) {
            self.begin_branch(
                way,
                Ending::Amount(table, self.play.figures_of_amount(&position)),
            );
            self.add_amounts(&position, table);
        } else {
            self.begin_branch(way, Ending::Plain);
            let next = self.stop(&mut position);
            self.chain.successors.push(next);
        }
        self.play.log.truncate(logged);
    }

    fn add_amounts(&mut self, position: &Position, table: usize) {
        let after = |this: &mut Self, amount| {
            let mut position = position.clone();
            this.play.settle(&mut position, amount);
            this.key(&mut position)
        };
        // Most amounts differ only in the hit points that they leave, and all that kill are alike.
        let victim = self.play.plain_victim(position);
        let (mut unhurt, mut killed) = (None, None);
        for place in 0..self.amounts[table].len() {
            let amount = self.amounts[table][place];
            let key = match victim {
                Some(victim) if amount >= position.hp[victim] => {
                    *killed.get_or_insert_with(|| after(self, amount))
                }
                Some(victim) => {
                    let (context, hp) = *unhurt.get_or_insert_with(|| after(self, 0));
                    (context, hp - (u64::from(amount) << self.offsets[victim]))
                }
                None => after(self, amount),
            };
            self.chain
                .successors
                .push(self.positions.insert_full(key).0 as u32);
        }
    }

    fn begin_branch(&mut self, way: Way, ending: Ending) {
        let (kind, is_new) = self.kinds.insert_full((way, ending, self.play.log.clone()));
        if is_new {
            self.chain.kinds.push(self.kind(way, ending));
        }
        self.chain.branches.push(Branch {
            kind: kind as u32,
            first: self.chain.successors.len() as u32,
        });
    }

    fn kind(&self, way: Way, ending: Ending) -> Kind {
        let roster = self.play.roster;
        let chance = match way {
            Way::Share(ways, of) => Fraction::ratio(ways, of),
            Way::Edge {
                creature,
                node,
                edge,
            } => roster.creatures[creature].round_graph.merged.nodes[node].edges[edge]
                .chance
                .clone(),
        };
        let mut adds: Vec<_> = self
            .play
            .log
            .iter()
            .map(|&(figure, amount)| (figure as usize, Fraction::from(i64::from(amount))))
            .collect();
        let (weights, total) = match ending {
            Ending::Plain => (vec![UBig::ONE], UBig::ONE),
            Ending::Over => (Vec::new(), UBig::ONE),
            Ending::Amount(table, figures) => {
                let table = &roster.tables[table];
                adds.extend(
                    figures
                        .into_iter()
                        .flatten()
                        .map(|figure| (figure, table.mean())),
                );
                (
                    table.entries().map(|(_, weight)| weight).collect(),
                    table.total().clone(),
                )
            }
        };
        Kind {
            chance,
            weights,
            total,
            adds,
        }
    }
}
