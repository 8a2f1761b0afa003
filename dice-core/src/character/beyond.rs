//! The reader of the JSON that D&D Beyond serves for a character.

use serde_json::Value;

use super::{Carried, add_once, arm};
use crate::build::sheet::knows;
use crate::data::foreign::Foreign;
use crate::data::{fold, require};
use crate::{Ability, Build, Feature, Result, Target};

const ABILITIES: [&str; 6] = [
    "strength",
    "dexterity",
    "constitution",
    "intelligence",
    "wisdom",
    "charisma",
];
/// The books of 2024 have numbers from this one on.
const FIRST_BOOK_OF_2024: i32 = 145;
/// The `hitPointType` of a character whose Hit Dice were rolled.
const ROLLED: i32 = 2;

/// Those that do not come from an item, and so always count.
fn own_modifiers(character: &Value) -> Vec<&Value> {
    ["race", "class", "background", "feat"]
        .into_iter()
        .flat_map(|source| character.items(&format!("modifiers.{source}")))
        .collect()
}

fn is(modifier: &Value, kind: &str, of: &str) -> bool {
    modifier.text("type") == kind && modifier.text("subType") == of
}

fn score(character: &Value, place: usize) -> Option<i32> {
    let stat = |list: &str| {
        character
            .items(list)
            .into_iter()
            .find(|stat| stat.int("id") == Some(place as i32 + 1))?
            .int("value")
    };
    let name = format!("{}-score", ABILITIES[place]);
    let raised: i32 = own_modifiers(character)
        .into_iter()
        .filter(|modifier| is(modifier, "bonus", &name))
        .filter_map(|modifier| modifier.int("value"))
        .sum();
    stat("overrideStats").or(Some(
        (stat("stats")? + raised).min(24) + stat("bonusStats").unwrap_or(0),
    ))
}

fn take_classes(sheet: &mut Build, character: &Value) -> Result<()> {
    let mut classes = character.items("classes");
    require(
        !classes.is_empty(),
        "classes",
        "this character has no class yet",
    )?;
    classes.sort_by_key(|class| !class.is("isStartingClass"));
    let is_new = classes[0]
        .items("definition.sources")
        .iter()
        .any(|source| source.int("sourceId") >= Some(FIRST_BOOK_OF_2024));
    sheet.edition = Some(if is_new { 2024 } else { 2014 });
    for class in classes {
        sheet.classes.push(format!(
            "{} {}",
            class.text("definition.name").to_lowercase(),
            class.int("level").unwrap_or(1)
        ));
        sheet.subclasses.push(Feature::new(
            class
                .at("subclassDefinition.name")
                .as_str()
                .unwrap_or("none"),
        ));
    }
    sheet.rolled_hp = character
        .int("baseHitPoints")
        .filter(|_| character.int("preferences.hitPointType") == Some(ROLLED))
        .map(i32::unsigned_abs);
    Ok(())
}

/// With the kind of weapon or armour that it is, and its bonus, unless its name has those.
fn full_name(definition: &Value, base: &str) -> String {
    let name = definition.text("name");
    let bonuses = definition
        .items("grantedModifiers")
        .into_iter()
        .filter(|own| is(own, "bonus", "magic") || is(own, "bonus", "armor-class"));
    let plus = bonuses
        .filter_map(|own| own.int("value"))
        .max()
        .filter(|_| !name.contains('+'))
        .map(|plus| format!(" +{plus}"));
    let base = Some(base)
        .filter(|base| !fold(name).contains(&fold(base)))
        .map(|base| format!(" ({base})"));
    format!(
        "{name}{}{}",
        plus.unwrap_or_default(),
        base.unwrap_or_default()
    )
}

/// What some modifiers add, as the keys of an item on a sheet.
fn with_bonuses<'a>(entry: Feature, modifiers: impl IntoIterator<Item = &'a Value>) -> Feature {
    modifiers
        .into_iter()
        .filter(|own| own.text("restriction").is_empty())
        .fold(entry, |entry, own| {
            match (own.text("type"), own.text("subType"), own.int("value")) {
                ("bonus", "armor-class", Some(value)) => entry.param("ac", value),
                ("bonus", "saving-throws", Some(value)) => entry.param("saves", value),
                ("resistance", kind, _) if !kind.contains('-') => entry.param("resistant", kind),
                _ => entry,
            }
        })
}

