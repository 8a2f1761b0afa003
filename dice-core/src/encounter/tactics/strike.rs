//! One attack as tactics see it: what rides on it, and what it comes to against a defender.

use super::basics::{Means, Term, has_deeds, is_time};
use super::edge::{Edge, Odds, Roll};
use super::regeneration::Regeneration;
use crate::build::Stats;
use crate::encounter::kind::Kind;
use crate::rules::{AppliesTo, Attack, BlowEffect, Challenge, Effect, Rule, Window, accepts};
use crate::{CheckKind, Mode, Outcome};

/// A rule that edits an attack at no lasting cost.
pub(super) struct Rider {
    pub rule: usize,
    /// Whether it can be used only once in a turn.
    pub is_once: bool,
}

pub(super) struct Strike {
    /// What always applies.
    pub edge: Edge,
    /// What applies if its guard holds.
    pub riders: Vec<Rider>,
    /// The rules that do something more when it lands.
    pub follow_ups: Vec<usize>,
    /// Whether one of those is its very own, and leaves a mark.
    pub marks: bool,
    /// The share of its damage that is dealt when it does not land, and what is added to that.
    pub share_on_miss: f64,
    pub damage_on_miss: f64,
}

impl Strike {
    pub fn new(kind: &Kind, index: usize, edges: &[Edge], means: &Means) -> Self {
        let (model, attack) = (&kind.model, &kind.model.attacks[index]);
        let challenge = &model.challenges[attack.challenge];
        let (landed, missed) = match challenge.judge.kind {
            CheckKind::Save => (Outcome::Failure, Outcome::Success),
            _ => (Outcome::Hit, Outcome::Miss),
        };
        let likeliest = attack
            .modes
            .iter()
            .max_by_key(|(share, _)| share)
            .map_or(Mode::Normal, |&(_, mode)| mode);
        let edits = attack
            .setup
            .iter()
            .filter(|effect| !matches!(effect, BlowEffect::AddDamage(_)));
        let mut strike = Self {
            edge: edits.fold(Edge::of_mode(likeliest), |all, effect| {
                all + Edge::of_blow(effect, means)
            }),
            riders: Vec::new(),
            follow_ups: Vec::new(),
            marks: false,
            share_on_miss: attack.on_success.map_or(0.0, |left| left.share().to_f64()),
            damage_on_miss: 0.0,
        };

        let is_free = |rule: &Rule| {
            let is_brief = |&(counter, _): &(usize, u32)| {
                is_time(kind.counter(counter)) || kind.counter(counter).is_mark
            };
            rule.cost.iter().all(is_brief) && !rule.is_bonus_action
        };
        let is_usual = |rule: &Rule| {
            let guard = &rule.guard;
            let is_about_it = rule.applies_to == AppliesTo::OwnAttacks
                && rule.window.is_in_attack()
                && model.could_suit(rule, index, &[]);
            is_about_it
                && is_free(rule)
                && guard.natural.is_none()
                && guard.dice_match.is_none()
                && accepts(&guard.modes, Some(Mode::Normal))
        };
        for (place, rule) in model
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| is_usual(rule))
        {
            if accepts(&rule.guard.outcomes, Some(landed)) {
                strike.add_to_landing(kind, place, edges);
            } else if accepts(&rule.guard.outcomes, Some(missed)) {
                strike.add_to_miss(rule, means);
            }
        }
        strike
    }

    fn add_to_landing(&mut self, kind: &Kind, index: usize, edges: &[Edge]) {
        let (rule, edge) = (&kind.model.rules[index], edges[index]);
        let leaves_mark = rule.writes().any(|counter| kind.counter(counter).is_mark);
        let does_more = |effect: &Effect| {
            matches!(
                effect,
                Effect::Deal(_) | Effect::Outward(_) | Effect::Attack { .. }
            )
        };
        if has_deeds(rule)
            && rule.window > Window::BeforeAttack
            && (leaves_mark || rule.effects.iter().any(does_more))
        {
            self.follow_ups.push(index);
            self.marks |=
                leaves_mark && (rule.guard.attack.is_some() || !rule.guard.tags.is_empty());
        }
        let is_a_trade = rule.is_optional() && (edge.flat < 0.0 || edge.disadvantage);
        if edge.is_none() || is_a_trade {
            return;
        }
        if rule.reads().next().is_none() && rule.guard.facts.is_empty() {
            self.edge = self.edge + edge;
            return;
        }
        // Of the ways to spend one thing, the best stands for all.
        let is_rival = |rider: &&mut Rider| {
            !rule.cost.is_empty() && kind.model.rules[rider.rule].cost == rule.cost
        };
        match self.riders.iter_mut().find(is_rival) {
            Some(rival) if edges[rival.rule].damage < edge.damage => rival.rule = index,
            Some(_) => {}
            None => self.riders.push(Rider {
                rule: index,
                is_once: !rule.cost.is_empty(),
            }),
        }
    }

    fn add_to_miss(&mut self, rule: &Rule, means: &Means) {
        for effect in &rule.effects {
            match effect {
                Effect::Blow(BlowEffect::DamageShare(share)) => self.share_on_miss = share.to_f64(),
                Effect::Deal(damage) => self.damage_on_miss += means.of(*damage),
                _ => {}
            }
        }
    }
}

