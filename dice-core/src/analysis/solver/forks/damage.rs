//! The ways for damage dice to fall. They are revealed only where a choice could act on them.

use std::rc::Rc;

use super::fork::{Band, Bands, Fork, Pick, Stop, chances};
use super::machine::Machine;
use crate::attack::{Hidden, Sight, Summands};
use crate::rules::{Op, Origin, Setting, State, Task, Trail};
use crate::{Fraction, Result};

impl Machine<'_> {
    pub(super) fn draw_mode(&self, state: &State) -> Fork {
        let modes = &self.model.attacks[state.attack().order.attack].modes;
        chances(state, modes, |trail, (chance, mode)| {
            trail.state.draw(*mode);
            chance.clone()
        })
    }

    /// Whether these are the first dice of an area that has more targets to come.
    fn awaits_area_roll(&self, state: &State) -> bool {
        let (attack, first) = (state.attack(), state.agenda.first());
        let (area, targets) = (
            self.model.attacks[attack.order.attack].area,
            self.model.targets.len(),
        );
        matches!(first, Some(Task::Volley(volley)) if volley.reached < area && volley.next < targets)
            && state.area_roll.is_none()
            && attack.blow.lands()
    }

    /// What the rules to come could act on, unless all of those dice are on the table.
    pub(super) fn unseen_dice(&mut self, state: &State) -> Result<Option<Sight>> {
        let (blow, sight) = self.rules.sight(state, self.plays_for_mean);
        Ok(self
            .calculator
            .has_unseen_dice(&blow, sight)?
            .then_some(sight))
    }

    /// Whether the damage reaches every threshold, however its dice fall.
    fn passes_thresholds(&mut self, state: &State) -> Result<bool> {
        let least = self
            .calculator
            .damage(&state.attack().blow.with_shown(Vec::new()))?
            .fixed;
        Ok(self
            .rules
            .thresholds(state)
            .into_iter()
            .all(|threshold| least >= i64::from(threshold)))
    }

    pub(super) fn show_dice(&mut self, state: &State, mut sight: Sight) -> Result<Fork> {
        if sight.hidden != Hidden::None && !self.passes_thresholds(state)? {
            sight.hidden = Hidden::None;
        }
        let key = (self.rules.sight(state, self.plays_for_mean).0, sight);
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

    /// The choice of which dice to reroll.
    pub(super) fn pick_dice(&mut self, state: &State) -> Result<Fork> {
        let attack = state.attack();
        // Dice are hidden only where the mean decides. It is final once no rule is to come.
        let rerolls = match attack.blow.has_hidden_dice()
            && self.rules.rules_to_come(state).next().is_none()
        {
            true => self.calculator.best_rerolls(&attack.blow, attack.rerolls)?,
            false => self.calculator.rerolls(&attack.blow, attack.rerolls)?,
        };
        let mut options = Vec::new();
        for reroll in rerolls {
            let mut state = state.clone();
            state.reroll(reroll.shown);
            options.push((Pick::Dice(reroll.dice), state.into()));
        }
        Ok(Fork::Choice(options))
    }

    /// Deals a blow, told apart by the thresholds that it reaches. A trail has room for one.
    pub(super) fn deal(&mut self, trail: &mut Trail) -> Result<Option<Stop>> {
        let state = &trail.state;
        let (mut attack, mut thresholds) = (None, Vec::new());
        if state.is_attacking() {
            if self.rules.awaits_match(state) {
                return Ok(Some(Stop::MatchDice(
                    self.calculator.matches(state.blow())?,
                )));
            }
            if self.awaits_area_roll(state) {
                return Ok(Some(Stop::RollArea(
                    self.calculator.roll_area(state.blow())?,
                )));
            }
            (attack, thresholds) = (
                Some(state.attack().order.attack),
                self.rules.thresholds(state),
            );
        }
        let bands = self.bands((attack, state.blow().as_dealt()), thresholds)?;
        match &bands.all[..] {
            [only] if trail.changes.damage.and(only.damage).is_none() => {
                self.land(trail, &bands, only);
                Ok(None)
            }
            _ => Ok(Some(Stop::Deal(bands))),
        }
    }

    pub(super) fn land(&self, trail: &mut Trail, bands: &Bands, band: &Band) {
        if band.damage.is_some() {
            (trail.changes.damage, trail.changes.origin) = (band.damage, bands.origin);
        }
        if let Some(hp) = self.model.hp_of(bands.target).filter(|_| band.wound > 0) {
            self.rules.operate(trail, Op::Wound(hp, band.wound));
        }
        trail.state.must_seek |= band.wound > 0;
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
