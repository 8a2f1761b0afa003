//! The rules of an encounter: a position moves on until it forks, and then takes one way.

use super::join::Link;
use super::plan::{Planner, chosen_aid};
use super::position::{Acting, Next, Pending, Position};
use super::roster::{ANYONE_DROPS, Own, ROUNDS, Roster, WIN};
use super::spec::Focus;
use crate::analysis::solver::NodeKind;
use crate::attack::{Check, Judge};
use crate::limits::Meter;
use crate::rules::Aid;
use crate::rules::Event;
use crate::{Ability, CheckKind, Outcome, Result};

/// So much is added to one of the figures.
pub(super) type Entry = (u32, u32);

/// The ways on from a position.
pub(super) enum Fork {
    /// The edges of a node of a creature's round_graph, by their chances.
    Chance {
        creature: usize,
        node: usize,
    },
    /// The edges that the hero can pick, the one that it would out of habit first.
    Choice(Vec<usize>),
    /// The amounts of one of the roster's tables.
    Amount(usize),
    /// A save for concentration, which so many faces make. Way 1 is that it holds.
    Concentration(u32),
    /// So many targets stand, and each is as likely to be drawn.
    Draw(usize),
    /// A round has begun. There is one way on, but no fight goes round for ever unseen.
    Round,
    Over,
}

pub(super) struct Play<'a> {
    pub roster: &'a Roster,
    planner: Planner<'a>,
    /// Whether the first creature's choices are forks.
    has_hero: bool,
    /// What has happened since this was last emptied.
    pub log: Vec<Entry>,
}

impl<'a> Play<'a> {
    pub fn new(roster: &'a Roster, has_hero: bool, meter: &'a Meter<'a>) -> Self {
        Self {
            roster,
            planner: Planner::new(roster, meter),
            has_hero,
            log: Vec::new(),
        }
    }

    fn note(&mut self, figure: usize, amount: u32) {
        self.log.push((figure as u32, amount));
    }

    pub fn advance(&mut self, position: &mut Position) -> Result<Fork> {
        let (party, enemies) = position.hp.split_at(self.roster.party_size());
        if let Some(wins) = [party, enemies]
            .iter()
            .position(|side| side.iter().all(|&hp| hp == 0))
        {
            self.note(WIN, wins as u32);
            self.note_drops(position);
            return Ok(Fork::Over);
        }
        loop {
            if let Some(fork) = self.pending(position) {
                return Ok(fork);
            }
            match position.context.acting {
                None if position.context.next == Next::Round => {
                    self.note(ROUNDS, 1);
                    position.context.next = Next::Turn(0);
                    return Ok(Fork::Round);
                }
                None => self.schedule(position),
                Some(acting) => {
                    if let Some(fork) = self.step(position, acting)? {
                        return Ok(fork);
                    }
                }
            }
        }
    }

    pub fn note_drops(&mut self, position: &Position) {
        let dropped =
            (0..position.hp.len()).filter(|creature| position.context.dropped >> creature & 1 == 1);
        self.note(
            ANYONE_DROPS,
            dropped
                .clone()
                .any(|creature| creature < self.roster.party_size())
                .into(),
        );
        for creature in dropped {
            self.note(self.roster.figure(creature, Own::Drops), 1);
        }
    }

    pub fn pending(&self, position: &Position) -> Option<Fork> {
        Some(match *position.context.pending.last()? {
            Pending::Amount { table, .. } => Fork::Amount(table),
            Pending::Concentration { creature, dc } => {
                let bonus = self.roster.creatures[creature]
                    .member
                    .stats
                    .save_bonus(Ability::Con);
                let judge = Judge::usual(CheckKind::Save, dc.into());
                let holds = |face: &u8| {
                    judge.outcome(&Check::default(), *face, bonus.into()) == Outcome::Success
                };
                Fork::Concentration((1..=20).filter(holds).count() as u32)
            }
        })
    }

