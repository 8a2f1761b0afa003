//! A table as a spreadsheet saves it.

use super::{Item, Value, fold};
use crate::error::quote;
use crate::{Error, Fraction, Result};

/// Columns that are for people.
const REMARKS: [&str; 6] = [
    "note",
    "notes",
    "comment",
    "comments",
    "remarks",
    "description",
];
/// A last line, which stays a row of its own unless an open quote swallows it.
const END: &str = "\u{3}";

struct Row {
    line: usize,
    cells: Vec<String>,
}

fn words(cell: &str) -> Vec<String> {
    let words = cell.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Leaves out each row that totals the whole table or the rows since the last total.
/// A creature may be called `Sum`, so the name alone does not settle that.
fn without_totals(rows: Vec<&Row>, key: usize) -> Vec<&Row> {
    let plain = Vec::from_iter(
        rows.iter()
            .copied()
            .filter(|row| !row.is_named_a_total(key)),
    );
    let (mut kept, mut group_start) = (Vec::new(), 0);
    for row in rows {
        let is_total = row.is_named_a_total(key)
            && (row.can_only_be_a_total(key)
                || [&kept[group_start..], &kept, &plain]
                    .iter()
                    .any(|rows| row.sums_up(rows, key)));
        match is_total {
            true => group_start = kept.len(),
            false => kept.push(row),
        }
    }
    kept
}

/// The rows under the first header that has one of `key_columns`, each as a table of its filled
/// cells. Titles, remarks, totals and empty rows are passed over, and the separator is whichever
/// gives that header.
pub(crate) fn rows(text: &str, key_columns: &[&str]) -> Result<Vec<Item>> {
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let text = format!("{text}\n{END}");
    let is_key = |cell: &String| key_columns.contains(&&*fold(cell));
    for separator in *b",;\t|" {
        let all = split(&text, separator)?;
        let is_header = |row: &Row| row.filled().count() > 1 && row.cells.iter().any(is_key);
        let Some(top) = all.iter().position(is_header) else {
            continue;
        };
        require_closed_quotes(&all, separator)?;
        let (header, body) = (&all[top], &all[top + 1..all.len() - 1]);
        let key = header.cells.iter().position(is_key).unwrap_or_default();
        let is_data = |row: &&Row| row.filled().next().is_some() && row.cells != header.cells;
        let mut entries = without_totals(body.iter().filter(is_data).collect(), key)
            .into_iter()
            .map(|row| row.entries(header))
            .collect::<Result<Vec<_>>>()?;
        entries.retain(|row| !row.is_empty());
        settle_thousands(&mut entries, separator)?;
        return Ok(entries.into_iter().map(into_item).collect());
    }
    require_closed_quotes(&split(&text, b',')?, b',')?;
    Err(Error::data("no header row was found")
        .with_hint(format!("name a column `{}`", key_columns[0])))
}

fn split(text: &str, separator: u8) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let record =
            record.map_err(|error| Error::data(format!("this is not valid CSV: {error}")))?;
        // The reader places a record before the empty lines that precede it.
        let line = record.position().map_or(0, |at| {
            let rest = &text.as_bytes()[at.byte() as usize..];
            at.line() as usize + rest.iter().take_while(|&&byte| byte == b'\n').count()
        });
        let cells = record
            .iter()
            .map(|cell| cell.trim().trim_matches('"').trim().into());
        rows.push(Row {
            line,
            cells: cells.collect(),
        });
    }
    Ok(rows)
}

/// An open quote runs on to the end of the file, or to the next quote, and hides the rows between.
fn require_closed_quotes(rows: &[Row], separator: u8) -> Result<()> {
    let is_row = |line: &str| {
        let cells = line.split(char::from(separator));
        cells
            .filter(|cell| cell.trim().parse::<i64>().is_ok())
            .count()
            > 1
    };
    let hides_rows = |cell: &String| cell.lines().skip(1).any(is_row);
    let runs_to_a_quote = rows.iter().find(|row| row.cells.iter().any(hides_rows));
    let runs_to_the_end = rows.last().filter(|row| row.cells != [END]);
    match runs_to_a_quote.or(runs_to_the_end) {
        None => Ok(()),
        Some(row) => Err(Error::data("a quote is opened in this row and not closed")
            .on_line(Some(row.line))
            .with_hint(
                "close it, or write a quote that belongs to the text twice: \"12\"\" blade\"",
            )),
    }
}

