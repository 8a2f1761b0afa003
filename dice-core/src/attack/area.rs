//! The one damage roll of an area.

use super::blow::{Blow, SecondRoll, Shown};
use super::calculator::DamageCalculator;
use super::hand::{Role, Source};
use super::portion::every_combination;
use super::summands::Summands;
use crate::{Error, Fraction, Result};

/// The chance of each way for the weapon's dice to fall: the amount of each type, and the blow then.
pub(crate) type AreaRolls = Vec<(Fraction, Vec<i64>, Blow)>;

impl DamageCalculator<'_> {
    pub fn roll_area(&mut self, blow: &Blow) -> Result<AreaRolls> {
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
        let with_blow = |(chance, amounts): (Fraction, Vec<i64>)| {
            let mut shown = shown.clone();
            for (&(_, place, _), &rest) in sums.iter().zip(&amounts) {
                shown[place] = Some(Shown {
                    rest,
                    ..Shown::default()
                });
            }
            (chance, amounts, blow.with_shown(shown))
        };
        Ok(every_combination(&Vec::from_iter(&tables), self.meter)?
            .into_iter()
            .map(with_blow)
            .collect())
    }
}
