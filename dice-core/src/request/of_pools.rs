//! The methods of pools, their measures, and joint tables.

use super::arguments::{Bounds, Lent};
use super::{Form, show};
use crate::pools::{Joint, Measure, Play, Pool, RerollPlay, Rerolls, Words};
use crate::{Dist, Fraction, Saved};

methods!(Pool {
    /// The highest `dice`, or all if there are fewer.
    pub fn highest(pool, dice: u32) => Pool { pool.highest(dice) }
    /// The lowest `dice`, or all if there are fewer.
    pub fn lowest(pool, dice: u32) => Pool { pool.lowest(dice) }

    /// One die of each face that shows.
    pub fn unique(pool) => Pool { pool.unique() }
    /// The dice of both.
    pub fn plus(pool, other: Lent<Pool>) => Pool { pool.plus(other.0) }
    /// What is left when each die of `other` cancels a like face.
    pub fn minus(pool, other: Lent<Pool>) => Pool { pool.minus(other.0) }
    /// The dice that `other` matches.
    pub fn matching(pool, other: Lent<Pool>) => Pool { pool.matching(other.0) }
        /// Of each face, as many dice as the pool with more of it has.
    pub fn union(pool, other: Lent<Pool>) => Pool { pool.union(other.0) }
    /// The sum of the faces.
    pub fn sum(pool) => Measure { pool.sum() }
    /// The number of dice.
    pub fn size(pool) => Measure { pool.size() }
    /// The most dice that show one face.
    pub fn largest_set(pool) => Measure { pool.largest_set() }
    /// The length of the longest run of consecutive faces.
    pub fn longest_straight(pool) => Measure { pool.longest_straight() }

        fn only(pool, faces: Vec<i64>) => Pool { pool.only(faces) }
    fn face(pool, name: String) -> i64 { pool.face(&name)? }
    get names(pool) -> Vec<String> { pool.names().unwrap_or_default().to_vec() }
    fn exploding(pool, faces: Vec<i64>, depth: Option<u32>) => Pool { pool.exploding(faces, depth)? }
    fn sets(pool) => Measure { pool.sets() }
    fn wins(pool, other: Lent<Pool>, ties: bool) => Measure {
        if ties { pool.wins_or_ties(other.0) } else { pool.wins(other.0) }
    }
});

methods!(Measure {
        get is_number(measure) -> bool { measure.is_number() }
    fn constant(_, value: i64) => Measure { value.into() }
    fn plus(measure, other: Lent<Measure>) => Measure { measure.plus(other.0) }
    fn minus(measure, other: Lent<Measure>) => Measure { measure.minus(other.0) }
    fn times(measure, other: Lent<Measure>) => Measure { measure.times(other.0) }
    fn div_floor(measure, other: Lent<Measure>) => Measure { measure.div_floor(other.0) }
    fn compare(measure, sign: String, other: Lent<Measure>) => Measure {
        measure.compare(sign.parse()?, other.0)
    }
    fn dist(measure, limits: Bounds) => Dist {
        measure.dist_with(limits.given.unwrap_or(measure.limits()))?
    }
});

methods!(Joint {
    /// The chance that the cap on explosions stopped some die.
    pub get truncated(joint) -> Fraction { joint.truncated() }
    /// For the table of a `chain`, the chance that the process never ends.
    pub get never_ends(joint) -> Fraction { joint.never_ends() }
    /// The chance of exactly this outcome.
    pub fn prob(joint, outcome: Vec<i64>) -> Fraction { joint.prob(&outcome) }
    /// Each possible outcome, in order.
    pub fn outcomes(joint) -> Vec<&[i64]> { joint.outcomes().collect() }
    /// Each possible outcome with its chance, in order.
    pub fn items(joint) -> Vec<(&[i64], Fraction)> { joint.items()? }
    /// The distribution of one part, counted from 0.
    pub fn marginal(joint, part: usize) => Dist { joint.marginal(part)? }
    /// The sum of so many rolls.
    pub fn repeat(joint, rolls: u32) => Joint { joint.repeat(rolls)? }
    /// The table as JSON, which every later release restores.
    pub fn save(joint) -> String { joint.save()? }

    fn plus(joint, other: Lent<Joint>) => Joint { joint.plus(other.0)? }
    fn equals(joint, other: Lent<Joint>) -> bool { joint == other.0 }
    // These three take what a callback gave for each outcome, in order.
    fn chance(joint, holds: Vec<bool>) -> Fraction {
        let mut holds = holds.into_iter();
        joint.chance(|_| holds.next() == Some(true))?
    }
    fn given(joint, holds: Vec<bool>) => Joint {
        let mut holds = holds.into_iter();
        joint.given(|_| holds.next() == Some(true))?
    }
    fn map(joint, targets: Vec<Vec<i64>>) => Joint {
        let mut targets = targets.into_iter();
        joint.map(|_| targets.next().unwrap_or_default())?
    }
        fn words(joint, targets: Vec<String>) => Words {
        let mut targets = targets.into_iter();
        joint.words(|_| targets.next().unwrap_or_default())?
    }
    fn view(joint, form: Form) -> String { show(joint, form)? }
});

methods!(Words {
    /// The chance of exactly this word.
    pub fn prob(words, word: String) -> Fraction { words.prob(&word) }
    /// Each possible word, in the order that they were first given.
    pub fn outcomes(words) -> &[String] { words.outcomes() }
    /// The table of the place of the word among those, to compute with.
    pub get places(words) => Dist { words.places().clone() }
    /// The table as JSON, which every later release restores.
    pub fn save(words) -> String { words.save()? }

    fn view(words, form: Form) -> String { show(words, form)? }
});

methods!(Play {
    /// The mean score from the start.
    pub get value(play) -> Fraction { play.value() }
    /// Best play in a few lines, of which the first that fits counts. It is empty if there is no such rule.
    pub get rule(play) -> Vec<String> { play.rule() }

    fn choice(play, state: Vec<i64>) -> &str { play.choice(&state)? }
    fn options(play, state: Vec<i64>) -> Vec<(&str, Fraction)> { play.options(&state)? }
    get ends(play) => Joint { play.ends()? }
    fn view(play, form: Form) -> String { show(play, form)? }
});

methods!(RerollPlay {
    /// The mean score, from before the first roll.
    pub get value(play) -> Fraction { play.value() }
    /// What to keep, in a line for each number of rerolls left. It is empty if there is no such rule.
    pub get rule(play) -> Vec<String> { play.rule() }
    /// The table of the faces, ascending, that best play ends with.
    pub get ends(play) => Joint { play.ends()? }

    fn keep(play, faces: Vec<i64>, rerolls: u32, most_dice: Option<u32>) -> Vec<i64> {
        play.keep(&faces, most_dice.into_iter().fold(Rerolls::new(rerolls), Rerolls::most_dice))?
    }
    fn view(play, form: Form) -> String { show(play, form)? }
});
