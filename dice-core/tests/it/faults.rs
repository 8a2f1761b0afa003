//! Builds that once got a confident wrong number, each with its right answer, and others of
//! their kinds.

use dice_core::{Attack, Build, Effect, Guard, Outcome, Rule, Target, Window};

use crate::support::{f, rows, toml};

#[test]
fn every_case_has_its_exact_mean_or_a_note() {
    for row in rows(include_str!("../cases/build-faults.json")) {
        let analysis = Build::from_json(&row["build"].to_string())
            .unwrap()
            .analyze()
            .unwrap();
        match row["mean"].as_str() {
            Some(mean) => assert_eq!(analysis.mean(), f(mean), "{}", row["name"]),
            None => assert!(!analysis.notes().is_empty(), "{}", row["name"]),
        }
    }
}

/// The mean against AC 15, which +5 hits on 11 faces.
fn mean(attacks: &str, rest: &str) -> String {
    let build = toml(&format!("target.ac = 15\nattacks = [{attacks}]\n{rest}"));
    build.analyze().unwrap().mean().to_string()
}

const SWORD: &str = "{ to_hit = 5, damage = '20' }";
const REACTS: &str = "features = [{ name = 'reaction_attack', chance = 1 }]";

#[test]
fn an_outcome_can_change_twice_in_any_listed_order() {
    let lucky = "{ name = 'a', window = 'outcome', when.outcome = 'miss', optional = true, effects = [{ set_outcome = 'hit' }] }";
    let rest = format!("features = ['paralysed']\nrules = [{lucky}]");
    assert_eq!(mean("{ to_hit = 5, damage = '1d1' }", &rest), "2");
}

#[test]
fn rerolls_see_the_better_of_two_rolls() {
    // The better of two d4 is 1 or 2 a quarter of the time; a reroll then gains 3/2 or 1/2.
    let hit = f("50/16") + f("1/16") * f("3/2") + f("3/16") * f("1/2");
    let rest = "features = ['savage_attacker_2024', { name = 'empowered_spell', dice = 1 }]\n\
        rules = [{ name = 'x', window = 'outcome', effects = [{ set_outcome = 'hit' }] }]";
    assert_eq!(
        mean("{ to_hit = 5, damage = '1d4' }", rest),
        hit.to_string()
    );
}

#[test]
fn a_reaction_attack_is_a_weapon_attack_that_can_be_paid_for() {
    let fireball = "{ save = { ability = 'dex', dc = 99 }, damage = '100' }";
    assert_eq!(mean(&format!("{fireball}, {SWORD}"), REACTS), "122");
    let ray = "{ to_hit = 5, damage = '100', tags = 'spell' }";
    assert_eq!(mean(ray, REACTS), "55");
    let off_hand = "{ to_hit = 5, damage = '100', cost.bonus_action = 1 }";
    assert_eq!(mean(&format!("{off_hand}, {SWORD}"), REACTS), "77");
    let dart = "{ to_hit = 5, damage = '20', cost = { action = 1, darts = 1 } }";
    for (darts, dealt) in [(1, "11"), (2, "22")] {
        assert_eq!(
            mean(dart, &format!("{REACTS}\ncounters.darts.start = {darts}")),
            dealt
        );
    }
}

#[test]
fn an_attack_tagged_bonus_takes_the_bonus_action() {
    let off_hand = "{ to_hit = 5, damage = '20', tags = 'bonus' }";
    let mark = "features = [{ name = 'hunters_mark', damage = 1 }]";
    assert_eq!(mean(&format!("{SWORD}, {off_hand}"), mark), "22");
}

