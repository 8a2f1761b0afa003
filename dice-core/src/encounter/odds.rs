//! [`EncounterOdds`]: how an encounter ends.

use std::fmt;
use std::sync::Arc;

use super::exact::{self, Chain};
use super::figures::Figures;
use super::keys::Side;
use super::layout::STALEMATE;
use super::roster::Roster;
use super::simulate::Counts;
use super::verdict::Difficulty;
use crate::limits::Meter;
use crate::{Fraction, Limit, Limits, Result};

/// The result of an [`Encounter`](super::Encounter), which has an example. Clones share it.
#[derive(Clone)]
pub struct EncounterOdds(Arc<Found>);

struct Found {
    figures: Figures<Fraction>,
    name: Option<String>,
    difficulty: Option<Difficulty>,
    method: Method,
    tactics: String,
    notes: Vec<String>,
    missing: Vec<String>,
    limits: Limits,
}

enum Method {
    Exact(Chain),
    Simulated(Counts, Figures<f64>),
}

impl EncounterOdds {
    fn new(roster: &Roster, figures: Figures<Fraction>, method: Method, meter: &Meter) -> Self {
        let has_hero = matches!(method, Method::Exact(_)) && roster.of_side(Side::Party).len() == 1;
        Self(Arc::new(Found {
            figures,
            name: roster.name.clone(),
            difficulty: Difficulty::of(roster, meter).ok(),
            method,
            tactics: roster.assumptions(has_hero),
            notes: roster.notes.clone(),
            missing: roster.missing.clone(),
            limits: meter.limits().clone(),
        }))
    }

    pub(super) fn exact(roster: &Roster, meter: &Meter) -> Result<Self> {
        let (chain, means) = exact::solve(roster, meter)?;
        let figures = Figures::new(
            roster,
            roster.members.len(),
            means.may_never_end,
            |figure| means.values[figure].clone(),
        );
        Ok(Self::new(roster, figures, Method::Exact(chain), meter))
    }

    pub(super) fn simulated(roster: &Roster, counts: Counts, meter: &Meter) -> Self {
        let may_never_end = roster.last_round.is_none() && !counts.mean(STALEMATE).is_zero();
        let figures = Figures::new(roster, roster.members.len(), may_never_end, |figure| {
            counts.mean(figure)
        });
        let errors = Figures::new(roster, roster.members.len(), may_never_end, |figure| {
            counts.standard_error(figure)
        });
        Self::new(roster, figures, Method::Simulated(counts, errors), meter)
    }

    /// The chance that the party wins.
    pub fn win(&self) -> Fraction {
        self.0.figures.win.clone()
    }

    /// The chance that some member of the party is at 0 hit points at some time.
    pub fn anyone_drops(&self) -> Fraction {
        self.0.figures.anyone_drops.clone()
    }

    /// The chance that some member of the party dies.
    pub fn anyone_dies(&self) -> Fraction {
        self.0.figures.anyone_dies.clone()
    }

    /// The mean number of rounds, the last included; `None` if the fight can go on for ever.
    pub fn mean_rounds(&self) -> Option<Fraction> {
        self.0.figures.mean_rounds.clone()
    }

    /// All those, and how each creature fares.
    pub fn figures(&self) -> &Figures<Fraction> {
        &self.0.figures
    }

    /// The book's label for the encounter; `None` if some member of the party has no level.
    pub fn difficulty(&self) -> Option<&Difficulty> {
        self.0.difficulty.as_ref()
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The number of simulated fights; `None` if the odds are exact.
    pub fn trials(&self) -> Option<u32> {
        match &self.0.method {
            Method::Exact(_) => None,
            Method::Simulated(counts, _) => Some(counts.trials),
        }
    }

    /// The standard error of each figure; `None` if they are exact.
    pub fn standard_errors(&self) -> Option<&Figures<f64>> {
        match &self.0.method {
            Method::Exact(_) => None,
            Method::Simulated(_, errors) => Some(errors),
        }
    }

    /// How the creatures were played and placed, in a few sentences.
    pub fn tactics(&self) -> &str {
        &self.0.tactics
    }

    /// The creatures' [notes](crate::Build::notes), each after its name.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// For each creature that lacks something which could change the result, its name and what it lacks.
    pub fn missing(&self) -> &[String] {
        &self.0.missing
    }

    /// The chance that the fight is decided by the end of each round from 1 to `last`.
    ///
    /// # Errors
    /// If that many rounds would pass the limits.
    pub fn by_rounds(&self, last: u32) -> Result<Vec<Fraction>> {
        self.0.limits.check(Limit::States, last.into())?;
        match &self.0.method {
            Method::Exact(chain) => exact::over_by(chain, last, &Meter::new(&self.0.limits)),
            Method::Simulated(counts, _) => {
                Ok(counts.decided_by(last).map(|(share, _)| share).collect())
            }
        }
    }

    /// The standard error of each of [`by_rounds`](Self::by_rounds); `None` if those are exact.
    ///
    /// # Errors
    /// If that many rounds would pass the limits.
    pub fn errors_by_rounds(&self, last: u32) -> Result<Option<Vec<f64>>> {
        self.0.limits.check(Limit::States, last.into())?;
        Ok(match &self.0.method {
            Method::Exact(_) => None,
            Method::Simulated(counts, _) => {
                Some(counts.decided_by(last).map(|(_, error)| error).collect())
            }
        })
    }
}

impl fmt::Debug for EncounterOdds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EncounterOdds")
            .field("win", &self.win().to_f64())
            .field("trials", &self.trials())
            .finish_non_exhaustive()
    }
}
