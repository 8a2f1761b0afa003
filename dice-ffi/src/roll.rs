//! Rollers, rolls and tallies.

use std::ffi::{c_char, c_void};

use dice_core::{Expr, Fraction, Limits};
use dice_core::{Roll, Roller, Saved, Tally};
use std::mem::MaybeUninit;

use crate::boundary::{chars, dice_str, fill, need, slice, to_json};
use crate::expr::dialect_of;
use crate::limits::{or_default, restored};

handles! {
    /// Rolls dice. Rolling changes it, so each thread needs its own, or a lock.
    dice_roller = Roller, dice_roller_free;
    /// One roll, with every die.
    dice_roll = Roll, dice_roll_free;
    /// A record of rolls: totals by expression, and faces by kind of die.
    dice_tally = Tally, dice_tally_free;
}

exports! {
    /// A roller. With a NULL or empty `seed` it draws from the system's secure source; an integer seed
    /// is its decimal text. `dialect` may be NULL.
    fn dice_roller_new(seed: dice_str, dialect: dice_str, limits: Option<&Limits>) -> Roller {
        Roller::seeded(seed.read_optional()?.unwrap_or(""))
            .with_dialect(dialect_of(dialect)?)
            .with_limits(&or_default(limits))
    }
    /// The seed, or empty.
    fn dice_roller_seed(roller: &Roller) -> String { roller.seed().unwrap_or_default().into() }
    /// Parses and rolls notation. A refused expression draws nothing.
    fn dice_roller_roll(roller: &mut Roller, text: &str) -> Roll { roller.roll(text)? }
    /// Rolls an expression.
    fn dice_roller_roll_expr(roller: &mut Roller, expr: &Expr) -> Roll { roller.roll_expr(expr)? }
    /// The state as JSON, which every later release can restore.
    fn dice_roller_save(roller: &Roller) -> String { roller.save()? }
    /// The same, held to `limits` too, which may be NULL.
    fn dice_roller_restore_with(json: &str, limits: Option<&Limits>) -> Roller {
        restored(json, limits)?
    }
    /// Evaluates an expression on `count` given faces.
    fn dice_expr_replay(expr: &Expr, faces: *const i64, count: usize) -> Roll {
        // SAFETY: the caller gives `count` faces.

        expr.replay(unsafe { slice(faces, count)? })?
    }
    /// Rolls an expression with a generator of your own, which gives uniform 64-bit words.
    fn dice_expr_roll_from(
        expr: &Expr,
        next_word: Option<extern "C" fn(user: *mut c_void) -> u64>,
        user: *mut c_void,
    ) -> Roll {
        let next_word = need(next_word)?;
        expr.roll_from(|| next_word(user))?
    }
    /// The expression that was rolled.
    fn dice_roll_expr(roll: &Roll) -> Expr { roll.expr().clone() }
    /// The result.
    fn dice_roll_total(roll: &Roll) -> i64 { roll.total() }
    /// The roll as one readable line.
    fn dice_roll_to_string(
        roll: &Roll,
        buffer: *mut c_char,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let items = chars(roll);
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
    /// Every face in the order drawn.
    fn dice_roll_faces(
        roll: &Roll,
        buffer: *mut i64,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let items = roll.faces();
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
    /// The exact chance of this total or a higher one.
    fn dice_roll_luck(roll: &Roll) -> Fraction { roll.luck()? }
    /// Every die, label, modifier and note as JSON, which every later release can restore.
    fn dice_roll_save(roll: &Roll) -> String { roll.save()? }
    /// The same, held to `limits` too, which may be NULL.
    fn dice_roll_restore_with(json: &str, limits: Option<&Limits>) -> Roll {
        restored(json, limits)?
    }
    /// An empty tally.
    fn dice_tally_new() -> Tally { Tally::new() }
    /// Adds a roll.
    fn dice_tally_record(tally: &mut Tally, roll: &Roll) { tally.record(roll); }
    /// Forgets every roll.
    fn dice_tally_reset(tally: &mut Tally) { tally.reset(); }
    /// Each expression with its number of rolls, as [[notation, rolls], ...].
    fn dice_tally_expressions_json(tally: &Tally) -> String {
        to_json(
            tally
                .expressions()
                .map(|(expr, rolls)| (expr.to_string(), rolls))
                .collect::<Vec<_>>(),
        )?
    }
    /// Each total of an expression, as [{total, observed, expected}, ...].
    fn dice_tally_histogram_json(tally: &Tally, expr: &Expr) -> String {
        to_json(tally.histogram(expr)?)?
    }
    /// A goodness-of-fit test for each kind of die.
    fn dice_tally_fairness_json(tally: &Tally) -> String { to_json(tally.fairness())? }
    /// The state as JSON, which every later release can restore.
    fn dice_tally_save(tally: &Tally) -> String { tally.save()? }
    /// The same, held to `limits` too, which may be NULL.
    fn dice_tally_restore_with(json: &str, limits: Option<&Limits>) -> Tally {
        restored(json, limits)?
    }
}
