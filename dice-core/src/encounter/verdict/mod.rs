//! What a game master asks beside the odds: the book's label, how far the assumptions matter, and
//! how many monsters are too many.

mod challenge;
mod difficulty;
mod how_many;
mod what_if;

pub use difficulty::{Difficulty, Label};
pub use how_many::Risk;
pub use what_if::{Variation, WhatIf};
