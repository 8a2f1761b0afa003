//! Options that can never be best, and slots that can never be reached. A caster has many of both.
//!
//! Dropping them changes no mean. It can change which of two equal choices a report shows, so it is
//! done only where it saves time.

use super::Lowering;
use super::slots::{SLOT_A_TURN, is_slot_counter};
use crate::rules::{Attack, Effect, Grant, Model, Objective, Period, Rule, Setting, Window};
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

impl Lowering<'_> {
    pub(super) fn drop_needless_options(&mut self) -> Result<()> {
        let model = &self.model;
        let ways = slots(model).iter().fold(1u64, |ways, &slot| {
            ways.saturating_mul(1 + u64::from(model.counters[slot].1.start))
        });
        let plays_for_mean = model.objective == Objective::Damage
            && model.setting == Setting::Lone
            && !model.reads_hp();
        if ways > FEW_WAYS && plays_for_mean {
            self.drop_unreached_slots()?;
            self.drop_weaker_spells()?;
        }
        Ok(())
    }

    /// The mean of each type of an attack's damage, against the target's defences.
    fn mean_damage(&self, attack: &Attack) -> Result<f64> {
        let mut sum = 0.0;
        for damage in [attack.weapon].into_iter().chain(attack.extras()) {
            for (kind, mean, _) in self.model.damage_list.damages[damage].means(self.scope.meter)? {
                sum += mean * kind.map_or(1.0, |kind| self.model.defences[0].share_of(kind, false));
            }
        }
        Ok(sum * f64::from(attack.count.max(1)))
    }

    /// With one slot a turn, only as many are spent as there are turns. A higher one serves wherever a lower does.
    fn drop_unreached_slots(&mut self) -> Result<()> {
        let (model, slots) = (&self.model, slots(&self.model));
        let (a_turn, pays) = (model.find_counter(SLOT_A_TURN), |rule: &Rule, counter| {
            rule.cost.iter().any(|&(own, _)| Some(own) == counter)
        });
        let is_orderly = |rule: &Rule| {
            let spends = slots.iter().any(|&slot| pays(rule, Some(slot)));
            let asks = rule
                .guard
                .counters
                .iter()
                .any(|(counter, _)| slots.contains(counter));
            let asks_level = rule
                .guard
                .tags
                .iter()
                .flatten()
                .chain(&rule.guard.not_tags)
                .any(|&tag| model.tags[tag].starts_with("slot_"));
            let is_once_a_turn = pays(rule, a_turn)
                && rule.cast.is_some()
                && rule.window != Window::OffTurn
                && rule.is_optional();
            (!spends || is_once_a_turn)
                && !asks
                && !asks_level
                && rule
                    .writes()
                    .all(|counter| !slots.contains(&counter) && Some(counter) != a_turn)
                && !rule.effects.contains(&Effect::AnotherTurn)
        };
        let mut grows = true;
        for pair in model
            .attacks
            .windows(2)
            .filter(|pair| pair[0].family == pair[1].family && pair[0].slot < pair[1].slot)
        {
            grows &= self.mean_damage(&pair[0])? <= self.mean_damage(&pair[1])?;
        }
        let lasts = slots.iter().all(|&slot| {
            model.counters[slot].1.reset == Period::Day && model.counters[slot].1.regain == 0
        });
        if !(grows && lasts && model.rules.iter().all(is_orderly)) {
            return Ok(());
        }
        // A reaction on the target's turn may spend one too.
        let has_reactions = model.rules.iter().any(|rule| {
            rule.window == Window::OffTurn
                && rule.grants_attacks()
                && !rule.cost.is_empty()
                && !rule.chance.is_zero()
        });
        let mut left = model.rounds.saturating_mul(1 + u32::from(has_reactions));
        for &slot in &slots {
            let counter = &mut self.model.counters[slot].1;
            counter.start = counter.start.min(left);
            (counter.most, left) = (counter.start.max(1), left - counter.start);
            if counter.start == 0 {
                self.model.rules.retain(|rule| !pays(rule, Some(slot)));
            }
        }
        self.spend_lower_slots_first(&slots);
        Ok(())
    }

    /// Where a higher slot adds nothing to a spell, it waits until the lower ones are gone.
    fn spend_lower_slots_first(&mut self, slots: &[usize]) {
        let rules = &mut self.model.rules;
        let rank = |rule: &Rule| {
            let is_paid = |slot: &usize| rule.cost.iter().any(|(own, _)| own == slot);
            slots.iter().position(is_paid)
        };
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
    fn drop_weaker_spells(&mut self) -> Result<()> {
        let model = &self.model;
        let edits_dice = |rule: &Rule| {
            rule.guard.damage_at_least > 0
                || rule.guard.dice_match.is_some()
                || rule.blow_effects().any(|effect| {
                    !matches!(
                        effect,
                        crate::rules::BlowEffect::AddDamage(_)
                            | crate::rules::BlowEffect::DamageShare(_)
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
                        self.mean_damage(attack)?,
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
            .for_each(|place| drop(self.model.rules.remove(place)));
        Ok(())
    }
}
