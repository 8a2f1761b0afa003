//! What lasts on a target, as a counter and the rules that hold while it is up.

use super::{Lowering, key};
use crate::monster::stat_block::{Affliction, Hindrance, Lasting};
use crate::rules::OnDamage;
use crate::{Ability, AppliesTo, Condition, Counter, Effect, Fraction, Guard, Mode, Rule, Window};

const LEVELS_OF_EXHAUSTION: u32 = 6;

impl Lowering<'_> {
    /// Declares it. Gives a word for it and the effect that starts it, unless it comes to nothing.
    pub(super) fn afflict(
        &mut self,
        source: &str,
        affliction: &Affliction,
    ) -> Option<(String, Effect)> {
        let Affliction {
            conditions,
            bars,
            hindrances,
            ongoing,
            ..
        } = affliction;
        if conditions.is_empty() && bars.is_empty() && hindrances.is_empty() && ongoing.is_empty() {
            return None;
        }
        let what = conditions
            .first()
            .map_or("marked", |condition| condition.name());
        let stem = format!("{what}_by_{}", key(source));
        let name = std::iter::once(stem.clone())
            .chain((2..).map(|number| format!("{stem}_{number}")))
            .find(|name| !self.build.counters.contains_key(name))?;
        let mut counter = Self::counter(affliction);
        self.declare(&name, counter.clone());
        if let Some((_, Effect(crate::build::Change::Set(worse)))) = affliction
            .worse
            .as_ref()
            .and_then(|worse| self.afflict(source, worse))
        {
            (counter.worsens_to, counter.expires, counter.duration) =
                (worse.into_keys().next(), None, None);
            self.declare(&name, counter);
        }
        self.meanwhile(source, &name, affliction);
        let is_by_levels = conditions.contains(&Condition::Exhaustion);
        Some((
            what.into(),
            if is_by_levels {
                Effect::add(&name, 1)
            } else {
                Effect::set(&name, 1)
            },
        ))
    }

    fn counter(affliction: &Affliction) -> Counter {
        let mut counter = match affliction.lasting {
            _ if affliction.conditions == [Condition::Prone] => Counter::new(0).duration(1),
            _ if affliction.conditions.contains(&Condition::Exhaustion) => {
                Counter::new(0).max(LEVELS_OF_EXHAUSTION)
            }
            _ if affliction.conditions.contains(&Condition::Grappled) => Counter::new(0),
            Some(Lasting::Rounds(rounds)) => Counter::new(0).duration(rounds),
            Some(Lasting::Until(expiry)) => Counter::new(0).expires(expiry),
            Some(Lasting::Fight) | None => Counter::new(0),
        };
        (counter.condition.0, counter.bars.0) =
            (affliction.conditions.clone(), affliction.bars.clone());
        (counter.on_target, counter.wake, counter.sustained) = (
            affliction.conditions.is_empty(),
            affliction.can_wake,
            affliction.is_sustained,
        );
        counter = affliction.escape.into_iter().fold(counter, Counter::escape);
        counter = affliction
            .repeats
            .into_iter()
            .fold(counter, |counter, save| {
                counter.save_ends(save.ability, save.dc)
            });
        counter
            .save_ends
            .iter_mut()
            .for_each(|save| save.nonmagical = true);
        counter.on_damage = match affliction.repeats_on_damage && counter.save_ends.is_some() {
            true => Some(OnDamage::Save),
            false => affliction.ends_on_damage.then_some(OnDamage::Ends),
        };
        counter
    }

    fn meanwhile(&mut self, source: &str, counter: &str, affliction: &Affliction) {
        let is_up = Guard::new().at_least(counter, 1);
        let rule = |what: &str, window| Rule::new(&format!("{source}: {what}"), window);
        if !affliction.ongoing.is_empty() {
            self.build.rules.push(
                rule("each turn", Window::FoeTurnStart)
                    .when(is_up.clone())
                    .effect(Effect::deal(&affliction.ongoing.join(" + "))),
            );
        }
        if let Some((damage, dc)) = affliction.spat_out {
            let bonus = self
                .block
                .header
                .modifiers
                .get(&Ability::Con)
                .copied()
                .unwrap_or(0);
            let fails = Fraction::new((dc - bonus - 1).clamp(0, 20).into(), 20);
            self.build.rules.push(
                rule("spat out", Window::Damaged)
                    .when(is_up.clone().damage_at_least(damage))
                    .chance(fails)
                    .effect(Effect::set(counter, 0)),
            );
        }
        for hindrance in &affliction.hindrances {
            let (by, on) = (AppliesTo::AttacksByBearer, AppliesTo::AttacksOnBearer);
            let (whose, effect) = match hindrance {
                Hindrance::Disadvantage { .. } => (by, Effect::grant(Mode::Disadvantage)),
                Hindrance::Opening => (on, Effect::grant(Mode::Advantage)),
                Hindrance::Held => (AppliesTo::OwnAttacks, Effect::grant(Mode::Advantage)),
                Hindrance::OffAttacks(amount) => (by, Effect::add_to_roll(&format!("-{amount}"))),
                Hindrance::OffDamage(amount) => (by, Effect::add_damage(&format!("-{amount}"))),
                Hindrance::OffAc(amount) => (on, Effect::add_to_roll(amount)),
                Hindrance::SaveDisadvantage(_) => (on, Effect::grant(Mode::Disadvantage)),
            };
            let rule = rule("hindrance", Window::BeforeRoll)
                .applies_to(whose)
                .effect(effect);
            self.build.rules.push(match *hindrance {
                Hindrance::Disadvantage { is_once: true } | Hindrance::Opening => {
                    rule.cost(counter, 1)
                }
                Hindrance::SaveDisadvantage(ability) => rule.when(is_up.clone().ability(ability)),
                _ => rule.when(is_up.clone()),
            });
        }
    }
}
