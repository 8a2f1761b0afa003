//! [`Sweep`]: many builds over many targets in one call.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::sweep_table::{Axis, AxisValue, Refusal, SweepRow, SweepTable};
use crate::analysis::solver::Solution;
use crate::build::Build;
use crate::data::{Version, require};
use crate::error::printable;
use crate::limits::{Limit, Meter, product};
use crate::rules::Model;
use crate::{Error, ErrorKind, Fraction, Limits, Mode, Result, parallel};

/// Builds to compare, and the values to try. Every combination is solved, on all cores.
///
/// ```
/// use dice_core::{Attack, Build, Sweep, Target};
///
/// let build = |name, to_hit, damage| Build::new(Target::new()).name(name).attack(Attack::new(to_hit, damage));
/// let table = Sweep::new([build("plain", 7, "1d8+4"), build("-5/+10", 2, "1d8+14")]).ac(10..=25).run()?;
/// assert_eq!(table.rows().len(), 32);
/// let crossing = &table.crossings()[0];
/// assert_eq!(crossing.value, Some(dice_core::AxisValue::Number(19)));
/// assert_eq!(crossing.overtakes, "plain");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    version: Version,
    builds: Vec<Build>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    save: Option<Vec<i32>>,
    ac: Option<Vec<i32>>,
    mode: Option<Vec<Mode>>,
    hp: Option<Vec<u32>>,
    rounds: Option<Vec<u32>>,
}

impl Sweep {
    /// A sweep of `builds`, each as it stands until values are given.
    pub fn new(builds: impl IntoIterator<Item = Build>) -> Self {
        Self {
            builds: builds.into_iter().collect(),
            ..Self::default()
        }
    }

    setters! {
        /// Tries each level.
        level(values: impl IntoIterator<Item = u32>) => |sweep| sweep.level = bounded(values);
        /// Tries each bonus to all the target's saves.
        save(values: impl IntoIterator<Item = i32>) => |sweep| sweep.save = bounded(values);
        /// Tries each armour class.
        ac(values: impl IntoIterator<Item = i32>) => |sweep| sweep.ac = bounded(values);
        /// Tries each mode on every attack roll.
        mode(values: impl IntoIterator<Item = Mode>) => |sweep| sweep.mode = bounded(values);
        /// Tries each number of hit points.
        hp(values: impl IntoIterator<Item = u32>) => |sweep| sweep.hp = bounded(values);
        /// Tries each number of rounds.
        rounds(values: impl IntoIterator<Item = u32>) => |sweep| sweep.rounds = bounded(values);
    }

    /// Solves every combination under the default limits.
    ///
    /// # Errors
    /// As [`run_with`](Self::run_with).
    pub fn run(&self) -> Result<SweepTable> {
        self.run_with(&Limits::default())
    }

    /// Solves every combination. The limit on work is for the whole sweep. A combination that is
    /// too large has no row, and [`SweepTable::refused`] says why.
    ///
    /// # Errors
    /// As [`Build::analyze_with`], if a build is wrong or every combination is too large.
    pub fn run_with(&self, limits: &Limits) -> Result<SweepTable> {
        require(
            !self.builds.is_empty(),
            "builds",
            "a sweep needs at least one build",
        )?;
        let axes = self.axes();
        for (axis, len) in &axes {
            require(*len > 0, axis.name(), "this axis of the sweep is empty")?;
        }
        let meter = Meter::new(limits);
        let count = self.refuse_if_too_large(&meter)?;
        let (names, points) = (self.names(), count / self.builds.len());
        let cells = share_work(count, &meter, |index, meter| {
            let build = index / points;
            self.solve(build, &names[build], index % points, meter)
                .map_err(|error| error.under(format_args!("builds[{build}]")))
        })?;
        require_some_answer(&cells)?;
        let (mut rulings, mut notes, mut refused) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (name, own) in names.iter().zip(cells.chunks(points)) {
            let mut solved = own.iter().flatten();
            if let Some(first) = solved.next() {
                rulings.insert(name.clone(), first.rulings.clone());
                let always = (first.notes.iter())
                    .filter(|note| solved.clone().all(|cell| cell.notes.contains(note)));
                notes.extend(always.map(|note| format!("{}: {note}", printable(name))));
            }
            for (point, cell) in own.iter().enumerate() {
                refused.extend(
                    cell.as_ref()
                        .err()
                        .map(|error| self.refusal(name, point, error)),
                );
            }
        }
        notes.extend(refused.iter().map(Refusal::to_string));
        let rows = cells.into_iter().map(|cell| Some(cell.ok()?.row)).collect();
        Ok(SweepTable::new(&axes, rows, refused, rulings, notes))
    }

