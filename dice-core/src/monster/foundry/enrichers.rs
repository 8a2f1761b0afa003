//! An item's description, with what Foundry would fill in as it shows it.

use regex_lite::Captures;
use serde_json::Value;

use super::actor::Actor;
use crate::data::foreign::Foreign;

pub(super) struct Enricher<'a> {
    pub actor: &'a Actor<'a>,
    pub item: &'a Value,
}

impl Enricher<'_> {
    /// The activity that some options name, or else the first that `is_wanted`.
    fn activity(&self, options: &str, is_wanted: impl Fn(&Value) -> bool) -> &Value {
        let named = pattern!(r"activity=(\w+)")
            .captures(options)
            .map(|found| self.item.at("system.activities").at(&found[1]));
        let first = || {
            self.item
                .items("system.activities")
                .into_iter()
                .filter(|activity| is_wanted(activity))
                .min_by_key(|activity| activity.int("sort"))
        };
        named
            .filter(|activity| activity.is_object())
            .or_else(first)
            .unwrap_or(&Value::Null)
    }

    fn is_ranged(&self, activity: &Value) -> bool {
        let kind = self.item.text("system.type.value");
        let has_range_alone = kind == "natural"
            && self.item.int("system.range.value") > Some(15)
            && self.item.int("system.range.reach").is_none();
        activity.text("attack.type.value") == "ranged"
            || kind.ends_with('R')
            || (has_range_alone && activity.text("attack.type.value").is_empty())
    }

    fn modifier(&self, activity: &Value) -> i32 {
        let of = |ability| self.actor.modifier(ability).unwrap_or(0);
        let usual = match activity.text("attack.type.classification") {
            "spell" => of("spellcasting"),
            _ if self.item.texts("system.properties").contains(&"fin") => of("str").max(of("dex")),
            _ if self.item.text("system.type.value").ends_with('R') => of("dex"),
            _ => of("str"),
        };
        match activity.text("attack.ability") {
            "none" => 0,
            stated => self.actor.modifier(stated).unwrap_or(usual),
        }
    }

    fn attack(&self, options: &str) -> String {
        let activity = self.activity(options, |activity| activity.text("type") == "attack");
        let own = self.modifier(activity)
            + self.actor.proficiency
            + self.item.int("system.magicalBonus").unwrap_or(0);
        let to_hit = self.actor.number(&activity.shown("attack.bonus"))
            + if activity.is("attack.flat") { 0 } else { own };
        let is_both = self.item.texts("system.properties").contains(&"thr")
            || (self.item.int("system.range.reach").is_some()
                && self.item.int("system.range.value") > Some(15));
        let reach = match (is_both, self.is_ranged(activity)) {
            (true, _) => "Melee or Ranged",
            (_, true) => "Ranged",
            _ => "Melee",
        };
        format!("{reach} Attack Roll: {to_hit:+}")
    }

    /// One part of some damage, with `more` added if it has dice.
    fn part(&self, part: &Value, own: i32, more: i32) -> Option<String> {
        let formula = match (
            part.is("custom.enabled"),
            part.int("number"),
            part.int("denomination"),
        ) {
            (true, ..) => part.shown("custom.formula"),
            (_, count, Some(sides @ 1..)) => {
                format!("{}d{sides} + {}", count.unwrap_or(1), part.shown("bonus"))
            }
            _ => part.shown("bonus"),
        };
        let more = if formula.contains("@mod") { 0 } else { more };
        let formula = self
            .actor
            .formula(formula.trim_end_matches([' ', '+']), own);
        let dice = pattern!(r"^\s*\d*d\d+")
            .find(&formula)
            .map_or("", |dice| dice.as_str());
        let flat = self.actor.number(&format!(
            "0 {}{}",
            if dice.is_empty() { "+" } else { "" },
            &formula[dice.len()..]
        )) + more * i32::from(!dice.is_empty());
        let amount = match (dice.trim(), flat) {
            ("", _) if formula.trim().is_empty() => return None,
            ("", flat) => flat.to_string(),
            (dice, 0) => dice.into(),
            (dice, flat) => format!("{dice} {} {}", if flat < 0 { '-' } else { '+' }, flat.abs()),
        };
        Some(format!("{amount} {}", part.texts("types").join(" or ")))
    }

    fn damage(&self, options: &str) -> String {
        if let Some(found) = pattern!(r"(\d+d\d+(?: ?[+-] ?\d+)?)(?:.*type=(\w+))?")
            .captures(options)
            .filter(|_| !options.contains("activity="))
        {
            return format!(
                "{} {}",
                &found[1],
                found.get(2).map_or("", |kind| kind.as_str())
            );
        }
        let activity = self.activity(options, |activity| {
            activity.text("type") == "attack" || !activity.items("damage.parts").is_empty()
        });
        let own = self.modifier(activity);
        let has_base =
            activity.text("type") == "attack" && activity.at("damage.includeBase") != false;
        let base = has_base
            .then(|| {
                self.part(
                    self.item.at("system.damage.base"),
                    own,
                    own + self.item.int("system.magicalBonus").unwrap_or(0),
                )
            })
            .flatten();
        let parts = Vec::from_iter(
            base.into_iter().chain(
                activity
                    .items("damage.parts")
                    .into_iter()
                    .filter_map(|part| self.part(part, own, 0)),
            ),
        );
        let parts = parts.join(" damage plus ");
        if options.contains("extended") {
            format!("Hit: {parts} damage")
        } else {
            parts
        }
    }

    fn dc(&self, ability: &str) -> String {
        (8 + self.actor.proficiency + self.actor.modifier(ability).unwrap_or(0)).to_string()
    }

    fn lookup(&self, options: &str) -> String {
        let path = options
            .split(' ')
            .next()
            .unwrap_or_default()
            .trim_start_matches('@');
        let activity = self.activity(options, |activity| {
            !activity
                .at(path.split('.').next().unwrap_or_default())
                .is_null()
        });
        match Vec::from_iter(path.split('.'))[..] {
            ["name"] => "monster".into(),
            ["attributes", "spell", "dc"] | ["attributes", "spelldc"] => self.dc("spellcasting"),
            ["attributes", "spell", "attack"] => (self.actor.proficiency
                + self.actor.modifier("spellcasting").unwrap_or(0))
            .to_string(),
            ["abilities", ability, "dc"] => self.dc(ability),
            ["skills", "ath", "passive"] => (10 + self.actor.skill("ath", "str")).to_string(),
            ["save", "dc", "value"] => match activity.text("save.dc.calculation") {
                "" => self
                    .actor
                    .number(&activity.shown("save.dc.formula"))
                    .to_string(),
                ability => self.dc(ability),
            },
            ["target", "affects", "labels", _] => "each creature".into(),
            ["target", "template", "type"] if activity.text(path) == "radius" => "emanation".into(),
            _ => self.actor.formula(&activity.shown(path), 0),
        }
    }

    /// The name of another item of the actor's, from its name, its id or where it came from.
    fn item_name(&self, reference: &str) -> String {
        let id = reference.rsplit('.').next().unwrap_or_default();
        let is_it = |item: &&Value| {
            item.text("_id") == id
                || item
                    .text("_stats.compendiumSource")
                    .ends_with(&format!(".{id}"))
        };
        self.actor
            .data
            .items("items")
            .into_iter()
            .find(is_it)
            .map_or(id, |item| item.text("name"))
            .into()
    }

    fn command(&self, found: &Captures) -> String {
        let (options, label) = (
            found[2].trim(),
            found.get(3).map(|label| label.as_str().to_owned()),
        );
        match &found[1] {
            "lookup" => self.lookup(options),
            "/attack" => self.attack(options),
            "/damage" | "/heal" | "/healing" => self.damage(options),
            "/item" => label.unwrap_or_else(|| self.item_name(options)),
            "/save" | "/check" => {
                let option = |name: &str| {
                    options
                        .split(' ')
                        .find_map(|option| option.strip_prefix(name))
                };
                let dc = option("dc=").map_or_else(
                    || self.lookup("@save.dc.value"),
                    |dc| {
                        if dc.starts_with('@') {
                            self.lookup(dc)
                        } else {
                            dc.into()
                        }
                    },
                );
                let noun = if options.contains("format=long") {
                    [" check", " saving throw"][usize::from(&found[1] == "/save")]
                } else {
                    ""
                };
                format!("DC {dc} {}{noun}", option("ability=").unwrap_or_default())
            }
            _ => label.unwrap_or_else(|| options.split('#').next().unwrap_or_default().into()),
        }
    }

    pub fn description(&self) -> String {
        let mut written = self.item.text("system.description.value").to_owned();
        let is_attack = self
            .item
            .items("system.activities")
            .iter()
            .any(|activity| activity.text("type") == "attack");
        if is_attack && !pattern!(r"/attack|to hit|Attack Roll").is_match(&written) {
            written = "[[/attack]]. [[/damage extended]].".into();
        }
        // Typists leave out the full stop before a save's result.
        let written = pattern!(r"([\w\]])\s*</p>(\s*<p>(?:<\w+>)*(?:Failure|Success|Hit))")
            .replace_all(&written, "$1.</p>$2");
        let text = pattern!(r"\[\[(/?\w+)([^\]]*)\]\](?:\{([^}]*)\})?")
            .replace_all(&written, |found: &Captures| self.command(found));
        let link = |found: &Captures| match found.get(3) {
            Some(label) => label.as_str().into(),
            None if &found[1] == "@UUID" => self.item_name(&found[2]),
            None => found[2]
                .split(" apply")
                .next()
                .unwrap_or_default()
                .to_owned(),
        };
        pattern!(r"(@\w+|&(?:amp;)?[Rr]eference)\[([^\]}]*)[\]}](?:\{([^}]*)\})?")
            .replace_all(&text, link)
            .into_owned()
    }
}
