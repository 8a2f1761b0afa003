//! The rules of an encounter: a scene moves on until it forks, and then takes one way.

use super::cast::{ANYONE_DROPS, Cast, Own, ROUNDS, WIN};
use super::join::Link;
use super::plan::{Planner, chosen_aid};
use super::scene::{Acting, Next, Pending, Scene};
use super::spec::Focus;
use crate::analysis::solver::NodeKind;
use crate::attack::{Check, Judge};
use crate::limits::Meter;
use crate::rules::Aid;
use crate::rules::Event;
use crate::{Ability, CheckKind, Outcome, Result};

/// So much is added to one of the figures.
pub(super) type Entry = (u32, u32);

/// The ways on from a scene.
pub(super) enum Fork {
    /// The edges of a node of a creature's course, by their chances.
    Chance {
        creature: usize,
        node: usize,
    },
    /// The edges that the hero can pick, the one that it would out of habit first.
    Choice(Vec<usize>),
    /// The amounts of one of the cast's tables.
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
    pub cast: &'a Cast,
    planner: Planner<'a>,
    /// Whether the first creature's choices are forks.
    has_hero: bool,
    /// What has happened since this was last emptied.
    pub log: Vec<Entry>,
}

impl<'a> Play<'a> {
    pub fn new(cast: &'a Cast, has_hero: bool, meter: &'a Meter<'a>) -> Self {
        Self {
            cast,
            planner: Planner::new(cast, meter),
            has_hero,
            log: Vec::new(),
        }
    }

    fn note(&mut self, figure: usize, amount: u32) {
        self.log.push((figure as u32, amount));
    }

    pub fn advance(&mut self, scene: &mut Scene) -> Result<Fork> {
        let (party, enemies) = scene.hp.split_at(self.cast.party_size());
        if let Some(wins) = [party, enemies]
            .iter()
            .position(|side| side.iter().all(|&hp| hp == 0))
        {
            self.note(WIN, wins as u32);
            self.note_drops(scene);
            return Ok(Fork::Over);
        }
        loop {
            if let Some(fork) = self.pending(scene) {
                return Ok(fork);
            }
            match scene.context.acting {
                None if scene.context.next == Next::Round => {
                    self.note(ROUNDS, 1);
                    scene.context.next = Next::Turn(0);
                    return Ok(Fork::Round);
                }
                None => self.schedule(scene),
                Some(acting) => {
                    if let Some(fork) = self.step(scene, acting)? {
                        return Ok(fork);
                    }
                }
            }
        }
    }

    pub fn note_drops(&mut self, scene: &Scene) {
        let dropped =
            (0..scene.hp.len()).filter(|creature| scene.context.dropped >> creature & 1 == 1);
        self.note(
            ANYONE_DROPS,
            dropped
                .clone()
                .any(|creature| creature < self.cast.party_size())
                .into(),
        );
        for creature in dropped {
            self.note(self.cast.figure(creature, Own::Drops), 1);
        }
    }

