//! The reader of a Foundry VTT actor that is a player's character.

use serde_json::Value;

use super::{Carried, add_once, arm};
use crate::build::sheet::knows;
use crate::data::foreign::Foreign;
use crate::data::{fold, require};
use crate::{Ability, Build, Feature, Result, Target};

/// The keys of an effect that an item on a sheet can state, and its names for them.
const BONUSES: [(&str, &str); 7] = [
    ("system.attributes.ac.bonus", "ac"),
    ("system.bonuses.abilities.save", "saves"),
    ("system.attributes.init.bonus", "initiative"),
    ("system.attributes.hp.bonuses.overall", "hp"),
    ("system.bonuses.rsak.attack", "spell_attack"),
    ("system.bonuses.spell.dc", "spell_dc"),
    ("system.traits.dr.value", "resistant"),
];

fn of_type<'a>(actor: &'a Value, kind: &str) -> Vec<&'a Value> {
    actor
        .items("items")
        .into_iter()
        .filter(|item| item.text("type") == kind)
        .collect()
}

fn changes(item: &Value, is_enchantment: bool) -> Vec<&Value> {
    let is_on = |effect: &&Value| {
        !effect.is("disabled")
            && effect.is("transfer")
            && (effect.text("type") == "enchantment") == is_enchantment
    };
    item.items("effects")
        .into_iter()
        .filter(is_on)
        .flat_map(|effect| [effect.items("changes"), effect.items("system.changes")].concat())
        .collect()
}

/// As it shows, with its enchantments and its bonus.
fn name_of(item: &Value) -> String {
    let renamings = changes(item, true).into_iter().filter(|change| {
        change.text("key") == "name" && !change.text("value").contains("Martial Arts")
    });
    let mut name = renamings.fold(item.text("name").to_owned(), |name, change| {
        change.text("value").replace("{}", &name)
    });
    if let Some(plus @ 1..) = item
        .int("system.magicalBonus")
        .or(item.int("system.armor.magicalBonus"))
        .filter(|_| !name.contains('+'))
    {
        name += &format!(" +{plus}");
    }
    // A ring of resistance is named for its gem.
    let resisted = changes(item, false).into_iter().find(|change| {
        change.text("key") == "system.traits.dr.value" && name.contains("of Resistance")
    });
    resisted.map_or(name.clone(), |change| {
        format!(
            "{} ({})",
            name.split(" (").next().unwrap_or_default(),
            change.text("value")
        )
    })
}

/// With the kind of weapon or armour that it is, unless its name says so.
fn with_base(item: &Value) -> String {
    let (name, base) = (name_of(item), item.text("system.type.baseItem"));
    let longer = ["light", "heavy", "hand", "half", "chain", "scale", "ring"]
        .into_iter()
        .find_map(|first| Some(format!("{first} {}", base.strip_prefix(first)?)));
    let base = longer.filter(|_| base != "handaxe").unwrap_or(
        base.replace("studded", "studded leather")
            .replace("warpick", "war pick"),
    );
    if fold(&name).contains(&fold(&base)) || fold(&name).contains("staff") {
        name
    } else {
        format!("{name} ({base})")
    }
}

fn is_in_use(item: &Value) -> bool {
    item.is("system.equipped")
        && (item.text("system.attunement") != "required" || item.is("system.attuned"))
}

