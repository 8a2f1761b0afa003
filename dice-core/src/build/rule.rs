//! Rules and their guards: the general model that everything else lowers to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::effect::Effect;
use super::levels::leveled;
use crate::data::{Amounts, Many, Number, comma_separated, is_default};
use crate::rules::{AppliesTo, OnSuccess, Window};
use crate::{Ability, CheckKind, Condition, CreatureType, Fraction, Mode, Outcome, Size};

/// Conditions that must all hold for a [`Rule`] to apply. Within a list, any one entry will do.
///
/// ```
/// use dice_core::{Guard, Outcome};
///
/// let finesse_hit = Guard::new().outcome(Outcome::Hit).outcome(Outcome::Crit).tag("finesse");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) outcome: Many<Outcome>,
    /// The attack has one of these tags.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tag: Many<String>,
    /// The attack has none of these tags.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) not_tag: Many<String>,
    /// The net mode; Elven Accuracy counts as advantage too.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) mode: Many<Mode>,
    /// If absent, a rule that edits the d20 means an attack roll, and any other means both.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) roll: Option<CheckKind>,
    /// The attack is a save with one of these.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) ability: Many<Ability>,
    /// The attack is a save that leaves this on a success.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) on_success: Option<OnSuccess>,
    /// The attack's own damage has one of these types, or states none.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) damage_type: Many<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) natural_at_least: Option<Number<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) natural_at_most: Option<Number<u32>>,
    /// Lower bounds on counters.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) at_least: Amounts,
    /// Upper bounds on counters.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) at_most: Amounts,
    /// The attack dealt this much, after defences.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) damage_at_least: Option<Number<u32>>,
    /// The target has this many hit points left, or more.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hp_at_least: Option<Number<u32>>,
    /// The target has this many hit points left, or fewer.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hp_at_most: Option<Number<u32>>,
    /// The round of the fight, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) round: Option<Number<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) round_at_least: Option<Number<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) round_at_most: Option<Number<u32>>,
    /// Whether two of the weapon's dice showed the same face.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) dice_match: Option<bool>,
    /// The target is not paralysed, stunned or unconscious.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_can_act: bool,
    /// The target is of one of these types.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_type: Many<CreatureType>,
    /// The target is of none of these types.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) not_target_type: Many<CreatureType>,
    /// The attack has brought one of several targets down.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) killed: Option<bool>,
    /// So many allies stand, in an encounter.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) allies_at_least: Option<Number<u32>>,
    /// So many foes stand in an encounter, or are listed as targets.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) foes_at_least: Option<Number<u32>>,
    /// Rulings, with the value that each must have.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) ruling: BTreeMap<String, bool>,
    /// The target is no larger than this.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_size_at_most: Option<Size>,
    /// The target has one of these conditions, whoever caused it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_has: Many<Condition>,
    /// The target has none of these.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_lacks: Many<Condition>,
    /// Whether the target is missing any hit points.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_hurt: Option<bool>,
    /// Whether the target has half its hit points or fewer.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_bloodied: Option<bool>,
    /// Whether the target is at close quarters: in the front rank, or with no front before it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) target_near: Option<bool>,
    /// Whether the one who is attacked is an ally in the build's own rank.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) ally_near: Option<bool>,
    /// Whether the build itself has half its hit points or fewer.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bloodied: Option<bool>,
    /// Nobody who stands bears these counters of the build's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unclaimed: Many<String>,
    /// The save is made to avoid or end one of these conditions.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) against: Many<Condition>,
    /// The damage that the build takes has none of these types.
    #[serde(
        deserialize_with = "comma_separated",
        skip_serializing_if = "is_default"
    )]
    pub(crate) not_damage_type: Many<String>,
    /// The spell that is being cast is of no higher level.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) spell_level_at_most: Option<Number<u32>>,
    /// Whether the rule is for an encounter alone, or for a damage analysis alone.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) in_encounter: Option<bool>,
    /// A key that two calls of `when` set differently. Lowering refuses it.
    #[serde(skip)]
    pub(crate) set_twice: Option<&'static str>,
}

