//! Limits, progress and cancelling.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use std::ops::ControlFlow;

use dice_core::{Limits, Saved, request};

use crate::boundary::{User, dice_str, give, give_new, need, wraps};
use crate::status::{Result, dice_status, guard};

/// Bounds on the size of a job, and a callback to watch or cancel it. Whatever is made under them
/// keeps a copy.
pub struct dice_limits(pub Limits);

wraps!(dice_limits: Limits);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_limits_free(handle: Option<Box<dice_limits>>) {
    drop(handle);
}

pub fn or_default(limits: Option<&dice_limits>) -> Limits {
    limits.map_or_else(Limits::default, |limits| limits.0.clone())
}

pub fn restored<T: Saved>(json: dice_str, limits: Option<&dice_limits>) -> Result<T> {
    let limits = limits.map(|limits| &limits.0);
    Ok(request::restored(json.read()?, limits, &Limits::default())?)
}

/// The defaults: about 2 GB and a minute of work.
#[unsafe(no_mangle)]
pub extern "C" fn dice_limits_new(out: Option<&mut MaybeUninit<Box<dice_limits>>>) -> dice_status {
    give_new(out, || Ok(Limits::default()))
}

/// The preset for text from strangers.
#[unsafe(no_mangle)]
pub extern "C" fn dice_limits_new_untrusted(
    out: Option<&mut MaybeUninit<Box<dice_limits>>>,
) -> dice_status {
    give_new(out, || Ok(Limits::untrusted()))
}

/// Changes the bound "text", "nesting", "dice", "sides", "draws", "memory", "states", "work" or
/// "threads".
#[unsafe(no_mangle)]
pub extern "C" fn dice_limits_set(
    limits: Option<&mut dice_limits>,
    name: dice_str,
    value: u64,
) -> dice_status {
    guard(|| {
        let limits = &mut need(limits)?.0;
        *limits = limits.clone().with(name.read()?.parse()?, value);
        Ok(())
    })
}

/// The value of a bound.
#[unsafe(no_mangle)]
pub extern "C" fn dice_limits_get(
    limits: Option<&dice_limits>,
    name: dice_str,
    out: Option<&mut MaybeUninit<u64>>,
) -> dice_status {
    give(out, || Ok(need(limits)?.0.get(name.read()?.parse()?)))
}

/// Has `callback` called now and then during long work, with the work done and the estimate of the
/// whole. If it returns false, the job ends with DICE_ERROR_CANCELLED. `user` must outlive all that is
/// made under these limits.
#[unsafe(no_mangle)]
pub extern "C" fn dice_limits_set_progress(
    limits: Option<&mut dice_limits>,
    callback: Option<extern "C" fn(user: *mut c_void, done: u64, expected: u64) -> bool>,
    user: *mut c_void,
) -> dice_status {
    guard(|| {
        let (limits, callback, user) = (&mut need(limits)?.0, need(callback)?, User(user));
        *limits = limits.clone().with_progress(move |progress| {
            let User(user) = &user;
            match callback(*user, progress.done(), progress.expected()) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        Ok(())
    })
}
