//! Builds and sweeps.

use dice_core::Build;
use dice_core::request::{Loaded, Overrides, show};
use dice_core::{Feature, Fraction, Limits, Sweep};

use crate::boundary::{dice_str, to_json};
use crate::limits::or_default;

handles! {
    /// A character's attacks and rules against one target.
    dice_build = Build, dice_build_free;
}

exports! {
    /// Reads and checks a build in JSON.
    fn dice_build_from_json(json: &str) -> Build { Build::from_json(json)? }
    /// Reads and checks a build in TOML.
    fn dice_build_from_toml(toml: &str) -> Build { Build::from_toml(toml)? }
    /// Reads and checks a .toml or .json file.
    fn dice_build_from_file(path: &str) -> Build { Build::from_file(path)? }
    /// A copy with another armour class.
    fn dice_build_with_ac(build: &Build, ac: i32) -> Build { build.clone().ac(ac) }
    /// A copy with other hit points.
    fn dice_build_with_hp(build: &Build, hp: u32) -> Build { build.clone().hp(hp) }
    /// A copy with another number of rounds.
    fn dice_build_with_rounds(build: &Build, rounds: u32) -> Build { build.clone().rounds(rounds) }
    /// A copy with a mode, such as "advantage", on every attack roll.
    fn dice_build_with_mode(build: &Build, mode: &str) -> Build {
        build.clone().mode(mode.parse()?)
    }
    /// A copy with the objective "damage" or "kill".
    fn dice_build_with_objective(build: &Build, objective: &str) -> Build {
        build.clone().objective(objective.parse()?)
    }
    /// The build as JSON, in its standard spelling.
    fn dice_build_json(build: &Build) -> String { to_json(build)? }
    /// The JSON Schema of the build file.
    fn dice_build_schema_json() -> String { Build::json_schema() }
    /// The named features that a build can list.
    fn dice_features_json() -> String { to_json(Feature::library()?)? }
    /// Solves {"builds": [...], "ac": [...]} on all cores. The other axes are "level", "save", "mode",
    /// "hp" and "rounds", and each is optional. Gives {axes, rows, crossings, rulings, notes}.
    fn dice_sweep_json(request: dice_str, limits: Option<&Limits>) -> String {
        to_json(request.json::<Sweep>()?.run_with(&or_default(limits))?)?
    }
    /// A list of what in the build has a meaning, though perhaps not the one that was meant.
    fn dice_build_notes_json(build: &Build) -> String { to_json(build.notes()?)? }
    /// A ready build for levels 1 to 20, such as "fighter_2024".
    fn dice_build_preset(name: &str) -> Build { Build::preset(name)? }
    /// A list of the presets' names.
    fn dice_presets_json() -> String { to_json(Vec::from_iter(Build::presets()))? }
    /// A copy at another level.
    fn dice_build_with_level(build: &Build, level: u32) -> Build { build.clone().level(level) }
    /// A copy whose target has this bonus to every save.
    fn dice_build_with_save(build: &Build, bonus: i32) -> Build { build.clone().save(bonus) }
    /// Reads a pasted stat block, or gives the monster of that name. Its notes name what is left out.
    fn dice_build_monster(text: &str) -> Build { Build::monster(text)? }
    /// A list of the monsters' names.
    fn dice_monsters_json() -> String { to_json(Vec::from_iter(Build::monsters()))? }
        /// As dice_build_monster(), in the edition of 2014 or 2024.
    fn dice_build_monster_of(text: &str, edition: u32) -> Build { Build::monster_of(text, edition)? }
    /// A list of the names of an edition's monsters.
    fn dice_monsters_of_json(edition: u32) -> String { to_json(Build::monsters_of(edition)?)? }
    /// Reads the text of a build file, a stat block, a Foundry actor or a D&D Beyond character.
    fn dice_build_read(text: &str) -> Build { Build::read_one(text)? }
    /// The same from a file.
    fn dice_build_load(path: &str) -> Build { Build::load(path)? }
    /// {builds, faults} of a file that holds several creatures.
    fn dice_build_load_all_json(path: &str) -> String { to_json(Loaded::new(Build::load_all(path)?)?)? }
    /// The challenge rating of monsters in the SRD that deal and take about as much as this one.
    fn dice_build_estimate_challenge(build: &Build) -> Fraction { build.estimate_challenge()? }
    /// Its numbers, and for a sheet where each comes from, in the `form` "text", "html" or "json".
    fn dice_build_view(build: &Build, form: &str) -> String { show(build, form.parse()?)? }
    /// A copy in which `@name` stands for this number or notation, as `area` does in a monster.
    fn dice_build_with_variable(build: &Build, name: &str, value: &str) -> Build {
        build.clone().variable(name, value)
    }
    /// The build's defences, as a target.
    fn dice_build_as_target_json(build: &Build) -> String { to_json(build.as_target()?)? }
    /// A copy that attacks this one target, given in JSON.
    fn dice_build_with_target(build: &Build, target: &str) -> Build {
        Overrides::target(target)?.applied_to(build.clone())
    }
    /// A copy that attacks these targets, given as a list in JSON.
    fn dice_build_with_targets(build: &Build, targets: &str) -> Build {
        Overrides::target(targets)?.applied_to(build.clone())
    }
    /// The build as a TOML file.
    fn dice_build_toml(build: &Build) -> String { build.to_toml()? }
}
