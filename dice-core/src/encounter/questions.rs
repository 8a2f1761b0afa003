//! What can be asked of an [`Encounter`].

use super::keys::Encounter;
use super::roster::Roster;
use super::simulate::simulate;
use super::{EncounterOdds, Replay};
use crate::limits::Meter;
use crate::{ErrorKind, Limits, Result};

impl Encounter {
    /// Checks the encounter without playing it.
    ///
    /// # Errors
    /// Names the first key that is wrong.
    pub fn check(&self) -> Result<()> {
        Roster::new(self, &Meter::new(&Limits::default())).map(drop)
    }

    /// The exact odds, under the default limits.
    ///
    /// # Errors
    /// As [`solve_with`](Self::solve_with).
    pub fn solve(&self) -> Result<EncounterOdds> {
        self.solve_with(&Limits::default())
    }

    /// The exact odds. A lone party member makes the very best choices, and everyone else plays as
    /// in a simulation.
    ///
    /// # Errors
    /// If a key is wrong, or the fight is too large; simulation may then serve.
    pub fn solve_with(&self, limits: &Limits) -> Result<EncounterOdds> {
        let meter = Meter::new(limits);
        EncounterOdds::exact(&Roster::new(self, &meter)?, &meter).map_err(|error| {
            match error.kind() {
                ErrorKind::Limit => {
                    error.with_hint("use `simulate` for an estimate, or pass higher Limits")
                }
                _ => error,
            }
        })
    }

    /// An estimate of the odds, under the default limits.
    ///
    /// # Errors
    /// As [`simulate_with`](Self::simulate_with).
    pub fn simulate(&self, trials: u32, seed: impl ToString) -> Result<EncounterOdds> {
        self.simulate_with(trials, seed, &Limits::default())
    }

    /// The means of `trials` fights played with dice from `seed`, the same on any number of cores.
    ///
    /// # Errors
    /// If a key is wrong, there are no trials, or the fights would pass `limits`.
    pub fn simulate_with(
        &self,
        trials: u32,
        seed: impl ToString,
        limits: &Limits,
    ) -> Result<EncounterOdds> {
        let meter = Meter::new(limits);
        let roster = Roster::new(self, &meter)?;
        Ok(EncounterOdds::simulated(
            &roster,
            simulate(&roster, trials, &seed.to_string(), &meter)?,
            &meter,
        ))
    }

    /// Tells one fight, turn by turn, with each roll. [`Replay`] has an example.
    ///
    /// # Errors
    /// If a key is wrong.
    pub fn replay(&self, seed: impl ToString) -> Result<Replay> {
        let limits = Limits::default();
        let meter = Meter::new(&limits);
        Replay::new(&Roster::new(self, &meter)?, &seed.to_string(), &meter)
    }
}
