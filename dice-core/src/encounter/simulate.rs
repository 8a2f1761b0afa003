//! Fights played with seeded dice.

use dashu_int::UBig;

use super::play::{Fork, Play};
use super::position::Position;
use super::roster::{ROUNDS, Roster, STALEMATE};
use crate::limits::{Meter, product};
use crate::roll::Generator;
use crate::{Fraction, Result, parallel};

/// Each batch has a generator of its own, so it does not matter which core plays it.
const BATCH: u32 = 500;

/// A fight that lasts longer counts as a stalemate.
const LAST_ROUND: u64 = 1000;

const WORK_OF_A_FORK: u64 = 150;

/// Ways with their chances, to be picked by one word.
struct WeightedDraw {
    /// For each way but the last, the least word that picks a later one.
    bounds: Vec<u64>,
}

impl WeightedDraw {
    fn new(chances: impl Iterator<Item = Fraction>) -> Self {
        let (mut so_far, mut bounds) = (Fraction::ZERO, Vec::new());
        for chance in chances {
            so_far.increase(&chance);
            let scaled =
                so_far.times(so_far.denominator()) * (UBig::ONE << 64) / so_far.denominator();
            bounds.extend(u64::try_from(scaled).ok());
        }
        Self { bounds }
    }

    fn draw(&self, generator: &mut Generator) -> usize {
        let word = generator.word();
        self.bounds.partition_point(|&bound| bound <= word)
    }
}

/// What some fights came to.
#[derive(Clone, Default)]
pub(super) struct Counts {
    /// By figure, the sum over the fights and the sum of the squares.
    pub sums: Vec<(u128, u128)>,
    /// How many ended in each round, from the first.
    pub endings: Vec<u32>,
}

impl Counts {
    fn add(&mut self, figures: &[u64]) {
        for ((sum, squares), &value) in self.sums.iter_mut().zip(figures) {
            *sum += u128::from(value);
            *squares = squares.saturating_add(u128::from(value).pow(2));
        }
        if figures[STALEMATE] == 0 {
            self.end(figures[ROUNDS] as usize - 1, 1);
        }
    }

    fn end(&mut self, round: usize, fights: u32) {
        self.endings.resize(self.endings.len().max(round + 1), 0);
        self.endings[round] += fights;
    }

    fn join(mut self, other: Self) -> Self {
        for ((sum, squares), (more, more_squares)) in self.sums.iter_mut().zip(other.sums) {
            (*sum, *squares) = (*sum + more, squares.saturating_add(more_squares));
        }
        for (round, fights) in other.endings.into_iter().enumerate() {
            self.end(round, fights);
        }
        self
    }
}

struct Dice {
    /// By creature and node.
    nodes: Vec<Vec<WeightedDraw>>,
    /// By table, with its amounts.
    tables: Vec<(WeightedDraw, Vec<u32>)>,
}

impl Dice {
    fn new(roster: &Roster, meter: &Meter) -> Result<Self> {
        let (mut nodes, mut tables) = (Vec::new(), Vec::new());
        for creature in &roster.creatures {
            let all = creature.round_graph.merged.nodes.iter();
            nodes.push(
                all.map(|node| {
                    WeightedDraw::new(node.edges.iter().map(|edge| edge.chance.clone()))
                })
                .collect(),
            );
        }
        for table in &roster.tables {
            meter.spend(product([table.size().limbs(), 3000]))?;
            let amounts = table
                .support()
                .map(|amount| amount.clamp(0, u32::MAX.into()) as u32);
            tables.push((
                WeightedDraw::new(table.chances().map(|(_, chance)| chance)),
                amounts.collect(),
            ));
        }
        Ok(Self { nodes, tables })
    }

    /// Plays one fight into `figures`, and gives the number of its forks.
    fn fight(
        &self,
        play: &mut Play,
        generator: &mut Generator,
        figures: &mut [u64],
    ) -> Result<u64> {
        let mut position = Position::first(play.roster, play.roster.roll_order(generator));
        let mut forks = 0;
        loop {
            forks += 1;
            let fork = play.advance(&mut position)?;
            let is_stalled = figures[ROUNDS] > LAST_ROUND && !matches!(fork, Fork::Over);
            if is_stalled {
                play.note_drops(&position);
                figures[STALEMATE] = 1;
            }
            for (figure, amount) in play.log.drain(..) {
                figures[figure as usize] += u64::from(amount);
            }
            match fork {
                _ if is_stalled => return Ok(forks),
                Fork::Over => return Ok(forks),
                Fork::Round => {}
                Fork::Chance { creature, node } => {
                    play.cross(&mut position, self.nodes[creature][node].draw(generator))
                }
                Fork::Choice(edges) => play.cross(&mut position, edges[0]),
                Fork::Amount(table) => {
                    let (draw, amounts) = &self.tables[table];
                    let amount = amounts[draw.draw(generator)];
                    for figure in play.figures_of_amount(&position).into_iter().flatten() {
                        figures[figure] += u64::from(amount);
                    }
                    play.settle(&mut position, amount);
                }
                Fork::Concentration(faces) => play.settle(
                    &mut position,
                    (generator.below(20) < u64::from(faces)).into(),
                ),
                Fork::Draw(count) => {
                    play.draw(&mut position, generator.below(count as u64) as usize)
                }
            }
        }
    }
}

pub(super) fn simulate(roster: &Roster, trials: u32, seed: &str, meter: &Meter) -> Result<Counts> {
    meter.expect(product([
        trials.into(),
        roster.creatures.len() as u64,
        2 * WORK_OF_A_FORK,
    ]))?;
    let (dice, batches) = (Dice::new(roster, meter)?, trials.div_ceil(BATCH) as usize);
    let none = Counts {
        sums: vec![(0, 0); roster.figures],
        endings: Vec::new(),
    };
    // One job for each core, so that its plans serve all its batches.
    let cores = parallel::threads(meter).min(batches);
    let shares = parallel::map(cores, meter, |core| {
        let (mut play, mut counts) = (Play::new(roster, false, meter), none.clone());
        let (mut figures, mut work) = (vec![0; roster.figures], 0);
        for (done, batch) in (1..).zip((core..batches).step_by(cores)) {
            let mut generator = Generator::new(&format!("{seed}/{batch}"));
            for _ in 0..BATCH.min(trials - batch as u32 * BATCH) {
                figures.fill(0);
                let own = WORK_OF_A_FORK * dice.fight(&mut play, &mut generator, &mut figures)?;
                meter.spend(own)?;
                counts.add(&figures);
                work += own;
            }
            meter.expect(product([work / done, (batches - batch - 1) as u64]) / 2)?;
        }
        Ok(counts)
    })?;
    Ok(shares.into_iter().fold(none, Counts::join))
}
