//! The walk over the faces, which every measure of a pool goes through.
//!
//! For each face, choose how many of the dice not yet placed show it. A position is the dice left of
//! each source and a state of the measure. Equal positions merge, so the work is polynomial where
//! listing rolls is exponential.
//!
//! The moves depend only on the dice left, and the next state only on the state and the counts. So
//! each is worked out once a face, and the innermost loop reads two arrays and adds one product.

use std::hash::Hash;
use std::ops::Range;

use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::moves::{Counts, Move, Moves, Setting, Stocks};
use super::plan::Plan;
use super::varying::starting_sizes;
use crate::data::Numbered;
use crate::distribution::Weights;
use crate::limits::{Limit, Meter, product};
use crate::{Error, Result};

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// What a walk carries from face to face.
pub(super) trait Walker {
    type State: Clone + Eq + Hash;
    type Error: From<Error>;

    /// The work of one step.
    fn work(&self) -> u64;
    /// The bytes of one state.
    fn bytes(&self) -> u64;
    /// `None` drops the path.
    fn step(
        &mut self,
        state: &Self::State,
        face: i64,
        inputs: &[u64],
    ) -> Result<Option<Self::State>, Self::Error>;
    /// Whether no later face matters.
    fn is_settled(&self, state: &Self::State) -> bool;
}

const UNKNOWN: u32 = u32::MAX;
const DROPPED: u32 = u32::MAX - 1;
const MOVE_WORK: u64 = 100;
/// A position costs far less than a solver's state, so this many count as one against that limit.
const POSITIONS_A_STATE: u64 = 10;

/// The positions between two faces.
struct Layer<S> {
    states: Numbered<S>,
    /// The dice left, and the positions that have them.
    groups: Vec<(Counts, Range<usize>)>,
    /// By position.
    state_of: Vec<u32>,
    weights: Weights,
}

struct Walk<'a, W: Walker> {
    walker: &'a mut W,
    stocks: Stocks<'a>,
    width: u64,
    ended: Map<W::State, UBig>,
    meter: &'a Meter<'a>,
}

/// The weight of each state that the walk can end in.
pub(super) fn walk<W: Walker>(
    plan: &Plan,
    starts: Vec<W::State>,
    walker: &mut W,
    meter: &Meter,
) -> Result<Map<W::State, UBig>, W::Error> {
    let sum = |of: fn(&_) -> u64| plan.sources.iter().map(of).fold(0, u64::saturating_add);
    let (bits, faces) = (
        sum(|source| source.bits()),
        sum(|source| source.faces().len() as u64),
    );
    let width = bits.div_ceil(64).max(1);
    meter.check_memory(product([faces, 64]).saturating_add(bits))?;
    meter.expect(product([faces, MOVE_WORK + product([width, width])]))?;

    let stocks = Stocks::new(plan);
    let mut faces_left = stocks.ahead.iter().map(Vec::len).max().unwrap_or(0) as u64;
    let (sizes, each) = (starting_sizes(&plan.sources, meter)?, starts.len());
    let weights = Vec::from_iter(
        sizes
            .iter()
            .flat_map(|(_, weight)| vec![weight.clone(); each]),
    );
    let mut layer = Layer {
        state_of: sizes.iter().flat_map(|_| 0..each as u32).collect(),
        groups: sizes
            .into_iter()
            .enumerate()
            .map(|(group, (counts, _))| (counts, group * each..(group + 1) * each))
            .collect(),
        weights: Weights::from_values(&weights, width as usize),
        states: Numbered::from_iter(starts),
    };
    let mut walk = Walk {
        walker,
        stocks,
        width,
        ended: Map::default(),
        meter,
    };
    let (mut setting, mut moves) = (Setting::default(), Moves::default());
    while !layer.groups.is_empty()
        && let Some(face) = walk.stocks.next_face()
    {
        faces_left = faces_left.saturating_sub(1);
        walk.foresee(&layer, faces_left)?;
        let now = walk
            .stocks
            .setting(layer.groups.iter().map(|(left, _)| left));
        if now != setting {
            (setting, moves) = (now, walk.moves(&layer)?);
        }
        layer = walk.next_layer(&layer, face, &moves)?;
    }
    for (position, &state) in layer.state_of.iter().enumerate() {
        walk.end(&layer.states[state as usize], layer.weights.get(position));
    }
    Ok(walk.ended)
}

