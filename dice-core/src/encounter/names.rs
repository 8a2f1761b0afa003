//! Creatures by name: `wizard 5`, `6 goblins`, `troll 2014`, or the path of a file.

use super::keys::{Creature, Entry};
use crate::data::fold;
use crate::error::quote;
use crate::{Build, Error, Result};

const FILE_ENDINGS: [&str; 5] = [".toml", ".json", ".txt", ".md", ".html"];

/// The number before a name, as in `6 goblins` or `6x goblin`, and the rest.
fn counted(text: &str) -> (Option<u32>, &str) {
    let split = text
        .split_once(char::is_whitespace)
        .and_then(|(first, rest)| {
            let count = first.trim_end_matches(['x', '×']).parse().ok()?;
            let rest = rest.trim_start();
            Some((
                Some(count),
                rest.strip_prefix("x ")
                    .or(rest.strip_prefix("× "))
                    .unwrap_or(rest),
            ))
        });
    split.unwrap_or((None, text))
}

/// The name, and the number after it: a level or an edition.
fn numbered(text: &str) -> (&str, Option<u32>) {
    let split = text
        .rsplit_once(char::is_whitespace)
        .and_then(|(name, last)| Some((name, Some(last.trim_matches(['(', ')']).parse().ok()?))));
    split.unwrap_or((text, None))
}

/// A folded name as it stands, and then all that it could be the plural of.
fn singulars(name: &str) -> Vec<String> {
    let endings = [
        ("s", ""),
        ("es", ""),
        ("ves", "f"),
        ("ies", "y"),
        ("men", "man"),
        ("i", "us"),
        ("ae", "a"),
        ("ice", "ouse"),
    ];
    // In "swarms of rats" it is the first word.
    let (head, tail) = name.split_at(name.find("_of_").unwrap_or(name.len()));
    let stems = endings.iter().filter_map(|(plural, singular)| {
        Some(format!("{}{singular}{tail}", head.strip_suffix(plural)?))
    });
    std::iter::once(name.into()).chain(stems).collect()
}

fn is_file(text: &str) -> bool {
    FILE_ENDINGS
        .iter()
        .any(|ending| text.to_lowercase().ends_with(ending))
}

#[cfg(feature = "formats")]
fn character(name: &str, level: Option<u32>) -> Option<Result<Build>> {
    let is_it =
        |own: &&str| own.strip_suffix("_2024").is_some_and(|class| class == name) || *own == name;
    let preset = Build::presets().find(is_it)?;
    let lacks_level = || {
        Error::data(format!(
            "a character needs a level, as in {}",
            quote(&format!("{name} 5"))
        ))
    };
    Some(level.ok_or_else(lacks_level).and_then(|level| {
        let build = Build::preset(preset)?.level(level);
        let name = format!("{} {level}", build.name.as_deref().unwrap_or(name));
        Ok(build.name(&name))
    }))
}

#[cfg(not(feature = "formats"))]
fn character(_: &str, _: Option<u32>) -> Option<Result<Build>> {
    None
}

#[cfg(feature = "monsters")]
use crate::monster::{shipped as monster, shipped_names as monster_names};

#[cfg(not(feature = "monsters"))]
fn monster(_: &str, _: Option<u32>) -> Option<Result<Build>> {
    None
}

#[cfg(not(feature = "monsters"))]
fn monster_names(_: Option<u32>) -> Vec<String> {
    Vec::new()
}

#[cfg(feature = "formats")]
fn load(path: std::path::PathBuf) -> Result<Build> {
    #[cfg(feature = "monsters")]
    return Build::load(path);
    #[cfg(not(feature = "monsters"))]
    Build::from_file(path)
}

fn named(text: &str) -> Result<Build> {
    #[cfg(feature = "monsters")]
    if text.contains('\n') {
        return Build::monster(text);
    }
    if is_file(text) {
        let hint = "only an encounter that is itself in a file can name one; load the creature, and pass that";
        return Err(Error::data(format!("{} looks like a file", quote(text))).with_hint(hint));
    }
    let (name, number) = numbered(text);
    let edition = number.filter(|number| *number > 2000);
    let is_monster = number == edition;
    let find = |name: &String| {
        is_monster
            .then(|| monster(name, edition))
            .flatten()
            .or_else(|| character(name, number))
    };
    singulars(&fold(name)).iter().find_map(find).unwrap_or_else(|| {
        let classes = "barbarian bard cleric druid fighter monk paladin ranger rogue sorcerer warlock wizard".split(' ');
        let monsters = monster_names(edition);
        Err(match is_monster {
            true => Error::unknown("creature", name, monsters.iter().map(String::as_str).chain(classes)),
            false => Error::unknown("class", name, classes),
        })
    })
}

fn times(mut build: Build, count: Option<u32>) -> Build {
    build.count = count.or(build.count);
    build
}

impl Creature {
    /// The build that it is, or that its name stands for.
    ///
    /// # Errors
    /// If the name is unknown.
    pub fn build(&self) -> Result<Build> {
        match &self.0 {
            Entry::Built(build) => Ok(Build::clone(build)),
            Entry::Named(text) => {
                let (count, name) = counted(text.trim());
                Ok(times(named(name)?, count))
            }
        }
    }

    /// If it names a file, reads that from `folder`.
    ///
    /// # Errors
    /// Names the file and what is wrong with it.
    #[cfg(feature = "formats")]
    pub fn open_in(&mut self, folder: &std::path::Path) -> Result<()> {
        if let Entry::Named(text) = &self.0
            && (is_file(text.trim())
                || (text.contains(['.', '/', '\\']) && folder.join(text).is_file()))
        {
            let whole = text.trim();
            let (count, path) = if folder.join(whole).exists() {
                (None, whole)
            } else {
                counted(whole)
            };
            *self = times(load(folder.join(path))?, count).into();
        }
        Ok(())
    }
}
