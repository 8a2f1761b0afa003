//! The book's label, other assumptions, how many, the estimate of a rating, and what a verdict leads with.

use dice_core::Build;
use dice_core::fight::{Creature, Encounter, Label, Risk, Side};
use dice_core::view::Viewable;

use crate::support::toml;

#[test]
fn the_books_three_examples_have_their_labels() {
    for (party, enemies, label, xp, budget) in [
        (
            "4 fighter 1",
            &["bugbear warrior"][..],
            Label::Low,
            200,
            200,
        ),
        ("4 fighter 1", &["2 giant wasps"], Label::Low, 200, 200),
        ("4 fighter 1", &["6 giant rats"], Label::Low, 150, 200),
        (
            "5 fighter 3",
            &["2 druids", "9 stirges"],
            Label::Moderate,
            1125,
            1125,
        ),
        (
            "5 fighter 3",
            &["wight", "warhorse skeleton", "6 skeletons"],
            Label::Moderate,
            1100,
            1125,
        ),
        (
            "6 fighter 15",
            &["2 adult red dragons", "2 fire giants"],
            Label::High,
            46_000,
            46_800,
        ),
    ] {
        let found = Encounter::new([party], enemies.iter().copied())
            .difficulty()
            .unwrap();
        assert_eq!(
            (found.label, found.xp, found.budgets[label.name()]),
            (label, xp, budget),
            "{enemies:?}"
        );
    }
}

#[test]
fn levels_mix_waves_count_and_an_unrated_monster_is_marked() {
    let brute = toml(
        "name = 'Brute'\ndefences = { ac = 11, hp = 68 }\nattacks = { to_hit = 6, damage = '2d8+4' }",
    );
    let found = Encounter::new(["fighter 1", "wizard 4"], [brute.clone()])
        .wave(2, ["ogre"])
        .difficulty()
        .unwrap();
    assert_eq!(
        (found.label, found.xp, found.budgets["high"]),
        (Label::Beyond, 900, 600)
    );
    assert_eq!(found.estimated, ["Brute"]);
    assert!(
        Encounter::new([brute], ["ogre"])
            .difficulty()
            .unwrap_err()
            .message()
            .contains("no level")
    );
}

#[test]
fn an_estimate_is_near_the_printed_rating() {
    let error = |name| {
        let monster = Build::monster(name).unwrap();
        (monster.estimate_challenge().unwrap() - monster.challenge().unwrap())
            .to_f64()
            .abs()
    };
    let mut errors = Vec::from_iter(Build::monsters().step_by(5).map(error));
    errors.sort_by(f64::total_cmp);
    assert!(
        errors[errors.len() / 2] <= 0.5 && errors[errors.len() * 9 / 10] <= 2.0,
        "{errors:?}"
    );
}

#[test]
fn each_other_assumption_is_that_encounter_with_the_same_dice() {
    let fight = Encounter::new(["fighter 2", "wizard 2"], ["ogre"]);
    let others = fight.what_if(100, "friday").unwrap();
    let row = |words: &str| {
        others
            .rows
            .iter()
            .find(|row| row.assumption == words)
            .map(|row| row.win.clone())
    };
    let win = |fight: Encounter| Some(fight.simulate(100, "friday").unwrap().win());
    assert_eq!(row("as stated"), win(fight.clone()));
    assert_eq!(
        row("the party is surprised"),
        win(fight.surprised(Side::Party))
    );
    assert_eq!(row("the party attacks at random"), None);
}

#[test]
fn how_many_is_the_last_count_within_the_risk() {
    let party = ["fighter 2", "cleric 2"];
    let empty = Encounter::new(party, Vec::<Creature>::new());
    let count = empty
        .how_many("goblin", Risk::new().anyone_dies(0.1), 400, 1)
        .unwrap();
    let risk = |count| {
        Encounter::new(party, [Build::monster("goblin").unwrap().count(count)])
            .simulate(400, 1)
            .unwrap()
            .anyone_dies()
            .to_f64()
    };
    assert!(risk(count) <= 0.1 && risk(count + 1) > 0.1);
    assert_eq!(
        empty
            .how_many("hydra", Risk::new().win(0.9), 50, 1)
            .unwrap(),
        0
    );
    assert!(empty.how_many("goblin", Risk::new(), 50, 1).is_err());
    assert_eq!(
        empty
            .how_many("goblin", Risk::new().win(90.0), 50, 1)
            .unwrap_err()
            .key(),
        Some("win")
    );
}

#[test]
fn a_verdict_leads_with_the_risk_and_with_what_is_missing() {
    let text = Encounter::new(["fighter 8", "wizard 8"], ["hydra"])
        .simulate(50, 1)
        .unwrap()
        .view()
        .unwrap()
        .text();
    let headline = text.split("\n\nThe party\n").next().unwrap();
    for part in [
        "win",
        "anyone dies",
        "most at risk",
        "By the book it is high: 3900 XP",
        "Hydra: Multiple Heads",
    ] {
        assert!(headline.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_replay_is_the_first_fight_of_its_seed() {
    let fight = Encounter::new(["fighter 2", "rogue 2"], ["ogre", "goblin"]);
    for seed in 0..6 {
        let (replay, odds) = (
            fight.replay(seed).unwrap(),
            fight.simulate(1, seed).unwrap(),
        );
        assert_eq!(i64::from(replay.win), odds.win().to_f64() as i64);
        assert_eq!(
            Some(i64::from(replay.turns.last().unwrap().round).into()),
            odds.mean_rounds()
        );
    }
}
