//! The reader of a Foundry VTT actor that is a monster.

mod actor;
mod enrichers;

use serde_json::Value;

use self::actor::Actor;
use self::enrichers::Enricher;
use super::stat_block::{Entry, Header, Section, StatBlock, creature_type};
use super::text::{defend, plain};
use crate::build::{Year, proficiency_at};
use crate::data::foreign::{Foreign, modifier};
use crate::{Ability, Build, Error, Fraction, Result, Size, Target};

impl Actor<'_> {
    fn armour_class(&self) -> i32 {
        let (ac, dex) = (
            self.data.at("system.attributes.ac"),
            self.modifier("dex").unwrap_or(0),
        );
        let worn = || {
            self.data.items("items").into_iter().filter(|item| {
                item.is("system.equipped") && item.int("system.armor.value") > Some(0)
            })
        };
        let rating = |item: &Value| {
            item.int("system.armor.value").unwrap_or(0)
                + item.int("system.armor.magicalBonus").unwrap_or(0)
        };
        let shield = worn()
            .find(|item| item.text("system.type.value") == "shield")
            .map_or(0, rating);
        let of_armour = |item: &Value| match item.text("system.type.value") {
            "light" | "medium" => Some(
                rating(item)
                    + item
                        .int("system.armor.dex")
                        .map_or(dex, |most| dex.min(most)),
            ),
            "heavy" => Some(rating(item)),
            _ => None,
        };
        match (ac.text("calc"), ac.int("flat")) {
            ("flat", Some(flat)) => flat,
            ("natural", Some(flat)) => flat + shield,
            ("mage" | "draconic", _) => 13 + dex + shield,
            _ => worn().find_map(of_armour).unwrap_or(10 + dex) + shield,
        }
    }

    fn defences(&self, left_out: &mut Vec<String>) -> Result<Target> {
        let system = self.data.at("system");
        let hp = system
            .int("attributes.hp.max")
            .filter(|hp| *hp > 0)
            .ok_or_else(|| {
                Error::data("the actor has no hit points").under("system.attributes.hp.max")
            })?;
        let initiative =
            self.modifier("dex").unwrap_or(0) + self.number(&system.shown("attributes.init.bonus"));
        let mut target = Target::new()
            .ac(self.armour_class())
            .hp(hp.unsigned_abs())
            .initiative(initiative);
        for (&ability, modifier) in &self.modifiers {
            let own = system.at(&format!("abilities.{ability}"));
            target = target.save(
                ability,
                modifier
                    + self.proficiency * own.int("proficient").unwrap_or(0)
                    + self.number(&own.shown("bonuses.save")),
            );
        }
        for (key, label) in [
            ("di", "immunities"),
            ("ci", "immunities"),
            ("dr", "resistances"),
            ("dv", "vulnerabilities"),
        ] {
            let own = system.at(&format!("traits.{key}"));
            let exception = if own.texts("bypasses").contains(&"mgc") {
                " from nonmagical attacks"
            } else {
                ""
            };
            let known = Vec::from_iter(
                own.texts("value")
                    .into_iter()
                    .filter(|name| *name != "diseased"),
            );
            target = defend(
                target,
                label,
                &format!("{}{exception};{}", known.join(", "), own.text("custom")),
                left_out,
            );
        }
        let sizes = [
            ("tiny", Size::Tiny),
            ("sm", Size::Small),
            ("lg", Size::Large),
            ("huge", Size::Huge),
            ("grg", Size::Gargantuan),
        ];
        target.size = sizes
            .into_iter()
            .find(|(key, _)| *key == system.text("traits.size"))
            .map_or(Size::Medium, |(_, size)| size);
        target.kind = creature_type(system.text("details.type.value"), left_out);
        target.flies = system.int("attributes.movement.fly") > Some(0);
        target.escape_bonus = Some(
            self.skill("ath", "str")
                .max(self.skill("acr", "dex"))
                .into(),
        );
        Ok(target)
    }

    fn entry(&self, item: &Value) -> Entry {
        let (system, name) = (item.at("system"), item.text("name"));
        let first = system
            .items("activities")
            .into_iter()
            .min_by_key(|activity| activity.int("sort"));
        let activation = first.map_or(system.at("activation"), |activity| {
            activity.at("activation")
        });
        let section = match activation.text("type") {
            _ if system.texts("properties").contains(&"trait") => Section::Traits,
            "bonus" => Section::BonusActions,
            "reaction" => Section::Reactions,
            "legendary" => Section::Legendary,
            "lair" | "mythic" => Section::Other,
            "action" => Section::Actions,
            _ if name.starts_with("Multiattack") || name.starts_with("Spellcasting") => {
                Section::Actions
            }
            _ => Section::Traits,
        };
        let uses = [
            system.at("uses"),
            first.map_or(&Value::Null, |activity| activity.at("uses")),
        ]
        .into_iter()
        .find(|uses| !uses.items("recovery").is_empty());
        let limit = match uses.map(|uses| (uses.items("recovery")[0], uses.int("max").unwrap_or(1)))
        {
            _ if name.starts_with("Legendary Resistance") => format!(
                "{}/Day",
                self.data.int("system.resources.legres.max").unwrap_or(3)
            ),
            Some((recovery, _)) if recovery.text("period") == "recharge" => {
                format!("Recharge {}", recovery.int("formula").unwrap_or(6))
            }
            Some((recovery, most)) if recovery.text("period") == "sr" => {
                format!("{most}/Short Rest")
            }
            Some((_, most)) => format!("{most}/Day"),
            None => system
                .int("recharge.value")
                .map(|least| format!("Recharge {least}"))
                .unwrap_or_default(),
        };
        let price = activation
            .int("value")
            .or(activation.int("cost"))
            .filter(|price| *price > 1 && section == Section::Legendary);
        let price = price
            .map(|price| format!("; Costs {price} Actions"))
            .unwrap_or_default();
        let text = plain(&Enricher { actor: self, item }.description()).replace('\n', " ");
        Entry::new(section, &format!("{name} ({limit}{price})"), text)
    }
}

pub(crate) fn read(data: &Value) -> Result<Build> {
    let score = |ability: Ability| {
        Some((
            ability,
            modifier(data.int(&format!("system.abilities.{ability}.value"))?),
        ))
    };
    let challenge = data
        .at("system.details.cr")
        .as_f64()
        .map(|rating| Fraction::new((8.0 * rating.clamp(0.0, 30.0)) as i64, 8));
    let actor = Actor {
        data,
        modifiers: Ability::OF_DND.into_iter().filter_map(score).collect(),
        proficiency: proficiency_at(challenge.as_ref()),
    };
    let mut left_out = Vec::new();
    let mut items = data.items("items");
    items.retain(|item| matches!(item.text("type"), "feat" | "weapon"));
    let mut entries = Vec::from_iter(items.iter().map(|item| actor.entry(item)));
    if let Some(uses @ 1..) = data.int("system.resources.legact.max") {
        entries.push(Entry::new(
            Section::Legendary,
            "Legendary Actions",
            format!("Legendary Action Uses: {uses}."),
        ));
    }
    let header = Header {
        name: Some(data.text("name").into()).filter(|name: &String| !name.is_empty()),
        year: if data.text("system.source.rules") == "2024" {
            Year::Of2024
        } else {
            Year::Of2014
        },
        defences: actor.defences(&mut left_out)?,
        modifiers: actor.modifiers.clone(),
        challenge,
        xp: None,
        worn_spell: None,
        has_shield: data
            .items("items")
            .iter()
            .any(|item| item.text("system.type.value") == "shield"),
        left_out,
    };
    StatBlock::new(header, &entries).into_build()
}
