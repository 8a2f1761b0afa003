//! Drives the interpreter for one creature, and answers each of its pauses.

use std::mem::swap;

use smallvec::SmallVec;

use super::state::Fight;
use crate::Result;
use crate::data::Flags;
use crate::encounter::field::Scene;
use crate::encounter::keys::{Focus, Side};
use crate::encounter::layout::Own;
use crate::encounter::position::{Act, Life, Occasion};
use crate::encounter::roster::{Aim, Id};
use crate::encounter::tactics::{Pick, Tactician};
use crate::rules::{
    AppliesTo, Bar, Count, D20, Event, Fact, Interpreter, Pause, Period, State, Trail, Window,
    accepts, endless_loop,
};

/// Replies that lie deeper within one another than this are left out, as two auras could go on for ever.
const DEEPEST: u32 = 6;

/// A turn of so many steps is going round in a circle.
const LONGEST_TURN: u32 = 200_000;

type Offered = SmallVec<[usize; 16]>;

impl<'a> Fight<'a> {
    /// The interpreter for what needs neither counters nor facts.
    #[inline]
    pub(super) fn rules_of(&self, act: &Act) -> Interpreter<'a> {
        let kind = self.field.kind(act.actor);
        let attacker = match act.occasion {
            Occasion::Guest { lender, .. } => self.field.kind(lender),
            _ => kind,
        };
        Interpreter {
            model: &kind.model,
            attacker: &attacker.model,
            order: &kind.order,
            axes: &kind.axes,
            holds: &|_| true,
        }
    }

    /// Runs `work` with the actor's counters in the state, and its marks on the target among them.
    pub(super) fn with_rules<T>(
        &mut self,
        act: &mut Act,
        work: impl FnOnce(&Interpreter, &mut Trail) -> T,
    ) -> T {
        let (actor, rules) = (act.actor, self.rules_of(act));
        let scene = Scene {
            actor,
            target: act.target,
            occasion: &act.occasion,
            threatens: self.threatens(act),
        };
        let trail = &mut act.trail;
        swap(
            &mut trail.state.counters,
            &mut self.field.position.fighters[actor].counters,
        );
        let has_marks = !self.field.fighter(actor).bearers.is_empty();
        if has_marks {
            for mark in self.field.marks_in_play(&scene) {
                trail.state.counters[mark.counter] = mark.count;
            }
        }
        let holds = &|fact: &Fact| self.field.holds(&scene, fact);
        let result = work(&Interpreter { holds, ..rules }, trail);

        swap(
            &mut trail.state.counters,
            &mut self.field.position.fighters[actor].counters,
        );
        if has_marks || !trail.changes.events.is_empty() {
            self.take_note(&scene, &mut trail.changes.events);
        }
        result
    }

    /// Counts what a run of the rules spent, and moves its marks from the counters to their bearers.
    fn take_note(&mut self, scene: &Scene, events: &mut Vec<Event>) {
        let (actor, kind) = (scene.actor, self.field.kind(scene.actor));
        let mut changed = SmallVec::<[(usize, Count); 4]>::new();
        for &event in &*events {
            match event {
                Event::Changed(counter) => {
                    changed.push((counter, self.field.fighter(actor).counters[counter]))
                }
                Event::Spent(counter, amount) => {
                    if let Some(place) = kind.resource_of[counter] {
                        let spent = self.roster.layout.of(actor, Own::Spent);
                        self.counts[spent + place] += i64::from(amount);
                    }
                }
                Event::Fired(rule) => self.tell_of_forced_rule(actor, rule),
                Event::Used(_) | Event::Judged(..) => {}
            }
        }
        events.clear();
        if changed.is_empty() && self.field.fighter(actor).bearers.is_empty() {
            return;
        }
        let mut counters = std::mem::take(&mut self.field.position.fighters[actor].counters);
        let loaded = self.field.marks_in_play(scene).map(|mark| mark.counter);
        let marks = loaded.chain(changed.iter().map(|&(counter, _)| counter));
        for counter in marks.filter(|&counter| kind.counter(counter).is_mark) {
            counters[counter] = Count::at_start(kind.counter(counter));
        }
        self.field.position.fighters[actor].counters = counters;
        for (counter, count) in changed {
            self.keep(actor, self.field.bearer(scene, counter), counter, count);
        }
    }

    /// Ends a creature's own turn for its own counters, or else the time between two of its turns.
    pub(super) fn end_own_counters(&mut self, id: Id, is_own_turn: bool) {
        let (kind, counters) = (
            self.field.kind(id),
            &mut self.field.position.fighters[id].counters,
        );
        for &index in kind.order.timed() {
            counters[index].end_turn(kind.counter(index), is_own_turn);
        }
    }

    /// Whether a window is worth opening: some rule of it passes all that is quick to test.
    pub(super) fn could_act(
        &self,
        id: Id,
        role: AppliesTo,
        window: Window,
        d20: Option<&D20>,
    ) -> bool {
        let kind = self.field.kind(id);
        let suits = |index: usize, d20: &D20| {
            let rule = &kind.model.rules[index];
            accepts(&rule.guard.outcomes, d20.outcome)
                && rule.guard.suits_check(d20.judge.kind, d20.ability)
                && d20.applied & rule.unique == 0
        };
        kind.order
            .rules(role, window)
            .any(|rule| self.field.can_pay(id, rule) && d20.is_none_or(|d20| suits(rule, d20)))
    }

    /// Lets a creature do at once what it does in a window outside its turn. Says whether it prevailed.
    pub(super) fn reply(
        &mut self,
        actor: Id,
        occasion: Occasion,
        target: Option<Id>,
        window: Window,
        role: AppliesTo,
    ) -> Result<bool> {
        if !self.field.kind(actor).has_rules(role, window)
            || !self.could_act(actor, role, window, None)
        {
            return Ok(false);
        }
        let mut act = Act::new(actor, occasion, target, State::aside());
        act.trail.state.push_window(window, Some(role));
        self.finish(&mut act)?;
        Ok(act.has_prevailed)
    }

    /// Plays an act to its end, within whatever else is under way.
    pub(super) fn finish(&mut self, act: &mut Act) -> Result<()> {
        if self.depth < DEEPEST {
            self.depth += 1;
            while !self.step(act)? && !act.has_prevailed {}
            self.depth -= 1;
        }
        Ok(())
    }

    /// Runs an act to its next pause, and answers that. Says whether the act is over.
    pub(super) fn step(&mut self, act: &mut Act) -> Result<bool> {
        let kind = self.field.kind(act.actor);
        self.turn_steps += 1;
        if self.turn_steps > LONGEST_TURN {
            let free =
                (0..kind.model.rules.len()).filter(|&rule| kind.model.rules[rule].cost.is_empty());
            return Err(endless_loop(&kind.model, free));
        }
        if act.trail.state.d20().is_none() && !self.prepare(act) {
            return Ok(true);
        }
        let is_free = act.is_free();
        let state = &mut act.trail.state;
        state.barred = self.field.fighter(act.actor).barred | act.used;
        state.watched.insert(Window::BeforeRoll);
        if is_free {
            state.watched |= Flags::of([Window::TurnStart, Window::Action, Window::AfterFoeTurn]);
        }
        let may_be_countered = !self.roster.watchers[kind.side.other() as usize]
            .of_spells
            .is_empty();
        if may_be_countered || self.field.fighter(act.actor).spell.is_some() {
            state.watched.insert(Window::SpellCast);
        }

        match self.with_rules(act, |rules, trail| rules.run(trail))? {
            Pause::Aim => self.aim(act, act.trail.state.volley()),
            Pause::DrawMode => self.draw_mode(act),
            Pause::Others(window) => self.ask_others(act, window)?,
            Pause::ShowRoll => self.roll(act),
            Pause::Judge => self.judge(act),
            Pause::PickDice => self.pick_dice(act)?,
            Pause::Deal => self.deal(act)?,
            Pause::Cast(rule) => self.cast(act, rule)?,
            Pause::Fire(rule) => {
                let happens = self.luck.happens(&kind.model.rules[rule].chance);
                self.with_rules(act, |rules, trail| {
                    rules.settle_chance(trail, rule, happens)
                });
            }
            Pause::Offer => self.offer(act)?,
            Pause::Outward => {
                let deed = act.trail.state.take_deed();
                self.carry_out(act, deed)?
            }
            Pause::TurnOver => return Ok(true),
            Pause::Done => {
                if act.has_attacked {
                    self.with_rules(act, |rules, trail| {
                        rules.reset(&mut trail.state, Period::Turn)
                    });
                }
                return Ok(true);
            }
            Pause::Seek | Pause::Test(_) | Pause::Opportunity | Pause::Defence(_) => {
                unreachable!("these are about axes and stated targets, and a creature has neither")
            }
        }
        Ok(false)
    }

    /// Between two attacks, looks at what has become of the actor and its target. Says whether it goes on.
    fn prepare(&mut self, act: &mut Act) -> bool {
        if !act.is_free() {
            return true;
        }
        let fighter = self.field.fighter(act.actor);
        let is_lingering = fighter.life == Life::Stable && self.field.kind(act.actor).stats.lingers;
        if fighter.life != Life::Up && !is_lingering {
            if !act.trail.state.is_off_turn() {
                self.end_own_counters(act.actor, true);
            }
            return false;
        }
        if fighter.conditions.incapacitate() && !act.trail.state.is_off_turn() {
            act.trail.state.queue.clear();
        }
        if !act.focus.is_some_and(|focus| self.field.is_target(focus)) {
            act.focus = self.pick_focus(act.actor, None, None);
        }
        act.aimed = act
            .aimed
            .filter(|&aimed| self.field.is_target(aimed))
            .or(act.focus);
        act.target = act.aimed;
        true
    }

    fn draw_mode(&mut self, act: &mut Act) {
        let state = &mut act.trail.state;
        let mut modes =
            &self.field.kind(act.actor).model.attacks[state.attack().order.attack].modes[..];
        let mut left = crate::Fraction::ONE;
        while let [(share, _), rest @ ..] = modes
            && !self.luck.happens(&(share / &left))
        {
            (left, modes) = (left - share, rest);
        }
        state.draw(modes[0].1);
    }

    /// A choice between the creature's own attacks, where it also picks the target.
    fn pick_freely(&mut self, act: &Act) -> Option<Pick> {
        let (rules, state, actor, field) =
            (self.rules_of(act), &act.trail.state, act.actor, &self.field);
        let is_open = |&rule: &usize| field.can_pay(actor, rule) && rules.is_open(state, rule);
        let mut offered = Offered::new();
        for &rule in rules.optional(state) {
            if is_open(&rule) {
                offered.push(rule);
            }
        }
        match offered[..] {
            [] => None,
            _ if field.fighter(actor).conditions.incapacitate() => None,
            _ if self.hero == Some(actor) => self.let_the_hero_pick(act, &offered),
            _ => Pick::plain(field, actor, &offered, act.focus)
                .or_else(|| Tactician::new(field, actor).choose_freely(act, &offered)),
        }
    }

    /// Leaves the same choice to the script, with every option at every target.
    #[cold]
    fn let_the_hero_pick(&mut self, act: &Act, offered: &[usize]) -> Option<Pick> {
        let (actor, field) = (act.actor, &self.field);
        let usual = Tactician::new(field, actor).choose_freely(act, offered);
        let is_free_to_aim = self.roster.aims[Side::Party as usize] == Aim::By(Focus::Best);
        let foes = field.in_reach(actor, false);
        let others = foes
            .iter()
            .map(|&foe| Some(foe))
            .filter(|&foe| foe != act.focus);
        let mut picks = vec![None];
        for &rule in offered {
            let is_aimed = is_free_to_aim && field.playbook.is_aimed(self.roster, actor, rule);
            let targets = [act.focus].into_iter().chain(others.clone());
            let targets = targets.filter(|&target| field.can_aim(actor, rule, target));
            let targets = targets.take(if is_aimed { usize::MAX } else { 1 });
            picks.extend(targets.map(|target| Some(Pick { rule, target })));
        }
        self.luck.choose(usual, picks)
    }

    /// A choice in the midst of a check, or in answer to something.
    #[inline(never)]
    fn pick_in_answer(&mut self, act: &mut Act) -> Result<Option<Pick>> {
        let applying = |rules: &Interpreter, trail: &mut Trail| -> Offered {
            rules
                .optional(&trail.state)
                .iter()
                .copied()
                .filter(|&rule| rules.applies(&trail.state, rule))
                .collect()
        };
        let offered = self.with_rules(act, applying);
        let scene = Scene {
            actor: act.actor,
            target: act.target,
            occasion: &act.occasion,
            threatens: self.threatens(act),
        };
        let mut rule = Tactician::new(&self.field, act.actor).choose_in_answer(
            act,
            &scene,
            &offered,
            &mut self.dice,
        )?;
        if self.hero == Some(act.actor) {
            rule = self
                .luck
                .choose(rule, offered.into_iter().map(Some).chain([None]));
        }
        Ok(rule.map(|rule| Pick {
            rule,
            target: act.target,
        }))
    }

    fn offer(&mut self, act: &mut Act) -> Result<()> {
        if act.trail.state.window() == Window::DamageSeen && self.show_dice(act)? {
            return Ok(());
        }
        let is_free = act.is_free() && act.trail.state.d20().is_none();
        let pick = if is_free {
            self.pick_freely(act)
        } else {
            self.pick_in_answer(act)?
        };
        let Some(Pick { rule, target }) = pick else {
            act.trail.state.pass();
            return Ok(());
        };
        if is_free {
            (act.aimed, act.target) = (target, target);
        }
        self.tell_of_choice(act, rule);
        if self.field.kind(act.actor).concentrates[rule] {
            self.end_concentration(act.actor, None);
        }
        self.with_rules(act, |rules, trail| rules.take(trail, rule));
        Ok(())
    }

    /// Lets the foes try to stop a spell. A slot of 2024 is not spent on one that is stopped.
    fn cast(&mut self, act: &mut Act, rule: usize) -> Result<()> {
        let kind = self.field.kind(act.actor);
        // A spell that is cast by habit has not been through a choice.
        if kind.concentrates[rule] {
            self.end_concentration(act.actor, None);
        }
        for &foe in &self.roster.watchers[kind.side.other() as usize].of_spells {
            let occasion = Occasion::Spell {
                rule,
                at: act.target,
            };
            let is_able =
                self.field.is_target(foe) && !self.field.fighter(foe).barred.has(Bar::Reactions);
            if is_able
                && self.reply(
                    foe,
                    occasion,
                    Some(act.actor),
                    Window::SpellCast,
                    AppliesTo::OwnAttacks,
                )?
            {
                act.trail.state.agenda.pop();
                self.tell(|fight| {
                    format!(
                        "{}'s {} is countered.",
                        fight.name(act.actor),
                        kind.model.rules[rule].name
                    )
                });
                self.give_slot_back(act.actor, foe, rule);
                break;
            }
        }
        Ok(())
    }

    fn give_slot_back(&mut self, caster: Id, counterer: Id, rule: usize) {
        let kind = self.field.kind(caster);
        let is_slot = |&&(counter, _): &&(usize, u32)| kind.is_slot(counter);
        for &(counter, amount) in kind.model.rules[rule].cost.iter().filter(is_slot) {
            if !self.field.kind(counterer).is_of_2014 {
                self.field.position.fighters[caster].counters[counter].value += amount;
                let spent = self.roster.layout.of(caster, Own::Spent);
                kind.resource_of[counter]
                    .into_iter()
                    .for_each(|place| self.counts[spent + place] -= i64::from(amount));
            }
        }
    }
}
