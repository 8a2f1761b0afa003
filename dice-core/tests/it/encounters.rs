//! Two sides: the cases, each defence and each kind of aid, and simulation against the exact odds.

use dice_core::fight::{
    Bestiary, Combatant, Creature, Encounter, EncounterOdds, Fight, Focus, Initiative,
};
use dice_core::view::Viewable;
use dice_core::{Build, ErrorKind, Fraction, Limit, Limits, json};

use crate::support::{f, rows, toml, worked};

/// Every simulated figure lies within five standard errors of the exact one.
pub fn assert_agrees(encounter: &Encounter, exact: &EncounterOdds, seed: u32) {
    let rough = encounter.simulate(2000, seed).unwrap();
    let (exact, errors, rough) = (
        exact.figures(),
        rough.standard_errors().unwrap(),
        rough.figures(),
    );
    let check = |exact: &Fraction, rough: &Fraction, error: f64| {
        assert!(
            (exact.to_f64() - rough.to_f64()).abs() < 5.0 * error + 0.004,
            "{exact:.4} and {rough:.4} ± {error}"
        );
    };
    check(&exact.win, &rough.win, errors.win);
    check(
        &exact.anyone_drops,
        &rough.anyone_drops,
        errors.anyone_drops,
    );
    check(
        exact.mean_rounds.as_ref().unwrap(),
        rough.mean_rounds.as_ref().unwrap(),
        errors.mean_rounds.unwrap(),
    );
    for ((exact, rough), errors) in exact
        .creatures
        .iter()
        .zip(&rough.creatures)
        .zip(&errors.creatures)
    {
        check(&exact.drops, &rough.drops, errors.drops);
        check(&exact.dealt, &rough.dealt, errors.dealt);
        check(&exact.taken, &rough.taken, errors.taken);
        for (name, spent) in &exact.spent {
            check(spent, &rough.spent[name], errors.spent[name]);
        }
    }
}

#[test]
fn the_cases_have_their_values() {
    for case in rows(include_str!("../cases/encounters.json"))
        .iter()
        .filter(|case| case.get("party").is_some())
    {
        let keys = ["party", "enemies", "initiative", "focus", "death_saves"];
        let keys = serde_json::Value::from_iter(
            keys.into_iter()
                .filter_map(|key| Some((key, case.get(key)?.clone()))),
        );
        let odds = json::from_str::<Encounter>(&keys.to_string())
            .unwrap()
            .solve()
            .unwrap();
        let expected =
            ["win", "anyone_drops", "mean_rounds"].map(|key| f(case[key].as_str().unwrap()));
        assert_eq!(
            [odds.win(), odds.anyone_drops(), odds.mean_rounds().unwrap()],
            expected
        );
    }
}

/// A creature with AC 11, whose one attack has the keys given.
fn creature(hp: u32, attack: &str, more: &str) -> Build {
    toml(&format!(
        "defences = {{ ac = 11, hp = {hp} }}\nattacks = {{ {attack} }}\n{more}"
    ))
}

fn sure(damage: &str) -> String {
    format!("to_hit = 'auto', damage = '{damage}'")
}

const EVEN_ODDS: &str = "to_hit = 0, damage = '9 slashing'";

fn party_first(
    party: impl IntoIterator<Item = Build>,
    enemies: impl IntoIterator<Item = Build>,
) -> EncounterOdds {
    Encounter::new(party, enemies)
        .initiative(Initiative::PartyFirst)
        .focus(Focus::Listed, Focus::Listed)
        .death_saves(false)
        .solve()
        .unwrap()
}

/// What a hero takes from one turn of a foe, which it then kills.
fn taken(features: &str, attack: &str) -> Fraction {
    let hero = creature(
        500,
        &sure("1"),
        &format!("level = 5\nfeatures = [{features}]"),
    );
    let encounter = Encounter::new([hero.clone(), hero], [creature(1, attack, "")]);
    encounter
        .initiative(Initiative::EnemiesFirst)
        .focus(Focus::Listed, Focus::Listed)
        .solve()
        .unwrap()
        .figures()
        .creatures[0]
        .taken
        .clone()
}

