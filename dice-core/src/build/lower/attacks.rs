//! Attacks and riders.

use super::effects::crit_range;
use super::lowering::{Action, Casting};
use super::names::ACTION;
use super::scope::Scope;
use super::slots::cast_name;
use super::{Lowering, Stats};
use crate::attack::{Edit, Judge};
use crate::build;
use crate::build::{Change, ModeSpec, Rider};
use crate::data::{Number, Text, fold, require};
use crate::notation::faces::Faces;
use crate::notation::tree::DiceTerm;
use crate::rules::{Attack, BlowEffect, Challenge, CheckEffect, Counter, Effect, Rule, Setting};
use crate::rules::{Period, Window};
use crate::{Ability, CheckKind, Error, Fraction, Mode, Outcome, Result};

impl Lowering<'_> {
    /// Adds a challenge for each target. `versus` gives what is rolled against, and the set-up.
    fn challenge(
        &mut self,
        kind: CheckKind,
        ability: Option<Ability>,
        versus: impl Fn(&Stats) -> (i32, Vec<CheckEffect>),
    ) -> usize {
        let (first, ruling) = (self.model.challenges.len(), |name: &str| {
            self.model.rulings[name]
        });
        for (against, setup) in self.targets.iter().map(versus) {
            let judge = Judge {
                kind,
                against: against.into(),
                nat1_misses: ruling("nat1_misses"),
                nat20_hits: ruling("nat20_hits"),
                crit_range_hits: ruling("crit_range_hits"),
            };
            self.model.challenges.push(Challenge {
                judge,
                ability,
                or: None,
                is_magical: false,
                threatens: Default::default(),
                setup,
            });
        }
        first
    }

    pub(super) fn save(
        &mut self,
        ability: Ability,
        other: Option<Ability>,
        dc: &Number<i32>,
        is_magical: bool,
    ) -> Result<usize> {
        let dc = self.scope.number("save.dc", dc)?;
        let first = self.challenge(CheckKind::Save, Some(ability), |target| {
            let bonus = target.save_bonus(target.better_save(ability, other));
            let resists = (is_magical && target.magic_resistance)
                .then_some(CheckEffect::Grant(Mode::Advantage));
            (
                dc,
                [CheckEffect::AddFlat(bonus.into())]
                    .into_iter()
                    .chain(resists)
                    .collect(),
            )
        });
        for (challenge, target) in self.model.challenges[first..].iter_mut().zip(&self.targets) {
            challenge.ability = Some(target.better_save(ability, other));
            (challenge.or, challenge.is_magical) = (other, is_magical);
        }
        Ok(first)
    }

    /// How many targets an attack reaches, and whether that goes by its size.
    fn area(&mut self, attack: &build::Attack, challenge: usize, key: &str) -> Result<(u32, bool)> {
        /// What an area reaches among stated targets, which stand nowhere.
        const USUAL_AREA: u32 = 2;
        let stated = self.scope.optional("area", &attack.area)?;
        let (area, is_by_size) = match (stated, attack.shape) {
            (None | Some(0), Some(shape)) if self.in_encounter => (shape.reach(), true),
            (None | Some(0), Some(_)) => (USUAL_AREA, false),
            (stated, _) => (stated.unwrap_or(1), false),
        };
        require(area > 0, "area", "an area reaches at least 1 target")?;
        if area == 1 {
            return Ok((area, false));
        }
        let has_roll = self.model.challenges[challenge].judge.kind == CheckKind::Attack;
        require(
            !has_roll,
            "area",
            "an area has a `save`, or `to_hit = \"auto\"`",
        )?;
        require(
            attack.extra.0.is_empty(),
            "extra",
            "an area has one damage roll, so put all of it in `damage`",
        )?;
        let is_lone = self.model.setting == Setting::Lone && !self.in_encounter;
        if is_lone && key.starts_with("attacks") && self.build.defences.is_none() {
            self.remarks.push(format!(
                "{key}.area: there is one target; list `targets` for more"
            ));
        }
        Ok((if is_lone { 1 } else { area }, is_by_size))
    }

    fn attack_challenge(&mut self, attack: &build::Attack, tags: &[usize]) -> Result<usize> {
        let least_crit = self
            .scope
            .optional("crit_range", &attack.crit_range)?
            .unwrap_or(20);
        match (&attack.to_hit, &attack.save) {
            (Some(bonus), None) if fold(&bonus.0) == "auto" => {
                require(
                    attack.mode == ModeSpec::default(),
                    "mode",
                    "there is no roll for this to change",
                )?;
                require(
                    least_crit == 20,
                    "crit_range",
                    "with no roll there is no crit",
                )?;
                Ok(self.challenge(CheckKind::Auto, None, |_| (0, Vec::new())))
            }
            (Some(bonus), None) => {
                let is_d20 = |pool: &DiceTerm| pool.faces == Faces::Numbered(20);
                let rolls_it = self
                    .scope
                    .expr(bonus)
                    .is_ok_and(|expr| expr.root().any_dice(&is_d20));
                require(
                    !rolls_it,
                    "to_hit",
                    "this is only what is added to the d20; write 7 for 1d20+7, and give advantage as the `mode`",
                )?;
                let setup = vec![
                    self.bonus(bonus).map_err(|error| error.at_key("to_hit"))?,
                    crit_range(least_crit).map_err(|error| error.under("crit_range"))?,
                ];
                Ok(self.challenge(CheckKind::Attack, None, |target| {
                    (target.foe.ac.unwrap_or_default(), setup.clone())
                }))
            }
            (None, Some(save)) => {
                let advice = "a save has no attack roll; to change the target's d20, use a rule with `when = { roll = \"save\" }`";
                require(attack.mode == ModeSpec::default(), "mode", advice)?;
                require(least_crit == 20, "crit_range", "a save cannot be a crit")?;
                let mundane = ["weapon", "unarmed", "nonmagical"].map(|tag| self.tag(tag));
                self.save(
                    save.ability,
                    None,
                    &save.dc,
                    !tags.iter().any(|tag| mundane.contains(tag)),
                )
            }
            (None, None) => Err(Error::data("an attack needs `to_hit` or `save`").under("to_hit")),
            (Some(_), Some(_)) => {
                Err(Error::data("an attack has `to_hit` or `save`, not both").under("save"))
            }
        }
    }

    /// Adds an attack once for each slot that it can be cast from. It is called `unnamed` if it has no name.
    pub(super) fn attack(
        &mut self,
        unnamed: &str,
        attack: &build::Attack,
        origin: Option<&str>,
        key: &str,
    ) -> Result<()> {
        let name = attack.name.as_deref().unwrap_or(unnamed);
        let mut rule = build::Rule::new(name, Window::Action).optional();
        (rule.cost, rule.when, rule.effects) = (
            attack.cost.clone(),
            attack.when.clone(),
            attack.effects.clone(),
        );
        let casts = self.casts(&attack.slot, attack.slot_of.as_deref(), true, key)?;
        if casts.is_empty() {
            self.dormant.insert(fold(name));
        }
        if rule.cost.is_empty() && attack.slot_of.is_some() {
            require(
                attack.count == 0.into(),
                "slot_of",
                "this needs a `cost`, or `count = 0` and a rule that makes the attack",
            )?;
        } else if rule.cost.is_empty() && (casts.is_empty() || casts[0].level.is_some()) {
            rule = rule.cost(ACTION, 1);
        }
        if rule.cost.is_empty() {
            let advice = "only an attack with a `cost` has this; for a listed one, write a rule";
            require(rule.when == build::Guard::new(), "when", advice)?;
            require(rule.effects.is_empty(), "effects", advice)?;
        }
        for cast in casts {
            let lowered =
                self.casting(&cast, |this| this.cast_attack(attack, &rule, &cast, key))?;
            self.model.attacks.push(lowered);
            self.inflict(self.model.attacks.len() - 1, origin);
            if !rule.cost.is_empty() {
                let (attack, origin) = (self.model.attacks.len() - 1, origin.map(Into::into));
                self.actions.push(Action {
                    attack,
                    rule: rule.clone(),
                    cast,
                    origin,
                });
            }
        }
        Ok(())
    }

    /// Adds the rule by which a hit or a failed save sets the attack's counters.
    fn inflict(&mut self, attack: usize, origin: Option<&str>) {
        let Attack {
            inflicts,
            key,
            name,
            ..
        } = &self.model.attacks[attack];
        if inflicts.is_empty() {
            return;
        }
        let effects = inflicts
            .iter()
            .map(|&(counter, value)| Effect::Set(counter, value));
        let mut rule = Rule::internal(key, Window::DamageDealt, Vec::new(), effects.collect());
        (rule.name, rule.origin) = (name.clone(), origin.map(Into::into));
        rule.guard.attack = Some(attack);
        if self.model.challenges[self.model.attacks[attack].challenge]
            .judge
            .kind
            != CheckKind::Auto
        {
            rule.guard.outcomes = vec![
                Outcome::Hit,
                Outcome::Crit,
                Outcome::Failure,
                Outcome::CriticalFailure,
            ];
        }
        self.after_all.push(rule);
    }

    fn cast_attack(
        &mut self,
        attack: &build::Attack,
        action: &build::Rule,
        cast: &Casting,
        key: &str,
    ) -> Result<Attack> {
        let cost = self.counters("cost", &action.cost)?;
        let mut tags = self.attack_tags(attack, &cost);
        if let Some(level) = cast.level {
            tags.extend([self.tag("slotted"), self.tag(&format!("slot_{level}"))]);
        }
        let challenge = self.attack_challenge(attack, &tags)?;
        require(
            attack.damage.is_some() || !attack.inflicts.is_empty(),
            "damage",
            "this key is missing",
        )?;
        let weapon = self
            .damage(attack.damage.as_ref().unwrap_or(&Text::of(0)))
            .map_err(|error| error.at_key("damage"))?;
        let mut setup = Vec::new();
        for extra in &attack.extra.0 {
            let extra = self.damage(extra).map_err(|error| error.at_key("extra"))?;
            setup.push(BlowEffect::AddDamage(extra));
        }
        let reroll = self.scope.number("reroll", &attack.reroll)?;
        if reroll > 0 {
            setup.push(self.edit(Edit {
                reroll,
                ..Edit::default()
            }));
        }
        let damages = &self.model.damage_list.damages[weapon..];
        let mut types: Vec<_> = damages
            .iter()
            .flat_map(|damage| damage.types())
            .map(String::from)
            .collect();
        // What the weapon deals is open, whatever is added to it.
        if damages[0].main_type().is_empty() {
            types.clear();
        }
        let count = self.scope.number("count", &attack.count)?;
        let (area, is_by_size) = self.area(attack, challenge, key)?;
        let [
            is_ranged,
            says_melee,
            is_spell,
            is_magic,
            is_magical,
            is_cantrip,
        ] = [
            "ranged",
            "melee",
            "spell",
            "magic",
            "magical",
            "weapon_cantrip",
        ]
        .map(|tag| tags.contains(&self.tag(tag)));
        let has_save = attack.save.is_some();
        let is_mundane = !(is_spell || is_magic) || is_cantrip;
        Ok(Attack {
            name: cast_name(&action.name, cast.level),
            family: action.name.clone(),
            slot: cast.level,
            key: key.into(),
            count,
            listed: if cost.is_empty() { count } else { 0 },
            challenge,
            area,
            is_by_size,
            is_ranged,
            is_melee: !is_ranged && (says_melee || (is_mundane && !has_save && area == 1)),
            is_nonmagical: is_mundane && !is_magical && !has_save,
            on_success: attack.save.as_ref().map(|save| save.on_success),
            modes: modes(&attack.mode, &self.scope).map_err(|error| error.under("mode"))?,
            tags,
            cost,
            types,
            is_harmless: attack.damage.is_none() && attack.extra.0.is_empty(),
            inflicts: self.counters("inflicts", &attack.inflicts)?,
            weapon,
            setup,
        })
    }

    pub(super) fn rider(&mut self, index: usize, rider: &Rider, key: &str) -> Result<()> {
        let unnamed = || format!("rider {} ({})", index + 1, rider.damage.0);
        let name = rider.name.clone().unwrap_or_else(unnamed);
        let uses = match self.model.find_counter(&name) {
            Some(_) => format!("{name} (rider {})", index + 1),
            None => name.clone(),
        };
        let count = self.scope.number("uses", &rider.uses)?;
        self.declare(&uses, Counter::of(count, rider.per.unwrap_or(Period::Turn)));
        let on_hit = build::Guard::new()
            .outcome(Outcome::Hit)
            .outcome(Outcome::Crit);
        let mut rule = build::Rule::new(&name, Window::Outcome)
            .when(on_hit)
            .cost(&uses, 1)
            .optional();
        (rule.group, rule.slot) = (rider.group.clone(), rider.slot.clone());
        rule.cost.extend(rider.cost.clone());
        rule.effects
            .push(build::Effect(Change::AddDamage(rider.damage.clone())));
        let lowered = self.rules(&rule, Some(&name), key);
        let lowered = lowered.map_err(|error| error.renamed("effects[0].add_damage", "damage"))?;
        self.model.rules.extend(lowered);
        self.require_within_reach("cost", &rider.cost)
    }
}

/// The modes with their chances, none of them zero.
fn modes(spec: &ModeSpec, scope: &Scope) -> Result<Vec<(Fraction, Mode)>> {
    let written = match spec {
        ModeSpec::Always(mode) => return Ok(vec![(Fraction::ONE, *mode)]),
        ModeSpec::Mixed(shares) => shares,
    };
    let mut shares = std::collections::BTreeMap::new();
    for (&mode, share) in written {
        let share = scope.number(mode.name(), share)?;
        require(share >= Fraction::ZERO, mode, "a share cannot be negative")?;
        shares.insert(mode, share);
    }
    let total: Fraction = shares.values().cloned().sum();
    if total > Fraction::ONE {
        return Err(Error::data(format!(
            "the shares come to {}, which is over 100%",
            total.percent(1)
        ))
        .with_hint("write three in ten as 0.3 or \"30%\""));
    }
    let normal = shares.entry(Mode::Normal).or_default();
    *normal = &*normal + total.complement();
    Ok(shares
        .into_iter()
        .filter(|(_, share)| !share.is_zero())
        .map(|(mode, share)| (share, mode))
        .collect())
}
