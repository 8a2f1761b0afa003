//! The view of a joint table.

use std::cmp::Reverse;

use super::parts::{Heat, Part, Table, Value, View, Viewable};
use crate::pools::{Joint, Words, part_of};
use crate::{Dist, Fraction, Result};

const MOST_ROWS: usize = 20;
const MOST_PARTS: usize = 8;
const MOST_CELLS_A_SIDE: u64 = 40;

/// Equal runs of values that cover one part.
struct Axis {
    least: i64,
    stride: u64,
    len: u64,
}

impl Axis {
    fn new(dist: &Dist) -> Self {
        let stride = dist.table.span() / MOST_CELLS_A_SIDE + 1;
        Self {
            least: dist.min(),
            stride,
            len: dist.table.span() / stride + 1,
        }
    }

    fn cell(&self, value: i64) -> u64 {
        value.abs_diff(self.least) / self.stride
    }

    fn starts(&self) -> Vec<i64> {
        (0..self.len)
            .map(|cell| self.least.wrapping_add_unsigned(cell * self.stride))
            .collect()
    }
}

/// The chances by two of the parts.
pub(crate) fn heat_map(joint: &Joint, across: usize, up: usize) -> Result<Heat> {
    let (x, y) = (
        Axis::new(&joint.marginal(across)?),
        Axis::new(&joint.marginal(up)?),
    );
    let cells = joint.dist_of(|outcome| {
        (y.cell(part_of(outcome, up)) * x.len + x.cell(part_of(outcome, across))) as i64
    })?;
    let row = |row| {
        (0..x.len)
            .map(|column| Value::Chance(cells.prob((row * x.len + column) as i64)))
            .collect()
    };
    Ok(Heat {
        x: format!("part {across}"),
        y: format!("part {up}"),
        rows: (0..y.len).map(row).collect(),
        x_from: x.starts(),
        y_from: y.starts(),
    })
}

fn likeliest(joint: &Joint) -> Part {
    let table = &joint.places.table;
    let mut weights = Vec::new();
    for (place, weight) in table.entries() {
        let entry = (Reverse(weight), place);
        weights.insert(weights.partition_point(|other| *other < entry), entry);
        weights.truncate(MOST_ROWS);
    }
    let row = |(_, place)| {
        let parts: Vec<_> = joint.outcome(place).iter().map(i64::to_string).collect();
        let chance = table.prob(place);
        vec![
            Value::Text(format!("({})", parts.join(", "))),
            Value::Chance(chance.clone()),
            Value::exactly(&chance),
        ]
    };
    Part::Table(Table {
        columns: ["outcome", "chance", "exactly"].map(String::from).into(),
        rows: weights.into_iter().map(row).collect(),
        count: joint.outcomes().len(),
    })
}

impl Viewable for Joint {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        let mean = |part| {
            Ok((
                format!("mean of part {part}"),
                Value::number(self.marginal(part)?.mean()),
            ))
        };
        let means: Result<Vec<_>> = (0..self.parts().min(MOST_PARTS)).map(mean).collect();
        if let Some(means) = view.if_it_fits("Means", means)? {
            view.push(vec![Part::facts(means)]);
        }
        if self.parts() >= 2
            && let Some(heat) = view.if_it_fits("Heat map", heat_map(self, 0, 1))?
        {
            view.push(vec![Part::Heat(heat)]);
        }
        view.push(super::of_dice::caveats(&self.places));
        view.section("Likeliest outcomes", vec![likeliest(self)]);
        Ok(view)
    }
}

impl Viewable for Words {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        let row = |(word, chance): (&str, Fraction)| {
            vec![
                Value::text(word),
                Value::Chance(chance.clone()),
                Value::exactly(&chance),
            ]
        };
        view.push(vec![Part::table(
            ["outcome", "chance", "exactly"],
            self.items()?.into_iter().map(row),
        )]);
        view.push(super::of_dice::caveats(&self.places));
        Ok(view)
    }
}
