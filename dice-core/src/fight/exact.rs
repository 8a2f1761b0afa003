//! The exact exchange of a fight, one enemy at a time.
//!
//! While one enemy is in front, every round is the same pair of independent blows, with weights
//! a[d] of A and b[x] of B. A round in which neither does anything is divided out: a state that is
//! entered with mass m is left by each other pair with m·a[d]·b[x] / S, where S = A·B - a[0]·b[0].
//! Multiplying everything by S to the longest possible number of steps keeps it all whole.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::Odds;
use crate::distribution::{Table, bits_of_power};
use crate::fraction::reducing_work;
use crate::limits::{Meter, product};
use crate::{Dist, Fraction, Result};

/// The part of a fight in which one enemy is being struck.
pub(super) struct Front {
    pub enemy_hp: u32,
    pub blow: Table,
    /// What all the enemies that strike back deal together.
    pub volley: Table,
}

/// Weights by the hero's hit points.
type Row = BTreeMap<u32, UBig>;

fn weight_of_nothing(table: &Table) -> UBig {
    table
        .entries()
        .next()
        .filter(|(amount, _)| *amount == 0)
        .map(|(_, weight)| weight)
        .unwrap_or_default()
}

/// How many times `table` can take something from `hp`, and how many values that can leave.
fn steps_and_values(table: &Table, hp: u32) -> (u64, u64) {
    let amounts = || {
        table
            .support()
            .map(|amount| amount as u64)
            .filter(|&amount| amount > 0 && amount < u64::from(hp))
    };
    let left = |amount: u64| u64::from(hp).div_ceil(amount);
    (
        amounts().next().map_or(1, left),
        amounts().reduce(crate::distribution::gcd).map_or(1, left),
    )
}

impl Front {
    fn moves(&self) -> UBig {
        self.blow.total() * self.volley.total()
            - weight_of_nothing(&self.blow) * weight_of_nothing(&self.volley)
    }

    fn work_of_a_state(&self, limbs: u64) -> u64 {
        let terms = self.blow.support().count() + self.volley.support().count();
        product([terms as u64 + 4, limbs.saturating_add(20), 3])
    }

    fn most_steps(&self, hero_hp: u32) -> u64 {
        steps_and_values(&self.blow, self.enemy_hp).0 + steps_and_values(&self.volley, hero_hp).0
    }
}

#[derive(Default)]
struct Exchange {
    standing: Row,
    loss: UBig,
    both_fall: UBig,
    rounds: UBig,
    denominator: UBig,
}

fn refuse_if_too_large(hero_hp: u32, fronts: &[Front], meter: &Meter) -> Result<()> {
    let (mut bits, mut work, mut hero_values) = (0u64, 0u64, 1u64);
    for front in fronts {
        bits = bits.saturating_add(bits_of_power(
            &front.moves().max(UBig::ONE),
            front.most_steps(hero_hp),
        ));
        hero_values = hero_values.max(steps_and_values(&front.volley, hero_hp).1);
        let (rows, limbs) = (
            steps_and_values(&front.blow, front.enemy_hp).1,
            bits / 64 + 1,
        );
        work = work.saturating_add(product([rows, hero_values, front.work_of_a_state(limbs)]));
        meter.check_memory(product([
            rows.min(front.blow.len() as u64) + 2,
            hero_values,
            limbs + 8,
            8,
        ]))?;
        meter.expect(work.saturating_add(product([8, reducing_work(limbs)])))?;
    }
    Ok(())
}

pub(super) fn solve(hero_hp: u32, fronts: &[Front], meter: &Meter) -> Result<Odds> {
    refuse_if_too_large(hero_hp, fronts, meter)?;
    let mut exchange = Exchange {
        standing: [(hero_hp, UBig::ONE)].into(),
        denominator: UBig::ONE,
        ..Exchange::default()
    };
    let mut stalled = false;
    for (index, front) in fronts.iter().enumerate() {
        stalled = front.moves().is_zero();
        if stalled {
            break;
        }
        exchange.play(
            front,
            front.most_steps(hero_hp),
            index + 1 == fronts.len(),
            meter,
        )?;
    }
    let share = |weight: UBig| Fraction::ratio(weight, exchange.denominator.clone());
    let standing = share(exchange.standing.values().sum());
    let (win, stalemate) = if stalled {
        (Fraction::ZERO, standing)
    } else {
        (standing, Fraction::ZERO)
    };
    let left = exchange
        .standing
        .iter()
        .map(|(&hp, weight)| (hp.into(), weight.clone()))
        .chain([(0, &exchange.loss + &exchange.both_fall)]);
    Ok(Odds {
        hp_left: Dist::from_table(
            Table::from_weights(left).expect("every fight ends or stalls"),
            meter.limits(),
        ),
        mean_rounds: stalemate.is_zero().then(|| share(exchange.rounds.clone())),
        loss: share(exchange.loss.clone()),
        both_fall: share(exchange.both_fall.clone()),
        win,
        stalemate,
        trials: None,
    })
}

impl Exchange {
    fn play(&mut self, front: &Front, steps: u64, is_last: bool, meter: &Meter) -> Result<()> {
        let (moves, misses) = (front.moves(), weight_of_nothing(&front.blow));
        let scale = moves.pow(steps as usize);
        let totals = [&mut self.loss, &mut self.rounds, &mut self.denominator];
        self.standing
            .values_mut()
            .chain(totals)
            .for_each(|weight| *weight *= &scale);
        let (blow, volley): (Vec<_>, Vec<_>) = (
            front
                .blow
                .entries()
                .filter(|(amount, _)| *amount > 0)
                .collect(),
            front.volley.entries().collect(),
        );
        let each = front.work_of_a_state(crate::distribution::width_of(&self.denominator) as u64);
        let mut rows = BTreeMap::from([(front.enemy_hp, std::mem::take(&mut self.standing))]);
        let mut visits = UBig::ZERO;
        while let Some((enemy_hp, mut entered)) = rows.pop_last() {
            // The mass after the enemies' blows, before the hero's is weighed in.
            let mut struck = Row::new();
            while let Some((hp, mut mass)) = entered.pop_last() {
                meter.spend(each)?;
                mass += struck
                    .get(&hp)
                    .map(|weight| weight * &misses)
                    .unwrap_or_default();
                let unit = mass / &moves;
                for (amount, weight) in &volley {
                    let left = hp.saturating_sub(*amount as u32);
                    *struck.entry(left).or_default() += &unit * weight;
                    if (1..hp).contains(&left) && !misses.is_zero() {
                        entered.entry(left).or_default();
                    }
                }
                visits += unit;
            }
            let fallen = struck.remove(&0).unwrap_or_default();
            self.loss += &fallen * &misses;
            for (amount, weight) in &blow {
                let left = enemy_hp.saturating_sub(*amount as u32);
                *(if left == 0 && is_last {
                    &mut self.both_fall
                } else {
                    &mut self.loss
                }) += &fallen * weight;
                let row = if left == 0 {
                    &mut self.standing
                } else {
                    rows.entry(left).or_default()
                };
                struck
                    .iter()
                    .for_each(|(&hp, mass)| *row.entry(hp).or_default() += mass * weight);
            }
        }
        self.rounds += visits * front.blow.total() * front.volley.total();
        Ok(())
    }
}
