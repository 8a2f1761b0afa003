//! Chance on its way through a fight, with the damage that it has dealt.
//!
//! Most steps only multiply a chance or add a blow, so a [`Term`] shares its table with others and
//! writes down the dice that are still to be added. Where terms meet, the dice that all of them
//! lack stay pending, and the others are added by Horner's rule: once for the sum, not once a term.

use std::rc::{Rc, Weak};

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use rustc_hash::FxHashMap;

use super::round_graph::RoundGraph;
use crate::attack::Summands;
use crate::data::Numbered;
use crate::distribution::{Table, bits_of_power, width_of};
use crate::fraction::{lcm, reducing_work};
use crate::limits::{Meter, product};
use crate::rules::Point;
use crate::{Fraction, Result};

/// Weights by the damage dealt, over a denominator.
pub(crate) struct Heap {
    /// In the order that they were made, from 1.
    number: usize,
    pub table: Table,
    pub denominator: UBig,
}

/// A weight, times a heap, plus dice that have yet to be added to it.
#[derive(Clone)]
pub(crate) struct Term {
    pub point: Point,
    pub weight: UBig,
    /// `None` for nothing dealt.
    pub heap: Option<Rc<Heap>>,
    /// A place in the mixer's sums; 0 for nothing.
    pub(super) pending: usize,
}

impl Term {
    pub(super) fn certain(point: Point) -> Self {
        Self {
            point,
            weight: UBig::ONE,
            heap: None,
            pending: 0,
        }
    }

    fn key(&self) -> (Point, usize, usize) {
        (
            self.point,
            self.heap.as_ref().map_or(0, |heap| heap.number),
            self.pending,
        )
    }

    /// The heap's table; its weights over the heap's denominator.
    pub fn table(&self) -> Table {
        self.heap
            .as_ref()
            .map_or_else(|| Table::constant(0), |heap| heap.table.clone())
    }
}

/// Sorts terms by point, and adds up those that differ only in weight.
pub(super) fn tidy(terms: &mut Vec<Term>) {
    terms.sort_by_key(Term::key);
    terms.dedup_by(|term, kept| {
        let is_like = term.key() == kept.key();
        if is_like {
            kept.weight += &term.weight;
        }
        is_like
    });
}

/// The weight of some terms, whatever they have dealt.
pub(super) fn total(terms: &[Term]) -> Fraction {
    let (mut plain, mut by_denominator) = (UBig::ZERO, FxHashMap::<&UBig, UBig>::default());
    for term in terms {
        match &term.heap {
            None => plain += &term.weight,
            Some(heap) => {
                *by_denominator.entry(&heap.denominator).or_default() +=
                    &term.weight * heap.table.total()
            }
        }
    }
    let parts = by_denominator
        .into_iter()
        .map(|(denominator, weight)| Fraction::ratio(weight, denominator.clone()));
    parts.sum::<Fraction>() + Fraction::ratio(plain, 1u8)
}

/// A table that is to be multiplied by a factor, and to have some dice added.
struct Part {
    factor: UBig,
    table: Table,
    /// The next one last.
    dice: Vec<(usize, u64)>,
}

/// Does the arithmetic of terms.
pub(super) struct Mixer<'a> {
    round_graph: &'a RoundGraph,
    meter: &'a Meter<'a>,
    /// Damage beyond this counts as just this.
    cap: i64,
    sums: Numbered<Summands>,
    with_damage: FxHashMap<(usize, usize), usize>,
    /// The heaps that may still be in use, with their bytes.
    heaps: Vec<(Weak<Heap>, u64)>,
    made: usize,
    pub bytes: u64,
}

impl<'a> Mixer<'a> {
    pub fn new(round_graph: &'a RoundGraph, cap: i64, meter: &'a Meter<'a>) -> Self {
        Self {
            round_graph,
            meter,
            cap,
            sums: Numbered::from_iter([Summands::default()]),
            with_damage: FxHashMap::default(),
            heaps: Vec::new(),
            made: 0,
            bytes: 0,
        }
    }

    /// What is pending once one of the round_graph's damages has joined it.
    pub fn deal(&mut self, pending: usize, damage: usize) -> Result<usize> {
        if let Some(&known) = self.with_damage.get(&(pending, damage)) {
            return Ok(known);
        }
        self.meter.spend(500)?;
        let mut sum = Summands {
            truncated: Fraction::ZERO,
            ..self.round_graph.damages[damage].clone()
        };
        sum.add(&self.sums[pending])?;
        let sum = self.sums.insert_full(sum).0;
        self.with_damage.insert((pending, damage), sum);
        Ok(sum)
    }

    /// The least and the most that some terms can have dealt.
    pub fn bounds(&self, terms: &[Term]) -> Result<(i64, i64)> {
        let (mut least, mut most) = (i64::MAX, 0);
        for term in terms {
            let (low, high) = term
                .heap
                .as_ref()
                .map_or((0, 0), |heap| (heap.table.min(), heap.table.max()));
            let pending = &self.sums[term.pending];
            least = least.min(low.saturating_add(pending.fixed));
            most = most.max(high.saturating_add(self.round_graph.tray.max(pending)?));
        }
        Ok((least, most))
    }

    /// The sum of terms as one, with all that they have in common still pending.
    pub fn collapse(&mut self, terms: &[Term]) -> Result<Term> {
        let mut common = self.sums[terms[0].pending].clone();
        for pending in terms.iter().map(|term| &self.sums[term.pending]) {
            common.fixed = common.fixed.min(pending.fixed);
            common
                .dice
                .iter_mut()
                .for_each(|(die, count)| *count = pending.count(*die).min(*count));
        }
        common.dice.retain(|&(_, count)| count > 0);
        self.sum(terms, common)
    }

