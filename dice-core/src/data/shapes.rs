//! Values that a file may write in more than one way.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::fold;

/// Reads a [`Text`] as a plain string.
#[cfg(feature = "ladder")]
pub(crate) fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Text::deserialize(deserializer).map(|text| text.0)
}

/// Reads an optional [`Text`] as a plain string.
pub(crate) fn optional_text<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    Ok(Option::<Text>::deserialize(deserializer)?.map(|text| text.0))
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The format version of anything saved. There has been one so far; a later one needs a migration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(1)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self),
            other => Err(de::Error::custom(format!(
                "this is format version {other}, and this release reads version 1; upgrade dice-core"
            ))),
        }
    }
}

/// Text that may also be written as a bare number: `to_hit = 7` or `to_hit = "7+1d4"`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub(crate) struct Text(pub String);

impl Text {
    pub fn of(value: impl ToString) -> Self {
        Self(value.to_string())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer
            .deserialize_any(ShapeVisitor::<de::IgnoredAny>::new("text or a number"))?
        {
            Shape::Text(text) => Ok(Self(text)),
            _ => Err(de::Error::custom(
                "expected text or a number, found a list or table",
            )),
        }
    }
}

/// A value that has a short form as text and a long form as a table or a list.
pub(crate) enum Shape<T> {
    Text(String),
    Full(T),
}

impl<'de, T: Deserialize<'de>> Shape<T> {
    pub fn read<D: Deserializer<'de>>(
        deserializer: D,
        expecting: &'static str,
    ) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor::new(expecting))
    }
}

struct ShapeVisitor<T>(&'static str, std::marker::PhantomData<T>);

impl<T> ShapeVisitor<T> {
    fn new(expecting: &'static str) -> Self {
        Self(expecting, std::marker::PhantomData)
    }
}

macro_rules! visit_as_text {
    ($($method:ident $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Self::Value, E> {
            Ok(Shape::Text(value.to_string()))
        }
    )*};
}

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for ShapeVisitor<T> {
    type Value = Shape<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    visit_as_text!(visit_str &str, visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64);

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(de::value::MapAccessDeserializer::new(map)).map(Shape::Full)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        T::deserialize(de::value::SeqAccessDeserializer::new(seq)).map(Shape::Full)
    }
}

/// A list that may be written as its one item.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub(crate) struct Many<T>(pub Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Shape::read(deserializer, "a name or a list of names")? {
            Shape::Full(items) => Ok(Self(items)),
            // Free text may have a comma of its own, so it is split only if it is no one item.
            Shape::Text(text) => match named::<T, D::Error>(&text) {
                Ok(item) => Ok(Self(vec![item])),
                Err(_) => split_list(&text)
                    .map(named)
                    .collect::<Result<_, _>>()
                    .map(Self),
            },
        }
    }
}

/// The items of a list that was typed as one text.
pub(crate) fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let items = text.trim().trim_end_matches([',', ';']);
    items.split([',', ';']).map(str::trim)
}

/// Reads names that never have a comma in them, so that `"fire, cold"` is two.
pub(crate) fn comma_separated<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Many<String>, D::Error> {
    let typed = Many::<String>::deserialize(deserializer)?;
    let names = typed.iter().flat_map(|text| split_list(text));
    Ok(Many(names.map(String::from).collect()))
}

/// Reads a name, such as that of an enum's variant.
pub(crate) fn named<'de, T: Deserialize<'de>, E: de::Error>(name: &str) -> Result<T, E> {
    let read = |name: String| T::deserialize(de::value::StringDeserializer::<E>::new(name));
    read(name.to_owned()).or_else(|_| read(fold(name)))
}

/// Gives a type the JSON Schema that the given expression of `generator` builds.
macro_rules! schema {
    ($name:literal for $type:ty $(where $t:ident)?, |$generator:pat_param| $schema:tt) => {
        #[cfg(feature = "schema")]
        impl$(<$t: schemars::JsonSchema>)? schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
pub(crate) use schema;

schema!("Version" for Version, |_| { "const": 1 });
schema!("Text" for Text, |_| { "type": ["string", "number"] });
schema!("Many" for Many<T> where T, |generator| {
    "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()]
});
