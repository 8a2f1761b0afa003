//! `Pool` and `Deck`.

use dice_core::pools::{self as core, Rerolls};
use dice_core::{Dialect, Expr};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::convert::{Any, Exact, bounded, optional, pairs};
use crate::dist::Dist;
use crate::errors::Result;
use crate::hints::{Int, Ints};
use crate::joint::Shape;
use crate::limits::{Limits, or_default};
use crate::measures::Measure;
use crate::object::Object;
use crate::package;

/// One roll of some dice, or one hand of cards. It is the same roll wherever it is used.
///
/// `a + b` has the dice of both, `a - b` cancels like faces, `a & b` keeps those that match, and
/// `a | b` has the more of each face. A list of faces serves as the other pool.
///
/// >>> import dice_core as dc
/// >>> dc.odds(dc.pool("4d6").highest(3).sum()).prob(18)
/// Fraction(7, 432)
#[pyclass(module = "dice_core", frozen, from_py_object)]
#[derive(Clone)]
pub struct Pool(pub core::Pool);

#[derive(FromPyObject)]
enum Dice {
    Pool(Pool),
    Faces(Vec<i64>),
}

impl From<Dice> for core::Pool {
    fn from(dice: Dice) -> Self {
        match dice {
            Dice::Pool(pool) => pool.0,
            Dice::Faces(faces) => Self::fixed(faces),
        }
    }
}

/// Cards, from a mapping of each face, or of each name, to the number of such cards.
///
/// >>> import dice_core as dc
/// >>> hand = dc.Deck({rank: 4 for rank in range(1, 14)}).deal(2)
/// >>> dc.odds(hand.largest_set()).prob(2)
/// Fraction(1, 17)
#[pyclass(module = "dice_core", frozen)]
pub struct Deck(core::Deck);

/// A pool of the dice in some notation, of a list of faces, or of `count` dice with a distribution.
///
/// `count` may be a Dist too.
///
/// >>> import dice_core as dc
/// >>> dc.odds(dc.pool("2d8 + 1d10").only([9, 10]).size()).mean
/// Fraction(1, 5)
#[pyfunction]
#[pyo3(signature = (dice: "str | Dist | Sequence[int]", count: "int | Dist | None" = None, *, explode_depth = None, limits = None))]
pub fn pool(
    dice: Any,
    count: Option<Int>,
    explode_depth: Option<Int>,
    limits: Option<&Limits>,
) -> Result<Pool> {
    if let Some((Dist(die), Dist(count))) = dice
        .extract()
        .ok()
        .zip(count.as_ref().and_then(|count| count.extract().ok()))
    {
        let die = die.with_limits(limits.map_or(die.limits(), |limits| or_default(Some(limits))));
        return Ok(Pool(core::Pool::varying(&die, &count)?));
    }
    if count.is_none() && (dice.is_instance_of::<PyList>() || dice.is_instance_of::<PyTuple>()) {
        return Ok(Pool(core::Pool::fixed(dice.extract::<Vec<i64>>()?)));
    }
    let (count, depth) = (
        optional("count", count)?,
        optional("explode_depth", explode_depth)?,
    );
    match (dice.extract::<&str>(), dice.extract::<Dist>(), count, depth) {
        (Ok(text), _, None, _) => {
            let expr = Expr::parse_with(text, Dialect::Default, or_default(limits))?;
            Ok(Pool(
                dice.py().detach(|| core::Pool::from_expr(&expr, depth))?,
            ))
        }
        (_, Ok(Dist(die)), _, None) => {
            let die =
                die.with_limits(limits.map_or(die.limits(), |limits| or_default(Some(limits))));
            Ok(Pool(core::Pool::new(&die, count.unwrap_or(1))))
        }
        _ => Err(PyTypeError::new_err(
            "pool takes notation, with any explode_depth; a Dist and a count; or a list of faces",
        )
        .into()),
    }
}

impl Pool {
    /// A name stands for the face of the cards that have it.
    fn faces(&self, faces: Any) -> Result<Vec<i64>> {
        let face = |face: PyResult<Bound<PyAny>>| match (
            faces.py().check_signals().and(face)?,
            self.0.names(),
        ) {
            (face, None) if !face.is_instance_of::<PyString>() => Ok(bounded("a face", &face)?),
            (name, _) => Ok(self.0.face(&name.to_string())?),
        };
        match faces.is_instance_of::<PyString>() {
            true => Ok(vec![face(Ok(faces.clone()))?]),
            false => faces.try_iter()?.map(face).collect(),
        }
    }
}

#[pymethods]
impl Pool {
    /// The highest `count` dice, or all if there are fewer.
    fn highest(&self, count: Int) -> PyResult<Self> {
        Ok(Self(self.0.highest(bounded("count", &count)?)))
    }

    /// The lowest `count` dice, or all if there are fewer.
    fn lowest(&self, count: Int) -> PyResult<Self> {
        Ok(Self(self.0.lowest(bounded("count", &count)?)))
    }

