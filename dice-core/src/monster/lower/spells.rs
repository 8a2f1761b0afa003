//! A monster's spells, as features of the library.

use super::{Lowering, Way};
use crate::build::spell::{KnownSpell, Spellcasting};
use crate::monster::stat_block::{Choice, Deed, ListedSpell, Power, Section, Spells, Supply};
use crate::{Counter, Effect, Period};

/// A spell with all the ways to cast it.
struct Cast {
    spell: KnownSpell,
    level: u32,
    caster: Spellcasting,
    ways: Vec<String>,
}

/// A spell that works through a weapon is already in the attack that the block prints.
fn is_cast(spell: KnownSpell) -> bool {
    !(spell.takes("damage") && spell.takes("to_hit"))
}

fn written(way: &Way) -> String {
    let counters = way
        .cost
        .iter()
        .flat_map(|(counter, &amount)| std::iter::repeat_n(&**counter, amount as usize));
    Some(Vec::from_iter(counters).join(" + "))
        .filter(|text| !text.is_empty())
        .unwrap_or("free".into())
}

impl<'a> Lowering<'a> {
    fn spell_lists(&self) -> impl Iterator<Item = (usize, &'a Power, &'a Spells)> + use<'a> {
        self.block
            .powers
            .iter()
            .enumerate()
            .filter_map(|(place, power)| {
                if let Deed::Spells(own) = &power.deed {
                    Some((place, power, own))
                } else {
                    None
                }
            })
    }

    /// What an entry does not state follows from the creature's others, or from its scores.
    fn caster(&self, own: Option<&Spells>) -> Spellcasting {
        let all = || {
            own.into_iter()
                .chain(self.spell_lists().map(|(.., spells)| spells))
        };
        let header = &self.block.header;
        let proficiency = crate::build::proficiency_at(header.challenge.as_ref());
        let stated = all().find_map(|spells| spells.dc);
        let of_ability = all().find_map(|spells| header.modifiers.get(&spells.ability?).copied());
        let modifier = of_ability
            .or(stated.map(|dc| dc - 8 - proficiency))
            .unwrap_or(0);
        let dc = stated.unwrap_or(8 + proficiency + modifier);
        Spellcasting {
            to_hit: all()
                .find_map(|spells| spells.to_hit)
                .unwrap_or(dc - 8)
                .to_string(),
            dc: dc.to_string(),
            modifier: modifier.to_string(),
        }
    }

    fn supplied(&mut self, way: Way, supply: &Supply) -> Way {
        let Supply::Daily(name, uses) = supply else {
            return way;
        };
        let name = format!("{}_uses", super::key(name));
        self.declare(&name, Counter::new(*uses).reset(Period::Day));
        way.with(&name, 1)
    }

    /// The way to cast one of an entry's spells. Under a trait or an action, each takes its own time.
    fn way_of_entry(&mut self, power: &Power, spells: &Spells) -> Way {
        if spells.count > 1 {
            let counter = format!("{}_spells", super::key(&power.name));
            self.declare(
                &counter,
                Counter::new(0).max(spells.count).reset(Period::Turn),
            );
            let rule = self
                .own_way(power)
                .rule(&power.name)
                .effect(Effect::set(&counter, spells.count));
            self.build.rules.push(rule);
            return Way::default().with(&counter, 1);
        }
        match power.section {
            Section::BonusActions | Section::Legendary => self.own_way(power),
            _ => self.limited(Way::default(), power),
        }
    }

    pub(super) fn spells(&mut self) {
        let mut casts = Vec::<Cast>::new();
        let mut add = |spell: KnownSpell, level: u32, caster: Spellcasting, way: String| match casts
            .iter_mut()
            .find(|cast| cast.spell == spell)
        {
            Some(cast) if cast.ways.contains(&way) => {}
            Some(cast) => cast.ways.push(way),
            None => casts.push(Cast {
                spell,
                level,
                caster,
                ways: vec![way],
            }),
        };
        for (place, power, spells) in self
            .spell_lists()
            .filter(|(.., spells)| !spells.spells.is_empty())
        {
            let offered = Vec::from_iter(
                self.offered
                    .iter()
                    .filter(|(choice, _)| *choice == Choice::Power(place))
                    .map(|(_, way)| way.clone()),
            );
            let ways = [vec![self.way_of_entry(power, spells)], offered].concat();
            for ListedSpell {
                spell,
                level,
                supply,
            } in spells.spells.iter().filter(|listed| is_cast(listed.spell))
            {
                for way in ways.iter().take(if matches!(supply, Supply::Slots) {
                    1
                } else {
                    ways.len()
                }) {
                    let way = if matches!(supply, Supply::Slots) {
                        "slot".into()
                    } else {
                        written(&self.supplied(way.clone(), supply))
                    };
                    add(*spell, *level, self.caster(Some(spells)), way);
                }
            }
            if !spells.slots.is_empty() {
                self.build = self.build.clone().slots(&spells.slots);
            }
            if let Some(level) = spells
                .caster_level
                .filter(|_| spells.spells.iter().any(|listed| listed.spell.level == 0))
            {
                self.build = self
                    .build
                    .clone()
                    .variable("cantrip", 1 + (level.min(20) + 1) / 6);
            }
        }
        for (choice, way) in self.offered.clone() {
            if let Choice::Spell(spell, level) = choice
                && is_cast(spell)
            {
                let listed = self
                    .spell_lists()
                    .flat_map(|(.., spells)| &spells.spells)
                    .find(|listed| listed.spell == spell);
                let way = match listed.map_or(&Supply::AtWill, |listed| &listed.supply) {
                    Supply::Slots => way.with(&format!("slots_{level}"), 1),
                    supply => self.supplied(way, supply),
                };
                add(spell, level, self.caster(None), written(&way));
            }
        }
        for Cast {
            spell,
            level,
            caster,
            ways,
        } in casts
        {
            let feature = spell.feature(&caster, level);
            let is_usual = ways == ["slot"] || (level == 0 && ways == ["free"]);
            self.build.features.push(
                ways.iter()
                    .filter(|_| !is_usual)
                    .fold(feature, |feature, way| feature.cast(way)),
            );
        }
    }
}
