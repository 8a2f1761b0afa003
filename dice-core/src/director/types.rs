//! What the host sees, and what the director wants.

use serde::{Deserialize, Serialize};

names! {
    /// What a shot at the player would meet first; see [`Observation`].
    #[derive(Default)]
    pub enum LineOfFire {
        /// The player.
        #[default]
        Clear = "clear",
        /// A wall.
        Wall = "wall",
        /// Another enemy.
        Ally = "ally",
    }
}

names! {
    /// What the player can be seen to be doing.
    ///
    /// See the [module](crate::director) for an example.
    #[derive(Default)]
    pub enum Threat {
        /// Nothing that shows, a tap of the button included.
        #[default]
        None = "none",
        /// Winding up an attack that is no combo, such as a charge.
        WindUp = "wind_up",
        /// The first hit of a combo, from its wind-up on. It is never blocked.
        ComboOpener = "combo_opener",
        /// A later hit of the combo.
        ComboFollowUp = "combo_follow_up",
    }
}

names! {
    /// Where an enemy should move.
    ///
    /// See the [module](crate::director) for an example.
    #[derive(Default)]
    pub enum Movement {
        /// Stand.
        #[default]
        Hold = "hold",
        /// Towards the player.
        Approach = "approach",
        /// Away from the player.
        Retreat = "retreat",
        /// On along its patrol.
        Patrol = "patrol",
        /// Face the other way on its patrol, without a step.
        TurnAround = "turn_around",
        /// In a top-down game, round the player so that its bearing falls.
        Clockwise = "clockwise",
        /// The other way.
        Anticlockwise = "anticlockwise",
    }
}

names! {
    /// What an enemy should do.
    ///
    /// See the [module](crate::director) for an example.
    #[derive(Default)]
    pub enum Action {
        /// Nothing.
        #[default]
        None = "none",
        /// Wind up a swing, a shot or a summons.
        WindUp = "wind_up",
        /// Deal the swing's damage now, if the player is in reach. Each swing gives this once.
        Strike = "strike",
        /// The rest of the strike.
        FollowThrough = "follow_through",
        /// Recover from the swing.
        Recover = "recover",
        /// The hook for an archer: loose a shot now.
        Shoot = "shoot",
        /// The hook for a summoner: call for help now.
        Summon = "summon",
        /// Keep the guard up.
        Block = "block",
        /// Reel from a [stagger](super::Director::stagger).
        Reel = "reel",
    }
}

/// What the host sees of one enemy.
///
/// ```
/// use dice_core::director::{LineOfFire, Observation};
///
/// let mut archer = Observation::new(7, 110.0);
/// (archer.line_of_fire, archer.blocked_away) = (LineOfFire::Wall, true);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Observation {
    /// The id that it was added with.
    pub id: u64,
    /// Its distance from the player.
    pub distance: f64,
    /// Its side: the direction from the player to it, in radians. In a side view, 0 or π.
    #[serde(default)]
    pub bearing: f64,
    /// What its shot would meet first.
    #[serde(default)]
    pub line_of_fire: LineOfFire,
    /// It does not know of the player, and patrols.
    #[serde(default)]
    pub unaware: bool,
    /// A step towards the player meets a ledge or a wall.
    #[serde(default)]
    pub blocked_toward: bool,
    /// A step away does.
    #[serde(default)]
    pub blocked_away: bool,
    /// The next step of its patrol does, or of its way round the player.
    #[serde(default)]
    pub blocked_ahead: bool,
    /// The player has it trapped, so that an archer must swing.
    #[serde(default)]
    pub cornered: bool,
}

impl Observation {
    /// An enemy that sees the player, on open ground, with a clear line.
    pub fn new(id: u64, distance: f64) -> Self {
        Self {
            id,
            distance,
            bearing: 0.0,
            line_of_fire: LineOfFire::Clear,
            unaware: false,
            blocked_toward: false,
            blocked_away: false,
            blocked_ahead: false,
            cornered: false,
        }
    }
}

/// What the director wants of one enemy until the next step.
///
/// See the [module](crate::director) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Intent {
    /// The enemy's id.
    pub id: u64,
    /// Where to move.
    pub movement: Movement,
    /// How fast, in distance a second.
    pub pace: f64,
    /// What to do.
    pub action: Action,
    /// The tokens that it holds.
    pub tokens: u32,
}
