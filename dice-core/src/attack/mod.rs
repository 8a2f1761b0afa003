//! One check and its damage against one target.

mod area;
mod armoury;
mod blow;
mod check;
mod damage;
mod defences;
mod hand;
mod joined;
mod matching;
mod portion;
mod rerolls;
mod sight;
mod summands;
mod target;
mod veil;

pub(crate) use area::AreaRolls;
pub(crate) use armoury::Armoury;
pub(crate) use blow::{Blow, Rerolls, insert_sorted};
pub(crate) use check::{Check, Judge, Seen};
pub use check::{CheckKind, Mode, Outcome, SecondDie};
pub(crate) use damage::{Damage, Edit};
pub(crate) use defences::{Defence, Defences};
pub(crate) use hand::Arsenal;
pub(crate) use matching::Matches;
pub(crate) use sight::{Looks, Sight, Veil};
pub(crate) use summands::{Summands, Tray};
pub use target::{Ability, CreatureType, Target};