    /// Lets the next creature act, or goes on towards that.
    fn schedule(&mut self, position: &mut Position) {
        let roster = self.roster;
        let is_waiting = |creature: usize| {
            position.hp[creature] > 0
                && roster.creatures[creature].round_graph.start_states
                    [position.context.starts[creature] as usize]
                    .is_waiting()
        };
        let creature = match position.context.next {
            Next::Round => return,
            Next::Turn(place) => match position
                .context
                .order
                .get(usize::from(place))
                .map(|&creature| usize::from(creature))
            {
                None => return position.context.next = Next::Round,
                Some(creature) if position.hp[creature] == 0 => {
                    return position.context.next = Next::Turn(place + 1);
                }
                Some(creature) if is_waiting(creature) => creature,
                Some(creature) => {
                    position.context.next = Next::After(place);
                    let own = &roster.creatures[creature];
                    match position.is_any_raised(roster, &own.disabling) {
                        true => position.reset(roster, &own.held),
                        false => position.reset(roster, &own.prone),
                    }
                    creature
                }
            },
            // A creature has its part in the turn of the first foe that stands.
            Next::After(place) => {
                let last = usize::from(position.context.order[usize::from(place)]);
                let follows = |&foe: &usize| {
                    is_waiting(foe)
                        && position
                            .standing(roster, foe)
                            .next()
                            .is_some_and(|first| roster.creatures[foe].member.foes[first] == last)
                };
                match roster.creatures[last]
                    .member
                    .foes
                    .iter()
                    .copied()
                    .find(follows)
                {
                    Some(creature) => creature,
                    None => return position.context.next = Next::Turn(place + 1),
                }
            }
        };
        // Where it goes on from says nothing more until it stops.
        let start = std::mem::take(&mut position.context.starts[creature]);
        let node = roster.creatures[creature]
            .round_graph
            .merged
            .start_node(start as usize);
        position.context.acting = Some(Acting {
            creature,
            node,
            drawn: None,
        });
        position.load(roster);
    }

    /// Moves the acting creature on by one node, unless that forks.
    fn step(&mut self, position: &mut Position, acting: Acting) -> Result<Option<Fork>> {
        let creature = &self.roster.creatures[acting.creature];
        if creature.focus == Focus::Random && acting.drawn.is_none() {
            return Ok(Some(Fork::Draw(
                position.standing(self.roster, acting.creature).count(),
            )));
        }
        let (round_graph, node) = (
            &creature.round_graph,
            &creature.round_graph.merged.nodes[acting.node],
        );
        let is_open = |&edge: &usize| {
            round_graph
                .axes
                .shifted_wide(position.point, &round_graph.changes(&node.edges[edge]).ops)
                .is_some()
        };
        let mut open = (0..node.edges.len()).filter(is_open);
        let edge = match node.kind {
            NodeKind::End(start) => {
                position.store(self.roster);
                (
                    position.context.acting,
                    position.context.starts[acting.creature],
                ) = (None, start as u32);
                return Ok(None);
            }
            NodeKind::Chance if node.edges.len() > 1 => {
                return Ok(Some(Fork::Chance {
                    creature: acting.creature,
                    node: acting.node,
                }));
            }
            NodeKind::Chance => 0,
            NodeKind::Test => open.next().expect("the edges of a test cover every point"),
            NodeKind::Choice | NodeKind::Defence => {
                let habit = self.habit(position, acting, open.clone())?;
                // The hero's own reactions are choices in its foes' courses.
                let is_heros =
                    self.has_hero && (node.kind == NodeKind::Choice) == (acting.creature == 0);
                let others = open.filter(|&edge| is_heros && edge != habit);
                let mut edges: Vec<_> = others.collect();
                if !edges.is_empty() {
                    edges.insert(0, habit);
                    return Ok(Some(Fork::Choice(edges)));
                }
                habit
            }
        };
        self.cross(position, edge);
        Ok(None)
    }

    fn habit(
        &mut self,
        position: &Position,
        acting: Acting,
        open: impl Iterator<Item = usize>,
    ) -> Result<usize> {
        let creature = &self.roster.creatures[acting.creature];
        let edges = &creature.round_graph.merged.nodes[acting.node].edges;
        // An ally who is out comes before one's own wounds.
        let urgency = |edge: usize| {
            let (patient, is_needed) = position.patient(
                self.roster,
                acting.creature,
                chosen_aid(creature, &edges[edge])?,
            );
            is_needed.then_some((patient == acting.creature, edge))
        };
        match open
            .take_while(|_| !creature.aid_tables.is_empty())
            .filter_map(urgency)
            .min()
        {
            Some((_, edge)) => Ok(edge),
            None => self
                .planner
                .choose(acting.creature, acting.node, position.point),
        }
    }

