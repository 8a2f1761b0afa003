//! What a rule does once it has been chosen.

use super::axes::Op;
use super::interpreter::Interpreter;
use super::pause::{Event, Pause, Step, Trail};
use super::state::{AttackUnderWay, Order, Phase, State, Task};
use super::window::LONGEST_QUEUE;
use crate::attack::{Blow, insert_sorted};
use crate::data::insert_place;
use crate::rules::Window;
use crate::rules::{AppliesTo, BONUS, BlowEffect, Decider, Effect, Grant, REACTION};

impl<'a> Interpreter<'a> {
    /// Does `op` to the state, or writes it down if its counter is an axis.
    pub fn operate(&self, trail: &mut Trail, op: Op) {
        let Some(counter) = op.counter().filter(|&counter| !self.axes.has(counter)) else {
            return trail.changes.ops.push(op);
        };
        let (count, own) = (
            &mut trail.state.counters[counter],
            &self.model.counters[counter].1,
        );
        *count = op
            .applied(*count, own)
            .expect("its needs have been checked");
        if own.is_reported() {
            trail.changes.events.push(Event::Changed(counter));
        }
    }

    pub(super) fn pay(&self, trail: &mut Trail, cost: &[(usize, u32)]) {
        for &(counter, amount) in cost {
            self.operate(trail, Op::Pay(counter, amount));
            trail.changes.events.push(Event::Spent(counter, amount));
        }
    }

    /// Lets a paid rule go on, unless that is up to chance.
    pub fn fire(&self, trail: &mut Trail, index: usize) -> Step {
        let chance = &self.model.rules[index].chance;
        if !chance.denominator().is_one() {
            return Step::Paused(Pause::Fire(index));
        }
        self.settle_chance(trail, index, !chance.is_zero());
        Step::Moved
    }

    pub fn settle_chance(&self, trail: &mut Trail, index: usize, happens: bool) {
        trail.state.agenda.pop();
        let rule = &self.model.rules[index];
        match rule.save {
            Some(_) if !happens => {}
            Some(challenge) => {
                let target = rule.guard.target.unwrap_or(trail.state.target());
                trail.state.save = Some(Box::new(self.new_d20(&trail.state, challenge, target)));
                trail
                    .state
                    .agenda
                    .push(Task::Save(Some(index), Phase::Open(Window::BeforeRoll)));
            }
            None => self.take_effect(trail, index, happens),
        }
    }

    /// Does what the rule does if it `succeeds`, or else what it does otherwise.
    pub(super) fn take_effect(&self, trail: &mut Trail, index: usize, succeeds: bool) {
        let rule = &self.model.rules[index];
        if succeeds {
            trail.changes.events.push(Event::Fired(index));
        }
        let tasks_before = trail.state.agenda.len();
        for place in rule.branch(succeeds) {
            self.apply(trail, index, place);
        }
        let state = &mut trail.state;
        // The agenda is a stack, and effects come in listed order.
        state.agenda[tasks_before..].reverse();

        let is_notable = rule.decider != Decider::Forced
            || !rule.chance.denominator().is_one()
            || rule.save.is_some()
            || rule.reads().next().is_some();
        if let Some(attack) = state
            .attack
            .as_mut()
            .filter(|_| is_notable && succeeds && !rule.is_internal && self.order.notes_uses)
        {
            insert_place(&mut attack.used, index);
        }
    }

    fn apply(&self, trail: &mut Trail, index: usize, place: usize) {
        let (rule, state) = (&self.model.rules[index], &mut trail.state);
        let on_own_turn = !state.is_off_turn();
        let is_in_blow = state.save.is_none()
            && (Window::BeforeRoll..=Window::DamageSeen).contains(&rule.window);
        // What a defender deals goes to the attacker, and not into the blow that it is about to take.
        let is_a_defence = matches!(
            rule.applies_to,
            AppliesTo::AttacksOnSelf | AppliesTo::AttacksOnSide
        );
        match rule.effects[place] {
            Effect::Set(counter, value) => {
                self.operate(trail, Op::Set(counter, value, on_own_turn))
            }
            Effect::Add(counter, amount) => {
                self.operate(trail, Op::Add(counter, amount, on_own_turn))
            }
            Effect::Attack {
                ref grant,
                count,
                tag,
                other_target,
            } => {
                let own = state
                    .attack
                    .as_ref()
                    .filter(|_| rule.applies_to == AppliesTo::OwnAttacks);
                let present = own.map_or(0, |attack| attack.order.attack);
                let after = other_target.then(|| rule.guard.target.unwrap_or(state.target()));
                let mut make = |attack| self.grant(state, index, (attack, after), count, tag);
                match *grant {
                    _ if self.model.attacks.is_empty() => {}
                    Grant::Present => make(present),
                    Grant::Named(attack) => make(attack),
                    Grant::FirstPayable(_) => state.agenda.push(Task::Opportunity {
                        rule: index,
                        effect: place,
                        candidate: 0,
                    }),
                }
            }
            Effect::EndAttacks => state.end_attacks(),
            Effect::ForgoAttack => state.attack_mut().is_forgone = true,
            Effect::AnotherTurn => state.has_another_turn = true,
            Effect::Deal(damage) if is_in_blow && !is_a_defence => {
                state.attack_mut().blow.add(damage, false)
            }
            Effect::Deal(damage) => {
                let target = rule.guard.target.unwrap_or(state.target());
                state
                    .agenda
                    .push(Task::Deal(Blow::plain(damage, target).into()));
            }
            Effect::Outward(deed) => state.agenda.push(Task::Outward(deed)),
            Effect::Check(effect) => state.d20_mut().edit(effect),
            Effect::Blow(ref effect) if is_in_blow => {
                state.attack_mut().edit_blow(effect);
                if matches!(effect, BlowEffect::RerollDice { .. }) {
                    state.agenda.push(Task::PickDice);
                }
            }
            // A rule's save has no blow.
            Effect::Blow(_) => {}
        }
    }

