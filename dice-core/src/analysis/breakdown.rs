//! The mean damage, split by round and by source.

use std::collections::BTreeMap;

use super::Analysis;
use crate::analysis::solver::{Solution, Strategy};
use crate::attack::{Blow, DamageCalculator};
use crate::data::Numbered;
use crate::distribution::width_of;
use crate::fraction::reducing_work;
use crate::limits::Meter;
use crate::rules::Model;
use crate::{Fraction, Result};

impl Analysis {
    /// The mean damage of each round, over the whole day. They sum to the [mean](Self::mean).
    ///
    /// ```
    /// use dice_core::{Attack, Build, Feature, Target};
    ///
    /// let ranger = Build::new(Target::new().ac(16)).rounds(2).attack(Attack::new(7, "10"));
    /// let analysis = ranger.feature(Feature::new("dread_ambusher")).analyze()?;
    /// assert_eq!(analysis.by_round()?[1].to_string(), "6");
    /// assert_eq!(analysis.by_source()?["Dread Ambusher"].to_string(), "117/40");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn by_round(&self) -> Result<&[Fraction]> {
        let means = self.cached(&self.0.by_round, |solved, meter| {
            solved.solution.by_round(meter)
        });
        means.map(Vec::as_slice)
    }

    /// The mean damage of each attack, rider, rule and feature that deals any. They sum to the
    /// [mean](Self::mean).
    ///
    /// What a rule adds to a blow is its own, after defences. The rest is the attack's, with all
    /// that better odds and better dice bring; [`worth`](Self::worth) measures those.
    pub fn by_source(&self) -> Result<&BTreeMap<String, Fraction>> {
        self.cached(&self.0.by_source, |solved, meter| {
            solved.solution.by_source(&solved.model, meter)
        })
    }
}

/// The feature, rider or rule that a part of a blow comes from.
fn owner(model: &Model, damage: usize) -> Option<&String> {
    let rule = model
        .rules
        .iter()
        .find(|rule| rule.damages().any(|own| own == damage))?;
    Some(rule.origin.as_ref().unwrap_or(rule.family()))
}

/// What each rule's part adds to a blow's mean, as they are added one after another.
fn additions<'a>(
    model: &'a Model,
    blow: &Blow,
    calculator: &mut DamageCalculator,
) -> Result<Vec<(&'a String, Fraction)>> {
    let mut so_far = blow.clone();
    so_far.parts.append(&mut so_far.late_parts);
    let added: Vec<_> = so_far
        .parts
        .iter()
        .filter_map(|&part| Some((part, owner(model, part.damage)?)))
        .collect();
    so_far
        .parts
        .retain(|part| owner(model, part.damage).is_none());
    let mut mean = |blow: &Blow| {
        calculator
            .damage(blow)
            .map(|damage| calculator.tray.mean(&damage))
    };
    let (mut before, mut additions) = (mean(&so_far)?, Vec::new());
    for (part, name) in added {
        so_far.add(part.damage, part.scaled);
        let after = mean(&so_far)?;
        additions.push((name, &after - before));
        before = after;
    }
    Ok(additions)
}

impl Solution {
    fn by_round(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let (round_graph, mut flow) = (self.round_graph(), self.flow(meter)?);
        let mut means = Vec::new();
        for _ in 0..self.rounds() {
            let mut weights = BTreeMap::<usize, Fraction>::new();
            flow.play(self.rounds() as u64, |passage| {
                if let Some(damage) = round_graph.damage(passage.edge) {
                    weights
                        .entry(damage)
                        .or_default()
                        .increase(&passage.weight());
                }
                true
            })?;
            meter.spend(reducing_work(width_of(flow.denominator()) as u64))?;
            let dealt = weights.into_iter().map(|(damage, weight)| {
                weight * round_graph.tray.mean(&round_graph.damages[damage])
            });
            means.push(dealt.sum::<Fraction>() / Fraction::ratio(flow.denominator().clone(), 1u8));
        }
        Ok(means)
    }

    fn by_source(&self, model: &Model, meter: &Meter) -> Result<BTreeMap<String, Fraction>> {
        let round_graph = self.round_graph();
        let blows: Numbered<_> = round_graph
            .changes
            .iter()
            .filter_map(|changes| Some((changes.origin, changes.damage?)))
            .collect();
        let times = self.tally(self.flow(meter)?, blows.len(), meter, |changes, found| {
            found.extend(
                changes
                    .damage
                    .and_then(|damage| blows.get_index_of(&(changes.origin, damage))),
            );
            true
        })?;
        // By origin, how often it deals damage and how much in all.
        let mut totals = BTreeMap::<usize, (Fraction, Fraction)>::new();
        for (&(origin, damage), times) in blows
            .iter()
            .zip(times)
            .filter(|(_, times)| !times.is_zero())
        {
            let (count, dealt) = totals.entry(origin).or_default();
            count.increase(&times);
            dealt.increase(&(times * round_graph.tray.mean(&round_graph.damages[damage])));
        }
        let mut calculator = DamageCalculator::new(&model.damage_list, &model.defences, meter);
        let mut means = BTreeMap::<String, Fraction>::new();
        for (origin, (count, mut rest)) in totals {
            let (attack, blow) = &round_graph.origins[origin];
            for (name, mean) in additions(model, blow, &mut calculator)? {
                let share = mean * &count;
                means.entry(name.clone()).or_default().increase(&share);
                rest = rest - share;
            }
            let name = attack
                .map(|attack| &model.attacks[attack].family)
                .or_else(|| owner(model, blow.weapon));
            // A held blow that no other joined is its attack's.
            let held = || {
                model
                    .attacks
                    .iter()
                    .find(|attack| attack.weapon == blow.weapon)
                    .map(|attack| &attack.family)
            };
            means
                .entry(name.or_else(held).cloned().unwrap_or_default())
                .or_default()
                .increase(&rest);
        }
        means.retain(|_, mean| !mean.is_zero());
        Ok(means)
    }
}
