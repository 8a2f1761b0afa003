//! The course of an attack. Damage dice are revealed only where a choice could act on them.

use std::rc::Rc;

use super::Machine;
use super::axes::Op;
use super::fork::{Band, Bands, Event, Fork, Origin, Pause, Pick, Step, Trail, chances};
use super::state::{AttackUnderWay, Order, Phase, State, Task};
use crate::attack::{Blow, Hidden, Rerolls, Sight, Summands};
use crate::rules::Window;
use crate::rules::{BlowEffect, Effect, Rule, Setting, accepts};
use crate::{CheckKind, Fraction, Mode, Outcome, Result};

impl State {
    fn draw(&mut self, mode: Mode) {
        self.d20_mut().check.grant(mode);
        self.go_on_with(Task::Attack(Phase::Open(Window::BeforeRoll)));
    }

    /// Ends the dealing of the task that is moving, whose damage reached the threshold `at_least`.
    fn end_dealing(&mut self, at_least: u32) {
        if let Some(Task::Attack(_)) = self.agenda.pop() {
            self.agenda
                .push(Task::Attack(Phase::Open(Window::DamageDealt)));
            let attack = self.attack_mut();
            attack.used.clear();
            (attack.blow, attack.dealt_at_least) = (Blow::default(), at_least);
        }
    }
}

