//! A process that runs until it ends.

use super::joint::Joint;
use super::process::{CALLBACK_WORK, Row, States};
use crate::limits::Meter;
use crate::{Error, Limits, Result};

/// Where a process ends. `step` gives the table of next states, or `None` at an end.
///
/// The process may loop. If it may never end, the table is given that it does, and
/// [`Joint::never_ends`] has the chance that it does not.
///
/// ```
/// use dice_core::pools::{Joint, chain};
///
/// // A gambler with 1 coin bets one at a time until ruined or holding 4.
/// let step = |state: &[i64]| match state[0] {
///     0 | 4 => Ok(None),
///     coins => Joint::new([(vec![coins - 1], 1), (vec![coins + 1], 1)]).map(Some),
/// };
/// let end = chain(vec![1], step)?;
/// assert_eq!(end.prob(&[4]).to_string(), "1/4");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// Those of `step`; if the process can never end; or if it has more states than the limits allow.
pub fn chain<E: From<Error>>(
    start: Vec<i64>,
    step: impl FnMut(&[i64]) -> Result<Option<Joint>, E>,
) -> Result<Joint, E> {
    chain_with(start, step, &Limits::default())
}

/// [`chain`] under other limits.
///
/// # Errors
/// Those of [`chain`].
pub fn chain_with<E: From<Error>>(
    start: Vec<i64>,
    mut step: impl FnMut(&[i64]) -> Result<Option<Joint>, E>,
    limits: &Limits,
) -> Result<Joint, E> {
    let meter = Meter::new(limits);
    let (mut states, mut rows, mut truncated) = (States::new(start), Vec::new(), Vec::new());
    while let Some(state) = states.all.get_index(rows.len()) {
        meter.spend(CALLBACK_WORK)?;
        let next = step(state)?;
        truncated.extend(next.as_ref().map(|next| (rows.len(), next.truncated())));
        rows.push(next.map_or(Ok(Row::new()), |next| states.row(&next, &meter))?);
    }
    Ok(states.ends(rows, truncated, &meter)?)
}
