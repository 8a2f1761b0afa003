//! What operators join: numbers, brackets, and either as the count of some dice.

use super::cursor::Cursor;
use super::{Parser, labels, variables};
use crate::notation::Dialect;
use crate::notation::ratio::Ratio;
use crate::notation::tree::{CountRounding, Kind, Node};
use crate::{Error, ErrorKind, Result};

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Result<Kind> {
        let start = self.cursor;
        if let Some((name, rest)) = self.variable(start) {
            self.cursor = rest;
            return Ok(Kind::Variable(name.into()));
        }
        if let Some(inner) = variables::damage_wrapper(start) {
            self.cursor = inner;
            return self.wrapped_damage();
        }
        if let Some(value) = self.value()? {
            return self.after_value(value, start);
        }
        match start.peek() {
            '0'..='9' => self.after_number(),
            '.' if start.next().at_digit() => self.after_number(),
            '(' => self.bracket(),
            '{' if self.dialect != Dialect::Avrae => {
                let members = self.list("}")?.0;
                self.group(members)
            }
            '[' if start.next().peek() == '[' => {
                let inner = self.inline_roll()?;
                self.counted(inner, start)
            }
            _ if self.at_die(start) => self.pool(1, None),
            letter if letter.is_alphabetic() || letter == '@' => {
                let call = Node::new(self.call()?, self.span_from(start.at));
                self.count_or_term(call, start)
            }
            _ => Err(start
                .expected("a number or dice")
                .with_hint("for example 2d6+3")),
        }
    }

    /// `[[1d6]]`, which is a bracket that may hold a command and a comment.
    pub(super) fn inline_roll(&mut self) -> Result<Node> {
        self.cursor = self.cursor.next().next();
        let inner = self.nested(Self::formula)?;
        if let Some(length) = self.cursor.text[self.cursor.at..].find("]]") {
            self.comment(&inner, self.cursor.at + length)?;
        }
        self.close("]]").map(|()| inner)
    }

    /// The rest of `@Damage[2d6[fire], 1d4[acid]|options]{text}`, which is the sum of its formulas.
    fn wrapped_damage(&mut self) -> Result<Kind> {
        let sum = self.nested(Self::formulas)?;
        if self.cursor.peek() == '|' {
            self.cursor = self.cursor.skip_while(|c| c != ']');
        }
        self.close("]")?;
        let text = self
            .cursor
            .after("{")
            .map(|text| text.skip_while(|c| c != '}'));
        self.cursor = text.and_then(|end| end.after("}")).unwrap_or(self.cursor);
        Ok(Kind::Bracket(Box::new(sum)))
    }

    fn after_number(&mut self) -> Result<Kind> {
        let start = self.cursor;
        let whole = self.cursor.number()?.unwrap_or(0);
        if self.cursor.peek() == '.' && self.cursor.next().at_digit() {
            self.cursor.bump();
            let digits = self.cursor;
            let decimals = self.cursor.number()?.unwrap_or(0);
            let places = digits.text[digits.at..self.cursor.at].chars().count();
            let scale = 10i64.checked_pow(places as u32).ok_or_else(Error::overflow);
            let value = scale
                .and_then(|scale| Ratio::new(decimals.into(), scale.into())?.plus(whole.into()));
            return Ok(Kind::Number(
                value.map_err(|error| error.at(start.at..self.cursor.at))?,
            ));
        }
        let next = self.cursor.spaced();
        if self.at_die(next) || self.at_die_value(self.cursor) {
            if next.at > self.cursor.at && self.is_terse() {
                self.warn("the space before `d` is ignored here, where the platform ends the formula at it");
            }
            self.cursor = next;
            return self.pool(whole as u64, None);
        }
        if next.at == self.cursor.at && !self.is_terse() {
            self.note_touching_word();
        }
        let after = next.next();
        let is_name = after.text[after.at..].starts_with(char::is_uppercase)
            && next.text[next.at..].starts_with('d');
        if self.variable(next).is_none()
            && next.peek() == 'd'
            && (!after.peek().is_alphabetic() || is_name)
        {
            return Err(next
                .next()
                .expected("the number of sides")
                .with_hint("for example 2d6"));
        }
        if next.peek() != '('
            || labels::aside(next).is_some()
            || self.is_terse() && next.at > self.cursor.at
        {
            return Ok(Kind::Number(whole.into()));
        }
        let touching = next.at == self.cursor.at;
        self.cursor = next;
        let bracket = Node::new(self.bracket()?, self.span_from(next.at));
        if touching || !matches!(bracket.kind, Kind::Bracket(_)) || !bracket.has_dice() {
            return Err(start
                .error(
                    self.cursor,
                    ErrorKind::Ambiguous,
                    "a number before a bracket could be a factor or a stat block's average",
                )
                .with_hint("a product has a `*`: 2*(1d6+3); a stat block has a space: 6 (1d6+3)"));
        }
        self.averages.push((whole, bracket.clone()));
        Ok(bracket.kind)
    }

    /// Expressions between commas, after an opening bracket; and whether there was a comma.
    pub(super) fn list(&mut self, closing: &str) -> Result<(Vec<Node>, bool)> {
        self.nested(|parser| {
            parser.cursor.bump();
            let mut members = vec![parser.comparison()?];
            let mut commas = false;
            while parser.cursor.eat(',') {
                commas = true;
                parser.skip_spaces();
                if parser.dialect != Dialect::Avrae || parser.cursor.peek() != ')' {
                    members.push(parser.comparison()?);
                }
            }
            parser.close(closing)?;
            Ok((members, commas))
        })
    }

    fn bracket(&mut self) -> Result<Kind> {
        let start = self.cursor;
        let (mut members, commas) = self.list(")")?;
        if self.dialect == Dialect::Avrae && (commas || self.keyword(self.cursor).is_some()) {
            return match commas || self.reading.is_first {
                true => self.group(members),
                false => self.select_within(members.remove(0)),
            };
        }
        if commas {
            return Err(start
                .error(self.cursor, ErrorKind::Syntax, "a list needs braces")
                .with_hint("write {1d8, 2d4}kh1"));
        }
        self.counted(members.remove(0), start)
    }

    /// A bracket, or the dice that it gives the count of.
    pub(super) fn counted(&mut self, inner: Node, start: Cursor) -> Result<Kind> {
        let bracket = Node::new(Kind::Bracket(Box::new(inner)), self.span_from(start.at));
        self.count_or_term(bracket, start)
    }

    /// A term, or the dice that it gives the count of.
    pub(super) fn count_or_term(&mut self, term: Node, start: Cursor) -> Result<Kind> {
        let typed = &start.text[start.at..self.cursor.at];
        let is_variable = typed.contains(['@', '?']);
        if self.dialect == Dialect::Avrae && !is_variable
            || !(self.at_die(self.cursor) || self.at_die_value(self.cursor))
        {
            return Ok(term.kind);
        }
        let can_be_odd = !term.is_whole() || term.can_be_negative();
        let rounding = match self.dialect {
            Dialect::Roll20 if !self.reading.is_first && !term.is_whole() => CountRounding::Nearest,
            Dialect::Foundry if !self.reading.is_first && can_be_odd => CountRounding::AwayFromZero,
            _ => CountRounding::Down,
        };
        // Dice that a variable counts are like any others, which rules can pick up one by one.
        if is_variable && let Some(value) = term.constant()? {
            let count = match self.names.lookup.is_some() || self.dialect == Dialect::Avrae {
                true => variables::whole(value, &term, "the number of dice")?,
                false => rounding.of(value),
            };
            if let Ok(count) = u64::try_from(count) {
                return self.pool(count, None);
            }
        }
        if self.dialect == Dialect::Avrae {
            return Err(start.error(
                self.cursor,
                ErrorKind::Undefined,
                "in Avrae the number of dice must be fixed, and 0 or more",
            ));
        }
        self.pool(0, Some((Box::new(term), rounding)))
    }
}
