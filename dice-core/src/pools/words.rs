//! [`Words`], a distribution whose outcomes are text.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::joint::Joint;
use crate::data::{Numbered, Version};
use crate::{Dist, Error, Fraction, Result};

/// The exact distribution of a word, such as `"hit"` or `"miss"`.
///
/// ```
/// let roll = dice_core::dist("d20")?.words(|face| if face > 8 { "hit" } else { "miss" }.into())?;
/// assert_eq!(roll.prob("hit").to_string(), "3/5");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Words {
    version: Version,
    /// In the order that they were first given.
    outcomes: Arc<[String]>,
    /// Over the places in `outcomes`.
    pub(crate) places: Dist,
}

impl Dist {
    /// The table of the word that `f` gives for each outcome. [`Words`] has an example.
    ///
    /// # Errors
    /// If the table would pass a limit.
    pub fn words(&self, mut f: impl FnMut(i64) -> String) -> Result<Words> {
        let mut all = Numbered::default();
        let places = self.map(|outcome| all.insert_full(f(outcome)).0 as i64)?;
        Ok(Words {
            version: Version,
            outcomes: all.into_iter().collect(),
            places,
        })
    }
}

impl Joint {
    /// As [`Dist::words`].
    ///
    /// # Errors
    /// If the table would pass a limit.
    pub fn words(&self, mut f: impl FnMut(&[i64]) -> String) -> Result<Words> {
        self.places.words(|place| f(self.outcome(place)))
    }
}

impl Words {
    /// Each possible word, in the order that they were first given.
    pub fn outcomes(&self) -> &[String] {
        &self.outcomes
    }

    /// The chance of exactly this word.
    pub fn prob(&self, word: &str) -> Fraction {
        self.outcomes
            .iter()
            .position(|own| own == word)
            .map_or(Fraction::ZERO, |place| self.places.prob(place as i64))
    }

    /// Each possible word with its chance.
    ///
    /// # Errors
    /// If the list would pass a limit.
    pub fn items(&self) -> Result<Vec<(&str, Fraction)>> {
        Ok(self
            .places
            .items()?
            .into_iter()
            .map(|(place, chance)| (&*self.outcomes[place as usize], chance))
            .collect())
    }

    /// The table of the place of the word among the [`outcomes`](Self::outcomes), to compute with.
    pub fn places(&self) -> &Dist {
        &self.places
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        self.outcomes.len() == other.outcomes.len()
            && self
                .outcomes
                .iter()
                .all(|word| self.prob(word) == other.prob(word))
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Saved {
            #[serde(default, rename = "version")]
            _version: Version,
            outcomes: Vec<String>,
            places: Dist,
        }
        let Saved {
            outcomes, places, ..
        } = Saved::deserialize(deserializer)?;
        if !places.outcomes().eq(0..outcomes.len() as i64) {
            return Err(de::Error::custom("each word needs a weight"));
        }
        places
            .words(|place| outcomes[place as usize].clone())
            .map_err(|error: Error| de::Error::custom(error))
    }
}
