//! [`Joint`], a distribution whose outcomes are lists of integers.

use std::sync::Arc;

use dashu_int::UBig;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::data::Version;
use crate::distribution::Table;
use crate::limits::{Meter, product};
use crate::{Dist, Error, Fraction, Limits, Result};

/// The exact distribution of several integers together.
///
/// Outcomes may differ in length. A callback and [`prob`](Self::prob) take each as it is, and
/// [`marginal`](Self::marginal) counts a missing part as 0.
///
/// ```
/// use dice_core::pools::Joint;
///
/// // A die of symbols: (successes, advantages).
/// let die = Joint::new([(vec![1, 0], 2), (vec![0, 1], 1)])?;
/// let roll = die.repeat(3)?;
/// assert_eq!(roll.prob(&[2, 1]).to_string(), "4/9");
/// assert_eq!(roll.given(|o| o[1] > 0)?.marginal(0)?.max(), 2);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Joint {
    version: Version,
    /// The possible ones, ascending.
    outcomes: Arc<[Vec<i64>]>,
    /// Over the places in `outcomes`, so that all that a table can do serves here too.
    pub(crate) places: Dist,
}

/// The distinct outcomes in order, and the place among them of each that was given.
fn placed(outcomes: Vec<Vec<i64>>) -> (Arc<[Vec<i64>]>, Vec<i64>) {
    let mut places = vec![0; outcomes.len()];
    let mut numbered: Vec<_> = outcomes.into_iter().zip(0..).collect();
    numbered.sort_unstable();
    let mut distinct = Vec::new();
    for (outcome, number) in numbered {
        if distinct.last() != Some(&outcome) {
            distinct.push(outcome);
        }
        places[number] = distinct.len() as i64 - 1;
    }
    (distinct.into(), places)
}

impl Joint {
    /// From outcomes and their relative weights.
    ///
    /// # Errors
    /// If a weight is negative, or none is positive.
    pub fn new<W: Into<Fraction>>(
        weights: impl IntoIterator<Item = (Vec<i64>, W)>,
    ) -> Result<Self> {
        let (outcomes, weights): (Vec<_>, Vec<Fraction>) = weights
            .into_iter()
            .map(|(outcome, weight)| (outcome, weight.into()))
            .unzip();
        if let Some(place) = weights.iter().position(|weight| *weight < Fraction::ZERO) {
            return Err(Error::argument(format!(
                "the weight of outcome {:?} is negative",
                outcomes[place]
            )));
        }
        Self::from_dist(&Dist::new((0..).zip(weights))?, |place| {
            outcomes[place as usize].clone()
        })
    }

    /// The outcome that is certain.
    pub fn constant(outcome: Vec<i64>) -> Self {
        Self::of([outcome].into(), Dist::constant(0))
    }

    /// What `outcome_of` makes of each outcome of `dist`.
    ///
    /// # Errors
    /// If the table would pass a limit.
    pub fn from_dist(dist: &Dist, mut outcome_of: impl FnMut(i64) -> Vec<i64>) -> Result<Self> {
        let (meter, mut bytes) = (Meter::new(dist.limits()), 0);
        let mut outcomes = Vec::new();
        for outcome in dist.outcomes().map(&mut outcome_of) {
            bytes += 100 + 8 * outcome.len() as u64;
            meter.check_memory(bytes)?;
            meter.spend(200)?;
            outcomes.push(outcome);
        }
        let (outcomes, places) = placed(outcomes);
        let mut places = places.into_iter();
        Ok(Self::of(
            outcomes,
            dist.map(|_| places.next().unwrap_or_default())?,
        ))
    }

    fn of(outcomes: Arc<[Vec<i64>]>, places: Dist) -> Self {
        Self {
            version: Version,
            outcomes,
            places,
        }
    }

    /// There must be weights, and all positive.
    pub(super) fn from_weights(
        weights: Vec<(Vec<i64>, UBig)>,
        truncated: Fraction,
        limits: &Limits,
    ) -> Self {
        let (outcomes, weights): (Vec<_>, Vec<_>) = weights.into_iter().unzip();
        let (outcomes, places) = placed(outcomes);
        let table =
            Table::from_weights(places.into_iter().zip(weights)).expect("some outcome is possible");
        Self::of(
            outcomes,
            Dist::from_table(table.with_truncated(truncated), limits),
        )
    }

    /// The same table, with other limits on what is computed from it.
    #[must_use]
    pub fn with_limits(&self, limits: &Limits) -> Self {
        Self::of(self.outcomes.clone(), self.places.with_limits(limits))
    }

    /// The limits on what is computed from it.
    pub fn limits(&self) -> &Limits {
        self.places.limits()
    }