#[test]
fn a_feature_reaches_only_the_attacks_that_it_names() {
    for (feature, barred) in [
        ("'great_weapon_fighting_2014'", "ranged"),
        ("'great_weapon_fighting_2024'", "light"),
        ("'savage_attacker_2014'", "ranged"),
        ("'savage_attacker_2024'", "cantrip"),
        ("'brutal_critical'", "ranged"),
        ("'minus_5_plus_10'", "spell"),
        ("'precision_attack'", "spell"),
        ("'hunters_mark'", "spell"),
        ("'divine_smite_2014'", "unarmed"),
        ("'divine_smite_2024'", "ranged"),
        ("'vex'", "spell"),
        ("{ name = 'topple', dc = 15 }", "spell"),
        ("{ name = 'graze', modifier = 3 }", "unarmed"),
        ("{ name = 'sneak_attack', damage = '1d6' }", "spell"),
        ("{ name = 'great_weapon_master_2024', bonus = 3 }", "spell"),
        ("{ name = 'empowered_spell', dice = 1 }", "heavy"),
        ("{ name = 'sorcerous_burst', cap = 1 }", "weapon"),
        ("{ name = 'elemental_adept', type = 'fire' }", "weapon"),
    ] {
        let attack =
            |tags: &str| format!("{{ to_hit = 5, damage = '1d4', count = 2, tags = [{tags}] }}");
        let (plain, with) = (mean(&attack(""), ""), format!("features = [{feature}]"));
        assert_ne!(mean(&attack(""), &with), plain, "{feature}");
        assert_eq!(
            mean(&attack(&format!("'{barred}'")), &with),
            plain,
            "{feature}"
        );
    }
    let all_or_nothing =
        "{ save = { ability = 'dex', dc = 99, on_success = 'none' }, damage = '8' }";
    assert_eq!(mean(all_or_nothing, "features = ['evasion']"), "8");
}

#[test]
fn what_people_type_is_read_or_gets_a_hint_that_works() {
    assert_eq!(mean("{ to_hit = 5.0, damage = 20.0 }", ""), "11");
    let smites = |slots| {
        mean(
            SWORD,
            &format!("rounds = 2\nfeatures = [{{ name = 'divine_smite_2014', slots = {slots} }}]"),
        )
    };
    assert_eq!(smites("'1, 1'"), smites("[1, 1]"));
    assert_eq!(
        mean(
            SWORD,
            "features = ['divine_smite_2014']\npolicies.divine_smite_2014 = 'never'"
        ),
        "11"
    );
    for (text, hint) in [
        ("attacks = [{ attack_bonus = 5 }]", "did you mean `to_hit`?"),
        ("target.armor_class = 5", "did you mean `ac`?"),
        ("target.hp = '1,200'", "write 1200, with no comma"),
    ] {
        assert_eq!(Build::from_toml(text).unwrap_err().hint(), Some(hint));
    }
}

#[test]
fn extras_and_conditions_can_be_added_to() {
    let sword = Attack::new(5, "10 slashing")
        .extra("4")
        .extra("6 fire")
        .name("sword");
    let rule = Rule::new("x", Window::Outcome)
        .when(Guard::new().outcome(Outcome::Crit))
        .when(Guard::new().tag("sword"))
        .effect(Effect::add_damage("20"));
    let build = Build::new(Target::new().ac(15).immune("fire"))
        .attack(sword)
        .attack(Attack::new(5, "0"))
        .rule(rule.clone());
    assert_eq!(
        build.analyze().unwrap().mean(),
        f("14") * f("11/20") + f("1")
    );
    let hit = Guard::new().outcome(Outcome::Hit);
    let clash = build.rule(rule.when(hit)).analyze().unwrap_err();
    assert_eq!(clash.key(), Some("rules[1].when.outcome"));
}

#[test]
fn a_tie_is_called_a_tie() {
    let build = toml(&format!(
        "rounds = 4\ntarget.ac = 15\nattacks = [{SWORD}]\nfeatures = ['action_surge']"
    ));
    assert_eq!(
        build.analyze().unwrap().policy().unwrap().sentences(),
        ["action: use Action Surge in round 4; at any other chance it is a tie"]
    );
}
