//! A character sheet, and the plain build that follows from it.
//!
//! The tables beside this file say what each class, species, feat and item grants. `character`
//! looks up a sheet's names in those, and the other modules each derive one part of the build.

mod character;
mod defences;
mod features;
mod gear;
mod grant;
mod magic;
mod policies;
mod weapons;

use self::character::{Character, listed_classes};
use super::working::Written;
use super::{Build, Feature, Working};
use crate::{Ability, Result};

pub(crate) struct Derived {
    pub build: Build,
    pub workings: Vec<Working>,
    in_encounter: bool,
    /// What the tables' own `@` words stand for.
    references: Vec<(&'static str, String)>,
}

impl Derived {
    /// Something listed with `in_encounter = true` is left out of a damage analysis, which it would only slow.
    fn counts(&self, listed: &Feature) -> bool {
        self.in_encounter || listed.values("in_encounter") != ["true"]
    }
}

/// The level of a sheet that states none.
fn total_level(sheet: &Build) -> Result<u32> {
    Ok(listed_classes(sheet)?
        .iter()
        .map(|(_, levels)| levels)
        .sum())
}

fn without_sheet(sheet: &Build) -> Build {
    let mut plain = sheet.clone();
    (
        plain.classes,
        plain.subclasses,
        plain.species,
        plain.scores,
        plain.rolled_hp,
    ) = Default::default();
    (
        plain.armour,
        plain.weapons,
        plain.masteries,
        plain.feats,
        plain.spells,
        plain.items,
    ) = Default::default();
    plain.written = Some(Written {
        attacks: sheet.attacks.len(),
        features: sheet.features.len(),
        rules: sheet.rules.len(),
    });
    plain
}

pub(crate) fn derive(sheet: &Build, in_encounter: bool) -> Result<Derived> {
    let level = sheet.level.map_or_else(|| total_level(sheet), Ok)?;
    let character = Character::new(sheet, level)?;
    let mut build = without_sheet(sheet).level(level);
    build.edition = sheet.edition.or(character.year.name().parse().ok());
    build.left_out.extend(character.left_out.iter().cloned());
    let caster = character.spellcasting(character.spell_ability())?;
    let modifiers = Ability::OF_DND.map(|ability| {
        (
            ability.name().to_owned(),
            character.modifier(ability).to_string(),
        )
    });
    let levels = character
        .classes
        .iter()
        .map(|taken| (taken.name.clone(), taken.level.to_string()));
    for (name, value) in modifiers.into_iter().chain(levels).chain([
        ("spell_dc".into(), caster.dc),
        ("spell_attack".into(), caster.to_hit),
    ]) {
        if !sheet.variables.contains_key(&name) {
            build = build.variable(&name, value);
        }
    }
    let mut derived = Derived {
        build,
        workings: Vec::new(),
        in_encounter,
        references: Vec::new(),
    };
    character.derive_defences(&mut derived)?;
    character.derive_attacks(&mut derived)?;
    character.derive_magic(&mut derived)?;
    character.derive_features(&mut derived)?;
    character.drop_dormant_policies(&mut derived)?;
    Ok(derived)
}

/// Whether the tables have an `item` or a `feat` of this name.
#[cfg(feature = "monsters")]
pub(crate) fn knows(kind: &str, name: &str) -> bool {
    let words = gear::Words::of(name);
    match kind {
        "item" => character::is_known_item(&words),
        _ => {
            grant::entries(grant::FEATS).any(|(own, _)| words.has(own))
                || Feature::new(name).standard(None).is_ok()
        }
    }
}
