//! What it costs to spend a resource, in this fight and in those to come.

use super::basics::is_time;
use super::outlook::{Tactician, blend, ramp};
use super::weights::{FOES_HP, WASTE_OF_A_REACTION, WASTE_OF_A_RIDER, WASTE_OF_AN_ACTION};
use crate::encounter::keys::Side;
use crate::rules::{AppliesTo, Period, Rule, Window};

/// The share of its worth that a resource costs even in the day's last fight, so that of two ways the cheaper wins.
const LEAST_THRIFT: f64 = 0.025;
/// The same when the fight is as good as won. Nobody throws a fireball at the last goblin.
const MOST_THRIFT: f64 = 0.6;

/// The share of its best use that a resource is worth in a later fight as hard as this one.
const RESERVE: f64 = 0.7;
/// However much worse the day's later fights are, a resource costs no more than this.
const MOST_RESERVE: f64 = 1.5;

impl Tactician<'_> {
    /// What this creature gives up of its resources by using a rule.
    pub(super) fn cost(&self, index: usize) -> f64 {
        if !self.profile(self.me).gists[index].is_costly {
            return 0.0;
        }
        let (kind, habits) = (self.kind(self.me), self.habits(self.me));
        let (rule, counters) = (
            &kind.model.rules[index],
            &self.field.fighter(self.me).counters,
        );
        let (waste, chances) = self.waste_and_chances(rule);
        // Even in an easy fight, few take a blow to save a slot.
        let is_for_attack = rule.applies_to == AppliesTo::OwnAttacks;
        let calm = if is_for_attack {
            self.calm
        } else {
            self.calm / 4.0
        };
        let thrift = blend(LEAST_THRIFT, MOST_THRIFT, calm);
        let of = |&(counter, amount): &(usize, u32)| {
            let betters = habits.betters[counter].iter();
            let at_hand: u32 = betters.map(|&other| counters[other].value).sum();
            let left = f64::from(at_hand.saturating_sub(amount)) / f64::from(amount.max(1));
            let wasted = match kind.resistance == Some(counter) {
                // Legendary Resistance is kept from a trifle even in the last round.
                true => blend(0.3, 0.8, ramp(self.rounds, 0.5, 1.25)),
                false => waste * ramp(chances - left, 1.0, 2.8),
            };
            let share = wasted.max(thrift).max(self.reserve(counter, left));
            let uses = habits.uses[counter];
            let best = (FOES_HP * self.rate * uses.damage).max(0.7 * uses.healed);
            f64::from(amount) * (best * share).max(self.worth_in_answer(rule, counter, left))
        };
        let lasts = |(counter, _): &&(usize, u32)| !is_time(kind.counter(*counter));
        rule.cost.iter().filter(lasts).map(of).sum()
    }

    /// The share of its best use that a scarce resource loses on a rule, and how often such a rule will come up.
    fn waste_and_chances(&self, rule: &Rule) -> (f64, f64) {
        let turns = self.turns_left(self.me) + self.rounds_if_won - self.rounds;
        let rolls = self.habits(self.me).rolls.clamp(1.0, 2.0);
        match () {
            _ if self.kind(self.me).takes_action(rule) => (WASTE_OF_AN_ACTION, 0.9 * turns),
            _ if !rule.window.is_in_attack() && rule.is_bonus_action => {
                (WASTE_OF_A_RIDER, 0.7 * turns)
            }
            _ if !rule.window.is_in_attack() => (WASTE_OF_A_REACTION, 0.7 * turns),
            _ if rule.applies_to == AppliesTo::OwnAttacks => {
                (WASTE_OF_A_RIDER, 1.2 * rolls * turns)
            }
            _ => (WASTE_OF_A_REACTION, 1.2 * rolls * turns),
        }
    }

    /// What a resource would be worth if it were kept to answer a foe's spell or blow, with so many uses left besides.
    fn worth_in_answer(&self, rule: &Rule, counter: usize, left: f64) -> f64 {
        let uses = self.habits(self.me).uses[counter];
        let mut worth = 0.0f64;
        if uses.stops_spells && rule.window != Window::SpellCast {
            let is_needed = ramp(self.rounds_if_won.min(2.5) - left, 0.0, 1.0);
            if is_needed > 0.0 && self.habits_against(self.me).best_spell > 0.0 {
                let spells = self
                    .crowd()
                    .iter()
                    .map(|group| self.habits(group.id).best_spell);
                worth = 0.8 * is_needed * spells.fold(0.0, f64::max);
            }
        }
        if uses.riposte > 0.0 && rule.window != Window::Damaged {
            let wounds = self.incoming(self.me) * self.rounds / self.habits_against(self.me).hit;
            worth = worth.max(ramp(wounds - left, 0.0, 1.0) * uses.riposte * self.rate);
        }
        worth
    }

    /// The share of its best use that a resource is worth in the fights still to come, if so many uses would be left.
    fn reserve(&self, counter: usize, left: f64) -> f64 {
        let [before_short_rest, before_long_rest] = self.field.playbook.later;
        let own = self.kind(self.me).counter(counter);
        let later = match own.reset {
            _ if self.side == Side::Enemies || before_long_rest.turns == 0.0 => return 0.0,
            Period::ShortRest => before_short_rest,
            Period::Day if left + f64::from(own.regain) >= f64::from(own.start) => {
                before_short_rest
            }
            Period::Day => before_long_rest,
            _ => return 0.0,
        };
        // Nothing is saved for a fight that the party will not live to see.
        let hope = 1.0 - ramp(self.toll(), 0.35, 0.7);
        hope * ramp(later.turns - left, -1.0, 1.0)
            * (RESERVE * later.danger / self.danger).min(MOST_RESERVE)
    }
}
