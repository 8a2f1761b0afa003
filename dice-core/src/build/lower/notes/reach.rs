//! What could ever happen in a fight, judged from the rules alone. It errs towards yes.

use super::super::calendar::ROUND;
use crate::notation::terms::covers;
use crate::rules::{BONUS, BlowEffect, CheckEffect, Effect, Grant, Model, REACTION, Rule};
use crate::rules::{Period, Window};
use crate::{Fraction, Mode, Outcome};

/// A check that can come up: an attack with the tags that it was granted with, or a rule's save.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Occasion {
    attack: Option<usize>,
    tags: [Option<usize>; 2],
    challenge: usize,
    is_rules_save: bool,
}

pub(super) struct Reach<'a> {
    model: &'a Model,
    occasions: Vec<Occasion>,
    /// Whether each rule can take effect.
    pub fires: Vec<bool>,
    /// The most that each counter can hold.
    highest: Vec<u32>,
    granted_modes: Vec<Mode>,
    has_degrees: bool,
}

impl<'a> Reach<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut reach = Self {
            model,
            occasions: Vec::new(),
            fires: vec![false; model.rules.len()],
            highest: model
                .counters
                .iter()
                .map(|(_, counter)| {
                    if counter.is_internal
                        && !matches!(counter.reset, Period::Attack | Period::Action)
                    {
                        counter.most
                    } else {
                        counter.start
                    }
                })
                .collect(),
            granted_modes: Vec::new(),
            has_degrees: false,
        };
        // What others do to its counters is not known here.
        for counter in model.shared.iter().flat_map(Rule::writes) {
            reach.highest[counter] = model.counters[counter].1.most;
        }
        for attack in (0..model.attacks.len()).filter(|&attack| model.attacks[attack].listed > 0) {
            reach.add_attack(attack, [None; 2]);
        }
        // Each pass can only add, so this ends.
        loop {
            let before = (reach.fires.clone(), reach.occasions.len());
            for (index, rule) in model.rules.iter().enumerate() {
                if reach.can_fire(rule) {
                    reach.fires[index] = true;
                    reach.follow(rule);
                }
            }
            if before == (reach.fires.clone(), reach.occasions.len()) {
                return reach;
            }
        }
    }

    pub fn makes(&self, attack: usize) -> bool {
        self.occasions
            .iter()
            .any(|occasion| occasion.attack == Some(attack))
    }

    fn add(&mut self, occasion: Occasion) {
        if !self.occasions.contains(&occasion) {
            self.occasions.push(occasion);
        }
    }

    fn add_attack(&mut self, attack: usize, tags: [Option<usize>; 2]) {
        let challenge = self.model.attacks[attack].challenge;
        self.add(Occasion {
            attack: Some(attack),
            tags,
            challenge,
            is_rules_save: false,
        });
    }

    fn can_fire(&self, rule: &Rule) -> bool {
        let is_at_hand = |&(counter, least): &(usize, u32)| least <= self.highest[counter];
        let mut needs = rule
            .guard
            .counters
            .iter()
            .map(|(counter, values)| (*counter, *values.start()));
        let is_barred = rule.is_bonus_action && rule.window == Window::OffTurn;
        rule.cost.iter().all(is_at_hand)
            && needs.all(|need| is_at_hand(&need))
            && rule
                .guard
                .natural
                .as_ref()
                .is_none_or(|faces| (1..=20).any(|face| faces.contains(&face)))
            && rule.guard.hp.as_ref().is_none_or(|hp| !hp.is_empty())
            && rule.chance != Fraction::ZERO
            && !is_barred
            && rule
                .guard
                .counters
                .iter()
                .all(|(counter, values)| !self.is_past_the_fight(*counter, *values.start()))
            && (!rule.window.is_in_attack() || self.occasions_of(rule).next().is_some())
    }

    fn is_past_the_fight(&self, counter: usize, least: u32) -> bool {
        self.model.counters[counter].0 == ROUND && least > self.model.rounds / self.model.fights
    }

    fn occasions_of(&self, rule: &Rule) -> impl Iterator<Item = Occasion> {
        self.occasions.iter().copied().filter(|occasion| {
            let (guard, challenge) = (&rule.guard, &self.model.challenges[occasion.challenge]);
            let outcomes = challenge.judge.outcomes(self.has_degrees);
            let is_missed =
                |outcome: &Outcome| rule.window == Window::DamageSeen && *outcome <= Outcome::Miss;
            (!occasion.is_rules_save || rule.edits_saves())
                && guard.suits_check(challenge.judge.kind, challenge.ability)
                && guard
                    .attack
                    .is_none_or(|attack| occasion.attack == Some(attack))
                && guard.suits_attack(
                    occasion.attack.map(|attack| &self.model.attacks[attack]),
                    occasion.tags,
                )
                && (guard.outcomes.is_empty()
                    || guard
                        .outcomes
                        .iter()
                        .any(|own| outcomes.contains(own) && !is_missed(own)))
                && (guard.modes.is_empty()
                    || guard
                        .modes
                        .iter()
                        .any(|&mode| self.can_have(occasion, mode)))
        })
    }

    fn can_have(&self, occasion: &Occasion, mode: Mode) -> bool {
        let attack = occasion.attack.filter(|_| !occasion.is_rules_save);
        let own: Vec<_> = attack.map_or(vec![Mode::Normal], |attack| {
            self.model.attacks[attack]
                .modes
                .iter()
                .map(|(_, mode)| *mode)
                .collect()
        });
        let has = |mode| own.contains(&mode) || self.granted_modes.contains(&mode);
        let has_advantage = has(Mode::Advantage) || has(Mode::ElvenAccuracy);
        match mode {
            Mode::Normal => has(Mode::Normal) || (has_advantage && has(Mode::Disadvantage)),
            Mode::Disadvantage => has(Mode::Disadvantage),
            Mode::Advantage | Mode::ElvenAccuracy => has_advantage,
        }
    }

    /// Takes in all that a rule makes possible.
    fn follow(&mut self, rule: &Rule) {
        let occasions: Vec<_> = match rule.window.is_in_attack() {
            true => self
                .occasions_of(rule)
                .map(|occasion| (occasion.attack, occasion.tags))
                .collect(),
            false => vec![(None, [None; 2])],
        };
        for &(attack, tags) in &occasions {
            if let Some(challenge) = rule.save {
                self.add(Occasion {
                    attack,
                    tags,
                    challenge,
                    is_rules_save: true,
                });
            }
        }
        let implied = match rule.window {
            Window::OffTurn => Some(REACTION),
            _ => rule.is_bonus_action.then_some(BONUS),
        };
        for effect in &rule.effects {
            match effect {
                Effect::Set(counter, value) => {
                    self.highest[*counter] = self.highest[*counter].max(*value)
                }
                Effect::Add(counter, 1..) => {
                    self.highest[*counter] = self.model.counters[*counter].1.most
                }
                Effect::Check(CheckEffect::Degrees) => self.has_degrees = true,
                Effect::Check(CheckEffect::Grant(mode)) if !self.granted_modes.contains(mode) => {
                    self.granted_modes.push(*mode)
                }
                Effect::Attack {
                    grant,
                    count: 1..,
                    tag,
                    ..
                } => {
                    let attacks: Vec<_> = match grant {
                        Grant::Present => occasions
                            .iter()
                            .map(|(attack, _)| attack.unwrap_or(0))
                            .filter(|&attack| attack < self.model.attacks.len())
                            .collect(),
                        Grant::Named(attack) => vec![*attack],
                        Grant::FirstPayable(candidates) => {
                            candidates.iter().map(|(attack, _)| *attack).collect()
                        }
                    };
                    for attack in attacks {
                        self.add_attack(attack, [*tag, implied]);
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether some effect of the rule, other than on a counter, can change a fight.
    pub fn acts(&self, rule: &Rule) -> bool {
        rule.effects.iter().any(|effect| match effect {
            Effect::Set(..) | Effect::Add(..) => false,
            Effect::Attack {
                grant: Grant::FirstPayable(candidates),
                ..
            } => !candidates.is_empty(),
            Effect::Attack { count, .. } => *count > 0,
            Effect::EndAttacks
            | Effect::ForgoAttack
            | Effect::AnotherTurn
            | Effect::Deal(_)
            | Effect::Outward(_) => true,
            Effect::Check(effect) => self
                .occasions_of(rule)
                .any(|occasion| self.edits_check(*effect, &occasion)),
            Effect::Blow(effect) => self.occasions_of(rule).any(|occasion| {
                occasion
                    .attack
                    .is_some_and(|attack| self.edits_blow(effect, attack) && self.can_land(rule))
            }),
        })
    }

    /// A blow that is edited only on a miss is never dealt, unless a rule gives it a share.
    fn can_land(&self, rule: &Rule) -> bool {
        let gives_share = |other: &Rule| {
            other
                .blow_effects()
                .any(|effect| matches!(effect, BlowEffect::DamageShare(_)))
        };
        let outcomes = &rule.guard.outcomes;
        outcomes.is_empty()
            || outcomes.iter().any(|outcome| *outcome > Outcome::Miss)
            || rule.check_effects().next().is_some()
            || self.model.rules.iter().any(gives_share)
    }

    fn edits_check(&self, effect: CheckEffect, occasion: &Occasion) -> bool {
        let challenge = &self.model.challenges[occasion.challenge];
        match effect {
            CheckEffect::BestOfThree => self.can_have(occasion, Mode::Advantage),
            CheckEffect::CritRange(_) => challenge.ability.is_none(),
            CheckEffect::SetOutcome(outcome) => challenge
                .judge
                .outcomes(self.has_degrees)
                .contains(&outcome),
            _ => true,
        }
    }

    pub fn edits_blow(&self, effect: &BlowEffect, attack: usize) -> bool {
        let (attack, damage_list) = (&self.model.attacks[attack], &self.model.damage_list);
        let of_rules = self.model.rules.iter().flat_map(Rule::damages);
        let parts = || {
            [attack.weapon]
                .into_iter()
                .chain(attack.extras())
                .chain(of_rules.clone())
                .map(|part| &damage_list.damages[part])
        };
        let has_dice = |all_dice: bool| {
            parts()
                .take(if all_dice { usize::MAX } else { 1 })
                .any(|part| part.has_dice())
        };
        let deals = |name: &String| {
            attack.types.is_empty()
                || parts().any(|part| part.types().any(|kind| covers(name, kind)))
        };
        match effect {
            BlowEffect::AddDamage(_)
            | BlowEffect::DamageShare(_)
            | BlowEffect::Hold
            | BlowEffect::Resist(_)
            | BlowEffect::Halve => true,
            BlowEffect::AddWeaponDice(count) => *count > 0 && has_dice(false),
            BlowEffect::Explode(cap) => {
                *cap > 0 && damage_list.damages[attack.weapon].has_loose_dice()
            }
            BlowEffect::BestOfTwo { .. } => has_dice(false),
            BlowEffect::RerollDice { count, all_dice } => {
                *count > 0
                    && parts()
                        .take(if *all_dice { usize::MAX } else { 1 })
                        .any(|part| part.has_loose_dice())
            }
            BlowEffect::IgnoreResistance(name) => deals(name),
            BlowEffect::EditDice(edit) => {
                let edit = &damage_list.edits[*edit];
                has_dice(edit.all_dice) && edit.kind.as_ref().is_none_or(deals)
            }
        }
    }
}
