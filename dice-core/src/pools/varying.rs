//! Pools whose number of dice is itself rolled.

use std::collections::BTreeSet;
use std::sync::Arc;

use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::joint::Joint;
use super::moves::Counts;
use super::pool::Pool;
use super::source::Source;
use crate::distribution::{Table, any_truncated, either};
use crate::limits::{Limit, Meter, product};
use crate::{Dist, Error, Fraction, Result};

/// With no stated depth, a die explodes until it goes on less than once in so many rolls.
const RARELY: u64 = 1_000_000;
const DEEPEST: u32 = 200;

/// So many dice as one part of `sizes` says.
fn source(die: Table, sizes: &Arc<Joint>, part: usize) -> Source {
    let most = sizes
        .outcomes()
        .map(|counts| counts[part] as u64)
        .max()
        .unwrap_or(0);
    Source {
        sizes: Some((sizes.clone(), part)),
        ..Source::dice(die, most)
    }
}

impl Pool {
    /// Like dice, of which the number is rolled first.
    ///
    /// ```
    /// use dice_core::{dist, pools::Pool};
    ///
    /// let dice = Pool::varying(&dist("d6")?, &dist("d4")?)?;
    /// assert_eq!(dice.sum().dist()?, dist("(1d4)d6")?);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the number can be negative, or would pass the die's limits.
    pub fn varying(die: &Dist, count: &Dist) -> Result<Self> {
        if count.min() < 0 {
            return Err(
                Error::argument(format!("the number of dice can be {}", count.min()))
                    .with_hint("keep it from going below 0"),
            );
        }
        die.limits().check(Limit::Dice, count.max() as u64)?;
        let mut source = source(
            die.table.clone(),
            &Arc::new(Joint::from_dist(count, |count| vec![count])?),
            0,
        );
        let of_any = |chance: &dyn Fn(u64) -> Fraction| {
            count
                .table
                .chances()
                .map(|(count, share)| share * chance(count as u64))
                .sum::<Fraction>()
        };
        source.truncated = either(
            &count.truncated(),
            &of_any(&|count| any_truncated(&die.table, count)),
        );
        if !die.never_ends().is_zero() {
            return Err(Error::argument(
                "a die that might never end cannot be rolled a varying number of times",
            ));
        }
        source.never_ends = count.never_ends();
        Ok(Self::of(source, die.limits()))
    }

    /// Another roll of these dice, in which each that shows one of `faces` adds one more die, which can do so too.
    ///
    /// A die adds at most `depth` others. With `None` it goes on until that matters once in a million rolls.
    ///
    /// ```
    /// let sixes = dice_core::pools::Pool::parse("2d6")?.exploding([6], Some(1))?.only([6]).size();
    /// assert_eq!(sixes.dist()?.prob(4).to_string(), "1/1296");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pool is not a fixed number of dice, or every face of a die explodes.
    pub fn exploding(
        &self,
        faces: impl IntoIterator<Item = i64>,
        depth: Option<u32>,
    ) -> Result<Self> {
        let faces = BTreeSet::from_iter(faces);
        let all = self
            .plain_dice()?
            .into_iter()
            .map(|(die, count)| self.exploded(die, count, &faces, depth));
        Ok(all
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .reduce(|pool, more| pool.plus(&more))
            .unwrap_or_else(|| self.clone()))
    }

    /// The dice that end a run and those that explode are two sources, whose sizes vary together.
    fn exploded(
        &self,
        die: &Table,
        count: u64,
        faces: &BTreeSet<i64>,
        depth: Option<u32>,
    ) -> Result<Self> {
        let meter = Meter::new(self.limits());
        let Some((again, exploding)) = die.given(|face| faces.contains(&face), &meter)? else {
            return Err(
                Error::argument("a die of this pool has none of those faces").under("faces"),
            );
        };
        let Some((_, ending)) = die.given(|face| !faces.contains(&face), &meter)? else {
            return Err(
                Error::argument("every face of a die explodes, so it would never stop")
                    .under("faces"),
            );
        };
        let is_enough = |&depth: &u32| again.pow(u64::from(depth) + 1) < Fraction::new(1, RARELY);
        let depth = i64::from(
            depth
                .or_else(|| (0..DEEPEST).find(is_enough))
                .unwrap_or(DEEPEST),
        );
        self.limits()
            .check(Limit::Dice, product([count, depth as u64 + 1]))?;
        let cut_short = again.pow(depth as u64 + 1);
        let runs = (0..=depth).map(|explosions| {
            (
                vec![1, explosions],
                again.pow(explosions as u64) * again.complement(),
            )
        });
        let of_one = Joint::new(runs.chain([(vec![0, depth + 1], cut_short.clone())]))?
            .with_limits(self.limits());
        let sizes = Arc::new(of_one.repeat(count.try_into().map_err(|_| Error::overflow())?)?);
        let truncated = either(
            &any_truncated(die, count),
            &cut_short.complement().pow(count).complement(),
        );
        let ending = Source {
            truncated,
            ..source(ending, &sizes, 0)
        };
        let exploding = Source {
            truncated: Fraction::ZERO,
            ..source(exploding, &sizes, 1)
        };
        Ok(Self::of(ending, self.limits()).plus(&Self::of(exploding, self.limits())))
    }
}

/// Each way that the sources' sizes can be, with its weight. A die that is not there counts as any of its faces.
pub(super) fn starting_sizes(sources: &[Source], meter: &Meter) -> Result<Vec<(Counts, UBig)>> {
    let mut all = vec![(
        Counts::from_iter(sources.iter().map(|source| source.count)),
        UBig::ONE,
    )];
    let part_of = |source: &Source, table: &Arc<Joint>| {
        source
            .sizes
            .as_ref()
            .filter(|(own, _)| Arc::ptr_eq(own, table))
            .map(|(_, part)| *part)
    };
    for (place, source) in sources.iter().enumerate() {
        let Some((table, _)) = source.sizes.as_ref().filter(|(table, _)| {
            sources[..place]
                .iter()
                .all(|earlier| part_of(earlier, table).is_none())
        }) else {
            continue;
        };
        let count = product([all.len() as u64, table.outcomes().len() as u64]);
        meter.limits().check(Limit::States, count)?;
        meter.spend(product([count, 200 + source.bits() / 8]))?;
        let mut next = IndexMap::<Counts, UBig, FxBuildHasher>::default();
        for ((counts, so_far), (outcome, weight)) in all.iter().flat_map(|known| {
            table
                .places
                .table
                .entries()
                .map(move |entry| (known, entry))
        }) {
            let (mut counts, mut weight) = (counts.clone(), weight * so_far);
            for (own, source) in sources.iter().enumerate() {
                if let Some(part) = part_of(source, table) {
                    counts[own] = table.outcome(outcome)[part] as u64;
                    weight *= source
                        .faces()
                        .total()
                        .pow((source.count - counts[own]) as usize);
                }
            }
            *next.entry(counts).or_default() += weight;
        }
        all = next.into_iter().collect();
    }
    Ok(all)
}
