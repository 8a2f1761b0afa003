//! Whom a creature can get at, with ranks in place of a grid.

use std::borrow::Cow;

use super::{Field, Scene};
use crate::Rank;
use crate::encounter::roster::Id;
use crate::rules::Condition;

impl Field<'_> {
    /// Whether an attack needs the actor to be beside its target. With none, whether its usual one does.
    pub fn is_melee(&self, actor: Id, attack: Option<usize>) -> bool {
        let attack = attack.or(self.playbook.usual_attack(self.roster, actor));
        attack.is_some_and(|attack| self.kind(actor).model.attacks[attack].is_melee)
    }

    fn is_kept_to_the_front(&self, actor: Id, is_melee: bool) -> bool {
        is_melee
            && self.fighter(actor).is_held
            && !self
                .position
                .line(self.roster.side(actor).other())
                .front
                .is_empty()
    }

    fn has_charmed(&self, foe: Id, actor: Id) -> bool {
        self.causes(actor, Condition::Charmed)
            .any(|mark| mark.source == foe)
    }

    /// Ascending.
    pub fn in_reach(&self, actor: Id, is_melee: bool) -> Cow<'_, [Id]> {
        let line = self.position.line(self.roster.side(actor).other());
        let foes = if self.is_kept_to_the_front(actor, is_melee) {
            &line.front
        } else {
            &line.targets
        };
        match self.fighter(actor).conditions.has(Condition::Charmed) {
            true => foes
                .iter()
                .copied()
                .filter(|&foe| !self.has_charmed(foe, actor))
                .collect(),
            false => foes.into(),
        }
    }

    pub fn can_reach(&self, actor: Id, foe: Id, is_melee: bool) -> bool {
        let is_behind =
            self.kind(foe).stats.rank == Rank::Back && self.is_kept_to_the_front(actor, is_melee);
        self.is_target(foe) && !is_behind && !self.has_charmed(foe, actor)
    }

    /// Whether a blow would free a creature from something.
    pub fn is_spellbound(&self, id: Id) -> bool {
        let fighter = self.fighter(id);
        fighter.conditions.incapacitate()
            && fighter
                .marks
                .iter()
                .any(|mark| self.counter_of(mark).on_damage.is_some())
    }

    /// The foes that are not spellbound, if there are any.
    pub fn awake<'f>(&self, foes: Cow<'f, [Id]>) -> Cow<'f, [Id]> {
        let line = self.position.line(self.roster.side(foes[0]));
        if line.able == line.standing || foes.iter().all(|&foe| self.is_spellbound(foe)) {
            return foes;
        }
        foes.iter()
            .copied()
            .filter(|&foe| !self.is_spellbound(foe))
            .collect()
    }

    /// The most foes that an attack reaches now.
    pub fn area_of(&self, actor: Id, attack: usize) -> usize {
        let attack = &self.kind(actor).model.attacks[attack];
        let standing = self
            .position
            .line(self.roster.side(actor).other())
            .targets
            .len();
        let room = if attack.is_by_size {
            self.roster.spread.of(standing)
        } else {
            standing
        };
        room.min(attack.area as usize).max(1)
    }

    /// Whether an area can affect a further foe, as it does its first.
    pub fn may_catch(&self, actor: Id, attack: usize, foe: Id) -> bool {
        let kind = self.kind(actor);
        kind.gates[attack].is_none_or(|rule| self.suits(&Scene::free(actor, Some(foe)), rule))
    }

    /// Whether a rule of the actor's own choosing can be aimed at a foe.
    pub fn can_aim(&self, actor: Id, rule: usize, foe: Option<Id>) -> bool {
        let reaches = |is_melee| foe.is_some_and(|foe| self.can_reach(actor, foe, is_melee));
        self.kind(actor).needs[rule].is_melee.is_none_or(reaches)
            && self.suits(&Scene::free(actor, foe), rule)
    }
}
