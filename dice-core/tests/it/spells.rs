//! Each spell against the numbers of the SRD's text.

use dice_core::{Build, Feature, Fraction, dist};
use serde_json::{Value, json};

use crate::support::{f, rows};

fn with_params(name: &str) -> Value {
    let library = Feature::library().unwrap();
    let params = &library
        .iter()
        .find(|info| info.name == name)
        .unwrap()
        .params;
    let mut feature = json!({ "name": name });
    for (key, _) in params.iter().filter(|(_, default)| default.is_none()) {
        feature[key] = if *key == "dc" { 15 } else { 0 }.into();
    }
    feature
}

/// What one casting deals at once to a target that cannot resist, unless it is to make that save.
fn dealt(case: &Value, slot: u64, makes: Option<&str>) -> Fraction {
    let saves = Value::from_iter(
        ["str", "dex", "con", "int", "wis", "cha"]
            .map(|own| (own, if Some(own) == makes { 30 } else { -30 })),
    );
    let build = json!({
        "edition": 2024, "level": if case["level"] == 0 { 1 + 4 * slot } else { 20 }, "target": { "ac": 1, "saves": saves, "type": "humanoid" },
        "slots": Vec::from_iter((1..=9).map(|level| u32::from(level == slot))), "features": [with_params(case["feature"].as_str().unwrap())],
    });
    Build::from_json(&build.to_string())
        .and_then(|build| build.analyze())
        .unwrap_or_else(|error| panic!("{}: {error}", case["feature"]))
        .mean()
}

#[test]
fn damage_saves_and_scaling_are_the_books() {
    let mut wrong = Vec::new();
    for case in rows(include_str!("../cases/spells.json")) {
        let (level, table) = (case["level"].as_u64().unwrap(), |key: &str| {
            dist(case[key].as_str().unwrap()).unwrap()
        });
        // An area that lasts strikes again on the turn of a target that stays in it.
        let times = Fraction::from(case["times"].as_i64().unwrap_or(1));
        let mut check = |what: &str, found: Fraction, once: Fraction| {
            let expected = once * &times;
            wrong.extend(
                (found != expected)
                    .then(|| format!("{} {what}: {found:.2} for {expected:.2}", case["feature"])),
            );
        };
        check(
            "at its level",
            dealt(&case, level, None),
            table("damage").mean(),
        );
        if level < 9 {
            check(
                "a level higher",
                dealt(&case, level + 1, None),
                table("damage").mean() + table("more").mean(),
            );
        }
        if let Some(ability) = case["save"].as_str() {
            // Each type of damage is halved apart.
            let parts = case["damage"].as_str().unwrap().split(" + ");
            let halved = parts
                .map(|part| dist(&format!("floor({part} / 2)")).unwrap().mean())
                .sum();
            check(
                "on a success",
                dealt(&case, level, Some(ability)),
                if case["half"] == true { halved } else { f("0") },
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
