//! Fights played with seeded dice.

use super::fight::Fight;
use super::layout::{ROUNDS, STALEMATE};
use super::luck::Luck;
use super::position::Position;
use super::roster::Roster;
use super::tactics::Playbook;
use crate::data::require;
use crate::limits::{Meter, product};
use crate::roll::Generator;
use crate::{Fraction, Result, parallel};

/// After so many trials, the work of the rest is foreseen.
const SAMPLE: u32 = 200;
const WORK_OF_A_STEP: u64 = 40;

/// What some fights came to.
#[derive(Clone)]
pub(super) struct Counts {
    pub trials: u32,
    /// By figure, the sum over the fights and the sum of the squares.
    sums: Vec<(u128, u128)>,
    /// How many were decided in each round, from the first.
    endings: Vec<u32>,
}

impl Counts {
    pub fn new(figures: usize) -> Self {
        Self {
            trials: 0,
            sums: vec![(0, 0); figures],
            endings: Vec::new(),
        }
    }

    pub fn add(&mut self, figures: &[i64]) {
        self.trials += 1;
        for ((sum, squares), value) in self
            .sums
            .iter_mut()
            .zip(figures.iter().map(|value| u128::from(value.unsigned_abs())))
        {
            (*sum, *squares) = (*sum + value, squares.saturating_add(value * value));
        }
        if figures[STALEMATE] == 0 {
            self.end(figures[ROUNDS] as usize - 1, 1);
        }
    }

    fn end(&mut self, round: usize, fights: u32) {
        self.endings.resize(self.endings.len().max(round + 1), 0);
        self.endings[round] += fights;
    }

    pub fn join(&mut self, other: &Self) {
        self.trials += other.trials;
        for ((sum, squares), (more, more_squares)) in self.sums.iter_mut().zip(&other.sums) {
            (*sum, *squares) = (*sum + more, squares.saturating_add(*more_squares));
        }
        other
            .endings
            .iter()
            .enumerate()
            .for_each(|(round, &fights)| self.end(round, fights));
    }

    pub fn mean(&self, figure: usize) -> Fraction {
        Fraction::ratio(self.sums[figure].0, self.trials.max(1))
    }

    pub fn standard_error(&self, figure: usize) -> f64 {
        self.error_of(self.sums[figure])
    }

    fn error_of(&self, (sum, squares): (u128, u128)) -> f64 {
        let trials = f64::from(self.trials.max(1));
        let mean = sum as f64 / trials;
        ((squares as f64 / trials - mean * mean).max(0.0) / (trials - 1.0).max(1.0)).sqrt()
    }

    /// The share of the fights that had been decided by each round, with its standard error.
    pub fn decided_by(&self, last: u32) -> impl Iterator<Item = (Fraction, f64)> {
        (0..last as usize).scan(0, |so_far, round| {
            *so_far += u128::from(*self.endings.get(round).unwrap_or(&0));
            Some((
                Fraction::ratio(*so_far, self.trials.max(1)),
                self.error_of((*so_far, *so_far)),
            ))
        })
    }
}

/// The dice of each trial depend on the seed and its number alone, so any core can play it.
#[derive(Clone, Copy)]
pub(super) struct Seed(u64);

impl Seed {
    pub fn new(text: &str) -> Self {
        Self(Generator::new(text).word())
    }

    pub fn luck(self, trial: u32) -> Luck {
        Luck::seeded(self.0 ^ u64::from(trial))
    }
}

/// Whatever plays trials on one core.
pub(super) trait Player {
    /// Gives the steps that it took.
    fn play_trial(&mut self, luck: Luck) -> Result<u64>;

    fn into_counts(self) -> Vec<Counts>;
}

/// Plays the trials on all cores, with a player each, and adds up what those count.
pub(super) fn play_trials<P: Player>(
    trials: u32,
    seed: &str,
    meter: &Meter,
    player: impl Fn() -> P + Sync,
) -> Result<Vec<Counts>> {
    require(trials > 0, "trials", "there must be at least one trial")?;
    meter.expect(product([trials.into(), 10 * WORK_OF_A_STEP]))?;
    let (seed, cores) = (
        Seed::new(seed),
        parallel::threads(meter).min(trials.div_ceil(SAMPLE) as usize),
    );
    let mut shares = parallel::map(cores, meter, |core| {
        let (mut player, mut work) = (player(), 0);
        for (done, trial) in (1..).zip((core as u32..trials).step_by(cores)) {
            let own = WORK_OF_A_STEP * player.play_trial(seed.luck(trial))?;
            meter.spend(own)?;
            work += own;
            if done % u64::from(SAMPLE) == 0 {
                meter.expect(product([work / done, (trials - trial).into()]) / 2)?;
            }
        }
        Ok(player.into_counts())
    })?;
    let mut all = shares.swap_remove(0);
    for share in shares {
        all.iter_mut()
            .zip(&share)
            .for_each(|(sum, more)| sum.join(more));
    }
    Ok(all)
}

struct OneFight<'a> {
    fight: Fight<'a>,
    start: (Position, Vec<u32>),
    counts: Counts,
}

impl Player for OneFight<'_> {
    fn play_trial(&mut self, luck: Luck) -> Result<u64> {
        self.fight.luck = luck;
        let steps = self.fight.play_from(&self.start.0, &self.start.1)?;
        self.counts.add(&self.fight.counts);
        Ok(steps)
    }

    fn into_counts(self) -> Vec<Counts> {
        vec![self.counts]
    }
}

pub(super) fn simulate(roster: &Roster, trials: u32, seed: &str, meter: &Meter) -> Result<Counts> {
    let playbook = Playbook::new(roster, meter)?;
    let player = || OneFight {
        fight: Fight::new(roster, &playbook, Luck::seeded(0), meter),
        start: (Position::new(roster), roster.starting_hp()),
        counts: Counts::new(roster.layout.len),
    };
    Ok(play_trials(trials, seed, meter, player)?.swap_remove(0))
}
