//! A build as the rules of play see it, and the one interpreter of a creature's turn.

mod model;
mod turn;
mod words;

pub(crate) use self::model::*;
pub(crate) use self::turn::*;
pub(crate) use self::words::OnSuccess;
pub use self::words::{AppliesTo, Condition, Expiry, Objective, Period, UsePolicy, Window};
