//! [`Attack`].

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::levels::leveled;
use super::{Effect, Guard, is_one, one};
use crate::data::{Amounts, Many, Number, Shape, Text, is_default, named, schema};
use crate::rules::OnSuccess;
use crate::{Ability, Fraction, Mode};

/// An attack roll or a saving throw, and its damage.
///
/// ```
/// use dice_core::{Ability, Attack, Fraction, Mode};
///
/// let greatsword = Attack::new("7+1d4", "2d6+4 slashing").count(2).reroll(2).crit_range(19);
/// let flanking = greatsword.mode_share(Mode::Advantage, Fraction::new(3, 10));
/// let fireball = Attack::save(Ability::Dex, 15, "8d6 fire").cost("action", 1);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Attack {
    /// The name in reports. It also serves as a tag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) name: Option<String>,
    /// How many are made; with 0, only rules make it.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub(crate) count: Number<u32>,
    /// Added to the d20: a number, or notation such as "7+1d4". With "auto" there is no roll.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) to_hit: Option<Text>,
    /// A saving throw, in place of `to_hit`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) save: Option<Save>,
    /// The weapon's dice and bonus. An attack that `inflicts` something may have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) damage: Option<Text>,
    /// The counters that a hit or a failed save sets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) inflicts: Amounts,
    /// Added to every hit: notation, or a list of parts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) extra: Many<Text>,
    /// One mode, or the share of each, drawn afresh for every attack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) mode: ModeSpec,
    /// The least natural roll that is a crit; 20 if absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) crit_range: Option<Number<u32>>,
    /// Weapon dice showing this or less are rerolled once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reroll: Number<u32>,
    /// Words that rules and features can look for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) tags: Many<String>,
    /// With a cost, the attack is an action that the solver may choose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) cost: Amounts,
    /// It reaches the first so many targets that stand, with one damage roll.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) area: Option<Number<u32>>,
    /// The shape of an area and its size in feet, such as `{ cone = 30 }`. A stated `area` wins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) shape: Option<AreaShape>,
    /// With a cost: it can be chosen only while this holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) when: Guard,
    /// With a cost: what else paying for it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
    /// It is cast from any spell slot of this level or higher, which `@slot` then gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slot: Option<Number<u32>>,
    /// With `slot`: no slot is spent, and this counter holds the level of the one that was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slot_of: Option<String>,
    /// The first level at which it is there.
    #[serde(default, skip_serializing_if = "is_default")]
    from_level: Option<u32>,
    /// The last level at which it is there.
    #[serde(default, skip_serializing_if = "is_default")]
    to_level: Option<u32>,
    /// Remarks on calls of setters that left no trace in the keys above.
    #[serde(skip)]
    pub(crate) lost_calls: Vec<&'static str>,
}

leveled!(Attack);

/// An area, with its size in feet.
///
/// ```
/// use dice_core::{Ability, AreaShape, Attack};
///
/// let breath = Attack::save(Ability::Dex, 17, "16d6 fire").shape(AreaShape::Cone(30));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AreaShape {
    /// It reaches one creature for each 10 feet of its length.
    Cone(u32),
    /// One for each 30 feet of its length.
    Line(u32),
    /// One for each 5 feet of its side.
    Cube(u32),
    /// One for each 5 feet of the radius of a sphere, a cylinder or an emanation.
    Radius(u32),
}

