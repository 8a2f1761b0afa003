//! Joint tables, and processes that draw from one table after another.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use dice_core::Saved;
use dice_core::pools::{Joint, chain_with};

use crate::boundary::{dice_str, give_json, give_new, give_text, give_view, need, slice, wraps};
use crate::dist::dice_dist;
use crate::fraction::dice_fraction;
use crate::limits::restored;
use crate::limits::{dice_limits, or_default};
use crate::status::{DICE_ERROR_CANCELLED, Failure, Result, dice_status};

/// The exact distribution of several integers together.
pub struct dice_joint(Joint);

wraps!(dice_joint: Joint);

/// What a callback returned.
pub fn proceed(is_well: bool) -> Result<()> {
    is_well
        .then_some(())
        .ok_or_else(|| Failure::Boundary(DICE_ERROR_CANCELLED, "a callback returned false".into()))
}

type Next = extern "C" fn(*mut c_void, *const i64, usize, *mut Option<Box<dice_joint>>) -> bool;

fn ask(next: Next, user: *mut c_void, outcome: &[i64]) -> Result<Option<Joint>> {
    let mut table = None;
    proceed(next(user, outcome.as_ptr(), outcome.len(), &raw mut table))?;
    Ok(table.map(|table| table.0))
}

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_free(handle: Option<Box<dice_joint>>) {
    drop(handle);
}

/// From a JSON list of outcomes with their relative weights, such as [[[1,0],2],[[0,1],"1/2"]].
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_new(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || {
        let weights: Vec<(Vec<i64>, dice_core::Fraction)> = json.json()?;
        Ok(Joint::new(weights)?.with_limits(&or_default(limits)))
    })
}

/// The outcome of `parts` integers that is certain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_joint_constant(
    outcome: *const i64,
    parts: usize,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `parts` of them.
        Ok(Joint::constant(unsafe { slice(outcome, parts)? }.to_vec()))
    })
}

/// A distribution as a table of one part.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_from_dist(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || {
        Ok(Joint::from_dist(&need(dist)?.0, |outcome| vec![outcome])?)
    })
}

/// The chance of exactly this outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_joint_prob(
    joint: Option<&dice_joint>,
    outcome: *const i64,
    parts: usize,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `parts` of them.
        Ok(need(joint)?.0.prob(unsafe { slice(outcome, parts)? }))
    })
}

/// A list of [outcome, chance].
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_items_json(
    joint: Option<&dice_joint>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(joint)?.0.items()?))
}

/// The chance that the cap on explosions stopped some die.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_truncated(
    joint: Option<&dice_joint>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(joint)?.0.truncated()))
}

/// For the table of dice_chain(), the chance that the process never ends.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_never_ends(
    joint: Option<&dice_joint>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(joint)?.0.never_ends()))
}

/// The distribution of one part, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_marginal(
    joint: Option<&dice_joint>,
    part: usize,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(joint)?.0.marginal(part)?))
}

/// The distribution of the number that `callback` makes of each outcome.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_dist_of(
    joint: Option<&dice_joint>,
    callback: Option<extern "C" fn(user: *mut c_void, outcome: *const i64, parts: usize) -> i64>,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || {
        let callback = need(callback)?;
        Ok(need(joint)?
            .0
            .dist_of(|outcome| callback(user, outcome.as_ptr(), outcome.len()))?)
    })
}

/// The table given that `callback` accepts the outcome.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_given(
    joint: Option<&dice_joint>,
    callback: Option<extern "C" fn(user: *mut c_void, outcome: *const i64, parts: usize) -> bool>,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || {
        let callback = need(callback)?;
        Ok(need(joint)?
            .0
            .given(|outcome| callback(user, outcome.as_ptr(), outcome.len()))?)
    })
}

/// The sum of independent outcomes, part by part.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_plus(
    joint: Option<&dice_joint>,
    other: Option<&dice_joint>,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || Ok(need(joint)?.0.plus(&need(other)?.0)?))
}

/// The sum of `count` rolls.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_repeat(
    joint: Option<&dice_joint>,
    count: u32,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || Ok(need(joint)?.0.repeat(count)?))
}

/// Draws an outcome, and then from the new handle that `next` puts in `*table`, which the library
/// releases. With dice_joint_constant() this maps outcomes. Return false to cancel.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_and_then(
    joint: Option<&dice_joint>,
    next: Option<
        extern "C" fn(
            user: *mut c_void,
            outcome: *const i64,
            parts: usize,
            table: *mut Option<Box<dice_joint>>,
        ) -> bool,
    >,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || {
        let next = need(next)?;
        need(joint)?
            .0
            .and_then(|outcome| need(ask(next, user, outcome)?))
    })
}

/// Where a process ends. `step` is as in dice_joint_and_then(), and leaves `*table` NULL at an end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_chain(
    start: *const i64,
    parts: usize,
    step: Option<
        extern "C" fn(
            user: *mut c_void,
            outcome: *const i64,
            parts: usize,
            table: *mut Option<Box<dice_joint>>,
        ) -> bool,
    >,
    user: *mut c_void,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `parts` of them.
        let (start, step) = (unsafe { slice(start, parts)? }, need(step)?);
        chain_with(
            start.to_vec(),
            |state| ask(step, user, state),
            &or_default(limits),
        )
    })
}

/// The table in the `form` "text", "html" or "json".
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_view(
    joint: Option<&dice_joint>,
    form: dice_str,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_view(out, joint.map(|joint| &joint.0), form)
}

/// The table as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_save(
    joint: Option<&dice_joint>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(joint)?.0.save()?))
}

/// The inverse of dice_joint_save(), held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_joint_restore_with(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_joint>>>,
) -> dice_status {
    give_new(out, || restored::<Joint>(json, limits))
}
