//! What a creature's guards come to, against one target or another.

use super::Field;
use crate::Rank;
use crate::data::Flags;
use crate::encounter::needs::Bounds;
use crate::encounter::position::{Mark, Occasion};
use crate::encounter::roster::Id;
use crate::notation::terms::covers;
use crate::rules::{Condition, Fact};

/// Whose rules are asking, and about whom.
#[derive(Clone, Copy)]
pub(in crate::encounter) struct Scene<'a> {
    pub actor: Id,
    pub target: Option<Id>,
    pub occasion: &'a Occasion,
    /// The conditions that the save under way is against.
    pub threatens: Flags<Condition>,
}

impl Scene<'_> {
    pub fn free(actor: Id, target: Option<Id>) -> Self {
        Self {
            actor,
            target,
            occasion: &Occasion::Free,
            threatens: Flags::EMPTY,
        }
    }
}

impl Field<'_> {
    /// Whom a mark of the actor's is on, if it is set now.
    pub fn bearer(&self, scene: &Scene, counter: usize) -> Option<Id> {
        let is_ally = |target: &Id| self.roster.side(*target) == self.roster.side(scene.actor);
        match scene.occasion {
            _ if !self.kind(scene.actor).counter(counter).on_ally => {
                scene.target.filter(|target| !is_ally(target))
            }
            Occasion::Bearing | Occasion::Guest { .. } => {
                scene.target.filter(is_ally).or(Some(scene.actor))
            }
            _ => Some(scene.actor),
        }
    }

    /// The marks that the actor's rules see as its counters.
    pub fn marks_in_play(&self, scene: &Scene) -> impl Iterator<Item = Mark> {
        let bearers = std::iter::once(scene.actor)
            .chain(scene.target.filter(|&target| target != scene.actor));
        bearers.flat_map(move |bearer| {
            let is_in_play = move |mark: &Mark| {
                mark.source == scene.actor && self.bearer(scene, mark.counter) == Some(bearer)
            };
            self.fighter(bearer)
                .marks
                .iter()
                .copied()
                .filter(is_in_play)
        })
    }

    /// The value of a mark of the source's on a creature.
    pub fn mark_on(&self, bearer: Id, source: Id, counter: usize) -> u32 {
        let found = self
            .fighter(bearer)
            .marks
            .iter()
            .find(|mark| (mark.source, mark.counter) == (source, counter));
        found.map_or(self.kind(source).counter(counter).start, |mark| {
            mark.count.value
        })
    }

    pub fn value_of(&self, scene: &Scene, counter: usize) -> u32 {
        let bearer = self
            .kind(scene.actor)
            .counter(counter)
            .is_mark
            .then(|| self.bearer(scene, counter));
        match bearer.flatten() {
            Some(bearer) => self.mark_on(bearer, scene.actor, counter),
            None => self.fighter(scene.actor).counters[counter].value,
        }
    }

    /// Whether the actor's own counters allow a rule, whatever its target.
    #[inline]
    pub fn can_pay(&self, actor: Id, rule: usize) -> bool {
        let (needs, fighter) = (&self.kind(actor).needs[rule], self.fighter(actor));
        let is_met = |bounds: &Bounds| bounds.allow(fighter.counters[bounds.counter()].value);
        needs.own.iter().all(is_met) && !needs.uses.meets(fighter.barred)
    }

    /// Whether the marks and the facts allow it.
    #[inline]
    pub fn suits(&self, scene: &Scene, rule: usize) -> bool {
        let kind = self.kind(scene.actor);
        let needs = &kind.needs[rule];
        let is_met = |bounds: &Bounds| bounds.allow(self.value_of(scene, bounds.counter()));
        let facts = || kind.model.rules[rule].guard.facts.iter();
        (!needs.has_facts || facts().all(|fact| self.holds(scene, fact)))
            && needs.marks.iter().all(is_met)
    }

    pub fn holds(&self, scene: &Scene, fact: &Fact) -> bool {
        let (actor, side) = (scene.actor, self.roster.side(scene.actor));
        // In another's attack, "the target" is the one who is attacked.
        let subject = match *scene.occasion {
            Occasion::Guest { victim, .. } => Some(victim),
            _ => scene.target,
        };
        let wound = match scene.occasion {
            Occasion::Wounded(wound) => Some(wound),
            _ => None,
        };
        match *fact {
            Fact::TargetType(..) | Fact::TargetSizeAtMost(_) => subject.is_some_and(|id| {
                let foe = &self.kind(id).stats.foe;
                fact.holds_of(foe.kind, foe.size) == Some(true)
            }),
            Fact::TargetHas(conditions, wanted) => {
                subject.is_some_and(|id| self.fighter(id).conditions.meets(conditions) == wanted)
            }
            Fact::TargetHp(ref range) => subject.is_some_and(|id| range.contains(&self.hp.of(id))),
            Fact::TargetHurt(wanted) => {
                subject.is_some_and(|id| (self.hp.of(id) < self.most_hp(id)) == wanted)
            }
            Fact::TargetBloodied(wanted) => {
                subject.is_some_and(|id| (self.hp.of(id) <= self.most_hp(id) / 2) == wanted)
            }
            Fact::TargetNear(wanted) => scene
                .target
                .is_some_and(|id| (self.kind(id).stats.rank == Rank::Front) == wanted),
            Fact::Bloodied(wanted) => (self.hp.of(actor) <= self.most_hp(actor) / 2) == wanted,
            Fact::AllyNear(wanted) => {
                let is_beside = |id: Id| {
                    id != actor
                        && self.roster.side(id) == side
                        && self.kind(id).stats.rank == self.kind(actor).stats.rank
                };
                subject.is_some_and(is_beside) == wanted
            }
            Fact::Allies(least) => {
                let is_able = !self.fighter(actor).conditions.incapacitate();
                self.position.line(side).able - usize::from(is_able) >= least as usize
            }
            Fact::Foes(least) => self.position.line(side.other()).targets.len() >= least as usize,
            Fact::Unclaimed(counter) => !self
                .marks_of(actor)
                .any(|(bearer, mark)| mark.counter == counter && self.is_target(bearer)),
            Fact::Against(conditions) => scene.threatens.meets(conditions),
            Fact::SpellLevelAtMost(most) => match (scene.occasion, scene.target) {
                (&Occasion::Spell { rule, .. }, Some(caster)) => {
                    self.kind(caster).model.rules[rule].spell_level <= Some(most)
                }
                _ => false,
            },
            Fact::WoundType(ref names, wanted) => {
                let is_named = |kind: &str| names.iter().any(|name| covers(name, kind));
                wound.is_some_and(|wound| wound.types.iter().any(|kind| is_named(kind)) == wanted)
            }
            Fact::WoundAtLeast(least) => wound.is_some_and(|wound| wound.amount >= least),
            Fact::WoundIsCrit(wanted) => wound.is_some_and(|wound| wound.is_crit == wanted),
        }
    }
}
