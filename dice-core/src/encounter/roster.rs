//! [`Roster`]: an encounter, checked and ready to be played any number of times.

use rustc_hash::FxHashMap;

use super::keys::{Creature, Encounter, Entry, Focus, Initiative, Side, Spread, TurnOrder};
use super::kind::Kind;
use super::layout::Layout;
use crate::attack::Defences;
use crate::build::SharedLists;
use crate::data::{Numbered, fold, require};
use crate::error::{printable, quote};
use crate::limits::Meter;
use crate::rules::{AppliesTo, Outward, Window};
use crate::{Build, Error, ErrorKind, Result};

/// A creature's place in the roster: the party first, and then the enemies, in listed order.
pub(super) type Id = usize;

pub(super) const MOST_ON_A_SIDE: usize = 200;

pub(super) struct Member {
    pub name: String,
    pub kind: usize,
    pub side: Side,
    /// The round that it comes in.
    pub arrives: u32,
    /// Whose initiative it shares; its own place, if nobody's.
    pub leader: Id,
}

/// Whom a side goes for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    By(Focus),
    /// This one while it stands and is in reach, and else the first who is.
    At(Id),
}

pub(super) struct Roster {
    pub name: Option<String>,
    pub kinds: Vec<Kind>,
    /// By kind.
    pub builds: Vec<Build>,
    pub members: Vec<Member>,
    pub lists: SharedLists,
    /// By kind.
    pub defences: Vec<Defences>,
    /// The order of the turns, unless it is rolled.
    pub order: Option<Vec<Id>>,
    pub surprised: Option<Side>,
    pub aims: [Aim; 2],
    pub spread: Spread,
    pub death_saves: bool,
    pub last_round: Option<u32>,
    /// The round of the last wave.
    pub last_arrival: u32,
    /// By side, those who can act on what others do.
    pub watchers: [Watchers; 2],
    /// The amounts of damage that some rule asks about, ascending; `None` if one needs the amount itself.
    pub thresholds: Option<Vec<u32>>,
    pub layout: Layout,
    pub notes: Vec<String>,
    /// For each kind that lacks something of its source: its name, and what it lacks.
    pub missing: Vec<String>,
}

#[derive(Default)]
pub(super) struct Watchers {
    pub of_own_attacks: Vec<Id>,
    pub of_attacks_on_side: Vec<Id>,
    pub of_spells: Vec<Id>,
    pub of_turn_starts: Vec<Id>,
    pub of_turn_ends: Vec<Id>,
}

/// The creatures, as they are gathered.
#[derive(Default)]
struct Muster {
    kinds: Vec<Kind>,
    builds: Vec<Build>,
    known: FxHashMap<(Side, Build), (usize, u32)>,
    members: Vec<Member>,
    lists: SharedLists,
    unique_rules: Numbered<String>,
    notes: Vec<String>,
    missing: Vec<String>,
}

