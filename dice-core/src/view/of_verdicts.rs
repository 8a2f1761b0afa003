//! The views of what is asked beside the odds of an encounter: a day, other assumptions, and a replay.

use super::of_encounters::{amounts, by_the_book, headline, left_out, party_at_risk};
use super::parts::{Part, Value, View, Viewable};
use crate::Result;
use crate::fight::{DayOdds, Difficulty, EncounterOdds, Replay, Variation, WhatIf};

/// The encounter's name, or else who the enemies are.
fn fight_name(odds: &EncounterOdds) -> String {
    let mut groups = indexmap::IndexMap::<&str, usize, rustc_hash::FxBuildHasher>::default();
    for fate in odds.figures().creatures.iter().filter(|fate| fate.is_enemy) {
        *groups
            .entry(
                fate.name
                    .trim_end_matches(|last: char| last.is_ascii_digit())
                    .trim_end(),
            )
            .or_default() += 1;
    }
    let counted = |(name, count): (&str, usize)| {
        if count == 1 {
            name.into()
        } else {
            format!("{count} × {name}")
        }
    };
    odds.name().map_or_else(
        || Vec::from_iter(groups.into_iter().map(counted)).join(", "),
        Into::into,
    )
}

fn fights(day: &DayOdds) -> Part {
    let mut rows = Vec::new();
    for (odds, rest) in day.fights().iter().zip(&day.rests) {
        let reached = odds.trials().unwrap_or(0);
        let given = |chance| {
            if reached == 0 {
                Value::Empty
            } else {
                Value::Chance(chance)
            }
        };
        rows.extend(rest.map(|rest| {
            [
                vec![Value::text(format!("({rest})"))],
                vec![Value::Empty; 5],
            ]
            .concat()
        }));
        rows.push(vec![
            Value::text(fight_name(odds)),
            odds.difficulty()
                .map_or(Value::Empty, |difficulty| Value::text(difficulty.label)),
            Value::Chance(crate::Fraction::ratio(reached, day.trials())),
            given(odds.win()),
            given(odds.anyone_drops()),
            given(odds.anyone_dies()),
        ]);
    }
    Part::table(
        [
            "fight",
            "by the book",
            "reached",
            "win",
            "anyone drops",
            "anyone dies",
        ],
        rows,
    )
}

impl Viewable for DayOdds {
    fn view(&self) -> Result<View> {
        let title = format!(
            "Odds from {} simulated days, with standard errors",
            self.trials()
        );
        let mut view = View::titled(
            self.name
                .as_ref()
                .map_or(title.clone(), |name| format!("{name}. {title}")),
            &[],
        );
        view.push(headline(
            self.figures(),
            Some(self.standard_errors()),
            None,
            self.missing(),
        ));
        view.section("Each fight, given that it is reached", vec![fights(self)]);
        let row = |(fate, left): (&crate::fight::Fate<crate::Fraction>, _)| {
            let [drops, dies] =
                [&fate.drops, &fate.dies].map(|chance| Value::Chance(chance.clone()));
            let [dealt, taken, hp] = [&fate.dealt, &fate.taken, &fate.hp_left]
                .map(|mean| Value::Number(mean.clone(), 1));
            vec![
                Value::text(&fate.name),
                drops,
                dies,
                dealt,
                taken,
                hp,
                amounts(left),
            ]
        };
        let rows = self.figures().creatures.iter().zip(self.left()).map(row);
        view.section(
            "The party",
            vec![
                party_at_risk(self.figures()),
                Part::table(
                    [
                        "creature", "drops", "dies", "deals", "takes", "hp left", "has left",
                    ],
                    rows,
                ),
            ],
        );
        let between = "Between fights the fallen and the badly hurt are healed, and a short rest spends Hit Dice. The party knows what is still to come, and saves for it.";
        view.section(
            "Assumptions",
            vec![
                Part::remark(self.fights()[0].tactics()),
                Part::remark(between),
            ],
        );
        view.close_with_notes(self.notes());
        Ok(view)
    }
}

impl Viewable for WhatIf {
    fn view(&self) -> Result<View> {
        let mut view = View::titled(
            format!("The same {} fights under other assumptions", self.trials),
            &[],
        );
        let range = |of: fn(&Variation) -> &crate::Fraction| {
            let ends = [
                self.rows.iter().map(of).min(),
                self.rows.iter().map(of).max(),
            ];
            let [least, most] =
                ends.map(|end| Value::Chance(end.cloned().unwrap_or_default()).shown());
            Value::Text(format!("from {least} to {most}"))
        };
        let ranges = [
            ("win", range(|row| &row.win)),
            ("anyone drops", range(|row| &row.anyone_drops)),
            ("anyone dies", range(|row| &row.anyone_dies)),
        ];
        view.push(
            [Part::facts(ranges)]
                .into_iter()
                .chain(left_out(&self.missing))
                .collect(),
        );
        let row = |row: &Variation| {
            let chances = [&row.win, &row.anyone_drops, &row.anyone_dies]
                .map(|chance| Value::Chance(chance.clone()));
            [Value::text(&row.assumption)]
                .into_iter()
                .chain(chances)
                .collect()
        };
        view.push(vec![Part::table(
            ["if", "win", "anyone drops", "anyone dies"],
            self.rows.iter().map(row),
        )]);
        Ok(view)
    }
}

impl Viewable for Difficulty {
    fn view(&self) -> Result<View> {
        let mut view = View::default();
        view.push(vec![Part::remark(by_the_book(self))]);
        Ok(view)
    }
}

impl Viewable for Replay {
    fn view(&self) -> Result<View> {
        let mut view = View::titled("One fight, with each roll".into(), &[]);
        view.push(vec![Part::List {
            items: self.opening.clone(),
        }]);
        for turn in &self.turns {
            let items = if turn.events.is_empty() {
                vec!["Nothing happens.".into()]
            } else {
                turn.events.clone()
            };
            view.section(
                &format!("Round {}: {} ({} hp)", turn.round, turn.creature, turn.hp),
                vec![Part::List { items }],
            );
        }
        view.push(vec![Part::remark(&self.ending)]);
        Ok(view)
    }
}
