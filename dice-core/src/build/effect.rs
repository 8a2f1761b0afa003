//! [`Effect`]: what a rule does.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize};

use super::{is_one, one};
use crate::data::{Amounts, Many, Number, Shape, Text, is_default, schema};
use crate::rules::Window;
use crate::{Condition, Fraction, Mode, Outcome, SecondDie};

names! {
    /// Which damage dice an effect reaches.
    ///
    /// See [`DiceEdit`](crate::DiceEdit) for an example.
    #[derive(Default)]
    pub enum DiceScope {
        /// Those of the attack's `damage`.
        #[default]
        Weapon = "weapon",
        /// Extra dice and riders too.
        All = "all",
    }
}

/// A change to how damage dice are rolled; see [`Effect::edit_dice`].
///
/// ```
/// use dice_core::{DiceEdit, DiceScope};
///
/// let elemental_adept = DiceEdit::new().min(2).dice(DiceScope::All).damage_type("fire");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DiceEdit {
    /// Dice showing this or less are rerolled once.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reroll: Number<u32>,
    /// Dice below this count as this.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) min: Option<Number<u32>>,
    /// Each die counts as its greatest face.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) maximise: bool,
    /// The dice get this many sides.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) sides: Option<Number<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) dice: DiceScope,
    /// Only dice of this damage type.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub(crate) kind: Option<String>,
}

impl DiceEdit {
    /// No change yet, to the weapon's dice.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Rerolls, once, dice that show `most` or less.
        reroll(most: u32) => |edit| edit.reroll = most.into();
        /// Counts a die below `least` as `least`.
        min(least: u32) => |edit| edit.min = Some(least.into());
        /// Counts each die as its greatest face.
        maximise() => |edit| edit.maximise = true;
        /// Gives the dice another size.
        sides(sides: u32) => |edit| edit.sides = Some(sides.into());
        /// Sets which dice are changed.
        dice(scope: DiceScope) => |edit| edit.dice = scope;
        /// Changes only dice of one damage type.
        damage_type(name: &str) => |edit| edit.kind = Some(name.into());
    }
}

/// Attacks that a rule grants; see [`Effect::attack`].
///
/// ```
/// use dice_core::{Effect, GrantedAttack};
///
/// let flurry = Effect::attack(GrantedAttack::new().name("fist").count(2).tag("bonus"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct GrantedAttack {
    /// If absent, the present attack, or else the first listed.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) name: Option<String>,
    #[serde(skip_serializing_if = "is_one")]
    pub(crate) count: Number<u32>,
    /// A tag that the attack has in addition to its own.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tag: Option<String>,
    /// It goes to the next target after the present one.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) other_target: bool,
    /// With no name: the first attack of this kind that can be paid for.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) first: Option<WeaponKind>,
}

names! {
/// The attacks among which a rule takes the first.
pub(crate) enum WeaponKind {
Weapon = "weapon",
Melee = "melee",
}
}

impl Default for GrantedAttack {
    fn default() -> Self {
        Self {
            name: None,
            count: one(),
            tag: None,
            other_target: false,
            first: None,
        }
    }
}

impl GrantedAttack {
    /// One more of the present attack, or outside an attack, of the first listed.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
            /// Grants the attack of this name instead.
            name(name: &str) => |attack| attack.name = Some(name.into());
            /// Sets how many.
            count(count: u32) => |attack| attack.count = count.into();
            /// Gives them a tag in addition to their own.
            tag(tag: &str) => |attack| attack.tag = Some(tag.into());
            /// Sends them to the next target after the present one.
            other_target() => |attack| attack.other_target = true;
    /// Grants the first weapon attack that can be paid for.
    first_weapon() => |attack| attack.first = Some(WeaponKind::Weapon);
    /// Grants the first melee weapon attack that can be paid for.
    first_melee() => |attack| attack.first = Some(WeaponKind::Melee);
        }
}

