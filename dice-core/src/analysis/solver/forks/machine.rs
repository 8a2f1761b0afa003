//! [`Machine`]: the interpreter, with all that its pauses come to against the build's own targets.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fork::{Bands, Fork, Judgements, Stop, chances};
use crate::attack::{Blow, Check, DamageCalculator, Looks, Seen, Sight, Summands};
use crate::data::Numbered;
use crate::limits::Meter;
use crate::rules::{Axes, Interpreter, Model, Origin, Pause, RuleOrder, State, Trail, Window};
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
    pub(super) rules: Interpreter<'a>,
    pub(super) known_rolls: FxHashMap<Check, Rolls>,
    pub(super) known_judgements: FxHashMap<(usize, Check), Judgements>,
    pub(super) known_looks: FxHashMap<(Blow, Sight), Rc<Looks>>,
    pub(super) known_blows: FxHashMap<(Origin, Vec<u32>), Bands>,
}

impl<'a> Machine<'a> {
    pub fn new(
        model: &'a Model,
        order: &'a RuleOrder,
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
            // Lowering has settled every fact about a stated target.
            rules: Interpreter {
                model,
                attacker: model,
                order,
                axes,
                holds: &|_| true,
            },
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

    /// Moves on for as long as there is one way to go and at most one lot of damage.
    pub fn run(&mut self, trail: &mut Trail) -> Result<Stop> {
        loop {
            let pause = self.rules.run(trail)?;
            self.meter.spend(200)?;
            if let Some(stop) = self.answer(trail, pause)? {
                return Ok(stop);
            }
        }
    }

    /// Answers a pause that has only one way on.
    fn answer(&mut self, trail: &mut Trail, pause: Pause) -> Result<Option<Stop>> {
        let state = &mut trail.state;
        Ok(Some(match pause {
            Pause::Aim => return Ok(self.aim(state, state.volley())),
            Pause::Seek => return Ok(self.seek(trail)),
            Pause::Deal => return self.deal(trail),
            Pause::Judge => {
                let judgements = self.judgements(state.d20().expect("a check is under way"))?;
                let [(_, outcome, natural)] = judgements[..] else {
                    return Ok(Some(Stop::Judge(judgements)));
                };
                state.judge(outcome, natural);
                return Ok(None);
            }
            Pause::PickDice => self
                .unseen_dice(state)?
                .map_or(Stop::PickDice, Stop::ShowDice),
            Pause::Offer if state.window() == Window::DamageSeen => {
                self.unseen_dice(state)?.map_or(Stop::Offer, Stop::ShowDice)
            }
            Pause::Offer => Stop::Offer,
            Pause::DrawMode => Stop::DrawMode,
            Pause::ShowRoll => Stop::ShowRoll,
            Pause::Fire(rule) => Stop::Fire(rule),
            Pause::Test(rule) => Stop::Test(rule),
            Pause::Opportunity => Stop::Opportunity,
            Pause::Defence(rule) => Stop::Defence(rule),
            Pause::Done => Stop::RoundOver,
            // A stated target does nothing, and nobody else is there.
            Pause::Others(_) | Pause::Cast(_) | Pause::Outward | Pause::TurnOver => {
                return Ok(None);
            }
        }))
    }

    /// The ways on from a state that has stopped within a round.
    pub fn fork(&mut self, state: &State, stop: Stop) -> Result<Fork> {
        Ok(match stop {
            Stop::DrawMode => self.draw_mode(state),
            Stop::ShowRoll => self.show_roll(state)?,
            Stop::Judge(judgements) => chances(
                state,
                &judgements,
                |trail, &(ref chance, outcome, natural)| {
                    trail.state.judge(outcome, natural);
                    chance.clone()
                },
            ),
            Stop::ShowDice(sight) => self.show_dice(state, sight)?,
            Stop::PickDice => self.pick_dice(state)?,
            Stop::MatchDice(ways) => chances(state, &ways, |trail, (chance, does_match, blow)| {
                let attack = trail.state.attack_mut();
                (attack.dice_match, attack.blow) = (Some(*does_match), blow.clone());
                chance.clone()
            }),
            Stop::RollArea(rolls) => chances(state, &rolls, |trail, (chance, amounts, blow)| {
                trail.state.area_roll = Some(amounts.clone());
                trail.state.attack_mut().blow = blow.clone();
                chance.clone()
            }),
            Stop::Reach(volley) => self.ask_volley(state, volley),
            Stop::Seek => self.ask_focus(state),
            Stop::Deal(bands) => chances(state, &bands.all, |trail, band| {
                self.land(trail, &bands, band);
                band.chance.clone()
            }),
            Stop::Fire(rule) => self.try_chance(state, rule),
            Stop::Test(rule) => self.test(state, rule),
            Stop::Opportunity => self.test_opportunity(state),
            Stop::Offer => self.offer(state)?,
            Stop::Defence(rule) => self.defence(state, rule),
            Stop::RoundOver => unreachable!("the end of a round has no ways on"),
        })
    }
}
