//! What a rule is worth to the side that is choosing.

use super::outlook::Tactician;
use super::strike::roll_of;
use super::weights::TEMPORARY_HP;
use crate::encounter::field::Scene;
use crate::encounter::position::Occasion;
use crate::encounter::roster::Id;
use crate::rules::{Effect, Grant, Outward, Window};

/// Effects that come of effects are followed this far.
pub(super) const DEEPEST: u32 = 3;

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
                // A later turn is lost, if the fight lasts until then.
                Effect::EndAttacks if rule.window == Window::TurnStart => {
                    0.5 * self.enmity(owner) * self.output(owner)
                }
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
                for_owner * TEMPORARY_HP * more.max(0.0) * self.need(owner)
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
                    let harm = -self.worth(&Scene::free(caster, at), rule, depth + 1);
                    match self.profile(caster).gists[rule].is_costly {
                        true => harm,
                        // It is simply cast again on the next turn.
                        false => harm.min(self.output(caster)),
                    }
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
}
