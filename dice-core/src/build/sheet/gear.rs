//! The weapons and the armour of the SRD.

use crate::data::fold;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Weapon {
    pub name: &'static str,
    pub dice: &'static str,
    pub damage_type: &'static str,
    /// Its properties as tags, with `martial` and `ranged` among them.
    pub tags: &'static str,
    pub mastery: &'static str,
}

impl Weapon {
    pub fn is(self, tag: &str) -> bool {
        self.tags.split(' ').any(|own| own == tag)
    }
}

const fn weapon(
    name: &'static str,
    dice: &'static str,
    damage_type: &'static str,
    tags: &'static str,
    mastery: &'static str,
) -> Weapon {
    Weapon {
        name,
        dice,
        damage_type,
        tags,
        mastery,
    }
}

#[rustfmt::skip]
const WEAPONS: [Weapon; 39] = [
    weapon("club", "1d4", "bludgeoning", "light", "slow"),
    weapon("dagger", "1d4", "piercing", "finesse light thrown", "nick"),
    weapon("greatclub", "1d8", "bludgeoning", "two_handed", "push"),
    weapon("handaxe", "1d6", "slashing", "light thrown", "vex"),
    weapon("javelin", "1d6", "piercing", "thrown", "slow"),
    weapon("light_hammer", "1d4", "bludgeoning", "light thrown", "nick"),
    weapon("mace", "1d6", "bludgeoning", "", "sap"),
    weapon("quarterstaff", "1d6", "bludgeoning", "versatile", "topple"),
    weapon("staff", "1d6", "bludgeoning", "versatile", "topple"),
    weapon("sickle", "1d4", "slashing", "light", "nick"),
    weapon("spear", "1d6", "piercing", "thrown versatile", "sap"),
    weapon("dart", "1d4", "piercing", "ranged finesse thrown", "vex"),
    weapon("light_crossbow", "1d8", "piercing", "ranged crossbow loading two_handed", "slow"),
    weapon("shortbow", "1d6", "piercing", "ranged two_handed", "vex"),
    weapon("sling", "1d4", "bludgeoning", "ranged", "slow"),
    weapon("battleaxe", "1d8", "slashing", "martial versatile", "topple"),
    weapon("flail", "1d8", "bludgeoning", "martial", "sap"),
    weapon("glaive", "1d10", "slashing", "martial heavy reach two_handed", "graze"),
    weapon("greataxe", "1d12", "slashing", "martial heavy two_handed", "cleave"),
    weapon("greatsword", "2d6", "slashing", "martial heavy two_handed", "graze"),
    weapon("halberd", "1d10", "slashing", "martial heavy reach two_handed", "cleave"),
    weapon("lance", "1d10", "piercing", "martial heavy reach two_handed", "topple"),
    weapon("longsword", "1d8", "slashing", "martial versatile", "sap"),
    weapon("maul", "2d6", "bludgeoning", "martial heavy two_handed", "topple"),
    weapon("morningstar", "1d8", "piercing", "martial", "sap"),
    weapon("pike", "1d10", "piercing", "martial heavy reach two_handed", "push"),
    weapon("rapier", "1d8", "piercing", "martial finesse", "vex"),
    weapon("scimitar", "1d6", "slashing", "martial finesse light", "nick"),
    weapon("shortsword", "1d6", "piercing", "martial finesse light", "vex"),
    weapon("trident", "1d8", "piercing", "martial thrown versatile", "topple"),
    weapon("warhammer", "1d8", "bludgeoning", "martial versatile", "push"),
    weapon("war_pick", "1d8", "piercing", "martial versatile", "sap"),
    weapon("whip", "1d4", "slashing", "martial finesse reach", "slow"),
    weapon("blowgun", "1", "piercing", "martial ranged loading", "vex"),
    weapon("hand_crossbow", "1d6", "piercing", "martial ranged crossbow light loading", "vex"),
    weapon("heavy_crossbow", "1d10", "piercing", "martial ranged crossbow heavy loading two_handed", "push"),
    weapon("longbow", "1d8", "piercing", "martial ranged heavy two_handed", "slow"),
    weapon("musket", "1d12", "piercing", "martial ranged loading two_handed", "slow"),
    weapon("pistol", "1d10", "piercing", "martial ranged loading", "vex"),
];

#[derive(Clone, Copy)]
pub(super) struct Armour {
    pub name: &'static str,
    pub rating: i32,
    /// The most that Dexterity adds. Heavy armour takes none of it, good or bad.
    pub most_dex: Option<i32>,
}

pub(super) const SHIELD: &str = "shield";
const ANY: Option<i32> = Some(i32::MAX);

#[rustfmt::skip]
const ARMOUR: [(&str, i32, Option<i32>); 13] = [
    ("padded", 11, ANY), ("leather", 11, ANY), ("studded_leather", 12, ANY),
    ("hide", 12, Some(2)), ("chain_shirt", 13, Some(2)), ("scale_mail", 14, Some(2)),
    ("breastplate", 14, Some(2)), ("half_plate", 15, Some(2)),
    ("ring_mail", 14, None), ("chain_mail", 16, None), ("splint", 17, None), ("plate", 18, None),
    (SHIELD, 2, None),
];

/// A name such as `Flame Tongue Longsword +1`, taken apart.
pub(super) struct Words {
    pub plus: i32,
    /// Folded, and without the number.
    pub words: Vec<String>,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let name = fold(
            &name
                .replace(['\'', '’'], "")
                .replace([',', '(', ')', ':'], " ")
                .replace('+', " +"),
        );
        let (numbers, words): (Vec<_>, Vec<_>) = name
            .split('_')
            .filter(|word| !word.is_empty())
            .partition(|word| word.starts_with('+'));
        let plus = numbers
            .first()
            .and_then(|number| number.parse::<u8>().ok())
            .unwrap_or(0);
        Self {
            plus: plus.into(),
            words: words.into_iter().map(Into::into).collect(),
        }
    }

    pub fn joined(&self) -> String {
        self.words.join("_")
    }

    /// Whether it has all the words of a folded name, in any order.
    pub fn has(&self, name: &str) -> bool {
        name.split(['_', ' ']).all(|word| {
            self.words
                .iter()
                .any(|own| own == word || own.strip_suffix('s') == Some(word))
        })
    }

    /// Of some things, takes out the one with the longest name that it has.
    fn take<T: Copy>(&mut self, all: &[T], name: fn(T) -> &'static str) -> Option<T> {
        let found = all
            .iter()
            .copied()
            .filter(|&own| self.has(name(own)))
            .max_by_key(|&own| name(own).len())?;
        let is_generic = |word: &str| ["armor", "armour", "weapon"].contains(&word);
        self.words.retain(|word| {
            !is_generic(word)
                && name(found)
                    .split('_')
                    .all(|own| own != word && Some(own) != word.strip_suffix('s'))
        });
        Some(found)
    }

    pub fn take_weapon(&mut self) -> Option<Weapon> {
        self.take(&WEAPONS, |weapon| weapon.name)
    }

    pub fn take_armour(&mut self) -> Option<Armour> {
        self.take(&ARMOUR, |(name, ..)| name)
            .map(|(name, rating, most_dex)| Armour {
                name,
                rating,
                most_dex,
            })
    }
}
