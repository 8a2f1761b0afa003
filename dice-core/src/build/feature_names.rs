//! From the name that a player types to a feature of the library.

use super::Feature;
use super::library::{line_of, sources, takes};
use crate::data::fold;
use crate::error::quote;
use crate::{Error, Result};

names! {
/// An edition of D&D.
pub(crate) enum Year {
Of2014 = "2014",
Of2024 = "2024",
}
}

const YEARS: [Year; 2] = [Year::Of2014, Year::Of2024];

/// What players type, and the name that it stands for, without its year.
const NICKNAMES: [(&str, &str); 20] = [
    ("paralyzed", "paralysed"),
    ("gwm", "great_weapon_master"),
    ("gwf", "great_weapon_fighting"),
    ("twf", "two_weapon_fighting"),
    ("ss", "sharpshooter"),
    ("pam", "polearm_master"),
    ("smite", "divine_smite"),
    ("duelling", "dueling"),
    ("reckless", "reckless_attack"),
    ("flurry", "flurry_of_blows"),
    ("agonising_blast", "agonizing_blast"),
    ("divine_favour", "divine_favor"),
    ("improved_divine_smite", "radiant_strikes"),
    ("damage_maneuver", "damage_manoeuvre"),
    ("menacing_attack", "damage_manoeuvre"),
    ("pushing_attack", "damage_manoeuvre"),
    ("flat_footed", "off_guard"),
    ("vicious_swing", "power_attack"),
    ("pathfinder_sneak_attack", "sneak_attack_pathfinder"),
    ("sneak_attack_pf2e", "sneak_attack_pathfinder"),
];

pub(super) fn is_of_year(name: &str, year: Year) -> bool {
    line_of(name, "edition").contains(year.name())
}

/// A name without its year, and that year.
fn split_year(name: &str) -> (&str, Option<Year>) {
    let split = |year: Year| {
        Some((
            name.strip_suffix(year.name())?.trim_end_matches('_'),
            Some(year),
        ))
    };
    YEARS.into_iter().find_map(split).unwrap_or((name, None))
}

/// What a typed name could stand for.
struct Reading {
    stem: String,
    /// The year that was typed.
    year: Option<Year>,
    /// The features of that name and year, the older first.
    forms: Vec<&'static str>,
}

impl Reading {
    fn of(typed: &str) -> Self {
        let name = fold(typed).replace(['\'', '’', '(', ')'], "");
        let (stem, year) = split_year(&name);
        let nickname = NICKNAMES.iter().find(|(typed, _)| *typed == stem);
        let stem = nickname.map_or(stem, |(_, meant)| meant);
        let names = [stem.into(), format!("{stem}_2014"), format!("{stem}_2024")];
        let known = names
            .iter()
            .filter_map(|name| Some(*sources().get_key_value(name.as_str())?.0));
        Self {
            forms: known
                .filter(|name| year.is_none_or(|year| is_of_year(name, year)))
                .collect(),
            stem: stem.into(),
            year,
        }
    }

    /// The one edition that has it, if only one does. A feature whose plain name is that of 2024 counts too.
    fn only_year(&self) -> Option<Year> {
        if self.forms.first().is_some_and(|&first| {
            first == self.stem
                && !is_of_year(first, Year::Of2014)
                && is_of_year(first, Year::Of2024)
        }) {
            return Some(Year::Of2024);
        }
        let mut years = YEARS
            .into_iter()
            .filter(|&year| self.forms.iter().any(|name| is_of_year(name, year)));
        years.next().filter(|_| years.next().is_none())
    }
}

/// The edition that a build's features leave. Years in their names settle it. Failing those, one
/// feature of 2024 does, since older ones may be played under the newer rules and not the reverse.
pub(crate) fn usual_year(features: &[Feature]) -> Option<Year> {
    let readings = Vec::from_iter(features.iter().map(|feature| Reading::of(&feature.name)));
    let mut typed = readings.iter().filter_map(|reading| reading.year);
    match typed.next() {
        Some(first) => typed.all(|year| year == first).then_some(first),
        None => readings.iter().filter_map(Reading::only_year).max(),
    }
}

/// Suggests only what a slip of the keys explains, and nothing of another year.
fn unknown(typed: &str, stem: &str, year: Option<Year>) -> Error {
    let error = Error::data(format!("unknown feature {}", quote(typed)));
    let distance = |name: &&str| strsim::osa_distance(split_year(name).0, stem);
    let is_near = |name: &&str| {
        stem.len() <= 64
            && distance(name) <= (stem.len() / 5).min(2).max(usize::from(stem.len() > 3))
            && year.is_none_or(|year| is_of_year(name, year))
    };
    let near: Vec<_> = sources()
        .keys()
        .copied()
        .filter(is_near)
        .map(quote)
        .collect();
    error.with_hint(match near.is_empty() {
        true => "docs/features.md lists the named features, and any other can be written as rules; Extra Attack is an attack's `count`".into(),
        false => format!("did you mean {}?", near.join(" or ")),
    })
}

impl Feature {
    /// The feature under the library's name for what was typed. A name of both editions takes the
    /// build's, unless only the other has the parameters that were given. If the build has none, it
    /// takes the older, with a note where the library has no feature of just that name.
    pub(crate) fn standard(&self, year: Option<Year>) -> Result<(Self, Option<String>)> {
        let Reading {
            stem,
            year: typed_year,
            forms,
        } = Reading::of(&self.name);
        let takes_params = |name: &str| self.given().all(|param| takes(name, param));
        let is_of_build = |name: &str| year.is_some_and(|year| is_of_year(name, year));
        let best = forms
            .iter()
            .min_by_key(|name| (!takes_params(name), !is_of_build(name)));
        let &chosen = best.ok_or_else(|| unknown(&self.name, &stem, typed_year))?;
        let is_plain = is_of_build(chosen) || (year.is_none() && chosen == stem);
        let other = forms.iter().find(|name| **name != chosen && !is_plain);
        let guess = other.map(|other| {
            format!(
                "{} is taken as `{chosen}`; there is also `{other}`",
                quote(&self.name)
            )
        });
        let mut standard = self.clone();
        standard.name = chosen.into();
        Ok((standard, guess))
    }
}
