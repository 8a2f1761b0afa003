//! Expressions, rollers, rolls, messages and tallies.

use dice_core::{Dialect, Saved, Variables, json, request};
use wasm_bindgen::prelude::*;

use crate::dist::Dist;
use crate::host::{Result, limits, report, restored, show};

fn variables_of(given: Option<String>) -> Result<Variables> {
    Ok(given.map_or(Ok(Variables::new()), |given| json::from_str(&given))?)
}

/// The total and then the faces, from which JavaScript can have the roll made again.
fn outline(roll: &dice_core::Roll) -> Vec<i64> {
    [roll.total()].into_iter().chain(roll.faces()).collect()
}

#[wasm_bindgen]
pub fn variables(text: &str, dialect: &str) -> Result<String> {
    report(&dice_core::variables(text, dialect.parse()?))
}

#[wasm_bindgen]
pub struct Expr(pub(crate) dice_core::Expr);

#[wasm_bindgen]
impl Expr {
    pub fn parse(
        text: &str,
        dialect: &str,
        variables: Option<String>,
        bounds: &str,
    ) -> Result<Self> {
        let (variables, limits) = (variables_of(variables)?, limits(bounds)?);
        Ok(Self(dice_core::Expr::parse_with_variables(
            text,
            dialect.parse()?,
            &variables,
            &limits,
        )?))
    }

    pub fn text(&self) -> String {
        self.0.text().into()
    }

    pub fn tidy(&self) -> String {
        self.0.to_string()
    }

    pub fn dialect(&self) -> String {
        self.0.dialect().name().into()
    }

    pub fn comment(&self) -> Option<String> {
        self.0.comment().map(Into::into)
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes().map(Into::into).collect()
    }

    pub fn mean(&self) -> Result<String> {
        Ok(self.0.mean()?.to_string())
    }

    pub fn variance(&self) -> Result<String> {
        Ok(self.0.variance()?.to_string())
    }

    pub fn dist(&self, explode_depth: Option<u32>) -> Result<Dist> {
        Ok(Dist(explode_depth.map_or_else(
            || self.0.dist(),
            |depth| self.0.dist_to_depth(depth),
        )?))
    }

    pub fn doubled(&self) -> Result<Self> {
        Ok(Self(self.0.doubled()?))
    }

    pub fn types(&self) -> Result<String> {
        report(&Vec::from_iter(
            self.0.parts()?.into_iter().map(|(kind, _)| kind),
        ))
    }

    pub fn part(&self, index: usize) -> Result<Self> {
        Ok(Self(self.0.parts()?.swap_remove(index).1))
    }

    pub fn replay(&self, faces: &[i64]) -> Result<Roll> {
        Ok(Roll(self.0.replay(faces)?))
    }

    pub fn next_dice(&self, faces: &[i64]) -> Result<String> {
        report(&self.0.next_dice(faces)?)
    }

    pub fn supply(&self, faces: &[i64]) -> Result<Roll> {
        Ok(Roll(self.0.supply(faces)?))
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn restore(saved: &str, bounds: Option<String>) -> Result<Self> {
        restored(saved, bounds).map(Self)
    }
}

#[wasm_bindgen]
pub struct Roller(dice_core::Roller);

#[wasm_bindgen]
impl Roller {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: Option<String>, dialect: &str, bounds: &str) -> Result<Self> {
        let roller = seed.map_or_else(dice_core::Roller::new, dice_core::Roller::seeded);
        Ok(Self(
            roller
                .with_dialect(dialect.parse::<Dialect>()?)
                .with_limits(&limits(bounds)?),
        ))
    }

    pub fn seed(&self) -> Option<String> {
        self.0.seed().map(Into::into)
    }

    /// The expression that `roll` reads from this text.
    pub fn parse(&self, text: &str, variables: Option<String>) -> Result<Expr> {
        let (dialect, variables) = (self.0.dialect(), variables_of(variables)?);
        Ok(Expr(dice_core::Expr::parse_with_variables(
            text,
            dialect,
            &variables,
            self.0.limits(),
        )?))
    }

