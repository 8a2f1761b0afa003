//! What every class needs of JavaScript: errors, progress and limits.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use dice_core::{Error, Limits, json};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = newError)]
    fn new_error(details: &str) -> JsValue;

    #[wasm_bindgen(js_name = mayGoOn)]
    fn may_go_on(done: f64, expected: f64) -> bool;
}

#[wasm_bindgen(raw_module = "./guard.js")]
extern "C" {
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

/// No input is known to cause a panic, so the tests ask for one.
#[wasm_bindgen]
pub fn panic_for_test() {
    panic!("a test asked for this");
}

/// What is thrown: our own error, or whatever a callback threw.
pub struct Failure(pub JsValue);

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Serialize)]
struct Details<'a> {
    message: String,
    kind: &'a str,
    hint: Option<&'a str>,
    span: Option<[usize; 2]>,
    key: Option<&'a str>,
    line: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let units = |end: usize| Some(error.text()?.get(..end)?.encode_utf16().count());
        let details = Details {
            message: error.to_string(),
            kind: error.kind().name(),
            hint: error.hint(),
            span: error
                .span()
                .and_then(|span| Some([units(span.start)?, units(span.end)?])),
            key: error.key(),
            line: error.line(),
        };
        Self(new_error(
            &json::to_string(&details).expect("details are plain data"),
        ))
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// These bounds, with the hook that `withProgress` listens to.
fn watched(limits: Limits) -> Limits {
    limits.with_progress(|progress| {
        match may_go_on(progress.done() as f64, progress.expected() as f64) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })
}

pub fn usual_limits() -> &'static Limits {
    static USUAL: LazyLock<Limits> = LazyLock::new(|| watched(Limits::default()));
    &USUAL
}

pub fn given_limits(bounds: Option<String>) -> Result<Option<Limits>> {
    Ok(bounds
        .as_deref()
        .map(json::from_str)
        .transpose()?
        .map(watched))
}

pub fn limits(bounds: Option<String>) -> Result<Limits> {
    Ok(given_limits(bounds)?.unwrap_or_else(|| usual_limits().clone()))
}

#[wasm_bindgen]
pub fn untrusted_limits() -> Result<String> {
    Ok(json::to_string(&Limits::untrusted())?)
}

#[wasm_bindgen]
pub fn decimal(fraction: &str, places: u8) -> Result<String> {
    let fraction: dice_core::Fraction = fraction.parse()?;
    Ok(format!("{fraction:.*}", places.into()))
}
