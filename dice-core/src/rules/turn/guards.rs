//! Whether a rule applies to a state.

use super::interpreter::Interpreter;
use super::state::{D20, State};
use crate::rules::{Decider, Guard, Rule, accepts};

impl Interpreter<'_> {
    /// Whether the rule can be used now, if the axes and the target's hit points allow.
    pub fn applies(&self, state: &State, index: usize) -> bool {
        let rule = &self.model.rules[index];
        self.meets(state, &rule.guard)
            && self.can_take(state, index)
            && self.suits(state, rule)
            && rule.guard.facts.iter().all(self.holds)
    }

    /// Whether the cost is at hand, if the axes allow.
    pub(super) fn can_pay(&self, state: &State, cost: &[(usize, u32)]) -> bool {
        cost.iter().all(|&(counter, amount)| {
            state.counters[counter].value >= amount || self.axes.has(counter)
        })
    }

    /// Whether a rule's cost is at hand, but for marks, which depend on its target.
    pub(super) fn may_afford(&self, state: &State, index: usize) -> bool {
        self.model.rules[index]
            .cost
            .iter()
            .all(|&(counter, amount)| {
                state.counters[counter].value >= amount || self.model.counters[counter].1.is_mark
            })
    }

    /// Whether a rule of the open window is still unused, with its group open and its cost at hand.
    pub(super) fn can_take(&self, state: &State, index: usize) -> bool {
        self.can_pay(state, &self.model.rules[index].cost) && self.is_open(state, index)
    }

    /// The same, whatever it costs.
    pub fn is_open(&self, state: &State, index: usize) -> bool {
        let rule = &self.model.rules[index];
        let bars = |&taken: &usize| {
            taken == index || (rule.group.is_some() && self.model.rules[taken].group == rule.group)
        };
        let is_untimely = (rule.is_bonus_action && state.is_off_turn())
            || (rule.keeps_time && state.is_extra_turn);
        !is_untimely
            && !rule.uses.meets(state.barred)
            && state.d20().is_none_or(|d20| d20.applied & rule.unique == 0)
            && !state.open_window().taken.iter().any(bars)
    }

    /// The part of a rule's guard that cannot change while this check is under way.
    pub(super) fn suits(&self, state: &State, rule: &Rule) -> bool {
        let Some(d20) = state.d20() else {
            // Between attacks, whatever is chosen is aimed at the focus.
            return rule.decider == Decider::Forced
                || rule.guard.target.is_none_or(|target| target == state.focus);
        };
        let order = state.attack.as_ref().map(|attack| attack.order);
        let attack = order.map(|order| &self.attacker.attacks[order.attack]);
        let gained = order.map_or([None; 2], |order| order.tags);
        (state.save.is_none() || rule.edits_saves())
            && !(attack.is_some_and(|attack| attack.is_harmless)
                && rule.blow_effects().next().is_some())
            && rule
                .guard
                .attack
                .is_none_or(|own| order.is_some_and(|order| order.attack == own))
            && rule.guard.target.is_none_or(|target| target == d20.target)
            && rule.guard.suits_check(d20.judge.kind, d20.ability)
            && rule.guard.suits_attack(attack, gained)
    }

    /// The rest of a guard, but for facts, hit points and axes.
    pub(super) fn meets(&self, state: &State, guard: &Guard) -> bool {
        let d20_fits = |d20: &D20| {
            let face = d20.natural.map(u32::from);
            accepts(&guard.outcomes, d20.outcome)
                && accepts(&guard.modes, Some(d20.check.mode()))
                && guard
                    .natural
                    .as_ref()
                    .is_none_or(|faces| face.is_some_and(|face| faces.contains(&face)))
        };
        let counter_fits = |(counter, values): &(usize, std::ops::RangeInclusive<u32>)| {
            values.contains(&state.counters[*counter].value) || self.axes.has(*counter)
        };
        guard.counters.iter().all(counter_fits)
            && state.d20().is_none_or(d20_fits)
            && state.attack.as_ref().is_none_or(|attack| {
                attack.dealt_at_least >= guard.damage_at_least
                    && guard
                        .dice_match
                        .is_none_or(|wanted| wanted == (attack.dice_match == Some(true)))
            })
    }
}
