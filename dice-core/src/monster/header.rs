//! The name and the defences, from the top of a block.

use regex_lite::Regex;

use super::action::DAMAGE_TYPE;
use super::layout::Block;
use super::layout::armour_class;
use crate::error::quote;
use crate::{Ability, Error, Result, Target};

const LABEL: &str = r"Saving ?Throws|Skills|(?:Damage ?|Condition ?)?(?:Resistances?|Immunities|Vulnerabilities)|Senses|Languages|Challenge|Gear|\bCR";
/// As people shorten the labels. These count only at the start of a line.
const SHORT_LABEL: &str =
    r"Saves|(?:Immune|Immunity|Resistant|Resists?|Vulnerable|Vulnerability)\b(?: to)?";
/// What else a line of a header starts with.
const OTHER_LINE: &str = r"Armou?r|AC|Hit|HP|Speed|Initiative|Proficiency|Perception|Passive|PB|XP|Ability|Score|Mod|Save|Str|Dex|Con|Int|Wis|Cha";
const CONDITION: &str = "blinded|charmed|deafened|exhaustion|frightened|grappled|incapacitated|invisible|paraly[sz]ed|petrified|poisoned|prone|restrained|stunned|unconscious";

fn hit_points() -> &'static Regex {
    pattern!(r"(?i)(?:Hit\s?Points|\bHP):?\s?(\d+ ?d ?\d+(?: ?[+-] ?\d+)?|\d+(?:,\d{3})*)")
}

/// Hit points that are given only as dice are their average, as a block prints it.
fn average(hp: &str) -> Result<String> {
    if !hp.contains(['d', 'D']) {
        return Ok(hp.replace(',', ""));
    }
    let mean = crate::parse(hp)?.mean()?;
    Ok((mean.numerator() / mean.denominator()).to_string())
}

/// The lines after the armour class that have no label of ours, and continue none.
fn unread_lines(header: &str) -> impl Iterator<Item = &str> {
    let start = armour_class().find(header).map_or(0, |found| found.start());
    let lines = header[start..].lines();
    let known = pattern!(
        r"(?i)^(?:",
        LABEL,
        "|",
        SHORT_LABEL,
        "|(?:",
        OTHER_LINE,
        r")(?:\b|\d))"
    );
    let is_unread = |(before, line): &(&str, &str)| {
        pattern!("^[A-Z][a-z]+:? .*[a-z0-9]").is_match(line)
            && !known.is_match(line)
            && !pattern!(r"(?:[,;]|\band)$").is_match(before)
    };
    lines
        .clone()
        .zip(lines.skip(1))
        .filter(is_unread)
        .map(|(_, line)| line)
}

pub(super) fn name(block: &Block) -> Option<&str> {
    let before = &block.header[..armour_class().find(&block.header)?.start()];
    let kind = pattern!(r" (?:Tiny|Small|Medium|Large|Huge|Gargantuan) [^,]+,");
    Some(kind.split(before.lines().next()?).next()?.trim()).filter(|name| !name.is_empty())
}

pub(super) fn defences(block: &Block, left_out: &mut Vec<String>) -> Result<Target> {
    let header = &block.header;
    let (ac, hp) = match (
        armour_class().captures(header),
        hit_points().captures(header),
    ) {
        (Some(ac), Some(hp)) => (ac[1].to_owned(), average(&hp[1])?),
        (None, Some(_)) => return Err(missing("no armour class")),
        (Some(_), None) => return Err(missing("no hit points")),
        (None, None) => return Err(missing("no armour class and no hit points")),
    };
    let blocks = pattern!(r"(?im)^(?:Hit ?Points|HP):? ?\d")
        .find_iter(&block.whole)
        .count();
    if blocks > 1 {
        return Err(Error::data(format!(
            "this text has the hit points of {blocks} creatures"
        ))
        .with_hint("paste one stat block at a time"));
    }
    let too_large = |what: &str| Error::data(format!("{} is too large", quote(what)));
    let mut target = Target::new()
        .ac(ac.parse().map_err(|_| too_large(&ac))?)
        .hp(hp.parse().map_err(|_| too_large(&hp))?);
    let more = pattern!(
        r"(?i)(?:Armou?r ?Class|\bAC|Hit ?Points|\bHP):? ?\d+(?: ?\+| ?\(\d+ | in | \([a-z ]+\), \d)[^\n]*"
    );
    left_out.extend(
        more.find_iter(header)
            .map(|line| format!("all but the first number of {}", quote(line.as_str()))),
    );

    left_out.extend(unread_lines(header).map(|line| format!("the line {}", quote(line))));

    let abilities = abilities(header);
    if abilities.len() < Ability::OF_DND.len() {
        left_out.push(
            "ability scores, of which not all six were found: a save that is not given is +0"
                .into(),
        );
    }
    for &(ability, _, save) in &abilities {
        target = target.save(ability, save);
    }
    let dexterity = abilities
        .iter()
        .find(|(ability, ..)| *ability == Ability::Dex)
        .map(|&(_, modifier, _)| modifier);
    let stated = pattern!(r"(?i)Initiative:?\s?([+-] ?\d{1,3})")
        .captures(header)
        .map(|found| signed(&found[1]));
    target = target.initiative(stated.or(dexterity).unwrap_or(0));

    let labels: Vec<_> = pattern!(
        "(?:",
        LABEL,
        "):?|(?im:^(?:",
        LABEL,
        "|",
        SHORT_LABEL,
        "):?)"
    )
    .find_iter(header)
    .collect();
    for (place, label) in labels.iter().enumerate() {
        let end = labels
            .get(place + 1)
            .map_or(header.len(), |next| next.start());
        target = field(
            target,
            &label.as_str().to_lowercase(),
            &header[label.end()..end].replace('\n', " "),
            left_out,
        );
    }
    Ok(target)
}

