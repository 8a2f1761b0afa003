//! Best play: published values, a brute-force twin, and games that might never end.

use dice_core::pools::{Joint, Play, Pool, Rerolls, Turn, best_play, chain};
use dice_core::view::Viewable;
use dice_core::{ErrorKind, Fraction, Limit, Limits, Result};

use crate::support::{Random, f};

fn to(states: &[i64]) -> Joint {
    Joint::new(states.iter().map(|&state| (vec![state], 1))).unwrap()
}

#[test]
fn a_turn_of_pig_holds_at_twenty() {
    let pig = |state: &[i64]| -> Result<Turn> {
        let &[total, 0] = state else {
            return Ok(Turn::End(state[0].into()));
        };
        let roll = Joint::new((1..=6).map(|face| {
            (
                if face == 1 {
                    vec![0, 1]
                } else {
                    vec![total + face, i64::from(total + face >= 100)]
                },
                1,
            )
        }))?;
        Ok(Turn::Maximise(vec![
            ("hold".into(), Joint::constant(vec![total, 1])),
            ("roll".into(), roll),
        ]))
    };
    let play = best_play(vec![0, 0], pig).unwrap();
    assert_eq!(format!("{:.6}", play.value()), "8.141795");
    assert_eq!(
        [19, 21].map(|total| play.choice(&[total, 0]).unwrap()),
        ["roll", "hold"]
    );
    assert_eq!(
        play.ends().unwrap().marginal(0).unwrap().mean(),
        play.value()
    );
    assert_eq!(
        play.rule(),
        [
            "If part 0 of the state is at most 20, `roll`.",
            "Otherwise `hold`."
        ]
    );
    assert!(
        play.view()
            .unwrap()
            .text()
            .contains("The score under best play")
    );
}

/// By state: whether its player minimises, and each move's next states. From 100 on, a state is an end with its own score.
type Table = Vec<(bool, Vec<Vec<i64>>)>;

fn solved(table: &Table) -> Result<Play> {
    best_play(vec![0], |state| {
        let Some((minimises, moves)) = table.get(state[0] as usize) else {
            return Ok(Turn::End((state[0] - 100).into()));
        };
        let moves = moves
            .iter()
            .enumerate()
            .map(|(place, next)| (place.to_string(), to(next)))
            .collect();
        Ok(if *minimises {
            Turn::Minimise(moves)
        } else {
            Turn::Maximise(moves)
        })
    })
}

/// Tries each way for both players to choose, with never ending worth 0.
fn by_brute_force(table: &Table, chosen: &mut Vec<(usize, usize)>) -> Fraction {
    let open = (0..table.len()).filter(|&state| chosen.iter().all(|&(own, _)| own != state));
    let Some(state) = open.min_by_key(|&state| table[state].0) else {
        let step = |state: &[i64]| {
            Ok::<_, dice_core::Error>(
                chosen
                    .iter()
                    .find(|(own, _)| *own as i64 == state[0])
                    .map(|&(own, place)| to(&table[own].1[place])),
            )
        };
        return chain(vec![0], step).map_or(Fraction::ZERO, |ends| {
            (ends.marginal(0).unwrap().mean() - Fraction::from(100))
                * (Fraction::ONE - ends.never_ends())
        });
    };
    let values = (0..table[state].1.len()).map(|place| {
        chosen.push((state, place));
        let value = by_brute_force(table, chosen);
        chosen.pop();
        value
    });
    if table[state].0 {
        values.min()
    } else {
        values.max()
    }
    .unwrap()
}

#[test]
fn games_that_loop_agree_with_trying_every_strategy() {
    let (mut random, mut answered) = (Random::new(33), 0);
    for round in 0..400 {
        let (states, least) = (random.int(1, 5), if round % 2 == 0 { 101 } else { 97 });
        let mut next = || {
            let count = random.int(1, 3);
            Vec::from_iter((0..count).map(|_| {
                if random.one_in(3) {
                    random.int(least, 105)
                } else {
                    random.int(0, states - 1)
                }
            }))
        };
        let table: Table = (0..states)
            .map(|state| (round % 3 > 0 && state % 2 == 1, vec![next(), next()]))
            .collect();
        match solved(&table) {
            Ok(play) => {
                assert_eq!(
                    play.value(),
                    by_brute_force(&table, &mut Vec::new()),
                    "{table:?}"
                );
                assert_eq!(
                    play.ends().unwrap().marginal(0).unwrap().mean() - Fraction::from(100),
                    play.value()
                );
                answered += 1;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Endless),
        }
    }
    assert!(answered > 280, "{answered}");
}

