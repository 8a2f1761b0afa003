//! [`Playbook`]: what tactics know of each kind of creature before the first die.

use std::sync::OnceLock;

use super::basics::{Means, Term, has_deeds, is_time};
use super::edge::Edge;
use super::habits::Habits;
use super::regeneration::Regeneration;
use super::strike::{Matchup, Strike};
use crate::encounter::keys::Side;
use crate::encounter::kind::Kind;
use crate::encounter::roster::{Id, Roster};
use crate::limits::Meter;
use crate::rules::{AppliesTo, Effect, Grant, Rule, Window};
use crate::{CheckKind, Fraction, Result};

/// What is known of one rule.
pub(super) struct Gist {
    pub edge: Edge,
    /// Whether it does more than to edit a check and its blow.
    pub has_deeds: bool,
    /// Whether its worth or its guard depends on whom it is aimed at.
    pub is_aimed: bool,
    /// Whether it leaves a mark on its target, itself or through its attacks.
    pub marks: bool,
    /// Whether it spends something that does not come back each round.
    pub is_costly: bool,
    /// Whether it only attacks, and for nothing. A creature with no other option simply does it.
    pub is_plain: bool,
    /// Whether nothing comes of it but attack rolls at one target, and their own damage.
    pub only_deals: bool,
    /// Whether it gives the turn more to spend.
    pub adds_time: bool,
    /// It is the same for rules that take the same parts of a turn.
    pub signature: usize,
    /// It is the same for the rules that cast one spell in one way, from slots of different levels.
    pub ladder: Option<usize>,
}

pub(super) struct Profile {
    /// By attack.
    pub strikes: Vec<Strike>,
    /// By rule.
    pub gists: Vec<Gist>,
    /// By counter, the rules that it must be up for.
    pub dependents: Vec<Vec<usize>>,
    /// The optional rules in the midst of its attacks that take the bonus action.
    pub bonus_riders: Vec<usize>,
    /// By the kind of the defender, and then by attack.
    matchups: Vec<OnceLock<Vec<Matchup>>>,
    pub regeneration: Option<Regeneration>,
    pub habits: Habits,
    /// The attack that most of its damage comes from when it spends nothing.
    pub usual_attack: Option<usize>,
}

/// The fights that a resource must still last for.
#[derive(Clone, Copy, Default)]
pub(super) struct Later {
    /// The turns in them that are worth spending it on.
    pub turns: f64,
    /// The greatest [`danger`](Playbook::danger) among them.
    pub danger: f64,
}

/// What the standing members of a side add up to.
#[derive(Clone, Copy, Default)]
pub(in crate::encounter) struct Strength {
    /// Their damage in a round.
    pub(super) threat: f64,
    /// The damage that it takes to bring them all down.
    pub(super) toughness: f64,
}

impl Strength {
    pub fn add(&mut self, playbook: &Playbook, kind: usize, hp: u32, sign: f64) {
        let habits = &playbook.profiles[kind].habits;
        self.threat += sign * habits.threat;
        self.toughness += sign * f64::from(hp) / habits.softness;
    }
}

/// So many turns of a fight decide it.
const DECIDING_TURNS: f64 = 2.0;

pub(in crate::encounter) struct Playbook {
    pub(super) means: Means,
    pub(super) profiles: Vec<Profile>,
    /// By side, the habits of its mean member.
    pub(super) typical: [Habits; 2],
    /// The fights that follow this one before a short rest, and before a long one.
    pub(super) later: [Later; 2],
    /// By the kind of the defender and by damage, the mean that gets through.
    through: Vec<OnceLock<Vec<f64>>>,
}

fn only_deals(rule: &Rule, kind: &Kind, strikes: &[Strike]) -> bool {
    let is_bare = |effect: &Effect| match *effect {
        Effect::Attack {
            grant: Grant::Named(index),
            other_target: false,
            ..
        } => {
            let (attack, strike) = (&kind.model.attacks[index], &strikes[index]);
            kind.model.challenges[attack.challenge].judge.kind == CheckKind::Attack
                && attack.area == 1
                && strike.riders.is_empty()
                && strike.follow_ups.is_empty()
        }
        _ => false,
    };
    rule.chance == Fraction::ONE && rule.save.is_none() && rule.effects.iter().all(is_bare)
}

