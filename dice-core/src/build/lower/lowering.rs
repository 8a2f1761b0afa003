//! [`Lowering`]: a model in the making.

use std::collections::BTreeSet;

use super::scope::Scope;
use super::target::Stats;
use crate::Result;
use crate::build::{self, Build};
use crate::rules::{Cost, Model, Rule};

/// Past this, a list in a build is a mistake, and its cost is too slow to find out.
pub(super) const LONGEST_LIST: usize = 1000;

pub(super) struct Lowering<'a> {
    pub build: &'a Build,
    pub scope: Scope<'a>,
    pub targets: Vec<Stats>,
    /// Whether it is for an encounter, where the one target stands for whoever is attacked.
    pub in_encounter: bool,
    /// The first of the model's damages that is this build's.
    pub first_damage: usize,
    /// Whether the feature that is being lowered is cast with no slot.
    pub is_innate: bool,
    /// The folded names of all that is left out at this level, which other keys may still use.
    pub dormant: BTreeSet<String>,
    /// Whether a feature keeps the target from acting throughout.
    pub is_target_helpless: bool,
    /// The keys of the rules that matter only against others, and the counters that those use.
    pub for_encounters: BTreeSet<String>,
    pub kept_counters: BTreeSet<usize>,
    /// The attacks that have a cost, until rules are made of them.
    pub actions: Vec<Action>,
    /// Each counter that was written, with its place and its key, until its rules are made.
    pub written_counters: Vec<(usize, build::Counter, String)>,
    /// Rules that go after all that were written.
    pub after_all: Vec<Rule>,
    /// Notes that are found on the way.
    pub remarks: Vec<String>,
    pub model: Model,
}

/// Runs `lower` on each item, with the item's key, and puts any error under that key.
pub(super) fn each<T>(
    list: &str,
    items: &[T],
    mut lower: impl FnMut(usize, &T, &str) -> Result<()>,
) -> Result<()> {
    items.iter().enumerate().try_for_each(|(index, item)| {
        let key = format!("{list}[{index}]");
        lower(index, item, &key).map_err(|error| error.under(&key))
    })
}

/// An attack that has a cost.
pub(super) struct Action {
    pub attack: usize,
    /// All but the attacks that it buys and the slot that it spends.
    pub rule: build::Rule,
    pub cast: Casting,
    pub origin: Option<String>,
}

/// One way to cast something.
#[derive(Clone, Default)]
pub(super) struct Casting {
    /// `None` if no slot is involved.
    pub level: Option<u32>,
    pub cost: Cost,
    /// The counter that must hold the level, for a spell that was cast before.
    pub held_in: Option<usize>,
    pub is_spell: bool,
}
