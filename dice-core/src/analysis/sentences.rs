//! A policy in words. For each rule at each place in the turn, find a short condition that is true
//! of exactly the choices that use it.

use std::cell::Cell;
use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::choice::{Choice, die_in_words};
use super::conditions::{Case, Fact, Finder};
use super::moments::{Moment, Moments};
use crate::analysis::solver::Pick;
use crate::rules::Window;

/// What a sentence is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    Rule(&'a str),
    /// Rerolling a die that shows this face, and has this greatest one.
    Die((i64, i64)),
}

/// One subject at one place in the turn.
#[derive(Default)]
struct Topic<'a> {
    /// Each moment at which it is on offer, and whether it is used.
    cases: Vec<Case<'a>>,
    /// Each moment at which it is passed up, and whether using it is worth exactly as much.
    passed: Vec<Case<'a>>,
}

type Topics<'a> = IndexMap<(String, Subject<'a>), Topic<'a>, FxBuildHasher>;

fn place(choice: &Choice) -> String {
    match (&choice.attack, &choice.granted_by, choice.window) {
        (Some(attack), Some(rule), _) if attack == rule => attack.clone(),
        (Some(_), Some(rule), _) => format!("attack from {rule}"),
        (Some(_), None, _) => format!("attack {}", choice.attack_number.unwrap_or_default()),
        (None, _, Window::TurnStart) => "start of the turn".into(),
        (None, _, Window::TurnEnd) => "end of the turn".into(),
        (None, _, Window::OffTurn) => "on the target's turn".into(),
        (None, ..) => "action".into(),
    }
}

/// The subjects of a site, each with the edges that have it.
fn subjects(moments: &Moments, site: u32) -> IndexMap<Subject<'_>, Vec<usize>, FxBuildHasher> {
    let mut subjects = IndexMap::<_, Vec<_>, _>::default();
    for (edge, pick) in moments.picks(site).iter().enumerate() {
        let own: Vec<_> = match pick {
            Pick::Rules(rules) => rules
                .iter()
                .map(|&rule| Subject::Rule(&moments.model.rules[rule].name))
                .collect(),
            Pick::Dice(dice) => dice.iter().copied().map(Subject::Die).collect(),
        };
        own.into_iter()
            .for_each(|subject| subjects.entry(subject).or_default().push(edge));
    }
    subjects
}

fn topics(moments: &Moments) -> Topics<'_> {
    let mut topics = Topics::default();
    // By site, the number of each of its topics, with that subject's edges.
    let mut of_sites: Vec<Option<Vec<_>>> = vec![None; moments.sites.len()];
    let ties = moments.strategy.ties();
    // Once the target is down, holding everything goes without saying.
    let matters = |moment: &&Moment| !moments.has_hp || moment.hp > 0 || moments.best(moment) > 0;
    for moment in moments.all.iter().filter(matters) {
        let own = of_sites[moment.site as usize].get_or_insert_with(|| {
            let numbered = |(subject, edges)| {
                let entry = topics.entry((place(moments.known(moment)), subject));
                let number = entry.index();
                entry.or_default();
                (number, edges)
            };
            subjects(moments, moment.site)
                .into_iter()
                .map(numbered)
                .collect()
        });
        let best = moments.best(moment);
        for (number, edges) in &*own {
            let is_used = edges.contains(&best);
            if is_used || edges.iter().any(|&edge| moments.is_open(moment, edge)) {
                let topic = &mut topics[*number];
                topic.cases.push((moment, is_used));
                if !is_used {
                    topic.passed.push((
                        moment,
                        edges
                            .iter()
                            .any(|&edge| ties.includes(moment.verdict, edge)),
                    ));
                }
            }
        }
    }
    topics.retain(|_, topic| !topic.cases.is_empty());
    // An early attack may first offer a choice in a late round.
    topics.sort_by_cached_key(|_, topic| match moments.known(topic.cases[0].0) {
        Choice {
            window: Window::TurnStart,
            ..
        } => 0,
        Choice {
            attack_number: Some(number),
            granted_by: None,
            ..
        } => *number,
        _ => u64::MAX,
    });
    topics
}

struct Writer<'a> {
    moments: &'a Moments,
    finder: Finder<'a>,
    is_rough: Cell<bool>,
}

