//! Pools against a twin that lists every roll, and joint tables and chains against plain sums.

use std::collections::BTreeMap;

use dice_core::pools::{Deck, Joint, Measure, Pool, chain, chain_with, fold, odds, odds_with};
use dice_core::{Dist, ErrorKind, Fraction, Limit, Limits, Saved};

use crate::support::{Random, f};

/// A pool, and its dice, highest first, in each of the equally likely rolls.
#[derive(Clone)]
struct Twin(Pool, Vec<Vec<i64>>);

fn sorted(mut dice: Vec<i64>) -> Vec<i64> {
    dice.sort_by(|a, b| b.cmp(a));
    dice
}

/// Every order in which `count` of `faces` can be rolled or dealt.
fn draws(faces: &[i64], count: usize, is_dealt: bool) -> Vec<Vec<i64>> {
    let mut all: Vec<Vec<usize>> = vec![vec![]];
    for _ in 0..count {
        let longer = |so_far: &Vec<usize>| {
            let free = (0..faces.len()).filter(|next| !is_dealt || !so_far.contains(next));
            free.map(|next| [&so_far[..], &[next]].concat())
                .collect::<Vec<_>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    all.iter()
        .map(|picks| picks.iter().map(|&pick| faces[pick]).collect())
        .collect()
}

fn rolled(random: &mut Random) -> Vec<Twin> {
    let (mut twins, mut rolls) = (Vec::<Twin>::new(), 1);
    while twins.len() < 2 || rolls < 20 && twins.len() < 5 {
        let mut faces: Vec<_> = (1..=random.int(2, 4)).collect();
        if random.one_in(2) {
            faces.iter_mut().for_each(|face| *face = random.int(-1, 4));
        }
        let (is_dealt, count) = (random.one_in(3), random.int(0, 3) as usize);
        let count = if is_dealt {
            count.min(faces.len())
        } else {
            count
        };
        let (all, weights) = (
            draws(&faces, count, is_dealt),
            faces.iter().map(|&face| (face, 1)),
        );
        let cut = if is_dealt {
            random.int(0, count as i64) as usize
        } else {
            count
        };
        let pools = match is_dealt {
            true => Deck::new(weights)
                .unwrap()
                .deal_hands(&[cut as u32, (count - cut) as u32])
                .unwrap(),
            false => vec![Pool::new(
                &Dist::new(weights.map(|(face, _)| (face, 1))).unwrap(),
                count as u32,
            )],
        };
        for Twin(_, own) in &mut twins {
            *own = (0..rolls * all.len())
                .map(|roll| own[roll % rolls].clone())
                .collect();
        }
        for (pool, part) in pools.into_iter().zip([0..cut, cut..count]) {
            let dice = |roll: usize| sorted(all[roll / rolls][part.clone()].to_vec());
            twins.push(Twin(pool, (0..rolls * all.len()).map(dice).collect()));
        }
        rolls *= all.len();
    }
    twins
}

fn without(a: &[i64], b: &[i64]) -> Vec<i64> {
    let mut left = a.to_vec();
    for die in b {
        left.iter()
            .position(|own| own == die)
            .map(|place| left.remove(place));
    }
    left
}

fn derived(random: &mut Random, twins: &[Twin]) -> Twin {
    let (Twin(a, own), Twin(b, others)) = (random.pick(twins), random.pick(twins));
    let (kind, n) = (random.int(0, 7), random.int(0, 3) as usize);
    let pool = match kind {
        0 => a.highest(n as u32),
        1 => a.lowest(n as u32),
        2 => a.only([n as i64, 2]),
        3 => a.unique(),
        4 => a.minus(&b),
        5 => a.matching(&b),
        _ => a.plus(&b),
    };
    let dice = |(a, b): (&Vec<i64>, &Vec<i64>)| match kind {
        0 => a[..n.min(a.len())].to_vec(),
        1 => a[a.len().saturating_sub(n)..].to_vec(),
        2 => a
            .iter()
            .copied()
            .filter(|face| [n as i64, 2].contains(face))
            .collect(),
        3 => a.chunk_by(|x, y| x == y).map(|set| set[0]).collect(),
        4 => without(a, b),
        5 => without(a, &without(a, b)),
        _ => sorted([&a[..], b].concat()),
    };
    Twin(pool, own.iter().zip(&others).map(dice).collect())
}

fn measured(random: &mut Random, twins: &[Twin], is_last: bool) -> (Measure, Vec<Vec<i64>>) {
    let (Twin(a, own), Twin(b, others)) = (random.pick(twins), random.pick(twins));
    let kind = random.int(0, 5 + i64::from(is_last));
    let measures = [
        a.sum(),
        a.size(),
        a.largest_set(),
        a.longest_straight(),
        a.wins(&b),
        a.wins_or_ties(&b),
        a.sets(),
    ];
    let value = |(a, b): (&Vec<i64>, &Vec<i64>)| {
        let sets = sorted(
            a.chunk_by(|x, y| x == y)
                .map(|set| set.len() as i64)
                .collect(),
        );
        let run = |from: &i64| (*from..).take_while(|face| a.contains(face)).count() as i64;
        match kind {
            0 => vec![a.iter().sum()],
            1 => vec![a.len() as i64],
            2 => vec![sets.first().copied().unwrap_or(0)],
            3 => vec![a.iter().map(run).max().unwrap_or(0)],
            4 => vec![a.iter().zip(b).filter(|(x, y)| x > y).count() as i64],
            5 => vec![a.iter().zip(b).filter(|(x, y)| x >= y).count() as i64],
            _ => sets.into_iter().filter(|&size| size > 1).collect(),
        }
    };
    (
        measures[kind as usize].clone(),
        own.iter().zip(&others).map(value).collect(),
    )
}

fn tally(outcomes: impl Iterator<Item = Vec<i64>>) -> Joint {
    Joint::new(outcomes.map(|outcome| (outcome, 1))).unwrap()
}

#[test]
fn random_pools_agree_with_listing_every_roll() {
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let mut twins = rolled(random);
        for _ in 0..random.int(0, 6) {
            twins.push(derived(random, &twins));
        }
        let latest = &twins[twins.len().saturating_sub(3)..];
        let ((first, firsts), (second, seconds)) = (
            measured(random, latest, false),
            measured(random, latest, true),
        );
        assert_eq!(
            first.dist().unwrap(),
            tally(firsts.iter().cloned()).marginal(0).unwrap(),
            "seed {seed}"
        );
        let both = tally(
            firsts
                .iter()
                .zip(&seconds)
                .map(|(a, b)| [&a[..], b].concat()),
        );
        assert_eq!(odds(&[first, second]).unwrap(), both, "seed {seed}");

        let Twin(pool, dice) = random.pick(latest);
        let add = |seen: &Vec<i64>, face, counts: &[u64]| {
            [vec![face; counts[0] as usize], seen.clone()].concat()
        };
        assert_eq!(
            fold(&[pool], vec![], add, Vec::clone).unwrap(),
            tally(dice.into_iter()),
            "seed {seed}"
        );
    }
}

#[test]
fn one_d6_beats_the_higher_of_two_55_times_in_216() {
    let wins = Pool::parse("1d6")
        .unwrap()
        .wins(&Pool::parse("2d6").unwrap());
    assert_eq!(wins.dist().unwrap().prob(1), f("55/216"));
}

#[test]
fn the_walk_agrees_with_the_kernels_on_large_pools() {
    for text in [
        "40d10",
        "30d20kh3",
        "9d8dl2dh3",
        "3d12+4d6kl2+2d10!",
        "5d6r1",
    ] {
        let (walked, expected) = (
            odds(&[Pool::parse(text).unwrap().sum()]).unwrap(),
            dice_core::dist(text).unwrap(),
        );
        assert_eq!(walked.marginal(0).unwrap(), expected, "{text}");
        assert_eq!(walked.truncated(), expected.truncated(), "{text}");
    }
}

#[test]
fn what_is_not_dice_is_no_pool() {
    for (text, span) in [
        ("3d6+2", 4..5),
        ("3d6-d4", 4..6),
        ("5d10cs>7", 0..8),
        ("2d6*2", 0..5),
    ] {
        assert_eq!(Pool::parse(text).unwrap_err().span(), Some(span), "{text}");
    }
    assert!(
        Deck::new([(1, 2)])
            .unwrap()
            .deal(3)
            .unwrap_err()
            .message()
            .contains("the deck has 2")
    );
}

#[test]
fn sets_before_another_measure_have_a_fixed_length() {
    let roll = Pool::parse("4d2").unwrap();
    assert_eq!(
        odds(&[roll.sets(), roll.sum()]).unwrap().prob(&[4, 0, 8]),
        f("1/16")
    );
}

#[test]
fn a_large_job_is_refused_before_the_work() {
    for text in ["1000d1000", "100000d6", "300d20+300d12+300d10"] {
        let limits = Limits::default().with_progress(|progress| {
            assert!(progress.done() < 3_000_000_000);
            std::ops::ControlFlow::Continue(())
        });
        let roll = Pool::parse(text).unwrap();
        let refused = odds_with(&[roll.sum(), roll.largest_set()], &limits).unwrap_err();
        assert_eq!(refused.kind(), ErrorKind::Limit, "{text}");
    }
}

#[test]
fn joint_sums_agree_with_adding_each_pair() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let scale = random.pick(&[1, 1000, 1 << 40]);
        let faces: Vec<_> = (0..4)
            .map(|_| {
                vec![
                    scale * random.int(-2, 2),
                    scale * random.int(0, 3) + random.int(0, 1),
                ]
            })
            .collect();
        let die = tally(faces.iter().cloned());
        let sum = |picks: Vec<i64>| {
            (0..2)
                .map(|part| picks.iter().map(|&pick| faces[pick as usize][part]).sum())
                .collect()
        };
        let expected = tally(draws(&[0, 1, 2, 3], 3, false).into_iter().map(sum));
        assert_eq!(die.repeat(3).unwrap(), expected);
        assert_eq!(die.plus(&die).unwrap().plus(&die).unwrap(), expected);
        assert_eq!(
            Joint::restore(&expected.save().unwrap(), &Limits::default()).unwrap(),
            expected
        );
    }
    let huge = Joint::constant(vec![i64::MAX]);
    assert_eq!(huge.plus(&huge).unwrap_err().kind(), ErrorKind::Overflow);
}

