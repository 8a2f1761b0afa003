//! Pools of varying size, fixed faces, names, arithmetic on measures, and tables that might never end.

use dice_core::pools::{Deck, Joint, Pool, chain, odds};
use dice_core::{Comparison, Dist, Fraction, Saved, dist};

use crate::support::f;

fn pool(text: &str) -> Pool {
    Pool::parse(text).unwrap()
}

fn measured(pool: &Pool) -> Joint {
    odds(&[
        pool.highest(2).sum(),
        pool.lowest(1).sum(),
        pool.largest_set(),
        pool.size(),
    ])
    .unwrap()
}

#[test]
fn a_rolled_number_of_dice_is_each_number_by_its_chance() {
    let counts = Joint::from_dist(&dist("d4 - 1").unwrap(), |count| vec![count]).unwrap();
    let each = counts.and_then(|count| {
        Ok::<_, dice_core::Error>(measured(
            &Pool::new(&dist("d6").unwrap(), count[0] as u32).plus(&pool("1d8")),
        ))
    });
    assert_eq!(measured(&pool("(1d4 - 1)d6 + 1d8")), each.unwrap());
    assert!(
        Pool::parse("(1d4 - 2)d6")
            .unwrap_err()
            .message()
            .contains("can be negative")
    );
}

#[test]
fn dice_explode_into_further_dice() {
    // Each run of a d4 that explodes on 3 and 4, at most twice.
    let mut runs = Vec::from_iter((1..=4).map(|face| vec![face]));
    for _ in 0..2 {
        runs = runs
            .into_iter()
            .flat_map(|run| {
                if run[run.len() - 1] < 3 {
                    vec![run]
                } else {
                    (1..=4).map(|face| [&run[..], &[face]].concat()).collect()
                }
            })
            .collect();
    }
    let one = Joint::new(
        runs.into_iter()
            .map(|run| (run.clone(), Fraction::new(1, 4u64.pow(run.len() as u32)))),
    )
    .unwrap();
    let listed = one.and_then(|first| {
        one.and_then(|second| {
            Ok::<_, dice_core::Error>(measured(&Pool::fixed([first, second].concat())))
        })
    });
    let found = measured(&pool("2d4").exploding([3, 4], Some(2)).unwrap());
    assert_eq!(found.items().unwrap(), listed.unwrap().items().unwrap());
    assert_eq!(found.truncated(), f("15/64"));
    assert!(
        pool("d2").exploding([1, 2], None).is_err() && pool("3d6kh1").exploding([6], None).is_err()
    );
}

#[test]
fn a_union_has_the_more_of_each_face() {
    let (a, b) = (pool("3d4"), pool("2d6"));
    let same = a.union(&b).sum().compare(
        Comparison::Equal,
        &a.plus(&b).sum().minus(&a.matching(&b).sum()),
    );
    assert_eq!(same.dist().unwrap(), Dist::constant(1));
}

#[test]
fn arithmetic_on_measures_is_on_one_roll() {
    let roll = pool("3d6");
    let both = odds(&[roll.sum(), roll.largest_set()]).unwrap();
    let formula = roll
        .sum()
        .times(&3.into())
        .div_floor(&roll.largest_set())
        .minus(&roll.sum());
    assert_eq!(
        formula.dist().unwrap(),
        both.dist_of(|parts| parts[0] * 3 / parts[1] - parts[0])
            .unwrap()
    );
    assert!(
        odds(&[roll.sets().plus(&1.into())]).is_err()
            && roll.sum().div_floor(&roll.only([6]).size()).dist().is_err()
    );
}

#[test]
fn named_cards_have_no_sum_and_words_survive_saving() {
    let hand = Deck::named([("ace", 4), ("other", 48)])
        .unwrap()
        .deal(2)
        .unwrap();
    let aces = hand
        .only([hand.face("ace").unwrap()])
        .size()
        .dist()
        .unwrap();
    let words = aces
        .words(|count| if count == 2 { "both" } else { "fewer" }.into())
        .unwrap();
    assert_eq!(words.prob("both"), f("1/221"));
    assert_eq!(
        dice_core::pools::Words::restore(&words.save().unwrap(), &Default::default()).unwrap(),
        words
    );
    assert!(
        hand.sum().dist().is_err()
            && hand.plus(&pool("d6")).size().dist().is_err()
            && hand.face("aec").is_err()
    );
}

#[test]
fn never_ends_survives_arithmetic() {
    let step = |state: &[i64]| {
        Ok::<_, dice_core::Error>(
            [&[1, 1, 2, 3][..], &[1]]
                .get(state[0] as usize)
                .map(|next| Joint::new(next.iter().map(|&next| (vec![next], 1))).unwrap()),
        )
    };
    let ends = chain(vec![0], step).unwrap();
    let (c, zero) = (ends.marginal(0).unwrap(), Dist::constant(0));
    let once = [
        c.plus(&zero),
        zero.minus(&c),
        c.given(|end| end == 2),
        c.and_then(|_| dist("d6")),
        dist("d6").unwrap().and_then(|_| Ok(c.clone())),
        c.compare(Comparison::Less, &zero),
    ];
    let twice = [
        c.plus(&c),
        c.repeat(2),
        c.highest(&c),
        c.keep_lowest(2, 1),
        Pool::new(&c, 2).sum().dist(),
        ends.plus(&ends).unwrap().marginal(0),
    ];
    assert_eq!(
        once.map(|table| table.unwrap().never_ends()),
        ["1/2"; 6].map(f)
    );
    assert_eq!(
        twice.map(|table| table.unwrap().never_ends()),
        ["3/4"; 6].map(f)
    );
    // Of the runs that end, two in three took the sure way.
    let either = Dist::mixture([(1, c), (1, zero)]).unwrap();
    assert_eq!((either.never_ends(), either.prob(0)), (f("1/4"), f("2/3")));
}
