//! [`Encounter`], as it is written.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use crate::Build;
use crate::data::{Shape, Source, Version, is_default, named};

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
    /// Whom a side of an [`Encounter`] attacks, among the foes in reach.
    pub enum Focus {
        /// The first that stands.
        Listed = "listed",
        /// The one with the fewest hit points left.
        Weakest = "weakest",
        /// One that is drawn for each turn, and again when it falls.
        Random = "random",
        /// The one that the attack does most good against.
        Best = "best",
    }
}

names! {
    /// One of the two sides of an [`Encounter`], which has an example.
    pub enum Side {
        /// The characters.
        Party = "party",
        /// Those that they fight.
        Enemies = "enemies",
    }
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Party, Self::Enemies];

    pub(super) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

names! {
    /// How far apart the creatures of an [`Encounter`] stand, which limits what an area catches.
    #[derive(Default)]
    pub enum Spread {
        /// An area can catch all of a side.
        Close = "close",
        /// Three quarters of it, rounded up.
        #[default]
        Normal = "normal",
        /// Half of it, rounded up.
        Wide = "wide",
    }
}

impl Spread {
    pub(super) fn of(self, standing: usize) -> usize {
        (standing * (4 - self as usize)).div_ceil(4)
    }
}

/// One entry of a side: a build, or the name of a ready one such as `"wizard 5"` or `"6 goblins"`.
///
/// ```
/// use dice_core::fight::Encounter;
///
/// let fight = Encounter::new(["fighter 5", "cleric 5"], ["2 ogres"]);
/// assert_eq!(fight.simulate(100, 1)?.figures().creatures[3].name, "Ogre 2");
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct Creature(pub(super) Entry);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(super) enum Entry {
    Named(String),
    Built(Box<Build>),
}

impl From<Build> for Creature {
    fn from(build: Build) -> Self {
        Self(Entry::Built(build.into()))
    }
}

impl From<&str> for Creature {
    fn from(name: &str) -> Self {
        Self(Entry::Named(name.into()))
    }
}

impl<'de> Deserialize<'de> for Creature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(
            match Shape::read(deserializer, "a creature's name, or a build")? {
                Shape::Text(name) => Entry::Named(name),
                Shape::Full(build) => Entry::Built(build),
            },
        ))
    }
}

/// A way to find the order of the turns, or that order by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(super) enum TurnOrder {
    By(Initiative),
    Named(Vec<String>),
}

impl Default for TurnOrder {
    fn default() -> Self {
        Self::By(Initiative::Rolled)
    }
}

impl<'de> Deserialize<'de> for TurnOrder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Shape::read(deserializer, "a word, or a list of names")? {
            Shape::Text(word) => named(&word).map(Self::By),
            Shape::Full(names) => Ok(Self::Named(names)),
        }
    }
}

/// For each side, the word for a [`Focus`] or the name of a foe.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Focuses {
    pub party: String,
    pub enemies: String,
}

impl Default for Focuses {
    fn default() -> Self {
        Self {
            party: Focus::Best.to_string(),
            enemies: Focus::Random.to_string(),
        }
    }
}

impl Focuses {
    pub fn of(&self, side: Side) -> &str {
        [&self.party, &self.enemies][side as usize]
    }
}

fn focuses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Focuses, D::Error> {
    let standard = |text: String| {
        text.parse::<Focus>()
            .map_or(text, |focus| focus.to_string())
    };
    let (party, enemies) = match Shape::read(
        deserializer,
        "a focus, or one for `party` and one for `enemies`",
    )? {
        Shape::Text(both) => (both.clone(), both),
        Shape::Full(Focuses { party, enemies }) => (party, enemies),
    };
    Ok(Focuses {
        party: standard(party),
        enemies: standard(enemies),
    })
}

