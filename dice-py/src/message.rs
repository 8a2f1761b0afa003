//! `Message`.

use dice_core::Saved;
use dice_core::request::Form;
use pyo3::prelude::*;

use crate::convert::{Reduced, pickled, restored, show, summary};
use crate::errors::Result;
use crate::limits::Limits;
use crate::roll::Roll;

/// A chat message with all its rolls. `str()` gives it as a line.
///
/// >>> import dice_core as dc
/// >>> len(dc.Roller().roll_message("Hits AC [[1d20+5]] for [[2d6+3]]").rolls)
/// 2
#[pyclass(module = "dice_core", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Message(pub dice_core::Message);

#[pymethods]
impl Message {
    /// The rolls, in order.
    #[getter]
    fn rolls(&self) -> Vec<Roll> {
        self.0.rolls().iter().cloned().map(Roll).collect()
    }

    /// The text before each roll, and after the last.
    #[getter]
    fn texts(&self) -> &[String] {
        self.0.texts()
    }

    /// The line in Markdown, with users' text escaped, shortened to `max_length` characters.
    #[pyo3(signature = (max_length = 2000))]
    fn markdown(&self, max_length: usize) -> String {
        self.0.markdown(max_length)
    }

    /// All of the message as JSON.
    fn save(&self, py: Python) -> Result<String> {
        Ok(py.detach(|| self.0.save())?)
    }

    /// The message that `save` gave this for.
    #[staticmethod]
    #[pyo3(signature = (saved, *, limits = None))]
    fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
        restored(py, saved, limits).map(Self)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Message {}>", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        pickled::<Self>(py, self.save(py)?)
    }

    /// The result as lines of plain text.
    fn to_text(&self, py: Python) -> Result<String> {
        show(py, &self.0, Form::Text)
    }

    /// The result as a fragment of HTML, with its charts as SVG.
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
