//! Labels, and the words `adv` and `dis` that stand among them.

use super::cursor::{Cursor, END};
use super::words::{edge, has_dice_word, is_punctuation};
use super::{Parser, calls};
use crate::error::quote;
use crate::notation::Dialect;
use crate::notation::faces::Faces;
use crate::notation::suffix::{Select, Suffix, Test};
use crate::notation::tree::{Kind, Node, Span};
use crate::{Error, ErrorKind, Result};

/// Letters, and the accents and pictures that go with them; never a digit or a sign.
fn is_letter(c: char) -> bool {
    c.is_alphabetic()
        || matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{963}' | '\u{200d}' | '\u{fe0f}' | '\u{2600}'..='\u{2794}' | '\u{1f300}'..='\u{1faff}')
}

/// The end of a bracket of words alone, such as `(magical)`.
pub(super) fn aside(open: Cursor) -> Option<Cursor> {
    let first = open.after("(")?;
    let close = first.skip_while(|c| is_letter(c) || is_punctuation(c) || c == ' ' || c == ',');
    let words = &open.text[first.at..close.at];
    let has_meaning = |word: &str| edge(word).is_some() || word.eq_ignore_ascii_case("df");
    close
        .after(")")
        .filter(|_| is_letter(first.peek()) && !words.split([' ', ',']).any(has_meaning))
}

/// The hint for a bare word that is far more likely a misplaced or misspelt modifier than a label.
fn slip(word: &str, previous: Option<&str>, after_bracket: bool) -> Option<&'static str> {
    let plain = word
        .trim_matches(|c| is_punctuation(c) || c == ',')
        .to_lowercase();
    let picks = previous.is_some_and(|verb| {
        ["drop", "keep"]
            .iter()
            .any(|own| verb.eq_ignore_ascii_case(own))
    });
    let near = |name: &str| plain.len() < 20 && strsim::damerau_levenshtein(&plain, name) <= 2;
    match &*plain {
        "k" | "kh" | "kl" | "dh" | "dl" | "x" | "xo" | "l" | "h" => {
            Some("a modifier goes right after the dice: 2d20kh+5")
        }
        "" if after_bracket && word.starts_with('!') => {
            Some("a modifier goes before the label: 1d6![fire]")
        }
        "lowest" | "highest" | "low" | "high" if picks => Some("write 4d6dl1 or 2d20kh1"),
        _ if edge(&plain).is_none()
            && (plain.starts_with("disad") || near("advantage") || near("disadvantage")) =>
        {
            Some("write adv or dis, or put a label in [brackets]")
        }
        _ => None,
    }
}

