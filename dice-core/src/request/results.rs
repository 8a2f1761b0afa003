//! Results on their way out through a binding, held to the limits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::{Format, Item, Value};
use crate::fight::{Difficulty, Replay, WhatIf};
use crate::limits::{Meter, product};
use crate::pools::Joint;
use crate::view::{self, View, Viewable};
use crate::{
    Card, Dist, Fraction, Limit, Limits, Result, Roll, Saved, SweepTable, Term, Usage, json,
};
#[cfg(feature = "games")]
use crate::{director::ArenaReport, fight::Odds, ladder};

names! {
    /// How a result is shown.
    pub enum Form {
        Text = "text",
        Html = "html",
        Json = "json",
    }
}

/// A result's view in one form.
pub fn show(result: &impl Viewable, form: Form) -> Result<String> {
    let view = result.view()?;
    match form {
        Form::Text => Ok(view.text()),
        Form::Html => Ok(view.html()),
        Form::Json => json::to_string(&view),
    }
}

macro_rules! records {
    ($($(#[$meta:meta])* $name:ident = $kind:literal, $type:ty;)*) => {
        /// A result that a binding holds as JSON, and hands back to have it shown.
        #[derive(Debug, Deserialize, schemars::JsonSchema)]
        pub enum Record {
            $($(#[$meta])* #[serde(rename = $kind)] $name(Box<$type>),)*
        }

        impl Viewable for Record {
            fn view(&self) -> Result<View> {
                match self {
                    $($(#[$meta])* Self::$name(result) => result.view(),)*
                }
            }
        }
    };
}

records! {
    Usage = "usage", Usage;
    Worth = "worth", BTreeMap<String, Fraction>;
    Card = "card", Card;
        Sweep = "sweep", SweepTable;
    Difficulty = "difficulty", Difficulty;
    Replay = "replay", Replay;
    WhatIf = "what_if", WhatIf;
    #[cfg(feature = "games")] Odds = "odds", Odds;
    #[cfg(feature = "games")] Arena = "arena", ArenaReport;
    #[cfg(feature = "games")] Handicap = "handicap", ladder::Handicap;
    #[cfg(feature = "games")] Calibration = "calibration", ladder::Calibration;
    #[cfg(feature = "games")] Population = "population", ladder::PopulationReport;
    #[cfg(feature = "games")] Traffic = "traffic", ladder::TrafficReport;
}

impl Record {
    /// Reads the JSON of a result of this kind.
    pub fn read(kind: &str, json: &str) -> Result<Self> {
        let value = Value::Table(vec![(kind.into(), Item::parse(json, Format::Json)?)]);
        Item { value, line: None }.read()
    }
}

/// A result as JSON. Work that has been done is not refused for its text, unless that is vast.
pub fn json_within<T: Serialize + ?Sized>(result: &T, limits: &Limits) -> Result<String> {
    let memory = limits
        .get(Limit::Memory)
        .max(Limits::default().get(Limit::Memory));
    let limits = Limits::default()
        .watched_by(limits)
        .with(Limit::Memory, memory);
    json::to_string_within(result, &Meter::new(&limits))
}

/// Each possible outcome, if a list of them is within the table's limits.
pub fn outcomes(dist: &Dist) -> Result<impl Iterator<Item = i64>> {
    const BYTES_EACH: u64 = 48;
    dist.limits().check(
        Limit::Memory,
        product([dist.table.len() as u64, BYTES_EACH]),
    )?;
    Ok(dist.outcomes())
}

/// The chances of a joint table by two of its parts, as a view has them, in JSON.
pub fn heat_map(joint: &Joint, across: usize, up: usize) -> Result<String> {
    json_within(&view::heat_map(joint, across, up)?, joint.limits())
}

/// The note on the table of a process that may never end.
pub fn never_ending(joint: &Joint) -> Option<String> {
    view::never_ending(&joint.places)
}

/// A roll's terms, with each span counted in a host's own unit, of which `width` gives a character's.
pub fn terms_with_spans_in(roll: &Roll, width: fn(char) -> usize) -> Vec<Term> {
    fn convert(terms: &mut [Term], places: &[usize]) {
        for term in terms {
            term.span = places[term.span.start]..places[term.span.end];
            convert(&mut term.terms, places);
        }
    }
    let mut places = vec![0];
    for character in roll.expr().text().chars() {
        places.extend(std::iter::repeat_n(
            places[places.len() - 1] + width(character),
            character.len_utf8(),
        ));
    }
    let mut terms = roll.terms();
    convert(&mut terms, &places);
    terms
}

/// Restores state under `limits`, or else under the bounds that it was saved with and the hook of `usual`.
pub fn restored<T: Saved>(saved: &str, limits: Option<&Limits>, usual: &Limits) -> Result<T> {
    match limits {
        Some(limits) => T::restore(saved, limits),
        None => T::restore(saved, &usual.without_bounds()),
    }
}
