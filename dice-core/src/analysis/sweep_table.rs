//! [`SweepTable`]: the rows of a sweep, and where its builds cross.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::data::{Text, named};
use crate::error::printable;
use crate::rules::Objective;
use crate::{Fraction, Mode};

/// The results of a [`Sweep`](super::Sweep).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
pub struct SweepTable {
    axes: Vec<String>,
    rows: Vec<SweepRow>,
    #[serde(default)]
    refused: Vec<Refusal>,
    crossings: Vec<Crossing>,
    rulings: BTreeMap<String, BTreeMap<String, bool>>,
    #[serde(default)]
    notes: Vec<String>,
}

/// One build at one point of a [`Sweep`](super::Sweep).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SweepRow {
    /// The build's name, made unique; `build 1` and so on where it has none.
    pub build: String,
    /// The level, if one was given or something depends on it.
    #[serde(default)]
    pub level: Option<u32>,
    /// The bonus to all the target's saves; `None` where the build's own stand.
    #[serde(default)]
    pub save: Option<i32>,
    /// The target's armour class.
    pub ac: Option<i32>,
    /// The mode of every attack roll; `None` where the build's own modes stand.
    pub mode: Option<Mode>,
    /// The target's hit points.
    pub hp: Option<u32>,
    /// The number of rounds in a fight.
    pub rounds: u32,
    /// What the build plays for.
    pub objective: Objective,
    /// The mean damage over all the rounds.
    pub mean: Fraction,
    /// The mean damage of a round.
    pub per_round: Fraction,
    /// The chance to kill within the rounds, if the target has hit points.
    pub kill_chance: Option<Fraction>,
}

/// A combination of a [`Sweep`](super::Sweep) that has no row.
///
/// ```
/// use dice_core::{Attack, Build, Limits, Sweep, Target};
///
/// let build = Build::new(Target::new().ac(15)).attack(Attack::new(7, "(100 * @level)d6"));
/// let table = Sweep::new([build]).level([1, 20]).run_with(&Limits::untrusted())?;
/// assert_eq!(table.rows().len(), 1);
/// assert!(table.refused()[0].to_string().starts_with("build 1 at level 20 was refused"));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Refusal {
    /// The build's name, as in the rows.
    pub build: String,
    /// The value of each axis that was swept.
    pub at: BTreeMap<String, AxisValue>,
    /// Why it was refused.
    pub reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.build))?;
        for (place, (axis, value)) in self.at.iter().enumerate() {
            f.write_str(if place == 0 { " at" } else { "," })?;
            match value {
                AxisValue::Number(number) => write!(f, " {axis} {number}")?,
                AxisValue::Mode(mode) => write!(f, " {axis} {mode}")?,
            }
        }
        write!(f, " was refused: {}", self.reason)
    }
}

/// A point where one build moves ahead of another.
///
/// See [`Sweep`](super::Sweep) for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Crossing {
    /// What changes: `level`, `ac`, `save`, `mode`, `hp` or `rounds`.
    pub axis: String,
    /// What is compared: `kill_chance` along `hp` or when both play for the kill, else `per_round`.
    pub measure: String,
    /// The build that moves ahead.
    pub overtakes: String,
    /// The build that was ahead.
    pub overtaken: String,
    /// The position of the first row in which `overtakes` is ahead.
    pub row: usize,
    /// The value of the axis in that row; `None` only in a table that an earlier release saved.
    #[serde(default)]
    pub value: Option<AxisValue>,
}

/// What a sweep can vary, from the axis that changes fastest in the rows to the slowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Axis {
    Level,
    Ac,
    Save,
    Hp,
    Rounds,
    Mode,
}

impl Axis {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The row's value on this axis.
    pub fn of(self, row: &SweepRow) -> Option<AxisValue> {
        match self {
            Self::Level => row.level.map(|level| AxisValue::Number(level.into())),
            Self::Save => row.save.map(|save| AxisValue::Number(save.into())),
            Self::Ac => row.ac.map(|ac| AxisValue::Number(ac.into())),
            Self::Hp => row.hp.map(|hp| AxisValue::Number(hp.into())),
            Self::Rounds => Some(AxisValue::Number(row.rounds.into())),
            Self::Mode => row.mode.map(AxisValue::Mode),
        }
    }
}

/// A place along an axis of a [`Sweep`](super::Sweep), which has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum AxisValue {
    /// A level, an armour class, a save bonus, hit points or rounds.
    Number(i64),
    /// A mode.
    Mode(Mode),
}

impl<'de> Deserialize<'de> for AxisValue {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Text(text) = Text::deserialize(deserializer)?;
        text.parse()
            .map(Self::Number)
            .or_else(|_| named(&text).map(Self::Mode))
    }
}

