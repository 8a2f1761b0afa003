//! [`Steps`]: every way that one step of a fight can go.
//!
//! A step is played again and again under a script, which counts through the answers to its dice
//! like an odometer. Most steps look at few creatures' hit points, and so serve many positions.

use std::rc::Rc;

use dashu_int::{IBig, UBig};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::data::Numbered;
use crate::encounter::fight::Fight;
use crate::encounter::keys::Side;
use crate::encounter::luck::{Asked, Luck, Script};
use crate::encounter::position::{Beat, Position};
use crate::encounter::roster::{Id, Roster};
use crate::encounter::tactics::Playbook;
use crate::fraction::lcm;
use crate::limits::{Limit, Meter};
use crate::{Error, ErrorKind, Fraction, Result};

const WORK_OF_A_PLAY: u64 = 3000;

/// Everyone's hit points, side by side.
pub(super) type PackedHp = u128;

/// A place in the contexts, with the hit points.
pub(super) type Moment = (u32, PackedHp);

/// Where each creature's hit points lie among the packed ones, and where the last one's end.
#[derive(Clone)]
pub(super) struct Packing(Vec<u32>);

impl Packing {
    fn new(roster: &Roster) -> Result<Self> {
        let mut offsets = vec![0];
        for id in 0..roster.members.len() {
            offsets.push(offsets[id] + roster.kind(id).most_hp.ilog2() + 1);
        }
        match offsets[roster.members.len()] < PackedHp::BITS && roster.members.len() <= 64 {
            true => Ok(Self(offsets)),
            false => Err(Error::new(
                ErrorKind::Limit,
                "too large: there are too many creatures to solve this exactly",
            )),
        }
    }

    fn pack(&self, values: &[u32]) -> PackedHp {
        values
            .iter()
            .zip(&self.0)
            .map(|(&hp, offset)| PackedHp::from(hp) << offset)
            .sum()
    }

    fn bits_of(&self, id: Id) -> PackedHp {
        (1 << self.0[id + 1]) - (1 << self.0[id])
    }

    pub fn unpack(&self, packed: PackedHp) -> Vec<u32> {
        (0..self.0.len() - 1)
            .map(|id| ((packed & self.bits_of(id)) >> self.0[id]) as u32)
            .collect()
    }

    /// The bits of the creatures in a set.
    fn mask(&self, creatures: u64) -> PackedHp {
        (0..self.0.len() - 1)
            .filter(|id| creatures >> id & 1 == 1)
            .map(|id| self.bits_of(id))
            .sum()
    }
}

/// A position, and how far into its step the hero has to choose.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Context {
    position: u32,
    answers: Vec<usize>,
    /// How many options there are after those answers; 0 unless it is the hero's to choose.
    options: usize,
}

/// What many steps have in common.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Fan {
    /// Of each way on. There is none once the fight is over.
    pub weights: Vec<UBig>,
    pub total: UBig,
    /// What the step adds to the figures on average, times `total`.
    pub adds: Vec<(usize, IBig)>,
    /// Whether the hero picks the way.
    pub is_choice: bool,
}

pub(super) struct Step {
    pub fan: u32,
    /// The hit points that it looks at. The others stay as they were.
    mask: PackedHp,
    ways: Vec<Moment>,
}

impl Step {
    pub fn ways_from(&self, (_, hp): Moment) -> impl Iterator<Item = Moment> {
        self.ways
            .iter()
            .map(move |&(context, changed)| (context, hp & !self.mask | changed & self.mask))
    }
}

pub(super) struct Steps<'a> {
    fight: Fight<'a>,
    meter: &'a Meter<'a>,
    pub packing: Packing,
    pub fans: Numbered<Fan>,
    positions: Numbered<Position>,
    contexts: Numbered<Context>,
    /// By context, the masks that its steps have had.
    masks: Vec<Vec<PackedHp>>,
    /// By the context, the mask and the hit points under it.
    known: FxHashMap<(u32, PackedHp, PackedHp), Rc<Step>>,
    ways: u64,
}

impl<'a> Steps<'a> {
    pub fn new(roster: &'a Roster, playbook: &'a Playbook, meter: &'a Meter<'a>) -> Result<Self> {
        let mut fight = Fight::new(roster, playbook, Luck::Scripted(Script::default()), meter);
        fight.hero = (roster.of_side(Side::Party).len() == 1).then_some(0);
        Ok(Self {
            fight,
            meter,
            packing: Packing::new(roster)?,
            fans: Numbered::default(),
            positions: Numbered::default(),
            contexts: Numbered::default(),
            masks: Vec::new(),
            known: FxHashMap::default(),
            ways: 0,
        })
    }

    /// The start of the fight, with the turns in this order.
    pub fn start(&mut self, order: Vec<Id>) -> Moment {
        let roster = self.fight.roster;
        let position = self
            .positions
            .insert_full(Position {
                order,
                ..Position::new(roster)
            })
            .0 as u32;
        (
            self.context(position, Vec::new(), 0),
            self.packing.pack(&roster.starting_hp()),
        )
    }

    pub fn bytes(&self) -> u64 {
        let creatures = self.fight.roster.members.len() as u64;
        (600 + 300 * creatures) * self.positions.len() as u64
            + 150 * self.known.len() as u64
            + 32 * self.ways
    }

