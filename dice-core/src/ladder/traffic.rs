//! Simulated arrivals, for tuning the queue before launch.

use serde::{Deserialize, Serialize};

use super::draws::{normal, random_team, uniform};
use super::settings::within;
use super::{Ladder, Rating, Settings};
use crate::limits::{Meter, product};
use crate::roll::Generator;
use crate::{Limits, Result};

/// Well-rated strangers who join the queue at random times, with random teams. It is polled each second.
///
/// ```
/// let report = dice_core::ladder::Traffic::default().run(&Default::default())?;
/// assert!(report.mean_unevenness <= 0.08 && report.wait_95_ms <= 35_000);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Traffic {
    /// How many join in all. 3000.
    pub arrivals: u32,
    /// The mean time between two. 2000.
    pub interval_ms: u32,
    /// The deviation of their ratings. 280.
    pub rating_spread: f64,
    /// How unsure each rating is. 60.
    pub deviation: f64,
    /// The seed.
    #[serde(deserialize_with = "crate::data::text")]
    pub seed: String,
}

impl Default for Traffic {
    fn default() -> Self {
        Self {
            arrivals: 3000,
            interval_ms: 2000,
            rating_spread: 280.0,
            deviation: 60.0,
            seed: String::new(),
        }
    }
}

/// Wait against fairness, over the matches made by the last arrival.
///
/// See [`Traffic`] for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrafficReport {
    /// The mean distance of a match's expected score from 0.5.
    pub mean_unevenness: f64,
    /// The mean wait.
    pub mean_wait_ms: f64,
    /// The wait that 95% did not pass.
    pub wait_95_ms: u64,
    /// The share of matches that were against a bot.
    pub bot_share: f64,
    /// Those still in the queue at the end.
    pub unmatched: usize,
}

impl Traffic {
    /// Runs the queue under the default limits.
    ///
    /// # Errors
    /// As [`run_with`](Self::run_with).
    pub fn run(&self, settings: &Settings) -> Result<TrafficReport> {
        self.run_with(settings, &Limits::default())
    }

    /// Runs the queue.
    ///
    /// # Errors
    /// If a number is out of range, or the run would pass `limits`.
    pub fn run_with(&self, settings: &Settings, limits: &Limits) -> Result<TrafficReport> {
        within("rating_spread", self.rating_spread, 0.0..=2000.0)?;
        let (mut ladder, mut generator, meter) = (
            Ladder::new(settings.clone(), &self.seed)?,
            Generator::new(&self.seed),
            Meter::new(limits),
        );
        meter.check_memory(u64::from(self.arrivals) * 500)?;
        meter.expect(product([
            self.arrivals.into(),
            10_000 + u64::from(self.interval_ms),
        ]))?;
        let (mut now_ms, mut polled_ms, mut pairings) = (0u64, 0u64, Vec::new());
        for name in (0..self.arrivals).map(|number| number.to_string()) {
            now_ms += (-f64::from(self.interval_ms) * libm::log(uniform(&mut generator))) as u64;
            while polled_ms + 1000 <= now_ms {
                polled_ms += 1000;
                meter.spend(1000 + 3000 * ladder.waiting() as u64)?;
                pairings.extend(
                    ladder
                        .poll(polled_ms)?
                        .into_iter()
                        .map(|made| (made.expected, made.waited_ms, made.opponent_waited_ms)),
                );
            }
            let rating = settings.hidden.rating + self.rating_spread * normal(&mut generator);
            ladder.set_rating(
                &name,
                Rating::new(rating, self.deviation, settings.hidden.volatility),
            )?;
            ladder.join(&name, &random_team(settings, &mut generator), now_ms)?;
        }
        let mut waits: Vec<u64> = pairings
            .iter()
            .flat_map(|&(_, own, other)| [own].into_iter().chain(other))
            .collect();
        waits.sort_unstable();
        let mean = |sum: f64, count: usize| sum / count.max(1) as f64;
        Ok(TrafficReport {
            mean_unevenness: mean(
                pairings.iter().map(|made| (made.0 - 0.5).abs()).sum(),
                pairings.len(),
            ),
            mean_wait_ms: mean(waits.iter().map(|&wait| wait as f64).sum(), waits.len()),
            wait_95_ms: waits.get(waits.len() * 95 / 100).copied().unwrap_or(0),
            bot_share: mean(
                pairings.iter().filter(|made| made.2.is_none()).count() as f64,
                pairings.len(),
            ),
            unmatched: ladder.waiting(),
        })
    }
}
