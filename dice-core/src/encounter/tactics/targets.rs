//! Whom to attack. Like foes are weighed once, so that a horde costs little more than a few.

use smallvec::SmallVec;

use super::outlook::{Crowd, Group, Tactician};
use crate::encounter::keys::Side;
use crate::encounter::roster::Id;

/// Among more foes than this, those whose hit points are near each other count as alike.
const FEW: usize = 6;

impl Tactician<'_> {
    /// Two foes that are equal in these are worth the same.
    fn traits(&self, id: Id) -> (u32, usize, impl Copy + PartialEq) {
        let fighter = self.field.fighter(id);
        let effects = (
            fighter.conditions,
            fighter.marks.len(),
            fighter.spell.is_some(),
        );
        (
            self.field.hp.of(id),
            self.field.roster.members[id].kind,
            effects,
        )
    }

    fn grouped(&self, ids: &[Id]) -> Crowd {
        let (field, mut crowd, mut keys) = (self.field, Crowd::new(), SmallVec::<[_; 8]>::new());
        let traits = |id: Id| self.traits(id);
        // Equal foes mostly stand side by side.
        let mut rest = ids;
        while let Some(&id) = rest.first() {
            let first @ (hp, kind, effects) = traits(id);
            let count = 1 + rest[1..]
                .iter()
                .take_while(|&&next| traits(next) == first)
                .count();
            rest = &rest[count..];
            let health = match ids.len() > FEW {
                true => 3 * u64::from(hp) / u64::from(field.roster.kinds[kind].most_hp).max(1),
                false => hp.into(),
            };
            let key = (kind, health, effects);
            let place = keys.iter().position(|own| *own == key).unwrap_or_else(|| {
                keys.push(key);
                crowd.push(Group { id, count: 0 });
                crowd.len() - 1
            });
            let group = &mut crowd[place];
            group.count += count;
            if hp < field.hp.of(group.id) {
                group.id = id;
            }
        }
        crowd
    }

    pub(super) fn crowd_of(&self, side: Side) -> Crowd {
        self.grouped(&self.field.position.line(side).targets)
    }

    /// This creature's foes.
    pub(super) fn crowd(&self) -> &Crowd {
        self.crowd.get_or_init(|| self.crowd_of(self.side.other()))
    }

    /// The best of some foes for an attack, or else for this creature's usual one.
    pub fn best_target(mut self, foes: &[Id], attack: Option<usize>) -> Id {
        self.is_aiming = true;
        let attack = attack.or(self.profile(self.me).usual_attack);
        let worth = |foe| match attack {
            Some(attack) => self.worth_of_attack(self.me, attack, foe, 1),
            None => self.worth_of_blow(foe, self.habits(self.me).threat),
        };
        match self.grouped(foes)[..] {
            [only] => only.id,
            ref groups => {
                let weighed = groups.iter().rev().map(|group| (worth(group.id), group.id));
                weighed
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .map_or(foes[0], |(_, foe)| foe)
            }
        }
    }

    /// Puts first the foes that an area does most against, and leaves out those that it had better spare.
    pub fn sort_for_area(mut self, attack: usize, foes: &mut Vec<Id>) {
        self.is_aiming = true;
        let mut weighed = Vec::with_capacity(foes.len());
        for equals in foes.chunk_by(|&a, &b| self.traits(a) == self.traits(b)) {
            let worth = self.worth_of_attack(self.me, attack, equals[0], 0);
            if worth >= 0.0 {
                weighed.extend(equals.iter().map(|&foe| (worth, foe)));
            }
        }
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        *foes = weighed.into_iter().map(|(_, foe)| foe).collect();
    }
}
