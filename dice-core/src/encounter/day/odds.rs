//! [`DayOdds`]: how a day ends.

use std::collections::BTreeMap;

use super::keys::Rest;
use super::plan::Plan;
use crate::Fraction;
use crate::encounter::keys::Side;
use crate::encounter::simulate::Counts;
use crate::encounter::{EncounterOdds, Figures};
use crate::limits::Meter;

/// The result of a [`Day`](super::Day), which has an example.
#[derive(Clone, Debug)]
pub struct DayOdds {
    pub(crate) name: Option<String>,
    trials: u32,
    figures: Figures<Fraction>,
    standard_errors: Figures<f64>,
    left: Vec<BTreeMap<String, Fraction>>,
    fights: Vec<EncounterOdds>,
    /// By fight, the longest rest before it.
    pub(crate) rests: Vec<Option<&'static str>>,
    notes: Vec<String>,
    missing: Vec<String>,
}

impl DayOdds {
    pub(super) fn new(
        name: Option<String>,
        plan: &Plan,
        mut counts: Vec<Counts>,
        meter: &Meter,
    ) -> Self {
        let (whole, roster) = (
            counts.swap_remove(plan.stages.len()),
            &plan.stages[0].roster,
        );
        let party = roster.of_side(Side::Party);
        let mut means = (plan.party_figures()..).map(|figure| whole.mean(figure));
        let left_of = |id| {
            let kind = roster.kind(id);
            let names = kind
                .resources
                .iter()
                .map(|&counter| kind.model.counters[counter].0.clone());
            names.chain(["hit_dice".into()]).zip(&mut means).collect()
        };
        let once_each = |of: fn(&EncounterOdds) -> &[String], fights: &[EncounterOdds]| {
            Vec::from_iter(crate::data::Numbered::from_iter(
                fights.iter().flat_map(of).cloned(),
            ))
        };
        let fights = Vec::from_iter(
            plan.stages
                .iter()
                .zip(counts)
                .map(|(stage, counts)| EncounterOdds::simulated(&stage.roster, counts, meter)),
        );
        let words = |rest: &Rest| {
            if *rest == Rest::LongRest {
                "long rest"
            } else {
                "short rest"
            }
        };
        Self {
            name,
            trials: whole.trials,
            left: party.clone().map(left_of).collect(),
            figures: Figures::new(roster, party.len(), false, |figure| whole.mean(figure)),
            standard_errors: Figures::new(roster, party.len(), false, |figure| {
                whole.standard_error(figure)
            }),
            rests: plan
                .stages
                .iter()
                .map(|stage| stage.rests.iter().max().map(words))
                .collect(),
            notes: once_each(EncounterOdds::notes, &fights),
            missing: once_each(EncounterOdds::missing, &fights),
            fights,
        }
    }

    /// The chance that the party wins every fight.
    pub fn win(&self) -> Fraction {
        self.figures.win.clone()
    }

    /// The chance that some member of the party is at 0 hit points at some time.
    pub fn anyone_drops(&self) -> Fraction {
        self.figures.anyone_drops.clone()
    }

    /// The chance that some member of the party dies.
    pub fn anyone_dies(&self) -> Fraction {
        self.figures.anyone_dies.clone()
    }

    /// All those, and how each member of the party fares over the whole day.
    pub fn figures(&self) -> &Figures<Fraction> {
        &self.figures
    }

    /// The standard error of each figure.
    pub fn standard_errors(&self) -> &Figures<f64> {
        &self.standard_errors
    }

    /// For each member of the party, the mean of each resource and of `hit_dice` as the day ends.
    pub fn left(&self) -> &[BTreeMap<String, Fraction>] {
        &self.left
    }

    /// Each fight, given that it is reached. Its `trials` are the days that reach it.
    pub fn fights(&self) -> &[EncounterOdds] {
        &self.fights
    }

    /// The number of simulated days.
    pub fn trials(&self) -> u32 {
        self.trials
    }

    /// The creatures' [notes](crate::Build::notes), each after its name.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What the creatures lack that could change the result.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }
}
