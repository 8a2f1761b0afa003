//! [`Roster`]: an encounter made ready to play.

use std::collections::BTreeMap;

use super::join::{Link, Member, Slot, join, members};
use super::spec::{Encounter, Focus, Initiative};
use crate::analysis::solver::RoundGraph;
use crate::distribution::Table;
use crate::error::{printable, quote};
use crate::limits::Meter;
use crate::rules::Axes;
use crate::rules::Condition;
use crate::rules::Effect;
use crate::{Error, ErrorKind, Result};

/// Plans are made by recursion, which a longer turn would take too deep.
const LONGEST_TURN: usize = 500;

/// The figures that an encounter measures have places in one list, and these come first.
pub(super) const WIN: usize = 0;
pub(super) const ANYONE_DROPS: usize = 1;
pub(super) const STALEMATE: usize = 2;
pub(super) const ROUNDS: usize = 3;

/// What is measured of each creature.
#[derive(Clone, Copy)]
pub(super) enum Own {
    Drops,
    Dealt,
    Taken,
}

pub(super) struct Creature {
    pub member: Member,
    pub hp: u32,
    pub focus: Focus,
    pub round_graph: RoundGraph,
    /// The counters that are axes of its round_graph, with their links.
    pub axes: Vec<(usize, Link)>,
    /// The place among the roster's tables of its first damage, and of each amount of aid.
    pub first_table: usize,
    pub aid_tables: BTreeMap<usize, usize>,
    /// Its slots that need concentration.
    pub held: Vec<usize>,
    /// Its slots that end when it drops.
    pub kept_up: Vec<usize>,
    /// The slots of others that leave it prone, and that keep it from acting.
    pub prone: Vec<usize>,
    pub disabling: Vec<usize>,
}

pub(super) struct Roster {
    pub creatures: Vec<Creature>,
    pub slots: Vec<Slot>,
    pub tables: Vec<Table>,
    pub initiative: Initiative,
    /// By slot, its place among the figures if it is a resource.
    pub resources: Vec<Option<usize>>,
    pub figures: usize,
    pub notes: Vec<String>,
}

fn too_large(member: &Member, what: &str) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("too large: {} {what}", quote(&member.name)),
    )
}

fn longest_path(round_graph: &RoundGraph) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for node in &round_graph.merged.nodes {
        depths.push(
            node.edges
                .iter()
                .map(|edge| depths[edge.to] + 1)
                .max()
                .unwrap_or(0),
        );
    }
    depths.into_iter().max().unwrap_or(0)
}

impl Roster {
    pub fn new(encounter: &Encounter, meter: &Meter) -> Result<Self> {
        let mut members = members(encounter, meter)?;
        let mut notes = Vec::new();
        for (_, member) in members
            .iter()
            .enumerate()
            .filter(|(own, member)| member.leader == *own)
        {
            notes.extend(
                member
                    .model
                    .notes
                    .iter()
                    .map(|note| format!("{}: {note}", printable(&member.name))),
            );
        }
        let slots = join(&mut members);
        let is_resource = |Slot { counter, on, .. }: &Slot| {
            counter.lasts() && counter.start > 0 && !counter.is_internal && on.is_none()
        };
        let mut places = ROUNDS + 1 + 3 * members.len()..;
        let resources: Vec<_> = slots
            .iter()
            .map(|slot| is_resource(slot).then(|| places.next()).flatten())
            .collect();
        let mut roster = Self {
            creatures: Vec::new(),
            slots,
            tables: Vec::new(),
            initiative: encounter.initiative,
            resources,
            figures: places.start,
            notes,
        };
        for member in members {
            let focus = if member.is_enemy {
                encounter.focus.enemies
            } else {
                encounter.focus.party
            };
            let key = member.key.clone();
            roster
                .add(member, focus, meter)
                .map_err(|error| error.under(key))?;
        }
        Ok(roster)
    }

    fn add(&mut self, member: Member, focus: Focus, meter: &Meter) -> Result<()> {
        let (own, model) = (self.creatures.len(), &member.model);
        let axes = Axes::wide(model)
            .ok_or_else(|| too_large(&member, "has too many counters to follow on so many foes"))?;
        let round_graph = RoundGraph::of_creature(model, &axes, meter)?;
        if longest_path(&round_graph) > LONGEST_TURN {
            return Err(too_large(&member, "has too many attacks in a turn"));
        }
        let first_table = self.tables.len();
        for damage in &round_graph.damages {
            self.tables.push(round_graph.tray.table(damage, meter)?);
        }
        let mut aid_tables = BTreeMap::new();
        for effect in model.rules.iter().flat_map(|rule| &rule.effects) {
            if let Effect::Aid(_, amount) = *effect {
                aid_tables.insert(amount, self.tables.len());
                self.tables
                    .push(model.damage_list.damages[amount].table(meter)?);
            }
        }
        let slots = |test: &dyn Fn(&Slot) -> bool| {
            (0..self.slots.len())
                .filter(|&slot| test(&self.slots[slot]))
                .collect()
        };
        let is_under = |slot: &Slot, test: fn(Condition) -> bool| {
            slot.on == Some(own) && slot.counter.condition.is_some_and(test)
        };
        self.creatures.push(Creature {
            hp: member.stats.foe.hp.unwrap_or(1),
            focus,
            axes: member
                .links
                .iter()
                .cloned()
                .enumerate()
                .filter(|(counter, _)| axes.has(*counter))
                .collect(),
            round_graph,
            first_table,
            aid_tables,
            held: slots(&|slot| slot.owner == own && slot.counter.concentration),
            kept_up: slots(&|Slot { owner, counter, .. }| {
                *owner == own
                    && (counter.concentration
                        || counter.condition.is_some()
                        || counter.longest_timer() > 0)
            }),
            prone: slots(&|slot| is_under(slot, |condition| condition == Condition::Prone)),
            disabling: slots(&|slot| is_under(slot, Condition::incapacitates)),
            member,
        });
        Ok(())
    }

    /// The place among the figures of something that is measured of a creature.
    pub fn figure(&self, creature: usize, what: Own) -> usize {
        ROUNDS + 1 + 3 * creature + what as usize
    }

    pub fn party_size(&self) -> usize {
        self.creatures
            .partition_point(|creature| !creature.member.is_enemy)
    }
}
