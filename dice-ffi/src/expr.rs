//! Expressions.

use std::ffi::c_char;

use dice_core::{Dialect, Expr};
use dice_core::{Dist, Fraction, Limits};
use std::mem::MaybeUninit;

use crate::boundary::{chars, dice_str, fill, to_json};
use crate::limits::or_default;
use crate::status::Result;

pub fn dialect_of(name: dice_str) -> Result<Dialect> {
    Ok(name
        .read_optional()?
        .map(str::parse)
        .transpose()?
        .unwrap_or_default())
}

handles! {
    /// A dice expression that is known to be valid.
    dice_expr = Expr, dice_expr_free;
}

exports! {
    /// Parses notation. `dialect` is "default", "roll20", "foundry", "avrae" or NULL.
    fn dice_expr_new(text: &str, dialect: dice_str, limits: Option<&Limits>) -> Expr {
        Expr::parse_with(text, dialect_of(dialect)?, &or_default(limits))?
    }
    /// A tidy form that parses back to the same expression.
    fn dice_expr_to_string(
        expr: &Expr,
        buffer: *mut c_char,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let items = chars(expr);
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
    /// The text as it was typed.
    fn dice_expr_text(expr: &Expr) -> String { expr.text().into() }
    /// The name of its dialect.
    fn dice_expr_dialect(expr: &Expr) -> String { expr.dialect().name().into() }
    /// The text after a #, or empty.
    fn dice_expr_comment(expr: &Expr) -> String { expr.comment().unwrap_or_default().into() }
    /// A list of warnings, such as where another platform reads the text differently.
    fn dice_expr_notes_json(expr: &Expr) -> String { to_json(expr.notes().collect::<Vec<_>>())? }
    /// The expression by damage type, as [[type or null, notation], ...].
    fn dice_expr_parts_json(expr: &Expr) -> String {
        to_json(
            expr.parts()?
                .into_iter()
                .map(|(kind, part)| (kind, part.to_string()))
                .collect::<Vec<_>>(),
        )?
    }
    /// The mean, with explosions uncut.
    fn dice_expr_mean(expr: &Expr) -> Fraction { expr.mean()? }
    /// The variance, with explosions uncut.
    fn dice_expr_variance(expr: &Expr) -> Fraction { expr.variance()? }
    /// The exact distribution.
    fn dice_expr_dist(expr: &Expr) -> Dist { expr.dist()? }
    /// The exact distribution for dice that explode at most `explode_depth` times.
    fn dice_expr_dist_to_depth(expr: &Expr, explode_depth: u32) -> Dist {
        expr.dist_to_depth(explode_depth)?
    }
    /// Parses notation with variables, given as a JSON table that may be nested.
    fn dice_expr_new_with_variables(
        text: &str,
        dialect: dice_str,
        variables: dice_str,
        limits: Option<&Limits>,
    ) -> Expr {
        Expr::parse_with_variables(
            text,
            dialect_of(dialect)?,
            &variables.json_or_default()?,
            &or_default(limits),
        )?
    }
    /// A list of the names of the variables in notation.
    fn dice_variables_json(text: &str, dialect: dice_str) -> String {
        to_json(dice_core::variables(text, dialect_of(dialect)?))?
    }
    /// The expression as a critical hit rolls it: each dice term twice, and each number once.
    fn dice_expr_doubled(expr: &Expr) -> Expr { expr.doubled()? }
}
