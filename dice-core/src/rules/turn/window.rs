//! A window: the rules that need no choice in listed order, then the choice among the others.
//!
//! In the game, optional rules are used one at a time and in any order. One option of a choice is a
//! run of them that ends either by passing, or with a rule that reveals something, after which the
//! rules not yet used are offered again.

use rustc_hash::FxHashSet;

use super::Machine;
use super::axes::{Op, normalised};
use super::fork::{Event, Fork, Pause, Pick, Step, Trail};
use super::order::{changes_roll, reads_roll};
use super::round::endless_loop;
use super::state::{OpenWindow, Phase, Stage, State, Task};
use crate::attack::insert_sorted;
use crate::error::quote;
use crate::limits::Limit;
use crate::rules::Window;
use crate::rules::{BlowEffect, Decider, Effect, Grant, Rule};
use crate::{Error, ErrorKind, Fraction, Result};

/// More granted attacks than this, waiting at once, can only come from a loop.
pub(super) const LONGEST_QUEUE: usize = 200;
/// The cursor of a batch in which nothing more is to be used.
const PASSED: usize = usize::MAX;

impl State {
    pub(super) fn push_window(&mut self, window: Window) {
        self.agenda.push(Task::Window(OpenWindow {
            window,
            is_late: false,
            cursor: 0,
            taken: Vec::new(),
        }));
    }
}

