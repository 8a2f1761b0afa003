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
        dist::Dist,
        errors::{_panic, panic_exception},
        joint::{Joint, chain},
        limits::Limits,
        object::Object,
        package::connect,
        pools::{Deck, Measure, Pool, fold, odds, pool},
        roll::{Expr, Roll, Roller, dist, parse, variables},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
