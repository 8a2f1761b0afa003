//! [`Roll`]: what was rolled, as data.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::data::Version;
use crate::notation::faces::Faces;
use crate::notation::ratio::Ratio;
use crate::notation::table::Depth;
use crate::notation::terms::{Reach, terms};
use crate::notation::throw::{FaceSource, Trace};
use crate::notation::tree::{DiceTerm, Kind, Node, Sign};
use crate::{Expr, Fraction, Result};

/// One roll of an expression, with every die.
///
/// It displays as one line: `~2~` was dropped, `1→4` was rerolled, `6!+3` exploded, `1 as 3` was
/// raised or capped, and `✓` and `✗` mark successes and failures. With serde it gives all of
/// its data, and can be read back.
///
/// ```
/// let roll = dice_core::parse("4d6ro1kh3+2 strength")?.replay(&[6, 1, 4, 2, 5])?;
/// assert_eq!(roll.to_string(), "4d6ro1kh3 (6, 1→4, ~2~, 5) + 2[strength] = 17");
/// assert_eq!(roll.dice().iter().filter(|die| die.kept).count(), 3);
/// assert_eq!(roll.modifiers()[0].value.to_string(), "2");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roll {
    expr: Expr,
    pub(super) exact: Ratio,
    pub(super) trace: Trace,
}

/// One die of a [`Roll`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Die {
    /// The kind of die, such as `d6` or `dF`.
    pub kind: String,
    /// Each face that it showed, in order.
    pub faces: Vec<Face>,
    /// What it came to, after rerolls, explosions, `min` and `max`.
    pub value: i64,
    /// Whether it counts towards the total.
    pub kept: bool,
    /// Where successes are counted: 1 for a success, -1 for a failure, else 0.
    pub score: Option<i8>,
    /// Roll20's marks: true for a critical success and false for a critical failure.
    pub critical: Option<bool>,
    /// The label of its term, or in the default dialect else of the next term that has one.
    pub label: Option<String>,
}

/// One face that a [`Die`] showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Face {
    /// The number shown.
    pub value: i64,
    /// Whether the next face replaced it.
    pub rerolled: bool,
    /// Whether it earned a further roll.
    pub exploded: bool,
}

/// A number that a [`Roll`] adds to its dice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Modifier {
    /// The number, with its sign.
    pub value: Fraction,
    /// Its label, found as a die's is.
    pub label: Option<String>,
}

/// Each pool with its label, in the order thrown.
type Pools<'a> = Vec<(&'a DiceTerm, Option<&'a str>)>;

fn find_pools<'a>(node: &'a Node, outer: Option<&'a str>, reach: Reach, pools: &mut Pools<'a>) {
    let label = node.label.as_deref().or(outer);
    for term in node
        .children()
        .into_iter()
        .flat_map(|child| terms(child, reach))
    {
        find_pools(term.node, term.label.or(label), reach, pools);
    }
    pools.extend(node.dice().map(|pool| (pool, label)));
}

impl Roll {
    #[cfg(feature = "formats")]
    pub(crate) fn watch(&mut self, watcher: &crate::Limits) {
        self.expr.watch(watcher);
    }

    pub(super) fn new(expr: Expr, source: &mut impl FaceSource) -> Result<Self> {
        let (exact, trace) = expr.throw(source)?;
        Ok(Self { expr, exact, trace })
    }

    /// The result.
    pub fn total(&self) -> i64 {
        self.expr.settle(self.exact)
    }

