//! Variables. A value is a tree of its own that stands as one term, and is never read as text.

use super::Note;
use super::Parser;
use super::cursor::{Cursor, END};
use crate::data::Numbered;
use crate::error::quote;
use crate::limits::Limit;
use crate::notation::Dialect;
use crate::notation::ratio::Ratio;
use crate::notation::tree::{DiceTerm, Kind, Node};
use crate::{Error, ErrorKind, Result};

/// `@name`, `@{name}` or `?{name|default}`.
struct Reference<'a> {
    name: &'a str,
    default: Option<&'a str>,
    end: Cursor<'a>,
}

/// So that text full of open braces is not searched to its end from each.
const LONGEST_REFERENCE: usize = 2000;

/// Where the formula starts, if this is Pathfinder's `@Damage[…]` and no variable with a label.
pub(super) fn damage_wrapper(at: Cursor<'_>) -> Option<Cursor<'_>> {
    let inner = at.after("@damage[")?;
    let starts_formula = inner.at_digit()
        || matches!(inner.peek(), '(' | '{' | '@')
        || (inner.peek() == 'd' && inner.next().at_digit())
        || word(inner).peek() == '(';
    starts_formula.then_some(inner)
}

fn reference(at: Cursor<'_>, dialect: Dialect) -> Option<Reference<'_>> {
    match (at.peek(), at.next().peek()) {
        ('@', 'd') if damage_wrapper(at).is_some() => None,
        ('@' | '?', '{') => braced(at),
        ('@', _) => bare(at.next(), dialect),
        _ => None,
    }
}

fn word(at: Cursor<'_>) -> Cursor<'_> {
    at.skip_while(|c| c.is_alphanumeric() || c == '_')
}

fn bare(first: Cursor<'_>, dialect: Dialect) -> Option<Reference<'_>> {
    let goes_on = |at: Cursor| match (at.peek(), at.next()) {
        ('.', next) => next.peek().is_alphanumeric(),
        // Foundry's names have hyphens, but `@mod-1` and `@mod-d4` are sums.
        ('-', next) => {
            dialect == Dialect::Foundry
                && next.peek().is_alphabetic()
                && next.next().peek().is_alphabetic()
                && word(next).peek() != '('
        }
        _ => false,
    };
    let mut end = Some(word(first)).filter(|end| end.at > first.at)?;
    while goes_on(end) {
        end = word(end.next());
    }
    Some(Reference {
        name: &first.text[first.at..end.at],
        default: None,
        end,
    })
}

fn braced(at: Cursor<'_>) -> Option<Reference<'_>> {
    let (mut end, mut depth) = (at.next().next(), 1);
    let (mut parts, mut start) = (Vec::new(), end.at);
    while depth > 0 {
        match end.peek() {
            END => return None,
            _ if end.at > at.at + LONGEST_REFERENCE => return None,
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 0 || depth == 1 && end.peek() == '|' && at.peek() == '?' {
            parts.push(at.text[start..end.at].trim());
            start = end.next().at;
        }
        end.bump();
    }
    // A menu starts on its first choice, which may be "label, value".
    let default = match parts[..] {
        [_, first, _, ..] => Some(
            first
                .split_once(',')
                .map_or(first, |(_, value)| value.trim()),
        ),
        _ => parts.get(1).copied(),
    };
    Some(Reference {
        name: parts[0],
        default: default.filter(|default| !default.is_empty()),
        end,
    })
}

/// Every reference in a text, those within a query's default too.
fn references(text: &str, dialect: Dialect) -> impl Iterator<Item = Reference<'_>> {
    text.match_indices(['@', '?'])
        .filter_map(move |(at, _)| reference(Cursor { text, at }, dialect))
}

fn names_in(text: &str, dialect: Dialect) -> impl Iterator<Item = &str> {
    references(text, dialect).map(|reference| reference.name)
}

pub(super) fn whole(value: Ratio, node: &Node, what: &str) -> Result<i64> {
    value.whole().ok_or_else(|| {
        let message = format!(
            "{what} comes to {}/{}, which is not whole",
            value.numerator, value.denominator
        );
        Error::new(ErrorKind::Undefined, message)
            .at(node.span.range())
            .with_hint("round it with floor() or ceil()")
    })
}

impl<'a> Parser<'a> {
    /// The bare word that starts here, if it is a variable, and what follows it.
    pub(super) fn variable<'c>(&self, at: Cursor<'c>) -> Option<(&'a str, Cursor<'c>)> {
        let mut words = self.names.words.iter();
        words.find_map(|name| Some((*name, at.after_word(name)?)))
    }

    fn reference(&self, at: usize) -> Option<Reference<'a>> {
        reference(Cursor { at, ..self.cursor }, self.dialect).filter(|_| !self.reading.is_first)
    }

    pub(super) fn at_reference(&self, at: Cursor) -> bool {
        matches!(at.peek(), '@' | '?') && self.reference(at.at).is_some()
    }

    /// Whether a variable or an inline roll is next.
    pub(super) fn at_inline_value(&self, at: Cursor) -> bool {
        self.at_reference(at) || at.after("[[").is_some()
    }

    /// What the host gave for a reference, or else the default of the first query of that name.
    fn value_text(&self, reference: &Reference<'a>) -> Option<&'a str> {
        let asked = || {
            references(self.cursor.text, self.dialect)
                .take(LONGEST_REFERENCE)
                .find(|first| first.name == reference.name)?
                .default
        };
        self.names
            .variables
            .and_then(|variables| variables.get(reference.name))
            .or_else(asked)
            .or(reference.default)
    }

    pub(super) fn text_of(&self, at: Cursor) -> Option<&'a str> {
        self.value_text(&self.reference(at.at)?)
    }

    /// Notes that a value is needed to read the text again, and counts its length.
    fn spend(&mut self, name: &str, text: &str) -> Result<()> {
        if self
            .names
            .variables
            .is_some_and(|variables| variables.get(name).is_some())
        {
            self.used.insert(name, text);
        }
        self.length += text.len() as u64;
        self.limits.check(Limit::Text, self.length)
    }

    /// A label or a comment, with the values that were given.
    pub(super) fn filled(&mut self, text: &str) -> Result<String> {
        let (mut filled, mut done) = (String::new(), 0);
        for (at, _) in text.match_indices(['@', '?']) {
            let reference = reference(Cursor { text, at }, self.dialect)
                .filter(|_| at >= done && !self.reading.is_first);
            if let Some(reference) = reference
                && let Some(value) = self
                    .names
                    .variables
                    .and_then(|variables| variables.get(reference.name))
            {
                self.spend(reference.name, value)?;
                filled.extend([&text[done..at], value]);
                done = reference.end.at;
            }
        }
        Ok(filled + &text[done..])
    }

    /// Reads the reference that is next, and gives its value.
    pub(super) fn value(&mut self) -> Result<Option<Node>> {
        let start = self.cursor;
        let Some(reference) = self
            .at_reference(start)
            .then(|| self.reference(start.at))
            .flatten()
        else {
            return Ok(None);
        };
        self.cursor = reference.end;
        let span = self.span_from(start.at);
        let value = match self.names.lookup {
            Some(lookup) => lookup(reference.name, self.depth),
            None => self.read_value(&reference),
        };
        let mut value = value.map_err(|error| error.at(span.range()))?;
        value.point_at(span);
        Ok(Some(value))
    }

    fn read_value(&mut self, reference: &Reference<'a>) -> Result<Node> {
        let name = quote(reference.name);
        let missing = || {
            Error::new(
                ErrorKind::Syntax,
                format!("the variable {name} has no value"),
            )
            .with_hint("give it among the variables, or fill in the number that it stands for")
        };
        let text = self.value_text(reference).ok_or_else(missing)?;
        self.spend(reference.name, text)?;
        let is_deep = self.limits.check(Limit::Nesting, self.depth + 1);
        is_deep.map_err(|error| error.with_hint(format!("does {name} stand for itself?")))?;
        let own = Self {
            depth: self.depth + 1,
            length: self.length,
            ..Self::new(text, self.reading, self.names, self.limits)
        };
        let syntax = own.whole().map_err(|error| error.in_value(&name, text))?;
        self.length = syntax.length;
        self.used.extend(syntax.used);
        let unread = syntax
            .comment
            .map(|comment| Note::slip(format!("in {name}, {} is a comment", quote(&comment))));
        syntax
            .notes
            .into_iter()
            .chain(unread)
            .for_each(|note| self.keep(note));
        Ok(syntax.root)
    }

    /// A value, or the dice that it gives the count of.
    pub(super) fn after_value(&mut self, value: Node, start: Cursor) -> Result<Kind> {
        if self.at_die(self.cursor.spaced()) {
            self.skip_spaces();
        }
        match value {
            Node {
                kind: Kind::Number(_),
                label: None,
                ..
            } if self.names.lookup.is_none()
                && !self.at_die(self.cursor)
                && !self.at_die_value(self.cursor) =>
            {
                Ok(value.kind)
            }
            _ => self.counted(value, start),
        }
    }

    /// Whether a variable is next that is a die with no count, as in `2@die`.
    pub(super) fn at_die_value(&self, at: Cursor) -> bool {
        matches!(at.peek(), '@' | '?')
            && self
                .text_of(at)
                .is_some_and(|text| text.starts_with(['d', 'D']))
    }

    pub(super) fn die_value(&mut self) -> Result<Box<DiceTerm>> {
        let start = self.cursor;
        match self.value()? {
            Some(Node {
                kind: Kind::Dice(pool),
                label: None,
                ..
            }) if pool.count == 1 => Ok(pool),
            _ => Err(start.error(
                self.cursor,
                ErrorKind::Syntax,
                "after a count, a variable must be one die, such as d6",
            )),
        }
    }

    /// The whole number that a variable, an inline roll or perhaps a bracket comes to, if one is next.
    fn computed(&mut self, what: &str, takes_brackets: bool) -> Result<Option<i64>> {
        let start = self.cursor;
        let node = match self.value()? {
            Some(value) => value,
            None if start.after("[[").is_some() => self.inline_roll()?,
            None if takes_brackets && start.peek() == '(' => {
                self.cursor.bump();
                let inner = self.nested(Self::sum)?;
                self.close(")").map(|()| inner)?
            }
            None => return Ok(None),
        };
        let rolled = || {
            start.error(
                self.cursor,
                ErrorKind::Unsupported,
                format!("{what} must be fixed; only a number of dice can be rolled"),
            )
        };
        whole(node.constant()?.ok_or_else(rolled)?, &node, what).map(Some)
    }

    /// Digits, or something that comes to a whole number, 0 or more.
    pub(super) fn argument(&mut self, what: &str, takes_brackets: bool) -> Result<Option<i64>> {
        let start = self.cursor;
        if start.at_digit() {
            return self.cursor.number();
        }
        match self.computed(what, takes_brackets)? {
            Some(..0) => Err(start.error(
                self.cursor,
                ErrorKind::Undefined,
                format!("{what} must be 0 or more"),
            )),
            number => Ok(number),
        }
    }

    /// The number of a condition.
    pub(super) fn signed_argument(&mut self) -> Result<Option<i64>> {
        match self.computed("this condition's number", true)? {
            None => self.cursor.signed_number(),
            number => Ok(number),
        }
    }
}

/// The names of the variables in a text, each once, in order of appearance.
///
/// ```
/// let names = dice_core::variables("1d20 + @{str} + ?{Bonus|0}", dice_core::Dialect::Roll20);
/// assert_eq!(names, ["str", "Bonus"]);
/// ```
pub fn variables(text: &str, dialect: Dialect) -> Vec<&str> {
    Vec::from_iter(names_in(text, dialect).collect::<Numbered<_>>())
}
