//! [`Position`]: all that the rest of a fight can depend on, but for hit points.

use std::cell::Cell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::keys::Side;
use super::roster::{Id, Roster};
use crate::data::Flags;
use crate::rules::{Bar, Condition, Count, State, Trail};

pub(super) type Ids = SmallVec<[Id; 6]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Life {
    /// Its wave is yet to come.
    Absent,
    Up,
    /// In Pathfinder, `failures` is its dying value.
    Dying {
        successes: u8,
        failures: u8,
    },
    /// At 0 hit points, and in no danger.
    Stable,
    Dead,
}

/// A counter of one creature's that is on another, or on itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub source: Id,
    pub counter: usize,
    pub count: Count,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Fighter {
    pub life: Life,
    pub counters: Vec<Count>,
    /// Those that it bears, by source and counter.
    pub marks: Vec<Mark>,
    /// Those who may bear one of its own, ascending.
    pub bearers: Ids,
    /// These two follow from its marks and its life.
    pub conditions: Flags<Condition>,
    pub barred: Flags<Bar>,
    pub temporary_hp: u32,
    /// What has been taken off its greatest hit points.
    pub drained: u32,
    /// The spell that it last concentrated on.
    pub spell: Option<usize>,
    /// Pathfinder's condition of that name.
    pub wounded: u8,
    pub has_dropped: bool,
    /// Whether it lies where it fell, or slept. A mark can make it prone too.
    pub is_prone: bool,
    /// Whether an ally could wake it.
    pub is_asleep: bool,
    /// Whether the foes' front rank keeps its melee attacks from their back.
    pub is_held: bool,
}

/// What a side looks like to its foes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Line {
    /// How many have hit points.
    pub standing: usize,
    /// How many of those can act.
    pub able: usize,
    /// Those of them who can be attacked, ascending, and those of these in front.
    pub targets: Vec<Id>,
    pub front: Vec<Id>,
    /// How many of it have gone up against the foes' front this round.
    pub engaged: usize,
    /// Those whose once-a-round rules follow the next foe's turn.
    pub waiting: Ids,
    /// How many of it an ally could wake.
    pub asleep: usize,
}

/// What comes next, once nobody is in the midst of something.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Beat {
    RoundStart,
    TurnStart,
    TurnEnd,
    /// The foes' answers to a turn, from the legendary creature at this place on.
    AfterTurn(usize),
    Over,
}

/// Damage that a creature is taking.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Wound {
    pub amount: u32,
    pub is_crit: bool,
    pub types: SmallVec<[Box<str>; 1]>,
}

/// Why a creature's rules are running.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Occasion {
    /// Its own turn, or a legendary action or the like. It picks its targets.
    #[default]
    Free,
    /// It answers one creature.
    Reply,
    /// Its marks act on their bearer.
    Bearing,
    /// Another's attack or save is lent to it. That is a save against `rule`, if there is one.
    Guest {
        lender: Id,
        victim: Id,
        rule: Option<usize>,
        threatens: Flags<Condition>,
        is_own_save: bool,
    },
    Wounded(Rc<Wound>),
    /// Its target is casting this rule's spell, at this creature.
    Spell {
        rule: usize,
        at: Option<Id>,
    },
}

/// One creature in the midst of something.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Act {
    pub actor: Id,
    pub occasion: Occasion,
    /// Whom its rules speak of.
    pub target: Option<Id>,
    /// Whom it goes for this turn, and whom the present action is aimed at.
    pub focus: Option<Id>,
    pub aimed: Option<Id>,
    /// The rest of an area, the next one last.
    pub pending: Ids,
    /// What others take off the damage of the attack under way.
    pub absorbed: u32,
    pub has_attacked: bool,
    /// The parts of the turn that went to something other than its rules.
    pub used: Flags<Bar>,
    /// Whether it is only a save of the actor's own, such as one to keep concentration.
    pub is_own_save: bool,
    /// Whether it has done what it was asked for: stayed up, or stopped a spell.
    pub has_prevailed: bool,
    pub trail: Trail,
}

impl Act {
    /// Whether it picks its own targets.
    pub fn is_free(&self) -> bool {
        matches!(self.occasion, Occasion::Free)
    }

    /// Becomes another creature's act, in the room that it has.
    pub fn begin_again(&mut self, actor: Id, state: State) {
        (self.actor, self.occasion) = (actor, Occasion::Free);
        (self.target, self.focus, self.aimed) = (None, None, None);
        self.pending.clear();
        (self.absorbed, self.used) = (0, Flags::EMPTY);
        (self.has_attacked, self.is_own_save, self.has_prevailed) = (false, false, false);
        self.trail.begin_again(state);
    }
    pub fn new(actor: Id, occasion: Occasion, target: Option<Id>, state: State) -> Self {
        Self {
            actor,
            occasion,
            target,
            focus: target,
            aimed: target,
            pending: Ids::new(),
            absorbed: 0,
            has_attacked: false,
            used: Flags::EMPTY,
            is_own_save: false,
            has_prevailed: false,
            trail: state.into(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub fighters: Vec<Fighter>,
    pub lines: [Line; 2],
    pub order: Vec<Id>,
    /// It stops counting once no wave and no limit depends on it.
    pub round: u32,
    /// Whose turn it is, as a place in the order.
    pub place: usize,
    pub beat: Beat,
    pub act: Option<Box<Act>>,
    pub has_anyone_dropped: bool,
    pub has_anyone_died: bool,
}

impl Position {
    /// Before anyone has arrived.
    pub fn new(roster: &Roster) -> Self {
        let fighter = |id| Fighter {
            life: Life::Absent,
            counters: roster.kind(id).fresh_counters(),
            marks: Vec::new(),
            bearers: Ids::new(),
            conditions: Flags::EMPTY,
            barred: Flags::EMPTY,
            temporary_hp: 0,
            drained: 0,
            spell: None,
            wounded: 0,
            has_dropped: false,
            is_prone: false,
            is_asleep: false,
            is_held: !roster.kind(id).stats.flies,
        };
        Self {
            fighters: (0..roster.members.len()).map(fighter).collect(),
            lines: Default::default(),
            order: Vec::new(),
            round: 0,
            place: 0,
            beat: Beat::RoundStart,
            act: None,
            has_anyone_dropped: false,
            has_anyone_died: false,
        }
    }

    pub fn line(&self, side: Side) -> &Line {
        &self.lines[side as usize]
    }
}

/// Everyone's hit points. It notes whose are looked at, so that an exact solution can tell which
/// positions a step treats alike.
#[derive(Clone)]
pub(super) struct HitPoints {
    values: Vec<u32>,
    /// A bit for each creature. Past 64 they wrap round, and such a fight is never solved.
    touched: Cell<u64>,
}

impl HitPoints {
    pub fn new(values: Vec<u32>) -> Self {
        Self {
            values,
            touched: Cell::new(0),
        }
    }

    pub fn load(&mut self, values: &[u32]) {
        self.values.copy_from_slice(values);
        self.touched.set(0);
    }

    pub fn of(&self, id: Id) -> u32 {
        self.touched.set(self.touched.get() | 1 << (id % 64));
        self.values[id]
    }

    pub fn set(&mut self, id: Id, value: u32) {
        self.of(id);
        self.values[id] = value;
    }

    pub fn touch_all(&self) {
        self.touched.set(u64::MAX);
    }

    /// Whose have been looked at since this was last asked.
    pub fn take_touched(&mut self) -> u64 {
        self.touched.take()
    }

    /// Without noting it.
    pub fn peek(&self) -> &[u32] {
        &self.values
    }
}
