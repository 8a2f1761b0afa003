//! [`RoundsToKill`].

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::analysis::solver::{Flow, QuickestKill, Tracking};
use crate::data::require;
use crate::limits::{Limit, Meter};
use crate::rules::Model;
use crate::{Build, Fraction, Limits, Policy, Result};

/// How long a build takes to bring its target down, with resources and conditions carried over.
///
/// Optional rules are used so as to make the chance of never killing least, and then the mean
/// number of rounds. A kill on the target's turn belongs to the round just played.
///
/// ```
/// use dice_core::{Attack, Build, Rider, Target};
///
/// let rogue = Build::new(Target::new().ac(15).hp(30))
///     .attack(Attack::new(7, "1d6+4"))
///     .attack(Attack::new(7, "1d6"))
///     .rider(Rider::new("3d6"));
/// let time = rogue.rounds_to_kill()?;
/// assert_eq!(format!("{:.5}", time.mean().unwrap()), "2.32603");
/// assert_eq!(format!("{:.2}", time.by_round(3)?), "0.93");
/// assert_eq!(time.never().to_string(), "0");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone)]
pub struct RoundsToKill(Arc<Solved>);

struct Solved {
    model: Arc<Model>,
    kill: Arc<QuickestKill>,
    limits: Limits,
}

impl Build {
    /// The rounds that it takes to deal the target's hit points, under the default limits.
    ///
    /// # Errors
    /// As [`rounds_to_kill_with`](Self::rounds_to_kill_with).
    pub fn rounds_to_kill(&self) -> Result<RoundsToKill> {
        self.rounds_to_kill_with(&Limits::default())
    }

    /// The rounds that it takes to deal the target's hit points. The build's own rounds, day and
    /// objective play no part.
    ///
    /// # Errors
    /// If the target has no hit points, or as [`analyze_with`](Self::analyze_with).
    pub fn rounds_to_kill_with(&self, limits: &Limits) -> Result<RoundsToKill> {
        let mut one_fight = self.clone();
        one_fight.day = None;
        let meter = Meter::new(limits);
        let model = Model::new(&one_fight, &meter)?;
        require(
            model.can_be_won(),
            "target.hp",
            "the rounds to kill need the target's hit points",
        )?;
        model.require_target()?;
        let kill = QuickestKill::new(&model, model.hp.unwrap_or(1), &meter)?;
        Ok(RoundsToKill(Arc::new(Solved {
            model: model.into(),
            kill: kill.into(),
            limits: limits.clone(),
        })))
    }
}

impl RoundsToKill {
    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    /// The mean number of rounds; `None` unless the chance of [`never`](Self::never) is 0.
    pub fn mean(&self) -> Option<Fraction> {
        let kill = &self.0.kill;
        kill.never().is_zero().then(|| kill.rounds().clone())
    }

    /// The chance that the target never falls.
    pub fn never(&self) -> Fraction {
        self.0.kill.never().clone()
    }

    /// The build's [notes](Build::notes).
    pub fn notes(&self) -> &[String] {
        &self.0.model.notes
    }

    /// Every ruling in force, the features' included.
    pub fn rulings(&self) -> &BTreeMap<String, bool> {
        &self.0.model.rulings
    }

    /// The chance that the target has fallen by the end of `round`.
    ///
    /// # Errors
    /// If that many rounds would pass the limits.
    pub fn by_round(&self, round: u32) -> Result<Fraction> {
        Ok(self.play(round, round)?.pop().unwrap_or_default())
    }

    /// [`by_round`](Self::by_round) for each round from 1 to `last`.
    ///
    /// # Errors
    /// If that many rounds would pass the limits.
    pub fn by_rounds(&self, last: u32) -> Result<Vec<Fraction>> {
        self.play(1, last)
    }

    fn play(&self, first: u32, last: u32) -> Result<Vec<Fraction>> {
        let Solved { kill, limits, .. } = &*self.0;
        limits.check(Limit::States, last.into())?;
        let meter = Meter::new(limits);
        let mut flow = Flow::new(&**kill, Tracking::UpTo(kill.hp), &meter)?;
        let mut chances = Vec::new();
        for round in 1..=last {
            flow.play(last.into(), |_| true)?;
            if round >= first {
                chances.push(flow.table()?.at_least(kill.hp.into()));
            }
        }
        Ok(chances)
    }

    /// Each choice that can come up while the target stands. An option's worth is the mean number
    /// of rounds after the present one.
    ///
    /// # Errors
    /// If the table would pass the limits.
    pub fn policy(&self) -> Result<Policy> {
        Policy::of_kill(&self.0.model, &self.0.kill, &Meter::new(&self.0.limits))
    }
}

impl fmt::Debug for RoundsToKill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mean = self.mean().map(|mean| mean.to_f64());
        f.debug_struct("RoundsToKill")
            .field("mean", &mean)
            .field("never", &self.never().to_f64())
            .finish()
    }
}
