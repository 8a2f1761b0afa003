//! Counters as axes.
//!
//! A counter that lasts from turn to turn, such as a spell slot, would multiply the states by its
//! values. So it is kept out of the state. The machine only writes down what it would do to it, as
//! [`Op`]s, and the solver applies those to every [`Point`] that can come up.

use std::ops::RangeInclusive;

use super::count::Count;
use crate::rules::{Counter, Decider, Model, Rule, Window};

/// The value of every axis, packed.
pub(crate) type Point = u64;

/// Each rule that needs no choice and reads an axis may double the states of its window.
const MOST_TESTS_IN_A_WINDOW: usize = 4;

/// Something that is done to a counter, or asked of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Require(usize, RangeInclusive<u32>),
    /// Needs the amount to be there.
    Pay(usize, u32),
    /// With whether it is the attacker's own turn, as in the next.
    Set(usize, u32, bool),
    Add(usize, i32, bool),
    /// Takes this much off hit points, or all that are left.
    Wound(usize, u32),
    /// Sets it, unless it is higher.
    Raise(usize, u32),
    EndTurn(usize, bool),
    /// Needs these to fail.
    Unless(Vec<Op>),
}

impl Op {
    pub(super) fn counter(&self) -> Option<usize> {
        match *self {
            Self::Require(counter, _)
            | Self::Pay(counter, _)
            | Self::Set(counter, ..)
            | Self::Add(counter, ..)
            | Self::Raise(counter, _)
            | Self::Wound(counter, _)
            | Self::EndTurn(counter, _) => Some(counter),
            Self::Unless(_) => None,
        }
    }

    /// `None` if the count does not meet its needs.
    pub(super) fn applied(&self, mut count: Count, counter: &Counter) -> Option<Count> {
        match *self {
            Self::Require(_, ref values) if !values.contains(&count.value) => return None,
            Self::Pay(_, amount) if count.value < amount => return None,
            Self::Pay(_, amount) => count.pay(amount, counter),
            Self::Set(_, value, on_own_turn) => count.set(value, counter, on_own_turn),
            Self::Add(_, amount, on_own_turn) => count.set(
                count.value.saturating_add_signed(amount),
                counter,
                on_own_turn,
            ),
            Self::Raise(_, value) => count.value = count.value.max(value),
            Self::Wound(_, amount) => count.value = count.value.saturating_sub(amount),
            Self::EndTurn(_, is_own_turn) => count.end_turn(counter, is_own_turn),
            Self::Require(..) | Self::Unless(_) => {}
        }
        Some(count)
    }
}

/// The ops in one order of all that come to the same.
pub(crate) fn normalised(ops: &[Op]) -> Vec<Op> {
    let mut ops = ops.to_vec();
    ops.sort_by_key(Op::counter);
    ops.dedup_by(|later, earlier| match (later, earlier) {
        (Op::Pay(counter, more), Op::Pay(same, amount)) if counter == same => {
            *amount = amount.saturating_add(*more);
            true
        }
        _ => false,
    });
    ops
}

/// The bits of a point that hold one counter.
#[derive(Clone, Debug)]
struct Field {
    counter: Counter,
    offset: u32,
    timer_bits: u32,
    mask: u64,
}

impl Field {
    fn read(&self, point: Point) -> Count {
        let bits = point >> self.offset & self.mask;
        Count {
            value: (bits >> self.timer_bits) as u32,
            timer: (bits & ((1 << self.timer_bits) - 1)) as u16,
        }
    }

    fn write(&self, point: Point, count: Count) -> Point {
        let bits = u64::from(count.value) << self.timer_bits | u64::from(count.timer);
        point & !(self.mask << self.offset) | bits << self.offset
    }
}

/// By counter, its field if it is an axis.
#[derive(Clone, Debug)]
pub(crate) struct Axes(Vec<Option<Field>>);

impl Axes {
    /// Every counter is a part of the state.
    pub fn none(model: &Model) -> Self {
        Self(vec![None; model.counters.len()])
    }

    pub fn new(model: &Model) -> Self {
        let (mut axes, mut offset) = (Self::none(model), 0);
        for (index, (_, counter)) in model.counters.iter().enumerate() {
            let timer_bits = u16::BITS - counter.longest_timer().leading_zeros();
            let bits = timer_bits + counter.most.max(counter.start).max(1).ilog2() + 1;
            if offset + bits <= Point::BITS && suits_an_axis(model, index) {
                let (counter, mask) = (counter.clone(), (1 << bits) - 1);
                axes.0[index] = Some(Field {
                    counter,
                    offset,
                    timer_bits,
                    mask,
                });
                offset += bits;
            }
        }
        axes
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn has(&self, counter: usize) -> bool {
        self.0[counter].is_some()
    }

    /// Where every axis starts.
    pub fn origin(&self) -> Point {
        let fields = self.0.iter().flatten();
        fields.fold(0, |point, field| {
            field.write(point, Count::at_start(&field.counter))
        })
    }

    /// `None` if the counter is no axis.
    pub fn value(&self, point: Point, counter: usize) -> Option<u32> {
        Some(self.0[counter].as_ref()?.read(point).value)
    }

    /// Where `ops` take a point; `None` if it does not meet their needs.
    pub fn shifted(&self, mut point: Point, ops: &[Op]) -> Option<Point> {
        for op in ops {
            if let Op::Unless(needs) = op
                && self.shifted(point, needs).is_some()
            {
                return None;
            }
            if let Some(field) = op.counter().and_then(|counter| self.0[counter].as_ref()) {
                point = field.write(point, op.applied(field.read(point), &field.counter)?);
            }
        }
        Some(point)
    }
}

fn suits_an_axis(model: &Model, index: usize) -> bool {
    if (0..model.targets.len()).any(|target| model.hp_of(target) == Some(index)) {
        return true;
    }
    let counter = &model.counters[index].1;
    let reads = |rule: &&Rule| rule.reads().any(|read| read == index);
    let is_paid = |rule: &Rule| rule.pays(index);
    let changes = |rule: &Rule| {
        rule.writes().any(|written| written == index) || (counter.start > 0 && is_paid(rule))
    };
    let lasts = |counter: usize| model.counters[counter].1.lasts();
    // The machine cannot see an axis run out, so none may be all that ends a turn.
    let could_go_on = |rule: &Rule| {
        (rule.window == Window::Action || rule.grants_attacks())
            && rule.cost.iter().all(|&(paid, _)| lasts(paid))
    };
    let is_crowded = |rule: &Rule| {
        let is_test = |other: &&Rule| {
            other.window == rule.window
                && other.decider != Decider::Solver
                && other.guard.target.is_none_or(|target| target == 0)
                && (!other.is_internal || other.window.is_in_attack())
                && other.reads().any(lasts)
        };
        rule.decider != Decider::Solver
            && model.rules.iter().filter(is_test).count() > MOST_TESTS_IN_A_WINDOW
    };
    let mut readers = model.rules.iter().filter(reads);
    counter.lasts()
        && model.rules.iter().any(changes)
        && !readers.any(|rule| could_go_on(rule) || is_crowded(rule))
}
