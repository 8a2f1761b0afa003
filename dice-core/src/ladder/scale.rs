//! How much of a result is due to the team, and how much to its player.
//!
//! The log-loss is nearly flat in the handicap's scale, and a team that hints at its player's skill
//! raises the scale that predicts best. So a fit sets the scale last, in one of two ways.

use std::collections::BTreeMap;

use super::rating::UNIT;
use super::{Ladder, Match, Settings};
use crate::Result;
use crate::limits::Meter;

/// Changes of team settle the scale if they give it to within this share, at one standard error.
const MOST_ERROR: f64 = 0.15;
const STEPS: usize = 3;

impl Settings {
    pub(super) fn settle_scale(&mut self, matches: &[Match], meter: &Meter) -> Result<()> {
        let changes = self.changes_of_team(matches)?;
        for _ in 0..STEPS {
            let shortfall = match self.unexplained(matches, &changes, meter)? {
                Some(points) => points,
                None if self.handicap.independent_of_skill => {
                    self.handicap.scale * self.left_in_ratings(matches, meter)?
                }
                None => break,
            };
            self.handicap.scale = (self.handicap.scale + shortfall).clamp(0.0, 100.0);
        }
        Ok(())
    }

    /// For each match, how much stronger than usual the player's team is, less the same for the
    /// opponent, in unscaled points. Whatever stays with a player, such as skill, has no part in it.
    fn changes_of_team(&self, matches: &[Match]) -> Result<Vec<f64>> {
        let mut unscaled = self.handicap.clone();
        unscaled.scale = 1.0;
        let Some(yardstick) = matches.iter().find_map(|game| game.team.as_ref()) else {
            return Ok(Vec::new());
        };
        let (mut sides, mut usual) = (Vec::new(), BTreeMap::<&str, (f64, f64)>::new());
        for (index, game) in matches.iter().enumerate() {
            for (sign, player, team) in [
                (1.0, Some(&game.player), &game.team),
                (-1.0, game.opponent.as_ref(), &game.opposing_team),
            ] {
                if let Some((player, team)) = player.zip(team.as_ref()) {
                    let strength = unscaled.between(team, yardstick)?.total;
                    let (sum, count) = usual.entry(player).or_default();
                    (*sum, *count) = (*sum + strength, *count + 1.0);
                    sides.push((index, sign, player, strength));
                }
            }
        }
        let mut changes = vec![0.0; matches.len()];
        for (index, sign, player, strength) in sides {
            let (sum, count) = usual[player.as_str()];
            changes[index] += sign * (strength - sum / count);
        }
        Ok(changes)
    }

    /// One Newton step towards the scale at which the errors of the predictions do not go with the
    /// changes of team. `None` if there are too few changes to tell.
    fn unexplained(
        &self,
        matches: &[Match],
        changes: &[f64],
        meter: &Meter,
    ) -> Result<Option<f64>> {
        let mut ladder = Ladder::new(self.clone(), "")?;
        let (mut slope, mut information) = (0.0, 0.0);
        for ((game, points), change) in matches.iter().zip(self.handicaps(matches)?).zip(changes) {
            meter.spend(2000)?;
            let (expected, change) = (ladder.record_with(game, points)?, change / UNIT);
            slope += change * (game.result()? - expected);
            information += change * change * expected * (1.0 - expected);
        }
        Ok((information * MOST_ERROR * MOST_ERROR > 1.0).then(|| slope / information))
    }

    /// The share of the teams' handicap that the final ratings still show, by regression.
    fn left_in_ratings(&self, matches: &[Match], meter: &Meter) -> Result<f64> {
        let points = self.handicaps(matches)?;
        let ladder = self.replay(matches, &points, None, meter)?.0;
        let (mut along, mut squares) = (0.0, 0.0);
        for (game, points) in matches.iter().zip(points) {
            if let (Some(opponent), Some(_)) = (&game.opponent, &game.team) {
                let of_teams = points - game.handicap * self.handicap.scale;
                along += of_teams
                    * (ladder.hidden(&game.player, None).rating
                        - ladder.hidden(opponent, None).rating);
                squares += of_teams * of_teams;
            }
        }
        Ok(if squares > 1e-9 { along / squares } else { 0.0 })
    }
}
