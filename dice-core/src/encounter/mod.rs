//! Two sides that fight until one is out.
//!
//! Each creature of the `cast` is a model like any build's, `join`ed to the rules of the others
//! and explored into a graph. A `scene` is all that the rest of a fight depends on, and `play` moves
//! it along those graphs from fork to fork, with choices made by `plan`. To `simulate` takes one way
//! at each fork. The `chain` takes them all, `best` picks a lone hero's, and `flow` weighs them.

mod best;
mod cast;
mod chain;
mod flow;
mod initiative;
mod join;
mod odds;
mod plan;
mod play;
mod scene;
mod simulate;
mod spec;

pub use odds::{EncounterOdds, Fate, Figures};
pub use spec::{Encounter, Focus, Initiative};