    fn refusal(&self, name: &str, point: usize, error: &Error) -> Refusal {
        let values = self
            .places(point)
            .map(|(axis, place)| (axis.name().into(), self.value(axis, place)));
        Refusal {
            build: name.into(),
            at: values.collect(),
            reason: error.message().into(),
        }
    }

    /// The same axes, over these builds.
    #[cfg(feature = "bindings")]
    pub(crate) fn of(self, builds: Vec<Build>) -> Self {
        Self { builds, ..self }
    }

    /// The axes that are swept, with their lengths.
    fn axes(&self) -> Vec<(Axis, usize)> {
        let len = |axis| match axis {
            Axis::Level => self.level.as_ref().map(Vec::len),
            Axis::Save => self.save.as_ref().map(Vec::len),
            Axis::Ac => self.ac.as_ref().map(Vec::len),
            Axis::Hp => self.hp.as_ref().map(Vec::len),
            Axis::Rounds => self.rounds.as_ref().map(Vec::len),
            Axis::Mode => self.mode.as_ref().map(Vec::len),
        };
        Axis::VARIANTS
            .iter()
            .copied()
            .filter_map(|axis| Some((axis, len(axis)?)))
            .collect()
    }

    /// Gives the number of rows, if they and the comparisons among them fit.
    fn refuse_if_too_large(&self, meter: &Meter) -> Result<usize> {
        let builds = self.builds.len() as u64;
        let count = self
            .axes()
            .iter()
            .fold(builds, |count, &(_, len)| product([count, len as u64]));
        meter
            .limits()
            .check(Limit::States, count.max(product([count, builds]) / 100))?;
        let rounds = self.rounds.as_deref().unwrap_or(&[1]);
        let least_work = rounds
            .iter()
            .map(|&rounds| 50_000 + 2000 * u64::from(rounds));
        meter.expect(product([
            count / rounds.len() as u64,
            least_work.fold(0, u64::saturating_add),
        ]))?;
        Ok(count as usize)
    }

    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (number, build) in (1..).zip(&self.builds) {
            let mut name = build
                .name
                .clone()
                .unwrap_or_else(|| format!("build {number}"));
            while names.contains(&name) {
                name = format!("{name} ({number})");
            }
            names.push(name);
        }
        names
    }

    /// Where a point of the sweep lies along each axis.
    fn places(&self, mut point: usize) -> impl Iterator<Item = (Axis, usize)> {
        self.axes().into_iter().map(move |(axis, len)| {
            let place = point % len;
            point /= len;
            (axis, place)
        })
    }

    fn value(&self, axis: Axis, place: usize) -> AxisValue {
        fn at<T: Copy>(values: &Option<Vec<T>>, place: usize) -> T {
            values.as_ref().expect("the axis is swept")[place]
        }
        match axis {
            Axis::Level => AxisValue::Number(at(&self.level, place).into()),
            Axis::Save => AxisValue::Number(at(&self.save, place).into()),
            Axis::Ac => AxisValue::Number(at(&self.ac, place).into()),
            Axis::Hp => AxisValue::Number(at(&self.hp, place).into()),
            Axis::Rounds => AxisValue::Number(at(&self.rounds, place).into()),
            Axis::Mode => AxisValue::Mode(at(&self.mode, place)),
        }
    }

    /// A build with the values of one point of the sweep, and the mode and the save if those are among them.
    fn build_at(&self, build: usize, point: usize) -> (Build, Option<Mode>, Option<i32>) {
        let (mut build, mut mode, mut save) = (self.builds[build].clone(), None, None);
        for (axis, place) in self.places(point) {
            match axis {
                Axis::Level => build = with(build, &self.level, place, Build::level),
                Axis::Save => save = value_at(&self.save, place),
                Axis::Ac => build = with(build, &self.ac, place, Build::ac),
                Axis::Hp => build = with(build, &self.hp, place, Build::hp),
                Axis::Rounds => build = with(build, &self.rounds, place, Build::rounds),
                Axis::Mode => mode = value_at(&self.mode, place),
            }
        }
        let build = mode.into_iter().fold(build, Build::mode);
        (save.into_iter().fold(build, Build::save), mode, save)
    }

    fn solve(&self, build: usize, name: &str, point: usize, meter: &Meter) -> Result<Solved> {
        let (build, mode, save) = self.build_at(build, point);
        let model = Model::new(&build, meter)?.trimmed(meter)?;
        let solution = Solution::new(&model, meter)?;
        let mean = solution.mean(&model, meter)?;
        let kill_chance = model
            .can_be_won()
            .then(|| solution.kill_chance(&model, meter));
        let row = SweepRow {
            build: name.into(),
            level: model.level,
            save,
            ac: model.targets[0].ac,
            mode,
            hp: model.targets[0].hp,
            rounds: model.rounds / model.fights,
            objective: model.objective,
            per_round: &mean / Fraction::from(i64::from(model.rounds)),
            mean,
            kill_chance: kill_chance.transpose()?,
        };
        Ok(Solved {
            row,
            rulings: model.rulings,
            notes: model.notes,
        })
    }
}

