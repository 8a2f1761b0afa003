//! The one solver. It knows counters and rules, and no feature by name.
//!
//! `explore` records every `course` that the machine can take through a round, as a `graph`.
//! `layout` finds the points of the axes at which each node can be reached, and `scale` gives the
//! graph integer weights. `backward` chooses for a fixed number of rounds, and `climb` for as many
//! as a kill takes, one `level` of hit points after another; both leave a `verdict` at each choice.
//! `forward` follows those, carrying `mass`.

mod backward;
mod blame;
mod climb;
mod course;
mod explore;
mod forward;
mod graph;
mod kernel;
mod layout;
mod level;
pub(crate) mod linear;
mod mass;
mod reach;
mod scale;
mod slope;
mod strategy;
mod verdict;

pub(crate) use backward::Solution;
pub(crate) use climb::QuickestKill;
pub(crate) use course::Course;
pub(crate) use forward::{Flow, Tracking};
pub(crate) use graph::{Edge, NodeKind};
pub(crate) use mass::Term;
pub(crate) use reach::reachable;
pub(crate) use strategy::{Cell, Strategy, Worth};
pub(crate) use verdict::Verdict;

pub(crate) use crate::rules::{Deeds, Event, Pick, Point, State};
