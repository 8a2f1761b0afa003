//! The reader of stat blocks, on creatures that were made up for these tests.

use dice_core::{Build, ErrorKind, Fraction, Target, json};
use serde_json::{Value, json as data};

use crate::support::{f, worked};

const OF_2014: &str = include_str!("../cases/stat-blocks/2014.txt");
const OF_2024: &str = include_str!("../cases/stat-blocks/2024.md");

fn keys(text: &str) -> Value {
    serde_json::from_str(&json::to_string(&Build::monster(text).unwrap()).unwrap()).unwrap()
}

fn with_actions(actions: &str) -> Build {
    Build::monster(&format!("Thing\nAC 10\nHP 9\nActions\n{actions}")).unwrap()
}

/// Against AC 11 and no bonus to saves.
fn mean(build: Build) -> Fraction {
    build.ac(11).analyze().unwrap().mean()
}

#[test]
fn both_layouts_give_their_defences_and_name_what_is_left_out() {
    let old = keys(OF_2014);
    let saves = data!({ "str": 5, "dex": 3, "con": 7, "int": -2, "wis": 0, "cha": -1 });
    let defences = data!({
        "ac": 16, "hp": 138, "saves": saves, "initiative": -1, "resistant": ["cold"], "resistant_nonmagical": ["bludgeoning", "piercing"],
        "type": "monstrosity", "size": "huge", "escape_bonus": 5, "immune": ["poison"],
        "vulnerable": ["fire"], "condition_immune": ["poisoned", "prone"], "legendary_resistance": 2, "magic_resistance": true
    });
    assert_eq!(
        (&old["name"], &old["defences"]),
        (&data!("Bog Wyrm"), &defences)
    );
    assert_eq!(
        old["left_out"],
        data!(["Marsh Stride", "Sink", "Burrow Away"])
    );

    let new = keys(OF_2024);
    let saves = data!({ "str": 1, "dex": 5, "con": 1, "int": -1, "wis": 0, "cha": -2 });
    let defences = data!({ "type": "elemental", "escape_bonus": 3, "ac": 14, "hp": 33, "saves": saves, "initiative": 5, "immune": ["fire"], "condition_immune": ["frightened"] });
    assert_eq!(
        (&new["name"], &new["defences"]),
        (&data!("Cinder Jackal"), &defences)
    );
    assert_eq!(new["left_out"], data!(["Glow"]));
    assert_eq!(
        new["features"],
        data!([{ "name": "pack_tactics" }, { "name": "regeneration", "amount": ["3"] }])
    );
}

#[test]
fn a_block_reads_the_same_however_it_was_pasted() {
    for text in [OF_2014, OF_2024] {
        let pasted = [
            text.replace('\n', "\r\n"),
            format!("\u{feff}\n\n{text}"),
            text.replace(' ', "\u{a0}"),
            text.replace('\n', "\n> ")
                .replace('-', "−")
                .replace('\'', "’"),
            text.replace(": ", ":")
                .replace(" + ", "+")
                .replace("). ", ")."),
            text.replace(" damage", "\ndamage").replace("DC ", "DC\n"),
            text.replace('\n', " "),
        ];
        for pasted in pasted {
            assert_eq!(keys(&pasted), keys(text), "{pasted}");
        }
    }
}

#[test]
fn a_multiattack_is_each_of_its_routines() {
    let attacks = "Bite. Melee Attack Roll: +0, reach 5 ft. Hit: 20 Piercing damage.
        Claw. Melee Weapon Attack: +0 to hit, reach 5 ft., one target. Hit: 6 slashing damage plus 2 fire damage.
        Tail Spike. Ranged Attack Roll: +0, range 30/90 ft. Hit: 12 Piercing damage.";
    let routines = [
        (
            "The thing makes three attacks: one with its bite and two with its claws.",
            18,
        ),
        ("The thing makes one Bite attack and two Claw attacks.", 18),
        (
            "The thing makes three attacks, using Claw or Tail Spike in any combination.",
            18,
        ),
        (
            "The thing makes three attacks: one with its bite and two with its claws or four with its spikes.",
            24,
        ),
        (
            "The thing makes two melee attacks. Or it makes four ranged attacks.",
            24,
        ),
        (
            "The thing makes two attacks, only one of which can be a bite attack.",
            16,
        ),
        (
            "The thing makes three Claw attacks. It can replace one attack with a Bite attack.",
            18,
        ),
    ];
    for (routine, expected) in routines {
        let build = with_actions(&format!("Multiattack. {routine}\n{attacks}"));
        assert!(
            !build.notes().unwrap().concat().contains("Multiattack"),
            "{routine}"
        );
        assert_eq!(mean(build), expected.into(), "{routine}");
    }
}