/// Runs `count` jobs within one budget, so that a job which is too large takes nothing from the others.
///
/// Each gets an equal share of the work. Those that run out are tried again with a share of what is
/// left, for as long as that is much larger. No result depends on the number of threads.
fn share_work<T: Send>(
    count: usize,
    meter: &Meter,
    job: impl Fn(usize, &Meter) -> Result<T> + Sync,
) -> Result<Vec<Result<T>>> {
    let (mut results, mut waiting, mut last_share) = (Vec::new(), Vec::from_iter(0..count), 0);
    let finished = AtomicU64::new(0);
    while !waiting.is_empty() {
        let share =
            meter.limits().get(Limit::Work).saturating_sub(meter.done()) / waiting.len() as u64;
        if !results.is_empty() && share / 2 <= last_share {
            break;
        }
        let limits = meter.limits().clone().with(Limit::Work, share);
        let tried = parallel::map(waiting.len(), meter, |place| {
            let part = meter.part(&limits);
            let result = job(waiting[place], &part);
            let finished = 1 + finished.fetch_add(1, Relaxed);
            meter.foresee(product([meter.done() / finished, count as u64]));
            match result {
                Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
                result => Ok((result.is_err() && part.has_run_out(), result)),
            }
        })?;
        for (index, (ran_out, result)) in std::mem::take(&mut waiting).into_iter().zip(tried) {
            waiting.extend(ran_out.then_some(index));
            match results.get_mut(index) {
                Some(earlier) => *earlier = result,
                None => results.push(result),
            }
        }
        last_share = share;
    }
    Ok(results)
}

/// Fails if a build is wrong, or if nothing was solved.
fn require_some_answer(cells: &[Result<Solved>]) -> Result<()> {
    let mut errors = cells.iter().filter_map(|cell| cell.as_ref().err());
    let is_all_refused = cells.iter().all(Result::is_err);
    match errors.find(|error| is_all_refused || error.kind() != ErrorKind::Limit) {
        Some(error) => Err(error.clone()),
        None => Ok(()),
    }
}

/// One build at one point.
struct Solved {
    row: SweepRow,
    rulings: BTreeMap<String, bool>,
    notes: Vec<String>,
}

/// The values, but no more than it takes to pass any sensible limit: the range may be endless.
fn bounded<T>(values: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(values.into_iter().take(1 << 26).collect())
}

fn value_at<T: Copy>(axis: &Option<Vec<T>>, place: usize) -> Option<T> {
    axis.as_ref().map(|values| values[place])
}

fn with<T: Copy>(
    build: Build,
    axis: &Option<Vec<T>>,
    place: usize,
    set: fn(Build, T) -> Build,
) -> Build {
    value_at(axis, place).into_iter().fold(build, set)
}