    pub fn roll(&mut self, text: &str, variables: Option<String>) -> Result<Vec<i64>> {
        Ok(outline(
            &self
                .0
                .roll_with_variables(text, &variables_of(variables)?)?,
        ))
    }

    pub fn roll_expr(&mut self, expr: &Expr) -> Result<Vec<i64>> {
        Ok(outline(&self.0.roll_expr(&expr.0)?))
    }

    /// The message, saved.
    pub fn roll_message(&mut self, text: &str, variables: Option<String>) -> Result<String> {
        Ok(self
            .0
            .roll_message_with_variables(text, &variables_of(variables)?)?
            .save()?)
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn restore(saved: &str, bounds: Option<String>) -> Result<Self> {
        restored(saved, bounds).map(Self)
    }
}

#[wasm_bindgen]
pub struct Roll(dice_core::Roll);

#[wasm_bindgen]
impl Roll {
    pub fn total(&self) -> i64 {
        self.0.total()
    }

    pub fn exact(&self) -> String {
        self.0.exact().to_string()
    }

    pub fn natural(&self) -> Option<i64> {
        self.0.natural()
    }

    pub fn expr(&self) -> Expr {
        Expr(self.0.expr().clone())
    }

    pub fn faces(&self) -> Vec<i64> {
        self.0.faces()
    }

    pub fn dice(&self) -> Result<String> {
        report(&self.0.dice())
    }

    pub fn modifiers(&self) -> Result<String> {
        report(&self.0.modifiers())
    }

    pub fn terms(&self) -> Result<String> {
        report(&request::terms_with_spans_in(&self.0, char::len_utf16))
    }

    pub fn by_type(&self) -> Result<String> {
        report(&self.0.by_type()?)
    }

    pub fn luck(&self) -> Result<String> {
        Ok(self.0.luck()?.to_string())
    }

    pub fn line(&self) -> String {
        self.0.to_string()
    }

    pub fn markdown(&self, max_length: usize) -> String {
        self.0.markdown(max_length)
    }

    pub fn view(&self, form: &str) -> Result<String> {
        show(&self.0, form)
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn restore(saved: &str, bounds: Option<String>) -> Result<Self> {
        restored(saved, bounds).map(Self)
    }
}

#[wasm_bindgen]
pub struct Message(dice_core::Message);

#[wasm_bindgen]
impl Message {
    pub fn count(&self) -> usize {
        self.0.rolls().len()
    }

    pub fn roll(&self, index: usize) -> Roll {
        Roll(self.0.rolls()[index].clone())
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.texts().to_vec()
    }

    pub fn line(&self) -> String {
        self.0.to_string()
    }

    pub fn markdown(&self, max_length: usize) -> String {
        self.0.markdown(max_length)
    }

    pub fn view(&self, form: &str) -> Result<String> {
        show(&self.0, form)
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn restore(saved: &str, bounds: Option<String>) -> Result<Self> {
        restored(saved, bounds).map(Self)
    }
}

#[wasm_bindgen]
pub struct Tally(dice_core::Tally);

#[wasm_bindgen]
impl Tally {
    pub fn empty() -> Self {
        Self(dice_core::Tally::new())
    }

    pub fn record(&mut self, roll: &Roll) {
        self.0.record(&roll.0);
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Each expression, saved, with its number of rolls.
    pub fn expressions(&self) -> Result<String> {
        let saved = self
            .0
            .expressions()
            .map(|(expr, rolls)| Ok((expr.save()?, rolls)));
        report(&saved.collect::<Result<Vec<_>>>()?)
    }

    pub fn histogram(&self, expr: &Expr) -> Result<String> {
        report(&self.0.histogram(&expr.0)?)
    }

    pub fn fairness(&self) -> Result<String> {
        report(&self.0.fairness())
    }

    pub fn view(&self, form: &str) -> Result<String> {
        show(&self.0, form)
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn restore(saved: &str, bounds: Option<String>) -> Result<Self> {
        restored(saved, bounds).map(Self)
    }
}
