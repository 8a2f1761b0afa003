//! From the text of a creature's entries to its typed powers.
//!
//! Publishers put the same few clauses in every order: a subject, a save, an area, damage, a
//! condition and a duration. So each clause is taken from wherever it stands in its sentence, and
//! what is left is searched for words that could change a fight.

mod affliction;
mod damage;
mod harm;
mod harmless;
mod restriction;
mod routine;
mod sentence;
mod spells;
mod strike;
mod traits;
mod words;

pub(super) use restriction::CHARGE;
pub(super) use sentence::{Sentence, loosened};

pub(super) use words::{ABILITY, CONDITION, CREATURE_TYPE, DAMAGE_TYPE};

use self::harmless::{is_harmless, only_moves};
use self::sentence::{normal, sentences};
use self::words::number;
use super::stat_block::{Deed, Entry, Header, Limit, Power, Section, StatBlock, Uses};
use crate::build::UNREAD_ATTACK;

const USUAL_LEGENDARY_ACTIONS: u32 = 3;
/// No creature has more entries than this.
const MOST_ENTRIES: usize = 100;

fn number_in(text: &str, phrase: &regex_lite::Regex) -> Option<u32> {
    number(
        phrase
            .captures(&normal(text))?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str(),
    )
}

fn limit(entry: &Entry) -> Option<Limit> {
    let aside = &entry.aside;
    let uses = number_in(aside, phrase!("recharges? ([1-6])")).map(Uses::Recharge);
    let uses = uses.or_else(|| {
        number_in(aside, phrase!(r"(\d{1,2})(?:/| per )(?:day|long rest)")).map(Uses::Day)
    });
    let uses = uses.or_else(|| {
        normal(aside)
            .contains("rest")
            .then(|| Uses::Rest(number_in(aside, phrase!(r"(\d{1,2})/")).unwrap_or(1)))
    });
    uses.map(|uses| Limit {
        name: entry.name.clone(),
        uses,
        place: None,
    })
}

fn is_routine(entry: &Entry) -> bool {
    normal(&entry.name)
        .replace(' ', "")
        .starts_with("multiattack")
}

/// An entry that makes another's attack and adds to its hit, written as an attack of its own.
fn spelled_out(entry: &Entry, all: &[Entry]) -> Entry {
    let borrows = pattern!(
        r"^\s*The [a-z ]+ makes one ([A-Za-z]+) attack against ([^.]*)\.\s*If the attack hits,"
    );
    let text = borrows.captures(&entry.text).and_then(|found| {
        let lender = all
            .iter()
            .find(|other| other.name.eq_ignore_ascii_case(&found[1]))?;
        let own = pattern!(r"(?s)^(.*?to hit),.*?(Hit:[^.]*\.)").captures(&lender.text)?;
        Some(format!(
            "{}, {}. {} {}",
            &own[1],
            &found[2],
            &own[2],
            &entry.text[found[0].len()..]
        ))
    });
    Entry {
        text: text.unwrap_or_else(|| entry.text.clone()),
        ..entry.clone()
    }
}

impl StatBlock {
    pub fn new(header: Header, entries: &[Entry]) -> Self {
        let mut block = Self {
            header,
            legendary_actions: USUAL_LEGENDARY_ACTIONS,
            powers: Vec::new(),
        };
        if entries.len() > MOST_ENTRIES {
            block
                .header
                .left_out
                .push(format!("all but the first {MOST_ENTRIES} entries"));
        }
        let heads = entries
            .iter()
            .find_map(|entry| number_in(&entry.text, phrase!(r"has (\w+?) heads")));
        // Routines name other powers, and so come last.
        let (mut later, mut parent) = (Vec::new(), None::<&Entry>);
        let entries = Vec::from_iter(
            entries
                .iter()
                .take(MOST_ENTRIES)
                .map(|entry| spelled_out(entry, entries)),
        );
        for entry in &entries {
            let is_parent = phrase!("one of the following (?:breath|effects|options|attacks|actions|rays)|as detailed below|following [a-z ]*options").is_match(&normal(&entry.text));
            parent = parent.filter(|parent| {
                parent.section == entry.section && limit(entry).is_none() && !entry.is_opening
            });
            if entry.is_opening || normal(&entry.name).starts_with("legendary action") {
                block.read_opening(entry);
            } else if is_parent && limit(entry).is_some() && !entry.text.contains("DC") {
                parent = Some(entry);
            } else if is_routine(entry) || !block.read(entry, parent) {
                later.push(entry);
            }
        }
        // A Multiattack may name something that only moves it.
        later.sort_by_key(|entry| (entry.section == Section::Legendary, is_routine(entry)));
        later
            .into_iter()
            .for_each(|entry| block.read_routine(entry, heads));
        let worn = block
            .header
            .worn_spell
            .as_ref()
            .map(|name| format!("the spell {name}"));
        block
            .header
            .left_out
            .retain(|what| Some(what) != worn.as_ref());
        block
    }

