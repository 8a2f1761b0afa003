//! A character's attacks with weapons, and their masteries.

use super::character::{Character, Held};
use super::gear::{Weapon, Words};
use super::{Derived, Working};
use crate::build::{Attack, Feature, Year};
use crate::data::fold;
use crate::{Ability, Result};

/// How a weapon is used.
#[derive(Clone, Copy, PartialEq)]
enum Hand {
    Main,
    /// The further attack of a second light weapon.
    Off,
    /// In place of the first, for the action.
    Spare,
}

fn sides(dice: &str) -> i32 {
    dice.strip_prefix("1d")
        .and_then(|sides| sides.parse().ok())
        .unwrap_or(i32::MAX)
}

impl Character<'_> {
    fn attacks_in_an_action(&self) -> u32 {
        let of_classes = self.classes.iter().map(|taken| {
            1 + taken
                .class
                .attacks
                .iter()
                .filter(|&&level| level <= taken.level)
                .count() as u32
        });
        of_classes
            .chain(self.traits().map(|own| own.attacks))
            .max()
            .unwrap_or(1)
    }

    /// The sides of a monk's die, while it wears no armour.
    fn martial_arts(&self) -> Result<Option<i32>> {
        Ok(self
            .bonuses(|own| &own.martial_arts)?
            .pop()
            .map(|(_, sides)| sides)
            .filter(|_| self.armour.is_none() && self.shield.is_none()))
    }

    fn is_proficient(&self, weapon: Weapon) -> bool {
        let allows = |kinds: &str| {
            kinds == "martial" || weapon.is(kinds) || (kinds == "finesse" && weapon.is("light"))
        };
        !weapon.is("martial")
            || self
                .classes
                .iter()
                .any(|taken| allows(&taken.class.weapons))
            || self.traits().any(|own| own.martial_weapons)
    }

    fn best_of(&self, abilities: impl Iterator<Item = Ability>) -> Ability {
        abilities
            .max_by_key(|&ability| self.modifier(ability))
            .unwrap_or(Ability::Str)
    }

    fn is_monk_weapon(&self, weapon: Weapon) -> Result<bool> {
        Ok(self.martial_arts()?.is_some()
            && !weapon.is("ranged")
            && (!weapon.is("martial") || weapon.is("light")))
    }

    fn ability_for(&self, weapon: Weapon) -> Result<Ability> {
        let takes_dex =
            weapon.is("ranged") || weapon.is("finesse") || self.is_monk_weapon(weapon)?;
        let takes_str = !weapon.is("ranged") || weapon.is("finesse");
        let others = self
            .traits()
            .filter_map(|own| own.weapon_ability)
            .filter(|_| !weapon.is("ranged"));
        Ok(self.best_of(
            takes_dex
                .then_some(Ability::Dex)
                .into_iter()
                .chain(takes_str.then_some(Ability::Str))
                .chain(others),
        ))
    }

    fn has_mastered(&self, weapon: Weapon) -> bool {
        if !self.sheet.masteries.is_empty() {
            return self.sheet.masteries.iter().any(|name| {
                Words::of(name)
                    .take_weapon()
                    .is_some_and(|own| own.mastery == weapon.mastery && own.dice == weapon.dice)
                    || fold(name) == weapon.name
            });
        }
        let count: usize = self
            .classes
            .iter()
            .map(|taken| {
                taken
                    .class
                    .masteries
                    .iter()
                    .filter(|&&level| level <= taken.level)
                    .count()
            })
            .sum();
        self.year == Year::Of2024
            && self
                .weapons
                .iter()
                .take(count)
                .any(|own| own.kind == weapon)
    }

    fn dual_wields(&self) -> bool {
        let is_light = |held: &Held<Weapon>| held.kind.is("light") && !held.kind.is("ranged");
        matches!(&self.weapons[..], [first, second, ..] if is_light(first) && is_light(second))
            && self.shield.is_none()
    }

    /// Its dice as it is held, and whether that is in two hands.
    fn dice_of(&self, weapon: Weapon, is_thrown: bool) -> Result<(String, bool)> {
        let takes_both = weapon.is("versatile")
            && self.shield.is_none()
            && !is_thrown
            && !self.has_feature("dueling");
        let own = if takes_both {
            format!("1d{}", sides(weapon.dice) + 2)
        } else {
            weapon.dice.into()
        };
        let monk = self
            .martial_arts()?
            .filter(|die| *die > sides(&own) && self.is_monk_weapon(weapon).unwrap_or(false));
        Ok((monk.map_or(own, |die| format!("1d{die}")), takes_both))
    }

    fn has_feature(&self, name: &str) -> bool {
        self.sources
            .iter()
            .flat_map(|source| &source.grant.features)
            .any(|feature| fold(&feature.name) == name)
    }

    fn weapon_attack(&self, held: &Held<Weapon>, hand: Hand, derived: &mut Derived) -> Result<()> {
        let (weapon, ability) = (held.kind, self.ability_for(held.kind)?);
        let is_taken = derived
            .build
            .attacks
            .iter()
            .any(|attack| attack.name.as_deref().map(fold) == Some(fold(&held.name)));
        if is_taken && hand == Hand::Spare {
            return Ok(());
        }
        let name = if is_taken {
            format!("second {}", held.name)
        } else {
            held.name.clone()
        };
        let is_thrown = hand == Hand::Spare && weapon.is("thrown") && !weapon.is("versatile");
        let terms = vec![
            self.term(ability),
            (
                "proficiency".into(),
                self.proficiency() * i32::from(self.is_proficient(weapon)),
            ),
            ("magic".into(), held.plus),
        ];
        let to_hit = derived.work_out(&name, terms, true);
        let modifier = self.modifier(ability);
        let (dice, takes_both) = self.dice_of(weapon, is_thrown)?;
        let damage = format!(
            "{dice}{:+} {}",
            held.plus
                + if hand == Hand::Off {
                    modifier.min(0)
                } else {
                    modifier
                },
            weapon.damage_type
        )
        .replace("+0", "");
        let count = if hand == Hand::Off || weapon.is("loading") {
            1
        } else {
            self.attacks_in_an_action()
        };
        derived
            .workings
            .last_mut()
            .into_iter()
            .for_each(|working| working.value += &format!(", {count} × {damage}"));

        let own_tags = weapon
            .tags
            .split(' ')
            .filter(|tag| !["", "martial", "loading", "versatile", "thrown"].contains(tag));
        let others = [
            ("weapon", true),
            ("melee", !weapon.is("ranged") && !is_thrown),
            ("ranged", is_thrown && !weapon.is("ranged")),
            ("thrown", is_thrown),
            ("two_handed", takes_both),
            ("magical", held.is_magical),
            ("bonus", hand == Hand::Off),
            // Sneak Attack asks for a weapon that is no such one.
            ("heavy_melee", !weapon.is("finesse") && !weapon.is("ranged")),
        ];
        let tags = own_tags.chain(
            others
                .into_iter()
                .filter(|(_, holds)| *holds)
                .map(|(tag, _)| tag),
        );
        let attack = tags.fold(
            Attack::new(to_hit, &damage).name(&name).count(count),
            Attack::tag,
        );
        let attack = held
            .extra
            .iter()
            .fold(attack, |attack, extra| attack.extra(&extra.0));
        derived.build.attacks.push(if hand == Hand::Spare {
            attack.cost("action", 1)
        } else {
            attack
        });
        if self.has_mastered(weapon) {
            self.mastery(weapon, &name, hand, modifier, derived);
        }
        Ok(())
    }

    fn mastery(
        &self,
        weapon: Weapon,
        attack: &str,
        hand: Hand,
        modifier: i32,
        derived: &mut Derived,
    ) {
        let feature = Feature::new(weapon.mastery).tag(attack);
        derived.build.features.extend(match weapon.mastery {
            "graze" | "cleave" => Some(feature.param("modifier", modifier)),
            "topple" => Some(feature.param("dc", 8 + self.proficiency() + modifier)),
            "vex" | "sap" => Some(feature),
            // It is about the further attack, whichever hand has it.
            "nick"
                if self.dual_wields()
                    && hand != Hand::Spare
                    && derived.build.features.iter().all(|own| own.name != "nick") =>
            {
                Some(Feature::new("nick"))
            }
            _ => None,
        });
    }

    fn unarmed_strike(&self, derived: &mut Derived) -> Result<()> {
        let die = self.martial_arts()?;
        let ability = self.best_of([Ability::Str].into_iter().chain(die.map(|_| Ability::Dex)));
        let (to_hit, modifier) = (
            self.modifier(ability) + self.proficiency(),
            self.modifier(ability),
        );
        let kind = self
            .traits()
            .find_map(|own| own.unarmed_type.as_deref())
            .unwrap_or("bludgeoning");
        let damage = die.map_or(format!("{} {kind}", (1 + modifier).max(0)), |die| {
            format!("1d{die}{modifier:+} {kind}")
        });
        derived.references.extend([
            ("@unarmed_to_hit", to_hit.to_string()),
            ("@unarmed_damage", damage.clone()),
            ("@martial_arts", die.unwrap_or(4).to_string()),
        ]);
        if die.is_some() || (self.weapons.is_empty() && self.sheet.attacks.is_empty()) {
            let count = self.attacks_in_an_action();
            let attack = Attack::new(to_hit, &damage)
                .name("unarmed strike")
                .tag("melee")
                .count(count);
            derived.build.attacks.push(if self.weapons.is_empty() {
                attack
            } else {
                attack.cost("action", 1)
            });
            let how = format!(
                "{} {} + {} proficiency",
                modifier,
                self.term(ability).0,
                self.proficiency()
            );
            derived.workings.push(Working {
                what: "unarmed strike".into(),
                value: format!("{to_hit:+}, {count} × {damage}"),
                how,
            });
        }
        Ok(())
    }

    pub(super) fn derive_attacks(&self, derived: &mut Derived) -> Result<()> {
        let has_own = self.sheet.attacks.iter().any(|attack| {
            attack.cost.is_empty() && attack.slot.is_none() && attack.count != 0.into()
        });
        for (place, held) in self.weapons.iter().enumerate() {
            let hand = match place {
                0 if !has_own => Hand::Main,
                1 if !has_own && self.dual_wields() => Hand::Off,
                _ => Hand::Spare,
            };
            self.weapon_attack(held, hand, derived)?;
        }
        derived.build.attack_action = true;
        self.unarmed_strike(derived)
    }

    /// What True Strike makes of the first weapon, cast with this modifier.
    pub(super) fn true_strike(&self, modifier: i32) -> Option<(i32, String)> {
        let held = self.weapons.first()?;
        Some((
            modifier + self.proficiency() + held.plus,
            format!("{}{:+} radiant", held.kind.dice, modifier + held.plus),
        ))
    }
}