/// A side may be written as its one creature, or as names with commas between them.
pub(super) fn side<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Creature>, D::Error> {
    Ok(match Shape::read(deserializer, "a list of creatures")? {
        Shape::Text(block) if block.contains('\n') => vec![Creature::from(&*block)],
        Shape::Text(names) => crate::data::split_list(&names)
            .map(Creature::from)
            .collect(),
        Shape::Full(creatures) => creatures,
    })
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Wave(#[serde(deserialize_with = "side")] pub Vec<Creature>);

/// A party against enemies. Each is a build with `defences`, or the name of a ready one.
///
/// ```
/// use dice_core::fight::{Encounter, Focus, Initiative, Side};
/// use dice_core::{Attack, Build, Target};
///
/// let creature = |ac, hp, attack| Build::new(Target::new()).defences(Target::new().ac(ac).hp(hp)).attack(attack);
/// let fighter = creature(18, 44, Attack::new(7, "1d8+6").count(2));
/// let ogre = creature(11, 68, Attack::new(6, "2d8+4"));
/// let duel = Encounter::new([fighter], [ogre]).initiative(Initiative::PartyFirst);
/// let duel = duel.focus(Focus::Weakest, Focus::Listed);
///
/// let odds = duel.solve()?;
/// assert_eq!(format!("{:.4}", odds.win()), "0.9306");
/// assert_eq!(odds.figures().creatures[1].dies, odds.win());
///
/// let ambush = duel.initiative(Initiative::Rolled).surprised(Side::Party).simulate(2000, "friday")?;
/// assert!(ambush.win() < odds.win());
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    #[serde(default)]
    pub(super) version: Version,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) initiative: TurnOrder,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) surprised: Option<Side>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) spread: Spread,
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub(super) death_saves: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) rounds: Option<u32>,
    #[serde(default, deserialize_with = "side", skip_serializing_if = "is_default")]
    pub(super) party: Vec<Creature>,
    #[serde(deserialize_with = "side")]
    pub(super) enemies: Vec<Creature>,
    #[serde(
        default,
        deserialize_with = "focuses",
        skip_serializing_if = "is_default"
    )]
    pub(super) focus: Focuses,
    /// By the round that they come in.
    #[serde(default, with = "by_round", skip_serializing_if = "is_default")]
    pub(super) waves: BTreeMap<u32, Wave>,
    #[serde(skip)]
    pub(super) source: Source,
}

fn yes() -> bool {
    true
}

/// TOML and JSON have only text for keys.
mod by_round {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{BTreeMap, Wave};

    pub fn serialize<S: Serializer>(
        waves: &BTreeMap<u32, Wave>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(waves.iter().map(|(round, wave)| (round.to_string(), wave)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<BTreeMap<u32, Wave>, D::Error> {
        let numbered = |(round, wave): (String, Wave)| match round.trim().parse() {
            Ok(round) => Ok((round, wave)),
            Err(_) => Err(D::Error::custom(format!(
                "{} is not the number of a round",
                crate::error::quote(&round)
            ))),
        };
        BTreeMap::deserialize(deserializer)?
            .into_iter()
            .map(numbered)
            .collect()
    }
}

pub(super) fn creatures(all: impl IntoIterator<Item: Into<Creature>>) -> Vec<Creature> {
    all.into_iter().map(Into::into).collect()
}

impl Encounter {
    /// With rolled initiative and death saves. The party picks its targets well, and the enemies at random.
    pub fn new(
        party: impl IntoIterator<Item: Into<Creature>>,
        enemies: impl IntoIterator<Item: Into<Creature>>,
    ) -> Self {
        Self {
            version: Version,
            name: None,
            initiative: TurnOrder::default(),
            surprised: None,
            spread: Spread::Normal,
            death_saves: true,
            rounds: None,
            party: creatures(party),
            enemies: creatures(enemies),
            focus: Focuses::default(),
            waves: BTreeMap::new(),
            source: Source::default(),
        }
    }

    setters! {
        /// Sets the name for reports.
        name(name: &str) => |encounter| encounter.name = Some(name.into());
        /// Sets who goes first.
        initiative(initiative: Initiative) => |encounter| encounter.initiative = TurnOrder::By(initiative);
        /// Gives the order of the turns by name, for a fight that is under way.
        turn_order(names: &[&str]) => |encounter| encounter.initiative = TurnOrder::Named(names.iter().map(|&name| name.into()).collect());
        /// Makes a side roll initiative with disadvantage.
        surprised(side: Side) => |encounter| encounter.surprised = Some(side);
        /// Sets whom the party attacks, and whom the enemies do: a [`Focus`], or a foe's name.
        focus(party: impl ToString, enemies: impl ToString) => |encounter| encounter.focus = Focuses { party: party.to_string(), enemies: enemies.to_string() };
        /// Sets how far apart the creatures stand.
        spread(spread: Spread) => |encounter| encounter.spread = spread;
        /// With `false`, the fallen of the party simply wait to be healed.
        death_saves(are_made: bool) => |encounter| encounter.death_saves = are_made;
        /// Brings in more enemies as a later round starts.
        wave(round: u32, enemies: impl IntoIterator<Item: Into<Creature>>) => |encounter| encounter.waves.entry(round).or_insert(Wave(Vec::new())).0.extend(creatures(enemies));
        /// Stops the fight after so many rounds. If it is undecided by then, that is a stalemate.
        rounds(rounds: u32) => |encounter| encounter.rounds = Some(rounds);
    }
}
