//! A measure as a fold over the faces.

use std::hash::Hash;

use super::joint::Joint;
use super::plan::{Plan, Registers};
use super::pool::{End, Pool};
use super::source::Source;
use super::walk::{Walker, walk};
use crate::distribution::either;
use crate::limits::Meter;
use crate::{Error, Fraction, Limits, Result};

/// A measure of your own. It sees each face that any of the dice has, from the lowest, with how
/// many dice of each pool show it.
///
/// Rolls that reach equal states go on as one, so keep in the state only what the result needs.
/// The same arguments must give the same state.
///
/// ```
/// use dice_core::pools::{Evaluator, Pool, evaluate};
/// use dice_core::{Error, Limits, Result};
///
/// /// Successes on 6 or more, and two more for each pair of tens.
/// struct Vampire;
///
/// impl Evaluator for Vampire {
///     type State = u64;
///     type Error = Error;
///
///     fn start(&self) -> u64 {
///         0
///     }
///
///     fn step(&mut self, so_far: &u64, face: i64, counts: &[u64]) -> Result<u64> {
///         Ok(so_far + match face {
///             10 => counts[0] + counts[0] / 2 * 2,
///             6.. => counts[0],
///             _ => 0,
///         })
///     }
///
///     fn finish(&mut self, successes: &u64) -> Result<Vec<i64>> {
///         Ok(vec![*successes as i64])
///     }
/// }
///
/// let odds = evaluate(&mut Vampire, &[Pool::parse("2d10")?])?;
/// assert_eq!(odds.prob(&[4]).to_string(), "1/100");
/// # Ok::<(), Error>(())
/// ```
pub trait Evaluator {
    /// What is remembered of the faces so far.
    type State: Clone + Eq + Hash;
    /// A failure of your own, which [`evaluate`] passes through.
    type Error: From<Error>;

    /// The state before any face.
    fn start(&self) -> Self::State;

    /// Whether it sees the faces from the highest instead.
    fn is_highest_first(&self) -> bool {
        false
    }

    /// The state after `face`, which `counts` dice of each pool show.
    ///
    /// # Errors
    /// Any error ends the job.
    fn step(
        &mut self,
        state: &Self::State,
        face: i64,
        counts: &[u64],
    ) -> Result<Self::State, Self::Error>;

    /// The outcome of a state after the last face.
    ///
    /// # Errors
    /// Any error ends the job.
    fn finish(&mut self, state: &Self::State) -> Result<Vec<i64>, Self::Error>;
}

/// What the walk may assume of an evaluator.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    pub step_work: u64,
    pub state_bytes: u64,
    /// Whether faces that no die shows never change the outcome.
    pub ignores_absent_faces: bool,
}

impl Profile {
    /// Allows for a callback into an interpreter.
    const UNKNOWN: Self = Self {
        step_work: 1000,
        state_bytes: 250,
        ignores_absent_faces: false,
    };
}

/// An evaluator behind the steps of its pools.
struct Piped<'a, E> {
    plan: &'a Plan,
    evaluator: &'a mut E,
    profile: Profile,
}

impl<E: Evaluator> Walker for Piped<'_, E> {
    type State = (Registers, E::State);
    type Error = E::Error;

    fn work(&self) -> u64 {
        self.plan.work() + self.profile.step_work
    }

    fn bytes(&self) -> u64 {
        self.profile.state_bytes
    }

    fn step(
        &mut self,
        (registers, state): &Self::State,
        face: i64,
        inputs: &[u64],
    ) -> Result<Option<Self::State>, E::Error> {
        if self.plan.passes_inputs_on() {
            return Ok(Some((
                Registers::new(),
                self.evaluator.step(state, face, inputs)?,
            )));
        }
        let mut registers = Registers::from_slice(registers);
        let Some(counts) = self.plan.step(&mut registers, face, inputs) else {
            return Ok(None);
        };
        Ok(Some((
            registers,
            self.evaluator.step(state, face, &counts)?,
        )))
    }

    fn is_settled(&self, (registers, _): &Self::State) -> bool {
        self.profile.ignores_absent_faces && self.plan.is_spent(registers)
    }
}

