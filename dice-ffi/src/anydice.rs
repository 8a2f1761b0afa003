//! AnyDice programs.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use dice_core::Saved;
use dice_core::anydice::{AnyDiceResult, Output, run_with};

use crate::boundary::{dice_str, give, give_json, give_new, give_text, give_view, need, wraps};
use crate::dist::dice_dist;
use crate::limits::restored;
use crate::limits::{dice_limits, or_default};
use crate::status::{DICE_ERROR_ARGUMENT, Failure, Result, dice_status};

/// The outputs of an AnyDice program, and the notes on it.
pub struct dice_anydice(AnyDiceResult);

wraps!(dice_anydice: AnyDiceResult);

fn output(result: Option<&dice_anydice>, index: usize) -> Result<&Output> {
    let outputs = need(result)?.0.outputs();
    outputs.get(index).ok_or_else(|| {
        Failure::Boundary(
            DICE_ERROR_ARGUMENT,
            format!(
                "there are {} outputs, so none has the index {index}",
                outputs.len()
            ),
        )
    })
}

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_free(handle: Option<Box<dice_anydice>>) {
    drop(handle);
}

/// Runs a program in the language of AnyDice. One budget of `limits` covers all of it.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_run(
    program: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_anydice>>>,
) -> dice_status {
    give_new(out, || Ok(run_with(program.read()?, &or_default(limits))?))
}

/// The number of outputs.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_count(
    result: Option<&dice_anydice>,
    out: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    give(out, || Ok(need(result)?.0.outputs().len()))
}

/// The name of an output, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_name(
    result: Option<&dice_anydice>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(output(result, index)?.name().into()))
}

/// The table of an output, or NULL for the empty die.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_dist(
    result: Option<&dice_anydice>,
    index: usize,
    out: Option<&mut MaybeUninit<Option<Box<dice_dist>>>>,
) -> dice_status {
    give(out, || {
        Ok(output(result, index)?
            .dist()
            .map(|dist| Box::new(dist.clone().into())))
    })
}

/// The notes, as a list of sentences.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_notes_json(
    result: Option<&dice_anydice>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(result)?.0.notes()))
}

/// The result in the `form` "text", "html" or "json".
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_view(
    result: Option<&dice_anydice>,
    form: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_view(out, result.map(|result| &result.0), form)
}

/// The result as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_save(
    result: Option<&dice_anydice>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(result)?.0.save()?))
}

/// The inverse of `dice_anydice_save`. It is held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_anydice_restore_with(
    saved: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_anydice>>>,
) -> dice_status {
    give_new(out, || restored::<AnyDiceResult>(saved, limits))
}
