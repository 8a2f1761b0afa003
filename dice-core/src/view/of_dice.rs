//! The views of distributions, rolls and tallies.

use std::cmp::Reverse;
use std::fmt;

use super::parts::{Bar, Bars, Part, Prominence, Value, View, Viewable};
use super::text;
use crate::data::Numbered;
use crate::{Bin, Dist, Expr, Fairness, Fraction, Result, Roll, Tally, Verdict};

const MOST_BARS: usize = 60;
const MOST_DICE: usize = 60;
const MOST_EXPRESSIONS: usize = 4;

fn bars(bins: Vec<Bin>, caption: &str) -> Bars {
    let is_grouped = bins.iter().any(|bin| bin.low != bin.high);
    let bar = |Bin { low, high, chance }| Bar {
        low,
        high,
        share: Value::Chance(chance),
        expected: None,
    };
    Bars {
        caption: format!("{caption}{}", if is_grouped { ", in groups" } else { "" }),
        bars: bins.into_iter().map(bar).collect(),
        is_histogram: true,
    }
}

/// Where the outcomes lie.
pub(super) fn spread_facts(dist: &Dist) -> Vec<(&'static str, Value)> {
    let percentile = |share| dist.table.quantile(&Fraction::new(share, 100));
    let between = |low, high| Value::text(format!("{low} to {high}"));
    vec![
        ("median", Value::whole(percentile(50))),
        ("middle 50%", between(percentile(25), percentile(75))),
        ("middle 90%", between(percentile(5), percentile(95))),
        ("range", between(dist.min(), dist.max())),
    ]
}

/// What a table leaves out.
pub(super) fn caveats(dist: &Dist) -> Vec<Part> {
    let mut remarks = Vec::new();
    if !dist.truncated().is_zero() {
        let chance = dist.truncated().to_f64();
        remarks.push(Part::remark(format!(
            "Explosions are cut short with chance {chance:.1e}."
        )));
    }
    remarks.extend(never_ending(dist).map(Part::remark));
    remarks
}

/// The note on the table of a process that may never end.
pub(crate) fn never_ending(dist: &Dist) -> Option<String> {
    let chance = Some(dist.never_ends()).filter(|chance| !chance.is_zero())?;
    let chance = Value::Chance(chance).shown();
    Some(format!(
        "The process never ends with chance {chance}. These are the odds given that it does end."
    ))
}

impl View {
    /// Adds the chart of a distribution, with its exact values folded away.
    pub(super) fn add_chart(&mut self, heading: Option<&str>, dist: &Dist, caption: &str) {
        let chart = bars(dist.bins(MOST_BARS).collect(), caption);
        let row = |bar: &Bar| {
            let exact = match &bar.share {
                Value::Chance(chance) => Value::exactly(chance),
                _ => Value::Empty,
            };
            vec![Value::Text(bar.label()), bar.share.clone(), exact]
        };
        let exact = Part::table([caption, "chance", "exactly"], chart.bars.iter().map(row));
        let mut parts = vec![Part::Bars(chart)];
        parts.extend(caveats(dist));
        self.add(heading, Prominence::Open, parts);
        let mean = Part::facts([("mean", Value::exactly(&dist.mean()))]);
        self.add(Some("Exact values"), Prominence::Detail, vec![mean, exact]);
    }
}

impl Viewable for Dist {
    fn view(&self) -> Result<View> {
        let mut view = View {
            notes: self.notes().to_vec(),
            ..View::default()
        };
        let moments = [
            ("mean", Value::number(self.mean())),
            ("sd", Value::Float(self.stdev(), 2)),
        ];
        view.push(vec![Part::facts(
            moments.into_iter().chain(spread_facts(self)),
        )]);
        view.add_chart(None, self, "outcome");
        Ok(view)
    }
}

/// A text histogram.
impl fmt::Display for Dist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for note in self.notes() {
            writeln!(f, "Note: {note}")?;
        }
        f.write_str(&text::histogram(&bars(self.bins(text::MOST_BARS).collect(), "")).join("\n"))
    }
}

impl Viewable for Roll {
    fn view(&self) -> Result<View> {
        let mut dice = self.dice();
        let count = dice.len();
        dice.truncate(MOST_DICE);
        let mut view = View {
            notes: self.expr().notes().map(String::from).collect(),
            ..View::default()
        };
        view.push(vec![Part::Dice {
            total: self.total(),
            line: self.to_string(),
            dice,
            count,
        }]);
        Ok(view)
    }
}

impl Viewable for Tally {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        let mut expressions: Vec<_> = self.expressions().collect();
        if expressions.is_empty() {
            view.push(vec![Part::remark("No rolls yet.")]);
            return Ok(view);
        }
        expressions.sort_by_key(|&(_, rolls)| Reverse(rolls));
        for &(expr, rolls) in expressions.iter().take(MOST_EXPRESSIONS) {
            let heading = format!("{expr}: {rolls} rolls");
            if let Some(dist) = view.if_it_fits(&heading, expr.dist())? {
                view.section(
                    &heading,
                    vec![Part::Bars(rolled_and_expected(self, expr, rolls, &dist))],
                );
            }
        }
        if let Some(more @ 1..) = expressions.len().checked_sub(MOST_EXPRESSIONS) {
            view.push(vec![Part::remark(format!("… and {more} more expressions"))]);
        }
        let verdicts = self.fairness().into_iter().map(verdict);
        view.section(
            "Fairness",
            vec![Part::table(
                ["die", "rolls", "p-value", "verdict"],
                verdicts,
            )],
        );
        Ok(view)
    }
}

fn rolled_and_expected(tally: &Tally, expr: &Expr, rolls: u64, dist: &Dist) -> Bars {
    let mut chart = bars(
        dist.bins(MOST_BARS).collect(),
        "total: rolled (bars) and expected (ticks)",
    );
    for bar in &mut chart.bars {
        let rolled = Fraction::ratio(tally.count_between(expr, bar.low..=bar.high), rolls.max(1));
        bar.expected = Some(std::mem::replace(&mut bar.share, Value::Chance(rolled)));
    }
    chart
}

fn verdict(test: Fairness) -> Vec<Value> {
    let verdict = match test.verdict {
        Verdict::TooFewRolls => format!("too few rolls: needs {}", test.needed),
        Verdict::Fair => "fair".into(),
        Verdict::Suspicious => "suspicious".into(),
    };
    let p_value = test.p_value.map_or(Value::Empty, |p| Value::Float(p, 3));
    vec![
        Value::Text(test.kind),
        Value::whole(test.rolls),
        p_value,
        Value::Text(verdict),
    ]
}

impl Viewable for crate::Message {
    fn view(&self) -> Result<View> {
        let notes: Numbered<_> = self
            .rolls()
            .iter()
            .flat_map(|roll| roll.expr().notes())
            .map(String::from)
            .collect();
        let mut view = View::titled("Message".into(), &Vec::from_iter(notes));
        view.push(vec![Part::remark(self.to_string())]);
        Ok(view)
    }
}
