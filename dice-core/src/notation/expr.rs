//! [`Expr`], a parsed and checked expression.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::parser::{Names, Note, Reading, Syntax};
use super::ratio::Ratio;
use super::table::{Depth, Moments, Tables};
use super::terms::{Reach, Term, terms};
use super::throw::{FaceSource, Thrower, Trace};
use super::tree::{Kind, Node, Sign};
use super::{Dialect, Variables, check, parser, print};
use crate::data::{Version, is_default};
use crate::distribution::Table;
use crate::limits::{Limit, Meter};
use crate::{Dist, Error, ErrorKind, Fraction, Limits, Result};

/// A dice expression that is known to be valid. It can be rolled, replayed or turned into a table.
///
/// It displays in a tidy form of its dialect, which parses back to an equal expression.
///
/// ```
/// let expr = dice_core::parse("/r 1D20+5 adv")?;
/// assert_eq!(expr.to_string(), "2d20kh1 + 5");
/// assert_eq!(expr.dist()?.max(), 25);
/// assert_eq!(expr.replay(&[3, 17])?.total(), 22);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Expr(Arc<Parsed>);

#[derive(Clone)]
struct Parsed {
    text: Box<str>,
    reading: Reading,
    variables: Variables,
    /// What it counts against the limits on text and on dice.
    length: u64,
    dice: u64,
    root: Node,
    comment: Option<Box<str>>,
    notes: Vec<Note>,
    limits: Limits,
}

/// Parses `text` in the default dialect, under the default limits.
///
/// ```
/// assert_eq!(dice_core::parse("d6!")?.mean()?.to_string(), "21/5");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// As [`Expr::parse_with`].
pub fn parse(text: &str) -> Result<Expr> {
    text.parse()
}

/// The exact distribution of `text`, in the default dialect and under the default limits.
///
/// ```
/// assert_eq!(dice_core::dist("2d6")?.prob(7).to_string(), "1/6");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// As [`Expr::parse_with`] and [`Expr::dist`].
pub fn dist(text: &str) -> Result<Dist> {
    parse(text)?.dist()
}

impl Expr {
    /// Parses `text`. The limits stay with the expression, and bound its rolls and tables too.
    ///
    /// # Errors
    /// If the text is not notation, is a likely slip, could never finish, could divide by zero or
    /// overflow, or passes a limit. The error points into the text.
    pub fn parse_with(text: &str, dialect: Dialect, limits: &Limits) -> Result<Self> {
        Self::read(text, dialect.into(), Names::default(), &Meter::new(limits))
    }

    /// Parses `text` with [`Variables`], which has an example. Their text counts against the limits.
    ///
    /// # Errors
    /// As [`parse_with`](Self::parse_with), or if a variable has no value or a wrong one.
    pub fn parse_with_variables(
        text: &str,
        dialect: Dialect,
        variables: &Variables,
        limits: &Limits,
    ) -> Result<Self> {
        Self::with_variables(text, dialect, variables, &Meter::new(limits))
    }

    pub(crate) fn with_variables(
        text: &str,
        dialect: Dialect,
        variables: &Variables,
        meter: &Meter,
    ) -> Result<Self> {
        let names = Names {
            variables: Some(variables),
            ..Names::default()
        };
        Self::read(text, dialect.into(), names, meter)
    }

    /// Reads the default dialect, in which `lookup` gives the value of each `@name`.
    /// The text stands `depth` brackets deep in another.
    pub(crate) fn parse_bound(
        text: &str,
        lookup: parser::Lookup,
        depth: u64,
        meter: &Meter,
    ) -> Result<Self> {
        meter.spend(200 + 30 * text.len() as u64)?;
        let names = Names {
            lookup: Some(lookup),
            depth,
            ..Names::default()
        };
        Self::read(text, Reading::default(), names, meter)
    }