/// Whether a bare word says what to do with the dice, which a label cannot.
fn is_instruction(word: &str) -> bool {
    const WORDS: &str = "reroll rerolls rerolling re-roll explode explodes exploding highest lowest half halved double doubled twice crit critical gwf elven";
    let word = word.trim_matches(|c| is_punctuation(c) || c == ',');
    WORDS.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

impl<'a> Parser<'a> {
    fn bracketed_label(&mut self) -> Result<Option<&'a str>> {
        let start = self.cursor;
        if start.peek() != '[' || start.next().peek() == '[' {
            return Ok(None);
        }
        let close = start.next().skip_while(|c| c != ']' && c != '[');
        let unclosed = || {
            start
                .error(close, ErrorKind::Syntax, "this label is not closed")
                .with_hint("add a `]`")
        };
        self.cursor = close.after("]").ok_or_else(unclosed)?;
        let label = start.text[start.next().at..close.at].trim();
        if has_dice_word(label) {
            self.warn(format!(
                "the dice in the label {} are not rolled",
                quote(label)
            ));
        }
        Ok(Some(label))
    }

    /// In Roll20, a label before its term: in brackets, or the words that a whole roll starts with.
    pub(super) fn leading_label(&mut self) -> Result<Option<Box<str>>> {
        if !self.is_terse() || self.skip_option() || self.dialect == Dialect::Avrae {
            return Ok(None);
        }
        let start = self.cursor;
        let mut label = self.bracketed_label()?;
        let is_first = start.text[..start.at]
            .chars()
            .rev()
            .take(20)
            .all(|c| c.is_whitespace() || c.is_alphabetic() || c == '/')
            && self.depth == 0;
        let mut end = start;
        while is_first
            && is_letter(end.peek())
            && calls::called(end).is_none()
            && let Some(next) = self.word(end, true)
        {
            end = next.spaced();
        }
        // Words before an operator, or alone, are more likely a value that was never filled in.
        if end.at > start.at
            && (end.at_digit()
                || matches!(end.peek(), '(' | '{' | '[')
                || self.at_die(end)
                || self.at_reference(end))
        {
            (label, self.cursor) = (Some(start.text[start.at..end.at].trim()), end);
        }
        self.skip_spaces();
        Ok(label.filter(|label| !label.is_empty()).map(Box::from))
    }

    /// Reads whatever labels follow a term, and the spaces after them.
    pub(super) fn labels(&mut self, node: &mut Node) -> Result<()> {
        if matches!(self.cursor.peek(), END | '+' | '-') {
            return Ok(());
        }
        let mut words: Vec<&str> = Vec::new();
        loop {
            self.skip_spaces();
            let start = self.cursor;
            if let Some(label) = self.bracketed_label()? {
                words.push(label);
                continue;
            }
            if self.is_terse() {
                match self.skip_option() {
                    true => continue,
                    false => break,
                }
            }
            let Some(end) = self.word(start, !words.is_empty()) else {
                break;
            };
            self.cursor = end;
            let word = &start.text[start.at..end.at];
            if let Some(hint) = slip(
                word,
                words.last().copied(),
                start.text[..start.at].ends_with(']'),
            ) {
                return Err(start
                    .error(
                        end,
                        ErrorKind::Ambiguous,
                        format!(
                            "{} looks like a modifier, and would be read as a label",
                            quote(word)
                        ),
                    )
                    .with_hint(hint));
            }
            if is_instruction(word) {
                self.warn(format!(
                    "{} is read as a label, and changes nothing",
                    quote(word)
                ));
            }
            let follows = |names: [&str; 2]| {
                words
                    .last()
                    .is_some_and(|last| names.iter().any(|n| last.eq_ignore_ascii_case(n)))
            };
            let Some(advantage) =
                edge(word.trim_end_matches(',')).filter(|_| !follows(["no", "without"]))
            else {
                words.push(word);
                continue;
            };
            if follows(["with", "at"]) {
                words.pop();
            }
            if self
                .edge
                .replace((
                    advantage,
                    Span {
                        start: start.at,
                        end: end.at,
                    },
                ))
                .is_some()
            {
                return Err(start
                    .error(end, ErrorKind::Ambiguous, "`adv` or `dis` is given twice")
                    .with_hint("they never stack, and one of each cancels out"));
            }
        }
        words.retain(|word| !word.is_empty());
        if !words.is_empty() {
            let words = Vec::from_iter(node.label.as_deref().into_iter().chain(words)).join(" ");
            node.label = Some(
                self.filled(&words)?
                    .replace('[', "(")
                    .replace(']', ")")
                    .into(),
            );
        }
        Ok(())
    }

    /// The end of the bare word that starts here, with its punctuation.
    fn word<'c>(&self, start: Cursor<'c>, within_label: bool) -> Option<Cursor<'c>> {
        let first = start.peek();
        let ends_word = |at: Cursor| {
            !at.next().at_digit() && at.next().peek() != '=' && !self.at_die(at.next())
        };
        let is_mark = |at: Cursor| {
            (is_punctuation(at.peek()) || at.peek() == ',' && self.depth == 0)
                && ends_word(at)
                && !self.at_reference(at)
        };
        if first == '(' {
            return aside(start);
        }
        let opens = is_letter(first) || is_mark(start) && (within_label || first != '!');
        if !opens
            || self.variable(start).is_some()
            || self.at_die(start)
            || self.at_reference(start)
            || self.sign(start).is_some()
            || self.operator(start).is_some()
        {
            return None;
        }
        let mut end = start;
        loop {
            let next = end.next();
            let capitals = || next.text[next.at..].chars().take(2).all(char::is_uppercase);
            let calls = || next.skip_while(char::is_alphabetic).peek() == '(';
            let joins = end.peek() == '-'
                && next.peek().is_alphabetic()
                && !self.at_die(next)
                && !capitals()
                && self.variable(next).is_none()
                && !calls();
            if !(is_letter(end.peek()) || is_mark(end) || joins) {
                break;
            }
            end = next;
        }
        // A comma or full stop alone is no label.
        let has_letters = start.skip_while(|c| !is_letter(c)).at < end.at;
        (within_label
            || has_letters
            || end.spaced().peek() == END
            || is_letter(end.spaced().peek()))
        .then_some(end)
    }

    /// Turns the one `1d20` into two, if `adv` or `dis` was typed.
    pub(super) fn apply_edge(&mut self, root: &mut Node) -> Result<()> {
        let Some((advantage, span)) = self.edge else {
            return Ok(());
        };
        if self.reading.follows(Dialect::Avrae) {
            if !give_leftmost_edge(root, advantage) {
                self.warn("Avrae gives `adv` and `dis` only to a 1d20 that starts the roll, so here it changes nothing");
            }
            return Ok(());
        }
        let mut found = 0;
        root.for_each_dice(&mut |node| {
            if let Kind::Dice(pool) = &mut node.kind
                && (pool.count, &pool.faces) == (1, &Faces::Numbered(20))
                && pool.is_plain_sum()
            {
                found += 1;
                pool.count = 2;
                let keep = keep_one(advantage);
                let counts = |m: &Suffix| {
                    matches!(
                        m,
                        Suffix::Count { .. } | Suffix::Mark { .. } | Suffix::Deduct(_)
                    )
                };
                pool.modifiers.insert(
                    pool.modifiers
                        .iter()
                        .position(counts)
                        .unwrap_or(pool.modifiers.len()),
                    keep,
                );
            }
        });
        if found == 1 {
            self.keep_tests_of_totals(root);
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Ambiguous,
            format!("`adv` and `dis` need exactly one 1d20, and there are {found}"),
        )
        .at(span.range())
        .with_hint("write 2d20kh1 for advantage, or 2d20kl1 for disadvantage"))
    }
}

pub(super) fn keep_one(highest: bool) -> Suffix {
    Suffix::Keep(Select(vec![if highest {
        Test::Highest(1)
    } else {
        Test::Lowest(1)
    }]))
}

/// Avrae's way: the keep goes before the die's own modifiers.
fn give_leftmost_edge(node: &mut Node, advantage: bool) -> bool {
    let Kind::Dice(pool) = &mut node.kind else {
        return node
            .children_mut()
            .into_iter()
            .next()
            .is_some_and(|first| give_leftmost_edge(first, advantage));
    };
    if (pool.count, &pool.faces) != (1, &Faces::Numbered(20)) {
        return false;
    }
    pool.count = 2;
    pool.modifiers.insert(0, keep_one(advantage));
    // Written out, a keep of its own would merge with the new one.
    if let [_, Suffix::Keep(_), ..] = pool.modifiers[..]
        && pool.modifiers[1..]
            .iter()
            .all(|m| matches!(m, Suffix::Keep(_) | Suffix::Drop(_)))
    {
        let own = pool.modifiers.split_off(1);
        node.kind = Kind::Merged(vec![Node::new(node.kind.clone(), node.span)], own);
    }
    true
}
