//! `Limits`.

use std::collections::BTreeMap;

use dice_core::{Limit, json};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{bounded, hash_of};
use crate::errors::Result;
use crate::package;
use crate::progress::{default_limits, interruptible};

/// The given limits, or the default ones.
pub fn or_default(limits: Option<&Limits>) -> &dice_core::Limits {
    limits.map_or(default_limits(), |limits| &limits.0)
}

/// Bounds on the size of a job: text, nesting, dice, sides, draws, memory, states, work, threads.
///
/// >>> import dice_core as dc
/// >>> dc.dist("100d6", limits=dc.Limits(threads=1, memory=10_000_000)).max
/// 600
#[pyclass(module = "dice_core", frozen)]
pub struct Limits(dice_core::Limits);

impl Limits {
    fn changed(mut limits: dice_core::Limits, bounds: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        for (name, value) in bounds.into_iter().flatten() {
            let name: String = name.extract()?;
            limits = limits.with(name.parse()?, bounded(&name, &value)?);
        }
        Ok(Self(interruptible(&limits)))
    }

    fn values(&self) -> Vec<u64> {
        Limit::ALL.iter().map(|&limit| self.0.get(limit)).collect()
    }
}

#[pymethods]
impl Limits {
    #[new]
    #[pyo3(signature = (**bounds: "int"))]
    fn new(bounds: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        Self::changed(Default::default(), bounds)
    }

    /// The preset for text from strangers, with any bounds changed.
    #[staticmethod]
    #[pyo3(signature = (**bounds: "int"))]
    fn untrusted(bounds: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        Self::changed(dice_core::Limits::untrusted(), bounds)
    }

    fn __getitem__(&self, name: &str) -> Result<u64> {
        Ok(self.0.get(name.parse()?))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.values() == other.values()
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.values())
    }

    fn __repr__(&self) -> String {
        let bounds: Vec<_> = Limit::ALL
            .iter()
            .map(|&limit| format!("{}={}", limit.name(), self.0.get(limit)))
            .collect();
        format!("Limits({})", bounds.join(", "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(package::call(
            py,
            |p| &p.reduced,
            ("Limits", self._changes()?),
        )?)
    }

    /// The bounds that differ from the defaults.
    fn _changes(&self) -> Result<BTreeMap<String, u64>> {
        Ok(json::from_str(&json::to_string(&self.0)?)?)
    }
}
