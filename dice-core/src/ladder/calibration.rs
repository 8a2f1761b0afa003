//! Fitting the settings to results, and scoring predictions.

use serde::{Deserialize, Serialize};

use super::logistic::{self, Case, isotonic, log_loss, logistic};
use super::rating::UNIT;
use super::settings::{POINTS, within};
use super::{Ladder, LevelWeights, Match, Settings, Unit};
use crate::data::require;
use crate::limits::Meter;
use crate::{Limits, Result};

/// How well predictions matched results.
///
/// ```
/// use dice_core::ladder::{Match, Settings};
///
/// let matches = [Match::new("ann", "bob").score(1.0)];
/// let calibration = Settings::default().evaluate(&matches, None)?;
/// assert_eq!((calibration.brier, calibration.bins[0].observed), (0.25, 1.0));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Calibration {
    /// How many were scored.
    pub count: usize,
    /// The mean log-loss, in nats; always saying 0.5 gives 0.693.
    pub log_loss: f64,
    /// The mean squared error.
    pub brier: f64,
    /// The tenths of the range of predictions that have any.
    pub bins: Vec<CalibrationBin>,
}

/// Predictions of about the same size.
///
/// See [`Calibration`] for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CalibrationBin {
    /// How many.
    pub count: usize,
    /// Their mean.
    pub predicted: f64,
    /// The mean of their scores.
    pub observed: f64,
}

impl Calibration {
    /// From predictions with their scores.
    fn of(results: impl Iterator<Item = (f64, f64)>) -> Result<Self> {
        let (mut bins, mut loss, mut brier) = ([CalibrationBin::default(); 10], 0.0, 0.0);
        for (expected, score) in results {
            let bin = &mut bins[((expected * 10.0) as usize).min(9)];
            *bin = CalibrationBin {
                count: bin.count + 1,
                predicted: bin.predicted + expected,
                observed: bin.observed + score,
            };
            (loss, brier) = (
                loss + log_loss(expected, score),
                brier + (expected - score).powi(2),
            );
        }
        let count: usize = bins.iter().map(|bin| bin.count).sum();
        require(count > 0, "matches", "there is nothing to score")?;
        let mean = |bin: CalibrationBin| CalibrationBin {
            predicted: bin.predicted / bin.count as f64,
            observed: bin.observed / bin.count as f64,
            ..bin
        };
        Ok(Self {
            count,
            log_loss: loss / count as f64,
            brier: brier / count as f64,
            bins: bins
                .into_iter()
                .filter(|bin| bin.count > 0)
                .map(mean)
                .collect(),
        })
    }
}

/// Two teams and how the first did, where the players' skills are known or equal.
///
/// ```
/// use dice_core::ladder::{Sample, Settings, Unit};
///
/// let samples = [(11, 0.64), (12, 0.76)].map(|(level, odds)| Sample::new(&[Unit::new(level)], &[Unit::new(10)], odds));
/// let fitted = Settings::default().fit_handicap(&samples, true)?;
/// assert!(fitted.evaluate_handicap(&samples)?.brier < 1e-9);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sample {
    /// The first team.
    pub team: Vec<Unit>,
    /// The second.
    pub opposing_team: Vec<Unit>,
    /// The first team's result, or its exact chance to win.
    pub score: f64,
    /// Rating points of skill in the first team's favour.
    #[serde(default)]
    pub skill_gap: f64,
}

impl Sample {
    /// A result between equal players.
    pub fn new(team: &[Unit], opposing_team: &[Unit], score: f64) -> Self {
        Self {
            team: team.into(),
            opposing_team: opposing_team.into(),
            score,
            skill_gap: 0.0,
        }
    }
}

/// Runs `read` on each item, and puts any error under its place in the list.
fn each<T, U>(key: &str, items: &[T], mut read: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    items
        .iter()
        .enumerate()
        .map(|(index, item)| {
            read(item).map_err(|error| error.under(format_args!("{key}[{index}]")))
        })
        .collect()
}

impl Settings {
    /// Scores the handicap alone as a predictor.
    ///
    /// # Errors
    /// If there are no samples, or one is wrong.
    pub fn evaluate_handicap(&self, samples: &[Sample]) -> Result<Calibration> {
        self.check()?;
        let predict = |sample: &Sample| {
            within("score", sample.score, 0.0..=1.0).and(within(
                "skill_gap",
                sample.skill_gap,
                -POINTS..=POINTS,
            ))?;
            Ok((
                logistic(
                    (sample.skill_gap
                        + self
                            .handicap
                            .between(&sample.team, &sample.opposing_team)?
                            .total)
                        / UNIT,
                ),
                sample.score,
            ))
        };
        Calibration::of(each("samples", samples, predict)?.into_iter())
    }

