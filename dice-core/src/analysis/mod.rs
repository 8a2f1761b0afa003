//! What a player asks of a solved build.

mod advice;
mod breakdown;
mod card;
mod choice;
mod conditions;
mod moments;
mod needless;
mod policy;
mod sentences;
mod solved;
pub(crate) mod solver;
mod sweep;
mod sweep_table;
mod to_kill;
mod usage;

pub use advice::RuleOfThumb;
pub use card::Card;
pub use choice::{Choice, ChoiceOption};
pub use policy::Policy;
pub use solved::Analysis;
pub use sweep::Sweep;
pub(crate) use sweep_table::{Axis, Measure};
pub use sweep_table::{AxisValue, Crossing, Refusal, SweepRow, SweepTable};
pub use to_kill::RoundsToKill;
pub use usage::{AttackOdds, Usage};
