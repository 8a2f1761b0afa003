//! The solver's way to drive the interpreter: at each pause, every way on with its exact chance.

mod d20;
mod damage;
mod fork;
mod machine;
mod offers;
mod targets;

pub(crate) use self::fork::{Fork, Pick, Stop};
pub(crate) use self::machine::Machine;
