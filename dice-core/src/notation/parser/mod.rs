//! Text to tree, by recursive descent: arithmetic here, dice and labels beside it.

mod calls;
mod comments;
mod comparisons;
mod cursor;
mod dice;
mod foundry;
mod groups;
mod labels;
mod modifiers;
mod operands;
mod state;
mod variables;
mod words;

use std::borrow::Cow;

use self::cursor::{Cursor, END};
use self::state::Parser;
pub(crate) use self::state::{Lookup, Names, Note, Reading};
pub use self::variables::variables;
pub(crate) use self::words::has_dice_word;
use super::tree::{Function, Kind, Node, Operator, Sign, Span};
use super::{Dialect, Variables};
use crate::limits::{Limit, Limits};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Syntax {
    pub root: Node,
    pub comment: Option<Box<str>>,
    pub notes: Vec<Note>,
    /// The averages that a stat block printed, with the bracket each stands before.
    pub averages: Vec<(i64, Node)>,
    /// The variables that it needs to be read again.
    pub used: Variables,
    /// The bytes of the text, and of each value as often as it was read.
    pub length: u64,
}

pub(super) fn parse(text: &str, reading: Reading, names: Names, limits: &Limits) -> Result<Syntax> {
    limits.check(Limit::Text, text.len() as u64)?;
    Parser::new(text, reading, names, limits)
        .whole()
        .map_err(|error| error.in_text(text))
}

pub(crate) const COMMANDS: [&str; 12] = [
    "roll",
    "r",
    "gmroll",
    "gr",
    "gmr",
    "blindroll",
    "broll",
    "br",
    "selfroll",
    "sr",
    "publicroll",
    "pr",
];

impl<'a> Parser<'a> {
    fn new(text: &'a str, reading: Reading, names: Names<'a>, limits: &'a Limits) -> Self {
        Self {
            cursor: Cursor { text, at: 0 }.spaced(),
            dialect: reading.dialect,
            reading,
            limits,
            names,
            depth: 0,
            notes: Vec::new(),
            averages: Vec::new(),
            edge: None,
            used: Variables::new(),
            length: text.len() as u64,
        }
    }

    fn whole(mut self) -> Result<Syntax> {
        let mut root = self.formula()?;
        let comment = self.comment(&root, self.cursor.text.len())?;
        self.apply_edge(&mut root)?;
        if self.dialect != Dialect::Avrae && self.reading.follows_any() && !root.is_whole() {
            self.warn("the total can be a fraction, which a roll's `exact` has; `total` and tables round it down");
        }
        Ok(Syntax {
            root,
            comment,
            notes: self.notes,
            averages: self.averages,
            used: self.used,
            length: self.length,
        })
    }

    /// A whole roll, after any command.
    fn formula(&mut self) -> Result<Node> {
        self.skip_spaces();
        if matches!(self.cursor.peek(), '/' | '!') {
            let rest = self.cursor.next();
            self.cursor = COMMANDS
                .into_iter()
                .find_map(|name| rest.after_word(name))
                .unwrap_or(self.cursor);
        }
        if self.dialect != Dialect::Foundry {
            return self.comparison();
        }
        self.formulas()
    }

    /// Foundry's sum of formulas between commas.
    fn formulas(&mut self) -> Result<Node> {
        self.chain(
            Sign::Plus,
            |parser| Some((Sign::Plus, parser.cursor.after(",")?)),
            Self::sum,
            Kind::Sum,
        )
        .map(foundry::flattened)
    }

    /// Says how another platform would read the default dialect's text.
    fn note(&mut self, text: &'static str) {
        if self.dialect == Dialect::Default {
            self.keep(Note {
                text: text.into(),
                is_slip: false,
            });
        }
    }

    fn warn(&mut self, text: impl Into<Cow<'static, str>>) {
        self.keep(Note::slip(text));
    }

