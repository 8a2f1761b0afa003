//! [`Needs`]: what a rule asks of counters, in the form that is quickest to test.

use smallvec::SmallVec;

use crate::data::Flags;
use crate::rules::{Bar, Model, Rule};

/// The values of one counter that allow a rule.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    counter: u32,
    least: u32,
    most: u32,
}

impl Bounds {
    pub fn counter(self) -> usize {
        self.counter as usize
    }

    pub fn allow(self, value: u32) -> bool {
        self.least <= value && value <= self.most
    }
}

/// A caster has hundreds of rules, and each is tested several times a turn.
pub(super) struct Needs {
    /// Its cost and its guard, on its owner's own counters and on marks.
    pub own: SmallVec<[Bounds; 4]>,
    pub marks: Box<[Bounds]>,
    pub uses: Flags<Bar>,
    pub has_facts: bool,
    /// Whether the first attack that it grants is a melee one, if it grants any.
    pub is_melee: Option<bool>,
}

impl Needs {
    pub fn new(rule: &Rule, model: &Model) -> Self {
        let bounds = |counter: usize, least, most| Bounds {
            counter: counter as u32,
            least,
            most,
        };
        let paid = rule
            .cost
            .iter()
            .map(|&(counter, amount)| bounds(counter, amount, u32::MAX));
        let guarded = rule
            .guard
            .counters
            .iter()
            .map(|(counter, values)| bounds(*counter, *values.start(), *values.end()));
        let (marks, own): (Vec<_>, Vec<_>) = paid
            .chain(guarded)
            .partition(|bounds| model.counters[bounds.counter()].1.is_mark);
        Self {
            own: SmallVec::from_slice(&own),
            marks: marks.into(),
            uses: rule.uses,
            has_facts: !rule.guard.facts.is_empty(),
            is_melee: rule
                .granted_attacks()
                .next()
                .map(|attack| model.attacks[attack].is_melee),
        }
    }
}
