//! Looking at damage dice, as far as a choice could depend on them.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::blow::{Blow, SecondRoll, Shown, insert_sorted};
use super::calculator::{DamageCalculator, Hand};
use super::hand::{Group, Source};
use crate::distribution::Table;
use crate::limits::{Limit, Meter, product};
use crate::{Error, Fraction, Result};

/// Up to this many ways for the dice to fall are all told apart, which makes a plainer policy.
const MOST_PLAIN_VIEWS: u64 = 200;

/// How much of the dice the choices to come can use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sight {
    /// Extra dice and riders, besides the weapon's.
    pub all_dice: bool,
    /// Of each group, so many of the lowest dice one by one, and the sum of the rest.
    pub lowest: usize,
    pub hidden: Hidden,
}

/// Which dice may stay out of sight, since only their mean matters; see [`hidden`](super::hidden).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Hidden {
    #[default]
    None,
    /// The weapon's dice may yet be compared with a second roll.
    AllButWeapon,
    All,
}

/// A blow in each way that its dice can fall, with the chance of that.
pub(crate) type Looks = Vec<(Fraction, Blow)>;

/// What is seen of each of some groups, with its chance.
type Views = Vec<(Fraction, Vec<Option<Shown>>)>;

impl Sight {
    fn lowest_of(self, group: &Group) -> usize {
        if group.loose { self.lowest } else { 0 }
    }

    fn may_hide(self, group: &Group, blow: &Blow) -> bool {
        match self.hidden {
            Hidden::None => false,
            Hidden::AllButWeapon => group.source == Source::Other,
            Hidden::All => !group.awaits(blow.second_roll),
        }
    }

    fn takes_in(self, group: &Group) -> bool {
        group.source != Source::Other || (self.all_dice && group.die.len() > 1)
    }
}

impl<'a> DamageCalculator<'a> {
    /// Whether some dice within `sight` are yet to be seen.
    pub fn has_unseen_dice(&mut self, blow: &Blow, sight: Sight) -> Result<bool> {
        let is_unseen = |(index, group): (usize, &Group)| match blow.shown(index) {
            Some(shown) => shown.fresh > 0 || group.awaits(blow.second_roll),
            None => sight.takes_in(group),
        };
        Ok(self.hand(blow)?.groups.iter().enumerate().any(is_unseen))
    }

    /// The blow once every die within `sight` has been rolled, in each way that they can fall.
    pub fn look(&mut self, blow: &Blow, sight: Sight) -> Result<Looks> {
        let hand = self.hand(blow)?;
        let (twice, once): (Vec<_>, Vec<_>) =
            (0..hand.groups.len()).partition(|&place| hand.groups[place].awaits(blow.second_roll));
        let mut views = self.views(blow, &hand, &once, sight)?;
        let mut second_roll = blow.second_roll;
        if !twice.is_empty() {
            let first = self.views(blow, &hand, &twice, sight)?;
            let second = self.views(&blow.with_shown(Vec::new()), &hand, &twice, sight)?;
            views = together(&views, &better_of(first, second, self.meter)?, self.meter)?;
            second_roll = SecondRoll::Made;
        }
        let seen = |(chance, shown)| {
            (
                chance,
                Blow {
                    second_roll,
                    ..blow.with_shown(shown)
                },
            )
        };
        Ok(views.into_iter().map(seen).collect())
    }

    /// The ways that the groups at `places` can fall, given what the blow has shown of them.
    fn views(
        &mut self,
        blow: &Blow,
        hand: &Hand<'a>,
        places: &[usize],
        sight: Sight,
    ) -> Result<Views> {
        let in_sight = hand.groups.iter().filter(|group| sight.takes_in(group));
        let count = |group: &Group| count_views(group, sight.lowest_of(group));
        let is_crowded = in_sight.map(count).fold(1, u64::saturating_mul) > MOST_PLAIN_VIEWS;
        let mut views = vec![(Fraction::ONE, vec![None; hand.groups.len()])];
        for &place in places {
            let (group, seen) = (&hand.groups[place], blow.shown(place));
            if seen.is_none() && !sight.takes_in(group) {
                continue;
            }
            let lowest = sight.lowest_of(group);
            let may_hide = seen.is_none() && is_crowded && sight.may_hide(group, blow);
            let own = match self.rounding(blow, hand, place).filter(|_| may_hide) {
                Some(rounding) => self.roll_hidden(group, lowest, rounding)?,
                None => {
                    let mut start = seen.cloned().unwrap_or(Shown {
                        fresh: group.count,
                        ..Shown::default()
                    });
                    start.keep_lowest(lowest);
                    roll_fresh(&group.die, start, lowest, self.meter)?
                }
            };
            let in_place = |(shown, chance)| {
                let mut all = vec![None; hand.groups.len()];
                all[place] = Some(shown);
                (chance, all)
            };
            views = together(&views, &own.into_iter().map(in_place).collect(), self.meter)?;
        }
        Ok(views)
    }
}

