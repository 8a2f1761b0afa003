//! The built-in measures, which are data.

use std::ops::Range;
use std::sync::LazyLock;

use smallvec::SmallVec;

use super::evaluator::{Evaluator, Profile, run};
use super::formula::{Operation, value};
use super::joint::Joint;
use super::plan::Plan;
use super::pool::{End, Pool, Step};
use crate::distribution::{Ranks, Table};
use crate::limits::{Limit, Meter};
use crate::{Dist, Error, Limits, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Sum,
    Size,
    LargestSet,
    LongestStraight,
    Sets,
}

/// Something to read off a [`Pool`]. [`odds`] gives the table of several at once.
///
/// ```
/// let straight = dice_core::pools::Pool::parse("5d6")?.longest_straight();
/// assert_eq!(straight.dist()?.prob(5).to_string(), "5/162");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Measure {
    pub(super) readings: Vec<(Pool, Kind)>,
    /// What is made of those.
    pub(super) formula: Vec<Operation>,
}

impl Pool {
    fn measure(&self, kind: Kind) -> Measure {
        Measure {
            readings: vec![(self.clone(), kind)],
            formula: vec![Operation::Reading],
        }
    }

    /// The sum of the faces.
    pub fn sum(&self) -> Measure {
        self.measure(Kind::Sum)
    }

    /// The number of dice.
    pub fn size(&self) -> Measure {
        self.measure(Kind::Size)
    }

    /// The most dice that show one face.
    pub fn largest_set(&self) -> Measure {
        self.measure(Kind::LargestSet)
    }

    /// The length of the longest run of consecutive faces.
    pub fn longest_straight(&self) -> Measure {
        self.measure(Kind::LongestStraight)
    }

    /// The sizes of all groups of two or more like faces, largest first.
    /// Where another measure follows it in an outcome, zeros fill it to a fixed length.
    pub fn sets(&self) -> Measure {
        self.measure(Kind::Sets)
    }

    /// With both pools sorted and paired from the top, the pairs in which this one is higher.
    /// A die with no partner counts for nothing.
    pub fn wins(&self, other: &Self) -> Measure {
        self.then(other, |own, other| Step::Beaten(own, other, false))
            .size()
    }

    /// As [`wins`](Self::wins), where this pool takes the ties too.
    pub fn wins_or_ties(&self, other: &Self) -> Measure {
        self.then(other, |own, other| Step::Beaten(own, other, true))
            .size()
    }
}

impl Measure {
    /// Whether it is one number, as all but [`Pool::sets`] are.
    pub fn is_number(&self) -> bool {
        self.readings.iter().all(|(_, kind)| *kind != Kind::Sets)
    }

    /// The limits of its first pool.
    pub fn limits(&self) -> &Limits {
        static USUAL: LazyLock<Limits> = LazyLock::new(Limits::default);
        self.readings
            .first()
            .map_or(&USUAL, |(pool, _)| pool.limits())
    }

    fn check(&self) -> Result<()> {
        if !self.is_number() && self.formula.len() > 1 {
            return Err(Error::argument(
                "the sets are a list of numbers, and take no arithmetic",
            ));
        }
        if self
            .readings
            .iter()
            .any(|(pool, kind)| *kind == Kind::Sum && pool.names().is_some())
        {
            return Err(Error::argument("named cards have no sum")
                .with_hint("count some with `only` and `size`, or score them in a fold"));
        }
        Ok(())
    }

    /// Its distribution.
    ///
    /// # Errors
    /// If it is not one number, or the job would pass a limit.
    pub fn dist(&self) -> Result<Dist> {
        self.dist_with(self.limits())
    }

    /// [`dist`](Self::dist) under other limits.
    ///
    /// # Errors
    /// As `dist`.
    pub fn dist_with(&self, limits: &Limits) -> Result<Dist> {
        self.check()?;
        if !self.is_number() {
            return Err(
                Error::argument("the sets are a list of numbers").with_hint("ask for their `odds`")
            );
        }
        match self.by_kernel(&Meter::new(limits))? {
            Some(table) => Ok(Dist::from_table(table, limits)),
            None => odds_with(std::slice::from_ref(self), limits)?.marginal(0),
        }
    }

    /// The sum or count of like dice after one keep or filter, for which there are faster ways.
    fn by_kernel(&self, meter: &Meter) -> Result<Option<Table>> {
        let ([(pool, kind)], 1) = (&self.readings[..], self.formula.len()) else {
            return Ok(None);
        };
        let steps = &pool.steps;
        let (Step::Roll(source), ..=2) = (&steps[0], steps.len()) else {
            return Ok(None);
        };
        let (die, count) = (source.faces(), source.count);
        meter.limits().check(Limit::Dice, count)?;
        let table = match (kind, steps.get_index(1)) {
            _ if source.is_dealt()
                || source.sizes.is_some()
                || !source.never_ends.is_zero()
                || count == 0 =>
            {
                return Ok(None);
            }
            (Kind::Sum, None) => die.repeat(count, meter)?,
            (Kind::Sum, Some(&Step::Keep(_, end, kept @ 1..))) => {
                let take = kept.min(count);
                let skip = if end == End::Highest { 0 } else { count - take };
                die.keep(count, Ranks { skip, take }, meter)?
            }
            (Kind::Sum | Kind::Size, Some(Step::Only(_, faces))) => {
                let worth = |face| if *kind == Kind::Sum { face } else { 1 };
                let scored = die.relabel(
                    |face| {
                        if faces.contains(&face) {
                            worth(face)
                        } else {
                            0
                        }
                    },
                    meter,
                )?;
                scored.repeat(count, meter)?
            }
            _ => return Ok(None),
        };
        Ok(Some(table))
    }
}

