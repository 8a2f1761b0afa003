use dice_core::director::{
    Action, Arena, Director, Intent, LineOfFire, Movement, Observation, Release, Settings, Threat,
};
use dice_core::fight::Bestiary;
use dice_core::json;

use crate::support::Random;

fn bestiary() -> Bestiary {
    let rows = "name,hp,atk,style,token_cost,pool,block_chance,reaction_ms,pace\n\
        grunt,1,1\nrunner,1,1,,,,,,200\nogre,1,1,,2,,,,45\nbat,1,1,,,air\narcher,1,1,archer\nboss,1,1,summoner\nknight,1,1,,,,1\nsquire,1,1,,,,30%,400";
    Bestiary::from_csv(rows).unwrap()
}

fn settings(tokens: u32) -> Settings {
    let mut settings = Settings::default();
    (settings.max_attackers, settings.pools) = (tokens, [("air".into(), 1)].into());
    settings
}

fn director(kinds: &[&str]) -> Director {
    let mut director = Director::new(bestiary(), settings(2), 1).unwrap();
    (0..)
        .zip(kinds)
        .for_each(|(id, kind)| director.add(id, kind).unwrap());
    director
}

/// Enemies that stand apart from each other, at these distances.
fn seen(distances: &[f64]) -> Vec<Observation> {
    let apart = |(id, &distance): (u64, &f64)| {
        let mut seen = Observation::new(id, distance);
        seen.bearing = id as f64 * 1.5;
        seen
    };
    (0..).zip(distances).map(apart).collect()
}

fn one(distance: f64, change: impl FnOnce(&mut Observation)) -> [Observation; 1] {
    let mut seen = Observation::new(0, distance);
    change(&mut seen);
    [seen]
}

fn step(director: &mut Director, now: u64, seen: &[Observation]) -> Vec<Intent> {
    director.step(now, Threat::None, seen).unwrap()
}

fn tokens(director: &mut Director, now: u64, distances: &[f64]) -> Vec<u32> {
    step(director, now, &seen(distances))
        .iter()
        .map(|intent| intent.tokens)
        .collect()
}

#[test]
fn an_enemy_from_outside_the_ring_lands_a_swing() {
    let (mut director, mut distance, mut token_at) = (director(&["grunt"]), 300.0, None);
    let struck = (0..500).any(|frame| {
        let intent = step(&mut director, frame * 20, &seen(&[distance]))[0];
        token_at = token_at.or((intent.tokens > 0).then_some(distance));
        distance -= if intent.movement == Movement::Approach {
            intent.pace / 50.0
        } else {
            0.0
        };
        intent.action == Action::Strike
    });
    assert!(struck && distance <= 36.0 && (68.0..=74.0).contains(&token_at.unwrap()));
}

#[test]
fn a_swing_has_three_parts_then_a_cooldown() {
    let mut director = director(&["grunt"]);
    use Action::*;
    for (now, action, tokens) in [
        (0, WindUp, 1),
        (399, WindUp, 1),
        (400, Strike, 1),
        (599, FollowThrough, 1),
        (600, Recover, 1),
        (1099, Recover, 1),
        (1100, None, 0),
        (1899, None, 0),
        (1900, WindUp, 1),
        (9000, Strike, 1),
    ] {
        let intent = step(&mut director, now, &seen(&[30.0]))[0];
        assert_eq!((intent.action, intent.tokens), (action, tokens), "at {now}");
    }
}

#[test]
fn two_attack_and_a_death_frees_a_token_for_the_longest_waiting() {
    let mut director = director(&["grunt"; 4]);
    assert_eq!(
        tokens(&mut director, 0, &[68.0, 68.0, 200.0, 200.0]),
        [1, 1, 0, 0]
    );
    assert_eq!(
        tokens(&mut director, 10, &[68.0, 68.0, 200.0, 68.0]),
        [1, 1, 0, 0]
    );
    let waiting = step(&mut director, 20, &seen(&[68.0, 68.0, 30.0, 68.0]));
    assert_eq!(
        [2, 3].map(|id| (waiting[id].action, waiting[id].movement)),
        [
            (Action::None, Movement::Retreat),
            (Action::None, Movement::Hold)
        ]
    );
    director.remove(0).unwrap();
    assert_eq!(
        step(&mut director, 30, &seen(&[68.0; 4])[1..])
            .iter()
            .map(|intent| intent.tokens)
            .collect::<Vec<_>>(),
        [1, 0, 1]
    );
}

