//! A monster's challenge rating, and the experience points that go with it.

use super::Build;
use crate::Fraction;

/// The experience points of the ratings 0, 1/8, 1/4 and 1/2, and then of each from 1 to 30.
const XP: [u32; 34] = [
    10, 25, 50, 100, 200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10_000,
    11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000, 33_000, 41_000, 50_000, 62_000, 75_000,
    90_000, 105_000, 120_000, 135_000, 155_000,
];

/// Every rating, ascending.
pub(crate) fn ratings() -> impl Iterator<Item = Fraction> {
    [0, 1, 2, 4]
        .into_iter()
        .map(|eighths| Fraction::new(eighths, 8))
        .chain((1..=30).map(Fraction::from))
}

pub(crate) fn xp_of(challenge: &Fraction) -> Option<u32> {
    ratings()
        .zip(XP)
        .find(|(rating, _)| rating == challenge)
        .map(|(_, xp)| xp)
}

#[cfg(feature = "monsters")]
pub(crate) fn proficiency_at(challenge: Option<&Fraction>) -> i32 {
    2 + challenge.map_or(0, |challenge| {
        (challenge.ceil().clamp(1, 30) as i32 - 1) / 4
    })
}

impl Build {
    /// A monster's challenge rating, as printed. [`monster`](Self::monster) has an example.
    pub fn challenge(&self) -> Option<Fraction> {
        self.challenge.clone()
    }

    /// The experience points that it is worth, as printed or else by its challenge rating.
    pub fn xp(&self) -> Option<u32> {
        self.xp.or(self.challenge.as_ref().and_then(xp_of))
    }

    /// Makes it stand for so many that are alike, in an encounter or as a target.
    ///
    /// ```
    /// let pack = dice_core::Build::monster("wolf")?.count(6);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn count(mut self, count: u32) -> Self {
        self.count = Some(count);
        self
    }
}
