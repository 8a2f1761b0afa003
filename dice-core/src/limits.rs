//! How large a job may be, and the meter that holds a job to it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, ErrorKind, Result};

/// A 32-bit machine has 4 GB for a step, its inputs and its result, and none may pass 2 GB.
const USUAL_MEMORY: u64 = if IS_32_BIT {
    1_000_000_000
} else {
    2_000_000_000
};
const IS_32_BIT: bool = usize::BITS < 64;

/// One of the bounds in [`Limits`].
///
/// ```
/// use dice_core::{Limit, Limits};
///
/// assert_eq!(Limits::untrusted().get("dice".parse::<Limit>()?), 1000);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes of notation.
    Text,
    /// Depth of brackets and signs. Values above 128 count as 128, to keep the stack safe.
    Nesting,
    /// Dice in one expression, before rerolls and explosions.
    Dice,
    /// Sides of one die.
    Sides,
    /// Faces drawn in one roll, rerolls and explosions included.
    Draws,
    /// Bytes of tables that one step of a job may hold. On a 32-bit machine it is at most 1 GB.
    Memory,
    /// States that a solver may visit.
    States,
    /// Counted work; a unit takes about a nanosecond.
    Work,
    /// Threads that one job may use; 0 means one for each core.
    Threads,
}

impl Limit {
    /// Every limit.
    pub const ALL: &[Self] = &[
        Self::Text,
        Self::Nesting,
        Self::Dice,
        Self::Sides,
        Self::Draws,
        Self::Memory,
        Self::States,
        Self::Work,
        Self::Threads,
    ];

    /// The limit's name in lower case, as Python and C spell it.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// The name, the default, the untrusted preset and what is counted.
    const fn row(self) -> (&'static str, u64, u64, &'static str) {
        match self {
            Self::Text => ("text", 10_000, 500, "bytes of text"),
            Self::Nesting => ("nesting", 64, 16, "levels of nesting"),
            Self::Dice => ("dice", 1_000_000, 1_000, "dice"),
            Self::Sides => ("sides", 1_000_000_000, 1_000, "sides on a die"),
            Self::Draws => ("draws", 4_000_000, 10_000, "draws"),
            Self::Memory => ("memory", USUAL_MEMORY, 8_000_000, "bytes of memory"),
            Self::States => ("states", 500_000, 5_000, "states"),
            Self::Work => ("work", 60_000_000_000, 150_000_000, "units of work"),
            Self::Threads => ("threads", 0, 1, "threads"),
        }
    }
}

impl std::str::FromStr for Limit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::data::choose("limit", name, Self::ALL, Self::name)
    }
}

type Hook = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// Bounds on the size of a job, and a hook to watch or cancel it.
///
/// Work is counted, never timed, so the same job gets the same answer on every machine.
///
/// ```
/// use dice_core::{Dialect, ErrorKind, Expr, Limit, Limits};
///
/// let limits = Limits::untrusted().with(Limit::Dice, 10);
/// let refused = Expr::parse_with("11d6", Dialect::Default, &limits).unwrap_err();
/// assert_eq!(refused.kind(), ErrorKind::Limit);
/// ```
#[derive(Clone)]
pub struct Limits {
    bounds: [u64; Limit::ALL.len()],
    hook: Option<Arc<Hook>>,
}

impl Default for Limits {
    /// About 2 GB and a minute of work.
    fn default() -> Self {
        Self {
            bounds: std::array::from_fn(|i| Limit::ALL[i].row().1),
            hook: None,
        }
    }
}

impl Limits {
    /// The preset for text from strangers: a fraction of a second and a few megabytes.
    pub fn untrusted() -> Self {
        Self {
            bounds: std::array::from_fn(|i| Limit::ALL[i].row().2),
            hook: None,
        }
    }

    /// These limits with one bound changed.
    #[must_use]
    pub fn with(mut self, limit: Limit, value: u64) -> Self {
        self.bounds[limit as usize] = match limit {
            Limit::Nesting => value.min(128),
            Limit::Memory if IS_32_BIT => value.min(USUAL_MEMORY),
            _ => value,
        };
        self
    }

