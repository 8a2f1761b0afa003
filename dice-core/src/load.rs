//! Any file that has creatures in it, told by what it holds.

use std::path::Path;

use serde_json::Value;

use crate::data::foreign::Foreign;
use crate::data::{Format, Item, read_file};
use crate::error::quote;
use crate::{Build, Error, ErrorKind, Result, character, monster};

/// No bestiary has more monsters than this.
const MOST_CREATURES: usize = 5000;

/// What a file seems to be, if it is none that has a creature.
fn other_kind(data: &Value) -> Option<String> {
    let has = |key: &str| !data.at(key).is_null();
    Some(match () {
        _ if has("enemies") || has("fights") => "an encounter or a day".into(),
        _ if has("system") && has("type") => format!(
            "a Foundry document of the type {}",
            quote(data.text("type"))
        ),
        _ if has("success") && !data.is("success") => {
            "an error from D&D Beyond; is the character public?".into()
        }
        _ if has("_meta") || has("spell") || has("item") => {
            "a 5etools file with no `monster` list".into()
        }
        _ if has("schema_version") || has("attribs") => "a Roll20 character".into(),
        _ if has("build") && has("success") => "a Pathbuilder character".into(),
        _ => return None,
    })
}

/// `None` if it is no other tool's.
fn foreign(data: &Value) -> Option<Result<Build>> {
    let beyond = [data, data.at("data"), data.at("character")]
        .into_iter()
        .find(|own| own.at("stats").is_array() && own.at("classes").is_array());
    let is_of_dnd = data.at("system.abilities.str.value").is_number()
        && ["", "dnd5e"].contains(&data.text("_stats.systemId"));
    Some(match data.text("type") {
        _ if beyond.is_some() => character::beyond::read(beyond?),
        "character" if is_of_dnd => character::foundry::read(data),
        "npc" if is_of_dnd => monster::foundry::read(data),
        _ if data.at("str").is_number() || data.at("_copy").is_object() => monster::five_etools::read(data),
        _ => Err(Error::data(format!("this seems to be {}", other_kind(data)?))
            .with_hint("a creature is a build file, a stat block, a Foundry actor of D&D, a 5etools bestiary or a D&D Beyond character")),
    })
}

fn from_json(text: &str) -> Result<Vec<Result<Build>>> {
    // The library's own parser names the line of a fault.
    let data: Value = serde_json::from_str(text).map_err(|error| {
        Item::parse(text, Format::Json)
            .err()
            .unwrap_or(Error::data(error.to_string()))
    })?;
    let Some(list) = data.as_array().or(data.at("monster").as_array()) else {
        return Ok(vec![
            foreign(&data).unwrap_or_else(|| Build::from_json(text)),
        ]);
    };
    if list.len() > MOST_CREATURES {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("too large: a file has at most {MOST_CREATURES} creatures"),
        ));
    }
    let read = |(place, one): (usize, &Value)| {
        let build = match data.is_array() {
            true => foreign(one).unwrap_or_else(|| Build::from_json(&one.to_string())),
            false => monster::five_etools::read(one),
        };
        build.map_err(|error| {
            error.under(format_args!(
                "{}[{place}] {}",
                if data.is_array() { "" } else { "monster" },
                quote(one.text("name"))
            ))
        })
    };
    Ok(list.iter().enumerate().map(read).collect())
}

fn is_json(text: &str) -> bool {
    let items = text.strip_prefix('[').map(str::trim_start);
    (text.starts_with('{') && !text.starts_with("{{"))
        || items.is_some_and(|items| items.starts_with(['{', ']']))
}

fn is_a_stat_block(text: &str) -> bool {
    let has_a_key = text.lines().any(|line| {
        line.split_once('=').is_some_and(|(key, _)| {
            key.trim()
                .chars()
                .all(|letter| letter.is_alphanumeric() || "_.\"$".contains(letter))
        })
    });
    !has_a_key
}

fn only(mut all: Vec<Result<Build>>) -> Result<Build> {
    match all.len() {
        1 => all.swap_remove(0),
        0 => Err(Error::data("this has no creature in it")),
        count => Err(Error::data(format!("this has {count} creatures in it"))
            .with_hint("`load_all` reads them all")),
    }
}

impl Build {
    /// Reads the creatures in the text of a file, as [`load_all`](Self::load_all) does.
    ///
    /// ```
    /// let file = r#"{"monster": [{"name": "Newt", "ac": [12], "hp": {"average": 5}, "dex": 14}, {"name": "Ghost"}]}"#;
    /// let all = dice_core::Build::read_all(file)?;
    /// assert!(all[0].is_ok() && all[1].is_err());
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is of no kind that is known.
    pub fn read_all(text: &str) -> Result<Vec<Result<Self>>> {
        let text = text.trim_start_matches('\u{feff}');
        let start = text.trim_start();
        let fenced = start
            .strip_prefix("```")
            .and_then(|rest| rest.split_once('\n'));
        match () {
            _ if is_json(start) => from_json(text),
            _ if fenced.is_some_and(|(_, inside)| is_json(inside.trim_start())) => {
                Err(Error::data("this seems to be Markdown with JSON in it")
                    .with_hint("delete the two lines of backticks"))
            }
            _ if start.starts_with("%PDF") => Err(Error::data("this seems to be a PDF")
                .with_hint("copy the stat block's text out of it")),
            _ if is_a_stat_block(text) => Ok(monster::split_blocks(text)
                .into_iter()
                .map(Self::monster)
                .collect()),
            _ => Ok(vec![Self::from_toml(text)]),
        }
    }

    /// Reads the one creature in the text of a file, as [`load`](Self::load) does.
    ///
    /// # Errors
    /// If it has none, or several, or a fault.
    pub fn read_one(text: &str) -> Result<Self> {
        only(Self::read_all(text)?)
    }

    /// Reads a build file, a stat block, a Foundry actor or a D&D Beyond character.
    ///
    /// ```no_run
    /// let zanna = dice_core::Build::load("zanna.json")?;
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the file and its fault, or says what else it seems to be.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            true => Self::from_file(path),
            false => read_file(path, |text, _| Self::read_one(text)),
        }
    }

    /// Reads a file that holds several creatures, such as a 5etools bestiary. A fault in one loses no other.
    ///
    /// # Errors
    /// If the file as a whole cannot be read.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Result<Self>>> {
        let all = read_file(path.as_ref(), |text, _| Self::read_all(text))?;
        Ok(all
            .into_iter()
            .map(|one| one.map_err(|error| error.in_file(path.as_ref())))
            .collect())
    }
}
