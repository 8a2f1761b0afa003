//! What the HTML and the SVG share.

use maud::{Markup, html};

/// Mid-tones, which stand out from both white and near-black.
pub(super) const COLOURS: [&str; 14] = [
    "#3b8bd9", "#e8822a", "#2fa36b", "#d9547a", "#9673d6", "#a39a2a", "#26a6b3", "#8a8a8a",
    "#d9452f", "#6fae2e", "#c45cc4", "#a8714a", "#5c6fe0", "#d4a514",
];

/// Small print.
pub(super) fn faint(content: impl maud::Render) -> Markup {
    html! { div style="margin:3px 0;opacity:.7;font-size:12px" { (content) } }
}

/// Markup as it leaves the library. The templates write no control character and no `$`, so any
/// of those is a user's. Jupyter would set what lies between two `$` as mathematics.
pub(super) fn finished(markup: Markup) -> String {
    crate::error::printable(&markup.0).replace('$', "&#36;")
}
