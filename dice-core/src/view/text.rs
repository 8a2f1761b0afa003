//! A view as plain text, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::parts::{Bar, Bars, Fact, Part, Prominence, Table, Value, View};
use crate::Fraction;
use crate::error::printable;

pub(super) const MOST_BARS: usize = 20;
const LONGEST_BAR: f64 = 40.0;
const LONGEST_EXACT: usize = 40;

impl View {
    /// The view as lines of plain text. Users' text is in it with no control character.
    pub fn text(&self) -> String {
        let mut blocks: Vec<String> = self.title.iter().map(|title| printable(title)).collect();
        if !self.notes.is_empty() {
            blocks.push(under_heading(
                "Notes",
                self.notes.iter().map(|note| printable(note)),
            ));
        }
        for section in self
            .sections
            .iter()
            .filter(|section| section.prominence != Prominence::Detail)
        {
            let lines: Vec<_> = section.parts.iter().flat_map(lines).collect();
            match (&section.heading, blocks.last_mut()) {
                _ if lines.is_empty() => {}
                (Some(heading), _) if section.prominence == Prominence::Open => {
                    blocks.push(under_heading(heading, lines))
                }
                (_, Some(block)) if self.title.is_none() && self.notes.is_empty() => {
                    *block += &format!("\n{}", lines.join("\n"))
                }
                _ => blocks.push(lines.join("\n")),
            }
        }
        blocks.join("\n\n")
    }
}

fn under_heading(heading: &str, lines: impl IntoIterator<Item = String>) -> String {
    let indented = lines.into_iter().map(|line| format!("\n  {line}"));
    printable(heading) + &indented.collect::<String>()
}

fn lines(part: &Part) -> Vec<String> {
    match part {
        Part::Facts { facts } => facts.iter().map(fact).collect(),
        Part::List { items } => items.iter().map(|item| printable(item)).collect(),
        Part::Remark { text } | Part::Dice { line: text, .. } => vec![printable(text)],
        Part::Table(table) => rows(table),
        Part::Bars(bars) => histogram(bars),
        // The tables beside these have their numbers.
        Part::Chart(_) | Part::Heat(_) | Part::Strip { .. } => Vec::new(),
    }
}

fn fact(Fact { name, value }: &Fact) -> String {
    let line = printable(&format!("{name} {}", value.shown()));
    match (value, value.exact()) {
        (Value::Number(..), Some(exact)) if exact.contains('/') && exact.len() <= LONGEST_EXACT => {
            format!("{line} (exactly {exact})")
        }
        _ => line,
    }
}

/// Text to the left of its column, and numbers to the right.
fn rows(table: &Table) -> Vec<String> {
    let mut cells = vec![
        table
            .columns
            .iter()
            .map(|name| printable(name))
            .collect::<Vec<_>>(),
    ];
    cells.extend(
        table
            .rows
            .iter()
            .map(|row| row.iter().map(|value| printable(&value.shown())).collect()),
    );
    let mut lines = vec![String::new(); cells.len()];
    for column in 0..table.columns.len() {
        let width = cells
            .iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0);
        let is_text = table.rows.iter().any(|row| row[column].is_text());
        for (line, row) in lines.iter_mut().zip(&cells) {
            let (cell, padding) = (&row[column], " ".repeat(width - row[column].width()));
            *line += &if is_text {
                format!("{cell}{padding}  ")
            } else {
                format!("{padding}{cell}  ")
            };
        }
    }
    let mut lines: Vec<_> = lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .collect();
    if table.count > table.rows.len() {
        lines.push(format!(
            "… and {} more rows",
            table.count - table.rows.len()
        ));
    }
    lines
}

/// One bar for some neighbours.
fn merged(bars: &[Bar]) -> Bar {
    let sum = |of: fn(&Bar) -> Option<&Value>| {
        let chances = bars.iter().map(|bar| match of(bar) {
            Some(Value::Chance(chance)) => Some(chance.clone()),
            _ => None,
        });
        chances.sum::<Option<Fraction>>().map(Value::Chance)
    };
    Bar {
        low: bars[0].low,
        high: bars[bars.len() - 1].high,
        share: sum(|bar| Some(&bar.share)).unwrap_or(Value::Empty),
        expected: sum(|bar| bar.expected.as_ref()),
    }
}

pub(super) fn histogram(
    Bars {
        bars, is_histogram, ..
    }: &Bars,
) -> Vec<String> {
    let bars: Vec<_> = match is_histogram {
        true => bars
            .chunks(bars.len().div_ceil(MOST_BARS).max(1))
            .map(merged)
            .collect(),
        false => bars.clone(),
    };
    let height = |bar: &Bar| bar.share.approximate().unwrap_or(0.0);
    let tallest = bars.iter().map(height).fold(f64::MIN_POSITIVE, f64::max);
    let width = bars.iter().map(|bar| bar.label().len()).max().unwrap_or(0);
    let line = |bar: &Bar| {
        let expected = bar
            .expected
            .as_ref()
            .map(|share| format!(" of {:>7}", share.shown()));
        let length = (height(bar) / tallest * LONGEST_BAR).round() as usize;
        let line = format!(
            "{:>width$} {:>7}{} {}",
            bar.label(),
            bar.share.shown(),
            expected.unwrap_or_default(),
            "#".repeat(length)
        );
        line.trim_end().to_owned()
    };
    bars.iter().map(line).collect()
}
