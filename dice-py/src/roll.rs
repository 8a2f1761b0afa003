//! `Expr`, `Roller`, `Roll` and `Tally`.

use dice_core::{Saved, Variables, json, request};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::IntoPyDict;

use crate::convert::{
    Exact, Reduced, bounded, hash_of, optional, pickled, records, restored, seed_text, texts,
};
use crate::dist::Dist;
use crate::errors::Result;
use crate::hints::{ByType, Dice, Int, Ints, Modifiers, Terms, Texts, Values};
use crate::limits::{Limits, or_default};
use crate::object::Given;
use crate::package;
use crate::shared::Shared;

/// The exact distribution of dice notation. It builds the whole table, and keeps no cache.
///
/// >>> import dice_core as dc
/// >>> dc.dist("2d6").prob(7)
/// Fraction(1, 6)
#[pyfunction]
#[pyo3(signature = (text, *, dialect = "default", variables = None, explode_depth = None, limits = None))]
pub fn dist(
    py: Python,
    text: &str,
    dialect: &str,
    variables: Option<Values>,
    explode_depth: Option<Int>,
    limits: Option<&Limits>,
) -> Result<Dist> {
    let dist = parse(py, text, dialect, variables, limits)?.dist(py, explode_depth)?;
    if !dist.0.notes().is_empty() {
        package::call(py, |p| &p.warn_of, (dist.0.notes(),))?;
    }
    Ok(dist)
}

/// Reads and checks dice notation, in the dialect "default", "roll20", "foundry" or "avrae".
///
/// >>> import dice_core as dc
/// >>> dc.parse("1d8 + @str", variables={"str": 3}).mean
/// Fraction(15, 2)
#[pyfunction]
#[pyo3(signature = (text, *, dialect = "default", variables = None, limits = None))]
pub fn parse(
    py: Python,
    text: &str,
    dialect: &str,
    variables: Option<Values>,
    limits: Option<&Limits>,
) -> Result<Expr> {
    let (variables, limits) = (variables_of(variables)?, or_default(limits));
    Ok(Expr(py.detach(|| {
        dice_core::Expr::parse_with_variables(text, dialect.parse()?, &variables, limits)
    })?))
}

/// The names of the variables in notation, each once, in order of appearance.
///
/// >>> import dice_core as dc
/// >>> dc.variables("1d20 + @str + @proficiency")
/// ('str', 'proficiency')
#[pyfunction]
#[pyo3(signature = (text, *, dialect = "default"))]
pub fn variables<'py>(py: Python<'py>, text: &str, dialect: &str) -> Result<Texts<'py>> {
    Ok(texts(py, &dice_core::variables(text, dialect.parse()?))?)
}

fn variables_of(given: Option<Values>) -> Result<Variables> {
    let Some(given) = given else {
        return Ok(Variables::new());
    };
    let text: PyBackedStr = package::call(given.py(), |p| &p.dump, (given.0,))?.extract()?;
    Ok(json::from_str(&text)?)
}

fn faces_of(faces: Ints) -> PyResult<Vec<i64>> {
    faces
        .try_iter()?
        .map(|face| bounded("a face", &face?))
        .collect()
}

/// A dice expression that is known to be valid. `str()` gives a tidy form that parses back to it.
///
/// >>> import dice_core as dc
/// >>> print(dc.parse("2d6+3").doubled())
/// 4d6 + 3
#[pyclass(module = "dice_core", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct Expr(pub dice_core::Expr);

saved!(Expr);

#[pymethods]
impl Expr {
    /// The mean, with explosions uncut.
    #[getter]
    fn mean(&self, py: Python) -> Result<Exact> {
        Ok(Exact(py.detach(|| self.0.mean())?))
    }

    /// The variance, with explosions uncut.
    #[getter]
    fn variance(&self, py: Python) -> Result<Exact> {
        Ok(Exact(py.detach(|| self.0.variance())?))
    }

    /// Warnings: where another platform reads the text differently, or a printed average is wrong.
    #[getter]
    fn notes(&self) -> Vec<&str> {
        self.0.notes().collect()
    }

