//! Distributions.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use dice_core::{Dialect, Dist, Expr, Fraction, Saved, request};

use crate::boundary::{dice_str, fill, give, give_json, give_new, give_text, need, slice, wraps};
use crate::fraction::dice_fraction;
use crate::limits::restored;
use crate::limits::{dice_limits, or_default};
use crate::status::{Result, dice_status};

/// The exact distribution of an integer. Operands are always independent.
pub struct dice_dist(pub Dist);

wraps!(dice_dist: Dist);

/// Releases the handle.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_free(handle: Option<Box<dice_dist>>) {
    drop(handle);
}

/// The table of notation in the default dialect.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_new(
    text: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || {
        Ok(Expr::parse_with(text.read()?, Dialect::Default, &or_default(limits))?.dist()?)
    })
}

/// From `count` outcomes and their relative weights, each as text such as "2" or "1/3".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_dist_from_weights(
    outcomes: *const i64,
    weights: *const dice_str,
    count: usize,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `count` of each.
        let (outcomes, weights) = unsafe { (slice(outcomes, count)?, slice(weights, count)?) };
        Ok(
            Dist::new(outcomes.iter().copied().zip(fractions(weights)?))?
                .with_limits(&or_default(limits)),
        )
    })
}

/// One of `count` distributions, drawn by their relative weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_dist_mixture(
    parts: *const Option<&dice_dist>,
    weights: *const dice_str,
    count: usize,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || {
        // SAFETY: the caller gives `count` of each.
        let (parts, weights) = unsafe { (slice(parts, count)?, slice(weights, count)?) };
        let parts = parts
            .iter()
            .map(|part| Ok(need(*part)?.0.clone()))
            .collect::<Result<Vec<_>>>()?;
        Ok(Dist::mixture(fractions(weights)?.into_iter().zip(parts))?)
    })
}

fn fractions(texts: &[dice_str]) -> Result<Vec<Fraction>> {
    texts.iter().map(|text| Ok(text.read()?.parse()?)).collect()
}

/// The same table, with other limits on what is computed from it.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_with_limits(
    dist: Option<&dice_dist>,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.with_limits(&or_default(limits))))
}

/// The least outcome.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_min(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<i64>>,
) -> dice_status {
    give(out, || Ok(need(dist)?.0.min()))
}

/// The greatest outcome.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_max(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<i64>>,
) -> dice_status {
    give(out, || Ok(need(dist)?.0.max()))
}

/// The likeliest outcome; of several, the least.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_mode(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<i64>>,
) -> dice_status {
    give(out, || Ok(need(dist)?.0.mode()))
}

/// The mean.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_mean(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.mean()))
}

/// The variance.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_variance(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.variance()))
}

/// The chance that the cap on explosions stopped some die.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_truncated(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.truncated()))
}

/// A list of the likely slips in the notation that it came from.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_notes_json(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(dist)?.0.notes()))
}

/// For a table that comes from a chain, the chance that the process never ends.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_never_ends(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.never_ends()))
}

/// The standard deviation.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_stdev(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<f64>>,
) -> dice_status {
    give(out, || Ok(need(dist)?.0.stdev()))
}

/// The chance of exactly `outcome`.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_prob(
    dist: Option<&dice_dist>,
    outcome: i64,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.prob(outcome)))
}

/// The chance of `outcome` or more.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_at_least(
    dist: Option<&dice_dist>,
    outcome: i64,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.at_least(outcome)))
}

/// The chance of `outcome` or less.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_at_most(
    dist: Option<&dice_dist>,
    outcome: i64,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.at_most(outcome)))
}

/// The least outcome whose at_most reaches `share`, given as text such as "0.5".
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_quantile(
    dist: Option<&dice_dist>,
    share: dice_str,
    out: Option<&mut MaybeUninit<i64>>,
) -> dice_status {
    give(out, || {
        Ok(need(dist)?.0.quantile(&share.read()?.parse()?)?)
    })
}

/// Each possible outcome, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_dist_outcomes(
    dist: Option<&dice_dist>,
    buffer: *mut i64,
    capacity: usize,
    needed: Option<&mut MaybeUninit<usize>>,
) -> dice_status {
    // SAFETY: the header's convention on buffers.
    unsafe {
        fill(buffer, capacity, needed, || {
            Ok(request::outcomes(&need(dist)?.0)?.collect())
        })
    }
}

/// Each possible outcome with its chance, as [[outcome, "n/d"], ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_items_json(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(need(dist)?.0.items()?))
}

/// At most `bins` equal runs of outcomes, as [{low, high, chance}, ...].
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_histogram_json(
    dist: Option<&dice_dist>,
    bins: usize,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_json(out, || Ok(request::histogram(&need(dist)?.0, bins)?))
}

/// The sum of two.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_plus(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.plus(&need(other)?.0)?))
}

/// The difference of two.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_minus(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.minus(&need(other)?.0)?))
}

/// The product of two.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_times(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.times(&need(other)?.0)?))
}

/// The quotient of two, rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_div_floor(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.div_floor(&need(other)?.0)?))
}

/// The greater of two.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_highest(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.highest(&need(other)?.0)?))
}

/// The lesser of two.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_lowest(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.lowest(&need(other)?.0)?))
}

/// The chance that `dist` is strictly greater than `other`.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_beats(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<Box<dice_fraction>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.beats(&need(other)?.0)?))
}

/// Whether every outcome has the same chance in both.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_equal(
    dist: Option<&dice_dist>,
    other: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<bool>>,
) -> dice_status {
    give(out, || Ok(need(dist)?.0 == need(other)?.0))
}

/// Each outcome times `factor`.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_scale(
    dist: Option<&dice_dist>,
    factor: i64,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.scale(factor)?))
}

/// The sum of `count` rolls.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_repeat(
    dist: Option<&dice_dist>,
    count: u32,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.repeat(count)?))
}

/// The sum of the highest `keep` of `count` rolls.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_keep_highest(
    dist: Option<&dice_dist>,
    count: u32,
    keep: u32,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.keep_highest(count, keep)?))
}

/// The sum of the lowest `keep` of `count` rolls.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_keep_lowest(
    dist: Option<&dice_dist>,
    count: u32,
    keep: u32,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || Ok(need(dist)?.0.keep_lowest(count, keep)?))
}

/// The distribution of what `callback` makes of each outcome.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_map(
    dist: Option<&dice_dist>,
    callback: Option<extern "C" fn(user: *mut c_void, outcome: i64) -> i64>,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || {
        let callback = need(callback)?;
        Ok(need(dist)?.0.map(|outcome| callback(user, outcome))?)
    })
}

/// The distribution given that `callback` accepts the outcome.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_given(
    dist: Option<&dice_dist>,
    callback: Option<extern "C" fn(user: *mut c_void, outcome: i64) -> bool>,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || {
        let callback = need(callback)?;
        Ok(need(dist)?.0.given(|outcome| callback(user, outcome))?)
    })
}

/// The table as JSON, which every later release can restore.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_save(
    dist: Option<&dice_dist>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> dice_status {
    give_text(out, || Ok(need(dist)?.0.save()?))
}

/// The inverse of dice_dist_save().
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_restore(
    json: dice_str,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    dice_dist_restore_with(json, None, out)
}

/// The same, held to `limits` too, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dice_dist_restore_with(
    json: dice_str,
    limits: Option<&dice_limits>,
    out: Option<&mut MaybeUninit<Box<dice_dist>>>,
) -> dice_status {
    give_new(out, || restored::<Dist>(json, limits))
}
