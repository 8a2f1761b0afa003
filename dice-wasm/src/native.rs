//! `Native`: a value of the core, whose methods JavaScript calls by name.

use dice_core::request::{self, Answer, Call, Class, Object};
use wasm_bindgen::prelude::*;

use crate::host::{Result, given_limits, usual_limits};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Native(Object);

impl Native {
    pub fn of(value: impl Class) -> Self {
        Self(Object::new(value))
    }

    pub fn get<T: Class>(&self) -> &T {
        self.0
            .loan()
            .downcast_ref()
            .expect("the wrapper has checked the class")
    }
}

fn answer(
    keywords: &str,
    lent: &[Native],
    bounds: Option<String>,
    ask: impl FnOnce(Call) -> dice_core::Result<Answer>,
) -> Result<JsValue> {
    let loans = Vec::from_iter(lent.iter().map(|native| native.0.loan()));
    let given = given_limits(bounds)?;
    Ok(
        match ask(Call::new(keywords, &loans, given.as_ref(), usual_limits())?)? {
            Answer::Json(json) => json.into(),
            Answer::Object(object) => Native(object).into(),
        },
    )
}

#[wasm_bindgen]
impl Native {
    /// The value whose methods are the core's functions.
    pub fn package() -> Self {
        Self(request::package())
    }

    /// The same value, for a list that takes its items over.
    pub fn again(&self) -> Self {
        self.clone()
    }

    pub fn call(
        &self,
        name: &str,
        keywords: &str,
        lent: Vec<Native>,
        bounds: Option<String>,
    ) -> Result<JsValue> {
        answer(keywords, &lent, bounds, |call| self.0.call(name, call))
    }

    pub fn change(&mut self, name: &str, keywords: &str, lent: Vec<Native>) -> Result<JsValue> {
        answer(keywords, &lent, None, |call| self.0.change(name, call))
    }
}