/// What a [`Rule`](super::Rule) does. Each effect fits certain [windows](Window).
///
/// | Windows | Effects |
/// | --- | --- |
/// | any | `set`, `add`, `attack`, `repeat_attacks`, `repeat_mundane_attacks`, `end_attacks`, `deal`, `heal`, `heal_ally`, `temporary_hp` |
/// | `BeforeRoll` | `grant`, `deny_advantage`, `best_of_three`, `reroll_ones`, `crit_range`, `degrees` |
/// | `BeforeRoll` to `RollSeen` | `add_to_roll` |
/// | `BeforeRoll` to `Outcome` | `add_weapon_dice`, `edit_dice`, `explode`, `damage_share`, `hold_damage`, `resist`, `halve_damage` |
/// | `BeforeRoll` to `DamageSeen` | `add_damage`, `best_of_two`, `ignore_resistance` |
/// | `RollSeen` | `second_die` |
/// | `Outcome` | `set_outcome` |
/// | `DamageSeen` | `reroll_dice` |
///
/// ```
/// use dice_core::{Effect, Rule, Window};
///
/// let power_attack = Rule::new("-5/+10", Window::BeforeRoll)
///     .optional()
///     .effect(Effect::add_to_roll("-5"))
///     .effect(Effect::add_damage("10"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Effect(pub(crate) Change);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    /// Sets counters.
    Set(Amounts),
    /// Adds to counters, within their bounds.
    Add(Amounts<i32>),
    /// Makes another attack, as soon as the present attack or window is over.
    Attack(Granted),
    /// Makes the listed attacks again, but for those tagged `bonus`.
    RepeatAttacks,
    /// Makes the listed attacks again, but for spells and those tagged `bonus`.
    RepeatMundaneAttacks,
    /// Makes no more attacks this turn.
    EndAttacks,
    /// Gives up the attack that is about to be made.
    ForgoAttack,
    /// Takes a whole further turn once this one is over.
    AnotherTurn,
    /// In an encounter, heals the one whose rule it is.
    Heal(Text),
    /// In an encounter, heals an ally who is out, or else the one whose rule it is.
    HealAlly(Text),
    /// In an encounter, gives temporary hit points.
    TemporaryHp(Text),
    /// Heals several of its side.
    HealAllies(HealAllies),
    /// Sets a counter that is `on_ally` on some of its side.
    Give(Gift),
    /// Takes this much off the damage of an attack on it.
    Absorb(Text),
    /// Lowers the target's greatest hit points by this share of the damage dealt.
    Drain(Number<Fraction>),
    /// Regains this share of the damage dealt.
    Leech(Number<Fraction>),
    /// Brings the target to 0 hit points.
    Fell,
    /// Kills the target outright.
    Kill,
    /// Stops the spell that is being cast.
    CounterSpell,
    /// Frees one of its side from whatever gives it one of these conditions.
    Cure(Many<Condition>),
    /// Frees one of its side from a spell that a foe concentrates on.
    Dispel,
    /// Leaves a dying target stable.
    Stabilise,
    /// Keeps it from dropping.
    StayUp(StayUp),
    /// Makes the target resist a damage type.
    Resist(String),
    /// Halves the damage, after all defences.
    HalveDamage,
    /// Adds a source of advantage or disadvantage.
    Grant(Mode),
    /// No advantage counts, whatever gives it.
    DenyAdvantage,
    /// With net advantage, rolls three dice.
    BestOfThree,
    /// Rerolls one d20 that shows 1.
    RerollOnes,
    /// Widens the crit range to this face.
    CritRange(Number<u32>),
    /// Judges the roll by four degrees of success.
    Degrees,
    /// Adds a number or dice to the roll.
    AddToRoll(Text),
    /// Rolls another d20.
    SecondDie(SecondDie),
    /// Changes the outcome.
    SetOutcome(Outcome),
    /// Adds damage that the outcome doubles, halves or cancels with the rest.
    AddDamage(Text),
    /// Deals damage as written, whatever the outcome.
    Deal(Text),
    /// Adds single weapon dice, which a crit does not roll twice.
    AddWeaponDice(Number<u32>),
    EditDice(DiceEdit),
    /// Each top face of the weapon's dice adds a die, up to this many in all.
    Explode(Number<u32>),
    /// Ignores resistance to a damage type.
    IgnoreResistance(String),
    /// Replaces the share of the damage that the outcome deals.
    DamageShare(Number<Fraction>),
    /// Keeps the damage back, to meet the target's defences together with the next attack's.
    HoldDamage,
    /// Rolls the weapon's dice twice, for the better total.
    BestOfTwo(BestOfTwo),
    /// Lets the solver reroll some of the dice that it has seen.
    RerollDice(RerollDice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct BestOfTwo {
    /// Whether the dice that a crit adds are rolled twice too.
    pub crit_dice: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct RerollDice {
    pub count: Number<u32>,
    #[serde(default)]
    pub dice: DiceScope,
}

/// A [`GrantedAttack`], or just its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub(crate) struct Granted(pub GrantedAttack);

impl<'de> Deserialize<'de> for Granted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(
            match Shape::read(deserializer, "an attack's name, or a table")? {
                Shape::Text(name) => GrantedAttack::new().name(&name),
                Shape::Full(attack) => attack,
            },
        ))
    }
}

schema!("Granted" for Granted, |generator| { "anyOf": [{ "type": "string" }, generator.subschema_for::<GrantedAttack>()] });

