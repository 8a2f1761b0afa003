//! The methods of distributions and of AnyDice programs.

use super::arguments::{Bounds, Lent, Rest};
use super::{Form, Record, outcomes, show};
use crate::anydice::{self, AnyDiceResult};
use crate::pools::{self, Joint, Measure, Pool, Words};
use crate::view::{self, Chart};
use crate::{Bin, Dist, Error, Fraction, Saved};

pub(super) struct Functions;

methods!(Functions {
    fn view(_, record: Record, form: Form) -> String { show(&record, form)? }
    fn chart(_, chart: Chart) -> String { view::chart_html(&chart) }

    fn new_dist(_, weights: Vec<(i64, Fraction)>, limits: Bounds) => Dist {
        Dist::new(weights)?.with_limits(&limits)
    }
    fn restore_dist(_, saved: String, limits: Bounds) => Dist { limits.restore(&saved)? }

    fn anydice(_, program: String, limits: Bounds) => AnyDiceResult {
        anydice::run_with(&program, &limits)?
    }
    fn restore_anydiceresult(_, saved: String, limits: Bounds) => AnyDiceResult {
        limits.restore(&saved)?
    }

    fn new_joint(_, weights: Vec<(Vec<i64>, Fraction)>, limits: Bounds) => Joint {
        Joint::new(weights)?.with_limits(&limits)
    }
    fn restore_joint(_, saved: String, limits: Bounds) => Joint { limits.restore(&saved)? }
        fn restore_words(_, saved: String, limits: Bounds) => Words { limits.restore(&saved)? }
    fn fixed_pool(_, faces: Vec<i64>) => Pool { Pool::fixed(faces) }
    fn deal_named(_, cards: Vec<(String, u32)>, sizes: Vec<u32>, limits: Bounds) => Hands {
        Hands(pools::Deck::named(cards)?.with_limits(&limits).deal_hands(&sizes)?)
    }
    fn odds(_, measures: Rest<Measure>, limits: Bounds) => Joint {
        let own = measures.0.first().map(Measure::limits);
        pools::odds_with(&measures.0, limits.given.or(own).unwrap_or(limits.usual))?
    }
    fn deal(_, cards: Vec<(i64, u32)>, sizes: Vec<u32>, limits: Bounds) => Hands {
        Hands(pools::Deck::new(cards)?.with_limits(&limits).deal_hands(&sizes)?)
    }
});

/// The hands of one deal.
pub(super) struct Hands(Vec<Pool>);

methods!(Hands {
    fn hand(hands, index: usize) => Pool { nth(&hands.0, index)?.clone() }
});

pub(super) fn nth<T>(items: &[T], index: usize) -> crate::Result<&T> {
    let absent = || {
        Error::argument(format!(
            "there are {}, so none has the index {index}",
            items.len()
        ))
    };
    items.get(index).ok_or_else(absent)
}

