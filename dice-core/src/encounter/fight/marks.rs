//! Marks and concentration: what lasts on a creature, and how it ends.

use smallvec::SmallVec;

use super::state::Fight;
use crate::Result;
use crate::data::Flags;
use crate::encounter::field::Errand;
use crate::encounter::position::{Beat, Ids, Life, Mark, Occasion};
use crate::encounter::roster::Id;
use crate::encounter::tactics::Tactician;
use crate::rules::{AppliesTo, Bar, Condition, Count, Counter, Expiry, OnDamage, Window};

const DEADLY_EXHAUSTION: u32 = 6;

impl Fight<'_> {
    /// Takes note of a change to a counter that is a mark, or a part of a spell.
    pub(super) fn keep(&mut self, source: Id, bearer: Option<Id>, index: usize, mut count: Count) {
        let counter = self.roster.kind(source).counter(index);
        let is_up = count.value != counter.start;
        if is_up && counter.spell.is_some() && self.field.fighter(source).spell != counter.spell {
            self.end_concentration(source, counter.spell);
        }
        let Some(bearer) = bearer.filter(|_| counter.is_mark) else {
            return;
        };
        let is_immune = counter
            .needs
            .is_some_and(|needs| self.roster.kind(bearer).stats.condition_immune.has(needs));
        let needs_source = counter.concentration || counter.is_sustained;
        let is_orphan = needs_source && self.field.fighter(source).conditions.incapacitate();
        if !is_up || is_immune || is_orphan || self.field.fighter(bearer).life == Life::Dead {
            return self.end_marks(bearer, |mark, _| {
                (mark.source, mark.counter) == (source, index)
            });
        }
        if let Some(Expiry::StartOfBearersTurn | Expiry::EndOfBearersTurn) = counter.expires {
            let position = &self.field.position;
            let is_in_its_turn = position.order[position.place] == bearer
                && !matches!(position.beat, Beat::AfterTurn(_));
            count.timer =
                1 + u16::from(is_in_its_turn && counter.expires == Some(Expiry::EndOfBearersTurn));
        }
        let mark = Mark {
            source,
            counter: index,
            count,
        };
        let marks = &mut self.field.position.fighters[bearer].marks;
        match marks.binary_search_by_key(&(source, index), |mark| (mark.source, mark.counter)) {
            Ok(place) => marks[place] = mark,
            Err(place) => {
                marks.insert(place, mark);
                self.tell_of_mark(bearer, mark, true);
            }
        }
        let bearers = &mut self.field.position.fighters[source].bearers;
        if let Err(place) = bearers.binary_search(&bearer) {
            bearers.insert(place, bearer);
        }
        self.refresh(bearer);
        if self.field.level_of(bearer, Condition::Exhaustion) >= DEADLY_EXHAUSTION {
            self.record_death(bearer);
        }
    }

    /// Ends the marks on a creature that `ends` picks. It may change the others' counts.
    pub(super) fn end_marks(
        &mut self,
        bearer: Id,
        mut ends: impl FnMut(&mut Mark, &Counter) -> bool,
    ) {
        let roster = self.roster;
        let marks = &mut self.field.position.fighters[bearer].marks;
        let ended: SmallVec<[Mark; 2]> = marks
            .extract_if(.., |mark| {
                ends(mark, roster.kind(mark.source).counter(mark.counter))
            })
            .collect();
        for &mark in &ended {
            let fighter = &mut self.field.position.fighters[bearer];
            // Whoever was unconscious stays prone.
            fighter.is_prone |= roster
                .kind(mark.source)
                .counter(mark.counter)
                .conditions
                .has(Condition::Unconscious);
            if fighter
                .marks
                .iter()
                .all(|other| other.source != mark.source)
            {
                self.field.position.fighters[mark.source]
                    .bearers
                    .retain(|other| *other != bearer);
            }
            self.tell_of_mark(bearer, mark, false);
        }
        if !ended.is_empty() {
            self.refresh(bearer);
        }
    }

    /// Ends the marks of a creature that `ends` picks, on whomever they are.
    fn end_marks_of(&mut self, source: Id, mut ends: impl FnMut(&mut Mark, &Counter) -> bool) {
        if self.field.fighter(source).bearers.is_empty() {
            return;
        }
        for bearer in self.field.fighter(source).bearers.clone() {
            self.end_marks(bearer, |mark, counter| {
                mark.source == source && ends(mark, counter)
            });
            if self.field.fighter(bearer).life == Life::Dead {
                self.field.position.fighters[source]
                    .bearers
                    .retain(|other| *other != bearer);
            }
        }
    }

    /// Works out again what follows from a creature's marks and its life.
    pub(super) fn refresh(&mut self, id: Id) {
        let (kind, fighter) = (self.roster.kind(id), self.field.fighter(id));
        let (mut conditions, mut barred, mut is_asleep) = (Flags::EMPTY, Flags::EMPTY, false);
        for counter in fighter
            .marks
            .iter()
            .map(|mark| self.roster.kind(mark.source).counter(mark.counter))
        {
            conditions |= counter.conditions.without(kind.stats.condition_immune);
            barred |= counter.bars;
            is_asleep |= counter.can_wake;
        }
        if fighter.is_prone {
            conditions.insert(Condition::Prone);
        }
        if fighter.life != Life::Up {
            conditions |= Flags::of([Condition::Incapacitated, Condition::Unconscious]);
        }
        if conditions.incapacitate() {
            barred |= Flags::of([Bar::Actions, Bar::BonusActions, Bar::Reactions, Bar::Spells]);
        }
        let has_just_lost_hold = conditions.incapacitate() && !fighter.conditions.incapacitate();
        self.field.set_conditions(id, conditions, barred, is_asleep);
        if has_just_lost_hold {
            self.let_go(id, |counter| counter.concentration || counter.is_sustained);
            self.field.position.fighters[id].spell = None;
        }
    }

    /// Ends whatever a creature concentrates on, but for the spell that it goes on to.
    pub(super) fn end_concentration(&mut self, id: Id, next: Option<usize>) {
        if std::mem::replace(&mut self.field.position.fighters[id].spell, next).is_some() {
            self.let_go(id, |counter| counter.concentration && counter.spell != next);
        }
    }

    fn let_go(&mut self, id: Id, ends: impl Fn(&Counter) -> bool) {
        let kind = self.roster.kind(id);
        for &index in kind
            .fragile
            .iter()
            .filter(|&&index| ends(kind.counter(index)))
        {
            self.field.position.fighters[id].counters[index] = Count::at_start(kind.counter(index));
        }
        self.end_marks_of(id, |_, counter| ends(counter));
    }

    /// Counts down the marks that go by their source's turns, as one of those starts or ends.
    pub(super) fn tick_marks_of(&mut self, source: Id, is_own_turn_ending: bool) {
        self.end_marks_of(source, |mark, counter| {
            let goes_by_bearer = matches!(
                counter.expires,
                Some(Expiry::StartOfBearersTurn | Expiry::EndOfBearersTurn)
            );
            // Only standing up ends it.
            let lies = counter.conditions == Flags::of([Condition::Prone]);
            if !goes_by_bearer && !lies {
                mark.count.end_turn(counter, is_own_turn_ending);
            }
            mark.count.value == counter.start
        });
    }

    pub(super) fn tick_marks_on(&mut self, bearer: Id, moment: Expiry) {
        if !self.field.fighter(bearer).marks.is_empty() {
            self.end_marks(bearer, |mark, counter| {
                mark.count.timer -= u16::from(counter.expires == Some(moment));
                counter.expires == Some(moment) && mark.count.timer == 0
            });
        }
    }

    pub(super) fn stand_up(&mut self, id: Id) {
        let conditions = self.field.fighter(id).conditions;
        if conditions.has(Condition::Prone) && !conditions.pin() {
            self.end_marks(id, |_, counter| {
                counter.conditions == Flags::of([Condition::Prone])
            });
            if std::mem::take(&mut self.field.position.fighters[id].is_prone) {
                self.refresh(id);
            }
        }
    }

    /// Runs the rules that the marks on a creature have for a moment of its turn.
    pub(super) fn let_marks_act(&mut self, bearer: Id, window: Window) -> Result<()> {
        if self.field.fighter(bearer).marks.is_empty() {
            return Ok(());
        }
        let acts = |mark: &&Mark| {
            self.roster.kind(mark.source).bearer_windows[mark.counter][1].has(window)
        };
        let mut sources: Ids = self
            .field
            .fighter(bearer)
            .marks
            .iter()
            .filter(acts)
            .map(|mark| mark.source)
            .collect();
        sources.dedup();
        for source in sources {
            self.reply(
                source,
                Occasion::Bearing,
                Some(bearer),
                window,
                AppliesTo::AttacksOnBearer,
            )?;
        }
        Ok(())
    }

    /// What damage does to the marks on its victim.
    pub(super) fn shake_marks(&mut self, bearer: Id) -> Result<()> {
        if self.field.fighter(bearer).marks.is_empty() {
            return Ok(());
        }
        self.end_marks(bearer, |_, counter| {
            counter.on_damage == Some(OnDamage::Ends)
        });
        for shaken in SmallVec::<[Mark; 4]>::from_slice(&self.field.fighter(bearer).marks) {
            let counter = self.roster.kind(shaken.source).counter(shaken.counter);
            if let Some(release) = counter
                .save_ends
                .filter(|_| counter.on_damage == Some(OnDamage::Save))
                && self.is_released(bearer, release)?
            {
                self.end_marks(bearer, |mark, _| *mark == shaken);
            }
        }
        Ok(())
    }

    /// Lets a creature spend its action to escape, or to wake an ally. Says whether it does.
    pub(super) fn run_errand(&mut self, id: Id) -> Result<bool> {
        let errands = self.field.errands(id);
        if errands.is_empty() {
            return Ok(false);
        }
        let mut errand = Tactician::new(&self.field, id).best_errand(&errands);
        if self.hero == Some(id) {
            errand = self
                .luck
                .choose(errand, errands.into_iter().map(Some).chain([None]));
        }
        let Some(Errand { bearer, mark }) = errand else {
            return Ok(false);
        };
        let is_done = match self
            .roster
            .kind(mark.source)
            .counter(mark.counter)
            .escape
            .filter(|_| bearer == id)
        {
            Some(escape) => {
                let (bonus, has_disadvantage) = self.field.escape_check(id, escape);
                let first = self.luck.any(20);
                let face = 1 + if has_disadvantage {
                    first.min(self.luck.any(20))
                } else {
                    first
                } as i32;
                self.tell(|fight| {
                    format!(
                        "{} tries to escape: {face} {bonus:+} against DC {}.",
                        fight.name(id),
                        escape.dc
                    )
                });
                face + bonus >= escape.dc
            }
            None => {
                self.tell(|fight| {
                    format!("{} shakes {} awake.", fight.name(id), fight.name(bearer))
                });
                true
            }
        };
        if is_done {
            self.end_marks(bearer, |own, _| *own == mark);
            self.stand_up(id);
        }
        Ok(true)
    }
}
