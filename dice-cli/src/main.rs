//! The `dice` command.

fn main() -> std::process::ExitCode {
    dice_cli::run(std::env::args_os()).into()
}
