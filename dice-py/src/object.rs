//! `Object`: a value of the core, whose methods the package calls by name.

use std::path::PathBuf;

use dice_core::request::{self, Answer, Call, Loan};
use pyo3::prelude::*;

use crate::dist::Dist;
use crate::errors::Result;
use crate::joint::Joint;
use crate::limits::{Limits, or_default};
use crate::progress::default_limits;
use crate::roll::{Expr, Roll};
use crate::shared::Shared;

#[pyclass(frozen)]
pub struct Object(Shared<request::Object>);

#[derive(FromPyObject)]
enum Lent {
    Object(#[pyo3(from_py_with = held)] request::Object),
    Expr(Expr),
    Roll(Py<Roll>),
    Path(PathBuf),
}

fn held(object: &Bound<PyAny>) -> PyResult<request::Object> {
    let shared = &object.cast::<Object>()?.get().0;
    Ok(shared.with(object.py(), |held| Ok(held.clone()))?)
}

impl Lent {
    fn loan(&self) -> Loan<'_> {
        match self {
            Self::Object(object) => object.loan(),
            Self::Expr(expr) => &expr.0,
            Self::Roll(roll) => &roll.get().0,
            Self::Path(path) => path,
        }
    }
}

#[derive(IntoPyObject)]
pub enum Given {
    Json(String),
    Dist(Dist),
    Expr(Expr),
    Roll(Roll),
    Joint(Joint),
    Object(Object),
}

impl Object {
    pub fn of(value: impl request::Class) -> Self {
        Self(Shared::new(request::Object::new(value)))
    }
}

impl From<request::Object> for Given {
    fn from(object: request::Object) -> Self {
        let value = object.loan();
        None.or_else(|| value.downcast_ref().cloned().map(Dist).map(Self::Dist))
            .or_else(|| value.downcast_ref().cloned().map(Expr).map(Self::Expr))
            .or_else(|| value.downcast_ref().cloned().map(Roll).map(Self::Roll))
            .or_else(|| value.downcast_ref().cloned().map(Joint).map(Self::Joint))
            .unwrap_or_else(|| Self::Object(Object(Shared::new(object.clone()))))
    }
}

#[pymethods]
impl Object {
    /// The object whose methods are the core's functions.
    #[new]
    fn new() -> Self {
        Self(Shared::new(request::package()))
    }

    /// Calls a method. `alone` makes other threads wait, which a value that changes needs.
    fn call(
        &self,
        py: Python,
        name: &str,
        keywords: &str,
        lent: Vec<Lent>,
        limits: Option<&Limits>,
        alone: bool,
    ) -> Result<Given> {
        let given = limits.map(|limits| or_default(Some(limits)));
        let loans = Vec::from_iter(lent.iter().map(Lent::loan));
        let call = || Call::new(keywords, &loans, given, default_limits());
        let answer = if alone {
            self.0
                .with(py, |object| Ok(py.detach(|| object.change(name, call()?))?))?
        } else {
            let object = self.0.with(py, |object| Ok(object.clone()))?;
            py.detach(|| object.call(name, call()?))?
        };
        Ok(match answer {
            Answer::Json(json) => Given::Json(json),
            Answer::Object(object) => object.into(),
        })
    }
}
