//! What the bindings share, so that each of them only converts. It may change in any release.
//!
//! The files `of_*` declare each method once. Python and JavaScript call one by its name, and their
//! classes and types are generated from `interface`.

mod arguments;
mod interface;
mod keys;
#[macro_use]
mod object;
mod of_builds;
mod of_dice;
mod of_encounters;
#[cfg(feature = "games")]
mod of_games;
mod of_pools;
mod of_rolls;
mod package;
mod results;

pub use arguments::{Call, Loan};
pub use keys::{Loaded, Overrides, changed};
pub use object::{Answer, Class, Object};
pub use package::{interface, package};
pub use results::{
    Form, Record, heat_map, json_within, never_ending, outcomes, restored, show,
    terms_with_spans_in,
};
