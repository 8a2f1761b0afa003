//! The words of a replay, as a fight writes them down.

use serde::{Deserialize, Serialize};

/// One creature's turn in a [`Replay`](crate::fight::Replay), which has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TurnStory {
    /// The round, from 1.
    pub round: u32,
    /// Whose turn it is.
    pub creature: String,
    /// Its hit points as the turn starts.
    pub hp: u32,
    /// What happens, with each roll, and what the foes do just after.
    pub events: Vec<String>,
}

#[derive(Default)]
pub(super) struct Story {
    /// What happens before the first turn.
    pub opening: Vec<String>,
    pub turns: Vec<TurnStory>,
}

impl Story {
    fn events(&mut self) -> &mut Vec<String> {
        self.turns
            .last_mut()
            .map_or(&mut self.opening, |turn| &mut turn.events)
    }

    pub fn tell(&mut self, event: String) {
        self.events().push(event);
    }
}
