//! Which target an attack goes to, among several.
//!
//! Their hit points are axes, so the machine does not know who stands. It asks where it must.

use super::Machine;
use super::axes::Op;
use super::count::Count;
use super::fork::{Fork, Pause, Step, Trail};
use super::state::{Order, Stage, State, Task, Volley};
use crate::rules::Period;
use crate::rules::{AIM, Setting};

impl Machine<'_> {
    pub(super) fn start_attack(&self, state: &mut State, order: Order) {
        let count = self.model.targets.len();
        if count == 1 && order.after.is_none() {
            return self.begin_attack(state, order, 0);
        }
        let next = order.after.map_or(state.focus, |target| target + 1);
        // In a list, all before the focus are down.
        let end = match self.model.setting {
            Setting::Encounter => order.after.unwrap_or(state.focus) + count,
            _ => count,
        };
        state.agenda.push(Task::Volley(Volley {
            order,
            next,
            end,
            reached: 0,
        }));
    }

    /// After an attack's last target.
    pub(super) fn end_attack(&self, state: &mut State) {
        state.area_roll = None;
        self.reset(state, Period::Attack);
    }

    /// Puts back the counters of a period that is shorter than a turn.
    pub(super) fn reset(&self, state: &mut State, period: Period) {
        for (count, (_, counter)) in state.counters.iter_mut().zip(&self.model.counters) {
            if counter.reset == period {
                *count = Count::at_start(counter);
            }
        }
    }

    /// Whether a target stands, if that is known without asking the axes.
    fn stands(&self, state: &State, target: usize) -> Option<bool> {
        match self.model.hp_of(target) {
            None => Some(true),
            Some(hp) => (!self.axes.has(hp)).then(|| state.counters[hp].value > 0),
        }
    }

    /// A way for when the target stands and one for when it does not, which `follow` goes down.
    fn ask(&self, state: &State, target: usize, follow: impl Fn(&mut Trail, bool)) -> Fork {
        let hp = self
            .model
            .hp_of(target)
            .expect("only a target that can fall is asked about");
        let way = |(stands, values)| {
            let mut trail = Trail::from(state.clone());
            trail.changes.ops.push(Op::Require(hp, values));
            follow(&mut trail, stands);
            trail
        };
        Fork::Test([(true, 1..=u32::MAX), (false, 0..=0)].map(way).into())
    }

    pub(super) fn step_volley(&self, state: &mut State, volley: Volley) -> Step {
        if volley.next >= volley.end
            || volley.reached == self.model.attacks[volley.order.attack].area
        {
            state.agenda.pop();
            self.end_attack(state);
            return Step::Moved;
        }
        let is_focus = volley.order.after.is_none() && volley.next == state.focus;
        match self
            .stands(state, volley.next % self.model.targets.len())
            .or(is_focus.then_some(true))
        {
            Some(stands) => self.reach(state, volley, stands),
            None => return Step::Paused(Pause::Reach(volley)),
        }
        Step::Moved
    }

    pub(super) fn ask_volley(&self, state: &State, volley: Volley) -> Fork {
        let target = volley.next % self.model.targets.len();
        self.ask(state, target, |trail, stands| {
            self.reach(&mut trail.state, volley, stands)
        })
    }

    fn reach(&self, state: &mut State, volley: Volley, stands: bool) {
        let (next, reached) = (volley.next + 1, volley.reached + u32::from(stands));
        state.go_on_with(Task::Volley(Volley {
            next,
            reached,
            ..volley
        }));
        if stands {
            self.begin_attack(state, volley.order, volley.next % self.model.targets.len());
        }
    }

    /// Finds the focus again.
    pub(super) fn seek(&self, trail: &mut Trail) -> Step {
        let known = match self.model.setting {
            Setting::Encounter => (self.model.targets.len() == 1).then_some(true),
            _ => self.stands(&trail.state, trail.state.focus),
        };
        match known {
            Some(stands) => self.keep_focus(trail, stands),
            None => return Step::Paused(Pause::Seek),
        }
        Step::Moved
    }

    pub(super) fn ask_focus(&self, state: &State) -> Fork {
        let Some(aim) = self.model.find_counter(AIM) else {
            return self.ask(state, state.focus, |trail, stands| {
                self.keep_focus(trail, stands)
            });
        };
        let way = |target: usize| {
            let mut trail = Trail::from(State {
                focus: target,
                must_seek: false,
                ..state.clone()
            });
            trail
                .changes
                .ops
                .push(Op::Require(aim, target as u32..=target as u32));
            trail
        };
        Fork::Test((0..self.model.targets.len()).map(way).collect())
    }

    /// Stays with the focus, or else moves on to the next in the list.
    fn keep_focus(&self, trail: &mut Trail, stands: bool) {
        if stands {
            trail.state.must_seek = false;
            return;
        }
        // Whatever was on it would only tell apart fights that go on alike.
        let (count, counters) = (
            self.model.targets.len(),
            self.model.counters.iter().enumerate(),
        );
        let on_it = counters
            .filter(|(_, (_, counter))| counter.on_target)
            .skip(trail.state.focus)
            .step_by(count);
        for (index, (_, counter)) in on_it
            .filter(|&(index, _)| Some(index) != self.model.hp_of(trail.state.focus))
            .collect::<Vec<_>>()
        {
            self.operate(trail, Op::Set(index, counter.start, true));
        }
        trail.state.focus += 1;
        if trail.state.focus == count {
            let counters = std::mem::take(&mut trail.state.counters);
            trail.state = State {
                counters,
                stage: Stage::Over,
                ..State::first(self.model)
            };
            trail.changes.damage = trail.changes.damage.or(self.last_blow);
        }
    }
}
