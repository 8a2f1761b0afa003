//! [`Encounter`].

use serde::{Deserialize, Deserializer, Serialize};

use crate::Result;
use crate::build::Build;
use crate::data::{Shape, Version, is_default, named};

names! {
    /// Who goes first in an [`Encounter`], which has an example.
    #[derive(Default)]
    pub enum Initiative {
        /// A d20 and the bonus, once. Like enemies share a roll; ties go to the party, then in listed order.
        #[default]
        Rolled = "rolled",
        /// The party in listed order, then the enemies.
        PartyFirst = "party_first",
        /// The enemies in listed order, then the party.
        EnemiesFirst = "enemies_first",
    }
}

names! {
    /// Whom a side of an [`Encounter`] attacks.
    #[derive(Default)]
    pub enum Focus {
        /// The first foe that stands.
        #[default]
        Listed = "listed",
        /// The foe with the fewest hit points left.
        Weakest = "weakest",
        /// One that is drawn for each turn, and again when it falls.
        Random = "random",
    }
}

/// The focus of each side. One name stands for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Focuses {
    pub party: Focus,
    pub enemies: Focus,
}

fn focuses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Focuses, D::Error> {
    match Shape::read(
        deserializer,
        "a focus, or one for `party` and one for `enemies`",
    )? {
        Shape::Text(name) => named(&name).map(|focus| Focuses {
            party: focus,
            enemies: focus,
        }),
        Shape::Full(each) => Ok(each),
    }
}

/// A party against enemies, all of them builds with `defences`. There is no grid, and no death save.
///
/// ```
/// use dice_core::fight::{Encounter, Focus, Initiative};
/// use dice_core::{Attack, Build, Target};
///
/// let creature = |ac, hp, attack| Build::new(Target::new()).defences(Target::new().ac(ac).hp(hp)).attack(attack);
/// let fighter = creature(18, 44, Attack::new(7, "1d8+6").count(2));
/// let ogre = creature(11, 68, Attack::new(6, "2d8+4"));
/// let duel = Encounter::new([fighter], [ogre]).initiative(Initiative::PartyFirst);
/// let duel = duel.focus(Focus::Weakest, Focus::Listed);
/// let odds = duel.solve()?;
/// assert_eq!(format!("{:.4}", odds.win()), "0.9306");
/// assert_eq!(odds.figures().creatures[1].drops, odds.win());
///
/// let estimate = duel.simulate(2000, "friday")?;
/// let error = estimate.standard_errors().unwrap().win;
/// assert!((estimate.win().to_f64() - 0.9306).abs() < 4.0 * error);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    #[serde(default)]
    pub(super) version: Version,
    pub(super) party: Vec<Build>,
    pub(super) enemies: Vec<Build>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) initiative: Initiative,
    #[serde(
        default,
        deserialize_with = "focuses",
        skip_serializing_if = "is_default"
    )]
    pub(super) focus: Focuses,
}
