//! Every number of the ladder.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::data::require;

/// Defines a table of settings from each field's default and range.
macro_rules! settings {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr $(, in $range:expr)?;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            fn check_ranges(&self) -> Result<()> {
                $($(within(stringify!($field), f64::from(self.$field), $range)?;)?)*
                Ok(())
            }
        }
    };
}

/// No NaN is within any range.
pub(super) fn within(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    require(
        range.contains(&value),
        key,
        format_args!(
            "this must be a number from {} to {}, not {value}",
            range.start(),
            range.end()
        ),
    )
}

/// A size in rating points that no real ladder reaches.
pub(super) const POINTS: f64 = 1e5;

settings! {
    /// The hidden rating.
    ///
    /// See [`Settings`](crate::ladder::Settings) for an example.
    HiddenSettings {
        /// A new player's rating. 1500.
        rating: f64 = 1500.0, in -POINTS..=POINTS;
        /// A new player's deviation, and the most that absence brings it back to. 350.
        deviation: f64 = 350.0, in 1.0..=1000.0;
        /// A new player's volatility. 0.06.
        volatility: f64 = 0.06, in 0.001..=1.0;
        /// How freely the volatility changes. 0.5.
        tau: f64 = 0.5, in 0.01..=3.0;
        /// The days in which skill drifts by one volatility. 30.
        period_days: f64 = 30.0, in 0.001..=1e6;
        /// The periods of drift that each match adds as well. 0.1.
        periods_per_match: f64 = 0.1, in 0.0..=100.0;
        /// The first matches of a player, in which the rating moves quickly. 10.
        placement_matches: u32 = 10;
        /// The least deviation during those. 150.
        placement_deviation: f64 = 150.0, in 0.0..=1000.0;
    }
}

settings! {
    /// The visible rating.
    ///
    /// See [`Settings`](crate::ladder::Settings) for an example.
    VisibleSettings {
        /// What a new player's hidden rating maps to. 4000.
        centre: f64 = 4000.0, in -POINTS..=POINTS;
        /// Visible points for each hidden point. 5.
        scale: f64 = 5.0, in 0.001..=1000.0;
        /// The change for an even match, once the two ratings agree. 60.
        step: f64 = 60.0, in 0.0..=POINTS;
        /// Each such distance from the mapped hidden rating speeds changes towards it, and slows those away. 1000.
        catch_up: f64 = 1000.0, in 1.0..=1e9;
        /// The most that one match changes it. 300.
        max_change: f64 = 300.0, in 0.0..=POINTS;
        /// At or below this, nothing is lost. 2000.
        protected: f64 = 2000.0, in 0.0..=POINTS;
        /// The distance between floors. 500.
        floor_step: f64 = 500.0, in 1.0..=POINTS;
        /// The highest floor. 6000.
        max_floor: f64 = 6000.0, in 0.0..=POINTS;
        /// Added to each win below `bonus_below`. 10.
        bonus: f64 = 10.0, in 0.0..=POINTS;
        /// Where the bonus ends. 6500.
        bonus_below: f64 = 6500.0, in 0.0..=POINTS;
    }
}

settings! {
    /// Rating points for each statistic of a team's levels; all 0 by default.
    ///
    /// See [`Settings`](crate::ladder::Settings) for an example.
    LevelWeights {
        /// For the highest level.
        max: f64 = 0.0, in 0.0..=POINTS;
        /// For the mean level.
        mean: f64 = 0.0, in 0.0..=POINTS;
        /// For the root of the variance.
        spread: f64 = 0.0, in -POINTS..=POINTS;
        /// For the damped skewness.
        skew: f64 = 0.0, in -POINTS..=POINTS;
    }
}

settings! {
    /// The team handicap.
    ///
    /// ```
    /// use dice_core::ladder::{HandicapSettings, Role, Unit};
    ///
    /// let team = |level| [Unit::new(level).role(Role::Fighter); 2];
    /// assert_eq!(HandicapSettings::default().between(&team(20), &team(18))?.total, 70.0);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    HandicapSettings {
        /// Every handicap, the host's own too, is multiplied by this. 1.
        scale: f64 = 1.0, in 0.0..=100.0;
        /// The most units in a team. 6.
        team_size: u32 = 6, in 1.0..=1000.0;
        /// The highest level of a unit. 30.
        level_cap: u32 = 30, in 1.0..=10_000.0;
        /// The highest level of an item. 30.
        equipment_cap: u32 = 30, in 0.0..=10_000.0;
        /// The level score: 5, 30, 2 and 0.5.
        level: LevelWeights = LevelWeights { max: 5.0, mean: 30.0, spread: 2.0, skew: 0.5 };
        /// The equipment score: 1, 8, 0.5 and 0.1.
        equipment: LevelWeights = LevelWeights { max: 1.0, mean: 8.0, spread: 0.5, skew: 0.1 };
        /// Added to the variance under the skewness, which then fades as levels become equal. 1.
        skew_damping: f64 = 1.0, in 0.001..=1e6;
        /// Rating points for the mean of each unit's ability to the power `ability_power`. 20.
        ability: f64 = 20.0, in 0.0..=POINTS;
        /// The bend of that curve. 0.5.
        ability_power: f64 = 0.5, in 0.01..=4.0;
        /// What is left of the ability score when every unit on both sides is at the cap. 0.2.
        ability_at_cap: f64 = 0.2, in 0.0..=1.0;
        /// A team whose role entropy, from 0 to 1, is no more than this is extreme. 0.45.
        extreme_entropy: f64 = 0.45, in 0.0..=1.0;
        /// Whether roles count in predictions and updates, and not only in pairing. No.
        roles_in_updates: bool = false;
        /// If so, the rating points of a pure counter. 150.
        role_points: f64 = 150.0, in 0.0..=POINTS;
        /// Whether a [fit](Settings::fit) takes team strength to say nothing about skill, where the
/// results cannot tell the two apart. Yes.
        independent_of_skill: bool = true;
        /// Rising points (raw, final) of a curve through 0 that the teams' sum goes through; none.
        curve: Vec<(f64, f64)> = Vec::new();
    }
}

