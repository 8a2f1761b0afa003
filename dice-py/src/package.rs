//! The functions of the Python package that the extension calls. The package hands them over as it
//! is imported, so nothing here knows its modules.

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

#[derive(FromPyObject)]
pub struct Package {
    pub make_error: Py<PyAny>,
    pub report_progress: Py<PyAny>,
    pub ratio_bytes: Py<PyAny>,
    pub parse_json: Py<PyAny>,
    pub restore: Py<PyAny>,
    pub reduced: Py<PyAny>,
    pub records: Py<PyAny>,
    pub message: Py<PyAny>,
    pub words: Py<PyAny>,
    pub reroll_play: Py<PyAny>,
    pub dump: Py<PyAny>,
    pub plot_dist: Py<PyAny>,
    pub plot_heat: Py<PyAny>,
    pub warn_of: Py<PyAny>,
    pub joint_frame: Py<PyAny>,
    pub dist_frame: Py<PyAny>,
    pub dist_array: Py<PyAny>,
}

/// Picks one of the package's functions.
pub type Function = fn(&Package) -> &Py<PyAny>;

static PACKAGE: PyOnceLock<Package> = PyOnceLock::new();

#[pyfunction]
pub fn connect(py: Python, package: Package) {
    PACKAGE.get_or_init(py, || package);
}

pub fn get(py: Python<'_>, function: Function) -> PyResult<&Bound<'_, PyAny>> {
    let package = PACKAGE
        .get(py)
        .ok_or_else(|| PyImportError::new_err("import dice_core first"))?;
    Ok(function(package).bind(py))
}

pub fn call<'py>(
    py: Python<'py>,
    function: Function,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    get(py, function)?.call1(arguments)
}
