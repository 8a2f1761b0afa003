//! A build as the rules of play see it, and the one interpreter of a creature's turn.

mod conditions;
mod model;
mod turn;
mod words;

pub use self::conditions::Condition;
pub(crate) use self::model::*;
pub(crate) use self::turn::*;
pub use self::words::{AppliesTo, Bar, Expiry, Objective, Period, UsePolicy, Window};
pub(crate) use self::words::{OnDamage, OnSuccess};
