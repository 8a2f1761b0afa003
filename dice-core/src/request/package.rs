//! All that a binding can call.

use super::interface::Interface;
use super::{Answer, Call, Class, Object, Record, of_builds, of_dice, of_encounters, of_rolls};
use crate::anydice::AnyDiceResult;
use crate::fight::{DayOdds, EncounterOdds, RoundsToKill};
use crate::pools::{Joint, Measure, Play, Pool, RerollPlay, Words};
use crate::{Analysis, Build, Dist, Expr, Message, Policy, Result, Roll, Tally};

struct Package;

/// The object whose methods are the functions of the package.
pub fn package() -> Object {
    Object::new(Package)
}

impl Class for Package {
    fn call(&self, name: &str, call: &mut Call) -> Result<Option<Answer>> {
        let groups: &[&dyn Class] = &[
            &of_dice::Functions,
            &of_rolls::Functions,
            &of_builds::Functions,
            &of_encounters::Functions,
            #[cfg(feature = "games")]
            &super::of_games::GameFunctions,
        ];
        groups
            .iter()
            .find_map(|group| group.call(name, call).transpose())
            .transpose()
    }

    fn change(&mut self, name: &str, call: &mut Call) -> Result<Option<Answer>> {
        self.call(name, call)
    }
}

/// As JSON: the methods of each class, and the JSON Schema of each record that one can give.
pub fn interface() -> String {
    let mut all = Interface::new();
    all.shown::<Record>();
    all.class::<of_dice::Functions>();
    all.class::<of_rolls::Functions>();
    all.class::<of_builds::Functions>();
    all.class::<of_encounters::Functions>();
    all.class::<Dist>();
    all.class::<AnyDiceResult>();
    all.class::<Joint>();
    all.class::<of_dice::Hands>();
    all.class::<Pool>();
    all.class::<Measure>();
    all.class::<Words>();
    all.class::<Play>();
    all.class::<RerollPlay>();
    all.class::<Expr>();
    all.class::<Roll>();
    all.class::<Message>();
    all.class::<Tally>();
    all.class::<Build>();
    all.class::<Analysis>();
    all.class::<RoundsToKill>();
    all.class::<Policy>();
    all.class::<crate::SweepTable>();
    all.class::<EncounterOdds>();
    all.class::<DayOdds>();
    #[cfg(feature = "games")]
    super::of_games::describe(&mut all);
    all.finish()
}
