//! From a build to a [`Model`]: checks every key, and makes rules of riders, features and costs.

mod actions;
mod attacks;
mod calendar;
mod conditions;
mod creature;
mod effects;
mod features;
mod guards;
mod innate;
mod lowering;
mod names;
mod notes;
mod rules;
mod scope;
mod slots;
mod target;
mod targets;
mod upkeep;

use std::collections::BTreeSet;

pub(crate) use self::creature::SharedLists;
use self::lowering::{LONGEST_LIST, Lowering, each};
#[cfg(feature = "monsters")]
pub(crate) use self::names::LEGENDARY_ACTIONS;
use self::scope::Scope;
pub(crate) use self::target::Stats;
use crate::Target;
use crate::build::{Build, LEVELS, Leveled};
use crate::data::{fold, require};
use crate::error::printable;
use crate::limits::Meter;
use crate::rules::{Model, Setting};
use crate::{Limits, Result};

const RULINGS: [(&str, bool); 4] = [
    ("nat1_misses", true),
    ("nat20_hits", true),
    ("crit_range_hits", true),
    ("crit_doubles_flat", false),
];

impl Model {
    pub fn new(build: &Build, meter: &Meter) -> Result<Self> {
        let build = &*build.plain(false)?;
        let level = build.level.unwrap_or(*LEVELS.start());
        Self::at_level(build, level, None, meter).map_err(|error| build.source.place(error))
    }

    /// A plain build as a creature of an encounter. Its places are in `lists`, which it adds to.
    pub fn of_creature(build: &Build, lists: &mut SharedLists, meter: &Meter) -> Result<Self> {
        let level = build.level.unwrap_or(*LEVELS.start());
        let model = Self::at_level(build, level, Some(std::mem::take(lists)), meter);
        let mut model = model.map_err(|error| build.source.place(error))?;
        *lists = SharedLists::taken_from(&mut model);
        Ok(model)
    }

    /// The model at the build's level, or else at the first that will do. Whatever is left out
    /// there must be right at one of its own levels.
    pub fn at_each_stage(build: &Build) -> Result<Self> {
        let build = &*build.plain(false)?;
        let limits = Limits::default();
        let meter = Meter::new(&limits);
        let first_sound = |levels: std::ops::RangeInclusive<u32>| {
            let mut tries = levels.map(|level| Self::at_level(build, level, None, &meter));
            let first = tries.next()?;
            let may_pass = first
                .as_ref()
                .is_err_and(|error| error.kind() == crate::ErrorKind::Data);
            Some(
                tries
                    .take_while(|_| may_pass)
                    .find(Result::is_ok)
                    .unwrap_or(first),
            )
        };
        let own = build.level.map_or(LEVELS, |level| level..=level);
        let model = first_sound(own).expect("there is a level")?;
        let stages: BTreeSet<_> = (build.attacks.iter().map(Leveled::levels))
            .chain(build.riders.iter().map(Leveled::levels))
            .chain(build.rules.iter().map(Leveled::levels))
            .chain(build.features.iter().map(Leveled::levels))
            .filter(|levels| model.level.is_some_and(|level| !levels.contains(&level)))
            .map(|levels| levels.into_inner())
            .collect();
        for (first, last) in stages {
            first_sound(first..=last).transpose()?;
        }
        Ok(model)
    }

