//! The best use of each of a creature's resources.

use super::basics::is_time;
use super::forecast::Forecast;
use super::habits::{Habits, Uses};
use crate::CheckKind;
use crate::rules::{AppliesTo, Outward, Window};

/// What a spell is taken to be worth for each of its levels, if it deals no damage.
const WORTH_OF_A_LEVEL: f64 = 4.0;

impl Forecast<'_> {
    pub fn price_uses(&self, habits: &mut Habits) {
        let (model, profile) = (&self.kind.model, &self.playbook.profiles[self.own]);
        habits.uses = vec![Uses::default(); model.counters.len()];
        for (rule, gist) in model
            .rules
            .iter()
            .zip(&profile.gists)
            .filter(|(rule, gist)| gist.is_costly && rule.is_optional())
        {
            let edits_roll = rule.check_effects().next().is_some();
            let healed = |deed| match deed {
                Outward::Heal(amount)
                | Outward::HealAllies { amount, .. }
                | Outward::TemporaryHp(amount) => self.playbook.means.of(amount),
                _ => 0.0,
            };
            let (mut damage, healed) = (0.0, rule.outward().map(healed).sum::<f64>());
            if rule.applies_to != AppliesTo::OwnAttacks {
                // A reroll or a sure save is kept for what would cost it a good part of a turn.
                let is_for_saves = edits_roll
                    && rule
                        .guard
                        .suits_check(CheckKind::Save, rule.guard.abilities.first().copied())
                    && rule.guard.roll != Some(CheckKind::Attack);
                let sureness = (gist.edge.flat / 10.0).clamp(0.4, 1.0);
                damage = 0.8 * habits.threat * sureness * f64::from(is_for_saves);
            } else if rule.window.is_in_attack() {
                damage = gist.edge.damage
                    + habits.hit * (gist.edge.growth + 0.35 * f64::from(edits_roll))
                    + self.at_once(rule);
            } else {
                damage += self.damage_in_all(rule)
                    - habits.at_will * f64::from(self.kind.takes_action(rule));
            }
            damage = damage.max(WORTH_OF_A_LEVEL * f64::from(rule.spell_level.unwrap_or(0)));

            for &(counter, amount) in rule
                .cost
                .iter()
                .filter(|(counter, _)| !is_time(self.kind.counter(*counter)))
            {
                let (best, amount) = (&mut habits.uses[counter], f64::from(amount.max(1)));
                best.damage = best.damage.max(damage / amount);
                best.riposte = best
                    .riposte
                    .max(self.at_once(rule) / amount * f64::from(rule.window == Window::Damaged));
                best.healed = best.healed.max(healed / amount);
                best.stops_spells |= rule
                    .outward()
                    .any(|deed| matches!(deed, Outward::CounterSpell));
            }
        }
        let betters = |counter: usize| {
            let is_slot = |index: usize| self.kind.is_slot(index);
            let is_better = |&other: &usize| {
                other == counter
                    || (is_slot(other)
                        && is_slot(counter)
                        && habits.uses[other].damage >= habits.uses[counter].damage)
            };
            (0..model.counters.len()).filter(is_better).collect()
        };
        let is_priced = |counter: usize| habits.uses[counter] != Uses::default();
        habits.betters = (0..model.counters.len())
            .map(|counter| {
                if is_priced(counter) {
                    betters(counter)
                } else {
                    Vec::new()
                }
            })
            .collect();
    }
}