impl<W: Walker> Walk<'_, W> {
    fn product_work(&self) -> u64 {
        4 + product([self.width, 4 + self.width / 4])
    }

    fn end(&mut self, state: &W::State, weight: UBig) {
        *self.ended.entry(state.clone()).or_default() += weight;
    }

    fn move_work(&self) -> u64 {
        MOVE_WORK + 20 * (self.width + self.stocks.ahead.len() as u64)
    }

    fn foresee(&self, layer: &Layer<W::State>, faces_left: u64) -> Result<()> {
        let (mut count, mut products) = (0u64, 0u64);
        for (left, positions) in &layer.groups {
            let own = self.stocks.count_moves(left);
            count = count.saturating_add(own);
            products = products.saturating_add(product([own, positions.len() as u64]));
        }
        // Later faces seldom take less, so a job far past the limit is refused before it gets there.
        let adding = product([products, self.product_work(), 1 + faces_left / 4]);
        self.meter
            .expect(product([count, self.move_work()]).saturating_add(adding))?;
        self.meter.check_memory(product([count, self.move_work()]))
    }

    fn moves(&self, layer: &Layer<W::State>) -> Result<Moves> {
        let mut moves = Moves::default();
        for (group, (left, _)) in layer.groups.iter().enumerate() {
            self.meter
                .spend(product([self.stocks.count_moves(left), self.move_work()]))?;
            self.stocks.add_moves(group, left, &mut moves);
        }
        Ok(moves)
    }

    fn next_layer(
        &mut self,
        layer: &Layer<W::State>,
        face: i64,
        moves: &Moves,
    ) -> Result<Layer<W::State>, W::Error> {
        let known = layer.states.len();
        let table_bytes = product([known as u64, moves.inputs.len() as u64, 4]);
        self.meter.check_memory(table_bytes)?;
        self.meter.spend(table_bytes / 8)?;
        let mut after = vec![UNKNOWN; known * moves.inputs.len()];
        let mut next = Layer {
            states: Numbered::default(),
            groups: Vec::new(),
            state_of: Vec::new(),
            weights: Weights::zeros(0, self.width as usize),
        };
        // By next state: its latest position, and whether it is settled.
        let (mut position_of, mut is_settled) = (Vec::<usize>::new(), Vec::new());
        for (left, moves_here) in &moves.leaving {
            let first = next.state_of.len();
            let mut products = 0;
            for &Move {
                group,
                inputs,
                ref ways,
            } in moves_here
            {
                let ways = &moves.limbs[ways.clone()];
                let positions = layer.groups[group].1.clone();
                let (after, mut steps) = (&mut after[inputs * known..][..known], 0);
                for from in positions.clone() {
                    let state = layer.state_of[from] as usize;
                    if after[state] == UNKNOWN {
                        steps += 1;
                        let stepped =
                            self.walker
                                .step(&layer.states[state], face, &moves.inputs[inputs])?;
                        after[state] =
                            stepped.map_or(DROPPED, |new| next.states.insert_full(new).0 as u32);
                        if let Some(new) = next.states.get_index(position_of.len()) {
                            is_settled.push(self.walker.is_settled(new));
                            position_of.push(usize::MAX);
                        }
                    }
                    let Some(to) = position_of.get_mut(after[state] as usize) else {
                        continue;
                    };
                    if *to < first || next.state_of.get(*to) != Some(&after[state]) {
                        *to = next.state_of.len();
                        next.state_of.push(after[state]);
                        next.weights.resize(*to + 1);
                    }
                    next.weights
                        .add_product_at(*to, layer.weights.row(from), ways);
                }
                products += 2 + positions.len() as u64;
                if steps > 0 {
                    self.meter.spend(steps * self.walker.work())?;
                    self.check_size(&next)?;
                }
            }
            self.meter.spend(products * self.product_work())?;
            self.close_group(&mut next, left.clone(), first, &is_settled);
            self.check_size(&next)?;
        }
        Ok(next)
    }

    fn check_size(&self, layer: &Layer<W::State>) -> Result<()> {
        let (states, positions) = (
            (layer.states.len() + self.ended.len()) as u64,
            layer.state_of.len() as u64,
        );
        self.meter
            .limits()
            .check(Limit::States, states.max(positions / POSITIONS_A_STATE))?;
        self.meter
            .check_memory(product([states, self.walker.bytes(), 2]) + 3 * layer.weights.bytes())
    }

    /// Ends the settled positions from `first` on, and makes a group of the others.
    fn close_group(
        &mut self,
        layer: &mut Layer<W::State>,
        left: Counts,
        first: usize,
        is_settled: &[bool],
    ) {
        let (mut kept, mut any_way) = (first, None);
        for position in first..layer.state_of.len() {
            let state = layer.state_of[position];
            if is_settled[state as usize] {
                let ways = &*any_way.get_or_insert_with(|| self.stocks.any_way(&left));
                self.end(
                    &layer.states[state as usize],
                    layer.weights.get(position) * ways,
                );
            } else {
                layer.state_of[kept] = state;
                layer.weights.copy_row(position, kept);
                kept += 1;
            }
        }
        layer.state_of.truncate(kept);
        layer.weights.resize(kept);
        if kept > first {
            layer.groups.push((left, first..kept));
        }
    }
}
