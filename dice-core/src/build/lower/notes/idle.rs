//! What was written, and can never change the answer.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::super::features::Listed;
use super::Lowering;
use super::reach::Reach;
use crate::build::Definition;
use crate::data::fold;
use crate::error::quote;
use crate::rules::{BlowEffect, Decider, Model, Rule, is_slot_counter};

pub(super) fn notes(lowering: &Lowering, features: &[Listed]) -> Vec<String> {
    let model = &lowering.model;
    let reach = Reach::of(model);
    let matters = rules_that_matter(model, &reach, &lowering.kept_counters);
    let rules_at = |key: &str| -> Vec<usize> {
        (0..model.rules.len())
            .filter(|&rule| model.rules[rule].key == key && !model.rules[rule].is_internal)
            .collect()
    };
    let mut notes = Vec::new();

    for feature in features {
        let (key, name) = (&feature.key, &feature.name);
        let rules = rules_at(key);
        let heeds_tags = |&rule: &usize| {
            model.rules[rule].window.is_in_attack() || model.rules[rule].grants_attacks()
        };
        let is_explained = lowering
            .remarks
            .iter()
            .any(|remark| remark.starts_with(&format!("{key}:")));
        let Definition {
            rules: own,
            counters,
            joins_attack_action,
            attacks,
            ..
        } = &feature.definition;
        let only_declares =
            own.is_empty() && attacks.is_empty() && (*joins_attack_action || !counters.is_empty());
        if is_explained
            || only_declares
            || (lowering.for_encounters.contains(key) && rules.is_empty())
        {
            continue;
        }
        if own.is_empty() && attacks.is_empty() {
            notes.push(format!("{key}: `{name}` does not change the damage dealt"));
        } else if !rules.iter().any(|&rule| matters[rule]) {
            notes.push(format!(
                "{key}: `{name}` reaches no attack of this build, and changes nothing"
            ));
        } else if !feature.tags.is_empty() && !rules.iter().any(heeds_tags) {
            notes.push(format!(
                "{key}.tag: `{name}` is not confined to any attack, so the tag changes nothing"
            ));
        }
    }
    for (index, rule) in model.rules.iter().enumerate() {
        // A rule may have been lowered to several, of which one that matters is enough.
        let is_kin = |&other: &usize| model.rules[other].family() == rule.family();
        let is_written = !rule.is_internal
            && rule.decider != Decider::Target
            && !rule.key.starts_with("features");
        if !is_written
            || rules_at(&rule.key)
                .into_iter()
                .filter(is_kin)
                .any(|kin| matters[kin])
        {
            continue;
        }
        let fault = if reach.fires[index] {
            "changes nothing"
        } else {
            "can never apply"
        };
        notes.push(format!("{}: {} {fault}", rule.key, quote(rule.family())));
    }
    for (index, attack) in model.attacks.iter().enumerate() {
        let key = &attack.key;
        if !reach.makes(index) && attack.cost.is_empty() && lowering.for_encounters.is_empty() {
            notes.push(format!("{key}: {} is never made", quote(&attack.name)));
        }
        let is_idle = |effect: &BlowEffect| {
            matches!(effect, BlowEffect::EditDice(_)) && !reach.edits_blow(effect, index)
        };
        if attack.setup.iter().any(is_idle) {
            notes.push(format!("{key}.reroll: the weapon has no dice to reroll"));
        }
    }
    notes.extend(unused(lowering));
    notes
}

/// What was declared, and is not used.
fn unused(
    Lowering {
        build,
        model,
        scope,
        dormant,
        for_encounters,
        ..
    }: &Lowering,
) -> Vec<String> {
    let mut notes = Vec::new();
    if build.level.is_some() && !scope.depends_on_level() {
        notes.push("level: nothing in the build depends on it".into());
    }
    if build.level.is_none() && scope.depends_on_level() {
        notes.push("level: none is given, so whatever depends on it is taken at level 1".into());
    }
    let spends_slot = |rule: &Rule| {
        rule.cost
            .iter()
            .any(|(counter, _)| is_slot_counter(&model.counters[*counter].0))
    };
    if build.slots.is_some()
        && dormant.is_empty()
        && for_encounters.is_empty()
        && !model.rules.iter().any(spends_slot)
    {
        notes.push("slots: nothing in the build spends one".into());
    }
    // A formula at another level may use it, so it is looked for in all of the build's text.
    let written = LazyCell::new(|| fold(&format!("{build:?}")));
    let is_written = |name: &str| {
        let name = fold(name.trim_start_matches('@'));
        written.contains(&format!("@{name}")) || written.contains(&format!("@{{{name}"))
    };
    for name in build.variables.keys() {
        if !scope.is_used(name) && !is_written(name) {
            notes.push(format!("variables: no formula uses {}", quote(name)));
        }
    }
    // Counters may serve what is left out at this level, or outside an encounter.
    if !dormant.is_empty() || !for_encounters.is_empty() {
        return notes;
    }
    for name in build.counters.keys() {
        let is_it = |counter: usize| fold(&model.counters[counter].0) == fold(name);
        if !model
            .rules
            .iter()
            .any(|rule| rule.reads().chain(rule.writes()).any(is_it))
        {
            notes.push(format!("counters: no rule uses {}", quote(name)));
        }
    }
    notes
}

/// A rule matters if it acts, or if it changes a counter or closes a group for one that matters.
fn rules_that_matter(model: &Model, reach: &Reach, kept: &BTreeSet<usize>) -> Vec<bool> {
    let rules = || {
        model
            .rules
            .iter()
            .enumerate()
            .filter(|&(index, _)| reach.fires[index])
    };
    // What is done to the target, or for a rule about others, counts in an encounter.
    let outlives = |counter: usize| {
        kept.contains(&counter) || !model.counters[counter].1.conditions.is_empty()
    };
    let acts = |rule: &Rule| reach.acts(rule) || rule.writes().any(outlives);
    let mut matters = vec![false; model.rules.len()];
    let mut found: Vec<&Rule> = Vec::new();
    for (index, rule) in rules().filter(|(_, rule)| acts(rule)) {
        matters[index] = true;
        found.push(rule);
    }
    while let Some(served) = found.pop() {
        for (index, rule) in rules() {
            let mut changed = rule
                .writes()
                .chain(rule.cost.iter().map(|&(counter, _)| counter));
            let serves = changed.any(|counter| served.reads().any(|read| read == counter));
            let is_rival = rule.group.is_some() && rule.group == served.group;
            // To pay from the same counter as another is no service, unless that is all a rule is for.
            let only_pays = rule.writes().next().is_none() && !rule.effects.is_empty();
            if !matters[index] && (serves || is_rival) && !only_pays {
                matters[index] = true;
                found.push(rule);
            }
        }
    }
    matters
}
