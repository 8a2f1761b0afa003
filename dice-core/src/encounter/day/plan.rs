//! [`Plan`]: a day with each of its fights made ready.

use super::keys::{Day, Rest, Step};
use crate::data::require;
use crate::encounter::keys::{Encounter, Side};
use crate::encounter::layout::Own;
use crate::encounter::roster::Roster;
use crate::encounter::tactics::Playbook;
use crate::limits::Meter;
use crate::{Error, Result};

const MOST_STEPS: usize = 100;

/// One fight of the day.
pub(super) struct Stage {
    pub roster: Roster,
    /// The rests before it.
    pub rests: Vec<Rest>,
}

pub(super) struct Plan {
    pub stages: Vec<Stage>,
    /// Those after the last fight.
    pub last_rests: Vec<Rest>,
}

impl Plan {
    pub fn new(day: &Day, meter: &Meter) -> Result<Self> {
        require(
            day.fights.len() <= MOST_STEPS,
            "fights",
            "a day has at most 100 fights and rests",
        )?;
        let (mut stages, mut rests) = (Vec::new(), Vec::new());
        for (place, step) in day.fights.iter().enumerate() {
            match step {
                &Step::Rest(rest) => rests.push(rest),
                Step::Fight(fight) => {
                    let is_the_days = fight.party.is_empty() || fight.party == day.party;
                    require(
                        is_the_days,
                        format!("fights[{place}].party"),
                        "the party is the day's, so a fight names none",
                    )?;
                    let placed = |error: Error| match error
                        .key()
                        .is_some_and(|key| key.starts_with("party"))
                    {
                        true => error,
                        false => error.under(format_args!("fights[{place}]")),
                    };
                    let fight = Encounter {
                        party: day.party.clone(),
                        source: Default::default(),
                        ..Encounter::clone(fight)
                    };
                    stages.push(Stage {
                        roster: Roster::new(&fight, meter).map_err(placed)?,
                        rests: std::mem::take(&mut rests),
                    });
                }
            }
        }
        require(
            !stages.is_empty(),
            "fights",
            "a day needs at least one fight",
        )?;
        Ok(Self {
            stages,
            last_rests: rests,
        })
    }

    /// The number of figures that are about the party. Every fight has them in the same places.
    pub fn party_figures(&self) -> usize {
        let roster = &self.stages[0].roster;
        roster
            .layout
            .of(roster.of_side(Side::Party).end, Own::Drops)
    }

    /// Each told of the fights that follow it before a rest.
    pub fn playbooks(&self, meter: &Meter) -> Result<Vec<Playbook>> {
        let mut all = self
            .stages
            .iter()
            .map(|stage| Playbook::new(&stage.roster, meter))
            .collect::<Result<Vec<_>>>()?;
        let dangers = Vec::from_iter(
            all.iter()
                .zip(&self.stages)
                .map(|(playbook, stage)| playbook.danger(&stage.roster)),
        );
        for (place, playbook) in all.iter_mut().enumerate() {
            let before = |rest: Rest| {
                let later = self.stages.iter().zip(&dangers).skip(place + 1);
                Vec::from_iter(
                    later
                        .take_while(|(stage, _)| stage.rests.iter().all(|&own| own < rest))
                        .map(|(_, &danger)| danger),
                )
            };
            playbook.look_ahead(&before(Rest::ShortRest), &before(Rest::LongRest));
        }
        Ok(all)
    }
}
