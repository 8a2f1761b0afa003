//! Spells that are paid for in other ways than with a slot.

use super::Lowering;
use super::features::Listed;
use super::names::{ACTION, BONUS_ACTION, LEGENDARY_ACTIONS, REACTION};
use crate::data::{fold, require};
use crate::rules::{Cost, Period, Rule, SLOT_A_TURN, Window, is_slot_counter};
use crate::{Error, Result};

const FROM_A_SLOT: &str = "slot";
const FREE: &str = "free";

impl Listed {
    pub fn is_innate(&self) -> bool {
        !self.ways.is_empty() && !self.ways.iter().any(|way| fold(way) == FROM_A_SLOT)
    }
}

impl Lowering<'_> {
    /// Runs `lower` on each feature, which is then cast at its least level alone if it needs no slot.
    pub(super) fn each_feature(
        &mut self,
        features: &[Listed],
        lower: fn(&mut Self, &Listed) -> Result<()>,
    ) -> Result<()> {
        for feature in features {
            self.is_innate = feature.is_innate();
            lower(self, feature).map_err(|error| error.under(&feature.key))?;
        }
        self.is_innate = false;
        Ok(())
    }

    fn cost_of_way(&mut self, way: &str) -> Result<Cost> {
        let mut cost = Cost::new();
        for name in way.split('+').map(fold).filter(|name| name != FREE) {
            let counter = self
                .counter(&name)
                .map_err(|error| Error::data(error.message()).under("cast"))?;
            self.kept_counters.insert(counter);
            match cost.iter_mut().find(|(own, _)| *own == counter) {
                Some((_, amount)) => *amount += 1,
                None => cost.push((counter, 1)),
            }
        }
        Ok(cost)
    }

    /// Gives each rule that casts the feature's spell a twin for each of its ways.
    pub(super) fn recast(&mut self, feature: &Listed) -> Result<()> {
        if feature.ways.is_empty() {
            return Ok(());
        }
        require(
            feature.definition.spell.is_some(),
            "cast",
            "only a spell can be cast",
        )?;
        let casts = |rule: &Rule| rule.key == feature.key && rule.spell_level.is_some();
        let least = self
            .model
            .rules
            .iter()
            .filter(|rule| casts(rule))
            .map(|rule| rule.spell_level)
            .min();
        let usual = Vec::from_iter(
            self.model
                .rules
                .iter()
                .filter(|rule| casts(rule) && Some(rule.spell_level) == least)
                .cloned(),
        );
        self.model
            .rules
            .retain(|rule| !(feature.is_innate() && casts(rule)));
        for way in feature.ways.iter().filter(|way| fold(way) != FROM_A_SLOT) {
            let cost = self.cost_of_way(way)?;
            for rule in &usual {
                self.add_rule(self.paid_with(rule.clone(), &cost));
            }
        }
        Ok(())
    }

    /// A way that spends a part of a turn takes the place of the spell's own casting time.
    fn paid_with(&self, mut rule: Rule, cost: &Cost) -> Rule {
        let counters = &self.model.counters;
        let takes_time = cost
            .iter()
            .any(|&(counter, _)| matches!(counters[counter].1.reset, Period::Turn | Period::Round));
        rule.cost.retain(|&(counter, _)| {
            let name = &*counters[counter].0;
            !(is_slot_counter(name)
                || name == SLOT_A_TURN
                || (takes_time && [ACTION, BONUS_ACTION, REACTION].contains(&name)))
        });
        rule.cost.extend(cost);
        rule.is_bonus_action = self.model.amount(&rule.cost, BONUS_ACTION) > 0;
        if self.model.amount(cost, LEGENDARY_ACTIONS) > 0 {
            (rule.window, rule.group) = (Window::AfterFoeTurn, Some(LEGENDARY_ACTIONS.into()));
        } else if takes_time && rule.window == Window::TurnStart && !rule.is_bonus_action {
            rule.window = Window::Action;
        }
        rule
    }
}
