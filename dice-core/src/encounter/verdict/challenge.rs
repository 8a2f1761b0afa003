//! A challenge rating, from what a monster can deal and take.
//!
//! The logarithm of its experience points is taken to be linear in the logarithms of its hit points
//! and of its damage in a round, and in its armour class. The weights are the least-squares fit to
//! the monsters of the SRD 5.2.1.

use crate::build::{ratings, xp_of};
use crate::encounter::keys::{Encounter, Side};
use crate::encounter::roster::Roster;
use crate::encounter::tactics::Playbook;
use crate::limits::Meter;
use crate::{Attack, Build, Fraction, Limits, Result, Target};

const BASE: f64 = 0.585;
const WEIGHT_OF_HP: f64 = 0.767;
const WEIGHT_OF_DAMAGE: f64 = 0.696;
const WEIGHT_OF_AC: f64 = 0.073;

/// The party that a monster's damage is measured against.
fn yardstick() -> Build {
    let defences = crate::Ability::OF_DND
        .into_iter()
        .fold(Target::new().ac(16).hp(100), |target, ability| {
            target.save(ability, 3)
        });
    Build::new(Target::new())
        .defences(defences)
        .attack(Attack::new(7, "10"))
        .count(4)
}

pub(super) fn estimate(monster: &Build, meter: &Meter) -> Result<Fraction> {
    let roster =
        Roster::new(&Encounter::new([yardstick()], [monster.clone()]), meter).map_err(|error| {
            error
                .renamed("enemies[0].defences.hp", "defences.hp")
                .renamed("enemies[0].defences.ac", "defences.ac")
        })?;
    let id = roster.of_side(Side::Enemies).start;
    let (kind, damage) = (
        roster.kind(id),
        Playbook::new(&roster, meter)?.threat(&roster, id),
    );
    let (hp, ac) = (
        f64::from(kind.most_hp),
        kind.stats.foe.ac.unwrap_or(10) as f64,
    );
    let fitted = BASE
        + WEIGHT_OF_HP * libm::log(hp)
        + WEIGHT_OF_DAMAGE * libm::log(damage)
        + WEIGHT_OF_AC * ac;
    let distance =
        |rating: &Fraction| (libm::log(xp_of(rating).unwrap_or(1).into()) - fitted).abs();
    Ok(ratings()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or_default())
}

impl Build {
    /// The challenge rating that monsters of the SRD have if they deal and take about as much as this one.
    ///
    /// ```
    /// let ogre = dice_core::Build::monster("ogre")?;
    /// assert_eq!(ogre.estimate_challenge()?, 2.into());
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it lacks an AC or hit points, or a key is wrong.
    pub fn estimate_challenge(&self) -> Result<Fraction> {
        estimate(self, &Meter::new(&Limits::default()))
    }
}