#[test]
fn reactions_answer_a_blow() {
    assert_eq!(taken("", EVEN_ODDS), f("9/2"));
    assert_eq!(taken("'uncanny_dodge'", EVEN_ODDS), f("2"));
    assert_eq!(
        taken("'uncanny_dodge'", &format!("count = 2, {EVEN_ODDS}")),
        worked("9 - 3/4 * 5")
    );
    assert_eq!(taken("'shield'", EVEN_ODDS), worked("1/4 * 9"));
    assert_eq!(
        taken("'shield'", &format!("count = 2, {EVEN_ODDS}")),
        worked("2 * 1/4 * 9")
    );
    assert_eq!(
        taken(
            "'own_evasion'",
            "save = { ability = 'dex', dc = 11 }, damage = 8"
        ),
        f("2")
    );
}

#[test]
fn a_save_in_answer_to_an_attack_meets_the_attackers_own_rules() {
    let hero = toml(
        "defences = { ac = 11, hp = 50 }
        attacks = [{ to_hit = 'auto', damage = 1 }, { to_hit = 'auto', damage = 2 }]
        features = ['danger_sense']",
    );
    let thorns = "[[rules]]
        name = 'Thorns'
        window = 'outcome'
        applies_to = 'attacks_on_self'
        save = { ability = 'dex', dc = 11 }
        effects = [{ deal = 4 }]";
    let odds = party_first([hero], [creature(3, &sure("1"), thorns)]);
    assert_eq!(odds.figures().creatures[0].taken, worked("2 * 1/4 * 4"));
}

#[test]
fn a_spell_that_is_cast_by_habit_ends_the_last() {
    let caster = toml(
        "defences = { ac = 11, hp = 50, saves = { con = 20 } }
        slots = [0, 0, 0, 0, 2]
        features = [{ name = 'hold_monster', dc = 40 }]
        policies = { hold_monster = 'first_hit' }",
    );
    let foe = creature(9, &sure("5"), "");
    let odds = Encounter::new([caster], [foe.clone(), foe])
        .initiative(Initiative::PartyFirst)
        .focus(Focus::Random, Focus::Random)
        .rounds(2)
        .solve()
        .unwrap();
    assert_eq!(odds.figures().creatures[0].taken, f("10"));
}

#[test]
fn rage_resists_and_recklessness_costs() {
    let against_one_turn = |feature: &str, attack: &str| {
        let hero = creature(
            500,
            attack,
            &format!("features = ['{feature}']\npolicies.{feature} = 'always'"),
        );
        let foe = creature(1000, EVEN_ODDS, "");
        let finisher = creature(
            1,
            &sure("1000"),
            "rules = { name = 'Wait', window = 'before_roll', when = { round = 1 }, effects = [{ damage_share = 0 }] }",
        );
        party_first([hero, finisher], [foe]).figures().creatures[0]
            .taken
            .clone()
    };
    assert_eq!(against_one_turn("rage", "to_hit = 0, damage = 1"), f("2"));
    assert_eq!(
        against_one_turn("reckless_attack", "to_hit = 0, damage = 1"),
        worked("3/4 * 9")
    );
}

#[test]
fn a_lone_hero_plays_for_the_win() {
    // The sure blow deals more, but only the gamble can kill before the foe does.
    let gamble = "[{ to_hit = 'auto', damage = 9, cost = { action = 1 } }, { to_hit = 0, damage = 10, cost = { action = 1 } }]";
    let hero = toml(&format!(
        "defences = {{ ac = 11, hp = 1 }}\nattacks = {gamble}"
    ));
    let duel =
        Encounter::new([hero], [creature(10, &sure("1"), "")]).initiative(Initiative::PartyFirst);
    let (best, habit) = (duel.solve().unwrap(), duel.simulate(50, 1).unwrap());
    assert_eq!((best.win(), habit.win()), (f("1/2"), f("0")));
    assert!(
        best.tactics().contains("very best choices")
            && !habit.tactics().contains("very best choices")
    );
    // No win in 50 fights is no proof that there is none.
    assert!(habit.view().unwrap().text().contains("3 in 50"));
    assert!(!best.view().unwrap().text().contains("All the fights"));
}

