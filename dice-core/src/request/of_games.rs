//! The methods of the game systems.

use std::path::PathBuf;

use super::arguments::{Bounds, Lent};
use super::interface::Interface;
use super::keys::{Keys, merged};
use crate::data::Item;
use crate::director::{self, Arena, ArenaReport, Director, Intent, Observation, Release, Threat};
use crate::fight::{Bestiary, Combatant, Fight, Matchup, Odds};
use crate::ladder::{
    Calibration, Handicap, Ladder, Match, Pairing, Player, Population, PopulationReport, Rating,
    Sample, Settings, Traffic, TrafficReport, Unit,
};
use crate::world::{self, Actor, Enemy, Event, Map, World};
use crate::{Build, Saved};

pub(super) fn describe(interface: &mut Interface) {
    interface.class::<GameFunctions>();
    interface.class::<Bestiary>();
    interface.class::<World>();
    interface.class::<Director>();
    interface.class::<Ladder>();
}

pub(super) struct GameFunctions;

methods!(GameFunctions {
    fn bestiary(_, text: String) => Bestiary { Bestiary::from_json(&text)? }
    fn bestiary_from_file(_, path: Lent<PathBuf>) => Bestiary { Bestiary::from_file(path.0)? }
    fn bestiary_from_csv(_, text: String) => Bestiary { Bestiary::from_csv(&text)? }
    fn bestiary_from_toml(_, text: String) => Bestiary { Bestiary::from_toml(&text)? }

    fn fight(_, keys: Fight) -> Keys<Fight> { keys.check().map(|()| Keys(keys))? }
    fn solve_fight(_, keys: Fight, limits: Bounds) -> Odds { keys.solve_with(&limits)? }
    fn simulate_fight(_, keys: Fight, trials: u32, seed: String, limits: Bounds) -> Odds {
        keys.simulate_with(trials, seed, &limits)?
    }
    fn matchups(_, keys: Fight, limits: Bounds) -> Vec<Matchup> { keys.matchups_with(&limits)? }

    fn world(_, map: Map, bestiary: Bestiary, settings: world::Settings, seed: String) => World {
        World::new(map, bestiary, settings, seed)?
    }
    fn restore_world(_, saved: String, limits: Bounds) => World { limits.restore(&saved)? }
    fn spawn_cap(_, settings: world::Settings, adventurers: u32) -> u32 {
        settings.spawn_cap(adventurers)
    }

    fn director(_, bestiary: Bestiary, settings: director::Settings, seed: String) => Director {
        Director::new(bestiary, settings, seed)?
    }
    fn restore_director(_, saved: String, limits: Bounds) => Director { limits.restore(&saved)? }
    fn resolve_release(_, settings: director::Settings, held_ms: u64, has_stamina: bool)
        -> Release
    {
        settings.resolve_release(held_ms, has_stamina)
    }
    fn shows_charging(_, settings: director::Settings, held_ms: u64) -> bool {
        settings.shows_charging(held_ms)
    }
    fn arena(_, arena: Arena, limits: Bounds) -> ArenaReport { arena.run_with(&limits)? }

    fn ladder(_, settings: Settings, seed: String) => Ladder { Ladder::new(settings, seed)? }
    fn restore_ladder(_, saved: String, limits: Bounds) => Ladder { limits.restore(&saved)? }
    fn after_period(_, settings: Settings, rating: Rating, results: Vec<(Rating, f64)>) -> Rating {
        rating.after_period(&results, &settings.hidden)?
    }
    fn handicap(_, settings: Settings, team: Vec<Unit>, opposing_team: Vec<Unit>) -> Handicap {
        settings.handicap.between(&team, &opposing_team)?
    }
    fn evaluate(_, settings: Settings, matches: Vec<Match>, from_day: Option<f64>, limits: Bounds)
        -> Calibration
    {
        settings.evaluate_with(&matches, from_day, &limits)?
    }
    fn fit(_, settings: Settings, matches: Vec<Match>, limits: Bounds) -> Keys<Settings> {
        Keys(settings.fit_with(&matches, &limits)?)
    }
    fn evaluate_handicap(_, settings: Settings, samples: Vec<Sample>) -> Calibration {
        settings.evaluate_handicap(&samples)?
    }
    fn fit_handicap(_, settings: Settings, samples: Vec<Sample>, curve: bool, limits: Bounds)
        -> Keys<Settings>
    {
        Keys(settings.fit_handicap_with(&samples, curve, &limits)?)
    }
    fn population(_, settings: Settings, keys: Population, limits: Bounds) -> PopulationReport {
        keys.run_with(&settings, &limits)?
    }
    fn traffic(_, settings: Settings, keys: Traffic, limits: Bounds) -> TrafficReport {
        keys.run_with(&settings, &limits)?
    }
});

methods!(Bestiary {
    get keys(bestiary) -> Keys<&Bestiary> { Keys(bestiary) }
    get names(bestiary) -> Vec<&str> { bestiary.enemies().iter().map(|row| &*row.name).collect() }
    fn enemy(bestiary, name: String) -> Keys<&Combatant> { Keys(bestiary.get(&name)?) }
    fn creature(bestiary, combatant: Combatant) => Build { bestiary.creature(&combatant)? }
});

