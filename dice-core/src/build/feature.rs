//! The named features: rules as data, with parameters filled in.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::effect::Change;
use super::levels::leveled;
use super::library::{names, sources};
use super::{Attack, Counter, Rule};
use crate::data::{Many, Numeric, Shape, Text, fold, is_default, schema};
use crate::{Error, Result};

/// The parameters that any feature takes.
const COMMON_PARAMS: [&str; 3] = ["tag", "cast", "class_level"];

/// The use of a named feature from the library, such as `vex` or `divine_smite_2024`.
///
/// ```
/// use dice_core::{Attack, Build, Feature, Target};
///
/// let build = Build::new(Target::new().ac(16))
///     .attack(Attack::new(7, "2d6+4").tag("heavy"))
///     .feature(Feature::new("graze").param("modifier", 4).tag("heavy"));
/// assert_eq!(build.analyze()?.dist()?.min(), 4);
/// assert!(Feature::library()?.iter().any(|info| info.name == "graze"));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Feature {
    pub(crate) name: String,
    #[serde(flatten)]
    params: BTreeMap<String, Many<Text>>,
    #[serde(skip_serializing_if = "is_default")]
    from_level: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    to_level: Option<u32>,
}

/// One entry of a sheet's lists, which is written as its name alone where that says all.
struct Entry<'a>(&'a Feature);

impl Serialize for Entry<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self.0 == Feature::new(&self.0.name) {
            true => serializer.serialize_str(&self.0.name),
            false => self.0.serialize(serializer),
        }
    }
}

pub(super) fn by_names<S: serde::Serializer>(
    list: &[Feature],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(list.iter().map(Entry))
}

pub(super) fn by_name<S: serde::Serializer>(
    entry: &Option<Feature>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    entry.as_ref().map(Entry).serialize(serializer)
}

leveled!(Feature);

impl<'de> Deserialize<'de> for Feature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keys: BTreeMap<String, Many<Text>> =
            match Shape::read(deserializer, "a feature's name, or a table")? {
                Shape::Text(name) => return Ok(Self::new(&name)),
                Shape::Full(keys) => keys,
            };
        let mut params: BTreeMap<_, _> = keys
            .into_iter()
            .map(|(key, value)| (fold(&key), value))
            .collect();
        let mut level = |key: &str| {
            let wrong = || de::Error::custom(format!("`{key}` is one whole number"));
            let read = |given: Many<Text>| match &given[..] {
                [Text(level)] => level
                    .parse()
                    .ok()
                    .and_then(|level| u32::of(&level).ok())
                    .ok_or_else(wrong),
                _ => Err(wrong()),
            };
            params.remove(key).map(read).transpose()
        };
        let (from_level, to_level) = (level("from_level")?, level("to_level")?);
        match params.remove("name").as_deref() {
            Some([Text(name)]) => Ok(Self {
                name: name.clone(),
                params,
                from_level,
                to_level,
            }),
            _ => Err(de::Error::missing_field("name")),
        }
    }
}

schema!("Feature" for Feature, |generator| {
    "anyOf": [
        { "enum": names() },
        { "type": "string" },
        {
            "type": "object",
            "required": ["name"],
            "properties": { "name": { "anyOf": [{ "enum": names() }, { "type": "string" }] } },
            "additionalProperties": generator.subschema_for::<Many<Text>>(),
        },
    ]
});

/// One entry of the [library](Feature::library).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FeatureInfo {
    /// The name that builds use.
    pub name: String,
    /// The name in reports.
    pub title: String,
    /// The game and edition whose mechanics it follows.
    pub edition: String,
    /// What it does, in a line.
    pub summary: String,
    /// Its parameters with their defaults; `None` where one must be given.
    pub params: BTreeMap<String, Option<String>>,
    /// Its rulings with their defaults.
    pub rulings: BTreeMap<String, bool>,
    /// Its definition in TOML, to start homebrew from.
    pub source: String,
}