impl Guard {
    setters! {
        /// Needs the target to be no larger than this.
        target_size_at_most(size: Size) => |guard| guard.target_size_at_most = Some(size);
        /// Needs the target to have this condition, or another that is given.
        target_has(condition: Condition) => |guard| guard.target_has.0.push(condition);
        /// Needs the target not to have this condition.
        target_lacks(condition: Condition) => |guard| guard.target_lacks.0.push(condition);
        /// Needs the target to be missing hit points, or not to be.
        target_hurt(is_hurt: bool) => |guard| guard.target_hurt = Some(is_hurt);
        /// Needs the target to have half its hit points or fewer, or to have more.
        target_bloodied(is_bloodied: bool) => |guard| guard.target_bloodied = Some(is_bloodied);
        /// Needs the target to be at close quarters, or not to be.
        target_near(is_near: bool) => |guard| guard.target_near = Some(is_near);
        /// Needs the one who is attacked to be an ally in the build's own rank, or not to be.
        ally_near(is_near: bool) => |guard| guard.ally_near = Some(is_near);
        /// Needs the build to have half its hit points or fewer, or to have more.
        bloodied(is_bloodied: bool) => |guard| guard.bloodied = Some(is_bloodied);
        /// Needs nobody who stands to bear this counter.
        unclaimed(counter: &str) => |guard| guard.unclaimed.0.push(counter.into());
        /// Needs the save to be against this condition, or another that is given.
        against(condition: Condition) => |guard| guard.against.0.push(condition);
        /// Needs the damage that the build takes not to have this type.
        not_damage_type(name: &str) => |guard| guard.not_damage_type.0.push(name.into());
        /// Needs the spell that is being cast to be of no higher level.
        spell_level_at_most(level: u32) => |guard| guard.spell_level_at_most = Some(level.into());
        /// Keeps the rule to an encounter, or to a damage analysis.
        in_encounter(is_in: bool) => |guard| guard.in_encounter = Some(is_in);
    }

