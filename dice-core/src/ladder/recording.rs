//! Recording a result, and closing its match.

use super::open::{ID_PREFIX, Recorded, number_of};
use super::{Ladder, Match, Pairing};
use crate::Result;
use crate::error::quote;

impl Ladder {
    /// Updates both players by the score against the prediction, gives that prediction, and closes
    /// their open match. A result whose [id](Match::id) has come before changes nothing.
    /// One with the id of an open match and no teams has the teams of that match.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), if the score is missing or not from 0 to 1, or if the id
    /// belongs to another match or another score.
    pub fn record(&mut self, game: &Match) -> Result<f64> {
        let score = game.result()?;
        if let Some((id, known)) = game
            .id
            .as_ref()
            .and_then(|id| self.0.results.by_id.get_key_value(id))
        {
            let conflict = || {
                crate::Error::data(format!("another result has been recorded as {}", quote(id)))
                    .under("id")
            };
            return known.repeats(game, score).ok_or_else(conflict);
        }
        let open = self.0.queue.open.find(game)?;
        let named = open.filter(|_| game.id.is_some());
        let points = match named.and_then(|number| self.0.queue.open.matches.get(&number)) {
            Some((_, pairing)) => game.or_teams_of(pairing).points(self.settings())?,
            None => game.points(self.settings())?,
        };
        let expected = self.record_with(game, points)?;
        let (results, kept) = (
            &mut self.0.results,
            u64::from(self.0.settings.queue.remembered_results),
        );
        if let Some(id) = game
            .id
            .clone()
            .or(open.map(|number| format!("{ID_PREFIX}{number}")))
        {
            results.count = results.count.saturating_add(1);
            let (number, player, opponent) =
                (results.count, game.player.clone(), game.opponent.clone());
            results.by_id.insert(
                id,
                Recorded {
                    number,
                    player,
                    opponent,
                    score,
                    expected,
                },
            );
            if results.by_id.len() as u64 > 2 * kept {
                results
                    .by_id
                    .retain(|_, known| number.saturating_sub(known.number) < kept);
            }
        }
        open.inspect(|&number| _ = self.0.queue.open.close(number));
        Ok(expected)
    }

    /// The matches that the queue has made and that have no result yet, the oldest first.
    ///
    /// ```
    /// use dice_core::ladder::{Ladder, Unit};
    ///
    /// let mut ladder = Ladder::default();
    /// ladder.join("ann", &[Unit::new(12)], 0)?;
    /// ladder.join("bob", &[Unit::new(12)], 0)?;
    /// let result = ladder.poll(0)?[0].to_match().score(1.0);
    /// assert_eq!(ladder.open_matches().count(), 1);
    /// assert_eq!(ladder.record(&result)?, ladder.record(&result)?);
    /// assert_eq!((ladder.player("ann").matches, ladder.open_matches().count()), (1, 0));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn open_matches(&self) -> impl Iterator<Item = &Pairing> {
        self.0
            .queue
            .open
            .matches
            .values()
            .map(|(_, pairing)| pairing)
    }

    /// Closes a match with no result, and says whether it was open.
    pub fn cancel_match(&mut self, id: &str) -> bool {
        number_of(id).is_some_and(|number| self.0.queue.open.close(number))
    }
}
