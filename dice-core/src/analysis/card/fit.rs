//! Fitting habits to a policy. The weights are floats: only the habits' worth must be exact.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use strum::VariantArray;

use super::super::moments::{Moment, Moments};
use super::clue::{Clue, Criterion};
use super::habit::{Habit, SlotChoice};
use crate::Result;
use crate::limits::Meter;

/// A criterion must set right this share of the choices to be worth remembering.
const LEAST_GAIN: f64 = 0.02;

/// The value of each clue, and how much more chance there is of using the rule than of holding it.
type Case = (Vec<Option<i64>>, f64);

/// The optional rules of one name.
struct Subject {
    rules: Vec<usize>,
    /// The chance, summed over all moments, that it is on offer and that it is used.
    offered: f64,
    used: f64,
}

impl Subject {
    fn is_in(&self, moments: &Moments, moment: &Moment, edge: usize) -> bool {
        let rules = moments.picks(moment.site)[edge].rules();
        rules.iter().any(|rule| self.rules.contains(rule))
    }

    /// Each open edge of a moment that uses it.
    fn offers(&self, moments: &Moments, moment: &Moment) -> Vec<usize> {
        let edges = 0..moments.picks(moment.site).len();
        edges
            .filter(|&edge| self.is_in(moments, moment, edge) && moments.is_open(moment, edge))
            .collect()
    }

    fn weigh(&mut self, moments: &Moments) {
        for moment in &moments.all {
            let offers = self.offers(moments, moment);
            if !offers.is_empty() {
                let chance = moments.rough_chance(moment).unwrap_or(0.0);
                self.offered += chance;
                self.used += if offers.contains(&moments.best(moment)) {
                    chance
                } else {
                    0.0
                };
            }
        }
    }

    /// The moments that no `earlier` subject takes from it, and at which holding is no tie.
    fn cases(&self, moments: &Moments, earlier: &[Subject]) -> Vec<Case> {
        let (model, round_graph) = (&moments.model, moments.strategy.round_graph());
        let mut cases = IndexMap::<_, f64, FxBuildHasher>::default();
        for moment in &moments.all {
            let (offers, best) = (self.offers(moments, moment), moments.best(moment));
            let is_used = offers.contains(&best);
            let is_tie = offers
                .iter()
                .any(|&edge| moments.strategy.ties().includes(moment.verdict, edge));
            let bars = |rival: &Subject| {
                let has = |edge| rival.is_in(moments, moment, edge);
                has(best) && !offers.iter().any(|&edge| has(edge))
            };
            if offers.is_empty() || (!is_used && (is_tie || earlier.iter().any(bars))) {
                continue;
            }
            let cell = moments.detailed_cell(moment);
            let clues = Clue::VARIANTS
                .iter()
                .map(|clue| clue.at(model, round_graph, cell, &self.rules));
            let chance = moments.rough_chance(moment).unwrap_or(0.0);
            *cases.entry(clues.collect()).or_default() += if is_used { chance } else { -chance };
        }
        cases.into_iter().collect()
    }
}

/// At most `most` habits, in the order to go by.
pub(super) fn habits(moments: &Moments, most: usize, meter: &Meter) -> Result<Vec<Habit>> {
    let model = &moments.model;
    let mut families = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (index, rule) in model
        .rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| rule.is_optional())
    {
        families.entry(rule.family()).or_default().push(index);
    }
    let mut subjects = Vec::new();
    for rules in families.into_values() {
        meter.spend(500 * moments.all.len() as u64)?;
        let mut subject = Subject {
            rules,
            offered: 0.0,
            used: 0.0,
        };
        subject.weigh(moments);
        subjects.extend((subject.used > 0.0).then_some(subject));
    }
    subjects.sort_by(|a, b| b.used.total_cmp(&a.used));
    subjects.truncate(most);
    // What costs nothing lasting comes last in its window, as what to fall back on.
    let place = |subject: &Subject| {
        let rule = &model.rules[subject.rules[0]];
        (
            rule.window,
            !rule
                .cost
                .iter()
                .any(|&(counter, _)| model.counters[counter].1.lasts()),
        )
    };
    let rate = |subject: &Subject| subject.used / subject.offered;
    subjects.sort_by(|a, b| place(a).cmp(&place(b)).then(rate(b).total_cmp(&rate(a))));
    let habit = |(place, subject): (usize, &Subject)| {
        Some(Habit {
            clauses: clauses(subject.cases(moments, &subjects[..place]))?,
            rules: subject.rules.clone(),
            slot: SlotChoice::Highest,
        })
    };
    Ok(subjects.iter().enumerate().filter_map(habit).collect())
}

fn passes(clause: &[Criterion], (values, _): &Case) -> bool {
    clause
        .iter()
        .all(|criterion| criterion.accepts(values[criterion.clue as usize]))
}

/// Up to two clauses, or none for always. `None` if the rule is best left alone.
fn clauses(mut cases: Vec<Case>) -> Option<Vec<Vec<Criterion>>> {
    let least = LEAST_GAIN * cases.iter().map(|(_, weight)| weight.max(0.0)).sum::<f64>();
    let (first, gain) = best_clause(&cases, least);
    if first.is_empty() || gain <= 0.0 {
        return (gain > 0.0).then(Vec::new);
    }
    cases.retain(|case| !passes(&first, case));
    let (second, gain) = best_clause(&cases, least);
    let mut clauses = vec![first];
    clauses.extend((gain > least && !second.is_empty()).then_some(second));
    clauses.sort_by_key(|clause| clause[0].clue as usize);
    Some(clauses)
}

/// The clause of up to two criteria that gains most, and its gain.
fn best_clause(cases: &[Case], least: f64) -> (Vec<Criterion>, f64) {
    let mut best = (
        Vec::new(),
        cases.iter().map(|(_, weight)| weight).sum::<f64>(),
    );
    let mut consider = |mut clause: Vec<Criterion>, gain: f64| {
        clause.sort_by_key(|criterion| criterion.clue as usize);
        if gain - least * clause.len() as f64 > best.1 - least * best.0.len() as f64 + least / 100.0
        {
            best = (clause, gain);
        }
    };
    for (first, gain) in best_of_each_clue(cases.iter()) {
        consider(vec![first], gain);
        for (second, gain) in best_of_each_clue(cases.iter().filter(|case| passes(&[first], case)))
        {
            consider(vec![first, second], gain);
        }
    }
    best
}

/// For each clue and relation, the criterion that gains most, and its gain.
fn best_of_each_clue<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> Vec<(Criterion, f64)> {
    let mut found = Vec::new();
    for &clue in Clue::VARIANTS {
        let mut by_value = BTreeMap::<i64, f64>::new();
        for (values, weight) in cases.clone() {
            if let Some(value) = values[clue as usize] {
                *by_value.entry(value).or_default() += weight;
            }
        }
        for &relation in clue.relations().iter().filter(|_| by_value.len() > 1) {
            let with_gain = |&value: &i64| {
                let criterion = Criterion {
                    clue,
                    relation,
                    value,
                };
                let passed = by_value
                    .iter()
                    .filter(|(own, _)| criterion.accepts(Some(**own)));
                (criterion, passed.map(|(_, weight)| weight).sum::<f64>())
            };
            found.extend(
                by_value
                    .keys()
                    .map(with_gain)
                    .max_by(|a, b| a.1.total_cmp(&b.1)),
            );
        }
    }
    found
}
