//! What the interpreter reports: the trail that a state has left, and why it stopped.

use std::ops::RangeInclusive;

use super::axes::Op;
use super::state::State;
use crate::Outcome;
use crate::attack::Blow;
use crate::rules::Window;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Event {
    /// So much of a counter was paid.
    Spent(usize, u32),
    /// A rule was used, whatever came of it.
    Used(usize),
    /// A rule's effects happened.
    Fired(usize),
    /// An attack's outcome became final, and whether by degrees of success.
    Judged(usize, Outcome, bool),
    /// Something was done to a counter that the driver [keeps](crate::rules::Counter::is_reported).
    Changed(usize),
}

/// What happens between one fork and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Changes {
    /// The hit points that the target must have left for this way to be taken.
    pub needs_hp: Option<RangeInclusive<u32>>,
    /// What is asked of the axes and done to them.
    pub ops: Vec<Op>,
    pub events: Vec<Event>,
    /// A place in the driver's damages.
    pub damage: Option<usize>,
    /// With damage, a place in the driver's origins.
    pub origin: usize,
}

/// Where some damage comes from: the attack if there is one, and the blow before any die was seen.
pub(crate) type Origin = (Option<usize>, Blow);

/// A state on its way from one fork to the next.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Trail {
    pub state: State,
    pub changes: Changes,
}

impl Trail {
    /// Starts from a new state, but keeps the room of its lists, which saves allocating.
    #[inline]
    pub fn begin_again(&mut self, state: State) {
        fn emptied<T>(list: &mut Vec<T>) -> Vec<T> {
            list.clear();
            std::mem::take(list)
        }
        self.state = State {
            agenda: emptied(&mut self.state.agenda),
            granted: emptied(&mut self.state.granted),
            queue: emptied(&mut self.state.queue),
            ..state
        };
        self.changes = Changes {
            events: emptied(&mut self.changes.events),
            ..Changes::default()
        };
    }
}

impl From<State> for Trail {
    fn from(state: State) -> Self {
        Self {
            state,
            changes: Changes::default(),
        }
    }
}

/// Why a state cannot move on until its driver has answered.
///
/// It holds no more than a number. Copying a larger one took a tenth of a simulation's time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pause {
    /// Whom the [volley](State::volley) reaches next, if anyone.
    Aim,
    /// Whom to attack from here on.
    Seek,
    DrawMode,
    /// The rules of other creatures may act on the check, in this window.
    Others(Window),
    /// The dice of the check are to be rolled, for a rule to see.
    ShowRoll,
    /// They are to be rolled, and only the outcome matters.
    Judge,
    /// Which damage dice to roll again.
    PickDice,
    Deal,
    /// A spell is being cast by this rule, and others may stop it.
    Cast(usize),
    /// A rule that may or may not happen.
    Fire(usize),
    /// A rule that needs no choice, if the axes and the hit points allow.
    Test(usize),
    /// An attack that is granted if the axes can pay for it.
    Opportunity,
    /// Which optional rule to use, if any.
    Offer,
    /// A rule that the target may use.
    Defence(usize),
    /// A rule does something beyond its owner's counters and blows.
    Outward,
    /// The creature's own turn is over. What follows is its part in the target's.
    TurnOver,
    /// The state is the start of the next round, or it has done all that it was opened for.
    Done,
}

/// What came of one step.
pub(crate) enum Step {
    Moved,
    Paused(Pause),
}
