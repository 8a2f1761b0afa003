//! Guards, with their names resolved.

use std::ops::RangeInclusive;

use super::Lowering;
use crate::build;
use crate::data::{Flags, Word, require};
use crate::notation::terms::named_type;
use crate::rules::{Fact, Guard, Window};
use crate::{Error, Mode, Outcome, Result};

fn flags<T: Word>(words: &[T]) -> Option<Flags<T>> {
    (!words.is_empty()).then(|| words.iter().copied().collect())
}

fn types(key: &str, names: &[String]) -> Result<Vec<String>> {
    names
        .iter()
        .map(|name| named_type(name).map_err(|error| error.under(key)))
        .collect()
}

impl Lowering<'_> {
    /// What the guard asks about the fight, and not about the owner's counters or attack.
    fn facts(&mut self, guard: &build::Guard) -> Result<Vec<Fact>> {
        let mut facts = Vec::new();
        for name in guard.unclaimed.iter() {
            facts.push(Fact::Unclaimed(
                self.counter(name)
                    .map_err(|error| error.under("unclaimed"))?,
            ));
        }
        let bound = |key, number| self.scope.optional(key, number);
        let hp = range(
            bound("hp_at_least", &guard.hp_at_least)?,
            bound("hp_at_most", &guard.hp_at_most)?,
        );
        let killed = guard.killed.filter(|_| self.in_encounter);
        let asked = [
            flags(&guard.target_type).map(|kinds| Fact::TargetType(kinds, true)),
            flags(&guard.not_target_type).map(|kinds| Fact::TargetType(kinds, false)),
            flags(&guard.target_has).map(|conditions| Fact::TargetHas(conditions, true)),
            flags(&guard.target_lacks).map(|conditions| Fact::TargetHas(conditions, false)),
            guard
                .target_can_act
                .then(|| Fact::TargetHas(Flags::incapacitating(), false)),
            flags(&guard.against).map(Fact::Against),
            guard.target_size_at_most.map(Fact::TargetSizeAtMost),
            hp.map(Fact::TargetHp),
            killed.map(|killed| Fact::TargetHp(if killed { 0..=0 } else { 1..=u32::MAX })),
            guard.target_hurt.map(Fact::TargetHurt),
            guard.target_bloodied.map(Fact::TargetBloodied),
            guard.target_near.map(Fact::TargetNear),
            guard.ally_near.map(Fact::AllyNear),
            guard.bloodied.map(Fact::Bloodied),
            bound("allies_at_least", &guard.allies_at_least)?.map(Fact::Allies),
            bound("foes_at_least", &guard.foes_at_least)?.map(Fact::Foes),
            bound("spell_level_at_most", &guard.spell_level_at_most)?.map(Fact::SpellLevelAtMost),
        ];
        facts.extend(asked.into_iter().flatten());
        Ok(facts)
    }

    /// The guard in a window about damage that the owner takes, where no attack is under way.
    fn about_a_wound(&mut self, written: &build::Guard) -> Result<Guard> {
        let mut rest = written.clone();
        let mut facts = Vec::new();
        for (key, names, wanted) in [
            ("damage_type", &mut rest.damage_type, true),
            ("not_damage_type", &mut rest.not_damage_type, false),
        ] {
            let names = types(key, &std::mem::take(names))?;
            facts.extend((!names.is_empty()).then_some(Fact::WoundType(names, wanted)));
        }
        facts.extend(
            self.scope
                .optional("damage_at_least", &rest.damage_at_least.take())?
                .map(Fact::WoundAtLeast),
        );
        match std::mem::take(&mut rest.outcome)[..] {
            [] => {}
            [Outcome::Crit] => facts.push(Fact::WoundIsCrit(true)),
            [Outcome::Hit] => facts.push(Fact::WoundIsCrit(false)),
            _ => {
                return Err(
                    Error::data("here this is `crit`, or `hit` for any other damage")
                        .under("outcome"),
                );
            }
        }
        let mut guard = self.guard(&rest, Window::OffTurn)?;
        guard.facts.extend(facts);
        Ok(guard)
    }

    pub(super) fn guard(&mut self, guard: &build::Guard, window: Window) -> Result<Guard> {
        if let Some(key) = guard.set_twice {
            let message = "two calls of `when` give this different values; give it once";
            return Err(Error::data(message).under(key));
        }
        if window.is_about_a_wound() {
            return self.about_a_wound(guard);
        }
        require(
            guard.not_damage_type.is_empty(),
            "not_damage_type",
            "this is known only in the `damaged` and `dropping` windows",
        )?;
        require(
            guard.spell_level_at_most.is_none() || window == Window::SpellCast,
            "spell_level_at_most",
            "this is known only in the `spell_cast` window",
        )?;
        require_known(guard, window)?;
        let facts = self.facts(guard)?;
        let mut counters = Vec::new();
        for (counter, least) in self.counters("at_least", &guard.at_least)? {
            counters.push((counter, least..=u32::MAX));
        }
        for (counter, most) in self.counters("at_most", &guard.at_most)? {
            counters.push((counter, 0..=most));
        }
        let round = self.scope.optional("round", &guard.round)?;
        let from = self
            .scope
            .optional("round_at_least", &guard.round_at_least)?;
        let to = self.scope.optional("round_at_most", &guard.round_at_most)?;
        for rounds in [range(round, round), range(from, to)].into_iter().flatten() {
            require(*rounds.end() > 0, "round", "rounds are counted from 1")?;
            // The counter need not go past the last round that the guard tells apart.
            let most = rounds.end().checked_add(1).unwrap_or(*rounds.start());
            counters.push((self.round_counter(most), rounds));
        }
        let [tags, not_tags] = [&guard.tag, &guard.not_tag].map(|names| {
            let names = self.listed_tags(names).into_iter();
            names.map(|tag| self.tag(tag)).collect::<Vec<_>>()
        });
        let mut modes = guard.mode.to_vec();
        modes.extend(
            modes
                .contains(&Mode::Advantage)
                .then_some(Mode::ElvenAccuracy),
        );
        let bound = |key, number| self.scope.optional(key, number);
        Ok(Guard {
            target: None,
            attack: None,
            facts,
            dice_match: guard.dice_match,
            outcomes: guard.outcome.to_vec(),
            tags: if tags.is_empty() {
                Vec::new()
            } else {
                vec![tags]
            },
            not_tags,
            types: types("damage_type", &guard.damage_type)?,
            modes,
            roll: guard.roll,
            abilities: guard
                .ability
                .iter()
                .flat_map(|&ability| [ability, ability.counterpart()])
                .collect(),
            on_success: guard.on_success,
            natural: range(
                bound("natural_at_least", &guard.natural_at_least)?,
                bound("natural_at_most", &guard.natural_at_most)?,
            ),
            counters,
            damage_at_least: bound("damage_at_least", &guard.damage_at_least)?.unwrap_or(0),
            hp: None,
        })
    }
}

