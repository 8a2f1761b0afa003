//! [`Fight`]: a position, with the dice and the tactics that move it on.

use crate::Mode;
use crate::encounter::dice::Dice;
use crate::encounter::field::Field;
use crate::encounter::layout::Own;
use crate::encounter::luck::Luck;
use crate::encounter::position::{Act, Occasion};
use crate::encounter::roster::{Id, Roster};
use crate::encounter::story::Story;
use crate::encounter::tactics::Playbook;
use crate::limits::Meter;
use crate::rules::State;

pub(in crate::encounter) struct Fight<'a> {
    pub roster: &'a Roster,
    pub field: Field<'a>,
    pub luck: Luck,
    pub dice: Dice<'a>,
    /// The figures so far.
    pub counts: Vec<i64>,
    /// The one whose choices are left to a script, and not to tactics.
    pub hero: Option<Id>,
    pub story: Option<Story>,
    /// For the story: the last d20 with its bonus and its mode, and what a save of one's own is for.
    pub(super) last_roll: (u8, i64, Mode),
    pub(super) purpose: &'static str,
    /// How many replies lie within one another.
    pub(super) depth: u32,
    /// The steps of this turn, and of all before it.
    pub(super) turn_steps: u32,
    pub steps: u64,
    /// The last act that ended, whose room the next one takes over.
    pub(super) spare: Option<Box<Act>>,
}

impl<'a> Fight<'a> {
    pub fn new(
        roster: &'a Roster,
        playbook: &'a Playbook,
        luck: Luck,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            roster,
            field: Field::new(roster, playbook),
            luck,
            dice: Dice::new(roster, meter),
            counts: vec![0; roster.layout.len],
            hero: None,
            story: None,
            last_roll: (0, 0, Mode::Normal),
            purpose: "",
            depth: 0,
            turn_steps: 0,
            steps: 0,
            spare: None,
        }
    }

    /// An act in which a creature picks its own targets.
    #[inline]
    pub(super) fn free_act(&mut self, actor: Id, state: State) -> Box<Act> {
        match self.spare.take() {
            Some(mut act) => {
                act.begin_again(actor, state);
                act
            }
            None => Box::new(Act::new(actor, Occasion::Free, None, state)),
        }
    }

    pub(super) fn count(&mut self, id: Id, figure: Own, amount: u32) {
        self.counts[self.roster.layout.of(id, figure)] += i64::from(amount);
    }

    /// Adds to the story, if one is being told.
    pub(super) fn tell(&mut self, event: impl FnOnce(&Self) -> String) {
        if self.story.is_some() {
            self.write_down(event);
        }
    }

    /// Kept apart, so that a simulation's code stays small.
    #[cold]
    #[inline(never)]
    fn write_down(&mut self, event: impl FnOnce(&Self) -> String) {
        let event = event(self);
        if let Some(story) = &mut self.story {
            story.tell(event);
        }
    }

    pub(super) fn name(&self, id: Id) -> &'a str {
        &self.roster.members[id].name
    }
}
