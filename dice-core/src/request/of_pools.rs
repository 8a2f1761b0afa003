//! The methods of pools, their measures, and joint tables.

use super::arguments::{Bounds, Lent};
use super::{Form, show};
use crate::pools::{Joint, Measure, Pool};
use crate::{Dist, Fraction, Saved};

methods!(Pool {
    /// The highest `dice`, or all if there are fewer.
    pub fn highest(pool, dice: u32) => Pool { pool.highest(dice) }
    /// The lowest `dice`, or all if there are fewer.
    pub fn lowest(pool, dice: u32) => Pool { pool.lowest(dice) }
    /// The dice that show one of these faces.
    pub fn only(pool, faces: Vec<i64>) => Pool { pool.only(faces) }
    /// One die of each face that shows.
    pub fn unique(pool) => Pool { pool.unique() }
    /// The dice of both.
    pub fn plus(pool, other: Lent<Pool>) => Pool { pool.plus(other.0) }
    /// What is left when each die of `other` cancels a like face.
    pub fn minus(pool, other: Lent<Pool>) => Pool { pool.minus(other.0) }
    /// The dice that `other` matches.
    pub fn matching(pool, other: Lent<Pool>) => Pool { pool.matching(other.0) }
    /// The sum of the faces.
    pub fn sum(pool) => Measure { pool.sum() }
    /// The number of dice.
    pub fn size(pool) => Measure { pool.size() }
    /// The most dice that show one face.
    pub fn largest_set(pool) => Measure { pool.largest_set() }
    /// The length of the longest run of consecutive faces.
    pub fn longest_straight(pool) => Measure { pool.longest_straight() }

    fn sets(pool) => Measure { pool.sets() }
    fn wins(pool, other: Lent<Pool>, ties: bool) => Measure {
        if ties { pool.wins_or_ties(other.0) } else { pool.wins(other.0) }
    }
});

methods!(Measure {
    get is_number(measure) -> bool { measure.is_number() }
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
    fn view(joint, form: Form) -> String { show(joint, form)? }
});