    /// The text as it was typed.
    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }

    #[getter]
    fn dialect(&self) -> &'static str {
        self.0.dialect().name()
    }

    /// The text after a #.
    #[getter]
    fn comment(&self) -> Option<&str> {
        self.0.comment()
    }

    /// The expression split by damage type: (type or None, Expr) pairs.
    #[getter]
    fn parts(&self) -> Result<Vec<(Option<String>, Self)>> {
        Ok(self
            .0
            .parts()?
            .into_iter()
            .map(|(kind, part)| (kind, Self(part)))
            .collect())
    }

    /// The exact distribution, for dice that explode at most `explode_depth` times.
    #[pyo3(signature = (*, explode_depth = None))]
    pub fn dist(&self, py: Python, explode_depth: Option<Int>) -> Result<Dist> {
        let depth = optional("explode_depth", explode_depth)?;
        Ok(Dist(py.detach(|| {
            depth.map_or_else(|| self.0.dist(), |depth| self.0.dist_to_depth(depth))
        })?))
    }

    /// Evaluates the expression on given faces, from physical dice or a log.
    fn replay(&self, faces: Ints) -> Result<Roll> {
        Ok(Roll(self.0.replay(&faces_of(faces)?)?))
    }

    /// The dice to roll next after the `faces` so far, a whole pool at a time; None when done.
    #[pyo3(signature = (faces = None) -> "_records.NextDice | None")]
    fn next_dice<'py>(&self, py: Python<'py>, faces: Option<Ints>) -> Result<Bound<'py, PyAny>> {
        let faces = faces.map(faces_of).transpose()?.unwrap_or_default();
        records(py, "NextDice", || self.0.next_dice(&faces))
    }

    /// The roll of faces in the order that `next_dice` asked for them.
    fn supply(&self, py: Python, faces: Ints) -> Result<Roll> {
        let faces = faces_of(faces)?;
        Ok(Roll(py.detach(|| self.0.supply(&faces))?))
    }

    /// The expression as a critical hit rolls it: each dice term twice, and each number once.
    fn doubled(&self) -> Result<Self> {
        Ok(Self(self.0.doubled()?))
    }

    /// Rolls with a generator of your own: a function that gives uniform 64-bit words.
    #[pyo3(signature = (next_word: "Callable[[], int]"))]
    fn roll_from(&self, next_word: &Bound<'_, PyAny>) -> Result<Roll> {
        let mut failure = None;
        let roll = self.0.roll_from(|| {
            let word = failure
                .is_none()
                .then(|| bounded("a word", &next_word.call0()?));
            // No die refuses the greatest word, so the roll ends soon after a failure.
            word.and_then(|word| word.map_err(|error| failure = Some(error)).ok())
                .unwrap_or(u64::MAX)
        });
        failure.map_or_else(|| Ok(Roll(roll?)), |error: PyErr| Err(error.into()))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

#[derive(FromPyObject)]
enum Notation {
    #[pyo3(annotation = "str")]
    Text(PyBackedStr),
    Expr(Expr),
}

/// Rolls dice: from a seed (text or an integer), or else from the system's secure source.
///
/// >>> import dice_core as dc
/// >>> dc.Roller(seed="post 17").roll("d20") == dc.Roller(seed="post 17").roll("d20")
/// True
#[pyclass(module = "dice_core", frozen)]
pub struct Roller(Shared<dice_core::Roller>);

#[pymethods]
impl Roller {
    #[new]
    #[pyo3(signature = (seed: "str | int | None" = None, *, dialect = "default", limits = None))]
    fn new(
        seed: Option<&Bound<'_, PyAny>>,
        dialect: &str,
        limits: Option<&Limits>,
    ) -> Result<Self> {
        let roller = dice_core::Roller::seeded(seed_text(seed)?).with_dialect(dialect.parse()?);
        Ok(Self(Shared::new(roller.with_limits(or_default(limits)))))
    }

    /// The seed as text, if there is one.
    #[getter]
    fn seed(&self, py: Python) -> Result<Option<String>> {
        self.0
            .with(py, |roller| Ok(roller.seed().map(String::from)))
    }

    /// Rolls text or an Expr. A refused expression draws nothing.
    #[pyo3(signature = (expr, *, variables = None))]
    fn roll(&self, py: Python, expr: Notation, variables: Option<Values>) -> Result<Roll> {
        if variables.is_some() && matches!(expr, Notation::Expr(_)) {
            return Err(PyTypeError::new_err(
                "an Expr has its variables already; give them to parse",
            )
            .into());
        }
        let variables = variables_of(variables)?;
        self.0.with(py, |roller| {
            Ok(Roll(match expr {
                Notation::Text(text) => roller.roll_with_variables(&text, &variables)?,
                Notation::Expr(expr) => roller.roll_expr(&expr.0)?,
            }))
        })
    }

    /// Rolls a chat message: text with [[inline rolls]], or one roll with a repeat count.
    #[pyo3(signature = (text, *, variables = None) -> "_rolls.Message")]
    fn roll_message<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        variables: Option<Values>,
    ) -> Result<Bound<'py, PyAny>> {
        let variables = variables_of(variables)?;
        let message = self.0.with(py, |roller| {
            Ok(roller.roll_message_with_variables(text, &variables)?)
        })?;
        Ok(package::call(
            py,
            |p| &p.message,
            (Given::from(request::Object::new(message)),),
        )?)
    }

    /// The state as JSON. Whoever holds it can foresee every roll.
    fn save(&self, py: Python) -> Result<String> {
        self.0.with(py, |roller| Ok(roller.save()?))
    }

    /// The roller that `save` gave this JSON for.
    #[staticmethod]
    #[pyo3(signature = (saved, *, limits = None))]
    fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
        Ok(Self(Shared::new(restored(py, saved, limits)?)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        pickled::<Self>(py, self.save(py)?)
    }
}

