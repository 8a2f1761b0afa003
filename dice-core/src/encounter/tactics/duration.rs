//! How long an effect can be expected to last.

use super::basics::is_time;
use super::edge::{Edge, Roll};
use super::outlook::Tactician;
use crate::data::Flags;
use crate::encounter::roster::Id;
use crate::rules::{Condition, Counter, Expiry, OnDamage, Period, Release};
use crate::{Ability, CheckKind};

/// How many of these turns something lasts, if it `stays` through each with this chance.
fn kept(turns: f64, stays: f64) -> f64 {
    turns / (1.0 + (turns - 1.0).max(0.0) * (1.0 - stays) * 0.75)
}

impl Tactician<'_> {
    /// For how many of its bearer's turns a counter can be expected to last.
    pub(super) fn turns(&self, counter: &Counter, owner: Id, bearer: Id) -> f64 {
        let is_brief = is_time(counter)
            || matches!(counter.reset, Period::Turn | Period::Round)
            || counter.expires.is_some();
        let longest: f64 = match counter.expires {
            _ if counter.conditions == Flags::of([Condition::Prone]) => 0.5,
            Some(Expiry::EndOfNextTurn) if !counter.is_mark => 2.0,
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
            turns = turns.min(0.3 + 0.75 * self.rounds * (1.0 - self.share(bearer)));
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
            stays *= if is_leader { 0.2 } else { 0.8 };
        }
        stays *= if counter.on_damage == Some(OnDamage::Save) {
            0.7
        } else {
            1.0
        };
        if bearer == owner {
            // A spell on its caster may break before it has served one round.
            return kept(turns, stays) * (0.5 + 0.5 * holds);
        }
        kept(turns, stays)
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
        let breaks = fails * incoming / hit + 0.3 * incoming / self.hp(id).max(1.0);
        1.0 / (1.0 + breaks)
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