impl Muster {
    /// Gives its kind.
    fn add(
        &mut self,
        creature: &Creature,
        side: Side,
        arrives: u32,
        unnamed: String,
        meter: &Meter,
    ) -> Result<usize> {
        let mut build = creature.build()?.plain(true)?.into_owned();
        if let Entry::Named(_) = creature.0 {
            // Whoever names a preset did not write these, and needs no note on them.
            (build.day, build.concentration_drop) = (None, None);
        }
        let key = (side, build);
        let is_new = !self.known.contains_key(&key);
        if is_new {
            key.1.require_its_attacks()?;
            let bit = |name: &str| {
                1u64.checked_shl(self.unique_rules.insert_full(fold(name)).0 as u32)
                    .unwrap_or(0)
            };
            let (kind, count) = Kind::new(&key.1, side, &mut self.lists, bit, meter)?;
            self.known.insert(key.clone(), (self.kinds.len(), count));
            self.kinds.push(kind);
            self.builds.push(key.1.clone());
        }
        let (kind, count) = self.known[&key];
        let name = self.kinds[kind].stats.foe.name.clone().unwrap_or(unnamed);
        if is_new {
            self.notes.extend(
                self.kinds[kind]
                    .model
                    .notes
                    .iter()
                    .map(|note| format!("{}: {note}", printable(&name))),
            );
            let lacks = &key.1.left_out;
            self.missing.extend(
                (!lacks.is_empty())
                    .then(|| printable(&format!("{name}: {}", lacks.join("; "))).to_string()),
            );
        }
        let so_far = self
            .members
            .iter()
            .filter(|member| member.side == side)
            .count();
        if count as usize > MOST_ON_A_SIDE - so_far {
            let message = format!("too large: a side can have at most {MOST_ON_A_SIDE} creatures");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let is_like = |member: &Member| {
            side == Side::Enemies && (member.kind, member.arrives) == (kind, arrives)
        };
        for _ in 0..count {
            let leader = self
                .members
                .iter()
                .position(is_like)
                .unwrap_or(self.members.len());
            self.members.push(Member {
                name: name.clone(),
                kind,
                side,
                arrives,
                leader,
            });
        }
        Ok(kind)
    }

    /// Numbers those who share a name.
    fn make_names_unique(&mut self) {
        let mut counts = FxHashMap::<String, usize>::default();
        self.members
            .iter()
            .for_each(|member| *counts.entry(member.name.clone()).or_default() += 1);
        let mut last_numbers = FxHashMap::<String, usize>::default();
        for member in &mut self.members {
            if counts[&member.name] > 1 {
                let last = last_numbers.entry(member.name.clone()).or_default();
                let mut names =
                    (*last + 1..).map(|number| (number, format!("{} {number}", member.name)));
                (*last, member.name) = names
                    .find(|(_, name)| !counts.contains_key(name))
                    .expect("there is no last number");
                counts.insert(member.name.clone(), 1);
            }
        }
    }

    /// Those that a name stands for: one creature, or all that were numbered after it.
    fn called(&self, name: &str) -> Vec<Id> {
        let ids = || 0..self.members.len();
        let is_it = |own: &str| fold(own) == fold(name);
        let own = Vec::from_iter(ids().filter(|&id| is_it(&self.members[id].name)));
        let is_one_of = |&id: &Id| {
            self.members[id]
                .name
                .rsplit_once(' ')
                .is_some_and(|(stem, number)| is_it(stem) && number.parse::<u32>().is_ok())
        };
        if own.is_empty() {
            ids().filter(is_one_of).collect()
        } else {
            own
        }
    }

    fn unknown(&self, what: &str, name: &str, more: &[&str]) -> Error {
        Error::unknown(
            what,
            name,
            more.iter()
                .copied()
                .chain(self.members.iter().map(|member| &*member.name)),
        )
    }

    fn order(&self, written: &TurnOrder) -> Result<Option<Vec<Id>>> {
        let mut order = Vec::from_iter(0..self.members.len());
        match written {
            TurnOrder::By(Initiative::Rolled) => return Ok(None),
            TurnOrder::By(Initiative::PartyFirst) => {}
            TurnOrder::By(Initiative::EnemiesFirst) => {
                order.sort_by_key(|&id| self.members[id].side == Side::Party)
            }
            TurnOrder::Named(names) => {
                let mut named = Vec::new();
                for name in names {
                    let ids = self.called(name);
                    if ids.is_empty() {
                        return Err(self.unknown("creature", name, &[]));
                    }
                    if ids.iter().any(|id| named.contains(id)) {
                        return Err(Error::data(format!(
                            "{} is in the order twice",
                            quote(name)
                        )));
                    }
                    named.extend(ids);
                }
                // A wave may be left out, and then goes last.
                order.retain(|id| !named.contains(id));
                if let Some(&absent) = order.iter().find(|&&id| self.members[id].arrives == 1) {
                    return Err(Error::data(format!(
                        "{} has no place in this order",
                        quote(&self.members[absent].name)
                    )));
                }
                order.splice(..0, named);
            }
        }
        Ok(Some(order))
    }

    fn aim(&self, encounter: &Encounter, side: Side) -> Result<Aim> {
        let written = encounter.focus.of(side);
        if let Ok(focus) = written.parse() {
            return Ok(Aim::By(focus));
        }
        let ids = self.called(written);
        match ids.iter().find(|&&id| self.members[id].side != side) {
            Some(&foe) => Ok(Aim::At(foe)),
            None if ids.is_empty() => {
                Err(self.unknown("focus", written, &["best", "listed", "weakest", "random"]))
            }
            // One name for both sides means the side that it is a foe of.
            None if written == encounter.focus.of(side.other()) => {
                Ok(Aim::By([Focus::Best, Focus::Random][side as usize]))
            }
            None => Err(Error::data(format!(
                "{} is on this side, and no foe of it",
                quote(written)
            ))),
        }
    }

    fn watchers(&self, side: Side) -> Watchers {
        let those = |watches: &dyn Fn(&Kind) -> bool| {
            let ids = 0..self.members.len();
            ids.filter(|&id| {
                self.members[id].side == side && watches(&self.kinds[self.members[id].kind])
            })
            .collect()
        };
        let in_role = |role: AppliesTo| those(&|kind| !kind.windows[role as usize].is_empty());
        let in_window = |window| those(&|kind| kind.has_rules(AppliesTo::OwnAttacks, window));
        Watchers {
            of_own_attacks: in_role(AppliesTo::AttacksOfSide),
            of_attacks_on_side: in_role(AppliesTo::AttacksOnSide),
            of_spells: in_window(Window::SpellCast),
            of_turn_starts: in_window(Window::FoeTurnStart),
            of_turn_ends: in_window(Window::AfterFoeTurn),
        }
    }

    fn thresholds(&self) -> Option<Vec<u32>> {
        let rules = || self.kinds.iter().flat_map(|kind| &kind.model.rules);
        let needs_amount = |deed| matches!(deed, Outward::Drain(_) | Outward::Leech(_));
        let asked =
            std::collections::BTreeSet::from_iter(rules().map(|rule| rule.guard.damage_at_least));
        (!rules().any(|rule| rule.outward().any(needs_amount))).then(|| asked.into_iter().collect())
    }
}

impl Roster {
    pub fn new(encounter: &Encounter, meter: &Meter) -> Result<Self> {
        Self::gathered(encounter, meter).map_err(|error| encounter.source.place(error))
    }

