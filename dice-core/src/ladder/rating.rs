//! The hidden rating: Glicko-2 with a handicap.

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, expected_score, glicko2_rating_period};

use super::HiddenSettings;
use super::settings::{POINTS, within};
use crate::Result;

/// Rating points in one unit of Glicko-2's own scale.
pub(super) const UNIT: f64 = 173.7178;

/// Beyond this gap an expected score rounds to 0 or 1, and Glicko-2 would divide by zero.
const WIDEST_GAP: f64 = 2500.0;
/// How far a period can take a rating beyond all that took part in it.
const FURTHEST_BEYOND: f64 = 800.0;

/// A Glicko-2 rating.
///
/// ```
/// use dice_core::ladder::Rating;
///
/// // Glickman's worked example.
/// let rated = |rating, deviation| Rating::new(rating, deviation, 0.06);
/// let results = [(rated(1400.0, 30.0), 1.0), (rated(1550.0, 100.0), 0.0), (rated(1700.0, 300.0), 0.0)];
/// let after = rated(1500.0, 200.0).after_period(&results, &Default::default())?;
/// assert_eq!(format!("{:.4} {:.4} {:.6}", after.rating, after.deviation, after.volatility), "1464.0507 151.5165 0.059996");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rating {
    /// The best guess at the skill.
    pub rating: f64,
    /// How unsure that is.
    pub deviation: f64,
    /// How fast the skill drifts.
    #[cfg_attr(feature = "bindings", schemars(extend("default" = 0.06)))]
    pub volatility: f64,
}

impl Rating {
    /// A rating with these values.
    pub fn new(rating: f64, deviation: f64, volatility: f64) -> Self {
        Self {
            rating,
            deviation,
            volatility,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        within("rating", self.rating, -10.0 * POINTS..=10.0 * POINTS)?;
        within("deviation", self.deviation, 0.0..=POINTS)?;
        within("volatility", self.volatility, 1e-6..=10.0)
    }

    fn glicko(self) -> Glicko2Rating {
        Glicko2Rating {
            rating: self.rating,
            deviation: self.deviation,
            volatility: self.volatility,
        }
    }

    /// The rating after one period with these opponents and scores, each 0, 0.5 or 1.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn after_period(self, results: &[(Self, f64)], settings: &HiddenSettings) -> Result<Self> {
        within("tau", settings.tau, 0.01..=3.0)?;
        self.check()?;
        let outcome = |&(opponent, score): &(Self, f64)| {
            let known = [
                (0.0, Outcomes::LOSS),
                (0.5, Outcomes::DRAW),
                (1.0, Outcomes::WIN),
            ]
            .into_iter()
            .find(|known| known.0 == score);
            opponent.check().and(
                known
                    .map(|(_, outcome)| (opponent, outcome))
                    .ok_or_else(|| crate::Error::argument("a score is 0, 0.5 or 1")),
            )
        };
        Ok(self.rated(
            &results.iter().map(outcome).collect::<Result<Vec<_>>>()?,
            settings,
        ))
    }

    fn rated(self, results: &[(Self, Outcomes)], settings: &HiddenSettings) -> Self {
        if results.is_empty() {
            return self.drifted(1.0, settings);
        }
        let near = |opponent: Self| Self {
            rating: opponent
                .rating
                .clamp(self.rating - WIDEST_GAP, self.rating + WIDEST_GAP),
            ..opponent
        };
        let results: Vec<_> = results
            .iter()
            .map(|&(opponent, outcome)| (near(opponent).glicko(), outcome))
            .collect();
        let after = glicko2_rating_period(
            &self.glicko(),
            &results,
            &Glicko2Config {
                tau: settings.tau,
                ..Glicko2Config::new()
            },
        );
        // A run of upsets sends Glicko-2's volatility off to infinity, and the rest with it.
        let ratings = || {
            results
                .iter()
                .map(|(opponent, _)| opponent.rating)
                .chain([self.rating])
        };
        let (lowest, highest) = (
            ratings().fold(f64::MAX, f64::min),
            ratings().fold(f64::MIN, f64::max),
        );
        Self::new(
            after
                .rating
                .clamp(lowest - FURTHEST_BEYOND, highest + FURTHEST_BEYOND),
            after.deviation.min(settings.deviation.max(self.deviation)),
            after
                .volatility
                .min(2.0 * self.volatility)
                .clamp(1e-6, 10.0),
        )
    }

    /// The rating with the uncertainty of so many more periods; fewer, if `periods` is negative.
    pub(super) fn drifted(self, periods: f64, settings: &HiddenSettings) -> Self {
        let variance = self.deviation.powi(2) + periods * (self.volatility * UNIT).powi(2);
        Self {
            deviation: variance
                .max(0.0)
                .sqrt()
                .min(settings.deviation.max(self.deviation)),
            ..self
        }
    }

    fn shifted(self, points: f64) -> Self {
        Self {
            rating: self.rating + points,
            ..self
        }
    }

    pub(super) fn expected(self, opponent: Self, handicap: f64) -> f64 {
        expected_score(&self.shifted(handicap).glicko(), &opponent.glicko()).0
    }

    /// The rating after one match: shift by the handicap, update, and shift back.
    pub(super) fn after_match(
        self,
        opponent: Self,
        handicap: f64,
        score: f64,
        settings: &HiddenSettings,
    ) -> Self {
        // Glicko-2 adds a whole period of drift to each update, and time has been counted already.
        let before = self
            .drifted(settings.periods_per_match - 1.0, settings)
            .shifted(handicap);
        let after = |outcome| {
            before
                .rated(&[(opponent, outcome)], settings)
                .shifted(-handicap)
        };
        match score {
            0.0 => after(Outcomes::LOSS),
            0.5 => after(Outcomes::DRAW),
            1.0 => after(Outcomes::WIN),
            _ => after(Outcomes::LOSS).towards(after(Outcomes::WIN), score),
        }
    }

    pub(super) fn towards(self, other: Self, share: f64) -> Self {
        let between = |from: f64, to: f64| from * (1.0 - share) + to * share;
        Self::new(
            between(self.rating, other.rating),
            between(self.deviation, other.deviation),
            between(self.volatility, other.volatility),
        )
    }
}
