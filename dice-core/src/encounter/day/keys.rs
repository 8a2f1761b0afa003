//! [`Day`], as it is written.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::data::{Source, Version, fold, is_default, split_list};
use crate::encounter::keys::{Creature, Encounter, creatures, side};

/// A party, and the fights and rests that it goes through in order.
///
/// ```
/// use dice_core::fight::Day;
///
/// let day = Day::new(["fighter 4", "cleric 4", "rogue 4"]).fight(["4 wolves"]).fight(["ogre"]);
/// let odds = day.short_rest().fight(["troll"]).simulate(200, 1)?;
/// assert!(odds.win() <= odds.fights()[2].win());
/// assert!(odds.left()[0].contains_key("hit_dice"));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Day {
    #[serde(default)]
    version: Version,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) name: Option<String>,
    #[serde(deserialize_with = "side")]
    pub(super) party: Vec<Creature>,
    pub(super) fights: Vec<Step>,
    #[serde(skip)]
    pub(super) source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rest {
    ShortRest,
    LongRest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(super) enum Step {
    Rest(Rest),
    Fight(Box<Encounter>),
}

impl Step {
    fn against(enemies: Vec<Creature>) -> Self {
        Self::Fight(Encounter::new(Vec::<Creature>::new(), enemies).into())
    }
}

struct StepVisitor;

impl<'de> de::Visitor<'de> for StepVisitor {
    type Value = Step;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\"short_rest\", \"long_rest\", a list of enemies, or the keys of an encounter")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Step, E> {
        Ok(match &*fold(text) {
            "short_rest" => Step::Rest(Rest::ShortRest),
            "long_rest" => Step::Rest(Rest::LongRest),
            "rest" => return Err(E::custom("a rest is \"short_rest\" or \"long_rest\"")),
            _ => Step::against(creatures(split_list(text))),
        })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Step, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(seq)).map(Step::against)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Step, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(Step::Fight)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StepVisitor)
    }
}

impl Day {
    /// With no fight yet.
    pub fn new(party: impl IntoIterator<Item: Into<Creature>>) -> Self {
        Self {
            version: Version,
            name: None,
            party: creatures(party),
            fights: Vec::new(),
            source: Source::default(),
        }
    }

    setters! {
        /// Sets the name for reports.
        name(name: &str) => |day| day.name = Some(name.into());
        /// Adds a fight against these enemies.
        fight(enemies: impl IntoIterator<Item: Into<Creature>>) => |day| day.fights.push(Step::against(creatures(enemies)));
        /// Adds a fight with keys of its own. It has the day's party, or none.
        encounter(encounter: Encounter) => |day| day.fights.push(Step::Fight(encounter.into()));
        /// Adds a short rest.
        short_rest() => |day| day.fights.push(Step::Rest(Rest::ShortRest));
        /// Adds a long rest.
        long_rest() => |day| day.fights.push(Step::Rest(Rest::LongRest));
    }
}

#[cfg(feature = "formats")]
mod files {
    use std::path::Path;

    use super::{Creature, Day, Source, Step};
    use crate::Result;
    use crate::data::{Format, Item, to_toml};
    use crate::encounter::files::{Cast, with_keys};

    impl Cast for Day {
        fn creatures(&mut self) -> Vec<(String, &mut Creature)> {
            let mut all = with_keys("party", &mut self.party);
            for (place, step) in self.fights.iter_mut().enumerate() {
                if let Step::Fight(fight) = step {
                    all.extend(
                        fight
                            .creatures()
                            .into_iter()
                            .map(|(key, creature)| (format!("fights[{place}].{key}"), creature)),
                    );
                }
            }
            all
        }

        fn source(&mut self) -> &mut Source {
            &mut self.source
        }

        fn check_all(&self) -> Result<()> {
            self.check()
        }
    }

    impl Day {
        /// Reads and checks a day in TOML.
        ///
        /// ```
        /// use dice_core::fight::Day;
        ///
        /// let day = Day::from_toml(r#"
        ///     party = ["fighter 3", "cleric 3"]
        ///     fights = [["4 goblins"], "short_rest", { enemies = ["ogre"], surprised = "party" }]
        /// "#)?;
        /// assert_eq!(Day::from_toml(&day.to_toml()?)?, day);
        /// # Ok::<(), dice_core::Error>(())
        /// ```
        ///
        /// # Errors
        /// Names the key and the line at fault.
        pub fn from_toml(text: &str) -> Result<Self> {
            Self::read(Item::parse(text, Format::Toml)?, None)
        }

        /// Whether some TOML or JSON is meant for a day, and not for one encounter.
        #[doc(hidden)]
        pub fn is_written_in(text: &str) -> bool {
            Item::parse(text, Format::of(text, "")).is_ok_and(|keys| keys.get("fights").is_some())
        }

        /// Reads and checks a day in TOML or JSON, told apart by its first character.
        ///
        /// # Errors
        /// Names the key and the line at fault.
        #[doc(hidden)]
        pub fn from_text(text: &str) -> Result<Self> {
            Self::read(Item::parse(text, Format::of(text, ""))?, None)
        }

        /// Reads and checks a `.toml` or `.json` file. A creature in it may be the path of a file, from the same folder.
        ///
        /// # Errors
        /// Names the file, the key and the line at fault.
        pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
            Self::open(path.as_ref())
        }

        /// The day as a TOML file. Creatures that came from other files are written out in it.
        ///
        /// # Errors
        /// None in practice: every key has a form in TOML.
        pub fn to_toml(&self) -> Result<String> {
            to_toml(self)
        }
    }
}