    fn gathered(encounter: &Encounter, meter: &Meter) -> Result<Self> {
        require(
            encounter.rounds != Some(0),
            "rounds",
            "there must be at least 1 round",
        )?;
        require(
            !encounter.waves.contains_key(&0),
            "waves.0",
            "rounds are counted from 1",
        )?;
        let (mut muster, mut without_ac) = (Muster::default(), Vec::new());
        let sides = [
            ("party".into(), Side::Party, 1, &encounter.party),
            ("enemies".into(), Side::Enemies, 1, &encounter.enemies),
        ];
        let waves = encounter
            .waves
            .iter()
            .map(|(&round, wave)| (format!("waves.{round}"), Side::Enemies, round, &wave.0));
        for (list, side, round, creatures) in sides.into_iter().chain(waves) {
            let before = muster.members.len();
            for (place, creature) in creatures.iter().enumerate() {
                let number = 1 + muster
                    .members
                    .iter()
                    .filter(|member| member.side == side)
                    .count();
                let unnamed = format!("{} {number}", ["hero", "enemy"][side as usize]);
                let added = muster.add(creature, side, round, unnamed, meter);
                let kind = added.map_err(|error| error.at_key(format_args!("{list}[{place}]")))?;
                without_ac.extend(
                    muster.kinds[kind]
                        .stats
                        .foe
                        .ac
                        .is_none()
                        .then(|| (side, format!("{list}[{place}].defences.ac"))),
                );
            }
            require(
                muster.members.len() > before,
                &list,
                "a side needs at least one creature",
            )?;
            if encounter.rounds.is_some_and(|last| round > last) {
                muster.notes.push(format!(
                    "{list}: the fight is stopped before this wave comes"
                ));
            }
        }
        for (side, key) in without_ac {
            let is_rolled_against = muster
                .kinds
                .iter()
                .any(|kind| kind.side != side && kind.makes_attack_rolls());
            require(!is_rolled_against, key, "a creature needs an AC")?;
        }
        muster.make_names_unique();

        let order = muster
            .order(&encounter.initiative)
            .map_err(|error| error.at_key("initiative"))?;
        if order.is_some() && encounter.surprised.is_some() {
            muster
                .notes
                .push("surprised: initiative is not rolled, so this changes nothing".into());
        }
        let aim = |side| {
            muster
                .aim(encounter, side)
                .map_err(|error| error.at_key(format_args!("focus.{side}")))
        };
        Ok(Self {
            order,
            surprised: encounter.surprised,
            aims: [aim(Side::Party)?, aim(Side::Enemies)?],
            spread: encounter.spread,
            death_saves: encounter.death_saves,
            last_round: encounter.rounds,
            last_arrival: muster
                .members
                .iter()
                .map(|member| member.arrives)
                .max()
                .unwrap_or(1),
            watchers: Side::BOTH.map(|side| muster.watchers(side)),
            thresholds: muster.thresholds(),
            layout: Layout::new(
                muster
                    .members
                    .iter()
                    .map(|member| muster.kinds[member.kind].resources.len()),
            ),
            defences: muster
                .kinds
                .iter()
                .map(|kind| kind.stats.defences.clone())
                .collect(),
            name: encounter.name.clone(),
            kinds: muster.kinds,
            builds: muster.builds,
            members: muster.members,
            lists: muster.lists,
            notes: muster.notes,
            missing: muster.missing,
        })
    }

    pub fn starting_hp(&self) -> Vec<u32> {
        (0..self.members.len())
            .map(|id| self.kind(id).stats.foe.hp.unwrap_or(0))
            .collect()
    }

    pub fn kind(&self, id: Id) -> &Kind {
        &self.kinds[self.members[id].kind]
    }

    pub fn side(&self, id: Id) -> Side {
        self.members[id].side
    }

    /// The places of a side's creatures.
    pub fn of_side(&self, side: Side) -> std::ops::Range<Id> {
        let party = self
            .members
            .partition_point(|member| member.side == Side::Party);
        [0..party, party..self.members.len()][side as usize].clone()
    }
}