    /// Fits the handicap under the default limits.
    ///
    /// # Errors
    /// As [`fit_handicap_with`](Self::fit_handicap_with).
    pub fn fit_handicap(&self, samples: &[Sample], curve: bool) -> Result<Self> {
        self.fit_handicap_with(samples, curve, &Limits::default())
    }

    /// These settings with the level, ability and equipment weights fitted to `samples`, such that
    /// levelling up never lowers a score. With `curve`, a rising curve is then fitted on top,
    /// which suits exact odds, since those move in steps.
    ///
    /// # Errors
    /// If there are no samples, one is wrong, or a curve is asked for where skills differ.
    pub fn fit_handicap_with(
        &self,
        samples: &[Sample],
        curve: bool,
        limits: &Limits,
    ) -> Result<Self> {
        self.evaluate_handicap(samples)?;
        let (rules, [spread, skew]) = (&self.handicap, self.handicap.slopes());
        // Each of these rises with every level, so any weights of 0 or more keep that promise.
        let basis = |a: [f64; 4], b: [f64; 4]| {
            let [max, mean, by_spread, by_skew] = [
                a[0] - b[0],
                a[1] - b[1],
                (a[2] - b[2]) / spread,
                (a[3] - b[3]) / skew,
            ];
            [
                max,
                mean + by_spread,
                mean - by_spread,
                mean + by_skew,
                mean - by_skew,
            ]
        };
        let case = |sample: &Sample| {
            let [a, b] = rules.evened(
                &rules.summary("team", &sample.team)?,
                &rules.summary("opposing_team", &sample.opposing_team)?,
            );
            let all = [
                &basis(a.levels, b.levels)[..],
                &basis(a.equipment, b.equipment),
                &[rules.ability_gap(&a, &b)],
            ]
            .concat();
            let offset = (sample.skill_gap + rules.compare(&a, &b).roles) / UNIT;
            Ok(Case::<11> {
                features: std::array::from_fn(|i| all[i]),
                offset,
                score: sample.score,
            })
        };
        let points = logistic::fit(&each("samples", samples, case)?, &Meter::new(limits))?
            .map(|weight| weight * UNIT);
        let weights = |w: &[f64]| LevelWeights {
            max: w[0],
            mean: w[1..5].iter().sum(),
            spread: (w[1] - w[2]) / spread,
            skew: (w[3] - w[4]) / skew,
        };
        let mut fitted = self.clone();
        let rules = &mut fitted.handicap;
        (
            rules.level,
            rules.equipment,
            rules.ability,
            rules.scale,
            rules.curve,
        ) = (
            weights(&points[..5]),
            weights(&points[5..]),
            points[10],
            1.0,
            Vec::new(),
        );
        if curve {
            require(
                samples.iter().all(|sample| sample.skill_gap == 0.0),
                "curve",
                "a curve is fitted only to samples between equal players",
            )?;
            let from_the_stronger_side = |sample: &Sample| {
                let raw = rules.between(&sample.team, &sample.opposing_team)?.total;
                Ok((
                    raw.abs(),
                    if raw < 0.0 {
                        1.0 - sample.score
                    } else {
                        sample.score
                    },
                ))
            };
            let mut odds = each("samples", samples, from_the_stronger_side)?;
            odds.retain(|&(raw, _)| raw > 1e-9);
            let in_points = |(raw, chance): (f64, f64)| {
                (
                    raw,
                    UNIT * libm::log(chance.clamp(0.5, 0.999) / (1.0 - chance.clamp(0.5, 0.999))),
                )
            };
            rules.curve = isotonic(odds).into_iter().map(in_points).collect();
        }
        Ok(fitted)
    }

    /// Plays `matches` in order on a new ladder, each with the given handicap.
    pub(super) fn replay(
        &self,
        matches: &[Match],
        points: &[f64],
        from_day: Option<f64>,
        meter: &Meter,
    ) -> Result<(Ladder, Calibration)> {
        let (mut ladder, mut points) = (Ladder::new(self.clone(), "")?, points.iter());
        let results = each("matches", matches, |game| {
            meter.spend(2000)?;
            Ok((
                ladder.record_with(game, points.next().copied().unwrap_or_default())?,
                game.result()?,
            ))
        })?;
        let scored = matches
            .iter()
            .zip(results)
            .filter(|(game, _)| game.day >= from_day)
            .map(|(_, result)| result);
        Ok((ladder, Calibration::of(scored)?))
    }

