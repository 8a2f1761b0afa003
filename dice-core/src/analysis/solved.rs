//! [`Analysis`]: a solved build.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{AttackOdds, Card, Policy, Usage};
use crate::analysis::solver::{Flow, Solution, Strategy, Tracking};
use crate::build::Build;
use crate::data::require;
use crate::distribution::Table;
use crate::limits::Meter;
use crate::rules::Setting;
use crate::rules::{Model, Objective};
use crate::{Dist, Fraction, Limits, Result};

/// A build under its best policy.
///
/// Solving gives the mean. Everything else is worked out when it is first asked for, under the
/// same limits, and then kept. Clones share all of it.
///
/// ```
/// use dice_core::{Attack, Build, Fraction, Target};
///
/// let analysis = Build::new(Target::new().ac(16).hp(10)).attack(Attack::new(7, "1d6+4")).analyze()?;
/// assert_eq!(analysis.mean(), Fraction::new(187, 40));
/// assert_eq!(analysis.attacks()?[0].hit.to_string(), "11/20");
/// assert_eq!(analysis.dist()?.prob(0).to_string(), "2/5");
/// assert_eq!(analysis.kill_chance()?, analysis.dist()?.at_least(10));
/// assert!(dice_core::view::Viewable::view(&analysis)?.text().contains("4.68"));
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// A method that returns a `Result` fails if its work would pass the limits, or is cancelled.
#[derive(Clone)]
pub struct Analysis(pub(super) Arc<Solved>);

pub(super) struct Solved {
    build: Build,
    /// Trimmed of what this solution cannot need.
    pub model: Arc<Model>,
    pub solution: Arc<Solution>,
    pub limits: Limits,
    mean: Fraction,
    kill_chance: OnceLock<Fraction>,
    dist: OnceLock<Dist>,
    kills: OnceLock<Dist>,
    attacks: OnceLock<Vec<AttackOdds>>,
    usage: OnceLock<Usage>,
    policy: OnceLock<Policy>,
    pub by_round: OnceLock<Vec<Fraction>>,
    pub by_source: OnceLock<BTreeMap<String, Fraction>>,
    pub card: OnceLock<Card>,
}

impl Solution {
    /// The mean damage: the value itself, or else what the policy for the kill happens to deal.
    pub(super) fn mean(&self, model: &Model, meter: &Meter) -> Result<Fraction> {
        match model.objective {
            Objective::Damage => Ok(self.value()),
            Objective::Kill => self.expected(
                self.flow(meter)?,
                |damage| self.round_graph().tray.mean(damage),
                meter,
            ),
        }
    }

    pub(super) fn kill_chance(&self, model: &Model, meter: &Meter) -> Result<Fraction> {
        let hp = model.hp.unwrap_or_default();
        match model.objective {
            Objective::Kill => Ok(self.value()),
            Objective::Damage if model.setting == Setting::Listed => Ok(self
                .kills(model, self.flow(meter)?)?
                .at_least(model.targets.len() as i64)),
            Objective::Damage => Ok(self.dealt(Tracking::UpTo(hp), meter)?.at_least(hp.into())),
        }
    }

    /// The distribution of how many listed targets fall.
    pub(super) fn kills(&self, model: &Model, mut flow: Flow) -> Result<Dist> {
        for _ in 0..self.rounds() {
            flow.play(self.rounds() as u64, |_| true)?;
        }
        let mut chances = BTreeMap::<i64, Fraction>::new();
        for (start, point, chance) in flow.waiting() {
            chances
                .entry(self.round_graph().fallen(model, start, point) as i64)
                .or_default()
                .increase(&chance);
        }
        Dist::new(chances)
    }

    /// The distribution of the damage over all the rounds.
    pub fn dealt(&self, tracking: Tracking, meter: &Meter) -> Result<Table> {
        let mut flow = Flow::new(self, tracking, meter)?;
        for _ in 0..self.rounds() {
            flow.play(self.rounds() as u64, |_| true)?;
        }
        flow.table()
    }

    /// No less than the chance that a cap on explosions stopped some die.
    fn truncated(&self, meter: &Meter) -> Result<Fraction> {
        if self
            .round_graph()
            .damages
            .iter()
            .all(|damage| damage.truncated.is_zero())
        {
            return Ok(Fraction::ZERO);
        }
        Ok(self
            .expected(self.flow(meter)?, |damage| damage.truncated.clone(), meter)?
            .min(Fraction::ONE))
    }
}

impl Analysis {
    pub(crate) fn new(build: &Build, limits: &Limits) -> Result<Self> {
        let meter = Meter::new(limits);
        let model = Model::new(build, &meter)?.trimmed(&meter)?;
        let solution = Solution::new(&model, &meter)?;
        let mean = solution.mean(&model, &meter)?;
        let (kill_chance, dist, kills, attacks, usage, policy, by_round, by_source, card) =
            Default::default();
        let (build, limits) = (build.clone(), limits.clone());
        Ok(Self(Arc::new(Solved {
            build,
            model: model.into(),
            solution: solution.into(),
            limits,
            mean,
            kill_chance,
            dist,
            kills,
            attacks,
            usage,
            policy,
            by_round,
            by_source,
            card,
        })))
    }