    fn read(text: &str, reading: Reading, names: Names, meter: &Meter) -> Result<Self> {
        Self::checked(
            text,
            reading,
            parser::parse(text, reading, names, meter.limits())?,
            meter,
        )
    }

    /// The expression that `text` was read as, if it is valid.
    pub(super) fn checked(
        text: &str,
        reading: Reading,
        syntax: Syntax,
        meter: &Meter,
    ) -> Result<Self> {
        let Syntax {
            root,
            comment,
            mut notes,
            averages,
            used,
            length,
        } = syntax;
        let dice =
            check::check(&root, reading.dialect, meter).map_err(|error| error.in_text(text))?;
        notes.extend(averages.iter().filter_map(wrong_average).map(Note::slip));
        let (text, limits) = (text.into(), meter.limits().clone());
        Ok(Self(Arc::new(Parsed {
            text,
            reading,
            variables: used,
            length,
            dice,
            root,
            comment,
            notes,
            limits,
        })))
    }

    /// A tree that was made from this one's, as an expression of its own.
    fn derived(&self, root: &Node) -> Result<Self> {
        let limits = self.limits().clone().with(Limit::Text, u64::MAX);
        Self::read(
            &print::text(root, self.dialect()),
            self.0.reading,
            Names::default(),
            &Meter::new(&limits),
        )
    }

    pub(crate) fn without_comment(&self) -> Self {
        let bare = self.comment().and_then(|_| self.derived(self.root()).ok());
        bare.unwrap_or_else(|| self.clone())
    }

    /// Has long work on the expression call the hook of `watcher`.
    #[cfg(feature = "formats")]
    pub(crate) fn watch(&mut self, watcher: &Limits) {
        Arc::make_mut(&mut self.0).limits = self.limits().watched_by(watcher);
    }

    /// The text as it was typed.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The limits that it was read under.
    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// The dialect that it was read in.
    pub fn dialect(&self) -> Dialect {
        self.0.reading.dialect
    }

    /// The text after a `#`.
    pub fn comment(&self) -> Option<&str> {
        self.0.comment.as_deref()
    }

