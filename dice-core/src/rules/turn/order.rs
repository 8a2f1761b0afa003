//! The order in which a window takes its rules.
//!
//! Some windows can change the very thing that they reveal: the mode, the roll or the outcome. The
//! rules that change it come early, and are offered again after every change. All the others come
//! late, and see only what finally stands. So nothing ever hangs on an outcome that is then undone.

use crate::rules::Window;
use crate::rules::{CheckEffect, Decider, Rule};

/// The early or the late rules of a window.
#[derive(Default)]
pub(super) struct Batch {
    /// The forced rules, then those with a fixed policy.
    pub automatic: Vec<usize>,
    pub optional: Vec<usize>,
    /// The target has the last word.
    pub defensive: Vec<usize>,
}

impl Batch {
    fn of(rules: &[Rule], members: &[usize]) -> Self {
        let decided_by = |decider| {
            members
                .iter()
                .copied()
                .filter(move |&rule| rules[rule].decider == decider)
        };
        Self {
            automatic: decided_by(Decider::Forced)
                .chain(decided_by(Decider::Habit))
                .collect(),
            optional: decided_by(Decider::Solver).collect(),
            defensive: decided_by(Decider::Target).collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.automatic
            .iter()
            .chain(&self.optional)
            .chain(&self.defensive)
            .copied()
    }
}

/// By window, its early and its late batch.
pub(super) struct RuleOrder([[Batch; 2]; Window::COUNT]);

impl RuleOrder {
    pub fn new(rules: &[Rule]) -> Self {
        Self(std::array::from_fn(|window| {
            let own: Vec<_> = (0..rules.len())
                .filter(|&rule| rules[rule].window as usize == window)
                .collect();
            let changers: Vec<_> = own
                .iter()
                .map(|&rule| &rules[rule])
                .filter(|rule| changes_roll(rule))
                .collect();
            let is_early = |rule: &Rule| {
                changes_roll(rule)
                    || rule.decider == Decider::Target
                    || changers.iter().any(|changer| goes_with(rule, changer))
            };
            let (early, mut late): (Vec<_>, Vec<_>) =
                own.iter().partition(|&&rule| is_early(&rules[rule]));
            // An optional rule that came early only to serve another may still be wanted later.
            let may_wait = |&rule: &usize| rules[rule].is_optional() && !changes_roll(&rules[rule]);
            late.extend(early.iter().copied().filter(may_wait));
            late.sort_unstable();
            [Batch::of(rules, &early), Batch::of(rules, &late)]
        }))
    }

    pub fn batch(&self, window: Window, is_late: bool) -> &Batch {
        &self.0[window as usize][usize::from(is_late)]
    }

    pub fn all(&self, window: Window) -> impl Iterator<Item = usize> {
        self.0[window as usize].iter().flat_map(Batch::all)
    }
}

/// Whether the rule changes what its window reveals.
pub(super) fn changes_roll(rule: &Rule) -> bool {
    rule.check_effects().any(|effect| {
        rule.window != Window::BeforeRoll
            || matches!(effect, CheckEffect::Grant(_) | CheckEffect::BestOfThree)
    })
}

/// Whether the rule's guard asks about something that its window can change.
pub(super) fn reads_roll(rule: &Rule) -> bool {
    match rule.window {
        Window::BeforeRoll => !rule.guard.modes.is_empty(),
        _ => !rule.guard.outcomes.is_empty() || rule.guard.natural.is_some(),
    }
}

/// Whether a counter ties `rule` to `changer`, so that the two must keep their listed order.
fn goes_with(rule: &Rule, changer: &Rule) -> bool {
    let serves = rule
        .writes()
        .any(|counter| changer.reads().any(|read| read == counter));
    let is_shared = |counter| {
        changer
            .reads()
            .chain(changer.writes())
            .any(|own| own == counter)
    };
    let shares = rule.reads().chain(rule.writes()).any(is_shared);
    !reads_roll(rule) && (serves || (shares && rule.decider == Decider::Forced))
}
