//! The name, the defences and the rating, from the top of a block.

use std::collections::BTreeMap;

use regex_lite::Regex;

use crate::build::Year;
use crate::error::quote;
use crate::monster::clauses::{ABILITY, CONDITION, CREATURE_TYPE, DAMAGE_TYPE};
use crate::monster::stat_block::Header;
use crate::{Ability, Error, Result, Target};

const LABEL: &str = r"Saving\s?Throws|Skills|(?:Damage\s?|Condition\s?)?(?:Resistances?|Immunities|Vulnerabilities)|Senses|Languages|Challenge|Gear|\b(?-i:CR)";
/// As people shorten the labels. These count only at the start of a line.
const SHORT_LABEL: &str =
    r"Saves|(?:Immune|Immunity|Resistant|Resists?|Vulnerable|Vulnerability)\b(?: to)?";
/// What else a line of a header starts with.
const OTHER_LINE: &str = "Armou?r|AC|Hit|HP|Speed|Initiative|Proficiency|Perception|Passive|PB|XP|Ability|Score|Mod|Save|Str|Dex|Con|Int|Wis|Cha|Stealth|Habitat|Treasure|Darkvision|Blindsight|Truesight|Tremorsense|Telepathy|Fly|Swim|Climb|Burrow|Class|Points|Bonus";
const SIZE: &str = "Tiny|Small|Medium|Large|Huge|Gargantuan";
/// With any mark between its thousands.
const WHOLE_NUMBER: &str = r"\d{1,3}(?:[ .,']\d{3})+\b|\d+";

pub(super) fn armour_class() -> &'static Regex {
    pattern!(r"(?i)(?:Armou?r\s?Class|\bAC):?\s?(\d+)")
}

fn whole(number: &str) -> Result<u32> {
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    digits
        .parse()
        .map_err(|_| Error::data(format!("{} is too large", quote(number))))
}

fn signed(number: &str) -> i32 {
    number
        .replace([' ', '\n'], "")
        .parse()
        .expect("the pattern takes only short numbers")
}

fn missing(what: &str) -> Error {
    Error::data(format!("this is no stat block: it has {what}")).with_hint(
        "a block has lines like `AC 15` and `HP 45`, or `Armor Class 15` and `Hit Points 45`",
    )
}

/// Hit points that are given only as dice are their average, as a block prints it.
fn hit_points(header: &str) -> Option<Result<u32>> {
    let found = pattern!(
        r"(?i)(?:Hit\s?Points|\bHP):?\s?(?:(\d+ ?d ?\d+(?: ?[+-] ?\d+)?)|(",
        WHOLE_NUMBER,
        r")([.,']\d+)?)"
    )
    .captures(header)?;
    Some(match (found.get(1), found.get(3)) {
        (Some(dice), _) => crate::parse(dice.as_str())
            .and_then(|dice| dice.mean())
            .and_then(|mean| whole(&(mean.numerator() / mean.denominator()).to_string())),
        (_, Some(_)) => Err(Error::data(format!(
            "{} is no whole number",
            quote(&found[0])
        ))),
        _ => whole(&found[2]),
    })
}

/// The lines after the armour class that have a label, and none of ours.
fn unread_lines(header: &str) -> impl Iterator<Item = &str> {
    let start = armour_class().find(header).map_or(0, |found| found.start());
    let known = pattern!(r"(?i)^(?:", LABEL, "|", SHORT_LABEL, "|", OTHER_LINE, ")");
    header[start..].lines().skip(1).filter(|line| {
        pattern!(r"^[A-Z][a-z]+(?:(?: [A-Za-z]+)?: ?\w| \d)").is_match(line)
            && !known.is_match(line)
    })
}

/// Each ability's modifier and save, and the header without them.
fn abilities(header: &str) -> (BTreeMap<Ability, (i32, i32)>, String) {
    let of_score = |found: &regex_lite::Captures, first: usize| {
        found.get(first + 1).map_or_else(
            || (signed(&found[first]) - 10).div_euclid(2),
            |modifier| signed(modifier.as_str()),
        )
    };
    let row =
        pattern!(r"(?i)str\s*dex\s*con\s*int\s*wis\s*cha((?:\s*\d{1,2}(?:\s*\([^()]{1,5}\))?){6})");
    if let Some(found) = row.captures(header) {
        let modifiers = pattern!(r"(\d{1,2})(?:\s*\(\s*([+-]? ?\d{1,2})\s*\))?")
            .captures_iter(&found[1])
            .map(|score| of_score(&score, 1));
        return (
            Ability::OF_DND
                .into_iter()
                .zip(modifiers.map(|modifier| (modifier, modifier)))
                .collect(),
            header.replace(&found[0], "\n"),
        );
    }

    let labelled = pattern!(
        r"(?i)\b(",
        ABILITY,
        r"):?\s*(\d{1,2})\s*(?:\(\s*([+-]? ?\d{1,2})\s*\)|([+-]\d{1,2})\s+([+-]?\d{1,2})\b)"
    );
    let read = |found: regex_lite::Captures| {
        let modifier = found
            .get(4)
            .map_or_else(|| of_score(&found, 2), |modifier| signed(modifier.as_str()));
        Some((
            found[1].parse().ok()?,
            (
                modifier,
                found.get(5).map_or(modifier, |save| signed(save.as_str())),
            ),
        ))
    };
    (
        labelled.captures_iter(header).filter_map(read).collect(),
        labelled.replace_all(header, "\n").into_owned(),
    )
}

