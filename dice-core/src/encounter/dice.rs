//! [`Dice`]: the exact table of each roll that comes up, worked out the first time that it does.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::luck::{Draw, Luck};
use super::roster::Roster;
use crate::Result;
use crate::attack::{AreaDice, Blow, Check, DamageCalculator, Rerolls, Seen, Sight};
use crate::limits::Meter;

/// Past so many tables of damage, all are forgotten, so that a long simulation stays small.
const MOST_KNOWN: usize = 30_000;

/// What a blow comes to against its target.
pub(super) struct Harm<'a> {
    pub amounts: Draw<i64>,
    pub mean: f64,
    pub types: Rc<[&'a str]>,
}

type Known<K, V> = FxHashMap<K, Rc<V>>;

/// A blow's `target` is its victim's kind.
pub(super) struct Dice<'a> {
    roster: &'a Roster,
    meter: &'a Meter<'a>,
    calculator: DamageCalculator<'a>,
    /// By the mode, and whether ones are rolled again.
    d20s: [[Option<Draw<Seen>>; 2]; 4],
    bonuses: Vec<Option<Draw<i64>>>,
    amounts: Known<usize, Draw<i64>>,
    harms: Known<Blow, Harm<'a>>,
    areas: Known<Blow, (AreaDice, Vec<Draw<i64>>)>,
    looks: Known<(Blow, Sight), Option<Draw<Blow>>>,
    matches: Known<Blow, Draw<(bool, Blow)>>,
    rerolls: Known<(Blow, Rerolls), Blow>,
}

fn known<K: Clone + Eq + std::hash::Hash, V>(
    all: &mut Known<K, V>,
    key: &K,
    make: impl FnOnce() -> Result<V>,
) -> Result<Rc<V>> {
    if let Some(value) = all.get(key) {
        return Ok(value.clone());
    }
    let value = Rc::new(make()?);
    all.insert(key.clone(), value.clone());
    Ok(value)
}

impl<'a> Dice<'a> {
    pub fn new(roster: &'a Roster, meter: &'a Meter<'a>) -> Self {
        Self {
            roster,
            meter,
            calculator: DamageCalculator::new(&roster.lists.damage_list, &roster.defences, meter),
            d20s: Default::default(),
            bonuses: roster.lists.bonuses.iter().map(|_| None).collect(),
            amounts: Known::default(),
            harms: Known::default(),
            areas: Known::default(),
            looks: Known::default(),
            matches: Known::default(),
            rerolls: Known::default(),
        }
    }

    /// To be called between fights, when no blow refers to the calculator.
    pub fn forget_if_large(&mut self) {
        if self.harms.len() > MOST_KNOWN {
            *self = Self::new(self.roster, self.meter);
        }
    }

    /// Rolls whatever of a check is still to be rolled: the d20, and what its bonus dice add.
    pub fn roll(&mut self, check: &Check, luck: &mut Luck) -> (Seen, i64) {
        let mut seen = check.seen.unwrap_or_else(|| {
            let first = || {
                Check {
                    second_dice: Vec::new(),
                    ..check.clone()
                }
                .naturals()
            };
            let known = &mut self.d20s[check.mode() as usize][usize::from(check.reroll_ones)];
            *luck.draw(known.get_or_insert_with(|| {
                Draw::new(
                    first()
                        .into_iter()
                        .map(|(seen, weight)| (seen, weight.into())),
                )
            }))
        });
        for &second in &check.second_dice {
            seen = check.with_second(seen, second, 1 + luck.any(20) as u8);
        }
        let tables = &self.roster.lists.bonuses;
        let added = check.bonus_dice.iter().map(|&dice| {
            *luck.draw(self.bonuses[dice].get_or_insert_with(|| (&tables[dice]).into()))
        });
        (seen, added.sum())
    }

    /// Rolls an amount that no defence changes, such as healing.
    pub fn amount(&mut self, damage: usize, luck: &mut Luck) -> Result<u32> {
        let table = || self.roster.lists.damage_list.damages[damage].table(self.meter);
        let draw = known(&mut self.amounts, &damage, || Ok((&table()?).into()))?;
        Ok(whole(*luck.draw(&draw)))
    }

    pub fn harm(&mut self, blow: &Blow) -> Result<Rc<Harm<'a>>> {
        known(&mut self.harms, blow, || {
            let damage = self.calculator.damage(blow)?;
            Ok(Harm {
                amounts: (&self.calculator.tray.table(&damage, self.meter)?).into(),
                mean: self.calculator.tray.mean(&damage).to_f64(),
                types: self.calculator.types(blow)?.into(),
            })
        })
    }

    /// Rolls the one damage roll of an area. Gives the amount of each type, and the blow then.
    pub fn roll_area(&mut self, blow: &Blow, luck: &mut Luck) -> Result<(Vec<i64>, Blow)> {
        let area = known(&mut self.areas, blow, || {
            let dice = self.calculator.area_dice(blow)?;
            let draws = dice.tables.iter().map(Draw::from).collect();
            Ok((dice, draws))
        })?;
        let amounts = Vec::from_iter(area.1.iter().map(|draw| *luck.draw(draw)));
        let rolled = area.0.rolled(blow, &amounts);
        Ok((amounts, rolled))
    }

    /// The blow with the dice on the table that `sight` asks for, unless they are there already.
    pub fn look(&mut self, blow: Blow, sight: Sight, luck: &mut Luck) -> Result<Option<Blow>> {
        let key = (blow, sight);
        let looks = known(&mut self.looks, &key, || {
            let is_unseen = self.calculator.has_unseen_dice(&key.0, sight)?;
            is_unseen
                .then(|| self.calculator.look(&key.0, sight).map(Draw::of_chances))
                .transpose()
        })?;
        Ok(looks
            .as_ref()
            .as_ref()
            .map(|looks| luck.draw(looks).clone()))
    }

    /// The blow with those dice picked up whose reroll raises its mean the most.
    pub fn best_reroll(&mut self, blow: &Blow, allowed: Rerolls) -> Result<Rc<Blow>> {
        known(&mut self.rerolls, &(blow.clone(), allowed), || {
            let best = self
                .calculator
                .best_rerolls(blow, allowed)?
                .into_iter()
                .next_back();
            Ok(best.map_or_else(|| blow.clone(), |best| blow.with_shown(best.shown)))
        })
    }

    /// Whether two of the weapon's dice match, and the blow then.
    pub fn roll_matches(&mut self, blow: &Blow, luck: &mut Luck) -> Result<(bool, Blow)> {
        let ways = known(&mut self.matches, blow, || {
            let ways = self.calculator.matches(blow)?.into_iter();
            Ok(Draw::of_chances(
                ways.map(|(chance, does_match, blow)| (chance, (does_match, blow)))
                    .collect(),
            ))
        })?;
        Ok(luck.draw(&ways).clone())
    }
}

/// An amount as hit points.
pub(super) fn whole(amount: i64) -> u32 {
    amount.clamp(0, u32::MAX.into()) as u32
}
