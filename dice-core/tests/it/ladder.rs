use std::collections::BTreeMap;

use dice_core::fight::{Combatant, Fight};
use dice_core::json;
use dice_core::ladder::{Ladder, Match, Population, Rating, Role, Sample, Settings, Traffic, Unit};

use crate::support::{Random, f};

fn team(random: &mut Random) -> Vec<Unit> {
    let (low, high) = random.pick(&[(1, 30), (14, 16), (29, 30), (30, 30)]);
    let roles = random.pick(&[
        [Role::Fighter; 3],
        [Role::Caster; 3],
        [Role::Protector, Role::Fighter, Role::Caster],
    ]);
    (0..random.int(1, 6))
        .map(|_| {
            Unit::new(random.int(low, high) as u32)
                .ability(random.int(0, 99) as f64 / 7.0)
                .equipment(random.int(0, 30) as u32)
                .role(random.pick(&roles))
        })
        .collect()
}

fn rated(players: &[(&str, f64)]) -> Ladder {
    let mut ladder = Ladder::default();
    players.iter().for_each(|&(name, rating)| {
        ladder
            .set_rating(name, Rating::new(rating, 60.0, 0.06))
            .unwrap()
    });
    ladder
}

fn play(ladder: &mut Ladder, game: Match, score: f64) -> (f64, f64) {
    let before = ladder.player("a");
    ladder.record(&game.score(score)).unwrap();
    (
        ladder.player("a").hidden.rating - before.hidden.rating,
        ladder.player("a").visible - before.visible,
    )
}

#[test]
fn predictions_sum_to_one_and_unit_order_never_matters() {
    let mut settings = Settings::default();
    (settings.handicap.roles_in_updates, settings.handicap.curve) =
        (true, vec![(100.0, 50.0), (300.0, 400.0)]);
    let (mut ladder, mut random) = (Ladder::new(settings, 1).unwrap(), Random::new(1));
    for day in 0..1000 {
        let (a, b, points) = (
            team(&mut random),
            team(&mut random),
            random.int(-300, 300) as f64,
        );
        let game = |own, other, a: &[Unit], b: &[Unit], points| {
            Match::new(own, other)
                .teams(a, b)
                .handicap(points)
                .day(day.into())
        };
        let expected = ladder.predict(&game("a", "b", &a, &b, points)).unwrap();
        assert!(
            (expected + ladder.predict(&game("b", "a", &b, &a, -points)).unwrap() - 1.0).abs()
                < 1e-12
        );
        let mut shuffled = a.clone();
        shuffled.rotate_left(day as usize % a.len());
        shuffled.reverse();
        assert_eq!(
            ladder
                .record(&game("a", "b", &shuffled, &b, points).score(random.pick(&[0.0, 0.5, 1.0])))
                .unwrap(),
            expected
        );
    }
}

#[test]
fn levelling_up_never_lowers_the_level_score() {
    let mut random = Random::new(2);
    // The defaults, and the most extreme weights that are accepted.
    for (spread, skew) in [
        (2.0, 0.5),
        (13.4, 0.0),
        (-13.4, 0.0),
        (0.0, 1.2),
        (0.0, -1.2),
    ] {
        let mut settings = Settings::default();
        (
            settings.handicap.level.max,
            settings.handicap.level.spread,
            settings.handicap.level.skew,
        ) = (0.0, spread, skew);
        Ladder::new(settings.clone(), 1).unwrap();
        for _ in 0..3000 {
            let before = team(&mut random);
            let mut after = before.clone();
            after[0].level = (after[0].level + 1).min(30);
            assert!(
                settings.handicap.between(&after, &before).unwrap().level >= 0.0,
                "{before:?}"
            );
        }
        settings.handicap.level.spread = 14.0;
        assert_eq!(
            Ladder::new(settings, 1).unwrap_err().key(),
            Some("handicap.level")
        );
    }
}

#[test]
fn abilities_bend_and_fade_at_the_cap() {
    let edge = |level, own: f64, other: f64| {
        Settings::default()
            .handicap
            .between(
                &[Unit::new(level).ability(own)],
                &[Unit::new(30).ability(other)],
            )
            .unwrap()
            .ability
    };
    assert_eq!(
        [edge(29, 4.0, 0.0), edge(29, 9.0, 4.0), edge(30, 4.0, 0.0)],
        [40.0, 20.0, 8.0]
    );
}

