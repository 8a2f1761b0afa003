//! Damage types that will not meet the defence or the rule that they were meant for.

use super::super::target::typed_defences;
use super::Lowering;
use crate::attack::Damage;
use crate::error::quote;
use crate::notation::terms::{covers, is_known_type, similar_type};
use crate::notation::tree::{Kind, Node};
use crate::rules::{BlowEffect, Model, Rule};

pub(super) fn notes(
    Lowering {
        build,
        model,
        scope,
        ..
    }: &Lowering,
) -> Vec<String> {
    let damages = model.written_damages();
    let is_dealt = |name: &str| {
        damages
            .iter()
            .any(|(_, damage)| damage.types().any(|kind| kind == name))
    };
    let mut named: Vec<(String, String)> = Vec::new();
    let listed = build
        .targets
        .iter()
        .enumerate()
        .map(|(index, target)| (format!("targets[{index}]"), target));
    for (place, target) in listed.chain([("target".into(), &build.target)]) {
        for (key, name, _) in typed_defences(target, scope).into_iter().flatten() {
            named.push((format!("{place}.{key}"), name));
        }
    }
    for rule in &model.rules {
        named.extend(types_named_by(rule, model).map(|name| (rule.key.clone(), name.into())));
    }
    named.retain(|(_, name)| name != "all");

    let mut notes = Vec::new();
    for (key, name) in named
        .iter()
        .filter(|(_, name)| !is_known_type(name) && !is_dealt(name))
    {
        notes.push(format!(
            "{key}: {} is no damage type that anything deals{}",
            quote(name),
            suggestion(name)
        ));
    }
    for (key, damage) in damages.iter().filter(|(_, damage)| damage.starts_apart()) {
        if overreaching_type(damage).is_some() {
            notes.push(format!("{key}: all the terms before the label are splash or persistent damage too; give them a type of their own"));
        }
    }
    // Where nothing tells types apart, any label is as good as another.
    if named.is_empty()
        && model
            .defences
            .iter()
            .all(|defences| defences.names().next().is_none())
    {
        return notes;
    }
    for (key, damage) in &damages {
        let is_stray =
            |kind: &&str| !is_known_type(kind) && named.iter().all(|(_, name)| name != kind);
        for kind in damage.types().filter(is_stray) {
            let (label, advice) = (quote(kind), suggestion(kind));
            notes.push(format!("{key}: the label {label} is taken for a damage type of its own, which no defence or rule names{advice}"));
        }
        if let Some(kind) = overreaching_type(damage) {
            notes.push(format!(
                "{key}: all the terms before {} take that type too; give them their own, or put them in brackets with it",
                quote(kind)
            ));
        }
    }
    if model
        .defences
        .iter()
        .flat_map(|defences| defences.names())
        .any(|name| name != "all")
    {
        for attack in &model.attacks {
            let weapon = &model.damage_list.damages[attack.weapon];
            if weapon.main_type().is_empty() && weapon.expr.text().trim() != "0" {
                notes.push(format!("{}.damage: this states no damage type, so the target's defences against types do not meet it", attack.key));
            }
        }
    }
    notes
}

fn suggestion(name: &str) -> String {
    let letters: Vec<_> = name.split(' ').collect();
    match similar_type(name) {
        _ if letters == ["b", "p", "s"] => "; did you mean `physical`?".into(),
        Some(known) => format!("; did you mean `{known}`?"),
        None => String::new(),
    }
}

fn types_named_by<'a>(rule: &'a Rule, model: &'a Model) -> impl Iterator<Item = &'a str> {
    let of_effects = rule.blow_effects().filter_map(|effect| match effect {
        BlowEffect::IgnoreResistance(name) => Some(name),
        BlowEffect::EditDice(edit) => model.damage_list.edits[*edit].kind.as_ref(),
        _ => None,
    });
    of_effects.chain(&rule.guard.types).map(String::as_str)
}

/// The type of a label that looks like an addition to a weapon, yet takes in the weapon's own
/// dice, as in `2d6+4 + 2d6 fire`.
fn overreaching_type(damage: &Damage) -> Option<&str> {
    let Kind::Sum(terms) = &damage.expr.root().kind else {
        return None;
    };
    let is_labelled = |node: &Node| node.any(&|node| node.label.is_some());
    let first_label = terms.iter().position(|(_, term)| is_labelled(term))?;
    let (before, labelled) = (&terms[..first_label], &terms[first_label].1);
    let kind = damage.first_label()?;
    let follows_a_weapon = match labelled.has_dice() {
        true => before.iter().any(|(_, term)| term.has_dice()),
        false => before.len() > 1 && !before[first_label - 1].1.has_dice(),
    };
    (follows_a_weapon && !covers("physical", kind)).then_some(kind)
}