impl Change {
    /// Whether it helps the creature or its side, which only an encounter has.
    pub fn is_aid(&self) -> bool {
        matches!(
            self,
            Self::Heal(_)
                | Self::HealAlly(_)
                | Self::HealAllies(_)
                | Self::TemporaryHp(_)
                | Self::StayUp(_)
                | Self::Give(_)
                | Self::Cure(_)
                | Self::Dispel
                | Self::Stabilise
        )
    }

    /// The windows in which the effect can still change something.
    pub fn windows(&self) -> RangeInclusive<Window> {
        use Window::*;
        match self {
            Self::Set(_)
            | Self::Add(_)
            | Self::Attack(_)
            | Self::RepeatAttacks
            | Self::RepeatMundaneAttacks
            | Self::EndAttacks
            | Self::Heal(_)
            | Self::HealAlly(_)
            | Self::TemporaryHp(_)
            | Self::HealAllies(_)
            | Self::Give(_)
            | Self::Fell
            | Self::Kill
            | Self::Cure(_)
            | Self::Dispel
            | Self::Stabilise
            | Self::Deal(_) => TurnStart..=ShortRest,
            Self::Absorb(_) => Outcome..=Outcome,
            Self::Drain(_) | Self::Leech(_) => DamageDealt..=DamageDealt,
            Self::CounterSpell => SpellCast..=SpellCast,
            Self::StayUp(_) => Dropping..=Dropping,
            Self::Grant(_)
            | Self::DenyAdvantage
            | Self::BestOfThree
            | Self::RerollOnes
            | Self::CritRange(_)
            | Self::Degrees => BeforeRoll..=BeforeRoll,
            Self::ForgoAttack => BeforeAttack..=BeforeAttack,
            Self::AnotherTurn => TurnStart..=TurnEnd,
            Self::AddToRoll(_) => BeforeRoll..=RollSeen,
            Self::SecondDie(_) => RollSeen..=RollSeen,
            Self::SetOutcome(_) => Outcome..=Outcome,
            Self::AddDamage(_) | Self::BestOfTwo(_) | Self::IgnoreResistance(_) => {
                BeforeRoll..=DamageSeen
            }
            Self::AddWeaponDice(_)
            | Self::EditDice(_)
            | Self::Explode(_)
            | Self::HoldDamage
            | Self::Resist(_)
            | Self::HalveDamage
            | Self::DamageShare(_) => BeforeRoll..=Outcome,
            Self::RerollDice(_) => DamageSeen..=DamageSeen,
        }
    }

