//! The views of solved builds.

use std::collections::BTreeMap;

use super::html::MOST_ROWS;
use super::of_dice::spread_facts;
use super::of_encounters::by_round;
use super::parts::{Fact, Part, Prominence, Table, Value, View, Viewable};
use crate::error::printable;
use crate::fight::RoundsToKill;
use crate::rules::{Foe, Model, Setting};
use crate::{
    Analysis, AttackOdds, Card, Choice, Fraction, Objective, Outcome, Policy, Result, Usage,
};

/// Longer fights would not fit across a page.
const MOST_ROUNDS_SHOWN: u32 = 10;

/// Such as `Rogue 5: 1 round against AC 15, 30 HP`.
fn title(model: &Model, question: &str) -> String {
    let name = model
        .name
        .as_ref()
        .map(|name| format!("{}: ", printable(name)));
    let describe = |like: &[Foe]| {
        let Foe { name, ac, hp, .. } = &like[0];
        let count = (like.len() > 1 && model.setting == Setting::Listed)
            .then(|| format!("{} ×", like.len()));
        let numbers: Vec<_> = ac
            .map(|ac| format!("AC {ac}"))
            .into_iter()
            .chain(hp.map(|hp| format!("{hp} HP")))
            .collect();
        let numbers = (!numbers.is_empty()).then(|| numbers.join(", "));
        let words: Vec<_> = [count, name.as_deref().map(printable), numbers]
            .into_iter()
            .flatten()
            .collect();
        words.join(" ")
    };
    let like = model.targets.chunk_by(|a, b| a.key == b.key);
    let target: Vec<_> = like
        .map(describe)
        .filter(|words| !words.is_empty())
        .collect();
    let against = if target.is_empty() { "" } else { " against " };
    format!(
        "{}{}{question}{against}{}",
        name.unwrap_or_default(),
        model
            .level
            .map(|level| format!("level {level}, "))
            .unwrap_or_default(),
        target.join("; ")
    )
}

impl Analysis {
    /// One line that says what was solved, such as `Rogue 5: 1 round against AC 15, 30 HP`.
    pub fn title(&self) -> String {
        let model = self.model();
        let count =
            |count: u32, unit: &str| format!("{count} {unit}{}", if count == 1 { "" } else { "s" });
        let mut rounds = count(model.rounds / model.fights, "round");
        if model.fights > 1 {
            let rests = count(model.short_rests, "short rest");
            rounds = format!("{} fights of {rounds} with {rests}", model.fights);
        }
        let aim = if model.objective == Objective::Kill {
            ", playing for the kill"
        } else {
            ""
        };
        title(model, &rounds) + aim
    }
}

impl Viewable for Analysis {
    fn view(&self) -> Result<View> {
        let mut view = View::titled(self.title(), self.notes());
        view.push(self.build().assumptions.iter().map(Part::remark).collect());
        let mut facts = vec![("mean", Value::number(self.mean()))];
        if self.model().rounds > 1 {
            facts.push(("per round", Value::number(self.per_round())));
        }
        if let Some(attacks) = view.if_it_fits("Attacks", self.attacks())? {
            // A spell has the same odds from any slot.
            let mut families = std::collections::HashSet::new();
            let shown = attacks
                .iter()
                .zip(&self.model().attacks)
                .filter(|(odds, attack)| {
                    attack.slot.is_none()
                        || (odds.outcomes.values().any(|chance| !chance.is_zero())
                            && families.insert(&attack.family))
                });
            let shown: Vec<_> = shown
                .map(|(odds, attack)| AttackOdds {
                    name: attack.family.clone(),
                    ..odds.clone()
                })
                .collect();
            view.section("Attacks", vec![odds_table(&shown)]);
        }
        if self.model().can_be_won() {
            let chance = view.if_it_fits("Chance to kill", self.kill_chance())?;
            facts.extend(chance.map(|chance| ("chance to kill", Value::Chance(chance))));
        }
        let dist = view.if_it_fits("Distribution", self.dist())?;
        facts.extend(dist.into_iter().flat_map(spread_facts));
        view.section("Damage", vec![Part::facts(facts)]);
        if let Some(dist) = dist {
            view.add_chart(Some("Distribution"), dist, "damage");
        }
        if self.model().hp_counter.is_some()
            && let Some(kills) = view.if_it_fits("Kills", self.kills())?
        {
            view.add_chart(Some("Kills"), kills, "targets down");
        }
        if let Some(means) = view
            .if_it_fits("By source", self.by_source())?
            .filter(|means| means.len() > 1)
        {
            view.section("By source", vec![ranking(["source", "damage"], means)]);
        }
        if self.model().rounds > 1
            && self.model().rounds / self.model().fights <= MOST_ROUNDS_SHOWN
            && let Some(means) = view.if_it_fits("By round", self.by_round())?
        {
            view.section("By round", vec![rounds_table(means, self.model().fights)]);
        }
        self.add_advice(&mut view)?;
        view.section("Rulings", vec![rulings(self.rulings())]);
        Ok(view)
    }
}

