//! Chance flowing through a chain whose choices are settled, exactly.
//!
//! All masses are whole numbers over one denominator, which grows whenever a division would leave
//! a remainder. A mass catches up with that only when it is next touched.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::{DivRem, Gcd};
use rustc_hash::FxHashMap;

use super::chain::{Chain, Kind, Role};
use super::components::Components;
use super::roster::{ANYONE_DROPS, Own, Roster, STALEMATE};
use crate::analysis::solver::linear::{self, Equation};
use crate::distribution::width_of;
use crate::fraction::{lcm, reducing_work};
use crate::limits::Meter;
use crate::{Error, ErrorKind, Fraction, Result};

/// Loops through more positions than this, as regeneration makes them, take too long to solve.
const LARGEST_LOOP: usize = 300;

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

/// The steps within a loop: from a member, by a kind of branch and one of its weights, to a member.
type Shape = Vec<[u32; 4]>;

struct Flow<'a> {
    chain: &'a Chain,
    meter: &'a Meter<'a>,
    factors: Vec<UBig>,
    /// By stop, what has reached it and not gone on.
    waiting: Vec<Mass>,
    held: u64,
    /// By kind, what has taken such a branch, over the total of its weights.
    taken: Vec<Mass>,
    /// By kind, its chance over the total of its weights.
    shares: Vec<(UBig, UBig)>,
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
        let share = |kind: &Kind| {
            (
                kind.chance.times(kind.chance.denominator()),
                kind.chance.denominator() * &kind.total,
            )
        };
        let start = chain.roots.iter().fold(UBig::ONE, |all, (chance, _)| {
            lcm(&all, chance.denominator())
        });
        let mut waiting = vec![Mass::default(); chain.stops.len()];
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
            taken: vec![Mass::default(); chain.kinds.len()],
            shares: chain.kinds.iter().map(share).collect(),
            known_loops: FxHashMap::default(),
        }
    }

    /// The mass over `divisor`, once the denominator has grown enough for that to be whole.
    fn divided(&mut self, mass: &mut Mass, divisor: &UBig) -> Mass {
        loop {
            let (weight, remainder) = (&*caught_up(mass, &self.factors)).div_rem(divisor);
            if remainder.is_zero() {
                return Mass {
                    weight,
                    epoch: mass.epoch,
                };
            }
            // Its square, since what is lacking now will soon be lacking again.
            self.factors
                .push((divisor / divisor.gcd(&remainder)).pow(2));
        }
    }

    fn fraction(&self, mass: &mut Mass) -> Result<Fraction> {
        let denominator: UBig = self.factors.iter().product();
        self.meter
            .spend(reducing_work(width_of(&denominator) as u64))?;
        Ok(Fraction::ratio(
            caught_up(mass, &self.factors).clone(),
            denominator,
        ))
    }

    fn take(&mut self, stop: usize) -> Mass {
        self.held -= u64::from(!self.waiting[stop].weight.is_zero());
        std::mem::take(&mut self.waiting[stop])
    }

    /// Sends a mass on from a stop, to the successors that `is_beyond` accepts.
    fn send(
        &mut self,
        stop: usize,
        mut mass: Mass,
        is_beyond: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let chain = self.chain;
        let limbs = width_of(&mass.weight) as u64;
        self.meter
            .spend((3 + chain.all_successors(stop).len() as u64) * (30 + 2 * limbs))?;
        self.meter.check_memory(self.held * (32 + 8 * limbs))?;
        for &branch in chain.branches(stop) {
            let kind = branch.kind as usize;
            let (ways, of) = self.shares[kind].clone();
            let unit = self.divided(&mut mass, &of).weight * ways;
            *caught_up(&mut self.taken[kind], &self.factors) += &unit;
            for (weight, &next) in chain.kinds[kind]
                .weights
                .iter()
                .zip(chain.successors(branch))
            {
                if is_beyond(next as usize) {
                    let there = caught_up(&mut self.waiting[next as usize], &self.factors);
                    self.held += u64::from(there.is_zero());
                    *there += &unit * weight;
                }
            }
        }
        Ok(())
    }

    fn shape(&self, members: &[u32], is_inside: impl Fn(usize) -> bool) -> Shape {
        let mut shape = Shape::new();
        for (from, &stop) in (0..).zip(members) {
            for &branch in self.chain.branches(stop as usize) {
                for (place, next) in (0..)
                    .zip(self.chain.successors(branch))
                    .filter(|(_, next)| is_inside(**next as usize))
                {
                    let to = members
                        .iter()
                        .position(|member| member == next)
                        .unwrap_or(0);
                    shape.push([from, branch.kind, place, to as u32]);
                }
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
        for &[from, kind, place, to] in shape {
            let kind = &self.chain.kinds[kind as usize];
            let chance = &kind.chance
                * Fraction::ratio(kind.weights[place as usize].clone(), kind.total.clone());
            equations[to as usize]
                .moves
                .entry(from as usize)
                .or_default()
                .increase(&chance);
        }
        let visits = linear::solve(equations, None, self.meter)?.map(|counts| {
            let denominator = counts
                .iter()
                .fold(UBig::ONE, |all, count| lcm(&all, count.denominator()));
            Visits {
                weights: counts
                    .iter()
                    .map(|count| count.times(&denominator))
                    .collect(),
                denominator,
            }
            .into()
        });
        Ok(self.known_loops.entry(key).or_insert(visits).clone())
    }

    /// Sends on all that waits in a loop. Gives what can never leave it.
    fn pass_loop(&mut self, members: &[u32], is_inside: impl Fn(usize) -> bool) -> Result<Mass> {
        if members.len() > LARGEST_LOOP {
            let message = "too large: the fight can come back to the same hit points in too many ways, as with regeneration";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let shape = self.shape(members, &is_inside);
        let (mut met, mut trapped) = (vec![Mass::default(); members.len()], Mass::default());
        for (entry, &stop) in members.iter().enumerate() {
            let mut mass = self.take(stop as usize);
            if mass.weight.is_zero() {
                continue;
            }
            let Some(visits) = self.visits(&shape, members.len(), entry)? else {
                *caught_up(&mut trapped, &self.factors) += &*caught_up(&mut mass, &self.factors);
                continue;
            };
            self.meter.spend(
                members.len() as u64
                    * (50 + 2 * (width_of(&mass.weight) * width_of(&visits.denominator)) as u64),
            )?;
            let unit = self.divided(&mut mass, &visits.denominator).weight;
            for (sum, weight) in met.iter_mut().zip(&visits.weights) {
                *caught_up(sum, &self.factors) += &unit * weight;
            }
        }
        for (&stop, mass) in members
            .iter()
            .zip(met)
            .filter(|(_, mass)| !mass.weight.is_zero())
        {
            self.send(stop as usize, mass, |next| !is_inside(next))?;
        }
        Ok(trapped)
    }

    /// The sum of what has taken each kind of branch, each times a factor.
    fn sum_taken(
        &mut self,
        factors: impl Iterator<Item = (usize, Fraction)> + Clone,
    ) -> Result<Fraction> {
        let scale = factors.clone().fold(UBig::ONE, |all, (_, factor)| {
            lcm(&all, factor.denominator())
        });
        let mut sum = Mass {
            weight: UBig::ZERO,
            epoch: self.factors.len(),
        };
        for (kind, factor) in factors {
            sum.weight += &*caught_up(&mut self.taken[kind], &self.factors)
                * &self.chain.kinds[kind].total
                * factor.times(&scale);
        }
        Ok(self.fraction(&mut sum)? / Fraction::ratio(scale, 1u8))
    }
}

/// The mean of each figure.
pub(super) fn figures(chain: &Chain, roster: &Roster, meter: &Meter) -> Result<Vec<Fraction>> {
    let roots = chain.roots.iter().map(|(_, root)| *root);
    let components = Components::new(chain.stops.len(), roots, |stop| chain.all_successors(stop));
    let (mut flow, mut stalled) = (Flow::new(chain, meter), BTreeMap::<u64, Mass>::new());
    for members in components.iter().rev() {
        let first = members[0] as usize;
        if members.len() == 1 && !chain.all_successors(first).contains(&members[0]) {
            let mass = flow.take(first);
            flow.send(first, mass, |_| true)?;
            continue;
        }
        let mut trapped =
            flow.pass_loop(members, |stop| components.of[stop] == components.of[first])?;
        if !trapped.weight.is_zero() {
            *caught_up(
                stalled.entry(chain.stops[first].dropped).or_default(),
                &flow.factors,
            ) += &*caught_up(&mut trapped, &flow.factors);
        }
    }
    let mut figures = Vec::new();
    for figure in 0..roster.figures {
        let of_kind = |(kind, own): (usize, &'_ Kind)| {
            own.adds
                .iter()
                .filter(|(added, _)| *added == figure)
                .map(|(_, amount)| (kind, amount.clone()))
                .collect::<Vec<_>>()
        };
        figures.push(flow.sum_taken(chain.kinds.iter().enumerate().flat_map(of_kind))?);
    }
    for (dropped, mut mass) in stalled {
        let chance = flow.fraction(&mut mass)?;
        let out: Vec<_> = (0..roster.creatures.len())
            .filter(|creature| dropped >> creature & 1 == 1)
            .collect();
        let in_party = out
            .first()
            .is_some_and(|&creature| creature < roster.party_size());
        let own = out
            .into_iter()
            .map(|creature| roster.figure(creature, Own::Drops));
        for figure in own
            .chain([STALEMATE])
            .chain(in_party.then_some(ANYONE_DROPS))
        {
            figures[figure].increase(&chance);
        }
    }
    Ok(figures)
}

/// The chance that the fight is over by the end of each round from 1 to `last`.
pub(super) fn over_by(chain: &Chain, last: u32, meter: &Meter) -> Result<Vec<Fraction>> {
    let is_round = |stop: usize| chain.stops[stop].role == Role::Round;
    // Within a round nothing loops, so with the starts of rounds cut off this is an order of play.
    let within = |stop: usize| {
        if is_round(stop) {
            &[][..]
        } else {
            chain.all_successors(stop)
        }
    };
    let order = Components::new(chain.stops.len(), 0..chain.stops.len(), within);
    let (mut flow, mut chances) = (Flow::new(chain, meter), Vec::new());
    let endings = (0..chain.kinds.len()).filter(|&kind| chain.kinds[kind].weights.is_empty());
    for _ in 0..last {
        meter.spend(10 * chain.stops.len() as u64)?;
        let starts: Vec<_> = (0..chain.stops.len())
            .filter(|&stop| is_round(stop) && !flow.waiting[stop].weight.is_zero())
            .collect();
        let masses: Vec<_> = starts.iter().map(|&stop| flow.take(stop)).collect();
        for (stop, mass) in starts.into_iter().zip(masses) {
            flow.send(stop, mass, |_| true)?;
        }
        for stop in order
            .iter()
            .rev()
            .map(|members| members[0] as usize)
            .filter(|&stop| !is_round(stop))
        {
            if !flow.waiting[stop].weight.is_zero() {
                let mass = flow.take(stop);
                flow.send(stop, mass, |_| true)?;
            }
        }
        chances.push(flow.sum_taken(endings.clone().map(|kind| (kind, Fraction::ONE)))?);
    }
    Ok(chances)
}
