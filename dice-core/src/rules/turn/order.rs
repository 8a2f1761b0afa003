//! The order in which a window takes its rules.
//!
//! Some windows can change the very thing that they reveal: the mode, the roll or the outcome. The
//! rules that change it come early, and are offered again after every change. All the others come
//! late, and see only what finally stands. So nothing ever hangs on an outcome that is then undone.

use std::sync::OnceLock;

use crate::data::Flags;
use crate::rules::{
    AppliesTo, BONUS, CheckEffect, Counter, Decider, Effect, Model, Period, REACTION, Rule, Window,
};

/// The early or the late rules of a window.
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

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.automatic.len() + self.optional.len() + self.defensive.len() == 0
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.automatic
            .iter()
            .chain(&self.optional)
            .chain(&self.defensive)
            .copied()
    }
}

/// The rules of a window.
pub(super) struct Batches {
    pub early_and_late: [Batch; 2],
    /// Those of both, in the order that they come up.
    all: Vec<usize>,
}

struct ByWindow {
    batches: [Batches; Window::COUNT],
    /// The windows that have any rule.
    busy: Flags<Window>,
}

/// A model's rules and counters, sorted by when they come up.
pub(crate) struct RuleOrder {
    /// By whose attacks the rules are about.
    by_role: Vec<ByWindow>,
    /// For each of the model's attacks, only the rules that could suit it. A caster has hundreds.
    by_attack: Vec<OnceLock<Box<ByWindow>>>,
    /// The counters that go back to their start after an attack, an action, or any turn.
    pub(super) brief: [Vec<usize>; 3],
    /// Those that the end of a turn can change.
    pub(super) timed: Vec<usize>,
    /// The attacks that are made each round without any rule.
    pub(super) listed: Vec<usize>,
    /// Whether a rule asks for the natural face once the outcome is known.
    pub reads_natural_late: bool,
    pub(super) asks_for_matches: bool,
    pub(super) crit_doubles_flat: bool,
    /// Whether an attack remembers the rules that were used on it, for a policy to name them.
    pub notes_uses: bool,
}

pub(super) const BRIEF_PERIODS: [Period; 3] = [Period::Attack, Period::Action, Period::Turn];

impl RuleOrder {
    pub fn new(model: &Model) -> Self {
        let counters = |is_wanted: &dyn Fn(&Counter) -> bool| {
            let own = model
                .counters
                .iter()
                .enumerate()
                .filter(|(_, (_, counter))| !counter.is_mark);
            own.filter(|(_, (_, counter))| is_wanted(counter))
                .map(|(index, _)| index)
                .collect()
        };
        let of_role = |role| by_window(&model.rules, |rule| rule.applies_to as usize == role);
        let any = |asks: fn(&Rule) -> bool| model.rules.iter().any(asks);
        Self {
            by_role: (0..AppliesTo::COUNT).map(of_role).collect(),
            by_attack: model.attacks.iter().map(|_| OnceLock::new()).collect(),
            brief: BRIEF_PERIODS.map(|period| counters(&|counter| counter.reset == period)),
            timed: counters(&|counter| !counter.lasts() || counter.longest_timer() > 0),
            listed: (0..model.attacks.len())
                .filter(|&attack| model.attacks[attack].listed > 0)
                .collect(),
            reads_natural_late: any(|rule| {
                rule.window > Window::RollSeen && rule.guard.natural.is_some()
            }),
            asks_for_matches: any(|rule| rule.guard.dice_match.is_some()),
            crit_doubles_flat: model.rulings["crit_doubles_flat"],
            notes_uses: true,
        }
    }

    pub fn timed(&self) -> &[usize] {
        &self.timed
    }

    pub(super) fn of_role(&self, role: AppliesTo, window: Window) -> &Batches {
        &self.by_role[role as usize].batches[window as usize]
    }

    /// The rules of a window that are about such attacks.
    pub fn rules(&self, role: AppliesTo, window: Window) -> impl Iterator<Item = usize> {
        self.of_role(role, window).all()
    }

    #[inline]
    pub(super) fn of_attack(&self, model: &Model, attack: usize, window: Window) -> &Batches {
        &self.sorted_for(model, attack).batches[window as usize]
    }

    /// The windows in which some rule could suit an attack.
    #[inline]
    pub(super) fn busy_windows(&self, model: &Model, attack: usize) -> Flags<Window> {
        self.sorted_for(model, attack).busy
    }

    #[inline]
    fn sorted_for(&self, model: &Model, attack: usize) -> &ByWindow {
        let sorted = || {
            let granted = model
                .rules
                .iter()
                .flat_map(|rule| &rule.effects)
                .filter_map(|effect| match effect {
                    Effect::Attack { tag, .. } => *tag,
                    _ => None,
                });
            let may_gain = Vec::from_iter(granted.chain([BONUS, REACTION]));
            let could_suit = |rule: &Rule| {
                rule.window.is_in_attack() && model.could_suit(rule, attack, &may_gain)
            };
            Box::new(by_window(&model.rules, |rule| {
                rule.applies_to == AppliesTo::OwnAttacks && could_suit(rule)
            }))
        };
        self.by_attack[attack].get_or_init(sorted)
    }
}

fn by_window(rules: &[Rule], is_wanted: impl Fn(&Rule) -> bool) -> ByWindow {
    let mut members = [const { Vec::new() }; Window::COUNT];
    let mut busy = Flags::EMPTY;
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| is_wanted(rule)) {
        busy.insert(rule.window);
        members[rule.window as usize].push(index);
    }
    ByWindow {
        batches: members.map(|own| Batches::of(rules, &own)),
        busy,
    }
}

impl Batches {
    fn of(rules: &[Rule], own: &[usize]) -> Self {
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
        let early_and_late = [Batch::of(rules, &early), Batch::of(rules, &late)];
        Self {
            all: early_and_late.iter().flat_map(Batch::all).collect(),
            early_and_late,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.all.iter().copied()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

/// Whether the rule changes what its window reveals.
pub(crate) fn changes_roll(rule: &Rule) -> bool {
    rule.check_effects().any(|effect| {
        rule.window != Window::BeforeRoll
            || matches!(
                effect,
                CheckEffect::Grant(_) | CheckEffect::DenyAdvantage | CheckEffect::BestOfThree
            )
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
