//! Which target an attack goes to, among several.
//!
//! Their hit points are axes, so the machine does not know who stands. It asks where it must.

use super::fork::{Fork, Stop};
use super::machine::Machine;
use crate::rules::{Op, State, Trail, Volley};

impl Machine<'_> {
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

    /// Sends an attack on along the targets. In a list, all before the focus are down.
    pub(super) fn aim(&self, state: &mut State, volley: Volley) -> Option<Stop> {
        let count = self.model.targets.len();
        if count == 1 && volley.order.after.is_none() {
            state.agenda.pop();
            self.rules.begin_attack(state, volley.order, 0);
            return None;
        }
        if volley.next >= count || volley.reached == self.model.attacks[volley.order.attack].area {
            self.rules.end_volley(state);
            return None;
        }
        let is_focus = volley.order.after.is_none() && volley.next == state.focus;
        match self.stands(state, volley.next).or(is_focus.then_some(true)) {
            Some(stands) => self.reach(state, volley, stands),
            None => return Some(Stop::Reach(volley)),
        }
        None
    }

    pub(super) fn ask_volley(&self, state: &State, volley: Volley) -> Fork {
        self.ask(state, volley.next, |trail, stands| {
            self.reach(&mut trail.state, volley, stands)
        })
    }

    fn reach(&self, state: &mut State, volley: Volley, stands: bool) {
        state.go_past(volley, stands);
        if stands {
            self.rules.begin_attack(state, volley.order, volley.next);
        }
    }

    /// Finds the focus again.
    pub(super) fn seek(&self, trail: &mut Trail) -> Option<Stop> {
        let Some(stands) = self.stands(&trail.state, trail.state.focus) else {
            return Some(Stop::Seek);
        };
        self.keep_focus(trail, stands);
        None
    }

    pub(super) fn ask_focus(&self, state: &State) -> Fork {
        self.ask(state, state.focus, |trail, stands| {
            self.keep_focus(trail, stands)
        })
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
            self.rules
                .operate(trail, Op::Set(index, counter.start, true));
        }
        trail.state.focus += 1;
        if trail.state.focus == count {
            trail.state.end_fight();
            trail.changes.damage = trail.changes.damage.or(self.last_blow);
        }
    }
}
