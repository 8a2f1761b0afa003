//! `Measure`, and the odds of measures.

use dice_core::pools::{self as core, Evaluator};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};

use crate::convert::Any;
use crate::dist::{Dist, no_truth_value};
use crate::errors::{Failure, Result};
use crate::joint::{Odds, Shape};
use crate::limits::{Limits, or_default};
use crate::pools::Pool;

/// Something to read off a pool. `odds` gives its table. Arithmetic on measures is on the same roll.
///
/// >>> import dice_core as dc
/// >>> roll = dc.pool("2d6")
/// >>> dc.odds(roll.highest(1).sum() - roll.lowest(1).sum()).prob(0)
/// Fraction(1, 6)
#[pyclass(module = "dice_core", frozen, from_py_object)]
#[derive(Clone)]
pub struct Measure(pub core::Measure);

#[derive(FromPyObject)]
enum Operand {
    Measure(Measure),
    Number(i64),
}

impl From<Operand> for core::Measure {
    fn from(operand: Operand) -> Self {
        match operand {
            Operand::Measure(measure) => measure.0,
            Operand::Number(value) => value.into(),
        }
    }
}

#[pymethods]
impl Measure {
    /// 1 on a roll where a comparison such as "==" with `other` holds, and else 0.
    fn compare(&self, sign: &str, other: Operand) -> Result<Self> {
        Ok(Self(self.0.compare(sign.parse()?, &other.into())))
    }

    fn __add__(&self, other: Operand) -> Self {
        Self(self.0.plus(&other.into()))
    }

    fn __radd__(&self, other: Operand) -> Self {
        Self(core::Measure::from(other).plus(&self.0))
    }

    fn __sub__(&self, other: Operand) -> Self {
        Self(self.0.minus(&other.into()))
    }

    fn __rsub__(&self, other: Operand) -> Self {
        Self(core::Measure::from(other).minus(&self.0))
    }

    fn __mul__(&self, other: Operand) -> Self {
        Self(self.0.times(&other.into()))
    }

    fn __rmul__(&self, other: Operand) -> Self {
        Self(core::Measure::from(other).times(&self.0))
    }

    fn __floordiv__(&self, other: Operand) -> Self {
        Self(self.0.div_floor(&other.into()))
    }

    fn __rfloordiv__(&self, other: Operand) -> Self {
        Self(core::Measure::from(other).div_floor(&self.0))
    }

    fn __lt__(&self, other: Operand) -> Result<Self> {
        self.compare("<", other)
    }

    fn __le__(&self, other: Operand) -> Result<Self> {
        self.compare("<=", other)
    }

    fn __gt__(&self, other: Operand) -> Result<Self> {
        self.compare(">", other)
    }

    fn __ge__(&self, other: Operand) -> Result<Self> {
        self.compare(">=", other)
    }

    fn __neg__(&self) -> Self {
        self.__rsub__(Operand::Number(0))
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(no_truth_value())
    }

    fn __hash__(this: &Bound<Self>) -> usize {
        this.as_ptr() as usize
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
    is_highest_first: bool,
    /// Of the cards, if they have any.
    names: &'a [String],
}

impl<'py> Evaluator for Callbacks<'_, 'py> {
    type State = State<'py>;
    type Error = Failure;

    fn start(&self) -> State<'py> {
        self.start.clone()
    }

    fn is_highest_first(&self) -> bool {
        self.is_highest_first
    }

    fn step(&mut self, state: &State<'py>, face: i64, counts: &[u64]) -> Result<State<'py>> {
        let py = self.step.py();
        let face = match usize::try_from(face)
            .ok()
            .and_then(|place| self.names.get(place))
        {
            Some(name) => PyString::new(py, name).into_any(),
            None => PyInt::new(py, face).into_any(),
        };
        let mut arguments = vec![state.1.clone(), face];
        arguments.extend(counts.iter().map(|&count| PyInt::new(py, count).into_any()));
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
/// `step(state, face, *counts)` sees each face from the lowest, or with `highest_first` from the highest,
/// with how many dice of each pool show it.
/// A state is anything hashable. The last one, or what `finish` makes of it, is the outcome.
///
/// >>> import dice_core as dc
/// >>> def evens(found, face, count):
/// ...     return found + count if face % 2 == 0 else found
/// >>> dc.fold(evens, 0, dc.pool("3d6")).prob(3)
/// Fraction(1, 8)
#[pyfunction]
#[pyo3(signature = (step: "Callable[..., Hashable]", start: "Hashable", *pools: "Pool", finish: "Callable[[Any], object] | None" = None, highest_first = false, limits = None) -> "Any")]
pub fn fold<'py>(
    step: Any<'_, 'py>,
    start: Bound<'py, PyAny>,
    pools: Vec<Pool>,
    finish: Option<Any<'_, 'py>>,
    highest_first: bool,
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
        is_highest_first: highest_first,
        names: pools
            .first()
            .and_then(core::Pool::names)
            .unwrap_or_default(),
    };
    let table = core::evaluate_with(&mut callbacks, &pools, limits)?;
    callbacks.shape.odds(table)
}
