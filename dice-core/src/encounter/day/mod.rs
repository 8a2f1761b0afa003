//! A day of fights and rests, through which the party carries its wounds and what it has spent.

mod camp;
mod keys;
mod odds;
mod plan;
mod play;

pub use keys::Day;
pub use odds::DayOdds;
