//! Monsters: a reader for pasted stat blocks, and a few that ship with the library.
//!
//! `layout` cuts a block into a header and named entries, and `header` reads the defences. An entry
//! is read as `prose`, phrase by phrase, into an `action` or the routines of a `multiattack`.
//! `assemble` makes the build. Whatever no phrase fits is named in the build's `left_out`.

/// A regular expression, compiled when it is first used.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(&[$($part),+].concat()).expect("the pattern is well formed")
        });
        &*PATTERN
    }};
}

/// A pattern for the next words of some [`Prose`](prose::Prose). Its spaces count for nothing.
macro_rules! phrase {
    ($($part:expr),+ $(,)?) => {
        pattern!("(?x)^(?:", $($part),+, ")")
    };
}

mod action;
mod assemble;
mod header;
mod layout;
mod multiattack;
mod prose;

use crate::data::{Format, Item, fold};
use crate::{Build, Error, ErrorKind, Result};

const MOST_BYTES: usize = 30_000;

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("shipped/", $name, ".toml")))),*]
    };
}

const SHIPPED: [(&str, &str); 12] = shipped!(
    "adult_white_dragon",
    "ancient_red_dragon",
    "bandit",
    "dire_wolf",
    "frost_giant",
    "goblin",
    "hill_giant",
    "knight",
    "ogre",
    "owlbear",
    "troll",
    "young_red_dragon"
);

pub(crate) fn shipped(name: &str, _edition: Option<u32>) -> Option<Result<Build>> {
    let (_, file) = SHIPPED.iter().find(|(own, _)| *own == fold(name))?;
    Some(Item::parse(file, Format::Toml).and_then(|item| item.read()))
}

pub(crate) fn shipped_names(_edition: Option<u32>) -> Vec<String> {
    Build::monsters().map(Into::into).collect()
}

impl Build {
    /// The names of the [monsters](Self::monster) that ship with the library.
    pub fn monsters() -> impl Iterator<Item = &'static str> {
        SHIPPED.iter().map(|(name, _)| *name)
    }

    /// Reads one stat block in the 2014 or the 2024 layout, or gives the monster of that name.
    ///
    /// The [notes](Self::notes) name all that is left out. An area reaches as many creatures as
    /// the [variable](Self::variable) `area` says, which is 2.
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
    /// let fighter = Build::preset("fighter_2024")?.target(Build::monster("ogre")?.as_target()?);
    /// assert!(fighter.level(5).rounds_to_kill()?.mean().unwrap().to_f64() < 3.0);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is neither; the message says what it lacks.
    pub fn monster(text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            let message = format!("too large: one stat block has at most {MOST_BYTES} bytes");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let name = text.trim();
        if let Some((_, file)) = SHIPPED.iter().find(|(own, _)| *own == fold(name)) {
            return Item::parse(file, Format::Toml)?.read();
        }
        if pattern!(r"^[A-Za-z_ -]{1,30}$").is_match(name) {
            let unknown = Error::unknown("monster", name, Self::monsters());
            let hint = unknown
                .hint()
                .map(|hint| format!("{hint} "))
                .unwrap_or_default();
            return Err(unknown.with_hint(format!(
                "{hint}(or paste a stat block, with its AC and hit points)"
            )));
        }
        let build = assemble::build(&layout::Block::new(text))?;
        build.check().map(|()| build)
    }
}
