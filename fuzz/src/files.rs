//! The readers of builds, stat blocks, bestiaries and saved state.

use dice_core::director::{Director, Observation, Threat};
use dice_core::fight::{Bestiary, Encounter, Fight};
use dice_core::ladder::{Ladder, Match, Unit};
use dice_core::world::{Actor, ActorKind, World};
use dice_core::{Build, Dist, Expr, Fraction, Limit, Roll, Roller, Tally, json};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{accepted, limits};

/// A build that reads is saved without loss, and its mean is that of its distribution.
pub fn build(text: &str) {
    let read = if text.starts_with('{') {
        Build::from_json
    } else {
        Build::from_toml
    };
    let Some(build) = accepted(read(text)) else {
        return;
    };
    assert_eq!(
        Build::from_json(&json::to_string(&build).unwrap()).as_ref(),
        Ok(&build)
    );
    let limits = limits().with(Limit::States, 500);
    if let Some(analysis) = accepted(build.analyze_with(&limits)) {
        assert!(accepted(analysis.dist()).is_none_or(|dist| dist.mean() == analysis.mean()));
        accepted(dice_core::view::Viewable::view(&analysis));
        accepted(analysis.usage());
    }
    if let Some(time) = accepted(build.rounds_to_kill_with(&limits)) {
        assert!(accepted(time.by_round(2)).is_none_or(|soon| soon + time.never() <= Fraction::ONE));
        accepted(time.policy());
    }
}

/// A monster that reads survives its file, and can fight its own twin.
pub fn stat_block(text: &str) {
    let Some(monster) = accepted(Build::monster(text)) else {
        return;
    };
    assert_eq!(
        Build::from_toml(&monster.to_toml().unwrap()).as_ref(),
        Ok(&monster)
    );
    accepted(Encounter::new([monster.clone()], [monster]).simulate_with(2, 1, &limits()));
}

/// A bestiary that reads is saved without loss, and the odds of its fights sum to 1.
pub fn bestiary(text: &str) {
    let readers = [Bestiary::from_csv, Bestiary::from_toml, Bestiary::from_json];
    for bestiary in readers.into_iter().filter_map(|read| accepted(read(text))) {
        let saved = json::to_string(&bestiary).unwrap();
        assert_eq!(Bestiary::from_json(&saved).as_ref(), Ok(&bestiary));
        let enemies = bestiary.enemies().to_vec();
        let fight = Fight::new(enemies[0].clone(), enemies).bestiary(bestiary);
        let odds = [
            fight.solve_with(&limits()),
            fight.simulate_with(2, 1, &limits()),
        ];
        for odds in odds.into_iter().filter_map(accepted) {
            assert_eq!(
                odds.win + odds.loss + odds.both_fall + odds.stalemate,
                Fraction::ONE
            );
        }
    }
}

/// Restores a `T` and uses it. It must then save as something that restores to the same.
fn reopen<T: Serialize + DeserializeOwned>(text: &str, play: impl FnOnce(&mut T)) {
    let Some(mut state) = accepted(json::from_str::<T>(text)) else {
        return;
    };
    play(&mut state);
    let saved = json::to_string(&state).unwrap();
    assert_eq!(
        json::to_string(&json::from_str::<T>(&saved).unwrap()),
        Ok(saved)
    );
}

/// Whatever restores can be used, and saved again.
pub fn saved(text: &str) {
    reopen::<Expr>(text, |_| {});
    reopen::<Roll>(text, |roll| drop(roll.dice()));
    reopen::<Dist>(text, |dist| drop((dist.variance(), dist.to_string())));
    reopen::<Tally>(text, |tally| drop(tally.fairness()));
    reopen::<Roller>(text, |roller| drop(accepted(roller.roll("3d6!"))));
    reopen::<World>(text, |world| {
        let actors = [Actor::new(1, ActorKind::Castle, 0, 0)];
        (0..5).for_each(|_| drop(accepted(world.tick(&actors))));
        accepted(world.strike(0, 50));
    });
    reopen::<Director>(text, |director| {
        let seen = [Observation::new(1, 30.0), Observation::new(2, 70.0)];
        for now in [2000, 2500, 9000, u64::MAX] {
            accepted(director.step(now, Threat::WindUp, &seen));
        }
    });
    reopen::<Ladder>(text, |ladder| {
        accepted(ladder.join("eve", &[Unit::new(3)], 100_000));
        accepted(ladder.poll(u64::MAX));
        accepted(ladder.record(&Match::new("ann", "bob").score(1.0)));
    });
}

/// Whatever a file of another tool gives survives as a file of ours.
pub fn import(text: &str) {
    let builds = accepted(Build::read_all(text)).unwrap_or_default();
    for build in builds.into_iter().filter_map(accepted) {
        assert_eq!(
            Build::from_toml(&build.to_toml().unwrap()).as_ref(),
            Ok(&build)
        );
    }
}
