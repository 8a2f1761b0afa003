//! Rollers, and the table of notation: what must cost little.

use dice_core::{Expr, Saved, Variables, json, request};
use wasm_bindgen::prelude::*;

use crate::host::{Result, given_limits, limits, usual_limits};
use crate::native::Native;

fn variables_of(given: Option<String>) -> Result<Variables> {
    Ok(given.map_or(Ok(Variables::new()), |given| json::from_str(&given))?)
}

/// The total and then the faces, from which JavaScript can have the roll made again.
fn outline(roll: &dice_core::Roll) -> Vec<i64> {
    [roll.total()].into_iter().chain(roll.faces()).collect()
}

#[wasm_bindgen]
pub fn parse(
    text: &str,
    dialect: &str,
    variables: Option<String>,
    bounds: Option<String>,
) -> Result<Native> {
    let (variables, limits) = (variables_of(variables)?, limits(bounds)?);
    Ok(Native::of(Expr::parse_with_variables(
        text,
        dialect.parse()?,
        &variables,
        &limits,
    )?))
}

#[wasm_bindgen]
pub fn dist(expr: &Native, explode_depth: Option<u32>) -> Result<Native> {
    let expr = expr.get::<Expr>();
    Ok(Native::of(explode_depth.map_or_else(
        || expr.dist(),
        |depth| expr.dist_to_depth(depth),
    )?))
}

#[wasm_bindgen]
pub fn replay(expr: &Native, faces: &[i64]) -> Result<Native> {
    Ok(Native::of(expr.get::<Expr>().replay(faces)?))
}

#[wasm_bindgen]
pub struct Roller(dice_core::Roller);

#[wasm_bindgen]
impl Roller {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: Option<String>, dialect: &str, bounds: Option<String>) -> Result<Self> {
        let roller = seed.map_or_else(dice_core::Roller::new, dice_core::Roller::seeded);
        Ok(Self(
            roller
                .with_dialect(dialect.parse()?)
                .with_limits(&limits(bounds)?),
        ))
    }

    pub fn seed(&self) -> Option<String> {
        self.0.seed().map(Into::into)
    }

    /// The expression that `roll` reads from this text.
    pub fn parse(&self, text: &str, variables: Option<String>) -> Result<Native> {
        let (dialect, variables) = (self.0.dialect(), variables_of(variables)?);
        Ok(Native::of(Expr::parse_with_variables(
            text,
            dialect,
            &variables,
            self.0.limits(),
        )?))
    }

    pub fn roll(&mut self, text: &str, variables: Option<String>) -> Result<Vec<i64>> {
        let variables = variables_of(variables)?;
        Ok(outline(&self.0.roll_with_variables(text, &variables)?))
    }

    pub fn roll_expr(&mut self, expr: &Native) -> Result<Vec<i64>> {
        Ok(outline(&self.0.roll_expr(expr.get())?))
    }

    /// The message, saved.
    pub fn roll_message(&mut self, text: &str, variables: Option<String>) -> Result<String> {
        let variables = variables_of(variables)?;
        Ok(self
            .0
            .roll_message_with_variables(text, &variables)?
            .save()?)
    }

    pub fn save(&self) -> Result<String> {
        Ok(self.0.save()?)
    }

    pub fn restore(saved: &str, bounds: Option<String>) -> Result<Self> {
        let given = given_limits(bounds)?;
        Ok(Self(request::restored(
            saved,
            given.as_ref(),
            usual_limits(),
        )?))
    }
}
