//! The `dice` command, as a function, so that the Python package can offer it too.

mod arguments;
mod creatures;
mod dice;
mod fight;
mod terminal;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::terminal::{Answer, Failure, ProgressBar};

fn answer(arguments: &Arguments) -> Result<Answer, Failure> {
    let bar = ProgressBar::new();
    let (limits, json) = (bar.limits(), arguments.json);
    match &arguments.command {
        Command::Odds(odds) => odds.answer(json, &limits),
        Command::Roll(roll) => roll.answer(json),
        Command::Damage(damage) => damage.answer(json, &limits),
        Command::Fight(fight) => fight.answer(json, &limits),
        Command::Show(show) => show.answer(json),
    }
}

/// Runs the command with these arguments, of which the first is its name. Gives its exit status.
///
/// ```
/// assert_eq!(dice_cli::run(["dice", "odds", "2d6"]), 0);
/// ```
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(usage) => {
            // If not even that can be printed, the status still tells.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let print = |answer: Answer| match writeln!(std::io::stdout(), "{answer}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    };
    match answer(&arguments).and_then(print) {
        Ok(()) => 0,
        Err(failure) => {
            let _ = writeln!(std::io::stderr(), "error: {failure}");
            1
        }
    }
}
