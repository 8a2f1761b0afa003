//! TOML and JSON as one tree that remembers its lines.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use serde::de::{self, DeserializeOwned};
use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use super::fold;
use crate::error::printable;
use crate::{Error, ErrorKind, Result};

/// Nesting past this is no data of ours, and would only endanger the stack.
const DEEPEST: usize = 32;
/// No file that a person wrote is longer.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    /// Numbers too, as they were written, so that `0.3` stays exactly 3/10.
    Text(String),
    List(Vec<Item>),
    Table(Vec<(String, Item)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub value: Value,
    pub line: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Toml,
    Json,
}

/// Finds the line of a byte offset. A text of one line has none worth naming.
struct Lines<'a> {
    text: &'a str,
    breaks: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            breaks: text.match_indices('\n').map(|(offset, _)| offset).collect(),
        }
    }

    fn of(&self, offset: usize) -> Option<usize> {
        (!self.breaks.is_empty()).then(|| 1 + self.breaks.partition_point(|&end| end < offset))
    }

    fn toml(&self, value: &DeValue, offset: usize) -> Item {
        let value = match value {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(n) => Value::Text(
                i128::from_str_radix(n.as_str(), n.radix())
                    .map_or_else(|_| n.to_string(), |n| n.to_string()),
            ),
            DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| self.toml(item.get_ref(), item.span().start))
                    .collect(),
            ),
            DeValue::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    (
                        key.get_ref().to_string(),
                        self.toml(value.get_ref(), key.span().start),
                    )
                });
                Value::Table(entries.collect())
            }
        };
        Item {
            value,
            line: self.of(offset),
        }
    }

    fn json(&self, raw: &'a RawValue, depth: usize) -> Result<Item> {
        let text = raw.get();
        let line = self.of(text.as_ptr().addr() - self.text.as_ptr().addr());
        let invalid = |error: serde_json::Error| json_error(&error).on_line(line);
        let value = match text.as_bytes()[0] {
            _ if depth > DEEPEST => {
                return Err(Error::data("this is nested too deeply").on_line(line));
            }
            b'n' => Value::Null,
            flag @ (b't' | b'f') => Value::Bool(flag == b't'),
            b'"' => Value::Text(serde_json::from_str(text).map_err(invalid)?),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
                Value::List(
                    items
                        .into_iter()
                        .map(|item| self.json(item, depth + 1))
                        .collect::<Result<_>>()?,
                )
            }
            b'{' => {
                let entries = de::Deserializer::deserialize_map(
                    &mut serde_json::Deserializer::from_str(text),
                    Entries,
                );
                let entry = |(key, item)| Ok((key, self.json(item, depth + 1)?));
                Value::Table(
                    entries
                        .map_err(invalid)?
                        .into_iter()
                        .map(entry)
                        .collect::<Result<_>>()?,
                )
            }
            _ => Value::Text(text.to_owned()),
        };
        Ok(Item { value, line })
    }
}

fn json_error(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Error::data(format!("this is not valid JSON: {}", printable(cause)))
}

/// An object's entries in order, repeated keys included.
struct Entries;

impl<'de> de::Visitor<'de> for Entries {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl Item {
    pub fn parse(text: &str, format: Format) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        // Old Mac line ends, and the no-break spaces that come with text pasted from a page.
        let mended = text.contains(['\r', '\u{a0}']).then(|| mend_layout(text));
        let lines = Lines::new(mended.as_deref().unwrap_or(text));
        let curly = |error: Error| match text.contains(['“', '”', '‘', '’']) {
            true => error.with_hint("the text has curly quotes; the format needs straight ones"),
            false => error,
        };
        match format {
            Format::Json => {
                let root = serde_json::from_str(lines.text)
                    .map_err(|e| curly(json_error(&e).on_line(Some(e.line()))))?;
                lines.json(root, 0)
            }
            Format::Toml => {
                let root = DeTable::parse(lines.text).map_err(|error| {
                    let message = format!("this is not valid TOML: {}", printable(error.message()));
                    let error = Error::data(message)
                        .on_line(error.span().and_then(|span| lines.of(span.start)));
                    curly(error.with_hint("text such as 1d6+4 or 30% goes in \"quotes\""))
                })?;
                Ok(Self {
                    line: None,
                    ..lines.toml(&DeValue::Table(root.into_inner()), 0)
                })
            }
        }
    }

