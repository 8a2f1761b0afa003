//! What is measured of a fight.

use std::collections::BTreeMap;

use serde::Serialize;

use super::keys::Side;
use super::layout::{ANYONE_DIES, ANYONE_DROPS, Own, ROUNDS, STALEMATE, WIN};
use super::roster::Roster;

/// What is measured of an encounter: as means if `T` is a fraction, or as their standard errors.
///
/// See [`Encounter`](crate::fight::Encounter) for an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "bindings",
    derive(schemars::JsonSchema),
    schemars(rename = "Figures{T}")
)]
#[non_exhaustive]
pub struct Figures<T> {
    /// The chance that every enemy is out, and some of the party is not.
    pub win: T,
    /// The chance that some member of the party is at 0 hit points at some time.
    pub anyone_drops: T,
    /// The chance that some member of the party dies.
    pub anyone_dies: T,
    /// The chance that the fight is never decided, or not within its rounds.
    pub stalemate: T,
    /// The number of rounds, the last included. There is none if the fight can go on for ever.
    pub mean_rounds: Option<T>,
    /// The party and then the enemies, in listed order.
    pub creatures: Vec<Fate<T>>,
}

/// One creature's part of the [`Figures`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "bindings",
    derive(schemars::JsonSchema),
    schemars(rename = "Fate{T}")
)]
#[non_exhaustive]
pub struct Fate<T> {
    /// Its name, made unique.
    pub name: String,
    /// Whether it is of the enemies.
    pub is_enemy: bool,
    /// The chance that it is at 0 hit points at some time.
    pub drops: T,
    /// The chance that it dies.
    pub dies: T,
    /// The damage that it deals, with each blow counted whole.
    pub dealt: T,
    /// The damage that it takes, likewise.
    pub taken: T,
    /// Its hit points at the end.
    pub hp_left: T,
    /// How much it spends of each resource.
    pub spent: BTreeMap<String, T>,
}

impl<T> Figures<T> {
    /// With the first `creatures`. `value` gives the figure at a place of the roster's layout.
    pub(super) fn new(
        roster: &Roster,
        creatures: usize,
        may_never_end: bool,
        value: impl Fn(usize) -> T,
    ) -> Self {
        let fate = |id: usize| {
            let (kind, own) = (roster.kind(id), |figure| {
                value(roster.layout.of(id, figure))
            });
            let spent = |(place, &counter): (usize, &usize)| {
                (
                    kind.model.counters[counter].0.clone(),
                    value(roster.layout.of(id, Own::Spent) + place),
                )
            };
            Fate {
                name: roster.members[id].name.clone(),
                is_enemy: kind.side == Side::Enemies,
                drops: own(Own::Drops),
                dies: own(Own::Dies),
                dealt: own(Own::Dealt),
                taken: own(Own::Taken),
                hp_left: own(Own::HpLeft),
                spent: kind.resources.iter().enumerate().map(spent).collect(),
            }
        };
        Self {
            win: value(WIN),
            anyone_drops: value(ANYONE_DROPS),
            anyone_dies: value(ANYONE_DIES),
            stalemate: value(STALEMATE),
            mean_rounds: (!may_never_end).then(|| value(ROUNDS)),
            creatures: (0..creatures).map(fate).collect(),
        }
    }
}
