//! [`Tally`]: what came up, beside what should have.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Roll;
use crate::data::Version;
use crate::error::quote;
use crate::limits::{Meter, product};
use crate::notation::faces::Faces;
use crate::notation::print;
use crate::{Error, Expr, Fraction, Result};

/// The chi-squared test needs about this many of the rarest face.
const LEAST_EXPECTED: u64 = 5;
/// What a row of a histogram takes, by the time that a binding has made a record of it.
const ROW_BYTES: u64 = 1200;
/// A fair die fails the test this often.
const SIGNIFICANCE: f64 = 0.01;

/// A record of rolls: totals by expression, and faces by kind of die. It can be saved with serde.
///
/// ```
/// use dice_core::{Roller, Tally, Verdict, parse};
///
/// let (mut roller, mut tally) = (Roller::seeded(1), Tally::new());
/// for _ in 0..360 {
///     tally.record(&roller.roll("2d6")?);
/// }
/// let seven = &tally.histogram(&parse("2d6")?)?[5];
/// assert_eq!((seven.total, seven.expected.to_string()), (7, "60".into()));
/// assert_eq!(tally.fairness()[0].verdict, Verdict::Fair);
/// tally.reset();
/// assert_eq!(tally.expressions().count(), 0);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Tally {
    /// By dialect and tidy text, without the comment.
    totals: BTreeMap<(&'static str, String, bool), (Expr, Counts)>,
    faces: BTreeMap<Faces, Counts>,
}

type Counts = BTreeMap<i64, u64>;

/// One total in a [histogram](Tally::histogram).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TallyRow {
    /// The total.
    pub total: i64,
    /// How often it was rolled.
    pub observed: u64,
    /// How often it comes up on average in as many rolls.
    pub expected: Fraction,
}

/// Pearson's chi-squared test of one kind of die; see [`Tally::fairness`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fairness {
    /// The kind of die, such as `d20`.
    pub kind: String,
    /// The faces drawn, rerolled and dropped ones included.
    pub rolls: u64,
    /// The least number of rolls that the test needs.
    pub needed: u64,
    /// The test statistic.
    pub chi_squared: f64,
    /// The chance that a fair die looks this uneven or more; `None` with too few rolls.
    pub p_value: Option<f64>,
    /// The reading of the p-value.
    pub verdict: Verdict,
}

/// What a [`Fairness`] test says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Some face is expected fewer than five times, so the test means nothing yet.
    TooFewRolls,
    /// Nothing speaks against the die.
    Fair,
    /// A fair die is this uneven less than once in a hundred tests.
    Suspicious,
}

fn key(expr: &Expr) -> (&'static str, String, bool) {
    (
        expr.dialect().name(),
        print::text(expr.root(), expr.dialect()),
        expr.keeps_first_reading(),
    )
}

fn count(counts: &mut Counts, value: i64) {
    let seen = counts.entry(value).or_default();
    *seen = seen.saturating_add(1);
}

fn rolls(counts: &Counts) -> u64 {
    counts.values().copied().fold(0, u64::saturating_add)
}

impl Tally {
    /// An empty tally.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a roll. Expressions that differ only in spelling or comment share one record.
    pub fn record(&mut self, roll: &Roll) {
        let entry = self
            .totals
            .entry(key(roll.expr()))
            .or_insert_with(|| (roll.expr().without_comment(), Counts::new()));
        count(&mut entry.1, roll.total());
        for (die, face) in roll.draws() {
            match self.faces.get_mut(die) {
                Some(counts) => count(counts, face),
                None => drop(self.faces.insert(die.clone(), [(face, 1)].into())),
            }
        }
    }

    #[cfg(feature = "formats")]
    pub(crate) fn watch(&mut self, watcher: &crate::Limits) {
        for (expr, _) in self.totals.values_mut() {
            expr.watch(watcher);
        }
    }

    /// Forgets every roll.
    pub fn reset(&mut self) {
        *self = Self::new();
    }

    /// Each expression recorded, with its number of rolls.
    pub fn expressions(&self) -> impl Iterator<Item = (&Expr, u64)> {
        self.totals
            .values()
            .map(|(expr, counts)| (expr, rolls(counts)))
    }

    /// Each possible or observed total of `expr`, ascending, beside its exact expectation.
    ///
    /// # Errors
    /// If no roll of it was recorded, or as [`Expr::dist`].
    pub fn histogram(&self, expr: &Expr) -> Result<Vec<TallyRow>> {
        let missing = || {
            Error::argument(format!(
                "no roll of {} is recorded",
                quote(&expr.to_string())
            ))
        };
        let (recorded, counts) = self.totals.get(&key(expr)).ok_or_else(missing)?;
        let rolls = Fraction::ratio(rolls(counts), 1u8);
        let dist = recorded.dist()?;
        let meter = Meter::new(recorded.limits());
        meter.check_memory(product([dist.table.len() as u64, ROW_BYTES]))?;
        let mut expected: BTreeMap<_, _> = counts
            .keys()
            .map(|&total| (total, Fraction::ZERO))
            .collect();
        for (total, chance) in dist.items()? {
            meter.spend(ROW_BYTES)?;
            expected.insert(total, chance * &rolls);
        }
        let row = |(total, expected)| TallyRow {
            total,
            observed: counts.get(&total).copied().unwrap_or(0),
            expected,
        };
        Ok(expected.into_iter().map(row).collect())
    }

