//! The target, as a build describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Fraction;
use crate::data::{Amounts, Many, Number, comma_separated, is_default};

names! {
    /// What a saving throw is made with.
    ///
    /// ```
    /// assert_eq!("Dexterity".parse::<dice_core::Ability>()?.name(), "dex");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub enum Ability {
        /// Strength.
        Str = "str" | "strength",
        /// Dexterity.
        Dex = "dex" | "dexterity",
        /// Constitution.
        Con = "con" | "constitution",
        /// Intelligence.
        Int = "int" | "intelligence",
        /// Wisdom.
        Wis = "wis" | "wisdom",
        /// Charisma.
        Cha = "cha" | "charisma",
        /// Pathfinder's Fortitude.
        Fortitude = "fortitude" | "fort",
        /// Pathfinder's Reflex.
        Reflex = "reflex" | "ref",
        /// Pathfinder's Will.
        Will = "will",
    }
}

impl Ability {
    pub(crate) const OF_DND: [Self; 6] = [
        Self::Str,
        Self::Dex,
        Self::Con,
        Self::Int,
        Self::Wis,
        Self::Cha,
    ];

    /// The same save in the other game, or itself if there is none.
    pub(crate) fn counterpart(self) -> Self {
        match self {
            Self::Con => Self::Fortitude,
            Self::Fortitude => Self::Con,
            Self::Dex => Self::Reflex,
            Self::Reflex => Self::Dex,
            Self::Wis => Self::Will,
            Self::Will => Self::Wis,
            Self::Str | Self::Int | Self::Cha => self,
        }
    }
}

names! {
/// What kind of creature a target is, for the rules that ask.
///
/// ```
/// use dice_core::{CreatureType, Target};
///
/// let zombie = Target::new().ac(8).creature_type(CreatureType::Undead);
/// ```
#[derive(Default)]
pub enum CreatureType {
/// An aberration.
Aberration = "aberration",
/// A beast.
Beast = "beast",
/// A celestial.
Celestial = "celestial",
/// A construct.
Construct = "construct",
/// A dragon.
Dragon = "dragon",
/// An elemental.
Elemental = "elemental",
/// A fey.
Fey = "fey",
/// A fiend.
Fiend = "fiend",
/// A giant.
Giant = "giant",
/// A humanoid, as any creature is that states no type.
#[default]
Humanoid = "humanoid",
/// A monstrosity.
Monstrosity = "monstrosity",
/// An ooze.
Ooze = "ooze",
/// A plant.
Plant = "plant",
/// An undead.
Undead = "undead",
}
}

names! {
    /// How large a creature is, for the rules that ask.
    ///
    /// ```
    /// use dice_core::{Size, Target};
    ///
    /// let giant = Target::new().ac(13).size(Size::Huge);
    /// ```
    #[derive(Default)]
    pub enum Size {
        /// As a rat.
        Tiny = "tiny",
        /// As a goblin.
        Small = "small",
        /// As a human, and any creature that states no size.
        #[default]
        Medium = "medium",
        /// As an ogre.
        Large = "large",
        /// As a giant.
        Huge = "huge",
        /// As an ancient dragon.
        Gargantuan = "gargantuan",
    }
}

names! {
    /// Where a creature stands in an encounter.
    ///
    /// ```
    /// use dice_core::{Rank, Target};
    ///
    /// let archer = Target::new().ac(14).hp(11).rank(Rank::Back);
    /// ```
    #[derive(Default)]
    pub enum Rank {
        /// It holds up to two melee foes.
        #[default]
        Front = "front",
        /// A melee foe that is held cannot reach it.
        Back = "back",
    }
}

