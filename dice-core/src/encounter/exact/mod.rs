//! The exact odds of a small fight.
//!
//! `steps` tries every way that one step of the fight can go, and `chain` links all the steps that
//! can come up. `best` settles a lone hero's choices, and `flow` sends chance through what is left.

mod best;
mod chain;
mod flow;
mod steps;

pub(super) use chain::Chain;
pub(super) use flow::{Means, over_by};

use super::roster::Roster;
use crate::Result;
use crate::limits::Meter;

pub(super) fn solve(roster: &Roster, meter: &Meter) -> Result<(Chain, Means)> {
    let mut chain = Chain::new(roster, meter)?;
    best::settle_choices(&mut chain, meter)?;
    let means = flow::means(&chain, roster, meter)?;
    Ok((chain, means))
}
