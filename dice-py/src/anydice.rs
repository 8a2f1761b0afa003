//! AnyDice programs.

use dice_core::request::Form;
use dice_core::{Saved, anydice as core};
use pyo3::prelude::*;

use crate::convert::{Reduced, pickled, restored, show, summary};
use crate::dist::Dist;
use crate::errors::Result;
use crate::limits::{Limits, or_default};
use crate::package;

/// The outputs of an AnyDice program, and the notes on it.
///
/// >>> import dice_core as dc
/// >>> [output.name for output in dc.anydice('output d6 named "damage"').outputs]
/// ['damage']
#[pyclass(module = "dice_core", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct AnyDiceResult(core::AnyDiceResult);

/// Runs a program in the language of AnyDice, exactly. One budget of `limits` covers all of it.
///
/// >>> import dice_core as dc
/// >>> dc.anydice("output [highest 1 of 2d20]").outputs[0].dist.mean
/// Fraction(553, 40)
#[pyfunction]
#[pyo3(signature = (program, *, limits = None))]
pub fn anydice(py: Python, program: &str, limits: Option<&Limits>) -> Result<AnyDiceResult> {
    let limits = or_default(limits);
    let result = py.detach(|| core::run_with(program, limits))?;
    if !result.notes().is_empty() {
        package::call(py, |p| &p.warn_of, (result.notes(),))?;
    }
    Ok(AnyDiceResult(result))
}

#[pymethods]
impl AnyDiceResult {
    /// The outputs in order, each with its `name` and its `dist`.
    #[getter]
    fn outputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let pairs = self
            .0
            .outputs()
            .iter()
            .map(|output| (output.name(), output.dist().cloned().map(Dist)));
        package::call(py, |p| &p.outputs, (Vec::from_iter(pairs),))
    }

    /// Where the program leans on a quirk of the site, or was cut short by its depth limit.
    #[getter]
    fn notes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        pyo3::types::PyTuple::new(py, self.0.notes())
    }

    /// Overlays the outputs. `kind` is "chance", "at_least" or "at_most". Returns matplotlib's Axes.
    #[pyo3(signature = (*, kind = "chance", ax = None))]
    fn plot<'py>(
        &self,
        py: Python<'py>,
        kind: &str,
        ax: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        package::call(py, |p| &p.plot_outputs, (self.outputs(py)?, kind, ax))
    }

    /// The result as JSON, which every later release can restore.
    fn save(&self, py: Python) -> Result<String> {
        Ok(py.detach(|| self.0.save())?)
    }

    /// The result that `save` gave this JSON for.
    #[staticmethod]
    #[pyo3(signature = (saved, *, limits = None))]
    fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
        restored(py, saved, limits).map(Self)
    }

    fn __str__(&self, py: Python) -> Result<String> {
        self.to_text(py)
    }

    fn __repr__(&self) -> String {
        format!("<AnyDiceResult of {} outputs>", self.0.outputs().len())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        pickled::<Self>(py, self.save(py)?)
    }

    /// The result as lines of plain text.
    fn to_text(&self, py: Python) -> Result<String> {
        show(py, &self.0, Form::Text)
    }

    /// The result as a fragment of HTML, with its outputs overlaid as SVG.
    fn to_html(&self, py: Python) -> Result<String> {
        show(py, &self.0, Form::Html)
    }

    /// What the text and the HTML show, as JSON data.
    fn summary<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        summary(py, &self.0)
    }

    fn _repr_html_(&self, py: Python) -> Result<String> {
        self.to_html(py)
    }
}
