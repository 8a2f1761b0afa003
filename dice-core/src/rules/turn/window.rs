//! A window: the rules that need no choice in listed order, then the choice among the others.

use super::axes::Op;
use super::interpreter::Interpreter;
use super::order::{Batch, Batches, changes_roll, reads_roll};
use super::pause::{Event, Pause, Step, Trail};
use super::state::{OpenWindow, Stage, State, Task};
use crate::data::{Places, insert_place};
use crate::rules::{AppliesTo, Decider, Rule, Window};

/// More granted attacks than this, waiting at once, can only come from a loop.
pub(super) const LONGEST_QUEUE: usize = 200;

/// The cursor of a batch in which nothing more is to be used.
const PASSED: usize = usize::MAX;

impl State {
    pub fn push_window(&mut self, window: Window, role: Option<AppliesTo>) {
        self.agenda.push(Task::Window(OpenWindow {
            window,
            role,
            is_late: false,
            cursor: 0,
            taken: Places::new(),
        }));
    }

    /// Uses no more of the optional rules on offer.
    pub fn pass(&mut self) {
        self.open_window_mut().cursor = PASSED;
    }

    /// Leaves one rule out of the open window.
    pub fn decline(&mut self, rule: usize) {
        insert_place(&mut self.open_window_mut().taken, rule);
    }

    pub fn go_past_automatic(&mut self) {
        self.open_window_mut().cursor += 1;
    }

    /// Whether others have yet to have their say in this window. They are asked only once.
    pub(super) fn asks_others(&mut self, window: Window) -> bool {
        let is_watched = self.d20().is_some_and(|d20| d20.watched.has(window));
        if is_watched {
            self.d20_mut().watched.remove(window);
        }
        is_watched
    }

    /// Whether they will have it while the window's own rules are still to come.
    fn awaits_others(&self, window: Window) -> bool {
        matches!(window, Window::RollSeen | Window::Outcome)
            && self.d20().is_some_and(|d20| d20.watched.has(window))
    }
}

