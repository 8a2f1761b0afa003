//! Prints the report for a build file: `cargo run --bin report -- examples/builds/rogue.toml`.

use std::process::ExitCode;

use dice_core::Build;
use dice_core::view::Viewable;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else {
        eprintln!("usage: report BUILD.toml");
        return ExitCode::FAILURE;
    };
    match Build::from_file(path).and_then(|build| build.analyze()?.view()) {
        Ok(view) => {
            println!("{}", view.text());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
