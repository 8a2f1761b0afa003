//! [`Number`]: a number of a build, or the formula that gives it.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Text, schema};
use crate::Fraction;
use crate::error::quote;

/// The name under which a reader is asked for a whole number, or else a formula.
pub(super) const WHOLE: &str = "whole number or formula";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Number<T> {
    Plain(T),
    Formula(String),
}

impl<T: std::fmt::Display> std::fmt::Display for Number<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Plain(value) => value.fmt(f),
            Self::Formula(formula) => f.write_str(formula),
        }
    }
}

/// Amounts of counters, by name.
pub(crate) type Amounts<T = u32> = BTreeMap<String, Number<T>>;

/// What a formula can come to.
pub(crate) trait Numeric: Clone {
    const IS_WHOLE: bool = true;

    /// Fails with what was expected.
    fn of(value: &Fraction) -> Result<Self, String>;
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Numeric for $type {
            fn of(value: &Fraction) -> Result<Self, String> {
                if !value.denominator().is_one() {
                    return Err("a whole number".into());
                }
                let range = |_| format!("a number from {} to {}", Self::MIN, Self::MAX);
                Self::try_from(value.numerator()).map_err(range)
            }
        }
    )*};
}

whole_numbers!(u32, i32);

impl Numeric for Fraction {
    const IS_WHOLE: bool = false;

    fn of(value: &Fraction) -> Result<Self, String> {
        Ok(value.clone())
    }
}

/// Whether text is to be worked out, and not just read.
pub(super) fn is_formula(text: &str) -> bool {
    let has_operator = text
        .trim_start_matches([' ', '+', '-'])
        .contains(['+', '-', '*', '(']);
    text.contains('@') || (has_operator && text.parse::<Fraction>().is_err())
}

impl<T> From<T> for Number<T> {
    fn from(value: T) -> Self {
        Self::Plain(value)
    }
}

impl<T: Default> Default for Number<T> {
    fn default() -> Self {
        Self::Plain(T::default())
    }
}

impl<'de, T: Numeric> Deserialize<'de> for Number<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = if T::IS_WHOLE { WHOLE } else { "number" };
        deserializer.deserialize_newtype_struct(name, NumberVisitor(PhantomData))
    }
}

struct NumberVisitor<T>(PhantomData<T>);

impl<'de, T: Numeric> de::Visitor<'de> for NumberVisitor<T> {
    type Value = Number<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number or a formula")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Number<T>, D::Error> {
        let Text(text) = Text::deserialize(inner)?;
        if is_formula(&text) {
            return Ok(Number::Formula(text));
        }
        let value = Fraction::deserialize(de::value::StrDeserializer::<D::Error>::new(&text))?;
        let wrong = |what| de::Error::custom(format!("expected {what}, found {}", quote(&text)));
        T::of(&value).map(Number::Plain).map_err(wrong)
    }
}

schema!("Number" for Number<T> where T, |generator| {
    "anyOf": [generator.subschema_for::<T>(), { "type": "string", "description": "A formula." }]
});
