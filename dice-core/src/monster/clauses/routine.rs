//! What one use of a Multiattack, or one legendary action, is made of.

use super::Sentence;
use super::harmless::drop_harmless;
use super::sentence::normal;
use super::spells::spells_in;
use super::words::number;
use crate::build::Year;
use crate::monster::stat_block::{Choice, Deed, Part, Power, Roll, Routine, Section, Swaps};

const MOST_ROUTINES: usize = 8;
const MOST_OF_A_PART: u32 = 20;

#[derive(Clone, PartialEq)]
enum Token {
    Count(u32),
    /// "twice", which comes after what it counts.
    Times(u32),
    Named(Vec<Choice>),
    /// Any attack, or any melee or ranged one.
    Attacks(Option<bool>),
    Or,
    And,
    Comma,
    Verb,
    Colon,
}

pub(super) struct Reader<'a> {
    pub powers: &'a [Power],
    pub year: Year,
    pub heads: Option<u32>,
}

fn stem(name: &str) -> String {
    let letters = String::from_iter(
        normal(name)
            .chars()
            .filter(|letter| letter.is_alphanumeric()),
    );
    let singular = letters.strip_suffix("ves").map(|stem| format!("{stem}f"));
    singular.unwrap_or_else(|| letters.trim_end_matches('s').trim_end_matches('e').into())
}

