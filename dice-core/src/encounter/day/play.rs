//! A day, checked and played with seeded dice.

use super::camp::Camp;
use super::keys::{Day, Rest, Step};
use super::odds::DayOdds;
use crate::data::require;
use crate::encounter::dice::Dice;
use crate::encounter::fight::Fight;
use crate::encounter::figures::{ANYONE_DIES, ANYONE_DROPS, Own, STALEMATE, WIN};
use crate::encounter::keys::{Encounter, Side};
use crate::encounter::luck::Luck;
use crate::encounter::position::Position;
use crate::encounter::roster::Roster;
use crate::encounter::simulate::{Counts, Player, play_trials};
use crate::encounter::tactics::Playbook;
use crate::limits::Meter;
use crate::{Error, Limits, Result};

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
    last_rests: Vec<Rest>,
}

impl Plan {
    fn new(day: &Day, meter: &Meter) -> Result<Self> {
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
    fn playbooks(&self, meter: &Meter) -> Result<Vec<Playbook>> {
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

struct OneDay<'a> {
    plan: &'a Plan,
    /// Each with its start.
    fights: Vec<(Fight<'a>, Position, Vec<u32>)>,
    camp: Camp<'a>,
    camp_dice: Dice<'a>,
    /// The figures of the day so far, and after them what each member has left.
    sums: Vec<i64>,
    /// Of each fight, and then of the day.
    counts: Vec<Counts>,
}

impl OneDay<'_> {
    /// Turns the sums over the fights into the figures of the day.
    fn close(&mut self) {
        let (roster, sums) = (&self.plan.stages[0].roster, &mut self.sums);
        sums[WIN] = (sums[WIN] == self.fights.len() as i64).into();
        let drops = roster
            .of_side(Side::Party)
            .map(|id| roster.layout.of(id, Own::Drops));
        drops
            .chain([ANYONE_DROPS, ANYONE_DIES, STALEMATE])
            .for_each(|figure| sums[figure] = sums[figure].min(1));
        for (id, one) in self.camp.party.iter().enumerate() {
            sums[roster.layout.of(id, Own::HpLeft)] = one.hp.into();
            for (place, &counter) in roster.kind(id).resources.iter().enumerate() {
                sums[roster.layout.of(id, Own::Spent) + place] +=
                    i64::from(self.camp.spent[id][counter]);
                sums.push(one.values[counter].into());
            }
            sums.push(one.hit_dice.iter().sum::<u32>().into());
        }
        self.counts[self.fights.len()].add(sums);
    }
}

impl Player for OneDay<'_> {
    fn play_trial(&mut self, mut luck: Luck) -> Result<u64> {
        let (camp, mut steps) = (&mut self.camp, 0);
        camp.start_day();
        self.sums = vec![0; self.plan.party_figures()];
        for (place, ((fight, position, hp), stage)) in
            self.fights.iter_mut().zip(&self.plan.stages).enumerate()
        {
            stage
                .rests
                .iter()
                .for_each(|&rest| camp.rest(rest, &mut luck));
            if place > 0 {
                camp.mend(&mut self.camp_dice, &mut luck)?;
            }
            camp.set_out(position, hp, place == 0 && stage.rests.is_empty());
            std::mem::swap(&mut fight.luck, &mut luck);
            steps += fight.play_from(position, hp)?;
            std::mem::swap(&mut fight.luck, &mut luck);
            camp.return_from(fight);
            self.counts[place].add(&fight.counts);
            self.sums
                .iter_mut()
                .zip(&fight.counts)
                .for_each(|(sum, more)| *sum += more);
            if camp.party.iter().all(|one| one.is_dead) {
                break;
            }
        }
        self.plan
            .last_rests
            .iter()
            .for_each(|&rest| camp.rest(rest, &mut luck));
        self.close();
        Ok(steps)
    }

    fn into_counts(self) -> Vec<Counts> {
        self.counts
    }
}

impl Day {
    fn plan(&self, meter: &Meter) -> Result<Plan> {
        Plan::new(self, meter).map_err(|error| self.source.place(error))
    }

    /// Checks the day without playing it.
    ///
    /// # Errors
    /// Names the first key that is wrong.
    pub fn check(&self) -> Result<()> {
        self.plan(&Meter::new(&Limits::default())).map(drop)
    }

    /// The means of `trials` days, under the default limits. [`Day`] has an example.
    ///
    /// # Errors
    /// As [`simulate_with`](Self::simulate_with).
    pub fn simulate(&self, trials: u32, seed: impl ToString) -> Result<DayOdds> {
        self.simulate_with(trials, seed, &Limits::default())
    }

    /// The means of `trials` days played with dice from `seed`, the same on any number of cores.
    ///
    /// # Errors
    /// If a key is wrong, there are no trials, or the fights would pass `limits`.
    pub fn simulate_with(
        &self,
        trials: u32,
        seed: impl ToString,
        limits: &Limits,
    ) -> Result<DayOdds> {
        let meter = Meter::new(limits);
        let plan = self.plan(&meter)?;
        let (playbooks, first) = (plan.playbooks(&meter)?, &plan.stages[0].roster);
        let left: usize = first
            .of_side(Side::Party)
            .map(|id| first.kind(id).resources.len() + 1)
            .sum();
        let player = || {
            let rosters = plan.stages.iter().map(|stage| &stage.roster);
            let start = |(roster, playbook)| {
                (
                    Fight::new(roster, playbook, Luck::seeded(0), &meter),
                    Position::new(roster),
                    roster.starting_hp(),
                )
            };
            OneDay {
                plan: &plan,
                fights: rosters.clone().zip(&playbooks).map(start).collect(),
                camp: Camp::new(first, &playbooks[0]),
                camp_dice: Dice::new(first, &meter),
                sums: Vec::new(),
                counts: rosters
                    .map(|roster| roster.layout.len)
                    .chain([plan.party_figures() + left])
                    .map(Counts::new)
                    .collect(),
            }
        };
        let counts = play_trials(trials, &seed.to_string(), &meter, player)?;
        Ok(DayOdds::new(self.name.clone(), &plan, counts, &meter))
    }
}
