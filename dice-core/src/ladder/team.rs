//! Teams, and the handicap between two.

use std::cmp::Ordering;

use serde::{Deserialize, Deserializer, Serialize, de};
use smallvec::SmallVec;

use super::settings::{HandicapSettings, LevelWeights, within};
use crate::Result;
use crate::data::{Shape, require};

names! {
    /// What a unit is good against: each deals double damage to the next, and the last to the first.
    ///
    /// See [`HandicapSettings`](crate::ladder::HandicapSettings) for an example.
    pub enum Role {
        /// Beats fighters.
        Protector = "protector",
        /// Beats casters.
        Fighter = "fighter",
        /// Beats protectors.
        Caster = "caster",
    }
}

impl Role {
    /// What its damage is multiplied by against `other`: 2 or 1.
    fn damage_factor(self, other: Self) -> u32 {
        1 + u32::from((self as u8 + 1) % 3 == other as u8)
    }
}

/// One unit of a team. Which unit it is never matters. In JSON it may be just its level.
///
/// ```
/// use dice_core::ladder::{Role, Settings, Unit};
///
/// let (veterans, recruits) = ([Unit::new(20).equipment(5).role(Role::Caster); 3], [Unit::new(18); 3]);
/// let handicap = Settings::default().handicap.between(&veterans, &recruits)?;
/// assert_eq!((handicap.level, handicap.equipment, handicap.total), (70.0, 45.0, 115.0));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Unit {
    /// From 1 to the cap.
    pub level: u32,
    /// How developed its abilities are, from 0, in the game's own measure.
    #[cfg_attr(feature = "bindings", schemars(default))]
    pub ability: f64,
    /// The level of its item; 0 with none.
    #[cfg_attr(feature = "bindings", schemars(default))]
    pub equipment: u32,
    /// Its role, if the game has them.
    #[cfg_attr(feature = "bindings", schemars(default))]
    pub role: Option<Role>,
}

impl<'de> Deserialize<'de> for Unit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            level: u32,
            #[serde(default)]
            ability: f64,
            equipment: Option<u32>,
            role: Option<Role>,
        }
        match Shape::read(deserializer, "a level, or a table")? {
            Shape::Text(level) => level
                .parse()
                .map(Self::new)
                .map_err(|_| de::Error::custom("a level is a whole number")),
            Shape::Full(Keys {
                level,
                ability,
                equipment,
                role,
            }) => Ok(Self {
                level,
                ability,
                equipment: equipment.unwrap_or(0),
                role,
            }),
        }
    }
}

impl Unit {
    /// A unit of this level, with no abilities, item or role.
    pub fn new(level: u32) -> Self {
        Self {
            level,
            ability: 0.0,
            equipment: 0,
            role: None,
        }
    }

    setters! {
        /// Sets how developed its abilities are.
        ability(ability: f64) => |unit| unit.ability = ability;
        /// Sets the level of its item.
        equipment(level: u32) => |unit| unit.equipment = level;
        /// Sets its role.
        role(role: Role) => |unit| unit.role = Some(role);
    }
}

/// Rating points in the first team's favour.
///
/// See [`HandicapSettings`](crate::ladder::HandicapSettings) for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Handicap {
    /// From unit levels.
    pub level: f64,
    /// From abilities.
    pub ability: f64,
    /// From items.
    pub equipment: f64,
    /// From roles; 0 unless they count in updates.
    pub roles: f64,
    /// Those four added up, through the curve, and scaled.
    pub total: f64,
    /// How extreme the pairing of roles is, from 0 to 1. It always counts in pairing.
    pub role_penalty: f64,
}

/// A team reduced to what the handicap reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary<'a> {
    units: &'a [Unit],
    /// The highest, the mean, the spread and the skew.
    pub levels: [f64; 4],
    pub equipment: [f64; 4],
    pub ability: f64,
    pub at_cap: bool,
    entropy: f64,
    /// The commonest role, if the team is extreme.
    extreme: Option<Role>,
}

