//! A block, cut into its header and its named entries, wherever its lines were broken.

use super::header::armour_class;
use crate::monster::stat_block::{Entry, Section};

const HEADING: &str =
    r"(?:Legendary|Bonus|Lair|Mythic)\s?Actions|Actions|Reactions|Traits|Regional\s?Effects";

/// A few words in capitals, which fit on a line.
const NAME: &str = r"[A-Z][^\s.:;()]+(?: (?:[^\sa-z.:;()][^\s.:;()]*|of|the|and|or|in|on|to|with|from|an?|for|by|at)){0,6}";
const ASIDE: &str = r"(?:\s?\([^()]{1,120}\)){0,2}";
const ATTACK: &str = r"(?:Melee|Ranged)\s?(?:or|Weapon|Spell|Attack)";

/// What a line of a header may start with, though it ends in a full stop.
const HEADER_LINE: &str = "^(?:Languages|Speed|Senses|Skills|Gear|(?:Damage |Condition )?(?:Immun|Resistances|Resistant|Vulner))";

impl Section {
    fn of(heading: &str) -> Self {
        match heading.to_lowercase().replace([' ', '\n'], "").as_str() {
            "traits" => Self::Traits,
            "actions" => Self::Actions,
            "bonusactions" => Self::BonusActions,
            "reactions" => Self::Reactions,
            "legendaryactions" => Self::Legendary,
            _ => Self::Other,
        }
    }
}

/// The heading that `rest` starts with, and how much of it that takes.
fn heading(rest: &str) -> Option<(&str, usize)> {
    let alone = pattern!(
        "^((?i:",
        HEADING,
        r")|[A-Z][a-z]+ (?:Actions|Effects|Options)):?(?:\n|$)"
    );
    let found = alone
        .captures(rest)
        .or_else(|| pattern!("^(", HEADING, ") [A-Z]").captures(rest))?;
    let name = found.get(1)?.as_str();
    Some((
        name,
        name.len()
            + rest[name.len()..]
                .chars()
                .take_while(|next| " :\n".contains(*next))
                .count(),
    ))
}

/// The title of the entry that `rest` starts with, likewise.
fn title(rest: &str) -> Option<(&str, usize)> {
    let usual = pattern!("^(", NAME, ASIDE, r") ?[.!]");
    // Before an attack, anything short will do.
    let of_attack = pattern!(
        r"^([^\n.:()]{2,35}",
        ASIDE,
        r") ?[.:]\s?",
        ATTACK,
        r"|^(Multiattack):"
    );
    let found = usual.captures(rest).or_else(|| of_attack.captures(rest))?;
    let title = found.get(1).or(found.get(2))?.as_str();
    Some((
        title,
        title.len() + rest[title.len()..].find(['.', ':', '!'])? + 1,
    ))
}

/// Whether something new can start after this text of an entry: after a sentence, or a list of spells.
fn is_complete(text: &str) -> bool {
    let last = text.trim_end().rsplit('.').next().unwrap_or_default();
    let is_list = pattern!(r"(?i)(?:will|day|each|slots?)\)?\s?:\s?[a-z]").is_match(last)
        && !last.ends_with([',', ':']);
    last.trim_matches([')', '"']).is_empty()
        || (is_list && last.matches('(').count() == last.matches(')').count())
}

/// The length of the header. It goes to the challenge rating, or else to the first heading or entry.
fn header_length(text: &str) -> usize {
    // The creature's own name and type come before its armour class.
    let mut length = armour_class().find(text).map_or(0, |found| found.end());
    let first_heading = pattern!("(?m)^(?:", HEADING, ")$")
        .find(text)
        .map_or(text.len(), |found| found.start());
    let challenge =
        pattern!(r"(?:Challenge|\bCR):?\s?[\d/]+(?:\s?\([^()]*\))?").find_at(text, length);
    length = challenge
        .filter(|found| found.end() <= first_heading)
        .map_or(length, |found| found.end());
    while let Some(stop) = pattern!(r"\n|[.)] ")
        .find(&text[length..])
        .filter(|_| length < text.len())
    {
        let rest = text[length..].trim_start();
        let is_after_a_stop =
            text[..length].ends_with([')', '\n', ' ']) || rest.len() < text.len() - length;
        if is_after_a_stop
            && (heading(rest).is_some()
                || (title(rest).is_some() && !pattern!(HEADER_LINE).is_match(rest)))
        {
            return text.len() - rest.len();
        }
        length += stop.end();
    }
    let rest = text[length..].trim_start();
    if title(rest).is_some() && !pattern!(HEADER_LINE).is_match(rest) {
        text.len() - rest.len()
    } else {
        text.len()
    }
}

pub(super) fn split(text: &str) -> (&str, Vec<Entry>) {
    let (header, mut rest) = text.split_at(header_length(text));
    let (mut section, mut entries) = (Section::Traits, Vec::<Entry>::new());
    while !rest.is_empty() {
        let so_far = entries.last().map_or("", |entry| &entry.text);
        let is_open = is_complete(so_far);
        let starts_line = text[..text.len() - rest.len()].ends_with('\n');
        // Typists leave out the last full stop.
        let may_start = is_open || (starts_line && so_far.trim_end().ends_with("damage"));
        let length = if let Some((name, length)) = heading(rest).filter(|(name, _)| {
            may_start
                || name.ends_with("ctions")
                    && starts_line
                    && title(rest[name.len()..].trim_start()).is_some()
        }) {
            section = Section::of(name);
            entries.push(Entry {
                is_opening: true,
                ..Entry::new(section, name, String::new())
            });
            length
        } else if may_start
            && section != Section::Legendary
            && pattern!(r"^The [a-z \n]+ can\stake\s\w+\slegendary\sactions").is_match(rest)
        {
            section = Section::Legendary;
            entries.push(Entry {
                is_opening: true,
                ..Entry::new(section, "Legendary Actions", String::new())
            });
            0
        } else if let Some((title, length)) = title(rest).filter(|_| {
            may_start
                && !(so_far.trim().is_empty()
                    && entries.last().is_some_and(|last| !last.is_opening))
        }) {
            // With no heading, the actions start at the first attack.
            let attacks = title.starts_with("Multiattack")
                || pattern!(r"^\s?", ATTACK).is_match(&rest[length..]);
            if section == Section::Traits
                && attacks
                && !pattern!("(?m)^(?:Actions|ACTIONS)").is_match(rest)
            {
                section = Section::Actions;
            }
            entries.push(Entry::new(section, title, String::new()));
            length
        } else {
            let length = pattern!(r"\n|\.\)?\s?")
                .find(rest)
                .map_or(rest.len(), |stop| stop.end());
            if let Some(entry) = entries.last_mut() {
                entry.text.push_str(&rest[..length].replace('\n', " "));
            }
            length
        };
        rest = &rest[length..];
    }
    (header, entries)
}
