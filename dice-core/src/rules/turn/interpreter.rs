//! [`Interpreter`]: all that stays the same while a state moves.

use super::axes::Axes;
use super::order::RuleOrder;
use crate::rules::{Fact, Model};

#[derive(Clone, Copy)]
pub(crate) struct Interpreter<'a> {
    pub model: &'a Model,
    /// The model of the attack under way. It is another's while that lends its attack.
    pub attacker: &'a Model,
    pub order: &'a RuleOrder,
    pub axes: &'a Axes,
    /// Says what only the driver can know.
    pub holds: &'a dyn Fn(&Fact) -> bool,
}