/// Adds a list of damage types and conditions to the defences. `label` says what they are.
pub(in crate::monster) fn defend(
    mut target: Target,
    label: &str,
    text: &str,
    left_out: &mut Vec<String>,
) -> Target {
    type Add = fn(Target, &str) -> Target;
    let (usual, if_nonmagical): (Add, Add) = match label {
        _ if label.contains("resist") => (Target::resistant, Target::resistant_nonmagical),
        _ if label.contains("immun") => (Target::immune, Target::immune_nonmagical),
        _ if label.contains("vulner") => (Target::vulnerable, Target::vulnerable),
        _ => return target,
    };
    let word = pattern!(
        "^[ ,.]*(?:and |or )?(?:(",
        CONDITION,
        "|exhaustion)|(",
        DAMAGE_TYPE,
        ")(?: damage)?)"
    );
    for list in text.to_lowercase().replace('-', "").split(';') {
        let (mut rest, before) = (list, target.clone());
        let is_for_weapons = pattern!(r"non ?magical|mundane").is_match(list);
        let mut is_read = true;
        while let Some(found) = word.captures(rest) {
            target = match (found.get(1), found.get(2).map_or("", |kind| kind.as_str())) {
                (Some(condition), _) if label.contains("immun") => {
                    target.condition_immune(condition.as_str())
                }
                (Some(condition), _) => {
                    left_out.push(format!(
                        "advantage on saves against being {}",
                        condition.as_str()
                    ));
                    target
                }
                (_, kind @ ("bludgeoning" | "piercing" | "slashing")) if is_for_weapons => {
                    if_nonmagical(target, kind)
                }
                (_, kind) => usual(target, kind),
            };
            rest = &rest[found[0].len()..];
        }
        if !is_for_weapons && rest.contains(char::is_alphabetic) {
            is_read = false;
            target = if rest.trim_start().starts_with('(') {
                target
            } else {
                before
            };
        }
        let is_harmless =
            pattern!(r"^ ?\(?(?:none|with mind blank|except from its)").is_match(rest);
        left_out.extend(
            (!is_read && !is_harmless).then(|| format!("of its {label}, \"{}\"", list.trim())),
        );
    }
    target
}

fn fields(mut target: Target, header: &str, left_out: &mut Vec<String>) -> Target {
    let labels = Vec::from_iter(
        pattern!(
            "(?:",
            LABEL,
            "):?|(?im:^(?:",
            LABEL,
            "|",
            SHORT_LABEL,
            "):?)"
        )
        .find_iter(header),
    );
    for (place, label) in labels.iter().enumerate() {
        let text = &header[label.end()
            ..labels
                .get(place + 1)
                .map_or(header.len(), |next| next.start())];
        let text = unread_lines(header)
            .fold(text.to_owned(), |text, line| text.replace(line, ""))
            .replace('\n', " ");
        let label = label
            .as_str()
            .trim_end_matches(':')
            .to_lowercase()
            .replace('\n', " ");
        if label.starts_with("sav") {
            for save in
                pattern!("(?i)(", ABILITY, r"):?\s*\(?([+-]? ?\d{1,2})").captures_iter(&text)
            {
                target = target.save(
                    save[1].parse().expect("the pattern takes only abilities"),
                    signed(&save[2]),
                );
            }
        } else if label == "skills" {
            let bonuses = pattern!(r"(?:Athletics|Acrobatics) ?([+-]\d{1,2})")
                .captures_iter(&text)
                .map(|found| signed(&found[1]));
            target.escape_bonus = bonuses.max().map(Into::into).or(target.escape_bonus);
        } else {
            target = defend(target, &label, &text, left_out);
        }
    }
    target
}

