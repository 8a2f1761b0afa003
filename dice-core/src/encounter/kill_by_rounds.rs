//! How soon a party brings down one enemy that never strikes back.

use super::keys::Encounter;
use crate::analysis::solver::{Solution, Tracking};
use crate::data::require;
use crate::distribution::Table;
use crate::error::printable;
use crate::limits::Meter;
use crate::rules::{Model, Objective};
use crate::{Fraction, Limit, Limits, Result, parallel};

impl Encounter {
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
            .build()
            .and_then(|enemy| enemy.as_target())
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
        require(
            self.waves.is_empty(),
            "waves",
            "this needs exactly one enemy",
        )?;
        let mut party = Vec::new();
        for (index, member) in self.party.iter().enumerate() {
            let build = member
                .build()
                .map_err(|error| error.at_key(format_args!("party[{index}]")))?;
            let count = build.count.unwrap_or(1);
            limits.check(Limit::States, count.into())?;
            party.extend(std::iter::repeat_n((index, build), count as usize));
        }
        limits.check(Limit::States, u64::from(last).pow(2))?;
        let meter = Meter::new(limits);
        parallel::map(last as usize, &meter, |round| {
            let (mut dealt, mut hp) = (Table::constant(0), 0);
            for (index, member) in &party {
                let mut build = member
                    .clone()
                    .target(target.clone())
                    .rounds(round as u32 + 1)
                    .objective(Objective::Damage);
                build.day = None;
                let model = Model::new(&build, &meter)
                    .map_err(|error| error.under(format_args!("party[{index}]")))?
                    .trimmed(&meter)?;
                hp = model.hp.unwrap_or_default();
                let own = Solution::new(&model, &meter)?.dealt(Tracking::UpTo(hp), &meter)?;
                dealt = dealt.plus(&own, &meter)?.capped(hp.into(), &meter)?;
            }
            Ok(dealt.at_least(hp.into()))
        })
    }
}