fn take_gear(sheet: &mut Build, character: &Value) {
    let mut weapons = Vec::new();
    for item in character.items("inventory") {
        let own = item.at("definition");
        let is_in_use = item.is("equipped") && (item.is("isAttuned") || !own.is("canAttune"));
        match own.text("filterType") {
            "Weapon" => weapons.push(Carried {
                name: full_name(own, own.text("type")),
                is_equipped: item.is("equipped"),
                worth: own.int("damage.diceCount").unwrap_or(1)
                    * own.int("damage.diceValue").unwrap_or(4)
                    + 4 * i32::from(own.is("magic")),
                needs_two_hands: own
                    .items("properties")
                    .iter()
                    .any(|property| property.text("name") == "Two-Handed"),
            }),
            "Armor" if item.is("equipped") => {
                let (name, is_shield) =
                    (full_name(own, own.text("baseArmorName")), |name: &str| {
                        fold(name).contains("shield")
                    });
                if sheet
                    .armour
                    .iter()
                    .all(|worn| is_shield(&worn.name) != is_shield(&name))
                {
                    sheet.armour.push(Feature::new(&name));
                }
            }
            _ if is_in_use && own.is("magic") => {
                let entry = Feature::new(own.text("name"));
                add_once(
                    &mut sheet.items,
                    if knows("item", &entry.name) {
                        entry
                    } else {
                        with_bonuses(entry, own.items("grantedModifiers"))
                    },
                );
            }
            _ => {}
        }
    }
    arm(sheet, weapons);
}

fn take_spells(sheet: &mut Build, character: &Value) {
    let of_classes = character
        .items("classSpells")
        .into_iter()
        .flat_map(|class| {
            // A class that knows its spells marks none as prepared.
            let spells = class.items("spells");
            let prepares = spells.iter().any(|spell| spell.is("prepared"));
            spells.into_iter().filter(move |spell| {
                !prepares
                    || spell.is("prepared")
                    || spell.is("alwaysPrepared")
                    || spell.int("definition.level") == Some(0)
            })
        });
    let others = ["race", "class", "feat"]
        .into_iter()
        .flat_map(|source| character.items(&format!("spells.{source}")));
    for spell in of_classes.chain(others) {
        let uses = spell.int("limitedUse.maxUses").filter(|uses| *uses > 0);
        add_once(
            &mut sheet.spells,
            uses.into_iter()
                .fold(Feature::new(spell.text("definition.name")), |own, uses| {
                    own.param("uses", uses)
                }),
        );
    }
}

pub(crate) fn read(character: &Value) -> Result<Build> {
    let mut sheet = Build::new(Target::new()).name(character.text("name"));
    take_classes(&mut sheet, character)?;
    for (place, ability) in Ability::OF_DND.into_iter().enumerate() {
        sheet = score(character, place)
            .into_iter()
            .fold(sheet, |sheet, score| {
                sheet.score(ability, score.unsigned_abs())
            });
    }
    sheet.species = character.at("race.fullName").as_str().map(Feature::new);
    for feat in character
        .items("feats")
        .into_iter()
        .chain(character.items("options.class"))
    {
        add_once(&mut sheet.feats, Feature::new(feat.text("definition.name")));
    }
    take_gear(&mut sheet, character);
    take_spells(&mut sheet, character);
    let of_feats = character
        .items("modifiers.feat")
        .into_iter()
        .filter(|own| own.text("type") == "proficiency");
    let proficient = of_feats.filter_map(|own| {
        own.text("subType")
            .strip_suffix("-saving-throws")?
            .parse::<Ability>()
            .ok()
    });
    let own = proficient.fold(Feature::new("its own traits"), |own, ability| {
        own.param("proficient", ability)
    });
    let own = with_bonuses(own, character.items("modifiers.race"));
    let own = character
        .int("bonusHitPoints")
        .into_iter()
        .fold(own, |own, more| own.param("hp", more));
    sheet
        .items
        .extend((own != Feature::new(&own.name)).then_some(own));
    sheet.defences = character
        .int("overrideHitPoints")
        .filter(|hp| *hp > 0)
        .map(|hp| Target::new().hp(hp.unsigned_abs()));
    sheet.check().map(|()| sheet)
}
