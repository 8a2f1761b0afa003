//! A day, checked and played with seeded dice.

use super::camp::Camp;
use super::keys::Day;
use super::odds::DayOdds;
use super::plan::Plan;
use crate::encounter::dice::Dice;
use crate::encounter::fight::Fight;
use crate::encounter::keys::Side;
use crate::encounter::layout::{ANYONE_DIES, ANYONE_DROPS, Own, STALEMATE, WIN};
use crate::encounter::luck::Luck;
use crate::encounter::position::Position;
use crate::encounter::simulate::{Counts, Player, play_trials};
use crate::limits::Meter;
use crate::{Limits, Result};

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