#[test]
fn healing_lifts_an_ally_who_is_out_and_oneself_below_half() {
    let healer = creature(
        100,
        &sure("1"),
        "level = 4\nfeatures = [{ name = 'lay_on_hands', uses = 1 }]",
    );
    let odds = party_first(
        [creature(5, &sure("1"), ""), healer],
        [creature(7, &sure("5"), "")],
    );
    // The ally is out in round 1, back in round 2, and out again.
    assert_eq!(
        (odds.anyone_drops(), &odds.figures().creatures[0].taken),
        (f("1"), &f("10"))
    );
    assert_eq!(odds.figures().creatures[1].spent["lay_on_hands"], f("1"));

    let fighter = creature(20, &sure("1"), "features = ['second_wind']");
    // To outlast four blows it needs 5 more hit points.
    assert_eq!(
        party_first([fighter], [creature(5, &sure("6"), "")]).win(),
        f("7/10")
    );
    // To outlast five blows it needs 11 more hit points, which takes 6 on the dice.
    let cleric = |spell| {
        creature(
            20,
            &sure("1"),
            &format!("slots = [1]\nfeatures = [{{ name = '{spell}', modifier = 5 }}]"),
        )
    };
    assert_eq!(
        party_first([cleric("healing_word")], [creature(6, &sure("6"), "")]).win(),
        f("3/8")
    );
    assert_eq!(
        party_first([cleric("cure_wounds")], [creature(6, &sure("6"), "")]).win(),
        f("27/32")
    );
    let troll = creature(
        10,
        &sure("1"),
        "features = [{ name = 'regeneration', amount = 2 }]",
    );
    assert_eq!(
        party_first([creature(99, &sure("4"), "")], [troll]).mean_rounds(),
        Some(f("4"))
    );
    let warlock = |features| creature(3, &sure("1"), features);
    let imps = || vec![creature(1, &sure("3"), ""); 2];
    assert_eq!(party_first([warlock("")], imps()).win(), f("0"));
    assert_eq!(
        party_first(
            [warlock(
                "features = [{ name = 'dark_ones_blessing', modifier = 3 }]"
            )],
            imps()
        )
        .win(),
        f("1")
    );
}

#[test]
fn a_boon_reaches_the_side_until_concentration_breaks() {
    let cleric = || creature(500, &sure("0"), "features = ['party_bless']");
    let fighter = || creature(500, "to_hit = 0, damage = 1", "");
    let over_by = |blow| {
        party_first([cleric(), fighter()], [creature(1, &sure(blow), "")])
            .by_rounds(2)
            .unwrap()
    };
    assert_eq!(over_by("0"), [worked("5/8"), worked("5/8 + 3/8 * 5/8")]);
    // The save is at DC 30, which a natural 20 does not make.
    assert_eq!(over_by("100")[1], worked("5/8 + 3/8 * 1/2"));

    let wolf = || creature(1, "to_hit = 0, damage = 1", "features = ['pack_tactics']");
    let first_round = |wolves| {
        party_first(vec![wolf(); wolves], [creature(1, &sure("0"), "")])
            .by_rounds(1)
            .unwrap()
    };
    assert_eq!(
        (first_round(1), first_round(2)),
        (vec![f("1/2")], vec![f("15/16")])
    );
}

#[test]
fn a_condition_helps_allies_and_stops_the_foe() {
    let stun = "counters.stun = { condition = 'stunned', duration = 1 }\nrules = { name = 'Stun', window = 'damage_dealt', effects = [{ set = { stun = 1 } }] }";
    let party = [
        creature(1, &sure("0"), stun),
        creature(1, "to_hit = 0, damage = 1", ""),
    ];
    let odds = party_first(party.clone(), [creature(1, &sure("9"), "")]);
    assert_eq!(
        (odds.anyone_drops(), odds.mean_rounds()),
        (f("0"), Some(f("4/3")))
    );
    let golem = toml(
        "defences = { ac = 11, hp = 1, condition_immune = 'stunned' }\nattacks = { to_hit = 'auto', damage = 9 }",
    );
    assert_eq!(party_first(party, [golem]).anyone_drops(), f("1/2"));
}

#[test]
fn a_fight_that_cannot_end_is_a_stalemate() {
    let odds = party_first(
        [creature(1, &sure("0"), "")],
        [toml("defences = { ac = 5, hp = 13 }")],
    );
    assert_eq!(
        (odds.figures().stalemate.clone(), odds.mean_rounds()),
        (f("1"), None)
    );
}

