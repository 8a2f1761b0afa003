//! What calls back into JavaScript. An outcome crosses as a list, even if it is one number.

use dice_core::pools::{self, Evaluator, Joint, Pool};
use wasm_bindgen::prelude::*;

use crate::host::{Failure, Result, given_limits, limits, usual_limits};
use crate::native::Native;

type Thrown<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    /// A user's measure. JavaScript numbers its states, from 0 for the first.
    pub type Fold;

    #[wasm_bindgen(method, catch)]
    fn step(this: &Fold, state: u32, face: i64, counts: &[u64]) -> Thrown<u32>;

    #[wasm_bindgen(method, catch)]
    fn finish(this: &Fold, state: u32) -> Thrown<Vec<i64>>;

    /// What follows an outcome. The table is handed over for good.
    pub type Sequel;

    #[wasm_bindgen(method, catch)]
    fn after(this: &Sequel, outcome: &[i64]) -> Thrown<Option<Native>>;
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

fn after(sequel: &Sequel, outcome: &[i64]) -> Result<Option<Joint>> {
    let next = sequel.after(outcome).map_err(Failure)?;
    Ok(next.map(|next| next.get::<Joint>().clone()))
}

#[wasm_bindgen]
pub fn certain(outcome: Vec<i64>) -> Native {
    Native::of(Joint::constant(outcome))
}

#[wasm_bindgen]
pub fn fold(mut fold: &Fold, pools: Vec<Native>, bounds: Option<String>) -> Result<Native> {
    let pools = Vec::from_iter(pools.iter().map(|pool| pool.get::<Pool>().clone()));
    let given = given_limits(bounds)?;
    let limits = given.as_ref().or(pools.first().map(Pool::limits));
    pools::evaluate_with(&mut fold, &pools, limits.unwrap_or(usual_limits())).map(Native::of)
}

#[wasm_bindgen]
pub fn chain(start: Vec<i64>, step: &Sequel, bounds: Option<String>) -> Result<Native> {
    pools::chain_with(start, |state| after(step, state), &limits(bounds)?).map(Native::of)
}

#[wasm_bindgen]
pub fn and_then(joint: &Native, next: &Sequel) -> Result<Native> {
    let next = |outcome: &[i64]| Ok(after(next, outcome)?.expect("only a chain's step may end"));
    joint.get::<Joint>().and_then(next).map(Native::of)
}
