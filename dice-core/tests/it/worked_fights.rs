//! The features that matter only in a fight, each against a value worked out from the rules.

use dice_core::fight::Encounter;
use dice_core::{Feature, Fraction, json};
use serde_json::{Value, json};

use crate::support::worked;

pub fn file() -> Value {
    ::toml::from_str(include_str!("../cases/worked-fights.toml")).unwrap()
}

fn or(value: &Value, usual: impl Into<Value>) -> Value {
    if value.is_null() {
        usual.into()
    } else {
        value.clone()
    }
}

fn creature(name: &str, is_armed: bool, start_hp: Value) -> Value {
    let saves = json!({ "str": 0, "dex": 0, "con": 400, "int": 0, "wis": 0, "cha": 0 });
    let weapon = json!({ "to_hit": 0, "damage": "10 slashing", "tags": ["melee", "weapon"] });
    json!({
        "attack_action": is_armed,
        "name": name,
        "defences": { "ac": 11, "hp": 1000, "start_hp": start_hp, "saves": saves, "type": "humanoid" },
        "attacks": Vec::from_iter(is_armed.then_some(weapon)),
    })
}

fn hero(name: &str, case: &Value) -> Value {
    let usual =
        json!({ "dc": 11, "to_hit": 0, "modifier": 3, "damage": "10", "amount": 10, "uses": 1 });
    let library = Feature::library().unwrap();
    let params = &library
        .iter()
        .find(|info| info.name == name)
        .unwrap()
        .params;
    let mut feature = json!({ "name": name });
    for (key, _) in params.iter().filter(|(_, default)| default.is_none()) {
        feature[key] = usual[key].clone();
    }
    for (key, value) in case["params"].as_object().into_iter().flatten() {
        feature[key] = value.clone();
    }
    let slot = params.iter().find(|(key, _)| *key == "slot");
    let slot = slot.map_or(u32::from(name == "shield"), |(_, level)| {
        level.as_ref().unwrap().parse().unwrap()
    });

    let mut hero = creature("Hero", case["armed"] == true, or(&case["start_hp"], 500));
    hero["level"] = or(&case["level"], 1);
    hero["slots"] = (1..=slot).map(|level| u32::from(level == slot)).collect();
    hero["features"] = [Some(&feature), case.get("with")]
        .into_iter()
        .flatten()
        .cloned()
        .collect();
    for habit in [Some(name), case["with"].as_str()].into_iter().flatten() {
        let mut keen = hero.clone();
        keen["policies"][habit] = "always".into();
        // What is not optional has no policy.
        let trial = json!({ "party": [keen], "enemies": ["wolf"], "rounds": 1 });
        if json::from_str::<Encounter>(&trial.to_string())
            .unwrap()
            .simulate(1, 1)
            .is_ok()
        {
            hero = keen;
        }
    }
    hero
}

fn figure(name: &str, case: &Value, foes: &Value) -> dice_core::Result<Fraction> {
    let foe = format!(
        "Foe\nMedium {}\nAC 11\nHP {}\nSTR 10 +0 +0 DEX 10 +0 +0 CON 10 +0 +0 INT 10 +0 +0 WIS 10 +0 +0 CHA 10 +0 +0\nActions\n{}",
        case["kind"].as_str().unwrap_or("Humanoid"),
        or(&case["foe_hp"], 1000),
        foes[case["foe"].as_str().unwrap_or("usual")]
            .as_str()
            .unwrap()
    );
    let ally = (case["ally"] == true).then(|| creature("Ally", true, 500.into()));
    let keys = json!({
        "focus": { "party": "listed", "enemies": if ally.is_some() { "Ally" } else { "Hero" } },
        "party": Vec::from_iter([hero(name, case)].into_iter().chain(ally)),
        "enemies": vec![foe; case["foes"].as_u64().unwrap_or(1) as usize],
        "initiative": if case["foe_first"] == true { "enemies_first" } else { "party_first" },
        "rounds": or(&case["rounds"], 1),
    });
    let odds = json::from_str::<Encounter>(&keys.to_string())?.solve()?;
    let fates = &odds.figures().creatures;
    Ok(match case.get("lost") {
        Some(_) => {
            Fraction::from(case["start_hp"].as_i64().unwrap_or(500)) - fates[0].hp_left.clone()
        }
        None => {
            Fraction::from(case["foe_hp"].as_i64().unwrap_or(1000))
                - fates[fates.len() - 1].hp_left.clone()
        }
    })
}

#[test]
fn each_feature_has_its_worked_value() {
    let (file, mut wrong) = (file(), Vec::new());
    for (name, case) in file["cases"].as_object().unwrap() {
        let expected = worked(or(&case["lost"], case["dealt"].clone()).as_str().unwrap());
        match figure(name, case, &file["foes"]) {
            Ok(found) if found == expected => {}
            Ok(found) => wrong.push(format!("{name}: {found:.4} for {expected:.4}")),
            Err(error) => wrong.push(format!("{name}: {error}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
