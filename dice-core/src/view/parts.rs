//! What a view is made of: facts, tables and series.

use dashu_int::ops::BitTest;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::distribution::width_of;
use crate::{Die, ErrorKind, Fraction, Result};

/// A result that can show itself.
pub trait Viewable {
    /// What there is to show.
    ///
    /// # Errors
    /// If the work is cancelled. A part that would pass the result's limits is left out, with a remark.
    fn view(&self) -> Result<View>;
}

/// A result, ready to be shown. With serde it gives its JSON summary.
///
/// The summary has `title`, `notes` and `sections`. A section has a `heading` and `parts`, and each
/// part a `kind`. A value has its `text` and, if it is a number, `exact` and `approximate`.
///
/// ```
/// use dice_core::view::Viewable;
///
/// let summary = dice_core::json::to_string(&dice_core::dist("d4")?.view()?)?;
/// assert!(summary.contains(r#""exact":"5/2""#));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
pub struct View {
    pub(super) title: Option<String>,
    pub(super) notes: Vec<String>,
    pub(super) sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Section {
    pub heading: Option<String>,
    pub prominence: Prominence,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Prominence {
    Open,
    /// Folded away on a page, where a chart says the same.
    Folded,
    /// Folded away on a page, and left out of text.
    Detail,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Part {
    Facts {
        facts: Vec<Fact>,
    },
    List {
        items: Vec<String>,
    },
    Remark {
        text: String,
    },
    Table(Table),
    Bars(Bars),
    #[serde(rename = "lines")]
    Chart(Chart),
    Heat(Heat),
    /// Shares of one whole.
    Strip {
        shares: Vec<Fact>,
    },
    /// A roll's total and line, its first dice, and how many there are.
    Dice {
        total: i64,
        line: String,
        dice: Vec<Die>,
        count: usize,
    },
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Fact {
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// The rows that there are, of which `rows` may be the first.
    pub count: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Bars {
    pub caption: String,
    pub bars: Vec<Bar>,
    /// Whether neighbours may be added up, where there is no room for all.
    pub is_histogram: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Bar {
    pub low: i64,
    pub high: i64,
    pub share: Value,
    /// What the share should have been.
    pub expected: Option<Value>,
}

/// Series over one axis. The notebook, the plots and the page all draw from this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Chart {
    pub(super) x: String,
    pub(super) y: String,
    pub(super) is_share: bool,
    pub(super) prefers_bars: bool,
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Line {
    pub name: String,
    pub points: Vec<(Position, f64)>,
}

/// Chances on a grid.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Heat {
    pub(super) x: String,
    pub(super) y: String,
    /// The least value of each column, and of each row.
    pub(super) x_from: Vec<i64>,
    pub(super) y_from: Vec<i64>,
    pub(super) rows: Vec<Vec<Value>>,
}

/// A place along a chart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(super) enum Position {
    Number(i64),
    Name(String),
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = crate::data::Text::deserialize(deserializer)?.0;
        Ok(text.parse().map_or(Self::Name(text), Self::Number))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Empty,
    Text(String),
    /// With so many decimals.
    Number(Fraction, usize),
    Chance(Fraction),
    /// What was never exact, with so many decimals.
    Float(f64, usize),
}

/// Longer fractions tell a reader nothing.
const LONGEST_FRACTION_LIMBS: usize = 10;

impl Value {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn number(value: Fraction) -> Self {
        Self::Number(value, 2)
    }

    pub fn whole(value: impl Into<dashu_int::IBig>) -> Self {
        Self::Number(Fraction::ratio(value, 1u8), 0)
    }

    /// The fraction in full, as text of its own.
    pub fn exactly(value: &Fraction) -> Self {
        let digits = || value.denominator().bit_len() * 30_103 / 100_000;
        let too_long = || format!("a fraction of about {} digits", digits());
        Self::Text(Self::Chance(value.clone()).exact().unwrap_or_else(too_long))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// The value as it is read.
    pub fn shown(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Number(value, places) => format!("{value:.places$}"),
            Self::Float(value, places) => format!("{value:.places$}"),
            Self::Chance(chance) => match &*chance.percent(2) {
                "0.00%" if !chance.is_zero() => "<0.01%".into(),
                "100.00%" if *chance < Fraction::ONE => ">99.99%".into(),
                shown => shown.into(),
            },
        }
    }

    /// The fraction behind it, unless that is too long to read.
    pub fn exact(&self) -> Option<String> {
        let (Self::Number(value, _) | Self::Chance(value)) = self else {
            return None;
        };
        (width_of(value.denominator()) <= LONGEST_FRACTION_LIMBS).then(|| value.to_string())
    }

    pub fn approximate(&self) -> Option<f64> {
        match self {
            Self::Empty | Self::Text(_) => None,
            Self::Number(value, _) | Self::Chance(value) => Some(value.to_f64()),
            Self::Float(value, _) => Some(*value),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown {
            text: String,
            exact: Option<String>,
            approximate: Option<f64>,
        }
        Shown {
            text: self.shown(),
            exact: self.exact(),
            approximate: self.approximate(),
        }
        .serialize(serializer)
    }
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

impl Bar {
    pub fn label(&self) -> String {
        match self.low == self.high {
            true => self.low.to_string(),
            false => format!("{} to {}", self.low, self.high),
        }
    }
}

impl Part {
    pub fn facts<N: Into<String>>(facts: impl IntoIterator<Item = (N, Value)>) -> Self {
        let fact = |(name, value): (N, _)| Fact {
            name: name.into(),
            value,
        };
        Self::Facts {
            facts: facts.into_iter().map(fact).collect(),
        }
    }

    pub fn remark(text: impl Into<String>) -> Self {
        Self::Remark { text: text.into() }
    }

    pub fn table<C: Into<String>>(
        columns: impl IntoIterator<Item = C>,
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        Self::Table(Table {
            columns: columns.into_iter().map(Into::into).collect(),
            count: rows.len(),
            rows,
        })
    }
}

impl View {
    pub(super) fn titled(title: String, notes: &[String]) -> Self {
        Self {
            title: Some(title),
            notes: notes.to_vec(),
            sections: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, heading: Option<&str>, prominence: Prominence, parts: Vec<Part>) {
        if !parts.is_empty() {
            self.sections.push(Section {
                heading: heading.map(Into::into),
                prominence,
                parts,
            });
        }
    }

    /// Adds parts with no heading.
    pub(super) fn push(&mut self, parts: Vec<Part>) {
        self.add(None, Prominence::Open, parts);
    }

    pub(super) fn section(&mut self, heading: &str, parts: Vec<Part>) {
        self.add(Some(heading), Prominence::Open, parts);
    }

    /// What was worked out; or, if that is too large, `None` and a section that says so.
    pub(super) fn if_it_fits<T>(&mut self, heading: &str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                self.section(
                    heading,
                    vec![Part::remark(format!("Not shown: {}", error.message()))],
                );
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}
