//! A lone hero's best choices.
//!
//! Options are compared in floats, by the chance to win or the chance not to, whichever is less
//! and so has more digits. The odds of what is picked are then found exactly.

use super::chain::{Branch, Chain, Kind, Role};
use super::components::Components;
use super::roster::WIN;
use crate::Result;
use crate::fraction::rough_ratio;
use crate::limits::Meter;

/// Chances that differ by a smaller share are taken as equal, and habit stands.
const NOISE: f64 = 1e-12;

/// The chance to win, and the chance not to.
type Worth = [f64; 2];

fn beats([win, lose]: Worth, [other_win, other_lose]: Worth, noise: f64) -> bool {
    match other_win < other_lose {
        true => win > other_win * (1.0 + noise),
        false => lose < other_lose * (1.0 - noise),
    }
}

struct Valuation<'a> {
    chain: &'a Chain,
    /// By kind, the chance of each successor, and the worth if it ends the fight.
    kinds: Vec<(Vec<f64>, Worth)>,
    worths: Vec<Worth>,
}

impl Valuation<'_> {
    fn worth(&self, branch: Branch) -> Worth {
        let (chances, at_end) = &self.kinds[branch.kind as usize];
        let add = |[win, lose]: Worth, (chance, &next): (&f64, &u32)| {
            let [own_win, own_lose] = self.worths[next as usize];
            [win + chance * own_win, lose + chance * own_lose]
        };
        chances
            .iter()
            .zip(self.chain.successors(branch))
            .fold(*at_end, add)
    }

    /// A stop's worth, and the branch to take if it is a choice.
    fn weigh(&self, stop: usize, noise: f64) -> (Worth, usize) {
        let worths = self
            .chain
            .branches(stop)
            .iter()
            .map(|&branch| self.worth(branch))
            .zip(0..);
        let weighed = match self.chain.stops[stop].role {
            Role::Choice => worths.reduce(|best, other| {
                if beats(other.0, best.0, noise) {
                    other
                } else {
                    best
                }
            }),
            _ => worths.reduce(|(sum, _), (more, _)| ([sum[0] + more[0], sum[1] + more[1]], 0)),
        };
        weighed.expect("a stop has a branch")
    }
}

/// Leaves each choice with its best branch.
pub(super) fn settle_choices(chain: &mut Chain, meter: &Meter) -> Result<()> {
    if chain.stops.iter().all(|stop| stop.role != Role::Choice) {
        return Ok(());
    }
    let rough = |kind: &Kind| {
        let chances = kind
            .weights
            .iter()
            .map(|weight| kind.chance.to_f64() * rough_ratio(weight, &kind.total));
        let wins = kind
            .adds
            .iter()
            .any(|(figure, amount)| *figure == WIN && !amount.is_zero());
        let ends = kind.weights.is_empty();
        (
            chances.collect(),
            [
                f64::from(u8::from(wins)),
                f64::from(u8::from(ends && !wins)),
            ],
        )
    };
    // A fight that goes round for ever is not won.
    let mut valuation = Valuation {
        chain,
        kinds: chain.kinds.iter().map(rough).collect(),
        worths: vec![[0.0, 1.0]; chain.stops.len()],
    };
    let roots = chain.roots.iter().map(|(_, root)| *root);
    let mut picks = Vec::new();
    for members in
        Components::new(chain.stops.len(), roots, |stop| chain.all_successors(stop)).iter()
    {
        let stops = || members.iter().rev().map(|&stop| stop as usize);
        loop {
            let mut has_moved = false;
            for stop in stops() {
                meter.spend(20 + 3 * chain.all_successors(stop).len() as u64)?;
                let (worth, _) = valuation.weigh(stop, 0.0);
                has_moved |= beats(worth, valuation.worths[stop], NOISE / 1000.0);
                valuation.worths[stop] = worth;
            }
            if !has_moved || members.len() == 1 {
                break;
            }
        }
        let choices = stops().filter(|&stop| chain.stops[stop].role == Role::Choice);
        picks.extend(choices.map(|stop| (stop, valuation.weigh(stop, NOISE).1)));
    }
    for (stop, place) in picks {
        chain.settle(stop, place);
    }
    Ok(())
}
