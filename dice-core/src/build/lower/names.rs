//! The names of rulings, counters and tags.

use std::collections::BTreeSet;

use super::Lowering;
use crate::build;
use crate::build::Change;
use crate::data::{Amounts, Number, Numeric, fold, require, split_list};
use crate::rules::{BONUS, Cost, Counter, Expiry, IMPLIED_TAGS, Period, Release, is_slot_counter};
use crate::{Error, Result};

pub(super) const ACTION: &str = "action";
pub(super) const BONUS_ACTION: &str = "bonus_action";
pub(super) const REACTION: &str = "reaction";
pub(crate) const LEGENDARY_ACTIONS: &str = "legendary_actions";
pub(super) const PATHFINDER_ACTIONS: &str = "actions";

/// Counters that exist as soon as something names them: the name, and the most that it holds.
const ACTIONS: [(&str, u32); 3] = [(ACTION, 2), (BONUS_ACTION, 1), (REACTION, 1)];

/// No fight that can be solved outlasts this many rounds.
const LONGEST_DURATION: u32 = u16::MAX as u32;

/// Tags that say more than themselves: each, and the one that follows from it.
const IMPLICATIONS: [(&str, &str); 10] = [
    ("bonus_action", "bonus"),
    ("cantrip", "spell"),
    ("unarmed_strike", "unarmed"),
    ("finesse", "weapon"),
    ("heavy", "weapon"),
    ("light", "weapon"),
    ("reach", "weapon"),
    ("thrown", "weapon"),
    ("two_handed", "weapon"),
    ("versatile", "weapon"),
];

