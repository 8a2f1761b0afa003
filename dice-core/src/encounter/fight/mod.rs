//! A fight in play.

mod act;
mod checks;
mod clock;
mod damage;
mod deeds;
mod life;
mod marks;
mod place;
mod state;
mod words;

pub(super) use state::Fight;
