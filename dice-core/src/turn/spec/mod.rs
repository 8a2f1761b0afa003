//! A build as plain data: the keys of the file, and builders that set the same keys.

mod attack;
mod build;
mod counter;
mod effect;
mod feature;
mod feature_names;
mod levels;
#[cfg(feature = "formats")]
mod presets;
mod rider;
mod rule;
mod slots;

pub use attack::Attack;
pub use build::{Build, Objective};
pub use counter::{Condition, Counter, Expiry, Period};
pub use effect::{DiceEdit, DiceScope, Effect, GrantedAttack};
pub use feature::{Feature, FeatureInfo};
pub use rider::{Rider, UsePolicy};
pub use rule::{AppliesTo, Guard, Rule, Window};
pub use slots::Caster;
pub(super) use {
    attack::{ModeSpec, OnSuccess},
    effect::{Change, WeaponKind},
    feature::Definition,
    feature_names::{Year, usual_year},
    levels::{LEVELS, Leveled, Variable},
    rule::RuleSave,
    slots::Slots,
};

use crate::data::Number;

fn one() -> Number<u32> {
    1.into()
}

fn is_one(value: &Number<u32>) -> bool {
    *value == one()
}
