//! Questions that are answered by solving the build again with something changed.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Analysis;
use super::Card;
use crate::analysis::solver::Solution;
use crate::limits::Meter;
use crate::rules::{Model, UsePolicy, Window};
use crate::{Fraction, Result, parallel};

/// What a simple habit costs; see [`Analysis::rules_of_thumb`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleOfThumb {
    /// The feature, rider or group that the habit is about.
    pub name: String,
    /// The habit.
    pub policy: UsePolicy,
    /// The objective under the best policy, less that under the habit. Other choices stay optimal.
    pub loss: Fraction,
}

impl Analysis {
    /// The objective under the best policy, less that of each of `count` changed models.
    /// `whole` is the untrimmed model, since a change can make a needless option the best.
    fn losses(
        &self,
        whole: &Model,
        count: usize,
        meter: &Meter,
        change: impl Fn(usize, &mut Model) + Sync,
    ) -> Result<Vec<Fraction>> {
        let best = self.0.solution.value();
        parallel::map(count, meter, |index| {
            let mut model = whole.clone();
            change(index, &mut model);
            Ok(&best - Solution::new(&model.trimmed(meter)?, meter)?.value())
        })
    }

    /// What each feature, rider and rule is worth: the objective with it, less without it.
    ///
    /// ```
    /// use dice_core::{Attack, Build, Feature, Target};
    ///
    /// let build = Build::new(Target::new().ac(16)).attack(Attack::new(7, "1d6+4")).feature(Feature::new("bless"));
    /// assert_eq!(build.analyze()?.worth()?["Bless"].to_string(), "15/16");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn worth(&self) -> Result<BTreeMap<String, Fraction>> {
        let meter = Meter::new(&self.0.limits);
        let whole = Model::new(self.build(), &meter)?;
        let origins = whole.origins();
        let losses = self.losses(&whole, origins.len(), &meter, |index, model| {
            model
                .rules
                .retain(|rule| rule.origin.as_deref() != Some(origins[index]))
        })?;
        Ok(origins.into_iter().map(String::from).zip(losses).collect())
    }

    /// What is lost by using each optional feature, rider or group at every chance, or only on crits.
    /// For any other habit, fix it with [`Build::policy`](crate::Build::policy) and compare.
    ///
    /// ```
    /// use dice_core::{Attack, Build, Rider, UsePolicy, Target};
    ///
    /// let build = Build::new(Target::new().ac(16)).attack(Attack::new(7, "1d6")).rider(Rider::new("2d6"));
    /// let habits = build.analyze()?.rules_of_thumb()?;
    /// assert_eq!((habits[1].policy, habits[1].loss.to_string()), (UsePolicy::CritOnly, "77/20".into()));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn rules_of_thumb(&self) -> Result<Vec<RuleOfThumb>> {
        let meter = Meter::new(&self.0.limits);
        let whole = Model::new(self.build(), &meter)?;
        let rules = &whole.rules;
        let mut habits: Vec<(&str, UsePolicy)> = Vec::new();
        // Taking a free action at every chance would never end the turn.
        for rule in rules.iter().filter(|rule| {
            rule.is_optional() && (rule.window != Window::Action || !rule.cost.is_empty())
        }) {
            let spans_origins = |group: &&String| {
                rules
                    .iter()
                    .any(|other| other.group.as_ref() == Some(group) && other.origin != rule.origin)
            };
            let Some(name) = rule
                .group
                .as_ref()
                .filter(spans_origins)
                .or(rule.origin.as_ref())
            else {
                continue;
            };
            let on_crits = rule.sees_crits() && rule.guard.outcomes != [crate::Outcome::Crit];
            for policy in [UsePolicy::FirstHit]
                .into_iter()
                .chain(on_crits.then_some(UsePolicy::CritOnly))
            {
                if !habits.contains(&(name, policy)) {
                    habits.push((name, policy));
                }
            }
        }
        let losses = self.losses(&whole, habits.len(), &meter, |index, model| {
            model.fix(|rule| rule.answers_to(habits[index].0), habits[index].1)
        })?;
        Ok(habits
            .into_iter()
            .zip(losses)
            .map(|((name, policy), loss)| RuleOfThumb {
                name: name.into(),
                policy,
                loss,
            })
            .collect())
    }
}

impl Analysis {
    /// The policy as a few rules that fit on a card.
    pub fn card(&self) -> Result<&Card> {
        let moments = self.policy()?.moments();
        self.cached(&self.0.card, |solved, meter| {
            Card::new(&solved.solution, moments, meter)
        })
    }
}