/// The chance of an end from a state is the mean of those from its next states, and is 0 where no
/// path leads there. Only the right answer is both.
#[test]
fn random_chains_satisfy_their_own_equations() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let mut next = |_| (0..random.int(1, 3)).map(|_| random.int(0, 7)).collect();
        let moves: Vec<Vec<i64>> = (0..6).map(&mut next).collect();
        let step = |state: &[i64]| {
            Ok::<_, dice_core::Error>(
                moves
                    .get(state[0] as usize)
                    .map(|to| tally(to.iter().map(|&to| vec![to]))),
            )
        };
        let chance = |start| match chain(vec![start], step) {
            Ok(ends) => ends.prob(&[6]) * (Fraction::ONE - ends.never_ends()),
            Err(error) if error.kind() == ErrorKind::Endless => Fraction::ZERO,
            Err(error) => panic!("{error}"),
        };
        let chances: BTreeMap<_, _> = (0..8).map(|start| (start, chance(start))).collect();
        let mut leads_there = vec![6];
        for (own, to) in (0..).zip(&moves).cycle().take(36) {
            leads_there.extend(to.iter().any(|to| leads_there.contains(to)).then_some(own));
        }
        for (own, to) in (0..).zip(&moves) {
            let mean = to.iter().map(|to| chances[to].clone()).sum::<Fraction>()
                / Fraction::from(to.len() as i64);
            assert_eq!(chances[&own], mean, "seed {seed}");
            assert_eq!(
                mean > Fraction::ZERO,
                leads_there.contains(&own),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_chain_without_bound_is_refused() {
    let step = |state: &[i64]| Joint::new([(vec![state[0] + 1], 1), (vec![0], 1)]).map(Some);
    let refused = chain_with(vec![0], step, &Limits::default().with(Limit::States, 1000));
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Limit);
}
