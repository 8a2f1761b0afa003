//! Why a state has more than one way on, and those ways.

use std::rc::Rc;

use crate::attack::{AreaRolls, Matches, Sight};
use crate::rules::{State, Trail, Volley};
use crate::{Fraction, Outcome};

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

/// Most stops have been met before, so their ways are made only on demand.
pub(crate) enum Stop {
    DrawMode,
    ShowRoll,
    Judge(Judgements),
    ShowDice(Sight),
    PickDice,
    MatchDice(Matches),
    RollArea(AreaRolls),
    /// Whether the next target of an attack stands.
    Reach(Volley),
    Seek,
    Deal(Bands),
    Fire(usize),
    Test(usize),
    Opportunity,
    Offer,
    Defence(usize),
    RoundOver,
}

/// The ways on from a [`Stop`].
pub(crate) enum Fork {
    Chance(Vec<(Fraction, Trail)>),
    /// The fewest rules first, then in listed order.
    Choice(Vec<(Pick, Trail)>),
    /// The first trail whose needs are met.
    Test(Vec<Trail>),
    /// The target picks.
    Defence(Vec<Trail>),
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