/// About how many ways a group can be seen to fall.
fn count_views(group: &Group, lowest: usize) -> u64 {
    let (faces, apart) = (group.die.len() as u64, group.count.min(lowest as u64));
    let multisets = (1..=apart.min(20)).fold(1, |ways, die| product([ways, faces + die - 1]) / die);
    product([
        multisets,
        product([group.count - apart, faces - 1]).saturating_add(1),
    ])
}

/// The views of two sets of groups that have none in common.
fn together(a: &Views, b: &Views, meter: &Meter) -> Result<Views> {
    let count = product([a.len() as u64, b.len() as u64]);
    meter.limits().check(Limit::States, count)?;
    meter.spend(count * 500)?;
    let mut views = Vec::new();
    for (chance, shown) in a {
        for (other_chance, other) in b {
            let both = shown
                .iter()
                .zip(other)
                .map(|(a, b)| a.clone().or_else(|| b.clone()));
            views.push((chance * other_chance, both.collect()));
        }
    }
    Ok(views)
}

/// The view of the roll with the better total; on a tie, of the first.
fn better_of(first: Views, second: Views, meter: &Meter) -> Result<Views> {
    let total = |shown: &[Option<Shown>]| {
        shown
            .iter()
            .flatten()
            .map(Shown::total)
            .fold(0, i64::saturating_add)
    };
    let totals = |views: &Views| {
        let shares: Vec<_> = views
            .iter()
            .map(|(chance, shown)| (total(shown), chance.clone()))
            .collect();
        Table::from_shares(&shares)
    };
    let (first_totals, second_totals) = (totals(&first)?, totals(&second)?);
    let mut kept = BTreeMap::<_, Fraction>::new();
    for (views, rival, margin) in [(first, second_totals, 0), (second, first_totals, 1)] {
        meter.spend(product([views.len() as u64, 1000 + rival.size().limbs()]))?;
        for (chance, shown) in views {
            let wins = rival.at_most(total(&shown).saturating_sub(margin));
            if !wins.is_zero() {
                kept.entry(shown).or_default().increase(&(chance * wins));
            }
        }
    }
    Ok(kept
        .into_iter()
        .map(|(shown, chance)| (chance, shown))
        .collect())
}

/// Rolls the fresh dice of `start`, and tells the `lowest` dice apart.
fn roll_fresh(
    die: &Table,
    mut start: Shown,
    lowest: usize,
    meter: &Meter,
) -> Result<Vec<(Shown, Fraction)>> {
    let count = std::mem::take(&mut start.fresh);
    if lowest == 0 {
        let sum = die.repeat(count, meter)?.affine(1, start.rest, meter)?;
        meter.limits().check(Limit::States, sum.len() as u64)?;
        let shown = |rest| Shown {
            rest,
            hidden: start.hidden,
            ..Shown::default()
        };
        return Ok(sum
            .chances()
            .map(|(rest, chance)| (shown(rest), chance))
            .collect());
    }
    die.max()
        .max(-die.min())
        .checked_mul(count as i64)
        .ok_or_else(Error::overflow)?;
    let mut views = BTreeMap::from([(start, UBig::ONE)]);
    for rolled in 0..count {
        let work = product([views.len() as u64, die.len() as u64, 300]);
        meter.expect(product([work, count - rolled]))?;
        meter.spend(work)?;
        let mut next = BTreeMap::new();
        for (view, ways) in views {
            meter.limits().check(Limit::States, next.len() as u64)?;
            for (face, weight) in die.entries() {
                let mut view = view.clone();
                insert_sorted(&mut view.lowest, face);
                view.keep_lowest(lowest);
                *next.entry(view).or_default() += &ways * weight;
            }
        }
        views = next;
    }
    let total = die.total().pow(count as usize);
    Ok(views
        .into_iter()
        .map(|(view, ways)| (view, Fraction::ratio(ways, total.clone())))
        .collect())
}