    pub fn pending(&self, scene: &Scene) -> Option<Fork> {
        Some(match *scene.context.pending.last()? {
            Pending::Amount { table, .. } => Fork::Amount(table),
            Pending::Concentration { creature, dc } => {
                let bonus = self.cast.creatures[creature]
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
    fn schedule(&mut self, scene: &mut Scene) {
        let cast = self.cast;
        let is_waiting = |creature: usize| {
            scene.hp[creature] > 0
                && cast.creatures[creature].course.start_states
                    [scene.context.starts[creature] as usize]
                    .is_waiting()
        };
        let creature = match scene.context.next {
            Next::Round => return,
            Next::Turn(place) => match scene
                .context
                .order
                .get(usize::from(place))
                .map(|&creature| usize::from(creature))
            {
                None => return scene.context.next = Next::Round,
                Some(creature) if scene.hp[creature] == 0 => {
                    return scene.context.next = Next::Turn(place + 1);
                }
                Some(creature) if is_waiting(creature) => creature,
                Some(creature) => {
                    scene.context.next = Next::After(place);
                    let own = &cast.creatures[creature];
                    match scene.is_any_raised(cast, &own.disabling) {
                        true => scene.reset(cast, &own.held),
                        false => scene.reset(cast, &own.prone),
                    }
                    creature
                }
            },
            // A creature has its part in the turn of the first foe that stands.
            Next::After(place) => {
                let last = usize::from(scene.context.order[usize::from(place)]);
                let follows = |&foe: &usize| {
                    is_waiting(foe)
                        && scene
                            .standing(cast, foe)
                            .next()
                            .is_some_and(|first| cast.creatures[foe].member.foes[first] == last)
                };
                match cast.creatures[last]
                    .member
                    .foes
                    .iter()
                    .copied()
                    .find(follows)
                {
                    Some(creature) => creature,
                    None => return scene.context.next = Next::Turn(place + 1),
                }
            }
        };
        // Where it goes on from says nothing more until it stops.
        let start = std::mem::take(&mut scene.context.starts[creature]);
        let node = cast.creatures[creature]
            .course
            .merged
            .start_node(start as usize);
        scene.context.acting = Some(Acting {
            creature,
            node,
            drawn: None,
        });
        scene.load(cast);
    }

    /// Moves the acting creature on by one node, unless that forks.
    fn step(&mut self, scene: &mut Scene, acting: Acting) -> Result<Option<Fork>> {
        let creature = &self.cast.creatures[acting.creature];
        if creature.focus == Focus::Random && acting.drawn.is_none() {
            return Ok(Some(Fork::Draw(
                scene.standing(self.cast, acting.creature).count(),
            )));
        }
        let (course, node) = (&creature.course, &creature.course.merged.nodes[acting.node]);
        let is_open = |&edge: &usize| {
            course
                .axes
                .shifted_wide(scene.point, &course.deeds(&node.edges[edge]).ops)
                .is_some()
        };
        let mut open = (0..node.edges.len()).filter(is_open);
        let edge = match node.kind {
            NodeKind::End(start) => {
                scene.store(self.cast);
                (scene.context.acting, scene.context.starts[acting.creature]) =
                    (None, start as u32);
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
                let habit = self.habit(scene, acting, open.clone())?;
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
        self.cross(scene, edge);
        Ok(None)
    }

    fn habit(
        &mut self,
        scene: &Scene,
        acting: Acting,
        open: impl Iterator<Item = usize>,
    ) -> Result<usize> {
        let creature = &self.cast.creatures[acting.creature];
        let edges = &creature.course.merged.nodes[acting.node].edges;
        // An ally who is out comes before one's own wounds.
        let urgency = |edge: usize| {
            let (patient, is_needed) = scene.patient(
                self.cast,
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
                .choose(acting.creature, acting.node, scene.point),
        }
    }

    /// Takes an edge of the acting creature's node.
    pub fn cross(&mut self, scene: &mut Scene, edge: usize) {
        let cast = self.cast;
        let acting = scene.context.acting.as_mut().expect("a creature is acting");
        let (own, creature) = (acting.creature, &cast.creatures[acting.creature]);
        let edge = &creature.course.merged.nodes[acting.node].edges[edge];
        let deeds = creature.course.deeds(edge);
        acting.node = edge.to;
        scene.point = creature
            .course
            .axes
            .shifted_wide(scene.point, &deeds.ops)
            .expect("only open edges are taken");
        for event in &deeds.events {
            match *event {
                Event::Spent(counter, amount) => {
                    if let Link::Slot(slot) = creature.member.links[counter]
                        && let Some(figure) = cast.resources[slot]
                    {
                        self.note(figure, amount);
                    }
                }
                Event::Aided(aid, amount) => {
                    let (patient, _) = scene.patient(cast, own, aid);
                    scene.context.pending.push(Pending::Amount {
                        aid: Some(aid),
                        table: creature.aid_tables[&amount],
                        creature: patient,
                    });
                }
                _ => {}
            }
        }
        if let Some(damage) = deeds.damage {
            let foe = creature.member.foes[creature.course.origins[deeds.origin].1.target];
            scene.context.pending.push(Pending::Amount {
                aid: None,
                table: creature.first_table + damage,
                creature: foe,
            });
        }
    }

    /// The figures that the pending amount adds to, if it is damage.
    pub fn figures_of_amount(&self, scene: &Scene) -> Option<[usize; 2]> {
        let (
            Some(&Pending::Amount {
                aid: None,
                creature,
                ..
            }),
            Some(acting),
        ) = (scene.context.pending.last(), scene.context.acting)
        else {
            return None;
        };
        Some([
            self.cast.figure(acting.creature, Own::Dealt),
            self.cast.figure(creature, Own::Taken),
        ])
    }

    /// The creature that the pending amount is for, if anything less than its hit points only
    /// takes that many from them.
    pub fn plain_victim(&self, scene: &Scene) -> Option<usize> {
        let Some(&Pending::Amount {
            aid: None,
            creature,
            ..
        }) = scene.context.pending.last()
        else {
            return None;
        };
        let is_plain = scene.context.temporary_hp[creature] == 0
            && !scene.is_any_raised(self.cast, &self.cast.creatures[creature].held);
        is_plain.then_some(creature)
    }

    /// Settles what is pending: with an amount, or with whether concentration holds.
    pub fn settle(&self, scene: &mut Scene, value: u32) {
        let cast = self.cast;
        scene.store(cast);
        match scene.context.pending.pop().expect("something is pending") {
            Pending::Amount {
                aid: None,
                creature,
                ..
            } => self.wound(scene, creature, value),
            Pending::Amount {
                aid: Some(Aid::Temporary),
                creature,
                ..
            } => {
                let own = &mut scene.context.temporary_hp[creature];
                *own = value.max(*own);
            }
            Pending::Amount { creature, .. } => {
                scene.hp[creature] = scene.hp[creature]
                    .saturating_add(value)
                    .min(cast.creatures[creature].hp)
            }
            Pending::Concentration { creature, .. } if value == 0 => {
                scene.reset(cast, &cast.creatures[creature].held)
            }
            Pending::Concentration { .. } => {}
        }
        scene.load(cast);
    }

    fn wound(&self, scene: &mut Scene, victim: usize, amount: u32) {
        let (cast, creature) = (self.cast, &self.cast.creatures[victim]);
        let absorbed = amount.min(scene.context.temporary_hp[victim]);
        scene.context.temporary_hp[victim] -= absorbed;
        scene.hp[victim] = scene.hp[victim].saturating_sub(amount - absorbed);
        if scene.hp[victim] == 0 {
            scene.context.dropped |= 1 << victim;
            scene.reset(cast, &creature.kept_up);
            if let Some(acting) = &mut scene.context.acting {
                let foes = &cast.creatures[acting.creature].member.foes;
                acting
                    .drawn
                    .take_if(|target| foes[usize::from(*target)] == victim);
            }
        } else if amount > 0 && scene.is_any_raised(cast, &creature.held) {
            scene.context.pending.push(Pending::Concentration {
                creature: victim,
                dc: (amount / 2).clamp(10, 30),
            });
        }
    }

    /// Aims the acting creature at one of the targets that stand.
    pub fn draw(&self, scene: &mut Scene, place: usize) {
        scene.store(self.cast);
        if let Some(acting) = scene.context.acting {
            let drawn = scene
                .standing(self.cast, acting.creature)
                .nth(place)
                .map(|target| target as u8);
            scene.context.acting = Some(Acting { drawn, ..acting });
        }
        scene.load(self.cast);
    }
}
