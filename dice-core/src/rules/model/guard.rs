//! When a rule applies.

use std::ops::RangeInclusive;

use super::attack::{Attack, Challenge, NO_ATTACK};
use crate::notation::terms::covers;
use crate::rules::OnSuccess;
use crate::{Ability, CheckKind, CreatureType, Mode, Outcome};

/// An empty list accepts anything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// The one target whose counters the rule speaks of.
    pub target: Option<usize>,
    /// The one attack that it is about.
    pub attack: Option<usize>,
    pub target_types: Vec<CreatureType>,
    pub not_target_types: Vec<CreatureType>,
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
    /// To be made into bounds on counters, once those are all known.
    pub target_can_act: bool,
    pub hp: Option<RangeInclusive<u32>>,
}

/// Whether a list of a guard lets `value` pass.
pub(crate) fn accepts<T: PartialEq>(list: &[T], value: Option<T>) -> bool {
    list.is_empty() || value.is_some_and(|value| list.contains(&value))
}

impl Guard {
    pub fn asks_for_type(&self) -> bool {
        !self.target_types.is_empty() || !self.not_target_types.is_empty()
    }

    pub fn suits_type(&self, kind: CreatureType) -> bool {
        accepts(&self.target_types, Some(kind)) && !self.not_target_types.contains(&kind)
    }
    /// The part of the guard that the kind of check settles.
    pub fn suits_challenge(&self, challenge: &Challenge) -> bool {
        let own = challenge.judge.kind;
        // What the game gives on a hit needs an attack roll.
        let suits_any = own != CheckKind::Auto || self.outcomes.is_empty();
        self.roll.map_or(suits_any, |kind| kind == own)
            && accepts(&self.abilities, challenge.ability)
    }

    /// The part that the attack settles, if there is one. It has `extra_tags` besides its own.
    pub fn suits_attack(&self, attack: Option<&Attack>, extra_tags: [Option<usize>; 2]) -> bool {
        let (tags, types) = attack.map_or((&[NO_ATTACK][..], &[][..]), |own| {
            (&own.tags[..], &own.types[..])
        });
        let has = |tag: &usize| tags.contains(tag) || extra_tags.contains(&Some(*tag));
        let deals = |name: &String| types.iter().any(|kind| covers(name, kind));
        self.tags.iter().all(|any| any.iter().any(has))
            && !self.not_tags.iter().any(has)
            && (self.types.is_empty() || types.is_empty() || self.types.iter().any(deals))
            && (self.on_success.is_none()
                || self.on_success == attack.and_then(|own| own.on_success))
    }
}
