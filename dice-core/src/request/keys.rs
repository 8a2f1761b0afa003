//! Builds and settings that a host gives as plain keys, and the changes that it asks for.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::data::{Format, Item, Value, fold};
use crate::{Build, ErrorKind, Mode, Objective, Result, Target, json};

/// What crosses as the keys of its file, with no class of its own.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Keys<T>(pub T);

impl<T> schemars::JsonSchema for Keys<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Keys".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "object", "format": "keys" })
    }
}

/// The creatures of a file, and the message for each that could not be read.
#[derive(Debug, Serialize)]
pub struct Loaded {
    builds: Vec<Build>,
    faults: Vec<String>,
}

impl Loaded {
    /// It is an error only if not one could be read.
    pub fn new(all: Vec<Result<Build>>) -> Result<Self> {
        if let Some(Err(first)) = all.first().filter(|_| all.iter().all(Result::is_err)) {
            return Err(first.clone());
        }
        let faults = all
            .iter()
            .filter_map(|one| one.as_ref().err())
            .map(ToString::to_string)
            .collect();
        Ok(Self {
            faults,
            builds: all.into_iter().flatten().collect(),
        })
    }
}

/// Reads a table in which a creature may stand for a target.
pub(super) fn read_aimed<T: DeserializeOwned>(mut table: Item) -> Result<T> {
    aim(&mut table)?;
    table.read()
}

/// Replaces each creature under `target` or `targets` by its defences.
fn aim(table: &mut Item) -> Result<()> {
    fn replace(target: &mut Item) -> Result<()> {
        if let Value::List(several) = &mut target.value {
            several.iter_mut().try_for_each(replace)?;
        } else if ["defences", "attacks", "classes"]
            .iter()
            .any(|key| target.get(key).is_some())
        {
            let defences = json::to_string(&target.read::<Build>()?.as_target()?)?;
            *target = Item::parse(&defences, Format::Json)?;
        }
        Ok(())
    }
    let Value::Table(keys) = &mut table.value else {
        return Ok(());
    };
    let targets = keys
        .iter_mut()
        .filter(|(key, _)| matches!(&*fold(key), "target" | "targets"));
    for (key, target) in targets {
        replace(target).map_err(|error| error.under(key))?;
    }
    Ok(())
}

/// What takes the place of a build's own keys.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overrides {
    target: Option<Target>,
    targets: Option<Vec<Target>>,
    level: Option<u32>,
    ac: Option<i32>,
    save: Option<i32>,
    hp: Option<u32>,
    rounds: Option<u32>,
    mode: Option<Mode>,
    objective: Option<Objective>,
}

impl Overrides {
    /// Reads them from a table, in which `target` may be a creature, or a list of several.
    pub(super) fn read(mut table: Item) -> Result<Self> {
        if let Value::Table(keys) = &mut table.value {
            for (key, value) in keys {
                if key == "target" && matches!(value.value, Value::List(_)) {
                    *key = "targets".into();
                }
            }
        }
        read_aimed(table).map_err(|error| match error.key() {
            Some(key) if !key.starts_with("target") => error.with_kind(ErrorKind::Argument),
            _ => error,
        })
    }

    /// Only a `target` or `targets`, from its JSON.
    pub fn target(json: &str) -> Result<Self> {
        let value = Value::Table(vec![("target".into(), Item::parse(json, Format::Json)?)]);
        Self::read(Item { value, line: None })
    }

    pub fn applied_to(self, mut build: Build) -> Build {
        build = self.target.into_iter().fold(build, Build::target);
        build = self.targets.into_iter().fold(build, Build::targets);
        build = self.level.into_iter().fold(build, Build::level);
        build = self.save.into_iter().fold(build, Build::save);
        build = self.ac.into_iter().fold(build, Build::ac);
        build = self.hp.into_iter().fold(build, Build::hp);
        build = self.rounds.into_iter().fold(build, Build::rounds);
        build = self.mode.into_iter().fold(build, Build::mode);
        self.objective.into_iter().fold(build, Build::objective)
    }
}

/// Settings with some keys changed, as given in JSON. Those that are left out keep their values.
pub fn changed<T: Serialize + DeserializeOwned>(settings: &T, changes: &str) -> Result<T> {
    merged(settings, Item::parse(changes, Format::Json)?)
}

pub(super) fn merged<T: Serialize + DeserializeOwned>(settings: &T, changes: Item) -> Result<T> {
    fn merge(own: &mut Item, change: Item) {
        let (Value::Table(keys), Value::Table(changes)) = (&mut own.value, &change.value) else {
            return *own = change;
        };
        for (key, change) in changes.iter().cloned() {
            match keys.iter_mut().find(|(own, _)| fold(own) == fold(&key)) {
                Some((_, own)) => merge(own, change),
                None => keys.push((key, change)),
            }
        }
    }
    let mut all = Item::parse(&json::to_string(settings)?, Format::Json)?;
    merge(&mut all, changes);
    all.read().map_err(|error| error.on_line(None))
}