    fn read_opening(&mut self, entry: &Entry) {
        let stated = number_in(
            &format!("{} {}", entry.name, entry.text),
            phrase!(r"action uses:? (\d)|can take (\w+?) legendary"),
        );
        match entry.section {
            Section::Legendary => self.legendary_actions = stated.unwrap_or(self.legendary_actions),
            Section::Other => self.header.left_out.push(entry.name.clone()),
            _ => self.leave_out(
                entry,
                Vec::from_iter(
                    sentences(&entry.text)
                        .into_iter()
                        .filter(Sentence::matters)
                        .map(|sentence| sentence.written),
                ),
            ),
        }
    }

    fn leave_out(&mut self, entry: &Entry, parts: Vec<String>) {
        self.header.left_out.extend(
            parts
                .into_iter()
                .map(|part| format!("of {}, \"{part}\"", entry.name)),
        );
    }

    /// An entry's sentences, and whether one that was taken out keeps it to once a round.
    fn sentences_of(entry: &Entry) -> (Vec<Sentence>, bool) {
        let mut all = sentences(&entry.text.replace(
            ", each of which it can replace with",
            ". It can replace each with",
        ));
        // What follows a rest is no part of the fight.
        let later = all.iter().position(|sentence| {
            sentence.has(phrase!("finishes a long rest.*the following effect"))
        });
        all.truncate(later.unwrap_or(all.len()));
        let count = all.len();
        all.retain(|sentence| !sentence.has(phrase!("can't take this action again until")));
        let is_once = all.len() < count;
        (all, is_once)
    }

    fn add(&mut self, entry: &Entry, limit: Option<Limit>, deed: Deed, unread: Vec<String>) {
        let mut aside = Sentence {
            written: entry.aside.clone(),
            rest: normal(&entry.aside),
        };
        aside.drop_all(phrase!(r"recharges?[^;]*|\d+(?:/| per )[a-z ]+|or \d+/day in lair|(?:costs )?\d actions?|[a-z, ]*form only|[a-z]+ in [a-z]+ form|requires [a-z ]+|[a-z ]*only"));
        let is_unread =
            aside.rest.contains(char::is_alphanumeric) && !matches!(deed, Deed::Nothing);
        self.leave_out(
            entry,
            unread
                .into_iter()
                .chain(is_unread.then_some(aside.written))
                .collect(),
        );
        self.powers.push(Power {
            name: entry.name.clone(),
            section: entry.section,
            price: number_in(&entry.aside, phrase!(r"(\d) actions|costs (\d)"))
                .unwrap_or(1)
                .max(1),
            limit,
            is_once_a_round: Self::sentences_of(entry).1,
            deed,
        });
    }