impl<'a> Interpreter<'a> {
    #[inline]
    fn batches(&self, state: &State, window: Window, role: AppliesTo) -> &'a Batches {
        match &state.attack {
            Some(attack) if role == AppliesTo::OwnAttacks && state.save.is_none() => self
                .order
                .of_attack(self.model, attack.order.attack, window),
            _ => self.order.of_role(role, window),
        }
    }

    fn open_batches(&self, state: &State) -> Option<&'a Batches> {
        let open = state.open_window();
        Some(self.batches(state, open.window, open.role?))
    }

    fn open_batch(&self, state: &State) -> Option<&'a Batch> {
        Some(&self.open_batches(state)?.early_and_late[usize::from(state.open_window().is_late)])
    }

    /// The optional rules of the open window, whether or not they apply.
    pub fn optional(&self, state: &State) -> &'a [usize] {
        self.open_batch(state).map_or(&[], |batch| &batch.optional)
    }

    /// Opens a window of the creature's own, if anyone could act in it.
    #[inline]
    pub fn open(&self, state: &mut State, window: Window) {
        let batches = self.batches(state, window, AppliesTo::OwnAttacks);
        // With no die to show and nobody else to ask, only a rule could change what guards see.
        let is_settled =
            window.is_in_attack() && window != Window::RollSeen && !state.awaits_others(window);
        let is_ruled_out = |rule: usize| !self.meets(state, &self.model.rules[rule].guard);
        if batches.is_empty() || (is_settled && batches.all().all(is_ruled_out)) {
            self.open_to_others(state, window);
        } else {
            state.push_window(window, Some(AppliesTo::OwnAttacks));
        }
    }

    /// Opens the window of actions, or ends the turn if none can be paid for.
    pub(super) fn open_actions(&self, state: &mut State) {
        let mut rules = self.order.rules(AppliesTo::OwnAttacks, Window::Action);
        let is_at_hand = |rule: usize| {
            self.may_afford(state, rule) || self.can_pay(state, &self.model.rules[rule].cost)
        };
        match rules.any(is_at_hand) {
            true => state.push_window(Window::Action, Some(AppliesTo::OwnAttacks)),
            false => state.stage = Stage::TurnEnd,
        }
    }

    pub(super) fn open_to_others(&self, state: &mut State, window: Window) {
        if state.awaits_others(window) {
            state.push_window(window, None);
        }
    }

    pub(super) fn step_window(&self, trail: &mut Trail) -> Step {
        let state = &mut trail.state;
        if state
            .attack
            .as_ref()
            .is_some_and(|attack| attack.is_forgone)
        {
            return self.close(state);
        }
        let &OpenWindow {
            window,
            role,
            is_late,
            cursor,
            ..
        } = state.open_window();
        let is_guest = role.is_some_and(|role| role != AppliesTo::OwnAttacks);
        if window == Window::RollSeen && state.d20().is_some_and(|d20| !d20.check.is_rolled()) {
            if is_guest || state.awaits_others(window) || self.rules_to_come(state).next().is_some()
            {
                return Step::Paused(Pause::ShowRoll);
            }
            return self.close(state);
        }
        let batches = role.map(|role| self.batches(state, window, role));
        if let Some(batch) = batches.map(|all| &all.early_and_late[usize::from(is_late)]) {
            if let Some(&rule) = batch.automatic.get(cursor) {
                return self.try_automatic(trail, rule);
            }
            // A driver that picks the target knows best which rules apply.
            let is_left_to_driver = state.watched.has(window) && !window.is_in_attack();
            let is_offered = |&rule: &usize| match is_left_to_driver {
                true => self.may_afford(state, rule),
                false => self.applies(state, rule),
            };
            if cursor != PASSED && batch.optional.iter().any(is_offered) {
                return Step::Paused(Pause::Offer);
            }
            if let Some(&rule) = batch
                .defensive
                .iter()
                .find(|&&rule| self.applies(state, rule))
            {
                return Step::Paused(Pause::Defence(rule));
            }
        }
        let is_last = is_late
            || (!state.awaits_others(window)
                && batches.is_none_or(|all| all.early_and_late[1].is_empty()));
        if is_last {
            return self.close(state);
        }
        let open = state.open_window_mut();
        (open.is_late, open.cursor) = (true, 0);
        // The roll is as its maker leaves it, and the others have the last word on it.
        if !is_guest && state.awaits_others(window) && state.asks_others(window) {
            return Step::Paused(Pause::Others(window));
        }
        Step::Moved
    }

    /// The rules of the open window that may yet be used.
    pub fn rules_to_come<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s Rule> {
        let (open, rules) = (state.open_window(), &self.model.rules);
        let all = || self.open_batches(state).into_iter().flat_map(Batches::all);
        let may_be_refilled = all().any(|rule| rules[rule].writes().next().is_some());
        let is_to_come = move |&rule: &usize| {
            let is_at_hand =
                self.can_take(state, rule) || (may_be_refilled && !open.taken.contains(&rule));
            is_at_hand && self.suits(state, &rules[rule])
        };
        all().filter(is_to_come).map(|rule| &rules[rule])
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
        trail.state.go_past_automatic();
        if applies {
            self.take(trail, index);
        }
        Step::Moved
    }

    /// Whether the window has been past a forced rule before, and come back after a change.
    fn has_passed(&self, open: &OpenWindow, index: usize) -> bool {
        let is_later =
            |&taken: &usize| taken > index || self.model.rules[taken].decider != Decider::Forced;
        open.taken.iter().any(is_later)
    }

    /// Pays for a rule, and puts its effects on the agenda.
    pub fn take(&self, trail: &mut Trail, index: usize) {
        let rule = &self.model.rules[index];
        if let Some(hp) = &rule.guard.hp {
            let so_far = trail.changes.needs_hp.take().unwrap_or(0..=u32::MAX);
            trail.changes.needs_hp =
                Some(*so_far.start().max(hp.start())..=*so_far.end().min(hp.end()));
        }
        for (counter, values) in rule
            .guard
            .counters
            .iter()
            .filter(|(counter, _)| self.axes.has(*counter))
        {
            trail
                .changes
                .ops
                .push(Op::Require(*counter, values.clone()));
        }
        self.pay(trail, &rule.cost);
        trail.changes.events.push(Event::Used(index));

        let state = &mut trail.state;
        if rule.unique != 0 {
            state.d20_mut().applied |= rule.unique;
        }
        let open = state.open_window_mut();
        insert_place(&mut open.taken, index);
        if changes_roll(rule) {
            open.cursor = 0;
        } else if rule.window == Window::Action && rule.decider != Decider::Forced {
            open.cursor = PASSED;
        }
        let may_be_stopped = rule.spell_level.is_some() && state.watched.has(Window::SpellCast);
        state.agenda.push(if may_be_stopped {
            Task::Cast(index)
        } else {
            Task::Fire(index)
        });
    }

    fn close(&self, state: &mut State) -> Step {
        if state.window() == Window::Action && state.open_window().taken.is_empty() {
            state.stage = Stage::TurnEnd;
        }
        state.agenda.pop();
        if state.save.is_none() {
            state.queue.extend(state.granted.drain(..).rev());
        }
        Step::Moved
    }
}
