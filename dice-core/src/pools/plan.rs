//! Pools lowered to work on one face at a time.
//!
//! Sums of rolls become the walk's inputs. Each other step turns counts of the face into a count.
//! A keep or a pairing must know how many dice lie beyond the face, which it holds in a register.
//! From its own end it counts them as they pass. From the other it starts with the size of its pool;
//! where that varies, every size is tried, and those that prove wrong are dropped.

use smallvec::SmallVec;

use super::pool::{End, Pool, Step, Steps};
use super::source::Source;
use crate::limits::{Limit, Meter, product};
use crate::{Error, Result};

pub(super) type Registers = SmallVec<[i64; 2]>;

/// The least and the most dice that a pool can have.
#[derive(Clone, Copy)]
struct Sizes {
    least: u64,
    most: u64,
}

pub(super) struct Plan {
    steps: Steps,
    sizes: Vec<Sizes>,
    /// The steps that were asked for.
    outputs: Vec<usize>,
    /// By step, its number among the inputs.
    input_of: Vec<Option<usize>>,
    /// The steps that are worked out from inputs, in order.
    derived: Vec<usize>,
    pub sources: Vec<Source>,
    /// By source, how often each input counts it.
    pub feeds: Vec<Vec<u64>>,
    /// The end whose faces come first.
    pub from: End,
}

