//! What must hold for any input. Each function panics if it does not.

mod files;
mod grammar;
mod notation;
mod programs;

use std::fmt::Display;

use dice_core::{Limit, Limits};

pub use files::{bestiary, build, import, saved, stat_block};
pub use notation::{evaluate, message, parse};
pub use programs::{program, valid_program};

/// Small enough for hundreds of tables a second.
fn limits() -> Limits {
    Limits::untrusted()
        .with(Limit::Work, 2_000_000)
        .with(Limit::Draws, 2000)
}

/// The value, or nothing once its error has been shown to print as plain lines.
fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    let plain = |text: String| !text.chars().any(|c| c.is_control() && c != '\n');
    result
        .inspect_err(|error| assert!(plain(error.to_string()), "{error}"))
        .ok()
}