/// One roll, with every die. `str()` gives it as a line.
///
/// >>> import dice_core as dc
/// >>> print(dc.parse("4d6kh3").replay([6, 4, 2, 5]))
/// 4d6kh3 (6, 4, ~2~, 5) = 15
#[pyclass(module = "dice_core", frozen, eq)]
#[derive(PartialEq)]
pub struct Roll(pub dice_core::Roll);

shown!(Roll);
saved!(Roll);

#[pymethods]
impl Roll {
    #[getter]
    fn total(&self) -> i64 {
        self.0.total()
    }

    #[getter]
    fn expr(&self) -> Expr {
        Expr(self.0.expr().clone())
    }

    /// Every face in the order drawn, as `Expr.replay` takes them.
    #[getter]
    fn faces(&self) -> Vec<i64> {
        self.0.faces()
    }

    /// Every die, dropped ones too.
    #[getter]
    fn dice<'py>(&self, py: Python<'py>) -> Result<Dice<'py>> {
        records(py, "Die", || Ok(self.0.dice())).map(Dice)
    }

    /// The plain numbers that are added.
    #[getter]
    fn modifiers<'py>(&self, py: Python<'py>) -> Result<Modifiers<'py>> {
        records(py, "Modifier", || Ok(self.0.modifiers())).map(Modifiers)
    }

    /// The total before it is rounded.
    #[getter]
    fn exact(&self) -> Exact {
        Exact(self.0.exact())
    }

    /// The face of the d20, if exactly one is kept.
    #[getter]
    fn natural(&self) -> Option<i64> {
        self.0.natural()
    }

    /// The terms of the sum, each a tree with its span, sign and subtotal.
    #[getter]
    fn terms<'py>(&self, py: Python<'py>) -> Result<Terms<'py>> {
        records(py, "Term", || {
            Ok(request::terms_with_spans_in(&self.0, |_| 1))
        })
        .map(Terms)
    }

    /// The exact total of each damage type; None is the type of what has no label.
    #[getter]
    fn by_type<'py>(&self, py: Python<'py>) -> Result<ByType<'py>> {
        let totals = self
            .0
            .by_type()?
            .into_iter()
            .map(|(kind, total)| (kind, Exact(total)));
        Ok(ByType(totals.into_py_dict(py)?.into_any()))
    }

    /// The line in Markdown, with users' text escaped, shortened to `max_length` characters.
    #[pyo3(signature = (max_length = 2000))]
    fn markdown(&self, max_length: usize) -> String {
        self.0.markdown(max_length)
    }

    /// The exact chance of this total or a higher one.
    fn luck(&self, py: Python) -> Result<Exact> {
        Ok(Exact(py.detach(|| self.0.luck())?))
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Roll {}>", self.0)
    }
}
