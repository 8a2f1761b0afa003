//! [`Grant`]: what a class, a species, a feat or an item gives, as the tables beside this file have it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::gear::Words;
use crate::build::levels::Leveled;
use crate::build::{Attack, Caster, Counter, Feature, Rule};
use crate::data::{Format, Item, Many, Text};
use crate::{Ability, Result, Size};

pub(super) const CLASSES: &str = include_str!("classes.toml");
pub(super) const SPECIES: &str = include_str!("species.toml");
pub(super) const FEATS: &str = include_str!("feats.toml");
pub(super) const ITEMS: &str = include_str!("items.toml");

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Grant {
    pub class: Option<Class>,
    /// What `$name` stands for, unless the sheet says.
    pub params: BTreeMap<String, Text>,
    /// A `dc`, `to_hit` or `modifier` that one of these lacks comes from the sheet.
    pub features: Vec<Feature>,
    pub features_2014: Vec<Feature>,
    pub features_2024: Vec<Feature>,
    /// The features of others that it takes the place of.
    pub replaces: Vec<String>,
    /// Always prepared. With `uses`, so many castings a day need no slot.
    pub spells: Vec<Feature>,
    pub traits: Vec<Trait>,
    pub counters: BTreeMap<String, Counter>,
    pub attacks: Vec<Attack>,
    pub rules: Vec<Rule>,
    /// The level from which a short rest gives back slots, once a day.
    pub recovers_slots: Option<u32>,
    pub least_scores: BTreeMap<Ability, i32>,
    /// To 20 at the most.
    pub raises: BTreeMap<Ability, i32>,
    /// For the weapon or the armour that it is: its bonus, and the damage that it adds.
    pub plus: i32,
    pub extra: Option<Text>,
    pub unmodelled: Vec<Feature>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Class {
    pub hit_die: u32,
    pub saves: Vec<Ability>,
    /// `simple`, `martial`, or the tag of the martial weapons that it can use.
    pub weapons: String,
    pub subclass: String,
    pub caster: Option<Caster>,
    /// That of its spells and its DCs.
    pub ability: Option<Ability>,
    /// The levels at which it gains a weapon mastery, and a further attack.
    #[serde(default)]
    pub masteries: Vec<u32>,
    #[serde(default)]
    pub attacks: Vec<u32>,
}

names! {
    /// What a character must wear for a trait to count.
    pub(super) enum Needs {
        Armour = "armour",
        NoShield = "no_shield",
        Neither = "neither",
    }
}

/// Changes to a character's numbers. Each text is a formula.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Trait {
    pub name: String,
    pub from_level: Option<u32>,
    pub edition: Option<u32>,
    pub needs: Option<Needs>,
    /// The armour class with no armour.
    pub base_ac: Option<Text>,
    pub ac: Option<Text>,
    pub hp: Option<Text>,
    pub saves: Option<Text>,
    pub proficient: Many<Ability>,
    pub initiative: Option<Text>,
    pub initiative_advantage: bool,
    pub resistant: Many<String>,
    pub immune: Many<String>,
    pub condition_immune: Many<String>,
    pub magic_resistance: bool,
    pub flies: bool,
    pub size: Option<Size>,
    pub spell_attack: Option<Text>,
    pub spell_dc: Option<Text>,
    /// Added to the healing of a spell.
    pub healing: Option<Text>,
    /// The sides of the monk's die.
    pub martial_arts: Option<Text>,
    pub unarmed_type: Option<String>,
    pub weapon_ability: Option<Ability>,
    pub martial_weapons: bool,
    pub attacks: u32,
}

/// Each entry of a table, with each of its names.
pub(super) fn entries(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = table
        .split("\n#: ")
        .skip(1)
        .map(|entry| entry.split_once('\n').unwrap_or((entry, "")));
    all.flat_map(|(names, keys)| names.split(", ").map(move |name| (name, keys)))
}

/// Words in a name that stand for a parameter, as in "Resilient (Wisdom)" or "Silver Dragonborn".
fn param_in(words: &Words, param: &str) -> Option<String> {
    let dragons = [
        ("black", "acid"),
        ("copper", "acid"),
        ("blue", "lightning"),
        ("bronze", "lightning"),
        ("green", "poison"),
        ("silver", "cold"),
        ("white", "cold"),
    ];
    let of_word = |word: &String| match param {
        "ability" => word
            .parse::<Ability>()
            .ok()
            .map(|ability| ability.name().into()),
        _ if "acid cold fire force lightning necrotic poison psychic radiant thunder"
            .split(' ')
            .any(|kind| kind == word) =>
        {
            Some(word.clone())
        }
        _ => dragons
            .iter()
            .find(|(colour, _)| colour == word)
            .map(|(_, kind)| (*kind).into()),
    };
    words.words.iter().find_map(of_word)
}

impl Grant {
    /// An entry's keys as they are for something that a sheet lists, at a level in its class.
    pub fn read(keys: &str, listed: &Feature, level: u32) -> Result<Self> {
        let words = Words::of(&listed.name);
        let title = listed
            .name
            .replace(['"', '\\', '$', '@'], "")
            .replace(char::is_control, " ");
        let mut keys = keys
            .replace("$name", &title)
            .replace("$plus", &words.plus.to_string())
            .replace("@level", &level.to_string());
        let defaults = keys
            .lines()
            .find(|line| line.starts_with("params"))
            .unwrap_or_default();
        for (param, Text(default)) in Item::parse(defaults, Format::Toml)?.read::<Self>()?.params {
            let given = listed
                .values(&param)
                .pop()
                .or_else(|| param_in(&words, &param));
            keys = keys.replace(
                &format!("${param}"),
                &given
                    .unwrap_or(default)
                    .replace(|letter: char| !letter.is_alphanumeric(), "_"),
            );
        }
        let mut grant: Self = Item::parse(&keys, Format::Toml)?
            .read()
            .map_err(|error| error.on_line(None))?;
        let is_there = |item: &dyn Leveled| item.levels().contains(&level);
        for list in [
            &mut grant.features,
            &mut grant.features_2014,
            &mut grant.features_2024,
            &mut grant.spells,
            &mut grant.unmodelled,
        ] {
            list.retain(|item| is_there(item));
        }
        grant.rules.retain(|rule| is_there(rule));
        grant
            .traits
            .retain(|own| own.from_level.is_none_or(|first| first <= level));
        Ok(grant)
    }
}
