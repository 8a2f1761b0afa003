//! `dice damage` and `dice show`.

use std::path::Path;

use clap::Args;
use dice_core::fight::Creature;
use dice_core::view::Viewable;
use dice_core::{Build, Limits, Mode};
use serde_json::json;

use crate::terminal::{Answer, Failure, STANDARD_INPUT, text_behind};

/// The creature that standard input, a file or a name stands for.
pub fn creature(argument: &str) -> Result<Creature, Failure> {
    if argument == STANDARD_INPUT {
        return Ok(Build::read_one(&text_behind(argument)?.unwrap_or_default())?.into());
    }
    let mut creature = Creature::from(argument);
    creature.open_in(Path::new(""))?;
    Ok(creature)
}

/// A character's exact damage, with the best choices
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dice damage paladin.toml --ac 18\n  dice damage \"rogue 9\" --target \"stone giant\" --rounds 3"
)]
pub struct Damage {
    /// A build file, a character's file, or a name such as "fighter 5"
    build: String,
    /// The creature that it attacks, by name or from a file
    #[arg(long, value_name = "CREATURE")]
    target: Option<String>,
    /// The target's armour class
    #[arg(long)]
    ac: Option<i32>,
    /// The target's bonus to every save
    #[arg(long, value_name = "BONUS", allow_negative_numbers = true)]
    save: Option<i32>,
    /// The target's hit points
    #[arg(long)]
    hp: Option<u32>,
    /// The number of rounds
    #[arg(long)]
    rounds: Option<u32>,
    /// The character's level
    #[arg(long)]
    level: Option<u32>,
    /// advantage or disadvantage, on every attack roll
    #[arg(long)]
    mode: Option<Mode>,
}

impl Damage {
    pub fn answer(&self, json: bool, limits: &Limits) -> Result<Answer, Failure> {
        let mut build = creature(&self.build)?.build()?;
        if let Some(target) = &self.target {
            build = build.target(creature(target)?.build()?.as_target()?);
        }
        build = self.ac.into_iter().fold(build, Build::ac);
        build = self.save.into_iter().fold(build, Build::save);
        build = self.hp.into_iter().fold(build, Build::hp);
        build = self.rounds.into_iter().fold(build, Build::rounds);
        build = self.level.into_iter().fold(build, Build::level);
        build = self.mode.into_iter().fold(build, Build::mode);
        let analysis = build.analyze_with(limits)?;
        if !json {
            return Answer::text_of(&analysis);
        }
        let (mean, per_round) = (analysis.mean(), analysis.per_round());
        Ok(Answer::Json(json!({
            "mean": mean.to_f64(),
            "per_round": per_round.to_f64(),
            "exact": { "mean": mean, "per_round": per_round },
            "notes": analysis.notes(),
            "summary": analysis.view()?,
        })))
    }
}

/// Any creature, as a build file to edit
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dice show \"adult red dragon\" > dragon.toml\n  dice show \"orc 2014\"\n  dice show zanna.json --working"
)]
pub struct Show {
    /// A monster's name, a class with a level, or a file
    creature: String,
    /// Show its numbers, and where each comes from
    #[arg(long)]
    working: bool,
}

impl Show {
    pub fn answer(&self, json: bool) -> Result<Answer, Failure> {
        let build = creature(&self.creature)?.build()?;
        Ok(match (json, self.working) {
            (true, true) => Answer::Json(json!(build.view()?)),
            (true, false) => Answer::Json(json!(build)),
            (false, true) => Answer::text_of(&build)?,
            (false, false) => Answer::Text(build.to_toml()?),
        })
    }
}
