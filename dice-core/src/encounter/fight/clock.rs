//! Time: rounds, turns, and what starts and ends with them.

use super::state::Fight;
use crate::encounter::keys::Side;
use crate::encounter::layout::{Own, ROUNDS, STALEMATE, WIN};
use crate::encounter::position::{Beat, Ids, Life, Occasion, Position};
use crate::encounter::roster::Id;
use crate::encounter::story::TurnStory;
use crate::rules::{AppliesTo, Bar, Expiry, State, Window};
use crate::{Rank, Result};

/// A simulated fight that is undecided after so many rounds is a stalemate.
const MOST_ROUNDS: i64 = 1000;
/// No more creatures than this stand close enough to one foe for their auras to reach it.
const MOST_AURAS: usize = 4;

/// So many melee foes can one creature in front hold.
const HELD_BY_EACH: usize = 2;

impl Fight<'_> {
    pub fn is_over(&self) -> bool {
        self.field.position.beat == Beat::Over
    }

    /// Takes up a position, with nothing counted yet.
    pub fn load(&mut self, position: &Position, hp: &[u32]) {
        self.field.load(position, hp);
        self.counts.fill(0);
        (self.steps, self.turn_steps) = (0, 0);
    }

    /// Rolls initiative and plays to the end. Gives the number of steps that took.
    pub fn play_from(&mut self, start: &Position, hp: &[u32]) -> Result<u64> {
        self.dice.forget_if_large();
        self.load(start, hp);
        self.field.position.order = self.roster.roll_order(&mut self.luck);
        while !self.is_over() {
            if let Some(mut act) = self.field.position.act.take() {
                while !self.is_decided() && !self.step(&mut act)? {}
                self.spare = Some(act);
            } else if self.field.position.beat == Beat::RoundStart
                && self.counts[ROUNDS] == MOST_ROUNDS
            {
                self.end(Some(STALEMATE));
            } else {
                self.advance()?;
            }
        }
        Ok(self.steps + u64::from(self.turn_steps))
    }

    /// Takes one small step, after which the position says all there is to know.
    pub fn advance(&mut self) -> Result<()> {
        if self.is_decided() {
            self.decide();
        } else if let Some(mut act) = self.field.position.act.take() {
            let is_done = self.step(&mut act)?;
            self.field.position.act = (!is_done).then_some(act);
        } else {
            match self.field.position.beat {
                Beat::RoundStart => self.start_round(),
                Beat::TurnStart => self.start_turn()?,
                Beat::TurnEnd => self.end_turn()?,
                Beat::AfterTurn(next) => self.answer_turn(next)?,
                Beat::Over => {}
            }
        }
        Ok(())
    }

    fn is_decided(&self) -> bool {
        let position = &self.field.position;
        let is_down = |side| position.line(side).standing == 0;
        (is_down(Side::Party) && position.round > 0)
            || (is_down(Side::Enemies) && position.round >= self.roster.last_arrival)
    }

    fn decide(&mut self) {
        let is_won = self.field.position.line(Side::Party).standing > 0;
        // Nobody is left to help the losers.
        for id in self
            .roster
            .of_side(if is_won { Side::Enemies } else { Side::Party })
        {
            self.record_death(id);
        }
        self.end(is_won.then_some(WIN));
    }

    fn end(&mut self, figure: Option<usize>) {
        figure
            .into_iter()
            .for_each(|figure| self.counts[figure] += 1);
        for id in 0..self.roster.members.len() {
            self.count(id, Own::HpLeft, self.field.hp.of(id));
        }
        (self.field.position.beat, self.field.position.act) = (Beat::Over, None);
    }

    fn start_round(&mut self) {
        let (roster, position) = (self.roster, &mut self.field.position);
        if roster.last_round == Some(position.round) {
            return self.end(Some(STALEMATE));
        }
        self.counts[ROUNDS] += 1;
        (position.place, position.beat) = (0, Beat::TurnStart);
        if position.round < roster.last_round.unwrap_or(roster.last_arrival) {
            position.round += 1;
            let round = position.round;
            for id in (0..roster.members.len())
                .filter(|&id| round <= roster.last_arrival && roster.members[id].arrives == round)
            {
                self.arrive(id);
            }
        }
    }

    fn whose_turn(&self) -> Id {
        self.field.position.order[self.field.position.place]
    }

    fn next_turn(&mut self) {
        let position = &mut self.field.position;
        (position.place, position.beat) = (position.place + 1, Beat::TurnStart);
        // Much of a horde is dead, and has left nothing on others.
        let is_gone = |&id: &Id| {
            position.fighters[id].life == Life::Dead && position.fighters[id].bearers.is_empty()
        };
        while position.order.get(position.place).is_some_and(is_gone) {
            position.place += 1;
        }
        if position.place == position.order.len() {
            (position.place, position.beat) = (0, Beat::RoundStart);
            position.lines.iter_mut().for_each(|line| line.engaged = 0);
        }
    }

    fn start_turn(&mut self) -> Result<()> {
        let id = self.whose_turn();
        self.steps += std::mem::take(&mut self.turn_steps) as u64 + 1;
        self.tick_marks_of(id, false);
        if matches!(self.field.fighter(id).life, Life::Absent | Life::Dead) {
            // What it left on others runs out at the time of its turn all the same.
            self.tick_marks_of(id, true);
            self.next_turn();
            return Ok(());
        }
        if let Some(story) = &mut self.story {
            let (round, hp) = (self.counts[ROUNDS] as u32, self.field.hp.of(id));
            story.turns.push(TurnStory {
                round,
                creature: self.roster.members[id].name.clone(),
                hp,
                events: Vec::new(),
            });
        }
        self.field.position.beat = Beat::TurnEnd;
        self.end_own_counters(id, false);
        self.tick_marks_on(id, Expiry::StartOfBearersTurn);
        self.let_marks_act(id, Window::FoeTurnStart)?;
        self.let_auras_act(id)?;
        self.make_death_save(id)?;

        let life = self.field.fighter(id).life;
        if life == Life::Up || (life == Life::Stable && self.roster.side(id) == Side::Enemies) {
            self.stand_up(id);
            self.meet_the_front(id);
            let mut act = self.free_act(id, State::of_turn());
            if self.run_errand(id)? {
                act.used.insert(Bar::Actions);
            }
            self.field.position.act = Some(act);
        }
        Ok(())
    }

    /// Those who come first in the round are held, and the rest go round.
    fn meet_the_front(&mut self, id: Id) {
        let (stats, side) = (&self.field.kind(id).stats, self.roster.side(id));
        let room = HELD_BY_EACH * self.field.position.line(side.other()).front.len();
        let has_a_back = self.field.position.line(side.other()).targets.len() > room / HELD_BY_EACH;
        let engaged = &mut self.field.position.lines[side as usize].engaged;
        let is_held = !stats.flies && (*engaged < room || !has_a_back);
        *engaged += usize::from(is_held && has_a_back && stats.rank == Rank::Front);
        self.field.position.fighters[id].is_held = is_held;
    }

    fn let_auras_act(&mut self, id: Id) -> Result<()> {
        let owners = &self.roster.watchers[self.roster.side(id).other() as usize].of_turn_starts;
        let near: Ids = owners
            .iter()
            .copied()
            .filter(|&owner| self.field.is_target(owner))
            .take(MOST_AURAS)
            .collect();
        for owner in near {
            if self.field.is_target(id) {
                self.reply(
                    owner,
                    Occasion::Reply,
                    Some(id),
                    Window::FoeTurnStart,
                    AppliesTo::OwnAttacks,
                )?;
            }
        }
        Ok(())
    }

    fn end_turn(&mut self) -> Result<()> {
        let id = self.whose_turn();
        self.field.position.beat = Beat::AfterTurn(0);
        if self.field.fighter(id).life == Life::Stable && self.roster.side(id) == Side::Enemies {
            self.die(id)?;
        }
        self.let_marks_act(id, Window::OffTurn)?;
        self.tick_marks_on(id, Expiry::EndOfBearersTurn);
        self.tick_marks_of(id, true);
        let kind = self.field.kind(id);
        let waiting = &mut self.field.position.lines[kind.side as usize].waiting;
        if kind.has_rules(AppliesTo::OwnAttacks, Window::OffTurn) && !waiting.contains(&id) {
            waiting.insert(0, id);
        }
        Ok(())
    }

    /// Opens the next thing that a foe does after this turn, if any is left.
    fn answer_turn(&mut self, next: usize) -> Result<()> {
        let foes = self.roster.side(self.whose_turn()).other() as usize;
        let (actor, window) = if let Some(actor) = self.field.position.lines[foes].waiting.pop() {
            (actor, Window::OffTurn)
        } else if let Some(&actor) = self.roster.watchers[foes].of_turn_ends.get(next) {
            self.field.position.beat = Beat::AfterTurn(next + 1);
            (actor, Window::AfterFoeTurn)
        } else {
            self.next_turn();
            return Ok(());
        };
        let is_able =
            window == Window::OffTurn || !self.field.fighter(actor).conditions.incapacitate();
        if is_able
            && self.field.is_target(actor)
            && self.could_act(actor, AppliesTo::OwnAttacks, window, None)
        {
            let mut act = self.free_act(actor, State::aside());
            act.trail
                .state
                .push_window(window, Some(AppliesTo::OwnAttacks));
            self.field.position.act = Some(act);
        }
        Ok(())
    }
}