/// A filled cell.
struct Entry {
    line: usize,
    column: String,
    text: String,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = (usize, &String)> {
        self.cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether it is called `Grand Total`, `Forest Total`, `Average:` or the like.
    fn is_named_a_total(&self, key: usize) -> bool {
        let first = self.filled().next().map(|(_, cell)| cell);
        first.into_iter().chain(self.cells.get(key)).any(|cell| {
            matches!(
                words(cell).iter().map(String::as_str).collect::<Vec<_>>()[..],
                [.., "total" | "totals" | "subtotal" | "subtotals"]
                    | ["sum" | "average" | "averages" | "avg"]
            )
        })
    }

    /// Whether its name is none that a creature could have.
    fn can_only_be_a_total(&self, key: usize) -> bool {
        let name = self.cells.get(key).map_or("", String::as_str);
        let is_heading = |word: &String| word == "grand" || word.starts_with("subtotal");
        name.is_empty() || name.ends_with(':') || words(name).iter().any(is_heading)
    }

    /// Whether each of its numbers is the sum or the mean of that column of `rows`, as a sheet rounds it.
    fn sums_up(&self, rows: &[&Self], key: usize) -> bool {
        let number = |cell: &String| cell.parse::<Fraction>().ok().map(|number| number.to_f64());
        let mut figures = self.filled().filter(|(column, _)| *column != key);
        !rows.is_empty()
            && figures.all(|(column, cell)| {
                let above =
                    Vec::from_iter(rows.iter().filter_map(|row| number(row.cells.get(column)?)));
                let sum: f64 = above.iter().sum();
                let is_near = |own: f64, worked: f64| {
                    (own - worked).abs() <= if own.fract() == 0.0 { 0.5 } else { 0.05 }
                };
                match number(cell) {
                    Some(own) => is_near(own, sum) || is_near(own, sum / above.len() as f64),
                    // A formula, or a number in a form that only its column settles.
                    None => cell.starts_with('=') || !cell.contains(char::is_alphabetic),
                }
            })
    }

    fn entries(&self, header: &Row) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (column, text) in self.filled() {
            let Some(name) = header.cells.get(column).filter(|name| !name.is_empty()) else {
                return Err(Error::data(format!(
                    "column {} has a value but no heading",
                    column + 1
                ))
                .on_line(Some(self.line))
                .with_hint("if commas separate the cells, a decimal comma needs quotes"));
            };
            if !REMARKS.contains(&&*fold(name)) {
                entries.push(Entry {
                    line: self.line,
                    column: name.clone(),
                    text: text.clone(),
                });
            }
        }
        Ok(entries)
    }
}

/// The digits before and after `mark`, if the text is a number with one.
fn around(text: &str, mark: char) -> Option<(&str, &str)> {
    let (whole, rest) = text.trim_end_matches(['%', ' ']).split_once(mark)?;
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(whole.trim_start_matches(['+', '-'])) && is_digits(rest)).then_some((whole, rest))
}

/// Whether `mark` could stand between thousands.
fn may_group(text: &str, mark: char) -> bool {
    around(text, mark)
        .is_some_and(|(whole, rest)| rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0'))
}

/// `1.000` is a thousand among decimal commas, and one among decimal points.
fn settle_thousands(rows: &mut [Vec<Entry>], separator: u8) -> Result<()> {
    let marks_decimals = |mark| {
        let is_decimal =
            |entry: &Entry| around(&entry.text, mark).is_some() && !may_group(&entry.text, mark);
        rows.iter().flatten().any(is_decimal)
    };
    let (commas, points) = (marks_decimals(','), marks_decimals('.'));
    for entry in rows
        .iter_mut()
        .flatten()
        .filter(|entry| may_group(&entry.text, '.'))
    {
        match (commas, points) {
            (true, false) => entry.text.retain(|c| c != '.'),
            (false, true) => {}
            // Commas between the cells go with decimal points.
            (false, false) if separator == b',' => {}
            _ => {
                let (typed, whole) = (quote(&entry.text), entry.text.replace('.', ""));
                let decimal = format!("{}0", entry.text);
                return Err(Error::data(format!(
                    "the point in {typed} could mark thousands or decimals"
                ))
                .with_hint(format!("write {whole}, or {decimal} for the decimal"))
                .under(&entry.column)
                .on_line(Some(entry.line)));
            }
        }
    }
    Ok(())
}

fn into_item(entries: Vec<Entry>) -> Item {
    let line = entries.first().map(|entry| entry.line);
    let cell = |entry: Entry| {
        (
            entry.column,
            Item {
                value: Value::Text(entry.text),
                line,
            },
        )
    };
    Item {
        value: Value::Table(entries.into_iter().map(cell).collect()),
        line,
    }
}
