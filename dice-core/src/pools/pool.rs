//! [`Pool`]: what is rolled or dealt, and what is kept of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::source::Source;
use crate::distribution::{Ranks, Table};
use crate::notation::table::{Depth, DiceCount, LikeDice};
use crate::{Dist, Error, Expr, Limits, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum End {
    Highest,
    Lowest,
}

/// A pool, made of those at earlier places in the same list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Roll(Source),
    Plus(usize, usize),
    Minus(usize, usize),
    Both(usize, usize),
    Either(usize, usize),
    Keep(usize, End, u64),
    Only(usize, Arc<BTreeSet<i64>>),
    Unique(usize),
    /// The dice of the second pool that lose their pair, or with `true` lose or tie it.
    Beaten(usize, usize, bool),
}

/// A flat list has each roll once, however often it is used, and no depth to overflow a stack.
pub(super) type Steps = IndexSet<Step, FxBuildHasher>;

/// One roll of some dice, or one hand of cards: faces, and how many show each.
///
/// A pool and all that is made from it are the same roll. Parse the text again for another.
///
/// ```
/// use dice_core::pools::Pool;
///
/// let (action, danger) = (Pool::parse("4d6")?, Pool::parse("2d6")?);
/// let best_left = action.minus(&danger).highest(1).sum().dist()?;
/// assert_eq!(best_left.prob(6).to_string(), "9253/23328");
/// assert_eq!(action.minus(&action).size().dist()?.max(), 0);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pool {
    /// The last is this pool.
    pub(super) steps: Arc<Steps>,
    limits: Limits,
}

