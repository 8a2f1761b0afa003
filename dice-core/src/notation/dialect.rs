//! The dialects, and how each spells its modifiers.

use std::fmt;
use std::str::FromStr;

use super::suffix::Explosion;
use super::tree::Order;
use crate::{Error, ErrorKind, Result};

/// Whose notation a text is written in. It is never guessed.
///
/// ```
/// use dice_core::{Dialect, Expr, Limits};
///
/// let mean = |dialect| Expr::parse_with("1d6r1", dialect, &Limits::default())?.mean();
/// assert_eq!(mean(Dialect::Roll20)?.to_string(), "4"); // rerolls until it is no 1
/// assert_eq!(mean("foundry".parse()?)?.to_string(), "47/12"); // rerolls once
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
pub enum Dialect {
    /// This library's own, which also reads most of what people type elsewhere.
    #[default]
    Default,
    /// Roll20.
    Roll20,
    /// Foundry Virtual Tabletop.
    Foundry,
    /// The Avrae bot and its `d20` library.
    Avrae,
}

/// What a modifier's keyword means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Reroll {
        once: bool,
    },
    Explode(Explosion),
    Min,
    Max,
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
    /// Avrae's, followed by a selector.
    Keep,
    Drop,
    Count,
    /// Foundry's `cf`: as `Count`, but by default it counts the lowest face.
    CountLow,
    Failure,
    Deduct,
    Mark {
        success: bool,
    },
    /// Foundry's `sf`, `even` and `odd`, and `ms`.
    Subtract,
    Parity {
        odd: bool,
    },
    Margin,
    /// The `adv` and `dis` of Foundry's dnd5e system.
    Edge {
        advantage: bool,
    },
    /// Roll20's `sa` and `sd`, and `mt` and `m`.
    Sort(Order),
    Match {
        counts: bool,
    },
}

const fn endless(separate: bool, penetrating: bool) -> Word {
    Word::Explode(Explosion::Endless {
        separate,
        penetrating,
    })
}

const ONCE: Word = Word::Reroll { once: true };
const UNTIL: Word = Word::Reroll { once: false };

/// A keyword, its meaning, and whether it may stand without a number.
pub(super) type Keyword = (&'static str, Word, bool);

impl Dialect {
    const ALL: [Self; 4] = [Self::Default, Self::Roll20, Self::Foundry, Self::Avrae];

    /// The dialect's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Roll20 => "roll20",
            Self::Foundry => "foundry",
            Self::Avrae => "avrae",
        }
    }

    /// The keywords, each before any that it starts with.
    #[rustfmt::skip]
    pub(super) fn keywords(self) -> &'static [Keyword] {
        use Word::*;
        match self {
            Self::Default => const { &[
                ("kh", KeepHighest, true), ("kl", KeepLowest, true), ("k", KeepHighest, true),
                ("dh", DropHighest, true), ("dl", DropLowest, true), ("d", DropLowest, false),
                ("ro", ONCE, false), ("rr", UNTIL, false), ("r", UNTIL, false),
                ("!!", endless(false, false), true), ("!p", endless(false, true), true),
                ("!", endless(false, false), true), ("e", endless(true, false), true),
                ("min", Min, false), ("max", Max, false), ("cs", Count, false), ("f", Failure, false),
            ] },
            Self::Roll20 => const { &[
                ("kh", KeepHighest, true), ("kl", KeepLowest, true), ("k", KeepHighest, true),
                ("dh", DropHighest, true), ("dl", DropLowest, true), ("d", DropLowest, true),
                ("ro", ONCE, true), ("r", UNTIL, true),
                ("!!", endless(false, false), true), ("!p", endless(true, true), true),
                ("!", endless(true, false), true), ("f", Failure, false),
                ("cs", Mark { success: true }, false), ("cf", Mark { success: false }, false),
                ("sa", Sort(Order::Ascending), true), ("sd", Sort(Order::Descending), true),
                ("s", Sort(Order::Ascending), true),
                ("mt", Match { counts: true }, true), ("m", Match { counts: false }, true),
            ] },
            Self::Foundry => const { &[
                ("kh", KeepHighest, true), ("kl", KeepLowest, true), ("k", KeepHighest, true),
                ("dh", DropHighest, true), ("dl", DropLowest, true), ("df", Deduct, true),
                ("adv", Edge { advantage: true }, true), ("dis", Edge { advantage: false }, true),
                ("d", DropLowest, true), ("rr", UNTIL, true), ("r", ONCE, true),
                ("xo", Explode(Explosion::Once), true), ("x", endless(true, false), true),
                ("min", Min, false), ("max", Max, false),
                ("cs", Count, true), ("cf", CountLow, true), ("sf", Subtract, true),
                ("even", Parity { odd: false }, true), ("odd", Parity { odd: true }, true),
                ("ms", Margin, false),
            ] },
            Self::Avrae => const { &[
                ("k", Keep, false), ("p", Drop, false), ("ro", ONCE, false), ("rr", UNTIL, false),
                ("e", endless(true, false), false), ("ra", Explode(Explosion::Single), false),
                ("mi", Min, false), ("ma", Max, false),
            ] },
        }
    }

    /// Of two keywords with one meaning, the usual one.
    pub(super) fn spelling(self, word: Word) -> &'static str {
        match self.keywords().iter().find(|keyword| keyword.1 == word) {
            Some(("!!", ..)) if self == Self::Default => "!",
            keyword => keyword.map_or("", |keyword| keyword.0),
        }
    }

    /// Whether modifiers apply in one order, whichever they are written in.
    pub(super) fn has_fixed_order(self) -> bool {
        matches!(self, Self::Default | Self::Roll20)
    }

    /// Whether totals can be compared.
    pub(super) fn compares_totals(self) -> bool {
        matches!(self, Self::Default | Self::Avrae)
    }

    /// How a fractional total becomes an integer.
    pub(super) fn settle(self, total: super::ratio::Ratio) -> i64 {
        if self == Self::Avrae {
            total.trunc()
        } else {
            total.floor()
        }
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::data::choose("dialect", name, &Self::ALL, Self::name)
            .map_err(|e| e.with_kind(ErrorKind::Argument))
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Dialect;

    #[test]
    fn no_keyword_hides_a_longer_one() {
        for keywords in Dialect::ALL.map(Dialect::keywords) {
            for (index, (name, ..)) in keywords.iter().enumerate() {
                assert!(
                    keywords[..index].iter().all(|k| !name.starts_with(k.0)),
                    "{name}"
                );
            }
        }
    }
}
