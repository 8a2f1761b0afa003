//! The choice that needs no prices: among attacks that cost nothing. A horde makes little else.

use super::edge::Edge;
use super::turn::Pick;
use crate::encounter::field::Field;
use crate::encounter::roster::Id;
use crate::rules::{Effect, Grant};

impl Pick {
    /// The one plain option, or the hardest hitter of several that only deal damage in the same
    /// part of the turn. `None` if there is more to weigh.
    pub fn plain(field: &Field, actor: Id, offered: &[usize], target: Option<Id>) -> Option<Self> {
        let (roster, profile) = (field.roster, field.playbook.profile(field.roster, actor));
        let first = &profile.gists[offered[0]];
        let is_like_first = |&rule: &usize| {
            let gist = &profile.gists[rule];
            let only_deals = offered.len() == 1 || gist.only_deals;
            gist.is_plain && only_deals && gist.signature == first.signature
        };
        let can_aim = |&rule: &usize| field.can_aim(actor, rule, target);
        if !offered.iter().all(is_like_first) || !offered.iter().all(can_aim) {
            return None;
        }
        if let [rule] = *offered {
            return Some(Self { rule, target });
        }

        let foe = target.filter(|&foe| !field.fighter(foe).conditions.incapacitate())?;
        let (model, members) = (&roster.kind(actor).model, &roster.members);
        let matchups = field
            .playbook
            .matchups(roster, members[actor].kind, members[foe].kind);
        let dealt = |effect: &Effect| match *effect {
            Effect::Attack {
                grant: Grant::Named(attack),
                count,
                ..
            } => {
                let mean = match field.edges(actor, foe, model.attacks[attack].is_ranged) {
                    (false, false) => matchups[attack].usual,
                    modes => matchups[attack].mean(&profile.strikes[attack], Edge::of_modes(modes)),
                };
                f64::from(count) * mean
            }
            _ => 0.0,
        };
        let mut best = (0.0, None);
        for &rule in offered {
            let damage: f64 = model.rules[rule].effects.iter().map(dealt).sum();
            if damage > best.0 {
                best = (damage, Some(Self { rule, target }));
            }
        }
        best.1
    }
}