    /// Takes on the conditions of `other` as well.
    pub(crate) fn add(&mut self, other: Self) {
        macro_rules! add {
        ($($single:ident)*; $($table:ident)*) => {
            let Self { $($single,)* $($table,)* not_tag, not_target_type, set_twice } = other;
            self.not_tag.0.extend(not_tag.0);
            self.not_target_type.0.extend(not_target_type.0);
            self.set_twice = self.set_twice.or(set_twice);
            $(if is_default(&self.$single) {
                self.$single = $single;
            } else if !is_default(&$single) && self.$single != $single {
                self.set_twice = Some(stringify!($single));
            })*
            $(for (name, value) in $table {
                if *self.$table.entry(name).or_insert(value.clone()) != value {
                    self.set_twice = Some(stringify!($table));
                }
            })*
        };
    }
        add!(
            outcome tag mode roll ability on_success damage_type natural_at_least natural_at_most
            damage_at_least hp_at_least hp_at_most round round_at_least round_at_most dice_match
            target_can_act target_type killed allies_at_least foes_at_least
            target_size_at_most target_has target_lacks target_hurt target_bloodied ally_near target_near bloodied unclaimed
            against not_damage_type spell_level_at_most in_encounter;
            at_least at_most ruling
        );
    }
    /// A guard that always holds.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
            /// Accepts this outcome.
            outcome(outcome: Outcome) => |guard| guard.outcome.0.push(outcome);
            /// Accepts attacks with this tag or name.
            tag(tag: &str) => |guard| guard.tag.0.push(tag.into());
            /// Refuses attacks with this tag or name.
            not_tag(tag: &str) => |guard| guard.not_tag.0.push(tag.into());
            /// Accepts this net mode. Elven Accuracy counts as advantage too.
            mode(mode: Mode) => |guard| guard.mode.0.push(mode);
            /// Needs an attack roll, or a save.
            roll(kind: CheckKind) => |guard| guard.roll = Some(kind);
            /// Accepts saves with this ability.
            ability(ability: Ability) => |guard| guard.ability.0.push(ability);
            /// Needs a save for half damage.
            half_on_success() => |guard| guard.on_success = Some(OnSuccess::Half);
            /// Needs a save for no damage.
            none_on_success() => |guard| guard.on_success = Some(OnSuccess::None);
            /// Accepts attacks whose own damage has this type, or states none.
            damage_type(name: &str) => |guard| guard.damage_type.0.push(name.into());
            /// Needs the d20 to show `face` or more.
            natural_at_least(face: u32) => |guard| guard.natural_at_least = Some(face.into());
            /// Needs the d20 to show `face` or less.
            natural_at_most(face: u32) => |guard| guard.natural_at_most = Some(face.into());
            /// Needs a counter to hold `value` or more.
            at_least(counter: &str, value: u32) => |guard| guard.at_least.insert(counter.into(), value.into());
            /// Needs a counter to hold `value` or less.
            at_most(counter: &str, value: u32) => |guard| guard.at_most.insert(counter.into(), value.into());
            /// Needs the attack to have dealt `amount` or more.
            damage_at_least(amount: u32) => |guard| guard.damage_at_least = Some(amount.into());
            /// Needs the target to have `hp` or more left.
            hp_at_least(hp: u32) => |guard| guard.hp_at_least = Some(hp.into());
            /// Needs the target to have `hp` or fewer left.
            hp_at_most(hp: u32) => |guard| guard.hp_at_most = Some(hp.into());
            /// Needs this round of the fight, counted from 1.
            round(round: u32) => |guard| guard.round = Some(round.into());
            /// Needs this round of the fight or a later one.
            round_at_least(round: u32) => |guard| guard.round_at_least = Some(round.into());
            /// Needs this round of the fight or an earlier one.
            round_at_most(round: u32) => |guard| guard.round_at_most = Some(round.into());
            /// Needs two of the weapon's dice to have shown the same face, or none to.
            dice_match(holds: bool) => |guard| guard.dice_match = Some(holds);
            /// Needs the target not to be paralysed, stunned or unconscious.
            target_can_act() => |guard| guard.target_can_act = true;
            /// Accepts targets of this type.
    target_type(kind: CreatureType) => |guard| guard.target_type.0.push(kind);
    /// Refuses targets of this type.
    not_target_type(kind: CreatureType) => |guard| guard.not_target_type.0.push(kind);
    /// Needs the attack to have brought one of several targets down, or not to.
            killed(holds: bool) => |guard| guard.killed = Some(holds);
            /// Needs so many allies to stand, in an encounter.
            allies_at_least(count: u32) => |guard| guard.allies_at_least = Some(count.into());
            /// Needs so many foes to stand in an encounter, or to be listed as targets.
            foes_at_least(count: u32) => |guard| guard.foes_at_least = Some(count.into());
            /// Needs a ruling to have this value.
            ruling(name: &str, holds: bool) => |guard| guard.ruling.insert(name.into(), holds);
        }
}

