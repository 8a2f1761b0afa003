//! The ways for a d20 and its bonus dice to fall.

use std::collections::BTreeMap;

use super::fork::{Fork, Judgements, chances};
use super::machine::{Machine, Rolls};
use crate::attack::Check;
use crate::distribution::Table;
use crate::limits::{Limit, product};
use crate::rules::{D20, State};
use crate::{Fraction, Result};

impl Machine<'_> {
    fn bonus_dice(&self, check: &Check) -> Result<Table> {
        let dice = check
            .bonus_dice
            .iter()
            .map(|&dice| (self.model.bonuses[dice].clone(), 1));
        let sum = Table::sum(dice.collect(), self.meter)?;
        self.meter.spend(product([sum.size().limbs(), 20_000]))?;
        Ok(sum)
    }

    /// Puts the dice that are still to be rolled on the table.
    pub(super) fn show_roll(&mut self, state: &State) -> Result<Fork> {
        let d20 = state.d20().expect("a check is under way");
        Ok(chances(
            state,
            &self.rolls(&d20.check)?,
            |trail, (chance, seen, added)| {
                trail.state.d20_mut().show(*seen, *added);
                chance.clone()
            },
        ))
    }

    fn rolls(&mut self, check: &Check) -> Result<Rolls> {
        let key = Check {
            flat: 0,
            ..check.clone()
        };
        if let Some(known) = self.known_rolls.get(&key) {
            return Ok(known.clone());
        }
        let (naturals, bonus) = (check.naturals(), self.bonus_dice(check)?);
        self.meter
            .limits()
            .check(Limit::States, (naturals.len() * bonus.len()) as u64)?;
        let total: u64 = naturals.values().sum();
        let mut rolls = Vec::new();
        for (seen, weight) in naturals {
            let own = Fraction::ratio(weight, total);
            rolls.extend(
                bonus
                    .chances()
                    .map(|(added, chance)| (chance * &own, seen, added)),
            );
        }
        Ok(self.known_rolls.entry(key).or_insert(rolls.into()).clone())
    }

    pub(super) fn judgements(&mut self, d20: &D20) -> Result<Judgements> {
        let key = (d20.challenge, d20.check.clone());
        if let Some(known) = self.known_judgements.get(&key) {
            return Ok(known.clone());
        }
        let (is_read_later, judge) = (self.rules.order.reads_natural_late, &d20.judge);
        let mut merged = BTreeMap::<_, Fraction>::new();
        for ((outcome, natural), chance) in judge.chances(&d20.check, &self.bonus_dice(&d20.check)?)
        {
            let natural = is_read_later.then_some(natural);
            merged
                .entry((outcome, natural))
                .or_default()
                .increase(&chance);
        }
        let chances = merged
            .into_iter()
            .map(|((outcome, natural), chance)| (chance, outcome, natural));
        Ok(self
            .known_judgements
            .entry(key)
            .or_insert(chances.collect())
            .clone())
    }
}
