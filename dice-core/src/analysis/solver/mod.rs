//! The one solver. It knows counters and rules, and no feature by name.
//!
//! `explore` records every `round_graph` that the machine can take through a round, as a `graph`.
//! `layout` finds the points of the axes at which each node can be reached, and `scale` gives the
//! graph integer weights. `backward` chooses for a fixed number of rounds, and `quickest_kill` for as many
//! as a kill takes, one `level` of hit points after another; both leave a `verdict` at each choice.
//! `forward` follows those, carrying `mass`.

mod backward;
mod explore;
mod forks;
mod forward;
mod graph;
mod kernel;
mod kill_graph;
mod layout;
mod level;
pub(crate) mod linear;
mod mass;
mod quickest_kill;
mod reach;
mod round_graph;
mod scale;
mod strategy;
mod too_large;
mod verdict;

pub(crate) use backward::Solution;
pub(crate) use forward::{Flow, Tracking};
pub(crate) use mass::Term;
pub(crate) use quickest_kill::QuickestKill;
pub(crate) use reach::reachable;
pub(crate) use round_graph::RoundGraph;
pub(crate) use strategy::{Cell, Strategy, Worth};
pub(crate) use verdict::Verdict;

pub(crate) use self::forks::Pick;
pub(crate) use crate::rules::{Changes, Event, Point, State};
