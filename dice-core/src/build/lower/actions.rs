//! Who pays for what in a turn: attacks with a cost, the Attack action and the bonus action.

use super::lowering::Action;
use super::names::{ACTION, BONUS_ACTION, PATHFINDER_ACTIONS, REACTION};
use super::{LONGEST_LIST, Lowering};
use crate::build::WeaponKind;
use crate::data::{fold, require};
use crate::rules::{BONUS, Cost, Counter, Decider, Effect, ONCE_A_TURN, Rule};
use crate::rules::{Period, Window};
use crate::{CheckKind, Error, Result};

/// Further actions that only a spell can use, and that no spell can.
pub(super) const MAGIC_ACTION: &str = "magic_action";
pub(super) const NON_MAGIC_ACTION: &str = "non_magic_action";

impl Lowering<'_> {
    /// Makes an optional rule of the action window of each attack that has a cost.
    pub(super) fn actions(&mut self) -> Result<()> {
        self.require_some_attack()?;
        for Action {
            attack,
            mut rule,
            cast,
            origin,
        } in std::mem::take(&mut self.actions)
        {
            if !self.in_encounter {
                rule.effects.retain(|effect| !effect.0.is_aid());
            }
            let own = &self.model.attacks[attack];
            let (key, count) = (own.key.clone(), own.count);
            let lowered = self.casting(&cast, |this| this.rule(&rule, origin.as_deref(), &key));
            if let Some(mut lowered) = lowered.map_err(|error| error.under(&key))? {
                lowered.effects.push(Effect::attacks(attack, count));
                cast.bind(&mut lowered);
                let [spell, cantrip] = ["spell", "weapon_cantrip"].map(|tag| self.tag(tag));
                let tags = &self.model.attacks[attack].tags;
                if cast.level.is_none() && (tags.contains(&spell) || tags.contains(&cantrip)) {
                    lowered.spell_level = Some(0);
                }
                lowered.begins_concentration = self.model.attacks[attack]
                    .inflicts
                    .iter()
                    .any(|&(counter, _)| self.model.counters[counter].1.concentration);
                self.add_rule(lowered);
            }
        }

        Ok(())
    }

    fn require_some_attack(&self) -> Result<()> {
        let Some(first) = self.model.attacks.first() else {
            // A creature may do nothing but stand there.
            if self.build.defences.is_some() {
                return Ok(());
            }
            let level = format!(" at level {}", self.scope.level);
            let when = if !self.scope.depends_on_level() {
                ""
            } else {
                &level
            };
            return Err(
                Error::data(format!("a build needs at least one attack{when}"))
                    .under("attacks")
                    .with_hint("add [[attacks]] with `to_hit` and `damage`"),
            );
        };
        let counts = self
            .model
            .attacks
            .iter()
            .map(|attack| attack.count.max(1) as usize);
        require(
            counts.fold(0, usize::saturating_add) <= LONGEST_LIST,
            "attacks",
            format_args!("there can be at most {LONGEST_LIST} of these"),
        )?;
        let deals = |rule: &Rule| {
            rule.grants_attacks()
                || rule
                    .effects
                    .iter()
                    .any(|effect| matches!(effect, Effect::Deal(_)))
        };
        let is_idle = first.cost.is_empty()
            && self.for_encounters.is_empty()
            && self.model.attacks.iter().all(|attack| attack.count == 0)
            && !self.model.rules.iter().any(deals);
        require(
            !is_idle,
            format_args!("{}.count", first.key),
            "no attack is ever made",
        )
    }

    /// A rule that buys listed attacks.
    fn purchase(&self, name: &str, cost: Cost, attacks: &[(usize, u32)]) -> Rule {
        let effects = attacks
            .iter()
            .map(|&(attack, count)| Effect::attacks(attack, count));
        let key = &self.model.attacks[attacks[0].0].key;
        Rule {
            name: name.into(),
            is_internal: false,
            is_bonus_action: self.model.amount(&cost, BONUS_ACTION) > 0,
            cost,
            decider: Decider::Solver,
            ..Rule::internal(key, Window::Action, Vec::new(), effects.collect())
        }
    }

    /// Takes the attacks that are tagged `bonus`, or the others, off the list.
    fn unlist(&mut self, are_bonus: bool) -> Vec<(usize, u32)> {
        let mut taken = Vec::new();
        for (index, attack) in self.model.attacks.iter_mut().enumerate() {
            if attack.listed > 0 && attack.tags.contains(&BONUS) == are_bonus {
                taken.push((index, std::mem::take(&mut attack.listed)));
            }
        }
        taken
    }

    /// Makes the listed attacks cost the action, if the build says so.
    pub(super) fn take_attack_action(&mut self) -> Result<()> {
        const NAME: &str = "the Attack action";
        if !self.build.attack_action {
            return Ok(());
        }
        let (all, action) = (self.unlist(false), self.counter(ACTION)?);
        let mut again = all.clone();
        again.retain(|&(attack, _)| !self.model.attacks[attack].tags.contains(&ONCE_A_TURN));
        if all.is_empty() {
            if self.dormant.is_empty() {
                self.remarks
                    .push("attack_action: there are no listed attacks".into());
            }
            return Ok(());
        }
        let mut first = self.purchase(NAME, vec![(action, 1)], &all);
        if again.len() < all.len() {
            let is_first = self.internal_counter("(first action)", Counter::of(1, Period::Round));
            first.cost.push((is_first, 1));
            if !again.is_empty() {
                let mut later = self.purchase(NAME, vec![(action, 1)], &again);
                later.guard.counters.push((is_first, 0..=0));
                self.model.rules.push(later);
            }
        }
        self.model.rules.push(first);
        Ok(())
    }

    /// Lists the first attack that has one of `tags`, to be made once a turn and for nothing.
    /// With no tags, that is one tagged `name`, or else one made as a bonus action.
    pub(super) fn join_attack_action(&mut self, tags: &[usize], name: &str) -> bool {
        let (named, barred) = (
            self.tag(name),
            ["spell", "unarmed"].map(|tag| self.tag(tag)),
        );
        let with = |wanted: &[usize]| {
            let fits = |tags: &[usize]| {
                !barred.iter().any(|tag| tags.contains(tag))
                    && wanted.iter().any(|tag| tags.contains(tag))
            };
            self.model
                .attacks
                .iter()
                .position(|attack| fits(&attack.tags))
        };
        let found = match tags {
            [] => with(&[named]).or_else(|| with(&[BONUS])),
            _ => with(tags),
        };
        let Some(index) = found else { return false };
        self.actions.retain(|action| action.attack != index);
        let attack = &mut self.model.attacks[index];
        attack.tags.retain(|&tag| tag != BONUS);
        attack.tags.push(ONCE_A_TURN);
        (attack.listed, attack.cost) = (attack.count, Cost::new());
        true
    }

    /// Listed attacks that are tagged `bonus` compete for the bonus action, if anything else does.
    pub(super) fn charge_for_bonus_attacks(&mut self) -> Result<()> {
        if !self.model.rules.iter().any(|rule| rule.is_bonus_action) {
            return Ok(());
        }
        let bought = self.unlist(true);
        if let Some(&(first, _)) = bought.first() {
            let cost = vec![(self.counter(BONUS_ACTION)?, 1)];
            let rule = self.purchase(&self.model.attacks[first].name, cost, &bought);
            self.model.rules.push(rule);
        }
        Ok(())
    }

    /// Gives each rule that costs the action a twin that pays with an action of its own kind.
    pub(super) fn accept_restricted_actions(&mut self) {
        let [spell, weapon_cantrip, magic, lasting] =
            ["spell", "weapon_cantrip", "magic", "lasting"].map(|tag| self.tag(tag));
        let model = &self.model;
        let twin = |rule: &Rule| {
            let grants = |tag| {
                rule.granted_attacks()
                    .any(|attack| model.attacks[attack].tags.contains(&tag))
            };
            let is_spell = rule.cast.is_some() || grants(spell) || grants(weapon_cantrip);
            let restricted = match is_spell || grants(magic) {
                false => model.find_counter(NON_MAGIC_ACTION)?,
                true => model
                    .find_counter(MAGIC_ACTION)
                    .filter(|_| is_spell && !grants(lasting))?,
            };
            let action = model.find_counter(ACTION)?;
            let place = rule
                .cost
                .iter()
                .position(|&(counter, _)| counter == action)?;
            let mut twin = rule.clone();
            twin.cost[place].0 = restricted;
            Some(twin)
        };
        let twins: Vec<_> = model.rules.iter().filter_map(twin).collect();
        self.model.rules.extend(twins);
    }

    /// The weapon attacks that a reaction could make, each with what it costs besides time.
    pub(super) fn opportunities(&mut self, kind: Option<WeaponKind>) -> Vec<(usize, Cost)> {
        let mut barred = vec![BONUS, self.tag("spell"), self.tag("magic")];
        barred.extend((kind == Some(WeaponKind::Melee)).then(|| self.tag("ranged")));
        let model = &self.model;
        let is_time = |counter: usize| {
            [ACTION, PATHFINDER_ACTIONS, REACTION].contains(&&*fold(&model.counters[counter].0))
        };
        let mut candidates = Vec::new();
        for (index, attack) in model.attacks.iter().enumerate() {
            let is_weapon = model.challenges[attack.challenge].judge.kind == CheckKind::Attack
                && !attack.tags.iter().any(|tag| barred.contains(tag));
            if is_weapon && model.amount(&attack.cost, PATHFINDER_ACTIONS) <= 1 {
                let mut cost = attack.cost.clone();
                cost.retain(|&(counter, _)| !is_time(counter));
                candidates.push((index, cost));
            }
        }
        candidates
    }
}
