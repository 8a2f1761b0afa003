//! The view of an encounter.

use std::collections::BTreeMap;

use super::parts::{Bar, Bars, Chart, Line, Part, Position, Value, View, Viewable};
use crate::fight::{Difficulty, EncounterOdds, Fate, Figures, Label};
use crate::{Fraction, Result};

/// A value with its standard error, if it has one.
fn with_error(value: Value, error: Option<f64>) -> Value {
    match (error, &value) {
        (None, _) => value,
        (Some(error), Value::Chance(_)) => {
            Value::Text(format!("{} ± {:.2}", value.shown(), 100.0 * error))
        }
        (Some(error), _) => Value::Text(format!("{} ± {error:.2}", value.shown())),
    }
}

/// The resources of which there is any, in a line.
pub(super) fn amounts(means: &BTreeMap<String, Fraction>) -> Value {
    let all = means
        .iter()
        .map(|(name, mean)| (name.replace('_', " "), format!("{mean:.1}")));
    Value::text(
        Vec::from_iter(
            all.filter(|(_, mean)| mean != "0.0")
                .map(|(name, mean)| format!("{name} {mean}")),
        )
        .join(", "),
    )
}

fn creatures(figures: &Figures<Fraction>, are_enemies: bool) -> Part {
    let row = |fate: &Fate<Fraction>| {
        let [drops, dies] = [&fate.drops, &fate.dies].map(|chance| Value::Chance(chance.clone()));
        let [dealt, taken, hp] =
            [&fate.dealt, &fate.taken, &fate.hp_left].map(|mean| Value::Number(mean.clone(), 1));
        vec![
            Value::text(&fate.name),
            drops,
            dies,
            dealt,
            taken,
            hp,
            amounts(&fate.spent),
        ]
    };
    let side = figures
        .creatures
        .iter()
        .filter(|fate| fate.is_enemy == are_enemies);
    Part::table(
        [
            "creature", "drops", "dies", "deals", "takes", "hp left", "spends",
        ],
        side.map(row),
    )
}

/// Each character's chances to drop and to die.
pub(crate) fn risk_chart(figures: &Figures<Fraction>) -> Chart {
    let line = |name: &str, of: fn(&Fate<Fraction>) -> &Fraction| {
        let party = figures.creatures.iter().filter(|fate| !fate.is_enemy);
        Line {
            name: name.into(),
            points: party
                .map(|fate| (Position::Name(fate.name.clone()), of(fate).to_f64()))
                .collect(),
        }
    };
    let lines = vec![
        line("drops", |fate| &fate.drops),
        line("dies", |fate| &fate.dies),
    ];
    Chart {
        x: String::new(),
        y: "chance".into(),
        is_share: true,
        prefers_bars: true,
        lines,
    }
}

pub(super) fn party_at_risk(figures: &Figures<Fraction>) -> Part {
    Part::Chart(risk_chart(figures))
}

pub(super) fn by_the_book(difficulty: &Difficulty) -> String {
    let label = match difficulty.label {
        Label::Beyond => "beyond high".into(),
        label => label.to_string(),
    };
    let [low, moderate, high] =
        ["low", "moderate", "high"].map(|name| difficulty.budgets.get(name).copied().unwrap_or(0));
    let estimated = match &difficulty.estimated[..] {
        [] => String::new(),
        names => format!(" The XP of {} is an estimate.", names.join(", ")),
    };
    format!(
        "By the book it is {label}: {} XP, against budgets of {low} (low), {moderate} (moderate) and {high} (high).{estimated}",
        difficulty.xp
    )
}

pub(super) fn left_out(missing: &[String]) -> impl Iterator<Item = Part> {
    missing
        .iter()
        .map(|what| Part::remark(format!("Left out, and could change this. {what}.")))
}

