//! Simulated players, for tuning the ratings before launch.

use serde::{Deserialize, Serialize};

use super::draws::{normal, random_team, uniform};
use super::logistic::logistic;
use super::rating::UNIT;
use super::settings::within;
use super::{Calibration, Match, Settings, Unit};
use crate::limits::{Meter, product};
use crate::roll::Generator;
use crate::{Limits, Result};

/// What a team is really worth: the logarithm of a sum of products, which is on purpose not the
/// ladder's formula.
fn true_power(team: &[Unit]) -> f64 {
    let power = |unit: &Unit| {
        libm::pow(f64::from(unit.level) + 12.0, 1.6)
            * (1.0 + 0.03 * unit.ability)
            * (1.0 + 0.01 * f64::from(unit.equipment))
    };
    libm::log(team.iter().map(power).sum())
}

/// With mean 0 and deviation 1, or all 0 if they are equal.
fn standardised(values: &[f64]) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let deviation = (values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / values.len() as f64)
        .sqrt();
    values
        .iter()
        .map(|value| {
            if deviation > 1e-9 {
                (value - mean) / deviation
            } else {
                0.0
            }
        })
        .collect()
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    standardised(a)
        .iter()
        .zip(standardised(b))
        .map(|(a, b)| a * b)
        .sum::<f64>()
        / a.len() as f64
}

/// Players with independent skills and teams, who each play once a day against someone at random.
///
/// ```
/// use dice_core::ladder::Population;
///
/// let mut population = Population::default();
/// (population.players, population.matches) = (100, 30);
/// let report = population.run(&Default::default())?;
/// assert!(report.skill_correlation > report.team_correlation + 0.5);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Population {
    /// How many. 2000.
    pub players: u32,
    /// Matches of each. 100.
    pub matches: u32,
    /// The deviation of skill, in rating points. 200.
    pub skill_spread: f64,
    /// The deviation of true team strength, in rating points. 200.
    pub team_spread: f64,
    /// Whether the ladder is told the teams. Yes.
    pub handicap: bool,
    /// Whether the settings are first [fitted](Settings::fit) to the results. Yes.
    pub fit: bool,
    /// The seed.
    #[serde(deserialize_with = "crate::data::text")]
    pub seed: String,
}

impl Default for Population {
    fn default() -> Self {
        Self {
            players: 2000,
            matches: 100,
            skill_spread: 200.0,
            team_spread: 200.0,
            handicap: true,
            fit: true,
            seed: String::new(),
        }
    }
}

/// How well the ladder saw through a [`Population`]'s teams. Lists are by player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PopulationReport {
    /// Of the hidden rating with true skill; 1 is best.
    pub skill_correlation: f64,
    /// Of the hidden rating with true team strength; 0 is best.
    pub team_correlation: f64,
    /// The predictions, from the second half of the matches.
    pub calibration: Calibration,
    /// The settings used, after any fit.
    #[cfg_attr(feature = "bindings", schemars(with = "serde_json::Value"))]
    pub settings: Settings,
    /// True skills.
    pub skills: Vec<f64>,
    /// True team strengths.
    pub team_strengths: Vec<f64>,
    /// Hidden ratings at the end.
    pub ratings: Vec<f64>,
}

impl Population {
    /// Plays and rates the matches under the default limits.
    ///
    /// # Errors
    /// As [`run_with`](Self::run_with).
    pub fn run(&self, settings: &Settings) -> Result<PopulationReport> {
        self.run_with(settings, &Limits::default())
    }

    /// Plays all the matches, and rates them.
    ///
    /// # Errors
    /// If a number is out of range, or the run would pass `limits`.
    pub fn run_with(&self, settings: &Settings, limits: &Limits) -> Result<PopulationReport> {
        settings.check()?;
        within("players", self.players.into(), 2.0..=1e9).and(within(
            "matches",
            self.matches.into(),
            1.0..=1e9,
        ))?;
        within("skill_spread", self.skill_spread, 0.0..=2000.0).and(within(
            "team_spread",
            self.team_spread,
            0.0..=2000.0,
        ))?;
        let (meter, count) = (
            Meter::new(limits),
            product([self.players.into(), self.matches.into()]) / 2,
        );
        meter.check_memory(product([
            count,
            600 + 100 * u64::from(settings.handicap.team_size),
        ]))?;
        meter.expect(product([count, if self.fit { 90_000 } else { 3000 }]))?;

        let mut generator = Generator::new(&self.seed);
        let skills: Vec<_> = (0..self.players)
            .map(|_| self.skill_spread * normal(&mut generator))
            .collect();
        let teams: Vec<_> = (0..self.players)
            .map(|_| random_team(settings, &mut generator))
            .collect();
        let powers = standardised(
            &teams
                .iter()
                .map(|team| true_power(team))
                .collect::<Vec<_>>(),
        );
        let team_strengths: Vec<_> = powers
            .into_iter()
            .map(|power| power * self.team_spread)
            .collect();
        let (mut order, mut matches) = (Vec::from_iter(0..skills.len()), Vec::new());
        for day in 0..self.matches {
            meter.spend(u64::from(self.players) * 300)?;
            (1..order.len())
                .for_each(|last| order.swap(last, generator.below(last as u64 + 1) as usize));
            for &[a, b] in order.as_chunks().0 {
                let wins = uniform(&mut generator)
                    < logistic(
                        (skills[a] + team_strengths[a] - skills[b] - team_strengths[b]) / UNIT,
                    );
                let game = Match::new(&a.to_string(), &b.to_string())
                    .day(day.into())
                    .score(u8::from(wins).into());
                matches.push(if self.handicap {
                    game.teams(&teams[a], &teams[b])
                } else {
                    game
                });
            }
        }
        let settings = if self.fit {
            settings.fit_with(&matches, limits)?
        } else {
            settings.clone()
        };
        let (ladder, calibration) = settings.replay(
            &matches,
            &settings.handicaps(&matches)?,
            Some((self.matches / 2).into()),
            &meter,
        )?;
        let ratings: Vec<_> = (0..self.players)
            .map(|player| ladder.player(&player.to_string()).hidden.rating)
            .collect();
        let (skill_correlation, team_correlation) = (
            correlation(&ratings, &skills),
            correlation(&ratings, &team_strengths),
        );
        Ok(PopulationReport {
            skill_correlation,
            team_correlation,
            calibration,
            settings,
            skills,
            team_strengths,
            ratings,
        })
    }
}