/// Something that happens in a window, if its guard holds and its cost can be paid.
///
/// ```
/// use dice_core::{Attack, Build, Counter, Effect, Rule, Target, Window};
///
/// let precision = Rule::new("Precision Attack", Window::RollSeen)
///     .cost("superiority", 1)
///     .optional()
///     .effect(Effect::add_to_roll("1d8"));
/// let build = Build::new(Target::new().ac(16))
///     .attack(Attack::new(7, "2d6+4").count(6))
///     .counter("superiority", Counter::new(1))
///     .rule(precision);
/// assert_eq!(format!("{:.3}", build.analyze()?.mean()), "48.661");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Rules whose names agree up to a colon count as one feature.
    pub(crate) name: String,
    pub(crate) window: Window,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) applies_to: AppliesTo,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) when: Guard,
    /// Counters that are paid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) cost: Amounts,
    /// Whether the solver chooses; otherwise the rule is forced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) optional: bool,
    /// Only one rule of a group applies in a window.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) group: Option<String>,
    /// The chance that the effects follow, once the cost is paid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) chance: Option<Number<Fraction>>,
    /// The effects follow only if the target fails this save.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) save: Option<RuleSave>,
    pub(crate) effects: Vec<Effect>,
    /// What follows if the target saves or, with no save, if the chance fails.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) otherwise: Vec<Effect>,
    /// It is cast from any spell slot of this level or higher, which `@slot` then gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slot: Option<Number<u32>>,
    /// With `slot`: no slot is spent, and this counter holds the level of the one that was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slot_of: Option<String>,
    /// With `slot`: it spends one and casts no spell, so it is not the turn's one spell from a slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) not_a_spell: bool,
    /// The first level at which it is there.
    #[serde(default, skip_serializing_if = "is_default")]
    from_level: Option<u32>,
    /// The last level at which it is there.
    #[serde(default, skip_serializing_if = "is_default")]
    to_level: Option<u32>,
}

leveled!(Rule);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleSave {
    pub ability: Ability,
    /// Another ability that the target may save with instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub or: Option<Ability>,
    pub dc: Number<i32>,
    /// Whether Magic Resistance leaves it alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nonmagical: bool,
}

impl RuleSave {
    /// The check to get out of a grapple.
    pub fn escape(dc: i32) -> Self {
        Self {
            or: Some(Ability::Dex),
            nonmagical: true,
            ..Self::new(Ability::Str, dc)
        }
    }
    pub fn new(ability: Ability, dc: i32) -> Self {
        Self {
            ability,
            or: None,
            dc: dc.into(),
            nonmagical: false,
        }
    }
}

impl Rule {
    /// A forced rule with no guard, cost or effect yet.
    pub fn new(name: &str, window: Window) -> Self {
        let (when, cost, effects) = Default::default();
        Self {
            name: name.into(),
            window,
            applies_to: AppliesTo::OwnAttacks,
            when,
            cost,
            optional: false,
            group: None,
            chance: None,
            save: None,
            effects,
            otherwise: Vec::new(),
            slot: None,
            slot_of: None,
            not_a_spell: false,
            from_level: None,
            to_level: None,
        }
    }

    setters! {
            /// Adds conditions, which must hold beside those so far.
            when(guard: Guard) => |rule| rule.when.add(guard);
            /// Makes it pay `amount` from a counter.
            cost(counter: &str, amount: u32) => |rule| rule.cost.insert(counter.into(), amount.into());
            /// Sets whose attacks it is about.
            applies_to(whose: AppliesTo) => |rule| rule.applies_to = whose;
            /// Leaves it to the solver whether to use it.
            optional() => |rule| rule.optional = true;
            /// Puts it in a group, of which only one applies in a window.
            group(group: &str) => |rule| rule.group = Some(group.into());
            /// Lets the effects follow only with this chance, once the cost is paid.
            chance(chance: Fraction) => |rule| rule.chance = Some(chance.into());
            /// Lets the effects follow only if the target fails this save.
            save(ability: Ability, dc: i32) => |rule| rule.save = Some(RuleSave::new(ability, dc));
            /// Adds an effect.
            effect(effect: Effect) => |rule| rule.effects.push(effect);
            /// Adds an effect for when the target saves or, with no save, the chance fails.
            otherwise(effect: Effect) => |rule| rule.otherwise.push(effect);
            /// Casts it from any spell slot of this level or higher, which `@slot` then gives.
            slot(least: u32) => |rule| rule.slot = Some(least.into());
            /// With [`slot`](Self::slot): spends none, and takes the level from this counter.
            slot_of(counter: &str) => |rule| rule.slot_of = Some(counter.into());
    /// With [`slot`](Self::slot): casts no spell, and so is not the turn's one spell from a slot.
    not_a_spell() => |rule| rule.not_a_spell = true;
        }
}
