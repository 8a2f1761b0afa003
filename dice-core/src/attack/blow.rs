//! The damage of one attack as the rules have edited it, and what has been seen of its dice.

use super::Outcome;
use crate::Fraction;
use crate::data::Places;

/// What has been seen of a group of like dice.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shown {
    /// The lowest dice, ascending, as many as could be rerolled.
    pub lowest: Vec<i64>,
    /// The sum of the others.
    pub rest: i64,
    /// Dice that are being rolled again.
    pub fresh: u64,
    /// The dice that no choice needs to see, as a number of the calculator's; see [`hidden`](super::hidden).
    pub hidden: Option<usize>,
}

impl Shown {
    /// The sum of the dice that can be seen.
    pub fn total(&self) -> i64 {
        self.rest + self.lowest.iter().sum::<i64>()
    }

    /// Picks up the `count` lowest dice; the others stand.
    pub fn pick_up(&mut self, count: usize) {
        self.lowest.drain(..count);
        self.fresh += count as u64;
    }

    /// Stops telling apart all but the `count` lowest dice.
    pub fn keep_lowest(&mut self, count: usize) {
        let others = self.lowest.drain(count.min(self.lowest.len())..);
        self.rest += others.sum::<i64>();
    }
}

/// How many dice may be rolled again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rerolls {
    pub weapon: u32,
    pub any: u32,
}

/// Damage that a blow has besides the weapon's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Part {
    pub damage: usize,
    /// Whether the outcome doubles, halves or cancels it.
    pub scaled: bool,
}

/// Rolling the weapon's dice twice, for the better total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SecondRoll {
    #[default]
    None,
    WithoutCritDice,
    WithCritDice,
    /// It has been made, and there is no third.
    Made,
}

/// The damage of one attack, before it is dealt. Numbers are places in the calculator's lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Blow {
    pub weapon: usize,
    pub target: usize,
    /// What an area's dice came to on an earlier target, for each type in order.
    pub area_roll: Option<Vec<i64>>,
    /// Damage types that the target resists besides its own.
    pub resisted: Vec<String>,
    pub is_halved: bool,
    /// Whether it is of a nonmagical attack, which some creatures resist.
    pub is_nonmagical: bool,
    /// Whether a crit doubles its numbers too, as some tables rule.
    pub crit_doubles_flat: bool,
    /// In listed order, which is the order that reduction goes by.
    pub parts: Vec<Part>,
    /// Parts that came after dice were shown, and must leave those in their places.
    pub late_parts: Vec<Part>,
    pub edits: Places,
    /// Single weapon dice that a crit does not double.
    pub weapon_dice: u32,
    /// A top face on a weapon die adds another, up to this many in all.
    pub explosions: u32,
    /// Damage types whose resistance is ignored.
    pub pierced: Vec<String>,
    /// Replaces the outcome's share of the damage.
    pub share: Option<Fraction>,
    pub doubles_dice: bool,
    /// Neither a penalty nor halving takes damage below 1, as in Pathfinder.
    pub at_least_one: bool,
    /// Not even splash damage is dealt.
    pub is_critical_miss: bool,
    /// It waits for the next blow.
    pub is_held: bool,
    /// A blow that was held, and meets the defences together with this one.
    pub earlier: Option<Box<Blow>>,
    pub second_roll: SecondRoll,
    /// Keeps a crit's dice in groups of their own, for a second roll that leaves them out.
    pub crit_dice_apart: bool,
    /// By group of dice; empty until they are looked at.
    pub shown: Vec<Option<Shown>>,
}

/// Keeps a list sorted, so that rules used in any order give equal blows.
pub(crate) fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    list.insert(list.partition_point(|other| *other <= item), item);
}

impl Blow {
    /// Damage that is dealt as written.
    pub fn plain(damage: usize, target: usize) -> Self {
        Self {
            weapon: damage,
            target,
            share: Some(Fraction::ONE),
            ..Self::default()
        }
    }

    pub fn add(&mut self, damage: usize, scaled: bool) {
        let parts = if self.shown.is_empty() {
            &mut self.parts
        } else {
            &mut self.late_parts
        };
        insert_sorted(parts, Part { damage, scaled });
    }

    pub fn roll_twice(&mut self, with_crit_dice: bool) {
        let wanted = if with_crit_dice {
            SecondRoll::WithCritDice
        } else {
            SecondRoll::WithoutCritDice
        };
        self.second_roll = self.second_roll.max(wanted);
        self.crit_dice_apart |= !with_crit_dice;
    }

    /// Fixes what the outcome does to the damage. `on_save` is the share that a success leaves.
    pub fn settle(&mut self, outcome: Outcome, degrees: bool, on_save: &Fraction) {
        self.doubles_dice = outcome == Outcome::Crit && !degrees;
        self.at_least_one = degrees;
        self.is_critical_miss = matches!(outcome, Outcome::CriticalMiss | Outcome::CriticalSuccess);
        self.share.get_or_insert_with(|| match outcome {
            Outcome::CriticalMiss | Outcome::Miss | Outcome::CriticalSuccess => Fraction::ZERO,
            Outcome::Success => on_save.clone(),
            Outcome::Crit | Outcome::CriticalFailure if degrees => Fraction::from(2),
            _ => Fraction::ONE,
        });
    }

    /// Whether the weapon's dice are rolled at all.
    pub fn lands(&self) -> bool {
        self.share.as_ref().is_some_and(|share| !share.is_zero())
    }

    /// The weapon's damage, and then each other part.
    pub fn all_parts(&self) -> impl Iterator<Item = Part> {
        let weapon = Part {
            damage: self.weapon,
            scaled: true,
        };
        [weapon]
            .into_iter()
            .chain(self.parts.iter().chain(&self.late_parts).copied())
    }

    /// The same blow, with other dice on the table.
    pub fn with_shown(&self, shown: Vec<Option<Shown>>) -> Self {
        Self {
            parts: self.parts.clone(),
            late_parts: self.late_parts.clone(),
            edits: self.edits.clone(),
            pierced: self.pierced.clone(),
            share: self.share.clone(),
            area_roll: self.area_roll.clone(),
            resisted: self.resisted.clone(),
            earlier: self.earlier.clone(),
            shown,
            ..*self
        }
    }

    /// Without what only a reroll would need to know, so that like blows are equal.
    pub fn as_dealt(&self) -> Self {
        let mut blow = self.clone();
        for shown in blow.shown.iter_mut().flatten() {
            shown.keep_lowest(0);
        }
        blow
    }

    /// Whether some dice are kept out of sight.
    pub fn has_hidden_dice(&self) -> bool {
        self.shown
            .iter()
            .flatten()
            .any(|shown| shown.hidden.is_some())
    }

    /// What has been seen of a group.
    pub fn shown(&self, group: usize) -> Option<&Shown> {
        self.shown.get(group)?.as_ref()
    }
}
