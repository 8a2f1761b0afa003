//! The extension module `dice_core._native`. It only converts.
//!
//! Tables and rolls are native classes, because a call must cost little. Everything else crosses
//! as JSON, and the Python package dresses it in records.

mod anydice;
mod convert;
mod dist;
mod encounter;
mod errors;
mod games;
mod joint;
mod limits;
mod message;
mod package;
mod pools;
mod progress;
mod requests;
mod roll;
mod shared;
mod turn;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::anydice::{AnyDiceResult, anydice};
    #[pymodule_export]
    use crate::convert::{decimal_text, fraction_of_text, fraction_text};
    #[pymodule_export]
    use crate::dist::Dist;
    #[pymodule_export]
    use crate::encounter::EncounterOdds;
    #[pymodule_export]
    use crate::games::{Bestiary, Director, Ladder, World};
    #[pymodule_export]
    use crate::joint::{Joint, chain};
    #[pymodule_export]
    use crate::limits::Limits;
    #[pymodule_export]
    use crate::message::Message;
    #[pymodule_export]
    use crate::package::connect;
    #[pymodule_export]
    use crate::pools::{Deck, Measure, Pool, fold, odds, pool};
    #[pymodule_export]
    use crate::requests::{request, request_with_keywords, sweep, view};
    #[pymodule_export]
    use crate::roll::{Expr, Roll, Roller, Tally, dist, parse, variables};
    #[pymodule_export]
    use crate::turn::{Analysis, Build, Policy, RoundsToKill, build_schema};

    #[pymodule_export]
    use crate::errors::{_panic, panic_exception};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
