//! [`Scene`]: all that the rest of a fight depends on.

use smallvec::{SmallVec, smallvec};

use super::cast::Cast;
use super::join::{Link, Slot};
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

/// A creature on its way through its course.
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
    /// Damage if there is no `aid`, by one of the cast's tables.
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

/// A scene but for the hit points, which many scenes share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub order: Few<u8>,
    pub next: Next,
    pub acting: Option<Acting>,
    /// The next one last.
    pub pending: SmallVec<[Pending; 2]>,
    /// By slot. While a creature acts, its own are in the scene's point.
    pub counts: Few<Count>,
    /// By creature, the start of its course that it goes on from.
    pub starts: Few<u32>,
    pub temporary_hp: Few<u32>,
    /// A bit for each creature that has been out.
    pub dropped: u64,
}

#[derive(Clone)]
pub(super) struct Scene {
    pub context: Context,
    pub hp: Few<u32>,
    /// All that the acting creature knows.
    pub point: WidePoint,
}

impl Scene {
    pub fn first(cast: &Cast, order: Vec<u8>) -> Self {
        let context = Context {
            order: order.into(),
            next: Next::Round,
            acting: None,
            pending: SmallVec::new(),
            counts: cast.slots.iter().map(Slot::at_start).collect(),
            starts: smallvec![0; cast.creatures.len()],
            temporary_hp: smallvec![0; cast.creatures.len()],
            dropped: 0,
        };
        Self {
            context,
            hp: cast.creatures.iter().map(|creature| creature.hp).collect(),
            point: 0,
        }
    }

    /// The targets of a creature that stand.
    pub fn standing<'a>(
        &'a self,
        cast: &'a Cast,
        creature: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let foes = &cast.creatures[creature].member.foes;
        (0..foes.len()).filter(|&target| self.hp[foes[target]] > 0)
    }

    fn allies(&self, cast: &Cast, creature: usize) -> impl Iterator<Item = usize> + use<> {
        let side = match cast.party_size() {
            size if creature < size => 0..size,
            size => size..cast.creatures.len(),
        };
        side.filter(move |&other| other != creature)
    }

    fn aim(&self, cast: &Cast, acting: Acting) -> usize {
        let (creature, mut standing) = (
            &cast.creatures[acting.creature],
            self.standing(cast, acting.creature),
        );
        let aim = match creature.focus {
            Focus::Listed => standing.next(),
            Focus::Weakest => standing.min_by_key(|&target| self.hp[creature.member.foes[target]]),
            Focus::Random => acting.drawn.map(usize::from),
        };
        aim.unwrap_or(0)
    }

    /// Makes the point say what the rest of the scene does.
    pub fn load(&mut self, cast: &Cast) {
        let Some(acting) = self.context.acting else {
            return;
        };
        let (creature, counts) = (&cast.creatures[acting.creature], &self.context.counts);
        let mut point = 0;
        for (counter, link) in &creature.axes {
            let count = match *link {
                Link::Slot(slot) => counts[slot],
                Link::Any(ref slots) => {
                    Count::of(slots.iter().any(|&slot| counts[slot].value > 0).into())
                }
                Link::Hp(foe) => Count::of(self.hp[foe]),
                Link::Allies(own) => Count::of(
                    self.allies(cast, own)
                        .filter(|&ally| self.hp[ally] > 0)
                        .count() as u32,
                ),
                Link::Foes(own) => Count::of(self.standing(cast, own).count() as u32),
                Link::Aim => Count::of(self.aim(cast, acting) as u32),
            };
            point = creature.course.axes.with_count(point, *counter, count);
        }
        self.point = point;
    }

    /// Makes the counts say what the point does.
    pub fn store(&mut self, cast: &Cast) {
        let Some(acting) = self.context.acting else {
            return;
        };
        let creature = &cast.creatures[acting.creature];
        for (counter, link) in &creature.axes {
            if let (&Link::Slot(slot), Some(count)) =
                (link, creature.course.axes.count(self.point, *counter))
            {
                self.context.counts[slot] = count;
            }
        }
    }

    pub fn reset(&mut self, cast: &Cast, slots: &[usize]) {
        for &slot in slots {
            self.context.counts[slot] = cast.slots[slot].at_start();
        }
    }

    pub fn is_any_raised(&self, cast: &Cast, slots: &[usize]) -> bool {
        slots
            .iter()
            .any(|&slot| self.context.counts[slot].value > cast.slots[slot].counter.start)
    }

    /// Whom some aid of the acting creature goes to, and whether they need it.
    pub fn patient(&self, cast: &Cast, healer: usize, aid: Aid) -> (usize, bool) {
        let fallen = self
            .allies(cast, healer)
            .find(|&ally| aid == Aid::HealAlly && self.hp[ally] == 0);
        let is_hurt = 2 * u64::from(self.hp[healer]) < u64::from(cast.creatures[healer].hp);
        let is_covered = aid == Aid::Temporary && self.context.temporary_hp[healer] > 0;
        fallen.map_or((healer, is_hurt && !is_covered), |ally| (ally, true))
    }
}
