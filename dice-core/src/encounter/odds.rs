//! [`EncounterOdds`]: how an encounter ends.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::chain::Chain;
use super::roster::{ANYONE_DROPS, Own, ROUNDS, Roster, STALEMATE, WIN};
use super::{best, flow, simulate};
use crate::limits::Meter;
use crate::{Fraction, Limit, Limits, Result};

/// What is measured of an encounter: as means if `T` is [`Fraction`], or as their standard errors.
///
/// See [`Encounter`](super::Encounter) for an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "bindings",
    derive(schemars::JsonSchema),
    schemars(rename = "Figures{T}")
)]
#[non_exhaustive]
pub struct Figures<T> {
    /// The chance that every enemy is out.
    pub win: T,
    /// The chance that some member of the party is out at some time.
    pub anyone_drops: T,
    /// The chance that the fight never ends, or in a simulation lasts over 1,000 rounds.
    pub stalemate: T,
    /// The number of rounds, the last included; `None` if there can be a stalemate.
    pub mean_rounds: Option<T>,
    /// The party and then the enemies, in listed order.
    pub creatures: Vec<Fate<T>>,
}

/// One creature's part of the [`Figures`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "bindings",
    derive(schemars::JsonSchema),
    schemars(rename = "Fate{T}")
)]
#[non_exhaustive]
pub struct Fate<T> {
    /// Its name, made unique.
    pub name: String,
    /// Whether it is of the enemies.
    pub is_enemy: bool,
    /// The chance that it is out at some time.
    pub drops: T,
    /// The damage that it deals, with each blow counted whole.
    pub dealt: T,
    /// The damage that it takes, likewise.
    pub taken: T,
    /// How much it spends of each resource.
    pub spent: BTreeMap<String, T>,
}

impl<T> Figures<T> {
    fn new(roster: &Roster, can_stall: bool, value: impl Fn(usize) -> T) -> Self {
        let fate = |(own, creature): (usize, &super::roster::Creature)| {
            let resources = roster
                .slots
                .iter()
                .zip(&roster.resources)
                .filter(|(slot, _)| slot.owner == own);
            Fate {
                name: creature.member.name.clone(),
                is_enemy: creature.member.is_enemy,
                drops: value(roster.figure(own, Own::Drops)),
                dealt: value(roster.figure(own, Own::Dealt)),
                taken: value(roster.figure(own, Own::Taken)),
                spent: resources
                    .filter_map(|(slot, &figure)| Some((slot.name.clone(), value(figure?))))
                    .collect(),
            }
        };
        Self {
            win: value(WIN),
            anyone_drops: value(ANYONE_DROPS),
            stalemate: value(STALEMATE),
            mean_rounds: (!can_stall).then(|| value(ROUNDS)),
            creatures: roster.creatures.iter().enumerate().map(fate).collect(),
        }
    }
}

/// The result of an [`Encounter`](super::Encounter), which has an example. Clones share it.
#[derive(Clone)]
pub struct EncounterOdds(Arc<Found>);

struct Found {
    figures: Figures<Fraction>,
    method: Method,
    has_hero: bool,
    notes: Vec<String>,
    limits: Limits,
}

enum Method {
    Exact(Chain),
    Simulated {
        trials: u32,
        errors: Figures<f64>,
        endings: Vec<u32>,
    },
}

impl EncounterOdds {
    pub(super) fn exact(roster: Roster, meter: &Meter) -> Result<Self> {
        let mut chain = Chain::new(&roster, meter)?;
        best::settle_choices(&mut chain, meter)?;
        let means = flow::figures(&chain, &roster, meter)?;
        Ok(Self(Arc::new(Found {
            figures: Figures::new(&roster, !means[STALEMATE].is_zero(), |figure| {
                means[figure].clone()
            }),
            method: Method::Exact(chain),
            has_hero: roster.party_size() == 1,
            notes: roster.notes,
            limits: meter.limits().clone(),
        })))
    }