impl Lowering<'_> {
    pub(super) fn rulings(&mut self) -> Result<()> {
        for (name, &holds) in &self.build.rulings {
            if self.dormant.contains(&fold(name)) && self.ruling(name).is_err() {
                continue;
            }
            let (known, _) = self
                .ruling(name)
                .map_err(|error| error.under(name).under("rulings"))?;
            self.model.rulings.insert(known, holds);
        }
        Ok(())
    }

    pub(super) fn own_counters(&mut self) -> Result<()> {
        for (name, counter) in &self.build.counters {
            require(
                self.model.find_counter(name).is_none(),
                format_args!("counters.{name}"),
                "this counter is declared twice",
            )?;
            let key = format!("counters.{name}");
            self.declare_written(name, counter, &key)
                .map_err(|error| error.under(&key))?;
        }
        Ok(())
    }

    pub(super) fn ruling(&self, name: &str) -> Result<(String, bool)> {
        let found = self.model.rulings.get_key_value(&fold(name));
        found
            .map(|(name, &holds)| (name.clone(), holds))
            .ok_or_else(|| Error::unknown("ruling", name, self.model.rulings.keys()))
    }

    pub(super) fn bound_counter(&self, counter: &build::Counter) -> Result<Counter> {
        let start = self.scope.number("start", &counter.start)?;
        let most = self
            .scope
            .optional("max", &counter.max)?
            .unwrap_or(start.max(1));
        require(
            start <= most,
            "start",
            format_args!("this is above the counter's max of {most}"),
        )?;
        let duration = self.scope.optional("duration", &counter.duration)?;
        require(
            duration != Some(0),
            "duration",
            "this is a number of rounds, 1 or more",
        )?;
        require(
            duration.and(counter.expires).is_none(),
            "duration",
            "a counter has `duration` or `expires`, not both",
        )?;
        let regain = self.scope.optional("regain", &counter.regain)?;
        require(
            regain.is_none() || counter.reset == Period::Day,
            "regain",
            "this is for a counter that lasts the day; set `reset = \"day\"`",
        )?;
        let is_about_a_bearer = !counter.condition.is_empty()
            || counter.save_ends.is_some()
            || counter.escape.is_some();
        let on_target = counter.on_target || (is_about_a_bearer && !counter.on_ally);
        require(
            !(counter.on_target && counter.on_ally),
            "on_ally",
            "a counter is `on_target` or `on_ally`, not both",
        )?;
        let is_bearers = matches!(
            counter.expires,
            Some(Expiry::StartOfBearersTurn | Expiry::EndOfBearersTurn)
        );
        for (key, is_set) in [
            ("wake", counter.wake),
            ("on_damage", counter.on_damage.is_some()),
            ("expires", is_bearers),
        ] {
            require(
                !is_set || on_target || counter.on_ally,
                key,
                "this needs a bearer; set `on_target` or `on_ally`",
            )?;
        }
        let repeats =
            counter.worsens_to.is_some() || counter.on_damage == Some(crate::rules::OnDamage::Save);
        require(
            !repeats || counter.save_ends.is_some(),
            "save_ends",
            "this key is missing",
        )?;
        let (expires, duration) = match counter.expires {
            // A stated target has its turn between two of the attacker's.
            Some(Expiry::StartOfBearersTurn) if !self.in_encounter && on_target => {
                (Some(Expiry::EndOfTurn), None)
            }
            Some(Expiry::EndOfBearersTurn) if !self.in_encounter && !on_target => {
                (Some(Expiry::EndOfNextTurn), None)
            }
            _ if is_bearers && !self.in_encounter => (None, Some(1)),
            expires => (expires, duration),
        };
        let release = |save: &Option<build::RuleSave>| -> Result<_> {
            let Some(save) = save else { return Ok(None) };
            let dc = self.scope.number("save.dc", &save.dc)?;
            Ok(Some(Release {
                ability: save.ability,
                or: save.or,
                dc,
                is_magical: !save.nonmagical,
            }))
        };
        Ok(Counter {
            start,
            most,
            regain: regain.unwrap_or(0),
            reset: counter.reset,
            expires,
            duration: duration.map(|rounds| rounds.min(LONGEST_DURATION) as u16),
            concentration: counter.concentration,
            is_sustained: counter.sustained
                || counter.condition.contains(&crate::Condition::Grappled),
            on_target,
            on_ally: counter.on_ally,
            is_mark: self.in_encounter && (on_target || counter.on_ally),
            // The rules used on an attack already say what it would.
            is_internal: matches!(counter.reset, Period::Attack | Period::Action),
            conditions: counter.condition.iter().copied().collect(),
            needs: counter.condition.first().copied(),
            bars: counter.bars.iter().copied().collect(),
            save_ends: release(&counter.save_ends)?,
            escape: release(&counter.escape)?,
            can_wake: counter.wake,
            on_damage: counter.on_damage,
            spell: None,
        })
    }

    pub(super) fn declare_written(
        &mut self,
        name: &str,
        written: &build::Counter,
        key: &str,
    ) -> Result<()> {
        let counter = self.declare(name, self.bound_counter(written)?);
        self.written_counters
            .push((counter, written.clone(), key.into()));
        Ok(())
    }

    pub(super) fn declare(&mut self, name: &str, counter: Counter) -> usize {
        let first = self.model.counters.len();
        for (place, target) in
            self.targets
                .iter()
                .enumerate()
                .take(if counter.on_target { usize::MAX } else { 1 })
        {
            let name = if place == 0 {
                name.into()
            } else {
                format!("{name} (target {})", place + 1)
            };
            let is_immune = counter.on_target
                && counter
                    .needs
                    .is_some_and(|own| target.condition_immune.has(own));
            let (start, most) = if is_immune {
                (0, 0)
            } else {
                (counter.start, counter.most)
            };
            self.model.counters.push((
                name,
                Counter {
                    start,
                    most,
                    is_mark: self.in_encounter && (counter.on_target || counter.on_ally),
                    ..counter.clone()
                },
            ));
        }
        first
    }

    /// Declares it, unless it is known.
    pub(super) fn internal_counter(&mut self, name: &str, counter: Counter) -> usize {
        let known = self.model.find_counter(name);
        known.unwrap_or_else(|| {
            self.declare(
                name,
                Counter {
                    is_internal: true,
                    ..counter
                },
            )
        })
    }

    pub(super) fn counter(&mut self, name: &str) -> Result<usize> {
        match (
            self.model.find_counter(name),
            ACTIONS.iter().find(|(action, _)| *action == fold(name)),
        ) {
            (Some(known), _) => Ok(known),
            (None, Some(&(action, most))) => Ok(self.declare(
                action,
                Counter {
                    most,
                    ..Counter::of(1, Period::Round)
                },
            )),
            // It comes at another level, so there is none of it yet.
            (None, None)
                if self.dormant.contains(&fold(name))
                    || (self.build.slots.is_some() && is_slot_counter(&fold(name))) =>
            {
                Ok(self.declare(name, Counter::default()))
            }
            (None, None) => {
                let known = self
                    .model
                    .counters
                    .iter()
                    .map(|(name, _)| &**name)
                    .chain(ACTIONS.map(|(name, _)| name));
                Err(Error::unknown("counter", name, known).under(name))
            }
        }
    }

    pub(super) fn counters<T: Numeric>(
        &mut self,
        key: &str,
        amounts: &Amounts<T>,
    ) -> Result<Vec<(usize, T)>> {
        let mut resolved: Vec<(usize, T)> = Vec::new();
        for (name, amount) in amounts {
            let amount = self.scope.number(&format!("{key}.{name}"), amount)?;
            let counter = self.counter(name).map_err(|error| error.under(key))?;
            require(
                resolved.iter().all(|&(known, _)| known != counter),
                format_args!("{key}.{name}"),
                "this counter is named twice",
            )?;
            resolved.push((counter, amount));
        }
        Ok(resolved)
    }

    /// Needing more than a counter holds would silence a rule for good. A max of 0 is taken as meant.
    pub(super) fn require_within_reach(&mut self, key: &str, amounts: &Amounts) -> Result<()> {
        amounts.iter().try_for_each(|(name, amount)| {
            // A formula may well be out of reach at some levels.
            let &Number::Plain(amount) = amount else {
                return Ok(());
            };
            let counter = self.counter(name)?;
            let most = self.model.counters[counter].1.most;
            require(
                most == 0 || amount <= most,
                format_args!("{key}.{name}"),
                format_args!(
                    "this is above the counter's max of {most}, so the rule never applies"
                ),
            )
        })
    }

    pub(super) fn tag(&mut self, name: &str) -> usize {
        self.model.tag(name)
    }

    /// An attack's tags, its name, and what follows from those and from its cost.
    pub(super) fn attack_tags(&mut self, attack: &build::Attack, cost: &Cost) -> Vec<usize> {
        let typed = attack.tags.iter().flat_map(|list| split_list(list));
        let names: Vec<_> = typed.chain(attack.name.as_deref()).map(fold).collect();
        let implied = IMPLICATIONS
            .iter()
            .filter(|(tag, _)| names.iter().any(|name| name == tag));
        let all = names
            .iter()
            .map(String::as_str)
            .chain(implied.map(|(_, follows)| *follows));
        let mut tags: Vec<_> = all.map(|tag| self.tag(tag)).collect();
        let has = |tag: &str| names.iter().any(|name| name == tag);
        for (tag, holds) in [
            ("spell", attack.slot.is_some()),
            ("lasting", attack.slot_of.is_some()),
            ("missile", has("ranged") && !has("thrown")),
            (
                "heavy_melee",
                (has("heavy") || has("two_handed")) && !has("ranged") && !has("finesse"),
            ),
            ("inflicts", !attack.inflicts.is_empty()),
        ] {
            tags.extend(holds.then(|| self.tag(tag)));
        }
        tags.extend((self.model.amount(cost, BONUS_ACTION) > 0).then_some(BONUS));
        if self.model.amount(cost, REACTION) > 0 {
            tags.push(self.tag(REACTION));
        }
        tags
    }

    /// The tags that a guard or a feature lists. A comma parts two, unless it is in an attack's name.
    pub(super) fn listed_tags<'n>(&self, names: &'n [String]) -> Vec<&'n str> {
        let is_name = |text: &str| {
            self.model
                .attacks
                .iter()
                .any(|attack| fold(&attack.name) == fold(text))
        };
        let mut tags = Vec::new();
        for text in names {
            match is_name(text) {
                true => tags.push(text.as_str()),
                false => tags.extend(split_list(text)),
            }
        }
        tags
    }

    /// Tags that some attack can have. Any other would silence a rule for good, so it is a slip.
    pub(super) fn worn_tags(&mut self, names: &[String]) -> Result<Vec<usize>> {
        let effects = self
            .build
            .rules
            .iter()
            .flat_map(|rule| rule.effects.iter().chain(&rule.otherwise));
        let granted = effects.filter_map(|effect| match &effect.0 {
            Change::Attack(granted) => granted.0.tag.as_deref(),
            _ => None,
        });
        let of_attacks = self.model.attacks.iter().flat_map(|attack| &attack.tags);
        let listed = of_attacks.map(|&tag| &*self.model.tags[tag]);
        let worn: BTreeSet<_> = granted
            .chain(listed)
            .chain(IMPLIED_TAGS)
            .map(fold)
            .collect();
        let names = self.listed_tags(names);
        let known =
            |name: &str| match worn.contains(&fold(name)) || self.dormant.contains(&fold(name)) {
                true => Ok(self.tag(name)),
                false => Err(Error::unknown("tag", name, &worn)),
            };
        names.into_iter().map(known).collect()
    }
}
