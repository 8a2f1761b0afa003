//! [`Slots`]: a caster's spell slots.

use serde::{Deserialize, Deserializer, Serialize};

use crate::data::{Number, Shape, named, schema};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum Slots {
    Table(Caster),
    /// How many there are of each level, from the first.
    Listed(Vec<Number<u32>>),
}

names! {
    /// How a character's spell slots grow with its level.
    ///
    /// ```
    /// use dice_core::{Ability, Attack, Build, Caster, Target};
    ///
    /// let fireball = Attack::save(Ability::Dex, 15, "(5+@slot)d6 fire").slot(3);
    /// let wizard = Build::new(Target::new()).caster(Caster::Full).attack(fireball);
    /// assert!(wizard.clone().level(7).analyze()?.mean() > wizard.level(5).analyze()?.mean());
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub enum Caster {
        /// As a wizard.
        Full = "full",
        /// As a paladin of 2024, who has slots from level 1.
        Half = "half",
        /// As an Eldritch Knight.
        Third = "third",
        /// As a warlock, whose slots come back after a short rest.
        Pact = "pact",
    }
}

/// By slot level, the levels at which a full caster gains one.
const GAINED_AT: [&[u32]; 9] = [
    &[1, 1, 2, 3],
    &[3, 3, 4],
    &[5, 5, 6],
    &[7, 8, 9],
    &[9, 10, 18],
    &[11, 19],
    &[13, 20],
    &[15],
    &[17],
];

impl Caster {
    /// How many slots there are of each level, from the first.
    pub(crate) fn slots(self, level: u32) -> Vec<u32> {
        let gained = |levels: &[u32], by: u32| levels.iter().filter(|&&at| at <= by).count() as u32;
        let as_full = match self {
            Self::Full => level,
            Self::Half => level.div_ceil(2),
            Self::Third if level < 3 => 0,
            Self::Third => level.div_ceil(3),
            Self::Pact => {
                let mut slots = vec![0; level.div_ceil(2).min(5) as usize - 1];
                slots.push(gained(&[1, 2, 11, 17], level));
                return slots;
            }
        };
        GAINED_AT.map(|levels| gained(levels, as_full)).into()
    }
}

impl<'de> Deserialize<'de> for Slots {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Shape::read(deserializer, "a kind of caster, or a list by slot level")? {
            Shape::Text(name) => named(&name).map(Self::Table),
            Shape::Full(counts) => Ok(Self::Listed(counts)),
        }
    }
}

schema!("Slots" for Slots, |generator| {
    "anyOf": [generator.subschema_for::<Caster>(), generator.subschema_for::<Vec<Number<u32>>>()]
});
