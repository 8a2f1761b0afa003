//! `dice fight`.

use std::path::Path;

use clap::Args;
use dice_core::fight::{
    Creature, Day, DayOdds, Encounter, EncounterOdds, Figures, Focus, Risk, Side, Spread,
};
use dice_core::view::Viewable;
use dice_core::{Fraction, Limits};
use serde_json::{Value, json};

use crate::creatures::creature;
use crate::terminal::{Answer, Failure, STANDARD_INPUT, text_behind};

const EXAMPLES: &str = "Examples:
  dice fight --party \"fighter 5, cleric 5, zanna.json\" --enemies \"6 goblin warrior, bugbear warrior\"
  dice fight --party \"4 fighter 3\" --enemies troll --replay --seed friday
  dice fight --party \"fighter 5, wizard 5\" --how-many wolf --risk 0.05
  dice fight game-night.toml";

const USUAL_TRIALS: u32 = 10_000;
/// For questions that play many encounters.
const FEWER_TRIALS: u32 = 2_000;

/// The odds of an encounter, or of a day of them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Fight {
    /// An encounter's or a day's file
    #[arg(conflicts_with_all = ["party", "enemies"])]
    file: Option<String>,
    /// Classes with levels, and files, with commas between them
    #[arg(long, required_unless_present = "file")]
    party: Vec<String>,
    /// Monsters with their numbers, and files, with commas between them
    #[arg(long, required_unless_present_any = ["file", "how_many"])]
    enemies: Vec<String>,
    /// The side that is surprised: party or enemies
    #[arg(long, value_name = "SIDE")]
    surprised: Option<Side>,
    /// How far apart everyone stands: close, normal or wide
    #[arg(long)]
    spread: Option<Spread>,
    /// Whom the enemies go for: random, best, weakest, listed, or a name
    #[arg(long, conflicts_with = "file")]
    focus: Option<String>,
    /// Stop after so many rounds
    #[arg(long)]
    rounds: Option<u32>,
    /// How many fights to play [default: 10000, or 2000 for each of several]
    #[arg(long)]
    trials: Option<u32>,
    /// Any text; the same seed gives the same dice
    #[arg(long, default_value = "0")]
    seed: String,
    /// Solve a small fight exactly
    #[arg(long, group = "question", conflicts_with = "trials")]
    exact: bool,
    /// Tell one fight, turn by turn
    #[arg(long, group = "question", conflicts_with = "trials")]
    replay: bool,
    /// Show how far other assumptions move the odds
    #[arg(long, group = "question")]
    what_if: bool,
    /// Find the most of this monster that can join the enemies
    #[arg(long, group = "question", value_name = "MONSTER")]
    how_many: Option<String>,
    /// For --how-many, the greatest chance that anyone dies
    #[arg(
        long,
        requires = "how_many",
        default_value = "0.05",
        value_name = "CHANCE"
    )]
    risk: f64,
}

fn side(lists: &[String]) -> Result<Vec<Creature>, Failure> {
    let names = lists.iter().flat_map(|list| {
        if Path::new(list).is_file() {
            vec![&**list]
        } else {
            list.split(',').collect()
        }
    });
    names
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(creature)
        .collect()
}

/// The headline as plain numbers, with the fractions under `exact`.
fn data(figures: &Figures<Fraction>, missing: &[String], notes: &[String]) -> Value {
    json!({
        "win": figures.win.to_f64(),
        "anyone_drops": figures.anyone_drops.to_f64(),
        "anyone_dies": figures.anyone_dies.to_f64(),
        "mean_rounds": figures.mean_rounds.as_ref().map(Fraction::to_f64),
        "exact": figures,
        "missing": missing,
        "notes": notes,
    })
}

fn data_of_fight(odds: &EncounterOdds) -> Value {
    let mut data = data(odds.figures(), odds.missing(), odds.notes());
    (data["trials"], data["standard_errors"]) =
        (json!(odds.trials()), json!(odds.standard_errors()));
    (data["difficulty"], data["assumptions"]) = (json!(odds.difficulty()), json!(odds.tactics()));
    data
}

fn data_of_day(odds: &DayOdds) -> Value {
    let mut data = data(odds.figures(), odds.missing(), odds.notes());
    (data["trials"], data["standard_errors"]) =
        (json!(odds.trials()), json!(odds.standard_errors()));
    (data["left"], data["fights"]) = (
        json!(odds.left()),
        odds.fights().iter().map(data_of_fight).collect(),
    );
    data
}

fn shown<T: Viewable>(
    result: &T,
    json: bool,
    data: impl Fn(&T) -> Value,
) -> Result<Answer, Failure> {
    if json {
        Ok(Answer::Json(data(result)))
    } else {
        Answer::text_of(result)
    }
}

impl Fight {
    pub fn answer(&self, json: bool, limits: &Limits) -> Result<Answer, Failure> {
        let Some(file) = &self.file else {
            let fight = Encounter::new(side(&self.party)?, side(&self.enemies)?);
            return self.of_encounter(
                self.focus
                    .iter()
                    .fold(fight, |fight, whom| fight.focus(Focus::Best, whom)),
                json,
                limits,
            );
        };
        let text = text_behind(file)?.unwrap_or_default();
        match (Day::is_written_in(&text), file == STANDARD_INPUT) {
            (true, true) => self.of_day(&Day::from_text(&text)?, json, limits),
            (true, false) => self.of_day(&Day::from_file(file)?, json, limits),
            (false, true) => self.of_encounter(Encounter::from_text(&text)?, json, limits),
            (false, false) => self.of_encounter(Encounter::from_file(file)?, json, limits),
        }
    }

    fn of_day(&self, day: &Day, json: bool, limits: &Limits) -> Result<Answer, Failure> {
        let asks_more = self.exact || self.replay || self.what_if || self.how_many.is_some();
        if asks_more || self.surprised.is_some() || self.spread.is_some() || self.rounds.is_some() {
            return Err("a day takes only --trials and --seed\nhint: each of its fights can have its own keys in the file".into());
        }
        shown(
            &day.simulate_with(self.trials.unwrap_or(USUAL_TRIALS), &self.seed, limits)?,
            json,
            data_of_day,
        )
    }

    fn of_encounter(
        &self,
        mut fight: Encounter,
        json: bool,
        limits: &Limits,
    ) -> Result<Answer, Failure> {
        fight = self.surprised.into_iter().fold(fight, Encounter::surprised);
        fight = self.spread.into_iter().fold(fight, Encounter::spread);
        fight = self.rounds.into_iter().fold(fight, Encounter::rounds);
        let (seed, fewer) = (&self.seed, self.trials.unwrap_or(FEWER_TRIALS));
        if let Some(monster) = &self.how_many {
            let count = fight.how_many_with(
                creature(monster)?,
                Risk::new().anyone_dies(self.risk),
                fewer,
                seed,
                limits,
            )?;
            Ok(if json {
                Answer::Json(json!({ "how_many": count }))
            } else {
                Answer::Text(count.to_string())
            })
        } else if self.replay {
            shown(&fight.replay(seed)?, json, |replay| json!(replay))
        } else if self.what_if {
            shown(&fight.what_if_with(fewer, seed, limits)?, json, |others| {
                json!(others)
            })
        } else if self.exact {
            shown(&fight.solve_with(limits)?, json, data_of_fight)
        } else {
            shown(
                &fight.simulate_with(self.trials.unwrap_or(USUAL_TRIALS), seed, limits)?,
                json,
                data_of_fight,
            )
        }
    }
}