impl Profile {
    fn new(kind: &Kind, kinds: usize, means: &Means) -> Self {
        let model = &kind.model;
        let mut dependents = vec![Vec::new(); model.counters.len()];
        for (index, rule) in model.rules.iter().enumerate() {
            let needs_up = rule
                .guard
                .counters
                .iter()
                .filter(|(counter, values)| !values.contains(&kind.counter(*counter).start));
            for counter in needs_up
                .map(|(counter, _)| *counter)
                .chain(rule.cost.iter().map(|(counter, _)| *counter))
            {
                if dependents[counter].last() != Some(&index) {
                    dependents[counter].push(index);
                }
            }
        }
        let edges = Vec::from_iter(model.rules.iter().map(|rule| Edge::of_rule(rule, means)));
        let strikes = Vec::from_iter(
            (0..model.attacks.len()).map(|attack| Strike::new(kind, attack, &edges, means)),
        );

        let mut signatures = crate::data::Numbered::default();
        let mut ladders = crate::data::Numbered::default();
        let is_on_target =
            |counter: usize| kind.counter(counter).is_mark && !kind.counter(counter).on_ally;
        let gist = |(index, rule): (usize, &Rule)| {
            let time = Vec::from_iter(
                rule.cost
                    .iter()
                    .copied()
                    .filter(|(counter, _)| is_time(kind.counter(*counter))),
            );
            let marks = rule.writes().any(is_on_target)
                || rule.granted_attacks().any(|attack| strikes[attack].marks);
            let (slots, others): (Vec<_>, Vec<_>) = rule
                .cost
                .iter()
                .copied()
                .partition(|&(counter, _)| kind.is_slot(counter));
            let lasts = |&(counter, _): &(usize, u32)| {
                !is_time(kind.counter(counter)) && !kind.counter(counter).is_mark
            };
            let is_costly = rule.cost.iter().any(lasts);
            let adds_time = |effect: &Effect| matches!(*effect, Effect::Add(counter, 1..) if is_time(kind.counter(counter)));
            let attacks = |effect: &Effect| matches!(effect, Effect::Attack { .. });
            let ladder =
                (!slots.is_empty()).then(|| ladders.insert_full((rule.key.clone(), others)).0);
            Gist {
                ladder,
                edge: edges[index],
                has_deeds: has_deeds(rule),
                is_aimed: marks
                    || rule.grants_attacks()
                    || rule.save.is_some()
                    || rule.damages().next().is_some()
                    || kind.asks_about_target(rule),
                marks,
                is_costly,
                is_plain: rule.effects.iter().all(attacks)
                    && rule.window != Window::TurnStart
                    && !is_costly
                    && !kind.concentrates[index],
                only_deals: only_deals(rule, kind, &strikes),
                adds_time: rule.effects.iter().any(adds_time),
                signature: signatures.insert_full((time, kind.concentrates[index])).0,
            }
        };
        let is_bonus_rider = |&index: &usize| {
            let rule = &model.rules[index];
            rule.is_bonus_action
                && rule.is_optional()
                && rule.window.is_in_attack()
                && rule.applies_to == AppliesTo::OwnAttacks
        };
        Self {
            gists: model.rules.iter().enumerate().map(gist).collect(),
            strikes,
            dependents,
            bonus_riders: (0..model.rules.len()).filter(is_bonus_rider).collect(),
            matchups: (0..kinds).map(|_| OnceLock::new()).collect(),
            regeneration: Regeneration::of(model, means),
            habits: Habits::default(),
            usual_attack: None,
        }
    }
}

impl Playbook {
    pub(super) fn without_habits(roster: &Roster, meter: &Meter) -> Result<Self> {
        let means = Means::new(roster, meter)?;
        Ok(Self {
            profiles: roster
                .kinds
                .iter()
                .map(|kind| Profile::new(kind, roster.kinds.len(), &means))
                .collect(),
            means,
            typical: Default::default(),
            later: Default::default(),
            through: roster.kinds.iter().map(|_| OnceLock::new()).collect(),
        })
    }

    pub(super) fn profile(&self, roster: &Roster, id: Id) -> &Profile {
        &self.profiles[roster.members[id].kind]
    }

    /// A creature's mean damage in a round.
    pub fn threat(&self, roster: &Roster, id: Id) -> f64 {
        self.profile(roster, id).habits.threat
    }

    pub fn mean_of(&self, amount: usize) -> f64 {
        self.means.of(amount)
    }

    /// What the enemies deal for each point that the party does, as the fight starts.
    pub fn danger(&self, roster: &Roster) -> f64 {
        let [party, enemies] = Side::BOTH.map(|side| {
            roster
                .of_side(side)
                .map(|id| self.threat(roster, id))
                .sum::<f64>()
        });
        enemies / party
    }

    /// Tells the party of the dangers that are still to come before each kind of rest.
    pub fn look_ahead(&mut self, before_short_rest: &[f64], before_long_rest: &[f64]) {
        self.later = [before_short_rest, before_long_rest].map(|dangers| {
            let danger = dangers.iter().copied().fold(0.0, f64::max);
            Later {
                turns: dangers
                    .iter()
                    .map(|own| DECIDING_TURNS * own / danger)
                    .sum(),
                danger,
            }
        });
    }

    pub fn usual_attack(&self, roster: &Roster, id: Id) -> Option<usize> {
        self.profile(roster, id).usual_attack
    }

    /// By attack. Both creatures are given by kind.
    pub(super) fn matchups(&self, roster: &Roster, attacker: usize, defender: usize) -> &[Matchup] {
        let (kind, stats) = (&roster.kinds[attacker], &roster.kinds[defender].stats);
        let all = || {
            let regeneration = self.profiles[defender].regeneration.as_ref();
            kind.model
                .attacks
                .iter()
                .zip(&self.profiles[attacker].strikes)
                .map(|attack| Matchup::new(kind, attack, (stats, regeneration), &self.means))
                .collect()
        };
        self.profiles[attacker].matchups[defender].get_or_init(all)
    }

    /// The mean of some damage that gets through a kind's defences.
    pub(super) fn through(&self, roster: &Roster, damage: usize, defender: usize) -> f64 {
        let share = |term: &Term| {
            term.kind
                .as_ref()
                .map_or(1.0, |kind| roster.defences[defender].share_of(kind, false))
        };
        let all = || {
            self.means
                .damages
                .iter()
                .map(|terms| terms.iter().map(|term| term.mean * share(term)).sum())
                .collect()
        };
        self.through[defender].get_or_init(all)[damage]
    }

    pub fn is_aimed(&self, roster: &Roster, id: Id, rule: usize) -> bool {
        self.profile(roster, id).gists[rule].is_aimed
    }
}