#[test]
fn a_limited_action_waits_for_its_recharge() {
    let breath = |limit| {
        with_actions(&format!(
            "Breath ({limit}). Dexterity Saving Throw: DC 11, each creature in a Cone. Failure: 8 Fire damage. Success: Half damage."
        ))
    };
    assert_eq!(mean(breath("Recharge 5–6").rounds(2)), worked("6 + 6/3"));
    assert_eq!(mean(breath("2/Day").rounds(3)), f("12"));
    assert_eq!(
        mean(breath("Recharges after a Short or Long Rest").rounds(3)),
        f("6")
    );
    let crowd = || breath("Recharge 6").targets([Target::new().count(5)]);
    assert_eq!(
        (mean(crowd()), mean(crowd().variable("area", 4))),
        (f("12"), f("24"))
    );
}

#[test]
fn riders_follow_a_hit() {
    let twice = |rider| {
        mean(with_actions(&format!(
            "Multiattack. It makes two Slam attacks.\nSlam. Melee Attack Roll: +0, reach 5 ft. Hit: 8 Force damage{rider}"
        )))
    };
    assert_eq!(twice("."), f("8"));
    assert_eq!(
        twice(". If the target is a Large or smaller creature, it has the Prone condition."),
        worked("8 + 1/2 * 2")
    );
    assert_eq!(
        twice(
            ". If the target is a creature, it must succeed on a DC 11 Strength saving throw or be knocked prone."
        ),
        worked("8 + 1/4 * 2")
    );
    assert_eq!(
        twice(
            ", and the target is grappled (escape DC 12). Until this grapple ends, the target is restrained."
        ),
        f("9")
    );
    let poison = ", and the target must make a DC 11 Constitution saving throw, taking 4 poison damage on a failed save, or half as much damage on a successful one.";
    assert_eq!(twice(poison), f("11"));
    assert_eq!(twice(" plus 4 Force damage if it has charged."), f("8"));
}

#[test]
fn a_legendary_action_follows_the_turn_of_each_foe() {
    let thing = with_actions(
        "Claw. Melee Attack Roll: +0, reach 5 ft. Hit: 2 Slashing damage.
        Legendary Actions
        Legendary Action Uses: 3. It may act after another creature.
        Swipe. The thing makes one Claw attack.",
    );
    let against = |foes| mean(thing.clone().targets([Target::new().count(foes)]));
    assert_eq!([1, 2, 5].map(against), ["2", "3", "4"].map(f));
}

