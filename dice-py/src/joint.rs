//! `Joint`, and callbacks whose results decide between it and `Dist`.

use dice_core::{pools as core, request};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::convert::{Any, Exact, bounded, list, pairs};
use crate::dist::Dist;
use crate::errors::{Failure, Result};
use crate::hints::Int;
use crate::limits::{Limits, or_default};
use crate::object::Object;
use crate::package;

/// The exact distribution of a tuple of integers, from a mapping of outcomes to relative weights.
///
/// `j + j` adds two independent rolls part by part, and `j + (1, 0)` moves one.
///
/// >>> import dice_core as dc
/// >>> symbols = dc.Joint({(1, 0): 1, (0, 1): 1})
/// >>> (symbols + symbols).prob((1, 1))
/// Fraction(1, 2)
#[pyclass(module = "dice_core", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct Joint(pub core::Joint);

#[derive(IntoPyObject)]
pub enum Odds {
    Dist(Dist),
    Joint(Joint),
    Words(Py<PyAny>),
}

/// What a callback's outcomes have been so far. The core takes them all as lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Unknown,
    Integer,
    Tuple,
}

impl Shape {
    fn agree(&mut self, found: Self) -> Result<()> {
        if ![Self::Unknown, found].contains(self) {
            return Err(PyTypeError::new_err(
                "the outcomes must all be integers, or all be tuples",
            )
            .into());
        }
        *self = found;
        Ok(())
    }

    pub fn read(&mut self, outcome: Any) -> Result<Vec<i64>> {
        let part = |part: Bound<PyAny>| match part.hasattr(pyo3::intern!(part.py(), "__index__"))? {
            true => bounded("an outcome", &part),
            false => Err(PyTypeError::new_err(format!(
                "an outcome is an integer or a tuple of integers, not {}; `map` can also give words alone",
                outcome.repr()?
            ))),
        };
        if outcome.is_instance_of::<PyTuple>() || outcome.is_instance_of::<PyList>() {
            self.agree(Self::Tuple)?;
            return Ok(outcome
                .try_iter()?
                .map(|each| part(each?))
                .collect::<PyResult<_>>()?);
        }
        let value = part(outcome.clone())?;
        self.agree(Self::Integer).map(|()| vec![value])
    }

    /// A table, or an outcome that is certain.
    pub fn read_table(&mut self, table: Any) -> Result<core::Joint> {
        if let Ok(joint) = table.cast::<Joint>() {
            self.agree(Self::Tuple).map(|()| joint.get().0.clone())
        } else if let Ok(dist) = table.cast::<Dist>() {
            self.agree(Self::Integer)?;
            Ok(core::Joint::from_dist(&dist.get().0, |outcome| {
                vec![outcome]
            })?)
        } else {
            self.read(table).map(core::Joint::constant)
        }
    }

    pub fn call<'py>(self, f: Any<'_, 'py>, outcome: &[i64]) -> PyResult<Bound<'py, PyAny>> {
        f.py().check_signals()?;
        match (self, outcome) {
            (Self::Integer, [value]) => f.call1((value,)),
            _ => f.call1((PyTuple::new(f.py(), outcome)?,)),
        }
    }

    pub fn odds(self, table: core::Joint) -> Result<Odds> {
        Ok(match self {
            Self::Integer => Odds::Dist(Dist(table.marginal(0)?)),
            _ => Odds::Joint(Joint(table)),
        })
    }

    /// The table of `f` of each outcome of a table of this shape.
    pub fn map(self, table: &core::Joint, f: Any) -> Result<Odds> {
        let targets = table.outcomes().map(|outcome| self.call(f, outcome));
        Self::gather(targets.collect::<PyResult<_>>()?, table)
    }

    /// From what a callback gave for each outcome of a table, in order.
    pub fn gather(targets: Vec<Bound<PyAny>>, table: &core::Joint) -> Result<Odds> {
        if targets
            .iter()
            .all(|target| target.is_instance_of::<PyString>())
        {
            let mut words = targets.iter().map(ToString::to_string);
            let words = Object::of(table.words(|_| words.next().unwrap_or_default())?);
            return Ok(Odds::Words(
                package::call(targets[0].py(), |p| &p.words, (words,))?.unbind(),
            ));
        }
        let mut shape = Self::Unknown;
        let mut targets = targets
            .iter()
            .map(|target| shape.read(target))
            .collect::<Result<Vec<_>>>()?
            .into_iter();
        shape.odds(table.map(|_| targets.next().unwrap_or_default())?)
    }

