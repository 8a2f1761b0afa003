//! A character's spell slots and spells.

use super::character::Character;
use super::{Derived, Working};
use crate::build::spell::{KnownSpell, Spell, Spellcasting};
use crate::build::{Caster, Counter, Effect, Feature, Rule, Slots, Year};
use crate::data::fold;
use crate::{Ability, Guard, Period, Result, Window};

/// The highest slot that a short rest can give back.
const HIGHEST_RECOVERED: u32 = 5;

/// The spells of the library that Empowered Evocation adds to.
const EVOCATIONS: &str = "acid_splash fire_bolt ray_of_frost shocking_grasp burning_hands chromatic_orb magic_missile thunderwave acid_arrow scorching_ray shatter fireball lightning_bolt ice_storm vitriolic_sphere wall_of_fire cone_of_cold chain_lightning freezing_sphere sunbeam wall_of_ice delayed_blast_fireball prismatic_spray sunburst meteor_swarm";

impl Character<'_> {
    fn levels_as(&self, caster: Caster) -> u32 {
        self.classes
            .iter()
            .filter(|taken| taken.class.caster == Some(caster))
            .map(|taken| taken.level)
            .sum()
    }

    /// By level from the first: those that last the day, and those of a pact.
    fn slots(&self) -> (Vec<u32>, Vec<u32>) {
        let halves = Vec::from_iter(
            self.classes
                .iter()
                .filter(|taken| taken.class.caster == Some(Caster::Half))
                .map(|taken| taken.level),
        );
        let full = self.levels_as(Caster::Full);
        let of_halves: u32 = match (self.year, &halves[..]) {
            (Year::Of2014, &[level]) if full == 0 => level.div_ceil(2) * u32::from(level > 1),
            (Year::Of2014, _) => halves.iter().map(|level| level / 2).sum(),
            (Year::Of2024, _) => halves.iter().map(|level| level.div_ceil(2)).sum(),
        };
        let pact = self.levels_as(Caster::Pact);
        (
            Caster::Full.slots(full + of_halves),
            if pact > 0 {
                Caster::Pact.slots(pact)
            } else {
                Vec::new()
            },
        )
    }

    /// Gives the highest level that it has a slot of.
    fn derive_slots(&self, derived: &mut Derived) -> Result<u32> {
        if self.sheet.slots.is_some() {
            return Ok(9);
        }
        let ((mut daily, pact), mut shown) = (self.slots(), Vec::new());
        let wears_mage_armour = daily[0] > 0 && self.wears_mage_armour()?;
        daily[0] -= u32::from(wears_mage_armour);
        let mut highest = 0;
        for (level, &daily) in (1..).zip(&daily) {
            let pact = pact.get(level as usize - 1).copied().unwrap_or(0);
            let counter = match (daily, pact) {
                (0, 0) => continue,
                (_, 0) => Counter::new(daily).reset(Period::Day),
                (0, _) => Counter::new(pact).reset(Period::ShortRest),
                _ => Counter::new(daily + pact).regain(pact),
            };
            derived
                .build
                .counters
                .entry(format!("slots_{level}"))
                .or_insert(counter);
            shown.push(format!("{} of level {level}", daily + pact));
            highest = level;
        }
        derived.build.slots = Some(Slots::Listed(Vec::new()));
        let how = if wears_mage_armour {
            "by its levels as a caster, less one for Mage Armor"
        } else {
            "by its levels as a caster"
        };
        derived.workings.extend((highest > 0).then(|| Working {
            what: "spell slots".into(),
            value: shown.join(", "),
            how: how.into(),
        }));
        self.derive_recovery(derived, &daily);
        Ok(highest)
    }

    /// Once a day a short rest gives back slots of half its level in all, the highest first.
    fn derive_recovery(&self, derived: &mut Derived, slots: &[u32]) {
        let Some(source) = self.sources.iter().find(|source| {
            source
                .grant
                .recovers_slots
                .is_some_and(|first| first <= source.level)
        }) else {
            return;
        };
        derived.build.counters.insert(
            "slot_recovery".into(),
            Counter::new(source.level.div_ceil(2)).reset(Period::Day),
        );
        for level in (1..=HIGHEST_RECOVERED).rev() {
            let (counter, most) = (format!("slots_{level}"), slots[level as usize - 1]);
            let rule = Rule::new("Slot recovery", Window::ShortRest)
                .cost("slot_recovery", level)
                .effect(Effect::add(&counter, 1));
            let is_within_reach = level <= source.level.div_ceil(2);
            derived.build.rules.extend(
                (0..most.min(2) * u32::from(is_within_reach))
                    .map(|_| rule.clone().when(Guard::new().at_most(&counter, most - 1))),
            );
        }
    }

    /// The best of its classes' abilities for spells.
    pub(super) fn spell_ability(&self) -> Ability {
        let own = self
            .classes
            .iter()
            .filter(|taken| taken.class.caster.is_some())
            .filter_map(|taken| taken.class.ability);
        let best = |abilities: Vec<Ability>| {
            abilities
                .into_iter()
                .max_by_key(|&ability| self.modifier(ability))
        };
        best(own.collect())
            .or_else(|| best(vec![Ability::Int, Ability::Wis, Ability::Cha]))
            .unwrap_or(Ability::Cha)
    }

    pub(super) fn spellcasting(&self, ability: Ability) -> Result<Spellcasting> {
        let sum = |formula| {
            Ok::<_, crate::Error>(
                self.bonuses(formula)?
                    .iter()
                    .map(|(_, value)| value)
                    .sum::<i32>(),
            )
        };
        let own = self.modifier(ability) + self.proficiency();
        Ok(Spellcasting {
            to_hit: (own + sum(|own| &own.spell_attack)?).to_string(),
            dc: (8 + own + sum(|own| &own.spell_dc)?).to_string(),
            modifier: self.modifier(ability).to_string(),
        })
    }

    /// The counter that a spell can be cast from with no slot, if there is one.
    fn free_castings(
        &self,
        listed: &Feature,
        spell: KnownSpell,
        derived: &mut Derived,
    ) -> Option<String> {
        let has_arcanum = spell.level > 5 && self.levels_as(Caster::Pact) >= 2 * spell.level - 1;
        let (name, uses) = match listed
            .values("uses")
            .pop()
            .and_then(|uses| uses.parse().ok())
        {
            Some(uses) => (format!("free_{}", spell.feature), uses),
            None => (
                format!("arcanum_{}", spell.level),
                Some(1).filter(|_| has_arcanum)?,
            ),
        };
        derived
            .build
            .counters
            .insert(name.clone(), Counter::new(uses).reset(Period::Day));
        Some(name)
    }

    /// `None` if it cannot be cast yet.
    fn spell_feature(
        &self,
        listed: &Feature,
        spell: KnownSpell,
        highest: u32,
        derived: &mut Derived,
    ) -> Result<Option<Feature>> {
        let ability = listed
            .values("ability")
            .pop()
            .map(|name| name.parse())
            .transpose()
            .map_err(|error: crate::Error| error.at_key("spells"))?;
        let ability = ability.unwrap_or(self.spell_ability());
        let mut caster = self.spellcasting(ability)?;
        if let Some(more) = self
            .traits()
            .find_map(|own| own.healing.as_ref())
            .filter(|_| spell.heals())
        {
            caster.modifier = format!("{} + {}", caster.modifier, more.0);
        }
        let mut feature = spell.feature(&caster, spell.level);
        if spell.feature == "true_strike" {
            let Some((to_hit, damage)) = self.true_strike(self.modifier(ability)) else {
                return Ok(None);
            };
            feature = Feature::new(spell.feature)
                .param("to_hit", to_hit)
                .param("damage", damage);
        }
        for param in listed
            .given()
            .filter(|param| !["uses", "ability", "in_encounter"].contains(&param.as_str()))
        {
            feature.set(param, listed.values(param));
        }
        Ok(
            match (
                self.free_castings(listed, spell, derived)
                    .filter(|_| spell.level > 0),
                spell.level <= highest,
            ) {
                (Some(counter), true) if !listed.is_given("dc") => {
                    Some(feature.cast("slot").cast(&counter))
                }
                (Some(counter), _) => Some(feature.cast(&counter)),
                (None, has_slot) => has_slot.then_some(feature),
            },
        )
    }

    pub(super) fn derive_magic(&self, derived: &mut Derived) -> Result<()> {
        let highest = self.derive_slots(derived)?;
        let given = self
            .sources
            .iter()
            .flat_map(|source| &source.grant.spells)
            .map(|spell| (spell, false));
        let (mut names, mut evocations) = (Vec::new(), Vec::new());
        for (listed, is_written) in self
            .present(&self.sheet.spells)
            .map(|spell| (spell, true))
            .chain(given)
        {
            let spell =
                match Spell::named(listed.name.split('(').next().unwrap_or_default(), self.year) {
                    Some(Spell::Known(spell)) if derived.counts(listed) => spell,
                    Some(Spell::Known(_) | Spell::Harmless) => continue,
                    _ => {
                        derived
                            .build
                            .left_out
                            .push(format!("the spell {}", listed.name));
                        continue;
                    }
                };
            let is_granted = |feature: &Feature| {
                feature
                    .standard(Some(self.year))
                    .is_ok_and(|(own, _)| own.name == spell.feature)
            };
            if derived
                .build
                .features
                .iter()
                .chain(self.class_features().iter().map(|(feature, _)| *feature))
                .any(is_granted)
            {
                continue;
            }
            match self.spell_feature(listed, spell, highest, derived)? {
                Some(feature) => derived.build.features.push(feature),
                None if is_written && self.sheet.level.is_none() => {
                    derived.build.left_out.push(format!(
                        "the spell {}, which it has no slot or weapon for",
                        listed.name
                    ))
                }
                None => continue,
            }
            names.push(listed.name.clone());
            let stem = fold(spell.feature).replace("_2014", "");
            evocations.extend(
                EVOCATIONS
                    .split(' ')
                    .find(|name| *name == stem && spell.level <= highest),
            );
        }
        derived
            .references
            .push(("@evocations", evocations.join(", ")));
        if !names.is_empty() {
            let (ability, more) = (self.spell_ability(), self.bonuses(|own| &own.spell_dc)?);
            let usual = [
                self.term(ability),
                ("proficiency".into(), self.proficiency()),
            ];
            derived.work_out(
                "spell save DC",
                [&[("base".into(), 8)], &usual[..], &more].concat(),
                false,
            );
            derived.work_out(
                "spell attack",
                [&usual[..], &self.bonuses(|own| &own.spell_attack)?].concat(),
                true,
            );
            derived.workings.push(Working {
                what: "spells".into(),
                value: String::new(),
                how: names.join(", "),
            });
        }
        Ok(())
    }
}
