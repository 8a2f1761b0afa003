//! Any run of ranks from a pool of unlike dice, with any score for a face.
//!
//! Go down the faces. For each kind of die that has the face, choose how many of its remaining
//! dice show it: m of n do so in C(n,m)·w^m ways. They fill the next m ranks, and add the face's
//! score for each of those that is kept. A state is the dice not yet placed and the ranks not yet
//! filled, and it holds the weight of every score so far. Once the last kept rank is filled, the
//! other dice may show any face not yet passed.
//!
//! The work is faces × states × dice × scores, far more than `threshold` needs for the highest or
//! lowest of like dice, so this kernel takes only what that one cannot.

use std::collections::BTreeMap;

use dashu_int::UBig;

use crate::distribution::size::bits_of_power;
use crate::distribution::table::Ranks;
use crate::distribution::table::Table;
use crate::fraction::lcm;
use crate::limits::{Limit, Meter, product};
use crate::{Error, Fraction, Result};

/// So many dice of each kind, and the ranks to keep among them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hand {
    pub counts: Vec<u64>,
    pub ranks: Ranks,
}

type Scores = BTreeMap<i64, UBig>;

/// The kept score of a hand drawn from `hands`, whose chances sum to 1.
pub(crate) fn keep(
    kinds: &[Table],
    hands: &[(Fraction, Hand)],
    score: &dyn Fn(i64) -> i64,
    meter: &Meter,
) -> Result<Table> {
    let bits = |hand: &Hand| {
        let each = kinds
            .iter()
            .zip(&hand.counts)
            .map(|(die, &n)| bits_of_power(die.total(), n));
        each.fold(0, u64::saturating_add)
    };
    let width = hands
        .iter()
        .map(|(chance, hand)| {
            bits(hand) / 64 + crate::distribution::width_of(chance.denominator()) as u64
        })
        .max()
        .unwrap_or(1);
    meter.expect(
        hands
            .iter()
            .map(|(_, hand)| least_work(kinds, hand, width))
            .max()
            .unwrap_or(0),
    )?;
    meter.check_memory(
        kinds
            .iter()
            .map(|die| product([die.len() as u64, 64 + 8 * die.size().width()]))
            .sum(),
    )?;

    let mut search = Search {
        left: kinds.iter().map(|die| die.total().clone()).collect(),
        width,
        done: Scores::new(),
        meter,
    };
    let totals: Vec<UBig> = hands
        .iter()
        .map(|(_, hand)| search.any_faces(&hand.counts))
        .collect();
    let scale = hands
        .iter()
        .zip(&totals)
        .fold(UBig::ONE, |s, ((chance, _), t)| {
            lcm(&s, &(chance.denominator() * t))
        });
    let mut states: BTreeMap<Hand, Scores> = BTreeMap::new();
    for ((chance, hand), total) in hands.iter().zip(&totals) {
        let start = Scores::from([(0, chance.times(&(&scale / total)))]);
        search.arrive(&mut states, hand.clone(), &start, 0, UBig::ONE)?;
    }

    let mut faces: Vec<_> = (0..kinds.len())
        .flat_map(|kind| {
            kinds[kind]
                .entries()
                .map(move |(face, weight)| (face, kind, weight))
        })
        .collect();
    faces.sort_by_key(|&(face, ..)| std::cmp::Reverse(face));
    for (face, kind, weight) in faces {
        states = search.place(states, kind, &weight, score(face))?;
        let entries: u64 = states.values().map(|scores| scores.len() as u64 + 4).sum();
        meter.limits().check(Limit::States, states.len() as u64)?;
        meter.check_memory(product([entries, 2, 64 + 8 * width]))?;
    }
    Ok(Table::from_weights(search.done).expect("every hand is placed in the end"))
}

/// A lower estimate of the work, to refuse the hopeless at once.
fn least_work(kinds: &[Table], hand: &Hand, width: u64) -> u64 {
    let Ranks { skip, take } = hand.ranks;
    let each = kinds.iter().zip(&hand.counts).map(|(die, &count)| {
        let (faces, open) = (die.support().count() as u64, count.min(skip + take));
        product([faces.saturating_sub(2), open, count, step_work(width)]) / 2
    });
    each.fold(product([width, width]), u64::saturating_add)
}

/// The work of adding one scaled weight to a map of scores.
fn step_work(width: u64) -> u64 {
    product([width, 4 + width.min(400) / 4]).saturating_add(120)
}

struct Search<'a> {
    /// For each kind, the weight of the faces not yet passed.
    left: Vec<UBig>,
    width: u64,
    done: Scores,
    meter: &'a Meter<'a>,
}

impl Search<'_> {
    fn any_faces(&self, counts: &[u64]) -> UBig {
        self.left
            .iter()
            .zip(counts)
            .map(|(weight, &count)| weight.pow(count as usize))
            .product()
    }

    /// Adds `scores`, raised by `gain` and in `ways` ways, to the state `hand`.
    fn arrive(
        &mut self,
        states: &mut BTreeMap<Hand, Scores>,
        hand: Hand,
        scores: &Scores,
        gain: i128,
        mut ways: UBig,
    ) -> Result<()> {
        self.meter.spend(product([
            (scores.len() + hand.counts.len()) as u64 + 2,
            step_work(self.width),
        ]))?;
        let target = if hand.ranks.take == 0 {
            ways *= self.any_faces(&hand.counts);
            &mut self.done
        } else {
            states.entry(hand).or_default()
        };
        for (&sum, weight) in scores {
            let sum = i64::try_from(i128::from(sum) + gain).map_err(|_| Error::overflow())?;
            *target.entry(sum).or_default() += weight * &ways;
        }
        self.meter
            .check_memory(product([target.len() as u64, 64 + 8 * self.width]))
    }

    /// Decides how many dice of `kind` show the face with this weight and score.
    fn place(
        &mut self,
        states: BTreeMap<Hand, Scores>,
        kind: usize,
        weight: &UBig,
        score: i64,
    ) -> Result<BTreeMap<Hand, Scores>> {
        self.left[kind] -= weight;
        let mut next = BTreeMap::new();
        for (hand, scores) in states {
            let count = hand.counts[kind];
            // At a kind's lowest face, all its remaining dice must show it.
            let fewest = if self.left[kind].is_zero() { count } else { 0 };
            let mut ways = weight.pow(fewest as usize);
            for showing in fewest..=count {
                let skipped = showing.min(hand.ranks.skip);
                let kept = (showing - skipped).min(hand.ranks.take);
                let mut after = hand.clone();
                after.counts[kind] -= showing;
                after.ranks = Ranks {
                    skip: hand.ranks.skip - skipped,
                    take: hand.ranks.take - kept,
                };
                let gain = i128::from(score) * i128::from(kept);
                self.arrive(&mut next, after, &scores, gain, ways.clone())?;
                ways = ways * weight * (count - showing) / (showing + 1);
            }
        }
        Ok(next)
    }
}
