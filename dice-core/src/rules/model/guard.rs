//! When a rule applies.

use std::ops::RangeInclusive;

use super::attack::{Attack, NO_ATTACK};
use crate::data::Flags;
use crate::notation::terms::covers;
use crate::rules::{Condition, OnSuccess};
use crate::{Ability, CheckKind, CreatureType, Mode, Outcome, Size};

/// Something that a guard asks, and only the driver of the interpreter knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    /// With whether the target must be one of them, or none. The same goes for the others.
    TargetType(Flags<CreatureType>, bool),
    TargetHas(Flags<Condition>, bool),
    TargetSizeAtMost(Size),
    TargetHp(RangeInclusive<u32>),
    TargetHurt(bool),
    TargetBloodied(bool),
    /// Whether the target fights at close quarters.
    TargetNear(bool),
    Bloodied(bool),
    AllyNear(bool),
    Allies(u32),
    Foes(u32),
    /// No creature that stands bears this counter of the owner's.
    Unclaimed(usize),
    /// The save under way is against one of these.
    Against(Flags<Condition>),
    SpellLevelAtMost(u32),
    /// These three are about the damage that the owner takes.
    WoundType(Vec<String>, bool),
    WoundAtLeast(u32),
    WoundIsCrit(bool),
}

impl Fact {
    pub fn is_about_target(&self) -> bool {
        use Fact::*;
        matches!(
            self,
            TargetType(..)
                | TargetHas(..)
                | TargetSizeAtMost(_)
                | TargetHp(_)
                | TargetHurt(_)
                | TargetBloodied(_)
                | TargetNear(_)
        )
    }
    /// Whether it holds of such a creature; `None` if that is not enough to tell.
    pub fn holds_of(&self, kind: CreatureType, size: Size) -> Option<bool> {
        match *self {
            Self::TargetType(kinds, wanted) => Some(kinds.has(kind) == wanted),
            Self::TargetSizeAtMost(most) => Some(size <= most),
            _ => None,
        }
    }
}

/// An empty list accepts anything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// The one target whose counters the rule speaks of.
    pub target: Option<usize>,
    /// The one attack that it is about.
    pub attack: Option<usize>,
    pub facts: Vec<Fact>,
    pub outcomes: Vec<Outcome>,
    /// The attack needs a tag of each list.
    pub tags: Vec<Vec<usize>>,
    pub not_tags: Vec<usize>,
    pub types: Vec<String>,
    pub modes: Vec<Mode>,
    pub roll: Option<CheckKind>,
    pub abilities: Vec<Ability>,
    pub on_success: Option<OnSuccess>,
    pub natural: Option<RangeInclusive<u32>>,
    pub counters: Vec<(usize, RangeInclusive<u32>)>,
    pub damage_at_least: u32,
    pub dice_match: Option<bool>,
    pub hp: Option<RangeInclusive<u32>>,
}

/// Whether a list of a guard lets `value` pass.
pub(crate) fn accepts<T: PartialEq>(list: &[T], value: Option<T>) -> bool {
    list.is_empty() || value.is_some_and(|value| list.contains(&value))
}

impl Guard {
    pub fn asks_what_target_is(&self) -> bool {
        self.facts
            .iter()
            .any(|fact| matches!(fact, Fact::TargetType(..) | Fact::TargetSizeAtMost(_)))
    }

    pub fn suits_creature(&self, kind: CreatureType, size: Size) -> bool {
        self.facts
            .iter()
            .all(|fact| fact.holds_of(kind, size) != Some(false))
    }

    /// The part of the guard that the kind of check settles.
    pub fn suits_check(&self, own: CheckKind, ability: Option<Ability>) -> bool {
        // What the game gives on a hit needs an attack roll.
        let suits_any = own != CheckKind::Auto || self.outcomes.is_empty();
        self.roll.map_or(suits_any, |kind| kind == own) && accepts(&self.abilities, ability)
    }

    /// The part that the attack settles, if there is one. It has `extra_tags` besides its own.
    pub fn suits_attack(&self, attack: Option<&Attack>, extra_tags: [Option<usize>; 2]) -> bool {
        let tags = attack.map_or(&[NO_ATTACK][..], |own| &own.tags);
        let has = |tag: &usize| tags.contains(tag) || extra_tags.contains(&Some(*tag));
        self.tags.iter().all(|any| any.iter().any(has))
            && !self.not_tags.iter().any(has)
            && self.suits_damage(attack)
    }

    /// The part of that which no tag settles.
    pub fn suits_damage(&self, attack: Option<&Attack>) -> bool {
        let types = attack.map_or(&[][..], |own| &own.types);
        let deals = |name: &String| types.iter().any(|kind| covers(name, kind));
        (self.types.is_empty() || types.is_empty() || self.types.iter().any(deals))
            && (self.on_success.is_none()
                || self.on_success == attack.and_then(|own| own.on_success))
    }
}
