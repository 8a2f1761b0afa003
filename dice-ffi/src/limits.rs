//! Limits, progress and cancelling.

use std::ffi::c_void;

use std::ops::ControlFlow;

use dice_core::{Limits, Saved, request};

use crate::boundary::{User, need};
use crate::status::Result;

pub fn or_default(limits: Option<&Limits>) -> Limits {
    limits.cloned().unwrap_or_default()
}

pub fn restored<T: Saved>(json: &str, limits: Option<&Limits>) -> Result<T> {
    Ok(request::restored(json, limits, &Limits::default())?)
}

handles! {
    /// Bounds on the size of a job, and a callback to watch or cancel it. Whatever is made under them
    /// keeps a copy.
    dice_limits = Limits, dice_limits_free;
}

exports! {
    /// The defaults: about 2 GB and a minute of work.
    fn dice_limits_new() -> Limits { Limits::default() }
    /// The preset for text from strangers.
    fn dice_limits_new_untrusted() -> Limits { Limits::untrusted() }
    /// Changes the bound "text", "nesting", "dice", "sides", "draws", "memory", "states", "work" or
    /// "threads".
    fn dice_limits_set(limits: &mut Limits, name: &str, value: u64) {
        *limits = limits.clone().with(name.parse()?, value);
    }
    /// The value of a bound.
    fn dice_limits_get(limits: &Limits, name: &str) -> u64 { limits.get(name.parse()?) }
    /// Has `callback` called now and then during long work, with the work done and the estimate of the
    /// whole. If it returns false, the job ends with DICE_ERROR_CANCELLED. `user` must outlive all that is
    /// made under these limits.
    fn dice_limits_set_progress(
        limits: &mut Limits,
        callback: Option<extern "C" fn(user: *mut c_void, done: u64, expected: u64) -> bool>,
        user: *mut c_void,
    ) {
        let (limits, callback, user) = (limits, need(callback)?, User(user));
        *limits = limits.clone().with_progress(move |progress| {
            let User(user) = &user;
            match callback(*user, progress.done(), progress.expected()) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
    }
}
