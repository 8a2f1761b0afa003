//! How results show themselves: as text, as HTML with SVG charts, or as a JSON summary.
//!
//! ```
//! use dice_core::view::Viewable;
//!
//! let view = dice_core::dist("2d6")?.view()?;
//! assert!(view.text().contains("mean 7.00"));
//! assert!(view.html().contains("<svg"));
//! # Ok::<(), dice_core::Error>(())
//! ```

// A result gives its `parts`, in the files `of_*`. The renderers know parts, and no result.
mod html;
mod markup;
#[cfg(feature = "anydice")]
mod of_anydice;
mod of_builds;
mod of_creatures;
mod of_dice;
mod of_encounters;
mod of_games;
mod of_play;
mod of_pools;
mod of_sweeps;
mod of_verdicts;
mod parts;
mod svg;
mod text;

#[cfg(feature = "bindings")]
pub(crate) use {
    of_builds::kill_curve, of_dice::never_ending, of_pools::heat_map, of_sweeps::sweep_lines,
};

#[cfg(feature = "bindings")]
pub(crate) use {of_encounters::risk_chart, of_encounters::usual_rounds, parts::Chart};

/// A chart on its own, as a fragment of HTML.
#[cfg(feature = "bindings")]
pub(crate) fn chart_html(chart: &Chart) -> String {
    markup::finished(svg::chart(chart))
}
pub use parts::{View, Viewable};
