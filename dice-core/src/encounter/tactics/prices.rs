//! What a rule is worth to the side that is choosing, and what its cost is.

use super::basics::is_time;
use super::outlook::{Tactician, ramp};
use super::strike::roll_of;
use crate::encounter::field::Scene;
use crate::encounter::keys::Side;
use crate::encounter::position::Occasion;
use crate::encounter::roster::Id;
use crate::rules::{Effect, Grant, Outward, Period};

/// Effects that come of effects are followed this far.
pub(super) const DEEPEST: u32 = 3;

/// The share of its worth that a resource costs even in the day's last fight, so that of two ways the cheaper wins.
const LEAST_THRIFT: f64 = 0.03;
/// The same when the fight is as good as won. Nobody throws a fireball at the last goblin.
const MOST_THRIFT: f64 = 0.6;

/// A scarce resource costs this share of its best use, unless it is spent on the turn's action,
/// which is itself that use more often than not.
const WASTE: f64 = 1.0;
const WASTE_OF_AN_ACTION: f64 = 0.18;

/// The share of its best use that a resource is worth in a later fight as hard as this one.
const RESERVE: f64 = 0.7;
/// However much worse the day's later fights are, a resource costs no more than this.
const MOST_RESERVE: f64 = 1.5;

impl Tactician<'_> {
    /// The worth of all that a rule does, but for its edits to a check and a blow.
    pub(super) fn worth(&self, scene: &Scene, index: usize, depth: u32) -> f64 {
        let kind = self.kind(scene.actor);
        let rule = &kind.model.rules[index];
        if depth > DEEPEST || !self.profile(scene.actor).gists[index].has_deeds {
            return 0.0;
        }
        let mut chance = if rule.chance.denominator().is_one() {
            f64::from(!rule.chance.is_zero())
        } else {
            rule.chance.to_f64()
        };
        if let (Some(challenge), Some(target)) = (rule.save, scene.target) {
            let (roll, edge) = roll_of(
                &kind.model.challenges[challenge],
                &self.kind(target).stats,
                &self.field.playbook.means,
            );
            chance *= roll
                .odds(&(edge + self.edge_of_save(target, kind.model.challenges[challenge].ability)))
                .lands
                * self.unresisted(target);
        }
        let otherwise = if rule.otherwise > 0 {
            (1.0 - chance) * self.worth_of_branch(scene, index, false, depth)
        } else {
            0.0
        };
        chance * self.worth_of_branch(scene, index, true, depth) + otherwise
    }

    /// How much a failed save counts for, if Legendary Resistance can undo it.
    pub(super) fn unresisted(&self, id: Id) -> f64 {
        let left = self
            .kind(id)
            .resistance
            .map_or(0, |counter| self.field.fighter(id).counters[counter].value);
        if left == 0 {
            1.0
        } else {
            0.5 / f64::from(1 + left)
        }
    }

    pub(super) fn worth_of_branch(
        &self,
        scene: &Scene,
        index: usize,
        succeeds: bool,
        depth: u32,
    ) -> f64 {
        let (owner, kind) = (scene.actor, self.kind(scene.actor));
        let rule = &kind.model.rules[index];
        let mut volley = self.volley(scene, depth);
        let mut worth = 0.0;
        for effect in &rule.effects[rule.branch(succeeds)] {
            worth += match *effect {
                Effect::Attack {
                    ref grant,
                    count,
                    other_target,
                    ..
                } => {
                    let has_other = self.field.position.line(kind.side.other()).targets.len() > 1;
                    let attack = match grant {
                        Grant::Named(attack) => Some(*attack),
                        Grant::FirstPayable(all) => all.first().map(|(attack, _)| *attack),
                        Grant::Present => self.profile(owner).usual_attack,
                    };
                    attack
                        .filter(|_| has_other || !other_target)
                        .into_iter()
                        .for_each(|attack| volley.add(attack, count));
                    0.0
                }
                Effect::Set(counter, value) => {
                    self.worth_of_change(scene, counter, |_| value, depth)
                }
                Effect::Add(counter, amount) => self.worth_of_change(
                    scene,
                    counter,
                    |now| now.saturating_add_signed(amount),
                    depth,
                ),
                Effect::AnotherTurn => -self.enmity(owner) * self.output(owner),
                Effect::Deal(damage) => scene.target.map_or(0.0, |target| {
                    self.worth_of_blow(target, self.through(damage, target))
                }),
                Effect::Outward(deed) => self.worth_of_deed(scene, deed, depth),
                Effect::EndAttacks | Effect::ForgoAttack | Effect::Check(_) | Effect::Blow(_) => {
                    0.0
                }
            };
        }
        worth + volley.worth()
    }

    pub(super) fn through(&self, damage: usize, target: Id) -> f64 {
        self.field.playbook.through(
            self.field.roster,
            damage,
            self.field.roster.members[target].kind,
        )
    }

    fn worth_of_deed(&self, scene: &Scene, deed: Outward, depth: u32) -> f64 {
        let (owner, means) = (scene.actor, &self.field.playbook.means);
        let for_owner = -self.enmity(owner);
        let sum = |all: &[(f64, Id)]| all.iter().map(|(worth, _)| worth).sum::<f64>();
        let share_of_a_hit = |percent: u32| self.habits(owner).hit * f64::from(percent) / 100.0;
        match deed {
            Outward::Heal(amount) => for_owner * self.worth_of_healing(owner, means.of(amount)),
            Outward::HealAllies {
                amount,
                count,
                up_to_half,
            } => for_owner * sum(&self.patients(owner, amount, count, up_to_half)),
            Outward::TemporaryHp(amount) => {
                let more = means.of(amount) - f64::from(self.field.fighter(owner).temporary_hp);
                for_owner * more.max(0.0) * self.need(owner)
            }
            Outward::Give {
                counter,
                value,
                count,
                to_self,
            } => for_owner * sum(&self.recipients(owner, (counter, value), count, to_self, depth)),
            Outward::Leech(percent) => {
                for_owner
                    * self
                        .worth_of_healing(owner, share_of_a_hit(percent))
                        .max(0.0)
            }
            Outward::Drain(percent) => scene.target.map_or(0.0, |target| {
                0.2 * self.worth_of_blow(target, share_of_a_hit(percent))
            }),
            Outward::Fell { .. } => scene
                .target
                .filter(|&target| self.field.is_target(target))
                .map_or(0.0, |target| {
                    self.worth_of_blow(target, 10.0 * self.hp(target))
                }),
            Outward::StayUp { hp, .. } => {
                // A ward that is cast beforehand may never be needed.
                let chance = if depth > 0 { 0.5 } else { 1.0 };
                for_owner * chance * (2.0 * self.price_of_fall(owner) + f64::from(hp))
            }
            Outward::CounterSpell => match (scene.occasion, scene.target) {
                (&Occasion::Spell { rule, at }, Some(caster)) => {
                    -self.worth(&Scene::free(caster, at), rule, depth + 1)
                }
                _ => 0.0,
            },
            Outward::Cure(conditions) => {
                for_owner
                    * self
                        .worst_ailment(owner, conditions)
                        .map_or(0.0, |(burden, _)| burden)
            }
            // The check under way knows what there is to absorb.
            Outward::Absorb(_) | Outward::Stabilise => 0.0,
        }
    }

    /// What this creature gives up of its resources by using a rule.
    pub(super) fn cost(&self, index: usize) -> f64 {
        let (kind, habits) = (self.kind(self.me), self.habits(self.me));
        let rule = &kind.model.rules[index];
        if !self.profile(self.me).gists[index].is_costly {
            return 0.0;
        }
        let waste = if kind.takes_action(rule) {
            WASTE_OF_AN_ACTION
        } else {
            WASTE
        };
        let thrift = LEAST_THRIFT + (MOST_THRIFT - LEAST_THRIFT) * self.calm;
        let chances = self.turns_left(self.me)
            * if rule.window.is_in_attack() {
                habits.rolls.clamp(1.0, 2.0)
            } else {
                1.0
            };
        let counters = &self.field.fighter(self.me).counters;
        let of = |&(counter, amount): &(usize, u32)| {
            let (damage, saved) = habits.uses[counter];
            let left: u32 = habits.betters[counter]
                .iter()
                .map(|&other| counters[other].value)
                .sum();
            let after = f64::from(left.saturating_sub(amount)) / f64::from(amount.max(1));
            let is_for_bosses = kind.resistance == Some(counter);
            let scarcity = if is_for_bosses {
                ramp(self.rounds, 0.5, 1.5)
            } else {
                ramp(chances - after, 1.0, 2.0)
            };
            let has_later_fights = self.field.playbook.later[1].turns > 0.0;
            let share = (waste * scarcity).max(thrift).max(if has_later_fights {
                self.reserve(counter, after)
            } else {
                0.0
            });
            f64::from(amount) * (damage * self.rate).max(saved) * share
        };
        let lasts = |(counter, _): &&(usize, u32)| !is_time(kind.counter(*counter));
        rule.cost.iter().filter(lasts).map(of).sum()
    }

    /// The share of its best use that a resource is worth in the fights still to come, if so many uses would be left.
    fn reserve(&self, counter: usize, left: f64) -> f64 {
        let (own, [before_short_rest, before_long_rest]) = (
            self.kind(self.me).counter(counter),
            self.field.playbook.later,
        );
        let later = match own.reset {
            _ if self.side == Side::Enemies => return 0.0,
            Period::ShortRest => before_short_rest,
            Period::Day if left + f64::from(own.regain) >= f64::from(own.start) => {
                before_short_rest
            }
            Period::Day => before_long_rest,
            _ => return 0.0,
        };
        // Nothing is saved for a fight that the party will not live to see.
        let hope = 1.0 - ramp(self.toll(), 0.4, 0.8);
        hope * ramp(later.turns - left, -1.0, 1.0)
            * (RESERVE * later.danger / self.rate).min(MOST_RESERVE)
    }
}
