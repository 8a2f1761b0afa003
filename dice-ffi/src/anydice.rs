//! AnyDice programs.

use dice_core::Saved;
use dice_core::anydice::{AnyDiceResult, Output, run_with};
use dice_core::request::show;
use dice_core::{Dist, Limits};

use crate::boundary::to_json;
use crate::limits::{or_default, restored};
use crate::status::{DICE_ERROR_ARGUMENT, Failure, Result};

fn output(result: &AnyDiceResult, index: usize) -> Result<&Output> {
    let outputs = result.outputs();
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

handles! {
    /// The outputs of an AnyDice program, and the notes on it.
    dice_anydice = AnyDiceResult, dice_anydice_free;
}

exports! {
    /// Runs a program in the language of AnyDice. One budget of `limits` covers all of it.
    fn dice_anydice_run(program: &str, limits: Option<&Limits>) -> AnyDiceResult {
        run_with(program, &or_default(limits))?
    }
    /// The number of outputs.
    fn dice_anydice_count(result: &AnyDiceResult) -> usize { result.outputs().len() }
    /// The name of an output, counted from 0.
    fn dice_anydice_name(result: &AnyDiceResult, index: usize) -> String {
        output(result, index)?.name().into()
    }
    /// The table of an output, or NULL for the empty die.
    fn dice_anydice_dist(result: &AnyDiceResult, index: usize) -> Option<Dist> {
        output(result, index)?.dist().cloned()
    }
    /// The notes, as a list of sentences.
    fn dice_anydice_notes_json(result: &AnyDiceResult) -> String { to_json(result.notes())? }
    /// The result in the `form` "text", "html" or "json".
    fn dice_anydice_view(result: &AnyDiceResult, form: &str) -> String {
        show(result, form.parse()?)?
    }
    /// The result as JSON, which every later release can restore.
    fn dice_anydice_save(result: &AnyDiceResult) -> String { result.save()? }
    /// The inverse of `dice_anydice_save`. It is held to `limits` too, which may be NULL.
    fn dice_anydice_restore_with(saved: &str, limits: Option<&Limits>) -> AnyDiceResult {
        restored(saved, limits)?
    }
}
