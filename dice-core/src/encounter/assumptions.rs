//! What a result takes for granted, in words.

use super::keys::{Focus, Side, Spread};
use super::roster::{Aim, Roster};

impl Roster {
    pub fn assumptions(&self, has_hero: bool) -> String {
        let whom = |side: Side| match self.aims[side as usize] {
            Aim::By(Focus::Best) => "whoever it does most good to attack".into(),
            Aim::By(Focus::Random) => "foes at random".into(),
            Aim::By(Focus::Weakest) => "the weakest foe".into(),
            Aim::By(Focus::Listed) => "foes in listed order".into(),
            Aim::At(id) => format!("{} first", self.members[id].name),
        };
        let play = match has_hero {
            true => {
                "The party's one member makes the very best choices, and the enemies play to win."
            }
            false => "Both sides play to win, and the party also to keep everyone alive.",
        };
        let share = match self.spread {
            Spread::Close => "all",
            Spread::Normal => "three quarters",
            Spread::Wide => "half",
        };
        let fallen = match self.death_saves {
            true => "Foes leave the fallen alone, but a party that is all down dies.",
            false => "The fallen make no death saves, and wait to be healed.",
        };
        let surprise = self
            .surprised
            .map(|side| format!(" The {side} rolls initiative with disadvantage."));
        format!(
            "{play} The party goes for {}, and the enemies for {}. An area can catch up to {share} of a side. {fallen}{}",
            whom(Side::Party),
            whom(Side::Enemies),
            surprise
                .unwrap_or_default()
                .replace("enemies rolls", "enemies roll"),
        )
    }
}
