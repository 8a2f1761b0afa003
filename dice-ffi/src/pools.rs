//! Pools, decks and their measures.

use std::ffi::c_void;

use dice_core::pools::Joint;
use dice_core::pools::{Deck, Evaluator, Measure, Pool, evaluate_with, odds_with};
use dice_core::{Dialect, Expr};
use dice_core::{Dist, Limits};

use crate::boundary::{fill, need, room, slice};
use crate::joint::proceed;
use crate::limits::or_default;
use crate::status::{Failure, Result};

type Step = extern "C" fn(*mut c_void, *mut i64, i64, *const u64) -> bool;

struct Callback<'a> {
    start: &'a [i64],
    step: Step,
    user: *mut c_void,
    is_highest_first: bool,
}

impl Callback<'_> {
    fn odds(mut self, pools: &[Option<&Pool>], limits: Option<&Limits>) -> Result<Joint> {
        let pools = pools.iter().map(|pool| Ok(need(*pool)?.clone()));
        evaluate_with(
            &mut self,
            &pools.collect::<Result<Vec<_>>>()?,
            &or_default(limits),
        )
    }
}

impl Evaluator for Callback<'_> {
    type State = Vec<i64>;
    type Error = Failure;

    fn start(&self) -> Vec<i64> {
        self.start.to_vec()
    }

    fn is_highest_first(&self) -> bool {
        self.is_highest_first
    }

    fn step(&mut self, state: &Vec<i64>, face: i64, counts: &[u64]) -> Result<Vec<i64>> {
        let mut next = state.clone();
        proceed((self.step)(
            self.user,
            next.as_mut_ptr(),
            face,
            counts.as_ptr(),
        ))
        .map(|()| next)
    }

    fn finish(&mut self, state: &Vec<i64>) -> Result<Vec<i64>> {
        Ok(state.clone())
    }
}

handles! {
    /// One roll of some dice, or one hand of cards. It is the same roll in all that is made from it.
    dice_pool = Pool, dice_pool_free;
    /// Something to read off a pool.
    dice_measure = Measure, dice_measure_free;
}

