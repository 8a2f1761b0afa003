//! [`Ladder`]: the players and their ratings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::open::Results;
use super::settings::within;
use super::tickets::Queue;
use super::{Match, Rating, Settings};
use crate::data::{Version, require};
use crate::error::quote;
use crate::roll::Generator;
use crate::{Error, Result};

/// A player's standing.
///
/// See the [module](crate::ladder) for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Player {
    /// Who.
    pub name: String,
    /// The hidden rating, as of `last_day`.
    pub hidden: Rating,
    /// The visible rating.
    pub visible: f64,
    /// Matches in all.
    pub matches: u32,
    /// Matches this season.
    pub season_matches: u32,
    /// The day of the last match.
    pub last_day: Option<f64>,
}

/// Players, their ratings and the queue. It can be saved with serde. Players appear on first use,
/// and a call that fails changes nothing. See the [module](super) for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "State")]
pub struct Ladder(pub(super) State);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    #[serde(default)]
    version: Version,
    pub settings: Settings,
    pub generator: Generator,
    season: u32,
    day: Option<f64>,
    pub players: BTreeMap<String, Player>,
    pub queue: Queue,
    #[serde(default)]
    pub results: Results,
}

impl TryFrom<State> for Ladder {
    type Error = Error;

    fn try_from(state: State) -> Result<Self> {
        state.settings.check()?;
        for (name, player) in &state.players {
            require(
                *name == player.name && player.last_day <= state.day,
                "players",
                "a player is misfiled, or ahead of the ladder's day",
            )?;
            player
                .hidden
                .check()
                .map_err(|error| error.under(name).under("players"))?;
        }
        state.queue.check(&state.settings).map(|()| Self(state))
    }
}

fn by_standing(a: &Player, b: &Player) -> std::cmp::Ordering {
    b.visible
        .total_cmp(&a.visible)
        .then_with(|| a.name.cmp(&b.name))
}

impl Default for Ladder {
    fn default() -> Self {
        Self::unchecked(Settings::default(), "")
    }
}

impl Ladder {
    fn unchecked(settings: Settings, seed: &str) -> Self {
        let (day, players, queue, results) = Default::default();
        Self(State {
            version: Version,
            settings,
            generator: Generator::new(seed),
            season: 1,
            day,
            players,
            queue,
            results,
        })
    }

    /// An empty ladder. The seed decides how long each ticket waits for a bot.
    ///
    /// # Errors
    /// Names the first setting that is out of range.
    pub fn new(settings: Settings, seed: impl ToString) -> Result<Self> {
        settings
            .check()
            .map(|()| Self::unchecked(settings, &seed.to_string()))
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Changes the settings, as after a [fit](Settings::fit). Ratings and tickets stay.
    ///
    /// # Errors
    /// If a setting is out of range, or a team in the queue would no longer be allowed.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        self.0
            .queue
            .check(&settings)
            .map(|()| self.0.settings = settings)
    }

    /// The season, from 1.
    pub fn season(&self) -> u32 {
        self.0.season
    }

    /// A player's standing; a new player's if the name is unknown.
    pub fn player(&self, name: &str) -> Player {
        let new = || Player {
            name: name.into(),
            hidden: self.hidden(name, None),
            visible: 0.0,
            matches: 0,
            season_matches: 0,
            last_day: None,
        };
        self.0.players.get(name).cloned().unwrap_or_else(new)
    }

    fn player_mut(&mut self, name: &str) -> &mut Player {
        if !self.0.players.contains_key(name) {
            self.0.players.insert(name.into(), self.player(name));
        }
        self.0.players.get_mut(name).expect("it was just added")
    }

