//! Tree to exact table.

mod die;
mod enumerate;
mod estimate;
mod moments;
mod pool;
mod spread;
mod values;

pub(super) use self::moments::Moments;
use self::values::Values;
use super::ratio::Ratio;
use super::suffix::{Comparison, Standing, Suffix};
use super::tree::{Function, Kind, Node, Operator, Sign, unbound};
use crate::distribution::{Copies, Ranks, Table};
use crate::limits::Meter;
use crate::{Error, ErrorKind, Fraction, Result};

/// How often one die may explode in a table.
#[derive(Clone, Copy)]
pub(crate) enum Depth {
    Exactly(u64),
    /// The least depth that one die exceeds with chance 1e-9 or less, or this if it is more.
    AtLeast(u64),
}

pub(crate) struct Tables<'a> {
    meter: &'a Meter<'a>,
    depth: Depth,
}

fn no_table() -> Error {
    Error::new(
        ErrorKind::Unsupported,
        "this order of modifiers can be rolled, but has no exact table",
    )
    .with_hint("reroll and explode before keeping and counting, as the default dialect does")
}

/// Splits modifiers into keeps from either end and the fixed rules after them.
fn keeps_then_rules(modifiers: &[Suffix]) -> Option<(&[Suffix], &[Suffix])> {
    let keeps = modifiers
        .iter()
        .take_while(|m| m.narrow(Ranks { skip: 0, take: 0 }).is_some())
        .count();
    let (keeps, rules) = modifiers.split_at(keeps);
    rules
        .iter()
        .all(Suffix::is_fixed_rule)
        .then_some((keeps, rules))
}

/// The ranks that `keeps` leave of `count` dice.
fn ranks(keeps: &[Suffix], count: u64) -> Ranks {
    keeps.iter().fold(
        Ranks {
            skip: 0,
            take: count,
        },
        |ranks, keep| keep.narrow(ranks).unwrap_or(ranks),
    )
}

impl<'a> Tables<'a> {
    pub fn new(meter: &'a Meter<'a>) -> Self {
        Self {
            meter,
            depth: Depth::AtLeast(0),
        }
    }

    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// The table of a whole expression, after checking that the whole job fits.
    pub fn total(&self, root: &Node, round: impl Fn(Ratio) -> i64) -> Result<Table> {
        self.refuse_if_too_large(root)?;
        self.values(root)?.round(round, self.meter)
    }

    pub(super) fn values(&self, node: &Node) -> Result<Values> {
        self.unplaced(node)
            .map_err(|error| error.at(node.span.range()))
    }

    fn unplaced(&self, node: &Node) -> Result<Values> {
        let meter = self.meter;
        match &node.kind {
            Kind::Number(value) => Ok(Values::constant(*value)),
            Kind::Variable(name) => Err(unbound(name)),
            Kind::Dice(pool) => Ok(self.pool(pool, node)?.into()),
            Kind::Group(members, modifiers) => self.group(members, modifiers, node),
            Kind::Merged(pools, modifiers) => Ok(self.merged(pools, modifiers, node)?.into()),
            Kind::Bracket(inner) => self.values(inner),
            Kind::Negated(inner) => self.signed(Sign::Minus, self.values(inner)?),
            Kind::Sum(terms) => self.sum(terms),
            Kind::Product(factors) => factors[1..].iter().try_fold(
                self.values(&factors[0].1)?,
                |a, (operator, factor)| {
                    let b = self.values(factor)?;
                    match (operator, a.whole(), b.whole()) {
                        (Operator::Times, Some(a), Some(b)) => Ok(a.product(b, meter)?.into()),
                        _ => a.combine(&b, |a, b| operator.apply(a, b), meter),
                    }
                },
            ),
            Kind::Compare(comparison, sides) => self.compare(
                *comparison,
                &self.values(&sides[0])?,
                &self.values(&sides[1])?,
            ),
            Kind::Call(function, arguments) if function.takes_several() => arguments[1..]
                .iter()
                .try_fold(self.values(&arguments[0])?, |a, argument| {
                    let b = self.values(argument)?;
                    match (function, a.whole(), b.whole()) {
                        (Function::Min, Some(a), Some(b)) => Ok(a.lowest(b, meter)?.into()),
                        (Function::Max, Some(a), Some(b)) => Ok(a.highest(b, meter)?.into()),
                        _ => a.combine(&b, |a, b| function.combine(a, b), meter),
                    }
                }),
            Kind::Call(function, arguments) => self
                .values(&arguments[0])?
                .map(|value| function.of(value), meter),
        }
    }

    fn signed(&self, sign: Sign, values: Values) -> Result<Values> {
        match (sign, values.whole()) {
            (Sign::Plus, _) => Ok(values),
            (Sign::Minus, Some(table)) => Ok(table.affine(-1, 0, self.meter)?.into()),
            (Sign::Minus, None) => values.map(Ratio::negated, self.meter),
        }
    }

