//! What attacks are worth.

use smallvec::SmallVec;

use super::edge::{Edge, Odds};
use super::outlook::{Tactician, ramp};
use super::strike::Matchup;
use super::weights::AREA;
use crate::encounter::field::Scene;
use crate::encounter::roster::Id;
use crate::rules::Condition;
use crate::{Ability, CheckKind};

/// The spread of a damage roll, as a share of its mean.
const SPREAD: f64 = 0.25;

/// One attack at one foe.
pub(super) struct Prospect {
    pub odds: Odds,
    /// The mean damage if it lands, and if it does not.
    pub landed: f64,
    pub missed: f64,
    /// The damage that only one hit of the turn adds.
    pub once: f64,
    /// The worth of what else follows if it lands.
    pub follow_ups: f64,
}

/// The attacks of one option, which are priced together since they share a target's hit points.
pub(super) struct Volley<'t, 'a> {
    tactician: &'t Tactician<'a>,
    scene: &'t Scene<'t>,
    depth: u32,
    /// Those at the one target, each with how often it is made.
    singles: SmallVec<[(Prospect, f64); 2]>,
    areas: f64,
}

impl Volley<'_, '_> {
    pub fn add(&mut self, attack: usize, count: u32) {
        let (tactician, owner) = (self.tactician, self.scene.actor);
        let reach = tactician.field.area_of(owner, attack);
        if reach > 1 {
            self.areas +=
                f64::from(count) * tactician.worth_of_area(owner, attack, reach, self.depth);
        } else if let Some(target) = self.scene.target {
            self.singles.push((
                tactician.prospect(owner, attack, target, self.depth),
                count.into(),
            ));
        }
    }

    pub fn worth(&self) -> f64 {
        let (tactician, Some(target)) = (self.tactician, self.scene.target) else {
            return self.areas;
        };
        let singles = match &self.singles[..] {
            [] => return self.areas,
            [(only, count)] if *count == 1.0 => {
                return self.areas + tactician.worth_of_prospect(only, target);
            }
            several => several,
        };
        let hp = tactician.hp(target);
        let (mut damage, mut once, mut follow_ups, mut all_miss, mut count) =
            (0.0, 0.0f64, 0.0, 1.0, 0.0);
        for (prospect, times) in singles {
            let (lands, misses) = (
                prospect.odds.lands,
                (1.0 - prospect.odds.lands).powi(*times as i32),
            );
            damage +=
                times * (lands * prospect.landed.min(hp + 1.0) + (1.0 - lands) * prospect.missed);
            follow_ups += (1.0 - misses) * prospect.follow_ups;
            (once, all_miss, count) = (once.max(prospect.once), all_miss * misses, count + times);
        }
        // What the target cannot take goes to the next, if there is one.
        let lands = (1.0 - all_miss).max(0.01);
        let damage = damage / lands + once;
        let foes = tactician
            .field
            .position
            .line(tactician.kind(target).side)
            .targets
            .len() as f64;
        let victims = (damage / hp.max(1.0)).clamp(1.0, count.min(foes).max(1.0));
        self.areas
            + follow_ups
            + lands * victims * tactician.worth_of_blow(target, damage / victims)
    }
}

