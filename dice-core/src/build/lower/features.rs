//! Named features, as the counters and rules that they stand for.

use super::{Lowering, each};
use crate::build::{Definition, Feature};
use crate::data::{fold, require};
use crate::error::quote;
use crate::rules::{Effect, Grant, is_slot_counter};
use crate::{Error, Result};

/// A feature as one build uses it.
pub(super) struct Listed {
    pub name: String,
    /// The name as it was written, folded.
    pub typed: String,
    /// Where it was written.
    pub key: String,
    pub definition: Definition,
    pub tags: Vec<String>,
    /// The ways to cast it, if it is not simply cast from a slot.
    pub ways: Vec<String>,
}

/// A fault in a feature's own rules can only come from a parameter.
fn from_parameter(error: Error) -> Error {
    let plain = Error::new(error.kind(), error.message());
    error.hint().into_iter().fold(plain, Error::with_hint)
}

impl Lowering<'_> {
    /// Fills in each feature's parameters, and takes on its rulings.
    pub(super) fn define_features(&mut self) -> Result<Vec<Listed>> {
        let (mut present, mut listed) = (Vec::<&Feature>::new(), Vec::new());
        let (mut all, year) = (Vec::new(), self.build.year());
        for (index, feature) in self.build.features.iter().enumerate() {
            let key = format!("features[{index}]");
            let (standard, guess) = feature.standard(year).map_err(|error| error.under(&key))?;
            all.push(standard);
            self.remarks
                .extend(guess.map(|guess| format!("{key}.name: {guess}")));
        }
        let all = &all;
        each("features", all, |index, feature, key| {
            let typed = &self.build.features[index].name;
            let mut definition = feature.define()?;
            if !self.scope.has(feature)? {
                self.dormant.extend(
                    definition
                        .names()
                        .chain([&feature.name, typed])
                        .map(|name| fold(name)),
                );
                return Ok(());
            }
            let is_repeat = present.iter().any(|earlier| earlier.repeats(feature));
            require(!is_repeat, "name", "this feature is listed twice")?;
            present.push(&all[index]);
            // Variants are numbered by the first that has their parameters.
            let first_of_kind = present.iter().position(|other| other.has_name_of(feature));
            let first_alike = present.iter().position(|other| other.is_alike(feature));
            if let Some(variant) = first_alike.filter(|_| first_alike != first_of_kind) {
                definition.rename_private_counters(variant + 1);
            }
            if self.build.slots.is_some() && feature.is_given("slots") {
                self.remarks.push(format!(
                    "{key}.slots: the build's own `slots` are used instead"
                ));
            }
            self.is_target_helpless |= definition.incapacitates;
            self.model.rulings.extend(definition.rulings.clone());
            listed.push(Listed {
                name: feature.name.clone(),
                typed: fold(typed),
                key: key.into(),
                definition,
                tags: feature.values("tag"),
                ways: feature.values("cast"),
            });
            Ok(())
        })?;
        Ok(listed)
    }

    /// Features share a counter by its name, and the build's own replaces theirs.
    pub(super) fn feature_counters(&mut self, features: &[Listed]) -> Result<()> {
        let own = self.model.counters.len();
        for feature @ Listed {
            definition, key, ..
        } in features
        {
            for (name, written) in &definition.counters {
                if is_slot_counter(name)
                    && (self.build.slots.is_some()
                        || self.model.find_counter(name).is_some()
                        || feature.is_innate())
                {
                    continue;
                }
                let counter = self
                    .bound_counter(written)
                    .map_err(|error| from_parameter(error).under(key))?;
                match self.model.find_counter(name) {
                    None => self
                        .declare_written(name, written, key)
                        .map_err(|error| from_parameter(error).under(key))?,
                    Some(known) if known < own || self.model.counters[known].1 == counter => {}
                    Some(_) => {
                        let message = format!(
                            "two features give the counter {} different values",
                            quote(name)
                        );
                        return Err(Error::data(message).under(key).with_hint(
                            "give both the same parameters, or declare it under [counters]",
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn feature_rules(
        &mut self,
        Listed {
            definition,
            tags,
            key,
            ..
        }: &Listed,
    ) -> Result<()> {
        let tags = self.worn_tags(tags).map_err(|error| error.under("tag"))?;
        for rule in &definition.rules {
            for mut lowered in self
                .rules(rule, Some(&definition.title), key)
                .map_err(from_parameter)?
            {
                if !tags.is_empty() && !definition.anywhere.contains(&rule.name) {
                    if rule.window.is_in_attack()
                        && rule.applies_to <= crate::AppliesTo::AttacksOfSide
                    {
                        lowered.guard.tags.push(tags.clone());
                    } else {
                        self.confine_grants(&mut lowered.effects, &tags);
                    }
                }
                self.add_rule(lowered);
            }
        }
        Ok(())
    }

    pub(super) fn feature_attacks(
        &mut self,
        Listed {
            definition,
            tags,
            key,
            name,
            ..
        }: &Listed,
    ) -> Result<()> {
        for attack in &definition.attacks {
            let title = &definition.title;
            let named = attack.clone().name(attack.name.as_ref().unwrap_or(title));
            self.attack(title, &named, Some(title), key)
                .map_err(from_parameter)?;
        }
        if definition.joins_attack_action {
            let tags = self.worn_tags(tags).map_err(|error| error.under("tag"))?;
            if !self.join_attack_action(&tags, name) {
                self.remarks.push(format!(
                    "{key}: `{name}` reaches no attack of this build, and changes nothing"
                ));
            }
        }
        Ok(())
    }

    /// Lets effects grant only the attacks that have one of `tags`.
    fn confine_grants(&self, effects: &mut Vec<Effect>, tags: &[usize]) {
        let is_tagged = |attack: usize| {
            self.model.attacks[attack]
                .tags
                .iter()
                .any(|tag| tags.contains(tag))
        };
        effects.retain_mut(|effect| match effect {
            Effect::Attack {
                grant: Grant::Named(attack),
                ..
            } => is_tagged(*attack),
            Effect::Attack {
                grant: Grant::FirstPayable(candidates),
                ..
            } => {
                candidates.retain(|&(attack, _)| is_tagged(attack));
                true
            }
            _ => true,
        });
    }
}