    /// Remarks on likely slips, and on text that another platform reads differently.
    ///
    /// ```
    /// assert!(dice_core::parse("1d6r1")?.notes().any(|note| note.contains("Foundry")));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().map(|note| &*note.text)
    }

    /// The notes that matter to one who sees only the table.
    fn slips(&self) -> impl Iterator<Item = String> {
        let slips = self.0.notes.iter().filter(|note| note.is_slip);
        slips.map(|note| note.text.to_string())
    }

    /// The expression split by damage type, in order of appearance. A label is the type of its own
    /// term and, in the default dialect, of the unlabelled ones before it.
    ///
    /// ```
    /// let parts = dice_core::parse("1d8+3 slashing + 2d6 Fire damage")?.parts()?;
    /// assert_eq!(parts[0].0.as_deref(), Some("slashing"));
    /// assert_eq!(parts[1].1.mean()?.to_string(), "7");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If one term has two types, or a part, printed alone, passes a limit.
    pub fn parts(&self) -> Result<Vec<(Option<String>, Self)>> {
        let mut parts: Vec<(Option<String>, Vec<_>)> = Vec::new();
        for term in self.summands() {
            let (kind, term) = (self.placed(term.part())?, (term.sign, term.node.clone()));
            match parts.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, terms)) => terms.push(term),
                None => parts.push((kind, vec![term])),
            }
        }
        parts
            .into_iter()
            .map(|(kind, terms)| Ok((kind, self.derived(&Node::sum_of(terms))?)))
            .collect()
    }

    /// The expression as a critical hit rolls it: each dice term twice, and each number once.
    ///
    /// ```
    /// let crit = dice_core::parse("2d6 + 2d8kh1 + 3")?.doubled()?;
    /// assert_eq!(crit.to_string(), "4d6 + (2d8kh1 + 2d8kh1) + 3");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If that passes a limit.
    pub fn doubled(&self) -> Result<Self> {
        fn double(node: &mut Node) {
            match &mut node.kind {
                Kind::Dice(pool) if pool.rolled_count.is_none() && pool.is_plain_sum() => {
                    pool.count = pool.count.saturating_mul(2)
                }
                Kind::Dice(_) | Kind::Merged(..) => *node = node.twice(),
                _ => node.children_mut().into_iter().for_each(double),
            }
        }
        let mut root = self.root().clone();
        double(&mut root);
        self.derived(&root)
    }

    /// The exact distribution. A die explodes at most to the least depth that it exceeds with
    /// chance 1e-9 or less; see [`Dist::truncated`].
    ///
    /// # Errors
    /// If the table would pass a limit, or a named dialect's order of modifiers has none.
    pub fn dist(&self) -> Result<Dist> {
        self.table(Depth::AtLeast(0))
    }

    /// The exact distribution for dice that explode at most `explode_depth` times.
    ///
    /// ```
    /// let dist = dice_core::parse("d6!")?.dist_to_depth(1)?;
    /// assert_eq!((dist.max(), dist.truncated().to_string()), (12, "1/36".into()));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`dist`](Self::dist).
    pub fn dist_to_depth(&self, explode_depth: u32) -> Result<Dist> {
        self.table(Depth::Exactly(explode_depth.into()))
    }

    /// The mean, with explosions uncut. Sums and products need no table.
    ///
    /// # Errors
    /// If exploding dice are kept, capped, divided or compared: use [`dist`](Self::dist) then.
    pub fn mean(&self) -> Result<Fraction> {
        Ok(self.moments()?.mean)
    }

    /// The variance, with explosions uncut.
    ///
    /// # Errors
    /// As [`mean`](Self::mean).
    pub fn variance(&self) -> Result<Fraction> {
        Ok(self.moments()?.variance)
    }

    fn moments(&self) -> Result<Moments> {
        let meter = Meter::new(self.limits());
        self.placed(Tables::new(&meter).moments(self.root(), &|total| self.dialect().settle(total)))
    }

    pub(crate) fn table(&self, depth: Depth) -> Result<Dist> {
        let meter = Meter::new(self.limits());
        let table = Tables::new(&meter)
            .with_depth(depth)
            .total(self.root(), |total| self.dialect().settle(total));
        Ok(Dist::from_table(self.placed(table)?, self.limits()).with_notes(self.slips().collect()))
    }

    /// The table, as a part of a larger job.
    pub(crate) fn table_within(&self, meter: &Meter) -> Result<Table> {
        self.placed(Tables::new(meter).total(self.root(), |total| self.dialect().settle(total)))
    }

    /// The same expression, held to the bounds that were set in `limits` as well as to its own.
    pub(crate) fn held_to(&self, limits: &Limits) -> Result<Self> {
        let Some(limits) = self.limits().within_those_set(limits) else {
            return Ok(self.clone());
        };
        self.placed(limits.check(Limit::Text, self.0.length))?;
        self.placed(check::check(
            self.root(),
            self.dialect(),
            &Meter::new(&limits),
        ))?;
        Ok(Self(Arc::new(Parsed {
            limits,
            ..Parsed::clone(&self.0)
        })))
    }

    /// The dice of each term, and the ranks that it keeps of them.
    pub(crate) fn dice_terms(&self, depth: Depth) -> Result<Vec<super::table::LikeDice>> {
        let meter = Meter::new(self.limits());
        let tables = Tables::new(&meter).with_depth(depth);
        let of_term = |term: Term| {
            let dice = term.node.dice().filter(|_| term.sign == Sign::Plus);
            dice.map(|dice| tables.like_dice(dice)).transpose()?.flatten().ok_or_else(|| {
                Error::new(ErrorKind::Unsupported, "a pool holds only dice that are added, each with a face of its own")
                    .with_hint("leave out numbers, minus signs, counting and a keep of a rolled number of dice, and apply those to the pool or to a measure of it")
                    .at(term.node.span.range())
            })
        };
        self.placed(self.summands().into_iter().map(of_term).collect())
    }

    /// The total before it is rounded, and the dice.
    pub(crate) fn throw(&self, source: &mut impl FaceSource) -> Result<(Ratio, Trace)> {
        let mut thrower = Thrower::new(source, self.limits());
        Ok((self.placed(thrower.value(self.root()))?, thrower.trace))
    }

    pub(crate) fn settle(&self, total: Ratio) -> i64 {
        self.dialect().settle(total)
    }

    pub(crate) fn reach(&self) -> Reach {
        if self.0.reading.follows_any() {
            Reach::OwnTerm
        } else {
            Reach::Backwards
        }
    }

    pub(crate) fn summands(&self) -> Vec<Term<'_>> {
        terms(self.root(), self.reach())
    }

    /// Its bytes of text, variables included, and the most dice that it throws before any explodes.
    pub(crate) fn size(&self) -> (u64, u64) {
        (self.0.length, self.0.dice)
    }

    pub(crate) fn shows_fractions(&self) -> bool {
        self.0.reading.follows_any() && self.dialect() != Dialect::Avrae
    }

    pub(crate) fn keeps_first_reading(&self) -> bool {
        self.0.reading.is_first
    }

    pub(crate) fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_text(&self.0.text))
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }
}