impl AreaShape {
    pub(crate) fn reach(self) -> u32 {
        let (feet, each) = match self {
            Self::Cone(feet) => (feet, 10),
            Self::Line(feet) => (feet, 30),
            Self::Cube(feet) | Self::Radius(feet) => (feet, 5),
        };
        feet.div_ceil(each).max(1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    pub ability: Ability,
    pub dc: Number<i32>,
    #[serde(default)]
    pub on_success: OnSuccess,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(crate) enum ModeSpec {
    Always(Mode),
    Mixed(BTreeMap<Mode, Number<Fraction>>),
}

impl Default for ModeSpec {
    fn default() -> Self {
        Self::Always(Mode::Normal)
    }
}

impl<'de> Deserialize<'de> for ModeSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Shape::read(deserializer, "a mode, or a table of shares")? {
            Shape::Text(name) => named(&name).map(Self::Always),
            Shape::Full(shares) => Ok(Self::Mixed(shares)),
        }
    }
}

schema!("ModeSpec" for ModeSpec, |generator| {
    "anyOf": [generator.subschema_for::<Mode>(), generator.subschema_for::<BTreeMap<Mode, Fraction>>()]
});

impl Attack {
    /// An attack roll. `to_hit` is a number, notation such as `"7+1d4"`, or `"auto"` for no roll.
    pub fn new(to_hit: impl ToString, damage: &str) -> Self {
        Self {
            name: None,
            count: one(),
            to_hit: Some(Text::of(to_hit)),
            save: None,
            damage: Some(Text::of(damage)),
            inflicts: Amounts::new(),
            extra: Many::default(),
            mode: ModeSpec::default(),
            crit_range: None,
            reroll: 0.into(),
            tags: Many::default(),
            cost: Amounts::new(),
            area: None,
            shape: None,
            when: Guard::new(),
            effects: Vec::new(),
            slot: None,
            slot_of: None,
            from_level: None,
            to_level: None,
            lost_calls: Vec::new(),
        }
    }

    /// A saving throw for half damage.
    pub fn save(ability: Ability, dc: i32, damage: &str) -> Self {
        Self {
            to_hit: None,
            save: Some(Save {
                ability,
                dc: dc.into(),
                on_success: OnSuccess::Half,
            }),
            ..Self::new(0, damage)
        }
    }

    setters! {
            /// Sets the name for reports, which also serves as a tag.
            name(name: &str) => |attack| attack.name = Some(name.into());
            /// Sets how many are made; with 0, only rules make it.
            count(count: u32) => |attack| attack.count = count.into();
            /// Makes a successful save take no damage.
            none_on_success() => |attack| match &mut attack.save {
                Some(save) => save.on_success = OnSuccess::None,
                None => attack.lost_calls.push("`none_on_success` changes nothing, since this is no save"),
            };
            /// Adds to the damage of every hit. Each part has its own type, or else the weapon's.
            extra(damage: &str) => |attack| attack.extra.0.push(Text::of(damage));
            /// Makes a hit or a failed save set a counter to 1, such as one with a condition.
    inflicts(counter: &str) => |attack| attack.inflicts.insert(counter.into(), 1.into());
    /// Sets how the d20 is rolled.
            mode(mode: Mode) => |attack| attack.mode = ModeSpec::Always(mode);
            /// Rolls this share of the attacks in `mode`; what no mode claims is rolled normally.
            mode_share(mode: Mode, share: Fraction) => |attack| match &mut attack.mode {
                ModeSpec::Mixed(shares) => drop(shares.insert(mode, share.into())),
                always => {
                    if *always != ModeSpec::default() {
                        attack.lost_calls.push("`mode_share` replaces the `mode` before it; give that a share too");
                    }
                    *always = ModeSpec::Mixed([(mode, share.into())].into());
                }
            };
            /// Sets the least natural roll that is a crit.
            crit_range(least: u32) => |attack| attack.crit_range = Some(least.into());
            /// Rerolls, once, weapon dice that show `most` or less.
            reroll(most: u32) => |attack| attack.reroll = most.into();
            /// Adds a word that rules and features can look for.
            tag(tag: &str) => |attack| attack.tags.0.push(tag.into());
            /// Gives it a cost, which makes it an action that the solver may choose.
            cost(counter: &str, amount: u32) => |attack| attack.cost.insert(counter.into(), amount.into());
            /// Makes it reach the first so many targets that stand, with one damage roll.
            area(targets: u32) => |attack| attack.area = Some(targets.into());
            /// Makes it an area whose size says how many it reaches.
            shape(shape: AreaShape) => |attack| attack.shape = Some(shape);
            /// With a cost, lets it be chosen only while `guard` holds, and any guard before it.
            when(guard: Guard) => |attack| attack.when.add(guard);
            /// With a cost, adds something else that paying for it does.
            effect(effect: Effect) => |attack| attack.effects.push(effect);
            /// Casts it from any spell slot of this level or higher, which `@slot` then gives.
            slot(least: u32) => |attack| attack.slot = Some(least.into());
            /// With [`slot`](Self::slot): spends none, and takes the level from this counter.
            slot_of(counter: &str) => |attack| attack.slot_of = Some(counter.into());
        }
}
