//! [`Replay`]: one fight, told turn by turn.

use serde::{Deserialize, Serialize};

use super::fight::Fight;
use super::keys::Side;
use super::layout::{ROUNDS, STALEMATE, WIN};
use super::position::{Life, Position};
use super::roster::Roster;
use super::simulate::Seed;
use super::story::{Story, TurnStory};
use super::tactics::Playbook;
use crate::Result;
use crate::limits::Meter;

/// One fight, with each roll. It is the first of those that a simulation plays from the same seed.
///
/// ```
/// use dice_core::fight::Encounter;
///
/// let replay = Encounter::new(["fighter 5"], ["goblin"]).replay("friday")?;
/// assert_eq!(replay.turns[0].round, 1);
/// assert!(replay.ending.starts_with("The party wins"));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Replay {
    /// The order of the turns, and whatever else comes before the first.
    pub opening: Vec<String>,
    /// Each turn that was taken.
    pub turns: Vec<TurnStory>,
    /// Who won, and what state the party is in.
    pub ending: String,
    /// Whether the party won.
    pub win: bool,
}

impl Replay {
    pub(super) fn new(roster: &Roster, seed: &str, meter: &Meter) -> Result<Self> {
        let playbook = Playbook::new(roster, meter)?;
        let mut fight = Fight::new(roster, &playbook, Seed::new(seed).luck(0), meter);
        fight.story = Some(Story::default());
        fight.play_from(&Position::new(roster), &roster.starting_hp())?;
        let Story { mut opening, turns } = fight.story.take().unwrap_or_default();
        let name = |id: usize| &*roster.members[id].name;
        let order = Vec::from_iter(fight.field.position.order.iter().map(|&id| name(id)));
        opening.insert(0, format!("The order is {}.", order.join(", ")));
        let state = |id: usize| match fight.field.fighter(id).life {
            Life::Dead => format!("{} is dead.", name(id)),
            _ => format!(
                "{} has {} of {} hit points.",
                name(id),
                fight.field.hp.of(id),
                roster.kind(id).most_hp
            ),
        };
        let result = match (fight.counts[WIN], fight.counts[STALEMATE]) {
            (1, _) => "The party wins in",
            (_, 1) => "The fight is undecided after",
            _ => "The party falls in",
        };
        let states = Vec::from_iter(roster.of_side(Side::Party).map(state)).join(" ");
        Ok(Self {
            opening,
            turns,
            ending: format!("{result} round {}. {states}", fight.counts[ROUNDS]),
            win: fight.counts[WIN] == 1,
        })
    }
}
