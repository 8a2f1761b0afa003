//! [`Field`]: a fight as it stands, and what the rules of the game say about that. It rolls nothing.

mod facts;
mod reach;

pub(super) use facts::Scene;

use super::keys::Side;
use super::kind::Kind;
use super::position::{Fighter, HitPoints, Life, Mark, Position};
use super::roster::{Id, Roster};
use super::tactics::{Playbook, Strength};
use crate::data::Flags;
use crate::rules::{Bar, Condition, Counter, Release};
use crate::{Ability, Rank};

pub(super) struct Field<'a> {
    pub roster: &'a Roster,
    pub playbook: &'a Playbook,
    /// By creature. The roster knows too, but this is asked at every step.
    kinds: Vec<&'a Kind>,
    pub position: Position,
    pub hp: HitPoints,
    /// By side. It is kept up to date, since a horde is too large to add up for each choice.
    strength: [Strength; 2],
}

/// Something that a creature can spend its action on: to escape a mark, or to wake an ally from one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Errand {
    pub bearer: Id,
    pub mark: Mark,
}

/// Makes a sorted list hold `id`, or not.
fn list(ids: &mut Vec<Id>, id: Id, is_in: bool) {
    match ids.binary_search(&id) {
        Ok(place) if !is_in => drop(ids.remove(place)),
        Err(place) if is_in => ids.insert(place, id),
        _ => {}
    }
}

impl<'a> Field<'a> {
    /// Before anyone has arrived.
    pub fn new(roster: &'a Roster, playbook: &'a Playbook) -> Self {
        Self {
            roster,
            playbook,
            kinds: (0..roster.members.len())
                .map(|id| roster.kind(id))
                .collect(),
            position: Position::new(roster),
            hp: HitPoints::new(roster.starting_hp()),
            strength: Default::default(),
        }
    }

    pub fn load(&mut self, position: &Position, hp: &[u32]) {
        self.position.clone_from(position);
        self.hp.load(hp);
        self.strength = Default::default();
        (0..hp.len()).for_each(|id| self.weigh(id, 1.0));
    }

