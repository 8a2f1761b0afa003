//! Spells by their names in the rulebooks, for characters and monsters alike.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::feature_names::is_of_year;
use super::library::{line_of, sources, takes};
use super::{Feature, Year};

/// What the library has of a spell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spell {
    Known(KnownSpell),
    /// It changes no fight.
    Harmless,
    /// It could, and is no feature.
    LeftOut,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct KnownSpell {
    pub feature: &'static str,
    pub level: u32,
}

/// What a caster brings to its spells, each as a number or a formula.
#[derive(Clone)]
pub(crate) struct Spellcasting {
    pub to_hit: String,
    pub dc: String,
    pub modifier: String,
}

/// Names that the other edition, or a book with wizards' names in it, has for a spell.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("magearmour", "magearmor"),
    ("hand", "arcanehand"),
    ("sword", "arcanesword"),
    ("magicaura", "arcanistsmagicaura"),
    ("blindness", "blindnessdeafness"),
    ("enlarge", "enlargereduce"),
];

/// A name without what a PDF or a typist may lose or add.
pub(super) fn letters(name: &str) -> String {
    name.chars()
        .filter(char::is_ascii_alphabetic)
        .map(|letter| letter.to_ascii_lowercase())
        .collect()
}

/// By the letters of its name, each form of a spell.
fn forms() -> &'static FxHashMap<String, Vec<Spell>> {
    static FORMS: LazyLock<FxHashMap<String, Vec<Spell>>> = LazyLock::new(|| {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for &feature in sources().keys() {
            if let Some(Ok(level)) = line_of(feature, "spell = ")
                .strip_prefix("spell = ")
                .map(str::parse)
            {
                all.entry(letters(feature.trim_end_matches("_spell")))
                    .or_default()
                    .push(Spell::Known(KnownSpell { feature, level }));
            }
        }
        let mut kind = Spell::LeftOut;
        for line in include_str!("features/other_spells.txt")
            .lines()
            .filter(|line| !line.starts_with('#'))
        {
            match line {
                "---" => kind = Spell::Harmless,
                _ => all.extend(line.split(' ').map(|name| (letters(name), vec![kind]))),
            }
        }
        all
    });
    &FORMS
}

impl Spell {
    /// `None` if no SRD has it.
    pub fn named(name: &str, year: Year) -> Option<Self> {
        let find = |name: &str| {
            let name = letters(name);
            let name = OTHER_NAMES
                .iter()
                .find(|(other, _)| *other == name)
                .map_or(&*name, |(_, own)| own);
            forms().get_key_value(name)
        };
        let without_its_author = || find(name.split_once("'s ").or(name.split_once("’s "))?.1);
        let (name, forms) = find(name).or_else(without_its_author)?;
        let is_of_that_year =
            |form: &&Self| matches!(form, Self::Known(known) if is_of_year(known.feature, year));
        Some(match forms.iter().find(is_of_that_year) {
            Some(&form) => form,
            // In 2014 these are summons, of which the elementals take a minute to cast. True Strike is not worth its action.
            None if year == Year::Of2014 && name.contains("elemental") => Self::Harmless,
            None if year == Year::Of2014 && name.starts_with("conjure") => Self::LeftOut,
            None if year == Year::Of2014 && name == "truestrike" => Self::Harmless,
            None => forms[0],
        })
    }
}

impl KnownSpell {
    pub fn takes(self, param: &str) -> bool {
        takes(self.feature, param)
    }

    pub fn heals(self) -> bool {
        sources()[self.feature].contains("heal_all")
    }

    /// Cast from a slot of at least `level`, or of its own.
    pub fn feature(self, caster: &Spellcasting, level: u32) -> Feature {
        let slot = level.max(self.level).to_string();
        let params = [
            ("to_hit", &caster.to_hit),
            ("dc", &caster.dc),
            ("modifier", &caster.modifier),
            ("slot", &slot),
        ];
        let taken = params.into_iter().filter(|(param, _)| self.takes(param));
        taken.fold(Feature::new(self.feature), |feature, (param, value)| {
            feature.param(param, value)
        })
    }
}
