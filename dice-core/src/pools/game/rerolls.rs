//! Which dice of a pool to roll again.
//!
//! A hand is a multiset of faces, of any size up to the pool's. What a kept hand is worth follows
//! from the hands with one die more, and the best part to keep of a hand from those with one fewer.
//! So no roll of several dice is ever listed.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use crate::data::Numbered;
use crate::distribution::width_of;
use crate::fraction::lcm;
use crate::limits::{Limit, Meter, product};
use crate::pools::process::CALLBACK_WORK;
use crate::pools::{Joint, Pool};
use crate::{Error, Fraction, Result};

const MOST_REROLLS: u32 = 100;

/// How often the dice of a pool may be rolled again. [`Pool::best_rerolls`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rerolls {
    times: u32,
    most_dice: Option<u32>,
}

impl Rerolls {
    /// Any of the dice, so many times.
    pub fn new(times: u32) -> Self {
        Self {
            times,
            most_dice: None,
        }
    }

    /// No more than so many dice are rolled again in all.
    #[must_use]
    pub fn most_dice(self, dice: u32) -> Self {
        Self {
            most_dice: Some(dice),
            ..self
        }
    }

    /// What is left of a budget when so many dice are rolled again. With no limit, it is always 0.
    fn after(self, budget: usize, dice: usize) -> Option<usize> {
        if self.most_dice.is_some() {
            budget.checked_sub(dice)
        } else {
            Some(0)
        }
    }
}

/// Every multiset of up to so many faces, the smallest first.
struct Hands {
    /// Each with its faces ascending.
    all: Numbered<Vec<i64>>,
    /// By hand that is not full and by face, the hand with one more of it.
    grown: Vec<Vec<u32>>,
    weights: Vec<UBig>,
    total: UBig,
    size: usize,
}

impl Hands {
    fn new(die: &crate::distribution::Table, size: u64, meter: &Meter) -> Result<Self> {
        let faces = die.len() as u64;
        let count = (1..=size.min(faces)).fold(1.0, |count, step| {
            count * (size.max(faces) + step) as f64 / step as f64
        }) as u64;
        meter.limits().check(Limit::States, count)?;
        meter.check_memory(product([count, 200 + 8 * (size + faces)]))?;
        meter.spend(product([count, faces, 50 + size]))?;
        let (faces, weights): (Vec<_>, Vec<_>) = die.entries().unzip();
        let (mut all, mut grown) = (Numbered::from_iter([Vec::new()]), Vec::new());
        while let Some(hand) = all
            .get_index(grown.len())
            .filter(|hand| (hand.len() as u64) < size)
            .cloned()
        {
            let with = |&face: &i64| {
                let mut larger = hand.clone();
                larger.insert(hand.partition_point(|&own| own < face), face);
                all.insert_full(larger).0 as u32
            };
            grown.push(faces.iter().map(with).collect());
        }
        Ok(Self {
            all,
            grown,
            weights,
            total: die.total().clone(),
            size: size as usize,
        })
    }

    fn full(&self) -> std::ops::Range<usize> {
        self.grown.len()..self.all.len()
    }

    /// From the worth of each full hand, that of each hand when the rest is rolled, times `total` to the power `size`.
    fn rolled_out(&self, full: &[IBig]) -> Vec<IBig> {
        let mut worths = [&vec![IBig::ZERO; self.grown.len()], full].concat();
        for hand in (0..self.grown.len()).rev() {
            worths[hand] = self.grown[hand]
                .iter()
                .zip(&self.weights)
                .map(|(&larger, weight)| &worths[larger as usize] * weight)
                .sum();
        }
        let powers = Vec::from_iter((0..=self.size).map(|size| self.total.pow(size)));
        worths
            .into_iter()
            .zip(&self.all)
            .map(|(worth, hand)| worth * &powers[hand.len()])
            .collect()
    }

    /// By full hand, the best part of it to keep; of equal ones, the largest.
    fn best_parts<'a>(&self, worth: impl Fn(usize) -> Option<&'a IBig>) -> Vec<u32> {
        let mut best = Vec::from_iter(0..self.all.len() as u32);
        let rank = |part: u32| (worth(part as usize), self.all[part as usize].len());
        for (hand, larger) in self.grown.iter().enumerate() {
            for &larger in larger {
                if rank(best[hand]) > rank(best[larger as usize]) {
                    best[larger as usize] = best[hand];
                }
            }
        }
        best.split_off(self.grown.len())
    }
}

/// The best play of a pool with rerolls. [`Pool::best_rerolls`] has an example. Clones share it.
#[derive(Clone)]
pub struct RerollPlay(Arc<Solved>);

struct Solved {
    hands: Hands,
    rerolls: Rerolls,
    /// By the rerolls left from 1, by the dice that may still be rerolled, and by full hand: what to keep.
    kept: Vec<Vec<Vec<u32>>>,
    /// By full hand.
    scores: Vec<Fraction>,
    value: Fraction,
    pool: Pool,
}

