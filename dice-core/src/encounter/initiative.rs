//! The order of the turns.

use super::roster::Roster;
use super::spec::Initiative;
use crate::limits::{Limit, Meter};
use crate::roll::Generator;
use crate::{Fraction, Result};

impl Roster {
    /// The creatures that roll, each for itself and those like it.
    fn leaders(&self) -> Vec<usize> {
        (0..self.creatures.len())
            .filter(|&own| self.creatures[own].member.leader == own)
            .collect()
    }

    fn bonus(&self, creature: usize) -> i64 {
        self.creatures[creature].member.stats.initiative.into()
    }

    /// Everyone by `rank`, the least first, and then as they are listed.
    fn order_by(&self, rank: impl Fn(usize) -> i64) -> Vec<u8> {
        let mut order: Vec<u8> = (0..self.creatures.len() as u8).collect();
        order.sort_by_key(|&creature| rank(creature.into()));
        order
    }

    fn fixed_order(&self) -> Option<Vec<u8>> {
        let goes_last = |creature: usize| {
            self.creatures[creature].member.is_enemy == (self.initiative == Initiative::PartyFirst)
        };
        (self.initiative != Initiative::Rolled)
            .then(|| self.order_by(|creature| goes_last(creature).into()))
    }

    /// The order when each leader has rolled `face`.
    fn rolled_order(&self, face: impl Fn(usize) -> i64) -> Vec<u8> {
        self.order_by(|creature| {
            let leader = self.creatures[creature].member.leader;
            -(face(leader) + self.bonus(leader)) * 64 + leader as i64
        })
    }

    pub fn roll_order(&self, generator: &mut Generator) -> Vec<u8> {
        self.fixed_order().unwrap_or_else(|| {
            let faces: Vec<_> = self
                .creatures
                .iter()
                .map(|_| 1 + generator.below(20) as i64)
                .collect();
            self.rolled_order(|leader| faces[leader])
        })
    }

    /// Each order that can come up, with its chance.
    pub fn orders(&self, meter: &Meter) -> Result<Vec<(Fraction, Vec<u8>)>> {
        if let Some(order) = self.fixed_order() {
            return Ok(vec![(Fraction::ONE, order)]);
        }
        let leaders = self.leaders();
        let count = (1..=leaders.len() as u64).fold(100u64, u64::saturating_mul);
        meter.limits().check(Limit::States, count)?;
        // The leaders so far from the first on, and the chance of that by the face of the last.
        let mut open = vec![(Vec::<usize>::new(), Vec::<Fraction>::new())];
        for _ in &leaders {
            let mut longer = Vec::new();
            for (ahead, chances) in &open {
                for &next in leaders.iter().filter(|leader| !ahead.contains(leader)) {
                    meter.spend(100_000)?;
                    let chances = (1..=20).map(|face| {
                        self.chance_ahead(ahead.last(), chances, next, face) * Fraction::new(1, 20)
                    });
                    longer.push(([ahead, &[next][..]].concat(), chances.collect()));
                }
            }
            open = longer;
        }
        let with_chance = |(ranked, chances): (Vec<usize>, Vec<Fraction>)| {
            let place = |creature: usize| {
                ranked
                    .iter()
                    .position(|&leader| leader == self.creatures[creature].member.leader)
            };
            (
                chances.into_iter().sum::<Fraction>(),
                self.order_by(|creature| place(creature).unwrap_or(0) as i64),
            )
        };
        Ok(open
            .into_iter()
            .map(with_chance)
            .filter(|(chance, _)| !chance.is_zero())
            .collect())
    }

    /// Of `chances` by the face of `last`, those in which it goes before `next` with `face`.
    fn chance_ahead(
        &self,
        last: Option<&usize>,
        chances: &[Fraction],
        next: usize,
        face: i64,
    ) -> Fraction {
        let Some(&last) = last else {
            return Fraction::ONE;
        };
        let is_ahead = |own: i64| (own + self.bonus(last), next) > (face + self.bonus(next), last);
        (1..)
            .zip(chances)
            .filter(|(own, _)| is_ahead(*own))
            .map(|(_, chance)| chance.clone())
            .sum()
    }
}