impl Machine<'_> {
    pub(super) fn begin_attack(&self, state: &mut State, order: Order, target: usize) {
        let attack = &self.model.attacks[order.attack];
        let mut under_way = AttackUnderWay {
            order,
            d20: self.new_d20(attack.challenge, target),
            blow: Blow {
                weapon: attack.weapon,
                target,
                area_roll: state.area_roll.clone(),
                ..Blow::default()
            },
            dealt_at_least: 0,
            dice_match: None,
            rerolls: Rerolls::default(),
            used: Vec::new(),
        };
        for effect in &attack.setup {
            under_way.edit_blow(effect);
        }
        state.attack = Some(Box::new(under_way));
        state
            .agenda
            .push(Task::Attack(Phase::Open(Window::BeforeAttack)));
    }

    pub(super) fn step_attack(&mut self, trail: &mut Trail, phase: Phase) -> Result<Step> {
        let state = &mut trail.state;
        match phase {
            Phase::DrawMode => match self.model.attacks[state.attack().order.attack].modes[..] {
                [(_, mode)] => state.draw(mode),
                _ => return Ok(Step::Paused(Pause::DrawMode)),
            },
            Phase::Open(Window::RollSeen) if self.needs_no_roll(state) => {
                state.judge(Outcome::Hit, None)
            }
            Phase::Open(window) => {
                state.go_on_with(Task::Attack(Phase::after(window)));
                self.open(state, window);
            }
            Phase::Judge => return self.judge(state),
            Phase::Settle => self.settle(trail),
            Phase::Deal if self.awaits_match(state) => {
                return Ok(Step::Paused(Pause::MatchDice(
                    self.calculator.matches(&state.attack().blow)?,
                )));
            }
            Phase::Deal if self.awaits_area_roll(state) => {
                return Ok(Step::Paused(Pause::RollArea(
                    self.calculator.roll_area(&state.attack().blow)?,
                )));
            }
            Phase::Deal => {
                let (mut blow, thresholds) = (state.attack().blow.clone(), self.thresholds(state));
                for shown in blow.shown.iter_mut().flatten() {
                    shown.keep_lowest(0);
                }
                self.leave_persistent(trail, &blow);
                return self.deal(trail, blow, thresholds);
            }
            Phase::Over | Phase::Forgone => {
                state.agenda.pop();
                state.attack = None;
                if state.agenda.is_empty() {
                    self.end_attack(state);
                }
            }
        }
        Ok(Step::Moved)
    }

    pub(super) fn draw_mode(&self, state: &State) -> Fork {
        let modes = &self.model.attacks[state.attack().order.attack].modes;
        chances(state, modes, |trail, (chance, mode)| {
            trail.state.draw(*mode);
            chance.clone()
        })
    }

    fn needs_no_roll(&self, state: &State) -> bool {
        self.model.challenges[state.attack().d20.challenge]
            .judge
            .kind
            == CheckKind::Auto
    }

    /// Whether these are the first dice of an area that has more targets to come.
    fn awaits_area_roll(&self, state: &State) -> bool {
        let (attack, first) = (state.attack(), state.agenda.first());
        let area = self.model.attacks[attack.order.attack].area;
        matches!(first, Some(Task::Volley(volley)) if volley.reached < area && volley.next < volley.end)
            && state.area_roll.is_none()
            && attack.blow.lands()
    }

    /// Whether a rule may ask if the dice match, and that is not known yet.
    fn awaits_match(&self, state: &State) -> bool {
        let asks = |rule: &Rule| rule.guard.dice_match.is_some() && state.suits(rule, self.model);
        state.attack().dice_match.is_none() && self.model.rules.iter().any(asks)
    }

    /// Leaves a blow's persistent damage on the target. To do so twice changes nothing.
    pub(super) fn leave_persistent(&self, trail: &mut Trail, blow: &Blow) {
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
        trail.state.go_on_with(Task::Attack(next));
    }

    /// What the rules to come could act on, unless all of those dice are on the table.
    pub(super) fn unseen_dice(&mut self, state: &State) -> Result<Option<Sight>> {
        let (blow, sight) = self.sight(state);
        Ok(self
            .calculator
            .has_unseen_dice(&blow, sight)?
            .then_some(sight))
    }

    /// The blow with its dice in the groups that the rules to come need, and what they need to see.
    fn sight(&self, state: &State) -> (Blow, Sight) {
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
        if !(self.plays_for_mean && only_rolls_again && rerolls == 1) {
            sight.hidden = Hidden::None;
        }
        (blow, sight)
    }

    /// Whether the damage reaches every threshold, however its dice fall.
    fn passes_thresholds(&mut self, state: &State) -> Result<bool> {
        let least = self
            .calculator
            .damage(&state.attack().blow.with_shown(Vec::new()))?
            .fixed;
        Ok(self
            .thresholds(state)
            .into_iter()
            .all(|threshold| least >= i64::from(threshold)))
    }

    pub(super) fn show_dice(&mut self, state: &State, mut sight: Sight) -> Result<Fork> {
        if sight.hidden != Hidden::None && !self.passes_thresholds(state)? {
            sight.hidden = Hidden::None;
        }
        let key = (self.sight(state).0, sight);
        let looks = match self.known_looks.get(&key) {
            Some(known) => known.clone(),
            None => {
                let looks = Rc::new(self.calculator.look(&key.0, sight)?);
                self.known_looks.entry(key).or_insert(looks).clone()
            }
        };
        Ok(chances(state, &looks, |trail, (chance, seen)| {
            trail.state.attack_mut().blow = seen.clone();
            chance.clone()
        }))
    }

    pub(super) fn step_reroll(&mut self, state: &mut State) -> Result<Step> {
        if state.attack().rerolls == Rerolls::default() {
            state.agenda.pop();
            return Ok(Step::Moved);
        }
        Ok(Step::Paused(
            self.unseen_dice(state)?
                .map_or(Pause::PickDice, Pause::ShowDice),
        ))
    }

    /// The choice of which dice to reroll.
    pub(super) fn pick_dice(&mut self, state: &State) -> Result<Fork> {
        let attack = state.attack();
        // Dice are hidden only where the mean decides. It is final once no rule is to come.
        let rerolls =
            match attack.blow.has_hidden_dice() && self.rules_to_come(state).next().is_none() {
                true => self.calculator.best_rerolls(&attack.blow, attack.rerolls)?,
                false => self.calculator.rerolls(&attack.blow, attack.rerolls)?,
            };
        let mut options = Vec::new();
        for reroll in rerolls {
            let mut state = state.clone();
            state.agenda.pop();
            let attack = state.attack_mut();
            (attack.blow.shown, attack.rerolls) = (reroll.shown, Rerolls::default());
            options.push((Pick::Dice(reroll.dice), state.into()));
        }
        Ok(Fork::Choice(options))
    }

    /// The amounts of this attack's damage that some guard asks about, ascending.
    fn thresholds(&self, state: &State) -> Vec<u32> {
        let rules = self
            .order
            .all(Window::DamageDealt)
            .map(|rule| &self.model.rules[rule]);
        let mut thresholds: Vec<_> = rules
            .filter(|rule| rule.guard.damage_at_least > 0 && state.suits(rule, self.model))
            .map(|rule| rule.guard.damage_at_least)
            .collect();
        thresholds.sort_unstable();
        thresholds.dedup();
        thresholds
    }

    /// Deals a blow, told apart by which of the `thresholds` it reaches. A trail has room for one.
    pub(super) fn deal(
        &mut self,
        trail: &mut Trail,
        blow: Blow,
        thresholds: Vec<u32>,
    ) -> Result<Step> {
        let is_own = matches!(trail.state.agenda.last(), Some(Task::Attack(_)));
        let attack = is_own.then(|| trail.state.attack().order.attack);
        let bands = self.bands((attack, blow), thresholds)?;
        match &bands.all[..] {
            [only] if trail.changes.damage.and(only.damage).is_none() => {
                self.land(trail, &bands, only);
                Ok(Step::Moved)
            }
            _ => Ok(Step::Paused(Pause::Deal(bands))),
        }
    }

    pub(super) fn land(&self, trail: &mut Trail, bands: &Bands, band: &Band) {
        if band.damage.is_some() {
            (trail.changes.damage, trail.changes.origin) = (band.damage, bands.origin);
        }
        if let Some(hp) = self.model.hp_of(bands.target).filter(|_| band.wound > 0) {
            self.operate(trail, Op::Wound(hp, band.wound));
        }
        trail.state.must_seek |=
            band.wound > 0 || (band.damage.is_some() && self.model.setting == Setting::Encounter);
        trail.state.end_dealing(band.at_least);
    }

    fn bands(&mut self, origin: Origin, thresholds: Vec<u32>) -> Result<Bands> {
        let key = (origin, thresholds);
        if let Some(known) = self.known_blows.get(&key) {
            return Ok(known.clone());
        }
        self.meter.spend(2000)?;
        let ((attack, blow), thresholds) = &key;
        let origin = self
            .origins
            .insert_full((*attack, blow.with_shown(Vec::new())))
            .0;
        let (damage, tray) = (self.calculator.damage(blow)?, &mut self.calculator.tray);
        // An encounter takes the damage off hit points itself.
        let hp = self.model.targets[blow.target]
            .hp
            .filter(|_| self.model.setting == Setting::Listed);
        let class = |amount: i64| {
            let at_least = thresholds
                .iter()
                .copied()
                .rfind(|&least| amount >= i64::from(least));
            (
                at_least.unwrap_or(0),
                amount.min(hp.unwrap_or(0).into()) as u32,
            )
        };
        let mut band = |chance, (at_least, wound), damage: Summands| {
            let is_reported = !damage.is_nothing() && self.last_blow.is_none();
            Band {
                chance,
                at_least,
                wound,
                damage: is_reported.then(|| self.damages.insert_full(damage).0),
            }
        };
        let mut all = Vec::new();
        if class(damage.fixed) == class(tray.max(&damage)?) {
            all.push(band(Fraction::ONE, class(damage.fixed), damage));
        } else {
            let table = tray.table(&damage, self.meter)?;
            for (class, part) in table.partition(class, self.meter)? {
                let chance = Fraction::ratio(part.total().clone(), table.total().clone());
                let part = part.with_truncated(table.truncated.clone());
                all.push(band(chance, class, tray.summands(&part, self.meter)?));
            }
        }
        let bands = Bands {
            origin,
            target: blow.target,
            all: all.into(),
        };
        Ok(self.known_blows.entry(key).or_insert(bands).clone())
    }
}