    pub fn edits_the_d20(&self) -> bool {
        (Window::BeforeRoll..=Window::RollSeen).contains(self.windows().end())
            && *self != Self::Degrees
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct HealAllies {
    pub amount: Text,
    pub count: Number<u32>,
    /// Whether it brings nobody above half their hit points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub up_to_half: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Gift {
    pub counter: String,
    #[serde(default = "one")]
    pub value: Number<u32>,
    /// How many get it.
    #[serde(default = "one")]
    pub count: Number<u32>,
    /// Whether the giver cannot be one of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub others_only: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct StayUp {
    /// The hit points that it is left with.
    #[serde(default = "one")]
    pub hp: Number<u32>,
    /// The DC of a Con save that it must make first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dc: Option<Number<i32>>,
    /// Whether the damage is added to that DC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plus_damage: bool,
}

macro_rules! constructors {
    ($($(#[$meta:meta])* $name:ident($($argument:ident: $type:ty),*) => $change:expr;)*) => {$(
        $(#[$meta])*
        pub fn $name($($argument: $type),*) -> Self {
            Self($change)
        }
    )*};
}

impl Effect {
    constructors! {
            /// Sets a counter.
            set(counter: &str, value: u32) => Change::Set([(counter.into(), value.into())].into());
            /// Adds to a counter, within its bounds.
            add(counter: &str, amount: i32) => Change::Add([(counter.into(), amount.into())].into());
            /// Makes more attacks, as soon as the present attack or window is over.
            attack(attacks: GrantedAttack) => Change::Attack(Granted(attacks));
            /// Makes the listed attacks again, but for those tagged `bonus`.
            repeat_attacks() => Change::RepeatAttacks;
            /// Makes the listed attacks again, but for spells and those tagged `bonus`.
            repeat_mundane_attacks() => Change::RepeatMundaneAttacks;
            /// Makes no more attacks this turn.
            end_attacks() => Change::EndAttacks;
    /// Gives up the attack that is about to be made.
    forgo_attack() => Change::ForgoAttack;
    /// Takes a whole further turn once this one is over.
    another_turn() => Change::AnotherTurn;
            /// Adds a source of advantage or disadvantage.
            grant(mode: Mode) => Change::Grant(mode);
            /// In an encounter, heals the one whose rule it is.
            heal(notation: &str) => Change::Heal(Text::of(notation));
            /// In an encounter, heals an ally who is out, or else the one whose rule it is.
            heal_ally(notation: &str) => Change::HealAlly(Text::of(notation));
            /// In an encounter, gives temporary hit points.
            temporary_hp(notation: &str) => Change::TemporaryHp(Text::of(notation));
            /// Makes the target resist a damage type.
            resist(damage_type: &str) => Change::Resist(damage_type.into());
            /// Halves the damage, after all defences.
            halve_damage() => Change::HalveDamage;
                        /// No advantage counts, whatever gives it.
            deny_advantage() => Change::DenyAdvantage;
            /// With net advantage, rolls three dice.
            best_of_three() => Change::BestOfThree;
            /// Rerolls one d20 that shows 1.
            reroll_ones() => Change::RerollOnes;
            /// Widens the crit range to `least`.
            crit_range(least: u32) => Change::CritRange(least.into());
            /// Judges the roll by Pathfinder's four degrees of success; a crit then doubles the total.
            degrees() => Change::Degrees;
            /// Adds a number or dice to the roll. The natural face stays as it is.
            add_to_roll(notation: &str) => Change::AddToRoll(Text::of(notation));
            /// Rolls another d20.
            second_die(how: SecondDie) => Change::SecondDie(how);
            /// Changes the outcome.
            set_outcome(outcome: Outcome) => Change::SetOutcome(outcome);
            /// Adds damage that the outcome doubles, halves or cancels with the rest.
            add_damage(notation: &str) => Change::AddDamage(Text::of(notation));
            /// Deals damage as written, whatever the outcome, even outside an attack.
            deal(notation: &str) => Change::Deal(Text::of(notation));
            /// Adds single weapon dice, which a crit does not roll twice.
            add_weapon_dice(count: u32) => Change::AddWeaponDice(count.into());
            /// Changes how damage dice are rolled.
            edit_dice(edit: DiceEdit) => Change::EditDice(edit);
            /// Lets each top face of the weapon's dice add a die, up to `cap` in all.
            explode(cap: u32) => Change::Explode(cap.into());
            /// Ignores resistance to a damage type.
            ignore_resistance(damage_type: &str) => Change::IgnoreResistance(damage_type.into());
            /// Replaces the share of the damage that the outcome deals.
            damage_share(share: Fraction) => Change::DamageShare(share.into());
            /// Rolls the weapon's dice twice, for the better total.
            best_of_two() => Change::BestOfTwo(BestOfTwo { crit_dice: false });
            /// The same, with the dice that a crit adds.
            best_of_two_with_crit_dice() => Change::BestOfTwo(BestOfTwo { crit_dice: true });
            /// Keeps the damage back, to meet the target's defences together with the next attack's.
            hold_damage() => Change::HoldDamage;
            /// Lets the solver reroll up to `count` of the dice that it has seen.
            reroll_dice(count: u32, dice: DiceScope) => Change::RerollDice(RerollDice { count: count.into(), dice });
        }
}

/// What only an encounter can carry out.
impl Effect {
    constructors! {
        /// Heals up to `count` of its side.
        heal_allies(notation: &str, count: u32) => Change::HealAllies(HealAllies { amount: Text::of(notation), up_to_half: false, count: count.into() });
        /// Sets a counter that is on an ally to 1, on up to `count` of its side.
        give(counter: &str, count: u32) => Change::Give(Gift { counter: counter.into(), value: one(), count: count.into(), others_only: false });
        /// Takes this much off the damage of an attack on it.
        absorb(notation: &str) => Change::Absorb(Text::of(notation));
        /// Lowers the target's greatest hit points by a share of the damage dealt.
        drain(share: Fraction) => Change::Drain(share.into());
        /// Regains a share of the damage dealt.
        leech(share: Fraction) => Change::Leech(share.into());
        /// Brings the target to 0 hit points.
        fell() => Change::Fell;
        /// Kills the target outright.
        kill() => Change::Kill;
        /// Stops the spell that is being cast.
        counter_spell() => Change::CounterSpell;
        /// Frees one of its side from whatever gives it one of these conditions.
        cure(conditions: &[Condition]) => Change::Cure(Many(conditions.into()));
        /// Frees one of its side from a spell that a foe concentrates on.
        dispel() => Change::Dispel;
        /// Leaves a dying target stable.
        stabilise() => Change::Stabilise;
        /// Leaves it with `hp` hit points in place of 0.
        stay_up(hp: u32) => Change::StayUp(StayUp { hp: hp.into(), dc: None, plus_damage: false });
    }
}
