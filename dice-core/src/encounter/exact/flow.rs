//! Chance flowing through a chain whose choices are settled, exactly.
//!
//! All masses are whole numbers over one denominator, which grows whenever a division would leave
//! a remainder. A mass catches up with that only when it is next touched.

use std::rc::Rc;

use dashu_int::ops::{DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::steps::Fan;
use crate::analysis::solver::linear::{self, Equation};
use crate::distribution::width_of;
use crate::encounter::layout::{Own, ROUNDS, STALEMATE};
use crate::encounter::roster::Roster;
use crate::fraction::{lcm, reducing_work};
use crate::limits::Meter;
use crate::{Error, ErrorKind, Fraction, Result};

/// Loops through more stops than this, as regeneration makes them, take too long to solve.
const LARGEST_LOOP: usize = 600;

#[derive(Clone, Default)]
struct Mass {
    weight: UBig,
    /// How many of the denominator's factors it has been multiplied by.
    epoch: usize,
}

/// How often each member of a loop is met for each time that one of them is entered.
struct Visits {
    weights: Vec<UBig>,
    denominator: UBig,
}

/// The steps within a loop: from a member, to a member, with a weight out of a total.
type Shape = Vec<(usize, usize, UBig, UBig)>;

struct Flow<'a> {
    chain: &'a Chain,
    meter: &'a Meter<'a>,
    factors: Vec<UBig>,
    /// By stop, what has reached it and not gone on.
    waiting: Vec<Mass>,
    held: u64,
    /// By fan, what has gone through it, over the total of its weights.
    taken: Vec<Mass>,
    known_loops: FxHashMap<(Shape, usize), Option<Rc<Visits>>>,
}

fn caught_up<'m>(mass: &'m mut Mass, factors: &[UBig]) -> &'m mut UBig {
    if !mass.weight.is_zero() {
        factors[mass.epoch..]
            .iter()
            .for_each(|factor| mass.weight *= factor);
    }
    mass.epoch = factors.len();
    &mut mass.weight
}

impl<'a> Flow<'a> {
    fn new(chain: &'a Chain, meter: &'a Meter<'a>) -> Self {
        let start = chain.roots.iter().fold(UBig::ONE, |all, (chance, _)| {
            lcm(&all, chance.denominator())
        });
        let mut waiting = vec![Mass::default(); chain.len()];
        for (chance, root) in &chain.roots {
            waiting[*root] = Mass {
                weight: chance.times(&start),
                epoch: 1,
            };
        }
        Self {
            chain,
            meter,
            factors: vec![start],
            waiting,
            held: chain.roots.len() as u64,
            taken: vec![Mass::default(); chain.fans.len()],
            known_loops: FxHashMap::default(),
        }
    }

    /// The mass over `divisor`, once the denominator has grown enough for that to be whole.
    fn divided(&mut self, mass: &mut Mass, divisor: &UBig) -> UBig {
        loop {
            let (weight, remainder) = (&*caught_up(mass, &self.factors)).div_rem(divisor);
            if remainder.is_zero() {
                return weight;
            }
            // Its square, since what is lacking now will soon be lacking again.
            self.factors
                .push((divisor / divisor.gcd(&remainder)).pow(2));
        }
    }

    fn fraction(&self, mut mass: Mass) -> Result<Fraction> {
        let denominator: UBig = self.factors.iter().product();
        self.meter
            .spend(reducing_work(width_of(&denominator) as u64))?;
        Ok(Fraction::ratio(
            caught_up(&mut mass, &self.factors).clone(),
            denominator,
        ))
    }

    /// What waits at a stop, if anything does.
    fn take(&mut self, stop: usize) -> Option<Mass> {
        let mass =
            Some(std::mem::take(&mut self.waiting[stop])).filter(|mass| !mass.weight.is_zero());
        self.held -= u64::from(mass.is_some());
        mass
    }

    /// Sends a mass on from a stop, to the successors that `is_beyond` accepts.
    fn send(
        &mut self,
        stop: usize,
        mut mass: Mass,
        is_beyond: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let (fan, successors) = (self.chain.fan(stop), self.chain.successors(stop));
        let limbs = width_of(&mass.weight) as u64;
        self.meter
            .spend((3 + successors.len() as u64) * (30 + 2 * limbs))?;
        self.meter.check_memory(self.held * (32 + 8 * limbs))?;
        let unit = self.divided(&mut mass, &fan.total);
        if !fan.adds.is_empty() {
            *caught_up(&mut self.taken[self.chain.fan_of(stop)], &self.factors) += &unit;
        }
        for (weight, &next) in fan
            .weights
            .iter()
            .zip(successors)
            .filter(|(_, next)| is_beyond(**next as usize))
        {
            let there = caught_up(&mut self.waiting[next as usize], &self.factors);
            self.held += u64::from(there.is_zero());
            *there += &unit * weight;
        }
        Ok(())
    }

    fn pass(&mut self, stop: usize) -> Result<()> {
        self.take(stop)
            .map_or(Ok(()), |mass| self.send(stop, mass, |_| true))
    }

    fn shape(&self, members: &[usize]) -> Shape {
        let mut shape = Shape::new();
        for (from, &stop) in members.iter().enumerate() {
            let fan = self.chain.fan(stop);
            for (weight, &next) in fan.weights.iter().zip(self.chain.successors(stop)) {
                let to = members.binary_search(&(next as usize)).ok();
                shape.extend(to.map(|to| (from, to, weight.clone(), fan.total.clone())));
            }
        }
        shape
    }