/// The joint table of some measures, under the limits of the first. An outcome has their values in order.
///
/// ```
/// use dice_core::pools::{Pool, odds};
///
/// let roll = Pool::parse("2d6")?;
/// let table = odds(&[roll.sum(), roll.only([6]).size()])?;
/// assert_eq!(table.prob(&[7, 1]).to_string(), "1/18");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// If there is no measure, or the job would pass a limit.
pub fn odds(measures: &[Measure]) -> Result<Joint> {
    odds_with(
        measures,
        &measures
            .first()
            .map(Measure::limits)
            .cloned()
            .unwrap_or_default(),
    )
}

/// [`odds`] under other limits.
///
/// # Errors
/// As `odds`.
pub fn odds_with(measures: &[Measure], limits: &Limits) -> Result<Joint> {
    if measures.is_empty() {
        return Err(Error::argument("there is nothing to measure"));
    }
    let meter = Meter::new(limits);
    measures.iter().try_for_each(Measure::check)?;
    let readings = || measures.iter().flat_map(|measure| &measure.readings);
    let plan = Plan::new(readings().map(|(pool, _)| pool), None, &meter)?;
    let faces: u64 = plan
        .sources
        .iter()
        .map(|source| source.faces().len() as u64)
        .sum();
    let mut all = Measures {
        measures,
        parts: Vec::new(),
        len: 0,
    };
    for (output, &(_, kind)) in readings().enumerate() {
        let start = all.len;
        all.len += match kind {
            Kind::Sum | Kind::Size | Kind::LargestSet => 1,
            Kind::LongestStraight => 3,
            Kind::Sets => (plan.most(output) / 2).min(faces) as usize,
        };
        all.parts.push((kind, start..all.len));
    }
    let profile = Profile {
        step_work: 60 + 4 * all.len as u64,
        state_bytes: 100 + 8 * all.len as u64,
        ignores_absent_faces: true,
    };
    run(&plan, &mut all, profile, &meter)
}

/// Measures as one evaluator, which may take the faces from either end.
struct Measures<'a> {
    measures: &'a [Measure],
    /// Each of their readings, with its own numbers of the state.
    parts: Vec<(Kind, Range<usize>)>,
    len: usize,
}

impl Evaluator for Measures<'_> {
    type State = SmallVec<[i64; 10]>;
    type Error = Error;

    fn start(&self) -> Self::State {
        smallvec::smallvec![0; self.len]
    }

    fn step(&mut self, state: &Self::State, face: i64, counts: &[u64]) -> Result<Self::State> {
        let mut state = Self::State::from_slice(state);
        for ((kind, numbers), &count) in self.parts.iter().zip(counts) {
            let count = count as i64;
            match (kind, &mut state[numbers.clone()]) {
                (Kind::Sum, [sum]) => {
                    let exact = i128::from(*sum) + i128::from(face) * i128::from(count);
                    *sum = exact.try_into().map_err(|_| Error::overflow())?;
                }
                (Kind::Size, [size]) => *size += count,
                (Kind::LargestSet, [largest]) => *largest = count.max(*largest),
                (Kind::LongestStraight, [_, run, last]) if count == 0 => (*run, *last) = (0, 0),
                (Kind::LongestStraight, [longest, run, last]) => {
                    *run = if face.abs_diff(*last) == 1 {
                        *run + 1
                    } else {
                        1
                    };
                    (*longest, *last) = ((*run).max(*longest), face);
                }
                (Kind::Sets, sizes) if count >= 2 => {
                    let place = sizes.partition_point(|&size| size >= count);
                    if let Some(rest @ [_, ..]) = sizes.get_mut(place..) {
                        rest.rotate_right(1);
                        rest[0] = count;
                    }
                }
                _ => {}
            }
        }
        Ok(state)
    }

    fn finish(&mut self, state: &Self::State) -> Result<Vec<i64>> {
        let (mut outcome, mut parts) = (
            Vec::new(),
            self.parts
                .iter()
                .map(|(_, numbers)| &state[numbers.clone()]),
        );
        for (number, measure) in (1..).zip(self.measures) {
            if measure.is_number() {
                outcome.push(value(
                    &measure.formula,
                    &mut parts.by_ref().map(|numbers| numbers[0]),
                )?);
            } else {
                let is_last = number == self.measures.len();
                outcome.extend(
                    parts
                        .next()
                        .unwrap_or_default()
                        .iter()
                        .filter(|&&size| size > 0 || !is_last),
                );
            }
        }
        Ok(outcome)
    }
}
