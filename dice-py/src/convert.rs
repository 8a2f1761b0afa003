//! Fractions, integers, lists and JSON, on their way in and out.

use dice_core::{Fraction, Saved, request};
use pyo3::exceptions::PyTypeError;
use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};

use crate::errors::{Failure, Result, bad_argument};
use crate::hints::{Int, Texts};
use crate::limits::{Limits, or_default};
use crate::{package, progress};

pub type Any<'a, 'py> = &'a Bound<'py, PyAny>;

/// Works out records of the class called `name`, or one or none, without the GIL.
pub fn records<'py, T: serde::Serialize>(
    py: Python<'py>,
    name: &str,
    compute: impl FnOnce() -> dice_core::Result<T> + Send,
) -> Result<Bound<'py, PyAny>> {
    let json = py.detach(|| request::json_within(&compute()?, progress::default_limits()))?;
    Ok(package::call(py, |p| &p.records, (name, json))?)
}

pub fn texts<'py>(py: Python<'py>, texts: &[impl AsRef<str>]) -> PyResult<Texts<'py>> {
    Ok(Texts(
        PyTuple::new(py, texts.iter().map(AsRef::as_ref))?.into_any(),
    ))
}

/// A list that Ctrl-C can stop being made.
pub fn list<'py>(
    py: Python<'py>,
    items: impl IntoIterator<Item: IntoPyObject<'py>>,
) -> Result<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for item in items {
        py.check_signals()?;
        list.append(item)?;
    }
    Ok(list)
}

pub fn restored<T: Saved + Send>(py: Python, saved: &str, limits: Option<&Limits>) -> Result<T> {
    let limits = limits.map(|limits| or_default(Some(limits)));
    Ok(py.detach(|| request::restored(saved, limits, progress::default_limits()))?)
}

/// What `__reduce__` returns for saved state that its class restores.
pub fn pickled<'py, C: pyo3::PyTypeInfo>(py: Python<'py>, saved: String) -> Result<Reduced<'py>> {
    let restore = package::get(py, |p| &p.restore)?.clone();
    Ok((restore, (C::type_object(py).name()?, saved)))
}

pub type Reduced<'py> = (Bound<'py, PyAny>, (Bound<'py, PyString>, String));

/// What `read` makes of each item of a mapping, or of each pair in a list.
pub fn pairs<T>(mapping: Any, read: impl Fn(Any, Any) -> Result<T>) -> Result<Vec<T>> {
    let pairs = match mapping.hasattr("items")? {
        true => mapping.call_method0("items")?,
        false => mapping.clone(),
    };
    let pair = |pair: PyResult<Bound<PyAny>>| {
        let (key, value) = pair?.extract()?;
        read(&key, &value)
    };
    pairs.try_iter()?.map(pair).collect()
}

/// [`bounded`], for an argument that may be left out.
pub fn optional<T: TryFrom<i128>>(name: &str, value: Option<Int>) -> PyResult<Option<T>> {
    value.map(|value| bounded(name, &value)).transpose()
}

/// An integer argument, with an error that names it if it is out of range.
pub fn bounded<T: TryFrom<i128>>(name: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
    let narrow = match value.extract::<i64>() {
        Ok(small) => Some(small.into()),
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => return Err(error),
        Err(_) => value.extract::<u64>().ok().map(i128::from),
    };
    narrow
        .and_then(|value| T::try_from(value).ok())
        .ok_or_else(|| {
            let shown = narrow.map_or_else(|| "beyond 64 bits".into(), |value| value.to_string());
            bad_argument(name, format!("{name} is out of range: {shown}"))
        })
}

/// A [`Fraction`] that crosses as `fractions.Fraction`. It is also taken from an int, a float
/// (as the decimal that it prints as) or text.
pub struct Exact(pub Fraction);

impl<'py> IntoPyObject<'py> for Exact {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;
    const OUTPUT_TYPE: PyStaticExpr = PyStaticExpr::Name { id: "Fraction" };

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static FRACTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let int = |bytes: &[u8], signed: bool| {
            let arguments = (PyBytes::new(py, bytes), pyo3::intern!(py, "little"));
            let signed = signed
                .then(|| [("signed", true)].into_py_dict(py))
                .transpose()?;
            py.get_type::<PyInt>().call_method(
                pyo3::intern!(py, "from_bytes"),
                arguments,
                signed.as_ref(),
            )
        };
        let (numerator, denominator) = self.0.to_le_bytes();
        let negative = numerator.last().is_some_and(|top| top & 0x80 != 0);
        FRACTION
            .import(py, "fractions", "Fraction")?
            .call1((int(&numerator, negative)?, int(&denominator, false)?))
    }
}

impl FromPyObject<'_, '_> for Exact {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = PyStaticExpr::Name {
        id: "Fraction | float | str",
    };

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let read = if let Ok(whole) = value.extract::<i64>() {
            Ok(whole.into())
        } else if value.is_instance_of::<PyString>() {
            value.extract::<String>()?.parse()
        } else if value.is_instance_of::<PyFloat>() {
            value.extract::<f64>()?.try_into()
        } else {
            let (numerator, denominator): (Vec<u8>, Vec<u8>) =
                package::call(value.py(), |p| &p.ratio_bytes, (value,))?.extract()?;
            Ok(Fraction::from_le_bytes(&numerator, &denominator)
                .expect("a Python fraction has a denominator"))
        };
        Ok(Self(read.map_err(Failure::from)?))
    }
}

// Python will not convert integers of over 4,300 digits to or from text, so these three do.

#[pyfunction]
pub fn fraction_of_text(text: &str) -> Result<Exact> {
    Ok(Exact(text.parse()?))
}

#[pyfunction]
pub fn fraction_text(value: Exact) -> String {
    value.0.to_string()
}

/// A fraction as a decimal: the fraction itself is rounded, halves away from zero.
///
/// >>> import dice_core as dc
/// >>> dc.decimal(dc.dist("4d6kh3").mean, 3)
/// '12.245'
#[pyfunction]
#[pyo3(name = "decimal", signature = (value, places = Places(2)), text_signature = "(value, places=2)")]
pub fn decimal_text(value: Exact, places: Places) -> String {
    format!("{:.*}", places.0.into(), value.0)
}

pub struct Places(u16);

impl FromPyObject<'_, '_> for Places {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = PyStaticExpr::Name { id: "int" };

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        bounded("places", &value).map(Self)
    }
}

pub fn hash_of(value: &impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(
        &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
        value,
    )
}

/// A seed as the core takes it; no seed is empty text.
pub fn seed_text(seed: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
    match seed {
        None => Ok(String::new()),
        Some(text) if text.is_instance_of::<PyString>() => text.extract(),
        Some(whole) if whole.hasattr("__index__")? => Ok(whole
            .call_method0("__index__")?
            .extract::<Exact>()?
            .0
            .to_string()),
        Some(_) => Err(PyTypeError::new_err("a seed is text or an integer")),
    }
}