#[test]
fn costly_attacks_wait_their_turn_and_pools_are_apart() {
    let mut director = director(&["grunt", "ogre", "grunt", "bat"]);
    assert_eq!(tokens(&mut director, 0, &[30.0; 4]), [1, 0, 0, 1]);
    tokens(&mut director, 500, &[30.0; 4]);
    assert_eq!(tokens(&mut director, 1100, &[30.0; 4]), [0, 2, 0, 0]);
    assert_eq!(
        Director::new(bestiary(), settings(1), 1).unwrap_err().key(),
        Some("bestiary.enemies[2].token_cost")
    );
}

#[test]
fn a_holder_that_cannot_arrive_loses_its_token_after_3_seconds() {
    let mut director = director(&["grunt"]);
    assert_eq!(
        [0, 2999, 3000, 3799, 3800].map(|now| tokens(&mut director, now, &[60.0])[0]),
        [1, 1, 0, 0, 1]
    );
}

#[test]
fn the_ring_has_a_band_and_moves_end_on_the_ring() {
    use Movement::*;
    let mut director = director(&["ogre", "grunt"]);
    for (distance, movement) in [
        (73.0, Hold),
        (63.0, Hold),
        (75.0, Approach),
        (70.0, Approach),
        (68.0, Hold),
        (61.0, Retreat),
        (66.0, Retreat),
        (68.5, Hold),
    ] {
        assert_eq!(
            step(&mut director, 0, &seen(&[30.0, distance]))[1].movement,
            movement,
            "at {distance}"
        );
    }
}

#[test]
fn one_that_crowds_a_nearer_ally_gives_way() {
    let mut director = director(&["ogre", "grunt", "grunt"]);
    let mut moves = |behind: f64| {
        let mut seen = seen(&[30.0, 68.0, behind]);
        seen[2].bearing = seen[1].bearing;
        step(&mut director, 0, &seen)[1..]
            .iter()
            .map(|intent| intent.movement)
            .collect::<Vec<_>>()
    };
    assert_eq!(moves(72.0), [Movement::Hold, Movement::Retreat]);
    assert_eq!(
        (moves(95.0)[1], moves(120.0)[1]),
        (Movement::Hold, Movement::Approach)
    );
}

#[test]
fn an_archer_keeps_its_ring_and_shoots_without_a_token() {
    let mut director = director(&["archer"]);
    for (now, distance, movement, action) in [
        (0, 110.0, Movement::Hold, Action::WindUp),
        (400, 110.0, Movement::Hold, Action::Shoot),
        (410, 90.0, Movement::Retreat, Action::None),
        (420, 140.0, Movement::Approach, Action::None),
        (1500, 110.0, Movement::Hold, Action::WindUp),
        (1900, 30.0, Movement::Retreat, Action::Shoot),
    ] {
        let intent = step(&mut director, now, &seen(&[distance]))[0];
        assert_eq!(
            (intent.movement, intent.action, intent.tokens),
            (movement, action, 0)
        );
    }
}

#[test]
fn an_archer_holds_fire_behind_a_wall_or_an_ally() {
    for line in [LineOfFire::Wall, LineOfFire::Ally] {
        assert_eq!(
            step(
                &mut director(&["archer"]),
                0,
                &one(110.0, |seen| seen.line_of_fire = line)
            )[0]
            .action,
            Action::None
        );
    }
}

