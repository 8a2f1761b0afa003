//! The enemy world.

use std::ffi::c_void;

use dice_core::Saved;
use dice_core::request::changed;
use dice_core::world::{Actor, ActorKind, Enemy, Event, Settings, World};
use std::mem::MaybeUninit;

use crate::boundary::{dice_str, fill, need, numbered, slice, to_json, unused};
use crate::limits::restored;
use crate::status::Result;

/// An adventurer who is out to fight.
pub const DICE_ACTOR_FIGHTING_ADVENTURER: u32 = 0;
/// Any other adventurer, who counts towards the cap but by default is no target.
pub const DICE_ACTOR_ADVENTURER: u32 = 1;
/// A builder.
pub const DICE_ACTOR_BUILDER: u32 = 2;
/// An arrow tower.
pub const DICE_ACTOR_ARROW_TOWER: u32 = 3;
/// The castle.
pub const DICE_ACTOR_CASTLE: u32 = 4;
/// Any other building.
pub const DICE_ACTOR_BUILDING: u32 = 5;

const KINDS: [(u32, ActorKind); 6] = [
    (
        DICE_ACTOR_FIGHTING_ADVENTURER,
        ActorKind::FightingAdventurer,
    ),
    (DICE_ACTOR_ADVENTURER, ActorKind::Adventurer),
    (DICE_ACTOR_BUILDER, ActorKind::Builder),
    (DICE_ACTOR_ARROW_TOWER, ActorKind::ArrowTower),
    (DICE_ACTOR_CASTLE, ActorKind::Castle),
    (DICE_ACTOR_BUILDING, ActorKind::Building),
];

/// An enemy appeared.
pub const DICE_EVENT_SPAWNED: u32 = 0;
/// An enemy attacked.
pub const DICE_EVENT_ATTACKED: u32 = 1;
/// An enemy was struck, and lives.
pub const DICE_EVENT_STRUCK: u32 = 2;
/// An enemy was struck, and died.
pub const DICE_EVENT_KILLED: u32 = 3;
/// In an invasion, an enemy has no way to the castle.
pub const DICE_EVENT_NO_ROUTE: u32 = 4;

/// One of the host's people or buildings, as it stands this tick.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct dice_actor {
    /// The host's number for it.
    pub id: u64,
    /// A DICE_ACTOR_ constant.
    pub kind: u32,
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
    /// Its defence.
    pub defence: i32,
    /// Whether it has an armour class, which enemies that attack with a d20 need.
    pub has_ac: bool,
    /// That armour class.
    pub ac: i32,
    /// The chance that a blow misses it, read as the decimal that it prints as.
    pub dodge: f64,
    /// Zero.
    pub reserved: [u64; 2],
}

/// A living enemy.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct dice_enemy {
    /// Its number, never used again.
    pub id: u64,
    /// Its position in the bestiary.
    pub kind_index: usize,
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
    /// Its hit points left.
    pub hp: u32,
    /// Whether it is after an actor.
    pub has_target: bool,
    /// That actor's id.
    pub target: u64,
    /// Zero.
    pub reserved: [u64; 2],
}

/// Something that happened. Fields that do not apply are 0. Skip an event whose type you do not
/// know.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct dice_event {
    /// A DICE_EVENT_ constant.
    pub event_type: u32,
    /// The enemy's id.
    pub enemy: u64,
    /// Spawned: its position in the bestiary.
    pub kind_index: usize,
    /// Spawned: its column.
    pub x: i32,
    /// Spawned: its row.
    pub y: i32,
    /// Attacked: the actor's id.
    pub target: u64,
    /// Attacked, struck, killed: whether the blow landed.
    pub landed: bool,
    /// Attacked: whether it was the projectile of the enemy's kind.
    pub projectile: bool,
    /// Attacked, struck, killed: the damage after defence.
    pub damage: u32,
    /// Killed: the experience that it yields.
    pub xp: u32,
    /// Killed: the gold that it yields.
    pub gold: u32,
    /// Zero.
    pub reserved: [u64; 2],
}

impl From<Event> for dice_event {
    fn from(event: Event) -> Self {
        let of = |event_type, enemy| Self {
            event_type,
            enemy,
            ..Self::default()
        };
        let blow = |event: Self, damage: Option<u32>| Self {
            landed: damage.is_some(),
            damage: damage.unwrap_or(0),
            ..event
        };
        match event {
            Event::Spawned {
                enemy,
                kind_index,
                x,
                y,
                ..
            } => Self {
                kind_index,
                x,
                y,
                ..of(DICE_EVENT_SPAWNED, enemy)
            },
            Event::Attacked {
                enemy,
                target,
                damage,
                projectile,
                ..
            } => Self {
                target,
                projectile: projectile.is_some(),
                ..blow(of(DICE_EVENT_ATTACKED, enemy), damage)
            },
            Event::Struck { enemy, damage, .. } => blow(of(DICE_EVENT_STRUCK, enemy), damage),
            Event::Killed {
                enemy,
                damage,
                xp,
                gold,
                ..
            } => Self {
                xp,
                gold,
                ..blow(of(DICE_EVENT_KILLED, enemy), Some(damage))
            },
            Event::NoRoute { enemy, .. } => of(DICE_EVENT_NO_ROUTE, enemy),
            _ => of(u32::MAX, 0),
        }
    }
}

