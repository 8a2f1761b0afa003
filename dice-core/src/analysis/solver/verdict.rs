//! Which edge is best at a choice, and which are as good.

use std::cmp::Ordering;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::distribution::Weights;

/// One edge, or several that tie; the [`Ties`] say which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Verdict(u32);

impl Verdict {
    /// No edge has been weighed.
    pub(super) const NONE: Self = Self(u32::MAX);
    const TIE: u32 = 1 << 31;

    fn tie(self) -> Option<usize> {
        self.0.checked_sub(Self::TIE).map(|number| number as usize)
    }
}

/// Each tie as an earlier verdict and one more edge, with the first edge of them all.
#[derive(Debug, Default)]
pub(crate) struct Ties(IndexMap<(Verdict, u32), u32, FxBuildHasher>);

impl Ties {
    /// The edge that is taken: the first of the best.
    pub fn taken(&self, verdict: Verdict) -> usize {
        verdict.tie().map_or(verdict.0, |tie| self.0[tie]) as usize
    }

    pub fn includes(&self, mut verdict: Verdict, edge: usize) -> bool {
        while let Some((&(earlier, last), _)) = verdict.tie().and_then(|tie| self.0.get_index(tie))
        {
            if last as usize == edge {
                return true;
            }
            verdict = earlier;
        }
        verdict.0 as usize == edge
    }

    fn join(&mut self, verdict: Verdict, edge: u32) -> Verdict {
        let first = self.taken(verdict) as u32;
        Verdict(Verdict::TIE + self.0.insert_full((verdict, edge), first).0 as u32)
    }
}

/// The best so far of a node's edges, cell by cell.
pub(super) struct Contest {
    pub best: Weights,
    pub verdicts: Vec<Verdict>,
    /// The weights of a cell, of which the last counts most.
    lanes: usize,
    /// How a better worth compares; `None` if the first open edge stands.
    better: Option<Ordering>,
}

impl Contest {
    pub fn new(cells: usize, lanes: usize, width: usize, better: Option<Ordering>) -> Self {
        Self {
            best: Weights::zeros(cells * lanes, width),
            verdicts: vec![Verdict::NONE; cells],
            lanes,
            better,
        }
    }

    /// Weighs the next edge at the cells where it is `open`.
    pub fn enter(
        &mut self,
        edge: usize,
        worth: &Weights,
        open: impl Iterator<Item = usize>,
        ties: &mut Ties,
    ) {
        let lanes = self.lanes;
        open.for_each(|cell| {
            let verdict = &mut self.verdicts[cell];
            if *verdict != Verdict::NONE {
                match self
                    .better
                    .map(|better| (worth.compare_run(&self.best, cell * lanes, lanes), better))
                {
                    Some((Ordering::Equal, _)) => {
                        return *verdict = ties.join(*verdict, edge as u32);
                    }
                    Some((order, better)) if order == better => {}
                    _ => return,
                }
            }
            *verdict = Verdict(edge as u32);
            self.best.copy_run(worth, cell * lanes, lanes);
        });
    }
}