impl Writer<'_> {
    fn advice(&self, name: &str, only: &str, cases: &[Case]) -> String {
        if !cases.iter().any(|case| case.1) {
            return format!("hold {name}");
        }
        match self.finder.condition(cases) {
            Some(condition) if condition.is_empty() => format!("use {name} whenever you can"),
            Some(condition) => format!("use {name} {only}{condition}"),
            None => self.rough_advice(name, cases),
        }
    }

    /// For when no short condition is exact.
    fn rough_advice(&self, name: &str, cases: &[Case]) -> String {
        self.is_rough.set(true);
        let always = |(_, cases): &(i64, Vec<Case>)| cases.iter().all(|case| case.1);
        let by_outcome = self
            .finder
            .by_value(cases, Fact::Outcome)
            .into_iter()
            .flatten();
        let sure: BTreeSet<_> = by_outcome.filter(always).map(|(value, _)| value).collect();
        let (mut used, mut all) = (0.0, 0.0);
        for &(moment, is_used) in cases {
            if !Fact::Outcome
                .of(self.moments, moment)
                .is_some_and(|outcome| sure.contains(&outcome))
            {
                let chance = self.moments.rough_chance(moment).unwrap_or(0.0);
                all += chance;
                used += if is_used { chance } else { 0.0 };
            }
        }
        let share = match all > 0.0 {
            true => format!("about {:.0}%", (100.0 * used / all).clamp(1.0, 99.0)),
            false => "some".into(),
        };
        match Fact::Outcome
            .phrase(&sure, &sure)
            .filter(|_| !sure.is_empty())
        {
            Some(condition) => format!(
                "use {name} {condition}, and at {share} of the other chances (see the table)"
            ),
            None => format!("use {name} at {share} of the chances (see the table)"),
        }
    }

    /// The advice on a rule, and where passing it up is worth exactly as much as using it.
    fn advice_with_ties(&self, name: &str, Topic { cases, passed }: &Topic) -> String {
        if passed.iter().all(|case| !case.1) {
            return self.advice(name, "only ", cases);
        }
        let advice = self.advice(name, "", cases);
        match self.finder.condition(passed) {
            Some(condition) if condition.is_empty() && passed.len() == cases.len() => {
                format!("{name} is a tie: using it and holding it are worth the same")
            }
            Some(condition) if condition.is_empty() => {
                format!("{advice}; at any other chance it is a tie")
            }
            Some(condition) => format!("{advice}; otherwise it is a tie {condition}"),
            None => format!("{advice}; some other chances are a tie"),
        }
    }

    /// Whether several rules are on offer at a place, and one of them is always used.
    fn never_passes(&self, topics: &Topics, place: &str, window: Window) -> bool {
        let here = || {
            topics
                .iter()
                .filter(|((own, _), _)| own == place)
                .flat_map(|(_, topic)| &topic.cases)
        };
        let uses_some = |case: &Case| {
            self.moments.best(case.0) > 0 && self.moments.known(case.0).window == window
        };
        window != Window::Action && here().all(uses_some) && here().any(|case| !case.1)
    }
}

/// The sentences, and whether they are all exact and name no counter.
pub(super) fn write(moments: &Moments) -> (Vec<String>, bool) {
    let (topics, writer) = (
        topics(moments),
        Writer {
            moments,
            finder: Finder::new(moments),
            is_rough: Cell::new(false),
        },
    );
    let (mut sentences, mut places) = (Vec::new(), BTreeSet::new());
    let mut rerolls = IndexMap::<_, BTreeSet<_>, FxBuildHasher>::default();
    for ((place, subject), topic) in &topics {
        if places.insert(place)
            && writer.never_passes(&topics, place, moments.known(topic.cases[0].0).window)
        {
            sentences.push(format!("{place}: always use something, as follows"));
        }
        match *subject {
            Subject::Rule(name) => {
                sentences.push(format!("{place}: {}", writer.advice_with_ties(name, topic)))
            }
            Subject::Die(die) if topic.cases.iter().any(|case| case.1) => {
                rerolls.entry(place).or_default().extend([die])
            }
            Subject::Die(_) => {}
        }
    }
    for (place, dice) in rerolls {
        let dice: Vec<_> = dice.into_iter().map(die_in_words).collect();
        sentences.push(format!("{place}: reroll nothing but {}", dice.join(" or ")));
    }
    (
        sentences,
        !writer.is_rough.get() && !writer.finder.has_named_counter.get(),
    )
}
