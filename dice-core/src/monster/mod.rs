//! Monsters: readers for stat blocks, and those of the SRDs.
//!
//! Three readers find a creature's numbers and the text of its entries: `text`, `foundry` and
//! `five_etools`. `clauses` reads each entry into the typed powers of a `stat_block`, and `lower`
//! makes a build of that. Whatever could change a fight and is not understood goes to `left_out`.

/// A regular expression, compiled when it is first used.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(&[$($part),+].concat()).expect("the pattern is well formed")
        });
        &*PATTERN
    }};
}

/// A pattern for a [`Sentence`](clauses::Sentence). Each of its spaces may be missing, as in a PDF.
macro_rules! phrase {
    ($($part:expr),+ $(,)?) => {
        pattern!(crate::monster::clauses::loosened(&[$($part),+].concat()))
    };
}

mod clauses;
pub(crate) mod five_etools;
pub(crate) mod foundry;
mod lower;
mod shelf;
mod stat_block;
mod text;

#[cfg(feature = "bindings")]
pub(crate) use shelf::supply;
pub(crate) use shelf::{shipped, shipped_names};
pub(crate) use text::split_blocks;

use self::shelf::year_of;
use crate::build::Year;
use crate::data::fold;
use crate::{Build, Error, ErrorKind, Result};

const MOST_BYTES: usize = 30_000;

fn unknown(name: &str, year: Year) -> Error {
    let error = Error::unknown("monster", name, shelf::names(year).unwrap_or_default());
    let other = [Year::Of2014, Year::Of2024]
        .into_iter()
        .find(|&other| other != year && shelf::find(&fold(name), other).is_some());
    let hint = match (other, error.hint()) {
        (Some(other), _) => format!("the rules of {other} have it; ask for that edition"),
        (None, Some(hint)) if hint.starts_with("did you mean") => {
            format!("{hint} (or paste a stat block, with its AC and hit points)")
        }
        _ => "give a name from the SRD, or paste a stat block with its AC and hit points".into(),
    };
    error.with_hint(hint)
}

impl Build {
    /// The names of the [monsters](Self::monster) of the SRD 5.2.1, which has the rules of 2024.
    pub fn monsters() -> impl Iterator<Item = &'static str> {
        shelf::names(Year::Of2024).unwrap_or_default().into_iter()
    }

    /// The names of the monsters of the edition of 2014 or 2024.
    ///
    /// # Errors
    /// If there is no such edition.
    pub fn monsters_of(edition: u32) -> Result<Vec<&'static str>> {
        shelf::names(year_of(edition)?)
    }

    /// Gives the monster of that name in the rules of 2024, or reads one stat block of either edition.
    ///
    /// The [notes](Self::notes) name all that is left out and could change a fight.
    ///
    /// ```
    /// use dice_core::Build;
    ///
    /// let brute = Build::monster(
    ///     "Brute
    ///      AC 11
    ///      HP 68
    ///      Actions
    ///      Club. Melee Attack Roll: +6, reach 5 ft. Hit: 13 (2d8 + 4) Bludgeoning damage.",
    /// )?;
    /// assert_eq!(brute.ac(16).analyze()?.mean().to_string(), "38/5");
    ///
    /// let dragon = Build::monster("Young Green Dragon")?;
    /// assert_eq!((dragon.challenge(), dragon.xp()), (Some(8.into()), Some(3900)));
    /// assert_eq!(Build::monster_of("orc", 2014)?.xp(), Some(100));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is neither; the message says what it lacks.
    pub fn monster(text: &str) -> Result<Self> {
        Self::monster_in(text, None)
    }

    /// As [`monster`](Self::monster), which has an example, in the edition of 2014 or 2024.
    ///
    /// # Errors
    /// As that, or if there is no such edition.
    pub fn monster_of(text: &str, edition: u32) -> Result<Self> {
        Self::monster_in(text, Some(year_of(edition)?))
    }

    fn monster_in(text: &str, year: Option<Year>) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("too large: one stat block has at most {MOST_BYTES} bytes"),
            ));
        }
        let name = text.trim();
        if name.is_empty()
            || name.len() > 50
            || name.contains(|character: char| character.is_ascii_digit() || character == '\n')
        {
            return text::read(text, year)?.into_build();
        }
        let year = year.unwrap_or(Year::Of2024);
        shelf::find(&fold(name), year).unwrap_or_else(|| Err(unknown(name, year)))
    }
}