    /// Each possible outcome, in dictionary order.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = &[i64]> + Clone {
        self.outcomes.iter().map(Vec::as_slice)
    }

    pub(crate) fn outcome(&self, place: i64) -> &[i64] {
        &self.outcomes[place as usize]
    }

    /// The length of the longest outcome.
    pub fn parts(&self) -> usize {
        self.outcomes().map(<[i64]>::len).max().unwrap_or(0)
    }

    /// The chance of exactly this outcome.
    pub fn prob(&self, outcome: &[i64]) -> Fraction {
        let place = self
            .outcomes
            .binary_search_by(|own| own.as_slice().cmp(outcome));
        place.map_or(Fraction::ZERO, |place| self.places.prob(place as i64))
    }

    /// The chance that `condition` holds.
    ///
    /// # Errors
    /// If the work would pass a limit.
    pub fn chance(&self, mut condition: impl FnMut(&[i64]) -> bool) -> Result<Fraction> {
        Ok(self.dist_of(|outcome| condition(outcome).into())?.prob(1))
    }

    /// Each possible outcome with its chance.
    ///
    /// # Errors
    /// If the list would pass a limit.
    pub fn items(&self) -> Result<Vec<(&[i64], Fraction)>> {
        let items = self.places.items()?.into_iter();
        Ok(items
            .map(|(place, chance)| (self.outcome(place), chance))
            .collect())
    }

    /// As [`Dist::truncated`].
    pub fn truncated(&self) -> Fraction {
        self.places.truncated()
    }

    /// As [`Dist::never_ends`].
    pub fn never_ends(&self) -> Fraction {
        self.places.never_ends()
    }

    /// The distribution of one part, counted from 0.
    ///
    /// # Errors
    /// If no outcome has that part.
    pub fn marginal(&self, part: usize) -> Result<Dist> {
        let parts = self.parts();
        if part >= parts.max(1) {
            return Err(Error::argument(format!(
                "there is no part {part}: the outcomes have {parts}, counted from 0"
            )));
        }
        self.dist_of(|outcome| part_of(outcome, part))
    }

    /// The distribution of a number that is worked out from the outcome.
    ///
    /// # Errors
    /// If the table would pass a limit.
    pub fn dist_of(&self, mut f: impl FnMut(&[i64]) -> i64) -> Result<Dist> {
        self.places.map(|place| f(self.outcome(place)))
    }

    /// The table of `f` of the outcome.
    ///
    /// # Errors
    /// If the table would pass a limit.
    pub fn map(&self, mut f: impl FnMut(&[i64]) -> Vec<i64>) -> Result<Self> {
        Self::from_dist(&self.places, |place| f(self.outcome(place)))
    }

    /// The table given that `condition` holds.
    ///
    /// # Errors
    /// If it never does.
    pub fn given(&self, mut condition: impl FnMut(&[i64]) -> bool) -> Result<Self> {
        let kept = self.places.given(|place| condition(self.outcome(place)))?;
        Self::from_dist(&kept, |place| self.outcome(place).to_vec())
    }

    /// Draws an outcome, and then from the table that `next` gives for it.
    ///
    /// # Errors
    /// Those of `next`, or if the table would pass a limit.
    pub fn and_then<E: From<Error>>(
        &self,
        mut next: impl FnMut(&[i64]) -> Result<Self, E>,
    ) -> Result<Self, E> {
        let meter = Meter::new(self.limits());
        let (mut tables, mut outcomes) = (Vec::new(), Vec::new());
        for outcome in self.outcomes() {
            let table = next(outcome)?;
            let each = 100 + 8 * (table.parts() as u64 + table.places.table.size().width());
            meter.spend(product([table.outcomes.len() as u64, 4 * each]))?;
            meter.check_memory(product([
                (outcomes.len() + table.outcomes.len()) as u64,
                each,
            ]))?;
            tables.push((outcomes.len(), table.places));
            outcomes.extend_from_slice(&table.outcomes);
        }
        let (outcomes, places) = placed(outcomes);
        let renumbered = |own: i64| {
            let (first, table) = &tables[own as usize];
            let own = table
                .table
                .relabel(|place| places[first + place as usize], &meter)?;
            Ok(Dist::from_table(own, self.limits()).with_never_ends(table.never_ends()))
        };
        Ok(Self::of(outcomes, self.places.and_then(renumbered)?))
    }
}

pub(crate) fn part_of(outcome: &[i64], part: usize) -> i64 {
    outcome.get(part).copied().unwrap_or(0)
}

impl std::fmt::Debug for Joint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.outcomes.len() {
            ..=24 => f
                .debug_map()
                .entries(self.outcomes().map(|outcome| (outcome, self.prob(outcome))))
                .finish(),
            count => write!(f, "Joint({count} outcomes)"),
        }
    }
}

impl<'de> Deserialize<'de> for Joint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Saved {
            #[serde(default, rename = "version")]
            _version: Version,
            outcomes: Vec<Vec<i64>>,
            places: Dist,
        }
        let Saved {
            outcomes, places, ..
        } = Saved::deserialize(deserializer)?;
        if !outcomes.is_sorted_by(|a, b| a < b) || !places.outcomes().eq(0..outcomes.len() as i64) {
            return Err(de::Error::custom(
                "the outcomes must ascend, and each needs a weight",
            ));
        }
        Ok(Self::of(outcomes.into(), places))
    }
}
