//! [`Variables`]: what a host gives for the names in a formula.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Fraction;

/// The values of `@name`, `@a.b`, `@{name}` and `?{query|default}`, each a number or notation.
///
/// A value is parsed on its own and stands as one term. With serde it reads nested tables too,
/// whose keys are joined with dots.
///
/// ```
/// use dice_core::{Dialect, Expr, Limits, Variables};
///
/// let values = Variables::new().with("abilities.str.mod", 3).with("sneak", "1d6 + 1");
/// let text = "@abilities.str.mod + 2 * @sneak";
/// let expr = Expr::parse_with_variables(text, Dialect::Foundry, &values, &Limits::default())?;
/// assert_eq!(expr.to_string(), "3 + 2 * (1d6 + 1)");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Variables(BTreeMap<String, String>);

/// Hosts write small and large floats as `1e-7`, which as notation is a labelled 1, less 7.
fn without_exponent(value: &str) -> String {
    let number = value
        .contains(['e', 'E'])
        .then(|| value.parse::<Fraction>().ok());
    number
        .flatten()
        .map_or_else(|| value.into(), |number| number.to_string())
}

impl Variables {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// These, and one more.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.insert(name, &value.to_string());
        self
    }

    pub(super) fn insert(&mut self, name: &str, value: &str) {
        self.0
            .insert(name.trim_start_matches('@').into(), without_exponent(value));
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// Letter case matters only between names that differ in nothing else. Blank text is no value.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let alike = || {
            self.0
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
                .map(|(_, value)| value)
        };
        Some(self.0.get(name).or_else(alike)?.trim()).filter(|value| !value.is_empty())
    }

    fn add(&mut self, name: String, given: Given) {
        let text = match given {
            Given::Flag(holds) => u8::from(holds).to_string(),
            Given::Whole(number) => number.to_string(),
            Given::Decimal(number) => number.to_string(),
            Given::Text(text) => text,
            Given::Table(table) => {
                return table
                    .into_iter()
                    .for_each(|(key, given)| self.add(format!("{name}.{key}"), given));
            }
            Given::List(list) => {
                return (0..)
                    .zip(list)
                    .for_each(|(key, given)| self.add(format!("{name}.{key}"), given));
            }
            Given::Other(_) => return,
        };
        self.insert(&name, &text);
    }
}

/// A host's data has all kinds of value, of which a formula uses few.
#[derive(Deserialize)]
#[serde(untagged)]
enum Given {
    Flag(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    Table(BTreeMap<String, Given>),
    List(Vec<Given>),
    Other(IgnoredAny),
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut variables = Self::new();
        for (name, given) in BTreeMap::<String, Given>::deserialize(deserializer)? {
            variables.add(name, given);
        }
        Ok(variables)
    }
}
