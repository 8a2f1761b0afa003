//! Characters as large as people play them, and what lets the solver take them.

use std::ops::ControlFlow;

use dice_core::{Build, ErrorKind, Fraction, Limit, Limits};
use serde_json::{Value, json};

use crate::support::{Random, f, rows};

fn build(json: &Value) -> Build {
    Build::from_json(&json.to_string()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn heavy_builds_fit_in_little_memory() {
    let limits = Limits::default().with(Limit::Memory, 250_000_000);
    for row in rows(include_str!("../cases/heavy-builds.json")) {
        let (build, name) = (build(&row["build"]), &row["name"]);
        let analysis = || build.analyze_with(&limits).unwrap();
        let found = match row["ask"].as_str().unwrap() {
            "mean" => analysis().mean(),
            "dist" => analysis().dist().unwrap().mean(),
            "kill" => analysis().kill_chance().unwrap(),
            _ => build.rounds_to_kill_with(&limits).unwrap().mean().unwrap(),
        };
        match (row["value"].as_str(), row["about"].as_f64()) {
            (Some(value), _) => assert_eq!(found, f(value), "{name}"),
            (_, Some(about)) => assert!((found.to_f64() - about).abs() < 1e-9, "{name}"),
            _ => assert!(
                found.to_f64() >= row["at_least"].as_f64().unwrap(),
                "{name}"
            ),
        }
    }
}

#[test]
fn a_long_policy_reads_the_same_in_any_order() {
    let row = &rows(include_str!("../cases/heavy-builds.json"))[0];
    let analysis = build(&row["build"]).analyze().unwrap();
    let policy = analysis.policy().unwrap();
    assert!(policy.len() > 100_000);
    let places = [policy.len() - 1, 0, policy.len() / 2];
    let first = places.map(|place| policy.get(place).unwrap());
    assert_eq!((first[0].round, first[1].round), (Some(4), Some(1)));
    for (place, choice) in places.into_iter().zip(first).rev() {
        let best = choice.options.iter().map(|option| &option.worth).max();
        assert_eq!(best, Some(&choice.options[choice.best].worth));
        assert_eq!(policy.get(place), Some(choice));
    }
    let at_first = (0..).map_while(|place| {
        policy
            .get(place)
            .filter(|choice| choice.attack_number == Some(1))
    });
    let fresh = at_first.filter(|choice| choice.total.is_some() && choice.used.is_empty());
    let mean: Fraction = fresh
        .map(|choice| choice.chance.unwrap() * choice.options[choice.best].worth.as_ref().unwrap())
        .sum();
    assert_eq!(mean, analysis.mean());
}

/// A guard on hit points makes the solver show every die, so the same build is its own twin.
#[test]
fn veiled_dice_change_no_answer() {
    let mut veiled = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let weapon = random.pick(&[
            "1d6 piercing",
            "1d4+1 piercing",
            "1d3-1 piercing",
            "1d4ro<2 piercing",
        ]);
        let extra = random.pick(&["3d4 fire", "4d3", "2d5+2d3kh1 fire", "2d6 piercing"]);
        let damage = random.pick(&[
            "6d6 fire",
            "4d4 piercing + 3d5 fire",
            "3d4ro<2 + 4d3 - 2 fire",
        ]);
        let (attack, reroll) = match random.one_in(2) {
            true => (
                json!({"to_hit": 5, "damage": weapon, "extra": extra}),
                json!("piercer"),
            ),
            false => (
                json!({"save": {"ability": "dex", "dc": 13}, "damage": damage}),
                json!({"name": "empowered_spell", "dice": random.int(1, 3)}),
            ),
        };
        let other = random.pick(&[
            "bless",
            "vex",
            "savage_attacker_2024",
            "savage_attacker_2014",
            "evasion",
        ]);
        let resist = random.pick(&[&[][..], &["fire"], &["piercing"]]);
        let mut plain = json!({
            "rounds": random.int(1, 2),
            "target": {"ac": 13, "hp": 1, "resistant": resist},
            "attacks": [attack],
            "features": [reroll, other],
        });
        let ours = build(&plain).analyze().unwrap();
        plain["rules"] = json!([{"name": "idle", "window": "turn_end", "when": {"hp_at_most": 0}, "effects": [{"deal": 0}]}]);
        let twin = build(&plain).analyze().unwrap();
        assert_eq!(ours.mean(), twin.mean(), "{plain}");
        assert_eq!(ours.dist().unwrap(), twin.dist().unwrap(), "{plain}");
        let mut choices = ours.policy().unwrap().iter();
        veiled += usize::from(
            choices.any(|choice| !choice.lowest_dice.is_empty() && choice.dice_total.is_none()),
        );
    }
    assert!(veiled >= 30, "{veiled}");
}

#[test]
fn a_refusal_is_quick_and_names_what_multiplies_the_size() {
    let limits = Limits::default()
        .with(Limit::States, 100_000)
        .with_progress(|progress| match progress.done() < 1_000_000_000 {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        });
    let riders = |count: u32, per: &str| -> Vec<_> {
        (1..=count).map(|n| json!({"name": format!("pool {n}"), "damage": format!("{n}d4"), "uses": 3, "per": per})).collect()
    };
    let swings = json!([{"count": 4, "to_hit": 7, "damage": "1d8+4"}]);
    let meteors =
        json!([{"save": {"ability": "dex", "dc": 19}, "damage": "20d6 fire + 20d6 bludgeoning"}]);
    let cases = [
        (
            json!({"rounds": 4, "attacks": swings, "riders": riders(8, "fight")}),
            "`pool 8` (4 values)",
        ),
        (
            json!({"attacks": swings, "riders": riders(9, "turn")}),
            "512 sets of optional rules",
        ),
        (
            json!({"objective": "kill", "attacks": meteors, "features": [{"name": "empowered_spell", "dice": 5}]}),
            "dice can fall for `Empowered Spell`",
        ),
        (
            json!({"rounds": 100_000, "attacks": swings, "riders": riders(2, "fight")}),
            "by 100000 rounds",
        ),
    ];
    for (mut json, cause) in cases {
        json["target"] = json!({"ac": 15, "hp": 100});
        let error = build(&json).analyze_with(&limits).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.message().contains(cause),
            "{error}"
        );
    }
}
