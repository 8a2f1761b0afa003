//! An expression as a sum of terms, each with the label that governs it.

use super::tree::{Kind, Node, Sign};
use crate::error::quote;
use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(crate) struct Term<'a> {
    pub sign: Sign,
    pub node: &'a Node,
    /// Its own label, or else one that reaches it.
    pub label: Option<&'a str>,
    /// The labels of the brackets around it, the innermost first.
    outer: Vec<&'a str>,
}

/// Which terms a label marks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Its own and the unlabelled ones before it, as people write damage.
    Backwards,
    /// Only its own, as on the platforms.
    OwnTerm,
}

pub(crate) fn terms(root: &Node, reach: Reach) -> Vec<Term<'_>> {
    let mut terms = Vec::new();
    flatten(root, Sign::Plus, reach, &[], &mut terms);
    inherit(&mut terms, None, reach);
    terms
}

fn inherit<'a>(terms: &mut [Term<'a>], mut next: Option<&'a str>, reach: Reach) {
    for term in terms.iter_mut().rev() {
        term.label = term.label.or(next);
        if reach == Reach::Backwards {
            next = term.label_for_earlier();
        }
    }
}

fn flatten<'a>(
    node: &'a Node,
    sign: Sign,
    reach: Reach,
    outer: &[&'a str],
    terms: &mut Vec<Term<'a>>,
) {
    let times = |other: Sign| {
        if other == sign {
            Sign::Plus
        } else {
            Sign::Minus
        }
    };
    let first = terms.len();
    let within = Vec::from_iter(
        node.label
            .as_deref()
            .into_iter()
            .chain(outer.iter().copied()),
    );
    match &node.kind {
        Kind::Sum(parts) => parts
            .iter()
            .for_each(|(own, part)| flatten(part, times(*own), reach, &within, terms)),
        Kind::Bracket(inner) => flatten(inner, sign, reach, &within, terms),
        Kind::Negated(inner) => flatten(inner, times(Sign::Minus), reach, &within, terms),
        _ => terms.push(Term {
            sign,
            node,
            label: last_label(node),
            outer: outer.to_vec(),
        }),
    }
    if node.label.is_some() {
        inherit(&mut terms[first..], node.label.as_deref(), reach);
    }
}

fn last_label(node: &Node) -> Option<&str> {
    node.label
        .as_deref()
        .or_else(|| node.children().into_iter().rev().find_map(last_label))
}

const STANDARD_TYPES: [&str; 13] = [
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
];

/// Pathfinder's precision damage is no type of its own: it adds to the weapon's.
pub(crate) const PRECISION: &str = "precision";
pub(crate) const SPLASH: &str = "splash";
pub(crate) const PERSISTENT: &str = "persistent";
pub(crate) const BLEED: &str = "bleed";
/// Words of Pathfinder's labels that say how damage of some type is dealt.
const CATEGORIES: [&str; 3] = [PRECISION, SPLASH, PERSISTENT];

/// Whether `name` is the type `kind`, or a set of types that has it.
pub(crate) fn covers(name: &str, kind: &str) -> bool {
    match name {
        "all" => true,
        "physical" => matches!(
            kind,
            "bludgeoning" | "piercing" | "slashing" | BLEED | "physical"
        ),
        _ => name == kind,
    }
}

/// The type of a game that we know that `name` is most like, if it is like any.
pub(crate) fn similar_type(name: &str) -> Option<&'static str> {
    let is_like = |known: &&str| known.starts_with(name) || strsim::osa_distance(known, name) <= 1;
    let physical = ["slashing", "piercing", "bludgeoning"];
    physical.into_iter().chain(STANDARD_TYPES).find(is_like)
}

/// Whether a game that we know has this type, or set of types.
pub(crate) fn is_known_type(name: &str) -> bool {
    const OTHERS: [&str; 13] = [
        "all",
        "physical",
        PRECISION,
        SPLASH,
        BLEED,
        "electricity",
        "mental",
        "negative",
        "positive",
        "sonic",
        "spirit",
        "vitality",
        "void",
    ];
    STANDARD_TYPES.contains(&name) || OTHERS.contains(&name)
}

fn words(label: &str) -> Vec<String> {
    let words = label
        .split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .filter(|word| !word.is_empty());
    words
        .map(str::to_lowercase)
        .filter(|word| !matches!(&**word, "damage" | "dmg") && !CATEGORIES.contains(&&**word))
        .collect()
}

fn has_word(label: &str, word: &str) -> bool {
    let mut words = label.split(|c: char| !c.is_alphanumeric());
    words.any(|own| own.eq_ignore_ascii_case(word))
}

fn has_category(label: &str) -> bool {
    CATEGORIES.iter().any(|word| has_word(label, word))
}

