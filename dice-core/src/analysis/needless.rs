//! Options that can never be best, and slots that can never be reached. A caster has many of both.
//!
//! Dropping them changes no mean. It can change which of two equal choices a report shows, so it is
//! done only where it saves time.

use crate::limits::Meter;
use crate::rules::{
    Attack, BlowEffect, Effect, Grant, Model, Objective, Period, Rule, SLOT_A_TURN, Setting,
    Window, is_slot_counter,
};
use crate::{Fraction, Result};

/// With fewer ways to have slots left than this, nothing is dropped.
const FEW_WAYS: u64 = 200;

/// The slots, the highest first.
fn slots(model: &Model) -> Vec<usize> {
    let mut slots = Vec::from_iter(
        (0..model.counters.len()).filter(|&counter| is_slot_counter(&model.counters[counter].0)),
    );
    slots.sort_by_key(|&counter| std::cmp::Reverse(&model.counters[counter].0));
    slots
}

impl Model {
    /// The model with the same best value over its own rounds, and under its own rules. For other
    /// rounds, or with a rule changed, what is dropped here could matter.
    pub(crate) fn trimmed(mut self, meter: &Meter) -> Result<Self> {
        self.drop_idle_timers();
        let ways = slots(&self).iter().fold(1u64, |ways, &slot| {
            ways.saturating_mul(1 + u64::from(self.counters[slot].1.start))
        });
        let plays_for_mean = self.objective == Objective::Damage
            && self.setting == Setting::Lone
            && !self.reads_hp();
        if ways > FEW_WAYS && plays_for_mean {
            self.drop_unreached_slots(meter)?;
            self.drop_weaker_spells(meter)?;
        }
        Ok(self)
    }

    /// What outlasts the fight need not be timed.
    fn drop_idle_timers(&mut self) {
        let length = (self.rounds / self.fights).max(2);
        for (_, counter) in &mut self.counters {
            if counter.reset == Period::Fight {
                counter.duration = counter
                    .duration
                    .filter(|&rounds| u32::from(rounds) < length);
            }
        }
    }

    /// Against the target's defences.
    fn mean_of(&self, damages: impl Iterator<Item = usize>, meter: &Meter) -> Result<f64> {
        let mut sum = 0.0;
        for damage in damages {
            for (kind, mean, _) in self.damage_list.damages[damage].means(meter)? {
                sum += mean * kind.map_or(1.0, |kind| self.defences[0].share_of(kind, false));
            }
        }
        Ok(sum)
    }

    fn mean_damage(&self, attack: &Attack, meter: &Meter) -> Result<f64> {
        let damages = [attack.weapon].into_iter().chain(attack.extras());
        Ok(self.mean_of(damages, meter)? * f64::from(attack.count.max(1)))
    }

    /// Whether slots are only spent by choice, one a turn, and never come back.
    fn spends_one_slot_a_turn(&self, slots: &[usize], a_turn: usize) -> bool {
        let is_orderly = |rule: &Rule| {
            let spends = slots.iter().any(|&slot| rule.pays(slot));
            let asks = |(counter, _): &(usize, _)| slots.contains(counter);
            let mut tags = rule.guard.tags.iter().flatten().chain(&rule.guard.not_tags);
            let is_once_a_turn = rule.pays(a_turn)
                && rule.cast.is_some()
                && !matches!(rule.window, Window::TurnEnd | Window::OffTurn)
                && rule.is_optional();
            (!spends || is_once_a_turn)
                && !rule.guard.counters.iter().any(asks)
                && !tags.any(|&tag| self.tags[tag].starts_with("slot_"))
                && !rule
                    .writes()
                    .any(|own| slots.contains(&own) || own == a_turn)
                && !rule.effects.contains(&Effect::AnotherTurn)
        };
        let lasts = |&slot: &usize| {
            let counter = &self.counters[slot].1;
            counter.reset == Period::Day && counter.regain == 0
        };
        self.counters[a_turn].1.start == 1
            && slots.iter().all(lasts)
            && self.rules.iter().all(is_orderly)
    }

