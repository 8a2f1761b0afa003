//! The view of a sweep.

use std::collections::HashMap;

use super::parts::{Chart, Line, Part, Position, Prominence, Value, View, Viewable};
use crate::analysis::{Axis, AxisValue, Measure};
use crate::{Crossing, Result, SweepRow, SweepTable};

const MOST_OPEN_CROSSINGS: usize = 12;

fn axis_label(axis: Axis) -> &'static str {
    match axis {
        Axis::Ac => "armour class",
        Axis::Save => "save bonus",
        Axis::Hp => "hit points",
        other => other.name(),
    }
}

fn measure_label(measure: Measure) -> &'static str {
    match measure {
        Measure::PerRound => "damage per round",
        Measure::Mean => "mean damage",
        Measure::KillChance => "chance to kill",
    }
}

fn position(value: AxisValue) -> Position {
    match value {
        AxisValue::Number(number) => Position::Number(number),
        AxisValue::Mode(mode) => Position::Name(mode.name().into()),
    }
}

/// Such as `ac 19`, for each of the axes.
fn settings(row: &SweepRow, axes: impl Iterator<Item = Axis>) -> impl Iterator<Item = String> {
    axes.filter_map(|axis| Some(format!("{} {}", axis.name(), position(axis.of(row)?))))
}

/// A line for each build and other setting, along the first axis that varies.
pub(crate) fn sweep_lines(table: &SweepTable, measure: Option<Measure>) -> Chart {
    let rows = table.rows();
    let varies = |axis: &Axis| rows.iter().any(|row| axis.of(row) != axis.of(&rows[0]));
    let mut others: Vec<_> = table.swept().filter(varies).collect();
    let axis = if others.is_empty() {
        Axis::Rounds
    } else {
        others.remove(0)
    };
    let measure = measure.unwrap_or_else(|| Measure::fitting(axis, rows.iter()));

    let (mut lines, mut places) = (Vec::<Line>::new(), HashMap::new());
    for row in rows {
        let Some((x, y)) = axis.of(row).zip(measure.of(row)) else {
            continue;
        };
        let name: Vec<_> = [row.build.clone()]
            .into_iter()
            .chain(settings(row, others.iter().copied()))
            .collect();
        let place = *places.entry(name.join(", ")).or_insert_with_key(|name| {
            lines.push(Line {
                name: name.clone(),
                points: Vec::new(),
            });
            lines.len() - 1
        });
        lines[place].points.push((position(x), y.to_f64()));
    }
    Chart {
        x: axis_label(axis).into(),
        y: measure_label(measure).into(),
        is_share: measure == Measure::KillChance,
        prefers_bars: false,
        lines,
    }
}

fn rows_table(table: &SweepTable) -> Part {
    let has_kills = table.rows().iter().any(|row| row.kill_chance.is_some());
    let cells = |row: &SweepRow| {
        let mut cells = vec![Value::text(&row.build)];
        cells.extend(table.swept().map(|axis| match axis.of(row) {
            Some(AxisValue::Number(number)) => Value::whole(number),
            Some(AxisValue::Mode(mode)) => Value::text(mode),
            None => Value::Empty,
        }));
        cells.extend([&row.mean, &row.per_round].map(|mean| Value::number(mean.clone())));
        cells
            .extend(has_kills.then(|| row.kill_chance.clone().map_or(Value::Empty, Value::Chance)));
        cells
    };
    let mut columns = vec!["build"];
    columns.extend(table.swept().map(Axis::name));
    columns.extend(["mean", "per round"]);
    columns.extend(has_kills.then_some("kill"));
    Part::table(columns, table.rows().iter().map(cells))
}

impl Viewable for SweepTable {
    fn view(&self) -> Result<View> {
        let mut view = View {
            notes: self.notes().to_vec(),
            ..View::default()
        };
        let chart = sweep_lines(self, None);
        if chart.lines.iter().any(|line| line.points.len() > 1) {
            view.push(vec![Part::Chart(chart)]);
            let heading = format!("All {} rows", self.rows().len());
            view.add(Some(&heading), Prominence::Folded, vec![rows_table(self)]);
        } else {
            view.push(vec![rows_table(self)]);
        }
        let sentence = |crossing: &Crossing| {
            let place: Vec<_> = settings(self.rows().get(crossing.row)?, self.swept()).collect();
            Some(format!(
                "{} overtakes {} at {}",
                crossing.overtakes,
                crossing.overtaken,
                place.join(", ")
            ))
        };
        let items: Vec<_> = self.crossings().iter().filter_map(sentence).collect();
        if items.len() > MOST_OPEN_CROSSINGS {
            let heading = format!("All {} crossings", items.len());
            view.add(
                Some(&heading),
                Prominence::Folded,
                vec![Part::List { items }],
            );
        } else {
            view.push(vec![Part::List { items }]);
        }
        Ok(view)
    }
}
