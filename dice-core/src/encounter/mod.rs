//! Two sides that fight until one is out.
//!
//! Each creature of the `roster` is a model like any build's, `join`ed to the rules of the others
//! and explored into a graph. A `position` is all that the rest of a fight depends on, and `play` moves
//! it along those graphs from fork to fork, with choices made by `plan`. To `simulate` takes one way
//! at each fork. The `chain` takes them all, `best` picks a lone hero's, and `flow` weighs them.

mod best;
mod chain;
mod components;
mod flow;
mod initiative;
mod join;
mod odds;
mod plan;
mod play;
mod position;
mod questions;
mod roster;
mod simulate;
mod spec;

pub use odds::{EncounterOdds, Fate, Figures};
pub use spec::{Encounter, Focus, Initiative};
