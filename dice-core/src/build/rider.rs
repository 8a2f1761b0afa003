//! [`Rider`].

use serde::{Deserialize, Serialize};

use super::levels::leveled;
use super::{is_one, one};
use crate::data::{Amounts, Number, Text, is_default};
use crate::rules::{Period, UsePolicy};

/// Damage added to a hit with an attack roll, a limited number of times.
///
/// ```
/// use dice_core::{Period, Rider, UsePolicy};
///
/// let smite = Rider::new("2d8 radiant").uses(4).per(Period::Fight).group("smite").policy(UsePolicy::CritOnly);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rider {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) name: Option<String>,
    /// Dice notation; with no type it takes the weapon's.
    pub(crate) damage: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) policy: UsePolicy,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub(crate) uses: Number<u32>,
    /// How long the uses last; a turn if absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) per: Option<Period>,
    /// Only one rider of a group goes on a hit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) group: Option<String>,
    /// Counters that each use pays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) cost: Amounts,
    /// It is cast from any spell slot of this level or higher, which `@slot` then gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slot: Option<Number<u32>>,
    /// The first level at which it is there.
    #[serde(default, skip_serializing_if = "is_default")]
    from_level: Option<u32>,
    /// The last level at which it is there.
    #[serde(default, skip_serializing_if = "is_default")]
    to_level: Option<u32>,
}

leveled!(Rider);

impl Rider {
    /// A rider of `damage`, once a turn, used when that is best.
    pub fn new(damage: &str) -> Self {
        Self {
            name: None,
            damage: Text::of(damage),
            policy: UsePolicy::Optimal,
            uses: one(),
            per: None,
            group: None,
            cost: Amounts::new(),
            slot: None,
            from_level: None,
            to_level: None,
        }
    }

    setters! {
        /// Sets the name for reports.
        name(name: &str) => |rider| rider.name = Some(name.into());
        /// Sets when it is used.
        policy(policy: UsePolicy) => |rider| rider.policy = policy;
        /// Sets the number of uses.
        uses(uses: u32) => |rider| rider.uses = uses.into();
        /// Sets how long the uses last.
        per(period: Period) => |rider| rider.per = Some(period);
        /// Puts it in a group, of which only one goes on a hit.
        group(group: &str) => |rider| rider.group = Some(group.into());
        /// Makes each use pay `amount` from a counter.
        cost(counter: &str, amount: u32) => |rider| rider.cost.insert(counter.into(), amount.into());
        /// Casts it from any spell slot of this level or higher, which `@slot` then gives.
        slot(least: u32) => |rider| rider.slot = Some(least.into());
    }
}
