//! [`Camp`]: the party between two fights.

use super::keys::Rest;
use crate::Result;
use crate::encounter::dice::Dice;
use crate::encounter::fight::Fight;
use crate::encounter::keys::Side;
use crate::encounter::kind::Kind;
use crate::encounter::luck::{Draw, Luck};
use crate::encounter::position::{Life, Position};
use crate::encounter::roster::{Id, Roster};
use crate::encounter::tactics::Playbook;
use crate::rules::{AppliesTo, Counter, Effect, Outward, Period, Rule, Window};

/// Nobody is left to walk into a fight with less than one part in so many of their hit points.
const BADLY_HURT: u32 = 3;
/// No healer goes on for longer than this.
const MOST_HEALINGS: usize = 40;

/// What a member of the party takes from one fight to the next.
#[derive(Clone)]
pub(super) struct Traveller {
    pub is_dead: bool,
    pub hp: u32,
    drained: u32,
    temporary_hp: u32,
    /// By counter. Only those that outlast a fight matter.
    pub values: Vec<u32>,
    /// By kind of die.
    pub hit_dice: Vec<u32>,
}

fn outlasts_a_fight(counter: &Counter) -> bool {
    !counter.is_mark && matches!(counter.reset, Period::ShortRest | Period::Day)
}

impl Traveller {
    fn fresh(kind: &Kind) -> Self {
        Self {
            is_dead: false,
            hp: kind.most_hp,
            drained: 0,
            temporary_hp: 0,
            values: kind
                .model
                .counters
                .iter()
                .map(|(_, counter)| counter.start)
                .collect(),
            hit_dice: kind
                .stats
                .hit_dice
                .iter()
                .map(|(_, count)| *count)
                .collect(),
        }
    }

    /// Whether a rule's bounds on counters hold, and its cost can be paid.
    fn can_use(&self, rule: &Rule) -> bool {
        rule.guard
            .counters
            .iter()
            .all(|(counter, allowed)| allowed.contains(&self.values[*counter]))
            && rule
                .cost
                .iter()
                .all(|&(counter, amount)| self.values[counter] >= amount)
    }
}

/// A rule by which one member can heal outside a fight.
struct Remedy<'a> {
    healer: Id,
    rule: &'a Rule,
    amount: usize,
    reaches_allies: bool,
}

pub(super) struct Camp<'a> {
    roster: &'a Roster,
    pub party: Vec<Traveller>,
    /// The weakest first, so that great spells are kept for fights.
    remedies: Vec<Remedy<'a>>,
    /// By member and kind of die, what one heals and its mean.
    hit_dice: Vec<Vec<(Draw<i64>, f64)>>,
    /// By member and counter, what has been spent here since the day began.
    pub spent: Vec<Vec<u32>>,
}

impl<'a> Camp<'a> {
    /// Any of the day's fights will do, since all have the same party.
    pub fn new(roster: &'a Roster, playbook: &Playbook) -> Self {
        let ids = || roster.of_side(Side::Party);
        let mut remedies = Vec::new();
        for healer in ids() {
            let is_at_leisure = |rule: &&Rule| {
                rule.is_optional()
                    && rule.applies_to == AppliesTo::OwnAttacks
                    && matches!(rule.window, Window::Action | Window::TurnStart)
            };
            for rule in roster.kind(healer).model.rules.iter().filter(is_at_leisure) {
                remedies.extend(rule.outward().find_map(|deed| match deed {
                    Outward::Heal(amount) => Some(Remedy {
                        healer,
                        rule,
                        amount,
                        reaches_allies: false,
                    }),
                    Outward::HealAllies {
                        amount,
                        up_to_half: false,
                        ..
                    } => Some(Remedy {
                        healer,
                        rule,
                        amount,
                        reaches_allies: true,
                    }),
                    _ => None,
                }));
            }
        }
        remedies.sort_by_key(|remedy| {
            (
                remedy.rule.spell_level,
                -playbook.mean_of(remedy.amount) as i64,
            )
        });
        let dice_of = |id| {
            Vec::from_iter(
                roster
                    .kind(id)
                    .stats
                    .hit_dice
                    .iter()
                    .map(|(table, _)| (table.into(), table.mean().to_f64())),
            )
        };
        let mut camp = Self {
            roster,
            party: Vec::new(),
            remedies,
            hit_dice: ids().map(dice_of).collect(),
            spent: Vec::new(),
        };
        camp.start_day();
        camp
    }

    pub fn start_day(&mut self) {
        let kinds = self
            .roster
            .of_side(Side::Party)
            .map(|id| self.roster.kind(id));
        self.party = kinds
            .map(|kind| Traveller {
                hp: kind.stats.foe.hp.unwrap_or(0),
                ..Traveller::fresh(kind)
            })
            .collect();
        self.spent = self
            .party
            .iter()
            .map(|one| vec![0; one.values.len()])
            .collect();
    }

