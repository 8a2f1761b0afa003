//! Traits and reactions, which `traits.toml` knows by their wording.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::harmless::drop_harmless;
use super::words::{DAMAGE_TYPE, DICE};
use super::{Sentence, loosened};
use crate::data::{Format, Item};
use crate::monster::stat_block::Rules;

/// Each pattern, with the keys of a build that it stands for.
fn known() -> &'static [(Regex, &'static str)] {
    static KNOWN: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let entries = include_str!("traits.toml")
            .split("\n#: ")
            .skip(1)
            .filter_map(|entry| entry.split_once('\n'));
        let compiled = |(pattern, keys): (&str, _)| {
            let pattern = pattern
                .replace("DAMAGE", r"(?:\d+ \()?(DICE|\d+)\)? (TYPE)? damage")
                .replace("DICE", DICE)
                .replace("TYPE", DAMAGE_TYPE);
            (
                Regex::new(&loosened(&pattern.replace("NAME", "[a-z' ]+?")))
                    .expect("the pattern is well formed"),
                keys,
            )
        };
        entries.map(compiled).collect()
    });
    &KNOWN
}

impl Rules {
    fn extend(&mut self, more: Self) {
        self.features.extend(more.features);
        self.counters.extend(more.counters);
        self.attacks.extend(more.attacks);
        self.rules.extend(more.rules);
        self.makes_weapons_magical |= more.makes_weapons_magical;
        self.lingers |= more.lingers;
        self.magic_resistance |= more.magic_resistance;
    }
}

/// The traits that typists put in their own words, or give no text at all.
fn by_name(name: &str) -> Option<Rules> {
    let mut rules = Rules::default();
    match &*super::sentence::normal(name) {
        "magic resistance" => rules.magic_resistance = true,
        "magic weapons" => rules.makes_weapons_magical = true,
        "pack tactics" => rules.features.push(crate::Feature::new("pack_tactics")),
        _ => return None,
    }
    Some(rules)
}

/// `None` unless some of the wording is known, and none of that hangs on a condition that is not.
pub(super) fn read(name: &str, sentences: &[Sentence], unread: &mut Vec<String>) -> Option<Rules> {
    let text = Vec::from_iter(sentences.iter().map(|sentence| &*sentence.rest)).join(". ");
    let (mut all, mut text) = (
        None::<Rules>,
        Sentence {
            written: String::new(),
            rest: text,
        },
    );
    for (pattern, keys) in known() {
        let stops = pattern
            .find(&text.rest)
            .map_or(0, |found| found.as_str().matches(". ").count());
        if let Some(groups) = text.take::<4>(pattern) {
            // The sentences must stay apart, to be told by their places.
            text.rest = text
                .rest
                .replacen(" ¦ ", &(" § ".to_owned() + &". ".repeat(stops)), 1);
            let name = String::from_iter(
                name.chars()
                    .filter(|character| !"\"\\".contains(*character)),
            );
            let keys =
                (1..)
                    .zip(groups)
                    .fold(keys.replace("$name", &name), |keys, (place, group)| {
                        keys.replace(
                            &format!("${place}"),
                            &phrase!(r",?\s(?:or|and)\s(?:knocked\s)?").replace_all(&group, ", "),
                        )
                    });
            all.get_or_insert_default().extend(
                Item::parse(&keys, Format::Toml)
                    .and_then(|keys| keys.read())
                    .ok()?,
            );
        }
    }
    if all.is_none() {
        return by_name(name);
    }
    let mut own = Vec::new();
    for (rest, sentence) in text.rest.split(". ").zip(sentences) {
        let mut rest = Sentence {
            written: sentence.written.clone(),
            rest: rest.into(),
        };
        drop_harmless(&mut rest);
        rest.drop_all(phrase!("(?:unless|provided|if|while) [a-z' ]+ incapacitated(?: condition)?|^to do so.*|it can't use this trait"));
        if rest.rest.contains('§') && rest.has(phrase!(r"\b(?:if|while|unless|when|whenever)\b")) {
            return None;
        }
        own.extend(rest.matters().then_some(rest.written));
    }
    all.inspect(|_| unread.append(&mut own))
}
