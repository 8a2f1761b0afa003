//! The extension module `dice_core._native`. It only converts.
//!
//! Tables and rolls are native classes, because a call must cost little. Everything else is an
//! `Object`, whose methods the package calls by name.

#[macro_use]
mod results;

mod convert;
mod dist;
mod errors;
mod hints;
mod joint;
mod limits;
mod measures;
mod object;
mod package;
mod pools;
mod progress;
mod roll;
mod shared;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        convert::{decimal_text, fraction_of_text, fraction_text},
        dist::{Comparison, Dist},
        errors::{_panic, panic_exception},
        joint::{Joint, chain, solve_game},
        limits::Limits,
        measures::{Measure, fold, odds},
        object::Object,
        package::connect,
        pools::{Deck, Pool, pool},
        roll::{Expr, Roll, Roller, dist, parse, variables},
    };

    /// Runs the `dice` command, and gives its exit status.
    #[pyo3::pyfunction]
    fn command(py: pyo3::Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| dice_cli::run(arguments))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
