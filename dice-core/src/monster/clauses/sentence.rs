//! [`Sentence`]: one sentence of an entry, from which clauses are taken in any order.

use regex_lite::Regex;

use super::words::{CONDITION, DICE};

/// What stands where a clause was taken.
const GAP: &str = " ¦ ";

#[derive(Clone)]
pub(in crate::monster) struct Sentence {
    pub written: String,
    /// What is still unread: in lower case, and with no hyphen in or before a word.
    pub rest: String,
}

/// A pattern whose spaces may be missing.
pub(in crate::monster) fn loosened(pattern: &str) -> String {
    pattern.replace(' ', "(?: ?)")
}

pub(super) fn normal(text: &str) -> String {
    let text = text.to_lowercase();
    let text = pattern!(r"([a-z])-(\d|or |plus |one |two |and )").replace_all(&text, "$1, $2");
    let text = pattern!(r"([a-z])-([a-z])").replace_all(&text, "$1$2");
    let text = pattern!(r"(\d)-([a-z])").replace_all(&text, "$1 $2");
    let text = pattern!(r"\bhp\b").replace_all(&text, "hit points");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub(super) fn sentences(text: &str) -> Vec<Sentence> {
    // "ft." ends a sentence only before a capital.
    let text = pattern!(r"ft\.(\s?[^A-Z\s])").replace_all(text, "ft$1");
    let all = text
        .split(['.', '!'])
        .map(|written| Vec::from_iter(written.split_whitespace()).join(" "));
    all.filter(|written| written.contains(char::is_alphanumeric))
        .map(|written| Sentence {
            rest: normal(&written),
            written,
        })
        .collect()
}

impl Sentence {
    /// Takes out the first match, and gives its groups. One that took no part is empty.
    pub fn take<const N: usize>(&mut self, phrase: &Regex) -> Option<[String; N]> {
        let found = phrase.captures(&self.rest)?;
        let groups = std::array::from_fn(|group| {
            found
                .get(group + 1)
                .map_or("", |group| group.as_str())
                .trim()
                .into()
        });
        let span = found.get(0)?.range();
        self.rest.replace_range(span, GAP);
        Some(groups)
    }

    /// Takes out every match. Says whether there was any.
    pub fn drop_all(&mut self, phrase: &Regex) -> bool {
        let has_any = self.has(phrase);
        if has_any {
            self.rest = phrase.replace_all(&self.rest, GAP).into_owned();
        }
        has_any
    }

    pub fn has(&self, phrase: &Regex) -> bool {
        phrase.is_match(&self.rest)
    }

    /// Whether what is unread has a word that could change a fight.
    pub fn matters(&self) -> bool {
        self.has(phrase!(
            r"damage|sav(?:e|es|ing throw)\b|hit point|vantage|\bdies\b|\bdie\b|\bac\b|\bdc\b|d20|can't (?:take|cast|use|make|regain)|attack|penalty|bonus to|exhaustion|reduced|decreases|swallow|possess|summon|\bcasts?\b|\bcursed\b|",
            DICE, r"|\b(?:", CONDITION, r")\b"
        ))
    }
}
