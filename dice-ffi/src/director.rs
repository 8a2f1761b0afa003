//! The attack director.

use dice_core::Limits;
use dice_core::Saved;
use dice_core::director::Arena;
use dice_core::director::{
    Action, Director, Intent, LineOfFire, Movement, Observation, Release, Threat,
};
use dice_core::request::changed;

use crate::boundary::{dice_str, fill, number_of, numbered, room, slice, to_json, unused};
use crate::limits::{or_default, restored};
use crate::status::Result;

/// A shot would meet the player.
pub const DICE_FIRE_CLEAR: u32 = 0;
/// A shot would meet a wall first.
pub const DICE_FIRE_WALL: u32 = 1;
/// A shot would meet another enemy first.
pub const DICE_FIRE_ALLY: u32 = 2;

const LINES: [(u32, LineOfFire); 3] = [
    (DICE_FIRE_CLEAR, LineOfFire::Clear),
    (DICE_FIRE_WALL, LineOfFire::Wall),
    (DICE_FIRE_ALLY, LineOfFire::Ally),
];

/// The player shows no attack.
pub const DICE_THREAT_NONE: u32 = 0;
/// The player winds up an attack that is no combo.
pub const DICE_THREAT_WIND_UP: u32 = 1;
/// The first hit of a combo, which is never blocked.
pub const DICE_THREAT_COMBO_OPENER: u32 = 2;
/// A later hit of the combo.
pub const DICE_THREAT_COMBO_FOLLOW_UP: u32 = 3;

const THREATS: [(u32, Threat); 4] = [
    (DICE_THREAT_NONE, Threat::None),
    (DICE_THREAT_WIND_UP, Threat::WindUp),
    (DICE_THREAT_COMBO_OPENER, Threat::ComboOpener),
    (DICE_THREAT_COMBO_FOLLOW_UP, Threat::ComboFollowUp),
];

/// Stand.
pub const DICE_MOVEMENT_HOLD: u32 = 0;
/// Move towards the player.
pub const DICE_MOVEMENT_APPROACH: u32 = 1;
/// Move away from the player.
pub const DICE_MOVEMENT_RETREAT: u32 = 2;
/// Move on along the patrol.
pub const DICE_MOVEMENT_PATROL: u32 = 3;
/// Face the other way, without a step.
pub const DICE_MOVEMENT_TURN_AROUND: u32 = 4;

/// In a top-down game, move round the player so that the bearing falls.
pub const DICE_MOVEMENT_CLOCKWISE: u32 = 5;
/// The other way.
pub const DICE_MOVEMENT_ANTICLOCKWISE: u32 = 6;
const MOVEMENTS: [(u32, Movement); 7] = [
    (DICE_MOVEMENT_HOLD, Movement::Hold),
    (DICE_MOVEMENT_APPROACH, Movement::Approach),
    (DICE_MOVEMENT_RETREAT, Movement::Retreat),
    (DICE_MOVEMENT_PATROL, Movement::Patrol),
    (DICE_MOVEMENT_TURN_AROUND, Movement::TurnAround),
    (DICE_MOVEMENT_CLOCKWISE, Movement::Clockwise),
    (DICE_MOVEMENT_ANTICLOCKWISE, Movement::Anticlockwise),
];

/// Do nothing.
pub const DICE_ACTION_NONE: u32 = 0;
/// Wind up a swing, a shot or a summons.
pub const DICE_ACTION_WIND_UP: u32 = 1;
/// Deal the swing's damage now, if the player is in reach. Each swing gives this once.
pub const DICE_ACTION_STRIKE: u32 = 2;
/// The rest of the strike.
pub const DICE_ACTION_FOLLOW_THROUGH: u32 = 3;
/// Recover from the swing.
pub const DICE_ACTION_RECOVER: u32 = 4;
/// Loose a shot now.
pub const DICE_ACTION_SHOOT: u32 = 5;
/// Call for help now.
pub const DICE_ACTION_SUMMON: u32 = 6;
/// Keep the guard up.
pub const DICE_ACTION_BLOCK: u32 = 7;

/// Reel from a stagger.
pub const DICE_ACTION_REEL: u32 = 8;
const ACTIONS: [(u32, Action); 9] = [
    (DICE_ACTION_NONE, Action::None),
    (DICE_ACTION_WIND_UP, Action::WindUp),
    (DICE_ACTION_STRIKE, Action::Strike),
    (DICE_ACTION_FOLLOW_THROUGH, Action::FollowThrough),
    (DICE_ACTION_RECOVER, Action::Recover),
    (DICE_ACTION_SHOOT, Action::Shoot),
    (DICE_ACTION_SUMMON, Action::Summon),
    (DICE_ACTION_BLOCK, Action::Block),
    (DICE_ACTION_REEL, Action::Reel),
];

/// The normal attack.
pub const DICE_RELEASE_NORMAL: u32 = 0;
/// The charged attack.
pub const DICE_RELEASE_CHARGED: u32 = 1;

const RELEASES: [(u32, Release); 2] = [
    (DICE_RELEASE_NORMAL, Release::Normal),
    (DICE_RELEASE_CHARGED, Release::Charged),
];