/// Whether a category marks one term of a sum in `node`, and not its other terms.
fn has_category_in_part(node: &Node) -> bool {
    let is_marked = |node: &Node| node.any(&|node| node.label.as_deref().is_some_and(has_category));
    node.any(&|node| match &node.kind {
        Kind::Sum(terms) => {
            terms.iter().any(|(_, term)| is_marked(term))
                && !terms.iter().all(|(_, term)| is_marked(term))
        }
        _ => false,
    })
}

/// The damage type that a label names: the standard one among its words, as in `points of Fire
/// damage`, or else the words themselves. `None` for `damage` alone.
fn damage_type(label: &str) -> Result<Option<String>> {
    let words = words(label);
    let mut standard = STANDARD_TYPES
        .into_iter()
        .filter(|name| words.iter().any(|word| word == name));
    match (standard.next(), standard.next()) {
        (Some(_), Some(_)) => Err(two_types()),
        (Some(name), None) => Ok(Some(name.into())),
        _ if words.is_empty() => Ok(None),
        _ => own_type(words.join(" ")).map(Some),
    }
}

/// A type of the user's own, unless it is one slip from a standard one and so would silently miss
/// a defence. Short names have too many honest neighbours, such as `dire` and `gold`.
fn own_type(name: String) -> Result<String> {
    let is_meant = |known: &&str| {
        known.len() > 5
            && known.len().abs_diff(name.len()) < 2
            && strsim::osa_distance(known, &name) == 1
    };
    match STANDARD_TYPES.into_iter().find(is_meant) {
        None => Ok(name),
        Some(known) => Err(Error::new(
            ErrorKind::Ambiguous,
            format!("{} looks misspelt", quote(&name)),
        )
        .with_hint(format!(
            "write `{known}`, or a name less like it for a type of your own"
        ))),
    }
}

fn two_types() -> Error {
    Error::new(ErrorKind::Ambiguous, "one term has two damage types")
        .with_hint("give each type a term of its own: 2*1d6 cold + 2*1d6 fire")
}

/// A damage type as a defence or a rule names it. It can have no qualifier, since none is matched.
pub(crate) fn named_type(name: &str) -> Result<String> {
    let mut categories = [PRECISION, SPLASH]
        .into_iter()
        .filter(|word| has_word(name, word));
    if let Some(category) = categories.next().filter(|_| words(name).is_empty()) {
        return Ok(category.into());
    }
    match damage_type(name) {
        Err(misspelt) if words(name).len() == 1 => Err(misspelt.with_kind(ErrorKind::Data)),
        Ok(Some(kind)) if kind == words(name).join(" ") && !name.contains([',', ';']) => Ok(kind),
        _ => Err(Error::data(format!("{} is not one damage type", quote(name))).with_hint("list each apart, as in [\"fire\", \"cold\"]; a type of your own can be one word, such as magic-slashing")),
    }
}

impl<'a> Term<'a> {
    /// Whether its label, or that of a bracket around it, has the word.
    pub fn label_has(&self, word: &str) -> bool {
        let mut labels = self.label.iter().chain(&self.outer);
        labels.any(|label| has_word(label, word))
    }

    /// What the unlabelled terms before it take. In `(2d6 + 2[splash])[acid]` only the 2 is splash.
    fn label_for_earlier(&self) -> Option<&'a str> {
        match self.label {
            Some(label) if has_category(label) && !self.outer.is_empty() => {
                self.outer.last().copied()
            }
            label => label,
        }
    }

    /// The part of an expression that it belongs to: its damage type, or else `precision`.
    pub fn part(&self) -> Result<Option<String>> {
        let is_precision =
            self.label_has(PRECISION) && self.label.is_none_or(|label| words(label).is_empty());
        match is_precision {
            true => Ok(Some(PRECISION.into())),
            false => self.damage_type(),
        }
    }

    /// Fails if only some of the term is splash, precision or persistent damage.
    pub fn require_one_category(&self) -> Result<()> {
        if !has_category_in_part(self.node) {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Ambiguous,
            "only a part of this term is splash, precision or persistent damage",
        )
        .at(self.node.span.range())
        .with_hint("give that part a term of its own: 2*(1d8+4) + (2*1d6)[precision]"))
    }

    /// The term's damage type, if it has just one.
    pub fn damage_type(&self) -> Result<Option<String>> {
        let (mut kind, mut open) = (None, vec![self.node]);
        let mut labels = Vec::from_iter(self.label);
        while let Some(node) = open.pop() {
            labels.extend(node.label.as_deref());
            open.extend(node.children());
        }
        for label in labels {
            let placed = |error: Error| error.at(self.node.span.range());
            if let Some(own) = damage_type(label).map_err(placed)?
                && kind.replace(own.clone()).is_some_and(|other| other != own)
            {
                return Err(placed(two_types()));
            }
        }
        for label in &self.outer {
            if kind.is_none() {
                kind = damage_type(label).map_err(|error| error.at(self.node.span.range()))?;
            }
        }
        Ok(kind)
    }
}
