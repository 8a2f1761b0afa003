//! One roll of many dice, or one deal of cards, and the odds of whatever can be measured in it.
//!
//! A [`Pool`] is the same roll wherever it appears, so several [`Measure`]s of it give their
//! [`Joint`] table. An [`Evaluator`] is a measure of your own, and [`chain`] follows a process
//! until it ends. Where there are choices on the way, [`best_play`] and [`Pool::best_rerolls`] make them.
//!
//! ```
//! use dice_core::pools::{Pool, odds};
//!
//! let (attack, defence) = (Pool::parse("3d6")?, Pool::parse("2d6")?);
//! assert_eq!(attack.wins(&defence).dist()?.prob(2).to_string(), "1445/3888");
//!
//! let both = odds(&[attack.sum(), attack.largest_set()])?;
//! assert_eq!(both.prob(&[18, 3]).to_string(), "1/216");
//! # Ok::<(), dice_core::Error>(())
//! ```

mod arithmetic;
mod chain;
mod deck;
mod evaluator;
mod formula;
mod game;
mod joint;
mod joint_sums;
mod measure;
mod moves;
mod plan;
mod pool;
mod process;
mod source;
mod varying;
mod walk;
mod words;

pub use chain::{chain, chain_with};
pub use deck::Deck;
pub use evaluator::{Evaluator, evaluate, evaluate_with, fold};
pub use game::{Play, RerollPlay, Rerolls, Turn, best_play, best_play_with};
pub use joint::Joint;
pub(crate) use joint::part_of;
pub use measure::{Measure, odds, odds_with};
pub use pool::Pool;
pub use words::Words;