    /// Draws from a table of this shape, and then from what `next` gives.
    pub fn and_then(self, table: &core::Joint, next: Any) -> Result<Odds> {
        let mut shape = Self::Unknown;
        let table =
            table.and_then::<Failure>(|outcome| shape.read_table(&self.call(next, outcome)?))?;
        shape.odds(table)
    }
}

/// Where a process ends. `step(state)` gives a Dist or Joint of next states, or None at an end.
///
/// If the process may never end, the table is given that it does, and `never_ends` has that chance.
///
/// >>> import dice_core as dc
/// >>> dc.chain(0, lambda face: None if face > 2 else dc.dist("d6")).mean
/// Fraction(9, 2)
#[pyfunction]
#[pyo3(signature = (start: "int | tuple[int, ...]", step: "Callable[[Any], object]", *, limits = None) -> "Any")]
pub fn chain(py: Python, start: Any, step: Any, limits: Option<&Limits>) -> Result<Odds> {
    let mut shape = Shape::Unknown;
    let start = shape.read(start)?;
    let next = |state: &[i64]| {
        let next = shape.call(step, state)?;
        (!next.is_none())
            .then(|| shape.read_table(&next))
            .transpose()
    };
    let ends = core::chain_with(start, next, or_default(limits))?;
    package::call(
        py,
        |p| &p.warn_of,
        (Vec::from_iter(request::never_ending(&ends)),),
    )?;
    shape.odds(ends)
}

/// `turn(state)` gives the score at an end; or else whether the player minimises, and the moves by name.
#[pyfunction]
#[pyo3(signature = (start: "int | tuple[int, ...]", turn: "Callable[[Any], object]", limits))]
pub fn solve_game(start: Any, turn: Any, limits: Option<&Limits>) -> Result<Object> {
    let mut shape = Shape::Unknown;
    let start = shape.read(start)?;
    let game = |state: &[i64]| -> Result<core::Turn> {
        let answer = shape.call(turn, state)?;
        let Ok((minimises, moves)) = answer.extract::<(bool, Vec<(String, Bound<PyAny>)>)>() else {
            return Ok(core::Turn::End(answer.extract::<Exact>()?.0));
        };
        let moves = moves
            .into_iter()
            .map(|(name, next)| Ok((name, shape.read_table(&next)?)));
        let moves = moves.collect::<Result<_>>()?;
        Ok(if minimises {
            core::Turn::Minimise(moves)
        } else {
            core::Turn::Maximise(moves)
        })
    };
    Ok(Object::of(core::best_play_with(
        start,
        game,
        or_default(limits),
    )?))
}

impl Joint {
    /// `f` of each outcome, in order. Python is called first, so that the core never meets its exceptions.
    fn call_on_outcomes<T>(
        &self,
        f: Any,
        mut read: impl FnMut(Any) -> Result<T>,
    ) -> Result<impl Iterator<Item = T>> {
        let results = self
            .0
            .outcomes()
            .map(|outcome| read(&Shape::Tuple.call(f, outcome)?));
        Ok(results.collect::<Result<Vec<_>>>()?.into_iter())
    }
}

shown!(Joint);
saved!(Joint);

#[pymethods]
impl Joint {
    #[new]
    #[pyo3(signature = (weights: "Mapping[Any, Fraction | float | str] | Iterable[tuple[Any, Fraction | float | str]]", *, limits = None))]
    fn new(weights: Any, limits: Option<&Limits>) -> Result<Self> {
        let weights = pairs(weights, |outcome, weight| {
            Ok((Shape::Tuple.read(outcome)?, weight.extract::<Exact>()?.0))
        })?;
        Ok(Self(
            core::Joint::new(weights)?.with_limits(or_default(limits)),
        ))
    }

    /// The chance that the cap on explosions stopped some die.
    #[getter]
    fn truncated(&self) -> Exact {
        Exact(self.0.truncated())
    }

    /// For the table of a `chain`, the chance that the process never ends.
    #[getter]
    fn never_ends(&self) -> Exact {
        Exact(self.0.never_ends())
    }

