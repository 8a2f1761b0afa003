//! What the parser knows as it reads.

use std::borrow::Cow;

use super::cursor::Cursor;
use crate::notation::tree::{Node, Span};
use crate::notation::{Dialect, Variables};
use crate::{Limits, Result};

/// A remark on text that has a meaning, though perhaps not its writer's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub text: Cow<'static, str>,
    /// It is a likely slip, and not merely what another platform reads differently.
    pub is_slip: bool,
}

impl Note {
    pub fn slip(text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            text: text.into(),
            is_slip: true,
        }
    }
}

/// The rules that a text is read by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pub dialect: Dialect,
    /// As by release 0.1.0, which took more liberties with the platforms. Its saved rolls need that.
    pub is_first: bool,
}

impl From<Dialect> for Reading {
    fn from(dialect: Dialect) -> Self {
        Self {
            dialect,
            is_first: false,
        }
    }
}

impl Reading {
    /// Whether the text must mean what it does on this platform.
    pub fn follows(self, platform: Dialect) -> bool {
        self.dialect == platform && !self.is_first
    }

    pub fn follows_any(self) -> bool {
        self.dialect != Dialect::Default && !self.is_first
    }
}

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub dialect: Dialect,
    pub reading: Reading,
    pub limits: &'a Limits,
    pub names: Names<'a>,
    pub depth: u64,
    pub notes: Vec<Note>,
    pub averages: Vec<(i64, Node)>,
    /// A typed `adv` (true) or `dis`, and where.
    pub edge: Option<(bool, Span)>,
    pub used: Variables,
    pub length: u64,
}

/// Gives the value of `@name`, which stands so many brackets deep.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str, u64) -> Result<Node>;

/// What the names in a text stand for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Names<'a> {
    /// Bare words, in lower case, that stay in the tree as variables.
    pub words: &'a [&'a str],
    /// A build's, which come as trees.
    pub lookup: Option<Lookup<'a>>,
    /// A host's, which come as text.
    pub variables: Option<&'a Variables>,
    /// For the value of a build's variable, how deep that stands in the text that uses it.
    pub depth: u64,
}
