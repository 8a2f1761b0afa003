//! Bestiaries and fights.

use std::ffi::c_char;

use dice_core::fight::{Bestiary, Fight, Odds};
use dice_core::{Build, Dist, Limits};
use std::mem::MaybeUninit;

use crate::boundary::{dice_str, need, to_json};
use crate::exports::Output;
use crate::limits::or_default;

fn with_hp_left(odds: Odds, hp_left: Option<&mut MaybeUninit<Box<Dist>>>) -> Odds {
    if let Some(hp_left) = hp_left {
        hp_left.write(Box::new(odds.hp_left.clone()));
    }
    odds
}

exports! {
    /// Reads and checks a .toml, .json or .csv bestiary, and gives it as the JSON that the other
    /// functions take. A NULL `path` gives the default one.
    fn dice_bestiary_json(path: dice_str) -> String {
        to_json(
            path.read_optional()?
                .map(Bestiary::from_file)
                .transpose()?
                .unwrap_or_default(),
        )?
    }
    /// The same from the text of a CSV file.
    fn dice_bestiary_from_csv_json(csv: &str) -> String { to_json(Bestiary::from_csv(csv)?)? }
    /// The same from the text of a TOML file.
    fn dice_bestiary_from_toml_json(toml: &str) -> String { to_json(Bestiary::from_toml(toml)?)? }
    /// The exact odds of {"hero", "enemies", "tokens", "bestiary"}. `hp_left`, which may be NULL, gets
    /// the hero's hit points at the end; in the JSON that table is in its saved form, which is for
    /// dice_dist_restore_with(). dice_json_view() shows the JSON as the kind "odds".
    fn dice_fight_solve_json(
        fight: dice_str,
        limits: Option<&Limits>,
        out: Option<&mut MaybeUninit<*mut c_char>>,
        hp_left: Option<&mut MaybeUninit<Box<Dist>>>,
    ) {
        let out = need(out)?;
        let odds = fight.json::<Fight>()?.solve_with(&or_default(limits))?;
        out.write(to_json(with_hp_left(odds, hp_left))?.raw());
    }
    /// The same, estimated from so many seeded fights.
    fn dice_fight_simulate_json(
        fight: dice_str,
        trials: u32,
        seed: &str,
        limits: Option<&Limits>,
        out: Option<&mut MaybeUninit<*mut c_char>>,
        hp_left: Option<&mut MaybeUninit<Box<Dist>>>,
    ) {
        let (out, fight) = (need(out)?, fight.json::<Fight>()?);
        let odds = fight.simulate_with(trials, seed, &or_default(limits))?;
        out.write(to_json(with_hp_left(odds, hp_left))?.raw());
    }
    /// The mean swings to kill for every attacker against every defender.
    fn dice_fight_matchups_json(fight: dice_str, limits: Option<&Limits>) -> String {
        to_json(fight.json::<Fight>()?.matchups_with(&or_default(limits))?)?
    }
    /// A creature as a build. `combatant` is the name of a row of `bestiary`, or a JSON object with the
    /// keys of one. A NULL `bestiary` is the default one.
    fn dice_bestiary_creature(bestiary: dice_str, combatant: dice_str) -> Build {
        let bestiary = bestiary.json_or_default::<Bestiary>()?;
        let row = match combatant.read()?.trim_start() {
            keys if keys.starts_with('{') => combatant.json()?,
            name => bestiary.get(name)?.clone(),
        };
        bestiary.creature(&row)?
    }
}