fn wrong_average((printed, roll): &(i64, Node)) -> Option<Cow<'static, str>> {
    // A note is not worth a long wait.
    let limits = Limits::untrusted().with(Limit::Work, 200_000);
    let mean = Tables::new(&Meter::new(&limits))
        .moments(roll, &|total| total.floor())
        .ok()?
        .mean;
    let excess = &mean - Fraction::from(*printed);
    (excess < Fraction::ZERO || excess >= Fraction::ONE).then(|| {
        format!("the printed average is {printed}, but the roll in brackets averages {mean:.1}")
            .into()
    })
}

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_with(text, Dialect::Default, &Limits::default())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&print::text(self.root(), self.dialect()))?;
        self.comment()
            .iter()
            .try_for_each(|comment| write!(f, " # {comment}"))
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expr")
            .field(&self.to_string())
            .field(&self.dialect())
            .finish()
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        (self.dialect(), self.root(), self.comment())
            == (other.dialect(), other.root(), other.comment())
    }
}

impl Eq for Expr {}

impl std::hash::Hash for Expr {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.root().hash(state);
    }
}

/// The text as typed, so that its notes come back too.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    #[serde(default)]
    version: Version,
    text: String,
    dialect: Dialect,
    limits: Limits,
    /// Release 0.1.0 did not write this, and read a named dialect in its own way.
    #[serde(default, skip_serializing_if = "is_default")]
    follows_platform: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    variables: Variables,
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: Version,
            text: self.0.text.to_string(),
            dialect: self.dialect(),
            limits: self.limits().clone(),
            follows_platform: self.0.reading.follows_any(),
            variables: self.0.variables.clone(),
        };
        saved.serialize(serializer)
    }
}

impl Saved {
    fn open(&self) -> Result<Expr> {
        let now =
            Expr::parse_with_variables(&self.text, self.dialect, &self.variables, &self.limits);
        if self.follows_platform || self.dialect == Dialect::Default {
            return now;
        }
        let reading = Reading {
            dialect: self.dialect,
            is_first: true,
        };
        let Ok(mut then) = Expr::read(
            &self.text,
            reading,
            Names::default(),
            &Meter::new(&self.limits),
        ) else {
            return now;
        };
        if now.as_ref() == Ok(&then) {
            return now;
        }
        let note = "this was saved by release 0.1.0 and means what it did then, which is not how its text is read now";
        Arc::make_mut(&mut then.0).notes.push(Note::slip(note));
        Ok(then)
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?
            .open()
            .map_err(de::Error::custom)
    }
}
