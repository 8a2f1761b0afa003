//! The effects that the interpreter leaves to the encounter.

use super::state::Fight;
use crate::encounter::field::Errand;
use crate::encounter::position::{Act, Life, Occasion};
use crate::encounter::tactics::Tactician;
use crate::rules::{Count, Outward};
use crate::{Ability, Mode, Result};

impl Fight<'_> {
    pub(super) fn carry_out(&mut self, act: &mut Act, deed: Outward) -> Result<()> {
        let actor = act.actor;
        let dealt = act
            .trail
            .state
            .attack
            .as_ref()
            .map_or(0, |attack| attack.dealt_at_least);
        let share = |percent: u32| (u64::from(dealt) * u64::from(percent) / 100) as u32;
        // What a mark gives goes to the ally who bears it.
        let own = act.target.filter(|&target| {
            act.occasion == Occasion::Bearing && self.roster.side(target) == self.roster.side(actor)
        });
        let patient = own.unwrap_or(actor);
        match deed {
            Outward::Heal(amount) => {
                let amount = self.dice.amount(amount, &mut self.luck)?;
                self.heal(patient, amount);
                // Whoever comes round as its own turn starts gets up too.
                if patient == actor && !act.trail.state.is_off_turn() {
                    self.stand_up(actor);
                }
            }
            Outward::Cure(conditions) => {
                if let Some((_, Errand { bearer, mark })) =
                    Tactician::new(&self.field, actor).worst_ailment(actor, conditions)
                {
                    self.end_marks(bearer, |own, _| *own == mark);
                }
            }
            Outward::Stabilise => {
                if let Some(target) = act
                    .target
                    .filter(|&target| matches!(self.field.fighter(target).life, Life::Dying { .. }))
                {
                    self.stop_dying(target, Life::Stable);
                }
            }
            Outward::HealAllies {
                amount,
                count,
                up_to_half,
            } => {
                let patients =
                    Tactician::new(&self.field, actor).patients(actor, amount, count, up_to_half);
                let amount = self.dice.amount(amount, &mut self.luck)?;
                for (_, patient) in patients {
                    self.heal(
                        patient,
                        amount.min(self.field.room_to_heal(patient, up_to_half)),
                    );
                }
            }
            Outward::TemporaryHp(amount) => {
                let amount = self.dice.amount(amount, &mut self.luck)?;
                let temporary = &mut self.field.position.fighters[patient].temporary_hp;
                if amount > *temporary {
                    *temporary = amount;
                    self.tell(|fight| {
                        format!("{} has {amount} temporary hit points.", fight.name(patient))
                    });
                }
            }
            Outward::Give {
                counter,
                value,
                count,
                to_self,
            } => {
                let (own, mut given) = (self.roster.kind(actor).counter(counter), Count::of(0));
                given.set(value, own, !act.trail.state.is_off_turn());
                for (_, ally) in Tactician::new(&self.field, actor).recipients(
                    actor,
                    (counter, value),
                    count,
                    to_self,
                    0,
                ) {
                    self.keep(actor, Some(ally), counter, given);
                }
            }
            Outward::Absorb(amount) => act.absorbed += self.dice.amount(amount, &mut self.luck)?,
            Outward::Leech(percent) => self.heal(actor, share(percent)),
            Outward::Drain(percent) => self.drain(act, share(percent))?,
            Outward::Fell { kills } => match act
                .target
                .filter(|&target| self.field.fighter(target).life != Life::Dead)
            {
                Some(target) if kills => self.die(target)?,
                Some(target) if self.field.fighter(target).life == Life::Up => {
                    self.drop_to_zero(target, false)?
                }
                _ => {}
            },
            Outward::CounterSpell => act.has_prevailed = true,
            Outward::StayUp {
                hp,
                dc,
                adds_damage,
            } => self.stay_up(act, hp, dc, adds_damage)?,
        }
        Ok(())
    }

    fn drain(&mut self, act: &Act, amount: u32) -> Result<()> {
        let Some(target) = act
            .target
            .filter(|&target| amount > 0 && self.field.fighter(target).life != Life::Dead)
        else {
            return Ok(());
        };
        self.field.position.fighters[target].drained += amount.min(self.field.most_hp(target));
        let most = self.field.most_hp(target);
        self.tell(|fight| {
            format!(
                "{}'s greatest hit points fall to {most}.",
                fight.name(target)
            )
        });
        self.field
            .set_hp(target, self.field.hp.of(target).min(most));
        if most == 0 { self.die(target) } else { Ok(()) }
    }

    fn stay_up(
        &mut self,
        act: &mut Act,
        hp: u32,
        dc: Option<i32>,
        adds_damage: bool,
    ) -> Result<()> {
        let (id, Occasion::Wounded(wound)) = (act.actor, &act.occasion) else {
            return Ok(());
        };
        if let Some(dc) =
            dc.map(|dc| i64::from(dc) + i64::from(wound.amount) * i64::from(adds_damage))
            && self
                .save(id, Some(Ability::Con), dc, Mode::Normal, "save to stay up")?
                .lands()
        {
            return Ok(());
        }
        let hp = hp.min(self.field.most_hp(id));
        self.field.set_hp(id, hp);
        self.tell(|fight| format!("{} stays up, and has {hp} left.", fight.name(id)));
        act.has_prevailed = true;
        Ok(())
    }
}
