//! How a fight ends.

use crate::{Dist, Fraction};
use serde::{Deserialize, Serialize};

/// How a `Fight` ends. The four chances sum to exactly 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Odds {
    /// The hero stands and every enemy has fallen.
    pub win: Fraction,
    /// The hero falls and some enemy stands.
    pub loss: Fraction,
    /// The hero and the last enemy fall in the same round.
    pub both_fall: Fraction,
    /// A point is reached at which neither side can hurt the other.
    pub stalemate: Fraction,
    /// The hero's hit points at the end; 0 if fallen.
    pub hp_left: Dist,
    /// The mean number of rounds; `None` if there can be a stalemate.
    pub mean_rounds: Option<Fraction>,
    /// `None` if all of this is exact; else the number of simulated fights that it counts.
    pub trials: Option<u32>,
}
