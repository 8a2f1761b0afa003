//! What is known to change no fight that has no grid, no light and no water.

use super::Sentence;
use super::sentence::normal;
use crate::monster::stat_block::Entry;

/// By name, entries about moving, sensing, hiding, talking and what happens after a fight.
pub(super) fn is_harmless(entry: &Entry) -> bool {
    let names = include_str!("harmless.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.split(", "));
    let letters = |name: &str| {
        String::from_iter(name.chars().filter(char::is_ascii_alphabetic)).to_lowercase()
    };
    let own = letters(&entry.name);
    let is_of_a_family = phrase!(r"^(?:keen|heightened|hold breath|limited|(?:\w+ )?(?:telepathy|restoration|camouflage|nature|resilience)$|speak with)").is_match(&normal(&entry.name));
    is_of_a_family
        || names
            .map(|name| letters(name.trim_end_matches(',')))
            .any(|name| name == own)
}

/// Whether all that an entry does is to move, hide or look about.
pub(super) fn only_moves(sentences: &[Sentence]) -> bool {
    let moves = phrase!(
        r"\b(?:moves?|teleports?|fl(?:y|ies)|swims?|jumps?|leaps?|burrows?|climbs?|pulls?|dash|disengage|hide|perception|stealth|breathe|transforms?|shapeshifts?|polymorph|telepathically|senses?)\b"
    );
    let matters = |mut sentence: Sentence| {
        drop_harmless(&mut sentence);
        sentence.matters()
    };
    sentences.iter().any(|sentence| sentence.has(moves)) && !sentences.iter().cloned().any(matters)
}

/// Takes such clauses out of a sentence.
pub(super) fn drop_harmless(sentence: &mut Sentence) {
    let whole = phrase!(
        r"after \d+ minutes?, it succeeds automatically|underwater doesn't grant|^(?:hit or miss|failure or success): the [a-z ]+ (?:magically returns|gains the target's memories)",
        r"|^if the [a-z ]+ dies(?:, | outside)|(?:slain|killed) (?:by this|in this)|dies from this attack|rises from the corpse|can(?:'t)? have (?:only|no more than)",
        r"|^when the [a-z ]+ moves|can detach itself|can take an action to try to detach|can be (?:damaged|attacked)|^damaging the|^destroying a|^the (?:curse|disease|reduction) lasts|^this reduction lasts",
        r"|every 24 hours|(?:long|short) rests?|1d4 hours|until (?:the )?disease is cured|can (?:smother|grapple|engulf) only|each of which can grapple|^ability checks made to escape",
        r"|^if (?:the target|it) is (?:a|an) flammable|^the fire (?:spreads|ignites)|ignites (?:any )?flammable|^the (?:gas|fog|cloud|spores) spreads?|^if the [a-z]+ sees its",
        r"|if this (?:effect )?reduces its hit point maximum to 0|if its hit point maximum is reduced to 0|becomes a were[a-z]+|immune to this were|^its body is then|(?:acts as an ally|communicate telepathically)",
        r"|the [a-z]+ dies outside|^the penalty can be removed|^the armor is destroyed if|it appears \d|and then buried|^if (?:there is )?no unoccupied space|^any equipment|^the webbing",
        r"|if (?:this attack|the curse|the disease) reduces [a-z' ]+ hit point maximum to 0|^subsequent failures: [a-z' ]+ hit point maximum|^if a thrown target|^if the target is thrown at",
        r"|it can attack like|^its speed becomes 0|speed also becomes 0|can avert its eyes|^if the [a-z]+ dies, the swallowed",
        r"|^unless surprised|^if it does so, it has disadvantage|^if (?:it|the creature) looks at|^the [a-z]+ can move the|^on a successful check|^on a success, the creature escapes|^if the cursed target"
    );
    if sentence.has(whole)
        && !sentence.has(phrase!(
            r"(?:hit|failure):? \d|saving throw: dc|repeats the save whenever"
        ))
    {
        // One part of it may still count.
        let stops_healing = sentence.has(phrase!("can't regain hit points"));
        sentence.rest = if stops_healing {
            "while cursed, it can't regain hit points".into()
        } else {
            String::new()
        };
    }
    sentence.drop_all(phrase!(
        r"(?:its |the target's |target's )?speed (?:decreases|is reduced|is halved|is 0|becomes 0)[a-z0-9 ]*?(?:feet|$|,|;|until)|(?:has|have) total cover against attacks and other effects[a-z ]*",
        r"|without provoking (?:an )?opportunity attacks?|(?:is |are )?(?:no longer|isn't|is not) (?:grappled|restrained)|the grappled condition ends|(?:and )?the grapple ends(?:$|,| and)",
        r"|(?:and )?the [a-z ]+ can't (?:bite|constrict|use|make|grapple|swallow|smother|attack|take this action)[a-z' ]*|(?:and )?can't be targeted by the [a-z' ]+",
        r"|cursed with [a-z ]*(?:lycanthropy|rot)|(?:become|is|be) diseased|(?:is|it is|be) (?:magically )?cursed(?: for \d+ hours?)?|(?:while|until the) curse(?:d| ends)|(?:and )?is suffocating|deafened(?: condition)?",
        r"|if (?:it is )?available|if it can\b|if able|\((?:ac|see|it can have|the [a-z ]+ can have)[^)]*\)?|disadvantage on saving throws to maintain concentration",
                r"|doesn't avoid opportunity attacks|takes the [a-z]+'s damage|if it has an? [a-z]+ drawn,|when its [a-z ]+ is available,|with a successful save$|provided that it has no creature grappled|if the [a-z]+ isn't incapacitated$",
        r"|disadvantage on (?:ability|wisdom \(perception\)) checks$|takes the (?:dash|disengage|hide)[a-z, ]* actions?"
    ));
}