    /// The chance of exactly this outcome.
    #[pyo3(signature = (outcome: "tuple[int, ...]"))]
    fn prob(&self, outcome: Any) -> Result<Exact> {
        Ok(Exact(self.0.prob(&Shape::Tuple.read(outcome)?)))
    }

    /// The chance that condition(outcome) holds.
    #[pyo3(signature = (condition: "Callable[[tuple[int, ...]], object]"))]
    fn chance(&self, condition: Any) -> Result<Exact> {
        let mut holds = self.call_on_outcomes(condition, |value| Ok(value.is_truthy()?))?;
        Ok(Exact(self.0.chance(|_| holds.next() == Some(true))?))
    }

    /// Each possible outcome, in order.
    #[pyo3(signature = () -> "list[tuple[int, ...]]")]
    fn outcomes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        let tuples = self.0.outcomes().map(|outcome| PyTuple::new(py, outcome));
        list(py, tuples.collect::<PyResult<Vec<_>>>()?)
    }

    /// Each possible outcome with its chance, in order.
    #[pyo3(signature = () -> "list[tuple[tuple[int, ...], Fraction]]")]
    fn items<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        let chances = py
            .detach(|| self.0.items())?
            .into_iter()
            .map(|(_, chance)| Exact(chance));
        list(py, self.outcomes(py)?.iter().zip(chances))
    }

    /// The distribution of one part, counted from 0.
    fn marginal(&self, part: Int) -> Result<Dist> {
        Ok(Dist(self.0.marginal(bounded("part", &part)?)?))
    }

    /// The Dist, Joint or Words of f(outcome), which is an integer, a tuple of them or text.
    #[pyo3(signature = (f: "Callable[[tuple[int, ...]], object]") -> "Any")]
    fn map(&self, f: Any) -> Result<Odds> {
        Shape::Tuple.map(&self.0, f)
    }

    /// The table given that condition(outcome) holds.
    #[pyo3(signature = (condition: "Callable[[tuple[int, ...]], object]"))]
    fn given(&self, condition: Any) -> Result<Self> {
        let mut holds = self.call_on_outcomes(condition, |value| Ok(value.is_truthy()?))?;
        Ok(Self(self.0.given(|_| holds.next() == Some(true))?))
    }

    /// Draws an outcome, and then from the table that f(outcome) gives.
    #[pyo3(signature = (f: "Callable[[tuple[int, ...]], object]") -> "Any")]
    fn and_then(&self, f: Any) -> Result<Odds> {
        Shape::Tuple.and_then(&self.0, f)
    }

    /// The sum of `count` rolls.
    fn repeat(&self, py: Python, count: Int) -> Result<Self> {
        let count = bounded("count", &count)?;
        Ok(Self(py.detach(|| self.0.repeat(count))?))
    }

    fn __add__(&self, py: Python, other: Any) -> Result<Self> {
        let other = Shape::Tuple.read_table(other)?;
        Ok(Self(py.detach(|| self.0.plus(&other))?))
    }

    fn __radd__(&self, py: Python, other: Any) -> Result<Self> {
        self.__add__(py, other)
    }

    fn __str__(&self, py: Python) -> Result<String> {
        self.to_text(py)
    }

    fn __repr__(&self) -> String {
        format!("<Joint of {} outcomes>", self.0.outcomes().len())
    }

    /// The same table, with other limits on what is computed from it.
    fn with_limits(&self, limits: &Limits) -> Self {
        Self(self.0.with_limits(or_default(Some(limits))))
    }

    /// Draws a heat map of the parts `x` and `y`. Returns matplotlib's Axes.
    #[pyo3(signature = (*, x = 0, y = 1, ax: "Axes | None" = None) -> "Axes")]
    fn plot<'py>(
        &self,
        py: Python<'py>,
        x: usize,
        y: usize,
        ax: Option<Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyAny>> {
        Ok(package::call(
            py,
            |p| &p.plot_heat,
            (request::heat_map(&self.0, x, y)?, ax),
        )?)
    }

    /// A DataFrame with a column for each part, and the chance: a float, or with exact=True a Fraction.
    #[pyo3(signature = (*, exact = false))]
    fn to_pandas<'py>(this: &Bound<'py, Self>, exact: bool) -> PyResult<Bound<'py, PyAny>> {
        package::call(this.py(), |p| &p.joint_frame, (this, exact))
    }
}