    /// The result before it is rounded, as a tie-breaker needs it.
    ///
    /// ```
    /// let roll = dice_core::parse("1d20 + 0.14")?.replay(&[7])?;
    /// assert_eq!((roll.total(), format!("{:.2}", roll.exact())), (7, "7.14".into()));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn exact(&self) -> Fraction {
        self.exact.into()
    }

    /// The face of the d20, if exactly one is kept: after rerolls, and before any other change.
    ///
    /// ```
    /// assert_eq!(dice_core::parse("2d20kh1 + 1d4")?.replay(&[3, 8, 4])?.natural(), Some(8));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn natural(&self) -> Option<i64> {
        let mut kept = self
            .dice()
            .into_iter()
            .filter(|die| die.kept && die.kind == "d20");
        let die = kept.next().filter(|_| kept.next().is_none())?;
        die.faces
            .iter()
            .find(|face| !face.rerolled)
            .map(|face| face.value)
    }

    /// The expression that was rolled.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Every face in the order drawn: what [`Expr::replay`] needs to give this roll again.
    pub fn faces(&self) -> Vec<i64> {
        self.trace.draws.iter().map(|draw| draw.face).collect()
    }

    pub(super) fn pools(&self) -> Pools<'_> {
        let mut pools = Pools::new();
        self.expr
            .summands()
            .into_iter()
            .for_each(|term| find_pools(term.node, term.label, self.expr.reach(), &mut pools));
        pools
    }

    /// Each face drawn, with the die that it was drawn for.
    pub(super) fn draws(&self) -> impl Iterator<Item = (&Faces, i64)> {
        let pools = self.pools();
        self.trace
            .draws
            .iter()
            .map(move |draw| (&pools[self.trace.dice[draw.die].pool].0.faces, draw.face))
    }

    /// Every die, dropped ones too, in the order thrown.
    pub fn dice(&self) -> Vec<Die> {
        let pools = self.pools();
        let mut dice = Vec::with_capacity(self.trace.dice.len());
        for thrown in &self.trace.dice {
            let ((pool, label), standing) = (pools[thrown.pool], thrown.standing);
            dice.push(Die {
                kind: pool.faces.to_string(),
                faces: Vec::new(),
                value: standing.counts_as.unwrap_or(standing.value.floor()),
                kept: standing.kept,
                score: standing.score,
                critical: standing.mark,
                label: label.map(str::to_owned),
            });
        }
        for draw in &self.trace.draws {
            dice[draw.die].faces.push(Face {
                value: draw.face,
                rerolled: draw.rerolled,
                exploded: draw.exploded,
            });
        }
        dice
    }

    /// The plain numbers among the terms of the sum.
    pub fn modifiers(&self) -> Vec<Modifier> {
        let modifier = |term: crate::notation::terms::Term| {
            let Kind::Number(number) = term.node.kind else {
                return None;
            };
            let value = Fraction::from(number);
            let value = if term.sign == Sign::Plus {
                value
            } else {
                -value
            };
            Some(Modifier {
                value,
                label: term.label.map(str::to_owned),
            })
        };
        self.expr
            .summands()
            .into_iter()
            .filter_map(modifier)
            .collect()
    }

    /// The exact chance of this total or a higher one.
    ///
    /// For exploding dice the table goes at least one explosion deeper than this whole roll did,
    /// and the answer is never further off than that table's [`truncated`](crate::Dist::truncated).
    ///
    /// ```
    /// assert_eq!(dice_core::parse("2d6")?.replay(&[6, 5])?.luck()?.to_string(), "1/12");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Expr::dist`].
    pub fn luck(&self) -> Result<Fraction> {
        let explosions = self.trace.draws.iter().filter(|draw| draw.exploded).count();
        Ok(self
            .expr
            .table(Depth::AtLeast(explosions as u64 + 1))?
            .at_least(self.total()))
    }
}

impl PartialEq for Roll {
    fn eq(&self, other: &Self) -> bool {
        self.expr == other.expr && self.trace.draws == other.trace.draws
    }
}

impl Eq for Roll {}

impl std::hash::Hash for Roll {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.expr, self.faces()).hash(state);
    }
}

impl Serialize for Roll {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            version: Version,
            total: i64,
            line: String,
            dice: Vec<Die>,
            modifiers: Vec<Modifier>,
            notes: Vec<&'a str>,
            expr: &'a Expr,
            faces: Vec<i64>,
        }
        let (dice, modifiers, notes) = (self.dice(), self.modifiers(), self.expr.notes().collect());
        let (total, line, faces) = (self.total(), self.to_string(), self.faces());
        Report {
            version: Version,
            total,
            line,
            dice,
            modifiers,
            notes,
            expr: &self.expr,
            faces,
        }
        .serialize(serializer)
    }
}

/// Replays the faces, so a total that does not follow from them is refused.
impl<'de> Deserialize<'de> for Roll {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Saved {
            #[serde(default, rename = "version")]
            _version: Version,
            total: i64,
            expr: Expr,
            faces: Vec<i64>,
        }
        let Saved {
            total, expr, faces, ..
        } = Saved::deserialize(deserializer)?;
        match expr.replay(&faces).map_err(de::Error::custom)? {
            roll if roll.total() == total => Ok(roll),
            roll => Err(de::Error::custom(format!(
                "the faces give {}, not the total {total}",
                roll.total()
            ))),
        }
    }
}
