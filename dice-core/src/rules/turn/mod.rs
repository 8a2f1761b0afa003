//! The interpreter of a creature's turn. It knows counters and rules, and no feature by name.

mod attack;
mod axes;
mod check;
mod count;
mod effects;
mod fork;
mod machine;
mod order;
mod round;
mod state;
mod targets;
mod window;

pub(crate) use self::axes::{Axes, Op, Point, WidePoint};
pub(crate) use self::count::Count;
pub(crate) use self::fork::{Changes, Event, Fork, Origin, Pause, Pick, Trail};
pub(crate) use self::machine::Machine;
pub(crate) use self::round::endless_loop;
pub(crate) use self::state::State;
