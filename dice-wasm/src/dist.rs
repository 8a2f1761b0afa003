//! Distributions, and the AnyDice programs that give them.

use dice_core::{Fraction, Saved, json, request};
use wasm_bindgen::prelude::*;

use crate::host::{Result, limits, report, restored, show};

#[wasm_bindgen]
pub struct Dist(pub(crate) dice_core::Dist);

#[wasm_bindgen]
impl Dist {
    pub fn of(weights: &str, bounds: &str) -> Result<Self> {
        let weights: Vec<(i64, Fraction)> = json::from_str(weights)?;
        Ok(Self(
            dice_core::Dist::new(weights)?.with_limits(&limits(bounds)?),
        ))
    }

    /// A number as an operand of this table.
    pub fn constant(&self, value: i64) -> Self {
        Self(dice_core::Dist::constant(value).with_limits(self.0.limits()))
    }

    pub fn min(&self) -> i64 {
        self.0.min()
    }

    pub fn max(&self) -> i64 {
        self.0.max()
    }

    pub fn mode(&self) -> i64 {
        self.0.mode()
    }

    pub fn mean(&self) -> String {
        self.0.mean().to_string()
    }

    pub fn variance(&self) -> String {
        self.0.variance().to_string()
    }

    pub fn stdev(&self) -> f64 {
        self.0.stdev()
    }

    pub fn truncated(&self) -> String {
        self.0.truncated().to_string()
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    pub fn never_ends(&self) -> String {
        self.0.never_ends().to_string()
    }

    pub fn quantile(&self, share: &str) -> Result<i64> {
        Ok(self.0.quantile(&share.parse()?)?)
    }

    pub fn prob(&self, outcome: i64) -> String {
        self.0.prob(outcome).to_string()
    }

    pub fn at_least(&self, outcome: i64) -> String {
        self.0.at_least(outcome).to_string()
    }

    pub fn at_most(&self, outcome: i64) -> String {
        self.0.at_most(outcome).to_string()
    }

    pub fn outcomes(&self) -> Result<Vec<i64>> {
        Ok(request::outcomes(&self.0)?.collect())
    }

    pub fn items(&self) -> Result<String> {
        report(&self.0.items()?)
    }

    pub fn histogram(&self, bins: usize) -> Result<String> {
        report(&request::histogram(&self.0, bins)?)
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.plus(&other.0)?))
    }

    pub fn minus(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.minus(&other.0)?))
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.times(&other.0)?))
    }

    pub fn div_floor(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.div_floor(&other.0)?))
    }

    pub fn highest(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.highest(&other.0)?))
    }

    pub fn lowest(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.lowest(&other.0)?))
    }

    pub fn beats(&self, other: &Self) -> Result<String> {
        Ok(self.0.beats(&other.0)?.to_string())
    }

    pub fn repeat(&self, count: u32) -> Result<Self> {
        Ok(Self(self.0.repeat(count)?))
    }

    pub fn keep_highest(&self, count: u32, keep: u32) -> Result<Self> {
        Ok(Self(self.0.keep_highest(count, keep)?))
    }

    pub fn keep_lowest(&self, count: u32, keep: u32) -> Result<Self> {
        Ok(Self(self.0.keep_lowest(count, keep)?))
    }

    /// `targets` has the new value of each outcome, in order.
    pub fn map(&self, targets: &[i64]) -> Result<Self> {
        let outcomes = self.outcomes()?;
        Ok(Self(self.0.map(|outcome| {
            targets[outcomes.partition_point(|&x| x < outcome)]
        })?))
    }

    /// `kept` ascends.
    pub fn given(&self, kept: &[i64]) -> Result<Self> {
        Ok(Self(
            self.0
                .given(|outcome| kept.binary_search(&outcome).is_ok())?,
        ))
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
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
pub struct AnyDiceResult(dice_core::anydice::AnyDiceResult);

#[wasm_bindgen]
impl AnyDiceResult {
    pub fn run(program: &str, bounds: &str) -> Result<Self> {
        Ok(Self(dice_core::anydice::run_with(
            program,
            &limits(bounds)?,
        )?))
    }

    /// The name of each, and whether it has a table.
    pub fn outputs(&self) -> Result<String> {
        let outputs = self.0.outputs().iter();
        report(&Vec::from_iter(
            outputs.map(|output| (output.name(), output.dist().is_some())),
        ))
    }

    pub fn dist(&self, output: usize) -> Dist {
        Dist(
            self.0.outputs()[output]
                .dist()
                .expect("`outputs` said so")
                .clone(),
        )
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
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