pub(super) fn run<E: Evaluator>(
    plan: &Plan,
    evaluator: &mut E,
    profile: Profile,
    meter: &Meter,
) -> Result<Joint, E::Error> {
    let starts = plan
        .starts(meter)?
        .into_iter()
        .map(|start| (start, evaluator.start()))
        .collect();
    let ends = walk(
        plan,
        starts,
        &mut Piped {
            plan,
            evaluator,
            profile,
        },
        meter,
    )?;
    let mut weights = Vec::with_capacity(ends.len());
    for ((registers, state), weight) in ends {
        if plan.is_true(&registers) && !weight.is_zero() {
            meter.spend(profile.step_work)?;
            weights.push((evaluator.finish(&state)?, weight));
        }
    }
    let any = |of: fn(&Source) -> &Fraction| {
        plan.sources
            .iter()
            .fold(Fraction::ZERO, |any, source| either(&any, of(source)))
    };
    let mut table = Joint::from_weights(weights, any(|source| &source.truncated), meter.limits());
    table.places = table
        .places
        .with_never_ends(any(|source| &source.never_ends));
    Ok(table)
}

/// The odds of an [`Evaluator`], which has the example, on these pools, under the limits of the first.
///
/// # Errors
/// The evaluator's own, or if the job would pass a limit.
pub fn evaluate<E: Evaluator>(evaluator: &mut E, pools: &[Pool]) -> Result<Joint, E::Error> {
    let limits = pools.first().map(Pool::limits).cloned().unwrap_or_default();
    evaluate_with(evaluator, pools, &limits)
}

/// [`evaluate`] under other limits.
///
/// # Errors
/// Those of [`evaluate`].
pub fn evaluate_with<E: Evaluator>(
    evaluator: &mut E,
    pools: &[Pool],
    limits: &Limits,
) -> Result<Joint, E::Error> {
    if pools.is_empty() {
        return Err(Error::argument("there is no pool to measure").into());
    }
    let meter = Meter::new(limits);
    let from = if evaluator.is_highest_first() {
        End::Highest
    } else {
        End::Lowest
    };
    run(
        &Plan::new(pools, Some(from), &meter)?,
        evaluator,
        Profile::UNKNOWN,
        &meter,
    )
}

/// [`evaluate`] for an evaluator that is given as closures.
///
/// ```
/// use dice_core::pools::{Pool, fold};
///
/// let pairs = fold(&[Pool::parse("4d6")?], 0, |pairs, _, counts| pairs + counts[0] as i64 / 2, |&pairs| vec![pairs])?;
/// assert_eq!(pairs.prob(&[0]).to_string(), "5/18");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// If the job would pass a limit.
pub fn fold<S: Clone + Eq + Hash>(
    pools: &[Pool],
    start: S,
    step: impl FnMut(&S, i64, &[u64]) -> S,
    finish: impl FnMut(&S) -> Vec<i64>,
) -> Result<Joint> {
    let mut closures = Closures {
        start,
        step,
        finish,
    };
    evaluate(&mut closures, pools)
}

struct Closures<S, Step, Finish> {
    start: S,
    step: Step,
    finish: Finish,
}

impl<S, Step, Finish> Evaluator for Closures<S, Step, Finish>
where
    S: Clone + Eq + Hash,
    Step: FnMut(&S, i64, &[u64]) -> S,
    Finish: FnMut(&S) -> Vec<i64>,
{
    type State = S;
    type Error = Error;

    fn start(&self) -> S {
        self.start.clone()
    }

    fn step(&mut self, state: &S, face: i64, counts: &[u64]) -> Result<S> {
        Ok((self.step)(state, face, counts))
    }

    fn finish(&mut self, state: &S) -> Result<Vec<i64>> {
        Ok((self.finish)(state))
    }
}
