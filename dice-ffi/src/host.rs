//! What a tabletop or a chat bot needs of rolls: their parts, dice rolled elsewhere, and messages.

use dice_core::request::show;
use dice_core::{Expr, Fraction, Limits, Roll, Roller};
use dice_core::{Message, Saved};

use crate::boundary::{dice_str, slice, to_json};
use crate::limits::restored;
use crate::status::{DICE_ERROR_ARGUMENT, Failure};

handles! {
    /// A chat message with all its rolls.
    dice_message = Message, dice_message_free;
}

exports! {
    /// The total before it is rounded.
    fn dice_roll_exact(roll: &Roll) -> Fraction { roll.exact() }
    /// The face of the d20 if exactly one is kept, and else 0.
    fn dice_roll_natural(roll: &Roll) -> i64 { roll.natural().unwrap_or(0) }
    /// The terms of the sum, each {kind, text, span, sign, operator, subtotal, label, dice, terms}.
    /// A span is in bytes.
    fn dice_roll_terms_json(roll: &Roll) -> String { to_json(roll.terms())? }
    /// The totals by damage type, as [[type or null, total], ...].
    fn dice_roll_by_type_json(roll: &Roll) -> String { to_json(roll.by_type()?)? }
    /// The line in Markdown, with users' text escaped, in at most `max_length` characters.
    fn dice_roll_markdown(roll: &Roll, max_length: usize) -> String { roll.markdown(max_length) }
    /// {kind, count} of the dice to roll next after the `count` faces so far, or null when done.
    fn dice_expr_next_dice_json(expr: &Expr, faces: *const i64, count: usize) -> String {
        // SAFETY: the caller gives `count` faces.
        let faces = unsafe { slice(faces, count)? };
        to_json(expr.next_dice(faces)?)?
    }
    /// The roll of faces in the order that dice_expr_next_dice_json() asked for them.
    fn dice_expr_supply(expr: &Expr, faces: *const i64, count: usize) -> Roll {
        // SAFETY: the caller gives `count` faces.
        let faces = unsafe { slice(faces, count)? };
        expr.supply(faces)?
    }
    /// Rolls text with [[inline rolls]], or one roll with a repeat count. `variables` is JSON or NULL.
    fn dice_roller_roll_message(roller: &mut Roller, text: &str, variables: dice_str) -> Message {
        roller.roll_message_with_variables(text, &variables.json_or_default()?)?
    }
    /// The number of its rolls.
    fn dice_message_count(message: &Message) -> usize { message.rolls().len() }
    /// One of its rolls, counted from 0.
    fn dice_message_roll(message: &Message, index: usize) -> Roll {
        message.rolls().get(index).cloned().ok_or_else(|| {
            Failure::Boundary(
                DICE_ERROR_ARGUMENT,
                format!("the message has no roll {index}"),
            )
        })?
    }
    /// The line in Markdown, with users' text escaped, in at most `max_length` characters.
    fn dice_message_markdown(message: &Message, max_length: usize) -> String {
        message.markdown(max_length)
    }
    /// The message in the `form` "text", "html" or "json".
    fn dice_message_view(message: &Message, form: &str) -> String { show(message, form.parse()?)? }
    /// {texts, rolls}: the text before each roll and after the last, and each roll as it is saved.
    fn dice_message_save(message: &Message) -> String { message.save()? }
    /// The inverse of dice_message_save(), held to `limits` too, which may be NULL.
    fn dice_message_restore_with(json: &str, limits: Option<&Limits>) -> Message {
        restored(json, limits)?
    }
}