    fn keep(&mut self, note: Note) {
        const MOST_NOTES: usize = 20;
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Whether the first bare word ends the formula, and starts a comment.
    fn is_terse(&self) -> bool {
        self.reading.follows(Dialect::Roll20) || self.reading.follows(Dialect::Avrae)
    }

    fn span_from(&self, start: usize) -> Span {
        Span {
            start,
            end: self.cursor.text[..self.cursor.at]
                .trim_end()
                .len()
                .max(start),
        }
    }

    fn skip_spaces(&mut self) {
        self.cursor = self.cursor.spaced();
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let here = self.cursor.at..self.cursor.next().at;
        self.limits
            .check(Limit::Nesting, self.names.depth + self.depth)
            .map_err(|error| error.at(here))?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// The error for what follows a complete term but cannot.
    fn stray(&self, expected: &str) -> Error {
        let here = self.cursor;
        let error = here.expected(expected);
        match here.peek() {
            _ if here.at_digit() || self.at_die(here) => {
                error.with_hint("is a `+` missing? Text that has a number goes after a `#`")
            }
            '(' => error.with_hint("is a `+` or `*` missing?"),
            ')' | '}' | ']' => error.with_hint("the brackets do not match"),
            '<' | '>' | '=' if !self.dialect.compares_totals() => error.with_hint(format!(
                "the {} dialect does not compare totals",
                self.dialect
            )),
            '<' | '>' | '=' => error.with_hint("put brackets round the first comparison"),
            END => error.with_hint("a bracket is still open"),
            _ => error.with_hint("put free text in [brackets] or after a `#`"),
        }
    }

    fn close(&mut self, bracket: &str) -> Result<()> {
        if self.cursor.eat_str(bracket) {
            Ok(())
        } else {
            Err(self.stray(&format!("`{bracket}`")))
        }
    }

    /// Operands joined by the operators that `operator` reads. One operand stands for itself.
    fn chain<O>(
        &mut self,
        first: O,
        operator: fn(&Self) -> Option<(O, Cursor<'_>)>,
        operand: fn(&mut Self) -> Result<Node>,
        kind: fn(Vec<(O, Node)>) -> Kind,
    ) -> Result<Node> {
        let head = operand(self)?;
        if operator(self).is_none() {
            return Ok(head);
        }
        let start = head.span.start;
        let mut links = Vec::with_capacity(4);
        links.push((first, head));
        while let Some((joint, rest)) = operator(self) {
            self.cursor.at = rest.at;
            links.push((joint, operand(self)?));
        }
        Ok(Node::new(kind(links), self.span_from(start)))
    }

    fn sum(&mut self) -> Result<Node> {
        self.chain(
            Sign::Plus,
            |parser| parser.sign(parser.cursor),
            Self::product,
            Kind::Sum,
        )
    }

    fn product(&mut self) -> Result<Node> {
        let start = self.cursor;
        let node = self.chain(
            Operator::Times,
            |parser| parser.operator(parser.cursor),
            Self::signed,
            Kind::Product,
        )?;
        if self.dialect == Dialect::Default
            && matches!(node.kind, Kind::Product(_))
            && start.skip_while(|c| c == ' ' || c.is_ascii_digit()).peek() == 'x'
        {
            if node.has_dice() {
                self.warn("`x` multiplies one roll, and does not repeat it");
            } else if start.text[..start.at].trim_end().ends_with(['+', '-']) {
                self.warn("`x` multiplies only the number before it; bracket the sum to multiply all of it");
            }
        }
        Ok(node)
    }

    fn operator<'c>(&self, at: Cursor<'c>) -> Option<(Operator, Cursor<'c>)> {
        let starts_operand = |rest: &Cursor| !rest.peek().is_alphabetic() || self.at_die(*rest);
        match at.peek() {
            '*' => Some((Operator::Times, at.next())),
            '/' if at.next().peek() == '/' => Some((Operator::FloorDivide, at.next().next())),
            '/' => Some((Operator::Divide, at.next())),
            '%' => match self.dialect {
                Dialect::Default => None,
                _ if self.dialect == Dialect::Avrae || self.reading.is_first => {
                    Some((Operator::Remainder, at.next()))
                }
                _ => Some((Operator::TruncatedRemainder, at.next())),
            },
            'x' | 'х' if self.dialect == Dialect::Default => Some(at.next())
                .filter(starts_operand)
                .map(|rest| (Operator::Times, rest)),
            't' if !self.is_terse() => at.after_word("times").map(|rest| (Operator::Times, rest)),
            _ => None,
        }
    }

    fn signed(&mut self) -> Result<Node> {
        self.skip_spaces();
        let leading = self.leading_label()?;
        let mut node = self.unlabelled_signed()?;
        if let Some(label) = leading {
            node.label_first(&label);
        }
        Ok(node)
    }

    fn unlabelled_signed(&mut self) -> Result<Node> {
        let start = self.cursor.at;
        if self.cursor.eat('+') {
            return self.nested(Self::signed);
        }
        if self.cursor.eat('-') {
            let inner = self.nested(Self::signed)?;
            return Ok(Node::new(
                Kind::Negated(Box::new(inner)),
                self.span_from(start),
            ));
        }
        let mut node = Node::new(self.operand()?, self.span_from(start));
        self.labels(&mut node)?;
        match self.cursor.peek() == '*'
            && self.dialect != Dialect::Avrae
            && self.cursor.eat_str("**")
        {
            true => {
                let exponent = self.nested(Self::signed)?;
                Ok(Node::new(
                    Kind::Call(Function::Pow, vec![node, exponent]),
                    self.span_from(start),
                ))
            }
            false => Ok(node),
        }
    }

    fn sign<'c>(&self, at: Cursor<'c>) -> Option<(Sign, Cursor<'c>)> {
        match at.peek() {
            '+' => Some((Sign::Plus, at.next())),
            '-' => Some((Sign::Minus, at.next())),
            // Sheets keep a bonus with its sign, and write no operator before it.
            '@' | '?' => self
                .text_of(at)?
                .starts_with(['+', '-'])
                .then_some((Sign::Plus, at)),
            _ if self.is_terse() => None,
            'p' => at.after_word("plus").map(|rest| (Sign::Plus, rest)),
            'm' => at.after_word("minus").map(|rest| (Sign::Minus, rest)),
            _ => None,
        }
    }
}