    /// The term as copies of one signed die, if it is a plain sum of dice.
    fn copies(&self, sign: Sign, term: &Node) -> Result<Option<Copies>> {
        let Some(pool) = term
            .dice()
            .filter(|pool| pool.rolled_count.is_none() && pool.is_plain_sum())
        else {
            return Ok(None);
        };
        let die = self
            .die(pool, &pool.modifiers)
            .map_err(|error| error.at(term.span.range()))?;
        let factor = if sign == Sign::Plus { 1 } else { -1 };
        die.map(|die| Ok((die.affine(factor, 0, self.meter)?, pool.count)))
            .transpose()
    }

    /// Plain pools are summed together, which lets one recurrence serve them all.
    fn sum(&self, terms: &[(Sign, Node)]) -> Result<Values> {
        let (mut pools, mut others) = (Vec::new(), Vec::new());
        for (sign, term) in terms {
            match self.copies(*sign, term)? {
                Some(copies) => pools.push(copies),
                None => others.push(self.signed(*sign, self.values(term)?)?),
            }
        }
        self.add_up(Table::sum(pools, self.meter)?, others)
    }

    fn add_up(&self, start: Table, terms: Vec<Values>) -> Result<Values> {
        let whole = terms
            .iter()
            .filter_map(Values::whole)
            .cloned()
            .chain([start]);
        let whole = Table::sum(whole.map(|table| (table, 1)).collect(), self.meter)?;
        let mut fractional = terms.iter().filter(|term| term.whole().is_none());
        fractional.try_fold(whole.into(), |sum: Values, term| {
            sum.combine(term, Ratio::plus, self.meter)
        })
    }

    fn compare(&self, comparison: Comparison, a: &Values, b: &Values) -> Result<Values> {
        let (Some(a), Some(b)) = (a.whole(), b.whole()) else {
            return a.combine(
                b,
                |a, b| Ok(i64::from(comparison.holds(a, b)).into()),
                self.meter,
            );
        };
        let (above, below) = match b.as_constant() {
            Some(b) => (a.at_most(b).complement(), a.at_least(b).complement()),
            None => (a.beats(b, self.meter)?, b.beats(a, self.meter)?),
        };
        let level = (&above + &below).complement();
        let shares = [(-1, below), (0, level), (1, above)]
            .map(|(sign, chance)| (comparison.holds(sign, 0).into(), chance));
        let whole: Fraction = a.truncated.complement() * b.truncated.complement();
        Ok(Table::from_shares(&shares)?
            .with_truncated(whole.complement())
            .into())
    }

    fn group(&self, members: &[Node], modifiers: &[Suffix], node: &Node) -> Result<Values> {
        let Some((keeps, rules)) = keeps_then_rules(modifiers) else {
            return self.enumerate(node);
        };
        let members = members
            .iter()
            .map(|member| self.values(member))
            .collect::<Result<Vec<_>>>()?;
        let worth = |value: Ratio| Standing::worth_after(value, rules);
        if keeps.is_empty() {
            let scored = members
                .iter()
                .map(|member| member.map(|value| Ok(worth(value)), self.meter));
            return self.add_up(Table::constant(0), scored.collect::<Result<_>>()?);
        }
        // Ranks need integers, so count in the smallest part that any member needs.
        let mut parts = 1i64;
        for value in members
            .iter()
            .filter(|member| member.whole().is_none())
            .flat_map(Values::support)
        {
            parts = Ratio::from(parts)
                .times(value.times(parts.into())?.denominator.into())?
                .floor();
        }
        let mut kinds: Vec<Copies> = Vec::new();
        for member in &members {
            let table = member
                .map(|value| value.times(parts.into()), self.meter)?
                .round(Ratio::floor, self.meter)?;
            match kinds
                .iter_mut()
                .find(|(known, _)| *known == table && known.truncated == table.truncated)
            {
                Some((_, count)) => *count += 1,
                None => kinds.push((table, 1)),
            }
        }
        let unit = Ratio::new(1, parts.into())?;
        let score = |face: i64| {
            unit.times(face.into())
                .and_then(|v| worth(v).times(parts.into()))
                .map_or(face, Ratio::floor)
        };
        let ranks = ranks(keeps, members.len() as u64);
        let kept = match &kinds[..] {
            [(die, count)] if rules.is_empty() => die.keep(*count, ranks, self.meter)?,
            _ => Table::keep_scored(&kinds, ranks, &score, self.meter)?,
        };
        Values::from(kept).map(|sum| sum.times(unit), self.meter)
    }
}

pub(crate) use pool::{DiceCount, LikeDice};
