//! [`StatBlock`]: a monster as its reader understood it.

use std::collections::BTreeMap;

use crate::build::Year;
use crate::build::spell::KnownSpell;
use crate::error::quote;
use crate::{
    Ability, AreaShape, Attack, Bar, Condition, Counter, CreatureType, Effect, Expiry, Feature,
    Fraction, Guard, Rule, Target, Window,
};

/// A creature's numbers, which every reader finds in its own way.
pub(super) struct Header {
    pub name: Option<String>,
    pub year: Year,
    pub defences: Target,
    pub modifiers: BTreeMap<Ability, i32>,
    pub challenge: Option<Fraction>,
    pub xp: Option<u32>,
    pub has_shield: bool,
    /// The spell that its armour class already counts.
    pub worn_spell: Option<String>,
    pub left_out: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Traits,
    Actions,
    BonusActions,
    Reactions,
    Legendary,
    /// Lair actions and the like, of which none is read.
    Other,
}

/// A named paragraph.
#[derive(Clone)]
pub(super) struct Entry {
    pub section: Section,
    /// For the text that opens a section, its heading.
    pub name: String,
    pub is_opening: bool,
    /// What stands in brackets after the name.
    pub aside: String,
    pub text: String,
}

impl Entry {
    /// `title` may end in an aside.
    pub fn new(section: Section, title: &str, text: String) -> Self {
        let (name, aside) = title.split_once('(').unwrap_or((title, ""));
        let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        Self {
            section,
            name: words(&name.replace([':', ','], " ")),
            is_opening: false,
            aside: words(&aside.replace(['(', ')'], " ")),
            text,
        }
    }
}

pub(super) struct StatBlock {
    pub header: Header,
    pub legendary_actions: u32,
    pub powers: Vec<Power>,
}

/// What one entry lets the creature do.
pub(super) struct Power {
    pub name: String,
    pub section: Section,
    /// In legendary actions.
    pub price: u32,
    pub limit: Option<Limit>,
    pub is_once_a_round: bool,
    pub deed: Deed,
}

/// Uses that several powers may share.
#[derive(Clone)]
pub(super) struct Limit {
    pub name: String,
    pub uses: Uses,
    /// The one use, counted from 1, that this power can be.
    pub place: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Uses {
    /// The least face of a d6 that brings it back.
    Recharge(u32),
    Day(u32),
    Rest(u32),
}

pub(super) enum Deed {
    Strike(Box<Strike>),
    /// It does one of these.
    Routines(Vec<Routine>),
    Spells(Spells),
    Rules(Rules),
    /// It changes nothing by itself, but a routine may name it.
    Nothing,
}

/// A trait or a reaction, already in the words of a build.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(super) struct Rules {
    pub features: Vec<Feature>,
    pub counters: BTreeMap<String, Counter>,
    pub attacks: Vec<Attack>,
    pub rules: Vec<Rule>,
    pub makes_weapons_magical: bool,
    pub lingers: bool,
    pub magic_resistance: bool,
}

pub(super) struct Spells {
    pub dc: Option<i32>,
    pub to_hit: Option<i32>,
    pub ability: Option<Ability>,
    pub caster_level: Option<u32>,
    /// By level, from the first.
    pub slots: Vec<u32>,
    pub spells: Vec<ListedSpell>,
    /// How many it casts at one go.
    pub count: u32,
}

#[derive(Clone)]
pub(super) struct ListedSpell {
    pub spell: KnownSpell,
    pub level: u32,
    pub supply: Supply,
}

#[derive(Clone)]
pub(super) enum Supply {
    AtWill,
    Slots,
    /// So many a day, from the uses of this name.
    Daily(String, u32),
}

