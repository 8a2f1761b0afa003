//! [`Regeneration`]: healing at the start of each turn, which some types of damage stop.

use super::basics::Means;
use crate::notation::terms::covers;
use crate::rules::{Fact, Model, Outward, Rule, Window};

pub(super) struct Regeneration {
    /// The rule that heals. It cannot be paid for while it is stopped.
    pub rule: usize,
    pub amount: f64,
    stopped_by: Vec<String>,
}

impl Regeneration {
    pub fn of(model: &Model, means: &Means) -> Option<Self> {
        let of_rule = |(index, rule): (usize, &Rule)| {
            let amount = rule.outward().find_map(|deed| match deed {
                Outward::Heal(amount) if rule.window == Window::TurnStart => Some(means.of(amount)),
                _ => None,
            })?;
            let stops_it = |other: &&Rule| {
                other
                    .writes()
                    .any(|counter| rule.reads().any(|own| own == counter))
            };
            let mut facts = model
                .rules
                .iter()
                .filter(stops_it)
                .flat_map(|other| &other.guard.facts);
            facts.find_map(|fact| match fact {
                Fact::WoundType(types, true) => Some(Self {
                    rule: index,
                    amount,
                    stopped_by: types.clone(),
                }),
                _ => None,
            })
        };
        model.rules.iter().enumerate().find_map(of_rule)
    }

    pub fn is_stopped_by(&self, damage_type: &str) -> bool {
        self.stopped_by.iter().any(|name| covers(name, damage_type))
    }
}
