//! What can be asked of an [`Encounter`].

use super::EncounterOdds;
use super::roster::Roster;
use super::spec::{Encounter, Focus, Focuses, Initiative};
use crate::analysis::solver::{Solution, Tracking};
use crate::build::Build;
use crate::data::{Version, require};
use crate::distribution::Table;
use crate::error::printable;
use crate::limits::Meter;
use crate::rules::{Model, Objective};
use crate::{ErrorKind, Fraction, Limit, Limits, Result, parallel};

impl Encounter {
    /// With rolled initiative, and each side going for the first foe that stands.
    pub fn new(
        party: impl IntoIterator<Item = Build>,
        enemies: impl IntoIterator<Item = Build>,
    ) -> Self {
        Self {
            version: Version,
            party: party.into_iter().collect(),
            enemies: enemies.into_iter().collect(),
            initiative: Initiative::Rolled,
            focus: Focuses::default(),
        }
    }

    setters! {
        /// Sets who goes first.
        initiative(initiative: Initiative) => |encounter| encounter.initiative = initiative;
        /// Sets whom the party attacks, and whom the enemies do.
        focus(party: Focus, enemies: Focus) => |encounter| encounter.focus = Focuses { party, enemies };
    }

    /// Checks the encounter without playing it.
    ///
    /// # Errors
    /// Names the first key that is wrong.
    pub fn check(&self) -> Result<()> {
        super::join::members(self, &Meter::new(&Limits::default())).map(drop)
    }

    /// The exact odds, under the default limits.
    ///
    /// # Errors
    /// As [`solve_with`](Self::solve_with).
    pub fn solve(&self) -> Result<EncounterOdds> {
        self.solve_with(&Limits::default())
    }

    /// The exact odds. A lone party member plays for the best chance to win, and everyone else as
    /// in [`simulate_with`](Self::simulate_with).
    ///
    /// # Errors
    /// If a key is wrong, or the fight is too large; simulation may then serve.
    pub fn solve_with(&self, limits: &Limits) -> Result<EncounterOdds> {
        let meter = Meter::new(limits);
        let roster = Roster::new(self, &meter)?;
        EncounterOdds::exact(roster, &meter).map_err(|error| match error.kind() {
            ErrorKind::Limit => {
                error.with_hint("use `simulate` for an estimate, or pass higher Limits")
            }
            _ => error,
        })
    }

    /// An estimate of the odds, under the default limits.
    ///
    /// # Errors
    /// As [`simulate_with`](Self::simulate_with).
    pub fn simulate(&self, trials: u32, seed: impl ToString) -> Result<EncounterOdds> {
        self.simulate_with(trials, seed, &Limits::default())
    }

    /// The means of `trials` fights played with dice from `seed`, the same on any number of cores.
    /// Everyone takes what is best for their own mean damage over the next three rounds, and heals
    /// an ally who is out, or themselves below half.
    ///
    /// # Errors
    /// If a key is wrong, there are no trials, or the fights would pass `limits`.
    pub fn simulate_with(
        &self,
        trials: u32,
        seed: impl ToString,
        limits: &Limits,
    ) -> Result<EncounterOdds> {
        require(trials > 0, "trials", "there must be at least one trial")?;
        let meter = Meter::new(limits);
        EncounterOdds::simulated(
            &Roster::new(self, &meter)?,
            trials,
            &seed.to_string(),
            &meter,
        )
    }

    /// As [`kill_by_rounds_with`](Self::kill_by_rounds_with), under the default limits.
    ///
    /// # Errors
    /// As that.
    pub fn kill_by_rounds(&self, last: u32) -> Result<Vec<Fraction>> {
        self.kill_by_rounds_with(last, &Limits::default())
    }

    /// For each round from 1 to `last`, the exact chance that the party has dealt the one enemy's
    /// hit points by then, if it never strikes back. The party may be of any size.
    ///
    /// Each member plays alone, for its own mean damage by that round. So none gains from a
    /// condition that another gives, and each meets all of the enemy's Legendary Resistance.
    ///
    /// ```
    /// use dice_core::fight::Encounter;
    /// use dice_core::{Build, Target};
    ///
    /// let party = ["fighter_2024", "rogue_2024"].map(|name| Build::preset(name).unwrap().level(5));
    /// let gate = Build::new(Target::new()).defences(Target::new().ac(15).hp(100));
    /// let chances = Encounter::new(party, [gate]).kill_by_rounds(3)?;
    /// assert!(chances[0].to_f64() < 0.1 && chances[2].to_f64() > 0.9);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not just one enemy, it can heal or shield itself, a key is wrong, or the job passes `limits`.
    pub fn kill_by_rounds_with(&self, last: u32, limits: &Limits) -> Result<Vec<Fraction>> {
        require(
            self.enemies.len() == 1,
            "enemies",
            "this needs exactly one enemy",
        )?;
        require(
            !self.party.is_empty(),
            "party",
            "a side needs at least one creature",
        )?;
        let target = self.enemies[0]
            .as_target()
            .map_err(|error| error.under("enemies[0]"))?;
        require(
            target.hp.is_some(),
            "enemies[0].defences.hp",
            "a creature needs hit points",
        )?;
        require(
            target.count.is_none(),
            "enemies[0].defences.count",
            "this needs exactly one enemy",
        )?;
        require(
            target.left_out.is_empty(),
            "enemies[0]",
            format_args!(
                "this would leave out its {}; simulate the encounter, or take that away",
                printable(&target.left_out.join(", "))
            ),
        )?;
        limits.check(Limit::States, u64::from(last).pow(2))?;
        let meter = Meter::new(limits);
        parallel::map(last as usize, &meter, |round| {
            let (mut dealt, mut hp) = (Table::constant(0), 0);
            for (index, member) in self.party.iter().enumerate() {
                let mut build = member
                    .clone()
                    .target(target.clone())
                    .rounds(round as u32 + 1)
                    .objective(Objective::Damage);
                build.day = None;
                let model = Model::new(&build, &meter)
                    .map_err(|error| error.under(format_args!("party[{index}]")))?;
                hp = model.hp.unwrap_or_default();
                let own = Solution::new(&model, &meter)?.dealt(Tracking::UpTo(hp), &meter)?;
                dealt = dealt.plus(&own, &meter)?.capped(hp.into(), &meter)?;
            }
            Ok(dealt.at_least(hp.into()))
        })
    }
}