    /// Reads the tree as a `T`, then checks it. An error gets the line of the key that it names.
    pub fn read_checked<T: DeserializeOwned>(
        &self,
        check: impl FnOnce(&T) -> Result<()>,
    ) -> Result<T> {
        let value = self.read()?;
        check(&value).map_err(|error| self.place(error))?;
        Ok(value)
    }

    /// Gives an error the line of the key that it names.
    pub fn place(&self, error: Error) -> Error {
        let line = error.key().and_then(|key| self.line_of(key));
        error.on_line(line)
    }

    /// The line of the item at a path such as `attacks[0].damage`, or of the nearest one above it.
    fn line_of(&self, path: &str) -> Option<usize> {
        let mut item = self;
        for step in path.split(['.', '[']).filter(|step| !step.is_empty()) {
            let next = match (&item.value, step.strip_suffix(']')) {
                (Value::List(items), Some(index)) => {
                    index.parse().ok().and_then(|index: usize| items.get(index))
                }
                (_, Some(_)) => Some(item),
                _ => item.get(step),
            };
            let Some(next) = next else { break };
            item = next;
        }
        item.line
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else {
            return None;
        };
        entries
            .iter()
            .find(|(name, _)| fold(name) == fold(key))
            .map(|(_, item)| item)
    }
}

/// Plain line ends, and plain spaces outside quotes.
fn mend_layout(text: &str) -> String {
    let (mut quoted, mut escaped) = (false, false);
    let mend = |c: char| {
        quoted = c != '\n' && quoted != (c == '"' && !escaped);
        escaped = c == '\\' && !escaped;
        if c == '\u{a0}' && !quoted { ' ' } else { c }
    };
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .chars()
        .map(mend)
        .collect()
}

/// Text in UTF-8 or UTF-16.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // A byte-order mark overrides this. Stored UTF-16 may have none, and must go on opening.
    let unmarked = match bytes {
        [_, 0, ..] => encoding_rs::UTF_16LE,
        [0, _, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    match unmarked.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, ..) => {
            let sound = text
                .split(char::REPLACEMENT_CHARACTER)
                .next()
                .unwrap_or_default();
            Err(
                Error::data("the file is in an old code page, or is damaged")
                    .on_line(Some(sound.matches('\n').count() + 1))
                    .with_hint("save it as UTF-8"),
            )
        }
    }
}

fn unreadable(error: std::io::Error) -> Error {
    Error::new(ErrorKind::System, format!("cannot read the file: {error}"))
}

/// All the text of a file or a stream, in any encoding that its first bytes declare.
///
/// # Errors
/// If it cannot be read, is no text, or is too large.
pub fn read_text(source: impl std::io::Read) -> Result<String> {
    use std::io::Read;
    let mut bytes = Vec::new();
    source
        .take(LARGEST_FILE + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::new(
            ErrorKind::Limit,
            "the file is larger than 64 MB",
        ));
    }
    Ok(decode(&bytes)?.into())
}

/// Reads a file and hands `parse` its text and its extension in lower case. Errors name the file.
pub(crate) fn read_file<T>(path: &Path, parse: impl FnOnce(&str, &str) -> Result<T>) -> Result<T> {
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let text = std::fs::File::open(path)
        .map_err(unreadable)
        .and_then(read_text);
    text.and_then(|text| parse(&text, &extension))
        .map_err(|error| error.in_file(path))
}

impl Format {
    /// By the extension, or else by the first character.
    pub fn of(text: &str, extension: &str) -> Self {
        let braced = text
            .trim_start_matches('\u{feff}')
            .trim_start()
            .starts_with('{');
        if extension == "json" || braced {
            Self::Json
        } else {
            Self::Toml
        }
    }
}

/// A value as TOML that is easy to edit: a table's own tables stand on one line each.
pub(crate) fn to_toml(value: &impl serde::Serialize) -> Result<String> {
    let mut document =
        toml_edit::ser::to_document(value).map_err(|error| Error::argument(error.to_string()))?;
    document.retain(|_, item| item.as_table_like().is_none_or(|table| !table.is_empty()));
    for (_, item) in document.iter_mut() {
        if let Ok(table) = item.clone().into_table() {
            *item = table.into();
        } else if let Ok(tables) = item.clone().into_array_of_tables() {
            *item = tables.into();
        } else if let Some(list) = item.as_array_mut() {
            for entry in list.iter_mut() {
                entry.decor_mut().set_prefix("\n  ");
            }
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        }
    }
    Ok(document.to_string())
}