    /// Whether no spell deals less from a higher slot.
    fn do_spells_grow(&self, meter: &Meter) -> Result<bool> {
        for pair in self.attacks.windows(2) {
            let is_step = pair[0].family == pair[1].family && pair[0].slot < pair[1].slot;
            if is_step && self.mean_damage(&pair[0], meter)? > self.mean_damage(&pair[1], meter)? {
                return Ok(false);
            }
        }
        for pair in self.rules.windows(2) {
            let is_step = pair[0].key == pair[1].key && pair[0].cast < pair[1].cast;
            let mean = |rule: &Rule| self.mean_of(rule.damages(), meter);
            if is_step && mean(&pair[0])? > mean(&pair[1])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// With one slot a turn, only as many are spent as there are turns. A higher one serves wherever a lower does.
    fn drop_unreached_slots(&mut self, meter: &Meter) -> Result<()> {
        let (slots, Some(a_turn)) = (slots(self), self.find_counter(SLOT_A_TURN)) else {
            return Ok(());
        };
        if !(self.spends_one_slot_a_turn(&slots, a_turn) && self.do_spells_grow(meter)?) {
            return Ok(());
        }
        // An attack that is made after the turn may spend one too.
        let attacks_late = self.rules.iter().any(|rule| {
            matches!(rule.window, Window::TurnEnd | Window::OffTurn)
                && rule.grants_attacks()
                && !rule.chance.is_zero()
        });
        let spends_in_attack = |rule: &Rule| rule.window.is_in_attack() && rule.pays(a_turn);
        let has_reactions = attacks_late && self.rules.iter().any(spends_in_attack);
        let mut left = self.rounds.saturating_mul(1 + u32::from(has_reactions));
        for &slot in &slots {
            let counter = &mut self.counters[slot].1;
            counter.start = counter.start.min(left);
            (counter.most, left) = (counter.start.max(1), left - counter.start);
            if counter.start == 0 {
                self.rules.retain(|rule| !rule.pays(slot));
            }
        }
        self.spend_lower_slots_first(&slots);
        if left == 0 && !has_reactions {
            self.forget_a_slot_each_idle_turn(&slots, a_turn);
        }
        Ok(())
    }

    /// There is a slot for each turn. After a turn that spent none, the lowest is out of reach too.
    fn forget_a_slot_each_idle_turn(&mut self, slots: &[usize], a_turn: usize) {
        for &slot in slots.iter().rev() {
            if self.counters[slot].1.start > 0 {
                let are_left = vec![(a_turn, 1..=1), (slot, 1..=u32::MAX)];
                let forget = vec![Effect::Set(a_turn, 0), Effect::Add(slot, -1)];
                self.rules
                    .push(Rule::internal("slots", Window::TurnEnd, are_left, forget));
            }
        }
    }

    /// Where a higher slot adds nothing to a spell, it waits until the lower ones are gone.
    fn spend_lower_slots_first(&mut self, slots: &[usize]) {
        let rules = &mut self.rules;
        let rank = |rule: &Rule| slots.iter().position(|&slot| rule.pays(slot));
        for place in 0..rules.len() {
            let rule = &rules[place];
            let Some(own) = rank(rule) else { continue };
            let like = rules
                .iter()
                .filter(|other| other.key == rule.key && other.effects == rule.effects);
            let lower = like.filter_map(rank).filter(|&other| other > own);
            let are_gone = Vec::from_iter(lower.map(|other| (slots[other], 0..=0)));
            rules[place].guard.counters.extend(are_gone);
        }
    }

    /// The attack that a rule only buys, if it does nothing else.
    fn plain_spell(&self, rule: &Rule) -> Option<usize> {
        let is_plain = rule.is_optional()
            && rule.cast.is_some()
            && rule.chance == Fraction::ONE
            && rule.save.is_none()
            && !rule.begins_concentration;
        match rule.effects[..] {
            [
                Effect::Attack {
                    grant: Grant::Named(attack),
                    ..
                },
            ] if is_plain && rule.guard.counters.is_empty() && rule.guard.facts.is_empty() => {
                Some(attack)
            }
            _ => None,
        }
    }

    /// Of two spells with the same cost, the same roll and the same rules, one that deals clearly less is never cast.
    fn drop_weaker_spells(&mut self, meter: &Meter) -> Result<()> {
        let model = &*self;
        let edits_dice = |rule: &Rule| {
            rule.guard.damage_at_least > 0
                || rule.guard.dice_match.is_some()
                || rule.blow_effects().any(|effect| {
                    !matches!(
                        effect,
                        BlowEffect::AddDamage(_) | BlowEffect::DamageShare(_)
                    )
                })
        };
        let mut spells = Vec::new();
        for (place, rule) in model.rules.iter().enumerate() {
            if let Some(index) = self
                .plain_spell(rule)
                .filter(|_| model.defences[0].only_scales())
            {
                let (attack, challenge) = (
                    &model.attacks[index],
                    &model.challenges[model.attacks[index].challenge],
                );
                let about = Vec::from_iter((0..model.rules.len()).filter(|&other| {
                    model.rules[other].window.is_in_attack()
                        && model.could_suit(&model.rules[other], index, &[])
                }));
                if about.iter().all(|&other| !edits_dice(&model.rules[other]))
                    && challenge.ability.is_some()
                    && attack.count == 1
                {
                    spells.push((
                        place,
                        (
                            &rule.cost,
                            challenge.judge,
                            challenge.ability,
                            challenge.is_magical,
                            attack.on_success,
                            about,
                        ),
                        self.mean_damage(attack, meter)?,
                    ));
                }
            }
        }
        // Halving rounds down, which costs less than a point for each type of damage.
        let is_weaker = |(_, kind, mean): &&(usize, _, f64)| {
            spells
                .iter()
                .any(|(_, other, more)| other == kind && *more >= mean + 3.0)
        };
        let weaker = Vec::from_iter(spells.iter().filter(is_weaker).map(|(place, ..)| *place));
        weaker
            .into_iter()
            .rev()
            .for_each(|place| drop(self.rules.remove(place)));
        Ok(())
    }
}