#[test]
fn only_extreme_pairings_of_roles_are_penalised() {
    use Role::*;
    let mut settings = Settings::default();
    let between = |settings: &Settings, a: [Role; 2], b: [Role; 2]| {
        let [a, b] = [a, b].map(|roles| {
            roles
                .repeat(3)
                .into_iter()
                .map(|role| Unit::new(9).role(role))
                .collect::<Vec<_>>()
        });
        settings
            .handicap
            .between(&a, &b)
            .map(|handicap| (handicap.role_penalty, handicap.total))
            .unwrap()
    };
    let pairs = [
        ([Fighter; 2], [Caster; 2]),
        ([Protector; 2], [Protector; 2]),
        ([Fighter; 2], [Fighter; 2]),
        ([Fighter, Protector], [Caster; 2]),
    ];
    assert_eq!(
        pairs.map(|(a, b)| between(&settings, a, b)),
        [(1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 0.0)]
    );
    settings.handicap.roles_in_updates = true;
    assert_eq!(
        [Caster, Protector].map(|other| between(&settings, [Fighter; 2], [other; 2]).1),
        [150.0, -150.0]
    );
}

#[test]
fn beating_a_stronger_team_pays_more_and_losing_to_it_costs_less() {
    let change = |level, score| {
        play(
            &mut rated(&[("a", 1500.0), ("b", 1500.0)]),
            Match::new("a", "b").teams(&[Unit::new(10)], &[Unit::new(level)]),
            score,
        )
        .0
    };
    assert!(
        change(15, 1.0) > change(10, 1.0)
            && change(10, 1.0) > 0.0
            && 0.0 > change(15, 0.0)
            && change(15, 0.0) > change(10, 0.0)
    );
}

#[test]
fn placement_absence_and_bots_change_the_size_of_an_update() {
    let settled = || {
        let mut ladder = rated(&[("a", 1500.0), ("b", 1500.0)]);
        play(&mut ladder, Match::new("a", "b").day(0.0), 0.5);
        ladder
    };
    let win = |mut ladder: Ladder, game: Match| play(&mut ladder, game, 1.0).0;
    let usual = win(settled(), Match::new("a", "b"));
    assert!(win(settled(), Match::new("a", "b").day(3000.0)) > 2.0 * usual);
    assert!((win(settled(), Match::against_bot("a")) / usual - 0.5).abs() < 0.02);
    let mut fresh = rated(&[("b", 1500.0)]);
    let steps: Vec<_> = (0..30)
        .map(|game| {
            play(&mut fresh, Match::new("a", "b"), f64::from(game % 2))
                .0
                .abs()
        })
        .collect();
    assert!(steps[9] > 45.0 && steps[29] < 20.0, "{steps:?}");
}

#[test]
fn the_visible_rating_keeps_its_rules_and_approaches_the_hidden_one() {
    for skill in [1200.0, 1900.0, 2200.0] {
        let (mut ladder, mut random) = (Ladder::default(), Random::new(4));
        for _ in 0..400 {
            ["a", "b"].into_iter().for_each(|name| {
                ladder
                    .set_rating(name, Rating::new(skill, 20.0, 0.06))
                    .unwrap()
            });
            let (before, score) = (ladder.player("a").visible, random.pick(&[0.0, 1.0]));
            let change = play(&mut ladder, Match::new("a", "b"), score).1;
            assert!(change.abs() <= 300.0 + 1e-9 && (before > 2000.0 || change >= 0.0));
            let behind = heading_for(ladder.player("a").hidden.rating) - before;
            if score == 1.0 && behind > 0.0 {
                let bonus = if before < 6500.0 { 10.0 } else { 0.0 };
                assert!(
                    (change - (60.0 * (1.0 + behind / 1000.0) + bonus).min(300.0)).abs() < 1e-6
                );
            }
            assert!(before + change >= ((before / 500.0).floor() * 500.0).min(6000.0));
        }
        assert!(
            (ladder.player("a").visible - heading_for(skill)).abs() < 1300.0,
            "{:?}",
            ladder.player("a")
        );
        let hidden = ladder.player("a").hidden;
        assert!(
            ladder
                .leaderboard()
                .is_sorted_by(|a, b| a.visible >= b.visible)
                && ladder.leaderboard().len() == 2
        );
        ladder.new_season();
        assert_eq!(
            (
                ladder.player("a").visible,
                ladder.player("a").hidden,
                ladder.leaderboard().len(),
                ladder.season()
            ),
            (0.0, hidden, 0, 2)
        );
    }
}

fn pairs(ladder: &mut Ladder, now: u64) -> Vec<String> {
    let made = ladder.poll(now).unwrap();
    made.iter()
        .for_each(|made| assert!(ladder.cancel_match(&made.id)));
    made.into_iter()
        .map(|made| made.player + made.opponent.as_deref().unwrap_or(" bot"))
        .collect()
}

