//! [`Tactician`]: how the fight looks to one creature, and what a hit point and a turn are worth in it.

use std::cell::{Cell, OnceCell};

use smallvec::SmallVec;

use super::habits::Habits;
use super::playbook::{Profile, Strength};
use crate::encounter::field::Field;
use crate::encounter::keys::Side;
use crate::encounter::kind::Kind;
use crate::encounter::roster::Id;

/// No plan reaches further than so many rounds.
const HORIZON: f64 = 10.0;

/// Like foes.
#[derive(Clone, Copy)]
pub(super) struct Group {
    /// The weakest of them.
    pub id: Id,
    pub count: usize,
}

pub(super) type Crowd = SmallVec<[Group; 8]>;

pub(in crate::encounter) struct Tactician<'a> {
    pub(super) field: &'a Field<'a>,
    pub(super) me: Id,
    pub(super) side: Side,
    /// By side.
    strength: [Strength; 2],
    /// How many more rounds the fight looks like lasting.
    pub(super) rounds: f64,
    /// The damage that this side is spared for each point that it deals.
    pub(super) rate: f64,
    /// From 0 to 1, how sure it is that nobody of this side will drop.
    pub(super) calm: f64,
    pub(super) crowd: OnceCell<Crowd>,
    /// The last answer of [`price_of_hp`](Self::price_of_hp), since most options share a target.
    last_price: Cell<Option<(Id, f64)>>,
}

/// Rises evenly from 0 to 1 as `value` goes from `low` to `high`.
pub(super) fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

impl<'a> Tactician<'a> {
    pub fn new(field: &'a Field<'a>, me: Id) -> Self {
        let side = field.roster.side(me);
        let strength = Side::BOTH.map(|side| {
            let Strength { threat, toughness } = field.strength(side);
            Strength {
                threat: threat.max(0.5),
                toughness: toughness.max(1.0),
            }
        });
        let (ours, theirs) = (strength[side as usize], strength[side.other() as usize]);
        // A side deals less as its members fall.
        let lasts = |side: Side, target: Strength, by: Strength| {
            let thinning = if field.position.line(side.other()).standing > 1 {
                1.15
            } else {
                1.0
            };
            thinning * target.toughness / by.threat
        };
        let rounds = lasts(side.other(), theirs, ours)
            .min(lasts(side, ours, theirs))
            .clamp(0.5, HORIZON);
        let standing = field.position.line(side).standing;
        let is_whole = standing == field.roster.of_side(side).len();
        let toll = theirs.threat * (rounds + 0.5) / (ours.toughness / standing.max(1) as f64);
        let calm = if is_whole && side == Side::Party {
            1.0 - ramp(toll, 0.3, 1.0)
        } else {
            0.0
        };
        Self {
            field,
            me,
            side,
            strength,
            rounds,
            rate: theirs.threat / ours.threat,
            calm,
            crowd: OnceCell::new(),
            last_price: Cell::new(None),
        }
    }

    /// The share of its toughness that this side looks like losing before the end.
    pub(super) fn toll(&self) -> f64 {
        self.threat_against(self.me) * self.rounds / self.strength_of(self.me).toughness
    }

    pub(super) fn kind(&self, id: Id) -> &'a Kind {
        self.field.roster.kind(id)
    }

    pub(super) fn profile(&self, id: Id) -> &'a Profile {
        self.field.playbook.profile(self.field.roster, id)
    }

    pub(super) fn habits(&self, id: Id) -> &'a Habits {
        &self.profile(id).habits
    }

    /// Those of the mean foe of a creature.
    pub(super) fn habits_against(&self, id: Id) -> &'a Habits {
        &self.field.playbook.typical[self.field.roster.side(id).other() as usize]
    }

    pub(super) fn hp(&self, id: Id) -> f64 {
        f64::from(self.field.hp.of(id)) + f64::from(self.field.fighter(id).temporary_hp)
    }

    /// 1 for a foe and -1 for an ally: what it is worth that something bad happens to a creature.
    pub(super) fn enmity(&self, id: Id) -> f64 {
        if self.field.roster.side(id) == self.side {
            -1.0
        } else {
            1.0
        }
    }

    fn strength_of(&self, id: Id) -> Strength {
        self.strength[self.field.roster.side(id) as usize]
    }

    /// The damage that a creature's foes deal in a round.
    pub(super) fn threat_against(&self, id: Id) -> f64 {
        self.strength[self.field.roster.side(id).other() as usize].threat
    }

    /// The damage that a creature's side deals in a round.
    pub(super) fn threat_beside(&self, id: Id) -> f64 {
        self.strength_of(id).threat
    }

    /// A creature's share of what its side can take.
    #[inline]
    pub(super) fn share(&self, id: Id) -> f64 {
        (self.hp(id) / self.habits(id).softness / self.strength_of(id).toughness).min(1.0)
    }

    /// The worth of a point of the damage that a creature deals.
    pub(super) fn price_of_damage_by(&self, id: Id) -> f64 {
        if self.field.roster.side(id) == self.side {
            self.rate
        } else {
            1.0
        }
    }

    /// The worth of one of its turns.
    pub(super) fn output(&self, id: Id) -> f64 {
        self.habits(id).threat * self.price_of_damage_by(id)
    }

    /// The worth of one of its hit points, which is more the more threat rests on each.
    #[inline]
    pub(super) fn price_of_hp(&self, id: Id) -> f64 {
        match self.last_price.get() {
            Some((known, price)) if known == id => price,
            _ => {
                let price = self.work_out_price_of_hp(id);
                self.last_price.set(Some((id, price)));
                price
            }
        }
    }

    fn work_out_price_of_hp(&self, id: Id) -> f64 {
        let (habits, side) = (self.habits(id), self.strength_of(id));
        let density = habits.threat / side.threat / self.share(id).max(1e-3);
        let price = if self.field.roster.side(id) == self.side {
            1.0
        } else {
            self.rate
        };
        price * (0.4 + 1.2 * density / (1.0 + density)) / habits.softness
    }

    /// What its fall is worth, over and above its hit points: the turn that it is about to take, and
    /// the attack that need not be spent on the last of them. A character may die of it, too.
    pub(super) fn price_of_fall(&self, id: Id) -> f64 {
        let is_able = !self.field.fighter(id).conditions.incapacitate();
        let finishing = 0.5 * self.habits_against(id).hit * self.price_of_hp(id);
        let is_character = self.field.roster.side(id) == Side::Party;
        let turns = if is_character {
            0.5
        } else {
            0.2 * f64::from(is_able)
        };
        finishing + turns * self.output(id)
    }

    /// How many more turns a creature looks like taking.
    pub(super) fn turns_left(&self, id: Id) -> f64 {
        let if_hunted = self.hp(id) / self.habits(id).softness / self.threat_against(id);
        if self.field.roster.side(id) == Side::Party {
            self.rounds
                .min(0.5 + if_hunted * self.field.position.line(Side::Party).standing as f64)
        } else {
            (0.6 * self.rounds + 0.4 * if_hunted).min(self.rounds)
        }
    }
}
