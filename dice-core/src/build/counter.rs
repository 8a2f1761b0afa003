//! [`Counter`]: a resource or a condition, and how long it lasts.

use serde::{Deserialize, Serialize};

use super::RuleSave;
use crate::Ability;
use crate::data::{Many, Number, is_default};
use crate::rules::{Bar, OnDamage};
use crate::rules::{Condition, Expiry, Period};

/// A bounded number that rules read and change: a resource or a condition.
///
/// ```
/// use dice_core::{Ability, Condition, Counter, Expiry, Period};
///
/// let held = Counter::new(0).condition(Condition::Paralysed).save_ends(Ability::Wis, 15).concentration();
/// let sneak = Counter::new(1).reset(Period::Turn);
/// let vexed = Counter::new(0).max(1).expires(Expiry::EndOfNextTurn);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Counter {
    pub(crate) start: Number<u32>,
    /// If absent, `start` or 1, whichever is more.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) max: Option<Number<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reset: Period,
    /// For a counter that lasts the day, so much comes back in each short rest.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) regain: Option<Number<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) expires: Option<Expiry>,
    /// It goes back to its start this many rounds after it was set, as the attacker's turn begins.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) duration: Option<Number<u32>>,
    /// It goes back to its start if the target makes this save, at the end of each of its turns.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) save_ends: Option<RuleSave>,
    /// Setting it ends any other such counter, and it can be dropped.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) concentration: bool,
    /// Each target has its own, as of a mark.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) on_target: bool,
    /// It is on the build itself or on an ally, as a blessing is. The effect `give` hands it out.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) on_ally: bool,
    /// What its bearer is under while this is above 0.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) condition: Many<Condition>,
    /// What its bearer cannot do meanwhile.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bars: Many<Bar>,
    /// It ends when the build is incapacitated, as a rage or a grapple does.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) sustained: bool,
    /// Its bearer can spend an action on this check to end it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) escape: Option<RuleSave>,
    /// An ally of its bearer can spend an action to end it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) wake: bool,
    /// Whether damage to its bearer `ends` it, or allows another `save`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) on_damage: Option<OnDamage>,
    /// If the save that would end it fails, this other counter takes its place.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) worsens_to: Option<String>,
}

impl Counter {
    /// A counter that begins at `start` and lasts the fight.
    pub fn new(start: u32) -> Self {
        Self {
            start: start.into(),
            ..Self::default()
        }
    }

    setters! {
            /// Sets the most that it holds; by default its start, or 1.
            max(max: u32) => |counter| counter.max = Some(max.into());
            /// Puts it back to its start at each `period`.
            reset(period: Period) => |counter| counter.reset = period;
            /// Makes it last the day, and gives `amount` back in each short rest.
    regain(amount: u32) => |counter| (counter.reset, counter.regain) = (Period::Day, Some(amount.into()));
    /// Puts it back to its start some time after a rule last set it or added to it.
            expires(expiry: Expiry) => |counter| counter.expires = Some(expiry);
            /// Puts it back to its start this many rounds after it was set, as the attacker's turn begins.
            duration(rounds: u32) => |counter| counter.duration = Some(rounds.into());
            /// Puts it back to its start if the target makes this save, at the end of each of its turns.
            save_ends(ability: Ability, dc: i32) => |counter| counter.save_ends = Some(RuleSave::new(ability, dc));
            /// Makes it need concentration: setting it ends any other such counter, and it can be dropped.
            concentration() => |counter| counter.concentration = true;
            /// Gives each target its own, as of a mark.
            on_target() => |counter| counter.on_target = true;
            /// Puts the target under a condition while the counter is above 0.
            condition(condition: Condition) => |counter| counter.condition.0.push(condition);
        /// Puts it on the build itself or on an ally, and not on a target.
        on_ally() => |counter| counter.on_ally = true;
        /// Keeps its bearer from something while it is above 0.
        bars(bar: Bar) => |counter| counter.bars.0.push(bar);
        /// Ends it when the build is incapacitated.
        sustained() => |counter| counter.sustained = true;
        /// Lets its bearer spend an action on a Str or Dex check to end it.
        escape(dc: i32) => |counter| counter.escape = Some(RuleSave::escape(dc));
        /// Lets an ally of its bearer spend an action to end it.
        wake() => |counter| counter.wake = true;
        /// Ends it when its bearer takes damage.
        ends_on_damage() => |counter| counter.on_damage = Some(OnDamage::Ends);
        /// Sets another counter in its place if the save that would end it fails.
        worsens_to(other: &str) => |counter| counter.worsens_to = Some(other.into());
        }
}