fn at_level(name: &str, level: u32) -> Creature {
    Creature::from(&*format!("{name} {level}"))
}

#[test]
fn simulation_agrees_on_real_creatures() {
    let party = ["fighter", "rogue"].map(|name| at_level(name, 1));
    for (seed, focus) in [(1, Focus::Listed), (2, Focus::Weakest), (3, Focus::Random)] {
        let encounter =
            Encounter::new(party.clone(), [Build::monster("goblin").unwrap()]).focus(focus, focus);
        assert_agrees(&encounter, &encounter.solve().unwrap(), seed);
    }
}

#[test]
fn every_class_fights_at_every_tier_and_threads_change_nothing() {
    let classes: Vec<_> = Build::presets()
        .filter_map(|name| name.strip_suffix("_2024"))
        .collect();
    for (party, level) in classes
        .chunks(4)
        .zip([5, 11, 17])
        .chain(classes.chunks(6).zip([1, 20]))
    {
        let party = party.iter().map(|name| at_level(name, level));
        let encounter = Encounter::new(party, [Build::monster("adult white dragon").unwrap()]);
        let on = |threads| {
            encounter
                .simulate_with(
                    600,
                    "friday",
                    &Limits::default().with(Limit::Threads, threads),
                )
                .unwrap()
        };
        let odds = on(1);
        assert_eq!(odds.figures(), on(3).figures());
        assert!(
            odds.notes().iter().all(|note| note.contains("left_out")),
            "{:?}",
            odds.notes()
        );
        assert_eq!(odds.win() > f("1/2"), level > 5);
        assert!(odds.view().unwrap().text().contains("±"));
    }
}

#[test]
fn a_fight_that_is_too_large_is_refused_with_a_hint() {
    let party = ["fighter", "rogue", "ranger", "monk"].map(|name| at_level(name, 11));
    let error = Encounter::new(party, [Build::monster("adult white dragon").unwrap()])
        .solve()
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.hint().unwrap().contains("simulate"));
}

#[test]
fn a_wrong_encounter_names_its_key() {
    let hero = creature(5, EVEN_ODDS, "");
    let key = |enemies: Vec<Build>| {
        Encounter::new([hero.clone()], enemies)
            .solve()
            .unwrap_err()
            .key()
            .unwrap()
            .to_owned()
    };
    assert_eq!(key(vec![]), "enemies");
    assert_eq!(
        key(vec![
            hero.clone(),
            toml("attacks = { to_hit = 1, damage = 1 }")
        ]),
        "enemies[1].defences"
    );
    assert_eq!(key(vec![toml("defences.ac = 3")]), "enemies[0].defences.hp");
    assert_eq!(key(vec![toml("defences.hp = 3")]), "enemies[0].defences.ac");
    assert_eq!(key(vec![hero.clone(); 201]), "enemies[200]");
}

#[test]
fn a_party_against_a_target_that_does_not_strike_back() {
    let (party, gate) = (
        vec![creature(1, "count = 2, to_hit = 3, damage = '1d6'", ""); 3],
        creature(30, &sure("0"), ""),
    );
    let encounter = Encounter::new(party, [gate]);
    assert_eq!(
        encounter.kill_by_rounds(4).unwrap(),
        encounter.solve().unwrap().by_rounds(4).unwrap()
    );
}

#[test]
fn a_bestiary_row_fights_as_it_does_in_a_fight() {
    let bestiary = Bestiary::default();
    let hero = Combatant::new("hero", 30)
        .damage("2d10+8")
        .defence(3)
        .dodge(f("1/5"));
    let slime = bestiary.get("slime").unwrap();
    let fight = Fight::new(hero.clone(), vec![slime.clone()])
        .solve()
        .unwrap();
    let [hero, slime] = [&hero, slime].map(|row| bestiary.creature(row).unwrap());
    let odds = party_first([hero], [slime]);
    assert_eq!(
        (odds.win(), odds.mean_rounds(), odds.notes()),
        (fight.win + fight.both_fall, fight.mean_rounds, &[][..])
    );
}