/// Parts that are all done, in any order.
#[derive(Clone, Default)]
pub(super) struct Routine {
    pub parts: Vec<Part>,
    /// A power that it must use up first.
    pub needs: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Part {
    pub count: u32,
    /// Each may be any of these.
    pub options: Vec<Choice>,
    /// So many of them may be one of these instead.
    pub swaps: Option<Swaps>,
}

#[derive(Clone)]
pub(super) struct Swaps {
    pub count: u32,
    /// How many of the part each takes the place of.
    pub price: u32,
    pub options: Vec<Choice>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    /// By its place.
    Power(usize),
    /// With the level that it is cast at.
    Spell(KnownSpell, u32),
}

/// An attack roll, a save or plain damage, and all that follows from it.
pub(super) struct Strike {
    pub roll: Roll,
    pub area: Area,
    /// Whom it can be aimed at.
    pub needs: Guard,
    pub advantage_if: Option<Guard>,
    /// When it happens, if the creature does not choose to use it.
    pub trigger: Option<Window>,
    pub harm: Harm,
    /// A save that a hit asks for, of some targets.
    pub rider: Option<(Guard, Save, Harm)>,
    /// Whoever has once been asked for its save is safe from then on.
    pub works_once: bool,
}

impl Strike {
    /// Whether it follows from something else, and so is never chosen.
    pub fn is_set_off(&self) -> bool {
        self.trigger.is_some() || matches!(self.roll, Roll::Charge(_) | Roll::SecondHit(_))
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Roll {
    Attack {
        to_hit: i32,
        is_melee: bool,
        is_ranged: bool,
        is_spell: bool,
    },
    Save(Save),
    Auto,
    /// It adds to the first hit in a fight of the attack with this name.
    Charge(String),
    /// It follows a turn's second hit on one target, by attacks with these names, or by any.
    SecondHit(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Save {
    pub ability: Ability,
    pub dc: i32,
    pub halves: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Area {
    Targets(u32),
    Shaped(AreaShape),
}

/// What a hit or a failed save does. Each guard says against whom, or when.
#[derive(Default)]
pub(super) struct Harm {
    /// In notation, part by part.
    pub damage: Vec<String>,
    /// In place of the first part.
    pub other_damage: Option<(Guard, String)>,
    pub extra_damage: Vec<(Guard, String)>,
    pub afflictions: Vec<Affliction>,
    pub effects: Vec<(Guard, Effect)>,
    /// The names of attacks that follow, with whether each takes the bonus action.
    pub follow_ups: Vec<(Guard, String, bool)>,
}

impl Harm {
    pub fn is_empty(&self) -> bool {
        self.damage.is_empty()
            && self.extra_damage.is_empty()
            && self.afflictions.is_empty()
            && self.effects.is_empty()
    }
}

/// Something that lasts on the target.
#[derive(Default)]
pub(super) struct Affliction {
    pub when: Guard,
    pub conditions: Vec<Condition>,
    pub bars: Vec<Bar>,
    pub hindrances: Vec<Hindrance>,
    pub lasting: Option<Lasting>,
    /// The save that ends it, at the end of each of the target's turns.
    pub repeats: Option<Save>,
    pub escape: Option<i32>,
    pub ends_on_damage: bool,
    pub repeats_on_damage: bool,
    pub can_wake: bool,
    /// It ends when the creature is incapacitated or dies.
    pub is_sustained: bool,
    /// A blow of so much from the target ends it, unless the creature makes a Con save of this DC.
    pub spat_out: Option<(u32, i32)>,
    /// Damage on each of the target's turns.
    pub ongoing: Vec<String>,
    /// What it becomes if the save is failed again.
    pub worse: Option<Box<Affliction>>,
}

#[derive(Clone, Copy)]
pub(super) enum Lasting {
    Rounds(u32),
    Until(Expiry),
    Fight,
}

#[derive(Clone, PartialEq)]
pub(super) enum Hindrance {
    /// To its attack rolls, or only to the next.
    Disadvantage {
        is_once: bool,
    },
    /// The next attack on it has advantage.
    Opening,
    /// The creature's own attacks on it have advantage.
    Held,
    OffAttacks(String),
    OffDamage(String),
    OffAc(String),
    SaveDisadvantage(Ability),
}

/// The type that another tool's file names. One that is not known is noted.
pub(super) fn creature_type(name: &str, left_out: &mut Vec<String>) -> CreatureType {
    name.parse().unwrap_or_else(|_| {
        if !name.is_empty() {
            left_out.push(format!("its type {}", quote(name)));
        }
        CreatureType::default()
    })
}
