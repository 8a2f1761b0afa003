//! [`Roller`], and the other ways to put faces into an expression.

use serde::{Deserialize, Serialize};

use super::generator::{Generator, Words, system_words};
use super::message::Draft;
use super::{Message, Roll};
use crate::data::Version;
use crate::notation::faces::Faces;
use crate::notation::throw::FaceSource;
use crate::{Dialect, Error, Expr, Limit, Limits, Result, Variables};

/// Rolls dice, from a seed or from the operating system's secure source.
///
/// A seed gives the same rolls on every platform, in every language and in every release. A seeded
/// roller can be saved with serde, and goes on from the same point when restored. Whoever holds
/// the seed or the saved state can foresee every roll.
///
/// ```
/// use dice_core::{Limits, Roller};
///
/// let mut roller = Roller::seeded("friday").with_limits(&Limits::untrusted());
/// let roll = roller.roll("2d20kh1+5")?;
/// assert_eq!(roll, Roller::seeded("friday").roll("2d20kh1+5")?);
/// assert!((1..=6).contains(&Roller::new().roll("d6")?.total()));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roller {
    #[serde(default)]
    version: Version,
    #[serde(deserialize_with = "Option::deserialize")]
    generator: Option<Generator>,
    dialect: Dialect,
    limits: Limits,
}

impl Roller {
    /// A roller that draws from the operating system's secure source.
    pub fn new() -> Self {
        Self::default()
    }

    /// A roller with a seed. An integer is the same seed as its decimal text; empty text is no seed.
    pub fn seeded(seed: impl ToString) -> Self {
        let seed = seed.to_string();
        Self {
            generator: (!seed.is_empty()).then(|| Generator::new(&seed)),
            ..Self::default()
        }
    }

    /// The same roller, reading `dialect`.
    #[must_use]
    pub fn with_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// The same roller, reading and rolling text under `limits`.
    #[must_use]
    pub fn with_limits(self, limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            ..self
        }
    }

    /// The dialect that it reads text in.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The limits that it reads and rolls text under.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The seed, if there is one.
    pub fn seed(&self) -> Option<&str> {
        self.generator.as_ref().map(|generator| &*generator.seed)
    }

    /// Parses and rolls `text`.
    ///
    /// # Errors
    /// As [`Expr::parse_with`] and [`roll_expr`](Self::roll_expr).
    pub fn roll(&mut self, text: &str) -> Result<Roll> {
        self.throw(Expr::parse_with(text, self.dialect, &self.limits)?)
    }

    /// Parses `text` with [`Variables`], and rolls it.
    ///
    /// # Errors
    /// As [`Expr::parse_with_variables`] and [`roll_expr`](Self::roll_expr).
    pub fn roll_with_variables(&mut self, text: &str, variables: &Variables) -> Result<Roll> {
        self.throw(Expr::parse_with_variables(
            text,
            self.dialect,
            variables,
            &self.limits,
        )?)
    }

    /// Rolls a chat [`Message`], which has an example.
    ///
    /// # Errors
    /// As [`roll_message_with_variables`](Self::roll_message_with_variables).
    pub fn roll_message(&mut self, text: &str) -> Result<Message> {
        self.roll_message_with_variables(text, &Variables::new())
    }

    /// Rolls a chat [`Message`] with [`Variables`].
    ///
    /// # Errors
    /// If any roll is refused, or all of them together pass a limit. Nothing is then drawn.
    pub fn roll_message_with_variables(
        &mut self,
        text: &str,
        variables: &Variables,
    ) -> Result<Message> {
        let draft = Draft::new(text, self.dialect, variables, &self.limits)?;
        match &mut self.generator {
            Some(generator) => generator.or_rewind(|ahead| draft.roll(&mut ahead.faces())),
            None => draft.roll(&mut system_words()),
        }
    }

    /// Rolls an expression, under the limits that it was parsed with and any that were set on the roller.
    ///
    /// # Errors
    /// If it passes either, or the system has no random bytes.
    /// A failed roll leaves the roller where it was.
    pub fn roll_expr(&mut self, expr: &Expr) -> Result<Roll> {
        self.throw(expr.held_to(&self.limits)?)
    }

    fn throw(&mut self, expr: Expr) -> Result<Roll> {
        match &mut self.generator {
            Some(generator) => generator.or_rewind(|ahead| Roll::new(expr, &mut ahead.faces())),
            None => Roll::new(expr, &mut system_words()),
        }
    }
}

pub(super) struct Given<'a> {
    faces: &'a [i64],
    used: usize,
}

impl<'a> Given<'a> {
    pub fn new(faces: &'a [i64]) -> Self {
        Self { faces, used: 0 }
    }

    pub fn left(&self) -> usize {
        self.faces.len() - self.used
    }

    pub fn require_all_used(&self) -> Result<()> {
        match self.left() {
            0 => Ok(()),
            _ => Err(Error::argument(format!(
                "too many faces: {} were given and {} used",
                self.faces.len(),
                self.used
            ))),
        }
    }
}

impl FaceSource for Given<'_> {
    fn next_face(&mut self, die: &Faces) -> Result<i64> {
        self.used += 1;
        match self.faces.get(self.used - 1) {
            Some(&face) if die.contains(face) => Ok(face),
            Some(face) => Err(Error::argument(format!(
                "face number {} is {face}, which is not on a {die}",
                self.used
            ))),
            None => Err(Error::argument(format!(
                "too few faces: number {} would be a {die}",
                self.used
            ))
            .with_hint("rerolls and explosions each take a face")),
        }
    }
}

impl Expr {
    /// Evaluates the expression on given faces, from physical dice or a log. They are taken from
    /// left to right, each die finished before the next.
    ///
    /// ```
    /// assert_eq!(dice_core::parse("2d6!kh1")?.replay(&[6, 2, 4])?.total(), 8);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are too few faces or too many, or one is not on its die.
    pub fn replay(&self, faces: &[i64]) -> Result<Roll> {
        let mut given = Given::new(faces);
        let roll = Roll::new(self.clone(), &mut given)?;
        given.require_all_used().map(|()| roll)
    }

    /// Rolls the expression with a generator of your own.
    ///
    /// ```
    /// let mut rng = rand_pcg::Pcg32::new(7, 0);
    /// assert!(dice_core::parse("3d6")?.roll_with(&mut rng)?.total() >= 3);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If rerolls or explosions pass the limit on draws.
    pub fn roll_with<R: rand_core::Rng + ?Sized>(&self, rng: &mut R) -> Result<Roll> {
        self.roll_from(|| rng.next_u64())
    }

    /// Rolls the expression with any source of uniform 64-bit words.
    ///
    /// ```
    /// assert_eq!(dice_core::parse("3d6")?.roll_from(|| u64::MAX)?.total(), 18);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If rerolls or explosions pass the limit on draws, or the source is stuck on a word that
    /// no fair die can use.
    pub fn roll_from(&self, mut next_word: impl FnMut() -> u64) -> Result<Roll> {
        let mut drawn = 0;
        let counted = || {
            drawn += 1;
            self.limits()
                .check(Limit::Draws, drawn / 2)
                .map(|()| next_word())
        };
        Roll::new(self.clone(), &mut Words(counted))
    }
}
