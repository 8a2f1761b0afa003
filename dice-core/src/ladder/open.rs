//! Matches that wait for their result, and results that have come.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Match, Pairing};
use crate::Result;
use crate::data::require;

pub(super) const ID_PREFIX: &str = "queue-";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OpenMatches {
    made: u64,
    /// By number, with when each was made.
    #[serde(with = "as_list")]
    pub matches: BTreeMap<u64, (u64, Pairing)>,
    /// The number of each player's latest.
    latest: BTreeMap<String, u64>,
}

/// A key in JSON is text, so a map by number is saved as a list of pairs.
mod as_list {
    use super::*;

    pub fn serialize<V: Serialize, S: serde::Serializer>(
        map: &BTreeMap<u64, V>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub fn deserialize<'de, V: Deserialize<'de>, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<BTreeMap<u64, V>, D::Error> {
        Vec::<(u64, V)>::deserialize(deserializer).map(BTreeMap::from_iter)
    }
}

pub(super) fn number_of(id: &str) -> Option<u64> {
    id.strip_prefix(ID_PREFIX)?.parse().ok()
}

impl Pairing {
    pub(super) fn players(&self) -> impl Iterator<Item = &String> {
        [&self.player].into_iter().chain(&self.opponent)
    }

    fn is_between(&self, game: &Match) -> bool {
        let (own, other) = (
            (Some(&self.player), self.opponent.as_ref()),
            (Some(&game.player), game.opponent.as_ref()),
        );
        own == other || own == (other.1, other.0)
    }
}

impl OpenMatches {
    pub fn of(&self, player: &str, now_ms: u64, lasts_ms: u32) -> Option<&Pairing> {
        let (since, pairing) = self.matches.get(self.latest.get(player)?)?;
        (now_ms.saturating_sub(*since) < u64::from(lasts_ms)).then_some(pairing)
    }

    /// Gives each pairing its id, and opens it.
    pub fn open(&mut self, pairings: &mut [Pairing], now_ms: u64) {
        let mut latest = Vec::new();
        for pairing in pairings {
            self.made = self.made.saturating_add(1);
            pairing.id = format!("{ID_PREFIX}{}", self.made);
            latest.extend(pairing.players().map(|player| (player.clone(), self.made)));
            self.matches.insert(self.made, (now_ms, pairing.clone()));
        }
        add_all(&mut self.latest, latest);
    }

    pub fn close(&mut self, number: u64) -> bool {
        let closed = self.matches.remove(&number);
        for player in closed.iter().flat_map(|(_, pairing)| pairing.players()) {
            if self.latest.get(player) == Some(&number) {
                self.latest.remove(player);
            }
        }
        closed.is_some()
    }

    pub fn close_older_than(&mut self, age_ms: u64, now_ms: u64) {
        while let Some((&number, _)) = self
            .matches
            .first_key_value()
            .filter(|(_, (since, _))| now_ms.saturating_sub(*since) >= age_ms)
        {
            self.close(number);
        }
    }

    pub fn close_all_of(&mut self, name: &str) {
        let own = self
            .matches
            .iter()
            .filter(|(_, (_, pairing))| pairing.players().any(|player| player == name));
        for number in Vec::from_iter(own.map(|(&number, _)| number)) {
            self.close(number);
        }
    }

    /// The open match that a result is for: by its id, or else by its players.
    pub fn find(&self, game: &Match) -> Result<Option<u64>> {
        let is_theirs = |number: &u64| {
            self.matches
                .get(number)
                .is_some_and(|(_, pairing)| pairing.is_between(game))
        };
        match game
            .id
            .as_deref()
            .and_then(number_of)
            .filter(|number| self.matches.contains_key(number))
        {
            Some(number) => require(
                is_theirs(&number),
                "id",
                "the match of this id has other players",
            )
            .map(|()| Some(number)),
            None => Ok(self.latest.get(&game.player).copied().filter(|number| {
                is_theirs(number) && game.id.as_deref().and_then(number_of).is_none()
            })),
        }
    }
}

/// The latest results that had an id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Results {
    pub count: u64,
    pub by_id: BTreeMap<String, Recorded>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recorded {
    pub number: u64,
    pub player: String,
    pub opponent: Option<String>,
    pub score: f64,
    pub expected: f64,
}

impl Recorded {
    /// What was predicted, if this is the same result as told by either side.
    pub fn repeats(&self, game: &Match, score: f64) -> Option<f64> {
        let sides = (Some(&game.player), game.opponent.as_ref());
        let is_same = sides == (Some(&self.player), self.opponent.as_ref()) && score == self.score;
        let is_mirrored = sides == (self.opponent.as_ref(), Some(&self.player))
            && (score + self.score - 1.0).abs() < 1e-12;
        is_same
            .then_some(self.expected)
            .or(is_mirrored.then_some(1.0 - self.expected))
    }
}

impl Results {
    pub fn forget(&mut self, name: &str) {
        self.by_id
            .retain(|_, known| known.player != name && known.opponent.as_deref() != Some(name));
    }
}

/// Many entries are quicker merged in than inserted one by one, and few the other way round.
pub(super) fn add_all<V>(map: &mut BTreeMap<String, V>, entries: Vec<(String, V)>) {
    match entries.len() > map.len() / 16 {
        true => map.append(&mut entries.into_iter().collect()),
        false => map.extend(entries),
    }
}
