//! The methods that several native classes have.

/// The views of a class that wraps a result.
macro_rules! shown {
    ($class:ident) => {
        #[pyo3::pymethods]
        impl $class {
            /// The result as lines of plain text.
            fn to_text(&self, py: Python) -> Result<String> {
                Ok(py.detach(|| request::show(&self.0, request::Form::Text))?)
            }

            /// The result as a fragment of HTML, with its charts as SVG.
            fn to_html(&self, py: Python) -> Result<String> {
                Ok(py.detach(|| request::show(&self.0, request::Form::Html))?)
            }

            /// What the text and the HTML show, as JSON data.
            #[pyo3(signature = () -> "dict[str, Any]")]
            fn summary<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
                let json = py.detach(|| request::show(&self.0, request::Form::Json))?;
                Ok(crate::package::call(py, |p| &p.parse_json, (json,))?)
            }

            fn _repr_html_(&self, py: Python) -> Result<String> {
                self.to_html(py)
            }
        }
    };
}

/// Saving, restoring and pickling, for a class that wraps a value.
macro_rules! saved {
    ($class:ident) => {
        #[pyo3::pymethods]
        impl $class {
            /// All of it as JSON, which every later release can restore.
            fn save(&self, py: Python) -> Result<String> {
                Ok(py.detach(|| dice_core::Saved::save(&self.0))?)
            }

            /// What `save` gave this JSON for. It is checked, so a false total is refused.
            #[staticmethod]
            #[pyo3(signature = (saved, *, limits = None))]
            fn restore(py: Python, saved: &str, limits: Option<&Limits>) -> Result<Self> {
                crate::convert::restored(py, saved, limits).map(Self)
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> Result<crate::convert::Reduced<'py>> {
                crate::convert::pickled::<Self>(py, self.save(py)?)
            }
        }
    };
}
