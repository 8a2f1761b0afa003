//! The methods of expressions, rolls, messages and tallies.

use super::arguments::{Bounds, Lent};
use super::of_dice::nth;
use super::{Form, show, terms_with_spans_in};
use crate::pools::Pool;
use crate::{
    Dialect, Die, Expr, Fairness, Fraction, Message, Modifier, NextDice, Result, Roll, Saved,
    Tally, TallyRow, Term,
};

pub(super) struct Functions;

methods!(Functions {
    fn variables(_, text: String, dialect: Dialect) -> Vec<&str> {
        crate::variables(&text, dialect)
    }
    fn restore_expr(_, saved: String, limits: Bounds) => Expr { limits.restore(&saved)? }
    fn restore_roll(_, saved: String, limits: Bounds) => Roll { limits.restore(&saved)? }
    fn restore_message(_, saved: String, limits: Bounds) => Message { limits.restore(&saved)? }
    fn restore_tally(_, saved: String, limits: Bounds) => Tally { limits.restore(&saved)? }
    fn new_tally(_) => Tally { Tally::new() }
});

methods!(Expr {
    /// The text as it was typed.
    pub get text(expr) -> &str { expr.text() }
    /// The dialect that it was read in.
    pub get dialect(expr) -> Dialect { expr.dialect() }
    /// The text after a `#`.
    pub get comment(expr) -> Option<&str> { expr.comment() }
    /// Where the text has a meaning, though perhaps not the one that was meant.
    pub get notes(expr) -> Vec<&str> { expr.notes().collect() }
    /// The mean, with explosions uncut.
    pub get mean(expr) -> Fraction { expr.mean()? }
    /// The variance, with explosions uncut.
    pub get variance(expr) -> Fraction { expr.variance()? }
    /// As a critical hit rolls it: each dice term twice, and each number once.
    pub fn doubled(expr) => Expr { expr.doubled()? }
    /// The roll of these faces, in the order of `Roll.faces`.
    pub fn replay(expr, faces: Vec<i64>) => Roll { expr.replay(&faces)? }
    /// The roll of faces in the order that they were asked for, a whole pool at a time.
    pub fn supply(expr, faces: Vec<i64>) => Roll { expr.supply(&faces)? }

    fn next_dice(expr, faces: Vec<i64>) -> Option<NextDice> { expr.next_dice(&faces)? }
    fn pool(expr, depth: Option<u32>) => Pool { Pool::from_expr(expr, depth)? }
    fn types(expr) -> Vec<Option<String>> { expr.parts()?.into_iter().map(|part| part.0).collect() }
    fn part(expr, index: usize) => Expr { nth(&expr.parts()?, index)?.1.clone() }
    fn line(expr) -> String { expr.to_string() }
});

methods!(Roll {
    /// The total before it is rounded.
    pub get exact(roll) -> Fraction { roll.exact() }
    /// The face of the d20, if exactly one is kept.
    pub get natural(roll) -> Option<i64> { roll.natural() }
    /// What was rolled.
    pub get expr(roll) => Expr { roll.expr().clone() }
    /// Every face in the order drawn.
    pub get faces(roll) -> Vec<i64> { roll.faces() }
    /// Every die, dropped ones too.
    pub get dice(roll) -> Vec<Die> { roll.dice() }
    /// The plain numbers that are added.
    pub get modifiers(roll) -> Vec<Modifier> { roll.modifiers() }
    /// The terms of the sum, each a tree with its span, sign and subtotal.
    pub get terms(roll) -> Vec<Term> { terms_with_spans_in(roll, char::len_utf16) }
    /// The chance of this total or a higher one.
    pub fn luck(roll) -> Fraction { roll.luck()? }
    /// All of the roll as JSON, which every later release restores.
    pub fn save(roll) -> String { roll.save()? }

    get total(roll) -> i64 { roll.total() }
    get by_type(roll) -> Vec<(Option<String>, Fraction)> { roll.by_type()? }
    fn markdown(roll, max_length: usize) -> String { roll.markdown(max_length) }
    fn line(roll) -> String { roll.to_string() }
    fn view(roll, form: Form) -> String { show(roll, form)? }
});

methods!(Message {
    /// All of the message as JSON, which every later release restores.
    pub fn save(message) -> String { message.save()? }

    get texts(message) -> &[String] { message.texts() }
    fn roll(message, index: usize) => Roll { nth(message.rolls(), index)?.clone() }
    fn markdown(message, max_length: usize) -> String { message.markdown(max_length) }
    fn line(message) -> String { message.to_string() }
    fn view(message, form: Form) -> String { show(message, form)? }
});

methods!(Tally {
    /// Adds a roll.
    pub mut record(tally, roll: Lent<Roll>) { tally.record(roll.0) }
    /// Forgets every roll.
    pub mut reset(tally) { tally.reset() }
    /// A chi-squared test of each kind of die.
    pub fn fairness(tally) -> Vec<Fairness> { tally.fairness() }
    /// The tally as JSON, which every later release restores.
    pub fn save(tally) -> String { tally.save()? }

    fn expressions(tally) -> Vec<(String, u64)> {
        let saved = tally.expressions().map(|(expr, rolls)| Ok((expr.save()?, rolls)));
        saved.collect::<Result<_>>()?
    }
    fn histogram(tally, expr: Lent<Expr>) -> Vec<TallyRow> { tally.histogram(expr.0)? }
    fn view(tally, form: Form) -> String { show(tally, form)? }
});
