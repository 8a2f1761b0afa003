//! [`Deck`]: cards, and the hands that are dealt from them.

use std::sync::Arc;

use super::pool::Pool;
use super::source::{Source, Stock};
use crate::data::Numbered;
use crate::distribution::Table;
use crate::{Error, Limits, Result};

/// Cards, which are drawn without replacement.
///
/// ```
/// use dice_core::pools::Deck;
///
/// let hand = Deck::new((1..=13).map(|rank| (rank, 4)))?.deal(5)?;
/// assert_eq!(hand.largest_set().dist()?.prob(4).to_string(), "1/4165");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Deck {
    cards: Table,
    names: Option<Arc<[String]>>,
    limits: Limits,
}

impl Deck {
    /// From each face and the number of such cards.
    ///
    /// # Errors
    /// If there is no card.
    pub fn new(cards: impl IntoIterator<Item = (i64, u32)>) -> Result<Self> {
        let cards =
            Table::from_weights(cards.into_iter().map(|(face, count)| (face, count.into())));
        Ok(Self {
            cards: cards.ok_or_else(|| Error::argument("a deck needs at least one card"))?,
            names: None,
            limits: Limits::default(),
        })
    }

    /// From each name and the number of such cards. Their faces count from 0 in this order.
    ///
    /// ```
    /// let hand = dice_core::pools::Deck::named([("land", 24), ("spell", 36)])?.deal(7)?;
    /// assert_eq!(hand.only([hand.face("land")?]).size().dist()?.mean().to_string(), "14/5");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no card.
    pub fn named(cards: impl IntoIterator<Item = (impl Into<String>, u32)>) -> Result<Self> {
        let mut names = Numbered::default();
        let deck = Self::new(
            cards
                .into_iter()
                .map(|(name, count)| (names.insert_full(name.into()).0 as i64, count)),
        )?;
        Ok(Self {
            names: Some(names.into_iter().collect()),
            ..deck
        })
    }

    /// The same cards, with other limits on what is computed from them.
    #[must_use]
    pub fn with_limits(mut self, limits: &Limits) -> Self {
        self.limits = limits.clone();
        self
    }

    /// One hand from a fresh shuffle of the whole deck.
    ///
    /// # Errors
    /// If the deck has too few cards.
    pub fn deal(&self, size: u32) -> Result<Pool> {
        Ok(self.deal_hands(&[size])?.remove(0))
    }

    /// Several hands from one shuffle, so that no card is in two of them.
    ///
    /// # Errors
    /// If the deck has too few cards.
    pub fn deal_hands(&self, sizes: &[u32]) -> Result<Vec<Pool>> {
        let (dealt, held) = (
            sizes.iter().map(|&size| u64::from(size)).sum::<u64>(),
            self.cards.total(),
        );
        if *held < dealt.into() {
            return Err(Error::argument(format!(
                "this deals {dealt} cards, and the deck has {held}"
            )));
        }
        let shuffle = Arc::new(Stock::Cards(self.cards.clone(), self.names.clone()));
        let hand = |(hand, &size): (usize, &u32)| {
            Pool::of(
                Source::hand(shuffle.clone(), hand, size.into()),
                &self.limits,
            )
        };
        Ok(sizes.iter().enumerate().map(hand).collect())
    }
}
