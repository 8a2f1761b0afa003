//! The spells that an entry lists or casts.

use super::sentence::normal;
use super::words::{ABILITY, number};
use crate::build::Year;
use crate::build::spell::Spell;
use crate::data::fold;
use crate::monster::stat_block::{Choice, ListedSpell, Spells, Supply};

fn level_in(aside: &str) -> u32 {
    let found =
        phrase!(r"^\W*(?:level (\d)|(?:as an? |at )?(\d)(?:st|nd|rd|th) level)").captures(aside);
    found
        .and_then(|found| found.get(1).or(found.get(2))?.as_str().parse().ok())
        .unwrap_or(0)
}

/// The spell of just this name, at the level that `after` starts with. It is no choice if it changes no fight.
pub(super) fn spells_in(name: &str, after: &str, year: Year) -> Option<Vec<Choice>> {
    match Spell::named(name, year).filter(|_| !name.contains([',', '(']))? {
        Spell::Known(spell) => Some(vec![Choice::Spell(spell, level_in(after).max(spell.level))]),
        _ => Some(Vec::new()),
    }
}

struct Lister<'a> {
    year: Year,
    spells: Vec<ListedSpell>,
    left_out: &'a mut Vec<String>,
}

impl Lister<'_> {
    /// Adds each spell of a list, with commas between them and perhaps an aside after each.
    fn add(&mut self, list: &str, supply: impl Fn(&str) -> Supply) {
        for item in phrase!(r"([^,()]+)(\([^)]*\)?)?").captures_iter(list) {
            let (name, aside) = (
                item[1]
                    .trim()
                    .trim_start_matches("or ")
                    .trim_start_matches("and "),
                item.get(2).map_or("", |aside| aside.as_str()),
            );
            let name = name
                .trim_start_matches("the ")
                .trim_end_matches(" spell")
                .trim();
            match Spell::named(name, self.year) {
                _ if !name.contains(char::is_alphabetic)
                    || phrase!("form only|before combat|included in").is_match(aside) => {}
                Some(Spell::Known(spell)) => self.spells.push(ListedSpell {
                    spell,
                    level: level_in(aside).max(spell.level),
                    supply: supply(name),
                }),
                Some(Spell::Harmless) => {}
                _ => self.left_out.push(format!("the spell {name}")),
            }
        }
    }
}

/// `None` if the entry casts no spell. The names of those that are not known go to `left_out`.
pub(super) fn read(
    entry_name: &str,
    text: &str,
    year: Year,
    left_out: &mut Vec<String>,
) -> Option<Spells> {
    let text = normal(text);
    let number_in = |phrase: &regex_lite::Regex| {
        phrase.captures(&text).and_then(|found| {
            found
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str()
                .parse::<i32>()
                .ok()
        })
    };
    let label = phrase!(
        r"(?:cantrips )?\(?at will\)?:|cantrips:|(\d)/day( each)?:|(\d)(?:st|nd|rd|th) (?:level|circle) \((\d) slots?\):"
    );
    let labels = Vec::from_iter(label.captures_iter(&text));
    let (mut lister, mut slots, mut count) = (
        Lister {
            year,
            spells: Vec::new(),
            left_out,
        },
        Vec::new(),
        1,
    );
    for (place, found) in labels.iter().enumerate() {
        let end = labels
            .get(place + 1)
            .and_then(|next| next.get(0))
            .map_or(text.len(), |next| next.start());
        let list = &text[found.get(0)?.end()..end];
        // A footnote may follow the last.
        let list = phrase!(r"\.|\bthe [a-z ]+ casts")
            .split(list)
            .next()
            .unwrap_or_default();
        let digit = |group: usize| {
            found
                .get(group)
                .and_then(|digit| digit.as_str().parse::<u32>().ok())
        };
        if let Some((level @ 1.., uses)) = digit(3).zip(digit(4)) {
            slots.resize(slots.len().max(level as usize), 0);
            slots[level as usize - 1] = uses;
        }
        lister.add(list, |name| match digit(1) {
            Some(uses) if found.get(2).is_some() || !list.contains(',') => {
                Supply::Daily(fold(&name.replace(['\'', '/'], " ")), uses)
            }
            Some(uses) => Supply::Daily(format!("{}_{uses}_a_day", fold(entry_name)), uses),
            None if digit(3).is_some() => Supply::Slots,
            None => Supply::AtWill,
        });
    }
    if labels.is_empty() {
        let cast = phrase!(r"^[a-z' ]*?\bcasts? (.*?)(?: (twice))?(?:,? (?:requiring|using|in response|on itself|innately|without|at will)|\.|$)").captures(&text)?;
        let list = cast[1].replace(" or ", ", ");
        Spell::named(
            list.split([',', '('])
                .next()?
                .trim_start_matches("the ")
                .trim()
                .trim_end_matches(" spell"),
            year,
        )?;
        let instead = phrase!("replace one [a-z ]+ with ([^.]*)")
            .captures(&text)
            .map(|found| found[1].replace(" or ", ", "));
        lister.add(&format!("{list}, {}", instead.unwrap_or_default()), |_| {
            Supply::AtWill
        });
        count = cast
            .get(2)
            .and_then(|times| number(times.as_str()))
            .unwrap_or(1);
    }
    let ability = phrase!(
        r"ability is (",
        ABILITY,
        r")\b|\b(",
        ABILITY,
        ") as (?:the |its )?spell"
    )
    .captures(&text);
    Some(Spells {
        dc: number_in(phrase!(r"\bdc (\d{1,2})")),
        to_hit: number_in(phrase!(r"\+(\d{1,2}) to hit")),
        ability: ability.and_then(|found| found.get(1).or(found.get(2))?.as_str().parse().ok()),
        caster_level: number_in(phrase!(r"(\d{1,2})(?:st|nd|rd|th) level spellcaster"))
            .map(i32::unsigned_abs),
        slots,
        spells: lister.spells,
        count,
    })
}