impl Plan {
    /// Without `from`, it takes the end that suits the pools.
    pub fn new<'a>(
        pools: impl IntoIterator<Item = &'a Pool>,
        from: Option<End>,
        meter: &Meter,
    ) -> Result<Self> {
        let mut steps = Steps::default();
        let outputs: Vec<_> = pools
            .into_iter()
            .map(|pool| pool.add_to(&mut steps))
            .collect();
        let sizes = sizes(&steps);
        let most = sizes.iter().map(|size| size.most).max().unwrap_or(0);
        meter.limits().check(Limit::Dice, most)?;
        meter.spend(product([steps.len() as u64, steps.len() as u64, 4]))?;

        let (inputs, derived) = split(&steps, &outputs);
        let mut input_of = vec![None; steps.len()];
        let mut times = vec![vec![0u64; inputs.len()]; steps.len()];
        for (number, &place) in inputs.iter().enumerate() {
            (input_of[place], times[place][number]) = (Some(number), 1);
        }
        let (mut sources, mut feeds) = (Vec::new(), Vec::new());
        for (place, step) in steps.iter().enumerate().rev() {
            let own = std::mem::take(&mut times[place]);
            match *step {
                Step::Roll(ref source)
                    if source.count > 0 && own.iter().any(|&times| times > 0) =>
                {
                    sources.push(source.clone());
                    feeds.push(own);
                }
                Step::Plus(a, b) => {
                    for part in [a, b] {
                        let pairs = times[part].iter_mut().zip(&own);
                        pairs.for_each(|(sum, more)| *sum = sum.saturating_add(*more));
                    }
                }
                _ => {}
            }
        }
        if sources
            .iter()
            .any(|source| source.names() != sources[0].names())
        {
            return Err(Error::argument(
                "named cards can be measured together only with cards that have the same names, in the same order",
            ));
        }
        let from = from.unwrap_or_else(|| best_end(&steps, &sizes));
        Ok(Self {
            steps,
            sizes,
            outputs,
            input_of,
            derived,
            sources,
            feeds,
            from,
        })
    }

    /// The most dice that an output can have.
    pub fn most(&self, output: usize) -> u64 {
        self.sizes[self.outputs[output]].most
    }

    /// Whether [`step`](Self::step) would give its inputs back.
    pub fn passes_inputs_on(&self) -> bool {
        let is_same = |(number, &place): (usize, &usize)| self.input_of[place] == Some(number);
        self.derived.is_empty() && self.outputs.iter().enumerate().all(is_same)
    }

    /// The work of one call of [`step`](Self::step).
    pub fn work(&self) -> u64 {
        5 * self.steps.len() as u64
    }

    /// Every way that the registers can start.
    pub fn starts(&self, meter: &Meter) -> Result<Vec<Registers>> {
        let mut starts = vec![Registers::new()];
        for &place in &self.derived {
            let bounds =
                |pool: usize| (self.sizes[pool].least as i64, self.sizes[pool].most as i64);
            let (least, most) = match self.steps[place] {
                Step::Keep(_, end, count) if end == self.from => (count as i64, count as i64),
                Step::Keep(pool, ..) => bounds(pool),
                Step::Beaten(..) if self.from == End::Highest => (0, 0),
                Step::Beaten(a, b, _) => (bounds(a).0 - bounds(b).1, bounds(a).1 - bounds(b).0),
                _ => continue,
            };
            let count = product([starts.len() as u64, least.abs_diff(most) + 1]);
            meter.limits().check(Limit::States, count)?;
            let with = |start: &Registers, value| start.iter().copied().chain([value]).collect();
            starts = starts
                .iter()
                .flat_map(|start| (least..=most).map(move |value| with(start, value)))
                .collect();
        }
        Ok(starts)
    }

    /// The count of `face` in each output. `None` if it proves a size wrong.
    pub fn step(
        &self,
        registers: &mut [i64],
        face: i64,
        inputs: &[u64],
    ) -> Option<SmallVec<[u64; 4]>> {
        let input = |number: &Option<usize>| number.map_or(0, |number| inputs[number] as i64);
        let mut counts: SmallVec<[i64; 16]> = self.input_of.iter().map(input).collect();
        let mut registers = registers.iter_mut();
        for &place in &self.derived {
            counts[place] = match self.steps[place] {
                Step::Roll(_) => continue,
                Step::Plus(a, b) => counts[a] + counts[b],
                Step::Minus(a, b) => (counts[a] - counts[b]).max(0),
                Step::Both(a, b) => counts[a].min(counts[b]),
                Step::Either(a, b) => counts[a].max(counts[b]),
                Step::Only(pool, ref faces) => counts[pool] * i64::from(faces.contains(&face)),
                Step::Unique(pool) => counts[pool].min(1),
                Step::Keep(pool, end, _) if end == self.from => {
                    let wanted = registers.next()?;
                    let kept = counts[pool].min(*wanted);
                    *wanted -= kept;
                    kept
                }
                Step::Keep(pool, _, count) => {
                    let beyond = registers.next().filter(|left| **left >= counts[pool])?;
                    *beyond -= counts[pool];
                    (count as i64 - *beyond).clamp(0, counts[pool])
                }
                Step::Beaten(a, b, ties) => {
                    // How many more dice the first pool has than the second, above this face.
                    let (register, gain) = (registers.next()?, counts[a] - counts[b]);
                    let lead = match self.from {
                        End::Highest => std::mem::replace(register, *register + gain),
                        End::Lowest => {
                            *register -= gain;
                            *register
                        }
                    };
                    (lead + i64::from(ties) * counts[a]).clamp(0, counts[b])
                }
            };
        }
        Some(
            self.outputs
                .iter()
                .map(|&place| counts[place] as u64)
                .collect(),
        )
    }

    /// Whether each size that was tried has come true.
    pub fn is_true(&self, registers: &[i64]) -> bool {
        let ends = self
            .derived
            .iter()
            .filter_map(|&place| own_end(&self.steps[place]));
        ends.zip(registers)
            .all(|(end, &left)| end == self.from || left == 0)
    }

    /// Whether no later face can reach an output, nor prove a size wrong.
    pub fn is_spent(&self, registers: &[i64]) -> bool {
        if registers.is_empty() {
            return false;
        }
        let mut spent: SmallVec<[bool; 16]> = smallvec::smallvec![false; self.steps.len()];
        let mut registers = registers.iter();
        for &place in &self.derived {
            let step = &self.steps[place];
            let is_zero = own_end(step).is_some() && registers.next() == Some(&0);
            spent[place] = match *step {
                _ if own_end(step).is_some_and(|end| end != self.from) => return false,
                Step::Roll(_) => false,
                Step::Plus(a, b) | Step::Either(a, b) => spent[a] && spent[b],
                Step::Both(a, b) => spent[a] || spent[b],
                Step::Keep(pool, ..) => is_zero || spent[pool],
                Step::Minus(pool, _)
                | Step::Only(pool, _)
                | Step::Unique(pool)
                | Step::Beaten(_, pool, _) => spent[pool],
            };
        }
        self.outputs.iter().all(|&place| spent[place])
    }
}

