//! Characters from other tools' files, as sheets.
//!
//! Neither tool stores totals, and neither reader takes any: each finds the classes, the scores and
//! the gear, and the sheet's own tables do the rest. Nothing about the file's owner is kept.

pub(crate) mod beyond;
pub(crate) mod foundry;

use crate::{Build, Feature};

/// More weapons than this would only be spares that are never drawn.
const MOST_WEAPONS: usize = 4;

/// A weapon that a character carries.
struct Carried {
    name: String,
    is_equipped: bool,
    /// Its mean damage, roughly.
    worth: i32,
    needs_two_hands: bool,
}

/// Those in hand first, and the best of those.
fn arm(sheet: &mut Build, mut weapons: Vec<Carried>) {
    let has_shield = sheet
        .armour
        .iter()
        .any(|worn| worn.name.to_lowercase().contains("shield"));
    weapons.retain(|weapon| !(has_shield && weapon.needs_two_hands));
    weapons.sort_by_key(|weapon| (!weapon.is_equipped, -weapon.worth));
    sheet.weapons = weapons
        .iter()
        .take(MOST_WEAPONS)
        .map(|weapon| Feature::new(&weapon.name))
        .collect();
}

/// Adds something to a list, unless one of its name is there.
fn add_once(list: &mut Vec<Feature>, entry: Feature) {
    if !list.iter().any(|own| own.has_name_of(&entry)) {
        list.push(entry);
    }
}