    /// The dice that show one of these faces, or the cards that have one of these names.
    #[pyo3(signature = (faces: "Iterable[int | str]"))]
    fn only(&self, faces: Any) -> Result<Self> {
        Ok(Self(self.0.only(self.faces(faces)?)))
    }

    /// Another roll of these dice, in which each that shows one of `faces` adds one more die, up to `depth` times.
    #[pyo3(signature = (faces, *, depth = None))]
    fn exploding(&self, faces: Ints, depth: Option<Int>) -> Result<Self> {
        Ok(Self(self.0.exploding(
            self.faces(&faces)?,
            optional("depth", depth)?,
        )?))
    }

    /// The best dice to keep, if the others may be rolled again. `score` takes the faces, ascending.
    ///
    /// `most_dice` limits how many dice are rolled again in all.
    #[pyo3(signature = (score: "Callable[[tuple[int, ...]], Fraction | float]", rerolls = None, *, most_dice = None) -> "_play.RerollPlay")]
    fn best_rerolls<'py>(
        &self,
        score: Any<'_, 'py>,
        rerolls: Option<Int>,
        most_dice: Option<Int>,
    ) -> Result<Bound<'py, PyAny>> {
        let times = Rerolls::new(optional("rerolls", rerolls)?.unwrap_or(1));
        let rerolls = optional("most_dice", most_dice)?
            .into_iter()
            .fold(times, Rerolls::most_dice);
        let of = |faces: &[i64]| -> Result<_> {
            Ok(Shape::Tuple.call(score, faces)?.extract::<Exact>()?.0)
        };
        Ok(package::call(
            score.py(),
            |p| &p.reroll_play,
            (Object::of(self.0.best_rerolls(of, rerolls)?),),
        )?)
    }

    /// One die of each face that shows.
    fn unique(&self) -> Self {
        Self(self.0.unique())
    }

    fn __add__(&self, other: Dice) -> Self {
        Self(self.0.plus(&other.into()))
    }

    fn __sub__(&self, other: Dice) -> Self {
        Self(self.0.minus(&other.into()))
    }

    fn __rsub__(&self, other: Dice) -> Self {
        Self(core::Pool::from(other).minus(&self.0))
    }

    fn __and__(&self, other: Dice) -> Self {
        Self(self.0.matching(&other.into()))
    }

    fn __or__(&self, other: Dice) -> Self {
        Self(self.0.union(&other.into()))
    }

    /// The sum of the faces.
    fn sum(&self) -> Measure {
        Measure(self.0.sum())
    }

    /// The number of dice.
    fn size(&self) -> Measure {
        Measure(self.0.size())
    }

    /// The most dice that show one face.
    fn largest_set(&self) -> Measure {
        Measure(self.0.largest_set())
    }

    /// The length of the longest run of consecutive faces.
    fn longest_straight(&self) -> Measure {
        Measure(self.0.longest_straight())
    }

    /// The sizes of all groups of two or more like faces, largest first.
    fn sets(&self) -> Measure {
        Measure(self.0.sets())
    }

    /// With both pools sorted and paired from the top, the pairs that this one takes.
    #[pyo3(signature = (other, *, ties = false))]
    fn wins(&self, other: Dice, ties: bool) -> Measure {
        let wins = if ties {
            core::Pool::wins_or_ties
        } else {
            core::Pool::wins
        };
        Measure(wins(&self.0, &other.into()))
    }
}

#[pymethods]
impl Deck {
    #[new]
    #[pyo3(signature = (cards: "Mapping[Any, int] | Iterable[tuple[int | str, int]]", *, limits = None))]
    fn new(py: Python, cards: Any, limits: Option<&Limits>) -> Result<Self> {
        let cards = pairs(cards, |face, count| {
            Ok((face.clone().unbind(), bounded("a number of cards", count)?))
        })?;
        let faces = cards.iter().map(|(face, count)| (face.bind(py), *count));
        let deck = match faces
            .clone()
            .any(|(face, _)| face.is_instance_of::<PyString>())
        {
            true => core::Deck::named(faces.map(|(name, count)| (name.to_string(), count)))?,
            false => core::Deck::new(
                faces
                    .map(|(face, count)| Ok((bounded("a face", face)?, count)))
                    .collect::<Result<Vec<_>>>()?,
            )?,
        };
        Ok(Self(deck.with_limits(or_default(limits))))
    }

    /// One hand from a fresh shuffle of the whole deck.
    fn deal(&self, size: Int) -> Result<Pool> {
        Ok(Pool(self.0.deal(bounded("size", &size)?)?))
    }

    /// Several hands from one shuffle, so that no card is in two of them.
    #[pyo3(signature = (*sizes: "int"))]
    fn deal_hands(&self, sizes: Vec<Bound<PyAny>>) -> Result<Vec<Pool>> {
        let sizes = sizes.iter().map(|size| bounded("a size", size));
        let hands = self.0.deal_hands(&sizes.collect::<PyResult<Vec<_>>>()?)?;
        Ok(hands.into_iter().map(Pool).collect())
    }
}