pub(super) fn read(header: &str, whole_text: &str, year: Option<Year>) -> Result<Header> {
    let (ac, hp) = match (armour_class().captures(header), hit_points(header)) {
        (Some(ac), Some(hp)) => (ac, hp?),
        (None, Some(_)) => return Err(missing("no armour class")),
        (Some(_), None) => return Err(missing("no hit points")),
        (None, None) => return Err(missing("no armour class and no hit points")),
    };
    let blocks = pattern!(r"(?im)^(?:Hit ?Points|HP):? ?\d+(?: ?\(|$)")
        .find_iter(whole_text)
        .count();
    if blocks > 1 {
        return Err(Error::data(format!(
            "this text has the hit points of {blocks} creatures"
        ))
        .with_hint("paste one stat block at a time"));
    }
    let flat = header.replace('\n', " ");
    let mut left_out =
        Vec::from_iter(unread_lines(header).map(|line| format!("the line \"{line}\"")));
    let more = pattern!(r"(?i)(?:Armou?r ?Class|\bAC|Hit ?Points|\bHP):? ?\d+ ?\+ ?\w+");
    left_out.extend(
        more.find_iter(&flat)
            .map(|line| format!("all but the first number of \"{}\"", line.as_str())),
    );
    // A caster is taken to have put up its armour, and a shapechanger to be in its fighting form.
    let better = pattern!(
        r"(?i)(?:Class|AC) ?\d+ ?(?:\(|in humanoid form, ?)(\d+) ?(?:with ?([a-z ]*)|\(natural)"
    )
    .captures(&flat);
    let armour = whole(better.as_ref().map_or(&ac[1], |better| &better[1]))?;
    let mut target = Target::new()
        .ac(armour
            .try_into()
            .map_err(|_| Error::data("the armour class is too large"))?)
        .hp(hp);

    let (abilities, rest) = abilities(header);
    if abilities.len() < Ability::OF_DND.len() {
        left_out.push(
            "ability scores, of which not all six were found: a save that is not given is +0"
                .into(),
        );
    }
    target = abilities
        .iter()
        .fold(target, |target, (&ability, &(_, save))| {
            target.save(ability, save)
        });
    let modifiers = BTreeMap::from_iter(
        abilities
            .into_iter()
            .map(|(ability, (modifier, _))| (ability, modifier)),
    );
    let stated = pattern!(r"(?i)Initiative:? ?([+-] ?\d{1,3})")
        .captures(&flat)
        .map(|found| signed(&found[1]));
    target = target.initiative(
        stated
            .or(modifiers.get(&Ability::Dex).copied())
            .unwrap_or(0),
    );
    target.escape_bonus = modifiers
        .get(&Ability::Str)
        .max(modifiers.get(&Ability::Dex))
        .map(|&bonus| bonus.into());
    target = fields(target, &rest, &mut left_out);
    target.flies = pattern!(r"(?i)\bfly ?[1-9]").is_match(&flat);

    let top = &flat[..ac.get(0).map_or(0, |found| found.start())];

    let kind = pattern!(
        "(",
        SIZE,
        ")(?: or (?:",
        SIZE,
        "))? ?(?i:(?:swarm of \\w+ )?(",
        CREATURE_TYPE,
        "))"
    )
    .captures_iter(top)
    .last();

    if let Some(found) = &kind {
        target.size = found[1].parse()?;
        target.kind = found[2].parse()?;
    }
    let name = header[..kind
        .and_then(|found| found.get(0))
        .map_or(top.len(), |found| found.start())]
        .lines()
        .next();
    let rating = pattern!(
        r"(?:Challenge|\bCR):? ?(\d{1,2}(?:/[248])?)\b(?: ?\((?:XP )?(",
        WHOLE_NUMBER,
        "))?"
    )
    .captures(&flat);
    let is_of_2024 =
        pattern!(r"Attack\sRoll:|Saving\sThrow:\sDC|\bInitiative [+-]").is_match(whole_text);
    Ok(Header {
        name: name
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(Into::into),
        year: year.unwrap_or(if is_of_2024 {
            Year::Of2024
        } else {
            Year::Of2014
        }),
        defences: target,
        modifiers,
        challenge: rating.as_ref().map(|found| found[1].parse()).transpose()?,
        xp: rating
            .as_ref()
            .and_then(|found| found.get(2))
            .map(|xp| whole(xp.as_str()))
            .transpose()?,
        worn_spell: better
            .as_ref()
            .and_then(|better| better.get(2))
            .map(|name| name.as_str().trim().to_lowercase()),
        has_shield: pattern!(r"(?i)\bshield\b").is_match(&flat[top.len()..]),
        left_out,
    })
}
