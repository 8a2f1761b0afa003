//! `Pool`, `Deck` and `Measure`, and the odds of them.

use dice_core::pools::{self as core, Evaluator};
use dice_core::{Dialect, Expr};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{Any, bounded, optional, pairs};
use crate::dist::Dist;
use crate::errors::{Failure, Result};
use crate::hints::{Int, Ints};
use crate::joint::{Odds, Shape};
use crate::limits::{Limits, or_default};

/// One roll of some dice, or one hand of cards. It is the same roll wherever it is used.
///
/// `a + b` has the dice of both, `a - b` cancels like faces, and `a & b` keeps those that match.
///
/// >>> import dice_core as dc
/// >>> dc.odds(dc.pool("4d6").highest(3).sum()).prob(18)
/// Fraction(7, 432)
#[pyclass(module = "dice_core", frozen, from_py_object)]
#[derive(Clone)]
pub struct Pool(core::Pool);

/// Something to read off a pool. `odds` gives its table.
///
/// >>> import dice_core as dc
/// >>> dc.odds(dc.pool("5d6").largest_set()).prob(5)
/// Fraction(1, 1296)
#[pyclass(module = "dice_core", frozen, from_py_object)]
#[derive(Clone)]
pub struct Measure(core::Measure);

/// Cards, from a mapping of each face to the number of such cards.
///
/// >>> import dice_core as dc
/// >>> hand = dc.Deck({rank: 4 for rank in range(1, 14)}).deal(2)
/// >>> dc.odds(hand.largest_set()).prob(2)
/// Fraction(1, 17)
#[pyclass(module = "dice_core", frozen)]
pub struct Deck(core::Deck);

/// A pool of the dice in some notation, or of `count` dice with a distribution.
///
/// >>> import dice_core as dc
/// >>> dc.odds(dc.pool("2d8 + 1d10").only([9, 10]).size()).mean
/// Fraction(1, 5)
#[pyfunction]
#[pyo3(signature = (dice: "str | Dist", count = None, *, explode_depth = None, limits = None))]
pub fn pool(
    dice: Any,
    count: Option<Int>,
    explode_depth: Option<Int>,
    limits: Option<&Limits>,
) -> Result<Pool> {
    let (count, depth) = (
        optional("count", count)?,
        optional("explode_depth", explode_depth)?,
    );
    match (dice.extract::<&str>(), dice.extract::<Dist>(), count, depth) {
        (Ok(text), _, None, _) => {
            let expr = Expr::parse_with(text, Dialect::Default, or_default(limits))?;
            Ok(Pool(
                dice.py().detach(|| core::Pool::from_expr(&expr, depth))?,
            ))
        }
        (_, Ok(Dist(die)), _, None) => {
            let die =
                die.with_limits(limits.map_or(die.limits(), |limits| or_default(Some(limits))));
            Ok(Pool(core::Pool::new(&die, count.unwrap_or(1))))
        }
        _ => Err(PyTypeError::new_err(
            "pool takes notation, with any explode_depth, or a Dist and a count",
        )
        .into()),
    }
}

#[pymethods]
impl Pool {
    /// The highest `count` dice, or all if there are fewer.
    fn highest(&self, count: Int) -> PyResult<Self> {
        Ok(Self(self.0.highest(bounded("count", &count)?)))
    }

    /// The lowest `count` dice, or all if there are fewer.
    fn lowest(&self, count: Int) -> PyResult<Self> {
        Ok(Self(self.0.lowest(bounded("count", &count)?)))
    }

    /// The dice that show one of these faces.
    fn only(&self, faces: Ints) -> PyResult<Self> {
        let face = |face: PyResult<Bound<PyAny>>| {
            faces.py().check_signals()?;
            bounded("a face", &face?)
        };
        Ok(Self(self.0.only(
            faces.try_iter()?.map(face).collect::<PyResult<Vec<_>>>()?,
        )))
    }

    /// One die of each face that shows.
    fn unique(&self) -> Self {
        Self(self.0.unique())
    }

    fn __add__(&self, other: &Self) -> Self {
        Self(self.0.plus(&other.0))
    }

    fn __sub__(&self, other: &Self) -> Self {
        Self(self.0.minus(&other.0))
    }

    fn __and__(&self, other: &Self) -> Self {
        Self(self.0.matching(&other.0))
    }

    /// The sum of the faces.
    fn sum(&self) -> Measure {
        Measure(self.0.sum())
    }

    /// The number of dice.
    fn size(&self) -> Measure {
        Measure(self.0.size())
    }

    /// The most dice that show one face.
    fn largest_set(&self) -> Measure {
        Measure(self.0.largest_set())
    }

    /// The length of the longest run of consecutive faces.
    fn longest_straight(&self) -> Measure {
        Measure(self.0.longest_straight())
    }

    /// The sizes of all groups of two or more like faces, largest first.
    fn sets(&self) -> Measure {
        Measure(self.0.sets())
    }

    /// With both pools sorted and paired from the top, the pairs that this one takes.
    #[pyo3(signature = (other, *, ties = false))]
    fn wins(&self, other: &Self, ties: bool) -> Measure {
        Measure(if ties {
            self.0.wins_or_ties(&other.0)
        } else {
            self.0.wins(&other.0)
        })
    }
}

