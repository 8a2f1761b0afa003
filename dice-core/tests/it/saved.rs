//! What a release stored must always open. Add folders to `tests/saved`, and never change one.

use dice_core::fight::{Bestiary, Fight};
use dice_core::pools::Joint;
use dice_core::{Build, Dialect, Dist, Expr, Roll, Roller, Sweep, Tally, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::f;

fn path(name: &str) -> String {
    format!("{}/tests/saved/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Whether nothing of `part` is lost in `whole`, which may have more keys.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(part)) => part
            .iter()
            .all(|(key, value)| key == "version" || holds(&whole[key], value)),
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(w, p)| holds(w, p))
        }
        // A list may have been saved as its one item.
        (Value::Array(whole), _) => whole.iter().eq([part]) || whole.is_empty() && part.is_null(),
        _ => whole == part,
    }
}

/// Opens a sample, and checks that saving it again loses nothing.
fn open<T: Serialize + DeserializeOwned>(name: &str) -> T {
    let text = std::fs::read_to_string(path(name)).unwrap();
    let opened: T = json::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
    let again = json::to_string(&opened).unwrap();
    assert!(
        holds(&again.parse().unwrap(), &text.parse().unwrap()),
        "{name} is now {again}"
    );

    let mut later: Value = text.parse().unwrap();
    if let Some(version) = later.get_mut("version") {
        *version = 1000.into();
        let refusal = json::from_str::<T>(&later.to_string()).err().unwrap();
        assert!(refusal.to_string().contains("1000"), "{refusal}");
    }
    opened
}

#[test]
fn dice() {
    assert_eq!(open::<Dist>("v1/dist.json").truncated(), f("1/64"));
    assert_eq!(open::<Joint>("v1/joint.json").prob(&[12, 3]), f("1/64"));
    assert_eq!(open::<Tally>("v1/tally.json").fairness().len(), 4);

    let mut fresh = Roller::seeded("friday").with_dialect(Dialect::Roll20);
    assert_eq!(
        fresh.roll_expr(&open::<Expr>("v1/expr.json")),
        Ok(open::<Roll>("v1/roll.json"))
    );
    assert_eq!(
        open::<Roller>("v1/roller.json").roll("9d20"),
        fresh.roll("9d20")
    );
}

#[cfg(feature = "anydice")]
#[test]
fn the_outputs_of_a_program() {
    let result: dice_core::anydice::AnyDiceResult = open("v1/anydice.json");
    assert_eq!(result.outputs()[0].dist().unwrap().mean(), f("1/2"));
    assert_eq!(
        (result.outputs()[1].dist(), result.notes().len()),
        (None, 1)
    );
}

#[test]
fn builds() {
    let build: Build = open("v1/build.json");
    assert_eq!(Build::from_file(path("v1/build.toml")).as_ref(), Ok(&build));
    let kill_chance = build.analyze().unwrap().kill_chance().unwrap();
    assert_eq!(format!("{kill_chance:.12}"), "0.989108952680");
    assert_eq!(
        open::<Sweep>("v1/sweep.json").run().unwrap().rows()[0].mean,
        f("187/40")
    );
}

#[test]
fn bestiaries_and_fights() {
    assert_eq!(
        Bestiary::from_file(path("v1/bestiary.toml")),
        Ok(open("v1/bestiary.json"))
    );
    assert_eq!(
        Bestiary::from_file(path("v1/bestiary.csv"))
            .unwrap()
            .enemies()[1]
            .hp,
        300
    );
    assert_eq!(
        format!("{:.9}", open::<Fight>("v1/fight.json").solve().unwrap().win),
        "0.853365163"
    );
}

#[cfg(feature = "world")]
#[test]
fn a_world_in_an_invasion() {
    use dice_core::world::{Actor, ActorKind, World};

    let mut world: World = open("v1/world.json");
    let castle = [Actor::new(1, ActorKind::Castle, 8, 0)];
    // Tick 8 is quiet. In tick 9 the dragon's attack and a spawn are due.
    assert_eq!([(); 2].map(|()| world.tick(&castle).unwrap().len()), [0, 2]);
}

