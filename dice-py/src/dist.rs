//! `Dist`.

use std::collections::HashMap;

use dice_core::request;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList};

use crate::convert::{Exact, bounded, hash_of, list, pairs, records, texts};
use crate::errors::Result;
use crate::hints::{Int, Texts};
use crate::joint::{Odds, Shape};
use crate::limits::{Limits, or_default};
use crate::package;

/// The exact distribution of an integer, from a mapping of outcomes to relative weights.
///
/// Operands are independent: `d + d` is two rolls, and `d * 2` is one roll doubled.
///
/// >>> import dice_core as dc
/// >>> coin = dc.Dist({0: 1, 1: 1})
/// >>> (coin + coin).prob(2), (coin * 2).prob(2)
/// (Fraction(1, 4), Fraction(1, 2))
#[pyclass(module = "dice_core", frozen, subclass, from_py_object)]
#[derive(Clone)]
pub struct Dist(pub dice_core::Dist);

/// The table of 0 and 1 that `<`, `<=`, `>` and `>=` give. It is neither true nor false.
#[pyclass(module = "dice_core", frozen, extends = Dist)]
pub struct Comparison;

#[pymethods]
impl Comparison {
    fn __bool__(&self) -> PyResult<bool> {
        Err(no_truth_value())
    }
}

pub fn no_truth_value() -> PyErr {
    PyTypeError::new_err(
        "a comparison of dice is a table of 0 and 1, and neither true nor false\nhint: take `.prob(1)` of its table for the chance, or compare the `.mean` of each",
    )
}

#[derive(FromPyObject)]
enum Operand {
    Dist(Py<Dist>),
    Number(i64),
    /// An integer past 64 bits, which deserves a better error than the wrong type's.
    Huge(Py<PyInt>),
}

type Binary<T> = fn(&dice_core::Dist, &dice_core::Dist) -> dice_core::Result<T>;

impl Dist {
    fn operand(&self, py: Python, other: Operand) -> PyResult<dice_core::Dist> {
        let value = match other {
            Operand::Dist(dist) => return Ok(dist.get().0.clone()),
            Operand::Number(value) => value,
            Operand::Huge(value) => bounded("an operand", value.bind(py))?,
        };
        Ok(dice_core::Dist::constant(value).with_limits(self.0.limits()))
    }

    fn with(&self, py: Python, other: Operand, operation: Binary<dice_core::Dist>) -> Result<Self> {
        let other = self.operand(py, other)?;
        Ok(Self(py.detach(|| operation(&self.0, &other))?))
    }

    /// `f` of each outcome. Python is called first, so that the core never meets its exceptions.
    fn call_on_outcomes<T>(
        &self,
        f: &Bound<'_, PyAny>,
        read: impl Fn(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<HashMap<i64, T>> {
        let call = |outcome| {
            f.py().check_signals()?;
            Ok((outcome, read(&f.call1((outcome,))?)?))
        };
        request::outcomes(&self.0)?.map(call).collect()
    }
}

shown!(Dist);
saved!(Dist);

#[pymethods]
impl Dist {
    #[new]
    #[pyo3(signature = (weights: "Mapping[int, Fraction | float | str] | Iterable[tuple[int, Fraction | float | str]]", *, limits = None))]
    fn new(weights: &Bound<'_, PyAny>, limits: Option<&Limits>) -> Result<Self> {
        let pairs = pairs(weights, |outcome, weight| {
            Ok((
                bounded("an outcome", outcome)?,
                weight.extract::<Exact>()?.0,
            ))
        })?;
        Ok(Self(
            dice_core::Dist::new(pairs)?.with_limits(or_default(limits)),
        ))
    }

    /// One of several distributions, from (weight, distribution) pairs.
    #[staticmethod]
    fn mixture(py: Python, parts: Vec<(Exact, Operand)>) -> Result<Self> {
        let zero = Self(dice_core::Dist::constant(0).with_limits(or_default(None)));
        let part = |(Exact(weight), part)| Ok((weight, zero.operand(py, part)?));
        let parts = parts.into_iter().map(part).collect::<PyResult<Vec<_>>>()?;
        Ok(Self(py.detach(|| dice_core::Dist::mixture(parts))?))
    }

    #[getter]
    fn mean(&self, py: Python) -> Exact {
        Exact(py.detach(|| self.0.mean()))
    }

    #[getter]
    fn variance(&self, py: Python) -> Exact {
        Exact(py.detach(|| self.0.variance()))
    }

    #[getter]
    fn stdev(&self, py: Python) -> f64 {
        py.detach(|| self.0.stdev())
    }

    /// Likely slips in the notation that it came from.
    #[getter]
    fn notes<'py>(&self, py: Python<'py>) -> PyResult<Texts<'py>> {
        texts(py, self.0.notes())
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

    #[getter]
    fn min(&self) -> i64 {
        self.0.min()
    }

    #[getter]
    fn max(&self) -> i64 {
        self.0.max()
    }

    /// The likeliest outcome; of several, the least.
    #[getter]
    fn mode(&self, py: Python) -> i64 {
        py.detach(|| self.0.mode())
    }

    /// The least outcome x with at_most(x) >= q.
    fn quantile(&self, py: Python, q: Exact) -> Result<i64> {
        Ok(py.detach(|| self.0.quantile(&q.0))?)
    }

    /// The chance of exactly this outcome.
    fn prob(&self, outcome: Int) -> PyResult<Exact> {
        Ok(Exact(self.0.prob(bounded("outcome", &outcome)?)))
    }

    /// The chance of this outcome or more.
    fn at_least(&self, py: Python, outcome: Int) -> PyResult<Exact> {
        let outcome = bounded("outcome", &outcome)?;
        Ok(Exact(py.detach(|| self.0.at_least(outcome))))
    }

    /// The chance of this outcome or less.
    fn at_most(&self, py: Python, outcome: Int) -> PyResult<Exact> {
        let outcome = bounded("outcome", &outcome)?;
        Ok(Exact(py.detach(|| self.0.at_most(outcome))))
    }

    /// Each possible outcome, ascending.
    #[pyo3(signature = () -> "list[int]")]
    fn outcomes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        list(py, request::outcomes(&self.0)?)
    }

