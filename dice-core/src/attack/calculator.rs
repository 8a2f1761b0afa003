//! From a blow to its final damage.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blow::{Blow, Rerolls, Shown};
use super::defences::Defences;
use super::hand::{DamageList, Group};
use super::portion::{Portion, portions};
use super::summands::{Summands, Tray};
use crate::data::Numbered;
use crate::limits::Meter;
use crate::{Fraction, Result};

/// Works out blows, and remembers those it has met.
pub(crate) struct DamageCalculator<'a> {
    pub(super) damage_list: &'a DamageList,
    /// By target.
    pub(super) defences: &'a [Defences],
    pub(super) meter: &'a Meter<'a>,
    pub tray: Tray,
    /// What each [`Shown::hidden`] stands for.
    pub(super) hidden: Numbered<Summands>,
    hands: FxHashMap<Blow, Rc<Hand<'a>>>,
    known_portions: FxHashMap<PortionKey, Rc<Summands>>,
    pub(super) known_gains: FxHashMap<(PortionKey, Rerolls), Gains>,
}

/// The dice of a blow, whatever has been seen of them.
pub(super) struct Hand<'a> {
    number: usize,
    pub groups: Vec<Group<'a>>,
    defences: Defences,
    /// The places of the groups of each [`Portion`].
    pub portions: Vec<Vec<usize>>,
}

/// A hand's number, one of its portions, and what has been seen of that.
pub(super) type PortionKey = (usize, usize, Vec<Option<Shown>>);

/// How many of the lowest dice are picked up, by group.
pub(super) type Counts = Vec<usize>;

/// What each way to pick dice up adds to the mean damage of a portion.
pub(super) type Gains = Rc<[(Counts, Fraction)]>;

impl Hand<'_> {
    pub fn key(&self, blow: &Blow, portion: usize) -> PortionKey {
        let shown = self.portions[portion]
            .iter()
            .map(|&place| blow.shown(place).cloned());
        (self.number, portion, shown.collect())
    }
}

impl<'a> DamageCalculator<'a> {
    pub fn new(
        damage_list: &'a DamageList,
        defences: &'a [Defences],
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            damage_list,
            defences,
            meter,
            tray: Tray::default(),
            hidden: Numbered::default(),
            hands: FxHashMap::default(),
            known_portions: FxHashMap::default(),
            known_gains: FxHashMap::default(),
        }
    }

    pub(super) fn hand(&mut self, blow: &Blow) -> Result<Rc<Hand<'a>>> {
        let unseen = blow.with_shown(Vec::new());
        if let Some(hand) = self.hands.get(&unseen) {
            return Ok(hand.clone());
        }
        let groups = self.with_earlier(blow, self.damage_list.hand(blow, self.meter)?)?;
        let defences = self.defences[blow.target].meeting(blow);
        let hand = Rc::new(Hand {
            number: self.hands.len(),
            portions: portions(blow, &groups, &defences),
            defences,
            groups,
        });
        self.hands.insert(unseen, hand.clone());
        Ok(hand)
    }

    pub(super) fn portion<'b>(
        &self,
        blow: &'b Blow,
        hand: &'b Hand<'a>,
        portion: usize,
    ) -> Portion<'a, 'b> {
        Portion {
            blow,
            groups: hand.portions[portion]
                .iter()
                .map(|&place| &hand.groups[place])
                .collect(),
            defences: &hand.defences,
            meter: self.meter,
        }
    }

    /// The types of a blow's damage that its target is not immune to.
    pub fn types(&mut self, blow: &Blow) -> Result<Vec<&'a str>> {
        let hand = self.hand(blow)?;
        let kinds = hand.groups.iter().map(|group| group.role.kind);
        Ok(kinds
            .filter(|kind| hand.defences.share_of(kind, false) > 0.0)
            .collect())
    }

    /// The final damage, after the target's defences.
    pub fn damage(&mut self, blow: &Blow) -> Result<Summands> {
        let hand = self.hand(blow)?;
        let mut sum = Summands::default();
        for portion in 0..hand.portions.len() {
            sum.add(&*self.damage_of_portion(blow, &hand, hand.key(blow, portion))?)?;
        }
        Ok(sum)
    }

    /// What a group comes to, given what has been seen of it.
    pub(super) fn rolled(&mut self, group: &Group, shown: Option<&Shown>) -> Result<Summands> {
        let mut sum = Summands::default();
        let to_roll = shown.map_or(group.count, |shown| shown.fresh);
        self.tray.add(&mut sum, &group.die, to_roll, self.meter)?;
        if let Some(shown) = shown {
            sum.add_fixed(shown.total())?;
            if let Some(hidden) = shown.hidden {
                sum.add(&self.hidden[hidden])?;
            }
        }
        Ok(sum)
    }

    pub(super) fn damage_of_portion(
        &mut self,
        blow: &Blow,
        hand: &Hand<'a>,
        key: PortionKey,
    ) -> Result<Rc<Summands>> {
        if let Some(known) = self.known_portions.get(&key) {
            return Ok(known.clone());
        }
        self.meter.spend(5000)?;
        let portion = self.portion(blow, hand, key.1);
        let mut rolled = Vec::new();
        for (group, shown) in portion.groups.iter().zip(&key.2) {
            rolled.push(self.rolled(group, shown.as_ref())?);
        }
        let damage = Rc::new(portion.damage(&rolled, &mut self.tray)?);
        self.known_portions.insert(key, damage.clone());
        Ok(damage)
    }
}
