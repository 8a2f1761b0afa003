//! A build as plain data: the keys of the file, and builders that set the same keys.

mod attack;
mod challenge;
mod counter;
mod derived;
mod effect;
mod feature;
mod feature_names;
mod keys;
mod levels;
mod library;
pub(crate) mod lower;
#[cfg(feature = "formats")]
mod preset;
mod rider;
mod rule;
#[cfg(feature = "formats")]
pub(crate) mod sheet;
mod slots;
#[cfg(feature = "formats")]
pub(crate) mod spell;
mod working;

pub use attack::{AreaShape, Attack};
pub(crate) use challenge::{ratings, xp_of};
pub use counter::Counter;
pub use effect::{DiceEdit, DiceScope, Effect, GrantedAttack};
pub use feature::{Feature, FeatureInfo};
pub use keys::Build;
pub use rider::Rider;
pub use rule::{Guard, Rule};
pub use slots::Caster;
pub(crate) use working::Working;
pub(crate) use {
    attack::ModeSpec,
    effect::{Change, WeaponKind},
    feature::Definition,
    feature_names::{Year, usual_year},
    levels::{LEVELS, Leveled, Variable},
    lower::Stats,
    slots::Slots,
};
#[cfg(feature = "monsters")]
pub(crate) use {challenge::proficiency_at, keys::UNREAD_ATTACK, lower::LEGENDARY_ACTIONS};
pub(crate) use {effect::Gift, lower::SharedLists, rule::RuleSave};

use crate::data::Number;

fn one() -> Number<u32> {
    1.into()
}

fn is_one(value: &Number<u32>) -> bool {
    *value == one()
}