    /// Says whether the entry is dealt with. If not, it may yet be a routine.
    fn read(&mut self, entry: &Entry, parent: Option<&Entry>) -> bool {
        let ((sentences, _), mut unread) = (Self::sentences_of(entry), Vec::new());
        if entry.section == Section::Other {
            return true;
        }
        if normal(&entry.name) == "legendary resistance" {
            self.header.defences.legendary_resistance =
                number_in(&entry.aside, phrase!(r"(\d{1,2})/"))
                    .unwrap_or(3)
                    .into();
            return true;
        }
        let has_roll = sentences
            .iter()
            .any(|sentence| sentence.has(phrase!(r"attack(?: roll)?:? [+-] \d")));
        let uses_spellcasting = sentences
            .iter()
            .any(|sentence| sentence.has(phrase!("uses spellcasting")));
        let needs_water = sentences
            .first()
            .is_some_and(|sentence| sentence.has(phrase!("while (?:it is )?underwater")));
        let deed = if needs_water && !has_roll
            || is_harmless(entry)
                && !has_roll
                && !(entry.section == Section::Legendary && sentences.iter().any(Sentence::matters))
        {
            Deed::Nothing
        } else if let Some(spells) = spells::read(
            &entry.name,
            &entry.text,
            self.header.year,
            &mut self.header.left_out,
        )
        .filter(|_| !uses_spellcasting)
        {
            Deed::Spells(spells)
        } else if let Some(rules) = (!has_roll)
            .then(|| traits::read(&entry.name, &sentences, &mut unread))
            .flatten()
        {
            Deed::Rules(rules)
        } else if let Some(strike) = strike::read(sentences, self.header.has_shield, &mut unread) {
            // A block that was typed by hand may have its attacks under no heading.
            let is_usable = strike.is_set_off()
                || has_roll
                || !matches!(entry.section, Section::Traits | Section::Reactions);
            let is_empty = strike.harm.is_empty()
                && strike
                    .rider
                    .as_ref()
                    .is_none_or(|(.., harm)| harm.is_empty());
            if !is_usable
                || (has_roll && entry.section == Section::Reactions)
                || (is_empty && !unread.is_empty())
            {
                return false;
            }
            if is_empty {
                Deed::Nothing
            } else {
                Deed::Strike(strike.into())
            }
        } else {
            return false;
        };
        let inherited = parent
            .filter(|parent| {
                parent
                    .name
                    .split(' ')
                    .next()
                    .is_some_and(|word| entry.name.contains(word))
                    || !has_roll
            })
            .and_then(limit);
        let place = ["First", "Second", "Third", "Fourth"]
            .iter()
            .position(|word| entry.name.starts_with(word))
            .map(|place| place as u32 + 1);
        self.add(
            entry,
            inherited
                .map(|limit| Limit { place, ..limit })
                .or(limit(entry)),
            deed,
            unread,
        );
        true
    }

    fn read_routine(&mut self, entry: &Entry, heads: Option<u32>) {
        let ((mut sentences, _), mut unread) = (Self::sentences_of(entry), Vec::new());
        let second_hit = sentences
            .iter()
            .position(|sentence| sentence.has(phrase!(strike::SECOND_HIT)))
            .filter(|_| is_routine(entry))
            .map(|start| sentences.split_off(start));
        let looks_like_an_attack =
            phrase!(r"to hit|attack roll: [+\d]|hit: \d").is_match(&normal(&entry.text));
        let may_be_one = is_routine(entry)
            || matches!(entry.section, Section::Legendary | Section::BonusActions)
                && !entry.text.contains("DC");
        let reader = routine::Reader {
            powers: &self.powers,
            year: self.header.year,
            heads,
        };
        let routines = if may_be_one && !looks_like_an_attack {
            reader.routines(sentences.clone(), &mut unread)
        } else {
            Vec::new()
        };

        if !routines.is_empty() {
            self.add(entry, limit(entry), Deed::Routines(routines), unread);
        } else if only_moves(&sentences)
            || (may_be_one && unread.is_empty() && entry.text.contains("cast"))
        {
            self.add(entry, limit(entry), Deed::Nothing, Vec::new());
        } else if looks_like_an_attack {
            self.header
                .left_out
                .push(format!("{}, which {UNREAD_ATTACK}", entry.name));
        } else {
            self.header.left_out.push(entry.name.clone());
        }
        if let Some(sentences) = second_hit {
            self.read_second_hit(entry, sentences);
        }
    }

    /// What a Multiattack does to a target that it hits twice.
    fn read_second_hit(&mut self, entry: &Entry, sentences: Vec<Sentence>) {
        let all = Vec::from_iter(sentences.iter().map(|sentence| sentence.written.clone()));
        let mut unread = Vec::new();
        match strike::read(sentences, false, &mut unread) {
            Some(strike) => {
                let own = Entry::new(entry.section, "Second Hit", String::new());
                self.add(&own, None, Deed::Strike(strike.into()), unread);
            }
            None => self.leave_out(entry, all),
        }
    }
}