#[test]
fn what_is_no_stat_block_says_what_it_lacks() {
    let message = |text: &str| Build::monster(text).unwrap_err().to_string();
    assert!(message("").contains("no armour class and no hit points"));
    assert!(message("Ogre\nHP 59").contains("it has no armour class"));
    assert!(message("Ogre\nArmor Class 11").contains("it has no hit points"));
    assert!(message("orge").contains("`ogre`"));
    assert!(message(&[OF_2014, OF_2024].concat()).contains("2 creatures"));
    assert!(message("AC 11\nHP 99999999999").contains("too large"));
    assert_eq!(
        Build::monster(&OF_2014.repeat(100)).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn every_monster_attacks_and_survives_its_file() {
    let read = [OF_2014, OF_2024].into_iter().chain(Build::monsters());
    for monster in read.map(|text| Build::monster(text).unwrap()) {
        assert_eq!(
            Build::from_toml(&monster.to_toml().unwrap()).unwrap(),
            monster
        );
        let is_harmless = matches!(monster.xp(), Some(0..=10));
        assert!(monster.as_target().is_ok() && (is_harmless || mean(monster) > Fraction::ONE));
    }
}

#[test]
fn a_header_typed_by_hand_is_read_or_named() {
    let typed = keys(
        "Ogre\nAC 11\nHP 7d10+21\nSaves Dex 5, Con +7\nImmune: poison\nResistant to fire\nVulnerable: cold\nRegeneration: 10 a round",
    );
    let defences = data!({
        "ac": 11, "hp": 59, "saves": { "dex": 5, "con": 7 }, "immune": ["poison"], "resistant": ["fire"]
    });
    for (key, value) in defences.as_object().unwrap() {
        assert_eq!(&typed["defences"][key], value);
    }
    assert!(
        typed["left_out"]
            .to_string()
            .contains("Regeneration: 10 a round")
    );
}

#[test]
fn a_monster_as_a_target_names_what_it_cannot_use() {
    let fighter = Build::preset("fighter_2024").unwrap().level(4);
    let notes = |name| {
        let target = Build::monster(name).unwrap().as_target().unwrap();
        Build::new(target)
            .attack(dice_core::Attack::new(5, "1d8 slashing"))
            .notes()
            .unwrap()
    };
    assert_eq!(
        notes("troll"),
        ["target.left_out: Regeneration counts only in an encounter"]
    );
    assert_eq!(notes("ogre"), [""; 0]);
    let fight = dice_core::fight::Encounter::new([fighter], [Build::monster("troll").unwrap()]);
    assert!(
        fight
            .kill_by_rounds(3)
            .unwrap_err()
            .message()
            .contains("Regeneration")
    );
}

#[test]
fn a_wrong_average_is_named() {
    let notes = |hit: &str| {
        let bite = format!("Bite. Melee Attack Roll: +4. Hit: {hit} Piercing damage.");
        with_actions(&bite).notes().unwrap().join("; ")
    };
    assert!(notes("5 (1d6 + 9)").contains("the average 5, which is not that of 1d6+9"));
    assert!(!notes("12 (1d6 + 9)").contains("average"));
}

#[test]
fn an_enemy_whose_target_was_changed_gets_a_note() {
    let fighter = Build::preset("fighter_2024").unwrap().level(3);
    let fight =
        dice_core::fight::Encounter::new([fighter], [Build::monster("ogre").unwrap().hp(1)]);
    let odds = fight.simulate(1, "a").unwrap();
    assert!(
        odds.notes()
            .concat()
            .contains("its own AC and hit points are its `defences`")
    );
}

#[test]
fn only_a_second_failure_turns_to_stone() {
    let gas = "Gas. Each creature in a 30-foot cone must succeed on a DC 13 Constitution saving throw. On a failed save, a target is restrained. \
        The restrained target must repeat the saving throw at the end of its next turn. On a failure, the target is petrified.";
    for monster in [
        with_actions(gas),
        Build::monster_of("gorgon", 2014).unwrap(),
    ] {
        let file = monster.to_toml().unwrap();
        assert!(
            file.contains("worsens_to") && !file.contains(": petrified"),
            "{file}"
        );
    }
}

#[test]
fn a_rider_of_a_multiattack_follows_the_second_hit() {
    let actions = "Multiattack. The bear makes two Claw attacks. If both attacks hit one creature, the target takes 7 slashing damage.
        Claw. Melee Attack Roll: +0. Hit: 10 Slashing damage.";
    assert_eq!(mean(with_actions(actions)), Fraction::new(47, 4));
}

#[test]
fn a_drain_takes_only_the_damage_that_it_names() {
    let bite = "Bite. Melee Attack Roll: +5. Hit: 7 (2d6) Piercing damage plus 21 (6d6) Necrotic damage. \
        The target's Hit Point maximum decreases by an amount equal to the Necrotic damage taken, and the thing regains Hit Points equal to that amount.";
    let file = with_actions(bite).to_toml().unwrap();
    assert!(
        file.contains("drain = \"3/4\"") && file.contains("leech = \"3/4\""),
        "{file}"
    );
}

#[test]
fn a_monster_stands_back_only_if_it_is_clearly_better_from_there() {
    let is_back = |name| keys(name)["defences"]["rank"] == "back";
    assert!(is_back("scout") && is_back("mage"));
    assert!(!is_back("warrior veteran") && !is_back("gnoll warrior"));
}
