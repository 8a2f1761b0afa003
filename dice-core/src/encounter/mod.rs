//! A party against enemies.
//!
//! `fight` is the game: it owns time, life, marks and place, and drives the interpreter for each
//! creature. It asks `luck` for every die, and `tactics` for every choice. `simulate` samples that
//! game and `exact` enumerates it, and neither knows a rule.

mod assumptions;
mod day;
mod dice;
mod exact;
mod field;
mod fight;
mod figures;
#[cfg(feature = "formats")]
mod files;
mod initiative;
mod keys;
mod kill_by_rounds;
mod kind;
mod layout;
mod luck;
mod names;
mod needs;
mod odds;
mod position;
mod questions;
mod replay;
mod roster;
mod simulate;
mod story;
mod tactics;
mod verdict;

pub use day::{Day, DayOdds};
pub use figures::{Fate, Figures};
pub use keys::{Creature, Encounter, Focus, Initiative, Side, Spread};
pub use odds::EncounterOdds;
pub use replay::Replay;
pub use story::TurnStory;
pub use verdict::{Difficulty, Label, Risk, Variation, WhatIf};
