//! Dice that are rolled elsewhere, and asked for a pool at a time.

use serde::Serialize;

use super::Roll;
use super::roller::Given;
use crate::limits::Meter;
use crate::notation::faces::Faces;
use crate::notation::throw::FaceSource;
use crate::{Error, Expr, Result};

/// The dice to roll next. See [`Expr::next_dice`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct NextDice {
    /// The kind of die, such as `d6`.
    pub kind: String,
    /// How many.
    pub count: usize,
}

/// The faces that are known, by the run of draws that each belongs to.
#[derive(Default)]
struct Runs {
    known: Vec<Vec<i64>>,
    begun: usize,
    drawn: usize,
    /// The runs that are a face short, and their kind of die.
    short: Vec<usize>,
    kind: Option<Faces>,
}

impl FaceSource for Runs {
    fn begin_run(&mut self) {
        (self.begun, self.drawn) = (self.begun + 1, 0);
        self.known
            .resize(self.begun.max(self.known.len()), Vec::new());
    }

    fn next_face(&mut self, faces: &Faces) -> Result<i64> {
        self.drawn += 1;
        self.known[self.begun - 1]
            .get(self.drawn - 1)
            .copied()
            .ok_or_else(|| {
                self.short.push(self.begun - 1);
                self.kind.get_or_insert_with(|| faces.clone());
                Error::argument("a face is missing")
            })
    }

    fn is_waiting(&self) -> bool {
        self.short.last() == Some(&(self.begun - 1))
    }
}

impl Expr {
    /// The roll if the faces complete it, and else what it needs next.
    fn with_faces(&self, faces: &[i64]) -> Result<Result<Roll, NextDice>> {
        let (mut given, mut known, meter) =
            (Given::new(faces), Vec::new(), Meter::new(self.limits()));
        loop {
            let mut runs = Runs {
                known,
                ..Runs::default()
            };
            let roll = Roll::new(self.clone(), &mut runs);
            let Some(kind) = runs.kind else {
                let roll = roll?;
                return given.require_all_used().map(|()| Ok(roll));
            };
            meter.spend(60 * (runs.begun + faces.len() - given.left()) as u64)?;
            for (place, &run) in runs.short.iter().enumerate() {
                if given.left() == 0 {
                    return Ok(Err(NextDice {
                        kind: kind.to_string(),
                        count: runs.short.len() - place,
                    }));
                }
                runs.known[run].push(given.next_face(&kind)?);
            }
            known = runs.known;
        }
    }

    /// The dice that a host with 3D or physical dice must roll next, after the `faces` so far.
    /// It gets a whole pool at a time, and then that pool's rerolls and explosions. `None` once
    /// [`supply`](Self::supply) can give the roll.
    ///
    /// ```
    /// let expr = dice_core::parse("3d6! + 1d4")?;
    /// let next = |faces| expr.next_dice(faces).unwrap().map(|dice| format!("{}{}", dice.count, dice.kind));
    /// assert_eq!(next(&[]).unwrap(), "3d6");
    /// assert_eq!(next(&[6, 2, 6]).unwrap(), "2d6");
    /// assert_eq!(next(&[6, 2, 6, 1, 3]).unwrap(), "1d4");
    /// assert_eq!(expr.supply(&[6, 2, 6, 1, 3, 4])?.to_string(), "3d6! (6!+1, 2, 6!+3) + 1d4 (4) = 22");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many faces, or one is not on its die.
    pub fn next_dice(&self, faces: &[i64]) -> Result<Option<NextDice>> {
        Ok(self.with_faces(faces)?.err())
    }

    /// The roll of faces in the order that [`next_dice`](Self::next_dice) asked for them.
    ///
    /// # Errors
    /// As that, or if there are too few.
    pub fn supply(&self, faces: &[i64]) -> Result<Roll> {
        self.with_faces(faces)?.map_err(|NextDice { kind, count }| {
            Error::argument(format!("too few faces: {count}{kind} is needed next"))
        })
    }
}
