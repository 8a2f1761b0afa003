//! Time, life and place: the cases, and values that are known from the books.

use dice_core::fight::{Encounter, EncounterOdds, Initiative, Side, Spread};
use dice_core::{Build, Fraction, json};
use serde_json::Value;

use crate::support::{f, rows, toml};

fn figure(odds: &EncounterOdds, key: &str) -> Fraction {
    let figures: Value = serde_json::from_str(&json::to_string(odds.figures()).unwrap()).unwrap();
    let found = match key.split_once('.') {
        Some((name, own)) => &figures["creatures"]
            .as_array()
            .unwrap()
            .iter()
            .find(|fate| fate["name"] == name)
            .unwrap()[own],
        None => &figures[key],
    };
    f(found.as_str().unwrap())
}

#[test]
fn the_cases_have_their_values() {
    for case in rows(include_str!("../cases/encounter-rules.json")) {
        let mut keys = case["keys"].clone();
        for side in ["party", "enemies"] {
            keys[side] = case[side]
                .as_array()
                .unwrap()
                .iter()
                .map(|one| one.get("stat_block").unwrap_or(one).clone())
                .collect();
        }
        let odds = json::from_str::<Encounter>(&keys.to_string())
            .unwrap()
            .solve()
            .unwrap();
        for (key, want) in case["want"].as_object().into_iter().flatten() {
            assert_eq!(
                figure(&odds, key),
                f(want.as_str().unwrap()),
                "{}: {key}",
                case["name"]
            );
        }
        for (key, about) in case["about"].as_object().into_iter().flatten() {
            assert!(
                (figure(&odds, key).to_f64() - about.as_f64().unwrap()).abs() < 1e-12,
                "{}: {key}",
                case["name"]
            );
        }
    }
}

/// The chance that a character dies who starts at 0, beside two who cannot harm each other.
fn death_unaided(more: &str) -> Fraction {
    let idle = || toml("defences = { ac = 10, hp = 9 }");
    let fallen = toml(&format!(
        "defences = {{ ac = 10, hp = 9, start_hp = 0 }}\n{more}"
    ));
    let fight = Encounter::new([fallen, idle()], [idle()]).initiative(Initiative::PartyFirst);
    fight.solve().unwrap().anyone_dies()
}

#[test]
fn the_dying_die_as_the_books_have_it() {
    assert_eq!(death_unaided(""), f("3239/8000"));
    assert_eq!(death_unaided("features = ['pathfinder']"), f("1586/5143"));
}

#[test]
fn an_area_reaches_by_its_size_and_the_spread() {
    let dealt = |feet: u32, spread| {
        let drake = Build::monster(&format!(
            "Drake\nAC 10\nHP 900\nActions\nBreath. Dexterity Saving Throw: DC 30, each creature in a {feet}-foot Cone. Failure: 1 Fire damage."
        ));
        let party = toml("defences = { ac = 10, hp = 9 }").count(8);
        let fight = Encounter::new([party], [drake.unwrap()])
            .initiative(Initiative::EnemiesFirst)
            .spread(spread)
            .rounds(1);
        fight.simulate(1, 1).unwrap().figures().creatures[8]
            .dealt
            .clone()
    };
    assert_eq!(
        [Spread::Close, Spread::Normal, Spread::Wide].map(|spread| dealt(90, spread)),
        ["8", "6", "4"].map(f)
    );
    assert_eq!(dealt(15, Spread::Close), f("2"));
}

#[test]
fn the_front_holds_two_melee_foes_each() {
    let taken_at_the_back = |foes: u32| {
        let party = ["front", "back"].map(|rank| {
            toml(&format!(
                "name = '{rank}'\ndefences = {{ ac = 10, hp = 99, rank = '{rank}' }}"
            ))
        });
        let foe = toml("defences = { ac = 10, hp = 9 }\nattacks = { to_hit = 'auto', damage = 1, tags = 'melee' }").count(foes);
        let fight = Encounter::new(party, [foe])
            .initiative(Initiative::EnemiesFirst)
            .focus("best", "back")
            .rounds(1);
        fight.solve().unwrap().figures().creatures[1].taken.clone()
    };
    assert_eq!([2, 5].map(taken_at_the_back), ["0", "3"].map(f));
}

#[test]
fn a_horde_fights_and_a_file_keeps_every_key() {
    let fight = Encounter::new(["4 fighter 11"], ["200 goblins"])
        .surprised(Side::Party)
        .spread(Spread::Wide)
        .death_saves(false)
        .rounds(9);
    assert_eq!(fight.simulate(3, 1).unwrap().figures().creatures.len(), 204);
    let fight = Encounter::new(["fighter 3"], ["wolf"])
        .wave(2, ["2 wolves"])
        .turn_order(&["Wolf", "Fighter 3"])
        .name("Ambush");
    assert_eq!(
        Encounter::from_toml(&fight.to_toml().unwrap()).unwrap(),
        fight
    );
}

#[test]
fn a_day_or_a_chance_to_drop_concentration_gets_a_note() {
    let hero = toml(
        "day.fights = 3\nconcentration_drop = '1/4'\ndefences = { ac = 10, hp = 9 }\nattacks = { to_hit = 5, damage = 5 }\nfeatures = ['bless']",
    );
    let notes = Encounter::new([hero], [Build::monster("goblin").unwrap()])
        .simulate(1, 1)
        .unwrap()
        .notes()
        .concat();
    assert!(
        notes.contains("day: ") && notes.contains("concentration_drop: "),
        "{notes}"
    );
}
