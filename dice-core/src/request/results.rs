//! Results on their way out through a binding, held to the limits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::calls::tagged;
use crate::data::{Format, Item, Value, fold};
use crate::director::ArenaReport;
use crate::fight::{EncounterOdds, Odds, RoundsToKill};
use crate::ladder::{Calibration, Handicap, PopulationReport, TrafficReport};
use crate::limits::{Meter, product};
use crate::pools::Joint;
use crate::view::{self, View, Viewable};
use crate::{
    Bin, Card, Dist, Error, Fraction, Limit, Limits, Result, Roll, Saved, SweepTable, Term, Usage,
    json,
};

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

/// A result that a binding holds as JSON, and hands back to have it shown.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Usage(Usage),
    Worth(BTreeMap<String, Fraction>),
    Card(Card),
    Sweep(SweepTable),
    Odds(Box<Odds>),
    Arena(ArenaReport),
    Handicap(Handicap),
    Calibration(Calibration),
    Population(Box<PopulationReport>),
    Traffic(TrafficReport),
}

impl Record {
    /// Reads the JSON of a result of this kind.
    pub fn read(kind: &str, json: &str) -> Result<Self> {
        tagged(kind, json)?.read().map_err(Error::within_call)
    }
}

impl Viewable for Record {
    fn view(&self) -> Result<View> {
        match self {
            Self::Usage(result) => result.view(),
            Self::Worth(result) => result.view(),
            Self::Card(result) => result.view(),
            Self::Sweep(result) => result.view(),
            Self::Odds(result) => result.view(),
            Self::Arena(result) => result.view(),
            Self::Handicap(result) => result.view(),
            Self::Calibration(result) => result.view(),
            Self::Population(result) => result.view(),
            Self::Traffic(result) => result.view(),
        }
    }
}

/// A result as JSON. Work that has been done is not refused for its text, unless that is vast.
pub fn json_within(result: &(impl Serialize + ?Sized), limits: &Limits) -> Result<String> {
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

/// [`Dist::histogram`], within the table's limits.
pub fn histogram(dist: &Dist, bins: usize) -> Result<Vec<Bin>> {
    dist.histogram(bins)
}

/// The chance of a kill by each round, to `last` or else as far as a view shows it.
pub fn kill_curve(time: &RoundsToKill, last: Option<u32>) -> Result<Vec<Fraction>> {
    view::kill_curve(time, last)
}

/// The chances of a joint table by two of its parts, as a view has them, in JSON.
pub fn heat_map(joint: &Joint, across: usize, up: usize) -> Result<String> {
    json_within(&view::heat_map(joint, across, up)?, joint.limits())
}

/// The note on the table of a process that may never end.
pub fn never_ending(joint: &Joint) -> Option<String> {
    view::never_ending(&joint.places)
}

/// How many rounds of an encounter a chart shows.
pub fn usual_rounds(odds: &EncounterOdds) -> u32 {
    view::usual_rounds(odds)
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

/// Settings with some keys changed, as given in JSON. Those that are left out keep their values.
pub fn changed<T: Serialize + serde::de::DeserializeOwned>(
    settings: &T,
    changes: &str,
) -> Result<T> {
    fn merge(own: &mut Item, change: Item) {
        let (Value::Table(keys), Value::Table(changes)) = (&mut own.value, &change.value) else {
            return *own = change;
        };
        for (key, change) in changes.iter().cloned() {
            match keys.iter_mut().find(|(own, _)| fold(own) == fold(&key)) {
                Some((_, own)) => merge(own, change),
                None => keys.push((key, change)),
            }
        }
    }
    let mut all = Item::parse(&json::to_string(settings)?, Format::Json)?;
    merge(&mut all, Item::parse(changes, Format::Json)?);
    all.read().map_err(|error| error.on_line(None))
}

/// Restores state under `limits`, or else under the bounds that it was saved with and the hook of `usual`.
pub fn restored<T: Saved>(saved: &str, limits: Option<&Limits>, usual: &Limits) -> Result<T> {
    match limits {
        Some(limits) => T::restore(saved, limits),
        None => T::restore(saved, &usual.without_bounds()),
    }
}