    /// The value of one bound.
    pub fn get(&self, limit: Limit) -> u64 {
        self.bounds[limit as usize]
    }

    /// Calls `hook` some dozens of times a second during long work, always on the thread that
    /// started the job. [`ControlFlow::Break`] stops the job with [`ErrorKind::Cancelled`].
    ///
    /// ```
    /// use dice_core::{Dialect, ErrorKind, Expr, Limits};
    /// use std::ops::ControlFlow;
    ///
    /// let limits = Limits::default().with_progress(|_| ControlFlow::Break(()));
    /// let expr = Expr::parse_with("1000d100", Dialect::Default, &limits)?;
    /// assert_eq!(expr.dist().unwrap_err().kind(), ErrorKind::Cancelled);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_progress(
        mut self,
        hook: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.hook = Some(Arc::new(hook));
        self
    }

    /// No bounds at all, for restoring state with those that it was saved under.
    #[cfg(feature = "bindings")]
    pub(crate) fn without_bounds(&self) -> Self {
        let lift = |limits: Self, &limit: &Limit| limits.with(limit, u64::MAX);
        Limit::ALL.iter().fold(self.clone(), lift)
    }

    /// These bounds, with the hook of `watcher`.
    #[cfg(feature = "formats")]
    pub(crate) fn watched_by(&self, watcher: &Self) -> Self {
        Self {
            bounds: self.bounds,
            hook: watcher.hook.clone(),
        }
    }

    /// The stricter of each bound here and in `other`.
    #[cfg(feature = "formats")]
    pub(crate) fn within(&self, other: &Self) -> Self {
        self.lowered(other, Limit::ALL.iter().copied())
            .unwrap_or_else(|| self.clone())
    }

    /// As [`within`](Self::within), for the bounds that were set in `other`. `None` if none is stricter.
    pub(crate) fn within_those_set(&self, other: &Self) -> Option<Self> {
        let all = Limit::ALL.iter().copied();
        self.lowered(
            other,
            all.filter(|&limit| other.get(limit) != limit.row().1),
        )
    }

    fn lowered(&self, other: &Self, which: impl Iterator<Item = Limit>) -> Option<Self> {
        let room = |limits: &Self, limit| match (limit, limits.get(limit)) {
            (Limit::Threads, 0) => u64::MAX,
            (_, bound) => bound,
        };
        let mut lowered = None;
        for limit in which.filter(|&limit| room(other, limit) < room(self, limit)) {
            lowered.get_or_insert_with(|| self.clone()).bounds[limit as usize] = other.get(limit);
        }
        lowered
    }

    #[inline]
    pub(crate) fn check(&self, limit: Limit, needed: u64) -> Result<()> {
        if needed <= self.get(limit) {
            Ok(())
        } else {
            Err(self.exceeded(limit, needed))
        }
    }

    #[cold]
    fn exceeded(&self, limit: Limit, needed: u64) -> Error {
        let (name, _, _, unit) = limit.row();
        let bound = self.get(limit);
        Error::new(
            ErrorKind::Limit,
            format!("too large: this needs {needed} or more {unit}, and the limit is {bound}"),
        )
        .with_hint(format!(
            "make it smaller, or pass Limits with a higher `{name}`"
        ))
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Limits");
        for &limit in Limit::ALL {
            fields.field(limit.name(), &self.get(limit));
        }
        fields.finish_non_exhaustive()
    }
}

/// The bounds that differ from the defaults, by name. The hook is not saved.
impl Serialize for Limits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let changed = Limit::ALL
            .iter()
            .filter(|&&limit| self.get(limit) != limit.row().1);
        serializer.collect_map(
            changed
                .map(|&limit| (limit.name(), self.get(limit)))
                .collect::<Vec<_>>(),
        )
    }
}

impl<'de> Deserialize<'de> for Limits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::<String, u64>::deserialize(deserializer)?
            .into_iter()
            .try_fold(Self::default(), |limits, (name, value)| {
                Ok(limits.with(name.parse().map_err(de::Error::custom)?, value))
            })
    }
}

