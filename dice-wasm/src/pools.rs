//! Pools, their measures, and joint tables. An outcome crosses as a list, even if it is one number.

use dice_core::pools::{self as core, Evaluator};
use dice_core::{Fraction, Limits, Saved, json};
use wasm_bindgen::prelude::*;

use crate::dist::Dist;
use crate::host::{Failure, Result, limits, report, restored, show};
use crate::roll::Expr;

#[wasm_bindgen]
extern "C" {
    /// A user's measure. JavaScript numbers its states, from 0 for the first.
    pub type Fold;

    #[wasm_bindgen(method, catch)]
    fn step(
        this: &Fold,
        state: u32,
        face: i64,
        counts: &[u64],
    ) -> std::result::Result<u32, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn finish(this: &Fold, state: u32) -> std::result::Result<Vec<i64>, JsValue>;

    /// What follows an outcome. The table is handed over for good.
    pub type Sequel;

    #[wasm_bindgen(method, catch)]
    fn after(this: &Sequel, outcome: &[i64]) -> std::result::Result<Option<Joint>, JsValue>;
}

impl Evaluator for &Fold {
    type State = u32;
    type Error = Failure;

    fn start(&self) -> u32 {
        0
    }

    fn step(&mut self, state: &u32, face: i64, counts: &[u64]) -> Result<u32> {
        Fold::step(self, *state, face, counts).map_err(Failure)
    }

    fn finish(&mut self, state: &u32) -> Result<Vec<i64>> {
        Fold::finish(self, *state).map_err(Failure)
    }
}

