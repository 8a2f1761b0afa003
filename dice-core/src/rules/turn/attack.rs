//! The course of an attack.

use super::axes::Op;
use super::interpreter::Interpreter;
use super::pause::{Event, Pause, Step, Trail};
use super::state::{AttackUnderWay, Order, Phase, State, Task};
use crate::attack::{Blow, Hidden, Rerolls, Sight};
use crate::rules::{BlowEffect, Effect, Period, Rule, Window, accepts};
use crate::{CheckKind, Fraction, Mode, Outcome};

impl State {
    pub fn draw(&mut self, mode: Mode) {
        self.d20_mut().check.grant(mode);
        self.enter(Phase::Open(Window::BeforeRoll));
    }

    /// Ends the dealing of the task that is moving, whose damage reached the threshold `at_least`.
    pub fn end_dealing(&mut self, at_least: u32) {
        if let Some(Task::Attack(_)) = self.agenda.pop() {
            self.agenda
                .push(Task::Attack(Phase::Open(Window::DamageDealt)));
            let attack = self.attack_mut();
            attack.used.clear();
            (attack.blow, attack.dealt_at_least) = (Blow::default(), at_least);
        }
    }
}

impl Interpreter<'_> {
    pub fn begin_attack(&self, state: &mut State, order: Order, target: usize) {
        let attack = &self.model.attacks[order.attack];
        let d20 = self.new_d20(state, attack.challenge, target);
        let under_way = state.attack.insert(Box::new(AttackUnderWay {
            order,
            d20,
            is_forgone: false,
            blow: Blow {
                weapon: attack.weapon,
                target,
                area_roll: state.area_roll.clone(),
                is_nonmagical: attack.is_nonmagical,
                crit_doubles_flat: self.order.crit_doubles_flat,
                ..Blow::default()
            },
            dealt_at_least: 0,
            dice_match: None,
            rerolls: Rerolls::default(),
            used: Default::default(),
        }));
        for effect in &attack.setup {
            under_way.edit_blow(effect);
        }
        state
            .agenda
            .push(Task::Attack(Phase::Open(Window::BeforeAttack)));
    }

    /// After an attack's last target.
    pub fn end_volley(&self, state: &mut State) {
        state.agenda.pop();
        state.area_roll = None;
        self.reset(state, Period::Attack);
    }

    /// The first phase from this one on that is of concern to anyone. Most windows are not.
    fn next_busy_phase(&self, state: &mut State, mut phase: Phase) -> Phase {
        let AttackUnderWay { order, d20, .. } = state.attack();
        let mut busy = self.order.busy_windows(self.model, order.attack) | d20.watched;
        if d20.judge.kind == CheckKind::Auto {
            busy.insert(Window::RollSeen);
        }
        while let Phase::Open(window) = phase
            && !busy.has(window)
        {
            phase = Phase::after(window);
        }
        state.enter(phase);
        phase
    }

    pub(super) fn step_attack(&self, trail: &mut Trail, phase: Phase) -> Step {
        let state = &mut trail.state;
        let phase = self.next_busy_phase(state, phase);
        match phase {
            _ if state.attack().is_forgone => self.end_attack(state),
            Phase::DrawMode => match self.model.attacks[state.attack().order.attack].modes[..] {
                [(_, mode)] => state.draw(mode),
                _ => return Step::Paused(Pause::DrawMode),
            },
            Phase::Open(Window::BeforeRoll) if state.asks_others(Window::BeforeRoll) => {
                return Step::Paused(Pause::Others(Window::BeforeRoll));
            }
            Phase::Open(Window::RollSeen) if state.attack().d20.judge.kind == CheckKind::Auto => {
                state.judge(Outcome::Hit, None)
            }
            Phase::Open(window) => {
                state.enter(Phase::after(window));
                self.open(state, window);
            }
            Phase::Judge => return Step::Paused(Pause::Judge),
            Phase::Settle => self.settle(trail),
            Phase::Deal => return self.await_damage(trail),
            Phase::Over if state.asks_others(Window::DamageDealt) => {
                return Step::Paused(Pause::Others(Window::DamageDealt));
            }
            Phase::Over => self.end_attack(state),
        }
        Step::Moved
    }

    fn end_attack(&self, state: &mut State) {
        state.attack = None;
        match state.agenda.len() {
            1 => self.end_volley(state),
            _ => drop(state.agenda.pop()),
        }
    }

    pub(super) fn await_damage(&self, trail: &mut Trail) -> Step {
        if !self.model.persistent.is_empty() {
            self.leave_persistent(trail, &trail.state.blow().clone());
        }
        Step::Paused(Pause::Deal)
    }

    /// Whether a rule may ask if the dice match, and that is not known yet.
    pub fn awaits_match(&self, state: &State) -> bool {
        let asks = |rule: &Rule| rule.guard.dice_match.is_some() && self.suits(state, rule);
        self.order.asks_for_matches
            && state.attack().dice_match.is_none()
            && self.after_damage(state).any(asks)
    }

    fn after_damage(&self, state: &State) -> impl Iterator<Item = &Rule> {
        let own =
            self.order
                .of_attack(self.model, state.attack().order.attack, Window::DamageDealt);
        own.all().map(|rule| &self.model.rules[rule])
    }

    /// Leaves a blow's persistent damage on the target. To do so twice changes nothing.
    fn leave_persistent(&self, trail: &mut Trail, blow: &Blow) {
        let share = blow.share.clone().unwrap_or_default();
        for lasting in &self.model.persistent {
            for part in blow
                .all_parts()
                .filter(|part| part.damage == lasting.damage)
            {
                if !part.scaled || share >= Fraction::ONE {
                    let rank = lasting.ranks[usize::from(part.scaled && share > Fraction::ONE)];
                    self.operate(trail, Op::Raise(lasting.counter + blow.target, rank));
                }
            }
        }
    }

    fn settle(&self, trail: &mut Trail) {
        let earlier = trail.state.held.take();
        let AttackUnderWay {
            order, d20, blow, ..
        } = trail.state.attack_mut();
        let outcome = d20.outcome.expect("the roll has been judged");
        let on_success = self.model.attacks[order.attack].on_success;
        blow.settle(
            outcome,
            d20.check.degrees,
            &on_success.map_or(Fraction::ZERO, |left| left.share()),
        );
        trail
            .changes
            .events
            .push(Event::Judged(order.attack, outcome, d20.check.degrees));
        blow.earlier = earlier;
        if blow.is_held {
            let blow = blow.clone();
            self.leave_persistent(trail, &blow);
            trail.state.held = Some(blow.into());
            return trail.state.end_dealing(0);
        }
        let next = if blow.lands() {
            Phase::Open(Window::DamageSeen)
        } else {
            Phase::Deal
        };
        trail.state.enter(next);
    }

    /// The blow with its dice in the groups that the rules to come need, and what they need to see.
    /// Dice may be hidden from a driver that `plays_for_mean`.
    pub fn sight(&self, state: &State, plays_for_mean: bool) -> (Blow, Sight) {
        let attack = state.attack();
        let mut blow = attack.blow.clone();
        let mut sight = Sight {
            all_dice: attack.rerolls.any > 0,
            lowest: attack.rerolls.any.saturating_add(attack.rerolls.weapon) as usize,
            hidden: Hidden::All,
        };
        let mut rerolls = usize::from(sight.lowest > 0);
        let mut only_rolls_again = true;
        let is_open = |rule: &&Rule| accepts(&rule.guard.outcomes, attack.d20.outcome);
        for effect in self
            .rules_to_come(state)
            .filter(is_open)
            .flat_map(|rule| &rule.effects)
        {
            match *effect {
                Effect::Blow(BlowEffect::BestOfTwo { crit_dice }) => {
                    blow.crit_dice_apart |= !crit_dice;
                    sight.hidden = Hidden::AllButWeapon;
                }
                Effect::Blow(BlowEffect::RerollDice { count, all_dice }) => {
                    sight.all_dice |= all_dice;
                    sight.lowest = sight.lowest.saturating_add(count as usize);
                    rerolls += 1;
                }
                _ => (sight.all_dice, only_rolls_again) = (true, false),
            }
        }
        if !(plays_for_mean && only_rolls_again && rerolls == 1) {
            sight.hidden = Hidden::None;
        }
        (blow, sight)
    }

    /// The amounts of this attack's damage that some guard asks about, ascending.
    pub fn thresholds(&self, state: &State) -> Vec<u32> {
        let mut thresholds: Vec<_> = self
            .after_damage(state)
            .filter(|rule| rule.guard.damage_at_least > 0 && self.suits(state, rule))
            .map(|rule| rule.guard.damage_at_least)
            .collect();
        thresholds.sort_unstable();
        thresholds.dedup();
        thresholds
    }
}