    fn context(&mut self, position: u32, answers: Vec<usize>, options: usize) -> u32 {
        let (place, is_new) = self.contexts.insert_full(Context {
            position,
            answers,
            options,
        });
        self.masks.extend(is_new.then(Vec::new));
        place as u32
    }

    pub fn from(&mut self, (context, hp): Moment) -> Result<Rc<Step>> {
        let known = self.masks[context as usize]
            .iter()
            .find_map(|&mask| self.known.get(&(context, mask, hp & mask)));
        if let Some(step) = known {
            return Ok(step.clone());
        }
        let own = self.contexts[context as usize].clone();
        let (fan, mask, ways) = if own.options > 0 {
            self.choose(&own)
        } else {
            self.try_all(&own, hp)?
        };
        self.ways += ways.len() as u64;
        let step = Rc::new(Step {
            fan: self.fans.insert_full(fan).0 as u32,
            mask,
            ways,
        });
        if !self.masks[context as usize].contains(&mask) {
            self.masks[context as usize].push(mask);
        }
        self.known.insert((context, mask, hp & mask), step.clone());
        Ok(step)
    }

    fn choose(&mut self, context: &Context) -> (Fan, PackedHp, Vec<Moment>) {
        let after = |option| {
            (
                self.context(
                    context.position,
                    [&context.answers[..], &[option]].concat(),
                    0,
                ),
                0,
            )
        };
        let ways = (0..context.options).map(after).collect();
        (
            Fan {
                weights: vec![UBig::ONE; context.options],
                total: UBig::ONE,
                adds: Vec::new(),
                is_choice: true,
            },
            0,
            ways,
        )
    }

    fn try_all(&mut self, context: &Context, hp: PackedHp) -> Result<(Fan, PackedHp, Vec<Moment>)> {
        let (values, given) = (self.packing.unpack(hp), context.answers.len());
        let mut asked = Vec::from_iter(context.answers.iter().map(|&answer| Asked {
            chances: None,
            count: answer + 1,
            answer,
        }));
        let mut ways = IndexMap::<Option<Moment>, Fraction, FxBuildHasher>::default();
        let (mut adds, mut touched) = (vec![Fraction::ZERO; self.fight.counts.len()], 0);
        for plays in 1.. {
            self.meter.limits().check(Limit::States, plays)?;
            asked = self.play(context.position, &values, asked)?;
            touched |= self.fight.field.hp.take_touched();
            let choice = (given..asked.len()).find(|&place| asked[place].chances.is_none());
            let options = choice.map(|place| asked[place].count);
            asked.truncate(choice.unwrap_or(asked.len()));
            let chances = asked[given..]
                .iter()
                .filter_map(|own| Some(&own.chances.as_ref()?[own.answer]));
            let chance = chances.fold(Fraction::ONE, |all, own| all * own);
            let next = match options {
                Some(options) => Some((
                    self.context(
                        context.position,
                        asked.iter().map(|own| own.answer).collect(),
                        options,
                    ),
                    hp,
                )),
                None => {
                    for (sum, &count) in adds
                        .iter_mut()
                        .zip(&self.fight.counts)
                        .filter(|(_, count)| **count != 0)
                    {
                        sum.increase(&(&chance * Fraction::from(count)));
                    }
                    self.moment_reached()
                }
            };
            ways.entry(next).or_default().increase(&chance);
            while asked.len() > given
                && asked
                    .last()
                    .is_some_and(|last| last.answer + 1 == last.count)
            {
                asked.pop();
            }
            match asked[given..].last_mut() {
                Some(last) => last.answer += 1,
                None => break,
            }
        }
        let total = ways
            .values()
            .chain(&adds)
            .fold(UBig::ONE, |all, own| lcm(&all, own.denominator()));
        let whole = |sum: &Fraction| sum.numerator() * (&total / sum.denominator());
        let adds = adds
            .iter()
            .map(whole)
            .enumerate()
            .filter(|(_, sum)| !sum.is_zero())
            .collect();
        let (ways, weights) = ways
            .into_iter()
            .filter_map(|(next, chance)| Some((next?, chance.times(&total))))
            .unzip();
        Ok((
            Fan {
                weights,
                total,
                adds,
                is_choice: false,
            },
            self.packing.mask(touched),
            ways,
        ))
    }

    /// Plays one step with these answers, and gives all that it asked.
    fn play(&mut self, position: u32, hp: &[u32], asked: Vec<Asked>) -> Result<Vec<Asked>> {
        self.meter.spend(WORK_OF_A_PLAY)?;
        self.fight.load(&self.positions[position as usize], hp);
        self.fight.luck = Luck::Scripted(Script { asked, next: 0 });
        self.fight.advance()?;
        Ok(self.fight.luck.take_asked())
    }

    /// `None` if the fight is over.
    fn moment_reached(&mut self) -> Option<Moment> {
        let field = &self.fight.field;
        if field.position.beat == Beat::Over {
            return None;
        }
        let hp = self.packing.pack(field.hp.peek());
        let known = self.positions.get_index_of(&field.position);
        let position =
            known.unwrap_or_else(|| self.positions.insert_full(field.position.clone()).0);
        Some((self.context(position as u32, Vec::new(), 0), hp))
    }
}
