//! A lone hero's best choices.
//!
//! Options are compared in floats, by the chance to win or the chance not to, whichever is less
//! and so has more digits. The odds of what is picked are then found exactly.

use super::chain::Chain;
use super::steps::Fan;
use crate::Result;
use crate::encounter::layout::WIN;
use crate::fraction::rough_ratio;
use crate::limits::Meter;

/// Chances that differ by a smaller share are taken as equal, and the first option stands.
/// That is the one that tactics would take.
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
    /// By fan, the chance of each successor.
    chances: Vec<Vec<f64>>,
    worths: Vec<Worth>,
}

impl Valuation<'_> {
    /// A stop's worth, and the way to take if it is a choice.
    fn weigh(&self, stop: usize, noise: f64) -> (Worth, usize) {
        let fan = self.chain.fan(stop);
        let worths = self
            .chain
            .successors(stop)
            .iter()
            .map(|&next| self.worths[next as usize]);
        if fan.weights.is_empty() {
            let wins = fan.adds.iter().any(|(figure, _)| *figure == WIN);
            (if wins { [1.0, 0.0] } else { [0.0, 1.0] }, 0)
        } else if fan.is_choice {
            let better = |best: (Worth, usize), other: (Worth, usize)| {
                if beats(other.0, best.0, noise) {
                    other
                } else {
                    best
                }
            };
            worths
                .zip(0..)
                .reduce(better)
                .expect("a choice has options")
        } else {
            let add = |[win, lose]: Worth, (own, chance): (Worth, &f64)| {
                [win + chance * own[0], lose + chance * own[1]]
            };
            (
                worths
                    .zip(&self.chances[self.chain.fan_of(stop)])
                    .fold([0.0; 2], add),
                0,
            )
        }
    }
}

/// Leaves each choice with its best way.
pub(super) fn settle_choices(chain: &mut Chain, meter: &Meter) -> Result<()> {
    if !chain.fans.iter().any(|fan| fan.is_choice) {
        return Ok(());
    }
    let rough = |fan: &Fan| {
        fan.weights
            .iter()
            .map(|weight| rough_ratio(weight, &fan.total))
            .collect()
    };
    // A fight that goes round for ever is not won.
    let worths = vec![[0.0, 1.0]; chain.len()];
    let mut valuation = Valuation {
        chain,
        chances: chain.fans.iter().map(rough).collect(),
        worths,
    };
    let mut picks = Vec::new();
    for mut members in chain.loops(|_| false) {
        // Later stops were found later, so in this order a worth gets furthest in one pass.
        members.sort_unstable_by(|a, b| b.cmp(a));
        let stops = || members.iter().map(|stop| stop.index());
        loop {
            let mut has_moved = false;
            for stop in stops() {
                meter.spend(20 + 3 * chain.successors(stop).len() as u64)?;
                let (worth, _) = valuation.weigh(stop, 0.0);
                has_moved |= beats(worth, valuation.worths[stop], NOISE / 1000.0);
                valuation.worths[stop] = worth;
            }
            if !has_moved {
                break;
            }
        }
        let choices = stops().filter(|&stop| chain.fan(stop).is_choice);
        picks.extend(choices.map(|stop| (stop, valuation.weigh(stop, NOISE).1)));
    }
    picks
        .into_iter()
        .for_each(|(stop, place)| chain.settle(stop, place));
    Ok(())
}
