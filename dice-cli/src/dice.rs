//! `dice odds` and `dice roll`.

use clap::Args;
use dice_core::view::Viewable;
use dice_core::{Dialect, Dist, Expr, Fraction, Limits, Roller, anydice};
use serde_json::json;

use crate::terminal::{Answer, Failure, STANDARD_INPUT, text_behind};

/// The exact odds of some dice, or of a program in the language of AnyDice
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dice odds 4d6kh3 --at-least 15\n  dice odds program.txt\n  echo 'output [highest 3 of 4d6]' | dice odds -"
)]
pub struct Odds {
    /// Dice notation, or a file with an AnyDice program
    #[arg(allow_hyphen_values = true)]
    dice: String,
    /// Give the chance of this or more
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_least: Option<i64>,
    /// Give the chance of this or less
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_most: Option<i64>,
    /// Whose notation it is: default, roll20, foundry or avrae
    #[arg(long, default_value = "default")]
    dialect: Dialect,
}

impl Odds {
    /// Each chance that was asked for, with its key and its bound.
    fn tails(&self, table: &Dist) -> impl Iterator<Item = (&'static str, i64, Fraction)> {
        let at_least = self
            .at_least
            .map(|least| ("at_least", least, table.at_least(least)));
        at_least.into_iter().chain(
            self.at_most
                .map(|most| ("at_most", most, table.at_most(most))),
        )
    }

    fn lines(&self, name: &str, table: &Dist) -> Vec<String> {
        let line = |(key, bound, chance): (&str, i64, Fraction)| {
            format!(
                "{name}{} {bound}: {:.2}% (exactly {chance})",
                key.replace('_', " "),
                &chance * Fraction::from(100)
            )
        };
        self.tails(table).map(line).collect()
    }

    fn data(&self, table: &Dist) -> Result<serde_json::Value, Failure> {
        let mut data = json!({ "mean": table.mean().to_f64(), "notes": table.notes(), "exact": { "mean": table.mean(), "chances": table.items()? } });
        for (key, _, chance) in self.tails(table) {
            (data[key], data["exact"][key]) = (json!(chance.to_f64()), json!(chance));
        }
        Ok(data)
    }

    pub fn answer(&self, json: bool, limits: &Limits) -> Result<Answer, Failure> {
        let text = text_behind(&self.dice)?.unwrap_or_else(|| self.dice.clone());
        if text
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| word == "output")
        {
            return self.of_program(&anydice::run_with(&text, limits)?, json);
        }
        let table = Expr::parse_with(text.trim(), self.dialect, limits)?.dist()?;
        Ok(match json {
            true => Answer::Json(self.data(&table)?),
            false => Answer::Text(
                [vec![table.view()?.text()], self.lines("", &table)]
                    .concat()
                    .join("\n"),
            ),
        })
    }

    fn of_program(&self, result: &anydice::AnyDiceResult, json: bool) -> Result<Answer, Failure> {
        let (mut lines, mut outputs) = (vec![result.view()?.text()], Vec::new());
        for (number, output) in (1..).zip(result.outputs()) {
            let Some(table) = output.dist() else { continue };
            lines.extend(self.lines(&format!("output {number}, "), table));
            if json {
                let mut data = self.data(table)?;
                data["name"] = json!(output.name());
                outputs.push(data);
            }
        }
        Ok(if json {
            Answer::Json(json!({ "outputs": outputs }))
        } else {
            Answer::Text(lines.join("\n"))
        })
    }
}

/// Roll some dice
#[derive(Args)]
#[command(after_help = "Examples:\n  dice roll \"1d20+5 adv\"\n  dice roll 8d6 --seed friday")]
pub struct Roll {
    /// Dice notation
    #[arg(allow_hyphen_values = true)]
    dice: String,
    /// Any text; the same seed gives the same roll
    #[arg(long)]
    seed: Option<String>,
    /// Whose notation it is: default, roll20, foundry or avrae
    #[arg(long, default_value = "default")]
    dialect: Dialect,
}

impl Roll {
    pub fn answer(&self, json: bool) -> Result<Answer, Failure> {
        let typed = if self.dice == STANDARD_INPUT {
            text_behind(&self.dice)?
        } else {
            None
        };
        let mut roller = self
            .seed
            .as_ref()
            .map_or_else(Roller::new, Roller::seeded)
            .with_dialect(self.dialect);
        let roll = roller.roll(typed.as_deref().unwrap_or(&self.dice).trim())?;
        if json {
            Ok(Answer::Json(json!(roll)))
        } else {
            Answer::text_of(&roll)
        }
    }
}
