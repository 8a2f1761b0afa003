//! The policies of a sheet that have nothing to fix just now.

use super::character::Character;
use super::features::title_of;
use super::{Derived, total_level};
use crate::Result;
use crate::build::Feature;
use crate::build::spell::Spell;
use crate::data::is_same_name;

/// Whether a policy's name stands for a feature of the library.
fn names(name: &str, feature: &str) -> bool {
    is_same_name(name, feature) || is_same_name(name, title_of(feature))
}

impl Character<'_> {
    /// The library's names for the spells and features that it has, in play or not.
    fn repertoire(&self) -> Vec<String> {
        let granted = self.sources.iter().flat_map(|source| &source.grant.spells);
        let spells = (self.sheet.spells.iter().chain(granted)).filter_map(|listed| {
            match Spell::named(&listed.name, self.year)? {
                Spell::Known(spell) => Some(spell.feature.to_owned()),
                _ => None,
            }
        });
        let of_classes = self.class_features().into_iter().map(|(own, _)| own);
        let standard = |listed: &Feature| Some(listed.standard(Some(self.year)).ok()?.0.name);
        let features = of_classes.chain(&self.sheet.feats).filter_map(standard);
        spells.chain(features).collect()
    }

    /// Drops the policies for what it has only in an encounter or at another level. They are no mistake.
    pub(super) fn drop_dormant_policies(&self, derived: &mut Derived) -> Result<()> {
        let build = &mut derived.build;
        if build.policies.is_empty() {
            return Ok(());
        }
        let mut repertoire = self.repertoire();
        repertoire.extend(Character::new(self.sheet, total_level(self.sheet)?)?.repertoire());
        build.policies.retain(|name, _| {
            let is_in_play = build.features.iter().any(|own| names(name, &own.name));
            is_in_play || !repertoire.iter().any(|feature| names(name, feature))
        });
        Ok(())
    }
}
