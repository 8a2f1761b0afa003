//! Time to kill, advice, sweeps and refusals. The brute-force twin is among the Python tests.

use std::ops::ControlFlow;

use dice_core::{Build, ErrorKind, Fraction, Limit, Limits, Mode, Objective, Sweep, UsePolicy};

use crate::support::{example, f, rows, toml};

fn case(name: &str) -> Build {
    let row = rows(include_str!("../cases/builds.json"))
        .into_iter()
        .find(|row| row["name"] == name)
        .unwrap();
    Build::from_json(&row["build"].to_string()).unwrap()
}

#[test]
fn published_times_to_kill() {
    let mean = |build: Build, hp| {
        format!(
            "{:.5}",
            build.hp(hp).rounds_to_kill().unwrap().mean().unwrap()
        )
    };
    assert_eq!(mean(example("rogue"), 30), "2.32603");
    assert_eq!(mean(case("Elven Accuracy, first hit"), 60), "3.01155");
    assert_eq!(mean(case("Elven Accuracy, optimal"), 60), "2.91523");
}

#[test]
fn the_mean_time_is_the_sum_of_the_chances_of_standing() {
    for name in ["paladin", "fighter-rapier", "homebrew", "battle-master"] {
        let time = example(name).hp(25).rounds_to_kill().unwrap();
        let standing: Fraction = time
            .by_rounds(40)
            .unwrap()
            .into_iter()
            .map(|dead| Fraction::ONE - dead)
            .sum();
        assert!(
            (f("0")..f("1e-15")).contains(&(time.mean().unwrap() - standing - Fraction::ONE)),
            "{name}"
        );
        let best_chance = example(name)
            .hp(25)
            .rounds(2)
            .objective(Objective::Kill)
            .analyze()
            .unwrap()
            .kill_chance()
            .unwrap();
        assert!(time.by_round(2).unwrap() <= best_chance && !time.policy().unwrap().is_empty());
    }
}

#[test]
fn a_target_may_never_fall() {
    let immune = toml("target = { ac = 10, hp = 5, immune = 'fire' }\nattacks = [{ to_hit = 5, damage = 'd6 fire' }]").rounds_to_kill().unwrap();
    assert_eq!(
        (immune.mean(), immune.never(), immune.by_round(5).unwrap()),
        (None, f("1"), f("0"))
    );
    // Two darts must both hit; holding them for ever must not pass for a plan.
    let darts = toml(
        "target = { ac = 11, hp = 2 }\ncounters.darts.start = 2\nattacks = [{ to_hit = 0, damage = '1', cost = { action = 1, darts = 1 } }]",
    );
    let time = darts.rounds_to_kill().unwrap();
    assert_eq!(
        (time.mean(), time.never(), time.by_round(2).unwrap()),
        (None, f("3/4"), f("1/4"))
    );
    // A round that deals nothing can still change the state.
    let wind_up = toml(
        "target = { ac = 11, hp = 1 }\ncounters.ready = {}\nattacks = [{ to_hit = 0, damage = '1', cost = { action = 1, ready = 1 } }]\n\
        rules = [{ name = 'Wind up', window = 'action', optional = true, cost.action = 1, effects = [{ set.ready = 1 }] }]",
    );
    assert_eq!(wind_up.rounds_to_kill().unwrap().mean(), Some(f("4")));
}

#[test]
fn rules_can_read_hit_points() {
    let with = |rule: &str| {
        toml(&format!(
            "target = {{ ac = 11, hp = 2 }}\nattacks = [{{ to_hit = 0, damage = '1', count = 3 }}]\nrules = [{{ name = 'x', {rule} }}]"
        ))
    };
    let stops = with("window = 'damage_dealt', when.hp_at_most = 0, effects = ['end_attacks']")
        .analyze()
        .unwrap();
    assert_eq!((stops.mean(), stops.dist().unwrap().max()), (f("11/8"), 2));
    let opener = with("window = 'outcome', when.hp_at_least = 2, effects = [{ add_damage = 10 }]");
    assert_eq!(opener.analyze().unwrap().mean(), f("3/2") + f("70/8"));
    assert_eq!(opener.rounds_to_kill().unwrap().mean(), Some(f("8/7")));
}

#[test]
fn advice_is_the_difference_of_two_solutions() {
    let (optimal, greedy) = (
        case("Elven Accuracy, optimal").analyze().unwrap(),
        case("Elven Accuracy, first hit").analyze().unwrap(),
    );
    let habit = optimal.rules_of_thumb().unwrap().remove(0);
    assert_eq!(
        (habit.policy, habit.loss),
        (UsePolicy::FirstHit, optimal.mean() - greedy.mean())
    );
    let rogue = example("rogue").analyze().unwrap();
    assert_eq!(
        rogue.worth().unwrap()["Sneak Attack"],
        rogue.mean() - f("7.5")
    );
    assert_eq!(rogue.usage().unwrap().fires["Sneak Attack"], f("351/400"));
    let first = rogue.policy().unwrap().get(0).unwrap();
    assert_eq!(
        (first.attack_number, first.chance.clone(), first.best),
        (Some(1), Some(f("3/5")), 1)
    );
    assert_eq!(
        first
            .options
            .iter()
            .map(|option| option.worth.clone().unwrap())
            .collect::<Vec<_>>(),
        [f("17.3"), f("20.45")]
    );
}

