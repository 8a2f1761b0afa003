//! What a tabletop or a chat bot needs of rolls: their parts, dice rolled elsewhere, and messages.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use dice_core::{Message, Saved};

use crate::boundary::{
    dice_str, give, give_json, give_new, give_text, give_view, need, slice, wraps,
};
use crate::expr::dice_expr;
use crate::fraction::dice_fraction;
use crate::limits::dice_limits;
use crate::limits::restored;
use crate::roll::{dice_roll, dice_roller};
use crate::status::{DICE_ERROR_ARGUMENT, Failure, dice_status};

/// The total before it is rounded.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_exact(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(roll)?.0.exact()))
}

/// The face of the d20 if exactly one is kept, and else 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_natural(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<i64>>,
) -> dice_status {
    give(out, || Ok(need(roll)?.0.natural().unwrap_or(0)))
}

/// The terms of the sum, each {kind, text, span, sign, operator, subtotal, label, dice, terms}.
/// A span is in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_terms_json(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(roll)?.0.terms()))
}

/// The totals by damage type, as [[type or null, total], ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_by_type_json(
    roll: Option<&dice_roll>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(roll)?.0.by_type()?))
}

/// The line in Markdown, with users' text escaped, in at most `max_length` characters.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roll_markdown(
    roll: Option<&dice_roll>,
    max_length: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(roll)?.0.markdown(max_length)))
}

/// {kind, count} of the dice to roll next after the `count` faces so far, or null when done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_expr_next_dice_json(
    expr: Option<&dice_expr>,
    faces: *const i64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || {
        // SAFETY: the caller gives `count` faces.
        let faces = unsafe { slice(faces, count)? };
        Ok(need(expr)?.0.next_dice(faces)?)
    })
}

/// The roll of faces in the order that dice_expr_next_dice_json() asked for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_expr_supply(
    expr: Option<&dice_expr>,
    faces: *const i64,
    count: usize,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `count` faces.
        let faces = unsafe { slice(faces, count)? };
        Ok(need(expr)?.0.supply(faces)?)
    })
}

/// A chat message with all its rolls.
pub struct dice_message(Message);

wraps!(dice_message: Message);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_free(handle: Option<Box<dice_message>>) {
    drop(handle);
}

/// Rolls text with [[inline rolls]], or one roll with a repeat count. `variables` is JSON or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_roller_roll_message(
    roller: Option<&mut dice_roller>,
    text: dice_str,
    variables: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_message>>>,
) -> dice_status {
    give_new(out, || {
        Ok(need(roller)?
            .0
            .roll_message_with_variables(text.read()?, &variables.json_or_default()?)?)
    })
}

/// The number of its rolls.
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_count(
    message: Option<&dice_message>,
    out: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    give(out, || Ok(need(message)?.0.rolls().len()))
}

/// One of its rolls, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_roll(
    message: Option<&dice_message>,
    index: usize,
    out: Option<&mut MaybeUninit<Box<dice_roll>>>,
) -> dice_status {
    give_new(out, || {
        need(message)?.0.rolls().get(index).cloned().ok_or_else(|| {
            Failure::Boundary(
                DICE_ERROR_ARGUMENT,
                format!("the message has no roll {index}"),
            )
        })
    })
}

/// The line in Markdown, with users' text escaped, in at most `max_length` characters.
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_markdown(
    message: Option<&dice_message>,
    max_length: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(message)?.0.markdown(max_length)))
}

/// The message in the `form` "text", "html" or "json".
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_view(
    message: Option<&dice_message>,
    form: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_view(out, message.map(|message| &message.0), form)
}

/// {texts, rolls}: the text before each roll and after the last, and each roll as it is saved.
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_save(
    message: Option<&dice_message>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(message)?.0.save()?))
}

/// The inverse of dice_message_save(), held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_message_restore_with(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_message>>>,
) -> dice_status {
    give_new(out, || restored::<Message>(json, limits))
}
