//! Whether two of a weapon's dice show the same face, and what they then come to.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::blow::{Blow, SecondRoll, Shown};
use super::calculator::DamageCalculator;
use super::hand::Source;
use crate::distribution::Table;
use crate::limits::{Meter, product};
use crate::{Error, Fraction, Result};

/// The chance that the dice match or do not, with the blow as it then stands.
pub(crate) type Matches = Vec<(Fraction, bool, Blow)>;

/// By their sum, the weight of the ways for `count` dice all to differ.
fn all_different(die: &Table, count: u64, meter: &Meter) -> Result<BTreeMap<i64, UBig>> {
    if count > die.len() as u64 {
        return Ok(BTreeMap::new());
    }
    // By the number of faces chosen so far; each order of them is a way of its own.
    let mut chosen = vec![BTreeMap::from([(0, UBig::ONE)])];
    chosen.resize(count as usize + 1, BTreeMap::new());
    for (face, weight) in die.entries() {
        for size in (1..chosen.len()).rev() {
            let (fewer, own) = chosen.split_at_mut(size);
            meter.spend(product([fewer[size - 1].len() as u64 + 1, 200]))?;
            for (sum, ways) in &fewer[size - 1] {
                *own[0].entry(face.saturating_add(*sum)).or_default() += ways * &weight * size;
            }
        }
    }
    Ok(chosen.pop().unwrap_or_default())
}

impl DamageCalculator<'_> {
    pub fn matches(&mut self, blow: &Blow) -> Result<Matches> {
        let hand = self.hand(blow)?;
        let found = hand
            .groups
            .iter()
            .position(|group| group.source == Source::Weapon);
        let Some(place) = found else {
            return Ok(vec![(Fraction::ONE, false, blow.clone())]);
        };
        let group = &hand.groups[place];
        if !group.loose || !blow.shown.is_empty() || blow.second_roll != SecondRoll::None {
            return Err(Error::data(
                "`dice_match` needs a plain sum of dice that no rule can reroll",
            ));
        }
        let different = all_different(&group.die, group.count, self.meter)?;
        let all = group.die.repeat(group.count, self.meter)?;
        let total = group.die.total().pow(group.count as usize);
        let mut matching = Vec::new();
        for (sum, chance) in all.chances() {
            let ways = chance.times(&total) - different.get(&sum).unwrap_or(&UBig::ZERO);
            matching.extend((!ways.is_zero()).then_some((sum, ways)));
        }
        let mut ways = Vec::new();
        for (does_match, weights) in [(false, Vec::from_iter(different)), (true, matching)] {
            let chance = Fraction::ratio(
                weights.iter().map(|(_, ways)| ways).sum::<UBig>(),
                total.clone(),
            );
            if let Some(table) = Table::from_weights(weights) {
                let sum = self.tray.summands(&table, self.meter)?;
                let mut shown = vec![None; hand.groups.len()];
                shown[place] = Some(Shown {
                    hidden: Some(self.hidden.insert_full(sum).0),
                    ..Shown::default()
                });
                ways.push((chance, does_match, blow.with_shown(shown)));
            }
        }
        Ok(ways)
    }
}