    /// Puts the party, as it now is, into the start of a fight.
    pub fn set_out(&self, position: &mut Position, hp: &mut [u32], is_first: bool) {
        for (id, one) in self.party.iter().enumerate() {
            let fighter = &mut position.fighters[id];
            (hp[id], fighter.drained, fighter.temporary_hp) =
                (one.hp, one.drained, one.temporary_hp);
            fighter.life = match one.hp {
                _ if one.is_dead => Life::Dead,
                0 if !is_first => Life::Stable,
                _ => Life::Absent,
            };
            fighter
                .counters
                .iter_mut()
                .zip(&one.values)
                .for_each(|(count, &value)| count.value = value);
        }
    }

    /// Takes the party from the end of a fight. The dying have been saved.
    pub fn return_from(&mut self, fight: &Fight) {
        for (id, one) in self.party.iter_mut().enumerate() {
            let (fighter, kind) = (fight.field.fighter(id), self.roster.kind(id));
            (one.is_dead, one.hp) = (fighter.life == Life::Dead, fight.field.hp.of(id));
            (one.drained, one.temporary_hp) = (fighter.drained, fighter.temporary_hp);
            for counter in
                (0..one.values.len()).filter(|&counter| outlasts_a_fight(kind.counter(counter)))
            {
                one.values[counter] = fighter.counters[counter].value;
            }
        }
    }

    fn most_hp(&self, id: Id) -> u32 {
        self.roster.kind(id).most_hp - self.party[id].drained
    }

    fn heal(&mut self, id: Id, amount: u32) {
        self.party[id].hp = self.party[id]
            .hp
            .saturating_add(amount)
            .min(self.most_hp(id));
    }

    fn pay(&mut self, id: Id, rule: &Rule) {
        for &(counter, amount) in rule
            .cost
            .iter()
            .filter(|(counter, _)| outlasts_a_fight(self.roster.kind(id).counter(*counter)))
        {
            self.party[id].values[counter] -= amount;
            self.spent[id][counter] += amount;
        }
    }

    /// Heals the fallen, and then whoever is badly hurt, for as long as anyone can.
    pub fn mend(&mut self, dice: &mut Dice, luck: &mut Luck) -> Result<()> {
        for _ in 0..MOST_HEALINGS {
            let is_in_need = |&id: &Id| {
                !self.party[id].is_dead && self.party[id].hp * BADLY_HURT < self.most_hp(id)
            };
            let remedy_for = |patient: Id| {
                let serves = |remedy: &&Remedy| {
                    let healer = &self.party[remedy.healer];
                    (remedy.reaches_allies || remedy.healer == patient)
                        && healer.hp > 0
                        && healer.can_use(remedy.rule)
                };
                self.remedies
                    .iter()
                    .find(serves)
                    .map(|remedy| (patient, remedy.healer, remedy.rule, remedy.amount))
            };
            let cures = (0..self.party.len())
                .filter(is_in_need)
                .filter_map(remedy_for);
            let Some((patient, healer, rule, amount)) =
                cures.min_by_key(|&(patient, ..)| self.party[patient].hp)
            else {
                break;
            };
            self.pay(healer, rule);
            self.heal(patient, dice.amount(amount, luck)?);
        }
        Ok(())
    }

    pub fn rest(&mut self, rest: Rest, luck: &mut Luck) {
        for id in 0..self.party.len() {
            match rest {
                _ if self.party[id].is_dead => {}
                Rest::LongRest => self.party[id] = Traveller::fresh(self.roster.kind(id)),
                Rest::ShortRest => {
                    // A rest needs a hit point, so the party waits for the fallen to come round.
                    self.party[id].hp = self.party[id].hp.max(1);
                    self.spend_hit_dice(id, luck);
                    self.regain_uses(id);
                }
            }
        }
    }

    /// A die is spent whenever most of it would count.
    fn spend_hit_dice(&mut self, id: Id, luck: &mut Luck) {
        for die in 0..self.hit_dice[id].len() {
            while self.party[id].hit_dice[die] > 0
                && f64::from(self.most_hp(id) - self.party[id].hp)
                    >= (0.75 * self.hit_dice[id][die].1).max(1.0)
            {
                self.party[id].hit_dice[die] -= 1;
                let healed = *luck.draw(&self.hit_dice[id][die].0);
                self.heal(id, healed.clamp(1, u32::MAX.into()) as u32);
            }
        }
    }

    fn regain_uses(&mut self, id: Id) {
        let model = &self.roster.kind(id).model;
        for (value, (_, counter)) in self.party[id].values.iter_mut().zip(&model.counters) {
            *value = match counter.reset {
                Period::ShortRest => counter.start,
                _ => (*value + counter.regain).min(counter.most.max(*value)),
            };
        }
        for rule in model
            .rules
            .iter()
            .filter(|rule| rule.window == Window::ShortRest)
        {
            if !self.party[id].can_use(rule) {
                continue;
            }
            self.pay(id, rule);
            let values = &mut self.party[id].values;
            for effect in &rule.effects {
                match *effect {
                    Effect::Set(counter, value) => values[counter] = value,
                    Effect::Add(counter, amount) => {
                        values[counter] = values[counter]
                            .saturating_add_signed(amount)
                            .min(model.counters[counter].1.most)
                    }
                    _ => {}
                }
            }
        }
    }
}
