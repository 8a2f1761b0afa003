//! What the machine reports: the trail that a state has left, and why it stopped.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::axes::Op;
use super::state::{State, Volley};
use crate::attack::{AreaRolls, Blow, Matches, Sight};
use crate::rules::Aid;
use crate::{Fraction, Outcome};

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
    /// Hit points were given, by the model's damage at this place.
    Aided(Aid, usize),
}

/// What an option of a choice does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pick {
    Rules(Vec<usize>),
    /// Rerolls these dice: the face shown, and the die's greatest face.
    Dice(Vec<(i64, i64)>),
}

impl Pick {
    pub fn rules(&self) -> &[usize] {
        match self {
            Self::Rules(rules) => rules,
            Self::Dice(_) => &[],
        }
    }
}

/// What happens between one fork and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Changes {
    /// The hit points that the target must have left for this way to be taken.
    pub needs_hp: Option<RangeInclusive<u32>>,
    /// What is asked of the axes and done to them.
    pub ops: Vec<Op>,
    pub events: Vec<Event>,
    /// A place in the machine's damages.
    pub damage: Option<usize>,
    /// With damage, a place in the machine's origins.
    pub origin: usize,
}

/// Where some damage comes from: the attack if there is one, and the blow before any die was seen.
pub(crate) type Origin = (Option<usize>, Blow);

/// A state on its way from one fork to the next.
#[derive(Clone)]
pub(crate) struct Trail {
    pub state: State,
    pub changes: Changes,
}

impl From<State> for Trail {
    fn from(state: State) -> Self {
        Self {
            state,
            changes: Changes::default(),
        }
    }
}

/// The chance of each outcome, with the natural face if some rule reads it.
pub(super) type Judgements = Rc<[(Fraction, Outcome, Option<u8>)]>;

/// The amounts of a blow that nothing tells apart.
#[derive(Clone)]
pub(crate) struct Band {
    pub chance: Fraction,
    /// The greatest threshold of a guard that they reach.
    pub at_least: u32,
    /// What they take from a counter of hit points.
    pub wound: u32,
    pub damage: Option<usize>,
}

/// Each band of a blow, with a place in the machine's origins and the target.
#[derive(Clone)]
pub(crate) struct Bands {
    pub origin: usize,
    pub target: usize,
    pub all: Rc<[Band]>,
}

/// Why a state cannot simply move on. Most have been met before, so the ways are made only on demand.
pub(crate) enum Pause {
    DrawMode,
    ShowRoll,
    Judge(Judgements),
    ShowDice(Sight),
    PickDice,
    MatchDice(Matches),
    RollArea(AreaRolls),
    /// Whether the next target of an attack stands.
    Reach(Volley),
    /// Whom to attack from here on.
    Seek,
    Deal(Bands),
    /// A rule that may or may not happen.
    Fire(usize),
    /// A rule that needs no choice, if the axes and the hit points allow.
    Test(usize),
    /// An attack that is granted if the axes can pay for it.
    Opportunity,
    Offer,
    /// A rule that the target may use.
    Defence(usize),
    /// The state is the start of the next round or, in an encounter, of the attacker's next part in one.
    RoundOver,
}

/// The ways on from a [`Pause`].
pub(crate) enum Fork {
    Chance(Vec<(Fraction, Trail)>),
    /// The fewest rules first, then in listed order.
    Choice(Vec<(Pick, Trail)>),
    /// The first trail whose needs are met.
    Test(Vec<Trail>),
    /// The target picks.
    Defence(Vec<Trail>),
}

/// What came of one step.
pub(super) enum Step {
    Moved,
    /// The state is as it was.
    Paused(Pause),
}

/// A way for each of `cases`. `follow` takes a trail down it, and gives its chance.
pub(super) fn chances<T>(
    state: &State,
    cases: &[T],
    follow: impl Fn(&mut Trail, &T) -> Fraction,
) -> Fork {
    let way = |case| {
        let mut trail = Trail::from(state.clone());
        (follow(&mut trail, case), trail)
    };
    Fork::Chance(cases.iter().map(way).collect())
}