fn missing(what: &str) -> Error {
    Error::data(format!("this is no stat block: it has {what}")).with_hint(
        "a block has lines like `AC 15` and `HP 45`, or `Armor Class 15` and `Hit Points 45`",
    )
}

fn signed(number: &str) -> i32 {
    number
        .replace(' ', "")
        .parse()
        .expect("the pattern takes only short numbers")
}

/// Each ability that is given, with its modifier and its save.
fn abilities(header: &str) -> Vec<(Ability, i32, i32)> {
    let with_saves =
        pattern!(r"(?i)(str|dex|con|int|wis|cha)\s*\d+\s*([+-]\d{1,2})\s+([+-]?\d{1,2})");
    let rows: Vec<_> = with_saves
        .captures_iter(header)
        .filter_map(|row| Some((row[1].parse().ok()?, signed(&row[2]), signed(&row[3]))))
        .collect();
    let Some(table) = pattern!(r"STR|\bStr\b")
        .find(header)
        .filter(|_| rows.is_empty())
    else {
        return rows;
    };
    let modifiers: Vec<_> = pattern!(r"\d\s*\(\s*([+-]? ?\d{1,2})\s*\)")
        .captures_iter(&header[table.end()..])
        .map(|score| signed(&score[1]))
        .collect();
    // With one missing, nothing says which.
    let whole = modifiers.get(..Ability::OF_DND.len()).unwrap_or_default();
    Ability::OF_DND
        .into_iter()
        .zip(whole)
        .map(|(ability, &modifier)| (ability, modifier, modifier))
        .collect()
}

fn field(mut target: Target, label: &str, text: &str, left_out: &mut Vec<String>) -> Target {
    if label.starts_with("sav") {
        for save in pattern!(r"(?i)(str|dex|con|int|wis|cha)[a-z]*:?\s*([+-]? ?\d{1,2})")
            .captures_iter(text)
        {
            target = target.save(
                save[1].parse().expect("the pattern takes only abilities"),
                signed(&save[2]),
            );
        }
        return target;
    }
    let defend = match label {
        _ if label.contains("resist") => Target::resistant,
        _ if label.contains("immun") => Target::immune,
        _ if label.contains("vulner") => Target::vulnerable,
        _ => return target,
    };
    let word = pattern!("^[ ,.]*(?:and )?(?:(", CONDITION, ")|(", DAMAGE_TYPE, "))");
    for list in text.to_lowercase().split(';') {
        let (mut rest, before) = (list, target.clone());
        while let Some(found) = word.captures(rest) {
            target = match found.get(1) {
                Some(condition) => target.condition_immune(condition.as_str()),
                None => defend(target, &found[2]),
            };
            rest = &rest[found[0].len()..];
        }
        if rest.contains("nonmagical") {
            left_out.push(format!(
                "the exception in {}: every weapon counts as nonmagical",
                quote(list.trim())
            ));
        } else if rest.trim_start().starts_with('(') {
            left_out.push(format!("{} among the {label}", quote(rest.trim())));
        } else if rest.contains(char::is_alphabetic) {
            target = before;
            left_out.push(format!("{label} {}", quote(list.trim())));
        }
    }
    target
}
