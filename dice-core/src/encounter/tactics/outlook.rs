//! [`Tactician`]: how the fight looks to one creature, and what a hit point and a turn are worth in it.

use std::cell::{Cell, OnceCell};

use smallvec::SmallVec;

use super::habits::Habits;
use super::playbook::{Profile, Strength};
use super::weights::{FOCUS, FOES_HP};
use crate::encounter::field::Field;
use crate::encounter::keys::Side;
use crate::encounter::kind::Kind;
use crate::encounter::roster::Id;

/// No plan reaches further than so many rounds.
const HORIZON: f64 = 7.5;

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
    /// How many more rounds can be counted on, and how many there are if things go well.
    pub(super) rounds: f64,
    pub(super) rounds_if_won: f64,
    /// What the foes deal for each point that this side does.
    pub(super) danger: f64,
    /// The damage that this side is spared for each point that it deals.
    pub(super) rate: f64,
    /// From 0 to 1, how sure it is that nobody of this side will drop.
    pub(super) calm: f64,
    /// Whether it is picking a target, and not an option.
    pub(super) is_aiming: bool,
    pub(super) crowd: OnceCell<Crowd>,
    /// The last answer of [`price_of_hp`](Self::price_of_hp), since most options share a target.
    last_price: Cell<Option<(Id, f64)>>,
}

/// Rises evenly from 0 to 1 as `value` goes from `low` to `high`.
pub(super) fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// The value that lies this share of the way from one to the other.
pub(super) fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + share * (to - from)
}

/// For one member of a side, in a round.
pub(super) fn chance_to_be_disabled(field: &Field, side: Side) -> f64 {
    let (own, foes) = (field.position.line(side), field.position.line(side.other()));
    field.playbook.typical[side.other() as usize].disables * foes.able as f64
        / own.standing.max(1) as f64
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
                1.25
            } else {
                1.0
            };
            thinning * target.toughness / by.threat
        };
        let to_win = lasts(side.other(), theirs, ours);
        let to_end = to_win.min(lasts(side, ours, theirs));
        let rounds = (0.2 + 0.7 * blend(to_end, to_win, 0.13)).clamp(0.5, HORIZON);
        // In an even race the two ratios agree. The side that is behind values its own life more.
        let danger = theirs.threat / ours.threat;
        let rate = blend(
            danger,
            (ours.toughness / theirs.toughness).min(2.0 * danger),
            0.6,
        );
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
            rounds_if_won: blend(rounds, (1.15 * to_win).min(HORIZON), 0.3),
            danger,
            rate: rate * (1.15 + 0.3 * chance_to_be_disabled(field, side).min(1.0)),
            calm,
            is_aiming: false,
            crowd: OnceCell::new(),
            last_price: Cell::new(None),
        }
    }

    /// The share of its toughness that this side looks like losing before the end.
    pub(super) fn toll(&self) -> f64 {
        self.threat_against(self.me) * self.rounds / self.strength_of(self.me).toughness
    }

    pub(super) fn kind(&self, id: Id) -> &'a Kind {
        self.field.kind(id)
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
        let habits = self.habits(id);
        let damage = match habits.burst.filter(|_| self.kind(id).side == Side::Enemies) {
            Some((counter, more)) => {
                let is_ready = self.field.fighter(id).counters[counter].value > 0;
                blend(
                    habits.threat,
                    habits.frugal + more * f64::from(is_ready),
                    0.35,
                )
            }
            None => habits.threat,
        };
        match self.enmity(id) > 0.0 {
            true => damage + 0.4 * habits.disables * self.habits_against(id).threat * self.rate,
            false => damage * self.rate,
        }
    }

    /// The worth of one of its hit points.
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

    /// A foe's is worth more, the more threat rests on each.
    fn work_out_price_of_hp(&self, id: Id) -> f64 {
        let (habits, side) = (self.habits(id), self.strength_of(id));
        if self.field.roster.side(id) == self.side {
            return 1.0 / habits.softness;
        }
        // Wounds say whom to finish. They say less of what to spend, since allies could finish it too.
        let hp = match self.is_aiming {
            true => self.hp(id),
            false => blend(self.hp(id), 0.75 * f64::from(self.kind(id).most_hp), 0.45),
        };
        let share = (hp / (habits.softness * side.toughness)).clamp(1e-3, 1.0);
        // It is 1 for the mean foe, and at most 2.3.
        let urgency = 2.3 * habits.threat / (habits.threat + 1.3 * share * side.threat);
        FOES_HP * self.rate * blend(1.0, urgency, FOCUS) / habits.softness
    }

    /// What its fall is worth, over and above its hit points: the turn that it is about to take, and
    /// the attack that need not be spent on the last of them. A character may die of it, too.
    pub(super) fn price_of_fall(&self, id: Id) -> f64 {
        let is_able = !self.field.fighter(id).conditions.incapacitate();
        let finishing = 0.4 * self.habits_against(id).hit * self.price_of_hp(id);
        let is_character = self.field.roster.side(id) == Side::Party;
        let turns = if is_character {
            0.3
        } else {
            0.25 * f64::from(is_able)
        };
        finishing + turns * self.output(id)
    }

    /// How many more turns a creature looks like taking.
    pub(super) fn turns_left(&self, id: Id) -> f64 {
        let if_hunted = self.hp(id) / self.habits(id).softness / self.threat_against(id);
        if self.field.roster.side(id) == Side::Party {
            self.rounds
                .min(0.2 + 0.7 * if_hunted * self.field.position.line(Side::Party).standing as f64)
        } else {
            blend(self.rounds_if_won, if_hunted, 0.6).min(self.rounds_if_won)
        }
    }
}
