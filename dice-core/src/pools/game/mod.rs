//! Games of dice and choices, and their best play.

mod play;
mod rerolls;
mod rule;
mod solve;

pub use play::{Play, Turn, best_play, best_play_with};
pub use rerolls::{RerollPlay, Rerolls};
