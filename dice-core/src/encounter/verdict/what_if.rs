//! [`WhatIf`]: the same dice under other assumptions.

use serde::{Deserialize, Serialize};

use crate::encounter::keys::{Encounter, Focus, Side, Spread};
use crate::encounter::layout::{ANYONE_DIES, ANYONE_DROPS, WIN};
use crate::encounter::roster::{Aim, Roster};
use crate::encounter::simulate::simulate;
use crate::limits::Meter;
use crate::{Fraction, Limits, Result};

/// How far the odds of an encounter move when one assumption changes.
///
/// ```
/// use dice_core::fight::Encounter;
///
/// let others = Encounter::new(["fighter 3", "wizard 3"], ["5 goblins"]).what_if(200, 1)?;
/// assert_eq!(others.rows[0].assumption, "as stated");
/// assert!(others.rows.iter().any(|row| row.assumption == "the party is surprised"));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WhatIf {
    /// The number of fights behind each row.
    pub trials: u32,
    /// The encounter as it is stated, and then with each change.
    pub rows: Vec<Variation>,
    /// What the creatures lack that could change the result.
    pub missing: Vec<String>,
}

/// One row of a [`WhatIf`], which has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Variation {
    /// What is different, in words.
    pub assumption: String,
    /// The chance that the party wins.
    pub win: Fraction,
    /// The chance that some member of it drops.
    pub anyone_drops: Fraction,
    /// The chance that some member of it dies.
    pub anyone_dies: Fraction,
}

/// All that is varied.
#[derive(Clone, Copy, PartialEq)]
struct Assumptions {
    spread: Spread,
    aims: [Aim; 2],
    surprised: Option<Side>,
}

impl Assumptions {
    /// Itself, and each that differs in one thing that this fight depends on.
    fn variations(self, roster: &Roster) -> Vec<(&'static str, Self)> {
        let spread = |spread| Self { spread, ..self };
        let party = |focus| Self {
            aims: [Aim::By(focus), self.aims[1]],
            ..self
        };
        let enemies = |focus| Self {
            aims: [self.aims[0], Aim::By(focus)],
            ..self
        };
        let surprised = |surprised| Self { surprised, ..self };
        let has_areas = roster
            .kinds
            .iter()
            .flat_map(|kind| &kind.model.attacks)
            .any(|attack| attack.is_by_size);
        let [has_allies, has_many_foes] = Side::BOTH.map(|side| roster.of_side(side).len() > 1);
        let is_rolled = roster.order.is_none();
        let all = [
            (has_areas, "everyone stands close", spread(Spread::Close)),
            (
                has_areas,
                "everyone stands as usual",
                spread(Spread::Normal),
            ),
            (
                has_areas,
                "everyone stands wide apart",
                spread(Spread::Wide),
            ),
            (
                has_allies,
                "the enemies pick the best targets",
                enemies(Focus::Best),
            ),
            (
                has_allies,
                "the enemies go for the weakest",
                enemies(Focus::Weakest),
            ),
            (
                has_allies,
                "the enemies attack at random",
                enemies(Focus::Random),
            ),
            (
                has_many_foes,
                "the party picks the best targets",
                party(Focus::Best),
            ),
            (
                has_many_foes,
                "the party attacks at random",
                party(Focus::Random),
            ),
            (is_rolled, "nobody is surprised", surprised(None)),
            (
                is_rolled,
                "the party is surprised",
                surprised(Some(Side::Party)),
            ),
            (
                is_rolled,
                "the enemies are surprised",
                surprised(Some(Side::Enemies)),
            ),
        ];
        let others = all
            .into_iter()
            .filter(|&(matters, _, other)| matters && other != self);
        std::iter::once(("as stated", self))
            .chain(others.map(|(_, words, other)| (words, other)))
            .collect()
    }
}

impl Encounter {
    /// Plays the same dice under other assumptions, with the default limits. [`WhatIf`] has an example.
    ///
    /// # Errors
    /// As [`simulate`](Self::simulate).
    pub fn what_if(&self, trials: u32, seed: impl ToString) -> Result<WhatIf> {
        self.what_if_with(trials, seed, &Limits::default())
    }

    /// As [`what_if`](Self::what_if), under `limits`.
    ///
    /// # Errors
    /// As [`simulate_with`](Self::simulate_with).
    pub fn what_if_with(
        &self,
        trials: u32,
        seed: impl ToString,
        limits: &Limits,
    ) -> Result<WhatIf> {
        let (meter, seed) = (Meter::new(limits), seed.to_string());
        let mut roster = Roster::new(self, &meter)?;
        let stated = Assumptions {
            spread: roster.spread,
            aims: roster.aims,
            surprised: roster.surprised,
        };
        let (variations, mut rows) = (stated.variations(&roster), Vec::new());
        for (done, &(words, assumed)) in (1..).zip(&variations) {
            (roster.spread, roster.aims, roster.surprised) =
                (assumed.spread, assumed.aims, assumed.surprised);
            let counts = simulate(&roster, trials, &seed, &meter)?;
            meter.foresee(meter.done() / done * variations.len() as u64);
            rows.push(Variation {
                assumption: words.into(),
                win: counts.mean(WIN),
                anyone_drops: counts.mean(ANYONE_DROPS),
                anyone_dies: counts.mean(ANYONE_DIES),
            });
        }
        Ok(WhatIf {
            trials,
            rows,
            missing: roster.missing,
        })
    }
}
