//! What the host and the world tell each other.

use serde::{Deserialize, Serialize};

use super::map::Tile;
use crate::Fraction;

names! {
    /// What one of the host's people or buildings is.
    ///
    /// See the [module](crate::world) for an example.
    pub enum ActorKind {
        /// An adventurer who is out to fight.
        FightingAdventurer = "fighting_adventurer",
        /// Any other adventurer, who counts towards the cap but by default is no target.
        Adventurer = "adventurer",
        /// A builder, who counts towards the cap too.
        Builder = "builder",
        /// An arrow tower.
        ArrowTower = "arrow_tower",
        /// The castle.
        Castle = "castle",
        /// Any other building.
        Building = "building",
    }
}

/// One of the host's people or buildings, as it stands this tick. The host keeps its hit points.
///
/// See the [module](crate::world) for an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Actor {
    /// The host's number for it, different from every other's.
    pub id: u64,
    /// What it is.
    pub kind: ActorKind,
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
    /// `DEF` in the formula for what a blow deals.
    #[serde(default)]
    pub defence: i32,
    /// The chance that a blow misses it.
    #[serde(default)]
    pub dodge: Fraction,
    /// Its armour class, for enemies that attack with a d20.
    #[serde(default)]
    pub ac: Option<i32>,
}

impl Actor {
    /// An actor with no defence and no dodge.
    pub fn new(id: u64, kind: ActorKind, x: i32, y: i32) -> Self {
        Self {
            id,
            kind,
            x,
            y,
            defence: 0,
            dodge: Fraction::ZERO,
            ac: None,
        }
    }

    pub(super) fn tile(&self) -> Tile {
        (self.x, self.y)
    }
}

/// A living enemy; see [`World::enemies`](super::World::enemies).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Enemy {
    /// Its number, never used again.
    pub id: u64,
    /// Its name in the bestiary.
    pub kind: String,
    /// Its position in the bestiary.
    pub kind_index: usize,
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
    /// Its hit points left.
    pub hp: u32,
    /// The actor that it is after.
    pub target: Option<u64>,
}

/// Something that happened. `enemy` is an [`Enemy::id`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(tag = "event_type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// An enemy appeared.
    #[non_exhaustive]
    Spawned {
        /// Which.
        enemy: u64,
        /// Its name in the bestiary.
        kind: String,
        /// Its position in the bestiary.
        kind_index: usize,
        /// Its column.
        x: i32,
        /// Its row.
        y: i32,
    },
    /// An enemy attacked.
    #[non_exhaustive]
    Attacked {
        /// Which.
        enemy: u64,
        /// The actor's id.
        target: u64,
        /// The damage after defence; `None` if it missed.
        damage: Option<u32>,
        /// What it shot, if anything.
        projectile: Option<String>,
    },
    /// An enemy was struck, and lives.
    #[non_exhaustive]
    Struck {
        /// Which.
        enemy: u64,
        /// The damage after defence; `None` if it dodged.
        damage: Option<u32>,
    },
    /// An enemy was struck, and died.
    #[non_exhaustive]
    Killed {
        /// Which.
        enemy: u64,
        /// The damage after defence.
        damage: u32,
        /// The experience that it yields.
        xp: u32,
        /// The gold that it yields.
        gold: u32,
    },
    /// In an invasion, an enemy has no way to the castle. It is said once, until the map changes.
    #[non_exhaustive]
    NoRoute {
        /// Which.
        enemy: u64,
    },
}