#[test]
fn the_queue_serves_the_oldest_with_the_best_match() {
    let join = |ladder: &mut Ladder, names: &[(&str, u32)], now| {
        names
            .iter()
            .for_each(|&(name, level)| ladder.join(name, &[Unit::new(level)], now).unwrap())
    };
    let mut ladder = rated(&[("a", 1500.0), ("b", 1510.0), ("c", 1509.0)]);
    join(&mut ladder, &[("a", 9), ("b", 9), ("c", 9)], 0);
    assert_eq!(pairs(&mut ladder, 0), ["ac"]);
    assert!(ladder.leave("b") && !ladder.leave("b"));
    join(&mut ladder, &[("a", 9), ("c", 9)], 1000);
    assert!(pairs(&mut ladder, 50_000).is_empty(), "no rematch");

    let mut ladder = rated(&[("a", 1500.0), ("b", 1675.0), ("c", 1505.0)]);
    join(&mut ladder, &[("a", 9), ("b", 4), ("c", 9)], 0);
    assert_eq!(
        pairs(&mut ladder, 0),
        ["ac"],
        "like levels beat slightly better odds"
    );

    let mut ladder = rated(&[("a", 1500.0), ("b", 1560.0)]);
    join(&mut ladder, &[("a", 9), ("b", 9)], 0);
    assert_eq!(
        [24_999, 25_000].map(|now| pairs(&mut ladder, now).len()),
        [0, 1]
    );
}

#[test]
fn random_queues_keep_the_promises() {
    let (mut settings, mut random) = (Settings::default(), Random::new(6));
    settings.queue.windows = vec![(0, 0.001), (20_000, 0.004)];
    settings.queue.one_match_at_a_time = false;
    let (mut ladder, mut waiting, mut bots) =
        (Ladder::new(settings, 1).unwrap(), BTreeMap::new(), 0);
    for now in (0..3_000_000).step_by(1000) {
        let name = format!("{}", random.int(0, 150));
        let eligible = name.len() < 3;
        if random.one_in(3) && !waiting.contains_key(&name) {
            ladder
                .set_rating(
                    &name,
                    Rating::new(
                        random.int(0, 600) as f64 + if eligible { 1499.0 } else { 2100.0 },
                        60.0,
                        0.06,
                    ),
                )
                .unwrap();
            ladder.join(&name, &team(&mut random), now).unwrap();
            waiting.insert(name, now);
        }
        for made in ladder.poll(now).unwrap() {
            assert_eq!(waiting.remove(&made.player), Some(now - made.waited_ms));
            match made.opponent {
                Some(opponent) => assert!(waiting.remove(&opponent).is_some()),
                None => assert!(
                    made.player.len() < 3 && made.waited_ms >= 60_000,
                    "{made:?}"
                ),
            }
            bots += usize::from(made.opponent_waited_ms.is_none());
        }
        assert!(
            waiting
                .iter()
                .all(|(name, since)| name.len() == 3 || now - since < 90_000)
                && waiting.len() == ladder.waiting()
        );
    }
    assert!(bots > 50 && waiting.values().any(|&since| since < 2_900_000));
}

#[test]
fn a_bot_copies_the_levels_and_shifts_them() {
    for (rating, levels) in [(1500.0, [5, 20]), (1640.0, [9, 24]), (1395.0, [2, 17])] {
        let mut ladder = rated(&[("a", rating)]);
        ladder.join("a", &[Unit::new(5), Unit::new(20)], 0).unwrap();
        assert_eq!(
            ladder.poll(90_000).unwrap()[0].opposing_team,
            levels.map(Unit::new)
        );
    }
}

#[test]
fn wait_and_fairness_meet_their_goals() {
    let report = Traffic::default().run(&Settings::default()).unwrap();
    assert!(
        report.mean_unevenness <= 0.08 && report.wait_95_ms <= 35_000 && report.unmatched < 15,
        "{report:?}"
    );
}

#[test]
fn without_a_handicap_the_rating_measures_the_team_too() {
    let mut population = Population::default();
    (population.handicap, population.fit, population.players) = (false, false, 600);
    let report = population.run(&Settings::default()).unwrap();
    assert!(
        [report.skill_correlation, report.team_correlation]
            .iter()
            .all(|r| (0.6..0.78).contains(r))
    );
}

