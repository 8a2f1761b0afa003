//! What can be said of a counter, a rule or some damage without looking at any creature.

use crate::Result;
use crate::encounter::roster::Roster;
use crate::limits::Meter;
use crate::rules::{Bar, Condition, Counter, Effect, Period, Rule};

/// One term of some damage.
pub(super) struct Term {
    pub kind: Option<String>,
    pub mean: f64,
    pub has_dice: bool,
}

/// The means of all that the creatures' rules refer to.
pub(super) struct Means {
    pub damages: Vec<Vec<Term>>,
    pub bonuses: Vec<f64>,
    /// By edit of the dice, whether it makes them their greatest.
    pub maximises: Vec<bool>,
}

impl Means {
    pub fn new(roster: &Roster, meter: &Meter) -> Result<Self> {
        let lists = &roster.lists;
        let mut damages = Vec::new();
        for damage in &lists.damage_list.damages {
            let term = |(kind, mean, has_dice): (Option<&str>, _, _)| Term {
                kind: kind.map(Into::into),
                mean,
                has_dice,
            };
            damages.push(damage.means(meter)?.into_iter().map(term).collect());
        }
        Ok(Self {
            damages,
            bonuses: lists
                .bonuses
                .iter()
                .map(|table| table.mean().to_f64())
                .collect(),
            maximises: lists
                .damage_list
                .edits
                .iter()
                .map(|edit| edit.maximise)
                .collect(),
        })
    }

    pub fn of(&self, damage: usize) -> f64 {
        self.damages[damage].iter().map(|term| term.mean).sum()
    }
}

/// Whether a counter is a part of a turn, such as the action.
pub(super) fn is_time(counter: &Counter) -> bool {
    !counter.is_mark
        && matches!(
            counter.reset,
            Period::Attack | Period::Action | Period::Turn | Period::Round
        )
}

/// Whether a counter keeps a foe from acting, at once or after another save.
pub(super) fn is_disabling(counter: &Counter) -> bool {
    let is_first_stage =
        counter.conditions.has(Condition::Restrained) && counter.save_ends.is_some();
    let stops = counter.conditions.incapacitate() || counter.bars.has(Bar::Actions);
    counter.is_mark && !counter.on_ally && (stops || is_first_stage)
}

pub(super) fn has_deeds(rule: &Rule) -> bool {
    rule.effects
        .iter()
        .any(|effect| !matches!(effect, Effect::Check(_) | Effect::Blow(_)))
}