    /// `None` if the loop is never left.
    fn visits(&mut self, shape: &Shape, size: usize, entry: usize) -> Result<Option<Rc<Visits>>> {
        let key = (shape.clone(), entry);
        if let Some(known) = self.known_loops.get(&key) {
            return Ok(known.clone());
        }
        let mut equations = vec![Equation::default(); size];
        equations[entry].constant = Fraction::ONE;
        for (from, to, weight, total) in shape {
            equations[*to]
                .moves
                .entry(*from)
                .or_default()
                .increase(&Fraction::ratio(weight.clone(), total.clone()));
        }
        let visits = linear::solve(equations, None, self.meter)?.map(|counts| {
            let denominator = counts
                .iter()
                .fold(UBig::ONE, |all, count| lcm(&all, count.denominator()));
            Rc::new(Visits {
                weights: counts
                    .iter()
                    .map(|count| count.times(&denominator))
                    .collect(),
                denominator,
            })
        });
        Ok(self.known_loops.entry(key).or_insert(visits).clone())
    }

    /// Sends on all that waits in a loop, whose members are ascending. Gives what can never leave it.
    fn pass_loop(&mut self, members: &[usize]) -> Result<Vec<(usize, Mass)>> {
        let entries = Vec::from_iter(
            (0..members.len()).filter_map(|entry| Some((entry, self.take(members[entry])?))),
        );
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        if members.len() > LARGEST_LOOP {
            let message = "too large: the fight can come back to the same hit points in too many ways, as with regeneration";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let (shape, mut met, mut trapped) = (
            self.shape(members),
            vec![Mass::default(); members.len()],
            Vec::new(),
        );
        for (entry, mut mass) in entries {
            let Some(visits) = self.visits(&shape, members.len(), entry)? else {
                trapped.push((members[entry], mass));
                continue;
            };
            let product = (width_of(&mass.weight) * width_of(&visits.denominator)) as u64;
            self.meter
                .spend(members.len() as u64 * (50 + 2 * product))?;
            let unit = self.divided(&mut mass, &visits.denominator);
            for (sum, weight) in met.iter_mut().zip(&visits.weights) {
                *caught_up(sum, &self.factors) += &unit * weight;
            }
        }
        for (&stop, mass) in members
            .iter()
            .zip(met)
            .filter(|(_, mass)| !mass.weight.is_zero())
        {
            self.send(stop, mass, |next| members.binary_search(&next).is_err())?;
        }
        Ok(trapped)
    }

    /// The sum of what has gone through each fan, times a factor of that fan's.
    fn sum_taken(&mut self, factor: impl Fn(&Fan) -> Option<IBig>) -> Result<Fraction> {
        let mut sum = IBig::ZERO;
        for (fan, taken) in self.chain.fans.iter().zip(&mut self.taken) {
            if let Some(factor) = factor(fan) {
                sum += factor * &*caught_up(taken, &self.factors);
            }
        }
        self.fraction(Mass {
            weight: sum.unsigned_abs(),
            epoch: self.factors.len(),
        })
    }
}

fn added(fan: &Fan, figure: usize) -> Option<IBig> {
    fan.adds
        .iter()
        .find(|(own, _)| *own == figure)
        .map(|(_, sum)| sum.clone())
}

pub(in crate::encounter) struct Means {
    /// By figure.
    pub values: Vec<Fraction>,
    pub may_never_end: bool,
}

pub(super) fn means(chain: &Chain, roster: &Roster, meter: &Meter) -> Result<Means> {
    let (mut flow, mut trapped) = (Flow::new(chain, meter), Vec::new());
    for members in chain.loops(|_| false).into_iter().rev() {
        let mut members = Vec::from_iter(members.iter().map(|stop| stop.index()));
        members.sort_unstable();
        match members[..] {
            [only] if !chain.successors(only).contains(&(only as u32)) => flow.pass(only)?,
            _ => trapped.extend(flow.pass_loop(&members)?),
        }
    }
    let values: Result<Vec<_>> = (0..roster.layout.len)
        .map(|figure| flow.sum_taken(|fan| added(fan, figure)))
        .collect();
    let mut means = Means {
        values: values?,
        may_never_end: !trapped.is_empty(),
    };
    for (stop, mass) in trapped {
        let chance = flow.fraction(mass)?;
        for (id, hp) in chain.hit_points(stop).into_iter().enumerate() {
            means.values[roster.layout.of(id, Own::HpLeft)]
                .increase(&(&chance * Fraction::from(i64::from(hp))));
        }
        means.values[STALEMATE].increase(&chance);
    }
    Ok(means)
}

/// The chance that the fight is decided by the end of each round from 1 to `last`.
pub(in crate::encounter) fn over_by(
    chain: &Chain,
    last: u32,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let starts_round = Vec::from_iter(chain.fans.iter().map(|fan| added(fan, ROUNDS).is_some()));
    let is_round = |stop: usize| starts_round[chain.fan_of(stop)];
    // Within a round nothing loops, so with the starts of rounds cut off this is an order of play.
    let order = Vec::from_iter(
        chain
            .loops(is_round)
            .iter()
            .rev()
            .map(|members| members[0].index()),
    );
    let (mut flow, mut chances) = (Flow::new(chain, meter), Vec::new());
    for _ in 0..last {
        meter.spend(10 * chain.len() as u64)?;
        let starts = (0..chain.len()).filter(|&stop| is_round(stop));
        for (stop, mass) in Vec::from_iter(starts.filter_map(|stop| Some((stop, flow.take(stop)?))))
        {
            flow.send(stop, mass, |_| true)?;
        }
        order
            .iter()
            .filter(|&&stop| !is_round(stop))
            .try_for_each(|&stop| flow.pass(stop))?;
        let is_decided = |fan: &Fan| fan.weights.is_empty() && added(fan, STALEMATE).is_none();
        chances.push(flow.sum_taken(|fan| is_decided(fan).then(|| fan.total.clone().into()))?);
    }
    Ok(chances)
}