#[test]
fn the_handicap_fits_exact_fight_odds() {
    let fighter = |level: u32| {
        Combatant::new("", 20 + 2 * level)
            .damage(&format!("1d6+{}", 3 + level / 3))
            .dodge(f("30%"))
    };
    let sample = |(a, b): (u32, u32)| {
        let odds = Fight::new(fighter(a), [fighter(b)]).solve().unwrap();
        Sample::new(
            &[Unit::new(a)],
            &[Unit::new(b)],
            (odds.win + odds.both_fall / f("2")).to_f64(),
        )
    };
    let samples: Vec<_> = (8..16)
        .flat_map(|a| (8..16).map(move |b| (a, b)))
        .map(sample)
        .collect();
    let fitted =
        [false, true].map(|curve| Settings::default().fit_handicap(&samples, curve).unwrap());
    let [plain, curved] = fitted
        .each_ref()
        .map(|settings| settings.evaluate_handicap(&samples).unwrap().brier);
    assert!(
        curved <= plain && plain < 0.002 && !fitted[1].handicap.curve.is_empty(),
        "{plain} {curved}"
    );
}

#[test]
fn bad_input_changes_nothing_and_a_restored_ladder_goes_on_identically() {
    let (mut ladder, mut random) = (Ladder::default(), Random::new(8));
    for day in 1..80u32 {
        let (name, now) = (random.int(0, 9).to_string(), u64::from(day) * 9000);
        let (squad, mut restored) = (
            team(&mut random),
            json::from_str::<Ladder>(&json::to_string(&ladder).unwrap()).unwrap(),
        );
        for ladder in [&mut ladder, &mut restored] {
            ladder.leave(&name);
            ladder.join(&name, &squad, now).unwrap();
            ladder.poll(now).unwrap().iter().for_each(|made| {
                assert_eq!(
                    ladder.record(&made.to_match().score(1.0)).unwrap() > 0.0,
                    made.expected > 0.0
                )
            });
            ladder
                .record(&Match::new(&name, "x").day(day.into()).score(0.5))
                .unwrap();
        }
        let (win, ok) = (|| Match::new("new", "x").score(1.0), [Unit::new(1)]);
        let errors = [
            (ladder.record(&win().score(f64::NAN)).map(drop), "score"),
            (
                ladder.record(&win().handicap(f64::NAN)).map(drop),
                "handicap",
            ),
            (ladder.record(&win().day(f64::NAN)).map(drop), "day"),
            (ladder.record(&win().day(0.5)).map(drop), "day"),
            (
                ladder.record(&win().teams(&ok, &[])).map(drop),
                "opposing_team",
            ),
            (
                ladder.record(&win().teams(&[Unit::new(31)], &ok)).map(drop),
                "team[0].level",
            ),
            (
                ladder.record(&Match::new("x", "x").score(1.0)).map(drop),
                "opponent",
            ),
            (
                ladder.set_rating("new", Rating::new(f64::NAN, 1.0, 0.06)),
                "rating",
            ),
            (
                ladder.join("new", &[Unit::new(1).ability(f64::NAN)], now + 5),
                "team[0].ability",
            ),
            (ladder.join("new", &ok, now - 1), "now_ms"),
            (ladder.poll(now - 1).map(drop), "now_ms"),
        ];
        errors
            .into_iter()
            .for_each(|(result, key)| assert_eq!(result.unwrap_err().key(), Some(key)));
        assert_eq!(restored, ladder);
    }
}

#[test]
fn endless_upsets_leave_every_number_finite() {
    let mut ladder = Ladder::default();
    for game in 0..2000 {
        let score = f64::from(game / 7 % 2);
        ladder
            .record(
                &Match::new("a", "b")
                    .handicap(1e5 * (1.0 - 2.0 * score))
                    .day(game.into())
                    .score(score),
            )
            .unwrap();
    }
    assert_eq!(
        json::from_str::<Ladder>(&json::to_string(&ladder).unwrap()).unwrap(),
        ladder
    );
}

/// Where the visible rating heads, by the documented map.
fn heading_for(hidden: f64) -> f64 {
    4000.0 + 5.0 * (hidden - 1500.0)
}

#[test]
fn a_result_with_only_the_id_has_the_teams_that_queued() {
    let mut ladder = Ladder::default();
    ladder.join("a", &[Unit::new(20)], 0).unwrap();
    ladder.join("b", &[Unit::new(15)], 0).unwrap();
    let pairing = ladder.poll(55_000).unwrap().remove(0);
    assert!(pairing.expected > 0.6);
    let record = |player, opponent| {
        let game = Match::new(player, opponent).id(&pairing.id).score(1.0);
        ladder.clone().record(&game).unwrap()
    };
    assert!((record("a", "b") - pairing.expected).abs() < 1e-12);
    assert!((record("b", "a") + pairing.expected - 1.0).abs() < 1e-12);
}