fn take_classes(sheet: &mut Build, actor: &Value) -> Result<()> {
    let mut classes = of_type(actor, "class");
    require(
        !classes.is_empty(),
        "items",
        "this character has no class yet",
    )?;
    classes.sort_by_key(|class| class.text("_id") != actor.text("system.details.originalClass"));
    let (mut rolled, mut is_rolled) = (0, false);
    for class in classes {
        let identifier = Some(class.text("system.identifier"))
            .filter(|name| !name.is_empty())
            .unwrap_or(class.text("name"));
        sheet.classes.push(format!(
            "{identifier} {}",
            class.int("system.levels").unwrap_or(1)
        ));
        let subclass = of_type(actor, "subclass")
            .into_iter()
            .find(|own| own.text("system.classIdentifier") == identifier);
        sheet.subclasses.push(Feature::new(
            subclass.map_or("none", |own| own.text("name")),
        ));
        let die = [
            class.text("system.hd.denomination"),
            class.text("system.hitDice"),
        ]
        .concat()
        .trim_start_matches('d')
        .parse()
        .unwrap_or(8);
        let advancement = class
            .items("system.advancement")
            .into_iter()
            .find(|own| own.text("type") == "HitPoints")
            .unwrap_or(&Value::Null);
        for level in 1..=class.int("system.levels").unwrap_or(1).min(20) {
            let gain = advancement.at(&format!("value.{level}"));
            is_rolled |= gain.int("").is_some();
            rolled += gain.int("").unwrap_or(if gain == "max" || rolled == 0 {
                die
            } else {
                die / 2 + 1
            });
        }
        sheet.edition = sheet
            .edition
            .or(Some(if class.text("system.source.rules") == "2024" {
                2024
            } else {
                2014
            }));
    }
    sheet.rolled_hp = is_rolled.then_some(rolled.unsigned_abs());
    Ok(())
}

fn take_feats(sheet: &mut Build, actor: &Value) {
    for feat in of_type(actor, "feat") {
        let (name, kind) = (feat.text("name"), feat.text("system.type.value"));
        let is_choice = [
            "eldritchInvocation",
            "metamagic",
            "fightingStyle",
            "maneuver",
            "pact",
        ]
        .contains(&feat.text("system.type.subtype"));
        let is_option = [
            "Protector",
            "Warden",
            "Divine Strike",
            "Primal Strike",
            "Horde Breaker",
        ]
        .iter()
        .any(|option| name.ends_with(option));
        if kind == "feat" || is_choice || is_option {
            add_once(
                &mut sheet.feats,
                with_bonuses(Feature::new(name), feat, "feat", &mut sheet.items),
            );
        } else if let (Some(species), Some((giant, _))) = (
            &mut sheet.species,
            name.split_once("'s ").filter(|_| kind == "race"),
        ) {
            species.name += &format!(" ({giant})");
        }
    }
}

/// What the tables do not know may still say in its effects what it adds. That becomes an item.
fn with_bonuses(entry: Feature, item: &Value, kind: &str, items: &mut Vec<Feature>) -> Feature {
    let stated = |own: Feature, change: &Value| match BONUSES
        .iter()
        .find(|(key, _)| *key == change.text("key"))
    {
        Some((_, name)) if change.int("value").is_some() || *name == "resistant" => {
            own.param(name, change.shown("value").replace('"', ""))
        }
        _ => own,
    };
    let bonuses = changes(item, false).into_iter().fold(
        Feature::new(&format!("bonus of {}", entry.name.replace(" of ", " "))),
        stated,
    );
    if !knows(kind, &entry.name) && bonuses != Feature::new(&bonuses.name) {
        items.push(bonuses);
    }
    entry
}