impl Machine<'_> {
    /// Opens a window, if it has any rule.
    pub(super) fn open(&self, state: &mut State, window: Window) {
        if self.order.all(window).next().is_some() {
            state.push_window(window);
        }
    }

    pub(super) fn step_window(&mut self, trail: &mut Trail) -> Result<Step> {
        let state = &mut trail.state;
        if matches!(state.agenda[..], [.., Task::Attack(Phase::Forgone), _]) {
            return self.close(state);
        }
        let &OpenWindow {
            window,
            is_late,
            cursor,
            ..
        } = state.open_window();
        if window == Window::RollSeen && state.d20().is_some_and(|d20| !d20.check.is_rolled()) {
            if self.rules_to_come(state).next().is_some() {
                return Ok(Step::Paused(Pause::ShowRoll));
            }
            return self.close(state);
        }
        let batch = self.order.batch(window, is_late);
        if let Some(&rule) = batch.automatic.get(cursor) {
            return Ok(self.try_automatic(trail, rule));
        }
        if cursor != PASSED && batch.optional.iter().any(|&rule| self.applies(state, rule)) {
            if window == Window::DamageSeen
                && let Some(sight) = self.unseen_dice(state)?
            {
                return Ok(Step::Paused(Pause::ShowDice(sight)));
            }
            return Ok(Step::Paused(Pause::Offer));
        }
        if is_late {
            return self.close(state);
        }
        if let Some(&rule) = batch
            .defensive
            .iter()
            .find(|&&rule| self.applies(state, rule))
        {
            return Ok(Step::Paused(Pause::Defence(rule)));
        }
        let open = state.open_window_mut();
        (open.is_late, open.cursor) = (true, 0);
        Ok(Step::Moved)
    }

    pub(super) fn defence(&self, state: &State, index: usize) -> Fork {
        let (mut passed, mut taken) = (Trail::from(state.clone()), Trail::from(state.clone()));
        insert_sorted(&mut passed.state.open_window_mut().taken, index);
        self.take(&mut taken, index);
        // The attacker has had its say, and the target's next rule is asked about.
        for trail in [&mut passed, &mut taken] {
            trail.state.open_window_mut().cursor = PASSED;
        }
        Fork::Defence(vec![passed, taken])
    }

    /// The rules of the open window that may yet be used.
    pub(super) fn rules_to_come<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s Rule> {
        let open = state.open_window();
        let rules = &self.model.rules;
        let may_be_refilled = self
            .order
            .all(open.window)
            .any(|rule| rules[rule].writes().next().is_some());
        let is_to_come = move |&rule: &usize| {
            let is_at_hand = state.can_take(rule, self.model, self.axes)
                || (may_be_refilled && !open.taken.contains(&rule));
            is_at_hand && state.suits(&rules[rule], self.model)
        };
        self.order
            .all(open.window)
            .filter(is_to_come)
            .map(|rule| &rules[rule])
    }

    /// Whether the rule can be used now, if the axes and the target's hit points allow.
    fn applies(&self, state: &State, index: usize) -> bool {
        let rule = &self.model.rules[index];
        state.meets(&rule.guard, self.axes)
            && state.suits(rule, self.model)
            && state.can_take(index, self.model, self.axes)
    }

    fn try_automatic(&self, trail: &mut Trail, index: usize) -> Step {
        let rule = &self.model.rules[index];
        let open = trail.state.open_window();
        let is_retrial = !open.is_late
            && rule.decider == Decider::Forced
            && !reads_roll(rule)
            && self.has_passed(open, index);
        let applies = !is_retrial && self.applies(&trail.state, index);
        if applies && (rule.guard.hp.is_some() || rule.reads().any(|read| self.axes.has(read))) {
            return Step::Paused(Pause::Test(index));
        }
        trail.state.open_window_mut().cursor += 1;
        if applies {
            self.take(trail, index);
        }
        Step::Moved
    }

    pub(super) fn test(&self, state: &State, index: usize) -> Fork {
        let mut passed = Trail::from(state.clone());
        passed.state.open_window_mut().cursor += 1;
        let mut taken = passed.clone();
        self.take(&mut taken, index);
        if taken.changes.needs_hp.is_none() {
            passed
                .changes
                .ops
                .push(Op::Unless(taken.changes.ops.clone()));
        }
        Fork::Test(vec![taken, passed])
    }

    /// Whether the window has been past a forced rule before, and come back after a change.
    fn has_passed(&self, open: &OpenWindow, index: usize) -> bool {
        let is_later =
            |&taken: &usize| taken > index || self.model.rules[taken].decider != Decider::Forced;
        open.taken.iter().any(is_later)
    }

    /// Pays for a rule, and puts its effects on the agenda.
    fn take(&self, trail: &mut Trail, index: usize) {
        let rule = &self.model.rules[index];
        if let Some(hp) = &rule.guard.hp {
            let so_far = trail.changes.needs_hp.take().unwrap_or(0..=u32::MAX);
            trail.changes.needs_hp =
                Some(*so_far.start().max(hp.start())..=*so_far.end().min(hp.end()));
        }
        for (counter, values) in &rule.guard.counters {
            self.operate(trail, Op::Require(*counter, values.clone()));
        }
        self.pay(trail, &rule.cost);
        trail.changes.events.push(Event::Used(index));
        let open = trail.state.open_window_mut();
        insert_sorted(&mut open.taken, index);
        if changes_roll(rule) {
            open.cursor = 0;
        } else if rule.window == Window::Action && rule.decider != Decider::Forced {
            open.cursor = PASSED;
        }
        trail.state.agenda.push(Task::Fire(index));
    }

    /// Whether the player should see what comes of the rule before using another.
    fn reveals(&self, rule: &Rule) -> bool {
        let rolls_dice = |effect: &BlowEffect| match *effect {
            BlowEffect::AddDamage(damage) => self.model.damage_list.damages[damage].has_dice(),
            BlowEffect::BestOfTwo { .. } | BlowEffect::RerollDice { .. } => true,
            _ => false,
        };
        let happens_at_once = |effect: &Effect| match effect {
            Effect::Deal(_) => !(Window::BeforeRoll..=Window::Outcome).contains(&rule.window),
            Effect::Aid(..) | Effect::ForgoAttack => true,
            Effect::Attack { grant, .. } => matches!(grant, Grant::FirstPayable(_)),
            _ => false,
        };
        rule.window == Window::Action
            || rule.chance != Fraction::ONE
            || rule.save.is_some()
            || changes_roll(rule)
            || rule.effects.iter().any(happens_at_once)
            || (rule.window == Window::DamageSeen && rule.blow_effects().any(rolls_dice))
    }

    /// Whether a run of such rules comes to the same in any order, so that one order will do.
    fn commutes(&self, index: usize) -> bool {
        let rule = &self.model.rules[index];
        let only_adds = |effect: &Effect| matches!(effect, Effect::Blow(BlowEffect::AddDamage(_)));
        rule.guard.counters.is_empty() && rule.effects.iter().all(only_adds) && !self.reveals(rule)
    }

    /// Every run of optional rules, the shortest first. Runs that come to the same are one option.
    pub(super) fn offer(&self, state: &State) -> Result<Fork> {
        let open = state.open_window();
        let optional = &self.order.batch(open.window, open.is_late).optional;
        let mut runs = vec![(Vec::new(), Trail::from(state.clone()))];
        let mut reached = FxHashSet::default();
        let mut next = 0;
        while let Some((picked, trail)) = runs.get(next) {
            next += 1;
            let has_revealed = !matches!(trail.state.agenda.last(), Some(Task::Window(_)));
            let is_unordered = picked.iter().all(|&rule| self.commutes(rule));
            let mut longer = Vec::new();
            for &rule in optional
                .iter()
                .filter(|&&rule| !has_revealed && self.applies(&trail.state, rule))
            {
                let is_unordered = is_unordered && self.commutes(rule);
                if is_unordered && picked.last() > Some(&rule) {
                    continue;
                }
                self.meter.spend(1000)?;
                let mut trail = trail.clone();
                self.take(&mut trail, rule);
                if !self.reveals(&self.model.rules[rule]) {
                    self.fire(&mut trail, rule);
                }
                if is_unordered
                    || reached.insert((trail.state.clone(), normalised(&trail.changes.ops)))
                {
                    longer.push(([picked, &[rule][..]].concat(), trail));
                }
            }
            runs.extend(longer);
            if runs.len() as u64 > self.meter.limits().get(Limit::States) / 50 {
                return Err(self.too_many_options(optional));
            }
        }
        let finish = |(picked, mut trail): (_, Trail)| {
            if let Some(Task::Window(open)) = trail.state.agenda.last_mut() {
                open.cursor = PASSED;
            }
            (Pick::Rules(picked), trail)
        };
        Ok(Fork::Choice(runs.into_iter().map(finish).collect()))
    }

    fn too_many_options(&self, optional: &[usize]) -> Error {
        let names: Vec<_> = optional
            .iter()
            .take(8)
            .map(|&rule| quote(&self.model.rules[rule].name))
            .collect();
        let message = format!(
            "too large: {} optional rules can be combined in one window, among them {}",
            optional.len(),
            names.join(", ")
        );
        Error::new(ErrorKind::Limit, message)
            .with_hint("put rules that exclude each other in a `group`, or raise `states`")
    }

    fn close(&self, state: &mut State) -> Result<Step> {
        if state.window() == Window::Action && state.open_window().taken.is_empty() {
            state.stage = Stage::TurnEnd;
        }
        state.agenda.pop();
        if state.save.is_none() {
            state.queue.extend(state.granted.drain(..).rev());
        }
        if state.queue.len() > LONGEST_QUEUE {
            return Err(endless_loop(
                self.model,
                state.queue.iter().filter_map(|order| order.source),
            ));
        }
        Ok(Step::Moved)
    }
}