#[test]
fn a_sweep_equals_single_analyses_on_any_number_of_threads() {
    let builds = [
        example("rogue"),
        example("fighter-rapier"),
        example("rogue"),
    ];
    let sweep = Sweep::new(builds.clone())
        .ac([12, 20])
        .hp([10, 40])
        .rounds([1, 2])
        .mode([Mode::Normal, Mode::Disadvantage]);
    let table = sweep.run().unwrap();
    assert_eq!(
        table,
        sweep
            .run_with(&Limits::default().with(Limit::Threads, 1))
            .unwrap()
    );
    assert_eq!(
        (table.rows().len(), &*table.rows()[47].build),
        (48, "Rogue 5 (3)")
    );
    for (index, row) in table.rows().iter().enumerate() {
        let alone = builds[index / 16]
            .clone()
            .ac(row.ac.unwrap())
            .hp(row.hp.unwrap())
            .rounds(row.rounds)
            .mode(row.mode.unwrap())
            .analyze()
            .unwrap();
        assert_eq!(
            (&row.mean, row.kill_chance.clone()),
            (&alone.mean(), alone.kill_chance().ok())
        );
    }
    assert!(!table.crossings().is_empty());
    for crossing in table.crossings() {
        let (row, rows) = (&table.rows()[crossing.row], table.rows());
        let rival = rows
            .iter()
            .skip(crossing.row % 16)
            .step_by(16)
            .find(|row| row.build == crossing.overtaken)
            .unwrap();
        assert!(if crossing.axis == "hp" {
            row.kill_chance > rival.kill_chance
        } else {
            row.per_round > rival.per_round
        });
    }
}

const BASE: &str = "target = { ac = 15, hp = 30 }\nattacks = [{ to_hit = 7, damage = '1d6' }]\n";

#[test]
fn rules_that_loop_are_named() {
    for rule in [
        "window = 'damage_dealt', when.outcome = 'crit', effects = [{ attack = {} }]",
        "window = 'outcome', effects = [{ attack = { count = 2 } }]",
        "window = 'action', effects = []",
        "window = 'action', optional = true, effects = ['repeat_attacks']",
        "window = 'action', cost.action = 1, effects = [{ add.action = 1 }]",
    ] {
        let error = toml(&format!("{BASE}rules = [{{ name = 'Frenzy', {rule} }}]"))
            .analyze()
            .unwrap_err();
        assert!(
            error.key() == Some("rules[0]") && error.message().contains("`Frenzy` can apply again"),
            "{error}"
        );
    }
}

#[test]
fn a_state_space_past_the_limit_names_its_counters() {
    let riders: Vec<_> = (1..=6)
        .map(|n| {
            format!(
                "{{ name = 'pool {n}', damage = 'd{}', uses = 9, per = 'fight' }}",
                n + 1
            )
        })
        .collect();
    let build = toml(&format!(
        "{BASE}rounds = 9\nriders = [{}]",
        riders.join(",")
    ));
    let error = build.analyze_with(&Limits::untrusted()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.message().contains("`pool 1`"),
        "{error}"
    );
}

#[test]
fn absurd_sizes_are_refused_before_any_real_work() {
    let limits = Limits::default().with_progress(|progress| {
        if progress.done() < 1_000_000_000 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    let rogue = || example("rogue");
    let errors = [
        rogue().rounds(u32::MAX).analyze_with(&limits).unwrap_err(),
        rogue().rounds(400_000).analyze_with(&limits).unwrap_err(),
        rogue()
            .hp(u32::MAX)
            .objective(Objective::Kill)
            .analyze_with(&limits)
            .unwrap_err(),
        rogue()
            .hp(u32::MAX)
            .rounds_to_kill_with(&limits)
            .unwrap_err(),
        rogue()
            .hp(200_000)
            .rounds_to_kill_with(&limits)
            .unwrap_err(),
        rogue()
            .rounds_to_kill_with(&limits)
            .unwrap()
            .by_round(400_000)
            .unwrap_err(),
        rogue()
            .rounds(3000)
            .analyze_with(&limits)
            .unwrap()
            .dist()
            .unwrap_err(),
        Sweep::new([rogue()])
            .rounds(1..100_000)
            .run_with(&limits)
            .unwrap_err(),
        Sweep::new([rogue()])
            .ac(0..100_000)
            .hp(1..100_000)
            .run_with(&limits)
            .unwrap_err(),
    ];
    for (index, error) in errors.iter().enumerate() {
        assert_eq!(error.kind(), ErrorKind::Limit, "{index}: {error}");
    }
    let flurry = Build::from_toml("attacks = [{ to_hit = 1, damage = 1, count = 4000000000 }]");
    assert_eq!(flurry.unwrap_err().key(), Some("attacks"));
}

#[test]
fn a_sweep_can_be_cancelled_from_the_calling_thread() {
    let caller = std::thread::current().id();
    let limits = Limits::default().with_progress(move |_| {
        assert_eq!(std::thread::current().id(), caller);
        ControlFlow::Break(())
    });
    assert_eq!(
        Sweep::new([example("paladin-20")])
            .ac(1..30)
            .run_with(&limits)
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
}
