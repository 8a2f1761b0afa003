//! The clauses that say when something holds, or of whom.

use super::Sentence;
use super::words::{CONDITION, CREATURE_TYPE};
use crate::{Condition, Guard, Mode};

/// The counter that is up until a creature has made its first attack of a kind in a fight.
pub(in crate::monster) const CHARGE: &str = "charge";

const SIZE: &str = "tiny|small|medium|large|huge|gargantuan";

/// Takes from a sentence all that it says of the target's size, type and state.
pub(super) fn of_target(sentence: &mut Sentence, mut guard: Guard) -> Guard {
    if let Some([size]) = sentence.take(phrase!("(", SIZE, ") or smaller")) {
        guard.target_size_at_most = size.parse().ok();
    }
    let barred = phrase!(
        "(?:other than|isn't|is not|non) (?:an? )?((?:(?:elf|",
        CREATURE_TYPE,
        ")s?(?:,? or (?:an? )?|, )?)+)"
    );
    if let Some([kinds]) = sentence.take(barred) {
        guard.not_target_type.0.extend(
            phrase!(CREATURE_TYPE)
                .find_iter(&kinds)
                .filter_map(|kind| kind.as_str().parse::<crate::CreatureType>().ok()),
        );
    }
    let wanted = phrase!(
        "(?:is an?|one|each|any) ((?:(?:beast|humanoid|giant|undead|fiend)s?(?:,? (?:or|and) |, )?)+)(?: |,|$)"
    );
    if let Some([kinds]) = sentence.take(wanted) {
        guard.target_type.0.extend(
            phrase!(CREATURE_TYPE)
                .find_iter(&kinds)
                .filter_map(|kind| kind.as_str().parse::<crate::CreatureType>().ok()),
        );
    }
    if let Some([hp]) = sentence.take(phrase!(
        r"ha(?:s|ve) (\d{1,4}) hit points or (?:fewer|less)"
    )) {
        guard = guard.hp_at_most(hp.parse().unwrap_or(0));
    }
    guard
}

/// Likewise from the words that name a strike's targets, where any condition is one that they must have.
pub(super) fn of_aim(sentence: &mut Sentence) -> Guard {
    sentence.drop_all(phrase!(
        "that (?:isn't|is not) (?:currently affected|blinded|deafened)|can't be (?:",
        CONDITION,
        ")|while it (?:isn't|doesn't have the) incapacitated"
    ));
    let mut guard = of_target(sentence, Guard::new());
    while let Some([word]) =
        sentence.take(phrase!(r"\b(", CONDITION, r"|grappling)\b(?: condition)?"))
    {
        guard
            .target_has
            .0
            .extend(word.replace("grappling", "grappled").parse::<Condition>());
    }
    if sentence.drop_all(phrase!("(?:has|with) 0 hit points")) {
        guard = guard.hp_at_most(0);
    }
    guard
}

/// What a clause such as "the target is prone" asks, if all of it is understood.
pub(super) fn of_clause(clause: &str) -> Option<Guard> {
    let mut clause = Sentence {
        written: String::new(),
        rest: clause.into(),
    };
    let mut guard = of_target(&mut clause, Guard::new());
    if clause.drop_all(phrase!(
        r"move[sd] (?:at least )?\d+\+? feet straight toward[a-z ]*"
    )) {
        guard = guard.at_least(CHARGE, 1);
    }
    if clause.drop_all(phrase!(
        "(?:the attack roll |the [a-z ]+ )ha[sd] advantage(?: on the attack(?: roll)?)?"
    )) {
        guard = guard.mode(Mode::Advantage);
    }
    if clause.drop_all(phrase!("the target is bloodied")) {
        guard = guard.target_bloodied(true);
    }
    if clause.drop_all(phrase!(
        "(?:the [a-z ]+|it) (?:is bloodied|has half (?:of )?its hit points or (?:fewer|less))"
    )) {
        guard = guard.bloodied(true);
    }
    if clause.drop_all(phrase!("(?:the|this) (?:[a-z]+ )?(?:damage|attack) reduces (?:the|a) (?:target|creature) to 0 hit points|(?:it is )?reduced to 0 hit points by this (?:attack|damage)")) {
        guard = guard.killed(true);
    }
    if clause.drop_all(phrase!("during the first round of (?:each )?combat")) {
        guard = guard.round(1);
    }
    if clause.drop_all(phrase!("doesn't have all its hit points")) {
        guard = guard.target_hurt(true);
    }
    if let Some([word]) = clause.take(phrase!(
        "(?:target|it|creature) (?:is|has the) (?:already )?(",
        CONDITION,
        ")(?: condition| by the [a-z ]+)?"
    )) {
        guard.target_has.0.extend(word.parse::<Condition>());
    }
    clause.drop_all(phrase!(
        r"(?:doesn't (?:already )?have|isn't already) [a-z ]+|(?:or )?an? flammable object[a-z' ]*|the [a-z ]+ (?:isn't already (?:grappling|constricting)|has a free|doesn't have two)[a-z ]*",
        r"|\b(?:if|the|that|target|it|is an?|is|an?|creature|and|or)\b"
    ));
    let is_subject = |word: &str| !word.contains(char::is_alphanumeric);
    let is_charge = guard.at_least.contains_key(CHARGE);
    (is_charge || clause.rest.split(' ').all(is_subject)).then_some(guard)
}
