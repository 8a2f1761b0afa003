//! The one damage roll of an area.

use super::blow::{Blow, SecondRoll, Shown};
use super::calculator::DamageCalculator;
use super::hand::{Role, Source};
use super::portion::every_combination;
use super::summands::Summands;
use crate::distribution::Table;
use crate::{Error, Fraction, Result};

/// The chance of each way for the weapon's dice to fall: the amount of each type, and the blow then.
pub(crate) type AreaRolls = Vec<(Fraction, Vec<i64>, Blow)>;

/// The dice of an area, before they are rolled.
pub(crate) struct AreaDice {
    /// What each type comes to.
    pub tables: Vec<Table>,
    /// Where each of those goes among what is shown.
    places: Vec<usize>,
    shown: Vec<Option<Shown>>,
}

impl AreaDice {
    /// The blow once they have come to `amounts`.
    pub fn rolled(&self, blow: &Blow, amounts: &[i64]) -> Blow {
        let mut shown = self.shown.clone();
        for (&place, &rest) in self.places.iter().zip(amounts) {
            shown[place] = Some(Shown {
                rest,
                ..Shown::default()
            });
        }
        blow.with_shown(shown)
    }
}

impl DamageCalculator<'_> {
    pub fn roll_area(&mut self, blow: &Blow) -> Result<AreaRolls> {
        let dice = self.area_dice(blow)?;
        let with_blow = |(chance, amounts): (Fraction, Vec<i64>)| {
            let blow = dice.rolled(blow, &amounts);
            (chance, amounts, blow)
        };
        let all = every_combination(&Vec::from_iter(&dice.tables), self.meter)?;
        Ok(all.into_iter().map(with_blow).collect())
    }

    pub fn area_dice(&mut self, blow: &Blow) -> Result<AreaDice> {
        if !matches!(blow.second_roll, SecondRoll::None | SecondRoll::Made) {
            return Err(Error::data("the dice of an area cannot be rolled twice"));
        }
        let hand = self.hand(blow)?;
        let mut shown = blow.shown.clone();
        shown.resize(hand.groups.len(), None);
        // Each type's sum goes to the place of its first group.
        let mut sums: Vec<(Role, usize, Summands)> = Vec::new();
        for (place, group) in hand
            .groups
            .iter()
            .enumerate()
            .filter(|(_, group)| group.source == Source::Weapon)
        {
            let known = sums.iter().position(|(role, ..)| *role == group.role);
            let own = known.unwrap_or_else(|| {
                sums.push((group.role, place, Summands::default()));
                sums.len() - 1
            });
            let seen = shown[place].replace(Shown::default());
            sums[own].2.add(&self.rolled(group, seen.as_ref())?)?;
        }
        let table = |(.., sum): &(Role, usize, Summands)| self.tray.table(sum, self.meter);
        let tables = sums.iter().map(table).collect::<Result<Vec<_>>>()?;
        let places = sums.iter().map(|&(_, place, _)| place).collect();
        Ok(AreaDice {
            tables,
            places,
            shown,
        })
    }
}