fn range(least: Option<u32>, most: Option<u32>) -> Option<RangeInclusive<u32>> {
    least
        .or(most)
        .map(|_| least.unwrap_or(0)..=most.unwrap_or(u32::MAX))
}

/// A guard may ask only about what its window has revealed.
fn require_known(guard: &build::Guard, window: Window) -> Result<()> {
    for (key, is_set, known_from) in [
        ("tag", !guard.tag.is_empty(), Window::BeforeAttack),
        ("not_tag", !guard.not_tag.is_empty(), Window::BeforeAttack),
        (
            "damage_type",
            !guard.damage_type.is_empty(),
            Window::BeforeRoll,
        ),
        ("against", !guard.against.is_empty(), Window::BeforeRoll),
        ("mode", !guard.mode.is_empty(), Window::BeforeRoll),
        ("roll", guard.roll.is_some(), Window::BeforeAttack),
        ("ability", !guard.ability.is_empty(), Window::BeforeRoll),
        ("on_success", guard.on_success.is_some(), Window::BeforeRoll),
        (
            "natural_at_least",
            guard.natural_at_least.is_some(),
            Window::RollSeen,
        ),
        (
            "natural_at_most",
            guard.natural_at_most.is_some(),
            Window::RollSeen,
        ),
        ("killed", guard.killed.is_some(), Window::DamageDealt),
        (
            "dice_match",
            guard.dice_match.is_some(),
            Window::DamageDealt,
        ),
        ("outcome", !guard.outcome.is_empty(), Window::RollSeen),
        (
            "damage_at_least",
            guard.damage_at_least.is_some(),
            Window::DamageDealt,
        ),
    ] {
        require(
            !is_set || (known_from..=Window::DamageDealt).contains(&window),
            key,
            format_args!(
                "this is not known in the `{window}` window, only from `{known_from}` to the end of an attack"
            ),
        )?;
    }
    Ok(())
}