impl Analysis {
    /// The policy's own sentences if they are few and plain, and else the card.
    fn add_advice(&self, view: &mut View) -> Result<()> {
        let Some(policy) = view.if_it_fits("Best play", self.policy())? else {
            return Ok(());
        };
        if policy.is_plain() {
            view.section("Best play", vec![sentences(policy)]);
        } else if let Some(card) = view.if_it_fits("Rules of play", self.card())? {
            view.section("Rules of play", card_parts(card));
        }
        Ok(())
    }
}

fn card_parts(card: &Card) -> Vec<Part> {
    vec![
        Part::List {
            items: card.rules.clone(),
        },
        Part::remark(card.price()),
    ]
}

impl Viewable for Card {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        view.push(card_parts(self));
        Ok(view)
    }
}

/// The greatest first.
fn ranking(columns: [&str; 2], amounts: &BTreeMap<String, Fraction>) -> Part {
    let mut ranked = Vec::from_iter(amounts);
    ranked.sort_by(|a, b| b.1.cmp(a.1));
    let row = |(name, amount): (&String, &Fraction)| {
        vec![Value::text(name), Value::number(amount.clone())]
    };
    Part::table(columns, ranked.into_iter().map(row))
}

/// What [`Analysis::worth`] gives.
impl Viewable for BTreeMap<String, Fraction> {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        view.push(vec![ranking(["feature", "worth"], self)]);
        Ok(view)
    }
}

/// A row for each fight.
fn rounds_table(means: &[Fraction], fights: u32) -> Part {
    let length = means.len() / fights as usize;
    let row = |(fight, means): (u32, &[Fraction])| {
        let name = (fights > 1).then(|| Value::whole(fight));
        name.into_iter()
            .chain(means.iter().cloned().map(Value::number))
            .collect()
    };
    let columns = (fights > 1).then(|| "fight".to_owned()).into_iter();
    Part::table(
        columns.chain((1..=length).map(|round| format!("round {round}"))),
        (1..).zip(means.chunks(length)).map(row),
    )
}

fn odds_table(attacks: &[AttackOdds]) -> Part {
    let mut outcomes: Vec<Outcome> = attacks
        .iter()
        .flat_map(|odds| odds.outcomes.keys().copied())
        .collect();
    outcomes.sort_unstable();
    outcomes.dedup();
    let has_rolls = outcomes.contains(&Outcome::Hit);
    let row = |odds: &AttackOdds| {
        let chance = |outcome| {
            odds.outcomes
                .get(outcome)
                .cloned()
                .map_or(Value::Empty, Value::Chance)
        };
        let mut row = vec![Value::text(&odds.name)];
        if has_rolls {
            let is_roll = odds.outcomes.contains_key(&Outcome::Hit);
            row.push(if is_roll {
                Value::Chance(&odds.hit + &odds.crit)
            } else {
                Value::Empty
            });
        }
        row.extend(outcomes.iter().map(chance));
        row
    };
    let heading = |outcome: &Outcome| match outcome {
        Outcome::Hit => "plain hit".into(),
        other => other.name().replace('_', " "),
    };
    let first = ["attack".to_owned()]
        .into_iter()
        .chain(has_rolls.then(|| "chance to hit".into()));
    Part::table(
        first.chain(outcomes.iter().map(heading)),
        attacks.iter().map(row),
    )
}

fn sentences(policy: &Policy) -> Part {
    match policy.sentences() {
        [] => Part::remark("There is nothing to choose."),
        sentences => Part::List {
            items: sentences.to_vec(),
        },
    }
}

fn rulings(rulings: &BTreeMap<String, bool>) -> Part {
    let each: Vec<_> = rulings
        .iter()
        .map(|(name, holds)| format!("{name} = {holds}"))
        .collect();
    Part::remark(each.join(", "))
}

/// The chance of a kill by each round, to `last` or else well past the mean.
pub(crate) fn kill_curve(time: &RoundsToKill, last: Option<u32>) -> Result<Vec<Fraction>> {
    let mean = time.mean().map_or(4, |mean| mean.to_f64() as u32);
    time.by_rounds(last.unwrap_or(mean.saturating_mul(2).saturating_add(3).min(60)))
}

