//! Chance as a player: either seeded dice, or a script by which every way of a step is tried.

use std::cell::OnceCell;
use std::rc::Rc;

use dashu_int::UBig;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::Fraction;
use crate::distribution::Table;
use crate::fraction::{lcm, rough_ratio};

/// Values with their chances.
pub(super) struct Draw<T> {
    values: Vec<T>,
    weights: Vec<UBig>,
    total: UBig,
    /// Walker's alias table: for each place, the share of it that is its own, and who has the rest.
    aliases: Vec<(u64, u32)>,
    chances: OnceCell<Rc<[Fraction]>>,
}

impl<T> Draw<T> {
    pub fn new(weighted: impl IntoIterator<Item = (T, UBig)>) -> Self {
        let (values, weights): (Vec<T>, Vec<UBig>) = weighted
            .into_iter()
            .filter(|(_, weight)| !weight.is_zero())
            .unzip();
        let total: UBig = weights.iter().sum();
        let mut shares = Vec::from_iter(
            weights
                .iter()
                .map(|weight| rough_ratio(weight, &total) * weights.len() as f64),
        );
        let mut aliases = Vec::from_iter((0..).map(|own| (u64::MAX, own)).take(shares.len()));
        let (mut small, mut large): (Vec<_>, Vec<_>) =
            (0..shares.len()).partition(|&place| shares[place] < 1.0);
        while let (Some(place), Some(&donor)) = (small.pop(), large.last()) {
            aliases[place] = ((shares[place] * u64::MAX as f64) as u64, donor as u32);
            shares[donor] -= 1.0 - shares[place];
            if shares[donor] < 1.0 {
                small.extend(large.pop());
            }
        }
        Self {
            values,
            weights,
            total,
            aliases,
            chances: OnceCell::new(),
        }
    }

    pub fn of_chances(ways: Vec<(Fraction, T)>) -> Self {
        let scale = ways.iter().fold(UBig::ONE, |all, (chance, _)| {
            lcm(&all, chance.denominator())
        });
        Self::new(
            ways.into_iter()
                .map(|(chance, value)| (value, chance.times(&scale))),
        )
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    fn chances(&self) -> Rc<[Fraction]> {
        let chance = |weight: &UBig| Fraction::ratio(weight.clone(), self.total.clone());
        self.chances
            .get_or_init(|| self.weights.iter().map(chance).collect())
            .clone()
    }
}

impl From<&Table> for Draw<i64> {
    fn from(table: &Table) -> Self {
        Self::new(table.entries())
    }
}

/// Something that a step asked, and the answer that it got.
#[derive(Clone)]
pub(super) struct Asked {
    /// The chance of each answer, unless the hero chooses.
    pub chances: Option<Rc<[Fraction]>>,
    pub count: usize,
    pub answer: usize,
}

#[derive(Default)]
pub(super) struct Script {
    /// The answers to give. Past their end, each question is written down and gets its first.
    pub asked: Vec<Asked>,
    pub next: usize,
}

impl Script {
    fn answer(&mut self, count: usize, chances: impl FnOnce() -> Option<Rc<[Fraction]>>) -> usize {
        if self.next == self.asked.len() {
            self.asked.push(Asked {
                chances: chances(),
                count,
                answer: 0,
            });
        }
        self.next += 1;
        self.asked[self.next - 1].answer
    }
}

pub(super) enum Luck {
    Seeded(Pcg64Mcg),
    Scripted(Script),
}

/// A word as a place below `count`, and what is left of it.
fn split(word: u64, count: usize) -> (usize, u64) {
    let wide = u128::from(word) * count as u128;
    ((wide >> 64) as usize, wide as u64)
}

impl Luck {
    pub fn seeded(seed: u64) -> Self {
        Self::Seeded(Pcg64Mcg::seed_from_u64(seed))
    }

    /// All that a script has been asked.
    pub fn take_asked(&mut self) -> Vec<Asked> {
        match self {
            Self::Seeded(_) => Vec::new(),
            Self::Scripted(script) => std::mem::take(&mut script.asked),
        }
    }
    pub fn draw<'d, T>(&mut self, draw: &'d Draw<T>) -> &'d T {
        let place = match self {
            _ if draw.len() == 1 => 0,
            Self::Seeded(words) => {
                let (place, rest) = split(words.next_u64(), draw.len());
                let (own, alias) = draw.aliases[place];
                if rest <= own { place } else { alias as usize }
            }
            Self::Scripted(script) => script.answer(draw.len(), || Some(draw.chances())),
        };
        &draw.values[place]
    }

    /// One of so many, each as likely, counted from 0.
    pub fn any(&mut self, count: usize) -> usize {
        match self {
            _ if count == 1 => 0,
            Self::Seeded(words) => split(words.next_u64(), count).0,
            Self::Scripted(script) => script.answer(count, || {
                Some(vec![Fraction::new(1, count as u64); count].into())
            }),
        }
    }

    pub fn happens(&mut self, chance: &Fraction) -> bool {
        match self {
            _ if chance.denominator().is_one() => !chance.is_zero(),
            Self::Seeded(words) => (words.next_u64() as f64) < chance.to_f64() * u64::MAX as f64,
            Self::Scripted(script) => {
                script.answer(2, || Some([chance.complement(), chance.clone()].into())) == 1
            }
        }
    }

    /// The hero's pick. Only a script has a hero. `usual` comes first, since that wins a tie.
    pub fn choose<T: Copy + PartialEq>(
        &mut self,
        usual: T,
        options: impl IntoIterator<Item = T>,
    ) -> T {
        let all = Vec::from_iter(
            std::iter::once(usual).chain(options.into_iter().filter(|&option| option != usual)),
        );
        match self {
            Self::Scripted(script) if all.len() > 1 => all[script.answer(all.len(), || None)],
            _ => usual,
        }
    }
}