/// A feature with its parameters filled in.
#[derive(Deserialize)]
pub(crate) struct Definition {
    pub title: String,
    pub edition: String,
    /// The level of the spell that it is.
    #[serde(default)]
    pub spell: Option<u32>,
    /// Counters that a second use of the feature, with other parameters, does not share.
    #[serde(default)]
    pub private: Vec<String>,
    /// The rules that a `tag` does not confine: Vex's advantage serves any weapon.
    #[serde(default)]
    pub anywhere: Vec<String>,
    #[serde(default)]
    pub rulings: BTreeMap<String, bool>,
    #[serde(default)]
    pub counters: BTreeMap<String, Counter>,
    #[serde(default)]
    pub attacks: Vec<Attack>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    /// The attacks that it reaches become a part of the Attack action, once a turn.
    #[serde(default)]
    pub joins_attack_action: bool,
    /// The target can never act.
    #[serde(default)]
    pub incapacitates: bool,
}

impl Definition {
    /// All that other keys of a build could call it or its parts.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let of_rules = self
            .rules
            .iter()
            .flat_map(|rule| [&rule.name].into_iter().chain(&rule.group));
        of_rules
            .chain(self.rulings.keys())
            .chain(self.counters.keys())
            .chain(self.attacks.iter().flat_map(|attack| &attack.name))
            .chain([&self.title])
    }

    /// Gives the private counters names of their own, such as `marked_2`.
    pub fn rename_private_counters(&mut self, number: usize) {
        fn rename<T>(map: &mut BTreeMap<String, T>, old: &str, new: &str) {
            if let Some(value) = map.remove(old) {
                map.insert(new.into(), value);
            }
        }
        for old in &self.private {
            let new = &format!("{old}_{number}");
            rename(&mut self.counters, old, new);
            for rule in &mut self.rules {
                for amounts in [
                    &mut rule.cost,
                    &mut rule.when.at_least,
                    &mut rule.when.at_most,
                ] {
                    rename(amounts, old, new);
                }
                for effect in &mut rule.effects {
                    match &mut effect.0 {
                        Change::Set(values) => rename(values, old, new),
                        Change::Add(amounts) => rename(amounts, old, new),
                        _ => {}
                    }
                }
            }
        }
    }
}

impl Feature {
    /// The feature called `name`, with its default parameters.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            params: BTreeMap::new(),
            from_level: None,
            to_level: None,
        }
    }

    setters! {
        /// Sets a parameter. Call it again to make a list, such as the `slots` of each level.
        param(name: &str, value: impl ToString) => |feature| feature.params.entry(fold(name)).or_default().0.push(Text::of(value));
        /// Confines the feature to attacks with this tag or name.
        tag(tag: &str) => |feature| feature = feature.param("tag", tag);
        /// Adds a way to cast a spell in place of a slot: `free`, or counters with `+` between them. `slot` keeps the usual way.
        cast(way: &str) => |feature| feature = feature.param("cast", way);
    }

    pub(crate) fn has_name_of(&self, other: &Self) -> bool {
        fold(&self.name) == fold(&other.name)
    }

    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.has_name_of(other) && self.params == other.params
    }

    /// Whether the two differ in their tags at most.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        let is_value = |(key, _): &(&String, _)| !COMMON_PARAMS.contains(&key.as_str());
        let values = self.params.iter().filter(is_value);
        self.has_name_of(other) && values.eq(other.params.iter().filter(is_value))
    }

    pub(super) fn given(&self) -> impl Iterator<Item = &String> {
        self.params
            .keys()
            .filter(|key| !COMMON_PARAMS.contains(&key.as_str()))
    }

    pub(crate) fn is_given(&self, param: &str) -> bool {
        self.params.contains_key(param)
    }

    /// With no values, takes the parameter away.
    #[cfg(feature = "formats")]
    pub(super) fn set(&mut self, param: &str, values: Vec<String>) {
        self.params
            .insert(param.into(), Many(values.into_iter().map(Text).collect()));
        self.params.retain(|_, values| !values.is_empty());
    }

    /// In every parameter.
    #[cfg(feature = "formats")]
    pub(super) fn replace(&mut self, old: &str, new: &str) {
        self.params
            .values_mut()
            .flat_map(|values| &mut values.0)
            .for_each(|Text(value)| *value = value.replace(old, new));
    }

    #[cfg(feature = "formats")]
    pub(super) fn at_any_level(self) -> Self {
        Self {
            from_level: None,
            to_level: None,
            ..self
        }
    }

    /// All that was given for a parameter.
    pub(crate) fn values(&self, param: &str) -> Vec<String> {
        self.params
            .get(param)
            .into_iter()
            .flat_map(|values| values.iter())
            .map(|value| value.0.clone())
            .collect()
    }

    fn source(&self) -> Result<&'static str> {
        let found = sources().get(&*fold(&self.name));
        found
            .copied()
            .ok_or_else(|| Error::unknown("feature", &self.name, names()))
    }

    #[cfg(not(feature = "formats"))]
    pub(crate) fn define(&self) -> Result<Definition> {
        self.source().and(Err(Error::data(
            "named features need the crate's `formats` feature",
        )))
    }
}