fn actor_of(plain: &dice_actor) -> Result<Actor> {
    let mut actor = Actor::new(
        plain.id,
        numbered("kind of actor", plain.kind, &KINDS)?,
        plain.x,
        plain.y,
    );
    (actor.defence, actor.ac, actor.dodge) = (
        plain.defence,
        plain.has_ac.then_some(plain.ac),
        plain.dodge.try_into()?,
    );
    unused(plain.reserved).map(|()| actor)
}

handles! {
    /// The enemies on the host's tile map.
    dice_world = World, dice_world_free;
}

exports! {
    /// An empty world on {"rows": [...], "legend": {...}}. `bestiary` and `settings` are JSON too, or
    /// NULL for the defaults. `seed` is any text, even an empty one, and the same one gives the same run.
    fn dice_world_new(map: dice_str, bestiary: dice_str, settings: dice_str, seed: &str) -> World {
        World::new(
            map.json()?,
            bestiary.json_or_default()?,
            settings.json_or_default()?,
            seed,
        )?
    }
    /// Plays one tick, given the host's `count` actors, and calls `on_event` for each event after it.
    /// The callback must not use this world.
    fn dice_world_tick(
        world: &mut World,
        actors: *const dice_actor,
        count: usize,
        on_event: Option<extern "C" fn(user: *mut c_void, event: &dice_event)>,
        user: *mut c_void,
    ) {
        // SAFETY: the caller gives `count` actors.
        let actors = unsafe { slice(actors, count)? }
            .iter()
            .map(actor_of)
            .collect::<Result<Vec<_>>>()?;
        let on_event = need(on_event)?;
        world
            .tick(&actors)?
            .into_iter()
            .for_each(|event| on_event(user, &event.into()));
    }
    /// Places an enemy, whatever the cap, and gives its id.
    fn dice_world_spawn(world: &mut World, kind: &str, x: i32, y: i32) -> u64 {
        world.spawn(kind, x, y)?
    }
    /// Aims a blow at an enemy, which may dodge it, and takes it less its defence.
    fn dice_world_strike(world: &mut World, enemy: u64, blow: u32) -> dice_event {
        world.strike(enemy, blow)?.into()
    }
    /// Changes a tile to the symbol with this Unicode code point.
    fn dice_world_set_tile(world: &mut World, x: i32, y: i32, symbol: u32) {
        world.set_tile(
            x,
            y,
            char::from_u32(symbol).unwrap_or(char::REPLACEMENT_CHARACTER),
        )?;
    }
    /// Sends every enemy towards the castle on this tile.
    fn dice_world_start_invasion(world: &mut World, x: i32, y: i32) { world.start_invasion(x, y)?; }
    /// Lets the enemies go home.
    fn dice_world_end_invasion(world: &mut World) { world.end_invasion(); }
    /// The living enemies, by id.
    fn dice_world_enemies(
        world: &World,
        buffer: *mut dice_enemy,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let plain = |enemy: &Enemy| dice_enemy {
            id: enemy.id,
            kind_index: enemy.kind_index,
            x: enemy.x,
            y: enemy.y,
            hp: enemy.hp,
            has_target: enemy.target.is_some(),
            target: enemy.target.unwrap_or(0),
            reserved: [0; 2],
        };
        let items = world.enemies().iter().map(plain).collect();
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
    /// The bestiary that `kind_index` points into.
    fn dice_world_bestiary_json(world: &World) -> String { to_json(world.bestiary())? }
    /// The ticks so far.
    fn dice_world_ticks(world: &World) -> u64 { world.ticks() }
    /// The number of enemies at which spawning stops.
    fn dice_world_spawn_cap(settings: dice_str, adventurers: u32) -> u32 {
        settings
            .json_or_default::<Settings>()?
            .spawn_cap(adventurers)
    }
    /// The state as JSON, which every later release can restore.
    fn dice_world_save(world: &World) -> String { world.save()? }
    /// The inverse of dice_world_save().
    fn dice_world_restore(json: &str) -> World { restored(json, None)? }
    /// A list of what in the map and the bestiary may not be meant, such as an enemy that never spawns.
    fn dice_world_notes_json(world: &World) -> String { to_json(world.notes())? }
    /// Every setting.
    fn dice_world_settings_json(world: &World) -> String { to_json(world.settings())? }
    /// Changes the settings that are given in JSON. The others keep their values.
    fn dice_world_set_settings(world: &mut World, changes: &str) {
        world.set_settings(changed(world.settings(), changes)?)?;
    }
    /// Takes an enemy away, with no reward.
    fn dice_world_remove(world: &mut World, enemy: u64) { world.remove(enemy)?; }
    /// Heals an enemy, up to the hit points of its kind, and gives what it then has.
    fn dice_world_heal(world: &mut World, enemy: u64, amount: u32) -> u32 {
        world.heal(enemy, amount)?
    }
    /// Multiplies an enemy's speed by a factor from 0 to 1, for so many ticks.
    fn dice_world_slow(world: &mut World, enemy: u64, factor: f64, ticks: u32) {
        world.slow(enemy, factor, ticks)?;
    }
    /// Puts an enemy on another tile, as a knock-back does.
    fn dice_world_move_to(world: &mut World, enemy: u64, x: i32, y: i32) {
        world.move_to(enemy, x, y)?;
    }
}