fn given_or(bounds: Option<String>, own: Option<&Limits>) -> Result<Limits> {
    match (bounds, own) {
        (None, Some(own)) => Ok(own.clone()),
        (bounds, _) => limits(bounds.as_deref().unwrap_or("{}")),
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Pool(core::Pool);

#[wasm_bindgen]
impl Pool {
    pub fn of_expr(expr: &Expr, explode_depth: Option<u32>) -> Result<Self> {
        Ok(Self(core::Pool::from_expr(&expr.0, explode_depth)?))
    }

    pub fn of_die(die: &Dist, count: u32) -> Self {
        Self(core::Pool::new(&die.0, count))
    }

    pub fn deal(cards: &str, sizes: &[u32], bounds: &str) -> Result<Vec<Pool>> {
        let deck = core::Deck::new(json::from_str::<Vec<(i64, u32)>>(cards)?)?;
        let hands = deck.with_limits(&limits(bounds)?).deal_hands(sizes)?;
        Ok(hands.into_iter().map(Self).collect())
    }

    /// The same roll, for a list that takes its items over.
    pub fn again(&self) -> Self {
        self.clone()
    }

    pub fn highest(&self, count: u32) -> Self {
        Self(self.0.highest(count))
    }

    pub fn lowest(&self, count: u32) -> Self {
        Self(self.0.lowest(count))
    }

    pub fn only(&self, faces: Vec<i64>) -> Self {
        Self(self.0.only(faces))
    }

    pub fn unique(&self) -> Self {
        Self(self.0.unique())
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self(self.0.plus(&other.0))
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self(self.0.minus(&other.0))
    }

    pub fn matching(&self, other: &Self) -> Self {
        Self(self.0.matching(&other.0))
    }

    pub fn sum(&self) -> Measure {
        Measure(self.0.sum())
    }

    pub fn size(&self) -> Measure {
        Measure(self.0.size())
    }

    pub fn largest_set(&self) -> Measure {
        Measure(self.0.largest_set())
    }

    pub fn longest_straight(&self) -> Measure {
        Measure(self.0.longest_straight())
    }

    pub fn sets(&self) -> Measure {
        Measure(self.0.sets())
    }

    pub fn wins(&self, other: &Self) -> Measure {
        Measure(self.0.wins(&other.0))
    }

    pub fn wins_or_ties(&self, other: &Self) -> Measure {
        Measure(self.0.wins_or_ties(&other.0))
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Measure(core::Measure);

#[wasm_bindgen]
impl Measure {
    pub fn again(&self) -> Self {
        self.clone()
    }

    pub fn is_number(&self) -> bool {
        self.0.is_number()
    }

    pub fn dist(&self, bounds: Option<String>) -> Result<Dist> {
        Ok(Dist(
            self.0
                .dist_with(&given_or(bounds, Some(self.0.limits()))?)?,
        ))
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Joint(core::Joint);

#[wasm_bindgen]
impl Joint {
    pub fn of(weights: &str, bounds: &str) -> Result<Self> {
        let weights: Vec<(Vec<i64>, Fraction)> = json::from_str(weights)?;
        Ok(Self(
            core::Joint::new(weights)?.with_limits(&limits(bounds)?),
        ))
    }

    pub fn of_dist(dist: &Dist) -> Result<Self> {
        Ok(Self(core::Joint::from_dist(&dist.0, |outcome| {
            vec![outcome]
        })?))
    }

    pub fn constant(outcome: Vec<i64>) -> Self {
        Self(core::Joint::constant(outcome))
    }

    pub fn again(&self) -> Self {
        self.clone()
    }

    pub fn odds(measures: Vec<Measure>, bounds: Option<String>) -> Result<Self> {
        let measures = Vec::from_iter(measures.into_iter().map(|measure| measure.0));
        let limits = given_or(bounds, measures.first().map(core::Measure::limits))?;
        Ok(Self(core::odds_with(&measures, &limits)?))
    }

    pub fn fold(mut fold: &Fold, pools: Vec<Pool>, bounds: Option<String>) -> Result<Self> {
        let pools = Vec::from_iter(pools.into_iter().map(|pool| pool.0));
        let limits = given_or(bounds, pools.first().map(core::Pool::limits))?;
        core::evaluate_with(&mut fold, &pools, &limits).map(Self)
    }

    pub fn chain(start: Vec<i64>, step: &Sequel, bounds: &str) -> Result<Self> {
        let next = |state: &[i64]| Ok(step.after(state).map_err(Failure)?.map(|next| next.0));
        core::chain_with(start, next, &limits(bounds)?).map(Self)
    }

    pub fn and_then(&self, next: &Sequel) -> Result<Self> {
        let next = |outcome: &[i64]| {
            Ok(next
                .after(outcome)
                .map_err(Failure)?
                .expect("only a chain's step may end")
                .0)
        };
        self.0.and_then(next).map(Self)
    }

    pub fn truncated(&self) -> String {
        self.0.truncated().to_string()
    }

    pub fn never_ends(&self) -> String {
        self.0.never_ends().to_string()
    }

    pub fn prob(&self, outcome: &[i64]) -> String {
        self.0.prob(outcome).to_string()
    }

    pub fn outcomes(&self) -> Result<String> {
        report(&Vec::from_iter(self.0.outcomes()))
    }

    pub fn items(&self) -> Result<String> {
        report(&self.0.items()?)
    }

    pub fn marginal(&self, part: usize) -> Result<Dist> {
        Ok(Dist(self.0.marginal(part)?))
    }

    // These three take what a callback gave for each outcome, in order.

    pub fn chance(&self, holds: &[u8]) -> Result<String> {
        let mut holds = holds.iter();
        Ok(self.0.chance(|_| holds.next() == Some(&1))?.to_string())
    }

    pub fn given(&self, holds: &[u8]) -> Result<Self> {
        let mut holds = holds.iter();
        Ok(Self(self.0.given(|_| holds.next() == Some(&1))?))
    }

    pub fn map(&self, targets: &str) -> Result<Self> {
        let mut targets = json::from_str::<Vec<Vec<i64>>>(targets)?.into_iter();
        Ok(Self(self.0.map(|_| targets.next().unwrap_or_default())?))
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.plus(&other.0)?))
    }

    pub fn repeat(&self, count: u32) -> Result<Self> {
        Ok(Self(self.0.repeat(count)?))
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