impl Viewable for RoundsToKill {
    fn view(&self) -> Result<View> {
        let mut view = View::titled(title(self.model(), "rounds to kill"), self.notes());
        view.push(vec![Part::facts([match self.mean() {
            Some(mean) => ("mean rounds", Value::number(mean)),
            None => ("never", Value::Chance(self.never())),
        }])]);
        let heading = "Chance of a kill by each round";
        if let Some(curve) = view.if_it_fits(heading, kill_curve(self, None))? {
            let rounds = || (1..).zip(&curve);
            view.section(heading, vec![by_round(curve.clone())]);
            let row = |(round, chance): (i64, &Fraction)| {
                vec![
                    Value::whole(round),
                    Value::Chance(chance.clone()),
                    Value::exactly(chance),
                ]
            };
            let exact = Part::table(["round", "kill by then", "exactly"], rounds().map(row));
            view.add(Some("Exact values"), Prominence::Detail, vec![exact]);
        }
        view.section("Rulings", vec![rulings(self.rulings())]);
        Ok(view)
    }
}

impl Viewable for Policy {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        view.push(vec![sentences(self)]);
        if self.is_empty() {
            return Ok(view);
        }
        let share = |(name, share)| Fact {
            name,
            value: Value::Float(share, 2),
        };
        view.push(vec![Part::Strip {
            shares: self.shares().into_iter().take(6).map(share).collect(),
        }]);
        let first: Vec<_> = (0..self.len().min(MOST_ROWS))
            .filter_map(|index| self.get(index))
            .collect();
        let table = Table {
            count: self.len(),
            ..choices_table(&first)
        };
        view.add(
            Some(&format!("All {} choices", self.len())),
            Prominence::Detail,
            vec![Part::Table(table)],
        );
        Ok(view)
    }
}

/// What is known at a choice, by the heading of its column.
fn known(choice: &Choice) -> Vec<(String, Option<String>)> {
    fn fact<T: ToString>(name: &str, value: &Option<T>) -> (String, Option<String>) {
        (name.into(), value.as_ref().map(T::to_string))
    }
    let mut facts = vec![
        fact("round", &choice.round),
        fact("attack", &choice.attack_number),
        fact("from", &choice.granted_by),
        fact("mode", &choice.mode),
        fact("roll", &choice.total),
        fact("outcome", &choice.outcome),
        fact("dice", &choice.dice_total),
        fact("lowest die", &choice.lowest_dice.iter().min()),
        fact("hp", &choice.hp),
    ];
    facts.extend(
        choice
            .counters
            .iter()
            .map(|(name, value)| fact(name, &Some(value))),
    );
    facts
}

fn choices_table(choices: &[Choice]) -> Table {
    let facts: Vec<_> = choices.iter().map(known).collect();
    let varies = |&column: &usize| facts.iter().any(|row| row[column] != facts[0][column]);
    let columns: Vec<_> = (0..facts.first().map_or(0, Vec::len))
        .filter(varies)
        .collect();
    let row = |(choice, facts): (&Choice, &Vec<(String, Option<String>)>)| {
        let option = |place: usize| {
            let option = &choice.options[place];
            let rules = if option.rules.is_empty() {
                "hold".into()
            } else {
                option.rules.join(" + ")
            };
            format!(
                "{rules}: {}",
                option
                    .worth
                    .as_ref()
                    .map_or("∞".into(), |worth| format!("{worth:.3}"))
            )
        };
        let others: Vec<_> = (0..choice.options.len())
            .filter(|&place| place != choice.best)
            .map(option)
            .collect();
        let mut row: Vec<_> = columns
            .iter()
            .map(|&column| facts[column].1.clone().map_or(Value::Empty, Value::Text))
            .collect();
        row.push(choice.chance.clone().map_or(Value::Empty, Value::Chance));
        row.extend([option(choice.best), others.join(", ")].map(Value::Text));
        row
    };
    let names = columns.iter().map(|&column| facts[0][column].0.clone());
    Table {
        columns: names
            .chain(["comes up", "best, and its worth", "others"].map(String::from))
            .collect(),
        rows: choices.iter().zip(&facts).map(row).collect(),
        count: choices.len(),
    }
}

impl Viewable for Usage {
    fn view(&self) -> Result<View> {
        let table = |columns: [&str; 2], means: &BTreeMap<String, Fraction>| {
            let row = |(name, mean): (&String, &Fraction)| {
                vec![Value::text(name), Value::number(mean.clone())]
            };
            Part::table(columns, means.iter().map(row))
        };
        let mut view = View::default();
        let uses: f64 = self.fires.values().map(Fraction::to_f64).sum();
        let used = self.fires.iter().filter(|(_, mean)| !mean.is_zero());
        let share = |(name, mean): (&String, &Fraction)| Fact {
            name: name.clone(),
            value: Value::Float(mean.to_f64() / uses, 2),
        };
        let strip = Part::Strip {
            shares: used.map(share).collect(),
        };
        view.section(
            "Rules",
            vec![table(["rule", "times used"], &self.fires), strip],
        );
        view.section("Counters", vec![table(["counter", "spent"], &self.spent)]);
        Ok(view)
    }
}
