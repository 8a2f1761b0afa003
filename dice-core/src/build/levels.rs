//! What lets one build describe a character at every level.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize};

use crate::data::{Shape, Text, schema};

/// The levels that the tables cover.
pub(crate) const LEVELS: RangeInclusive<u32> = 1..=20;

/// A number or notation, or a table of those: each from that level on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Variable {
    Fixed(Text),
    ByLevel(BTreeMap<String, Text>),
}

impl<'de> Deserialize<'de> for Variable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(
            match Shape::read(deserializer, "a number, notation, or a table by level")? {
                Shape::Text(text) => Self::Fixed(Text(text)),
                Shape::Full(table) => Self::ByLevel(table),
            },
        )
    }
}

schema!("Variable" for Variable, |generator| {
    "anyOf": [generator.subschema_for::<Text>(), generator.subschema_for::<BTreeMap<String, Text>>()]
});

/// An item of a build that may be there at some levels only.
pub(crate) trait Leveled {
    /// Its `from_level` and `to_level`.
    fn bounds(&self) -> [Option<u32>; 2];

    fn levels(&self) -> RangeInclusive<u32> {
        let [first, last] = self.bounds();
        first.unwrap_or(*LEVELS.start())..=last.unwrap_or(*LEVELS.end())
    }
}

/// Gives an item with the fields `from_level` and `to_level` their setters.
macro_rules! leveled {
    ($type:ty) => {
        impl $type {
            setters! {
                /// Leaves it out below this level.
                from_level(level: u32) => |item| item.from_level = Some(level);
                /// Leaves it out above this level.
                to_level(level: u32) => |item| item.to_level = Some(level);
            }
        }

        impl super::Leveled for $type {
            fn bounds(&self) -> [Option<u32>; 2] {
                [self.from_level, self.to_level]
            }
        }
    };
}
pub(super) use leveled;