settings! {
    /// The queue.
    ///
    /// See [`Settings`](crate::ladder::Settings) for an example.
    QueueSettings {
        /// From each wait in ms, how far from even odds a match may be:
        /// 0.025 at once, 0.05 from 15 s, 0.1 from 25 s, 0.25 from 31 s, and anything from 50 s.
        windows: Vec<(u32, f64)> = vec![(0, 0.025), (15_000, 0.05), (25_000, 0.1), (31_000, 0.25), (50_000, 0.5)];
        /// How many tickets on each side, by strength, are considered. 8.
        candidates: u32 = 8, in 1.0..=1000.0;
        /// A level of difference in the teams' means counts as this far from even odds. 0.004.
        level_weight: f64 = 0.004, in 0.0..=1.0;
        /// A fully extreme pairing of roles counts as this far. 0.03.
        role_weight: f64 = 0.03, in 0.0..=1.0;
        /// Two players are not paired again for this long. 300,000.
        rematch_ms: u32 = 300_000;
        /// The shortest wait for a bot. 60,000.
        bot_from_ms: u32 = 60_000;
        /// The longest. 90,000.
        bot_by_ms: u32 = 90_000;
        /// Bots are for visible ratings under this, and hidden ones that map under it. 7000.
        bot_below: f64 = 7000.0, in 0.0..=1e9;
        /// Nobody who may have a bot is paired with less chance than this. 0.1.
        least_chance: f64 = 0.1, in 0.0..=0.5;
        /// Whether `join` refuses a player in an open match, until that has a result or lapses. Yes.
one_match_at_a_time: bool = true;
        /// A match with no result is closed after this long. 3,600,000.
        match_ms: u32 = 3_600_000;
        /// The ids of at least so many latest results are kept, to know one that comes again. 10,000.
        remembered_results: u32 = 10_000, in 1.0..=1e8;
        /// The one skill that all bots have. 1500.
        bot_rating: f64 = 1500.0, in -POINTS..=POINTS;
        /// How well that is known. 50.
        bot_deviation: f64 = 50.0, in 1.0..=1000.0;
        /// The share of the usual update that a bot match makes. 0.5.
        bot_weight: f64 = 0.5, in 0.0..=1.0;
    }
}

/// Every number of a [`Ladder`](super::Ladder). Any that is left out of JSON has its default.
///
/// ```
/// use dice_core::ladder::{Ladder, Settings};
///
/// let mut settings = Settings::default();
/// settings.hidden.period_days = 7.0;
/// let ladder = Ladder::new(settings, "seed")?;
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The hidden rating.
    pub hidden: HiddenSettings,
    /// The visible rating.
    pub visible: VisibleSettings,
    /// The team handicap.
    pub handicap: HandicapSettings,
    /// The queue.
    pub queue: QueueSettings,
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let Self {
            hidden,
            visible,
            handicap,
            queue,
        } = self;
        let parts = [
            ("hidden", hidden.check_ranges()),
            ("visible", visible.check_ranges()),
            ("handicap", handicap.check()),
            ("queue", queue.check()),
        ];
        parts
            .into_iter()
            .try_for_each(|(key, checked)| checked.map_err(|error| error.under(key)))
    }
}

impl HandicapSettings {
    /// How fast the spread and the skew can fall, at most, as a multiple of how fast the mean rises.
    pub(super) fn slopes(&self) -> [f64; 2] {
        let others = f64::from(self.team_size.max(2) - 1);
        [others.sqrt(), 5.0 * others]
    }

    fn check(&self) -> Result<()> {
        self.check_ranges()?;
        let [spread, skew] = self.slopes();
        for (key, weights) in [("level", &self.level), ("equipment", &self.equipment)] {
            weights.check_ranges().map_err(|error| error.under(key))?;
            let needed = weights.spread.abs() * spread + weights.skew.abs() * skew;
            let message = format!(
                "levelling up could lower the score: with this `spread` and `skew`, `mean` must be {needed:.2} or more"
            );
            require(weights.mean >= needed * (1.0 - 1e-12), key, message)?;
        }
        let points = || [(0.0, 0.0)].into_iter().chain(self.curve.iter().copied());
        let rises = points()
            .zip(points().skip(1))
            .all(|(a, b)| a.0 < b.0 && a.1 <= b.1 && b.0.is_finite() && b.1 <= POINTS);
        require(rises, "curve", "the points must rise from (0, 0)")
    }
}

impl QueueSettings {
    fn check(&self) -> Result<()> {
        self.check_ranges()?;
        let widens = self.windows.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1)
            && self
                .windows
                .iter()
                .all(|step| (0.0..=0.5).contains(&step.1));
        require(
            widens && !self.windows.is_empty(),
            "windows",
            "these must widen with the wait, from 0 to at most 0.5",
        )?;
        require(
            self.bot_from_ms <= self.bot_by_ms,
            "bot_by_ms",
            "this is before `bot_from_ms`",
        )
    }
}
