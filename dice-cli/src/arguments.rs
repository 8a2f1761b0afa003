//! The commands.

use clap::{Parser, Subcommand};

use crate::creatures::{Damage, Show};
use crate::dice::{Odds, Roll};
use crate::fight::Fight;

const EXAMPLES: &str = "Examples:
  dice odds 4d6kh3 --at-least 15
  dice roll \"1d20+5 adv\" --seed friday
  dice damage paladin.toml --ac 18
  dice fight --party \"fighter 5, cleric 5, zanna.json\" --enemies \"6 goblin warrior, bugbear warrior\"
  dice show \"adult red dragon\"

Wherever a file is taken, `-` stands for standard input.";

const CREDIT: &str = "
The monsters, spells and classes take their numbers from the System Reference Documents 5.1 and 5.2.1
by Wizards of the Coast LLC, which are licensed under Creative Commons Attribution 4.0 International.";

/// Exact dice odds, rolls, a character's damage and the odds of a fight.
#[derive(Parser)]
#[command(name = "dice", bin_name = "dice", version, after_help = EXAMPLES, after_long_help = [EXAMPLES, CREDIT].join("\n"))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Odds(Odds),
    Roll(Roll),
    Damage(Damage),
    Fight(Fight),
    Show(Show),
}