impl Pool {
    /// Dice in the default dialect, joined by `+`. A die may reroll and explode, and a term may keep
    /// or, as in `(1d4)d6`, roll its number of dice.
    ///
    /// # Errors
    /// If the text is not notation, or has a term that is not dice.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_expr(&crate::parse(text)?, None)
    }

    /// The dice of an expression, under its limits. `explode_depth` is as in [`Expr::dist_to_depth`].
    ///
    /// # Errors
    /// If a term is not dice.
    pub fn from_expr(expr: &Expr, explode_depth: Option<u32>) -> Result<Self> {
        let depth = explode_depth.map_or(Depth::AtLeast(0), |depth| Depth::Exactly(depth.into()));
        let dist = |table| Dist::from_table(table, expr.limits());
        let of_term = |LikeDice { die, count }| match count {
            DiceCount::Rolled(count) => Self::varying(&dist(die), &dist(count)),
            DiceCount::Fixed(count, Ranks { skip, take }) => {
                let mut pool = Self::of(Source::dice(die, count), expr.limits());
                if skip + take < count {
                    pool = pool.keep(End::Highest, skip + take);
                }
                Ok(if skip > 0 {
                    pool.keep(End::Lowest, take)
                } else {
                    pool
                })
            }
        };
        let terms = expr
            .dice_terms(depth)?
            .into_iter()
            .map(of_term)
            .collect::<Result<Vec<_>>>()?;
        terms
            .into_iter()
            .reduce(|pool, term| pool.plus(&term))
            .ok_or_else(|| Error::argument("a pool needs dice"))
    }

    /// So many dice with any distribution, under its limits.
    pub fn new(die: &Dist, count: u32) -> Self {
        let never_ends = die.never_ends_in(count);
        Self::of(
            Source {
                never_ends,
                ..Source::dice(die.table.clone(), count.into())
            },
            die.limits(),
        )
    }

    /// Dice that are sure to show these faces, to set another pool against.
    ///
    /// ```
    /// use dice_core::pools::Pool;
    ///
    /// let opened = Pool::parse("3d6")?.wins_or_ties(&Pool::fixed([6, 6, 6]));
    /// assert_eq!(opened.dist()?.prob(3).to_string(), "1/216");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn fixed(faces: impl IntoIterator<Item = i64>) -> Self {
        let mut counts = std::collections::BTreeMap::<i64, u32>::new();
        faces
            .into_iter()
            .for_each(|face| *counts.entry(face).or_default() += 1);
        let all = counts
            .into_iter()
            .map(|(face, count)| Self::new(&Dist::constant(face), count));
        all.reduce(|pool, more| pool.plus(&more))
            .unwrap_or_else(|| Self::new(&Dist::constant(0), 0))
    }

    pub(super) fn of(source: Source, limits: &Limits) -> Self {
        Self {
            steps: Arc::new(Steps::from_iter([Step::Roll(source)])),
            limits: limits.clone(),
        }
    }

    /// Each kind of die with its number, if it is nothing but those.
    pub(super) fn plain_dice(&self) -> Result<Vec<(&Table, u64)>> {
        let refusal = || {
            Error::argument("this needs a fixed number of dice, with none kept, matched or dealt")
                .with_hint("apply those to the result")
        };
        let (mut all, mut uses) = (Vec::new(), vec![0; self.steps.len()]);
        for step in self.steps.iter() {
            match *step {
                Step::Roll(ref source)
                    if !source.is_dealt()
                        && source.sizes.is_none()
                        && source.never_ends.is_zero() =>
                {
                    all.push((source.faces(), source.count))
                }
                Step::Plus(a, b) => [a, b].into_iter().for_each(|part| uses[part] += 1),
                _ => return Err(refusal()),
            }
        }
        if uses.iter().any(|&count| count > 1) {
            Err(refusal())
        } else {
            Ok(all)
        }
    }

    /// Likewise, if all are of one kind.
    pub(super) fn like_dice(&self) -> Result<(Table, u64)> {
        let all = self.plain_dice()?;
        match all.iter().all(|(die, _)| *die == all[0].0) {
            true => Ok((all[0].0.clone(), all.iter().map(|(_, count)| count).sum())),
            false => Err(Error::argument(
                "the dice are not all alike, so a face would not say which die shows it",
            )
            .with_hint("`best_play` takes any game")),
        }
    }

    /// If it is a hand of named cards, their names. A face is a place among those.
    pub fn names(&self) -> Option<&[String]> {
        self.steps.iter().find_map(|step| {
            if let Step::Roll(source) = step {
                source.names()
            } else {
                None
            }
        })
    }

    /// The face of the cards with this name.
    ///
    /// # Errors
    /// If no card has it.
    pub fn face(&self, name: &str) -> Result<i64> {
        let names = self.names().ok_or_else(|| {
            Error::argument("the faces of this pool are numbers, and have no names")
        })?;
        Ok(names
            .iter()
            .position(|own| own == name)
            .ok_or_else(|| Error::unknown("card", name, names))? as i64)
    }

    /// The limits on what is computed from it. Of two pools, the first one's count.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The highest `count` dice, or all if there are fewer.
    #[must_use]
    pub fn highest(&self, count: u32) -> Self {
        self.keep(End::Highest, count.into())
    }

    /// The lowest `count` dice, or all if there are fewer.
    #[must_use]
    pub fn lowest(&self, count: u32) -> Self {
        self.keep(End::Lowest, count.into())
    }

    fn keep(&self, end: End, count: u64) -> Self {
        self.then(self, |own, _| Step::Keep(own, end, count))
    }

    /// The dice that show one of these faces.
    #[must_use]
    pub fn only(&self, faces: impl IntoIterator<Item = i64>) -> Self {
        self.then(self, |own, _| {
            Step::Only(own, Arc::new(faces.into_iter().collect()))
        })
    }

    /// One die of each face that shows.
    #[must_use]
    pub fn unique(&self) -> Self {
        self.then(self, |own, _| Step::Unique(own))
    }

    /// The dice of both pools.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self.then(other, Step::Plus)
    }

    /// What is left when each die of `other` cancels one of the same face.
    #[must_use]
    pub fn minus(&self, other: &Self) -> Self {
        self.then(other, Step::Minus)
    }

    /// The dice that `other` matches, one for one.
    #[must_use]
    pub fn matching(&self, other: &Self) -> Self {
        self.then(other, Step::Both)
    }

    /// Of each face, as many dice as the pool with more of it has.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.then(other, Step::Either)
    }

    pub(super) fn then(&self, other: &Self, step: impl FnOnce(usize, usize) -> Step) -> Self {
        let mut steps = Steps::clone(&self.steps);
        let (own, other) = (steps.len() - 1, other.add_to(&mut steps));
        let (place, _) = steps.insert_full(step(own, other));
        // If `other` had this very step, what came after it is not needed.
        steps.truncate(place + 1);
        Self {
            steps: Arc::new(steps),
            limits: self.limits.clone(),
        }
    }

    /// Adds the steps that are not there yet, and gives this pool's place among them.
    pub(super) fn add_to(&self, steps: &mut Steps) -> usize {
        let mut places = Vec::with_capacity(self.steps.len());
        for step in self.steps.iter() {
            let mut moved = step.clone();
            match &mut moved {
                Step::Roll(_) => {}
                Step::Keep(a, ..) | Step::Only(a, _) | Step::Unique(a) => *a = places[*a],
                Step::Plus(a, b)
                | Step::Minus(a, b)
                | Step::Both(a, b)
                | Step::Either(a, b)
                | Step::Beaten(a, b, _) => {
                    (*a, *b) = (places[*a], places[*b]);
                }
            }
            places.push(steps.insert_full(moved).0);
        }
        places[places.len() - 1]
    }
}
