//! Builds that no table of either game would allow.

use super::super::features::Listed;
use super::super::names::{ACTION, BONUS_ACTION, PATHFINDER_ACTIONS};
use super::Lowering;
use crate::build::Slots;
use crate::data::fold;
use crate::error::quote;
use crate::rules::Window;
use crate::rules::{Attack, BONUS, CheckEffect, Effect, Model, Rule};

/// Three, and one more while quickened.
const MOST_PATHFINDER_ACTIONS: u32 = 4;

pub(super) fn notes(lowering: &Lowering, features: &[Listed]) -> Vec<String> {
    let Lowering { build, model, .. } = lowering;
    let is_pathfinder = build.is_pathfinder();
    let mut notes = mixed_games(features, is_pathfinder);
    let has_degrees = |rule: &Rule| {
        rule.check_effects()
            .any(|effect| effect == CheckEffect::Degrees)
    };
    if model.rules.iter().any(has_degrees) {
        let of_dnd = [
            "nat1_misses",
            "nat20_hits",
            "crit_range_hits",
            "crit_doubles_flat",
        ];
        for name in build
            .rulings
            .keys()
            .filter(|name| of_dnd.contains(&&*fold(name)))
        {
            notes.push(format!(
                "rulings: {} plays no part under degrees of success",
                quote(name)
            ));
        }
    }
    if is_pathfinder {
        notes.extend(too_many_strikes(model));
        notes.extend(tables_of_dnd(lowering));
    }
    notes.extend(second_action(model));
    notes.extend(second_bonus_action(model));
    notes
}

/// What a Pathfinder build takes from D&D, which has no one counterpart in its own game.
fn tables_of_dnd(Lowering { build, scope, .. }: &Lowering) -> Vec<String> {
    let mut notes = Vec::new();
    for name in ["pb", "cantrip"] {
        if scope.is_used(name) && !build.variables.keys().any(|own| fold(own) == name) {
            notes.push(format!("variables: `@{name}` follows the table of D&D, and this build plays `pathfinder`; give it a value of your own"));
        }
    }
    if matches!(build.slots, Some(Slots::Table(_))) {
        notes.push(
            "slots: this is the table of D&D, and this build plays `pathfinder`; list the slots"
                .into(),
        );
    }
    if build.edition.is_some() {
        notes.push("edition: this is an edition of D&D, and this build plays `pathfinder`".into());
    }
    notes
}

fn mixed_games(features: &[Listed], is_pathfinder: bool) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        let (name, edition) = (&feature.name, &feature.definition.edition);
        let is_other_edition = |other: &&Listed| {
            other.definition.title == feature.definition.title && other.name != *name
        };
        let remark = if edition.starts_with("D&D") && is_pathfinder {
            format!("`{name}` is a rule of D&D, and this build plays `pathfinder`")
        } else if edition.starts_with("Pathfinder") && !is_pathfinder {
            format!(
                "`{name}` is a rule of Pathfinder, and without the feature `pathfinder` this build plays D&D"
            )
        } else if let Some(other) = features[..index].iter().find(is_other_edition) {
            format!(
                "`{name}` and `{}` are two editions of one rule, and both apply",
                other.name
            )
        } else {
            continue;
        };
        notes.push(format!("{}: {remark}", feature.key));
    }
    notes
}

/// The first rule of the action window that pays some of `counter`.
fn first_buyer(model: &Model, counter: usize) -> Option<&Rule> {
    let pays = |rule: &&Rule| {
        rule.cost
            .iter()
            .any(|&(own, amount)| own == counter && amount > 0)
    };
    model
        .rules
        .iter()
        .filter(|rule| rule.window <= Window::Action)
        .find(pays)
}

/// The listed attacks that a turn's main action would have to pay for.
fn free_attacks(model: &Model) -> u32 {
    let main = model
        .attacks
        .iter()
        .filter(|attack| !attack.tags.contains(&BONUS));
    main.map(|attack| attack.listed).sum()
}

fn too_many_strikes(model: &Model) -> Vec<String> {
    let Some(counter) = model.find_counter(PATHFINDER_ACTIONS) else {
        return Vec::new();
    };
    let (actions, free) = (model.counters[counter].1.start, free_attacks(model));
    let mut notes = Vec::new();
    for attack in &model.attacks {
        if let [(paid, price)] = attack.cost[..]
            && paid == counter
            && (1..attack.count).contains(&price)
            && actions / price > 1
        {
            let strikes = u64::from(actions / price) * u64::from(attack.count);
            notes.push(format!(
                "{}.count: the cost buys all {} at once, so {actions} actions buy {strikes}; leave `count` out for one Strike at a time", attack.key, attack.count
            ));
        }
    }
    let turn = free.saturating_add(first_buyer(model, counter).map_or(0, |_| actions));
    if free > actions || (free > 0 && turn > 3) || turn > MOST_PATHFINDER_ACTIONS {
        notes.push(format!("attacks: listed attacks cost nothing, so this turn has {turn} actions; give each a `cost` in `actions`"));
    }
    notes
}

fn second_action(model: &Model) -> Option<String> {
    let buyer = first_buyer(model, model.find_counter(ACTION)?)?;
    (free_attacks(model) > 0).then(|| {
        format!(
            "{}: {} costs the action and the listed attacks cost nothing, so the turn has two actions; set `attack_action = true`",
            buyer.key,
            quote(&buyer.name)
        )
    })
}

fn second_bonus_action(model: &Model) -> Vec<String> {
    let mut notes = Vec::new();
    let mut unpaid = model.attacks.iter().filter(|attack| {
        attack.cost.is_empty() && attack.count > 0 && attack.tags.contains(&BONUS)
    });
    if let Some(Attack { key, .. }) = unpaid.nth(1) {
        notes.push(format!("{key}: one bonus action makes all the attacks that are tagged `bonus`; give each `cost = {{ bonus_action = 1 }}` for them to compete"));
    }
    let Some(counter) = model.find_counter(BONUS_ACTION) else {
        return notes;
    };
    if model.counters[counter].1.start > 1 {
        notes.push("counters: `bonus_action` starts above 1, and a turn has one".into());
    }
    let refills = |effect: &Effect| matches!(*effect, Effect::Set(own, 1..) | Effect::Add(own, 1..) if own == counter);
    for rule in model
        .rules
        .iter()
        .filter(|rule| rule.effects.iter().any(refills))
    {
        notes.push(format!(
            "{}: {} gives the bonus action back, and a turn has one",
            rule.key,
            quote(&rule.name)
        ));
    }
    notes
}