methods!(World {
    /// What in the map and the bestiary may not be meant, such as an enemy that never spawns.
    pub get notes(world) -> Vec<String> { world.notes() }
    /// The living enemies, by id.
    pub get enemies(world) -> Vec<Enemy> { world.enemies() }
    /// The ticks so far.
    pub get ticks(world) -> u64 { world.ticks() }
    /// A copy of every setting.
    pub get settings(world) -> Keys<&world::Settings> { Keys(world.settings()) }
    /// Changes these settings while it runs. The others keep their values.
    pub mut set_settings(world, changes: Item) {
        world.set_settings(merged(world.settings(), changes)?)?
    }
    /// Places an enemy, whatever the cap, and gives its id.
    pub mut spawn(world, kind: String, x: i32, y: i32) -> u64 { world.spawn(&kind, x, y)? }
    /// Aims a blow at an enemy, which may dodge it, and takes it less its defence.
    pub mut strike(world, enemy: u64, blow: u32) -> Event { world.strike(enemy, blow)? }
    /// Takes an enemy away, with no reward.
    pub mut remove(world, enemy: u64) { world.remove(enemy)? }
    /// Heals an enemy, up to the hit points of its kind, and gives what it then has.
    pub mut heal(world, enemy: u64, amount: u32) -> u32 { world.heal(enemy, amount)? }
    /// Multiplies an enemy's speed by a factor from 0 to 1, for so many ticks.
    pub mut slow(world, enemy: u64, factor: f64, ticks: u32) { world.slow(enemy, factor, ticks)? }
    /// Puts an enemy on another tile, as a knock-back does.
    pub mut move_to(world, enemy: u64, x: i32, y: i32) { world.move_to(enemy, x, y)? }
    /// Changes a tile, as when the host builds a wall.
    pub mut set_tile(world, x: i32, y: i32, symbol: char) { world.set_tile(x, y, symbol)? }
    /// Sends every enemy towards the castle on this tile.
    pub mut start_invasion(world, x: i32, y: i32) { world.start_invasion(x, y)? }
    /// Lets the enemies go home.
    pub mut end_invasion(world) { world.end_invasion() }

    mut tick(world, actors: Vec<Actor>) -> Vec<Event> { world.tick(&actors)? }
    get bestiary(world) => Bestiary { world.bestiary().clone() }
    fn save(world) -> String { world.save()? }
});

methods!(Director {
    /// A copy of every setting.
    pub get settings(director) -> Keys<&director::Settings> { Keys(director.settings()) }
    /// Changes these settings while it runs. The others keep their values.
    pub mut set_settings(director, changes: Item) {
        director.set_settings(merged(director.settings(), changes)?)?
    }
    /// Adds an enemy of a kind in the bestiary, or a ready "blocker", "archer" or "summoner".
    pub mut add(director, id: u64, kind: String) { director.add(id, &kind)? }
    /// Removes an enemy that died, which frees its tokens.
    pub mut remove(director, id: u64) { director.remove(id)? }
    /// Cancels an enemy's swing or aim and frees its tokens. It reels for so long.
    pub mut stagger(director, id: u64, duration_ms: u32) { director.stagger(id, duration_ms)? }

    mut step(director, now_ms: u64, threat: Threat, observations: Vec<Observation>) -> Vec<Intent> {
        director.step(now_ms, threat, &observations)?
    }
    fn save(director) -> String { director.save()? }
});

methods!(Ladder {
    /// The season, from 1.
    pub get season(ladder) -> u32 { ladder.season() }
    /// How many are in the queue.
    pub get waiting(ladder) -> usize { ladder.waiting() }
    /// A copy of every setting.
    pub get settings(ladder) -> Keys<&Settings> { Keys(ladder.settings()) }
    /// Changes these settings while it runs. The others keep their values.
    pub mut set_settings(ladder, changes: Item) {
        ladder.set_settings(merged(ladder.settings(), changes)?)?
    }
    /// A player's standing; a new player's if the name is unknown.
    pub fn player(ladder, name: String) -> Player { ladder.player(&name) }
    /// Gives a player a rating from elsewhere, which ends their placement.
    pub mut set_rating(ladder, name: String, rating: Rating) { ladder.set_rating(&name, rating)? }
    /// Those who have played this season, by visible rating.
    pub fn leaderboard(ladder) -> Vec<&Player> { ladder.leaderboard() }
    /// The first so many of the leaderboard.
    pub fn top(ladder, count: usize) -> Vec<&Player> { ladder.top(count) }
    /// A player's place on the leaderboard, from 1, if they have played this season.
    pub fn rank(ladder, name: String) -> Option<usize> { ladder.rank(&name) }
    /// Everyone who has a rating, by name.
    pub fn players(ladder) -> Vec<&Player> { ladder.players().collect() }
    /// Forgets a player, with their ticket and open matches, and says whether they were known.
    pub mut delete_player(ladder, name: String) -> bool { ladder.delete_player(&name) }
    /// Sets every visible rating to 0. The hidden ones stay.
    pub mut new_season(ladder) { ladder.new_season() }
    /// Takes a player out of the queue, and says whether they were in it.
    pub mut leave(ladder, player: String) -> bool { ladder.leave(&player) }
    /// The matches that the queue has made and that have no result yet, the oldest first.
    pub fn open_matches(ladder) -> Vec<&Pairing> { ladder.open_matches().collect() }
    /// Closes a match with no result, and says whether it was open.
    pub mut cancel_match(ladder, id: String) -> bool { ladder.cancel_match(&id) }
    /// Says that the host's clock now reads `now_ms`, as after a restore in a new process.
    pub mut restart_clock(ladder, now_ms: u64) { ladder.restart_clock(now_ms) }
    /// Makes what matches it can, for the oldest tickets first.
    pub mut poll(ladder, now_ms: u64) -> Vec<Pairing> { ladder.poll(now_ms)? }

    fn predict(ladder, game: Match) -> f64 { ladder.predict(&game)? }
    mut record(ladder, game: Match) -> f64 { ladder.record(&game)? }
    mut join(ladder, player: String, team: Vec<Unit>, now_ms: u64) {
        ladder.join(&player, &team, now_ms)?
    }
    fn save(ladder) -> String { ladder.save()? }
});
