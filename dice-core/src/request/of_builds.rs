//! The methods of builds, and of what is solved from them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::arguments::{Bounds, Lent, Rest};
use super::keys::{Keys, read_aimed};
use super::{Form, Loaded, Overrides, show};
use crate::analysis::Measure;
use crate::data::{Item, Value};
use crate::fight::RoundsToKill;
use crate::view::{self, Chart};
use crate::{
    Analysis, Attack, AttackOdds, Build, Card, Choice, Dist, Error, Feature, FeatureInfo, Fraction,
    Policy, Result, Rider, RuleOfThumb, Sweep, SweepTable, Target, Usage,
};

type ByName<T> = BTreeMap<String, T>;

pub(super) struct Functions;

methods!(Functions {
    // These give their keys back, checked and in the standard spelling.
    fn attack(_, keys: Attack) -> Keys<Attack> { Keys(keys) }
    fn rider(_, keys: Rider) -> Keys<Rider> { Keys(keys) }
    fn target(_, keys: Target) -> Keys<Target> { Keys(keys) }

    fn build(_, keys: Item) => Build { read_aimed(keys)? }
    fn build_from_file(_, path: Lent<PathBuf>) => Build { Build::from_file(path.0)? }
    fn build_from_toml(_, text: String) => Build { Build::from_toml(&text)? }
    fn build_from_json(_, text: String) => Build { Build::from_json(&text)? }
    fn preset(_, name: String) => Build { Build::preset(&name)? }
    fn presets(_) -> Vec<&str> { Build::presets().collect() }
        fn monster(_, text: String, area: Option<u32>, edition: Option<u32>) => Build {
        let with_area = |build: Build, area: u32| build.variable("area", area.to_string());
        let build = edition.map_or_else(|| Build::monster(&text), |year| Build::monster_of(&text, year));
        area.into_iter().fold(build?, with_area)
    }
    fn monsters(_, edition: u32) -> Vec<&str> { Build::monsters_of(edition)? }
    fn supply_monsters(_, edition: u32, text: String) { crate::monster::supply(edition, text)? }
    fn load(_, path: Lent<PathBuf>) => Build { Build::load(path.0)? }
    fn load_all(_, path: Lent<PathBuf>) -> Keys<Loaded> { Keys(Loaded::new(Build::load_all(path.0)?)?) }
    fn read(_, text: String) => Build { Build::read_one(&text)? }
    fn read_all(_, text: String) -> Keys<Loaded> { Keys(Loaded::new(Build::read_all(&text)?)?) }
    fn features(_) -> Vec<FeatureInfo> { Feature::library()? }
    fn build_schema(_) -> String { Build::json_schema() }

    fn sweep(_, builds: Item, held: Rest<Build>, axes: Sweep, overrides: Item, limits: Bounds)
        => SweepTable
    {
        let builds = listed(builds, held.0, &Overrides::read(overrides)?)?;
        axes.of(builds).run_with(&limits)?
    }
    fn sweep_chart(_, table: SweepTable, y: Option<String>) -> Keys<Chart> {
        let wrong = |_| Error::argument("this is `per_round`, `mean` or `kill_chance`").under("y");
        let measure = y.map(|name| name.parse::<Measure>().map_err(wrong)).transpose()?;
        Keys(view::sweep_lines(&table, measure))
    }
});

/// The builds of a list, in which a null stands for the next of `held`. Those know their lines.
fn listed(list: Item, held: Vec<Build>, overrides: &Overrides) -> Result<Vec<Build>> {
    let (Value::List(items), mut held) = (list.value, held.into_iter()) else {
        return Err(Error::argument("this is a list").under("builds"));
    };
    let build = |(place, item): (usize, Item)| {
        let own = matches!(item.value, Value::Null)
            .then(|| held.next())
            .flatten();
        let build = own.map_or_else(|| read_aimed(item), Ok);
        Ok(overrides
            .clone()
            .applied_to(build.map_err(|error| error.under(format!("builds[{place}]")))?))
    };
    items.into_iter().enumerate().map(build).collect()
}