    /// How many rolls of `expr` had one of these totals.
    pub(crate) fn count_between(&self, expr: &Expr, totals: RangeInclusive<i64>) -> u64 {
        let counts = self
            .totals
            .get(&key(expr))
            .map(|(_, counts)| counts.range(totals));
        counts
            .into_iter()
            .flatten()
            .map(|(_, &count)| count)
            .fold(0, u64::saturating_add)
    }

    /// A goodness-of-fit test for each kind of die.
    pub fn fairness(&self) -> Vec<Fairness> {
        self.faces
            .iter()
            .map(|(die, counts)| test(die, counts))
            .collect()
    }
}

fn test(die: &Faces, counts: &Counts) -> Fairness {
    // A listed die may repeat a face; every other kind has each once.
    let mut repeats = Counts::new();
    if let Faces::Listed(faces) = die {
        faces.iter().for_each(|&face| count(&mut repeats, face));
    }
    let distinct = if repeats.is_empty() {
        die.count()
    } else {
        repeats.len() as u64
    };
    let needed = LEAST_EXPECTED
        .saturating_mul(die.count())
        .div_ceil(repeats.values().copied().min().unwrap_or(1));
    let rolls = rolls(counts);
    let expected =
        |face| rolls as f64 * repeats.get(face).copied().unwrap_or(1) as f64 / die.count() as f64;
    let squares: f64 = counts
        .iter()
        .map(|(face, &seen)| (seen as f64).powi(2) / expected(face))
        .sum();
    let chi_squared = (squares - rolls as f64).max(0.0);
    let p_value = (rolls >= needed).then(|| chi_squared_tail(chi_squared, distinct - 1));
    let verdict = match p_value {
        None => Verdict::TooFewRolls,
        Some(p) if p < SIGNIFICANCE => Verdict::Suspicious,
        Some(_) => Verdict::Fair,
    };
    Fairness {
        kind: die.to_string(),
        rolls,
        needed,
        chi_squared,
        p_value,
        verdict,
    }
}

/// The upper tail of the chi-squared distribution, by its finite series.
fn chi_squared_tail(statistic: f64, freedom: u64) -> f64 {
    let x = statistic / 2.0;
    if x <= 0.0 || freedom == 0 {
        return 1.0;
    }
    let (first, base) = if freedom.is_multiple_of(2) {
        (0.0, 0.0)
    } else {
        (0.5, libm::erfc(x.sqrt()))
    };
    let term = |index: u64| {
        let power = first + index as f64;
        libm::exp(power * libm::log(x) - x - libm::lgamma(power + 1.0))
    };
    // Terms far from the power x are too small to matter.
    let reach = 40.0 * x.sqrt() + 40.0;
    let end = (freedom / 2).min((x + reach) as u64);
    (base
        + (end
            .saturating_sub(2 * reach as u64)
            .max(end.saturating_sub(1 << 22))..end)
            .map(term)
            .sum::<f64>())
    .min(1.0)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    #[serde(default)]
    version: Version,
    totals: Vec<(Expr, Vec<(i64, u64)>)>,
    faces: Vec<(String, Vec<(i64, u64)>)>,
}

impl From<Tally> for Saved {
    fn from(tally: Tally) -> Self {
        Self {
            version: Version,
            totals: tally
                .totals
                .into_values()
                .map(|(expr, counts)| (expr, Vec::from_iter(counts)))
                .collect(),
            faces: tally
                .faces
                .into_iter()
                .map(|(die, counts)| (die.to_string(), Vec::from_iter(counts)))
                .collect(),
        }
    }
}

impl TryFrom<Saved> for Tally {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let limits = crate::Limits::default()
            .with(crate::Limit::Sides, u64::MAX)
            .with(crate::Limit::Text, u64::MAX);
        let die = |(name, counts): (String, Vec<(i64, u64)>)| {
            // Only Avrae's percentile die prints as `d%`, and only Foundry has coins.
            let dialect = if name == "dc" {
                crate::Dialect::Foundry
            } else {
                crate::Dialect::Avrae
            };
            let expr = Expr::parse_with(&name, dialect, &limits)?;
            let die = expr.root().dice().map(|pool| pool.faces.clone());
            let die = die.filter(|die| {
                !counts.is_empty()
                    && counts
                        .iter()
                        .all(|&(face, seen)| die.contains(face) && seen > 0)
            });
            Ok((
                die.ok_or_else(|| {
                    Error::data(format!("the counts for {} do not fit it", quote(&name)))
                })?,
                Counts::from_iter(counts),
            ))
        };
        Ok(Self {
            totals: saved
                .totals
                .into_iter()
                .map(|(expr, counts)| (key(&expr), (expr, Counts::from_iter(counts))))
                .collect(),
            faces: saved.faces.into_iter().map(die).collect::<Result<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tails_match_the_printed_tables() {
        for (statistic, freedom, tail) in [
            (3.841, 1, 0.05),
            (11.070, 5, 0.05),
            (36.191, 19, 0.01),
            (9.342, 10, 0.5),
            (124.342, 100, 0.05),
        ] {
            assert!(
                (super::chi_squared_tail(statistic, freedom) - tail).abs() < 1e-4,
                "{statistic} on {freedom}"
            );
        }
    }
}
