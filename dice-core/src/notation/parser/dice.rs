//! Dice terms.

use super::Parser;
use super::cursor::Cursor;
use crate::notation::Dialect;
use crate::notation::faces::Faces;
use crate::notation::suffix::{Select, Suffix};
use crate::notation::tree::{CountRounding, DiceTerm, Kind, Node};
use crate::{ErrorKind, Result};

impl Parser<'_> {
    /// Whether a die starts here, as opposed to a word with the same first letter.
    pub(super) fn at_die(&self, at: Cursor) -> bool {
        let letter = at.peek();
        let foreign =
            self.dialect == Dialect::Default && matches!(letter, 'k' | 'w' | 't' | 'д' | 'к');
        if letter != 'd' && !foreign {
            return false;
        }
        let sides = at.next();
        match sides.peek() {
            '%' | '{' | '(' => true,
            'f' => !sides.next().peek().is_alphabetic() || self.keyword(sides.next()).is_some(),
            'c' if self.reading.follows(Dialect::Foundry) => {
                !sides.next().peek().is_alphabetic() || self.keyword(sides.next()).is_some()
            }
            _ => sides.spaced().at_digit() || self.at_inline_value(sides),
        }
    }

    /// A dice term, from its `d` on.
    pub(super) fn pool(
        &mut self,
        count: u64,
        rolled: Option<(Box<Node>, CountRounding)>,
    ) -> Result<Kind> {
        let start = self.cursor.at;
        let mut pool = match self.at_die_value(self.cursor) {
            true => self.die_value()?,
            false => Box::new(DiceTerm::new(count, self.faces()?)),
        };
        pool.count = count;
        if let Some((node, rounding)) = rolled {
            (pool.rolled_count, pool.rounding) = (Some(node), rounding);
        }
        let kind = if self.reading.follows(Dialect::Foundry) {
            self.foundry_pool(pool, start)?
        } else {
            self.modifiers(&mut pool)?;
            Kind::Dice(pool)
        };
        if let Kind::Dice(pool) = &kind {
            self.note_idle_modifiers(pool);
        }
        Ok(kind)
    }

    /// An explosion, a reroll or a count that no face can set off was meant as something else.
    fn note_idle_modifiers(&mut self, pool: &DiceTerm) {
        let is_idle = |on: &Select| {
            let is_met = || {
                pool.faces
                    .witnesses(&[on])
                    .into_iter()
                    .any(|face| on.matches(face))
            };
            !on.is_empty() && !on.is_by_rank() && !is_met()
        };
        let mut idle =
            (is_idle(&pool.reroll_while) || is_idle(&pool.reroll_once)).then_some("is rerolled");
        // After the first modifier a die may have a value that is no face.
        match pool.modifiers.first() {
            Some(Suffix::Reroll { on, .. }) if is_idle(on) => idle = Some("is rerolled"),
            Some(Suffix::Count { success, .. }) if is_idle(success) => {
                idle = Some("counts; to test the sum, put the dice in brackets")
            }
            Some(Suffix::Explode { on, .. }) if is_idle(on) => {
                idle = Some("explodes; to count successes as well, put `cs` before the comparison")
            }
            _ => {}
        }
        if let Some(idle) = idle {
            self.warn(format!(
                "no face of a {} meets the comparison, so none {idle}",
                pool.faces
            ));
        }
    }

    fn faces(&mut self) -> Result<Faces> {
        let start = self.cursor;
        self.cursor = start.next().spaced();
        let digits = self.cursor;
        if self.cursor.eat('%') {
            self.note("`d%` is 1 to 100, where Avrae rolls 0, 10 … 90");
            return Ok(if self.dialect == Dialect::Avrae {
                Faces::Tens
            } else {
                Faces::Numbered(100)
            });
        }
        if self.cursor.eat('f') {
            return Ok(Faces::Fudge);
        }
        if self.cursor.eat('c') {
            return Ok(Faces::Coin);
        }
        if self.cursor.peek() == '{' {
            return self.listed_faces();
        }
        match self.argument("the number of sides", true)? {
            None => Err(digits
                .expected("the number of sides")
                .with_hint("for example 2d6")),
            Some(0) if digits.at_digit() && digits.next().at_digit() => Err(start
                .error(
                    self.cursor,
                    ErrorKind::Ambiguous,
                    "`d00` could be the tens die or a whole percentile roll",
                )
                .with_hint("write d100, or (d10-1)*10 for the tens die")),
            // Sheets add `0d0` to make a number count as a roll.
            Some(0) if self.reading.follows(Dialect::Roll20) => Ok(Faces::Listed([0].into())),
            Some(0) => Err(start
                .error(
                    self.cursor,
                    ErrorKind::Undefined,
                    "a die needs at least one side",
                )
                .with_hint("for no dice, write 0d6")),
            Some(sides) => {
                if sides == 66 && self.dialect == Dialect::Default {
                    self.warn("`d66` has 66 sides; for two d6 read as digits, write d6*10+d6");
                }
                Ok(Faces::Numbered(sides as u64))
            }
        }
    }

    fn listed_faces(&mut self) -> Result<Faces> {
        let mut faces = Vec::new();
        while faces.is_empty() || self.cursor.peek() == ',' {
            self.cursor = self.cursor.next().spaced();
            let face = self.cursor.signed_number()?;
            faces.push(face.ok_or_else(|| {
                self.cursor
                    .expected("a face")
                    .with_hint("for example d{1,1,2,3}")
            })?);
            self.skip_spaces();
        }
        self.close("}")?;
        Ok(Faces::Listed(faces.into()))
    }
}