impl Pool {
    /// The best dice to keep when the others may be rolled again. `score` is given the faces, ascending.
    ///
    /// ```
    /// use dice_core::pools::{Pool, Rerolls};
    ///
    /// let five_alike = |faces: &[i64]| dice_core::Result::Ok(i64::from(faces[0] == faces[4]).into());
    /// let play = Pool::parse("5d6")?.best_rerolls(five_alike, Rerolls::new(2))?;
    /// assert_eq!(play.value().to_string(), "347897/7558272");
    /// assert_eq!(play.keep(&[6, 1, 6, 3, 6], Rerolls::new(2))?, [6, 6, 6]);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `score`; if the pool is not a fixed number of like dice; or if the job would pass its limits.
    pub fn best_rerolls<E: From<Error>>(
        &self,
        mut score: impl FnMut(&[i64]) -> Result<Fraction, E>,
        rerolls: Rerolls,
    ) -> Result<RerollPlay, E> {
        if rerolls.times > MOST_REROLLS {
            return Err(
                Error::argument(format!("there can be at most {MOST_REROLLS}"))
                    .under("rerolls")
                    .into(),
            );
        }
        let (meter, (die, size)) = (Meter::new(self.limits()), self.like_dice()?);
        meter.limits().check(Limit::Dice, size)?;
        let hands = Hands::new(&die, size, &meter)?;
        let mut scores = Vec::new();
        for hand in hands.full() {
            meter.spend(CALLBACK_WORK / 10)?;
            scores.push(score(&hands.all[hand])?);
        }
        let budgets = 1 + rerolls
            .most_dice
            .unwrap_or(0)
            .min(rerolls.times.saturating_mul(size as u32)) as usize;
        let (kept, value) = solve(&hands, &scores, rerolls, budgets, &meter)?;
        Ok(RerollPlay(Arc::new(Solved {
            hands,
            rerolls,
            kept,
            scores,
            value,
            pool: self.clone(),
        })))
    }
}

fn solve(
    hands: &Hands,
    scores: &[Fraction],
    rerolls: Rerolls,
    budgets: usize,
    meter: &Meter,
) -> Result<(Vec<Vec<Vec<u32>>>, Fraction)> {
    // All worths are whole numbers over this.
    let mut scale = scores
        .iter()
        .fold(UBig::ONE, |all, score| lcm(&all, score.denominator()));
    let whole = Vec::from_iter(
        scores
            .iter()
            .map(|score| score.numerator() * (&scale / score.denominator())),
    );
    let (mut worths, mut kept) = (vec![hands.rolled_out(&whole)], Vec::new());
    scale *= hands.total.pow(hands.size);
    for _ in 0..rerolls.times {
        let (count, width) = (
            product([budgets as u64, hands.all.len() as u64]),
            width_of(&scale) as u64,
        );
        meter.check_memory(product([count, 50 + 16 * width + 4 * kept.len() as u64]))?;
        meter.spend(product([count, hands.weights.len() as u64, 20 + 2 * width]))?;
        let (mut choices, mut next) = (Vec::new(), Vec::new());
        for budget in 0..budgets {
            // With no reroll left, every budget is worth the same.
            let worth = |part: usize| {
                Some(
                    &worths[rerolls
                        .after(budget, hands.size - hands.all[part].len())?
                        .min(worths.len() - 1)][part],
                )
            };
            let parts = hands.best_parts(worth);
            next.push(
                hands.rolled_out(&Vec::from_iter(
                    parts
                        .iter()
                        .map(|&part| worth(part as usize).cloned().unwrap_or_default()),
                )),
            );
            choices.push(parts);
        }
        kept.push(choices);
        (worths, scale) = (next, scale * hands.total.pow(hands.size));
    }
    Ok((
        kept,
        Fraction::ratio(worths[worths.len() - 1][0].clone(), scale),
    ))
}

impl RerollPlay {
    /// The mean score, from before the first roll.
    pub fn value(&self) -> Fraction {
        self.0.value.clone()
    }

    /// The faces to keep of a roll, ascending, with some rerolls left. If those state no limit on dice, the whole limit is left.
    ///
    /// # Errors
    /// If the pool cannot show those faces, or more is left than there was to start with.
    pub fn keep(&self, faces: &[i64], left: Rerolls) -> Result<Vec<i64>> {
        let Solved {
            hands,
            rerolls,
            kept,
            ..
        } = &*self.0;
        let mut faces = faces.to_vec();
        faces.sort_unstable();
        let hand = hands
            .all
            .get_index_of(&faces)
            .and_then(|hand| hand.checked_sub(hands.grown.len()));
        let hand = hand.ok_or_else(|| {
            Error::argument(format!("the pool's {} dice cannot show these", hands.size))
                .under("faces")
        })?;
        if left.times > rerolls.times || left.most_dice > rerolls.most_dice {
            return Err(Error::argument("that is more than the play was solved for, or a limit on dice that it does not have").under("rerolls"));
        }
        let Some(by_budget) = left.times.checked_sub(1).map(|step| &kept[step as usize]) else {
            return Ok(faces);
        };
        let budget = left
            .most_dice
            .map_or(usize::MAX, |dice| dice as usize)
            .min(by_budget.len() - 1);
        Ok(hands.all[by_budget[budget][hand] as usize].clone())
    }

