//! The director's numbers, and the attack button.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::{require, require_size};
use crate::fight::{Combatant, Style};
use crate::{Error, Fraction, Result};

names! {
    /// The attack that a release of the button gives. There is always one.
    ///
    /// See [`Settings`](super::Settings) for an example.
    pub enum Release {
        /// The normal attack.
        Normal = "normal",
        /// The charged attack.
        Charged = "charged",
    }
}

/// The director's numbers. Distances are in the host's units. A bestiary row can override the
/// reach, ring, pace, sight, range, timings and reaction for its kind.
///
/// ```
/// use dice_core::director::{Release, Settings};
///
/// let settings = Settings::default();
/// assert_eq!(settings.resolve_release(300, true), Release::Normal);
/// assert_eq!(settings.resolve_release(500, true), Release::Charged);
/// assert!(settings.shows_charging(300) && !settings.shows_charging(100));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The tokens in the main pool. 2.
    pub max_attackers: u32,
    /// Further pools of tokens, by name.
    pub pools: BTreeMap<String, u32>,
    /// Where enemies wait. 68.
    pub ring: f64,
    /// Where archers and summoners stand. 110.
    pub archer_ring: f64,
    /// How far off its ring an enemy may be before it moves. 6.
    pub band: f64,
    /// Nearer than this to an ally is crowding. 24.
    pub spacing: f64,
    /// How near an enemy must be to swing. 36.
    pub reach: f64,
    /// Distance a second. 90.
    pub pace: f64,
    /// The first part of a swing. 400.
    pub wind_up_ms: u32,
    /// The second part. 200.
    pub strike_ms: u32,
    /// The last part. 500.
    pub recovery_ms: u32,
    /// A holder that has not arrived by then loses its token. 3000.
    pub approach_ms: u32,
    /// The wait after giving up a token. 800.
    pub cooldown_ms: u32,
    /// Between an archer's shots. 1500.
    pub shot_ms: u32,
    /// Between a summoner's calls. 5000.
    pub summon_ms: u32,
    /// How long a blocker takes to raise its guard. 200.
    pub reaction_ms: u32,
    /// A press no longer than this never shows as charging. 180.
    pub tap_ms: u32,
    /// A full charge. 500.
    pub charge_ms: u32,
    /// Further off than this an enemy is unaware, whatever the host says. No limit.
    pub sight: Option<f64>,
    /// Archers and summoners act from no further than this, or their ring. 330.
    pub shot_range: f64,
    /// The wind-up of an archer's shot. 400.
    pub aim_ms: u32,
    /// A blocker guards from no further than this, or its ring. 200.
    pub guard_range: f64,
    /// Whether a token waits while another attacker is bound for the same spot. Yes.
    pub one_to_a_spot: bool,
    /// A holder that gains nothing on an ally in its way for this long gives up. 250.
    pub stuck_ms: u32,
    /// Whether enemies can circle the player, to get round each other and to clear a shot. No.
    pub top_down: bool,
    /// The shortest such sidestep. 400.
    pub sidestep_ms: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_attackers: 2,
            pools: BTreeMap::new(),
            ring: 68.0,
            archer_ring: 110.0,
            band: 6.0,
            spacing: 24.0,
            reach: 36.0,
            pace: 90.0,
            wind_up_ms: 400,
            strike_ms: 200,
            recovery_ms: 500,
            approach_ms: 3000,
            cooldown_ms: 800,
            shot_ms: 1500,
            summon_ms: 5000,
            reaction_ms: 200,
            tap_ms: 180,
            charge_ms: 500,
            sight: None,
            shot_range: 330.0,
            aim_ms: 400,
            guard_range: 200.0,
            one_to_a_spot: true,
            stuck_ms: 250,
            top_down: false,
            sidestep_ms: 400,
        }
    }
}