#[test]
fn a_cornered_archer_swings_with_a_token() {
    let intent = step(
        &mut director(&["archer"]),
        0,
        &one(30.0, |seen| seen.cornered = true),
    )[0];
    assert_eq!((intent.action, intent.tokens), (Action::WindUp, 1));
}

#[test]
fn a_boss_only_summons() {
    let mut director = director(&["boss"]);
    let actions = [0, 4999, 5000]
        .map(|now| step(&mut director, now, &one(30.0, |seen| seen.cornered = true))[0].action);
    assert_eq!(actions, [Action::Summon, Action::None, Action::Summon]);
}

#[test]
fn a_chase_stops_at_a_ledge_and_a_patrol_turns() {
    let movement = |seen: [Observation; 1]| step(&mut director(&["grunt"]), 0, &seen)[0].movement;
    assert_eq!(
        movement(one(200.0, |seen| seen.blocked_toward = true)),
        Movement::Hold
    );
    let archer = step(
        &mut director(&["archer"]),
        0,
        &one(50.0, |seen| seen.blocked_away = true),
    );
    assert_eq!(archer[0].movement, Movement::Hold);
    assert_eq!(
        movement(one(200.0, |seen| seen.unaware = true)),
        Movement::Patrol
    );
    assert_eq!(
        movement(one(200.0, |seen| (seen.unaware, seen.blocked_ahead) =
            (true, true))),
        Movement::TurnAround
    );
}

fn blocks(director: &mut Director, now: u64, threat: Threat) -> bool {
    director.step(now, threat, &seen(&[100.0])).unwrap()[0].action == Action::Block
}

#[test]
fn a_blocker_reacts_to_what_it_sees_after_its_delay() {
    use Threat::*;
    let mut knight = director(&["knight"]);
    let charge = [
        (0, None),
        (900, None),
        (1000, WindUp),
        (1199, WindUp),
        (1200, WindUp),
        (1300, None),
    ];
    assert_eq!(
        charge.map(|(now, threat)| blocks(&mut knight, now, threat)),
        [false, false, false, false, true, false]
    );
}

#[test]
fn an_unaware_blocker_sees_no_wind_up() {
    let (mut knight, unaware) = (director(&["knight"]), one(68.0, |seen| seen.unaware = true));
    for now in [0, 1000] {
        assert_eq!(
            knight.step(now, Threat::WindUp, &unaware).unwrap()[0].action,
            Action::None
        );
    }
}

#[test]
fn the_first_hit_of_a_combo_always_lands() {
    use Threat::*;
    let mut knight = director(&["knight"]);
    let combos = [
        (0, ComboOpener),
        (5000, ComboOpener),
        (5010, ComboFollowUp),
        (5020, ComboOpener),
        (5100, ComboFollowUp),
        (5220, ComboFollowUp),
    ];
    assert_eq!(
        combos.map(|(now, threat)| blocks(&mut knight, now, threat)),
        [false, false, true, false, false, true]
    );
}

#[test]
fn block_chance_and_delay_are_per_type() {
    let mut squire = director(&["squire"]);
    let attack = |start: u64| {
        [
            (0, Threat::WindUp),
            (399, Threat::WindUp),
            (400, Threat::WindUp),
            (500, Threat::WindUp),
            (600, Threat::None),
        ]
        .map(|(ms, threat)| blocks(&mut squire, 1000 * start + ms, threat))
    };
    let attacks: Vec<_> = (0..1000).map(attack).collect();
    assert!(
        attacks
            .iter()
            .all(|guard| !guard[1] && guard[2] == guard[3])
    );
    assert!((250..350).contains(&attacks.iter().filter(|guard| guard[2]).count()));
}

#[test]
fn every_release_of_the_button_attacks() {
    let settings = Settings::default();
    for held in (0..=2000).step_by(20) {
        assert_eq!(settings.resolve_release(held, false), Release::Normal);
        assert_eq!(
            settings.resolve_release(held, true),
            if held >= 500 {
                Release::Charged
            } else {
                Release::Normal
            }
        );
        assert_eq!(settings.shows_charging(held), held > 180);
    }
}