#[cfg(feature = "director")]
#[test]
fn a_director_with_its_tokens_held() {
    use dice_core::director::{Action, Director, Observation, Threat};

    let mut director: Director = open("v1/director.json");
    let seen = [1, 2, 3, 4].map(|id| Observation::new(id, 30.0));
    let intents = director.step(1500, Threat::WindUp, &seen).unwrap();
    assert_eq!((intents[1].action, intents[1].tokens), (Action::WindUp, 2));
    assert_eq!(intents[3].action, Action::Block);
}

#[cfg(feature = "ladder")]
#[test]
fn a_ladder_with_a_player_waiting() {
    use dice_core::ladder::Ladder;

    let mut ladder: Ladder = open("v1/ladder.json");
    assert_eq!(ladder.settings(), &open("v1/ladder-settings.json"));
    assert_eq!(
        [117_157, 117_158].map(|now| ladder.poll(now).unwrap().len()),
        [0, 1]
    );
}

/// What version 1 gained in release 0.2.0.
mod since_0_2 {
    use dice_core::Message;
    use dice_core::fight::Encounter;

    use super::*;

    #[test]
    fn a_message_with_variables() {
        let message: Message = open("v1-0.2.0/message.json");
        assert!(message.rolls().iter().map(Roll::total).eq([24, 11]));
    }

    #[test]
    fn a_build_with_levels_and_an_encounter() {
        let build: Build = open("v1-0.2.0/build.json");
        assert_eq!(
            Build::from_file(path("v1-0.2.0/build.toml")).as_ref(),
            Ok(&build)
        );
        let mean = build.level(5).analyze().unwrap().mean();
        assert_eq!(format!("{mean:.9}"), "249.200000000");
        let odds = open::<Encounter>("v1-0.2.0/encounter.json")
            .solve()
            .unwrap();
        assert_eq!(format!("{:.9}", odds.win()), "0.037324055");
    }

    #[cfg(feature = "world")]
    #[test]
    fn a_world_with_a_slowed_enemy() {
        use dice_core::world::{Actor, ActorKind, Event, World};

        let mut world: World = open("v1-0.2.0/world.json");
        let castle = [Actor::new(1, ActorKind::Castle, 9, 0)];
        let is_attack = |event: &Event| matches!(event, Event::Attacked { .. });
        let first = (1..200).find(|_| world.tick(&castle).unwrap().iter().any(is_attack));
        assert_eq!(first, Some(23));
    }

    #[cfg(feature = "director")]
    #[test]
    fn a_director_with_an_enemy_reeling() {
        use dice_core::director::{Action, Director, Observation, Threat};

        let mut director: Director = open("v1-0.2.0/director.json");
        let seen = [1, 2, 3].map(|id| Observation::new(id, 70.0));
        let reels =
            |now| director.step(now, Threat::None, &seen).unwrap()[0].action == Action::Reel;
        assert_eq!([2400, 2700].map(reels), [true, false]);
    }

    #[cfg(feature = "ladder")]
    #[test]
    fn a_ladder_with_an_open_match() {
        let mut ladder: dice_core::ladder::Ladder = open("v1-0.2.0/ladder.json");
        assert!(ladder.cancel_match("queue-1"));
    }
}

/// What version 1 gained in release 0.3.0.
mod since_0_3 {
    use dice_core::fight::{Day, Encounter};

    use super::*;

    #[test]
    fn a_sheet_an_encounter_and_a_day() {
        let sheet = Build::from_file(path("v1-0.3.0/sheet.toml")).unwrap();
        assert_eq!(crate::sheets::defences(&sheet)["hp"], 42);
        let fight = Encounter::from_file(path("v1-0.3.0/encounter.toml")).unwrap();
        assert_eq!(fight.difficulty().unwrap().xp, 125);
        let day = Day::from_file(path("v1-0.3.0/day.toml")).unwrap();
        assert_eq!(day.simulate(1, 1).unwrap().fights().len(), 2);
    }
}
