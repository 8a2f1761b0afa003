//! Counting what happens under a policy.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::solver::{Changes, Event, Flow, Solution, Strategy, Tracking};
use crate::attack::Summands;
use crate::distribution::width_of;
use crate::fraction::reducing_work;
use crate::limits::Meter;
use crate::rules::Model;
use crate::{Fraction, Outcome, Result};

/// The odds of an attack, the first time that it is made; see [`Analysis::attacks`](super::Analysis::attacks).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AttackOdds {
    /// The attack's name, or `attack 1` and so on.
    pub name: String,
    /// The chance of each outcome of its table. All are 0 if the attack is never made.
    pub outcomes: BTreeMap<Outcome, Fraction>,
    /// The chance of a miss, critical or not.
    pub miss: Fraction,
    /// The chance of a hit that is no crit.
    pub hit: Fraction,
    /// The chance of a critical hit.
    pub crit: Fraction,
}

/// Means over the whole fight, under the best policy.
///
/// ```
/// use dice_core::{Attack, Build, Rider, Target};
///
/// let build = Build::new(Target::new().ac(16)).attack(Attack::new(7, "1d6")).rider(Rider::new("3d6").name("Sneak"));
/// assert_eq!(build.analyze()?.usage()?.fires["Sneak"].to_string(), "3/5");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Usage {
    /// How often each rule takes effect, by name.
    pub fires: BTreeMap<String, Fraction>,
    /// How much of each counter is paid as a cost.
    pub spent: BTreeMap<String, Fraction>,
}

impl Solution {
    /// The flow of best play, with the damage told apart only as far as the choices need.
    pub(super) fn flow<'a>(&'a self, meter: &'a Meter) -> Result<Flow<'a>> {
        Flow::new(self, Tracking::UpTo(self.hp()), meter)
    }

    /// The mean number of times that each of `slots` things happens. `count` names those that
    /// happen on an edge, and returns false to follow it no further.
    pub(super) fn tally(
        &self,
        mut flow: Flow,
        slots: usize,
        meter: &Meter,
        mut count: impl FnMut(&Changes, &mut Vec<usize>) -> bool,
    ) -> Result<Vec<Fraction>> {
        let growth = Fraction::ratio(flow.growth().clone(), 1u8);
        let (mut sums, mut found) = (vec![Fraction::ZERO; slots], Vec::new());
        for _ in 0..self.rounds() {
            if flow.is_empty() {
                break;
            }
            sums.iter_mut().for_each(|sum| *sum = &*sum * &growth);
            flow.play(self.rounds() as u64, |passage| {
                let goes_on = count(self.round_graph().changes(passage.edge), &mut found);
                if !found.is_empty() {
                    let weight = passage.weight();
                    found
                        .drain(..)
                        .for_each(|slot| sums[slot].increase(&weight));
                }
                goes_on
            })?;
        }
        meter.spend(slots as u64 * reducing_work(width_of(flow.denominator()) as u64))?;
        let denominator = Fraction::ratio(flow.denominator().clone(), 1u8);
        Ok(sums.into_iter().map(|sum| sum / &denominator).collect())
    }

    /// The mean of the sum of `measure` over all the damage that is dealt.
    pub(super) fn expected(
        &self,
        flow: Flow,
        measure: impl Fn(&Summands) -> Fraction,
        meter: &Meter,
    ) -> Result<Fraction> {
        let times = self.tally(
            flow,
            self.round_graph().damages.len(),
            meter,
            |changes, found| {
                found.extend(changes.damage);
                true
            },
        )?;
        Ok(times
            .into_iter()
            .zip(&self.round_graph().damages)
            .filter(|(times, _)| !times.is_zero())
            .map(|(times, damage)| times * measure(damage))
            .sum())
    }

    pub(super) fn first_odds(
        &self,
        model: &Model,
        attack: usize,
        meter: &Meter,
    ) -> Result<AttackOdds> {
        let judged = |changes: &Changes| {
            changes.events.iter().find_map(|event| match *event {
                Event::Judged(own, outcome, degrees) if own == attack => Some((outcome, degrees)),
                _ => None,
            })
        };
        let chances = self.tally(
            self.flow(meter)?,
            Outcome::CriticalFailure as usize + 1,
            meter,
            |changes, found| {
                found.extend(judged(changes).map(|(outcome, _)| outcome as usize));
                found.is_empty()
            },
        )?;
        let made: Fraction = chances.iter().cloned().sum();
        let degrees = self
            .round_graph()
            .changes
            .iter()
            .filter_map(judged)
            .any(|(_, degrees)| degrees);
        let given_made = |&outcome: &Outcome| {
            (
                outcome,
                if made.is_zero() {
                    Fraction::ZERO
                } else {
                    &chances[outcome as usize] / &made
                },
            )
        };
        let attack = &model.attacks[attack];
        let chance = |outcome| given_made(&outcome).1;
        Ok(AttackOdds {
            name: attack.name.clone(),
            outcomes: model.challenges[attack.challenge]
                .judge
                .outcomes(degrees)
                .iter()
                .map(given_made)
                .collect(),
            miss: chance(Outcome::Miss) + chance(Outcome::CriticalMiss),
            hit: chance(Outcome::Hit),
            crit: chance(Outcome::Crit),
        })
    }

    pub(super) fn usage(&self, model: &Model, meter: &Meter) -> Result<Usage> {
        let rules = model.rules.len();
        let counts = self.tally(
            self.flow(meter)?,
            rules + model.counters.len(),
            meter,
            |changes, found| {
                for event in &changes.events {
                    match *event {
                        Event::Fired(rule) => found.push(rule),
                        Event::Spent(counter, amount) => {
                            found.extend(std::iter::repeat_n(rules + counter, amount as usize))
                        }
                        Event::Used(_) | Event::Judged(..) | Event::Changed(_) => {}
                    }
                }
                true
            },
        )?;
        let mut usage = Usage::default();
        for (rule, fired) in model
            .rules
            .iter()
            .zip(&counts)
            .filter(|(rule, _)| !rule.is_internal)
        {
            usage
                .fires
                .entry(rule.name.clone())
                .or_default()
                .increase(fired);
            for &(counter, _) in rule
                .cost
                .iter()
                .filter(|(paid, _)| !model.counters[*paid].1.is_internal)
            {
                usage.spent.insert(
                    model.counters[counter].0.clone(),
                    counts[rules + counter].clone(),
                );
            }
        }
        Ok(usage)
    }
}
