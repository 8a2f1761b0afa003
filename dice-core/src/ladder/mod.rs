//! A ranked ladder that rates the player and not their team.
//!
//! A hidden Glicko-2 rating drives prediction and pairing. A [`Handicap`] takes the teams out of
//! it, and a visible rating follows it through each season. Ratings are floats.
//!
//! ```
//! use dice_core::ladder::{Match, Ladder};
//!
//! let mut ladder = Ladder::default();
//! let game = Match::new("ann", "bob").handicap(100.0).day(12.0);
//! assert!(ladder.predict(&game)? > 0.5);
//! ladder.record(&game.score(1.0))?;
//! assert_eq!(ladder.leaderboard()[0].name, "ann");
//! # Ok::<(), dice_core::Error>(())
//! ```

mod book;
mod calibration;
mod draws;
mod logistic;
mod matches;
mod open;
mod population;
mod queue;
mod rating;
mod recording;
mod scale;
mod settings;
mod team;
mod tickets;
mod traffic;
mod visible;

pub use book::{Ladder, Player};
pub use calibration::{Calibration, CalibrationBin, Sample};
pub use matches::{Match, Pairing};
pub use population::{Population, PopulationReport};
pub use rating::Rating;
pub use settings::{
    HandicapSettings, HiddenSettings, LevelWeights, QueueSettings, Settings, VisibleSettings,
};
pub use team::{Handicap, Role, Unit};
pub use traffic::{Traffic, TrafficReport};
