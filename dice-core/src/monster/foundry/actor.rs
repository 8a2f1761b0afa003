//! [`Actor`]: what Foundry's formulas refer to.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Ability;
use crate::data::foreign::Foreign;

/// An actor, with the numbers that its formulas refer to.
pub(super) struct Actor<'a> {
    pub data: &'a Value,
    pub modifiers: BTreeMap<Ability, i32>,
    pub proficiency: i32,
}

impl Actor<'_> {
    pub fn modifier(&self, ability: &str) -> Option<i32> {
        let ability = if ability == "spellcasting" {
            self.data.text("system.attributes.spellcasting")
        } else {
            ability
        };
        self.modifiers.get(&ability.parse().ok()?).copied()
    }

    /// With its references filled in. `own` stands for `@mod`.
    pub fn formula(&self, formula: &str, own: i32) -> String {
        let value = |found: &regex_lite::Captures| match found.get(1) {
            Some(ability) => self.modifier(ability.as_str()).unwrap_or(0).to_string(),
            None if &found[0] == "@prof" => self.proficiency.to_string(),
            None => own.to_string(),
        };
        pattern!(r"@abilities\.(\w+)\.mod|@prof|@mod")
            .replace_all(formula, value)
            .replace("+ -", "- ")
    }

    pub fn number(&self, formula: &str) -> i32 {
        let mean = crate::parse(&self.formula(formula, 0)).and_then(|expr| expr.mean());
        mean.map_or(0, |mean| mean.round().clamp(-1000, 1000) as i32)
    }

    pub fn skill(&self, skill: &str, ability: &str) -> i32 {
        self.modifier(ability).unwrap_or(0)
            + self.proficiency
                * self
                    .data
                    .int(&format!("system.skills.{skill}.value"))
                    .unwrap_or(0)
    }
}