/// One kind of enemy, with the settings filled in.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub style: Style,
    /// 0 is the main pool.
    pub pool: usize,
    pub cost: u32,
    pub reach: f64,
    pub ring: f64,
    pub pace: f64,
    /// When the wind-up, the strike and the recovery end, from the start of the swing.
    pub swing_ms: [u64; 3],
    pub reaction_ms: u64,
    pub block_chance: Fraction,
    pub sight: f64,
    pub shot_range: f64,
    pub guard_range: f64,
    pub aim_ms: u64,
    pub reload_ms: u64,
    pub cooldown_ms: u64,
}

impl Settings {
    /// The attack for a button held this long: a full charge with stamina is the charged one,
    /// and all else the normal one.
    pub fn resolve_release(&self, held_ms: u64, has_stamina: bool) -> Release {
        if has_stamina && held_ms >= u64::from(self.charge_ms) {
            Release::Charged
        } else {
            Release::Normal
        }
    }

    /// Whether a button held this long shows as charging.
    pub fn shows_charging(&self, held_ms: u64) -> bool {
        held_ms > u64::from(self.tap_ms)
    }

    /// The tokens of each pool, the main one first.
    pub(super) fn pool_sizes(&self) -> Vec<u32> {
        [self.max_attackers]
            .into_iter()
            .chain(self.pools.values().copied())
            .collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        require(
            self.max_attackers > 0,
            "max_attackers",
            "there must be at least one token",
        )?;
        let Self {
            ring,
            archer_ring,
            band,
            spacing,
            reach,
            pace,
            ..
        } = *self;
        let sizes = [
            ("ring", ring),
            ("archer_ring", archer_ring),
            ("band", band),
            ("spacing", spacing),
            ("reach", reach),
            ("pace", pace),
            ("sight", self.sight.unwrap_or(0.0)),
            ("shot_range", self.shot_range),
            ("guard_range", self.guard_range),
        ];
        sizes
            .into_iter()
            .try_for_each(|(key, size)| require_size(key, size))
    }

    pub(super) fn profile(&self, kind: &Combatant) -> Result<Profile> {
        let named = |name: &String| {
            self.pools
                .keys()
                .position(|own| own.eq_ignore_ascii_case(name))
                .ok_or_else(|| Error::unknown("pool", name, self.pools.keys()).under("pool"))
        };
        let (pool, cost) = (
            kind.pool
                .as_ref()
                .map(named)
                .transpose()?
                .map_or(0, |place| place + 1),
            kind.token_cost.unwrap_or(1),
        );
        require(
            cost <= self.pool_sizes()[pool],
            "token_cost",
            "this is more than its pool holds, so it could never attack",
        )?;
        let parts = [
            kind.wind_up_ms.unwrap_or(self.wind_up_ms),
            kind.strike_ms.unwrap_or(self.strike_ms),
            kind.recovery_ms.unwrap_or(self.recovery_ms),
        ];
        let ring = kind.ring.unwrap_or(if kind.style == Style::Melee {
            self.ring
        } else {
            self.archer_ring
        });
        let (reload_ms, aim_ms) = match kind.style {
            Style::Summoner => (self.summon_ms, 0),
            _ => (self.shot_ms, self.aim_ms),
        };
        Ok(Profile {
            style: kind.style,
            pool,
            cost,
            reach: kind.reach.unwrap_or(self.reach),
            ring,
            pace: kind.pace.unwrap_or(self.pace),
            swing_ms: [1, 2, 3].map(|count| parts[..count].iter().copied().map(u64::from).sum()),
            reaction_ms: kind.reaction_ms.unwrap_or(self.reaction_ms).into(),
            block_chance: kind.block_chance.clone().unwrap_or_default(),
            sight: kind.sight.or(self.sight).unwrap_or(f64::INFINITY),
            shot_range: kind
                .shot_range
                .unwrap_or(self.shot_range)
                .max(ring + self.band),
            guard_range: self.guard_range.max(ring + self.band),
            aim_ms: kind.aim_ms.unwrap_or(aim_ms).into(),
            reload_ms: kind.reload_ms.unwrap_or(reload_ms).into(),
            cooldown_ms: kind.cooldown_ms.unwrap_or(self.cooldown_ms).into(),
        })
    }
}