#[test]
fn random_arenas_keep_the_promises() {
    let (mut random, mut shots, mut cut_off) = (Random::new(3), 0, 0);
    for _ in 0..40 {
        let (tokens, side_view) = (random.int(2, 4) as u32, random.one_in(2));
        let edge = random.pick(&[-1.0, 1.0]) * random.int(40, 200) as f64;
        let gap = (edge, edge + 30.0 * edge.signum());
        let mut arena = Arena::new()
            .bestiary(bestiary())
            .settings(settings(tokens))
            .gap(gap.0, gap.1)
            .step_ms(random.int(10, 40) as u32)
            .duration_ms(90_000);
        let mut can_reach = Vec::new();
        for _ in 0..random.int(1, 12) {
            let (kind, x) = (
                random.pick(&["grunt", "runner", "ogre", "archer", "knight"]),
                random.int(-400, 400) as f64 + 0.5,
            );
            if (x - gap.0) * (x - gap.1) > 0.0 {
                arena = arena.body(
                    kind,
                    x,
                    if side_view {
                        0.0
                    } else {
                        random.int(-300, 300) as f64
                    },
                );
                can_reach.push((kind != "archer").then_some(x / edge < 1.0));
            }
        }
        let report = arena.run().unwrap();
        assert!(
            report.max_tokens <= tokens && report.falls == 0 && report.friendly_fire == 0,
            "{report:?}"
        );
        assert!(
            can_reach
                .iter()
                .zip(&report.landed)
                .all(
                    |(reaches, &landed)| reaches.is_none_or(|reaches| if reaches {
                        landed >= 2
                    } else {
                        landed == 0
                    })
                ),
            "{arena:?} {report:?}"
        );
        (shots, cut_off) = (
            shots + report.shots.iter().sum::<u32>(),
            cut_off
                + can_reach
                    .iter()
                    .filter(|&&reaches| reaches == Some(false))
                    .count(),
        );
    }
    assert!(shots > 100 && cut_off > 10);
}

#[test]
fn with_no_travel_the_swing_rate_follows_the_formula() {
    for (enemies, tokens) in
        (1..=6).flat_map(|enemies| (1..=4).map(move |tokens| (enemies, tokens)))
    {
        let mut settings = Settings::default();
        settings.max_attackers = tokens;
        let arena = (0..enemies)
            .fold(Arena::new(), |arena, _| arena.body("goblin", 99.0, 0.0))
            .settings(settings)
            .travel(false)
            .step_ms(20)
            .duration_ms(200_000);
        let formula = (f64::from(tokens) / 1.1).min(f64::from(enemies) / 1.9);
        assert!(
            (arena.run().unwrap().swings_per_second / formula - 1.0).abs() < 0.02,
            "{enemies} with {tokens}"
        );
    }
}

#[test]
fn a_restored_director_goes_on_identically_and_bad_steps_change_nothing() {
    let (mut director, mut random) = (
        director(&["squire", "ogre", "archer", "squire"]),
        Random::new(5),
    );
    for frame in 1..150 {
        let mut restored: Director = json::from_str(&json::to_string(&director).unwrap()).unwrap();
        let seen = seen(&[0; 4].map(|_| random.int(20, 130) as f64 / 1.1));
        for (now, bad) in [
            (frame * 100, &seen[1..]),
            (frame * 100, &self::seen(&[f64::NAN; 4])),
            (frame * 100, &self::seen(&[9.0; 5])),
        ] {
            director.step(now, Threat::WindUp, bad).unwrap_err();
        }
        let threat = if frame % 9 < 6 {
            Threat::WindUp
        } else {
            Threat::None
        };
        assert_eq!(
            restored.step(frame * 100, threat, &seen).unwrap(),
            director.step(frame * 100, threat, &seen).unwrap()
        );
        assert!(
            director
                .step(frame * 100 - 1, threat, &seen)
                .unwrap_err()
                .message()
                .contains("backwards")
        );
    }
}
