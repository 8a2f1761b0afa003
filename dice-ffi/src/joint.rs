//! Joint tables, and processes that draw from one table after another.

use std::ffi::c_void;

use dice_core::Saved;
use dice_core::pools::{Joint, chain_with};
use dice_core::request::show;
use dice_core::{Dist, Fraction, Limits};

use crate::boundary::{dice_str, need, slice, to_json};
use crate::limits::{or_default, restored};
use crate::status::{DICE_ERROR_CANCELLED, Failure, Result};

/// What a callback returned.
pub fn proceed(is_well: bool) -> Result<()> {
    is_well
        .then_some(())
        .ok_or_else(|| Failure::Boundary(DICE_ERROR_CANCELLED, "a callback returned false".into()))
}

type Next = extern "C" fn(*mut c_void, *const i64, usize, *mut Option<Box<Joint>>) -> bool;

fn ask(next: Next, user: *mut c_void, outcome: &[i64]) -> Result<Option<Joint>> {
    let mut table = None;
    proceed(next(user, outcome.as_ptr(), outcome.len(), &raw mut table))?;
    Ok(table.map(|table| *table))
}

handles! {
    /// The exact distribution of several integers together.
    dice_joint = Joint, dice_joint_free;
}

exports! {
    /// From a JSON list of outcomes with their relative weights, such as [[[1,0],2],[[0,1],"1/2"]].
    fn dice_joint_new(json: dice_str, limits: Option<&Limits>) -> Joint {
        let weights: Vec<(Vec<i64>, dice_core::Fraction)> = json.json()?;
        Joint::new(weights)?.with_limits(&or_default(limits))
    }
    /// The outcome of `parts` integers that is certain.
    fn dice_joint_constant(outcome: *const i64, parts: usize) -> Joint {
        // SAFETY: the caller gives `parts` of them.

        Joint::constant(unsafe { slice(outcome, parts)? }.to_vec())
    }
    /// A distribution as a table of one part.
    fn dice_joint_from_dist(dist: &Dist) -> Joint {
        Joint::from_dist(dist, |outcome| vec![outcome])?
    }
    /// The chance of exactly this outcome.
    fn dice_joint_prob(joint: &Joint, outcome: *const i64, parts: usize) -> Fraction {
        // SAFETY: the caller gives `parts` of them.

        joint.prob(unsafe { slice(outcome, parts)? })
    }
    /// A list of [outcome, chance].
    fn dice_joint_items_json(joint: &Joint) -> String { to_json(joint.items()?)? }
    /// The chance that the cap on explosions stopped some die.
    fn dice_joint_truncated(joint: &Joint) -> Fraction { joint.truncated() }
    /// For the table of dice_chain(), the chance that the process never ends.
    fn dice_joint_never_ends(joint: &Joint) -> Fraction { joint.never_ends() }
    /// The distribution of one part, counted from 0.
    fn dice_joint_marginal(joint: &Joint, part: usize) -> Dist { joint.marginal(part)? }
    /// The distribution of the number that `callback` makes of each outcome.
    fn dice_joint_dist_of(
        joint: &Joint,
        callback: Option<
            extern "C" fn(user: *mut c_void, outcome: *const i64, parts: usize) -> i64,
        >,
        user: *mut c_void,
    ) -> Dist {
        let callback = need(callback)?;
        joint.dist_of(|outcome| callback(user, outcome.as_ptr(), outcome.len()))?
    }
    /// The table given that `callback` accepts the outcome.
    fn dice_joint_given(
        joint: &Joint,
        callback: Option<
            extern "C" fn(user: *mut c_void, outcome: *const i64, parts: usize) -> bool,
        >,
        user: *mut c_void,
    ) -> Joint {
        let callback = need(callback)?;
        joint.given(|outcome| callback(user, outcome.as_ptr(), outcome.len()))?
    }
    /// The sum of independent outcomes, part by part.
    fn dice_joint_plus(joint: &Joint, other: &Joint) -> Joint { joint.plus(other)? }
    /// The sum of `count` rolls.
    fn dice_joint_repeat(joint: &Joint, count: u32) -> Joint { joint.repeat(count)? }
    /// Draws an outcome, and then from the new handle that `next` puts in `*table`, which the library
    /// releases. With dice_joint_constant() this maps outcomes. Return false to cancel.
    fn dice_joint_and_then(
        joint: &Joint,
        next: Option<
            extern "C" fn(
                user: *mut c_void,
                outcome: *const i64,
                parts: usize,
                table: *mut Option<Box<Joint>>,
            ) -> bool,
        >,
        user: *mut c_void,
    ) -> Joint {
        let next = need(next)?;
        joint.and_then(|outcome| need(ask(next, user, outcome)?))?
    }
    /// Where a process ends. `step` is as in dice_joint_and_then(), and leaves `*table` NULL at an end.
    fn dice_chain(
        start: *const i64,
        parts: usize,
        step: Option<
            extern "C" fn(
                user: *mut c_void,
                outcome: *const i64,
                parts: usize,
                table: *mut Option<Box<Joint>>,
            ) -> bool,
        >,
        user: *mut c_void,
        limits: Option<&Limits>,
    ) -> Joint {
        // SAFETY: the caller gives `parts` of them.
        let (start, step) = (unsafe { slice(start, parts)? }, need(step)?);
        chain_with(
            start.to_vec(),
            |state| ask(step, user, state),
            &or_default(limits),
        )?
    }
    /// The table in the `form` "text", "html" or "json".
    fn dice_joint_view(joint: &Joint, form: &str) -> String { show(joint, form.parse()?)? }
    /// The table as JSON, which every later release can restore.
    fn dice_joint_save(joint: &Joint) -> String { joint.save()? }
    /// The inverse of dice_joint_save(), held to `limits` too, which may be NULL.
    fn dice_joint_restore_with(json: &str, limits: Option<&Limits>) -> Joint {
        restored(json, limits)?
    }
}
