//! [`Character`]: a sheet with each of its names looked up.

use std::collections::BTreeMap;

use super::gear::{Armour, SHIELD, Weapon, Words};
use super::grant::{CLASSES, Class, FEATS, Grant, ITEMS, Needs, SPECIES, Trait, entries};
use crate::build::levels::{LEVELS, Leveled};
use crate::build::{Build, Feature, Variable, Year};
use crate::data::{Item, Text, Value, fold, require};
use crate::error::quote;
use crate::{Ability, Error, Result};

/// The level from which a subclass counts.
const SUBCLASS_LEVEL: u32 = 3;
const HIGHEST_RAISED_SCORE: i32 = 20;

pub(super) struct Taken {
    pub name: String,
    pub class: Class,
    pub level: u32,
}

/// A grant, with the level and the ability that its formulas go by.
pub(super) struct Source {
    pub grant: Grant,
    pub level: u32,
    pub ability: Option<Ability>,
}

/// A weapon or a piece of armour, as a sheet lists it.
pub(super) struct Held<T> {
    pub name: String,
    pub kind: T,
    pub plus: i32,
    pub extra: Option<Text>,
    pub is_magical: bool,
}

pub(super) struct Character<'a> {
    pub sheet: &'a Build,
    pub year: Year,
    pub level: u32,
    pub classes: Vec<Taken>,
    pub sources: Vec<Source>,
    pub scores: BTreeMap<Ability, i32>,
    pub armour: Option<Held<Armour>>,
    pub shield: Option<Held<Armour>>,
    pub weapons: Vec<Held<Weapon>>,
    pub left_out: Vec<String>,
}

/// Each class with the levels that are listed for it.
pub(super) fn listed_classes(sheet: &Build) -> Result<Vec<(String, u32)>> {
    let read = |(place, text): (usize, &String)| {
        let text = text.trim();
        let (name, level) = text.split_at(
            text.trim_end_matches(|letter: char| letter.is_ascii_digit())
                .len(),
        );
        let level = if level.is_empty() && sheet.classes.len() == 1 {
            sheet.level
        } else {
            level.parse().ok()
        };
        let wrong = || {
            Error::data("this is a class and its levels, from 1 to 20, as in \"paladin 6\"")
                .under(format_args!("classes[{place}]"))
        };
        Ok((
            fold(name),
            level
                .filter(|level| LEVELS.contains(level))
                .ok_or_else(wrong)?,
        ))
    };
    sheet.classes.iter().enumerate().map(read).collect()
}