/// An attack against one kind of defender.
#[derive(Clone, Copy)]
pub(super) struct Matchup {
    pub roll: Roll,
    pub edge: Edge,
    /// The mean damage when it lands, and the share of that which a crit adds.
    pub damage: f64,
    pub crit_share: f64,
    pub stops_regeneration: bool,
    /// Its mean with no further edge.
    pub usual: f64,
}

/// The roll of a challenge against a defender, and what the challenge and the defender do to it.
pub(super) fn roll_of(challenge: &Challenge, defender: &Stats, means: &Means) -> (Roll, Edge) {
    let mut edge = challenge
        .setup
        .iter()
        .fold(Edge::default(), |all, &effect| {
            all + Edge::of_check(effect, means)
        });
    let need = match challenge.ability {
        Some(ability) => {
            edge.advantage |= challenge.is_magical && defender.magic_resistance;
            challenge.judge.against as f64
                - f64::from(defender.save_bonus(defender.better_save(ability, challenge.or)))
        }
        None => defender.foe.ac.unwrap_or_default().into(),
    };
    (
        Roll {
            kind: challenge.judge.kind,
            need,
        },
        edge,
    )
}

impl Matchup {
    pub fn new(
        kind: &Kind,
        (attack, strike): (&Attack, &Strike),
        (defender, regeneration): (&Stats, Option<&Regeneration>),
        means: &Means,
    ) -> Self {
        let (roll, edge) = roll_of(&kind.model.challenges[attack.challenge], defender, means);
        let terms = || {
            [attack.weapon]
                .into_iter()
                .chain(attack.extras())
                .flat_map(|damage| &means.damages[damage])
        };
        let main = terms()
            .find_map(|term| term.kind.as_deref())
            .unwrap_or_default();
        let through = |term: &Term| {
            term.mean
                * defender
                    .defences
                    .share_of(term.kind.as_deref().unwrap_or(main), attack.is_nonmagical)
        };
        let damage = terms().map(through).sum::<f64>().max(0.0);
        let dice: f64 = terms().filter(|term| term.has_dice).map(through).sum();
        let crit_share = if kind.is_pathfinder {
            1.0
        } else {
            dice / damage.max(1.0)
        };
        let stops = |own: &Regeneration| {
            terms().any(|term| own.is_stopped_by(term.kind.as_deref().unwrap_or(main)))
        };
        let mut matchup = Self {
            roll,
            edge,
            damage,
            crit_share,
            stops_regeneration: regeneration.is_some_and(stops),
            usual: 0.0,
        };
        matchup.usual = matchup.mean(strike, Edge::default());
        matchup
    }

    /// Its odds under all that edits it, and the mean damage when it lands and when it does not.
    pub fn under(&self, strike: &Strike, more: Edge) -> (Odds, f64, f64) {
        let edge = self.edge + strike.edge + more;
        let odds = self.roll.odds(&edge);
        let plain = (self.damage + edge.damage).max(0.0) * (1.0 + edge.growth);
        let landed = plain * (1.0 + self.crit_share * odds.crits / odds.lands.max(0.01));
        (
            odds,
            landed,
            plain * strike.share_on_miss + strike.damage_on_miss,
        )
    }

    pub fn mean(&self, strike: &Strike, more: Edge) -> f64 {
        let (odds, landed, missed) = self.under(strike, more);
        odds.lands * landed + (1.0 - odds.lands) * missed
    }
}