    /// Each possible outcome with its chance, ascending.
    #[pyo3(signature = () -> "list[tuple[int, Fraction]]")]
    fn items<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        let items = py.detach(|| self.0.items())?;
        list(
            py,
            items
                .into_iter()
                .map(|(outcome, chance)| (outcome, Exact(chance))),
        )
    }

    /// At most `bins` equal runs of outcomes, with their chances. Very thin tails are left out.
    #[pyo3(signature = (bins) -> "tuple[_records.Bin, ...]")]
    fn histogram<'py>(&self, py: Python<'py>, bins: Int<'py>) -> Result<Bound<'py, PyAny>> {
        let bins = bounded("bins", &bins)?;
        records(py, "Bin", || self.0.histogram(bins))
    }

    /// The sum of `count` rolls.
    fn repeat(&self, py: Python, count: Int) -> Result<Self> {
        let count = bounded("count", &count)?;
        Ok(Self(py.detach(|| self.0.repeat(count))?))
    }

    /// The sum of the highest `keep` of `count` rolls.
    fn keep_highest(&self, py: Python, count: Int, keep: Int) -> Result<Self> {
        let (count, keep) = (bounded("count", &count)?, bounded("keep", &keep)?);
        Ok(Self(py.detach(|| self.0.keep_highest(count, keep))?))
    }

    /// The sum of the lowest `keep` of `count` rolls.
    fn keep_lowest(&self, py: Python, count: Int, keep: Int) -> Result<Self> {
        let (count, keep) = (bounded("count", &count)?, bounded("keep", &keep)?);
        Ok(Self(py.detach(|| self.0.keep_lowest(count, keep))?))
    }

    /// The greater of this and `other`.
    fn highest(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, dice_core::Dist::highest)
    }

    /// The lesser of this and `other`.
    fn lowest(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, dice_core::Dist::lowest)
    }

    /// The chance that this is strictly greater than `other`.
    fn beats(&self, py: Python, other: Operand) -> Result<Exact> {
        let other = self.operand(py, other)?;
        Ok(Exact(py.detach(|| self.0.beats(&other))?))
    }

    /// The table that is 1 where a comparison such as "==" with `other` holds, and else 0.
    fn compare(&self, py: Python, sign: &str, other: Operand) -> Result<Py<Comparison>> {
        let (comparison, other) = (sign.parse()?, self.operand(py, other)?);
        let table = Self(py.detach(|| self.0.compare(comparison, &other))?);
        Ok(Py::new(
            py,
            PyClassInitializer::from(table).add_subclass(Comparison),
        )?)
    }

    /// The Dist, Joint or Words of f(outcome), which is an integer, a tuple of them or text.
    #[pyo3(signature = (f: "Callable[[int], object]") -> "Any")]
    fn map(&self, py: Python, f: &Bound<'_, PyAny>) -> Result<Odds> {
        let targets = request::outcomes(&self.0)?.map(|outcome| Shape::Integer.call(f, &[outcome]));
        let targets = targets.collect::<PyResult<Vec<_>>>()?;
        let Ok(numbers) = targets
            .iter()
            .map(|target| target.extract())
            .collect::<PyResult<Vec<i64>>>()
        else {
            return Shape::gather(
                targets,
                &dice_core::pools::Joint::from_dist(&self.0, |outcome| vec![outcome])?,
            );
        };
        let mut numbers = numbers.into_iter();
        Ok(Odds::Dist(Self(py.detach(|| {
            self.0.map(|_| numbers.next().unwrap_or_default())
        })?)))
    }

    /// The distribution given that condition(outcome) holds.
    #[pyo3(signature = (condition: "Callable[[int], object]"))]
    fn given(&self, py: Python, condition: &Bound<'_, PyAny>) -> Result<Self> {
        let holds = self.call_on_outcomes(condition, |value| value.is_truthy())?;
        Ok(Self(py.detach(|| self.0.given(|outcome| holds[&outcome]))?))
    }

    /// Draws an outcome, and then from the Dist or Joint that f(outcome) gives.
    #[pyo3(signature = (f: "Callable[[int], object]") -> "Any")]
    fn and_then(&self, f: &Bound<'_, PyAny>) -> Result<Odds> {
        let table = dice_core::pools::Joint::from_dist(&self.0, |outcome| vec![outcome])?;
        Shape::Integer.and_then(&table, f)
    }

    fn __add__(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, dice_core::Dist::plus)
    }

    fn __radd__(&self, py: Python, other: Operand) -> Result<Self> {
        self.__add__(py, other)
    }

    fn __sub__(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, dice_core::Dist::minus)
    }

    fn __rsub__(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, |own, other| other.minus(own))
    }

    fn __mul__(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, dice_core::Dist::times)
    }

    fn __rmul__(&self, py: Python, other: Operand) -> Result<Self> {
        self.__mul__(py, other)
    }

    fn __floordiv__(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, dice_core::Dist::div_floor)
    }

    fn __rfloordiv__(&self, py: Python, other: Operand) -> Result<Self> {
        self.with(py, other, |own, other| other.div_floor(own))
    }

    fn __neg__(&self, py: Python) -> Result<Self> {
        self.__mul__(py, Operand::Number(-1))
    }

    fn __lt__(&self, py: Python, other: Operand) -> Result<Py<Comparison>> {
        self.compare(py, "<", other)
    }

    fn __le__(&self, py: Python, other: Operand) -> Result<Py<Comparison>> {
        self.compare(py, "<=", other)
    }

    fn __gt__(&self, py: Python, other: Operand) -> Result<Py<Comparison>> {
        self.compare(py, ">", other)
    }

    fn __ge__(&self, py: Python, other: Operand) -> Result<Py<Comparison>> {
        self.compare(py, ">=", other)
    }

    fn __eq__(&self, other: &Bound<'_, PyAny>) -> bool {
        other
            .cast::<Self>()
            .is_ok_and(|other| self.0 == other.get().0)
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    fn __str__(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    fn __repr__(&self) -> String {
        format!(
            "<Dist {} to {}, mean {:.2}>",
            self.0.min(),
            self.0.max(),
            self.0.mean()
        )
    }

    /// The same table, with other limits on what is computed from it.
    fn with_limits(&self, limits: &Limits) -> Self {
        Self(self.0.with_limits(or_default(Some(limits))))
    }

    /// Draws the chances, or with kind="at_least" or "at_most" a tail. Returns matplotlib's Axes.
    #[pyo3(signature = (*, kind = "chance", ax: "Axes | None" = None, label = None) -> "Axes")]
    fn plot<'py>(
        this: &Bound<'py, Self>,
        kind: &str,
        ax: Option<Bound<'py, PyAny>>,
        label: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        package::call(this.py(), |p| &p.plot_dist, (this, kind, ax, label))
    }

    /// A DataFrame of outcome, chance, at_least and at_most: floats, or with exact=True Fractions.
    #[pyo3(signature = (*, exact = false))]
    fn to_pandas<'py>(this: &Bound<'py, Self>, exact: bool) -> PyResult<Bound<'py, PyAny>> {
        package::call(this.py(), |p| &p.dist_frame, (this, exact))
    }

    /// An array of floats with a row for each outcome: the outcome, and its chance.
    fn to_numpy<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        package::call(this.py(), |p| &p.dist_array, (this,))
    }
}
