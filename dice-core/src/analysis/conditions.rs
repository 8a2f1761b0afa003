//! Finding a short condition that is true of exactly some moments of a policy.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::moments::{Moment, Moments};
use crate::{Mode, Outcome};

/// So many cases are tried first: where no condition fits, they nearly always show it.
const SAMPLE: usize = 2000;

/// Something known at a choice, which a condition can speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fact<'a> {
    Outcome,
    Total,
    Natural,
    Dice,
    Lowest,
    Mode,
    Round,
    Hp,
    Counter(usize, &'a str),
}

/// In the order of their declaration, as are the modes.
pub(super) const OUTCOMES: [(Outcome, &str); 8] = [
    (Outcome::CriticalMiss, "a critical miss"),
    (Outcome::Miss, "a miss"),
    (Outcome::Hit, "a plain hit"),
    (Outcome::Crit, "a crit"),
    (Outcome::CriticalSuccess, "a critically saved throw"),
    (Outcome::Success, "a successful save"),
    (Outcome::Failure, "a failed save"),
    (Outcome::CriticalFailure, "a critically failed save"),
];

pub(super) const MODES: [(Mode, &str); 4] = [
    (Mode::Normal, "a flat roll"),
    (Mode::Advantage, "advantage"),
    (Mode::Disadvantage, "disadvantage"),
    (Mode::ElvenAccuracy, "three dice"),
];

impl Fact<'_> {
    pub fn of(self, moments: &Moments, moment: &Moment) -> Option<i64> {
        let choice = moments.known(moment);
        let place = |found: Option<usize>| found.map(|place| place as i64);
        match self {
            Self::Outcome => place(
                OUTCOMES
                    .iter()
                    .position(|&(outcome, _)| Some(outcome) == choice.outcome),
            ),
            Self::Mode => place(
                MODES
                    .iter()
                    .position(|&(mode, _)| Some(mode) == choice.mode),
            ),
            Self::Total => choice.total,
            Self::Natural => choice.natural.map(i64::from),
            Self::Dice => choice.dice_total,
            Self::Lowest => choice.lowest_dice.iter().copied().min(),
            Self::Round => moments.has_rounds.then_some(i64::from(moment.round) + 1),
            Self::Hp => moments.has_hp.then_some(moment.hp.into()),
            Self::Counter(counter, _) => Some(moments.counter(moment, counter).into()),
        }
    }

    /// Words for having one of the `taken` values, out of `all` that occur.
    pub fn phrase(self, taken: &BTreeSet<i64>, all: &BTreeSet<i64>) -> Option<String> {
        let listed = |name: &dyn Fn(usize) -> &'static str| {
            taken
                .iter()
                .map(|&place| name(place as usize))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        let range = || {
            let (&low, &high) = (taken.first()?, taken.last()?);
            all.range(low..=high).eq(taken).then(|| {
                match (Some(&low) == all.first(), Some(&high) == all.last()) {
                    _ if low == high => low.to_string(),
                    (true, _) => format!("{high} or less"),
                    (_, true) => format!("{low} or more"),
                    _ => format!("{low} to {high}"),
                }
            })
        };
        Some(match self {
            Self::Outcome => format!("on {}", listed(&|place| OUTCOMES[place].1)),
            Self::Mode => format!("with {}", listed(&|place| MODES[place].1)),
            Self::Total => format!("when the roll totals {}", range()?),
            Self::Natural => format!("when the d20 shows {}", range()?),
            Self::Dice => format!("when the dice total {}", range()?),
            Self::Lowest => format!("when the lowest die is {}", range()?),
            Self::Round => {
                format!(
                    "in round {}",
                    range()?.replace("less", "earlier").replace("more", "later")
                )
            }
            Self::Hp => format!("when the target has {} hit points", range()?),
            Self::Counter(_, name) => format!("with {name} at {}", range()?),
        })
    }
}

/// A moment, and whether the condition should hold there.
pub(super) type Case<'a> = (&'a Moment, bool);

pub(super) struct Finder<'a> {
    moments: &'a Moments,
    facts: Vec<Fact<'a>>,
    pub has_named_counter: Cell<bool>,
}

