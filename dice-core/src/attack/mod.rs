//! One check and its damage against one target.

mod area;
mod blow;
mod calculator;
mod check;
mod damage;
mod defences;
mod hand;
mod hidden;
mod joined;
mod matching;
mod portion;
mod rerolls;
mod sight;
mod summands;
mod target;

pub(crate) use area::{AreaDice, AreaRolls};
pub(crate) use blow::{Blow, Rerolls, Shown, insert_sorted};
pub(crate) use calculator::DamageCalculator;
pub(crate) use check::{Check, Judge, Seen};
pub use check::{CheckKind, Mode, Outcome, SecondDie};
pub(crate) use damage::{Damage, Edit};
pub(crate) use defences::{Defence, Defences};
pub(crate) use hand::DamageList;
pub(crate) use matching::Matches;
pub(crate) use sight::{Hidden, Looks, Sight};
pub(crate) use summands::{Summands, Tray};
pub use target::{Ability, CreatureType, Rank, Size, Target};