/// How far a job has come; see [`Limits::with_progress`].
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    done: u64,
    expected: u64,
}

impl Progress {
    /// Units of work done so far.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// The present estimate of the whole job. It may grow, and is never below [`done`](Self::done).
    pub fn expected(&self) -> u64 {
        self.expected
    }
}

/// The product of `factors`, saturating: estimates of absurd jobs must not wrap.
pub(crate) fn product<const N: usize>(factors: [u64; N]) -> u64 {
    factors.into_iter().fold(1, u64::saturating_mul)
}

/// Counts the work of one job. Its threads share it.
pub(crate) struct Meter<'a> {
    limits: &'a Limits,
    done: AtomicU64,
    expected: AtomicU64,
    next_report: AtomicU64,
    cancelled: AtomicBool,
    owner: Option<ThreadId>,
    /// The job that this is a part of, which hears of its work and can cancel it.
    whole: Option<&'a Meter<'a>>,
}

impl<'a> Meter<'a> {
    const REPORT_EVERY: u64 = 1 << 24;

    pub fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            done: AtomicU64::new(0),
            expected: AtomicU64::new(0),
            next_report: AtomicU64::new(Self::REPORT_EVERY),
            cancelled: AtomicBool::new(false),
            owner: limits.hook.as_ref().map(|_| thread::current().id()),
            whole: None,
        }
    }

    /// A meter for a part of this job that has a share of the work, which `limits` gives.
    pub fn part(&'a self, limits: &'a Limits) -> Self {
        Self {
            owner: None,
            whole: Some(self),
            ..Self::new(limits)
        }
    }

    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// Whether the job has done or announced more work than it may.
    pub fn has_run_out(&self) -> bool {
        self.done().max(self.expected.load(Relaxed)) > self.limits.get(Limit::Work)
    }

    /// Refuses at once if `work` more would pass the limit.
    pub fn expect(&self, work: u64) -> Result<()> {
        let total = self.done().saturating_add(work);
        self.expected.fetch_max(total, Relaxed);
        self.limits.check(Limit::Work, total)
    }

    /// Tells the progress hook of a rough guess at the whole job, which is no ground for refusing it.
    pub fn foresee(&self, total: u64) {
        self.expected.store(total, Relaxed);
    }

    /// Refuses if a step that holds `bytes` would pass the limit.
    pub fn check_memory(&self, bytes: u64) -> Result<()> {
        self.limits.check(Limit::Memory, bytes)
    }

    /// Counts `work` that is about to be done, and lets the hook speak now and then.
    pub fn spend(&self, work: u64) -> Result<()> {
        let done = self
            .done
            .fetch_add(work.min(1 << 60), Relaxed)
            .saturating_add(work);
        self.limits.check(Limit::Work, done)?;
        match self.whole {
            Some(whole) => whole.report_if_due(whole.done.fetch_add(work, Relaxed) + work),
            None => self.report_if_due(done),
        }
    }

    fn report_if_due(&self, done: u64) -> Result<()> {
        if done >= self.next_report.load(Relaxed) {
            self.report()
        } else {
            Ok(())
        }
    }

    /// Runs the hook if this is the job's own thread; any thread learns of a cancellation.
    pub fn report(&self) -> Result<()> {
        if let Some(whole) = self.whole {
            return whole.report();
        }
        if let Some(hook) = &self.limits.hook
            && self.owner == Some(thread::current().id())
            && !self.cancelled.load(Relaxed)
        {
            let done = self.done();
            if hook(Progress {
                done,
                expected: self.expected.load(Relaxed).max(done),
            })
            .is_break()
            {
                self.cancelled.store(true, Relaxed);
            } else {
                self.next_report
                    .store(done.saturating_add(Self::REPORT_EVERY), Relaxed);
            }
        }
        if self.cancelled.load(Relaxed) {
            self.next_report.store(0, Relaxed);
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        Ok(())
    }
}
