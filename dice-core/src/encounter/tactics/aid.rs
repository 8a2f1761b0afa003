//! Healing and help, and whom to give them to.

use smallvec::SmallVec;

use super::outlook::{Tactician, blend, ramp};
use super::weights::{HEALING_ONESELF, HEALING_SEVERAL, RAISING, TOPPING_UP};
use crate::data::Flags;
use crate::encounter::field::{Errand, Scene};
use crate::encounter::position::Life;
use crate::encounter::roster::Id;
use crate::rules::{Bar, Condition};

/// Creatures, each after what it is worth to help it.
type Chosen = SmallVec<[(f64, Id); 4]>;

/// Help looks no further than so many allies.
const MOST_ALLIES: usize = 24;

/// The `count` best, of those that gain at all.
fn best(all: impl Iterator<Item = (f64, Id)>, count: u32) -> Chosen {
    let mut all: Chosen = all.filter(|(worth, _)| *worth > 0.0).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.truncate(count as usize);
    all
}

impl Tactician<'_> {
    /// What one more hit point is worth to a creature. It is little if it would never have been missed.
    pub(super) fn need(&self, id: Id) -> f64 {
        // In a hard fight anyone may come to take a few hits more.
        let hits = 1.0 + 3.0 * ramp(self.toll(), 0.15, 0.45);
        let coming = self.incoming(id) * self.rounds
            + hits * self.habits_against(id).hit * self.habits(id).softness;
        blend(0.15, 1.0, ramp(coming / self.hp(id).max(1.0), 0.45, 1.3)) * self.price_of_hp(id)
    }

    /// For the creature's own side. Healing that would be lost counts against it.
    pub(super) fn worth_of_healing(&self, id: Id, amount: f64) -> f64 {
        let fighter = self.field.fighter(id);
        let missing = f64::from(self.field.most_hp(id) - self.field.hp.of(id));
        let healed = amount.min(missing);
        let failures = match fighter.life {
            _ if fighter.barred.has(Bar::Healing) || healed <= 0.0 => return 0.0,
            Life::Absent | Life::Dead => return 0.0,
            Life::Up => {
                let lost = (amount - healed) * 0.9 * ramp(self.rounds, 1.0, 2.0);
                let weight = if id == self.me { HEALING_ONESELF } else { 1.0 };
                return weight * TOPPING_UP * (healed - lost) * self.need(id);
            }
            Life::Dying { failures, .. } => 1.0 + 2.0 * f64::from(failures),
            Life::Stable => 0.0,
        };
        // It acts again until the next hit or so, it draws that hit, and it does not die.
        let turns = self.rounds.min(1.0 + 2.4 * healed / self.incoming(id));
        let life = 0.15 * failures * f64::from(self.field.most_hp(id));
        RAISING * (turns * self.output(id) + self.habits_against(id).hit + 1.7 * healed + life)
    }

    /// The owner and those listed around it.
    fn allies(&self, owner: Id) -> impl Iterator<Item = Id> {
        let side = self.field.roster.of_side(self.kind(owner).side);
        let first = owner
            .saturating_sub(MOST_ALLIES / 2)
            .min(side.end.saturating_sub(MOST_ALLIES))
            .max(side.start);
        (first..side.end).take(MOST_ALLIES)
    }

    pub fn patients(&self, owner: Id, amount: usize, count: u32, up_to_half: bool) -> Chosen {
        let amount = self.field.playbook.means.of(amount);
        let room = |ally: Id| f64::from(self.field.room_to_heal(ally, up_to_half));
        let hurt = self.allies(owner).filter(|&ally| room(ally) > 0.0);
        let weight = if count > 1 { HEALING_SEVERAL } else { 1.0 };
        // Once it is paid for, even a scratch is worth healing.
        let worth = |ally: Id| match self.field.fighter(ally).life {
            Life::Absent | Life::Dead => 0.0,
            _ if up_to_half => self
                .worth_of_healing(ally, amount.min(room(ally)))
                .max(1e-6),
            _ => self.worth_of_healing(ally, amount).max(1e-6),
        };
        best(hurt.map(|ally| (weight * worth(ally), ally)), count)
    }

    pub fn recipients(
        &self,
        owner: Id,
        (counter, value): (usize, u32),
        count: u32,
        to_self: bool,
        depth: u32,
    ) -> Chosen {
        let foe = self
            .field
            .position
            .line(self.kind(owner).side.other())
            .targets
            .first()
            .copied();
        let lacks = |&ally: &Id| {
            (to_self || ally != owner)
                && self.field.is_target(ally)
                && self.field.mark_on(ally, owner, counter) < value
        };
        let worth = |ally| {
            -self.enmity(owner)
                * self.worth_of_counter(&Scene::free(owner, foe), (counter, value), ally, depth + 1)
        };
        best(
            self.allies(owner)
                .filter(lacks)
                .map(|ally| (worth(ally).max(1e-6), ally)),
            count,
        )
    }

    /// What a mark costs the side of its bearer.
    fn burden(&self, &Errand { bearer, mark }: &Errand) -> f64 {
        self.enmity(bearer)
            * self.worth_of_counter(
                &Scene::free(mark.source, Some(bearer)),
                (mark.counter, mark.count.value),
                bearer,
                1,
            )
    }

    /// Of the foes' marks on the owner's side, the worst that gives one of the conditions, or else is a spell's.
    pub fn worst_ailment(
        &self,
        owner: Id,
        conditions: Option<Flags<Condition>>,
    ) -> Option<(f64, Errand)> {
        let marks = self.allies(owner).flat_map(|bearer| {
            self.field
                .fighter(bearer)
                .marks
                .iter()
                .map(move |&mark| Errand { bearer, mark })
        });
        let is_curable = |Errand { mark, .. }: &Errand| {
            let counter = self.field.counter_of(mark);
            !counter.on_ally
                && conditions.map_or(counter.concentration, |conditions| {
                    counter.conditions.meets(conditions)
                })
        };
        marks
            .filter(is_curable)
            .map(|errand| (self.burden(&errand), errand))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The errand that is worth more than this creature's action, if any is.
    pub fn best_errand(&self, errands: &[Errand]) -> Option<Errand> {
        let gain = |errand @ &Errand { bearer, mark }: &Errand| {
            let burden = self.burden(errand);
            match self
                .field
                .counter_of(&mark)
                .escape
                .filter(|_| bearer == self.me)
            {
                Some(escape) => {
                    let (bonus, has_disadvantage) = self.field.escape_check(bearer, escape);
                    let chance = ramp(f64::from(bonus - escape.dc), -21.0, -1.0);
                    // Whoever holds it with every hit will soon hold it again.
                    let stays_free = if self.field.counter_of(&mark).spell.is_some() {
                        0.65
                    } else {
                        0.4
                    };
                    burden
                        * stays_free
                        * if has_disadvantage {
                            chance * chance
                        } else {
                            chance
                        }
                }
                None => burden.max(self.output(bearer) * self.turns_left(bearer) * 0.75),
            }
        };
        let is_hindered = self.field.fighter(self.me).conditions.hinder();
        let action = self.output(self.me)
            * (1.0 - 0.35 * self.habits(self.me).by_rolls * f64::from(is_hindered));
        let best = errands
            .iter()
            .map(|errand| (gain(errand), *errand))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|(gain, _)| *gain > action)
            .map(|(_, errand)| errand)
    }
}