impl Reader<'_> {
    /// The powers that some words name. A Tail Stinger may be called "its stinger", and a parent stands for its children.
    fn named(&self, words: &str) -> Vec<Choice> {
        let wanted = stem(words);
        let those = |is_it: &dyn Fn(&Power) -> bool| {
            let usable = self
                .powers
                .iter()
                .enumerate()
                .filter(|(_, power)| power.section != Section::Legendary && is_it(power));
            Vec::from_iter(usable.map(|(place, _)| Choice::Power(place)))
        };
        let is_attack =
            |power: &Power| matches!(&power.deed, Deed::Strike(strike) if !strike.is_set_off());
        let ways = [
            those(&|power| {
                is_attack(power)
                    && power
                        .limit
                        .as_ref()
                        .is_some_and(|limit| stem(&limit.name) == wanted)
            }),
            those(&|power| {
                stem(&power.name) == wanted
                    && (power.section != Section::Traits
                        || is_attack(power)
                        || matches!(power.deed, Deed::Spells(_)))
            }),
            those(&|power| {
                is_attack(power)
                    && power.name.split(' ').any(|word| stem(word) == wanted)
                    && wanted.len() > 2
                    && !["attack", "weapon", "the"].contains(&&*wanted)
            }),
        ];
        ways.into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    fn tokens(&self, sentence: &mut Sentence) -> Vec<Token> {
        let text = phrase!(r"([,:;])")
            .replace_all(&sentence.rest, " $1 ")
            .into_owned();
        let (words, mut tokens, mut unread) = (
            Vec::from_iter(text.split_whitespace()),
            Vec::new(),
            Vec::new(),
        );
        // The creature's own name may have an attack's in it.
        let verbs = [
            "makes", "make", "uses", "use", "attacks", "casts", "cast", "replace", "can",
        ];
        let mut place = words
            .iter()
            .position(|word| verbs.contains(word))
            .unwrap_or(0);
        let mut is_casting = false;
        while let Some(&word) = words.get(place) {
            let longest = (1..=5.min(words.len() - place)).rev().find_map(|length| {
                let name = words[place..place + length].join(" ");
                let spells = if is_casting {
                    spells_in(&name, &words[place + length..].join(" "), self.year)
                } else {
                    None
                };
                let found = spells.or_else(|| {
                    Some(self.named(&name))
                        .filter(|found| !found.is_empty() && !name.ends_with([',', ':', ';']))
                });
                Some((
                    length,
                    found.filter(|_| !name.starts_with([',', ':', ';', '¦']))?,
                ))
            });
            let (length, token) = match (word, longest) {
                ("level" | "(level", _) => (2, None),
                (_, Some((length, _)))
                    if words.get(place + length..place + length + 2) == Some(&["to", "cast"]) =>
                {
                    (length, None)
                }
                (_, Some((length, choices))) => (length, Some(Token::Named(choices))),
                ("twice", _) => (1, Some(Token::Times(2))),
                ("or", _) => (1, Some(Token::Or)),
                ("and" | "then", _) => (1, Some(Token::And)),
                ("," | ";", _) => (1, Some(Token::Comma)),
                (":", _) => (1, Some(Token::Colon)),
                ("makes" | "make" | "uses" | "use" | "casts", _) => (1, Some(Token::Verb)),
                ("melee" | "ranged", _) => (1, Some(Token::Attacks(Some(word == "melee")))),
                ("attack" | "attacks", _) => (1, Some(Token::Attacks(None))),
                _ => match number(word) {
                    Some(count) if words.get(place + 1) == Some(&"times") => {
                        (2, Some(Token::Times(count)))
                    }
                    Some(count) => (1, Some(Token::Count(count))),
                    None => (1, None),
                },
            };
            is_casting |= word.starts_with("cast");
            unread.extend(token.is_none().then_some(word));
            tokens.extend(token);
            place += length;
        }
        sentence.rest = unread.join(" ");
        tokens
    }

    /// The attacks that it can make at will.
    fn attacks(&self, is_melee: Option<bool>) -> Vec<Choice> {
        let fits = |power: &Power| match &power.deed {
            Deed::Strike(strike)
                if power.limit.is_none() && power.section != Section::Legendary =>
            {
                match strike.roll {
                    Roll::Attack {
                        is_melee: melee,
                        is_ranged: ranged,
                        ..
                    } => is_melee.is_none_or(|wanted| if wanted { melee } else { ranged }),
                    _ => false,
                }
            }
            _ => false,
        };
        (0..self.powers.len())
            .filter(|&place| fits(&self.powers[place]))
            .map(Choice::Power)
            .collect()
    }

    /// The spells that it lists.
    fn own_spells(&self, only_cantrips: bool) -> Vec<Choice> {
        let listed = self.powers.iter().flat_map(|power| {
            if let Deed::Spells(own) = &power.deed {
                &own.spells[..]
            } else {
                &[]
            }
        });
        listed
            .filter(|listed| listed.level == 0 || !only_cantrips)
            .map(|listed| Choice::Spell(listed.spell, listed.level))
            .collect()
    }

    /// One routine's tokens, as its parts.
    fn parts(&self, tokens: &[Token], is_any_mix: bool) -> Vec<Part> {
        // Each with the kind of attack that it is, if it names none.
        let mut parts = Vec::<(Part, Option<Option<bool>>)>::new();
        let mut is_open = false;
        for (place, token) in tokens.iter().enumerate() {
            let is_listing = matches!(tokens[..place].last(), Some(Token::Or)) || is_any_mix || {
                let next_link = tokens[place..].iter().find(|token| {
                    matches!(
                        token,
                        Token::Or | Token::And | Token::Verb | Token::Count(_)
                    )
                });
                tokens[..place].last() == Some(&Token::Comma) && next_link == Some(&Token::Or)
            };
            match (token, parts.last_mut().filter(|_| is_open)) {
                (&Token::Count(count), _) => parts.push((
                    Part {
                        count,
                        ..Part::default()
                    },
                    None,
                )),
                (&Token::Times(count), Some((part, _))) => part.count = count,
                (&Token::Times(count), None) => parts.push((
                    Part {
                        count,
                        ..Part::default()
                    },
                    Some(None),
                )),
                (Token::Named(choices), Some((part, _)))
                    if part.options.is_empty() || is_listing =>
                {
                    part.options.extend(choices)
                }
                (Token::Named(choices), _) => parts.push((
                    Part {
                        count: 1,
                        options: choices.clone(),
                        swaps: None,
                    },
                    None,
                )),
                (&Token::Attacks(reach), Some((_, kind))) => *kind = Some(kind.flatten().or(reach)),
                // The number before a colon is that of all the attacks after it.
                (Token::Colon, Some((part, _))) if part.options.is_empty() => drop(parts.pop()),
                _ => {}
            }
            is_open = match token {
                Token::Count(_) | Token::Times(_) | Token::Named(_) => true,
                Token::Verb | Token::Colon => false,
                _ => is_open,
            };
        }
        let named: u32 = parts
            .iter()
            .filter(|(part, _)| !part.options.is_empty())
            .map(|(part, _)| part.count)
            .sum();
        parts.retain(|(part, _)| !(part.options.is_empty() && part.count == named && named > 1));
        let filled = |(mut part, kind): (Part, Option<Option<bool>>)| {
            if part.options.is_empty() {
                part.options = kind
                    .map(|is_melee| self.attacks(is_melee))
                    .unwrap_or_default();
            }
            part.count = part.count.min(MOST_OF_A_PART);
            part
        };
        parts
            .into_iter()
            .map(filled)
            .filter(|part| !part.options.is_empty() && part.count > 0)
            .collect()
    }

    /// The tokens of each routine that a sentence offers.
    fn alternatives(tokens: &[Token]) -> Vec<&[Token]> {
        let starts_another = |&place: &usize| {
            tokens[place] == Token::Or
                && matches!(tokens.get(place + 1), Some(Token::Verb | Token::Count(_)))
        };
        let mut bounds = Vec::from_iter((0..tokens.len()).filter(starts_another));
        bounds.insert(0, 0);
        bounds.push(tokens.len());
        bounds
            .windows(2)
            .map(|span| &tokens[span[0]..span[1]])
            .collect()
    }

    fn choices_in(&self, words: &str) -> Vec<Choice> {
        let tokens = self.tokens(&mut Sentence {
            written: String::new(),
            rest: format!("use {words}"),
        });
        tokens
            .into_iter()
            .flat_map(|token| {
                if let Token::Named(choices) = token {
                    choices
                } else {
                    Vec::new()
                }
            })
            .collect()
    }

    /// "It can replace one attack with a use of Constrict". Says whether the sentence is of that kind.
    fn replace(&self, sentence: &mut Sentence, routines: &mut [Routine]) -> bool {
        let (old, new) = match sentence.take(phrase!("replace (.*?) with (.*)")) {
            Some([old, new]) => (old, new),
            None => match sentence.take(phrase!(
                "(?:can|may) (?:use|make|cast) (.*?) (?:in place of|instead of) (.*)"
            )) {
                Some([new, old]) => (old, new),
                None => return false,
            },
        };
        let (replaced, options) = (self.choices_in(&old), self.choices_in(&new));
        let stated = old.split(' ').find_map(number).unwrap_or(1);
        let is_for_each = phrase!(r"^(?:any|each|all|up to)").is_match(&old);
        for routine in routines.iter_mut() {
            let fits = |part: &&mut Part| {
                replaced.is_empty() || part.options.iter().any(|option| replaced.contains(option))
            };
            if let Some(part) = routine
                .parts
                .iter_mut()
                .filter(fits)
                .max_by_key(|part| part.count)
            {
                let (count, price) = if is_for_each {
                    (part.count, 1)
                } else {
                    (1, stated.min(part.count))
                };
                part.swaps
                    .get_or_insert(Swaps {
                        count,
                        price,
                        options: Vec::new(),
                    })
                    .options
                    .extend(&options);
            }
        }
        // A spell that changes no fight is understood too.
        if options.is_empty() && !new.contains("cast") {
            sentence.rest = "attack".into();
        }
        true
    }

    /// The routines to choose from. Sentences that are not understood go to `unread`.
    pub fn routines(&self, sentences: Vec<Sentence>, unread: &mut Vec<String>) -> Vec<Routine> {
        let (mut all, mut lead_in) = (Vec::<Routine>::new(), Vec::new());
        for mut sentence in sentences {
            drop_harmless(&mut sentence);
            sentence.drop_all(phrase!(r"^(?:while )?in [a-z, ]+ form,|\([a-z ]+ form(?: only)?\)|\([ab]\)|(?:moves|teleports?|fl(?:y|ies)) up to [a-z0-9 ]+|if the [a-z ]+ has at least one creature [a-z ]+,"));
            if let Some(heads) = self.heads {
                sentence.rest = phrase!("as many (.*) as it has heads")
                    .replace(&sentence.rest, format!("{heads} $1"))
                    .into_owned();
            }
            if let Some([what]) = sentence.take(phrase!("casts a (cantrip|spell from its list).*"))
            {
                let options = self.own_spells(what == "cantrip");
                all.extend((!options.is_empty()).then(|| Routine {
                    parts: vec![Part {
                        count: 1,
                        options,
                        swaps: None,
                    }],
                    needs: None,
                }));
                continue;
            }
            let needs = sentence
                .take(phrase!("if it used ([a-z ]+) this turn"))
                .and_then(|[name]| self.named(&name).pop());
            let rare = sentence
                .take(phrase!("only one of which can be (.*)"))
                .map(|[name]| self.choices_in(&name));
            if self.replace(&mut sentence, &mut all)
                || sentence.has(phrase!(r"\b(?:if|when|unless|while)\b"))
            {
                unread.extend(
                    (sentence.matters() || sentence.has(phrase!(r"\b(?:if|when|unless)\b")))
                        .then_some(sentence.written),
                );
                continue;
            }
            let follows = sentence.has(phrase!(
                r"^(?:it )?then|^it (?:can )?also|^the [a-z ]+ then"
            ));
            let is_any_mix = sentence.has(phrase!("in any combination"));
            let tokens = self.tokens(&mut sentence);
            let mut own =
                Vec::from_iter(
                    Self::alternatives(&tokens)
                        .into_iter()
                        .map(|tokens| Routine {
                            parts: self.parts(tokens, is_any_mix),
                            needs: None,
                        }),
                );
            own.retain(|routine| !routine.parts.is_empty());
            if let (Some(Choice::Power(place)), Some(last)) = (needs, own.last_mut()) {
                last.needs = Some(place);
            }
            for part in own
                .iter_mut()
                .flat_map(|routine| &mut routine.parts)
                .filter(|_| rare.is_some())
            {
                let options = rare.clone().unwrap_or_default();
                part.options.retain(|option| !options.contains(option));
                part.swaps = Some(Swaps {
                    count: 1,
                    price: 1,
                    options,
                });
            }
            let names_nothing = own.is_empty()
                && tokens
                    .iter()
                    .any(|token| matches!(token, Token::Verb | Token::Attacks(_)))
                && !sentence.has(phrase!("cast"));
            unread.extend(
                (names_nothing || sentence.matters() && !sentence.has(phrase!("cast")))
                    .then_some(sentence.written),
            );
            if follows {
                lead_in.extend(all.pop().into_iter().flat_map(|routine| routine.parts));
            }
            own.iter_mut()
                .for_each(|routine| drop(routine.parts.splice(..0, lead_in.clone())));
            all.extend(own);
        }
        if all.is_empty() && !lead_in.is_empty() {
            all.push(Routine {
                parts: lead_in,
                needs: None,
            });
        }
        all.truncate(MOST_ROUTINES);
        all
    }
}
