//! Names as people type them.

use crate::{Error, Result};

/// A name as it is compared: without regard to case, and with `_` for spaces and hyphens.
pub(crate) fn fold(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .replace([' ', '-', '\u{a0}'], "_")
}

/// Whether two names differ only as people type them, as `Hunter's Mark` and `hunters_mark` do.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    let bare = |name: &str| fold(name).replace(['\'', '’'], "");
    bare(a) == bare(b)
}

/// The one of `all` that is called `name`.
pub(crate) fn choose<T: Copy>(
    what: &str,
    name: &str,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T> {
    let folded = fold(name);
    let found = all.iter().copied().find(|&item| name_of(item) == folded);
    found.ok_or_else(|| Error::unknown(what, name, all.iter().map(|&item| name_of(item))))
}
