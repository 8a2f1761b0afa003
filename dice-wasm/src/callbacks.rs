//! What calls back into JavaScript. An outcome crosses as a list, even if it is one number.

use dice_core::pools::{self, Evaluator, Joint, Pool, Rerolls};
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

    #[wasm_bindgen(method, js_name = isHighestFirst)]
    fn is_highest_first(this: &Fold) -> bool;

    /// The rules of a game. They fill in a turn, and hand it back.
    pub type Rules;

    #[wasm_bindgen(method, catch)]
    fn fill(this: &Rules, state: &[i64], turn: Turn) -> Thrown<Turn>;

    /// The score of some faces, as the text of a number.
    pub type Score;

    #[wasm_bindgen(method, catch)]
    fn of(this: &Score, faces: &[i64]) -> Thrown<String>;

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

    fn is_highest_first(&self) -> bool {
        Fold::is_highest_first(self)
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

/// What happens in one state of a game.
#[wasm_bindgen]
#[derive(Default)]
pub struct Turn {
    score: Option<String>,
    minimises: bool,
    moves: Vec<(String, Joint)>,
}

#[wasm_bindgen]
impl Turn {
    pub fn end(&mut self, score: String) {
        self.score = Some(score);
    }

    pub fn minimise(&mut self, minimises: bool) {
        self.minimises = minimises;
    }

    pub fn offer(&mut self, name: String, next: Native) {
        self.moves.push((name, next.get::<Joint>().clone()));
    }
}

#[wasm_bindgen]
pub fn best_play(start: Vec<i64>, rules: &Rules, bounds: Option<String>) -> Result<Native> {
    let game = |state: &[i64]| -> Result<pools::Turn> {
        let Turn {
            score,
            minimises,
            moves,
        } = rules.fill(state, Turn::default()).map_err(Failure)?;
        Ok(match score {
            Some(score) => pools::Turn::End(score.parse()?),
            None if minimises => pools::Turn::Minimise(moves),
            None => pools::Turn::Maximise(moves),
        })
    };
    pools::best_play_with(start, game, &limits(bounds)?).map(Native::of)
}

#[wasm_bindgen]
pub fn best_rerolls(
    pool: &Native,
    score: &Score,
    times: u32,
    most_dice: Option<u32>,
) -> Result<Native> {
    let rerolls = most_dice
        .into_iter()
        .fold(Rerolls::new(times), Rerolls::most_dice);
    pool.get::<Pool>()
        .best_rerolls(
            |faces| Ok(score.of(faces).map_err(Failure)?.parse()?),
            rerolls,
        )
        .map(Native::of)
}
