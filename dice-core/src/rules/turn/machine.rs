//! The rules of play: a machine that steps a [`State`] through a round, from one fork to the next.
//! It knows counters and rules, and no feature by name.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::axes::Axes;
use super::fork::{Bands, Fork, Judgements, Origin, Pause, chances};
use super::order;
use super::state::State;
use crate::attack::{Blow, Check, DamageCalculator, Looks, Seen, Sight, Summands};
use crate::data::Numbered;
use crate::limits::Meter;
use crate::rules::Model;
use crate::{Fraction, Result};

/// The chance of each way that a check's dice can fall, with what its bonus dice add.
pub(super) type Rolls = Rc<[(Fraction, Seen, i64)]>;

pub(crate) struct Machine<'a> {
    pub model: &'a Model,
    pub meter: &'a Meter<'a>,
    pub axes: &'a Axes,
    /// What each [`Changes::damage`] deals.
    pub damages: Numbered<Summands>,
    pub origins: Numbered<Origin>,
    pub calculator: DamageCalculator<'a>,
    /// Whether no choice and no rule depends on the target's hit points.
    pub(super) plays_for_mean: bool,
    /// If set, it is all the damage that is reported: 1, as the last target falls.
    pub(super) last_blow: Option<usize>,
    pub(super) order: order::RuleOrder,
    pub(super) known_rolls: FxHashMap<Check, Rolls>,
    pub(super) known_judgements: FxHashMap<(usize, Check), Judgements>,
    pub(super) known_looks: FxHashMap<(Blow, Sight), Rc<Looks>>,
    pub(super) known_blows: FxHashMap<(Origin, Vec<u32>), Bands>,
}

impl<'a> Machine<'a> {
    pub fn new(
        model: &'a Model,
        axes: &'a Axes,
        plays_for_mean: bool,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            model,
            meter,
            axes,
            damages: Numbered::default(),
            origins: Numbered::default(),
            calculator: DamageCalculator::new(&model.damage_list, &model.defences, meter),
            plays_for_mean,
            last_blow: None,
            order: order::RuleOrder::new(&model.rules),
            known_rolls: FxHashMap::default(),
            known_judgements: FxHashMap::default(),
            known_looks: FxHashMap::default(),
            known_blows: FxHashMap::default(),
        }
    }

    /// Makes all the targets count as one with 1 hit point, which falls with the last of them.
    pub fn count_last_blow_only(&mut self) {
        self.last_blow = Some(
            self.damages
                .insert_full(Summands {
                    fixed: 1,
                    ..Summands::default()
                })
                .0,
        );
    }

    /// The ways on from a state that has paused within a round.
    pub fn fork(&mut self, state: &State, pause: Pause) -> Result<Fork> {
        Ok(match pause {
            Pause::DrawMode => self.draw_mode(state),
            Pause::ShowRoll => self.show_roll(state)?,
            Pause::Judge(judgements) => chances(
                state,
                &judgements,
                |trail, &(ref chance, outcome, natural)| {
                    trail.state.judge(outcome, natural);
                    chance.clone()
                },
            ),
            Pause::ShowDice(sight) => self.show_dice(state, sight)?,
            Pause::PickDice => self.pick_dice(state)?,
            Pause::MatchDice(ways) => chances(state, &ways, |trail, (chance, does_match, blow)| {
                let attack = trail.state.attack_mut();
                (attack.dice_match, attack.blow) = (Some(*does_match), blow.clone());
                chance.clone()
            }),
            Pause::RollArea(rolls) => chances(state, &rolls, |trail, (chance, amounts, blow)| {
                trail.state.area_roll = Some(amounts.clone());
                trail.state.attack_mut().blow = blow.clone();
                chance.clone()
            }),
            Pause::Reach(volley) => self.ask_volley(state, volley),
            Pause::Seek => self.ask_focus(state),
            Pause::Deal(bands) => chances(state, &bands.all, |trail, band| {
                self.land(trail, &bands, band);
                band.chance.clone()
            }),
            Pause::Fire(rule) => self.try_chance(state, rule),
            Pause::Test(rule) => self.test(state, rule),
            Pause::Opportunity => self.test_opportunity(state),
            Pause::Offer => self.offer(state)?,
            Pause::Defence(rule) => self.defence(state, rule),
            Pause::RoundOver => unreachable!("the end of a round has no ways on"),
        })
    }
}
