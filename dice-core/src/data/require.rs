//! Checks that name the key at fault.

use std::fmt;

use crate::{Error, Result};

/// Fails with `message` under `key` unless `holds`.
pub(crate) fn require(
    holds: bool,
    key: impl fmt::Display,
    message: impl fmt::Display,
) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::data(message.to_string()).under(key))
    }
}

/// Fails under `key` unless `value` can be a distance or a speed.
pub(crate) fn require_size(key: &str, value: f64) -> Result<()> {
    require(
        (0.0..=1e12).contains(&value),
        key,
        format_args!("this must be a finite number, 0 or more, not {value}"),
    )
}
