//! The benchmarks that need Rust: the roller and AnyDice against other crates, and the game systems.

mod anydice;
mod pig;

use std::hint::black_box;
use std::time::{Duration, Instant};

use dice_core::director::{Director, Observation, Threat};
use dice_core::ladder::{Ladder, Rating, Unit};
use dice_core::world::{Actor, ActorKind, Map, World};
use dice_core::{Result, Roller};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// The mean time of a call.
fn batch(calls: u32, mut work: impl FnMut()) -> Duration {
    let start = Instant::now();
    (0..calls).for_each(|_| work());
    start.elapsed() / calls
}

/// The mean time of a call in the fastest of five batches.
fn time(calls: u32, mut work: impl FnMut()) -> Duration {
    (0..5)
        .map(|_| batch(calls, &mut work))
        .min()
        .unwrap_or_default()
}

fn rolling() {
    const TEXT: &str = "4d6kh3+2";
    let mut roller = Roller::seeded(1);
    let mut ours = || _ = black_box(roller.roll(black_box(TEXT)).unwrap().total());

    let mut fast = tyche::dice::roller::FastRand::with_seed(1);
    let mut tyche = || {
        let expr: tyche::Expr = black_box(TEXT).parse().unwrap();
        black_box(expr.eval(&mut fast).unwrap().calc().unwrap());
    };

    let mut small = SmallRng::seed_from_u64(1);
    let mut caith = || {
        // caith spells keep-highest as K.
        let roller = caith::Roller::new(black_box("4d6K3+2")).unwrap();
        black_box(
            roller
                .roll_with(&mut small)
                .unwrap()
                .as_single()
                .unwrap()
                .get_total(),
        );
    };

    // Taking turns gives all three the same share of the machine's quiet moments.
    let mut best = [Duration::MAX; 3];
    for _ in 0..100 {
        let turn = [
            batch(2000, &mut ours),
            batch(2000, &mut tyche),
            batch(2000, &mut caith),
        ];
        best = std::array::from_fn(|index| best[index].min(turn[index]));
    }
    println!("\n| Parse and roll {TEXT} | Time | Times ours |\n| --- | --- | --- |");
    for (name, time) in ["dice-core", "tyche", "caith"].into_iter().zip(best) {
        println!(
            "| {name} | {time:.2?} | {:.2} |",
            time.div_duration_f64(best[0])
        );
    }
}

/// A square map on which a tenth of the tiles are walls.
fn world(side: i32, enemies: u32, rng: &mut SmallRng) -> Result<World> {
    let rows: Vec<String> = (0..side)
        .map(|_| {
            (0..side)
                .map(|_| if rng.gen_ratio(1, 10) { '#' } else { '.' })
                .collect()
        })
        .collect();
    let mut world = World::new(Map::new(rows)?, Default::default(), Default::default(), 1)?;
    let mut placed = 0;
    while placed < enemies {
        let kind = ["slime", "goblin", "skeleton", "zombie", "dragon"][rng.gen_range(0..5)];
        // A wall refuses the enemy, and the loop draws again.
        placed += u32::from(
            world
                .spawn(kind, rng.gen_range(0..side), rng.gen_range(0..side))
                .is_ok(),
        );
    }
    Ok(world)
}

/// The slowest of ten ticks in an invasion, each just after a wall has gone up.
fn tick_after_a_wall(side: i32) -> Result<Duration> {
    let mut world = world(side, 1000, &mut SmallRng::seed_from_u64(1))?;
    world.start_invasion(side / 2, side / 2)?;
    let mut slowest = Duration::ZERO;
    for wall in 0..10 {
        let start = Instant::now();
        world.set_tile(side / 2 + 3, side / 2 + wall, '#')?;
        black_box(world.tick(&[])?);
        slowest = slowest.max(start.elapsed());
    }
    Ok(slowest)
}

/// 40 adventurers walk about.
fn tick(enemies: u32, invasion: bool) -> Result<Duration> {
    let mut rng = SmallRng::seed_from_u64(1);
    let mut world = world(250, enemies, &mut rng)?;
    if invasion {
        world.start_invasion(125, 125)?;
    }
    let mut actors: Vec<_> = (0..40)
        .map(|id| {
            Actor::new(
                id,
                ActorKind::FightingAdventurer,
                rng.gen_range(0..250),
                rng.gen_range(0..250),
            )
        })
        .collect();
    let start = Instant::now();
    for _ in 0..200 {
        for actor in &mut actors {
            [actor.x, actor.y] =
                [actor.x, actor.y].map(|at| (at + rng.gen_range(-1..=1)).clamp(0, 249));
        }
        black_box(world.tick(&actors)?);
    }
    Ok(start.elapsed() / 200)
}

fn step(enemies: u32) -> Result<Duration> {
    let (mut rng, mut director) = (
        SmallRng::seed_from_u64(1),
        Director::new(Default::default(), Default::default(), 1)?,
    );
    let mut seen = Vec::new();
    for id in 0..enemies.into() {
        director.add(id, "goblin")?;
        let mut enemy = Observation::new(id, rng.gen_range(30.0..600.0));
        enemy.bearing = rng.gen_range(-3.0..3.0);
        seen.push(enemy);
    }
    let mut now = 0;
    Ok(time(200, || {
        now += 16;
        black_box(director.step(now, Threat::None, &seen).unwrap());
    }))
}

fn poll(tickets: u32) -> Result<Duration> {
    let (mut rng, mut ladder) = (SmallRng::seed_from_u64(1), Ladder::default());
    for name in (0..tickets).map(|number| number.to_string()) {
        ladder.set_rating(
            &name,
            Rating::new(rng.gen_range(1000.0..2000.0), 60.0, 0.06),
        )?;
        ladder.join(&name, &[0; 6].map(|_| Unit::new(rng.gen_range(1..=30))), 0)?;
    }
    let mut copies = vec![ladder; 5];
    let mut ladders = copies.iter_mut();
    Ok(time(1, || {
        _ = black_box(ladders.next().map(|ladder| ladder.poll(1000).unwrap()))
    }))
}

fn main() -> Result<()> {
    if let [_, mode, program] = &Vec::from_iter(std::env::args())[..]
        && mode == "race"
    {
        anydice::race(program);
        return Ok(());
    }
    pig::print_table();
    if std::env::args().any(|argument| argument == "pig") {
        return Ok(());
    }
    rolling();
    anydice::print_table();
    println!(
        "\n| Work | Size | Time | At ten times the size | Growth |\n| --- | --- | --- | --- | --- |"
    );
    let row = |name: &str, size: u32, measure: fn(u32) -> Result<Duration>| {
        let (small, large) = (measure(size)?, measure(10 * size)?);
        println!(
            "| {name} | {size} | {small:.1?} | {large:.1?} | {:.1} |",
            large.div_duration_f64(small)
        );
        Result::Ok(())
    };
    row("world tick, enemies", 1000, |enemies| tick(enemies, false))?;
    row("world tick in an invasion", 1000, |enemies| {
        tick(enemies, true)
    })?;
    row("director step, enemies", 100, step)?;
    row("queue poll, tickets", 10_000, poll)?;
    println!(
        "\nA tick after set_tile, in an invasion at 790 by 790: {:.1?}",
        tick_after_a_wall(790)?
    );
    Ok(())
}
