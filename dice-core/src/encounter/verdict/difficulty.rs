//! [`Difficulty`]: the book's arithmetic of experience points.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::challenge::estimate;
use crate::build::xp_of;
use crate::encounter::keys::{Encounter, Side};
use crate::encounter::roster::Roster;
use crate::error::quote;
use crate::limits::Meter;
use crate::{Error, Limits, Result};

/// One character's low, moderate and high budgets, by level. They are those of the SRD 5.2.1.
const BUDGETS: [[u64; 3]; 20] = [
    [50, 75, 100],
    [100, 150, 200],
    [150, 225, 400],
    [250, 375, 500],
    [500, 750, 1100],
    [600, 1000, 1400],
    [750, 1300, 1700],
    [1000, 1700, 2100],
    [1300, 2000, 2600],
    [1600, 2300, 3100],
    [1900, 2900, 4100],
    [2200, 3700, 4700],
    [2600, 4200, 5400],
    [2900, 4900, 6200],
    [3300, 5400, 7800],
    [3800, 6100, 9800],
    [4500, 7200, 11_700],
    [5000, 8700, 14_200],
    [5500, 10_700, 17_200],
    [6400, 13_200, 22_000],
];

names! {
    /// What the book calls an encounter. [`Difficulty`] has an example.
    pub enum Label {
        /// The low budget holds its experience points.
        Low = "low",
        /// The moderate one does.
        Moderate = "moderate",
        /// The high one does.
        High = "high",
        /// No budget does.
        Beyond = "beyond",
    }
}

/// How hard the book says that an encounter is.
///
/// ```
/// use dice_core::fight::{Encounter, Label};
///
/// let difficulty = Encounter::new(["4 fighter 1"], ["2 wolves", "goblin"]).difficulty()?;
/// assert_eq!((difficulty.label, difficulty.xp), (Label::Low, 150));
/// assert_eq!(difficulty.budgets["high"], 400);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Difficulty {
    /// The least label whose budget holds the experience points.
    pub label: Label,
    /// The experience points of all the enemies, waves included.
    pub xp: u64,
    /// The party's budgets, under `low`, `moderate` and `high`.
    pub budgets: BTreeMap<String, u64>,
    /// The enemies that have no printed challenge rating, and were given an estimate.
    pub estimated: Vec<String>,
}

impl Difficulty {
    pub(in crate::encounter) fn of(roster: &Roster, meter: &Meter) -> Result<Self> {
        let mut budgets = [0; 3];
        for id in roster.of_side(Side::Party) {
            let level = roster.builds[roster.members[id].kind].level;
            let Some(own) = level.and_then(|level| BUDGETS.get((level as usize).checked_sub(1)?))
            else {
                let message = format!(
                    "{} has no level from 1 to 20, so the book has no budget for it",
                    quote(&roster.members[id].name)
                );
                return Err(Error::data(message)
                    .with_hint("give its build a `level`")
                    .under("party"));
            };
            budgets = std::array::from_fn(|label| budgets[label] + own[label]);
        }
        let (mut xp, mut estimated) = (0, Vec::new());
        for (kind, build) in roster.builds.iter().enumerate() {
            let members = Vec::from_iter(
                roster
                    .members
                    .iter()
                    .filter(|member| member.kind == kind && member.side == Side::Enemies),
            );
            let Some(first) = members.first() else {
                continue;
            };
            let each = match build.xp() {
                Some(printed) => printed,
                None => {
                    estimated.push(build.name.clone().unwrap_or_else(|| first.name.clone()));
                    xp_of(&estimate(build, meter)?).unwrap_or(0)
                }
            };
            xp += u64::from(each) * members.len() as u64;
        }
        let labels = [Label::Low, Label::Moderate, Label::High]
            .into_iter()
            .zip(budgets);
        Ok(Self {
            label: labels
                .clone()
                .find(|&(_, budget)| xp <= budget)
                .map_or(Label::Beyond, |(label, _)| label),
            xp,
            budgets: labels
                .map(|(label, budget)| (label.to_string(), budget))
                .collect(),
            estimated,
        })
    }
}

impl Encounter {
    /// The book's label for it. [`Difficulty`] has an example.
    ///
    /// # Errors
    /// If a key is wrong, or a member of the party has no level.
    pub fn difficulty(&self) -> Result<Difficulty> {
        let limits = Limits::default();
        let meter = Meter::new(&limits);
        Difficulty::of(&Roster::new(self, &meter)?, &meter)
    }
}
