//! The table of a whole dice term: a plain sum, a keep, or else every sequence of faces.

use super::spread::{Spread, only_changes_values};
use super::{Tables, keeps_then_rules, no_table, ranks};
use crate::Result;
use crate::distribution::{Hand, Ranks, Table, keep_among};
use crate::notation::ratio::Ratio;
use crate::notation::suffix::{Standing, Suffix};
use crate::notation::tree::{DiceTerm, Node, Sign};

pub(crate) struct LikeDice {
    pub die: Table,
    pub count: DiceCount,
}

pub(crate) enum DiceCount {
    /// With the ranks that are kept.
    Fixed(u64, Ranks),
    Rolled(Table),
}

impl Tables<'_> {
    pub(super) fn pool(&self, pool: &DiceTerm, node: &Node) -> Result<Table> {
        let Some(count) = &pool.rolled_count else {
            return self.or_enumerate(self.counted(pool, pool.count)?, node);
        };
        // Whether a kernel fits depends on the suffixes alone.
        if self.counted(pool, 1)?.is_none() {
            return self.or_enumerate(None, node);
        }
        let with_count = |count: i64| {
            let (count, sign) = pool.rounding.split(count)?;
            let table = self.counted(pool, count)?.ok_or_else(no_table)?;
            if sign == Sign::Plus {
                Ok(table)
            } else {
                table.affine(-1, 0, self.meter)
            }
        };
        self.values(count)?
            .round(|count| pool.rounding.of(count), self.meter)?
            .and_then(with_count, self.meter)
    }

    fn or_enumerate(&self, by_kernel: Option<Table>, node: &Node) -> Result<Table> {
        match by_kernel {
            Some(table) => Ok(table),
            None => self.enumerate(node)?.round(Ratio::floor, self.meter),
        }
    }

    /// The modifiers that each die goes through alone, and the rest.
    pub(super) fn stages(pool: &DiceTerm) -> (&[Suffix], &[Suffix]) {
        let alone = pool.modifiers.iter().take_while(|m| !m.needs_whole_pool());
        pool.modifiers.split_at(alone.count())
    }

    /// The table of `count` of the dice; `None` if no kernel fits their suffixes.
    fn counted(&self, pool: &DiceTerm, count: u64) -> Result<Option<Table>> {
        let (alone, together) = Self::stages(pool);
        let table = match keeps_then_rules(together) {
            None => None,
            Some(([], _)) => self
                .die(pool, alone)?
                .map(|die| die.repeat(count, self.meter)),
            Some((keeps, [])) if only_changes_values(alone) => {
                let die = self.die(pool, alone)?;
                die.map(|die| die.keep(count, ranks(keeps, count), self.meter))
            }
            Some((keeps, rules)) => {
                let spread = self.spread(pool, alone, count)?;
                spread.map(|spread| self.keep(spread, keeps, rules))
            }
        };
        table.transpose()
    }

    /// `None` if the term is more than like dice.
    pub fn like_dice(&self, pool: &DiceTerm) -> Result<Option<LikeDice>> {
        let (alone, together) = Self::stages(pool);
        let count = match (keeps_then_rules(together), &pool.rolled_count) {
            _ if !only_changes_values(alone) => return Ok(None),
            (Some((keeps, [])), None) => DiceCount::Fixed(pool.count, ranks(keeps, pool.count)),
            (Some(([], [])), Some(count)) => DiceCount::Rolled(
                self.values(count)?
                    .round(|count| pool.rounding.of(count), self.meter)?,
            ),
            _ => return Ok(None),
        };
        Ok(self.die(pool, alone)?.map(|die| LikeDice { die, count }))
    }

    /// Roll20's keep among the dice of several pools.
    pub(super) fn merged(
        &self,
        pools: &[Node],
        modifiers: &[Suffix],
        node: &Node,
    ) -> Result<Table> {
        let by_kernel = match keeps_then_rules(modifiers).zip(self.spread_of_all(pools)?) {
            Some(((keeps, rules), spread)) => Some(self.keep(spread, keeps, rules)?),
            None => None,
        };
        self.or_enumerate(by_kernel, node)
    }

    fn spread_of_all(&self, pools: &[Node]) -> Result<Option<Spread>> {
        let mut all = Spread::empty();
        for pool in pools.iter().filter_map(Node::dice) {
            if pool.rolled_count.is_some() || !pool.is_plain_sum() {
                return Ok(None);
            }
            let Some(more) = self.spread(pool, &pool.modifiers, pool.count)? else {
                return Ok(None);
            };
            all = all.beside(more, self.meter)?;
        }
        Ok(Some(all))
    }

    fn keep(&self, spread: Spread, keeps: &[Suffix], rules: &[Suffix]) -> Result<Table> {
        let hand = |(chance, counts): (_, Vec<u64>)| {
            (
                chance,
                Hand {
                    ranks: ranks(keeps, counts.iter().sum()),
                    counts,
                },
            )
        };
        let hands: Vec<_> = spread.counts.into_iter().map(hand).collect();
        let score = |value| Standing::worth_after(value, rules).floor();
        Ok(keep_among(&spread.kinds, &hands, &score, self.meter)?
            .with_truncated(spread.whole.complement()))
    }
}
