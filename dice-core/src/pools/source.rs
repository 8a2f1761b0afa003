//! Where a pool's faces come from, and in how many ways each face can turn up.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::UBig;

use super::joint::Joint;
use crate::Fraction;
use crate::distribution::{Table, any_truncated, bits_of_power};

/// Like dice, or one hand of a deal. Two sources are equal only if they are the same roll.
#[derive(Clone, Debug)]
pub(super) struct Source {
    /// Its address tells one throw or shuffle from another.
    pub stock: Arc<Stock>,
    /// Which hand of a shuffle this is.
    pub hand: usize,
    /// The most dice that it can have.
    pub count: u64,
    /// If it can have fewer: the table of its size and of those that vary with it, and its own part of that.
    pub sizes: Option<(Arc<Joint>, usize)>,
    /// Of all its dice together.
    pub truncated: Fraction,
    pub never_ends: Fraction,
}

#[derive(Debug)]
pub(super) enum Stock {
    Die(Table),
    /// The weight of a face is the number of such cards. If they have names, a face is a place among those.
    Cards(Table, Option<Arc<[String]>>),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.shares_stock(other) && self.hand == other.hand
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.stock), self.hand).hash(state);
    }
}

impl Source {
    pub fn dice(die: Table, count: u64) -> Self {
        Self {
            truncated: any_truncated(&die, count),
            ..Self::hand(Arc::new(Stock::Die(die)), 0, count)
        }
    }

    pub fn hand(stock: Arc<Stock>, hand: usize, count: u64) -> Self {
        Self {
            stock,
            hand,
            count,
            sizes: None,
            truncated: Fraction::ZERO,
            never_ends: Fraction::ZERO,
        }
    }

    pub fn faces(&self) -> &Table {
        let (Stock::Die(faces) | Stock::Cards(faces, _)) = &*self.stock;
        faces
    }

    pub fn names(&self) -> Option<&[String]> {
        if let Stock::Cards(_, names) = &*self.stock {
            names.as_deref()
        } else {
            None
        }
    }

    pub fn least(&self) -> u64 {
        let least = |(sizes, part): &(Arc<Joint>, usize)| {
            sizes.outcomes().map(|counts| counts[*part] as u64).min()
        };
        self.sizes.as_ref().and_then(least).unwrap_or(self.count)
    }

    pub fn is_dealt(&self) -> bool {
        matches!(*self.stock, Stock::Cards(..))
    }

    pub fn shares_stock(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stock, &other.stock)
    }

    /// No fewer than the bits of the number of ways that it can fall.
    pub fn bits(&self) -> u64 {
        let of_sizes = self
            .sizes
            .as_ref()
            .map_or(0, |(sizes, _)| bits_of_power(sizes.places.table.total(), 1));
        bits_of_power(self.faces().total(), self.count).saturating_add(of_sizes)
    }

    /// The ways in which `count` of them all fall among faces of this total weight. Earlier hands
    /// have `taken` some of those cards.
    pub fn ways_among(&self, weight: &UBig, taken: u64, count: u64) -> UBig {
        if !self.is_dealt() {
            return weight.pow(count as usize);
        }
        if *weight < UBig::from(taken + count) {
            return UBig::ZERO;
        }
        (0..count).fold(UBig::ONE, |ways, drawn| {
            ways * (weight - (taken + drawn)) / (drawn + 1)
        })
    }

    /// From the ways in which `showing` of the `left` show a face, those in which one more does.
    pub fn one_more(
        &self,
        ways: &UBig,
        weight: &UBig,
        taken: u64,
        left: u64,
        showing: u64,
    ) -> UBig {
        match self.is_dealt() {
            true => ways * (weight - (taken + showing)) / (showing + 1),
            false => ways * weight * (left - showing) / (showing + 1),
        }
    }
}
