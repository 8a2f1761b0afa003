//! A pasted block, cut into its header and its named entries.

use regex_lite::Regex;
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Traits,
    Actions,
    BonusActions,
    Legendary,
    /// Reactions, lair actions and the like, of which none is read.
    Other,
}

pub(super) struct Entry {
    pub section: Section,
    /// For the text that opens a section, its heading.
    pub name: String,
    pub is_opening: bool,
    /// What stands in brackets after the name.
    pub aside: String,
    pub text: String,
}

pub(super) struct Block {
    pub whole: String,
    pub header: String,
    pub entries: Vec<Entry>,
}

/// Without Markdown, and with one kind of dash, quote, space and line end.
fn plain(text: &str) -> String {
    let simple = |character: char| match character {
        '*' | '_' | '#' | '>' | '`' | '\\' | '\u{ad}' | '\u{200b}' | '\u{feff}' => None,
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '‘' | '’' => Some('\''),
        '\n' | '\r' => Some('\n'),
        _ if character == '|' || character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    let text: String = text.chars().filter_map(simple).collect();
    let text = pattern!(r"\[([^\]\n]*)\]\([^)\n]*\)").replace_all(&text, "$1");
    let is_rule = |line: &str| line.chars().all(|character| "-:= ".contains(character));
    let lines = text.lines().filter(|line| !is_rule(line));
    let lines = lines.map(|line| {
        Vec::from_iter(line.trim_start_matches(['-', '•', ' ']).split_whitespace()).join(" ")
    });
    Vec::from_iter(lines).join("\n")
}

const HEADING: &str =
    r"(?:Legendary|Bonus|Lair|Mythic) ?Actions|Actions|Reactions|Traits|Regional ?Effects";

/// A few words in capitals and a full stop, perhaps with an aside.
const NAME: &str = r"([A-Z][A-Za-z'/-]+(?:,? (?:[A-Z][A-Za-z'/-]*|of|the|and|or|in|on|to|with|from|a)){0,5}) ?(?:\(([^()]{1,80})\))? ?[.:]";

impl Section {
    fn of(heading: &str) -> Self {
        match heading.to_lowercase().replace(' ', "").as_str() {
            "traits" => Self::Traits,
            "actions" => Self::Actions,
            "bonusactions" => Self::BonusActions,
            "legendaryactions" => Self::Legendary,
            _ => Self::Other,
        }
    }
}

impl Block {
    pub fn new(text: &str) -> Self {
        let whole = plain(text);
        let heading = pattern!("^(?:((?i:", HEADING, "))(?::?\n|$)|(", HEADING, ") )");
        let name = pattern!("^", NAME);
        // The creature's own name and type come before its armour class.
        let first = armour_class().find(&whole).map_or(0, |found| found.end());
        let mut block = Self {
            whole: whole.clone(),
            header: whole[..first].into(),
            entries: Vec::new(),
        };
        let (mut section, mut rest) = (Section::Traits, &whole[first..]);
        while !rest.is_empty() {
            let mut entry = Entry {
                section,
                name: String::new(),
                is_opening: false,
                aside: String::new(),
                text: String::new(),
            };
            let length = if let Some(found) = heading.captures(rest) {
                let name = found[0].trim_end_matches([':', '\n', ' ']);
                section = Section::of(name);
                block.entries.push(Entry {
                    section,
                    name: name.into(),
                    is_opening: true,
                    ..entry
                });
                found[0].len()
            } else if let Some(found) = name.captures(rest).filter(|found| {
                block.can_take_an_entry(rest)
                    && (found[0].ends_with('.')
                        || pattern!("^(?:Multiattack|[^:]*: ?(?:Melee|Ranged))").is_match(rest))
            }) {
                entry.name = found[1].into();
                entry.aside = found
                    .get(2)
                    .map_or("", |aside| aside.as_str())
                    .replace('\n', " ");
                block.entries.push(entry);
                found[0].len()
            } else {
                // Only a line or a sentence can start with a name, and a block on one line has `) `.
                let stop = if block.entries.is_empty() {
                    pattern!(r"\n|[.)] ?")
                } else {
                    pattern!(r"\n|\.[ \n]?")
                };
                let length = stop.find(rest).map_or(rest.len(), |stop| stop.end());
                block
                    .entries
                    .last_mut()
                    .map_or(&mut block.header, |entry| &mut entry.text)
                    .push_str(&rest[..length]);
                length
            };
            rest = &rest[length..];
        }
        block
    }

    /// A line of the header may end in a full stop too, and so may the last word of a broken line.
    fn can_take_an_entry(&self, rest: &str) -> bool {
        match self.entries.last() {
            None => !pattern!("^(?:Languages|Speed|Senses|Skills|Gear|(?:Damage |Condition )?(?:Immun|Resistances|Resistant|Vulner))").is_match(rest),
            Some(last) => !pattern!(r"(?:\b(?:a|the|of|its|to|or|and|with|has|uses|casts?|\d+)|,)\n$").is_match(&last.text),
        }
    }
}

pub(super) fn armour_class() -> &'static Regex {
    pattern!(r"(?i)(?:Armou?r\s?Class|\bAC):?\s?(\d+)")
}
