//! How long an effect can be expected to last.

use super::basics::is_time;
use super::edge::{Edge, Roll};
use super::outlook::{Tactician, blend, chance_to_be_disabled};
use super::weights::BLESSING;
use crate::data::Flags;
use crate::encounter::roster::Id;
use crate::rules::{Condition, Counter, Expiry, OnDamage, Period, Release};
use crate::{Ability, CheckKind};

/// How many of these turns something lasts, if it `stays` through each with this chance.
fn kept(turns: f64, stays: f64) -> f64 {
    turns / (1.0 + (turns - 1.0).max(0.0) * (1.0 - stays) * 1.5)
}

impl Tactician<'_> {
    /// For how many of its bearer's turns a counter can be expected to last.
    pub(super) fn turns(&self, counter: &Counter, owner: Id, bearer: Id) -> f64 {
        let is_brief = is_time(counter)
            || matches!(counter.reset, Period::Turn | Period::Round)
            || counter.expires.is_some();
        let longest: f64 = match counter.expires {
            _ if counter.conditions == Flags::of([Condition::Prone]) => 0.4,
            Some(Expiry::EndOfNextTurn) if !counter.is_mark => 2.0,
            // A turn that is only put off is worth less than one that never comes.
            _ if is_brief && counter.is_mark => 0.55,
            _ if is_brief => 1.0,
            _ => counter.duration.map_or(f64::INFINITY, f64::from),
        };
        // A stance serves the present turn too.
        let mut turns =
            longest.min(
                self.turns_left(bearer)
                    .max(if counter.is_mark { 0.5 } else { 1.0 }),
            );
        let line = self.field.position.line(self.kind(bearer).side);
        if counter.on_damage == Some(OnDamage::Ends) {
            // It lasts only while there are others to attack.
            turns = turns.min(0.4 + 0.65 * self.rounds_if_won * (1.0 - self.share(bearer)));
        }
        let holds = if counter.concentration {
            self.chance_to_concentrate(owner)
        } else {
            1.0
        };
        let mut stays = holds;
        stays *= 1.0
            - counter
                .save_ends
                .map_or(0.0, |release| self.chance_of_release(bearer, release));
        stays *= 1.0
            - 0.5
                * counter
                    .escape
                    .map_or(0.0, |release| self.chance_of_release(bearer, release));
        if counter.can_wake && line.able > 1 {
            // A weaker ally gladly spends its turn to wake it.
            let typical = &self.field.playbook.typical[self.kind(bearer).side as usize];
            let is_leader = self.habits(bearer).threat > 1.2 * typical.threat;
            stays *= if is_leader { 0.1 } else { 0.8 };
        }
        stays *= if counter.on_damage == Some(OnDamage::Save) {
            0.5
        } else {
            1.0
        };
        let weight = match () {
            // A spell on its caster may break before it has served one round.
            _ if bearer == owner => BLESSING * blend(1.0, holds, 0.6),
            _ if counter.on_ally && counter.concentration => BLESSING,
            // A blow may free its bearer before it has lost one turn.
            _ if counter.on_damage == Some(OnDamage::Save) => 0.7,
            _ => 1.0,
        };
        weight * kept(turns, stays)
    }

    /// The chance that a caster keeps its spell through a round.
    fn chance_to_concentrate(&self, id: Id) -> f64 {
        let (hit, incoming) = (self.habits_against(id).hit, self.incoming(id));
        let bonus = f64::from(self.kind(id).stats.save_bonus(Ability::Con));
        let save = Roll {
            kind: CheckKind::Save,
            need: (hit / 2.0).clamp(10.0, 30.0) - bonus,
        };
        let fails = save.odds(&Edge::default()).lands;
        let by_wounds = 0.55 * fails * incoming / hit + 0.25 * incoming / self.hp(id).max(1.0);
        1.0 / (1.0 + by_wounds + 0.8 * chance_to_be_disabled(self.field, self.kind(id).side))
    }

    pub(super) fn chance_of_release(&self, id: Id, release: Release) -> f64 {
        let stats = &self.kind(id).stats;
        let need = release.dc - stats.save_bonus(stats.better_save(release.ability, release.or));
        let edge = Edge::of_modes((release.is_magical && stats.magic_resistance, false));
        1.0 - Roll {
            kind: CheckKind::Save,
            need: need.into(),
        }
        .odds(&edge)
        .lands
    }
}
