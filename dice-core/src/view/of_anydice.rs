//! The view of an AnyDice program's outputs.

use super::markup::COLOURS;
use super::parts::{Chart, Line, Part, Position, Table, Value, View, Viewable};
use crate::anydice::{AnyDiceResult, Output};
use crate::{Dist, Result};

const MOST_POINTS: u64 = 150;
const MOST_ROWS: usize = 200;

/// All the tables over the same runs of outcomes.
fn overlaid(tables: &[(&str, &Dist)]) -> Option<Chart> {
    let low = tables.iter().map(|(_, dist)| dist.min()).min()?;
    let high = tables.iter().map(|(_, dist)| dist.max()).max()?;
    let stride = high.abs_diff(low) / MOST_POINTS + 1;
    let line = |(name, dist): &(&str, &Dist)| {
        let point = |step: u64| {
            let start = low.wrapping_add_unsigned(step * stride);
            let chance = dist
                .table
                .between(start, start.saturating_add_unsigned(stride - 1));
            (Position::Number(start), chance.to_f64())
        };
        Line {
            name: (*name).into(),
            points: (0..=high.abs_diff(low) / stride).map(point).collect(),
        }
    };
    Some(Chart {
        x: if stride == 1 {
            "outcome".into()
        } else {
            format!("outcome, in groups of {stride}")
        },
        y: "chance".into(),
        prefers_bars: false,
        is_share: true,
        lines: tables.iter().map(line).collect(),
    })
}

fn row(output: &Output) -> Vec<Value> {
    let facts = match output.dist() {
        Some(dist) => [
            Value::number(dist.mean()),
            Value::Float(dist.stdev(), 2),
            Value::text(format!("{} to {}", dist.min(), dist.max())),
        ],
        None => [Value::Empty, Value::Empty, Value::text("no outcomes")],
    };
    [Value::text(output.name())]
        .into_iter()
        .chain(facts)
        .collect()
}

impl Viewable for AnyDiceResult {
    fn view(&self) -> Result<View> {
        let mut view = View {
            notes: self.notes().to_vec(),
            ..View::default()
        };
        if self.outputs().is_empty() {
            return Ok(view);
        }
        view.push(vec![Part::Table(Table {
            columns: ["output", "mean", "sd", "range"].map(Into::into).into(),
            rows: self.outputs().iter().take(MOST_ROWS).map(row).collect(),
            count: self.outputs().len(),
        })]);
        let tables: Vec<_> = self
            .outputs()
            .iter()
            .filter_map(|output| Some((output.name(), output.dist()?)))
            .collect();
        if let [(_, only)] = tables[..] {
            view.add_chart(None, only, "outcome");
            return Ok(view);
        }
        let (drawn, others) = tables.split_at(tables.len().min(COLOURS.len()));
        let mut parts = Vec::from_iter(overlaid(drawn).map(Part::Chart));
        if !others.is_empty() {
            parts.push(Part::remark(format!(
                "A chart has only the first {}.",
                drawn.len()
            )));
        }
        view.push(parts);
        Ok(view)
    }
}
