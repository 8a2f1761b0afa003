//! Whole turns. `spec` is what users write; `lower` makes a [`Model`] of it; `solver` explores and
//! solves that; `answers` turns the solution into what a player asks for.

mod answers;
pub(crate) mod encounter;
mod lower;
mod machine;
mod model;
mod solver;
mod spec;

pub use answers::{
    Analysis, AttackOdds, AxisValue, Card, Choice, ChoiceOption, Crossing, Policy, Refusal,
    RoundsToKill, RuleOfThumb, Sweep, SweepRow, SweepTable, Usage,
};
pub(crate) use answers::{Axis, Measure};
pub(crate) use model::{Foe, Model, Setting};
pub use spec::{
    AppliesTo, Attack, Build, Caster, Condition, Counter, DiceEdit, DiceScope, Effect, Expiry,
    Feature, FeatureInfo, GrantedAttack, Guard, Objective, Period, Rider, Rule, UsePolicy, Window,
};
