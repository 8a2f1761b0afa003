//! The monsters that ship, as build files that are parsed one at a time.
//!
//! A line `#: name` starts each. `examples/ship_monsters.rs` writes them. A dozen are always in the
//! library. The rest are too with the feature `srd`, and else a host supplies them when they are asked for.

use std::sync::OnceLock;

use crate::build::Year;
use crate::data::{Format, Item};
use crate::{Build, Error, ErrorKind, Result};

const COMMON: &str = include_str!("shipped/common.toml");

#[cfg(feature = "srd")]
const BUILT_IN: [Option<&str>; 2] = [
    Some(include_str!("shipped/2014.toml")),
    Some(include_str!("shipped/2024.toml")),
];
#[cfg(not(feature = "srd"))]
const BUILT_IN: [Option<&str>; 2] = [None; 2];

static SUPPLIED: [OnceLock<String>; 2] = [const { OnceLock::new() }; 2];

/// What people call a monster whose name in 2024 is longer.
const SHORT_NAMES: [(&str, &str); 6] = [
    ("goblin", "goblin_warrior"),
    ("bugbear", "bugbear_warrior"),
    ("gnoll", "gnoll_warrior"),
    ("hobgoblin", "hobgoblin_warrior"),
    ("kobold", "kobold_warrior"),
    ("veteran", "warrior_veteran"),
];

#[cfg(feature = "bindings")]
pub(crate) fn supply(edition: u32, text: String) -> Result<()> {
    SUPPLIED[year_of(edition)? as usize].get_or_init(|| text);
    Ok(())
}

fn shelf(year: Year) -> Result<&'static str> {
    BUILT_IN[year as usize].or(SUPPLIED[year as usize].get().map(String::as_str)).ok_or_else(|| {
        Error::new(ErrorKind::Data, "the monsters of the SRD are not loaded")
            .with_hint("in a browser, `await loadMonsters()` first; in Rust, turn on the crate's feature `srd`")
    })
}

fn entries(shelf: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    shelf
        .split("\n#: ")
        .skip(1)
        .filter_map(|entry| entry.split_once('\n'))
}

pub(super) fn names(year: Year) -> Result<Vec<&'static str>> {
    let mut names = match year {
        Year::Of2014 => Vec::from_iter(entries(shelf(year)?).map(|(name, _)| name)),
        Year::Of2024 => entries(COMMON)
            .chain(entries(shelf(year).unwrap_or_default()))
            .map(|(name, _)| name)
            .chain(["goblin"])
            .collect(),
    };
    names.sort_unstable();
    Ok(names)
}

/// By a folded name.
pub(super) fn find(name: &str, year: Year) -> Option<Result<Build>> {
    let name = &*name
        .replace(['\'', '’', '(', ')', ','], "")
        .replace('/', "_");
    let short = SHORT_NAMES
        .iter()
        .find(|(short, _)| *short == name && year == Year::Of2024);
    let read = |shelf| {
        let (_, file) =
            entries(shelf).find(|(own, _)| *own == short.map_or(name, |(_, whole)| whole))?;
        Some(Item::parse(file, Format::Toml).and_then(|file| file.read()))
    };
    (year == Year::Of2024)
        .then(|| read(COMMON))
        .flatten()
        .or_else(|| shelf(year).map_or_else(|error| Some(Err(error)), read))
}

/// The monster of that edition. With none, that of 2024, or else of 2014.
pub(crate) fn shipped(name: &str, edition: Option<u32>) -> Option<Result<Build>> {
    match edition.map(year_of) {
        None => find(name, Year::Of2024).or_else(|| find(name, Year::Of2014)),
        Some(year) => year.map_or_else(|error| Some(Err(error)), |year| find(name, year)),
    }
}

pub(crate) fn shipped_names(edition: Option<u32>) -> Vec<String> {
    let all = year_of(edition.unwrap_or(2024))
        .and_then(names)
        .unwrap_or_default();
    all.into_iter().map(|name| name.replace('_', " ")).collect()
}

pub(super) fn year_of(edition: u32) -> Result<Year> {
    edition
        .to_string()
        .parse()
        .map_err(|_| Error::argument("this is 2014 or 2024").under("edition"))
}