/// What the host sees of one enemy. All zeros is an alert enemy on open ground with a clear line.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct dice_observation {
    /// The id that it was added with.
    pub id: u64,
    /// Its distance from the player.
    pub distance: f64,
    /// The direction from the player to it, in radians. In a side view, 0 or pi.
    pub bearing: f64,
    /// A DICE_FIRE_ constant.
    pub line_of_fire: u32,
    /// It does not know of the player, and patrols.
    pub unaware: bool,
    /// A step towards the player meets a ledge or a wall.
    pub blocked_toward: bool,
    /// A step away does.
    pub blocked_away: bool,
    /// The next step of its patrol does, or of its way round the player.
    pub blocked_ahead: bool,
    /// The player has it trapped.
    pub cornered: bool,
    /// Zero.
    pub reserved: [u64; 2],
}

/// What the director wants of one enemy until the next step.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct dice_intent {
    /// The enemy's id.
    pub id: u64,
    /// A DICE_MOVEMENT_ constant.
    pub movement: u32,
    /// A DICE_ACTION_ constant.
    pub action: u32,
    /// How fast to move, in distance a second.
    pub pace: f64,
    /// The tokens that it holds.
    pub tokens: u32,
    /// Zero.
    pub reserved: [u64; 2],
}

fn observation_of(plain: &dice_observation) -> Result<Observation> {
    let mut seen = Observation::new(plain.id, plain.distance);
    (seen.bearing, seen.line_of_fire) = (
        plain.bearing,
        numbered("line of fire", plain.line_of_fire, &LINES)?,
    );
    (seen.unaware, seen.cornered) = (plain.unaware, plain.cornered);
    (seen.blocked_toward, seen.blocked_away, seen.blocked_ahead) = (
        plain.blocked_toward,
        plain.blocked_away,
        plain.blocked_ahead,
    );
    unused(plain.reserved).map(|()| seen)
}

fn plain_intent(
    Intent {
        id,
        movement,
        action,
        pace,
        tokens,
        ..
    }: Intent,
) -> dice_intent {
    dice_intent {
        id,
        movement: number_of(movement, &MOVEMENTS),
        action: number_of(action, &ACTIONS),
        pace,
        tokens,
        reserved: [0; 2],
    }
}

handles! {
    /// Directs the enemies around one player.
    dice_director = Director, dice_director_free;
}

exports! {
    /// A director with no enemies yet. `bestiary` and `settings` are JSON.
    fn dice_director_new(bestiary: dice_str, settings: dice_str, seed: &str) -> Director {
        Director::new(
            bestiary.json_or_default()?,
            settings.json_or_default()?,
            seed,
        )?
    }
    /// Adds an enemy of a kind in the bestiary, under the host's own id.
    fn dice_director_add(director: &mut Director, id: u64, kind: &str) { director.add(id, kind)?; }
    /// Removes an enemy that died, which frees its tokens.
    fn dice_director_remove(director: &mut Director, id: u64) { director.remove(id)?; }
    /// Writes `count` intents for `count` observations, one of each enemy. `threat` is a DICE_THREAT_
    /// constant.
    fn dice_director_step(
        director: &mut Director,
        now_ms: u64,
        threat: u32,
        observations: *const dice_observation,
        count: usize,
        intents: *mut dice_intent,
    ) {
        room(intents, count)?;
        // SAFETY: the caller gives `count` observations.
        let seen = unsafe { slice(observations, count)? }
            .iter()
            .map(observation_of);
        let seen = seen.collect::<Result<Vec<_>>>()?;
        let steps = director.step(now_ms, numbered("threat", threat, &THREATS)?, &seen)?;
        // SAFETY: the caller has room for `count`, and a step gives one for each observation.
        unsafe {
            fill(
                intents,
                count,
                None,
                steps.into_iter().map(plain_intent).collect(),
            )?
        }
    }
    /// Every setting.
    fn dice_director_settings_json(director: &Director) -> String { to_json(director.settings())? }
    /// The attack for a button held this long, as a DICE_RELEASE_ constant.
    fn dice_director_resolve_release(director: &Director, held_ms: u64, has_stamina: bool) -> u32 {
        number_of(
            director.settings().resolve_release(held_ms, has_stamina),
            &RELEASES,
        )
    }
    /// Whether a button held this long shows as charging.
    fn dice_director_shows_charging(director: &Director, held_ms: u64) -> bool {
        director.settings().shows_charging(held_ms)
    }
    /// The state as JSON, which every later release can restore.
    fn dice_director_save(director: &Director) -> String { director.save()? }
    /// The inverse of dice_director_save().
    fn dice_director_restore(json: &str) -> Director { restored(json, None)? }
    /// Runs {"bodies": [[kind, x, y], ...], "gaps", "duration_ms", "step_ms", "travel", "settings",
    /// "bestiary"}.
    fn dice_director_simulate_arena_json(arena: dice_str, limits: Option<&Limits>) -> String {
        to_json(arena.json::<Arena>()?.run_with(&or_default(limits))?)?
    }
    /// Changes the settings that are given in JSON. The others keep their values.
    fn dice_director_set_settings(director: &mut Director, changes: &str) {
        director.set_settings(changed(director.settings(), changes)?)?;
    }
    /// Cancels an enemy's swing or aim and frees its tokens. It reels for so long from the last step.
    fn dice_director_stagger(director: &mut Director, id: u64, duration_ms: u32) {
        director.stagger(id, duration_ms)?;
    }
}