/// Of a table's entries whose words are all in a name, the one with the longest name.
fn best_match(table: &'static str, words: &Words) -> Option<&'static str> {
    entries(table)
        .filter(|(name, _)| words.has(name))
        .max_by_key(|(name, _)| name.len())
        .map(|(_, keys)| keys)
}

/// A single word such as `vicious` is only a part of a weapon's name.
pub(super) fn is_known_item(words: &Words) -> bool {
    entries(ITEMS).any(|(own, _)| {
        own == words.joined() || (own.contains('_') && !own.starts_with("of_") && words.has(own))
    })
}

impl<'a> Character<'a> {
    pub fn new(sheet: &'a Build, level: u32) -> Result<Self> {
        require(
            LEVELS.contains(&level),
            if sheet.level.is_some() {
                "level"
            } else {
                "classes"
            },
            format_args!("the tables go from level 1 to 20, and this is {level}"),
        )?;
        let mut character = Self {
            sheet,
            year: sheet.year().unwrap_or(Year::Of2024),
            level,
            classes: Vec::new(),
            sources: Vec::new(),
            scores: BTreeMap::new(),
            armour: None,
            shield: None,
            weapons: Vec::new(),
            left_out: Vec::new(),
        };
        character.take_classes()?;
        for species in sheet.species.iter() {
            character.look_up(SPECIES, "species", species)?;
        }
        character
            .present(&sheet.feats)
            .try_for_each(|feat| character.take_feat(feat))?;
        character
            .present(&sheet.items)
            .try_for_each(|item| character.take_item(item))?;
        character.take_gear()?;
        character.take_scores()?;
        Ok(character)
    }

    /// Those of a list that it has at its level.
    pub fn present(&self, list: &'a [Feature]) -> impl Iterator<Item = &'a Feature> + use<'a> {
        let level = self.level;
        list.iter()
            .filter(move |item| item.levels().contains(&level))
    }

    fn add(&mut self, grant: Grant) {
        self.sources.push(Source {
            grant,
            level: self.level,
            ability: None,
        });
    }

    fn take_classes(&mut self) -> Result<()> {
        let listed = listed_classes(self.sheet)?;
        require(
            self.sheet.subclasses.len() <= listed.len(),
            "subclasses",
            "there is one for each class, in the same order",
        )?;
        let mut left = self.level;
        for (place, (name, most)) in listed.iter().enumerate() {
            require(
                listed[..place].iter().all(|(other, _)| other != name),
                format_args!("classes[{place}]"),
                "this class is listed twice; add its levels up",
            )?;
            let known = entries(CLASSES).filter(|(own, _)| !own.contains(' '));
            let unknown = || {
                Error::unknown(
                    "class",
                    name,
                    entries(CLASSES)
                        .map(|(own, _)| own)
                        .filter(|own| !own.contains(' ')),
                )
                .at_key(format_args!("classes[{place}]"))
            };
            let (_, keys) = known
                .into_iter()
                .find(|(own, _)| own == name)
                .ok_or_else(unknown)?;
            // A level above their sum goes on in the last.
            let level = if place + 1 == listed.len() {
                left
            } else {
                left.min(*most)
            };
            left -= level;
            let grant = Grant::read(keys, &Feature::new(name), level.max(1))?;
            if let (Some(class), 1..) = (grant.class.clone(), level) {
                self.sources.push(Source {
                    grant,
                    level,
                    ability: class.ability,
                });
                self.take_subclass(name, &class, self.sheet.subclasses.get(place), level)?;
                self.classes.push(Taken {
                    name: name.clone(),
                    class,
                    level,
                });
            }
        }
        Ok(())
    }

    fn take_subclass(
        &mut self,
        name: &str,
        class: &Class,
        listed: Option<&Feature>,
        level: u32,
    ) -> Result<()> {
        let usual = Feature::new(&class.subclass);
        let listed = listed
            .filter(|listed| !listed.name.trim().is_empty())
            .unwrap_or(&usual);
        let comes_at_once =
            self.year == Year::Of2014 && ["cleric", "sorcerer", "warlock"].contains(&name);
        if (level < SUBCLASS_LEVEL && !comes_at_once) || fold(&listed.name) == "none" {
            return Ok(());
        }
        let is_it = |(own, _): &(&str, _)| {
            own.split_once(' ')
                .is_some_and(|(of, own)| of == name && fold(&listed.name).contains(own))
        };
        match entries(CLASSES).find(is_it) {
            Some((_, keys)) => self.sources.push(Source {
                grant: Grant::read(keys, listed, level)?,
                level,
                ability: class.ability,
            }),
            None => self.left_out.push(format!("the subclass {}", listed.name)),
        }
        Ok(())
    }

    fn look_up(&mut self, table: &'static str, what: &str, listed: &Feature) -> Result<()> {
        match best_match(table, &Words::of(&listed.name)) {
            Some(keys) => {
                self.add(Grant::read(keys, listed, self.level).map_err(|error| error.at_key(what))?)
            }
            None => self.left_out.push(format!("the {what} {}", listed.name)),
        }
        Ok(())
    }

    fn take_feat(&mut self, feat: &Feature) -> Result<()> {
        // As in "Fighting Style: Archery".
        let name = feat.name.rsplit(':').next().unwrap_or_default().trim();
        let (words, mut feature) = (Words::of(name), feat.clone());
        feature.name = name.into();
        if entries(FEATS).all(|(own, _)| own != words.joined())
            && feature.standard(Some(self.year)).is_ok()
        {
            self.add(Grant {
                features: vec![feature],
                ..Grant::default()
            });
            return Ok(());
        }
        match entries(FEATS).any(|(own, _)| words.joined().starts_with(own)) {
            true => self.look_up(FEATS, "feat", &feature),
            false => {
                self.left_out.push(format!("the feat {}", feat.name));
                Ok(())
            }
        }
    }

    /// An item that the tables lack may state what it does, as in `{ name = "Lucky charm", saves = 1 }`.
    fn take_item(&mut self, item: &Feature) -> Result<()> {
        let words = Words::of(&item.name);
        let is_known = is_known_item(&words) && !item.name.starts_with("bonus of");
        if is_known || item.given().next().is_none() {
            return if is_known {
                self.look_up(ITEMS, "item", item)
            } else {
                self.left_out.push(format!("the item {}", item.name));
                Ok(())
            };
        }
        let text = |text: String| Item {
            value: Value::Text(text),
            line: None,
        };
        let keys = item
            .given()
            .map(|key| (key.clone(), text(item.values(key).join(", "))))
            .chain([("name".into(), text(item.name.clone()))]);
        let own: Trait = Item {
            value: Value::Table(keys.collect()),
            line: None,
        }
        .read()
        .map_err(|error| error.at_key("items"))?;
        self.add(Grant {
            traits: vec![own],
            ..Grant::default()
        });
        Ok(())
    }

    /// Takes on whatever the rest of a weapon's or an armour's name says.
    fn held<T>(&mut self, listed: &Feature, kind: T, rest: &Words) -> Result<Held<T>> {
        let mut held = Held {
            name: listed.name.replace(',', ""),
            kind,
            plus: rest.plus,
            extra: None,
            is_magical: rest.plus > 0 || !rest.words.is_empty(),
        };
        match best_match(ITEMS, rest) {
            Some(keys) => {
                let grant = Grant::read(keys, listed, self.level)?;
                (held.plus, held.extra) = (held.plus.max(grant.plus), grant.extra.clone());
                self.add(grant);
            }
            None if rest.words.is_empty() => {}
            None => self.left_out.push(format!("the magic of {}", listed.name)),
        }
        Ok(held)
    }

    fn take_gear(&mut self) -> Result<()> {
        for listed in self.present(&self.sheet.armour) {
            let mut words = Words::of(&listed.name);
            let Some(kind) = words.take_armour() else {
                self.left_out.push(format!("the armour {}", listed.name));
                continue;
            };
            let held = self.held(listed, kind, &words)?;
            let place = if kind.name == SHIELD {
                &mut self.shield
            } else {
                &mut self.armour
            };
            let twice = format_args!(
                "{} cannot be worn with what is listed before it",
                quote(&listed.name)
            );
            require(place.replace(held).is_none(), "armour", twice)?;
        }
        for listed in self.present(&self.sheet.weapons) {
            let mut words = Words::of(&listed.name);
            match words.take_weapon() {
                Some(kind) if kind.is("two_handed") && self.shield.is_some() => {
                    self.left_out.push(format!(
                        "{}, which needs the hand that holds the shield",
                        listed.name
                    ));
                }
                Some(kind) => {
                    let held = self.held(listed, kind, &words)?;
                    self.weapons.push(held);
                }
                None if words.has("unarmed") => {}
                None => self.left_out.push(format!("the weapon {}", listed.name)),
            }
        }
        Ok(())
    }

    fn take_scores(&mut self) -> Result<()> {
        require(
            self.sheet
                .scores
                .keys()
                .all(|ability| Ability::OF_DND.contains(ability)),
            "scores",
            "these are str, dex, con, int, wis and cha",
        )?;
        for ability in Ability::OF_DND {
            let key = format!("scores.{ability}");
            let written = match self.sheet.scores.get(&ability) {
                None => None,
                Some(Variable::Fixed(score)) => Some(score),
                Some(Variable::ByLevel(table)) => {
                    let by_level = table.iter().filter_map(|(level, score)| {
                        Some((level.trim().parse::<u32>().ok()?, score))
                    });
                    let found = by_level
                        .filter(|(level, _)| *level <= self.level)
                        .max_by_key(|(level, _)| *level);
                    Some(
                        found
                            .ok_or_else(|| {
                                Error::data(format!("this has no value at level {}", self.level))
                                    .under(&key)
                            })?
                            .1,
                    )
                }
            };
            self.left_out.extend(
                written
                    .is_none()
                    .then(|| format!("its {ability} score, which is taken as 10")),
            );
            let score = written
                .map_or(Some(10), |score| score.0.parse().ok())
                .filter(|score| (1..=30).contains(score));
            let mut score: i32 = score.ok_or_else(|| {
                Error::data("a score is a number from 1 to 30, and not a modifier").under(&key)
            })?;
            let grants = || self.sources.iter().map(|source| &source.grant);
            score = score.max(
                (score
                    + grants()
                        .filter_map(|grant| grant.raises.get(&ability))
                        .sum::<i32>())
                .min(HIGHEST_RAISED_SCORE),
            );
            self.scores.insert(
                ability,
                grants()
                    .filter_map(|grant| grant.least_scores.get(&ability).copied())
                    .fold(score, i32::max),
            );
        }
        Ok(())
    }

    pub fn modifier(&self, ability: Ability) -> i32 {
        (self.scores[&ability] - 10).div_euclid(2)
    }

    pub fn proficiency(&self) -> i32 {
        2 + (self.level as i32 - 1) / 4
    }

    /// Those that count, as it is dressed.
    pub fn traits(&self) -> impl Iterator<Item = &Trait> {
        let counts = |own: &&Trait| {
            let is_dressed = match own.needs {
                None => true,
                Some(Needs::Armour) => self.armour.is_some(),
                Some(Needs::NoShield) => self.shield.is_none(),
                Some(Needs::Neither) => self.armour.is_none() && self.shield.is_none(),
            };
            is_dressed
                && own
                    .edition
                    .is_none_or(|edition| edition.to_string() == self.year.name())
        };
        self.sources
            .iter()
            .flat_map(|source| &source.grant.traits)
            .filter(counts)
    }

    /// The value of a trait's formula.
    pub fn value(&self, Text(formula): &Text) -> Result<i32> {
        let numbers = Ability::OF_DND.map(|ability| (ability.name(), self.modifier(ability)));
        let numbers = numbers
            .into_iter()
            .chain([("pb", self.proficiency()), ("level", self.level as i32)]);
        let formula = numbers.fold(formula.clone(), |formula, (name, value)| {
            formula.replace(&format!("@{name}"), &format!("({value})"))
        });
        Ok(crate::parse(&formula)
            .and_then(|expr| expr.mean())
            .map_err(|error| error.at_key("items"))?
            .round()
            .clamp(-10_000, 10_000) as i32)
    }

    /// What each trait that has such a formula adds, by its name.
    pub fn bonuses(&self, formula: fn(&Trait) -> &Option<Text>) -> Result<Vec<(String, i32)>> {
        self.traits()
            .filter_map(|own| {
                Some(
                    self.value(formula(own).as_ref()?)
                        .map(|value| (own.name.clone(), value)),
                )
            })
            .collect()
    }
}
