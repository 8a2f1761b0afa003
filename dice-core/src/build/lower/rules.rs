//! Rules, their guards and their fixed policies.

use std::ops::RangeInclusive;

use super::features::Listed;
use super::names::BONUS_ACTION;
use super::{Lowering, each};
use crate::build;
use crate::data::{fold, require};
use crate::notation::terms::named_type;
use crate::rules::{AppliesTo, UsePolicy, Window};
use crate::rules::{BlowEffect, Decider, Effect, Guard, Rule, Setting};
use crate::{CheckKind, Error, Fraction, Mode, Result};

impl Lowering<'_> {
    pub(super) fn policy(
        &mut self,
        name: &str,
        policy: UsePolicy,
        features: &[Listed],
    ) -> Result<()> {
        // A feature goes by its name in the list too.
        let keys: Vec<_> = (features.iter())
            .filter(|feature| feature.name == fold(name) || feature.typed == fold(name))
            .map(|feature| feature.key.clone())
            .collect();
        let is_meant = |rule: &Rule| rule.answers_to(name) || keys.contains(&rule.key);
        let optional = || self.model.rules.iter().filter(|rule| rule.is_optional());
        if !optional().any(is_meant) {
            if self.dormant.contains(&fold(name)) {
                return Ok(());
            }
            return Err(match self.model.rules.iter().any(is_meant) {
                true => {
                    Error::data("this leaves nothing to choose, or its policy is already fixed")
                }
                false => Error::unknown("optional rule", name, optional().map(|rule| &rule.name)),
            });
        }
        if policy == UsePolicy::CritOnly
            && !optional().any(|rule| is_meant(rule) && rule.sees_crits())
        {
            return Err(Error::data(
                "this rule is never used in the knowledge of a crit",
            ));
        }
        self.model.fix(is_meant, policy);
        Ok(())
    }

    pub(super) fn own_rule(&mut self, rule: &build::Rule, key: &str) -> Result<()> {
        if rule.applies_to == AppliesTo::OwnAttacks {
            self.worn_tags(&rule.when.tag)
                .map_err(|error| error.under("when.tag"))?;
        }
        let lowered = self.rules(rule, rule.name.split(':').next().map(str::trim), key)?;
        self.model.rules.extend(lowered);
        self.require_within_reach("cost", &rule.cost)?;
        self.require_within_reach("when.at_least", &rule.when.at_least)
    }

    /// The rule once for each slot that it can be cast from.
    pub(super) fn rules(
        &mut self,
        rule: &build::Rule,
        origin: Option<&str>,
        key: &str,
    ) -> Result<Vec<Rule>> {
        let mut all = Vec::new();
        for cast in self.casts(&rule.slot, rule.slot_of.as_deref(), !rule.not_a_spell, key)? {
            if let Some(mut lowered) = self.casting(&cast, |this| this.rule(rule, origin, key))? {
                cast.bind(&mut lowered);
                if rule.applies_to != AppliesTo::OwnAttacks {
                    self.require_shareable(&lowered)?;
                    self.model.shared.push((rule.applies_to, lowered.clone()));
                }
                if matches!(
                    rule.applies_to,
                    AppliesTo::OwnAttacks | AppliesTo::AttacksOfSide
                ) {
                    all.push(lowered);
                }
            }
        }
        Ok(all)
    }

    /// A rule about the attacks of others can edit those, and its own counters.
    fn require_shareable(&self, rule: &Rule) -> Result<()> {
        let fits = |effect: &Effect| match effect {
            Effect::Set(..) | Effect::Add(..) | Effect::Check(_) => true,
            Effect::Blow(effect) => matches!(
                effect,
                BlowEffect::AddDamage(_)
                    | BlowEffect::DamageShare(_)
                    | BlowEffect::Resist(_)
                    | BlowEffect::Halve
            ),
            _ => false,
        };
        let is_on_target = |counter: usize| self.model.counters[counter].1.on_target;
        require(
            rule.window.is_in_attack()
                && rule.window != Window::DamageSeen
                && rule.save.is_none()
                && rule.effects.iter().all(fits)
                && rule.guard.hp.is_none()
                && !rule.reads().chain(rule.writes()).any(is_on_target),
            "applies_to",
            "such a rule can change the roll, the amount of the damage and its owner's own counters, within an attack and with no save",
        )
    }

    fn effects(
        &mut self,
        list: &str,
        written: &[build::Effect],
        window: Window,
    ) -> Result<Vec<Effect>> {
        let mut effects = Vec::new();
        each(list, written, |_, effect, _| {
            effects.extend(self.effect(&effect.0, window)?);
            Ok(())
        })?;
        Ok(effects)
    }

    /// The rule, unless a ruling switches it off.
    pub(super) fn rule(
        &mut self,
        rule: &build::Rule,
        origin: Option<&str>,
        key: &str,
    ) -> Result<Option<Rule>> {
        let mut guard = self
            .guard(&rule.when, rule.window)
            .map_err(|error| error.under("when"))?;
        let hp = guard.hp.take_if(|_| self.model.setting != Setting::Lone);
        let bounds = self
            .bounds_on_sides(&rule.when, hp)
            .map_err(|error| error.under("when"))?;
        guard.counters.extend(bounds.iter().flatten().cloned());
        if rule.effects.iter().any(|effect| effect.0.edits_the_d20()) {
            // An ability can only mean a save.
            let kind = if guard.abilities.is_empty() {
                CheckKind::Attack
            } else {
                CheckKind::Save
            };
            guard.roll.get_or_insert(kind);
        }
        let chance = self
            .scope
            .optional("chance", &rule.chance)?
            .unwrap_or(Fraction::ONE);
        require(chance.is_chance(), "chance", "a chance lies from 0 to 100%")?;
        let effects = self.effects("effects", &rule.effects, rule.window)?;
        let otherwise = self.effects("otherwise", &rule.otherwise, rule.window)?;
        require(
            otherwise.is_empty() || rule.save.is_some() || rule.chance.is_some(),
            "otherwise",
            "this needs a `save` or a `chance` that can fail",
        )?;
        let cost = self.counters("cost", &rule.cost)?;
        let save = rule
            .save
            .as_ref()
            .map(|save| self.save(save.ability, save.or, &save.dc, !save.nonmagical));
        let lowered = Rule {
            name: rule.name.clone(),
            cast: None,
            is_internal: false,
            keeps_time: false,
            begins_concentration: false,
            origin: origin.map(Into::into),
            key: key.into(),
            window: rule.window,
            guard,
            is_bonus_action: self.model.amount(&cost, BONUS_ACTION) > 0,
            cost,
            decider: if rule.optional {
                Decider::Solver
            } else {
                Decider::Forced
            },
            group: rule.group.as_deref().map(fold),
            chance,
            save: save.transpose()?,
            otherwise: otherwise.len(),
            effects: [effects, otherwise].concat(),
        };
        for (name, &wanted) in &rule.when.ruling {
            let (_, holds) = self
                .ruling(name)
                .map_err(|error| error.under("when.ruling"))?;
            if holds != wanted {
                return Ok(None);
            }
        }
        if bounds.is_none() && rule.when.killed.is_some() && key.starts_with("rules") {
            self.remarks.push(format!(
                "{key}.when.killed: only `targets` with hit points can be brought down"
            ));
        }
        let is_idle = bounds.is_none()
            || !self
                .model
                .targets
                .iter()
                .any(|target| lowered.guard.suits_type(target.kind))
            || (lowered.aid().is_some() && self.model.setting != Setting::Encounter);
        if is_idle || rule.applies_to != AppliesTo::OwnAttacks {
            self.for_encounters.insert(key.into());
            self.kept_counters
                .extend(lowered.reads().chain(lowered.writes()));
        }
        Ok((!is_idle).then_some(lowered))
    }

    fn guard(&mut self, guard: &build::Guard, window: Window) -> Result<Guard> {
        if let Some(key) = guard.set_twice {
            let message = "two calls of `when` give this different values; give it once";
            return Err(Error::data(message).under(key));
        }
        require_known(guard, window)?;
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
        let types = guard.damage_type.iter().map(|name| named_type(name));
        let bound = |key, number| self.scope.optional(key, number);
        Ok(Guard {
            target: None,
            attack: None,
            target_types: guard.target_type.to_vec(),
            not_target_types: guard.not_target_type.to_vec(),
            target_can_act: guard.target_can_act,
            dice_match: guard.dice_match,
            outcomes: guard.outcome.to_vec(),
            tags: if tags.is_empty() {
                Vec::new()
            } else {
                vec![tags]
            },
            not_tags,
            types: types
                .collect::<Result<_>>()
                .map_err(|error| error.under("damage_type"))?,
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
            hp: range(
                bound("hp_at_least", &guard.hp_at_least)?,
                bound("hp_at_most", &guard.hp_at_most)?,
            ),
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