methods!(Build {
    get keys(build) -> Keys<&Build> { Keys(build) }
    get notes(build) -> Vec<String> { build.notes()? }
        get challenge(build) -> Option<Fraction> { build.challenge() }
    get xp(build) -> Option<u32> { build.xp() }

    fn view(build, form: Form) -> String { show(build, form)? }
    fn check(build) { build.check()? }
    fn to_toml(build) -> String { build.to_toml()? }
    fn as_target(build) -> Keys<Target> { Keys(build.as_target()?) }
    fn overridden(build, overrides: Item) => Build {
        Overrides::read(overrides)?.applied_to(build.clone())
    }
    fn analyze(build, limits: Bounds) => Analysis { build.analyze_with(&limits)? }
    fn rounds_to_kill(build, limits: Bounds) => RoundsToKill { build.rounds_to_kill_with(&limits)? }
});

methods!(Analysis {
    /// The mean damage over all the rounds.
    pub get mean(analysis) -> Fraction { analysis.mean() }
    /// The mean damage of a round.
    pub get per_round(analysis) -> Fraction { analysis.per_round() }
    /// The distribution of the damage over all the rounds.
    pub get dist(analysis) => Dist { analysis.dist()?.clone() }
    /// The chance to deal the target's hit points within the rounds. It needs `hp`.
    pub get kill_chance(analysis) -> Fraction { analysis.kill_chance()? }
    /// The distribution of the number of targets that fall. It needs `hp`.
    pub get kills(analysis) => Dist { analysis.kills()?.clone() }
    /// What in the build has a meaning, though perhaps not the one that was meant.
    pub get notes(analysis) -> &[String] { analysis.notes() }
    /// Every ruling in force, the features' included.
    pub get rulings(analysis) -> &ByName<bool> { analysis.rulings() }
    /// For each of the build's attacks, the odds of the first time that it is made.
    pub get attacks(analysis) -> &[AttackOdds] { analysis.attacks()? }
    /// How often each rule fires, and how much of each counter is spent.
    pub get usage(analysis) -> &Usage { analysis.usage()? }
    /// The mean damage of each round, over the whole day. They sum to `mean`.
    pub get by_round(analysis) -> &[Fraction] { analysis.by_round()? }
    /// The mean damage of each attack, rider and feature that deals any. They sum to `mean`.
    pub get by_source(analysis) -> &ByName<Fraction> { analysis.by_source()? }
    /// The policy as a few plain rules, with the exact loss of following them.
    pub fn card(analysis) -> &Card { analysis.card()? }
    /// What is lost by using each optional feature at every chance, or only on crits.
    pub fn rules_of_thumb(analysis) -> Vec<RuleOfThumb> { analysis.rules_of_thumb()? }

    get policy(analysis) => Policy { analysis.policy()?.clone() }
    get title(analysis) -> String { analysis.title() }
    fn worth(analysis) -> ByName<Fraction> { analysis.worth()? }
    fn view(analysis, form: Form) -> String { show(analysis, form)? }
});

methods!(RoundsToKill {
    /// The mean number of rounds. There is none unless the chance of `never` is 0.
    pub get mean(time) -> Option<Fraction> { time.mean() }
    /// The chance that the target never falls.
    pub get never(time) -> Fraction { time.never() }
    /// What in the build has a meaning, though perhaps not the one that was meant.
    pub get notes(time) -> &[String] { time.notes() }
    /// Every ruling in force, the features' included.
    pub get rulings(time) -> &ByName<bool> { time.rulings() }
    /// The chance that the target has fallen by the end of this round.
    pub fn by_round(time, round: u32) -> Fraction { time.by_round(round)? }

    fn by_rounds(time, last: u32) -> Vec<Fraction> { time.by_rounds(last)? }
    fn curve(time, last: Option<u32>) -> Vec<Fraction> { view::kill_curve(time, last)? }
    get policy(time) => Policy { time.policy()? }
    fn view(time, form: Form) -> String { show(time, form)? }
});

methods!(SweepTable {
    get record(table) -> &SweepTable { table }
    fn view(table, form: Form) -> String { show(table, form)? }
});

methods!(Policy {
    /// The choices summed up for a player.
    pub get sentences(policy) -> &[String] { policy.sentences() }

    get count(policy) -> usize { policy.len() }
    fn choice(policy, index: usize) -> Option<Choice> { policy.get(index) }
    fn line(policy) -> String { policy.to_string() }
    fn view(policy, form: Form) -> String { show(policy, form)? }
});
