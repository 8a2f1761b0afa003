//! [`Encounter`].

use serde::{Deserialize, Deserializer, Serialize};

use super::EncounterOdds;
use super::roster::Roster;
use crate::analysis::solver::{Solution, Tracking};
use crate::build::Build;
use crate::data::{Shape, Version, is_default, named, require};
use crate::distribution::Table;
use crate::error::printable;
use crate::limits::Meter;
use crate::rules::{Model, Objective};
use crate::{ErrorKind, Fraction, Limit, Limits, Result, parallel};

names! {
    /// Who goes first in an [`Encounter`], which has an example.
    #[derive(Default)]
    pub enum Initiative {
        /// A d20 and the bonus, once. Like enemies share a roll; ties go to the party, then in listed order.
        #[default]
        Rolled = "rolled",
        /// The party in listed order, then the enemies.
        PartyFirst = "party_first",
        /// The enemies in listed order, then the party.
        EnemiesFirst = "enemies_first",
    }
}

names! {
    /// Whom a side of an [`Encounter`] attacks.
    #[derive(Default)]
    pub enum Focus {
        /// The first foe that stands.
        #[default]
        Listed = "listed",
        /// The foe with the fewest hit points left.
        Weakest = "weakest",
        /// One that is drawn for each turn, and again when it falls.
        Random = "random",
    }
}

/// The focus of each side. One name stands for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Focuses {
    pub party: Focus,
    pub enemies: Focus,
}

fn focuses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Focuses, D::Error> {
    match Shape::read(
        deserializer,
        "a focus, or one for `party` and one for `enemies`",
    )? {
        Shape::Text(name) => named(&name).map(|focus| Focuses {
            party: focus,
            enemies: focus,
        }),
        Shape::Full(each) => Ok(each),
    }
}

/// A party against enemies, all of them builds with `defences`. There is no grid, and no death save.
///
/// ```
/// use dice_core::fight::{Encounter, Focus, Initiative};
/// use dice_core::{Attack, Build, Target};
///
/// let creature = |ac, hp, attack| Build::new(Target::new()).defences(Target::new().ac(ac).hp(hp)).attack(attack);
/// let fighter = creature(18, 44, Attack::new(7, "1d8+6").count(2));
/// let ogre = creature(11, 68, Attack::new(6, "2d8+4"));
/// let duel = Encounter::new([fighter], [ogre]).initiative(Initiative::PartyFirst);
/// let duel = duel.focus(Focus::Weakest, Focus::Listed);
/// let odds = duel.solve()?;
/// assert_eq!(format!("{:.4}", odds.win()), "0.9306");
/// assert_eq!(odds.figures().creatures[1].drops, odds.win());
///
/// let estimate = duel.simulate(2000, "friday")?;
/// let error = estimate.standard_errors().unwrap().win;
/// assert!((estimate.win().to_f64() - 0.9306).abs() < 4.0 * error);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    #[serde(default)]
    version: Version,
    pub(super) party: Vec<Build>,
    pub(super) enemies: Vec<Build>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) initiative: Initiative,
    #[serde(
        default,
        deserialize_with = "focuses",
        skip_serializing_if = "is_default"
    )]
    pub(super) focus: Focuses,
}

impl Encounter {
    /// With rolled initiative, and each side going for the first foe that stands.
    pub fn new(
        party: impl IntoIterator<Item = Build>,
        enemies: impl IntoIterator<Item = Build>,
    ) -> Self {
        Self {
            version: Version,
            party: party.into_iter().collect(),
            enemies: enemies.into_iter().collect(),
            initiative: Initiative::Rolled,
            focus: Focuses::default(),
        }
    }

    setters! {
        /// Sets who goes first.
        initiative(initiative: Initiative) => |encounter| encounter.initiative = initiative;
        /// Sets whom the party attacks, and whom the enemies do.
        focus(party: Focus, enemies: Focus) => |encounter| encounter.focus = Focuses { party, enemies };
    }

    /// Checks the encounter without playing it.
    ///
    /// # Errors
    /// Names the first key that is wrong.
    pub fn check(&self) -> Result<()> {
        super::join::members(self, &Meter::new(&Limits::default())).map(drop)
    }

    /// The exact odds, under the default limits.
    ///
    /// # Errors
    /// As [`solve_with`](Self::solve_with).
    pub fn solve(&self) -> Result<EncounterOdds> {
        self.solve_with(&Limits::default())
    }