names! {
    /// What builds are compared by.
    pub(crate) enum Measure {
        PerRound = "per_round",
        Mean = "mean",
        KillChance = "kill_chance",
    }
}

impl Measure {
    /// The chance to kill along hit points, or if every row plays for it; else the damage a round.
    pub fn fitting<'a>(axis: Axis, mut rows: impl Iterator<Item = &'a SweepRow>) -> Self {
        if axis == Axis::Hp || rows.all(|row| row.objective == Objective::Kill) {
            Self::KillChance
        } else {
            Self::PerRound
        }
    }

    pub fn of(self, row: &SweepRow) -> Option<&Fraction> {
        match self {
            Self::PerRound => Some(&row.per_round),
            Self::Mean => Some(&row.mean),
            Self::KillChance => row.kill_chance.as_ref(),
        }
    }
}

/// Where the lead changes along `line`, which has the positions of two builds' rows at each value.
fn lead_changes(rows: &[SweepRow], axis: Axis, line: &[[usize; 2]]) -> Vec<Crossing> {
    let measure = Measure::fitting(axis, line.iter().take(1).flatten().map(|&row| &rows[row]));
    let (mut crossings, mut leader) = (Vec::new(), None);
    for pair in line {
        let [first, second] = pair.map(|row| measure.of(&rows[row]));
        if first == second {
            continue;
        }
        let ahead = usize::from(second > first);
        if leader.replace(ahead).is_some_and(|before| before != ahead) {
            crossings.push(Crossing {
                axis: axis.name().into(),
                measure: measure.name().into(),
                overtakes: rows[pair[ahead]].build.clone(),
                overtaken: rows[pair[1 - ahead]].build.clone(),
                row: pair[ahead],
                value: axis.of(&rows[pair[ahead]]),
            });
        }
    }
    crossings
}

/// The crossings of each two builds, along each line through the points of a sweep.
/// `places` has the position in `rows` of each combination that has a row.
fn crossings(rows: &[SweepRow], places: &[Option<usize>], axes: &[(Axis, usize)]) -> Vec<Crossing> {
    let points: usize = axes.iter().map(|(_, len)| len).product();
    let builds = places.len() / points;
    let (mut crossings, mut stride) = (Vec::new(), 1);
    for &(axis, len) in axes {
        let starts = (0..points).filter(|point| (point / stride).is_multiple_of(len));
        for pair in (0..builds).flat_map(|a| (a + 1..builds).map(move |b| [a, b])) {
            for start in starts.clone().filter(|_| len > 1) {
                let rows_at = |place| {
                    let [first, second] =
                        pair.map(|build| places[build * points + start + place * stride]);
                    Some([first?, second?])
                };
                let line: Vec<_> = (0..len).filter_map(rows_at).collect();
                crossings.extend(lead_changes(rows, axis, &line));
            }
        }
        stride *= len;
    }
    crossings
}

impl SweepTable {
    /// `axes` are those that were swept, with their lengths.
    pub(super) fn new(
        axes: &[(Axis, usize)],
        cells: Vec<Option<SweepRow>>,
        refused: Vec<Refusal>,
        rulings: BTreeMap<String, BTreeMap<String, bool>>,
        notes: Vec<String>,
    ) -> Self {
        let mut positions = 0..;
        let places = Vec::from_iter(
            cells
                .iter()
                .map(|cell| cell.as_ref().and_then(|_| positions.next())),
        );
        let rows = Vec::from_iter(cells.into_iter().flatten());
        Self {
            axes: axes.iter().map(|(axis, _)| axis.name().into()).collect(),
            crossings: crossings(&rows, &places, axes),
            rows,
            refused,
            rulings,
            notes,
        }
    }

    pub(crate) fn swept(&self) -> impl Iterator<Item = Axis> {
        let is_swept = |axis: &Axis| self.axes.iter().any(|name| name == axis.name());
        Axis::VARIANTS.iter().copied().filter(is_swept)
    }

    /// The builds' [notes](crate::Build::notes) that hold at every point, each after its build's name.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What was swept, of `level`, `ac`, `save`, `hp`, `rounds` and `mode`, the one that changes fastest first.
    pub fn axes(&self) -> &[String] {
        &self.axes
    }

    /// A row for each build and combination, build by build.
    pub fn rows(&self) -> &[SweepRow] {
        &self.rows
    }

    /// The combinations that have no row, each with the reason. The notes name them too.
    pub fn refused(&self) -> &[Refusal] {
        &self.refused
    }

    /// Where one build moves ahead of another, along each axis in the order that its values were given.
    pub fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    /// The rulings in force, by the name of the build.
    pub fn rulings(&self) -> &BTreeMap<String, BTreeMap<String, bool>> {
        &self.rulings
    }
}
