//! Distributions.

use std::ffi::c_void;

use dice_core::Limits;
use dice_core::{Dialect, Dist, Expr, Fraction, Saved, request};
use std::mem::MaybeUninit;

use crate::boundary::{dice_str, fill, need, slice, to_json};
use crate::limits::{or_default, restored};
use crate::status::Result;

fn fractions(texts: &[dice_str]) -> Result<Vec<Fraction>> {
    texts.iter().map(|text| Ok(text.read()?.parse()?)).collect()
}

handles! {
    /// The exact distribution of an integer. Operands are always independent.
    dice_dist = Dist, dice_dist_free;
}

exports! {
    /// The table of notation in the default dialect.
    fn dice_dist_new(text: &str, limits: Option<&Limits>) -> Dist {
        Expr::parse_with(text, Dialect::Default, &or_default(limits))?.dist()?
    }
    /// From `count` outcomes and their relative weights, each as text such as "2" or "1/3".
    fn dice_dist_from_weights(
        outcomes: *const i64,
        weights: *const dice_str,
        count: usize,
        limits: Option<&Limits>,
    ) -> Dist {
        // SAFETY: the caller gives `count` of each.
        let (outcomes, weights) = unsafe { (slice(outcomes, count)?, slice(weights, count)?) };
        Dist::new(outcomes.iter().copied().zip(fractions(weights)?))?
            .with_limits(&or_default(limits))
    }
    /// One of `count` distributions, drawn by their relative weights.
    fn dice_dist_mixture(
        parts: *const Option<&Dist>,
        weights: *const dice_str,
        count: usize,
    ) -> Dist {
        // SAFETY: the caller gives `count` of each.
        let (parts, weights) = unsafe { (slice(parts, count)?, slice(weights, count)?) };
        let parts = parts
            .iter()
            .map(|part| Ok(need(*part)?.clone()))
            .collect::<Result<Vec<_>>>()?;
        Dist::mixture(fractions(weights)?.into_iter().zip(parts))?
    }
    /// The same table, with other limits on what is computed from it.
    fn dice_dist_with_limits(dist: &Dist, limits: Option<&Limits>) -> Dist {
        dist.with_limits(&or_default(limits))
    }
    /// The least outcome.
    fn dice_dist_min(dist: &Dist) -> i64 { dist.min() }
    /// The greatest outcome.
    fn dice_dist_max(dist: &Dist) -> i64 { dist.max() }
    /// The likeliest outcome; of several, the least.
    fn dice_dist_mode(dist: &Dist) -> i64 { dist.mode() }
    /// The mean.
    fn dice_dist_mean(dist: &Dist) -> Fraction { dist.mean() }
    /// The variance.
    fn dice_dist_variance(dist: &Dist) -> Fraction { dist.variance() }
    /// The chance that the cap on explosions stopped some die.
    fn dice_dist_truncated(dist: &Dist) -> Fraction { dist.truncated() }
    /// A list of the likely slips in the notation that it came from.
    fn dice_dist_notes_json(dist: &Dist) -> String { to_json(dist.notes())? }
    /// For a table that comes from a chain, the chance that the process never ends.
    fn dice_dist_never_ends(dist: &Dist) -> Fraction { dist.never_ends() }
    /// The standard deviation.
    fn dice_dist_stdev(dist: &Dist) -> f64 { dist.stdev() }
    /// The chance of exactly `outcome`.
    fn dice_dist_prob(dist: &Dist, outcome: i64) -> Fraction { dist.prob(outcome) }
    /// The chance of `outcome` or more.
    fn dice_dist_at_least(dist: &Dist, outcome: i64) -> Fraction { dist.at_least(outcome) }
    /// The chance of `outcome` or less.
    fn dice_dist_at_most(dist: &Dist, outcome: i64) -> Fraction { dist.at_most(outcome) }
    /// The least outcome whose at_most reaches `share`, given as text such as "0.5".
    fn dice_dist_quantile(dist: &Dist, share: &str) -> i64 { dist.quantile(&share.parse()?)? }
    /// Each possible outcome, ascending.
    fn dice_dist_outcomes(
        dist: &Dist,
        buffer: *mut i64,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let items = request::outcomes(dist)?.collect();
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
    /// Each possible outcome with its chance, as [[outcome, "n/d"], ...].
    fn dice_dist_items_json(dist: &Dist) -> String { to_json(dist.items()?)? }
    /// At most `bins` equal runs of outcomes, as [{low, high, chance}, ...].
    fn dice_dist_histogram_json(dist: &Dist, bins: usize) -> String {
        to_json(dist.histogram(bins)?)?
    }
    /// The sum of two.
    fn dice_dist_plus(dist: &Dist, other: &Dist) -> Dist { dist.plus(other)? }
    /// The difference of two.
    fn dice_dist_minus(dist: &Dist, other: &Dist) -> Dist { dist.minus(other)? }
    /// The product of two.
    fn dice_dist_times(dist: &Dist, other: &Dist) -> Dist { dist.times(other)? }
    /// The quotient of two, rounded down.
    fn dice_dist_div_floor(dist: &Dist, other: &Dist) -> Dist { dist.div_floor(other)? }
    /// The greater of two.
    fn dice_dist_highest(dist: &Dist, other: &Dist) -> Dist { dist.highest(other)? }
    /// The lesser of two.
    fn dice_dist_lowest(dist: &Dist, other: &Dist) -> Dist { dist.lowest(other)? }
    /// The chance that `dist` is strictly greater than `other`.
    fn dice_dist_beats(dist: &Dist, other: &Dist) -> Fraction { dist.beats(other)? }
        /// The table that is 1 where a comparison such as ">=" holds, and else 0.
    fn dice_dist_compare(dist: &Dist, sign: &str, other: &Dist) -> Dist { dist.compare(sign.parse()?, other)? }
    /// Whether every outcome has the same chance in both.
    fn dice_dist_equal(dist: &Dist, other: &Dist) -> bool { dist == other }
    /// Each outcome times `factor`.
    fn dice_dist_scale(dist: &Dist, factor: i64) -> Dist { dist.scale(factor)? }
    /// The sum of `count` rolls.
    fn dice_dist_repeat(dist: &Dist, count: u32) -> Dist { dist.repeat(count)? }
    /// The sum of the highest `keep` of `count` rolls.
    fn dice_dist_keep_highest(dist: &Dist, count: u32, keep: u32) -> Dist {
        dist.keep_highest(count, keep)?
    }
    /// The sum of the lowest `keep` of `count` rolls.
    fn dice_dist_keep_lowest(dist: &Dist, count: u32, keep: u32) -> Dist {
        dist.keep_lowest(count, keep)?
    }
    /// The distribution of what `callback` makes of each outcome.
    fn dice_dist_map(
        dist: &Dist,
        callback: Option<extern "C" fn(user: *mut c_void, outcome: i64) -> i64>,
        user: *mut c_void,
    ) -> Dist {
        let callback = need(callback)?;
        dist.map(|outcome| callback(user, outcome))?
    }
    /// The distribution given that `callback` accepts the outcome.
    fn dice_dist_given(
        dist: &Dist,
        callback: Option<extern "C" fn(user: *mut c_void, outcome: i64) -> bool>,
        user: *mut c_void,
    ) -> Dist {
        let callback = need(callback)?;
        dist.given(|outcome| callback(user, outcome))?
    }
    /// The table as JSON, which every later release can restore.
    fn dice_dist_save(dist: &Dist) -> String { dist.save()? }
    /// The same, held to `limits` too, which may be NULL.
    fn dice_dist_restore_with(json: &str, limits: Option<&Limits>) -> Dist {
        restored(json, limits)?
    }
}
