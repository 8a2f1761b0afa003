//! What follows a formula, and notes on text that looks as if it were meant to count.

use super::Parser;
use super::cursor::{Cursor, END};
use super::words::edge;
use super::words::has_dice_word;
use crate::error::quote;
use crate::notation::Dialect;
use crate::notation::tree::{Node, Span};
use crate::{ErrorKind, Result};

fn has_arithmetic(text: &str) -> bool {
    let is_operand = |rest: &str| {
        rest.trim_start()
            .starts_with(|c: char| c.is_ascii_digit() || c == '(')
    };
    let has_word = text
        .split_whitespace()
        .any(|word| matches!(word, "plus" | "minus" | "times" | "x") || edge(word).is_some());
    has_word || text.split(['+', '-', '*', '/']).skip(1).any(is_operand)
}

impl Parser<'_> {
    /// Reads the comment between here and `end`, if that is not where the formula ends.
    pub(super) fn comment(&mut self, formula: &Node, end: usize) -> Result<Option<Box<str>>> {
        let start = self.cursor;
        if start.at >= end {
            return Ok(None);
        }
        let is_marked = start.peek() == '#';
        if !is_marked {
            self.refuse_as_comment()?;
        }
        let first = if is_marked { start.next().at } else { start.at };
        let mut comment = self.filled(start.text[first..end].trim())?;
        self.cursor.at = end;
        if self.reading.follows(Dialect::Avrae) {
            comment = self.without_edges(&comment, Span { start: first, end });
        }
        if !is_marked && (has_dice_word(&comment) || has_arithmetic(&comment)) {
            self.warn(format!(
                "{} is a comment in the {} dialect, and changes nothing",
                quote(&comment),
                self.dialect
            ));
        } else if start.text[first..end]
            .split(['\n', '['])
            .skip(1)
            .any(has_dice_word)
        {
            self.warn("everything after `#` is a comment, so its dice are not rolled");
        } else if !formula.has_dice() && has_dice_word(&comment) {
            self.warn("the dice after `#` are a comment; to repeat a roll, roll it as a message");
        }
        Ok((!comment.is_empty()).then(|| comment.into()))
    }

    /// Fails unless the platform has unmarked comments, and this is no slip in a formula.
    fn refuse_as_comment(&self) -> Result<()> {
        let here = self.cursor;
        let is_touching = !here.text[..here.at].ends_with(|c: char| c.is_whitespace() || c == ']');
        if self.dialect == Dialect::Roll20 && is_touching && here.after("t[").is_some() {
            let error = here.error(
                here.next(),
                ErrorKind::Unsupported,
                "a rollable table is kept in the game, so it cannot be rolled here",
            );
            return Err(error.with_hint("list its values as a die: d{1,1,2}"));
        }
        let is_slip = matches!(
            here.peek(),
            END | ')' | '}' | ']' | '<' | '>' | '=' | '0'..='9'
        ) || self.at_die(here);
        let is_pasted = is_touching
            && (self.at_reference(here)
                || matches!(here.peek(), '(' | '{')
                || here.peek() == ',' && here.next().at_digit());
        match self.is_terse() && !is_slip && !is_pasted {
            true => Ok(()),
            false => Err(self.stray("an operator")),
        }
    }

    /// Avrae takes `adv` and `dis` from anywhere in the text, and obeys the first.
    fn without_edges(&mut self, comment: &str, span: Span) -> String {
        let mut words: Vec<_> = comment.split(' ').collect();
        for word in words.extract_if(.., |word| matches!(word.trim(), "adv" | "dis")) {
            self.take_edge(word.trim() == "adv", span);
        }
        words.join(" ").trim().into()
    }

    fn take_edge(&mut self, advantage: bool, span: Span) {
        if self.edge.get_or_insert((advantage, span)).0 != advantage {
            self.warn("Avrae obeys the first of `adv` and `dis`, so they do not cancel");
        }
    }

    /// Moves past an `adv` or `dis` of Avrae, or an `&{option}` of Roll20.
    pub(super) fn skip_option(&mut self) -> bool {
        let start = self.cursor;
        let is_apart = |end: &Cursor| {
            matches!(end.peek(), ' ' | END)
                && (start.at == 0 || start.text[..start.at].ends_with(char::is_whitespace))
        };
        let end = match self.dialect {
            Dialect::Avrae => start.after("adv").or(start.after("dis")).filter(is_apart),
            _ => start
                .after("&{")
                .and_then(|rest| rest.skip_while(|c| !"{}".contains(c)).after("}"))
                .filter(|_| self.depth > 0),
        };
        let Some(end) = end else { return false };
        if self.dialect == Dialect::Avrae {
            self.take_edge(
                start.peek() == 'a',
                Span {
                    start: start.at,
                    end: end.at,
                },
            );
        }
        self.cursor = end.spaced();
        true
    }

    /// A few letters against a number, as in `1O` or `1dc`, may be a slip for something that counts.
    pub(super) fn note_touching_word(&mut self) {
        let (start, end) = (self.cursor, self.cursor.skip_while(char::is_alphabetic));
        let word = &start.text[start.at..end.at];
        if (1..=2).contains(&word.chars().count())
            && self.operator(start).is_none()
            && self.variable(start).is_none()
        {
            self.warn(format!(
                "{} is read as a label of the number that it touches",
                quote(word)
            ));
        }
    }
}
