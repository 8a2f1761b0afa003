//! Amounts of damage, and the words around them that say when each is dealt.

use super::Sentence;
use super::restriction::of_clause;
use super::words::{DAMAGE_TYPE, DICE};
use crate::Guard;
use crate::monster::stat_block::Harm;

/// "13 (2d8 + 4) Bludgeoning damage". Its groups are the average, the dice after it, an amount alone, and the type.
pub(super) fn amount_pattern() -> String {
    let kind = format!("({DAMAGE_TYPE})(?:(?:, | or |, or )(?:{DAMAGE_TYPE}))*");
    format!(
        r"(?:(\d{{1,4}}) \(({DICE})\)|({DICE}|\d{{1,4}}))(?: {kind}(?: damage)?| damage(?: of (?:the|a) type[a-z' ]*)?| hit points at)"
    )
}

/// An amount that a sentence has.
pub(super) struct Amount {
    /// The word before it.
    pub lead: String,
    pub notation: String,
    /// The clause after it.
    pub tail: String,
}

/// Takes the first. A printed average that is not that of the dice goes to `remarks`.
pub(super) fn take_amount(sentence: &mut Sentence, remarks: &mut Vec<String>) -> Option<Amount> {
    let amount = phrase!(
        r"(\bor|plus|\band|extra|additional|loses?)? ",
        &amount_pattern(),
        r"(?: \(your choice\)| \([a-z']+ choice\))?( (?:if|when|while|with|in melee|at range|in small|against|to an?|for every)\b[^,;:¦]*)?"
    );
    let [lead, average, dice, alone, kind, tail] = sentence.take(amount)?;
    let dice = dice.replace(' ', "");
    if !average.is_empty()
        && crate::parse(&format!("{average} ({dice})")).is_ok_and(|expr| expr.notes().count() > 0)
    {
        remarks.push(format!(
            "the average {average}, which is not that of {dice}"
        ));
    }
    // Whatever follows "in melee or" is another amount.
    let (tail, rest) = tail.split_at(
        phrase!(r" (?:or|plus|and) \d")
            .find(&tail)
            .map_or(tail.len(), |found| found.start()),
    );
    sentence.rest = format!("{rest} {}", sentence.rest);
    Some(Amount {
        lead,
        notation: format!("{dice}{} {kind}", alone.replace(' ', ""))
            .trim_end()
            .into(),
        tail: tail.trim().into(),
    })
}

/// Adds a sentence's damage to a harm. Says whether all of it was understood.
pub(super) fn add_damage(
    sentence: &mut Sentence,
    when: &Guard,
    harm: &mut Harm,
    has_shield: bool,
    remarks: &mut Vec<String>,
) -> bool {
    let mut is_understood = true;
    while let Some(Amount {
        lead,
        notation,
        tail,
    }) = take_amount(sentence, remarks)
    {
        let is_other = (lead == "or" || tail.contains("two hands")) && !harm.damage.is_empty();
        let guard = match &*tail {
            "" | "in melee" => Some(Guard::new()),
            _ if is_other && phrase!("two hands").is_match(&tail) => {
                harm.damage[0] = if has_shield {
                    harm.damage[0].clone()
                } else {
                    notation
                };
                continue;
            }
            // It is the same weapon thrown, or with a spell or a form that the creature starts without.
            _ if is_other
                && phrase!("at range|ranged attack|shillelagh|enlarged|small or medium")
                    .is_match(&tail) =>
            {
                continue;
            }
            _ => of_clause(&tail),
        };
        let Some(mut guard) = guard else {
            is_understood = false;
            continue;
        };
        guard.add(when.clone());
        match (is_other, guard == Guard::new()) {
            (true, true) => is_understood = false,
            (true, false) => harm.other_damage = Some((guard, notation)),
            (false, true) => harm.damage.push(notation),
            (false, false) => harm.extra_damage.push((guard, notation)),
        }
    }
    is_understood
}