    /// Gives a player a rating from elsewhere, which ends their placement.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_rating(&mut self, name: &str, rating: Rating) -> Result<()> {
        rating.check()?;
        let placed = self.0.settings.hidden.placement_matches;
        let player = self.player_mut(name);
        (player.hidden, player.matches) = (rating, player.matches.max(placed));
        Ok(())
    }

    /// Those who have played this season, by visible rating and then by name.
    pub fn leaderboard(&self) -> Vec<&Player> {
        self.top(usize::MAX)
    }

    /// The first `count` of the [leaderboard](Self::leaderboard).
    ///
    /// ```
    /// use dice_core::ladder::{Ladder, Match};
    ///
    /// let mut ladder = Ladder::default();
    /// ladder.record(&Match::new("ann", "bob").score(0.0))?;
    /// assert_eq!((&*ladder.top(1)[0].name, ladder.rank("ann")), ("bob", Some(2)));
    /// assert!(ladder.delete_player("bob") && ladder.players().count() == 1);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn top(&self, count: usize) -> Vec<&Player> {
        let mut players: Vec<_> = self
            .players()
            .filter(|player| player.season_matches > 0)
            .collect();
        if count < players.len() {
            players.select_nth_unstable_by(count, |a, b| by_standing(a, b));
            players.truncate(count);
        }
        players.sort_unstable_by(|a, b| by_standing(a, b));
        players
    }

    /// A player's place on the leaderboard, from 1; `None` if they have not played this season.
    pub fn rank(&self, name: &str) -> Option<usize> {
        let own = self
            .0
            .players
            .get(name)
            .filter(|own| own.season_matches > 0)?;
        Some(
            self.players()
                .filter(|other| other.season_matches > 0 && by_standing(other, own).is_le())
                .count(),
        )
    }

    /// Everyone who has a rating, by name.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.0.players.values()
    }

    /// Forgets a player, with their ticket and open matches, and says whether they had a rating or
    /// a ticket. What others won or lost against them stays.
    pub fn delete_player(&mut self, name: &str) -> bool {
        self.0.queue.open.close_all_of(name);
        self.0
            .queue
            .recent
            .retain(|own, (other, _)| own != name && other != name);
        self.0.results.forget(name);
        self.leave(name) | self.0.players.remove(name).is_some()
    }

    /// Starts a season: every visible rating is 0, and the hidden ones stay.
    pub fn new_season(&mut self) {
        self.0.season = self.0.season.saturating_add(1);
        self.0
            .players
            .values_mut()
            .for_each(|player| (player.visible, player.season_matches) = (0.0, 0));
    }

    /// The hidden rating on `day`, or else the present one: less certain in placement and after absence.
    pub(super) fn hidden(&self, name: &str, day: Option<f64>) -> Rating {
        let rules = &self.0.settings.hidden;
        let Some(player) = self.0.players.get(name) else {
            return Rating::new(rules.rating, rules.deviation, rules.volatility);
        };
        let absence = day
            .or(self.0.day)
            .zip(player.last_day)
            .map_or(0.0, |(day, last)| day - last);
        let rating = player.hidden.drifted(absence / rules.period_days, rules);
        let least = if player.matches < rules.placement_matches {
            rules.placement_deviation
        } else {
            0.0
        };
        Rating {
            deviation: rating.deviation.max(least),
            ..rating
        }
    }

    pub(super) fn bot(&self) -> Rating {
        let Settings { queue, hidden, .. } = &self.0.settings;
        Rating::new(queue.bot_rating, queue.bot_deviation, hidden.volatility)
    }

    fn ratings(&self, game: &Match) -> Result<[Rating; 2]> {
        require(
            game.opponent.as_ref() != Some(&game.player),
            "opponent",
            "nobody plays against themselves",
        )?;
        if let Some(day) = game.day {
            within("day", day, -1e9..=1e9)?;
            let known = [&game.player]
                .into_iter()
                .chain(&game.opponent)
                .filter_map(|name| self.0.players.get(name));
            for Player { name, last_day, .. } in known {
                let last = last_day.unwrap_or(day);
                require(
                    last <= day,
                    "day",
                    format_args!(
                        "time ran backwards for {}, from day {last} to day {day}",
                        quote(name)
                    ),
                )?;
            }
        }
        Ok([
            self.hidden(&game.player, game.day),
            game.opponent
                .as_ref()
                .map_or_else(|| self.bot(), |name| self.hidden(name, game.day)),
        ])
    }

    /// The player's expected score.
    ///
    /// # Errors
    /// If a number is NaN or out of range, a team is wrong, or the day is before the last one recorded for either player.
    pub fn predict(&self, game: &Match) -> Result<f64> {
        let [own, other] = self.ratings(game)?;
        Ok(own.expected(other, game.points(self.settings())?))
    }

    pub(super) fn record_with(&mut self, game: &Match, points: f64) -> Result<f64> {
        let ([own, other], score) = (self.ratings(game)?, game.result()?);
        let expected = own.expected(other, points);
        let weight = if game.opponent.is_some() {
            1.0
        } else {
            self.0.settings.queue.bot_weight
        };
        let day = game.day.or(self.0.day);
        if day > self.0.day {
            self.0.day = day;
        }
        let sides = [
            (Some(&game.player), own, other, points, score, expected),
            (
                game.opponent.as_ref(),
                other,
                own,
                -points,
                1.0 - score,
                1.0 - expected,
            ),
        ];
        for (name, own, other, points, score, expected) in sides {
            let Some(name) = name else { continue };
            let settings = &self.0.settings;
            let hidden = own.towards(
                own.after_match(other, points, score, &settings.hidden),
                weight,
            );
            let visible = settings.visible_after(
                self.0
                    .players
                    .get(name)
                    .map_or(0.0, |player| player.visible),
                hidden.rating,
                score,
                expected,
                weight,
            );
            let player = self.player_mut(name);
            (player.hidden, player.visible, player.last_day) = (hidden, visible, day);
            (player.matches, player.season_matches) = (
                player.matches.saturating_add(1),
                player.season_matches.saturating_add(1),
            );
        }
        Ok(expected)
    }
}
