//! The reader of one monster of a 5etools bestiary file.

use std::collections::BTreeMap;

use regex_lite::Captures;
use serde_json::Value;

use super::stat_block::{Entry, Header, Section, StatBlock, creature_type};
use super::text::{defend, plain};
use crate::build::{Year, proficiency_at};
use crate::data::foreign::{Foreign, modifier};
use crate::{Ability, Build, Error, Fraction, Result, Size, Target};

const SECTIONS: [(&str, Section); 6] = [
    ("trait", Section::Traits),
    ("action", Section::Actions),
    ("bonus", Section::BonusActions),
    ("reaction", Section::Reactions),
    ("legendary", Section::Legendary),
    ("mythic", Section::Other),
];

/// What a tag such as `{@hit 5}` shows.
fn shown(found: &Captures) -> String {
    let parts = Vec::from_iter(found[2].trim().split('|'));
    let first = parts[0];
    match &found[1] {
        "atk" | "atkr" => {
            let reach = ["Melee", "Ranged"]
                .into_iter()
                .filter(|reach| first.contains(&reach[..1].to_lowercase()));
            format!(
                "{} {}Attack:",
                Vec::from_iter(reach).join(" or "),
                if first.contains('s') { "Spell " } else { "" }
            )
        }
        "hit" => first
            .parse::<i32>()
            .map_or(first.into(), |bonus| format!("{bonus:+}")),
        "h" => "Hit: ".into(),
        "hom" => "Hit or Miss: ".into(),
        "dc" => format!("DC {first}"),
        "recharge" => format!("(Recharge {})", if first.is_empty() { "6" } else { first }),
        "actSave" => format!("{first} Saving Throw:"),
        "actSaveFail" => if first == "2" {
            "Second Failure:"
        } else {
            "Failure:"
        }
        .into(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".into(),
        "actSaveSuccessOrFail" => "Failure or Success:".into(),
        "actTrigger" => "Trigger:".into(),
        "actResponse" => "Response:".into(),
        "damage" | "dice" => first.into(),
        _ => parts
            .get(2)
            .filter(|label| !label.is_empty())
            .unwrap_or(&first)
            .to_string(),
    }
}

fn untagged(text: &str) -> String {
    // Tags may lie within one another, and each pass takes the innermost.
    let pass = |text: String, _| {
        pattern!(r"\{@(\w+)([^{}]*)\}")
            .replace_all(&text, shown)
            .into_owned()
    };
    plain(&(0..3).fold(text.to_owned(), pass)).replace('\n', " ")
}

/// Adds an entry, and after it those that it lists by name.
fn add_entry(entries: &mut Vec<Entry>, section: Section, value: &Value) {
    let is_own = entries.is_empty() || !value.text("name").is_empty();
    if is_own {
        entries.push(Entry::new(
            section,
            untagged(value.text("name")).trim_end_matches('.'),
            String::new(),
        ));
    }
    for part in [value, value.at("entry")]
        .into_iter()
        .chain(value.items("entries"))
        .chain(value.items("items"))
    {
        match (part, entries.last_mut()) {
            (Value::String(text), Some(last)) => last.text += &format!(" {}", untagged(text)),
            (Value::Object(_), _) if !std::ptr::eq(part, value) => {
                add_entry(entries, section, part)
            }
            _ => {}
        }
    }
}

/// A spellcasting entry, worded as a stat block has it.
fn spellcasting(value: &Value) -> Entry {
    let names = |list: &Value| {
        Vec::from_iter(
            list.items("")
                .iter()
                .map(|spell| spell.as_str().unwrap_or(spell.text("entry"))),
        )
        .join(", ")
    };
    let mut text = value.texts("headerEntries").join(" ");
    let is_shown = |key: &str| !value.texts("hidden").contains(&key) && !value.at(key).is_null();
    if is_shown("will") {
        text += &format!(" At will: {}", names(value.at("will")));
    }
    for key in ["daily", "restLong", "rest"]
        .into_iter()
        .filter(|key| is_shown(key))
    {
        for (uses, spells) in value.at(key).as_object().into_iter().flatten() {
            text += &format!(
                " {}/day{}: {}",
                uses.trim_end_matches('e'),
                if uses.ends_with('e') { " each" } else { "" },
                names(spells)
            );
        }
    }
    for (level, own) in value.at("spells").as_object().into_iter().flatten() {
        let label = own.int("slots").map_or("At will".into(), |slots| {
            format!("{level}th level ({slots} slots)")
        });
        text += &format!(" {label}: {}", names(own.at("spells")));
    }
    let section = SECTIONS
        .into_iter()
        .find(|(key, _)| *key == value.text("displayAs"))
        .map_or(Section::Traits, |(_, section)| section);
    Entry::new(section, &untagged(value.text("name")), untagged(&text))
}

fn defences(
    data: &Value,
    modifiers: &BTreeMap<Ability, i32>,
    proficiency: i32,
    left_out: &mut Vec<String>,
) -> Result<Target> {
    let lacking = |key: &str| Error::data("this is missing, or is no number").under(key);
    let ratings = Vec::from_iter(
        data.items("ac")
            .into_iter()
            .filter(|ac| !ac.text("condition").starts_with("while")),
    );
    let ac = ratings
        .iter()
        .filter_map(|ac| ac.int("").or(ac.int("ac")))
        .max()
        .or(data.int("ac"))
        .ok_or_else(|| lacking("ac"))?;
    let hp = data
        .int("hp.average")
        .or(data.int("hp.special"))
        .filter(|hp| *hp > 0)
        .ok_or_else(|| lacking("hp.average"))?;
    let of = |ability| modifiers.get(&ability).copied().unwrap_or(0);
    let usual = of(Ability::Dex) + proficiency * data.int("initiative.proficiency").unwrap_or(0);
    let mut target = Target::new().ac(ac).hp(hp.unsigned_abs()).initiative(
        data.int("initiative")
            .or(data.int("initiative.initiative"))
            .unwrap_or(usual),
    );
    for ability in Ability::OF_DND {
        target = target.save(
            ability,
            data.int(&format!("save.{ability}")).unwrap_or(of(ability)),
        );
    }
    for (key, label) in [
        ("immune", "immunities"),
        ("conditionImmune", "immunities"),
        ("resist", "resistances"),
        ("vulnerable", "vulnerabilities"),
    ] {
        for item in data.items(key) {
            let text = format!(
                "{}{} {}{}",
                item.text(""),
                item.texts(key).join(", "),
                item.text("note"),
                item.text("special")
            );
            target = defend(target, label, &untagged(&text), left_out);
        }
    }
    let sizes = [
        ("T", Size::Tiny),
        ("S", Size::Small),
        ("L", Size::Large),
        ("H", Size::Huge),
        ("G", Size::Gargantuan),
    ];
    let size = data
        .texts("size")
        .last()
        .copied()
        .unwrap_or(data.text("size"));
    target.size = sizes
        .into_iter()
        .find(|(key, _)| *key == size)
        .map_or(Size::Medium, |(_, size)| size);
    let kinds = [data.text("type"), data.text("type.type")];
    let kind = kinds
        .into_iter()
        .chain(data.texts("type.type.choose"))
        .find(|kind| !kind.is_empty());
    target.kind = creature_type(kind.unwrap_or_default(), left_out);
    target.flies = data.int("speed.fly").or(data.int("speed.fly.number")) > Some(0);
    let skills = [data.int("skill.athletics"), data.int("skill.acrobatics")]
        .into_iter()
        .flatten();
    target.escape_bonus = skills
        .chain([of(Ability::Str), of(Ability::Dex)])
        .max()
        .map(Into::into);
    Ok(target)
}

pub(crate) fn read(data: &Value) -> Result<Build> {
    if data.at("_copy").is_object() {
        return Err(Error::data("this is a copy of a monster in another file")
            .under("_copy")
            .with_hint("export the monster itself, with all its numbers"));
    }
    let modifiers = BTreeMap::from_iter(
        Ability::OF_DND
            .into_iter()
            .filter_map(|ability| Some((ability, modifier(data.int(ability.name())?)))),
    );
    let challenge = data
        .shown("cr")
        .parse::<Fraction>()
        .or_else(|_| data.shown("cr.cr").parse())
        .ok();
    let (mut left_out, mut entries) = (Vec::new(), Vec::new());
    for (key, section) in SECTIONS {
        data.items(key)
            .into_iter()
            .for_each(|entry| add_entry(&mut entries, section, entry));
    }
    entries.extend(data.items("spellcasting").into_iter().map(spellcasting));
    let uses = data
        .int("legendaryActions")
        .map(|uses| format!("Legendary Action Uses: {uses}."));
    entries.extend(uses.map(|uses| Entry::new(Section::Legendary, "Legendary Actions", uses)));
    left_out.extend(
        ["mythic", "legendaryGroup"]
            .into_iter()
            .filter(|key| !data.at(key).is_null())
            .map(|key| format!("its `{key}` actions")),
    );
    let whole = data.to_string();
    let header = Header {
        name: Some(data.text("name").into()).filter(|name: &String| !name.is_empty()),
        year: if whole.contains("{@atkr") || whole.contains("{@actSave") {
            Year::Of2024
        } else {
            Year::Of2014
        },
        defences: defences(
            data,
            &modifiers,
            proficiency_at(challenge.as_ref()),
            &mut left_out,
        )?,
        modifiers,
        challenge,
        xp: None,
        worn_spell: None,
        has_shield: data.at("ac").to_string().contains("shield")
            || data.at("gear").to_string().contains("shield"),
        left_out,
    };
    StatBlock::new(header, &entries).into_build()
}
