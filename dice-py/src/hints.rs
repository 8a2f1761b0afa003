//! Python objects whose type the generated stubs name.

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;

macro_rules! hinted {
    ($($name:ident = $hint:literal;)*) => {$(
        pub struct $name<'py>(pub Bound<'py, PyAny>);

        impl<'py> FromPyObject<'_, 'py> for $name<'py> {
            type Error = PyErr;
            const INPUT_TYPE: PyStaticExpr = PyStaticExpr::Name { id: $hint };

            fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                Ok(Self(value.to_owned()))
            }
        }

        impl<'py> IntoPyObject<'py> for $name<'py> {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;
            const OUTPUT_TYPE: PyStaticExpr = PyStaticExpr::Name { id: $hint };

            fn into_pyobject(self, _: Python<'py>) -> PyResult<Self::Output> {
                Ok(self.0)
            }
        }

        impl<'py> std::ops::Deref for $name<'py> {
            type Target = Bound<'py, PyAny>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    )*};
}

hinted! {
    Int = "int";
    Ints = "Iterable[int]";
    Values = "Mapping[str, object]";
    Texts = "tuple[str, ...]";
    Dice = "tuple[_records.Die, ...]";
    Modifiers = "tuple[_records.Modifier, ...]";
    Terms = "tuple[_records.Term, ...]";
    ByType = "dict[str | None, Fraction]";
}