/// The end from which a step counts its dice, if it does.
fn own_end(step: &Step) -> Option<End> {
    match step {
        Step::Keep(_, end, _) => Some(*end),
        Step::Beaten(..) => Some(End::Highest),
        _ => None,
    }
}

/// The end from which the fewest sizes must be tried. Unlike dice come to be alike from the highest.
fn best_end(steps: &Steps, sizes: &[Sizes]) -> End {
    let cost = |from| {
        let spread = |pool: usize| sizes[pool].most - sizes[pool].least;
        let against = steps
            .iter()
            .filter(|step| own_end(step).is_some_and(|end| end != from));
        against
            .map(|step| match *step {
                Step::Keep(pool, ..) => 1 + spread(pool),
                Step::Beaten(a, b, _) => 1 + spread(a) + spread(b),
                _ => 0,
            })
            .sum::<u64>()
    };
    if cost(End::Lowest) < cost(End::Highest) {
        End::Lowest
    } else {
        End::Highest
    }
}

fn sizes(steps: &Steps) -> Vec<Sizes> {
    let mut sizes: Vec<Sizes> = Vec::new();
    for step in steps {
        let (least, most) = match *step {
            Step::Roll(ref source) => (source.least(), source.count),
            Step::Either(a, b) => (
                sizes[a].least.max(sizes[b].least),
                sizes[a].most.saturating_add(sizes[b].most),
            ),
            Step::Plus(a, b) => (
                sizes[a].least.saturating_add(sizes[b].least),
                sizes[a].most.saturating_add(sizes[b].most),
            ),
            Step::Minus(a, b) => (sizes[a].least.saturating_sub(sizes[b].most), sizes[a].most),
            Step::Both(a, b) | Step::Beaten(a, b, _) => (0, sizes[a].most.min(sizes[b].most)),
            Step::Keep(pool, _, count) => {
                (sizes[pool].least.min(count), sizes[pool].most.min(count))
            }
            Step::Only(pool, _) | Step::Unique(pool) => (0, sizes[pool].most),
        };
        sizes.push(Sizes { least, most });
    }
    sizes
}

/// Of the steps that the outputs need: the sums of rolls, and the rest.
fn split(steps: &Steps, outputs: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let mut is_sum: Vec<bool> = Vec::new();
    for step in steps {
        is_sum.push(match *step {
            Step::Roll(_) => true,
            Step::Plus(a, b) => is_sum[a] && is_sum[b],
            _ => false,
        });
    }
    let mut is_needed = vec![false; steps.len()];
    outputs.iter().for_each(|&place| is_needed[place] = true);
    for (place, step) in steps.iter().enumerate().rev() {
        match *step {
            _ if is_sum[place] || !is_needed[place] => {}
            Step::Roll(_) => {}
            Step::Keep(a, ..) | Step::Only(a, _) | Step::Unique(a) => is_needed[a] = true,
            Step::Plus(a, b)
            | Step::Minus(a, b)
            | Step::Both(a, b)
            | Step::Either(a, b)
            | Step::Beaten(a, b, _) => {
                (is_needed[a], is_needed[b]) = (true, true);
            }
        }
    }
    (0..steps.len())
        .filter(|&place| is_needed[place])
        .partition(|&place| is_sum[place])
}
