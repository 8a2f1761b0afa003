//! [`Match`]: who plays whom, with what, and how it ended.

use serde::{Deserialize, Serialize};

use super::settings::{POINTS, within};
use super::{Settings, Unit};
use crate::{Error, Result};

/// A match to predict or to record. See the [module](super) for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Match {
    #[serde(
        default,
        deserialize_with = "crate::data::optional_text",
        skip_serializing_if = "Option::is_none"
    )]
    pub(super) id: Option<String>,
    pub(super) player: String,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) opponent: Option<String>,
    #[serde(default)]
    pub(super) handicap: f64,
    pub(super) team: Option<Vec<Unit>>,
    pub(super) opposing_team: Option<Vec<Unit>>,
    pub(super) day: Option<f64>,
    pub(super) score: Option<f64>,
}

impl Match {
    /// A match between two players, on the ladder's present day.
    pub fn new(player: &str, opponent: &str) -> Self {
        Self {
            opponent: Some(opponent.into()),
            ..Self::against_bot(player)
        }
    }

    /// A match against a bot.
    pub fn against_bot(player: &str) -> Self {
        Self {
            id: None,
            player: player.into(),
            opponent: None,
            handicap: 0.0,
            team: None,
            opposing_team: None,
            day: None,
            score: None,
        }
    }

    setters! {
        /// Gives it an id, so that its result counts once however often it is recorded.
        id(id: impl ToString) => |game| game.id = Some(id.to_string());
        /// Gives the player so many rating points, such as for playing at home.
        handicap(points: f64) => |game| game.handicap = points;
        /// Adds the handicap between the player's team and the opponent's.
        teams(team: &[Unit], opposing_team: &[Unit]) => |game| (game.team, game.opposing_team) = (Some(team.into()), Some(opposing_team.into()));
        /// Sets the day, counted from any start.
        day(day: f64) => |game| game.day = Some(day);
        /// Sets the player's result: 1 for a win, 0.5 for a draw, 0 for a loss.
        score(score: f64) => |game| game.score = Some(score);
    }

    pub(super) fn or_teams_of(&self, pairing: &Pairing) -> Self {
        let game = self.clone();
        match (&self.team, &self.opposing_team) {
            (None, None) if self.player == pairing.player => {
                game.teams(&pairing.team, &pairing.opposing_team)
            }
            (None, None) => game.teams(&pairing.opposing_team, &pairing.team),
            _ => game,
        }
    }

    pub(super) fn result(&self) -> Result<f64> {
        let score = self
            .score
            .ok_or_else(|| Error::data("a match needs its score to be recorded").under("score"))?;
        within("score", score, 0.0..=1.0).map(|()| score)
    }

    /// Rating points in the player's favour.
    pub(super) fn points(&self, settings: &Settings) -> Result<f64> {
        within("handicap", self.handicap, -POINTS..=POINTS)?;
        let of_teams = match (&self.team, &self.opposing_team) {
            (None, None) => 0.0,
            (team, opposing) => {
                settings
                    .handicap
                    .between(
                        team.as_deref().unwrap_or(&[]),
                        opposing.as_deref().unwrap_or(&[]),
                    )?
                    .total
            }
        };
        Ok((self.handicap * settings.handicap.scale + of_teams).clamp(-POINTS, POINTS))
    }
}

/// A match that the queue has made.
///
/// ```
/// use dice_core::ladder::{Ladder, Unit};
///
/// let mut ladder = Ladder::default();
/// ladder.join("ann", &[Unit::new(12)], 0)?;
/// ladder.join("bob", &[Unit::new(12)], 500)?;
/// let pairing = ladder.poll(1000)?.remove(0);
/// assert_eq!(ladder.record(&pairing.to_match().score(1.0))?, pairing.expected);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pairing {
    /// Its id, which is never used again.
    pub id: String,
    /// The one who has waited longer.
    pub player: String,
    /// The other; `None` for a bot.
    pub opponent: Option<String>,
    /// The player's team.
    pub team: Vec<Unit>,
    /// The opponent's team, or the one made for the bot.
    pub opposing_team: Vec<Unit>,
    /// The player's expected score.
    pub expected: f64,
    /// How long the player waited.
    pub waited_ms: u64,
    /// How long the opponent did; `None` for a bot.
    pub opponent_waited_ms: Option<u64>,
}

impl Pairing {
    /// The match, to be given its score and recorded.
    pub fn to_match(&self) -> Match {
        Match {
            opponent: self.opponent.clone(),
            ..Match::against_bot(&self.player)
        }
        .teams(&self.team, &self.opposing_team)
        .id(&self.id)
    }
}