    pub(super) fn handicaps(&self, matches: &[Match]) -> Result<Vec<f64>> {
        self.check()
            .and_then(|()| each("matches", matches, |game| game.points(self)))
    }

    /// Scores these settings on `matches`, under the default limits.
    ///
    /// # Errors
    /// As [`evaluate_with`](Self::evaluate_with).
    pub fn evaluate(&self, matches: &[Match], from_day: Option<f64>) -> Result<Calibration> {
        self.evaluate_with(matches, from_day, &Limits::default())
    }

    /// Plays `matches` in order on a new ladder, predicting each before it is recorded, and scores
    /// the predictions from `from_day` on.
    ///
    /// # Errors
    /// If a game is wrong, or none is left to score.
    pub fn evaluate_with(
        &self,
        matches: &[Match],
        from_day: Option<f64>,
        limits: &Limits,
    ) -> Result<Calibration> {
        Ok(self
            .replay(
                matches,
                &self.handicaps(matches)?,
                from_day,
                &Meter::new(limits),
            )?
            .1)
    }

    /// Fits these settings to `matches`, under the default limits.
    ///
    /// # Errors
    /// As [`fit_with`](Self::fit_with).
    pub fn fit(&self, matches: &[Match]) -> Result<Self> {
        self.fit_with(matches, &Limits::default())
    }

    /// These settings, fitted to recorded matches by the log-loss of [`evaluate`](Self::evaluate).
    ///
    /// Where matches have teams, the handicap's weights are fitted first; that needs matches whose
    /// pairing did not even out the teams. Then the handicap's scale, the first deviation and
    /// the drift by time and by match are searched. Last, the scale is set from how players fare as
    /// they change their teams. If too few do, and teams are `independent_of_skill`, it is set so
    /// that the final ratings show none of the handicap.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    pub fn fit_with(&self, matches: &[Match], limits: &Limits) -> Result<Self> {
        let meter = Meter::new(limits);
        self.replay(matches, &self.handicaps(matches)?, None, &meter)?;
        let sample = |game: &Match| {
            Some(Sample {
                skill_gap: game.handicap,
                ..Sample::new(
                    game.team.as_ref()?,
                    game.opposing_team.as_ref()?,
                    game.score?,
                )
            })
        };
        let samples: Vec<_> = matches.iter().filter_map(sample).collect();
        let mut best = if samples.is_empty() {
            self.clone()
        } else {
            self.fit_handicap_with(&samples, false, limits)?
        };
        best.handicap.scale = 1.0;
        let unscaled = best.handicaps(matches)?;
        let loss = |settings: &Self| {
            let points: Vec<_> = unscaled
                .iter()
                .map(|points| points * settings.handicap.scale)
                .collect();
            // A trial outside a setting's range just loses.
            if settings.check().is_err() {
                Ok(f64::INFINITY)
            } else {
                Ok(settings.replay(matches, &points, None, &meter)?.1.log_loss)
            }
        };
        type Knob = (fn(&mut Settings) -> &mut f64, f64);
        let knobs: [Knob; 4] = [
            (|s| &mut s.handicap.scale, 1.3),
            (|s| &mut s.hidden.deviation, 1.4),
            (|s| &mut s.hidden.period_days, 3.0),
            (|s| &mut s.hidden.periods_per_match, 4.0),
        ];
        let mut least = loss(&best)?;
        for fineness in [1.0, 1.0, 0.5, 0.25, 0.125] {
            for (knob, factor) in knobs {
                let trials = [fineness, -fineness].map(|power| {
                    let mut trial = best.clone();
                    *knob(&mut trial) *= libm::pow(factor, power);
                    trial
                });
                let losses = crate::parallel::map(2, &meter, |index| loss(&trials[index]))?;
                for (trial, loss) in trials.into_iter().zip(losses) {
                    if loss < least {
                        (best, least) = (trial, loss);
                    }
                }
            }
        }
        if !samples.is_empty() {
            best.settle_scale(matches, &meter)?;
        }
        Ok(best)
    }
}