/// Who is attacked.
///
/// ```
/// use dice_core::{Ability, Attack, Build, Target};
///
/// let devil = Target::new().ac(15).hp(65).save(Ability::Dex, 2).resistant("cold").immune("fire");
/// let build = Build::new(devil).attack(Attack::new(7, "2d6 fire"));
/// assert_eq!(build.analyze()?.mean().to_string(), "0");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// The name in reports.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) name: Option<String>,
    /// Among `targets`, how many there are like this.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) count: Option<Number<u32>>,
    /// What kind of creature it is; a humanoid if absent.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub(crate) kind: CreatureType,
    /// How large it is; Medium if absent.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) size: Size,
    /// Armour class.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) ac: Option<Number<i32>>,
    /// Hit points.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hp: Option<Number<u32>>,
    /// The hit points that it comes with, if it is wounded.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) start_hp: Option<Number<u32>>,
    /// Bonuses to saving throws; 0 where none is given.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) saves: BTreeMap<Ability, Number<i32>>,
    /// Taken off the whole hit, before any multiplier.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reduction: Number<u32>,
    /// Applied to the whole hit, last.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) multiplier: Option<Number<Fraction>>,
    /// Damage types that are halved.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) resistant: Many<String>,
    /// Damage types that are doubled.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) vulnerable: Many<String>,
    /// Damage types that do nothing.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) immune: Many<String>,
    /// Damage types that are halved, unless the attack is magical.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) resistant_nonmagical: Many<String>,
    /// Damage types that do nothing, unless the attack is magical.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) immune_nonmagical: Many<String>,
    /// Added to a hit that deals any of the type.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) flat_weakness: Amounts,
    /// Taken off the type.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) flat_resistance: Amounts,
    /// Failed saves that it turns into successes in each fight, where that helps it most.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) legendary_resistance: Number<u32>,
    /// Advantage on saves against spells and other magic.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) magic_resistance: bool,
    /// Conditions that it cannot have.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) condition_immune: Many<String>,
    /// A blow that lands deals this much at the least.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) least_damage: Number<u32>,
    /// In an encounter, the bonus to its initiative.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) initiative: Number<i32>,
    /// Whether it rolls initiative with advantage.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) initiative_advantage: bool,
    /// Where it stands in an encounter; in front if absent.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rank: Option<Rank>,
    /// Whether it flies, so that no front rank holds it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) flies: bool,
    /// At 0 hit points an enemy dies only if it starts its turn there and regains none, as a troll.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) lingers: bool,
    /// The bonus to its check to escape a grapple; its better save if absent.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) escape_bonus: Option<Number<i32>>,
    /// For short rests, how many Hit Dice it has of each kind, as `{ "d10+2" = 5 }`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hit_dice: Amounts,
    /// What the creature has that a mere target cannot use. Each becomes a note.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) left_out: Vec<String>,
}

impl Target {
    /// A target with no AC, hit points or defences yet.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
            /// Sets the name for reports.
            name(name: &str) => |target| target.name = Some(name.into());
            /// Makes it stand for so many that are alike.
            count(count: u32) => |target| target.count = Some(count.into());
            /// Sets the bonus to its initiative, for an encounter.
            initiative(bonus: i32) => |target| target.initiative = bonus.into();
            /// Keeps a condition from it: a [`Condition`](crate::Condition), or a stat block's word for one.
            condition_immune(condition: impl ToString) => |target| target.condition_immune.0.push(condition.to_string());
            /// Makes a blow that lands deal `amount` at the least.
            least_damage(amount: u32) => |target| target.least_damage = amount.into();
            /// Sets what kind of creature it is.
    creature_type(kind: CreatureType) => |target| target.kind = kind;
    /// Sets how large it is.
        size(size: Size) => |target| target.size = size;
        /// Sets where it stands in an encounter.
        rank(rank: Rank) => |target| target.rank = Some(rank);
        /// Lets it fly, so that no front rank holds it.
        flies() => |target| target.flies = true;
        /// Makes it come wounded, or at 0 hit points.
        start_hp(hp: u32) => |target| target.start_hp = Some(hp.into());
        /// Gives it advantage on initiative.
        initiative_advantage() => |target| target.initiative_advantage = true;
        /// Gives it so many Hit Dice that each heal `die`, such as `d10+2`.
        hit_dice(die: &str, count: u32) => |target| target.hit_dice.insert(die.into(), count.into());
        /// Halves a damage type, unless the attack is magical.
        resistant_nonmagical(damage_type: &str) => |target| target.resistant_nonmagical.0.push(damage_type.into());
        /// Ignores a damage type, unless the attack is magical.
        immune_nonmagical(damage_type: &str) => |target| target.immune_nonmagical.0.push(damage_type.into());
        /// Sets the armour class.
            ac(ac: i32) => |target| target.ac = Some(ac.into());
            /// Sets the hit points.
            hp(hp: u32) => |target| target.hp = Some(hp.into());
            /// Sets the bonus to one saving throw.
            save(ability: Ability, bonus: i32) => |target| target.saves.insert(ability, bonus.into());
            /// Takes `amount` off each whole hit, before any halving or doubling.
            reduction(amount: u32) => |target| target.reduction = amount.into();
            /// Multiplies each whole hit, last of all.
            multiplier(factor: Fraction) => |target| target.multiplier = Some(factor.into());
            /// Lets it turn so many failed saves into successes in each fight, where that helps it most.
            legendary_resistance(uses: u32) => |target| target.legendary_resistance = uses.into();
            /// Gives it advantage on saves against spells and other magic.
            magic_resistance() => |target| target.magic_resistance = true;
            /// Halves a damage type.
            resistant(damage_type: &str) => |target| target.resistant.0.push(damage_type.into());
            /// Doubles a damage type.
            vulnerable(damage_type: &str) => |target| target.vulnerable.0.push(damage_type.into());
            /// Ignores a damage type.
            immune(damage_type: &str) => |target| target.immune.0.push(damage_type.into());
            /// Adds `amount` to each hit that deals any of a damage type, as in Pathfinder.
            flat_weakness(damage_type: &str, amount: u32) => |target| target.flat_weakness.insert(damage_type.into(), amount.into());
            /// Takes `amount` off a damage type, as in Pathfinder.
            flat_resistance(damage_type: &str, amount: u32) => |target| target.flat_resistance.insert(damage_type.into(), amount.into());
        }
}