    /// Takes an edge of the acting creature's node.
    pub fn cross(&mut self, position: &mut Position, edge: usize) {
        let roster = self.roster;
        let acting = position
            .context
            .acting
            .as_mut()
            .expect("a creature is acting");
        let (own, creature) = (acting.creature, &roster.creatures[acting.creature]);
        let edge = &creature.round_graph.merged.nodes[acting.node].edges[edge];
        let changes = creature.round_graph.changes(edge);
        acting.node = edge.to;
        position.point = creature
            .round_graph
            .axes
            .shifted_wide(position.point, &changes.ops)
            .expect("only open edges are taken");
        for event in &changes.events {
            match *event {
                Event::Spent(counter, amount) => {
                    if let Link::Slot(slot) = creature.member.links[counter]
                        && let Some(figure) = roster.resources[slot]
                    {
                        self.note(figure, amount);
                    }
                }
                Event::Aided(aid, amount) => {
                    let (patient, _) = position.patient(roster, own, aid);
                    position.context.pending.push(Pending::Amount {
                        aid: Some(aid),
                        table: creature.aid_tables[&amount],
                        creature: patient,
                    });
                }
                _ => {}
            }
        }
        if let Some(damage) = changes.damage {
            let foe = creature.member.foes[creature.round_graph.origins[changes.origin].1.target];
            position.context.pending.push(Pending::Amount {
                aid: None,
                table: creature.first_table + damage,
                creature: foe,
            });
        }
    }

    /// The figures that the pending amount adds to, if it is damage.
    pub fn figures_of_amount(&self, position: &Position) -> Option<[usize; 2]> {
        let (
            Some(&Pending::Amount {
                aid: None,
                creature,
                ..
            }),
            Some(acting),
        ) = (position.context.pending.last(), position.context.acting)
        else {
            return None;
        };
        Some([
            self.roster.figure(acting.creature, Own::Dealt),
            self.roster.figure(creature, Own::Taken),
        ])
    }

    /// The creature that the pending amount is for, if anything less than its hit points only
    /// takes that many from them.
    pub fn plain_victim(&self, position: &Position) -> Option<usize> {
        let Some(&Pending::Amount {
            aid: None,
            creature,
            ..
        }) = position.context.pending.last()
        else {
            return None;
        };
        let is_plain = position.context.temporary_hp[creature] == 0
            && !position.is_any_raised(self.roster, &self.roster.creatures[creature].held);
        is_plain.then_some(creature)
    }

    /// Settles what is pending: with an amount, or with whether concentration holds.
    pub fn settle(&self, position: &mut Position, value: u32) {
        let roster = self.roster;
        position.store(roster);
        match position
            .context
            .pending
            .pop()
            .expect("something is pending")
        {
            Pending::Amount {
                aid: None,
                creature,
                ..
            } => self.wound(position, creature, value),
            Pending::Amount {
                aid: Some(Aid::Temporary),
                creature,
                ..
            } => {
                let own = &mut position.context.temporary_hp[creature];
                *own = value.max(*own);
            }
            Pending::Amount { creature, .. } => {
                position.hp[creature] = position.hp[creature]
                    .saturating_add(value)
                    .min(roster.creatures[creature].hp)
            }
            Pending::Concentration { creature, .. } if value == 0 => {
                position.reset(roster, &roster.creatures[creature].held)
            }
            Pending::Concentration { .. } => {}
        }
        position.load(roster);
    }

    fn wound(&self, position: &mut Position, victim: usize, amount: u32) {
        let (roster, creature) = (self.roster, &self.roster.creatures[victim]);
        let absorbed = amount.min(position.context.temporary_hp[victim]);
        position.context.temporary_hp[victim] -= absorbed;
        position.hp[victim] = position.hp[victim].saturating_sub(amount - absorbed);
        if position.hp[victim] == 0 {
            position.context.dropped |= 1 << victim;
            position.reset(roster, &creature.kept_up);
            if let Some(acting) = &mut position.context.acting {
                let foes = &roster.creatures[acting.creature].member.foes;
                acting
                    .drawn
                    .take_if(|target| foes[usize::from(*target)] == victim);
            }
        } else if amount > 0 && position.is_any_raised(roster, &creature.held) {
            position.context.pending.push(Pending::Concentration {
                creature: victim,
                dc: (amount / 2).clamp(10, 30),
            });
        }
    }

    /// Aims the acting creature at one of the targets that stand.
    pub fn draw(&self, position: &mut Position, place: usize) {
        position.store(self.roster);
        if let Some(acting) = position.context.acting {
            let drawn = position
                .standing(self.roster, acting.creature)
                .nth(place)
                .map(|target| target as u8);
            position.context.acting = Some(Acting { drawn, ..acting });
        }
        position.load(self.roster);
    }
}
