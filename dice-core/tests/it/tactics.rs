//! The properties of good play, on a few seeded fights. The benchmarks measure them on many.

use dice_core::fight::{Creature, Encounter, Initiative};
use dice_core::{Build, UsePolicy};

const TRIALS: u32 = 2500;
/// About three standard errors of the difference of two chances.
const NOISE: f64 = 0.04;

fn preset(name: &str) -> Build {
    Creature::from(name).build().unwrap()
}

fn party(level: u32) -> [Build; 4] {
    ["fighter", "cleric", "rogue", "wizard"].map(|class| preset(&format!("{class} {level}")))
}

fn win(party: impl IntoIterator<Item = Build>, enemies: &[&str]) -> f64 {
    Encounter::new(party, enemies.iter().copied())
        .simulate(TRIALS, 30)
        .unwrap()
        .win()
        .to_f64()
}

#[test]
fn the_order_of_a_list_changes_nothing_but_noise() {
    let (listed, reversed) = (
        win(party(3), &["2 ogres", "6 goblins", "owlbear"]),
        win(
            party(3).into_iter().rev(),
            &["owlbear", "6 goblins", "2 ogres"],
        ),
    );
    assert!(
        (0.1..0.9).contains(&listed) && (listed - reversed).abs() < NOISE,
        "{listed} and {reversed}"
    );
}

#[test]
fn one_more_option_costs_nothing() {
    let usual = win(party(5), &["4 hill giants"]);
    for spell in [
        "blindness deafness",
        "false life",
        "haste",
        "heroism",
        "hideous laughter",
    ] {
        let [fighter, cleric, rogue, wizard] = party(5);
        let richer = win(
            [fighter, cleric, rogue, wizard.spell(spell)],
            &["4 hill giants"],
        );
        assert!(richer > usual - NOISE, "{spell}: {richer} for {usual}");
    }
}

#[test]
fn no_fixed_habit_beats_the_default() {
    let usual = win(party(5), &["3 hill giants"]);
    assert!(usual > 0.6, "{usual}");
    for (member, option) in [
        (0, "action_surge"),
        (1, "spirit_guardians"),
        (3, "hypnotic_pattern"),
        (3, "fireball"),
    ] {
        for policy in [UsePolicy::Never, UsePolicy::FirstHit] {
            let mut party = party(5);
            party[member] = party[member].clone().policy(option, policy);
            let habit = win(party, &["3 hill giants"]);
            assert!(
                habit < usual + NOISE,
                "{option} {policy}: {habit} for {usual}"
            );
        }
    }
}

#[test]
fn a_policy_fixes_a_habit() {
    let surges = |policy| {
        let fight = Encounter::new(
            [preset("fighter 5").policy("action_surge", policy)],
            ["goblin"],
        )
        .initiative(Initiative::PartyFirst);
        fight.simulate(40, 1).unwrap().figures().creatures[0]
            .spent
            .get("surge")
            .map_or(0.0, |spent| spent.to_f64())
    };
    assert_eq!(surges(UsePolicy::Never), 0.0);
    assert!(surges(UsePolicy::FirstHit) > 0.0);
}

#[test]
fn a_troll_gets_fire() {
    let fight = Encounter::new(party(7), ["5 trolls"]);
    let turns = (0..10).flat_map(|seed| fight.replay(seed).unwrap().turns);
    let told: String = turns.flat_map(|turn| turn.events).collect();
    let castings = |spell: &str| told.matches(&format!("casts {spell}")).count();
    assert!(castings("Fireball") > 10 + 5 * castings("Lightning Bolt"));
}

#[test]
fn a_smite_is_weighed_early_but_used_only_on_a_hit() {
    let fight = Encounter::new([preset("paladin 2")], ["ogre"]).rounds(1);
    assert!(fight.solve().unwrap().figures().creatures[0].dealt.to_f64() > 10.0);
}

#[test]
fn tactics_come_near_a_lone_heros_best_play() {
    for (hero, foe) in [
        ("fighter 1", "bugbear warrior"),
        ("rogue 1", "goblin warrior"),
        ("barbarian 2", "dire wolf"),
        ("warlock 1", "goblin warrior"),
    ] {
        let fight = Encounter::new([hero], [foe]);
        let (best, usual) = (
            fight.solve().unwrap().win().to_f64(),
            fight.simulate(2 * TRIALS, 30).unwrap().win().to_f64(),
        );
        assert!(usual > best - NOISE, "{hero}: {usual} for {best}");
    }
}

#[test]
fn a_sheet_takes_a_policy_for_what_it_has_only_in_a_fight_or_later() {
    let with = |hero, option| preset(hero).policy(option, UsePolicy::Never).check();
    for (hero, option) in [
        ("wizard 5", "Hypnotic Pattern"),
        ("wizard 5", "meteor_swarm"),
        ("wizard 9", "sleep"),
        ("sorcerer 5", "quickened_spell"),
        ("fighter 1", "action_surge"),
        ("ranger 5", "hunters_mark"),
    ] {
        assert!(with(hero, option).is_ok(), "{hero}: {option}");
    }
    for option in ["hypnotic_patern", "haste", "action_surge"] {
        assert!(with("wizard 5", option).is_err(), "{option}");
    }
}