    /// The sum of terms as one, with nothing pending.
    pub fn settle(&mut self, terms: &[Term]) -> Result<Term> {
        let most = self.bounds(terms)?.1;
        let (common, term) = match terms {
            [only] => (only.pending, only.clone()),
            _ => self.collapse(terms).map(|term| (term.pending, term))?,
        };
        match common == 0 && most <= self.cap {
            true => Ok(term),
            false => self.sum(&[term], Summands::default()),
        }
    }

    fn sum(&mut self, terms: &[Term], common: Summands) -> Result<Term> {
        let (mut parts, mut denominators) = (Vec::new(), Vec::new());
        for term in terms {
            self.meter
                .spend(1000 + reducing_work(width_of(&term.weight) as u64))?;
            let pending = &self.sums[term.pending];
            let lacking = pending
                .dice
                .iter()
                .rev()
                .map(|&(die, count)| (die, count - common.count(die)));
            let dice: Vec<_> = lacking.filter(|&(_, count)| count > 0).collect();
            // The table will have a weight as long as the denominator for each die, at the least.
            for &(die, count) in &dice {
                let bits = bits_of_power(self.round_graph.tray.die(die).total(), count);
                self.meter.check_memory(product([bits / 16, count]))?;
            }
            let totals = dice
                .iter()
                .map(|&(die, count)| self.round_graph.tray.die(die).total().pow(count as usize));
            let denominator = totals.product::<UBig>()
                * term
                    .heap
                    .as_ref()
                    .map_or(&UBig::ONE, |heap| &heap.denominator);
            let shared = (&term.weight).gcd(&denominator);
            let table = term
                .table()
                .shifted(pending.fixed - common.fixed, self.meter)?;
            parts.push(Part {
                factor: &term.weight / &shared,
                table,
                dice,
            });
            denominators.push(denominator / shared);
        }
        let denominator = denominators
            .iter()
            .fold(UBig::ONE, |all, own| lcm(&all, own));
        for (part, own) in parts.iter_mut().zip(denominators) {
            part.factor *= &denominator / own;
        }
        let weight = parts
            .iter()
            .fold(parts[0].factor.clone(), |all, part| all.gcd(&part.factor));
        parts.iter_mut().for_each(|part| part.factor /= &weight);
        let cap = self.cap.saturating_sub(common.fixed).max(0);
        let table = self.horner(parts, cap)?;
        let (point, pending) = (terms[0].point, self.sums.insert_full(common).0);
        Ok(Term {
            point,
            weight,
            heap: Some(self.heap(table, denominator)?),
            pending,
        })
    }

    fn horner(&self, mut parts: Vec<Part>, cap: i64) -> Result<Table> {
        // Parts that lack the same die next come together, those that lack most of it first.
        parts.sort_by_key(|part| part.dice.last().copied());
        let mut sums = Vec::new();
        while let Some(&(die, mut lacking)) = parts.last().and_then(|part| part.dice.last()) {
            let mut sum: Option<Table> = None;
            while lacking > 0 {
                let first = parts.partition_point(|part| part.dice.last() < Some(&(die, lacking)));
                let mut like = parts.split_off(first);
                like.iter_mut()
                    .for_each(|part| part.dice.truncate(part.dice.len() - 1));
                like.extend(sum.map(|table| Part {
                    factor: UBig::ONE,
                    table,
                    dice: Vec::new(),
                }));
                let next = parts
                    .last()
                    .and_then(|part| part.dice.last())
                    .filter(|next| next.0 == die);
                let fewer = next.map_or(0, |next| next.1);
                let table = self.horner(like, cap)?.with_dice(
                    self.round_graph.tray.die(die),
                    lacking - fewer,
                    self.meter,
                )?;
                (sum, lacking) = (Some(table.capped(cap, self.meter)?), fewer);
            }
            sums.extend(sum.map(|table| (UBig::ONE, table)));
        }
        sums.extend(parts.into_iter().map(|part| (part.factor, part.table)));
        Table::weighted_sum(&sums, self.meter)?.capped(cap, self.meter)
    }

    /// A term with nothing pending, in parts by what `class` makes of the damage dealt.
    pub fn partition(
        &mut self,
        term: &Term,
        class: impl FnMut(i64) -> usize,
    ) -> Result<Vec<(usize, Term)>> {
        let denominator = term
            .heap
            .as_ref()
            .map_or(UBig::ONE, |heap| heap.denominator.clone());
        let mut parts = Vec::new();
        for (class, table) in term.table().partition(class, self.meter)? {
            let heap = Some(self.heap(table, denominator.clone())?);
            parts.push((
                class,
                Term {
                    heap,
                    ..term.clone()
                },
            ));
        }
        Ok(parts)
    }

    fn heap(&mut self, table: Table, denominator: UBig) -> Result<Rc<Heap>> {
        self.made += 1;
        let bytes = table.size().bytes() + 200;
        let heap = Rc::new(Heap {
            number: self.made,
            table,
            denominator,
        });
        self.heaps.push((Rc::downgrade(&heap), bytes));
        self.bytes += bytes;
        if self.made.is_multiple_of(1 << 14) || self.meter.check_memory(self.bytes).is_err() {
            self.forget_dropped();
            self.meter.check_memory(self.bytes)?;
        }
        Ok(heap)
    }

    pub fn forget_dropped(&mut self) {
        self.heaps.retain(|(heap, _)| heap.strong_count() > 0);
        self.bytes = self.heaps.iter().map(|(_, bytes)| bytes).sum();
    }
}
