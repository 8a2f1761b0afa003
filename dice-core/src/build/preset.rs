//! Ready builds for levels 1 to 20.

use super::Build;
use crate::data::{Format, Item, fold};
use crate::{Error, Result};

macro_rules! presets {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("presets/", $name, ".toml")))),*]
    };
}

const PRESETS: [(&str, &str); 13] = presets!(
    "barbarian_2024",
    "bard_2024",
    "cleric_2024",
    "druid_2024",
    "fighter_2024",
    "monk_2024",
    "paladin_2024",
    "ranger_2024",
    "rogue_2024",
    "sorcerer_2024",
    "warlock_2024",
    "warlock_baseline",
    "wizard_2024"
);

impl Build {
    /// The names of the [presets](Self::preset).
    pub fn presets() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|(name, _)| *name)
    }

    /// A ready build for levels 1 to 20, such as `fighter_2024` or `warlock_baseline`.
    ///
    /// ```
    /// let baseline = dice_core::Build::preset("warlock_baseline")?;
    /// assert_eq!(baseline.level(5).analyze()?.mean().to_string(), "89/5");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn preset(name: &str) -> Result<Self> {
        let found = PRESETS.iter().find(|(own, _)| *own == fold(name));
        let (_, file) = found.ok_or_else(|| Error::unknown("preset", name, Self::presets()))?;
        Item::parse(file, Format::Toml)?.read()
    }
}
