//! Rules and their fixed policies.

use super::features::Listed;
use super::names::{BONUS_ACTION, REACTION};
use super::{Lowering, each};
use crate::build;
use crate::data::{Flags, fold, require};
use crate::error::quote;
use crate::rules::{AppliesTo, BlowEffect, Decider, Effect, Fact, Rule, UsePolicy, Window};
use crate::{CheckKind, Error, Fraction, Result};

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
            if self.dormant.contains(&fold(name)) || self.model.shared.iter().any(is_meant) {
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
        lowered.into_iter().for_each(|rule| self.add_rule(rule));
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
                all.push(lowered);
            }
        }
        Ok(all)
    }

    /// Adds a rule to the model, as often as it can come up.
    pub(super) fn add_rule(&mut self, mut rule: Rule) {
        let rules = &mut self.model.rules;
        if rule.applies_to == AppliesTo::AttacksOfSide && self.in_encounter {
            rules.push(Rule {
                applies_to: AppliesTo::OwnAttacks,
                ..rule.clone()
            });
        }
        if self.in_encounter {
            return rules.push(rule);
        }
        // Each stated target has a turn, and they all come between two of the attacker's.
        let turns = if rule.window == Window::AfterFoeTurn {
            self.model.targets.len()
        } else {
            1
        };
        (rule.window, rule.applies_to) = (rule.window.min(Window::OffTurn), AppliesTo::OwnAttacks);
        for turn in 1..turns {
            let group = rule.group.as_ref().map(|group| format!("{group} {turn}"));
            rules.push(Rule {
                group,
                ..rule.clone()
            });
        }
        rules.push(rule);
    }

    /// Says why a rule about the attacks of others cannot work, if so.
    fn require_shareable(&self, rule: &Rule) -> Result<()> {
        require(
            rule.window.is_in_attack() && rule.window != Window::DamageSeen,
            "window",
            "a rule with `applies_to` needs a window of an attack, other than `damage_seen`",
        )?;
        let needs_own_attack = |effect: &Effect| {
            let picks_dice = matches!(
                effect,
                Effect::Blow(BlowEffect::BestOfTwo { .. } | BlowEffect::Hold)
            );
            picks_dice || matches!(effect, Effect::EndAttacks | Effect::AnotherTurn)
        };
        require(
            !rule.effects.iter().any(needs_own_attack),
            "effects",
            "`best_of_two`, `hold_damage` and `end_attacks` work only on the build's own attacks; remove them, or `applies_to`",
        )?;
        let is_on_a_bearer = |counter: usize| {
            self.model.counters[counter].1.on_target || self.model.counters[counter].1.on_ally
        };
        require(
            rule.applies_to < AppliesTo::AttacksByBearer || rule.reads().any(is_on_a_bearer),
            "applies_to",
            "this needs a bearer; name a counter that is `on_target` or `on_ally` in the rule's `when` or `cost`",
        )
    }

    /// Whether the rule can apply to the attacks of a build that is alone with its targets.
    fn is_about_own_attacks(&self, rule: &Rule) -> bool {
        let reads = |is_on_ally: bool| {
            rule.reads().any(|counter| {
                let own = &self.model.counters[counter].1;
                if is_on_ally {
                    own.on_ally
                } else {
                    own.on_target
                }
            })
        };
        match rule.applies_to {
            AppliesTo::OwnAttacks | AppliesTo::AttacksOfSide => !rule.window.needs_an_encounter(),
            AppliesTo::AttacksByBearer => reads(true),
            AppliesTo::AttacksOnBearer => reads(false),
            AppliesTo::AttacksOnSelf | AppliesTo::AttacksOnSide => false,
        }
    }

    /// A creature's other powers can be analysed without one that asks for hit points which nobody gave.
    fn lacks_hp_for(&mut self, rule: &Rule) -> bool {
        let asks = rule
            .guard
            .facts
            .iter()
            .any(|fact| matches!(fact, Fact::TargetHp(_)));
        let is_unknown = self.model.targets.iter().any(|foe| foe.hp.is_none());
        let lacks = asks && is_unknown && self.build.defences.is_some();
        if lacks && !self.is_for_encounters() {
            self.remarks.push(format!(
                "target.hp: none is given, so {} is left out",
                quote(rule.family())
            ));
        }
        lacks
    }

    /// The rule as it is against stated targets, unless it then does nothing.
    fn for_analysis(&mut self, mut rule: Rule, written: &build::Rule) -> Result<Option<Rule>> {
        let lacks_hp = self.lacks_hp_for(&rule);
        let can_hold = !lacks_hp
            && self
                .settle_facts(&mut rule.guard, written.when.killed)
                .map_err(|error| error.under("when"))?;
        let waits_for_a_kill = written.when.killed == Some(true) && rule.key.starts_with("rules");
        if !can_hold && waits_for_a_kill && !self.is_for_encounters() {
            let key = &rule.key;
            self.remarks.push(format!(
                "{key}.when.killed: only `targets` with hit points can be brought down"
            ));
        }
        let whole = rule.clone();
        let is_outward = |effect: &Effect| matches!(effect, Effect::Outward(_));
        rule.otherwise -= rule.effects[rule.branch(false)]
            .iter()
            .filter(|effect| is_outward(effect))
            .count();
        rule.effects.retain(|effect| !is_outward(effect));
        let is_idle = !can_hold
            || !self.is_about_own_attacks(&rule)
            || written.when.in_encounter == Some(true)
            || (rule.effects.is_empty() && whole.outward().next().is_some());
        if is_idle || rule.applies_to != AppliesTo::OwnAttacks {
            self.for_encounters.insert(rule.key.clone());
            self.kept_counters.extend(rule.reads().chain(rule.writes()));
            self.model.shared.push(whole);
        }
        Ok((!is_idle).then_some(rule))
    }

    /// The rule as it is in an encounter, unless it only stands in for what happens there.
    fn for_encounter(&mut self, rule: Rule, written: &build::Rule) -> Option<Rule> {
        let is_reaction = self.model.amount(&rule.cost, REACTION) > 0 && rule.grants_attacks();
        let lacks_trigger =
            rule.window == Window::OffTurn && written.chance.is_some() && is_reaction;
        if lacks_trigger && written.when.in_encounter.is_none() {
            let (key, name) = (&rule.key, quote(&rule.name));
            self.remarks.push(format!("{key}: {name} has a `chance` in place of a trigger, so it is never used in an encounter"));
        }
        if lacks_trigger || written.when.in_encounter == Some(false) {
            self.model.shared.push(rule);
            return None;
        }
        Some(rule)
    }

    fn effects(
        &mut self,
        list: &str,
        written: &[build::Effect],
        rule: &build::Rule,
    ) -> Result<Vec<Effect>> {
        let mut effects = Vec::new();
        each(list, written, |_, effect, _| {
            effects.extend(self.effect(&effect.0, rule)?);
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
        if rule.effects.iter().any(|effect| effect.0.edits_the_d20()) {
            // An ability can only mean a save.
            let kind = if guard.abilities.is_empty() && rule.when.against.is_empty() {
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
        let effects = self.effects("effects", &rule.effects, rule)?;
        let otherwise = self.effects("otherwise", &rule.otherwise, rule)?;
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
            applies_to: rule.applies_to,
            spell_level: None,
            uses: Flags::EMPTY,
            unique: 0,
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
        if rule.applies_to != AppliesTo::OwnAttacks {
            self.require_shareable(&lowered)?;
        }
        match self.in_encounter {
            true => Ok(self.for_encounter(lowered, rule)),
            false => self.for_analysis(lowered, rule),
        }
    }
}
