//! Damage as typed terms, and the edits that rules make to its dice.

use crate::distribution::Table;
use crate::limits::Meter;
use crate::notation::faces::Faces;
use crate::notation::ratio::Ratio;
use crate::notation::suffix::{Comparison, Suffix, Test};
use crate::notation::table::Tables;
use crate::notation::terms::{BLEED, PERSISTENT, PRECISION, SPLASH, Term};
use crate::notation::tree::{DiceTerm, Kind, Node, Operator, Sign};
use crate::{Expr, Result};

/// A damage expression, split into whole-valued terms.
#[derive(Clone, Debug)]
pub(crate) struct Damage {
    pub expr: Expr,
    pub(super) terms: Vec<DamageTerm>,
}

#[derive(Clone, Debug)]
pub(super) struct DamageTerm {
    kind: Option<String>,
    pub is_precision: bool,
    pub timing: Timing,
    pub sign: Sign,
    pub node: Node,
}

/// When a term is dealt, as its label says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    WithBlow,
    /// On a plain miss too, and never doubled.
    Splash,
    /// At the end of each of the target's turns, and not with the blow.
    Persistent,
}

impl Timing {
    fn of(term: &Term) -> Self {
        match (term.label_has(PERSISTENT), term.label_has(SPLASH)) {
            (true, _) => Self::Persistent,
            (_, true) => Self::Splash,
            _ => Self::WithBlow,
        }
    }
}

impl Damage {
    pub fn new(expr: Expr) -> Result<Self> {
        let mut all = Vec::new();
        for term in expr.summands() {
            expr.placed(term.require_one_category())?;
            all.push(DamageTerm {
                kind: expr.placed(term.damage_type())?,
                is_precision: term.label_has(PRECISION),
                timing: Timing::of(&term),
                sign: term.sign,
                node: term.node.clone(),
            });
        }
        let mut terms: Vec<DamageTerm> = Vec::new();
        for term in &all {
            let like = || all.iter().filter(|other| other.is_like(term));
            if like().all(|term| term.node.is_whole()) {
                terms.push(term.clone());
            } else if !terms.iter().any(|earlier| earlier.is_like(term)) {
                // A type with any fraction in it is rounded once, as a whole.
                terms.push(DamageTerm {
                    sign: Sign::Plus,
                    node: Node::sum_of(like().map(|term| (term.sign, term.node.clone()))),
                    ..term.clone()
                });
            }
        }
        Ok(Self { expr, terms })
    }

    /// In Pathfinder bleed is always persistent, whether or not its label says so.
    pub fn make_bleed_persistent(&mut self) {
        for term in &mut self.terms {
            if term.own_type() == Some(BLEED) {
                term.timing = Timing::Persistent;
            }
        }
    }

    /// The type that damage with none takes when this is the weapon's; empty if it has none.
    pub fn main_type(&self) -> &str {
        self.types().next().unwrap_or_default()
    }

    /// The type of its first term, precision included.
    pub fn first_label(&self) -> Option<&str> {
        let first = &self.terms[0];
        first.own_type().or(first.is_precision.then_some(PRECISION))
    }