#[pymethods]
impl Deck {
    #[new]
    #[pyo3(signature = (cards: "Mapping[int, int] | Iterable[tuple[int, int]]", *, limits = None))]
    fn new(cards: Any, limits: Option<&Limits>) -> Result<Self> {
        let cards = pairs(cards, |face, count| {
            Ok((
                bounded("a face", face)?,
                bounded("a number of cards", count)?,
            ))
        })?;
        Ok(Self(
            core::Deck::new(cards)?.with_limits(or_default(limits)),
        ))
    }

    /// One hand from a fresh shuffle of the whole deck.
    fn deal(&self, size: Int) -> Result<Pool> {
        Ok(Pool(self.0.deal(bounded("size", &size)?)?))
    }

    /// Several hands from one shuffle, so that no card is in two of them.
    #[pyo3(signature = (*sizes: "int"))]
    fn deal_hands(&self, sizes: Vec<Bound<PyAny>>) -> Result<Vec<Pool>> {
        let sizes = sizes.iter().map(|size| bounded("a size", size));
        let hands = self.0.deal_hands(&sizes.collect::<PyResult<Vec<_>>>()?)?;
        Ok(hands.into_iter().map(Pool).collect())
    }
}

/// The Dist of one measure; the Joint of several, or of `sets`.
///
/// >>> import dice_core as dc
/// >>> roll = dc.pool("2d6")
/// >>> dc.odds(roll.sum(), roll.largest_set()).prob((8, 2))
/// Fraction(1, 36)
#[pyfunction]
#[pyo3(signature = (*measures: "Measure", limits = None) -> "Any")]
pub fn odds(py: Python, measures: Vec<Measure>, limits: Option<&Limits>) -> Result<Odds> {
    let measures: Vec<_> = measures.into_iter().map(|measure| measure.0).collect();
    let limits = measures
        .first()
        .filter(|_| limits.is_none())
        .map_or(or_default(limits), |first| first.limits());
    Ok(match &measures[..] {
        [only] if only.is_number() => Odds::Dist(Dist(py.detach(|| only.dist_with(limits))?)),
        _ => Shape::Tuple.odds(py.detach(|| core::odds_with(&measures, limits))?)?,
    })
}

/// A Python object as a key. Its hash is asked for once.
#[derive(Clone)]
struct State<'py>(isize, Bound<'py, PyAny>);

impl<'py> State<'py> {
    fn new(value: Bound<'py, PyAny>) -> Result<Self> {
        Ok(Self(value.hash()?, value))
    }
}

impl PartialEq for State<'_> {
    /// States that cannot be compared stay apart, which costs time and changes no result.
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && (self.1.is(&other.1) || self.1.eq(&other.1).unwrap_or(false))
    }
}

impl Eq for State<'_> {}

impl std::hash::Hash for State<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

struct Callbacks<'a, 'py> {
    start: State<'py>,
    step: Any<'a, 'py>,
    finish: Option<Any<'a, 'py>>,
    shape: Shape,
}

impl<'py> Evaluator for Callbacks<'_, 'py> {
    type State = State<'py>;
    type Error = Failure;

    fn start(&self) -> State<'py> {
        self.start.clone()
    }

    fn step(&mut self, state: &State<'py>, face: i64, counts: &[u64]) -> Result<State<'py>> {
        let py = self.step.py();
        let numbers = [face]
            .into_iter()
            .chain(counts.iter().map(|&count| count as i64));
        let mut arguments = vec![state.1.clone()];
        arguments.extend(numbers.map(|number| pyo3::types::PyInt::new(py, number).into_any()));
        State::new(self.step.call1(PyTuple::new(py, arguments)?)?)
    }

    fn finish(&mut self, State(_, state): &State<'py>) -> Result<Vec<i64>> {
        match self.finish {
            Some(finish) => self.shape.read(&finish.call1((state,))?),
            None => self.shape.read(state),
        }
    }
}

/// The odds of a measure of your own.
///
/// `step(state, face, *counts)` sees each face from the lowest, with how many dice of each pool show
/// it. A state is anything hashable. The last one, or what `finish` makes of it, is the outcome.
///
/// >>> import dice_core as dc
/// >>> def evens(found, face, count):
/// ...     return found + count if face % 2 == 0 else found
/// >>> dc.fold(evens, 0, dc.pool("3d6")).prob(3)
/// Fraction(1, 8)
#[pyfunction]
#[pyo3(signature = (step: "Callable[..., Hashable]", start: "Hashable", *pools: "Pool", finish: "Callable[[Any], object] | None" = None, limits = None) -> "Any")]
pub fn fold<'py>(
    step: Any<'_, 'py>,
    start: Bound<'py, PyAny>,
    pools: Vec<Pool>,
    finish: Option<Any<'_, 'py>>,
    limits: Option<&Limits>,
) -> Result<Odds> {
    let pools: Vec<_> = pools.into_iter().map(|pool| pool.0).collect();
    let limits = pools
        .first()
        .filter(|_| limits.is_none())
        .map_or(or_default(limits), |first| first.limits());
    let mut callbacks = Callbacks {
        start: State::new(start)?,
        step,
        finish,
        shape: Shape::Unknown,
    };
    let table = core::evaluate_with(&mut callbacks, &pools, limits)?;
    callbacks.shape.odds(table)
}