/// Sorted first, so that the order of the units cannot show even in the last bit.
fn sorted(values: impl Iterator<Item = f64>) -> SmallVec<[f64; 8]> {
    let mut values: SmallVec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The `count` greatest values of a team, ascending, with 0 for each unit that it lacks.
fn ranked(team: &[Unit], count: usize, of: impl Fn(&Unit) -> f64) -> SmallVec<[f64; 8]> {
    let values = sorted(team.iter().map(of).chain((team.len()..count).map(|_| 0.0)));
    values[values.len() - count..].into()
}

fn mean(values: &[f64], of: impl Fn(f64) -> f64) -> f64 {
    values.iter().map(|&value| of(value)).sum::<f64>() / values.len() as f64
}

/// The pair whose first outscores its second by most.
fn widest<T: Copy>(pairs: impl Iterator<Item = [T; 2]>, score: impl Fn(T) -> f64) -> [T; 2] {
    let gap = |&[first, second]: &[T; 2]| score(first) - score(second);
    pairs
        .max_by(|a, b| gap(a).total_cmp(&gap(b)))
        .expect("there is at least one size")
}

impl LevelWeights {
    fn score(&self, [max, mean, spread, skew]: [f64; 4]) -> f64 {
        self.max * max + self.mean * mean + self.spread * spread + self.skew * skew
    }
}

impl HandicapSettings {
    /// The handicap in favour of `team`, with its breakdown.
    ///
    /// # Errors
    /// If a team is empty or too large, or a level is past its cap.
    pub fn between(&self, team: &[Unit], opposing_team: &[Unit]) -> Result<Handicap> {
        Ok(self.compare(
            &self.summary("team", team)?,
            &self.summary("opposing_team", opposing_team)?,
        ))
    }

    pub(super) fn summary<'a>(&self, key: &str, team: &'a [Unit]) -> Result<Summary<'a>> {
        require(
            (1..=self.team_size as usize).contains(&team.len()),
            key,
            format_args!(
                "a team has from 1 to {} units, not {}",
                self.team_size,
                team.len()
            ),
        )?;
        for (index, unit) in team.iter().enumerate() {
            let checked = within("level", unit.level.into(), 1.0..=self.level_cap.into())
                .and_then(|()| {
                    within(
                        "equipment",
                        unit.equipment.into(),
                        0.0..=self.equipment_cap.into(),
                    )
                })
                .and_then(|()| within("ability", unit.ability, 0.0..=1e6));
            checked.map_err(|error| error.under(format_args!("{key}[{index}]")))?;
        }
        let counts = [Role::Protector, Role::Fighter, Role::Caster].map(|role| {
            (
                team.iter().filter(|unit| unit.role == Some(role)).count(),
                role,
            )
        });
        let shares = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, _)| *count as f64 / team.len() as f64);
        let entropy = shares.map(|share| -share * libm::log(share)).sum::<f64>() / libm::log(3.0);
        let is_extreme =
            entropy <= self.extreme_entropy && team.iter().all(|unit| unit.role.is_some());
        Ok(Summary {
            units: team,
            levels: self.statistics(&ranked(team, team.len(), |unit| unit.level.into())),
            equipment: self.statistics(&ranked(team, team.len(), |unit| unit.equipment.into())),
            ability: self.mean_ability(team, team.len()),
            at_cap: team.iter().all(|unit| unit.level == self.level_cap),
            entropy,
            extreme: counts
                .into_iter()
                .max()
                .map(|(_, role)| role)
                .filter(|_| is_extreme),
        })
    }

    fn statistics(&self, levels: &[f64]) -> [f64; 4] {
        let centre = mean(levels, |level| level);
        let [variance, third] =
            [2, 3].map(|power| mean(levels, |level| (level - centre).powi(power)));
        [
            levels[levels.len() - 1],
            centre,
            variance.sqrt(),
            third / (variance + self.skew_damping),
        ]
    }

    fn mean_ability(&self, team: &[Unit], count: usize) -> f64 {
        mean(&ranked(team, count, |unit| unit.ability), |ability| {
            libm::pow(ability, self.ability_power)
        })
    }

    /// Two teams as if they were of one size. For each part, the larger fields as many of its best
    /// units as suits it most, and the smaller makes up that number with units of level 0. So one
    /// more unit never weakens a team.
    pub(super) fn evened<'a>(&self, a: &Summary<'a>, b: &Summary<'a>) -> [Summary<'a>; 2] {
        let (mut large, mut small) = match a.units.len().cmp(&b.units.len()) {
            Ordering::Equal => return [*a, *b],
            Ordering::Greater => (*a, *b),
            Ordering::Less => {
                let [b, a] = self.evened(b, a);
                return [a, b];
            }
        };
        let (teams, counts) = (
            [large.units, small.units],
            small.units.len()..=large.units.len(),
        );
        let best = |weights: &LevelWeights, of: fn(&Unit) -> f64| {
            let pairs = counts
                .clone()
                .map(|count| teams.map(|team| self.statistics(&ranked(team, count, of))));
            widest(pairs, |statistics| weights.score(statistics))
        };
        [large.levels, small.levels] = best(&self.level, |unit| unit.level.into());
        [large.equipment, small.equipment] = best(&self.equipment, |unit| unit.equipment.into());
        [large.ability, small.ability] = widest(
            counts.map(|count| teams.map(|team| self.mean_ability(team, count))),
            |ability| ability,
        );
        large.at_cap = large
            .units
            .iter()
            .filter(|unit| unit.level == self.level_cap)
            .count()
            >= small.units.len();
        [large, small]
    }

    /// One team's strength on its own, by which the queue sorts.
    pub(super) fn strength(&self, team: &Summary) -> f64 {
        self.scale
            * (self.level.score(team.levels)
                + self.equipment.score(team.equipment)
                + self.ability * team.ability)
    }

    pub(super) fn ability_gap(&self, a: &Summary, b: &Summary) -> f64 {
        (a.ability - b.ability)
            * if a.at_cap && b.at_cap {
                self.ability_at_cap
            } else {
                1.0
            }
    }

    pub(super) fn compare(&self, a: &Summary, b: &Summary) -> Handicap {
        let [a, b] = &self.evened(a, b);
        let (edge, role_penalty) = match a.extreme.zip(b.extreme) {
            Some((own, other)) if own != other || own == Role::Protector => (
                f64::from(own.damage_factor(other)) - f64::from(other.damage_factor(own)),
                1.0 - (a.entropy + b.entropy) / 2.0,
            ),
            _ => (0.0, 0.0),
        };
        let level = self.level.score(a.levels) - self.level.score(b.levels);
        let equipment = self.equipment.score(a.equipment) - self.equipment.score(b.equipment);
        let ability = self.ability * self.ability_gap(a, b);
        let roles = if self.roles_in_updates {
            self.role_points * edge * role_penalty
        } else {
            0.0
        };
        Handicap {
            level,
            ability,
            equipment,
            roles,
            total: self.scale * self.through_curve(level + ability + equipment + roles),
            role_penalty,
        }
    }

    /// Straight between the points, odd about 0, and level past the last.
    fn through_curve(&self, raw: f64) -> f64 {
        let next = self.curve.partition_point(|point| point.0 < raw.abs());
        let (x0, y0) = next
            .checked_sub(1)
            .map_or((0.0, 0.0), |before| self.curve[before]);
        match self.curve.get(next) {
            _ if self.curve.is_empty() => raw,
            Some((x1, y1)) => (y0 + (y1 - y0) * (raw.abs() - x0) / (x1 - x0)).copysign(raw),
            None => y0.copysign(raw),
        }
    }
}
