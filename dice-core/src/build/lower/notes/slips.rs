//! What a character sheet means as a list or a range, and notation reads as arithmetic.

use super::Lowering;
use crate::Expr;
use crate::build::{Build, Change};
use crate::data::{Text, fold, split_list};
use crate::error::quote;
use crate::notation::tree::{Kind, Node, Operator, Sign};
use crate::rules::Model;

/// The tags that named features look for.
const MEANINGFUL_TAGS: [&str; 6] = ["ranged", "spell", "unarmed", "agile", "bonus", "reaction"];

/// Those that are parts of ordinary names too, so that only a whole tag can be a slip for one.
const WEAPON_TAGS: [&str; 5] = ["melee", "cantrip", "weapon", "finesse", "two_handed"];

pub(super) fn notes(
    Lowering {
        build,
        model,
        scope,
        ..
    }: &Lowering,
) -> Vec<String> {
    let mut notes = Vec::new();
    let mut remark = |key: &str, expr: &Expr, slip: Option<&str>| {
        let slip = slip.or_else(|| slip_in_any(expr.root()));
        let text = quote(expr.text());
        notes.extend(slip.map(|slip| format!("{key}: {text} {slip}")));
        notes.extend(expr.notes().map(|note| format!("{key}: in {text}, {note}")));
    };
    for (key, text) in bonuses(build) {
        // A plain number, which most are, has nothing to remark on.
        if text.0.parse::<i32>().is_err()
            && let Ok(expr) = scope.expr(text)
        {
            let is_formula = text.0.contains('@');
            remark(
                &key,
                &expr,
                slip_in_bonus(expr.root()).filter(|_| !is_formula),
            );
        }
    }
    for (key, damage) in model.written_damages() {
        remark(&key, &damage.expr, slip_in_damage(damage.expr.root()));
    }
    notes.extend(unread_tags(build, model));
    notes.extend(build.lost_calls.iter().cloned());
    for (index, attack) in build.attacks.iter().enumerate() {
        notes.extend(
            attack
                .lost_calls
                .iter()
                .map(|call| format!("attacks[{index}]: {call}")),
        );
    }
    notes
}

/// What is added to a d20, with its key.
fn bonuses(build: &Build) -> Vec<(String, &Text)> {
    let mut bonuses = Vec::new();
    for (index, attack) in build.attacks.iter().enumerate() {
        bonuses.extend(
            attack
                .to_hit
                .iter()
                .map(|bonus| (format!("attacks[{index}].to_hit"), bonus)),
        );
    }
    for (index, rule) in build.rules.iter().enumerate() {
        for effect in &rule.effects {
            if let Change::AddToRoll(bonus) = &effect.0 {
                bonuses.push((format!("rules[{index}]"), bonus));
            }
        }
    }
    bonuses
}

/// Whether `/` stands in the open, before a divisor that passes `test`.
fn divides_by(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    match &node.kind {
        Kind::Product(factors) => factors
            .iter()
            .any(|(operator, factor)| *operator == Operator::Divide && test(factor)),
        Kind::Sum(_) | Kind::Negated(_) => {
            node.children().iter().any(|term| divides_by(term, test))
        }
        _ => false,
    }
}

fn slip_in_bonus(root: &Node) -> Option<&'static str> {
    divides_by(root, &|_| true)
        .then_some("is read as a division; give each bonus an attack of its own")
}

fn slip_in_damage(root: &Node) -> Option<&'static str> {
    if divides_by(root, &Node::has_dice) {
        return Some("is read as a division by dice; give the one damage that is used");
    }
    let Kind::Sum(terms) = &root.kind else {
        return None;
    };
    let [(_, low), (Sign::Minus, high), ..] = &terms[..] else {
        return None;
    };
    matches!((&low.kind, &high.kind), (Kind::Number(low), Kind::Number(high)) if low <= high)
        .then_some("is read as a subtraction, and not as a range; write the dice, such as 2d6")
}

fn slip_in_any(root: &Node) -> Option<&'static str> {
    if matches!(root.kind, Kind::Compare(..)) {
        return Some("is read as a comparison, which is 1 or 0");
    }
    let ends_in_or = |node: &Node| {
        let last_word = node
            .label
            .as_deref()
            .and_then(|label| label.split_whitespace().last());
        last_word.is_some_and(|word| word.eq_ignore_ascii_case("or"))
    };
    root.any(&ends_in_or)
        .then_some("is read as one sum, and not as a choice; give the one that is used")
}

/// Tags that no rule reads, and that are nearly one that features look for.
fn unread_tags(build: &Build, model: &Model) -> Vec<String> {
    let guards = || model.rules.iter().map(|rule| &rule.guard);
    let is_read = |tag: &str| {
        let mut read =
            guards().flat_map(|guard| guard.tags.iter().flatten().chain(&guard.not_tags));
        read.any(|&own| model.tags[own] == tag)
    };
    let mut notes = Vec::new();
    for (index, attack) in build.attacks.iter().enumerate() {
        let key = format!("attacks[{index}]");
        let Some(lowered) = model.attacks.iter().find(|own| own.key == key) else {
            continue;
        };
        let has = |known: &str| lowered.tags.iter().any(|&tag| model.tags[tag] == known);
        for typed in attack.tags.iter().flat_map(|list| split_list(list)) {
            let tag = fold(typed);
            let is_meant = |known: &&str| {
                tag.split('_')
                    .any(|word| strsim::osa_distance(word, known) <= 1)
            };
            let is_misspelt = |known: &&str| strsim::osa_distance(&tag, known) == 1;
            let meant = match &*tag {
                "2h" | "2_handed" | "2handed" => Some("two_handed"),
                _ => MEANINGFUL_TAGS.into_iter().find(is_meant),
            };
            if matches!(&*tag, "advantage" | "disadvantage") && !is_read(&tag) {
                notes.push(format!(
                    "{key}.tags: no rule looks for `{tag}`; it is a `mode`"
                ));
            } else if let Some(known) = meant.or_else(|| WEAPON_TAGS.into_iter().find(is_misspelt))
                && !has(known)
                && !is_read(&tag)
            {
                let typed = quote(typed);
                notes.push(format!(
                    "{key}.tags: no rule looks for {typed}; features look for `{known}`"
                ));
            }
        }
    }
    notes
}