    /// The exact odds. A lone party member plays for the best chance to win, and everyone else as
    /// in [`simulate_with`](Self::simulate_with).
    ///
    /// # Errors
    /// If a key is wrong, or the fight is too large; simulation may then serve.
    pub fn solve_with(&self, limits: &Limits) -> Result<EncounterOdds> {
        let meter = Meter::new(limits);
        let roster = Roster::new(self, &meter)?;
        EncounterOdds::exact(roster, &meter).map_err(|error| match error.kind() {
            ErrorKind::Limit => {
                error.with_hint("use `simulate` for an estimate, or pass higher Limits")
            }
            _ => error,
        })
    }

    /// An estimate of the odds, under the default limits.
    ///
    /// # Errors
    /// As [`simulate_with`](Self::simulate_with).
    pub fn simulate(&self, trials: u32, seed: impl ToString) -> Result<EncounterOdds> {
        self.simulate_with(trials, seed, &Limits::default())
    }

    /// The means of `trials` fights played with dice from `seed`, the same on any number of cores.
    /// Everyone takes what is best for their own mean damage over the next three rounds, and heals
    /// an ally who is out, or themselves below half.
    ///
    /// # Errors
    /// If a key is wrong, there are no trials, or the fights would pass `limits`.
    pub fn simulate_with(
        &self,
        trials: u32,
        seed: impl ToString,
        limits: &Limits,
    ) -> Result<EncounterOdds> {
        require(trials > 0, "trials", "there must be at least one trial")?;
        let meter = Meter::new(limits);
        EncounterOdds::simulated(
            &Roster::new(self, &meter)?,
            trials,
            &seed.to_string(),
            &meter,
        )
    }

    /// As [`kill_by_rounds_with`](Self::kill_by_rounds_with), under the default limits.
    ///
    /// # Errors
    /// As that.
    pub fn kill_by_rounds(&self, last: u32) -> Result<Vec<Fraction>> {
        self.kill_by_rounds_with(last, &Limits::default())
    }

    /// For each round from 1 to `last`, the exact chance that the party has dealt the one enemy's
    /// hit points by then, if it never strikes back. The party may be of any size.
    ///
    /// Each member plays alone, for its own mean damage by that round. So none gains from a
    /// condition that another gives, and each meets all of the enemy's Legendary Resistance.
    ///
    /// ```
    /// use dice_core::fight::Encounter;
    /// use dice_core::{Build, Target};
    ///
    /// let party = ["fighter_2024", "rogue_2024"].map(|name| Build::preset(name).unwrap().level(5));
    /// let gate = Build::new(Target::new()).defences(Target::new().ac(15).hp(100));
    /// let chances = Encounter::new(party, [gate]).kill_by_rounds(3)?;
    /// assert!(chances[0].to_f64() < 0.1 && chances[2].to_f64() > 0.9);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not just one enemy, it can heal or shield itself, a key is wrong, or the job passes `limits`.
    pub fn kill_by_rounds_with(&self, last: u32, limits: &Limits) -> Result<Vec<Fraction>> {
        require(
            self.enemies.len() == 1,
            "enemies",
            "this needs exactly one enemy",
        )?;
        require(
            !self.party.is_empty(),
            "party",
            "a side needs at least one creature",
        )?;
        let target = self.enemies[0]
            .as_target()
            .map_err(|error| error.under("enemies[0]"))?;
        require(
            target.hp.is_some(),
            "enemies[0].defences.hp",
            "a creature needs hit points",
        )?;
        require(
            target.count.is_none(),
            "enemies[0].defences.count",
            "this needs exactly one enemy",
        )?;
        require(
            target.left_out.is_empty(),
            "enemies[0]",
            format_args!(
                "this would leave out its {}; simulate the encounter, or take that away",
                printable(&target.left_out.join(", "))
            ),
        )?;
        limits.check(Limit::States, u64::from(last).pow(2))?;
        let meter = Meter::new(limits);
        parallel::map(last as usize, &meter, |round| {
            let (mut dealt, mut hp) = (Table::constant(0), 0);
            for (index, member) in self.party.iter().enumerate() {
                let mut build = member
                    .clone()
                    .target(target.clone())
                    .rounds(round as u32 + 1)
                    .objective(Objective::Damage);
                build.day = None;
                let model = Model::new(&build, &meter)
                    .map_err(|error| error.under(format_args!("party[{index}]")))?;
                hp = model.hp.unwrap_or_default();
                let own = Solution::new(&model, &meter)?.dealt(Tracking::UpTo(hp), &meter)?;
                dealt = dealt.plus(&own, &meter)?.capped(hp.into(), &meter)?;
            }
            Ok(dealt.at_least(hp.into()))
        })
    }
}
