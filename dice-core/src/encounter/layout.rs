//! The place of each figure in a row of counts.

/// The places of the figures of the whole fight, in a row of counts.
pub(super) const WIN: usize = 0;
pub(super) const ANYONE_DROPS: usize = 1;
pub(super) const ANYONE_DIES: usize = 2;
pub(super) const STALEMATE: usize = 3;
pub(super) const ROUNDS: usize = 4;

/// The figures of one creature. What it spends of each resource follows them.
#[derive(Clone, Copy)]
pub(super) enum Own {
    Drops,
    Dies,
    Dealt,
    Taken,
    HpLeft,
    Spent,
}

/// Where each creature's figures start.
pub(super) struct Layout {
    starts: Vec<usize>,
    pub len: usize,
}

impl Layout {
    pub fn new(resources: impl Iterator<Item = usize>) -> Self {
        let mut layout = Self {
            starts: Vec::new(),
            len: ROUNDS + 1,
        };
        for count in resources {
            layout.starts.push(layout.len);
            layout.len += Own::Spent as usize + count;
        }
        layout
    }

    pub fn of(&self, creature: usize, figure: Own) -> usize {
        self.starts[creature] + figure as usize
    }
}
