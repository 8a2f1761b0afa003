//! [`Position`]: all that the rest of a fight depends on.

use smallvec::{SmallVec, smallvec};

use super::join::{Link, Slot};
use super::roster::Roster;
use super::spec::Focus;
use crate::rules::Aid;
use crate::rules::{Count, WidePoint};

/// Scenes are copied by the million, and those of a fight that can be solved have few creatures.
type Few<T> = SmallVec<[T; 8]>;

/// What comes once nobody is acting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Next {
    Round,
    /// The turn at this place in the order.
    Turn(u8),
    /// What waited for the end of that turn.
    After(u8),
}

/// A creature on its way through its round_graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Acting {
    pub creature: usize,
    pub node: usize,
    /// The target that was drawn, for a random focus.
    pub drawn: Option<u8>,
}

/// What must be rolled before anyone goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pending {
    /// Damage if there is no `aid`, by one of the roster's tables.
    Amount {
        aid: Option<Aid>,
        table: usize,
        creature: usize,
    },
    Concentration {
        creature: usize,
        dc: u32,
    },
}

/// A position but for the hit points, which many positions share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub order: Few<u8>,
    pub next: Next,
    pub acting: Option<Acting>,
    /// The next one last.
    pub pending: SmallVec<[Pending; 2]>,
    /// By slot. While a creature acts, its own are in the position's point.
    pub counts: Few<Count>,
    /// By creature, the start of its round_graph that it goes on from.
    pub starts: Few<u32>,
    pub temporary_hp: Few<u32>,
    /// A bit for each creature that has been out.
    pub dropped: u64,
}

#[derive(Clone)]
pub(super) struct Position {
    pub context: Context,
    pub hp: Few<u32>,
    /// All that the acting creature knows.
    pub point: WidePoint,
}

impl Position {
    pub fn first(roster: &Roster, order: Vec<u8>) -> Self {
        let context = Context {
            order: order.into(),
            next: Next::Round,
            acting: None,
            pending: SmallVec::new(),
            counts: roster.slots.iter().map(Slot::at_start).collect(),
            starts: smallvec![0; roster.creatures.len()],
            temporary_hp: smallvec![0; roster.creatures.len()],
            dropped: 0,
        };
        Self {
            context,
            hp: roster
                .creatures
                .iter()
                .map(|creature| creature.hp)
                .collect(),
            point: 0,
        }
    }

    /// The targets of a creature that stand.
    pub fn standing<'a>(
        &'a self,
        roster: &'a Roster,
        creature: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let foes = &roster.creatures[creature].member.foes;
        (0..foes.len()).filter(|&target| self.hp[foes[target]] > 0)
    }

    fn allies(&self, roster: &Roster, creature: usize) -> impl Iterator<Item = usize> + use<> {
        let side = match roster.party_size() {
            size if creature < size => 0..size,
            size => size..roster.creatures.len(),
        };
        side.filter(move |&other| other != creature)
    }

    fn aim(&self, roster: &Roster, acting: Acting) -> usize {
        let (creature, mut standing) = (
            &roster.creatures[acting.creature],
            self.standing(roster, acting.creature),
        );
        let aim = match creature.focus {
            Focus::Listed => standing.next(),
            Focus::Weakest => standing.min_by_key(|&target| self.hp[creature.member.foes[target]]),
            Focus::Random => acting.drawn.map(usize::from),
        };
        aim.unwrap_or(0)
    }

    /// Makes the point say what the rest of the position does.
    pub fn load(&mut self, roster: &Roster) {
        let Some(acting) = self.context.acting else {
            return;
        };
        let (creature, counts) = (&roster.creatures[acting.creature], &self.context.counts);
        let mut point = 0;
        for (counter, link) in &creature.axes {
            let count = match *link {
                Link::Slot(slot) => counts[slot],
                Link::Any(ref slots) => {
                    Count::of(slots.iter().any(|&slot| counts[slot].value > 0).into())
                }
                Link::Hp(foe) => Count::of(self.hp[foe]),
                Link::Allies(own) => Count::of(
                    self.allies(roster, own)
                        .filter(|&ally| self.hp[ally] > 0)
                        .count() as u32,
                ),
                Link::Foes(own) => Count::of(self.standing(roster, own).count() as u32),
                Link::Aim => Count::of(self.aim(roster, acting) as u32),
            };
            point = creature.round_graph.axes.with_count(point, *counter, count);
        }
        self.point = point;
    }

    /// Makes the counts say what the point does.
    pub fn store(&mut self, roster: &Roster) {
        let Some(acting) = self.context.acting else {
            return;
        };
        let creature = &roster.creatures[acting.creature];
        for (counter, link) in &creature.axes {
            if let (&Link::Slot(slot), Some(count)) =
                (link, creature.round_graph.axes.count(self.point, *counter))
            {
                self.context.counts[slot] = count;
            }
        }
    }

    pub fn reset(&mut self, roster: &Roster, slots: &[usize]) {
        for &slot in slots {
            self.context.counts[slot] = roster.slots[slot].at_start();
        }
    }

    pub fn is_any_raised(&self, roster: &Roster, slots: &[usize]) -> bool {
        slots
            .iter()
            .any(|&slot| self.context.counts[slot].value > roster.slots[slot].counter.start)
    }

    /// Whom some aid of the acting creature goes to, and whether they need it.
    pub fn patient(&self, roster: &Roster, healer: usize, aid: Aid) -> (usize, bool) {
        let fallen = self
            .allies(roster, healer)
            .find(|&ally| aid == Aid::HealAlly && self.hp[ally] == 0);
        let is_hurt = 2 * u64::from(self.hp[healer]) < u64::from(roster.creatures[healer].hp);
        let is_covered = aid == Aid::Temporary && self.context.temporary_hp[healer] > 0;
        fallen.map_or((healer, is_hurt && !is_covered), |ally| (ally, true))
    }
}
