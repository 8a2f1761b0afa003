//! The most of one monster that keeps the risk under a bound.

use serde::Deserialize;

use crate::data::require;
use crate::encounter::keys::{Creature, Encounter, Side};
use crate::encounter::layout::{ANYONE_DIES, ANYONE_DROPS, WIN};
use crate::encounter::roster::{MOST_ON_A_SIDE, Roster};
use crate::encounter::simulate::{Counts, simulate};
use crate::limits::Meter;
use crate::{Error, Limits, Result};

/// So many fights are played first. If those leave no doubt, the rest are not.
const FIRST_LOOK: u32 = 200;
const STANDARD_ERRORS_OF_DOUBT: f64 = 4.0;

/// What a game master will put up with. [`Encounter::how_many`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Risk {
    win: Option<f64>,
    anyone_drops: Option<f64>,
    anyone_dies: Option<f64>,
}

impl Risk {
    /// With no bound yet.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The party must win with at least this chance.
        win(least: f64) => |risk| risk.win = Some(least);
        /// Someone may drop with at most this chance.
        anyone_drops(most: f64) => |risk| risk.anyone_drops = Some(most);
        /// Someone may die with at most this chance.
        anyone_dies(most: f64) => |risk| risk.anyone_dies = Some(most);
    }

    /// Each with its key and its figure.
    fn bounds(self) -> impl Iterator<Item = (&'static str, usize, f64)> {
        let all = [
            ("win", WIN, self.win),
            ("anyone_drops", ANYONE_DROPS, self.anyone_drops),
            ("anyone_dies", ANYONE_DIES, self.anyone_dies),
        ];
        all.into_iter()
            .filter_map(|(key, figure, bound)| Some((key, figure, bound?)))
    }

    fn check(self) -> Result<()> {
        if self.bounds().next().is_none() {
            return Err(Error::argument("a bound is needed")
                .with_hint("give `win`, `anyone_drops` or `anyone_dies`, as in anyone_dies=0.1"));
        }
        self.bounds().try_for_each(|(key, _, bound)| {
            require((0.0..=1.0).contains(&bound), key, "a chance is from 0 to 1")
        })
    }

    /// Whether the fights keep to every bound, each of which is eased by so many standard errors.
    fn holds(self, counts: &Counts, errors: f64) -> bool {
        self.bounds().all(|(_, figure, bound)| {
            let slack = errors * (bound * (1.0 - bound) / f64::from(counts.trials)).sqrt();
            let chance = counts.mean(figure).to_f64();
            if figure == WIN {
                chance >= bound - slack
            } else {
                chance <= bound + slack
            }
        })
    }
}

impl Encounter {
    /// The most of a monster that can join the enemies and keep within a risk, under the default limits.
    ///
    /// The encounter may have no enemies of its own. The answer is 0 if one is too many, and it is
    /// never more than fill a side of 200.
    ///
    /// ```
    /// use dice_core::fight::{Creature, Encounter, Risk};
    ///
    /// let empty = Encounter::new(["fighter 3", "cleric 3"], Vec::<Creature>::new());
    /// let wolves = empty.how_many("wolf", Risk::new().anyone_dies(0.1), 500, 1)?;
    /// assert!((3..10).contains(&wolves));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the risk has no bound, or as [`simulate`](Self::simulate).
    pub fn how_many(
        &self,
        monster: impl Into<Creature>,
        risk: Risk,
        trials: u32,
        seed: impl ToString,
    ) -> Result<u32> {
        self.how_many_with(monster, risk, trials, seed, &Limits::default())
    }

    /// As [`how_many`](Self::how_many), under `limits`.
    ///
    /// # Errors
    /// As that, or if the fights would pass `limits`.
    pub fn how_many_with(
        &self,
        monster: impl Into<Creature>,
        risk: Risk,
        trials: u32,
        seed: impl ToString,
        limits: &Limits,
    ) -> Result<u32> {
        risk.check()?;
        let (meter, seed) = (Meter::new(limits), seed.to_string());
        let monster = monster
            .into()
            .build()
            .map_err(|error| error.under("monster"))?;
        require(
            monster.count.is_none(),
            "monster",
            "name one monster, with no number",
        )?;
        let roster_with = |count: u32| {
            let mut fight = self.clone();
            fight.enemies.push(monster.clone().count(count).into());
            Roster::new(&fight, &meter)
        };
        let is_bearable = |count: u32| -> Result<bool> {
            let roster = roster_with(count)?;
            let glance = simulate(&roster, trials.min(FIRST_LOOK), &seed, &meter)?;
            match [-1.0, 1.0].map(|sign| risk.holds(&glance, sign * STANDARD_ERRORS_OF_DOUBT)) {
                [_, false] => Ok(false),
                // A bound of 0 or 1 has no standard error, and so a glance cannot show that it holds.
                [true, _] if risk.bounds().all(|(.., bound)| bound > 0.0 && bound < 1.0) => {
                    Ok(true)
                }
                _ => Ok(risk.holds(&simulate(&roster, trials, &seed, &meter)?, 0.0)),
            }
        };
        let others = roster_with(1)?.of_side(Side::Enemies).len() - 1;
        let (mut bearable, mut too_many) = (0, (MOST_ON_A_SIDE - others) as u32 + 1);
        while too_many - bearable > 1 {
            // Small fights are quick, so the count doubles until it can be bisected.
            let count = (2 * bearable).max(1).min(bearable.midpoint(too_many));
            *(if is_bearable(count)? {
                &mut bearable
            } else {
                &mut too_many
            }) = count;
        }
        Ok(bearable)
    }
}
