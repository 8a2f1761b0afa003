//! The plain build behind a character sheet.

use std::borrow::Cow;

use super::Build;
use super::working::Working;
use crate::Result;
use crate::data::require;

impl Build {
    pub(crate) fn is_sheet(&self) -> bool {
        !self.classes.is_empty()
    }

    /// Itself, unless it is a sheet.
    pub(crate) fn plain(&self, in_encounter: bool) -> Result<Cow<'_, Self>> {
        if !self.is_sheet() {
            let has_gear = [
                &self.subclasses,
                &self.armour,
                &self.weapons,
                &self.feats,
                &self.spells,
                &self.items,
            ]
            .iter()
            .any(|list| !list.is_empty());
            let has_keys = has_gear
                || self.species.is_some()
                || !self.scores.is_empty()
                || !self.masteries.is_empty()
                || self.rolled_hp.is_some();
            require(
                !has_keys,
                "classes",
                "a sheet needs its classes, as in `classes = [\"paladin 6\"]`",
            )?;
            return Ok(Cow::Borrowed(self));
        }
        #[cfg(feature = "formats")]
        return super::sheet::derive(self, in_encounter)
            .map(|derived| Cow::Owned(derived.build))
            .map_err(|error| self.source.place(error));
        #[cfg(not(feature = "formats"))]
        {
            let _ = in_encounter;
            Err(crate::Error::data("a sheet needs the crate's `formats` feature").under("classes"))
        }
    }

    /// Its numbers in a fight. Those of a sheet say where they come from.
    pub(crate) fn workings(&self) -> Result<Vec<Working>> {
        #[cfg(feature = "formats")]
        if self.is_sheet() {
            return Ok(super::sheet::derive(self, true)?.workings);
        }
        let stated = |what: &str, value: String| Working {
            what: what.into(),
            value,
            how: "stated".into(),
        };
        let mut all = Vec::new();
        if self.defences.is_some() {
            let limits = crate::Limits::default();
            let (stats, _) = super::Stats::of_defences(self, &crate::limits::Meter::new(&limits))?;
            all.extend(stats.foe.ac.map(|ac| stated("AC", ac.to_string())));
            all.extend(stats.most_hp.map(|hp| stated("hit points", hp.to_string())));
        }
        for (place, attack) in (1..).zip(&self.attacks) {
            let roll = attack
                .to_hit
                .as_ref()
                .map_or("a save".into(), |bonus| format!("{} to hit", bonus.0));
            let damage = Vec::from_iter(
                attack
                    .damage
                    .iter()
                    .chain(&attack.extra.0)
                    .map(|part| &*part.0),
            )
            .join(" + ");
            all.push(stated(
                &attack.name.clone().unwrap_or(format!("attack {place}")),
                format!("{roll}, {damage}"),
            ));
        }
        Ok(all)
    }
}
