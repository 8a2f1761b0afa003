//! Pig for two players, solved exactly for ever higher goals.

use std::time::{Duration, Instant};

use dice_core::pools::{Joint, Turn, best_play_with};
use dice_core::{Fraction, Limit, Limits, Result};

const PATIENCE: Duration = Duration::from_secs(60);

/// A state is the score of the one to move, the other's, the turn's total, and who is to move.
fn turn(state: &[i64], goal: i64) -> Result<Turn> {
    let &[own, other, total, whose] = state else {
        unreachable!("a state has four parts")
    };
    if own + total >= goal {
        return Ok(Turn::End((1 - whose).into()));
    }
    let passed = |banked| vec![other, own + banked, 0, 1 - whose];
    let after = |face| {
        if face == 1 {
            passed(0)
        } else {
            vec![own, other, total + face, whose]
        }
    };
    let mut moves = vec![(
        "roll".into(),
        Joint::new((1..=6).map(|face| (after(face), 1)))?,
    )];
    moves.extend((total > 0).then(|| ("hold".into(), Joint::constant(passed(total)))));
    Ok(if whose == 0 {
        Turn::Maximise(moves)
    } else {
        Turn::Minimise(moves)
    })
}

fn first_players_chance(goal: i64) -> Result<Fraction> {
    let start = Instant::now();
    let in_time = move |_| match start.elapsed() < PATIENCE {
        true => std::ops::ControlFlow::Continue(()),
        false => std::ops::ControlFlow::Break(()),
    };
    let limits = Limits::default()
        .with(Limit::Work, u64::MAX)
        .with(Limit::States, 10_000_000)
        .with_progress(in_time);
    Ok(best_play_with(vec![0; 4], |state| turn(state, goal), &limits)?.value())
}

pub fn print_table() {
    println!(
        "\n| Pig to | The first player wins | Digits of its denominator | Time |\n| --- | --- | --- | --- |"
    );
    for goal in (10..=100).step_by(10) {
        let start = Instant::now();
        let Ok(chance) = first_players_chance(goal) else {
            return println!("| {goal} |  |  | over a minute |");
        };
        let (time, digits) = (
            start.elapsed(),
            chance.to_string().rsplit('/').next().map_or(0, str::len),
        );
        println!("| {goal} | {chance:.9} | {digits} | {time:.1?} |");
    }
}
