//! The ways to pick damage dice up and roll them again.

use super::blow::{Blow, Rerolls, Shown};
use super::calculator::{Counts, DamageCalculator, Gains, Hand};
use super::hand::Source;
use crate::{Fraction, Result};

/// One way to pick dice up.
pub(crate) struct Reroll {
    /// The face that each showed, and its greatest.
    pub dice: Vec<(i64, i64)>,
    pub shown: Vec<Option<Shown>>,
}

impl Rerolls {
    fn allow(self, hand: &Hand, counts: &[usize]) -> bool {
        let is_other = |&place: &usize| hand.groups[place].source == Source::Other;
        let others: usize = (0..counts.len())
            .filter(is_other)
            .map(|place| counts[place])
            .sum();
        others <= self.any as usize
            && counts.iter().sum::<usize>() <= self.any.saturating_add(self.weapon) as usize
    }
}

fn reroll(blow: &Blow, hand: &Hand, counts: &[usize]) -> Reroll {
    let mut reroll = Reroll {
        dice: Vec::new(),
        shown: blow.shown.clone(),
    };
    for ((shown, group), &count) in reroll.shown.iter_mut().zip(&hand.groups).zip(counts) {
        if let Some(shown) = shown {
            let faces = shown.lowest[..count].iter();
            reroll
                .dice
                .extend(faces.map(|&face| (face, group.die.max())));
            shown.pick_up(count);
        }
    }
    reroll
}

impl<'a> DamageCalculator<'a> {
    /// Each choice of how many of each group's lowest dice to reroll, the fewest first.
    pub fn rerolls(&mut self, blow: &Blow, allowed: Rerolls) -> Result<Vec<Reroll>> {
        let hand = self.hand(blow)?;
        let mut all = self.counts(blow, &hand, 0..hand.groups.len(), allowed)?;
        all.sort_by_key(|counts| counts.iter().sum::<usize>());
        Ok(all
            .iter()
            .map(|counts| reroll(blow, &hand, counts))
            .collect())
    }

    /// Picking up nothing, and the first of the [`rerolls`](Self::rerolls) that add most to the mean.
    pub fn best_rerolls(&mut self, blow: &Blow, allowed: Rerolls) -> Result<Vec<Reroll>> {
        let hand = self.hand(blow)?;
        let none = vec![0; hand.groups.len()];
        let mut ways = vec![(none.clone(), Fraction::ZERO)];
        for portion in 0..hand.portions.len() {
            let gains = self.gains(blow, &hand, portion, allowed)?;
            self.meter.spend(50 * (ways.len() * gains.len()) as u64)?;
            let mut both = Vec::new();
            for (counts, gain) in &ways {
                for (own, own_gain) in gains.iter() {
                    let counts: Counts = counts.iter().zip(own).map(|(a, b)| a + b).collect();
                    if allowed.allow(&hand, &counts) {
                        both.push((counts, gain + own_gain));
                    }
                }
            }
            ways = both;
        }
        let dice = |counts: &Counts| counts.iter().sum::<usize>();
        let best = ways
            .into_iter()
            .min_by(|(a, a_gain), (b, b_gain)| (b_gain, dice(a), a).cmp(&(a_gain, dice(b), b)));
        let best = best.map(|(counts, _)| counts).filter(|best| *best != none);
        let options = [none].into_iter().chain(best);
        Ok(options.map(|counts| reroll(blow, &hand, &counts)).collect())
    }

    /// The ways to pick up dice of the groups at `places`.
    fn counts(
        &self,
        blow: &Blow,
        hand: &Hand,
        places: impl Iterator<Item = usize>,
        allowed: Rerolls,
    ) -> Result<Vec<Counts>> {
        let mut all = vec![vec![0; hand.groups.len()]];
        for place in places {
            let most = blow.shown(place).map_or(0, |shown| shown.lowest.len());
            self.meter.spend(500 * (all.len() * (most + 1)) as u64)?;
            let with_each_count = |counts: &Counts| {
                let mut counts = counts.clone();
                (0..=most).map(move |count| {
                    counts[place] = count;
                    counts.clone()
                })
            };
            all = all
                .iter()
                .flat_map(with_each_count)
                .filter(|counts| allowed.allow(hand, counts))
                .collect();
        }
        Ok(all)
    }

    /// Leaves out each way that gains no more than a part of it does.
    fn gains(
        &mut self,
        blow: &Blow,
        hand: &Hand<'a>,
        portion: usize,
        allowed: Rerolls,
    ) -> Result<Gains> {
        let key = (hand.key(blow, portion), allowed);
        if let Some(known) = self.known_gains.get(&key) {
            return Ok(known.clone());
        }
        let before = self.damage_of_portion(blow, hand, key.0.clone())?;
        let before = self.tray.mean(&before);
        let mut gains: Vec<(Counts, Fraction)> = Vec::new();
        for counts in self.counts(blow, hand, hand.portions[portion].iter().copied(), allowed)? {
            let after = blow.with_shown(reroll(blow, hand, &counts).shown);
            let after = self.damage_of_portion(&after, hand, hand.key(&after, portion))?;
            let gain = self.tray.mean(&after) - &before;
            let is_as_good = |(fewer, its_gain): &(Counts, Fraction)| {
                fewer.iter().zip(&counts).all(|(a, b)| a <= b) && *its_gain >= gain
            };
            if !gains.iter().any(is_as_good) {
                gains.push((counts, gain));
            }
        }
        Ok(self.known_gains.entry(key).or_insert(gains.into()).clone())
    }
}