#[test]
fn a_move_that_stalls_is_passed_over_and_a_trap_is_an_error() {
    for end in [107, 100] {
        assert_eq!(
            solved(&vec![(false, vec![vec![0], vec![end]])])
                .unwrap()
                .choice(&[0])
                .unwrap(),
            "1"
        );
    }
    let error = solved(&vec![
        (false, vec![vec![1, 199], vec![101]]),
        (false, vec![vec![1]]),
    ])
    .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Endless && error.message().contains("might never end"),
        "{error}"
    );
    assert!(
        solved(&vec![(false, vec![])])
            .unwrap_err()
            .message()
            .contains("has no move")
    );
}

#[test]
fn a_game_with_no_last_state_is_refused() {
    let limits = Limits::default().with(Limit::States, 500);
    let endless = |state: &[i64]| {
        Ok::<_, dice_core::Error>(Turn::Maximise(vec![("on".into(), to(&[state[0] + 1]))]))
    };
    assert_eq!(
        dice_core::pools::best_play_with(vec![0], endless, &limits)
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn five_dice_with_two_rerolls_have_their_published_values() {
    let best = |score: fn(&[i64]) -> i64| {
        Pool::parse("5d6")
            .unwrap()
            .best_rerolls(
                |faces| Ok::<_, dice_core::Error>(score(faces).into()),
                Rerolls::new(2),
            )
            .unwrap()
    };
    let (alike, sum) = (
        best(|faces| (faces[0] == faces[4]).into()),
        best(|faces| faces.iter().sum()),
    );
    let straight = best(|faces| faces.windows(2).all(|pair| pair[1] == pair[0] + 1).into());
    assert_eq!(
        (
            alike.value(),
            sum.value(),
            format!("{:.6}", straight.value())
        ),
        (f("347897/7558272"), f("70/3"), "0.261095".into())
    );
    assert_eq!(
        alike
            .ends()
            .unwrap()
            .chance(|faces| faces[0] == faces[4])
            .unwrap(),
        alike.value()
    );
    assert_eq!(
        sum.rule(),
        [
            "With 2 rerolls left, keep each die that shows 5, 6.",
            "With 1 reroll left, keep each die that shows 4, 5, 6."
        ]
    );
    assert!(
        alike.rule()[0].ends_with("the most dice that show one face.")
            && straight.rule().is_empty()
    );
    assert!(
        sum.keep(&[1, 2, 3, 4, 7], Rerolls::new(1)).is_err()
            && sum.keep(&[1; 5], Rerolls::new(3)).is_err()
    );
}

#[test]
fn rerolls_agree_with_the_same_game_stated_in_full() {
    let mut random = Random::new(5);
    for most_dice in [0, 1, 2, 3, 6] {
        let scores = Vec::from_iter(
            (0..27).map(|_| Fraction::new(random.int(-9, 9), random.int(1, 3) as u64)),
        );
        let score = |faces: &[i64]| {
            scores[faces
                .iter()
                .fold(0, |code, face| 3 * code + (face - 1) as usize)]
            .clone()
        };
        // A state is the rerolls left, the dice that may be rerolled, and three faces, of which 0 is to be rolled.
        let game = |state: &[i64]| -> Result<Turn> {
            let (left, budget, mut faces) = (state[0], state[1], state[2..].to_vec());
            faces.sort_unstable();
            if faces[0] == 0 {
                let rolled = [(1, 1), (2, 2), (3, 1)]
                    .map(|(face, weight)| (vec![left, budget, face, faces[1], faces[2]], weight));
                return Ok(Turn::Maximise(vec![("roll".into(), Joint::new(rolled)?)]));
            }
            let offer = |mask: i64| {
                let kept = (0..3).map(|die| faces[die] * (1 - (mask >> die & 1)));
                (
                    mask.to_string(),
                    Joint::constant(
                        [left - 1, budget - i64::from(mask.count_ones())]
                            .into_iter()
                            .chain(kept)
                            .collect(),
                    ),
                )
            };
            Ok(if left == 0 {
                Turn::End(score(&faces))
            } else {
                Turn::Maximise(
                    (0..8i64)
                        .filter(|mask| i64::from(mask.count_ones()) <= budget)
                        .map(offer)
                        .collect(),
                )
            })
        };
        let pool = Pool::new(&dice_core::Dist::new([(1, 1), (2, 2), (3, 1)]).unwrap(), 3);
        let play = pool
            .best_rerolls(
                |faces| Ok::<_, dice_core::Error>(score(faces)),
                Rerolls::new(2).most_dice(most_dice),
            )
            .unwrap();
        assert_eq!(
            play.value(),
            best_play(vec![2, most_dice.into(), 0, 0, 0], game)
                .unwrap()
                .value()
        );
        assert_eq!(
            play.ends()
                .unwrap()
                .items()
                .unwrap()
                .into_iter()
                .map(|(faces, chance)| score(faces) * chance)
                .sum::<Fraction>(),
            play.value()
        );
    }
}