    fn grant(
        &self,
        state: &mut State,
        rule: usize,
        (attack, after): (usize, Option<usize>),
        count: u32,
        tag: Option<usize>,
    ) {
        let implied = match state.is_off_turn() {
            true => Some(REACTION),
            false => self.model.rules[rule].is_bonus_action.then_some(BONUS),
        };
        let order = Order {
            attack,
            tags: [tag, implied],
            source: Some(rule),
            after,
        };
        // One past the limit is enough for the window to refuse it.
        let count = (count as usize).min(LONGEST_QUEUE + 1);
        state.granted.extend(std::iter::repeat_n(order, count));
    }

    /// The attack that the moving task would grant next.
    fn candidate(&self, state: &State) -> Option<Candidate<'a>> {
        let Some(&Task::Opportunity {
            rule,
            effect,
            candidate,
        }) = state.agenda.last()
        else {
            unreachable!("another task is moving");
        };
        let Effect::Attack {
            grant: Grant::FirstPayable(candidates),
            count,
            tag,
            ..
        } = &self.model.rules[rule].effects[effect]
        else {
            unreachable!("only that effect makes this task");
        };
        let (attack, cost) = candidates.get(candidate)?;
        Some(Candidate {
            rule,
            attack: *attack,
            cost,
            count: *count,
            tag: *tag,
        })
    }

    pub(super) fn step_opportunity(&self, trail: &mut Trail) -> Step {
        match self.candidate(&trail.state) {
            None => drop(trail.state.agenda.pop()),
            Some(next) if !self.can_pay(&trail.state, next.cost) => trail.state.pass_candidate(),
            Some(next) if next.cost.iter().any(|&(counter, _)| self.axes.has(counter)) => {
                return Step::Paused(Pause::Opportunity);
            }
            Some(_) => self.take_opportunity(trail),
        }
        Step::Moved
    }

    pub fn take_opportunity(&self, trail: &mut Trail) {
        if let Some(next) = self.candidate(&trail.state) {
            trail.state.agenda.pop();
            self.pay(trail, next.cost);
            self.grant(
                &mut trail.state,
                next.rule,
                (next.attack, None),
                next.count,
                next.tag,
            );
        }
    }
}

/// An attack that a rule grants if it can be paid for.
struct Candidate<'a> {
    rule: usize,
    attack: usize,
    cost: &'a [(usize, u32)],
    count: u32,
    tag: Option<usize>,
}

impl State {
    pub fn pass_candidate(&mut self) {
        if let Some(Task::Opportunity { candidate, .. }) = self.agenda.last_mut() {
            *candidate += 1;
        }
    }
}

impl AttackUnderWay {
    pub fn edit_blow(&mut self, effect: &BlowEffect) {
        let Self { blow, rerolls, .. } = self;
        match *effect {
            BlowEffect::AddDamage(damage) => blow.add(damage, true),
            BlowEffect::AddWeaponDice(count) => {
                blow.weapon_dice = blow.weapon_dice.saturating_add(count)
            }
            BlowEffect::EditDice(edit) => insert_place(&mut blow.edits, edit),
            BlowEffect::Explode(cap) => blow.explosions = blow.explosions.saturating_add(cap),
            BlowEffect::IgnoreResistance(ref kind) => {
                insert_sorted(&mut blow.pierced, kind.clone())
            }
            BlowEffect::DamageShare(ref share) => blow.share = Some(share.clone()),
            BlowEffect::Resist(ref kind) => insert_sorted(&mut blow.resisted, kind.clone()),
            BlowEffect::Halve => blow.is_halved = true,
            BlowEffect::Hold => blow.is_held = true,
            BlowEffect::BestOfTwo { crit_dice } => blow.roll_twice(crit_dice),
            BlowEffect::RerollDice { count, all_dice } => {
                let allowed = if all_dice {
                    &mut rerolls.any
                } else {
                    &mut rerolls.weapon
                };
                *allowed = allowed.saturating_add(count);
            }
        }
    }
}
