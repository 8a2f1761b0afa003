//! Errors on their way out.

use std::cell::Cell;

use pyo3::prelude::*;

use crate::package;

thread_local! {
    /// The exception that made the progress hook cancel this thread's job.
    pub static INTERRUPTION: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// An error of the core or of Python, so that `?` takes either.
pub enum Failure {
    Core(dice_core::Error),
    Python(PyErr),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<dice_core::Error> for Failure {
    fn from(error: dice_core::Error) -> Self {
        Self::Core(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Core(error) => error,
            Failure::Python(error) => return error,
        };
        let characters =
            |text: &str, end: usize| text.get(..end).map_or(0, |head| head.chars().count());
        let span = error
            .text()
            .zip(error.span())
            .map(|(text, span)| (characters(text, span.start), characters(text, span.end)));
        let details = (
            error.to_string(),
            error.kind().name(),
            error.hint(),
            span,
            error.key(),
            error.line(),
        );
        INTERRUPTION.take().unwrap_or_else(|| raise(details))
    }
}

type Details<'a> = (
    String,
    &'a str,
    Option<&'a str>,
    Option<(usize, usize)>,
    Option<&'a str>,
    Option<usize>,
);

fn raise(details: Details) -> PyErr {
    Python::attach(|py| {
        package::call(py, |p| &p.make_error, details).map_or_else(|error| error, PyErr::from_value)
    })
}

/// An error in the argument called `name`.
pub fn bad_argument(name: &str, message: String) -> PyErr {
    raise((message, "argument", None, None, Some(name), None))
}

/// The class that PyO3 raises for a panic, for the package to make an ordinary exception of.
#[pyfunction]
pub fn panic_exception(py: Python<'_>) -> Bound<'_, pyo3::types::PyType> {
    py.get_type::<pyo3::panic::PanicException>()
}

/// No input is known to cause a panic, so the tests ask for one.
#[pyfunction]
pub fn _panic() {
    panic!("a test asked for this");
}