    /// The types that it states.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(DamageTerm::own_type)
    }

    /// Whether its first term is splash or persistent damage.
    pub fn starts_apart(&self) -> bool {
        self.terms[0].timing != Timing::WithBlow
    }

    /// Its persistent damage of each type, times `factor`, as damage to be dealt at once.
    pub fn persistent(&self, factor: i64) -> Vec<(String, Self)> {
        let mut by_type = indexmap::IndexMap::<_, Vec<_>, rustc_hash::FxBuildHasher>::default();
        for term in self
            .terms
            .iter()
            .filter(|term| term.timing == Timing::Persistent)
        {
            by_type
                .entry(term.kind.clone())
                .or_default()
                .push((term.sign, term.node.clone()));
        }
        let as_damage = |(kind, terms): (Option<String>, Vec<_>)| {
            let sum = Node::sum_of(terms);
            let span = sum.span;
            let factors = [Node::number(factor), sum].map(|node| (Operator::Times, node));
            let node = Node::new(Kind::Product(factors.into()), span);
            let terms = vec![DamageTerm {
                kind: kind.clone(),
                is_precision: false,
                timing: Timing::WithBlow,
                sign: Sign::Plus,
                node,
            }];
            (
                kind.unwrap_or_default(),
                Self {
                    expr: self.expr.clone(),
                    terms,
                },
            )
        };
        by_type.into_iter().map(as_damage).collect()
    }

    /// The sum of all its terms, as they are written.
    pub fn table(&self, meter: &Meter) -> Result<Table> {
        let sum = Node::sum_of(self.terms.iter().map(|term| (term.sign, term.node.clone())));
        Tables::new(meter).total(&sum, Ratio::floor)
    }

    /// For each term, its type and its mean, and whether a crit rolls it twice.
    pub fn means(&self, meter: &Meter) -> Result<Vec<(Option<&str>, f64, bool)>> {
        let tables = Tables::new(meter);
        let mean = |term: &DamageTerm| -> Result<f64> {
            let mean = tables.moments(&term.node, &Ratio::floor)?.mean.to_f64();
            Ok(if term.sign == Sign::Plus { mean } else { -mean })
        };
        self.terms
            .iter()
            .map(|term| Ok((term.own_type(), mean(term)?, term.node.has_dice())))
            .collect()
    }

    pub fn has_splash(&self) -> bool {
        self.terms.iter().any(|term| term.timing == Timing::Splash)
    }

    pub fn has_dice(&self) -> bool {
        self.terms.iter().any(|term| term.node.has_dice())
    }

    /// Whether it has dice that can be picked up one by one.
    pub fn has_loose_dice(&self) -> bool {
        let is_loose =
            |term: &DamageTerm| term.sign == Sign::Plus && plain_sum(&term.node).is_some();
        self.terms.iter().any(is_loose)
    }
}

/// The term's dice, if it is a sum of so many like ones and nothing else.
pub(super) fn plain_sum(node: &Node) -> Option<&DiceTerm> {
    node.dice()
        .filter(|pool| pool.rolled_count.is_none() && pool.is_plain_sum())
}

impl DamageTerm {
    /// `None` takes the weapon's.
    pub fn own_type(&self) -> Option<&str> {
        self.kind.as_deref()
    }

    /// `precision` or `splash`, which a defence can name besides the type.
    pub fn category(&self) -> Option<&'static str> {
        match self.timing {
            Timing::Splash => Some(SPLASH),
            _ => self.is_precision.then_some(PRECISION),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        (&self.kind, self.is_precision, self.timing)
            == (&other.kind, other.is_precision, other.timing)
    }
}

/// A change to how damage dice are rolled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edit {
    /// Dice showing this or less are rerolled once.
    pub reroll: u32,
    /// Dice below this count as this.
    pub min: Option<u32>,
    pub maximise: bool,
    pub sides: Option<u32>,
    /// Whether extra dice and riders are changed too.
    pub all_dice: bool,
    pub kind: Option<String>,
}

impl Edit {
    pub(super) fn apply(&self, pool: &mut DiceTerm) {
        if let Some(sides) = self
            .sides
            .filter(|_| pool.reroll_while.is_empty() && !pool.explodes_endlessly())
        {
            pool.faces = Faces::Numbered(sides.into());
        }
        if self.reroll > 0 {
            pool.reroll_once
                .0
                .push(Test::Value(Comparison::AtMost, self.reroll.into()));
        }
        let top = self.maximise.then(|| pool.faces.range().1);
        if let Some(min) = self.min.map(i64::from).max(top) {
            pool.modifiers.push(Suffix::Min(min));
            pool.sort_modifiers();
        }
    }
}