/// What a game master wants to know first.
pub(super) fn headline(
    figures: &Figures<Fraction>,
    errors: Option<&Figures<f64>>,
    difficulty: Option<&Difficulty>,
    missing: &[String],
) -> Vec<Part> {
    let chance = |chance: &Fraction, of: fn(&Figures<f64>) -> f64| {
        with_error(Value::Chance(chance.clone()), errors.map(of))
    };
    let mut facts = vec![
        ("win", chance(&figures.win, |errors| errors.win)),
        (
            "anyone drops",
            chance(&figures.anyone_drops, |errors| errors.anyone_drops),
        ),
        (
            "anyone dies",
            chance(&figures.anyone_dies, |errors| errors.anyone_dies),
        ),
    ];
    facts.extend(figures.mean_rounds.clone().map(|mean| {
        (
            "mean rounds",
            with_error(
                Value::number(mean),
                errors.and_then(|errors| errors.mean_rounds),
            ),
        )
    }));
    facts.extend((!figures.stalemate.is_zero()).then(|| {
        (
            "stalemate",
            chance(&figures.stalemate, |errors| errors.stalemate),
        )
    }));
    let mut parts = vec![Part::facts(facts)];
    let party = Vec::from_iter(figures.creatures.iter().filter(|fate| !fate.is_enemy));
    if let Some(worst) = party
        .iter()
        .rev()
        .max_by_key(|fate| (&fate.dies, &fate.drops))
        .filter(|worst| party.len() > 1 && !worst.drops.is_zero())
    {
        let [drops, dies] =
            [&worst.drops, &worst.dies].map(|chance| Value::Chance(chance.clone()).shown());
        parts.push(Part::remark(format!(
            "{} is most at risk: drops {drops}, dies {dies}.",
            worst.name
        )));
    }
    parts.extend(difficulty.map(by_the_book).map(Part::remark));
    parts.extend(left_out(missing));
    parts
}

impl View {
    /// A verdict leads with its figures, so the creatures' notes come last.
    pub(super) fn close_with_notes(&mut self, notes: &[String]) {
        if !notes.is_empty() {
            self.section(
                "Notes",
                vec![Part::List {
                    items: notes.to_vec(),
                }],
            );
        }
    }
}

impl Viewable for EncounterOdds {
    fn view(&self) -> Result<View> {
        let method = match self.trials() {
            None => "Exact odds".into(),
            Some(0) => {
                return Ok(View::titled(
                    "No simulated day reaches this fight".into(),
                    &[],
                ));
            }
            Some(trials) => format!("Odds from {trials} simulated fights, with standard errors"),
        };
        let mut view = View::titled(
            self.name()
                .map_or(method.clone(), |name| format!("{name}. {method}")),
            &[],
        );
        let (figures, errors) = (self.figures(), self.standard_errors());
        let mut lead = headline(figures, errors, self.difficulty(), self.missing());
        if let Some(trials) = self
            .trials()
            .filter(|_| errors.is_some_and(|errors| errors.win == 0.0))
        {
            // A standard error of 0 would pass for certainty. This is the rule of three.
            lead.push(Part::remark(format!("All the fights agree on who wins. The other result may still have a chance of up to about 3 in {trials}.")));
        }
        view.push(lead);
        view.section(
            "The party",
            vec![party_at_risk(figures), creatures(figures, false)],
        );
        view.section("The enemies", vec![creatures(figures, true)]);
        let heading = "Chance that it is over by each round";
        if let Some(chances) = view.if_it_fits(heading, self.by_rounds(usual_rounds(self)))? {
            view.section(heading, vec![by_round(chances)]);
        }
        view.section("Assumptions", vec![Part::remark(self.tactics())]);
        view.close_with_notes(self.notes());
        Ok(view)
    }
}

/// A bar for each round's chance.
pub(super) fn by_round(chances: Vec<Fraction>) -> Part {
    let bar = |(round, chance)| Bar {
        low: round,
        high: round,
        share: Value::Chance(chance),
        expected: None,
    };
    Part::Bars(Bars {
        caption: "round".into(),
        bars: (1..).zip(chances).map(bar).collect(),
        is_histogram: false,
    })
}

/// How many rounds a view or a chart shows.
pub(crate) fn usual_rounds(odds: &EncounterOdds) -> u32 {
    let mean = odds.mean_rounds().map_or(4.0, |mean| mean.to_f64());
    ((2.0 * mean).ceil() as u32).clamp(3, 30)
}
