//! [`Request`]: every call that crosses a binding as JSON.

use serde::Deserialize;

use super::json_within;
use crate::analysis::Measure;
use crate::data::{Format, Item, Value};
use crate::director::{self, Arena};
use crate::fight::{Bestiary, Combatant, Encounter, Fight};
use crate::ladder::{self, Match, Population, Rating, Sample, Traffic, Unit};
use crate::view::sweep_lines;
use crate::{
    Attack, Build, Error, Feature, Limits, Result, Rider, Sweep, SweepTable, Target, world,
};

/// A call that keeps no state. In JSON it is a table with one key, the call's name.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(
    clippy::large_enum_variant,
    reason = "one is made for each call, and none is kept"
)]
pub enum Request {
    // These four give their argument back, checked and in its standard spelling.
    Attack(Attack),
    Rider(Rider),
    Target(Target),
    Fight(Fight),

    Features(()),
    Presets(()),
    Monsters(()),
    Encounter(Encounter),
    KillByRounds {
        encounter: Encounter,
        last: u32,
    },
    Creature {
        bestiary: Bestiary,
        combatant: Combatant,
    },
    Sweep(Sweep),
    SweepLines {
        table: SweepTable,
        y: Option<String>,
    },

    Solve(Fight),
    Simulate {
        fight: Fight,
        trials: u32,
        seed: String,
    },
    Matchups(Fight),

    SpawnCap {
        settings: world::Settings,
        adventurers: u32,
    },
    ResolveRelease {
        settings: director::Settings,
        held_ms: u64,
        has_stamina: bool,
    },
    ShowsCharging {
        settings: director::Settings,
        held_ms: u64,
    },
    Arena(Arena),

    AfterPeriod {
        settings: ladder::Settings,
        rating: Rating,
        results: Vec<(Rating, f64)>,
    },
    Handicap {
        settings: ladder::Settings,
        team: Vec<Unit>,
        opposing_team: Vec<Unit>,
    },
    Evaluate {
        settings: ladder::Settings,
        matches: Vec<Match>,
        from_day: Option<f64>,
    },
    Fit {
        settings: ladder::Settings,
        matches: Vec<Match>,
    },
    EvaluateHandicap {
        settings: ladder::Settings,
        samples: Vec<Sample>,
    },
    FitHandicap {
        settings: ladder::Settings,
        samples: Vec<Sample>,
        curve: bool,
    },
    Population {
        settings: ladder::Settings,
        population: Population,
    },
    Traffic {
        settings: ladder::Settings,
        traffic: Traffic,
    },
}

impl Request {
    /// Reads a call with one argument. An error's key is within that argument.
    pub fn with_argument(name: &str, argument: &str) -> Result<Self> {
        tagged(name, argument)?.read().map_err(Error::within_call)
    }

    /// Reads a call with a table of arguments. An error's key is within the one at fault.
    pub fn with_keywords(name: &str, keywords: &str) -> Result<Self> {
        Self::with_argument(name, keywords).map_err(Error::one_step_in)
    }

    /// Lets an error in a sweep name its line, for the builds that were read from text.
    #[must_use]
    pub fn copied_from(self, builds: &[Option<&Build>]) -> Self {
        match self {
            Self::Sweep(sweep) => Self::Sweep(sweep.copied_from(builds)),
            other => other,
        }
    }

    /// The answer, as JSON.
    pub fn answer(self, limits: &Limits) -> Result<String> {
        match self {
            Self::Attack(attack) => json_within(&attack, limits),
            Self::Rider(rider) => json_within(&rider, limits),
            Self::Target(target) => json_within(&target, limits),
            Self::Fight(fight) => fight.check().and_then(|()| json_within(&fight, limits)),
            Self::Features(()) => json_within(&Feature::library()?, limits),
            Self::Presets(()) => json_within(&Vec::from_iter(Build::presets()), limits),
            Self::Monsters(()) => json_within(&Vec::from_iter(Build::monsters()), limits),
            Self::Encounter(encounter) => encounter
                .check()
                .and_then(|()| json_within(&encounter, limits)),
            Self::KillByRounds { encounter, last } => {
                json_within(&encounter.kill_by_rounds_with(last, limits)?, limits)
            }
            Self::Creature {
                bestiary,
                combatant,
            } => json_within(&bestiary.checked()?.creature(&combatant)?, limits),
            Self::Sweep(sweep) => json_within(&sweep.run_with(limits)?, limits),
            Self::SweepLines { table, y } => json_within(&sweep_lines(&table, measure(y)?), limits),
            Self::Solve(fight) => json_within(&fight.solve_with(limits)?, limits),
            Self::Simulate {
                fight,
                trials,
                seed,
            } => json_within(&fight.simulate_with(trials, seed, limits)?, limits),
            Self::Matchups(fight) => json_within(&fight.matchups_with(limits)?, limits),
            Self::SpawnCap {
                settings,
                adventurers,
            } => json_within(&settings.spawn_cap(adventurers), limits),
            Self::ResolveRelease {
                settings,
                held_ms,
                has_stamina,
            } => json_within(&settings.resolve_release(held_ms, has_stamina), limits),
            Self::ShowsCharging { settings, held_ms } => {
                json_within(&settings.shows_charging(held_ms), limits)
            }
            Self::Arena(arena) => json_within(&arena.run_with(limits)?, limits),
            Self::AfterPeriod {
                settings,
                rating,
                results,
            } => json_within(&rating.after_period(&results, &settings.hidden)?, limits),
            Self::Handicap {
                settings,
                team,
                opposing_team,
            } => json_within(&settings.handicap.between(&team, &opposing_team)?, limits),
            Self::Evaluate {
                settings,
                matches,
                from_day,
            } => json_within(&settings.evaluate_with(&matches, from_day, limits)?, limits),
            Self::Fit { settings, matches } => {
                json_within(&settings.fit_with(&matches, limits)?, limits)
            }
            Self::EvaluateHandicap { settings, samples } => {
                json_within(&settings.evaluate_handicap(&samples)?, limits)
            }
            Self::FitHandicap {
                settings,
                samples,
                curve,
            } => json_within(
                &settings.fit_handicap_with(&samples, curve, limits)?,
                limits,
            ),
            Self::Population {
                settings,
                population,
            } => json_within(&population.run_with(&settings, limits)?, limits),
            Self::Traffic { settings, traffic } => {
                json_within(&traffic.run_with(&settings, limits)?, limits)
            }
        }
    }
}

/// JSON under a name, as serde reads a variant of an enum.
pub(super) fn tagged(name: &str, json: &str) -> Result<Item> {
    let value = Value::Table(vec![(name.into(), Item::parse(json, Format::Json)?)]);
    Ok(Item { value, line: None })
}

fn measure(name: Option<String>) -> Result<Option<Measure>> {
    let wrong = |_| Error::argument("this is `per_round`, `mean` or `kill_chance`").under("y");
    name.map(|name| name.parse().map_err(wrong)).transpose()
}
