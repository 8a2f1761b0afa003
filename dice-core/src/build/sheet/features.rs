//! A character's features, with the numbers that its sheet gives them.

use super::character::{Character, Source};
use super::{Derived, Working};
use crate::build::library::{line_of, takes};
use crate::build::{Feature, Year};
use crate::{Ability, Result};

/// Features that go by the sorcerer's level, whoever else the character is.
const METAMAGIC: [&str; 4] = [
    "quickened_spell",
    "heightened_spell",
    "seeking_spell",
    "empowered_spell",
];

pub(super) fn title_of(feature: &str) -> &'static str {
    line_of(feature, "title")
        .split('"')
        .nth(1)
        .unwrap_or_default()
}

impl Character<'_> {
    pub(super) fn class_features(&self) -> Vec<(&Feature, &Source)> {
        let is_replaced = |feature: &Feature| {
            self.sources
                .iter()
                .any(|source| source.grant.replaces.contains(&feature.name))
        };
        let mut all = Vec::new();
        for source @ Source { grant, .. } in &self.sources {
            let of_year = if self.year == Year::Of2014 {
                &grant.features_2014
            } else {
                &grant.features_2024
            };
            all.extend(
                grant
                    .features
                    .iter()
                    .chain(of_year)
                    .filter(|feature| !is_replaced(feature))
                    .map(|feature| (feature, source)),
            );
        }
        all
    }

    /// With each of `to_hit`, `dc` and `modifier` that it needs and lacks.
    fn completed(&self, mut feature: Feature, ability: Option<Ability>) -> Result<Feature> {
        let is_spell = !line_of(&feature.name, "spell").is_empty()
            || METAMAGIC.contains(&&*feature.name)
            || feature.name == "agonizing_blast";
        let bodily = if self.modifier(Ability::Dex) > self.modifier(Ability::Str) {
            Ability::Dex
        } else {
            Ability::Str
        };
        let caster = self.spellcasting(ability.unwrap_or(if is_spell {
            self.spell_ability()
        } else {
            bodily
        }))?;
        for (param, value) in [
            ("to_hit", caster.to_hit),
            ("dc", caster.dc),
            ("modifier", caster.modifier),
        ] {
            if takes(&feature.name, param) && !feature.is_given(param) {
                feature.set(param, vec![value]);
            }
        }
        if let Some(sorcerer) = self
            .classes
            .iter()
            .find(|taken| taken.name == "sorcerer" && METAMAGIC.contains(&&*feature.name))
        {
            feature.set("class_level", vec![sorcerer.level.to_string()]);
        }
        Ok(feature)
    }

    /// Manoeuvres share their dice, so each takes the numbers of the first that states any.
    fn share_superiority(features: &mut [Feature]) {
        let is_manoeuvre = |feature: &Feature| !line_of(&feature.name, "superiority").is_empty();
        if let Some(first) = features
            .iter()
            .find(|feature| is_manoeuvre(feature) && feature.is_given("uses"))
            .cloned()
        {
            for feature in features.iter_mut().filter(|feature| is_manoeuvre(feature)) {
                ["uses", "die"]
                    .into_iter()
                    .filter(|param| first.is_given(param))
                    .for_each(|param| feature.set(param, first.values(param)));
            }
        }
    }

    pub(super) fn derive_features(&self, derived: &mut Derived) -> Result<()> {
        let written = self.sheet.features.len();
        for place in 0..written {
            // A name that is wrong gets its error later, with its key.
            if let Ok((feature, _)) = derived.build.features[place].standard(Some(self.year)) {
                derived.build.features[place] = self.completed(feature, None)?;
            }
        }
        let mut titles = Vec::new();
        for (listed, source) in self
            .class_features()
            .into_iter()
            .filter(|(listed, _)| derived.counts(listed))
            .collect::<Vec<_>>()
        {
            let mut feature = listed.standard(Some(self.year))?.0.at_any_level();
            feature.set("in_encounter", Vec::new());
            feature.set("class_level", vec![source.level.to_string()]);
            derived
                .references
                .iter()
                .for_each(|(reference, value)| feature.replace(reference, value));
            if takes(&feature.name, "chance") && !feature.is_given("chance") {
                feature.set("chance", vec!["0".into()]);
            }
            let feature = self.completed(feature, source.ability)?;
            let reaches_nothing = feature.values("tag").iter().any(|tag| {
                tag.is_empty()
                    || (tag == "eldritch_blast"
                        && derived.build.features.iter().all(|own| own.name != *tag))
            });
            let is_there = derived
                .build
                .features
                .iter()
                .enumerate()
                .any(|(place, own)| {
                    own.has_name_of(&feature) && (place < written || own.is_alike(&feature))
                });
            if !reaches_nothing && !is_there {
                titles.push(title_of(&feature.name));
                derived.build.features.push(feature);
            }
        }
        Self::share_superiority(&mut derived.build.features);
        for grant in self.sources.iter().map(|source| &source.grant) {
            grant.counters.iter().for_each(|(name, counter)| {
                _ = derived
                    .build
                    .counters
                    .entry(name.clone())
                    .or_insert(counter.clone())
            });
            derived.build.attacks.extend(grant.attacks.iter().cloned());
            derived.build.rules.extend(grant.rules.iter().cloned());
            titles.extend(
                grant
                    .rules
                    .iter()
                    .map(|rule| &*rule.name)
                    .filter(|name| !name.contains(':')),
            );
        }
        titles.dedup();
        let unmodelled = Vec::from_iter(
            self.sources
                .iter()
                .flat_map(|source| &source.grant.unmodelled)
                .map(|feature| &*feature.name),
        );
        for (what, names) in [("features", titles), ("not played", unmodelled)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
        {
            derived.workings.push(Working {
                what: what.into(),
                value: String::new(),
                how: names.join(", "),
            });
        }
        Ok(())
    }
}