methods!(Dist {
    /// The mean.
    pub get mean(dist) -> Fraction { dist.mean() }
    /// The variance.
    pub get variance(dist) -> Fraction { dist.variance() }
    /// The standard deviation.
    pub get stdev(dist) -> f64 { dist.stdev() }
    /// The least outcome.
    pub get min(dist) -> i64 { dist.min() }
    /// The greatest outcome.
    pub get max(dist) -> i64 { dist.max() }
    /// The likeliest outcome; of several, the least.
    pub get mode(dist) -> i64 { dist.mode() }
    /// The chance that the cap on explosions stopped some die.
    pub get truncated(dist) -> Fraction { dist.truncated() }
    /// For the table of a `chain`, the chance that the process never ends.
    pub get never_ends(dist) -> Fraction { dist.never_ends() }
    /// Likely slips in the notation that it came from.
    pub get notes(dist) -> &[String] { dist.notes() }
    /// The least outcome at which the chance of it or less reaches `share`.
    pub fn quantile(dist, share: Fraction) -> i64 { dist.quantile(&share)? }
    /// The chance of exactly this outcome.
    pub fn prob(dist, outcome: i64) -> Fraction { dist.prob(outcome) }
    /// The chance of this outcome or more.
    pub fn at_least(dist, outcome: i64) -> Fraction { dist.at_least(outcome) }
    /// The chance of this outcome or less.
    pub fn at_most(dist, outcome: i64) -> Fraction { dist.at_most(outcome) }
    /// Each possible outcome, ascending.
    pub fn outcomes(dist) -> Vec<i64> { outcomes(dist)?.collect() }
    /// Each possible outcome with its chance, ascending.
    pub fn items(dist) -> Vec<(i64, Fraction)> { dist.items()? }
    /// At most `bins` equal runs of outcomes. Very thin tails are left out.
    pub fn histogram(dist, bins: usize) -> Vec<Bin> { dist.histogram(bins)? }
    /// The sum of so many rolls.
    pub fn repeat(dist, rolls: u32) => Dist { dist.repeat(rolls)? }
    /// The sum of the highest `keep` of so many rolls.
    pub fn keep_highest(dist, rolls: u32, keep: u32) => Dist { dist.keep_highest(rolls, keep)? }
    /// The sum of the lowest `keep` of so many rolls.
    pub fn keep_lowest(dist, rolls: u32, keep: u32) => Dist { dist.keep_lowest(rolls, keep)? }
    /// The table as JSON, which every later release restores.
    pub fn save(dist) -> String { dist.save()? }

    fn constant(dist, value: i64) => Dist { Dist::constant(value).with_limits(dist.limits()) }
    fn plus(dist, other: Lent<Dist>) => Dist { dist.plus(other.0)? }
    fn minus(dist, other: Lent<Dist>) => Dist { dist.minus(other.0)? }
    fn times(dist, other: Lent<Dist>) => Dist { dist.times(other.0)? }
    fn div_floor(dist, other: Lent<Dist>) => Dist { dist.div_floor(other.0)? }
    fn highest(dist, other: Lent<Dist>) => Dist { dist.highest(other.0)? }
    fn lowest(dist, other: Lent<Dist>) => Dist { dist.lowest(other.0)? }
    fn beats(dist, other: Lent<Dist>) -> Fraction { dist.beats(other.0)? }
        fn compare(dist, sign: String, other: Lent<Dist>) => Dist { dist.compare(sign.parse()?, other.0)? }
    fn varying_pool(dist, count: Lent<Dist>) => Pool { Pool::varying(dist, count.0)? }
    fn equals(dist, other: Lent<Dist>) -> bool { dist == other.0 }
    fn given(dist, kept: Vec<i64>) => Dist {
        dist.given(|outcome| kept.binary_search(&outcome).is_ok())?
    }
    fn map(dist, targets: Vec<i64>) => Dist {
        let outcomes = Vec::from_iter(outcomes(dist)?);
        dist.map(|outcome| targets[outcomes.partition_point(|&x| x < outcome)])?
    }
    fn joint(dist) => Joint { Joint::from_dist(dist, |outcome| vec![outcome])? }
    fn pool(dist, count: u32) => Pool { Pool::new(dist, count) }
    fn view(dist, form: Form) -> String { show(dist, form)? }
});

methods!(AnyDiceResult {
    /// Where the program leans on a quirk of the site, or was cut short by its depth limit.
    pub get notes(result) -> &[String] { result.notes() }
    /// The result as JSON, which every later release restores.
    pub fn save(result) -> String { result.save()? }

    fn names(result) -> Vec<(&str, bool)> {
        result.outputs().iter().map(|output| (output.name(), output.dist().is_some())).collect()
    }
    fn dist(result, index: usize) => Dist {
        let dist = nth(result.outputs(), index)?.dist();
        dist.ok_or_else(|| Error::argument("the empty die has no table"))?.clone()
    }
    fn view(result, form: Form) -> String { show(result, form)? }
});
