//! Other tools' files, on creatures that were made up for these tests.

use dice_core::Build;
use serde_json::json;

use crate::sheets::defences;
use crate::support::f;

fn foundry_abilities(scores: [i32; 6]) -> serde_json::Value {
    ["str", "dex", "con", "int", "wis", "cha"]
        .into_iter()
        .zip(scores)
        .map(|(name, value)| (name.to_owned(), json!({ "value": value })))
        .collect()
}

#[test]
fn a_foundry_character_is_worked_out_and_not_copied() {
    let actor = json!({
        "name": "Ilse", "type": "character", "ownership": { "someone": 3 },
        "system": { "abilities": foundry_abilities([16, 12, 14, 8, 10, 10]), "attributes": { "ac": { "calc": "default" }, "hp": { "value": 1 } } },
        "items": [
            { "name": "Fighter", "type": "class", "system": { "identifier": "fighter", "levels": 3, "source": { "rules": "2024" } } },
            { "name": "Chain Mail", "type": "equipment", "system": { "equipped": true, "type": { "value": "heavy", "baseItem": "chainmail" }, "armor": { "value": 16 } } },
            { "name": "Shield", "type": "equipment", "system": { "equipped": false, "type": { "value": "shield", "baseItem": "shield" }, "armor": { "value": 2 } } },
            { "name": "Maul", "type": "weapon", "system": { "equipped": true, "type": { "value": "martialM", "baseItem": "maul" } } },
            { "name": "Frog Rain", "type": "spell", "system": { "level": 0 } },
        ],
    });
    let build = Build::read_one(&actor.to_string()).unwrap();
    assert_eq!(
        (&defences(&build)["ac"], &defences(&build)["hp"]),
        (&json!(16), &json!(28))
    );
    assert!(
        build
            .notes()
            .unwrap()
            .concat()
            .to_lowercase()
            .contains("frog rain")
    );
    assert!(
        !build.to_toml().unwrap().contains("someone")
            && build.ac(15).analyze().unwrap().mean() > f("6")
    );
}

#[test]
fn a_character_of_dnd_beyond_reads_with_or_without_its_wrapper() {
    let stats = Vec::from_iter(
        (1..)
            .zip([10, 15, 14, 10, 16, 8])
            .map(|(id, value)| json!({ "id": id, "value": value })),
    );
    let character = json!({
        "name": "Oru", "username": "someone", "stats": stats, "baseHitPoints": 18,
        "classes": [{ "level": 3, "isStartingClass": true, "definition": { "name": "Monk" } }],
        "modifiers": { "race": [{ "type": "bonus", "subType": "dexterity-score", "value": 1 }] },
    });
    let [bare, wrapped] = [
        character.clone(),
        json!({ "success": true, "data": character }),
    ]
    .map(|file| Build::read_one(&file.to_string()).unwrap());
    assert_eq!(
        (&defences(&bare)["ac"], &defences(&bare)["hp"]),
        (&json!(16), &json!(24))
    );
    assert!(bare == wrapped && !bare.to_toml().unwrap().contains("someone"));
}

#[test]
fn a_monster_of_5etools_is_the_same_as_its_text() {
    let entry = json!({ "monster": [{
        "name": "Newt", "size": ["M"], "type": "beast", "ac": [12], "hp": { "average": 22 }, "cr": "1/2",
        "str": 14, "dex": 12, "con": 12, "int": 2, "wis": 10, "cha": 4,
        "action": [{ "name": "Bite", "entries": ["{@atk mw} {@hit 4} to hit, reach 5 ft., one target. {@h}6 ({@damage 1d8 + 2}) piercing damage, and the target must succeed on a {@dc 12} Strength saving throw or be knocked {@condition prone}."] }],
    }] });
    let text = "Newt\nMedium beast\nArmor Class 12\nHit Points 22\nSTR 14 (+2) DEX 12 (+1) CON 12 (+1) INT 2 (-4) WIS 10 (+0) CHA 4 (-3)\nChallenge 1/2 (100 XP)\nActions
        Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 6 (1d8 + 2) piercing damage, and the target must succeed on a DC 12 Strength saving throw or be knocked prone.";
    assert_eq!(
        Build::read_one(&entry.to_string())
            .unwrap()
            .to_toml()
            .unwrap(),
        Build::read_one(text).unwrap().to_toml().unwrap()
    );
}

#[test]
fn a_monster_s_type_is_read_or_noted() {
    let written = |kind| {
        let newt =
            json!({ "name": "Newt", "type": kind, "ac": [12], "hp": { "average": 5 }, "str": 10 });
        Build::read_one(&newt.to_string())
            .unwrap()
            .to_toml()
            .unwrap()
    };
    assert!(written(json!({ "type": { "choose": ["fey", "fiend"] } })).contains("type = \"fey\""));
    assert!(written(json!("vehicle")).contains("its type `vehicle`"));
}

#[test]
fn a_file_of_another_kind_says_what_it_seems_to_be() {
    for (file, words) in [
        (
            r#"{"type": "weapon", "system": {}}"#,
            "a Foundry document of the type `weapon`",
        ),
        (r#"{"success": false}"#, "is the character public?"),
        (r#"{"party": [], "enemies": []}"#, "an encounter"),
        ("%PDF-1.7", "a PDF"),
        (
            "```json\n{\"monster\": []}\n```",
            "Markdown with JSON in it",
        ),
    ] {
        assert!(
            Build::read_one(file).unwrap_err().message().contains(words),
            "{file}"
        );
    }
}