    fn at_level(
        build: &Build,
        level: u32,
        lists: Option<SharedLists>,
        meter: &Meter,
    ) -> Result<Self> {
        check_sizes(build)?;
        require(
            build.edition.is_none() || build.year().is_some(),
            "edition",
            "this is 2014 or 2024",
        )?;
        let scope = Scope::new(build, level, meter)?;
        let (in_encounter, lists) = (lists.is_some(), lists.unwrap_or_default());
        let (setting, mut targets) = match in_encounter {
            true => (
                Setting::Lone,
                vec![Stats::new(&Target::new().ac(0), "target", &scope)?],
            ),
            false => target::of_build(build, &scope)?,
        };
        build
            .defences
            .as_ref()
            .map(|own| Stats::new(own, "defences", &scope))
            .transpose()?;
        let (rounds, (fights, short_rests)) = match in_encounter {
            true => (u32::MAX, (1, 0)),
            false => (
                scope.number("rounds", &build.rounds)?,
                calendar::day(build, &scope)?,
            ),
        };
        require(rounds > 0, "rounds", "there must be at least 1 round")?;
        let mut remarks: Vec<_> = build
            .left_out
            .iter()
            .map(|what| format!("left_out: {}", printable(what)))
            .collect();
        let listed = build
            .targets
            .iter()
            .chain([&build.target])
            .filter(|_| !in_encounter);
        remarks.extend(listed.flat_map(|target| &target.left_out).map(|what| {
            format!(
                "target.left_out: {} counts only in an encounter",
                printable(what)
            )
        }));
        for foe in targets
            .iter_mut()
            .map(|target| &mut target.foe)
            .filter(|_| fights > 1)
        {
            if foe.hp.take().is_some() {
                remarks.push(format!(
                    "{}.hp: over a day of fights, hit points play no part",
                    foe.key
                ));
            }
        }
        let model = Self {
            name: build.name.clone(),
            level: None,
            rounds: rounds.saturating_mul(fights),
            fights,
            short_rests,
            setting,
            targets: targets.iter().map(|target| target.foe.clone()).collect(),
            hp_counter: None,
            objective: build.objective,
            hp: targets[0].foe.hp.filter(|_| setting == Setting::Lone),
            attacks: Vec::new(),
            counters: Vec::new(),
            rules: Vec::new(),
            rulings: RULINGS
                .iter()
                .map(|&(name, holds)| (name.into(), holds))
                .collect(),
            defences: targets
                .iter()
                .map(|target| target.defences.clone())
                .collect(),
            shared: Vec::new(),
            challenges: Vec::new(),
            damage_list: lists.damage_list,
            bonuses: lists.bonuses,
            persistent: Vec::new(),
            tags: lists.tags,
            notes: Vec::new(),
        };
        Lowering {
            build,
            scope,
            targets,
            in_encounter,
            first_damage: model.damage_list.damages.len(),
            is_innate: false,
            dormant: BTreeSet::new(),
            is_target_helpless: false,
            for_encounters: BTreeSet::new(),
            kept_counters: BTreeSet::new(),
            actions: Vec::new(),
            written_counters: Vec::new(),
            after_all: Vec::new(),
            remarks,
            model,
        }
        .run()
    }
}

fn check_sizes(build: &Build) -> Result<()> {
    for (key, len) in [
        ("attacks", build.attacks.len()),
        ("variables", build.variables.len()),
        ("riders", build.riders.len()),
        ("features", build.features.len()),
        ("counters", build.counters.len()),
        ("rules", build.rules.len()),
    ] {
        require(
            len <= LONGEST_LIST,
            key,
            format_args!("there can be at most {LONGEST_LIST} of these"),
        )?;
    }
    Ok(())
}