    /// The table of the faces, ascending, that best play ends with.
    ///
    /// # Errors
    /// If it would pass the pool's limits.
    pub fn ends(&self) -> Result<Joint> {
        let (
            Solved {
                hands,
                rerolls,
                kept,
                pool,
                ..
            },
            meter,
        ) = (&*self.0, Meter::new(self.0.pool.limits()));
        let budgets = kept.first().map_or(1, Vec::len);
        let empty = || vec![vec![UBig::ZERO; hands.all.len()]; budgets];
        let roll_the_rest = |ways: &mut Vec<UBig>| {
            for (hand, larger) in hands.grown.iter().enumerate() {
                let own = std::mem::take(&mut ways[hand]);
                larger
                    .iter()
                    .zip(&hands.weights)
                    .for_each(|(&larger, weight)| ways[larger as usize] += &own * weight);
            }
        };
        let mut ways = empty();
        ways[budgets - 1][0] = UBig::ONE;
        roll_the_rest(&mut ways[budgets - 1]);
        for choices in kept.iter().rev() {
            meter.spend(product([
                budgets as u64,
                hands.all.len() as u64,
                hands.weights.len() as u64,
                30,
            ]))?;
            let mut next = empty();
            for (budget, (ways, parts)) in ways.iter().zip(choices).enumerate() {
                for (hand, &part) in hands.full().zip(parts) {
                    let size = hands.all[part as usize].len();
                    next[rerolls.after(budget, hands.size - size).unwrap_or(0)][part as usize] +=
                        &ways[hand] * hands.total.pow(size);
                }
            }
            next.iter_mut().for_each(roll_the_rest);
            ways = next;
        }
        let weights = hands.full().map(|hand| {
            (
                hands.all[hand].clone(),
                ways.iter().map(|ways| &ways[hand]).sum::<UBig>(),
            )
        });
        let truncated = crate::distribution::any_truncated(&pool.like_dice()?.0, hands.size as u64);
        Ok(Joint::from_weights(
            weights.filter(|(_, ways)| !ways.is_zero()).collect(),
            truncated,
            pool.limits(),
        ))
    }

    /// What to keep, in a line for each number of rerolls left. It is empty if there is no such rule.
    pub fn rule(&self) -> Vec<String> {
        let Solved {
            hands,
            kept,
            rerolls,
            ..
        } = &*self.0;
        let line = |(step, by_budget): (usize, &Vec<Vec<u32>>)| {
            let cases = || {
                hands
                    .full()
                    .zip(&by_budget[0])
                    .map(|(hand, &part)| (&hands.all[hand], &hands.all[part as usize]))
            };
            let liked = std::collections::BTreeSet::from_iter(cases().flat_map(|(_, part)| part));
            let largest_set =
                |hand: &[i64]| hand.chunk_by(i64::eq).map(<[_]>::len).max().unwrap_or(0);
            let what = if cases()
                .all(|(hand, part)| hand.iter().filter(|face| liked.contains(face)).eq(part))
            {
                format!(
                    "each die that shows {}",
                    Vec::from_iter(liked.iter().map(ToString::to_string)).join(", ")
                )
            } else if cases().all(|(hand, part)| {
                largest_set(part) == part.len() && part.len() == largest_set(hand)
            }) && self.is_blind_to_faces()
            {
                "the most dice that show one face".into()
            } else {
                return None;
            };
            Some(format!(
                "With {} reroll{} left, keep {what}.",
                step + 1,
                if step == 0 { "" } else { "s" }
            ))
        };
        kept.iter()
            .enumerate()
            .rev()
            .map(line)
            .collect::<Option<_>>()
            .filter(|_| rerolls.most_dice.is_none())
            .unwrap_or_default()
    }

    /// Whether one face is as good as another, so that it does not matter which of two equal sets is kept.
    fn is_blind_to_faces(&self) -> bool {
        let (hands, mut by_pattern) = (&self.0.hands, std::collections::BTreeMap::new());
        let has_the_score_of_its_pattern = |(hand, score): (usize, _)| {
            let mut pattern = Vec::from_iter(hands.all[hand].chunk_by(i64::eq).map(<[_]>::len));
            pattern.sort_unstable();
            *by_pattern.entry(pattern).or_insert(score) == score
        };
        hands
            .weights
            .iter()
            .all(|weight| *weight == hands.weights[0])
            && hands
                .full()
                .zip(&self.0.scores)
                .all(has_the_score_of_its_pattern)
    }

    pub(crate) fn score_of(&self, end: &[i64]) -> Fraction {
        let hands = &self.0.hands;
        hands
            .all
            .get_index_of(end)
            .map(|hand| self.0.scores[hand - hands.grown.len()].clone())
            .unwrap_or_default()
    }
}

impl std::fmt::Debug for RerollPlay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "RerollPlay(value {:.6})", self.value())
    }
}
