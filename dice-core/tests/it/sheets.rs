//! What follows from a character sheet.

use dice_core::view::Viewable;
use dice_core::{Build, json};
use serde_json::Value;

use crate::support::{f, rows, toml};

pub fn defences(build: &Build) -> Value {
    serde_json::from_str(&json::to_string(&build.as_target().unwrap()).unwrap()).unwrap()
}

#[test]
fn the_cases_have_their_values() {
    for case in rows(include_str!("../cases/sheets.json")) {
        let build = Build::from_json(&case["sheet"].to_string()).unwrap();
        for key in ["ac", "hp", "saves"]
            .into_iter()
            .filter(|key| case.get(key).is_some())
        {
            assert_eq!(
                defences(&build)[key],
                case[key],
                "{key} of {}",
                case["sheet"]
            );
        }
        if let Some(mean) = case["mean_at_ac_15"].as_str() {
            assert_eq!(
                build.ac(15).analyze().unwrap().mean(),
                f(mean),
                "{}",
                case["sheet"]
            );
        }
    }
}

const SCORES: &str = "scores = { str = 16, dex = 14, con = 14, int = 10, wis = 10, cha = 16 }";

#[test]
fn what_is_unknown_is_named_and_the_rest_works() {
    let sheet = toml(&format!(
        "classes = ['fighter 5']\n{SCORES}\nweapons = ['maul']\nsubclasses = ['tide knight']\nfeats = ['juggler']\nspells = ['frog rain']\nitems = ['odd hat']"
    ));
    let notes = sheet.notes().unwrap().concat();
    assert!(
        ["tide knight", "juggler", "frog rain", "odd hat"]
            .iter()
            .all(|name| notes.contains(name)),
        "{notes}"
    );
    assert!(sheet.ac(15).analyze().unwrap().mean() > f("10"));
}

#[test]
fn a_stated_defence_wins_and_a_lower_level_takes_the_first_classes() {
    let sheet = toml(&format!(
        "classes = ['paladin 6', 'sorcerer 5']\n{SCORES}\narmour = ['plate']\ndefences.ac = 25"
    ));
    assert_eq!(
        (
            &defences(&sheet)["ac"],
            &defences(&sheet.clone().level(2))["hp"]
        ),
        (&25.into(), &20.into())
    );
    let text = sheet.view().unwrap().text();
    assert!(
        text.contains("hit points") && text.contains("3 of level 3, 2 of level 4"),
        "{text}"
    );
    assert_eq!(toml(&sheet.to_toml().unwrap()), sheet);
}

/// The build with a rule that reads hit points and never applies, so that no option is dropped.
fn with_every_option(build: Build) -> Build {
    let never = "name = 'Never'\nwindow = 'outcome'\nwhen.hp_at_most = 1\neffects.add_damage = 1";
    toml(&format!(
        "{}\n[[rules]]\n{never}",
        build.hp(400).to_toml().unwrap()
    ))
}

fn caster(classes: &str, more: &str) -> Build {
    let target = "target = { ac = 15, saves = { dex = 2, con = 5, wis = 1 } }";
    toml(&format!(
        "classes = [{classes}]\n{SCORES}\nrounds = 2\n{target}\n{more}"
    ))
}

#[test]
fn dropping_needless_options_changes_no_mean() {
    let blasts = "spells = ['fire bolt', 'burning hands', 'magic missile', 'shatter', 'fireball', 'blight', 'cone of cold']";
    let smites =
        "weapons = ['dagger']\nspells = ['hold person', 'fireball']\nfeats = ['quickened spell']";
    for build in [
        caster("'sorcerer 9'", blasts),
        caster("'paladin 2', 'sorcerer 7'", smites),
    ] {
        let whole = with_every_option(build.clone());
        assert_eq!(
            build.analyze().unwrap().mean(),
            whole.analyze().unwrap().mean()
        );
    }
}

#[test]
fn a_kill_may_spend_more_slots_than_the_build_has_rounds() {
    let rounds_to_kill = |rounds| {
        let wizard = caster("'wizard 9'", "spells = ['magic missile']");
        wizard
            .rounds(rounds)
            .hp(40)
            .rounds_to_kill()
            .unwrap()
            .mean()
    };
    assert_eq!(rounds_to_kill(1), rounds_to_kill(20));
}

#[test]
fn a_spell_is_worth_what_it_adds_to_the_next_best() {
    let mean = |spells: &str| caster("'wizard 9'", spells).analyze().unwrap().mean();
    let both = "spells = ['burning hands', 'fireball']";
    let worth = caster("'wizard 9'", both)
        .analyze()
        .unwrap()
        .worth()
        .unwrap();
    assert_eq!(
        worth["Fireball"],
        mean(both) - mean("spells = ['burning hands']")
    );
}
