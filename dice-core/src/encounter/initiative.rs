//! The order of the turns.

use std::cmp::Reverse;

use super::luck::Luck;
use super::roster::{Id, Roster};
use crate::limits::{Limit, Meter};
use crate::{Fraction, Mode, Result};

impl Roster {
    /// The creatures that roll, each for itself and those like it.
    fn leaders(&self) -> impl Iterator<Item = Id> {
        (0..self.members.len()).filter(|&id| self.members[id].leader == id)
    }

    fn initiative_mode(&self, id: Id) -> Mode {
        match (
            self.kind(id).stats.initiative_advantage,
            self.surprised == Some(self.side(id)),
        ) {
            (true, false) => Mode::Advantage,
            (false, true) => Mode::Disadvantage,
            _ => Mode::Normal,
        }
    }

    /// Whoever has the greater of these goes first.
    fn standing(&self, leader: Id, face: i64) -> (i64, Reverse<Id>) {
        (
            face + i64::from(self.kind(leader).stats.initiative),
            Reverse(leader),
        )
    }

    /// Everyone by the rank of their leader, the least first, and then as they are listed.
    fn order_by<R: Ord>(&self, rank: impl Fn(Id) -> R) -> Vec<Id> {
        let mut order = Vec::from_iter(0..self.members.len());
        order.sort_by_key(|&id| rank(self.members[id].leader));
        order
    }

    pub fn roll_order(&self, luck: &mut Luck) -> Vec<Id> {
        self.order.clone().unwrap_or_else(|| {
            let mut faces = vec![0; self.members.len()];
            for leader in self.leaders() {
                let first = luck.any(20);
                faces[leader] = 1 + match self.initiative_mode(leader) {
                    Mode::Advantage => first.max(luck.any(20)),
                    Mode::Disadvantage => first.min(luck.any(20)),
                    _ => first,
                } as i64;
            }
            self.order_by(|leader| Reverse(self.standing(leader, faces[leader])))
        })
    }

    fn chance_of_face(&self, leader: Id, face: i64) -> Fraction {
        match self.initiative_mode(leader) {
            Mode::Advantage => Fraction::new(2 * face - 1, 400),
            Mode::Disadvantage => Fraction::new(41 - 2 * face, 400),
            _ => Fraction::new(1, 20),
        }
    }

    /// Each order that can come up, with its chance.
    pub fn orders(&self, meter: &Meter) -> Result<Vec<(Fraction, Vec<Id>)>> {
        if let Some(order) = &self.order {
            return Ok(vec![(Fraction::ONE, order.clone())]);
        }
        let count = (1..=self.leaders().count() as u64).fold(100u64, u64::saturating_mul);
        meter.limits().check(Limit::States, count)?;
        // The leaders so far from the first on, and the chance of that by the face of the last.
        let mut open = vec![(Vec::<Id>::new(), Vec::<Fraction>::new())];
        for _ in self.leaders() {
            let mut longer = Vec::new();
            for (ahead, chances) in &open {
                for next in self.leaders().filter(|leader| !ahead.contains(leader)) {
                    meter.spend(100_000)?;
                    let chance = |face| {
                        self.chance_ahead(ahead.last(), chances, next, face)
                            * self.chance_of_face(next, face)
                    };
                    longer.push((
                        [ahead, &[next][..]].concat(),
                        (1..=20).map(chance).collect(),
                    ));
                }
            }
            open = longer;
        }
        let with_chance = |(ranked, chances): (Vec<Id>, Vec<Fraction>)| {
            (
                chances.into_iter().sum::<Fraction>(),
                self.order_by(|leader| ranked.iter().position(|&own| own == leader)),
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
        last: Option<&Id>,
        chances: &[Fraction],
        next: Id,
        face: i64,
    ) -> Fraction {
        let Some(&last) = last else {
            return Fraction::ONE;
        };
        let ahead = (1..)
            .zip(chances)
            .filter(|&(own, _)| self.standing(last, own) > self.standing(next, face));
        ahead.map(|(_, chance)| chance.clone()).sum()
    }
}