impl Lowering<'_> {
    /// As [`each`], for the items that are there at this level.
    fn each_present<T: Leveled>(
        &mut self,
        list: &str,
        items: &[T],
        mut lower: impl FnMut(&mut Self, usize, &T, &str) -> Result<()>,
    ) -> Result<()> {
        each(list, items, |index, item, key| {
            match self.scope.has(item)? {
                true => lower(self, index, item, key),
                false => Ok(()),
            }
        })
    }

    /// Takes down the names in what is left out at this level.
    fn note_dormant(&mut self) {
        let (build, level) = (self.build, self.scope.level);
        let is_out = |item: &dyn Leveled| !item.levels().contains(&level);
        let mut names = Vec::<&String>::new();
        for attack in build.attacks.iter().filter(|item| is_out(*item)) {
            names.extend(attack.name.iter().chain(attack.tags.iter()));
            self.dormant.insert(String::new());
        }
        for rider in build.riders.iter().filter(|item| is_out(*item)) {
            names.extend(rider.name.iter().chain(&rider.group));
            self.dormant.insert(String::new());
        }
        for rule in build.rules.iter().filter(|item| is_out(*item)) {
            names.extend([&rule.name].into_iter().chain(&rule.group));
        }
        let parts = names
            .into_iter()
            .flat_map(|name| name.split([',', ':']).chain([&**name]));
        self.dormant.extend(parts.map(fold));
    }

    fn run(mut self) -> Result<Model> {
        let build = self.build;
        self.note_dormant();
        let features = self.define_features()?;
        self.rulings()?;
        self.count_targets(&features);
        self.hit_point_counters();
        self.own_counters()?;
        self.slot_counters()?;
        self.feature_counters(&features)?;
        self.counter_rules()?;
        if build.is_pathfinder() {
            self.pathfinder_conditions();
        }
        self.each_present("attacks", &build.attacks, |this, index, attack, key| {
            this.attack(&format!("attack {}", index + 1), attack, None, key)
        })?;
        self.each_feature(&features, Self::feature_attacks)?;
        self.take_attack_action()?;
        self.each_feature(&features, Self::feature_rules)?;
        self.each_present("rules", &build.rules, |this, _, rule, key| {
            this.own_rule(rule, key)
        })?;
        self.each_present("riders", &build.riders, |this, index, rider, key| {
            this.rider(index, rider, key)
        })?;
        self.actions()?;
        self.each_feature(&features, Self::recast)?;
        self.charge_for_bonus_attacks()?;
        self.accept_restricted_actions();
        self.persistent_damage()?;
        self.legendary_resistance()?;
        self.model.rules.append(&mut self.after_all);
        self.bar_own_rules();
        if self.in_encounter {
            self.finish_creature();
        } else {
            self.settle_conditions();
            self.copy_rules_for_targets();
            self.concentration()?;
        }
        self.model.level =
            (build.level.is_some() || self.scope.depends_on_level()).then_some(self.scope.level);
        self.model.notes = notes::write(&self, &features);
        each("riders", &build.riders, |_, rider, key| {
            self.model.fix(|rule| rule.key == key, rider.policy);
            Ok(())
        })?;
        for (name, &policy) in &build.policies {
            self.policy(name, policy, &features)
                .map_err(|error| error.under(name).under("policies"))?;
        }

        self.keep_time();
        self.model.sort_rules();
        Ok(self.model)
    }
}

impl Build {
    /// The build's `defences` at its level, for another build to attack. Rules of its own, such
    /// as a reaction, play a part only in an [`Encounter`](crate::fight::Encounter).
    ///
    /// ```
    /// use dice_core::{Attack, Build, Target};
    ///
    /// let guard = Build::new(Target::new()).defences(Target::new().ac(16).hp(11));
    /// let rogue = Build::new(guard.as_target()?).attack(Attack::new(7, "1d6+4"));
    /// assert_eq!(rogue.analyze()?.mean().to_string(), "187/40");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has none, or a formula in them is wrong.
    pub fn as_target(&self) -> Result<Target> {
        target::as_target(&*self.plain(true)?)
    }

    /// Checks the build without solving it. The AC and hit points may still be missing, and
    /// so may the level: it must then be right at some level.
    ///
    /// # Errors
    /// Names the first key that is wrong.
    pub fn check(&self) -> Result<()> {
        Model::at_each_stage(self).map(drop)
    }

    /// Remarks on what was written that has a meaning, though perhaps not the one intended, or
    /// that changes nothing. Each starts with its key. An ordinary build has none.
    ///
    /// ```
    /// use dice_core::{Attack, Build, Target};
    ///
    /// let build = Build::new(Target::new()).attack(Attack::new("+7/+2", "1d8"));
    /// assert!(build.notes()?[0].contains("is read as a division"));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn notes(&self) -> Result<Vec<String>> {
        Model::at_each_stage(self).map(|model| model.notes)
    }
}