    pub fn kind(&self, id: Id) -> &'a Kind {
        self.kinds[id]
    }

    pub fn fighter(&self, id: Id) -> &Fighter {
        &self.position.fighters[id]
    }

    pub fn counter_of(&self, mark: &Mark) -> &'a Counter {
        self.kind(mark.source).counter(mark.counter)
    }

    pub fn most_hp(&self, id: Id) -> u32 {
        self.kind(id).most_hp - self.fighter(id).drained
    }

    pub fn room_to_heal(&self, id: Id, up_to_half: bool) -> u32 {
        let most = self.most_hp(id) / if up_to_half { 2 } else { 1 };
        most.saturating_sub(self.hp.of(id))
    }

    pub fn is_target(&self, id: Id) -> bool {
        let fighter = self.fighter(id);
        fighter.life == Life::Up && !fighter.conditions.has(Condition::Banished)
    }

    /// What a side adds up to. That depends on everyone's hit points.
    pub fn strength(&self, side: Side) -> Strength {
        self.hp.touch_all();
        self.strength[side as usize]
    }

    /// Adds a creature to its side's strength, or with a `sign` of -1 takes it off.
    fn weigh(&mut self, id: Id, sign: f64) {
        if self.fighter(id).life == Life::Up {
            let member = &self.roster.members[id];
            self.strength[member.side as usize].add(
                self.playbook,
                member.kind,
                self.hp.peek()[id],
                sign,
            );
        }
    }

    pub fn set_hp(&mut self, id: Id, hp: u32) {
        self.weigh(id, -1.0);
        self.hp.set(id, hp);
        self.weigh(id, 1.0);
    }

    pub fn set_life(&mut self, id: Id, life: Life) {
        self.change(id, |fighter| fighter.life = life);
    }

    pub fn set_conditions(
        &mut self,
        id: Id,
        conditions: Flags<Condition>,
        barred: Flags<Bar>,
        is_asleep: bool,
    ) {
        self.change(id, |fighter| {
            (fighter.conditions, fighter.barred, fighter.is_asleep) =
                (conditions, barred, is_asleep)
        });
    }

    /// Changes a creature, and its side's line to match.
    fn change(&mut self, id: Id, change: impl FnOnce(&mut Fighter)) {
        let counts = |fighter: &Fighter| {
            let is_up = fighter.life == Life::Up;
            [
                is_up,
                is_up && !fighter.conditions.incapacitate(),
                is_up && fighter.is_asleep,
            ]
            .map(usize::from)
        };
        let (before, was_target) = (counts(self.fighter(id)), self.is_target(id));
        self.weigh(id, -1.0);
        change(&mut self.position.fighters[id]);
        self.weigh(id, 1.0);

        let (after, is_target) = (counts(self.fighter(id)), self.is_target(id));
        let line = &mut self.position.lines[self.roster.side(id) as usize];
        for (place, count) in [&mut line.standing, &mut line.able, &mut line.asleep]
            .into_iter()
            .enumerate()
        {
            *count = *count + after[place] - before[place];
        }
        if is_target != was_target {
            list(&mut line.targets, id, is_target);
            list(
                &mut line.front,
                id,
                is_target && self.kinds[id].stats.rank == Rank::Front,
            );
        }
    }

    /// The marks that put a creature under a condition.
    fn causes(&self, id: Id, condition: Condition) -> impl Iterator<Item = &Mark> {
        let fighter = self.fighter(id);
        let marks = if fighter.conditions.has(condition) {
            &fighter.marks[..]
        } else {
            &[]
        };
        marks
            .iter()
            .filter(move |mark| self.counter_of(mark).conditions.has(condition))
    }

    /// Levels of exhaustion add up, and of any other condition the highest counts.
    pub fn level_of(&self, id: Id, condition: Condition) -> u32 {
        let levels = self.causes(id, condition).map(|mark| mark.count.value);
        if condition == Condition::Exhaustion {
            levels.sum()
        } else {
            levels.max().unwrap_or(0)
        }
    }

    fn is_afraid(&self, id: Id) -> bool {
        self.causes(id, Condition::Frightened)
            .any(|mark| self.is_target(mark.source))
    }

    /// Whether conditions give an attack roll advantage, and whether disadvantage.
    pub fn edges(&self, actor: Id, victim: Id, is_ranged: bool) -> (bool, bool) {
        let (own, theirs) = (
            self.fighter(actor).conditions,
            self.fighter(victim).conditions,
        );
        if own.is_empty() && theirs.is_empty() {
            return (false, false);
        }
        let is_held_by_another = self
            .causes(actor, Condition::Grappled)
            .any(|mark| mark.source != victim);
        (
            theirs.expose(is_ranged) || own.has(Condition::Invisible),
            theirs.shelter(is_ranged)
                || own.hinder()
                || self.is_afraid(actor)
                || is_held_by_another,
        )
    }

    /// The marks of a creature's, each with its bearer.
    pub fn marks_of(&self, source: Id) -> impl Iterator<Item = (Id, &Mark)> {
        let on = move |&bearer: &Id| {
            self.fighter(bearer)
                .marks
                .iter()
                .map(move |mark| (bearer, mark))
        };
        self.fighter(source)
            .bearers
            .iter()
            .flat_map(on)
            .filter(move |(_, mark)| mark.source == source)
    }

    pub fn is_concentrating(&self, id: Id) -> bool {
        let (kind, fighter) = (self.kind(id), self.fighter(id));
        let is_up = |&index: &usize| {
            kind.counter(index).concentration
                && fighter.counters[index].value != kind.counter(index).start
        };
        fighter.spell.is_some()
            && (kind.fragile.iter().any(is_up)
                || self
                    .marks_of(id)
                    .any(|(_, mark)| self.counter_of(mark).concentration))
    }

    pub fn errands(&self, id: Id) -> Vec<Errand> {
        /// Like sleepers need not all be weighed.
        const MOST_SLEEPERS: usize = 4;

        let (fighter, line) = (self.fighter(id), self.position.line(self.roster.side(id)));
        if fighter.barred.has(Bar::Actions) || (fighter.marks.is_empty() && line.asleep == 0) {
            return Vec::new();
        }
        let of = |bearer: Id| {
            self.fighter(bearer)
                .marks
                .iter()
                .map(move |&mark| Errand { bearer, mark })
        };
        let sleepers = line
            .targets
            .iter()
            .copied()
            .filter(|&ally| ally != id && self.fighter(ally).is_asleep);
        let wakings = sleepers
            .take(line.asleep.min(MOST_SLEEPERS))
            .flat_map(of)
            .filter(|errand| self.counter_of(&errand.mark).can_wake);
        of(id)
            .filter(|errand| self.counter_of(&errand.mark).escape.is_some())
            .chain(wakings)
            .collect()
    }

    /// The bonus of a creature's check to escape, and whether that has disadvantage.
    pub fn escape_check(&self, id: Id, escape: Release) -> (i32, bool) {
        let stats = &self.kind(id).stats;
        let ability: Ability = stats.better_save(escape.ability, escape.or);
        let bonus = stats.escape_bonus.unwrap_or(stats.save_bonus(ability));
        let tired = 2 * self.level_of(id, Condition::Exhaustion) as i32;
        (
            bonus - tired,
            self.fighter(id).conditions.has(Condition::Poisoned) || self.is_afraid(id),
        )
    }
}