exports! {
    /// The dice of notation such as "2d8 + 1d10!". A negative `explode_depth` is the usual one.
    fn dice_pool_new(text: &str, explode_depth: i32, limits: Option<&Limits>) -> Pool {
        let expr = Expr::parse_with(text, Dialect::Default, &or_default(limits))?;
        Pool::from_expr(&expr, explode_depth.try_into().ok())?
    }
    /// So many dice with any distribution.
    fn dice_pool_from_dist(die: &Dist, count: u32) -> Pool { Pool::new(die, count) }
    /// Deals `hands` hands of the given `sizes` from one shuffle of a deck, which has `copies` of each of
    /// `count` faces. `out` has room for a handle to each hand. A hand is for asking odds: no
    /// cards are drawn.
    fn dice_pool_deal(
        faces: *const i64,
        copies: *const u32,
        count: usize,
        sizes: *const u32,
        hands: usize,
        limits: Option<&Limits>,
        out: *mut *mut Pool,
    ) {
        room(out, hands)?;
        // SAFETY: the caller gives `count` faces and copies, and `hands` sizes.
        let (faces, copies, sizes) = unsafe {
            (
                slice(faces, count)?,
                slice(copies, count)?,
                slice(sizes, hands)?,
            )
        };
        let deck = Deck::new(faces.iter().copied().zip(copies.iter().copied()))?;
        let dealt = deck.with_limits(&or_default(limits)).deal_hands(sizes)?;
        let handles = dealt.into_iter().map(|hand| Box::into_raw(Box::new(hand)));
        // SAFETY: the caller has `hands` places in `out`.
        unsafe { fill(out, hands, None, handles.collect())? }
    }
    /// The highest `count` dice, or all if there are fewer.
    fn dice_pool_highest(pool: &Pool, count: u32) -> Pool { pool.highest(count) }
    /// The lowest `count` dice, or all if there are fewer.
    fn dice_pool_lowest(pool: &Pool, count: u32) -> Pool { pool.lowest(count) }
    /// The dice that show one of `count` faces.
    fn dice_pool_only(pool: &Pool, faces: *const i64, count: usize) -> Pool {
        // SAFETY: the caller gives `count` of them.
        let faces = unsafe { slice(faces, count)? };
        pool.only(faces.iter().copied())
    }
    /// One die of each face that shows.
    fn dice_pool_unique(pool: &Pool) -> Pool { pool.unique() }
    /// The dice of both pools.
    fn dice_pool_plus(pool: &Pool, other: &Pool) -> Pool { pool.plus(other) }
    /// What is left when each die of `other` cancels one of the same face.
    fn dice_pool_minus(pool: &Pool, other: &Pool) -> Pool { pool.minus(other) }
    /// The dice that `other` matches, one for one.
    fn dice_pool_matching(pool: &Pool, other: &Pool) -> Pool { pool.matching(other) }
    /// The sum of the faces.
    fn dice_pool_sum(pool: &Pool) -> Measure { pool.sum() }
    /// The number of dice.
    fn dice_pool_size(pool: &Pool) -> Measure { pool.size() }
    /// The most dice that show one face.
    fn dice_pool_largest_set(pool: &Pool) -> Measure { pool.largest_set() }
    /// The length of the longest run of consecutive faces.
    fn dice_pool_longest_straight(pool: &Pool) -> Measure { pool.longest_straight() }
    /// The sizes of all groups of two or more like faces, largest first.
    fn dice_pool_sets(pool: &Pool) -> Measure { pool.sets() }
    /// With both pools sorted and paired from the top, the pairs that the first takes.
    fn dice_pool_wins(pool: &Pool, other: &Pool, ties: bool) -> Measure {
        let wins = if ties { Pool::wins_or_ties } else { Pool::wins };
        wins(pool, other)
    }
    /// The distribution of a measure that is one number, under its pool's limits.
    fn dice_measure_dist(measure: &Measure) -> Dist { measure.dist()? }
    /// The joint table of `count` measures.
    fn dice_odds(
        measures: *const Option<&Measure>,
        count: usize,
        limits: Option<&Limits>,
    ) -> Joint {
        // SAFETY: the caller gives `count` of them.
        let measures = unsafe { slice(measures, count)? }
            .iter()
            .map(|measure| Ok(need(*measure)?.clone()));
        odds_with(&measures.collect::<Result<Vec<_>>>()?, &or_default(limits))?
    }
    /// The table of a state of `parts` integers, which `step` changes in place for each face from the
    /// lowest. `counts` has how many dice of each of the `count` pools show it. Return false to cancel.
    fn dice_fold(
        pools: *const Option<&Pool>,
        count: usize,
        start: *const i64,
        parts: usize,
        step: Option<
            extern "C" fn(
                user: *mut c_void,
                state: *mut i64,
                face: i64,
                counts: *const u64,
            ) -> bool,
        >,
        user: *mut c_void,
        limits: Option<&Limits>,
    ) -> Joint {
        // SAFETY: the caller gives `count` pools and `parts` integers.
        let (pools, start) = unsafe { (slice(pools, count)?, slice(start, parts)?) };
                Callback { start, step: need(step)?, user, is_highest_first: false }.odds(pools, limits)?
    }
    /// As dice_fold(), from the highest face.
    fn dice_fold_from_highest(
        pools: *const Option<&Pool>,
        count: usize,
        start: *const i64,
        parts: usize,
        step: Option<extern "C" fn(user: *mut c_void, state: *mut i64, face: i64, counts: *const u64) -> bool>,
        user: *mut c_void,
        limits: Option<&Limits>,
    ) -> Joint {
        // SAFETY: the caller gives `count` pools and `parts` integers.
        let (pools, start) = unsafe { (slice(pools, count)?, slice(start, parts)?) };
        Callback { start, step: need(step)?, user, is_highest_first: true }.odds(pools, limits)?
    }
    /// Like dice, of which the number is rolled first.
    fn dice_pool_varying(die: &Dist, count: &Dist) -> Pool { Pool::varying(die, count)? }
    /// Dice that are sure to show these `count` faces.
    fn dice_pool_fixed(faces: *const i64, count: usize) -> Pool {
        // SAFETY: the caller gives `count` of them.
        Pool::fixed(unsafe { slice(faces, count)? }.iter().copied())
    }
    /// Another roll of these dice, in which each that shows one of `count` faces adds one more die,
    /// up to `depth` times. A negative depth is the usual one.
    fn dice_pool_exploding(pool: &Pool, faces: *const i64, count: usize, depth: i32) -> Pool {
        // SAFETY: the caller gives `count` of them.
        pool.exploding(unsafe { slice(faces, count)? }.iter().copied(), depth.try_into().ok())?
    }
    /// Of each face, as many dice as the pool with more of it has.
    fn dice_pool_union(pool: &Pool, other: &Pool) -> Pool { pool.union(other) }
    /// A measure that is always this number.
    fn dice_measure_constant(value: i64) -> Measure { value.into() }
    /// Two measures of the same roll, joined by "+", "-", "*", "//" or a comparison such as ">=".
    fn dice_measure_combine(measure: &Measure, sign: &str, other: &Measure) -> Measure {
        match sign {
            "+" => measure.plus(other),
            "-" => measure.minus(other),
            "*" => measure.times(other),
            "//" => measure.div_floor(other),
            _ => measure.compare(sign.parse()?, other),
        }
    }
}