impl<'a> Tactician<'a> {
    pub(super) fn volley<'t>(&'t self, scene: &'t Scene<'t>, depth: u32) -> Volley<'t, 'a> {
        Volley {
            tactician: self,
            scene,
            depth,
            singles: SmallVec::new(),
            areas: 0.0,
        }
    }

    /// The worth of a damage roll of this mean.
    pub(super) fn worth_of_blow(&self, target: Id, damage: f64) -> f64 {
        if damage <= 0.0 {
            return 0.0;
        }
        let hp = self.hp(target);
        let spread = SPREAD * damage + 0.5;
        let fells = ramp(damage, hp - 0.5 - spread, hp - 0.5 + spread);
        let taken = if fells < 1.0 {
            damage - fells * fells * spread
        } else {
            hp
        };
        let mut worth = taken.min(hp) * self.price_of_hp(target);
        if fells > 0.0 {
            worth += fells * self.price_of_fall(target);
        }
        let fighter = self.field.fighter(target);
        if fighter.spell.is_some() {
            worth += (0.25 + 0.75 * fells) * 0.25 * self.output(target);
        }
        if !fighter.marks.is_empty() && self.field.is_spellbound(target) {
            worth -= (1.0 - fells) * self.cost_of_waking(target);
        }
        self.enmity(target) * worth
    }

    /// What its conditions do to a creature's save.
    pub(super) fn edge_of_save(&self, id: Id, ability: Option<Ability>) -> Edge {
        let conditions = self.field.fighter(id).conditions;
        let is_bodily = matches!(ability, Some(Ability::Str | Ability::Dex));
        Edge {
            flat: if is_bodily && conditions.fail_bodily_saves() {
                -40.0
            } else {
                0.0
            },
            disadvantage: ability == Some(Ability::Dex) && conditions.has(Condition::Restrained),
            ..Edge::default()
        }
    }

    pub(super) fn matchup(&self, owner: Id, attack: usize, target: Id) -> &'a Matchup {
        let (roster, members) = (self.field.roster, &self.field.roster.members);
        &self
            .field
            .playbook
            .matchups(roster, members[owner].kind, members[target].kind)[attack]
    }

    pub(super) fn prospect(&self, owner: Id, attack: usize, target: Id, depth: u32) -> Prospect {
        let (field, model, profile) = (self.field, &self.kind(owner).model, self.profile(owner));
        let (own, strike, matchup) = (
            &model.attacks[attack],
            &profile.strikes[attack],
            self.matchup(owner, attack, target),
        );
        let scene = Scene::free(owner, Some(target));
        let applies = |rule: usize| field.can_pay(owner, rule) && field.suits(&scene, rule);

        let mut edge = match matchup.roll.kind {
            CheckKind::Attack => Edge::of_modes(field.edges(owner, target, own.is_ranged)),
            _ => self.edge_of_save(target, model.challenges[own.challenge].ability),
        };
        if matchup.roll.kind == CheckKind::Attack
            && !own.is_ranged
            && field.fighter(target).conditions.make_crits()
        {
            edge.growth = matchup.crit_share;
        }
        let mut once = 0.0;
        for rider in strike.riders.iter().filter(|rider| applies(rider.rule)) {
            let more = profile.gists[rider.rule].edge;
            once += more.damage * f64::from(rider.is_once);
            edge = edge
                + Edge {
                    damage: more.damage * f64::from(!rider.is_once),
                    ..more
                };
        }
        let (odds, mut landed, mut missed) = matchup.under(strike, edge);
        let mends = self
            .regeneration(target)
            .filter(|_| !matchup.stops_regeneration);
        if let Some(amount) = mends.filter(|_| own.area > 1 && landed < self.hp(target)) {
            // An area's wounds are spread too thin to be followed up before they close.
            (landed, missed) = ((landed - amount).max(0.0), (missed - amount).max(0.0));
        }

        let mut follow_ups = 0.0;
        if landed < self.hp(target) {
            for &rule in strike.follow_ups.iter().filter(|&&rule| applies(rule)) {
                let worth = self.worth(&scene, rule, depth + 1);
                let is_declined =
                    model.rules[rule].is_optional() && worth * self.enmity(owner) > 0.0;
                follow_ups += if is_declined { 0.0 } else { worth };
            }
        }
        if follow_ups != 0.0 && matchup.roll.kind == CheckKind::Save {
            follow_ups *= self.unresisted(target);
        }
        if matchup.stops_regeneration {
            // Half the damage stops it too.
            let share = if missed > 0.0 {
                odds.lands.max(0.05)
            } else {
                1.0
            };
            follow_ups += self.worth_of_stopping_regeneration(target) / share;
        }
        Prospect {
            odds,
            landed,
            missed,
            once,
            follow_ups,
        }
    }

    /// What a creature regains as its next turn starts, unless some types of damage stop that first.
    fn regeneration(&self, id: Id) -> Option<f64> {
        let own = self.profile(id).regeneration.as_ref()?;
        self.field.can_pay(id, own.rule).then_some(own.amount)
    }

    fn worth_of_stopping_regeneration(&self, id: Id) -> f64 {
        let Some(amount) = self.regeneration(id) else {
            return 0.0;
        };
        let mut worth = amount * self.price_of_hp(id);
        if self.kind(id).stats.lingers {
            // Or else it gets up again.
            let falls_soon = 1.0 - ramp(self.hp(id) / self.threat_against(id), 0.5, 1.5);
            worth += falls_soon * self.output(id);
        }
        self.enmity(id) * worth
    }

    pub(super) fn worth_of_prospect(&self, prospect: &Prospect, target: Id) -> f64 {
        let landed =
            self.worth_of_blow(target, prospect.landed + prospect.once) + prospect.follow_ups;
        prospect.odds.lands * landed
            + (1.0 - prospect.odds.lands) * self.worth_of_blow(target, prospect.missed)
    }

    pub(super) fn worth_of_attack(&self, owner: Id, attack: usize, target: Id, depth: u32) -> f64 {
        self.worth_of_prospect(&self.prospect(owner, attack, target, depth), target)
    }

    /// If it is placed as well as its owner can.
    fn worth_of_area(&self, owner: Id, attack: usize, reach: usize, depth: u32) -> f64 {
        let for_owner = -self.enmity(owner);
        let other_crowd;
        let crowd = match for_owner > 0.0 {
            true => self.crowd(),
            false => {
                other_crowd = self.crowd_of(self.side);
                &other_crowd
            }
        };
        let caught = crowd
            .iter()
            .filter(|group| self.field.may_catch(owner, attack, group.id));
        let mut worths: SmallVec<[(f64, usize); 8]> = caught
            .map(|group| {
                (
                    for_owner * self.worth_of_attack(owner, attack, group.id, depth),
                    group.count,
                )
            })
            .collect();
        worths.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut left, mut sum) = (reach, 0.0);
        for (worth, count) in worths.into_iter().filter(|(worth, _)| *worth > 0.0) {
            sum += worth * count.min(left) as f64;
            left -= count.min(left);
        }
        AREA * for_owner * sum
    }
}
