//! A distribution as saved state: its outcomes with integer weights.

use dashu_int::UBig;
use serde::ser::{self, SerializeSeq, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Dist, Table};
use crate::data::Version;
use crate::limits::product;
use crate::{Fraction, Limit, Limits};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    #[serde(default, rename = "version")]
    _version: Version,
    outcomes: Vec<i64>,
    /// Hexadecimal, which converts in linear time.
    weights: Vec<String>,
    truncated: Fraction,
    #[serde(default)]
    never_ends: Fraction,
    #[serde(default)]
    notes: Vec<String>,
    limits: Limits,
}

impl Dist {
    /// Fails if saving the table, or reading it back, would pass its limits.
    pub(crate) fn check_saving(&self) -> crate::Result<()> {
        let size = self.table.size();
        self.limits()
            .check(Limit::Memory, product([size.len, 250 + 64 * size.width()]))
    }
}

/// A list that is made as it is written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Some formats need the length first.
        let mut list = serializer.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

impl Serialize for Dist {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_saving().map_err(ser::Error::custom)?;
        let weights = || self.table.entries().map(|(_, weight)| Hexadecimal(weight));
        let may_not_end = !self.never_ends().is_zero();
        let has_notes = !self.notes().is_empty();
        let fields = 5 + usize::from(may_not_end) + usize::from(has_notes);
        let mut saved = serializer.serialize_struct("Saved", fields)?;
        saved.serialize_field("version", &Version)?;
        saved.serialize_field("outcomes", &Streamed(|| self.outcomes()))?;
        saved.serialize_field("weights", &Streamed(weights))?;
        saved.serialize_field("truncated", &self.truncated())?;
        if may_not_end {
            saved.serialize_field("never_ends", &self.never_ends())?;
        }
        if has_notes {
            saved.serialize_field("notes", self.notes())?;
        }
        saved.serialize_field("limits", self.limits())?;
        saved.end()
    }
}

struct Hexadecimal(UBig);

impl Serialize for Hexadecimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{:x}", self.0))
    }
}

impl<'de> Deserialize<'de> for Dist {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved {
            outcomes,
            weights,
            truncated,
            never_ends,
            notes,
            limits,
            ..
        } = Saved::deserialize(deserializer)?;
        let weights = weights
            .iter()
            .map(|weight| UBig::from_str_radix(weight, 16).ok());
        let table = weights
            .collect::<Option<Vec<_>>>()
            .filter(|weights| weights.len() == outcomes.len() && truncated.is_chance() && never_ends.is_chance())
            .and_then(|weights| Table::from_weights(outcomes.into_iter().zip(weights)))
            .ok_or_else(|| {
                de::Error::custom(
                    "each outcome needs a hexadecimal weight, and `truncated` and `never_ends` are chances",
                )
            })?;
        let dist = Self::from_table(table.with_truncated(truncated), &limits);
        Ok(dist.with_never_ends(never_ends).with_notes(notes))
    }
}

crate::data::schema!("Dist" for Dist, |_| { "type": "object", "format": "dist" });
