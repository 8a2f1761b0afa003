//! The one way to save state and to restore it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::data::{Format, Item, Value, fold};
use crate::limits::{Limit, Meter};
use crate::pools::Joint;
use crate::{Dist, Expr, Limits, Result, Roll, Roller, Tally, json};

/// State that can be kept as JSON, which every later release restores.
///
/// ```
/// use dice_core::{ErrorKind, Limits, Roll, Roller, Saved};
/// use std::ops::ControlFlow;
///
/// let saved = Roller::seeded(1).roll("1000d100")?.save()?;
/// let impatient = Limits::default().with_progress(|_| ControlFlow::Break(()));
/// let roll = Roll::restore(&saved, &impatient)?;
/// assert_eq!(roll.luck().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), dice_core::Error>(())
/// ```
pub trait Saved: Serialize + DeserializeOwned + sealed::State {
    /// The state as JSON on one line.
    ///
    /// # Errors
    /// If the text would pass the limits that the state was made under.
    fn save(&self) -> Result<String> {
        let limits = self.limits_for_saving()?;
        json::to_string_within(self, &Meter::new(&limits))
    }

    /// The inverse of [`save`](Self::save). Each bound is the stricter of the one that was saved and
    /// the one in `limits`, and the progress hook is that of `limits`.
    ///
    /// # Errors
    /// If the text is damaged, from a later release, or too large for `limits`. The error names the key.
    fn restore(saved: &str, limits: &Limits) -> Result<Self> {
        limits.check(Limit::Memory, saved.len() as u64)?;
        let mut tree = Item::parse(saved, Format::Json)?;
        tighten_limits(&mut tree, limits)?;
        let mut state: Self = tree.read()?;
        state.adopt_hook(limits);
        Ok(state)
    }
}

/// Reading replays rolls and checks expressions, so their bounds are changed before it.
fn tighten_limits(item: &mut Item, given: &Limits) -> Result<()> {
    match &mut item.value {
        Value::List(items) => items
            .iter_mut()
            .try_for_each(|item| tighten_limits(item, given)),
        Value::Table(entries) => entries.iter_mut().try_for_each(|(key, item)| {
            match (fold(key) == "limits").then(|| item.read::<Limits>()) {
                Some(Ok(own)) => {
                    *item = Item::parse(&json::to_string(&own.within(given))?, Format::Json)?
                }
                _ => tighten_limits(item, given)?,
            }
            Ok(())
        }),
        _ => Ok(()),
    }
}

mod sealed {
    use crate::{Limits, Result};

    pub trait State {
        /// Fails at once if the text is sure to pass them.
        fn limits_for_saving(&self) -> Result<Limits> {
            Ok(Limits::default())
        }

        fn adopt_hook(&mut self, _watcher: &Limits) {}
    }
}

impl Saved for Dist {}
impl sealed::State for Dist {
    fn limits_for_saving(&self) -> Result<Limits> {
        self.check_saving().map(|()| self.limits().clone())
    }

    fn adopt_hook(&mut self, watcher: &Limits) {
        *self = self.with_limits(&self.limits().watched_by(watcher));
    }
}

impl Saved for crate::pools::Words {}
impl sealed::State for crate::pools::Words {
    fn limits_for_saving(&self) -> Result<Limits> {
        self.places.limits_for_saving()
    }

    fn adopt_hook(&mut self, watcher: &Limits) {
        self.places.adopt_hook(watcher);
    }
}

impl Saved for Joint {}
impl sealed::State for Joint {
    fn limits_for_saving(&self) -> Result<Limits> {
        self.places.limits_for_saving()
    }

    fn adopt_hook(&mut self, watcher: &Limits) {
        self.places.adopt_hook(watcher);
    }
}

#[cfg(feature = "anydice")]
impl Saved for crate::anydice::AnyDiceResult {}
#[cfg(feature = "anydice")]
impl sealed::State for crate::anydice::AnyDiceResult {
    fn adopt_hook(&mut self, watcher: &Limits) {
        for dist in self
            .outputs
            .iter_mut()
            .filter_map(|output| output.dist.as_mut())
        {
            dist.adopt_hook(watcher);
        }
    }
}

impl Saved for Expr {}
impl sealed::State for Expr {
    fn adopt_hook(&mut self, watcher: &Limits) {
        self.watch(watcher);
    }
}

impl Saved for Roll {}
impl sealed::State for Roll {
    fn limits_for_saving(&self) -> Result<Limits> {
        Ok(Limits::default().watched_by(self.expr().limits()))
    }

    fn adopt_hook(&mut self, watcher: &Limits) {
        self.watch(watcher);
    }
}

impl Saved for crate::Message {}
impl sealed::State for crate::Message {
    fn adopt_hook(&mut self, watcher: &Limits) {
        self.watch(watcher);
    }
}

impl Saved for Roller {}
impl sealed::State for Roller {
    fn adopt_hook(&mut self, watcher: &Limits) {
        *self = self.clone().with_limits(&self.limits().watched_by(watcher));
    }
}

impl Saved for Tally {}
impl sealed::State for Tally {
    fn adopt_hook(&mut self, watcher: &Limits) {
        self.watch(watcher);
    }
}

#[cfg(feature = "world")]
impl Saved for crate::world::World {}
#[cfg(feature = "world")]
impl sealed::State for crate::world::World {}

#[cfg(feature = "director")]
impl Saved for crate::director::Director {}
#[cfg(feature = "director")]
impl sealed::State for crate::director::Director {}

#[cfg(feature = "ladder")]
impl Saved for crate::ladder::Ladder {}
#[cfg(feature = "ladder")]
impl sealed::State for crate::ladder::Ladder {}
