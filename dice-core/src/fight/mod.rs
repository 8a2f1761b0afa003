//! Whole fights: the rounds that a build needs to kill, an [`Encounter`] of two sides, and the
//! odds of a hero against a group from a bestiary.
//!
//! ```
//! use dice_core::Fraction;
//! use dice_core::fight::{Bestiary, Combatant, Fight};
//!
//! let hero = Combatant::new("hero", 150).damage("48").defence(6).dodge(Fraction::new(1, 5));
//! let goblin = Bestiary::default().get("goblin")?.clone();
//! let odds = Fight::new(hero, vec![goblin; 4]).tokens(2).solve()?;
//! assert_eq!(format!("{:.6}", odds.win), "0.662407");
//! # Ok::<(), dice_core::Error>(())
//! ```

mod bestiary;
mod combatant;
mod creature;
mod exact;
mod formulas;
mod hero_fight;
mod odds;
mod swing;

pub use crate::analysis::RoundsToKill;
pub use crate::encounter::{
    Creature, Day, DayOdds, Difficulty, Encounter, EncounterOdds, Fate, Figures, Focus, Initiative,
    Label, Replay, Risk, Side, Spread, TurnStory, Variation, WhatIf,
};
pub use bestiary::Bestiary;
pub use combatant::{Combatant, Style};
pub use hero_fight::{Fight, Matchup};
pub use odds::Odds;
#[cfg(feature = "world")]
pub(crate) use {combatant::check_chance, formulas::Formulas, swing::Swing};
