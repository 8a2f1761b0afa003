//! Rollers, rolls and tallies.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use dice_core::{Roll, Roller, Saved, Tally};

use crate::boundary::{
    chars, dice_str, fill, give, give_json, give_new, give_text, need, slice, wraps,
};
use crate::expr::{dialect_of, dice_expr};
use crate::fraction::dice_fraction;
use crate::limits::restored;
use crate::limits::{dice_limits, or_default};
use crate::status::{dice_status, guard};

/// Rolls dice. Rolling changes it, so each thread needs its own, or a lock.
pub struct dice_roller(pub Roller);

wraps!(dice_roller: Roller);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_free(handle: Option<Box<dice_roller>>) {
    drop(handle);
}

/// A roller. With a NULL or empty `seed` it draws from the system's secure source; an integer seed
/// is its decimal text. `dialect` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_new(
    seed: dice_str,
    dialect: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_roller>>>,
) -> dice_status {
    give_new(out, || {
        Ok(Roller::seeded(seed.read_optional()?.unwrap_or(""))
            .with_dialect(dialect_of(dialect)?)
            .with_limits(&or_default(limits)))
    })
}

/// The seed, or empty.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_seed(
    roller: Option<&dice_roller>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || {
        Ok(need(roller)?.0.seed().unwrap_or_default().into())
    })
}

/// Parses and rolls notation. A refused expression draws nothing.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_roll(
    roller: Option<&mut dice_roller>,
    text: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || Ok(need(roller)?.0.roll(text.read()?)?))
}

/// Rolls an expression.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_roll_expr(
    roller: Option<&mut dice_roller>,
    expr: Option<&dice_expr>,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || Ok(need(roller)?.0.roll_expr(&need(expr)?.0)?))
}

/// The state as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_save(
    roller: Option<&dice_roller>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(roller)?.0.save()?))
}

/// The inverse of dice_roller_save().
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_restore(
    json: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_roller>>>,
) -> dice_status {
    dice_roller_restore_with(json, None, out)
}

/// The same, held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_restore_with(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_roller>>>,
) -> dice_status {
    give_new(out, || restored::<Roller>(json, limits))
}

/// One roll, with every die.
pub struct dice_roll(pub Roll);

wraps!(dice_roll: Roll);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_free(handle: Option<Box<dice_roll>>) {
    drop(handle);
}

/// Evaluates an expression on `count` given faces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_expr_replay(
    expr: Option<&dice_expr>,
    faces: *const i64,
    count: usize,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `count` faces.
        Ok(need(expr)?.0.replay(unsafe { slice(faces, count)? })?)
    })
}

/// Rolls an expression with a generator of your own, which gives uniform 64-bit words.
#[unsafe(no_mangle)]
pub extern "C" fn dice_expr_roll_from(
    expr: Option<&dice_expr>,
    next_word: Option<extern "C" fn(user: *mut c_void) -> u64>,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || {
        let next_word = need(next_word)?;
        Ok(need(expr)?.0.roll_from(|| next_word(user))?)
    })
}

/// The expression that was rolled.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_expr(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<Box<dice_expr>>>,
) -> dice_status {
    give_new(out, || Ok(need(roll)?.0.expr().clone()))
}

/// The result.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_total(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<i64>>,
) -> dice_status {
    give(out, || Ok(need(roll)?.0.total()))
}

/// The roll as one readable line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_roll_to_string(
    roll: Option<&dice_roll>,
    buffer: *mut c_char,
    capacity: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    // SAFETY: the header's convention on buffers.
    unsafe { fill(buffer, capacity, needed, || Ok(chars(&need(roll)?.0))) }
}

/// Every face in the order drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_roll_faces(
    roll: Option<&dice_roll>,
    buffer: *mut i64,
    capacity: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    // SAFETY: the header's convention on buffers.
    unsafe { fill(buffer, capacity, needed, || Ok(need(roll)?.0.faces())) }
}

/// The exact chance of this total or a higher one.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_luck(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(roll)?.0.luck()?))
}

/// Every die, label, modifier and note as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_save(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(roll)?.0.save()?))
}

/// The inverse of dice_roll_save().
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_restore(
    json: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    dice_roll_restore_with(json, None, out)
}

/// The same, held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_restore_with(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || restored::<Roll>(json, limits))
}

/// A record of rolls: totals by expression, and faces by kind of die.
pub struct dice_tally(pub Tally);

wraps!(dice_tally: Tally);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_free(handle: Option<Box<dice_tally>>) {
    drop(handle);
}

/// An empty tally.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_new(out: Option<&mut MaybeUninit<Box<dice_tally>>>) -> dice_status {
    give_new(out, || Ok(Tally::new()))
}

/// Adds a roll.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_record(
    tally: Option<&mut dice_tally>,
    roll: Option<&dice_roll>,
) -> dice_status {
    guard(|| {
        need(tally)?.0.record(&need(roll)?.0);
        Ok(())
    })
}

/// Forgets every roll.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_reset(tally: Option<&mut dice_tally>) -> dice_status {
    guard(|| {
        need(tally)?.0.reset();
        Ok(())
    })
}

/// Each expression with its number of rolls, as [[notation, rolls], ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_expressions_json(
    tally: Option<&dice_tally>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || {
        Ok(need(tally)?
            .0
            .expressions()
            .map(|(expr, rolls)| (expr.to_string(), rolls))
            .collect::<Vec<_>>())
    })
}

/// Each total of an expression, as [{total, observed, expected}, ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_histogram_json(
    tally: Option<&dice_tally>,
    expr: Option<&dice_expr>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(tally)?.0.histogram(&need(expr)?.0)?))
}

/// A goodness-of-fit test for each kind of die.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_fairness_json(
    tally: Option<&dice_tally>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(tally)?.0.fairness()))
}

/// The state as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_save(
    tally: Option<&dice_tally>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(tally)?.0.save()?))
}

/// The inverse of dice_tally_save().
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_restore(
    json: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_tally>>>,
) -> dice_status {
    dice_tally_restore_with(json, None, out)
}

/// The same, held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_tally_restore_with(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_tally>>>,
) -> dice_status {
    give_new(out, || restored::<Tally>(json, limits))
}
