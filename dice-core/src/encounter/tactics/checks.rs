//! Choices in the midst of an attack or a save, and answers to what a foe does.

use super::edge::{Edge, Odds, Roll};
use super::outlook::Tactician;
use crate::attack::Blow;
use crate::encounter::dice::Dice;
use crate::encounter::field::Scene;
use crate::encounter::position::{Act, Occasion};
use crate::encounter::roster::Id;
use crate::rules::{AppliesTo, BlowEffect, D20, Effect, Outward, Rule, State, Window};
use crate::{CheckKind, Mode, Outcome, Result, SecondDie};

/// What hangs on a check.
#[derive(Clone, Copy, Default)]
struct Stake {
    /// The mean damage if it lands and if it does not, and the share that a crit adds.
    landed: f64,
    missed: f64,
    crit_share: f64,
    /// The worth of all else that follows if it lands.
    rest: f64,
}

impl Tactician<'_> {
    /// The best of some rules whose target is settled, if any is worth its cost.
    pub fn choose_in_answer(
        &self,
        act: &Act,
        scene: &Scene,
        offered: &[usize],
        dice: &mut Dice,
    ) -> Result<Option<usize>> {
        let state = &act.trail.state;
        let (owner, victim) = match act.occasion {
            Occasion::Guest { lender, victim, .. } if state.saving_rule().is_none() => {
                (lender, Some(victim))
            }
            _ => (act.actor, act.target),
        };
        let check = state
            .d20()
            .zip(victim)
            .map(|(d20, victim)| (d20, victim, self.stake(act, owner, victim)));
        let mut best = (1e-4, None);
        for &index in offered {
            let rule = &self.kind(self.me).model.rules[index];
            let mut worth =
                self.worth(scene, index, 0) - self.cost(index) - self.cost_of_time(act, rule);
            if let Some((d20, victim, stake)) = check {
                worth += match state.window() {
                    Window::DamageSeen => self.worth_of_new_dice(state, rule, victim, dice)?,
                    Window::DamageDealt => 0.0,
                    _ => self.worth_of_edits(d20, index, victim, stake),
                };
            }
            if worth > best.0 {
                best = (worth, Some(index));
            }
        }
        Ok(best.1)
    }

    /// What else the bonus action could still buy this turn.
    fn cost_of_time(&self, act: &Act, rule: &Rule) -> f64 {
        if !rule.is_bonus_action {
            return 0.0;
        }
        let kind = self.kind(self.me);
        let is_rival = |&other: &usize| {
            kind.model.rules[other].is_bonus_action && self.field.can_pay(self.me, other)
        };
        let rivals = kind
            .order
            .rules(AppliesTo::OwnAttacks, Window::Action)
            .filter(is_rival);
        rivals
            .filter_map(|other| Some(self.best_aim(other, act.target)?.0 - self.cost(other)))
            .fold(0.0, f64::max)
    }

    fn stake(&self, act: &Act, owner: Id, victim: Id) -> Stake {
        let state = &act.trail.state;
        let (lent_rule, is_own_save) = match act.occasion {
            Occasion::Guest {
                rule, is_own_save, ..
            } if owner != act.actor || is_own_save => (rule, is_own_save),
            _ => (None, act.is_own_save),
        };
        if let Some(rule) = state.saving_rule().or(lent_rule) {
            let branch =
                |fails| self.worth_of_branch(&Scene::free(owner, Some(victim)), rule, fails, 0);
            return Stake {
                rest: branch(true) - branch(false),
                ..Stake::default()
            };
        }
        let Some(attack) = state.attack.as_ref().filter(|_| !is_own_save) else {
            return Stake {
                rest: self.enmity(victim) * self.stake_of_own_save(victim, act.focus),
                ..Stake::default()
            };
        };
        let index = attack.order.attack;
        let (prospect, matchup) = (
            self.prospect(owner, index, victim, 0),
            self.matchup(owner, index, victim),
        );
        let is_save = matchup.roll.kind == CheckKind::Save;
        let so_far: f64 = attack
            .blow
            .all_parts()
            .map(|part| self.through(part.damage, victim))
            .sum();
        let usual = prospect.landed
            / (1.0 + matchup.crit_share * prospect.odds.crits / prospect.odds.lands.max(0.01));
        let is_to_come = owner != self.me || state.window() < Window::Outcome;
        let landed = so_far.max(usual + prospect.once * f64::from(is_to_come));
        Stake {
            landed,
            missed: prospect.missed,
            crit_share: matchup.crit_share,
            rest: prospect.follow_ups
                / if is_save {
                    self.unresisted(victim)
                } else {
                    1.0
                },
        }
    }

    /// What a save keeps that no foe asked for: a creature's life or its freedom, or else its spell.
    fn stake_of_own_save(&self, id: Id, focus: Option<Id>) -> f64 {
        let fighter = self.field.fighter(id);
        let is_bound = fighter.marks.iter().any(|mark| {
            let counter = self.field.counter_of(mark);
            counter.save_ends.or(counter.escape).is_some()
        });
        if id != self.me || fighter.spell.is_none() || is_bound {
            return self.output(id);
        }
        let first_foe = self.field.position.line(self.side.other()).targets.first();
        self.worth_of_concentration(focus.or(first_foe.copied()))
    }

    /// The odds of a check, from what has been seen of it.
    fn odds(&self, d20: &D20) -> Odds {
        let (check, means) = (&d20.check, &self.field.playbook.means);
        let is_crit = matches!(d20.outcome, Some(Outcome::Crit | Outcome::CriticalFailure));
        let now = Odds {
            lands: d20.lands().into(),
            crits: is_crit.into(),
        };
        let flat = check.flat as f64
            + check
                .bonus_dice
                .iter()
                .map(|&dice| means.bonuses[dice])
                .sum::<f64>();
        let edge = Edge {
            flat,
            keenness: 20u8.saturating_sub(check.crit_range),
            degrees: check.degrees,
            ..Edge::default()
        };
        let roll = Roll {
            kind: d20.judge.kind,
            need: d20.judge.against as f64,
        };
        match (
            check.seen,
            check.second_dice.first(),
            check.bonus_dice.first(),
        ) {
            (None, ..) if d20.outcome.is_none() => roll.odds(&(edge + Edge::of_mode(check.mode()))),
            (Some(_), Some(&second), _) => {
                let fresh = roll.odds(&edge);
                let has_failed = d20.lands() == (roll.kind == CheckKind::Save);
                let may_lose = second == SecondDie::Replace
                    && matches!(check.mode(), Mode::Normal | Mode::Disadvantage);
                if has_failed || may_lose {
                    fresh
                } else {
                    Odds {
                        crits: now
                            .crits
                            .max(fresh.crits * f64::from(!has_failed && d20.lands())),
                        ..now
                    }
                }
            }
            (Some(seen), None, Some(&dice)) => {
                let table = &self.field.roster.lists.bonuses[dice];
                let lands_with = |added: i64| {
                    D20::is_landing(d20.judge.outcome(check, seen.natural, check.flat + added))
                };
                let (least, most) = (table.min(), table.max().min(table.min() + 40));
                Odds {
                    lands: (least..=most).filter(|&added| lands_with(added)).count() as f64
                        / (most - least + 1) as f64,
                    ..now
                }
            }
            _ => now,
        }
    }

    fn worth_at(&self, victim: Id, odds: Odds, stake: Stake) -> f64 {
        let of = |chance: f64, damage: f64| {
            if chance > 0.0 {
                chance * self.worth_of_blow(victim, damage)
            } else {
                0.0
            }
        };
        let crits = odds.crits.min(odds.lands);
        of(odds.lands - crits, stake.landed)
            + of(crits, stake.landed * (1.0 + stake.crit_share))
            + of(1.0 - odds.lands, stake.missed)
            + odds.lands * stake.rest
    }

    /// What a rule's edits to the check and its blow are worth.
    fn worth_of_edits(&self, d20: &D20, index: usize, victim: Id, stake: Stake) -> f64 {
        let (rule, edge) = (
            &self.kind(self.me).model.rules[index],
            &self.profile(self.me).gists[index].edge,
        );
        let before = self.odds(d20);
        let mut after = before;
        if rule.check_effects().next().is_some() {
            let mut edited = d20.clone();
            rule.check_effects().for_each(|effect| edited.edit(effect));
            after = self.odds(&edited);
        }
        let mut edited = stake;
        for effect in &rule.effects[rule.branch(true)] {
            match *effect {
                Effect::Blow(BlowEffect::AddDamage(damage)) => {
                    edited.landed += self.through(damage, victim)
                }
                Effect::Blow(BlowEffect::AddWeaponDice(_)) => edited.landed += edge.damage,
                Effect::Blow(BlowEffect::DamageShare(ref share)) => {
                    (edited.landed, edited.missed) =
                        (stake.landed * share.to_f64(), stake.landed * share.to_f64())
                }
                Effect::Outward(Outward::Absorb(amount)) => {
                    edited.landed -= self.field.playbook.means.of(amount)
                }
                Effect::ForgoAttack => edited = Stake::default(),
                _ => {}
            }
        }
        (edited.landed, edited.missed) = (
            edited.landed * (1.0 + edge.growth),
            edited.missed * (1.0 + edge.growth),
        );
        // Damage that costs nothing is never declined, though the mean blow would fell the target.
        let surplus = 1e-3 * self.enmity(victim) * (edited.landed - stake.landed) * after.lands;
        self.worth_at(victim, after, edited) - self.worth_at(victim, before, stake) + surplus
    }

    /// The same once the damage dice are on the table.
    fn worth_of_new_dice(
        &self,
        state: &State,
        rule: &Rule,
        victim: Id,
        dice: &mut Dice,
    ) -> Result<f64> {
        let mut attack = state.attack().clone();
        attack.blow.target = self.field.roster.members[victim].kind;
        let before = dice.harm(&attack.blow.as_dealt())?.mean;
        rule.blow_effects()
            .for_each(|effect| attack.edit_blow(effect));
        let blow: Blow = match attack.rerolls == Default::default() {
            true => attack.blow,
            false => Blow::clone(&*dice.best_reroll(&attack.blow, attack.rerolls)?),
        };
        let after = dice.harm(&blow.as_dealt())?.mean;
        Ok(if before >= self.hp(victim) {
            0.0
        } else {
            self.worth_of_blow(victim, after) - self.worth_of_blow(victim, before)
        })
    }
}
