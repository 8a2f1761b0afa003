//! The exact mathematics of dice and game combat.
//!
//! Every chance and mean is a [`Fraction`]. Nothing is sampled, and a float appears only where you
//! ask for one.
//!
//! # Odds
//! [`dist()`] turns notation into a [`Dist`], which you can question and combine.
//!
//! ```
//! let stat = dice_core::dist("4d6kh3")?;
//! assert_eq!(stat.at_least(15).to_string(), "25/108");
//! assert_eq!(format!("{:.2}", stat.keep_highest(6, 1)?.mean()), "15.66");
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! # Rolling
//! A [`Roller`] reads the same notation. A seed gives the same rolls everywhere, for good.
//!
//! ```
//! use dice_core::{Limits, Roller};
//!
//! let mut roller = Roller::seeded("friday").with_limits(&Limits::untrusted());
//! let roll = roller.roll("/r 1d20+5 adv")?;
//! println!("{roll}, or better with chance {:.2}", roll.luck()?);
//! assert!(roller.roll("1d20 d4").unwrap_err().to_string().contains("is a `+` missing?"));
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! # A turn
//! A [`Build`] is a character against a [`Target`]; [`Build::from_file`] reads one. Its
//! [`Analysis`] makes every choice optimally, without sight of later rolls.
//!
//! ```
//! use dice_core::{Attack, Build, Feature, Target};
//!
//! let paladin = Build::new(Target::new().ac(16))
//!     .rounds(3)
//!     .attack(Attack::new(7, "2d6+4 slashing").count(2).reroll(2))
//!     .feature(Feature::new("divine_smite_2014").param("slots", 4).param("slots", 2));
//! let analysis = paladin.analyze()?;
//! assert_eq!(analysis.mean().to_string(), "183281969/2000000");
//! println!("{}", analysis.policy()?);
//! assert!(paladin.hp(60).rounds_to_kill()?.mean().is_some());
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! Homebrew is a [`Rule`] and a [`Counter`]. [`Sweep`] compares builds over many targets, and
//! [`Limits`] bounds, watches and cancels any job.
//!
//! # Characters and encounters
//! [`Build::preset`] and [`Build::monster`] give ready creatures, and a [`fight::Encounter`] sets
//! two sides against each other. Results show themselves through [`view::Viewable`].
//!
//! ```
//! use dice_core::view::Viewable;
//! use dice_core::{Build, fight::Encounter};
//!
//! let fighter = Build::preset("fighter_2024")?.level(3);
//! let odds = Encounter::new([fighter], [Build::monster("goblin")?]).solve()?;
//! assert!(odds.win().to_f64() > 0.9);
//! println!("{}", odds.view()?.text());
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! The builder's calls take plain numbers. For formulas such as `8 + @pb` in any key, write the
//! build for [`Build::from_toml`]. [`Saved`] saves and restores rollers, tables and game systems.
//!
//! # Pools and cards
//! [`pools`] answers questions about sets, straights, opposed pools and hands of cards.
//!
//! # Cargo features
//!
//! | Feature | Default | Gives |
//! | --- | --- | --- |
//! | `entropy` | yes | unseeded rollers |
//! | `threads` | yes | sweeps and large tables on all cores |
//! | `formats` | yes | build files, the named features and [`json`] |
//! | `monsters` | yes | the reader of stat blocks, and a dozen monsters |
//! | `anydice` | yes | [`anydice`], which runs programs in that language |
//! | `num-rational` | yes | [`Fraction`] to and from `BigRational` |
//! | `schema` | no | the JSON Schema of the build file |
//! | `world`, `director`, `ladder` | no | the game systems of those names |
//!
//! The oldest Rust that builds this crate and its dependencies is 1.88.

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations)]

#[macro_use]
mod macros;

mod analysis;
#[cfg(feature = "anydice")]
pub mod anydice;
mod attack;
mod build;
#[cfg(feature = "monsters")]
mod character;
mod data;
#[cfg(feature = "director")]
pub mod director;
mod distribution;
mod encounter;
mod error;
pub mod fight;
mod fraction;
#[cfg(feature = "ladder")]
pub mod ladder;
mod limits;
#[cfg(feature = "monsters")]
mod load;
#[cfg(feature = "monsters")]
mod monster;
mod notation;
mod parallel;
pub mod pools;
#[cfg(feature = "bindings")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod request;
mod roll;
mod rules;
#[cfg(feature = "formats")]
mod saved;
pub mod view;
#[cfg(feature = "world")]
pub mod world;

#[cfg(feature = "formats")]
pub use data::json;
pub use rand_core;

pub use crate::analysis::{
    Analysis, AttackOdds, AxisValue, Card, Choice, ChoiceOption, Crossing, Policy, Refusal,
    RuleOfThumb, Sweep, SweepRow, SweepTable, Usage,
};
pub use crate::attack::{
    Ability, CheckKind, CreatureType, Mode, Outcome, Rank, SecondDie, Size, Target,
};
pub use crate::build::{
    AreaShape, Attack, Build, Caster, Counter, DiceEdit, DiceScope, Effect, Feature, FeatureInfo,
    GrantedAttack, Guard, Rider, Rule,
};
pub use crate::distribution::{Bin, Comparison, Dist};
pub use crate::error::{Error, ErrorKind, Result};
pub use crate::fraction::Fraction;
pub use crate::limits::{Limit, Limits, Progress};
pub use crate::notation::{Dialect, Expr, Variables, dist, parse, variables};
pub use crate::roll::{
    Die, Face, Fairness, Message, Modifier, NextDice, Roll, Roller, Tally, TallyRow, Term, Verdict,
};
pub use crate::rules::{AppliesTo, Bar, Condition, Expiry, Objective, Period, UsePolicy, Window};
#[cfg(feature = "formats")]
pub use crate::saved::Saved;
#[cfg(feature = "formats")]
#[doc(hidden)]
pub use data::read_text;