#[cfg(feature = "formats")]
mod library {
    use super::*;
    use crate::data::{Format, Item, Value, require, split_list};

    /// The part of a definition that has no parameters in it. An empty default means none.
    #[derive(Deserialize)]
    struct Header {
        title: String,
        edition: String,
        summary: String,
        #[serde(default)]
        params: BTreeMap<String, Many<Text>>,
        #[serde(default)]
        rulings: BTreeMap<String, bool>,
    }

    impl Feature {
        /// Every named feature.
        ///
        /// # Errors
        /// None in practice: the library is part of the crate, and tested.
        pub fn library() -> Result<Vec<FeatureInfo>> {
            let info = |(&name, &source): (&&str, &&str)| {
                let Header {
                    title,
                    edition,
                    summary,
                    params,
                    rulings,
                } = Item::parse(source, Format::Toml)?.read()?;
                let shown = |values: &[Text]| {
                    values
                        .iter()
                        .map(|value| &*value.0)
                        .collect::<Vec<_>>()
                        .join(", ")
                };
                let params = params
                    .into_iter()
                    .map(|(key, values)| (key, (!values.is_empty()).then(|| shown(&values))))
                    .collect();
                Ok(FeatureInfo {
                    name: name.into(),
                    title,
                    edition,
                    summary,
                    params,
                    rulings,
                    source: source.trim().into(),
                })
            };
            sources().iter().map(info).collect()
        }

        pub(crate) fn define(&self) -> Result<Definition> {
            let mut tree = Item::parse(self.source()?, Format::Toml)?;
            let mut params = tree.read::<Header>()?.params;
            for (key, given) in self
                .params
                .iter()
                .filter(|(key, _)| !COMMON_PARAMS.contains(&key.as_str()))
            {
                let known: Vec<_> = params.keys().cloned().chain(["tag".into()]).collect();
                let slot = params
                    .get_mut(key)
                    .ok_or_else(|| Error::unknown("parameter", key, known).under(key))?;
                let most = slot.len().max(1);
                let given = &match &given[..] {
                    [Text(list)] if most > 1 => Many(split_list(list).map(Text::of).collect()),
                    _ => given.clone(),
                };
                require(
                    (1..=most).contains(&given.len()),
                    key,
                    if most == 1 {
                        "this takes one value".into()
                    } else {
                        format!("this takes from 1 to {most} values")
                    },
                )?;
                *slot = given.clone();
            }
            if let Some((key, _)) = params.iter().find(|(_, values)| values.is_empty()) {
                return Err(Error::data("this feature needs this parameter")
                    .under(key)
                    .with_hint(format!(
                        "write {{ name = \"{}\", {key} = … }}",
                        fold(&self.name)
                    )));
            }
            fill(&mut tree, &params, self.values("class_level").first());
            tree.read().map_err(|error| {
                Error::data(format!("a parameter does not fit: {}", error.message()))
            })
        }
    }

    /// Replaces `$name` with a parameter, and `$name.2` with the second of a list, or 0.
    /// With a class level, that takes the place of the build's.
    fn fill(item: &mut Item, params: &BTreeMap<String, Many<Text>>, class_level: Option<&String>) {
        match &mut item.value {
            Value::List(items) => items
                .iter_mut()
                .for_each(|item| fill(item, params, class_level)),
            Value::Table(entries) => entries
                .iter_mut()
                .for_each(|(_, item)| fill(item, params, class_level)),
            Value::Text(text) if text.contains(['$', '@']) => {
                for (name, values) in params {
                    let place = text
                        .strip_prefix(&format!("${name}."))
                        .and_then(|place| place.parse::<usize>().ok());
                    *text = match place {
                        Some(place) => values
                            .get(place - 1)
                            .map_or("0".into(), |value| value.0.clone()),
                        None => text.replace(&format!("${name}"), &values[0].0),
                    };
                }
                if let Some(level) = class_level {
                    *text = text
                        .replace("@level", level)
                        .replace("@stated_level", level);
                }
            }
            _ => {}
        }
    }
}