    pub(super) fn cached<'a, T>(
        &self,
        cell: &'a OnceLock<T>,
        compute: impl FnOnce(&Solved, &Meter) -> Result<T>,
    ) -> Result<&'a T> {
        match cell.get() {
            Some(known) => Ok(known),
            None => compute(&self.0, &Meter::new(&self.0.limits))
                .map(|value| cell.get_or_init(|| value)),
        }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    /// The build that was solved.
    pub fn build(&self) -> &Build {
        &self.0.build
    }

    /// The mean damage over all the rounds. Damage after a kill counts.
    pub fn mean(&self) -> Fraction {
        self.0.mean.clone()
    }

    /// The mean damage of a round.
    pub fn per_round(&self) -> Fraction {
        &self.0.mean / Fraction::from(i64::from(self.0.model.rounds))
    }

    /// The build's [notes](Build::notes).
    pub fn notes(&self) -> &[String] {
        &self.0.model.notes
    }

    /// Every ruling in force, the features' included.
    pub fn rulings(&self) -> &BTreeMap<String, bool> {
        &self.0.model.rulings
    }

    /// The distribution of the damage over all the rounds.
    pub fn dist(&self) -> Result<&Dist> {
        self.cached(
            &self.0.dist,
            |Solved {
                 solution, limits, ..
             },
             meter| {
                let table = solution.dealt(Tracking::All, meter)?;
                Ok(Dist::from_table(
                    table.with_truncated(solution.truncated(meter)?),
                    limits,
                ))
            },
        )
    }

    /// The chance to bring down the target, or all of them, within the rounds.
    ///
    /// # Errors
    /// Also if the target has no hit points.
    pub fn kill_chance(&self) -> Result<Fraction> {
        require(
            self.0.model.can_be_won(),
            "target.hp",
            "the chance to kill needs the target's hit points, and a single fight",
        )?;
        let compute =
            |solved: &Solved, meter: &Meter| solved.solution.kill_chance(&solved.model, meter);
        self.cached(&self.0.kill_chance, compute).cloned()
    }

    /// The distribution of how many targets fall within the rounds.
    ///
    /// ```
    /// use dice_core::{Ability, Attack, Build, Target};
    ///
    /// let goblins = Target::new().count(4).hp(15).save(Ability::Dex, 2);
    /// let fireball = Attack::save(Ability::Dex, 15, "8d6 fire").area(4);
    /// let analysis = Build::new(goblins).attack(fireball).analyze()?;
    /// assert_eq!(format!("{:.2}", analysis.kills()?.mean()), "3.00");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if no target has hit points.
    pub fn kills(&self) -> Result<&Dist> {
        let has_hp = self
            .0
            .model
            .targets
            .iter()
            .any(|target| target.hp.is_some());
        require(
            has_hp,
            "target.hp",
            "kills need a target with hit points, and a single fight",
        )?;
        self.cached(
            &self.0.kills,
            |Solved {
                 model,
                 solution,
                 limits,
                 ..
             },
             meter| {
                let kills = match model.setting {
                    Setting::Listed => solution.kills(model, solution.flow(meter)?)?,
                    _ => self
                        .kill_chance()
                        .and_then(|chance| Dist::new([(0, chance.complement()), (1, chance)]))?,
                };
                Ok(kills.with_limits(limits))
            },
        )
    }

    /// For each of the build's attacks, the odds of the first time that it is made.
    pub fn attacks(&self) -> Result<&[AttackOdds]> {
        let compute = |solved: &Solved, meter: &Meter| {
            (0..solved.model.attacks.len())
                .map(|attack| solved.solution.first_odds(&solved.model, attack, meter))
                .collect()
        };
        self.cached(&self.0.attacks, compute).map(Vec::as_slice)
    }

    /// How often each rule fires, and how much of each counter is spent.
    pub fn usage(&self) -> Result<&Usage> {
        self.cached(&self.0.usage, |solved, meter| {
            solved.solution.usage(&solved.model, meter)
        })
    }

    /// Each choice that can come up, with the worth of every option.
    pub fn policy(&self) -> Result<&Policy> {
        self.cached(&self.0.policy, |solved, meter| {
            Policy::of_rounds(&solved.model, &solved.solution, meter)
        })
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analysis")
            .field("name", &self.0.model.name)
            .field("mean", &self.0.mean)
            .finish_non_exhaustive()
    }
}

impl Build {
    /// Solves the build under the default limits.
    ///
    /// # Errors
    /// As [`analyze_with`](Self::analyze_with).
    pub fn analyze(&self) -> Result<Analysis> {
        self.analyze_with(&Limits::default())
    }

    /// Finds the best choices and the exact mean.
    ///
    /// # Errors
    /// If a key is wrong, rules loop for ever, or the job passes `limits`.
    pub fn analyze_with(&self, limits: &Limits) -> Result<Analysis> {
        Analysis::new(self, limits)
    }
}
