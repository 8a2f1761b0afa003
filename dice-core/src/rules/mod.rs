//! A build as the rules of play see it, and the one interpreter of a creature's turn.

mod attack;
mod axes;
mod check;
mod count;
mod effects;
mod fork;
mod machine;
mod model;
mod order;
mod round;
mod rule;
mod state;
mod targets;
mod window;
mod words;

pub(crate) use self::axes::{Axes, Op, Point, WidePoint};
pub(crate) use self::count::Count;
pub(crate) use self::fork::{Changes, Event, Fork, Origin, Pause, Pick, Trail};
pub(crate) use self::machine::Machine;
pub(crate) use self::model::{
    AIM, ALLIES, BONUS, Counter, FOES, Foe, IMPLIED_TAGS, LEGENDARY_RESISTANCE, Model, ONCE_A_TURN,
    Persistent, REACTION, Setting, Sharing,
};
pub(crate) use self::model::{Attack, Challenge, Cost, NO_ATTACK};
pub(crate) use self::round::endless_loop;
pub(crate) use self::rule::{
    Aid, BlowEffect, CheckEffect, Decider, Effect, Grant, Guard, Rule, accepts,
};
pub(crate) use self::state::State;
pub(crate) use self::words::OnSuccess;
pub use self::words::{AppliesTo, Condition, Expiry, Objective, Period, UsePolicy, Window};