impl<'a> Finder<'a> {
    pub fn new(moments: &'a Moments) -> Self {
        let mut counters: Vec<_> = moments
            .model
            .shown_counters()
            .map(|(counter, name)| (name, counter))
            .collect();
        counters.sort();
        let mut facts = vec![
            Fact::Outcome,
            Fact::Total,
            Fact::Natural,
            Fact::Dice,
            Fact::Lowest,
            Fact::Mode,
            Fact::Round,
            Fact::Hp,
        ];
        facts.extend(
            counters
                .into_iter()
                .map(|(name, counter)| Fact::Counter(counter, name)),
        );
        Self {
            moments,
            facts,
            has_named_counter: Cell::new(false),
        }
    }

    /// An empty condition always holds.
    pub fn condition(&self, cases: &[Case]) -> Option<String> {
        let plain = Self {
            facts: self
                .facts
                .iter()
                .copied()
                .filter(|fact| !matches!(fact, Fact::Counter(..)))
                .collect(),
            moments: self.moments,
            has_named_counter: Cell::new(false),
        };
        plain
            .simple(cases)
            .or_else(|| plain.compound(cases))
            .or_else(|| {
                self.has_named_counter.set(true);
                self.simple(cases).or_else(|| self.compound(cases))
            })
    }

    pub fn by_value<'c>(
        &self,
        cases: &[Case<'c>],
        fact: Fact,
    ) -> Option<BTreeMap<i64, Vec<Case<'c>>>> {
        let mut split: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &case in cases {
            split
                .entry(fact.of(self.moments, case.0)?)
                .or_default()
                .push(case);
        }
        Some(split)
    }

    /// Whether the condition holds at each value of a fact, if that alone settles it.
    fn verdicts(&self, cases: &[Case], fact: Fact) -> Option<FxHashMap<i64, bool>> {
        let mut verdicts = FxHashMap::default();
        for &(moment, holds) in cases {
            if *verdicts
                .entry(fact.of(self.moments, moment)?)
                .or_insert(holds)
                != holds
            {
                return None;
            }
        }
        Some(verdicts)
    }

    /// A condition on one fact.
    fn simple(&self, cases: &[Case]) -> Option<String> {
        if cases.iter().all(|case| case.1) {
            return Some(String::new());
        }
        self.facts.iter().find_map(|&fact| {
            let verdicts = self.verdicts(cases, fact)?;
            let taken = verdicts
                .iter()
                .filter(|(_, holds)| **holds)
                .map(|(value, _)| *value)
                .collect();
            fact.phrase(&taken, &verdicts.into_keys().collect())
        })
    }

    /// Up to three clauses, each a value of one fact and a simple condition within it.
    fn compound(&self, cases: &[Case]) -> Option<String> {
        let sample: Vec<_> = cases
            .iter()
            .copied()
            .step_by(cases.len() / SAMPLE + 1)
            .collect();
        let is_settled = |cases: &Vec<Case>| {
            cases.iter().all(|case| case.1 == cases[0].1)
                || self
                    .facts
                    .iter()
                    .any(|&fact| self.verdicts(cases, fact).is_some())
        };
        let may_do = |&&fact: &&Fact| {
            self.by_value(&sample, fact)
                .is_some_and(|split| split.values().all(is_settled))
        };
        let each = self
            .facts
            .iter()
            .filter(may_do)
            .filter_map(|&fact| self.clauses(cases, fact));
        each.min_by_key(Vec::len)
            .map(|clauses| clauses.join(", or "))
    }

    fn clauses(&self, cases: &[Case], fact: Fact) -> Option<Vec<String>> {
        let split = self.by_value(cases, fact)?;
        let all = split.keys().copied().collect();
        let mut clauses: Vec<(BTreeSet<i64>, String)> = Vec::new();
        for (&value, cases) in split
            .iter()
            .filter(|(_, cases)| cases.iter().any(|case| case.1))
        {
            let (condition, is_full) = (self.simple(cases)?, clauses.len() == 3);
            match clauses.last_mut() {
                Some((values, same)) if *same == condition => drop(values.insert(value)),
                _ if is_full => return None,
                _ => clauses.push(([value].into(), condition)),
            }
        }
        let clause = |(values, condition): &(_, String)| {
            Some(
                format!("{} {condition}", fact.phrase(values, &all)?)
                    .trim_end()
                    .to_owned(),
            )
        };
        clauses.iter().map(clause).collect()
    }
}
