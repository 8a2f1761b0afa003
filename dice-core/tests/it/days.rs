//! What a day carries from fight to fight.

use dice_core::fight::{Day, Encounter, Initiative};
use dice_core::view::Viewable;
use dice_core::{Build, Limit, Limits};

use crate::support::{f, toml};

/// It deals so much, and then falls to any blow.
fn wasp(damage: u32) -> Encounter {
    let wasp = toml(&format!(
        "defences = {{ ac = 1, hp = 1 }}\nattacks = {{ to_hit = 'auto', damage = {damage} }}"
    ));
    Encounter::new(Vec::<Build>::new(), [wasp])
        .initiative(Initiative::EnemiesFirst)
        .focus("listed", "listed")
}

fn hero(defences: &str, more: &str) -> Build {
    toml(&format!(
        "defences = {{ ac = 10, {defences} }}\nattacks = {{ to_hit = 'auto', damage = 1 }}\n{more}"
    ))
}

#[test]
fn wounds_carry_over_until_a_rest_mends_them() {
    let morning = || {
        Day::new([hero("hp = 20, hit_dice.d1 = 3", "")])
            .encounter(wasp(8))
            .encounter(wasp(8))
    };
    let left = |day: Day| {
        let odds = day.encounter(wasp(5)).simulate(3, 1).unwrap();
        (
            odds.win(),
            odds.figures().creatures[0].hp_left.clone(),
            odds.left()[0]["hit_dice"].clone(),
        )
    };
    assert_eq!(left(morning()), (f("0"), f("0"), f("3")));
    assert_eq!(left(morning().short_rest()), (f("1"), f("2"), f("0")));
    assert_eq!(left(morning().long_rest()), (f("1"), f("15"), f("3")));
}

#[test]
fn uses_come_back_as_their_text_says() {
    let counters = "counters = { daily = { start = 3, reset = 'day' }, rested = { start = 3, reset = 'short_rest' }, one_back = { start = 3, reset = 'day', regain = 1 } }
        rules = { name = 'Spend', window = 'turn_start', cost = { daily = 1, rested = 1, one_back = 1 }, effects = { deal = 1 } }";
    let odds = Day::new([hero("hp = 20", counters)])
        .encounter(wasp(0))
        .encounter(wasp(0))
        .short_rest()
        .simulate(1, 1)
        .unwrap();
    assert_eq!(
        ["daily", "rested", "one_back"].map(|name| odds.left()[0][name].clone()),
        ["1", "3", "2"].map(f)
    );
    assert_eq!(odds.figures().creatures[0].spent["rested"], f("2"));
}

#[test]
fn the_fallen_are_healed_and_the_dead_stay_dead() {
    let second_fight = |blow: u32| {
        let healer = hero(
            "hp = 99",
            "counters.balm = { start = 1, reset = 'day' }\nrules = { name = 'Balm', window = 'action', optional = true, cost.balm = 1, effects = { heal_ally = 4 } }",
        );
        let day = Day::new([hero("hp = 6", ""), healer])
            .encounter(wasp(blow).death_saves(blow > 9))
            .encounter(wasp(0));
        let odds = day.simulate(5, 1).unwrap();
        (
            odds.anyone_dies(),
            odds.fights()[1].figures().creatures[0].hp_left.clone(),
        )
    };
    assert_eq!(second_fight(6), (f("0"), f("4")));
    assert_eq!(second_fight(12), (f("1"), f("0")));
}

#[test]
fn slots_are_saved_for_a_harder_fight() {
    let party = ["fighter 5", "cleric 5", "rogue 5", "wizard 5"];
    let spent_on_goblins = |day: Day| {
        day.simulate(150, 1).unwrap().fights()[0]
            .figures()
            .creatures[3]
            .spent["slots_3"]
            .to_f64()
    };
    let goblins = || Day::new(party).fight(["6 goblins"]);
    let (alone, before_giants) = (
        spent_on_goblins(goblins()),
        spent_on_goblins(goblins().fight(["3 hill giants"])),
    );
    assert!(before_giants < alone / 2.0, "{before_giants} and {alone}");
}

#[test]
fn threads_change_nothing_and_a_fight_that_is_never_reached_says_so() {
    let day = Day::new(["fighter 1", "wizard 1"])
        .fight(["2 goblins"])
        .fight(["ancient red dragon"])
        .fight(["wolf"]);
    let [one, three] = [1, 3].map(|threads| {
        day.simulate_with(450, 1, &Limits::default().with(Limit::Threads, threads))
            .unwrap()
    });
    assert_eq!(one.figures(), three.figures());
    assert!(
        one.fights()[2]
            .view()
            .unwrap()
            .text()
            .contains("No simulated day reaches")
    );
}

#[test]
fn a_wrong_day_names_its_key_and_line() {
    let fault = |fights: &str| {
        let error =
            Day::from_toml(&format!("party = ['fighter 1']\nfights = [{fights}]")).unwrap_err();
        (error.key().unwrap().to_owned(), error.line())
    };
    assert_eq!(
        fault("['wolf'], ['wolf', 'orge']"),
        ("fights[1].enemies[1]".into(), Some(2))
    );
    assert_eq!(
        fault("{ party = ['rogue 1'], enemies = ['wolf'] }").0,
        "fights[0].party"
    );
    assert_eq!(fault("'short_rest'").0, "fights");
}
