//! The features that people play, each against a value worked out from the rules of its game.

use dice_core::{Build, Feature, Target};
use serde_json::Value;

use crate::support::{rows, toml, worked};

fn cases() -> Vec<Value> {
    let file: Value = ::toml::from_str(include_str!("../cases/worked-features.toml")).unwrap();
    file["case"].as_array().unwrap().clone()
}

fn subject(case: &Value) -> &str {
    let first = &case["build"]["features"][0];
    first.as_str().or(first["name"].as_str()).unwrap()
}

#[test]
fn each_feature_has_its_worked_value() {
    let mut wrong = Vec::new();
    for case in cases() {
        let build = Build::from_json(&case["build"].to_string()).map(|build| build.ac(16));
        let expected = worked(case["working"].as_str().unwrap());
        match build.and_then(|build| build.analyze()) {
            Ok(found) if found.mean() == expected => {
                let idle = found.notes().iter().filter(|note| note.contains("nothing"));
                wrong.extend(idle.map(|note| format!("{}: {note}", subject(&case))));
            }
            Ok(found) => wrong.push(format!(
                "{}: {:.4} for {expected:.4}",
                subject(&case),
                found.mean()
            )),
            Err(error) => wrong.push(format!("{}: {error}", subject(&case))),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_feature_has_a_worked_value() {
    let (cases, fights) = (cases(), crate::worked_fights::file());
    let spells = rows(include_str!("../cases/spells.json"));
    let is_tested = |name: &str| {
        cases.iter().any(|case| subject(case) == name)
            || spells.iter().any(|case| case["feature"] == name)
            || fights["cases"].get(name).is_some()
    };
    let names = Feature::library()
        .unwrap()
        .into_iter()
        .map(|info| info.name);
    assert_eq!(
        Vec::from_iter(names.filter(|name| !is_tested(name))),
        [""; 0]
    );
}

fn with_features(features: &str) -> Build {
    toml(&format!(
        "level = 5\ntarget.ac = '@typical_ac'\nattacks = {{ to_hit = 7, damage = '2d6' }}\nfeatures = [{features}]"
    ))
}

#[test]
fn names_are_taken_as_players_type_them() {
    let mean = |features| with_features(features).analyze().unwrap().mean();
    for (typed, meant) in [
        ("'paralyzed'", "'paralysed'"),
        ("'GWM'", "'great_weapon_master_2014'"),
        ("'gwm', 'vex'", "'great_weapon_master_2024', 'vex'"),
        ("'gwm 2024'", "'great_weapon_master_2024'"),
        ("'Sharpshooter'", "'sharpshooter_2014'"),
        ("\"Hunter's Mark\"", "'hunters_mark'"),
        ("'action_surge_2014'", "'action_surge'"),
        ("'vex_2024'", "'vex'"),
    ] {
        assert_eq!(mean(typed), mean(meant), "{typed}");
    }
    assert!(with_features("'gwm'").notes().unwrap()[0].contains("`great_weapon_master_2024`"));
    assert!(with_features("'sharpshooter'").notes().unwrap().is_empty());
}

#[test]
fn a_suggestion_is_a_slip_of_the_keys_within_the_edition() {
    let hint = |name: &str| {
        let build = Build::new(Target::new()).feature(Feature::new(name));
        build.check().unwrap_err().hint().unwrap().to_owned()
    };
    assert_eq!(hint("sneak_atack"), "did you mean `sneak_attack`?");
    assert_eq!(hint("luckky_2024"), "did you mean `lucky_2024`?");
    for unrelated in [
        "sharpshooter_2024",
        "graze_2014",
        "sentinel",
        "crusher",
        "slasher",
    ] {
        assert!(!hint(unrelated).contains("did you mean"), "{unrelated}");
    }
}