    pub(super) fn simulated(
        roster: &Roster,
        trials: u32,
        seed: &str,
        meter: &Meter,
    ) -> Result<Self> {
        let simulate::Counts { sums, endings } = simulate::simulate(roster, trials, seed, meter)?;
        let can_stall = sums[STALEMATE].0 > 0;
        let errors = Figures::new(roster, can_stall, |figure| {
            standard_error(sums[figure], trials)
        });
        Ok(Self(Arc::new(Found {
            figures: Figures::new(roster, can_stall, |figure| {
                Fraction::ratio(sums[figure].0, trials)
            }),
            method: Method::Simulated {
                trials,
                errors,
                endings,
            },
            has_hero: false,
            notes: roster.notes.clone(),
            limits: meter.limits().clone(),
        })))
    }

    /// The chance that the party wins.
    pub fn win(&self) -> Fraction {
        self.0.figures.win.clone()
    }

    /// The chance that some member of the party is out at some time.
    pub fn anyone_drops(&self) -> Fraction {
        self.0.figures.anyone_drops.clone()
    }

    /// The mean number of rounds, the last included; `None` if there can be a stalemate.
    pub fn mean_rounds(&self) -> Option<Fraction> {
        self.0.figures.mean_rounds.clone()
    }

    /// Those three, and how each creature fares.
    pub fn figures(&self) -> &Figures<Fraction> {
        &self.0.figures
    }

    /// The number of simulated fights; `None` if the odds are exact.
    pub fn trials(&self) -> Option<u32> {
        match self.0.method {
            Method::Exact(_) => None,
            Method::Simulated { trials, .. } => Some(trials),
        }
    }

    /// The standard error of each figure; `None` if they are exact.
    pub fn standard_errors(&self) -> Option<&Figures<f64>> {
        match &self.0.method {
            Method::Exact(_) => None,
            Method::Simulated { errors, .. } => Some(errors),
        }
    }

    /// How the choices were made, in a sentence.
    pub fn tactics(&self) -> &'static str {
        match self.0.has_hero {
            true => {
                "The party's one member plays for the best chance to win. Each enemy takes what is best for its own mean damage over the next three rounds, and heals an ally who is out, or itself below half."
            }
            false => {
                "Everyone takes what is best for their own mean damage over the next three rounds, and heals an ally who is out, or themselves below half."
            }
        }
    }

    /// The creatures' [notes](crate::Build::notes), each after its name.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The chance that the fight is over by the end of each round from 1 to `last`.
    ///
    /// # Errors
    /// If that many rounds would pass the limits.
    pub fn by_rounds(&self, last: u32) -> Result<Vec<Fraction>> {
        self.0.limits.check(Limit::States, last.into())?;
        match &self.0.method {
            Method::Exact(chain) => flow::over_by(chain, last, &Meter::new(&self.0.limits)),
            Method::Simulated {
                trials, endings, ..
            } => Ok(ended(endings, last)
                .map(|count| Fraction::ratio(count, *trials))
                .collect()),
        }
    }

    /// The standard error of each of [`by_rounds`](Self::by_rounds); `None` if those are exact.
    ///
    /// # Errors
    /// If that many rounds would pass the limits.
    pub fn errors_by_rounds(&self, last: u32) -> Result<Option<Vec<f64>>> {
        self.0.limits.check(Limit::States, last.into())?;
        let Method::Simulated {
            trials, endings, ..
        } = &self.0.method
        else {
            return Ok(None);
        };
        Ok(Some(
            ended(endings, last)
                .map(|count| standard_error((count.into(), count.into()), *trials))
                .collect(),
        ))
    }
}

/// How many fights had ended by each round.
fn ended(endings: &[u32], last: u32) -> impl Iterator<Item = u32> {
    (0..last as usize).scan(0, |so_far, round| {
        *so_far += endings.get(round).unwrap_or(&0);
        Some(*so_far)
    })
}

fn standard_error((sum, squares): (u128, u128), trials: u32) -> f64 {
    let (mean, trials) = (sum as f64 / f64::from(trials), f64::from(trials));
    ((squares as f64 / trials - mean * mean).max(0.0) / (trials - 1.0).max(1.0)).sqrt()
}

impl fmt::Debug for EncounterOdds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EncounterOdds")
            .field("win", &self.win().to_f64())
            .field("trials", &self.trials())
            .finish_non_exhaustive()
    }
}
