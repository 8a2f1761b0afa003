//! [`Term`]: a roll as a tree that a host can draw.

use std::ops::Range;

use serde::Serialize;

use super::Roll;
use super::roller::Given;
use crate::notation::print::{self, symbol};
use crate::notation::throw::{Subtotals, Thrower};
use crate::notation::tree::{Kind, Node, Sign};
use crate::{Fraction, Result};

/// One part of a [`Roll`], with the parts that it is made of.
///
/// ```
/// let roll = dice_core::parse("2d6 - (1d4 + 1)[bane]")?.replay(&[3, 4, 2])?;
/// let [dice, bane] = &roll.terms()[..] else { panic!() };
/// assert_eq!((dice.kind, dice.span.clone(), dice.dice.clone()), ("dice", 0..3, vec![0, 1]));
/// assert_eq!((bane.sign, bane.subtotal.to_string(), bane.terms.len()), (-1, "3".into(), 2));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Term {
    /// `number`, `dice`, `sum`, `product`, `comparison`, `group`, or the name of a function.
    pub kind: &'static str,
    /// The term in tidy notation.
    pub text: String,
    /// Its bytes in the text as typed. All that a variable stands for has the variable's.
    #[serde(serialize_with = "pair")]
    #[cfg_attr(feature = "bindings", schemars(with = "(usize, usize)"))]
    pub span: Range<usize>,
    /// -1 if it is taken away, and else 1.
    pub sign: i8,
    /// In a product or a comparison, the operator before it.
    pub operator: Option<&'static str>,
    /// What it came to, before its sign.
    pub subtotal: Fraction,
    /// Its own label.
    pub label: Option<String>,
    /// The places of its own dice among the roll's [`dice`](Roll::dice).
    pub dice: Vec<usize>,
    /// What it is made of; for dice, their count if that is computed.
    pub terms: Vec<Term>,
}

fn pair<S: serde::Serializer>(span: &Range<usize>, serializer: S) -> Result<S::Ok, S::Error> {
    [span.start, span.end].serialize(serializer)
}

struct Drawing<'a> {
    roll: &'a Roll,
    subtotals: Subtotals,
    /// For each pool that is still to come, its dice.
    pools: std::vec::IntoIter<Vec<usize>>,
}

impl Drawing<'_> {
    fn term(&mut self, node: &Node) -> Term {
        let mut terms: Vec<_> = node
            .children()
            .into_iter()
            .map(|child| self.term(child))
            .collect();
        let (label, span) = (node.label.as_deref().map(String::from), node.span.range());
        let kind = match &node.kind {
            Kind::Bracket(_) => {
                let inner = terms.remove(0);
                return Term {
                    span,
                    label: label.or(inner.label),
                    ..inner
                };
            }
            Kind::Negated(_) => {
                return Term {
                    span,
                    sign: -terms[0].sign,
                    ..terms.remove(0)
                };
            }
            Kind::Number(_) | Kind::Variable(_) => "number",
            Kind::Dice(_) => "dice",
            Kind::Group(..) | Kind::Merged(..) => "group",
            Kind::Call(function, _) => function.name(),
            Kind::Sum(parts) => {
                terms
                    .iter_mut()
                    .zip(parts)
                    .filter(|(_, (sign, _))| *sign == Sign::Minus)
                    .for_each(|(term, _)| term.sign = -term.sign);
                "sum"
            }
            Kind::Product(parts) => {
                terms
                    .iter_mut()
                    .zip(parts)
                    .skip(1)
                    .for_each(|(term, (operator, _))| term.operator = Some(operator.symbol()));
                "product"
            }
            Kind::Compare(comparison, _) => {
                terms[1].operator = Some(symbol(*comparison));
                "comparison"
            }
        };
        let dice = node
            .dice()
            .and_then(|_| self.pools.next())
            .unwrap_or_default();
        let text = print::text(
            &Node {
                label: None,
                ..node.clone()
            },
            self.roll.expr().dialect(),
        );
        Term {
            kind,
            text,
            span,
            sign: 1,
            operator: None,
            subtotal: self.subtotals[&(node as *const _)].into(),
            label,
            dice,
            terms,
        }
    }
}

impl Roll {
    fn subtotals(&self) -> Subtotals {
        let faces = self.faces();
        let mut given = Given::new(&faces);
        let mut thrower = Thrower::new(&mut given, self.expr().limits());
        thrower.subtotals = Some(Subtotals::new());
        thrower
            .value(self.expr().root())
            .expect("these faces gave a roll before");
        thrower.subtotals.unwrap_or_default()
    }

    /// The [terms](Term) of the sum. Their subtotals, each with its sign, add up to the exact total.
    pub fn terms(&self) -> Vec<Term> {
        let mut pools = vec![Vec::new(); self.pools().len()];
        for (place, die) in self.trace.dice.iter().enumerate() {
            pools[die.pool].push(place);
        }
        let root = self.expr().root();
        let term = Drawing {
            roll: self,
            subtotals: self.subtotals(),
            pools: pools.into_iter(),
        }
        .term(root);
        if matches!(root.kind, Kind::Sum(_)) {
            term.terms
        } else {
            vec![term]
        }
    }

    /// The exact total of each damage type, found as in [`Expr::parts`](crate::Expr::parts).
    ///
    /// ```
    /// let totals = dice_core::parse("1d8+3 slashing + 1d6 fire")?.replay(&[5, 2])?.by_type()?;
    /// assert_eq!(totals[0], (Some("slashing".into()), 8.into()));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If one term has two types.
    pub fn by_type(&self) -> Result<Vec<(Option<String>, Fraction)>> {
        let (subtotals, mut totals) = (
            self.subtotals(),
            indexmap::IndexMap::<_, Fraction, rustc_hash::FxBuildHasher>::default(),
        );
        for term in self.expr().summands() {
            let subtotal = term.sign.of(subtotals[&(term.node as *const _)])?;
            totals
                .entry(self.expr().placed(term.part())?)
                .or_default()
                .increase(&subtotal.into());
        }
        Ok(totals.into_iter().collect())
    }
}
