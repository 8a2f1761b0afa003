//! The interpreter of a creature's turn. It knows counters and rules, and no feature by name.
//!
//! It stops at each die and each choice, and knows nothing of who drives it. The damage solver
//! follows every way on from a stop, and an encounter takes one of them.

mod attack;
mod axes;
mod check;
mod count;
mod effects;
mod guards;
mod interpreter;
mod order;
mod pause;
mod round;
mod state;
mod window;

pub(crate) use self::axes::{Axes, Op, Point, normalised};
pub(crate) use self::count::Count;
pub(crate) use self::interpreter::Interpreter;
pub(crate) use self::order::{RuleOrder, changes_roll};
pub(crate) use self::pause::{Changes, Event, Origin, Pause, Trail};
pub(crate) use self::round::endless_loop;
pub(crate) use self::state::{D20, Order, State, Task, Volley};
