//! An attack with its names resolved.

use super::counter::Cost;
use super::effect::{BlowEffect, CheckEffect};
use crate::attack::Judge;
use crate::data::Flags;
use crate::rules::{Condition, OnSuccess};
use crate::{Ability, Fraction, Mode};

/// The tags that the solver gives to attacks itself. They are the first of every model.
pub(crate) const IMPLIED_TAGS: [&str; 4] = ["bonus", "reaction", "once_a_turn", "no_attack"];

pub(crate) const BONUS: usize = 0;

pub(crate) const REACTION: usize = 1;

/// A second Attack action does not repeat such an attack.
pub(crate) const ONCE_A_TURN: usize = 2;

/// A save that is no part of an attack, such as one to end a spell, has this alone.
pub(crate) const NO_ATTACK: usize = 3;

/// An attack roll or a saving throw, before any rule has edited it. Those of further targets
/// follow the first's.
#[derive(Clone, Debug)]
pub(crate) struct Challenge {
    pub judge: Judge,
    pub ability: Option<Ability>,
    /// Another ability that the target may save with instead.
    pub or: Option<Ability>,
    /// Whether Magic Resistance counts against it.
    pub is_magical: bool,
    /// The conditions that a save is made to avoid or to end.
    pub threatens: Flags<Condition>,
    /// What is added to the d20, and the crit range.
    pub setup: Vec<CheckEffect>,
}

#[derive(Clone, Debug)]
pub(crate) struct Attack {
    pub name: String,
    /// Its name, whatever slot it spends.
    pub family: String,
    /// The level of the slot that it is cast from.
    pub slot: Option<u32>,
    /// Where it was written.
    pub key: String,
    /// How many are made together.
    pub count: u32,
    /// Empty unless it is an action to choose.
    pub cost: Cost,
    /// How many are made each round without any rule.
    pub listed: u32,
    pub challenge: usize,
    /// How many targets it reaches.
    pub area: u32,
    /// Whether `area` follows from its size, so that a spread-out side keeps some out of it.
    pub is_by_size: bool,
    pub is_ranged: bool,
    /// Whether it needs the attacker to be beside its target.
    pub is_melee: bool,
    pub is_nonmagical: bool,
    /// `None` for an attack roll.
    pub on_success: Option<OnSuccess>,
    pub modes: Vec<(Fraction, Mode)>,
    pub tags: Vec<usize>,
    /// The damage types that its own keys state.
    pub types: Vec<String>,
    /// It has no damage roll, and so no rule can add to one.
    pub is_harmless: bool,
    /// The counters that a hit or a failed save sets.
    pub inflicts: Vec<(usize, u32)>,
    pub weapon: usize,
    /// Its other keys, as effects that precede every rule.
    pub setup: Vec<BlowEffect>,
}

impl Attack {
    /// The damage that every hit has besides the weapon's.
    pub fn extras(&self) -> impl Iterator<Item = usize> {
        self.setup.iter().filter_map(|effect| match *effect {
            BlowEffect::AddDamage(extra) => Some(extra),
            _ => None,
        })
    }
}