fn take_gear(sheet: &mut Build, actor: &Value) {
    for item in of_type(actor, "equipment")
        .into_iter()
        .filter(|item| is_in_use(item))
    {
        let is_magical = item.texts("system.properties").contains(&"mgc")
            || !changes(item, true).is_empty()
            || !changes(item, false).is_empty();
        match item.text("system.type.value") {
            "shield"
                if sheet
                    .armour
                    .iter()
                    .any(|worn| fold(&worn.name).contains("shield")) => {}
            "light" | "medium" | "heavy"
                if sheet
                    .armour
                    .iter()
                    .any(|worn| !fold(&worn.name).contains("shield")) => {}
            "light" | "medium" | "heavy" | "shield" => {
                sheet.armour.push(Feature::new(&with_base(item)))
            }
            _ if is_magical => {
                let entry =
                    with_bonuses(Feature::new(&name_of(item)), item, "item", &mut sheet.items);
                add_once(&mut sheet.items, entry);
            }
            _ => {}
        }
    }
    for potion in of_type(actor, "consumable")
        .into_iter()
        .filter(|item| item.text("name").contains("Healing") && knows("item", item.text("name")))
    {
        add_once(&mut sheet.items, Feature::new(potion.text("name")));
    }
    let carried = |item: &Value| Carried {
        name: with_base(item),
        is_equipped: item.is("system.equipped"),
        worth: item.int("system.damage.base.number").unwrap_or(1)
            * item.int("system.damage.base.denomination").unwrap_or(4)
            + 4 * i32::from(name_of(item) != item.text("name")),
        needs_two_hands: item.texts("system.properties").contains(&"two"),
    };
    arm(
        sheet,
        of_type(actor, "weapon")
            .into_iter()
            .filter(|item| !item.text("name").starts_with("Unarmed"))
            .map(carried)
            .collect(),
    );
    sheet.masteries = actor
        .texts("system.traits.weaponProf.mastery.value")
        .into_iter()
        .map(Into::into)
        .collect();
}

fn take_spells(sheet: &mut Build, actor: &Value) {
    for spell in of_type(actor, "spell")
        .into_iter()
        .filter(|spell| spell.at("flags.dnd5e.cachedFor").is_null())
    {
        let method = [
            spell.text("system.method"),
            spell.text("system.preparation.mode"),
        ]
        .concat();
        let is_prepared = spell.int("system.prepared") > Some(0)
            || spell.is("system.preparation.prepared")
            || spell.int("system.level") == Some(0);
        let uses = spell.int("system.uses.max").filter(|uses| *uses > 0);
        if is_prepared || uses.is_some() || !["spell", "prepared", "pact"].contains(&&*method) {
            add_once(
                &mut sheet.spells,
                uses.into_iter()
                    .fold(Feature::new(spell.text("name")), |own, uses| {
                        own.param("uses", uses)
                    }),
            );
        }
    }
}

pub(crate) fn read(actor: &Value) -> Result<Build> {
    let mut sheet = Build::new(Target::new()).name(actor.text("name"));
    take_classes(&mut sheet, actor)?;
    let system = actor.at("system");
    for ability in Ability::OF_DND {
        sheet = system
            .int(&format!("abilities.{ability}.value"))
            .into_iter()
            .fold(sheet, |sheet, score| {
                sheet.score(ability, score.unsigned_abs())
            });
    }
    let species = of_type(actor, "race")
        .first()
        .map(|race| race.text("name"))
        .or(Some(system.text("details.race")).filter(|name| !name.is_empty()));
    let resisted = system.texts("traits.dr.value");
    sheet.species =
        species.map(
            |name| match resisted.first().filter(|_| name.contains("Dragonborn")) {
                Some(kind) => Feature::new(&format!("{name} ({kind})")),
                None => Feature::new(name),
            },
        );
    take_feats(&mut sheet, actor);
    take_gear(&mut sheet, actor);
    take_spells(&mut sheet, actor);
    let proficient = Ability::OF_DND
        .into_iter()
        .filter(|ability| system.int(&format!("abilities.{ability}.proficient")) > Some(0));
    let own = proficient.fold(Feature::new("its own traits"), |own, ability| {
        own.param("proficient", ability)
    });
    let own = resisted
        .into_iter()
        .fold(own, |own, kind| own.param("resistant", kind));
    sheet
        .items
        .extend((own != Feature::new(&own.name)).then_some(own));
    let stated_ac = system
        .int("attributes.ac.flat")
        .filter(|_| matches!(system.text("attributes.ac.calc"), "flat" | "natural"));
    let stated_hp = system.int("attributes.hp.max").filter(|hp| *hp > 0);
    let stated = stated_hp.into_iter().fold(
        stated_ac.into_iter().fold(Target::new(), Target::ac),
        |own, hp| own.hp(hp.unsigned_abs()),
    );
    sheet.defences = Some(stated).filter(|stated| *stated != Target::new());
    sheet.check().map(|()| sheet)
}
