//! Hit points: wounds and healing, dropping, dying and death.

use std::rc::Rc;

use super::state::Fight;
use crate::attack::{Check, Judge};
use crate::encounter::keys::Side;
use crate::encounter::layout::{ANYONE_DIES, ANYONE_DROPS, Own};
use crate::encounter::position::{Life, Occasion, Wound};
use crate::encounter::roster::Id;
use crate::rules::{AppliesTo, Bar, Window};
use crate::{Ability, CheckKind, Mode, Outcome, Result};

const DEATH_SAVE_DC: i64 = 10;
const DEATH_SAVES: u8 = 3;
/// The dying value at which a Pathfinder character dies.
const DEADLY_DYING: u8 = 4;

impl Fight<'_> {
    pub(super) fn arrive(&mut self, id: Id) {
        match self.field.fighter(id).life {
            // It died earlier in the day.
            Life::Dead => {}
            _ if self.field.hp.of(id) > 0 => self.set_life(id, Life::Up),
            _ if self.roster.side(id) == Side::Enemies => self.record_death(id),
            Life::Stable => self.record_drop(id),
            _ => self.fall(id, false),
        }
        if self.field.position.round > 1 {
            self.tell(|fight| format!("{} joins the fight.", fight.name(id)));
        }
    }

    fn set_life(&mut self, id: Id, life: Life) {
        self.field.set_life(id, life);
        self.refresh(id);
    }

    pub(super) fn wound(
        &mut self,
        id: Id,
        by: Id,
        amount: u32,
        is_crit: bool,
        types: &[&str],
    ) -> Result<()> {
        let (kind, life) = (self.field.kind(id), self.field.fighter(id).life);
        if amount == 0 || life == Life::Dead {
            return Ok(());
        }
        self.count(by, Own::Dealt, amount);
        self.count(id, Own::Taken, amount);
        let temporary = &mut self.field.position.fighters[id].temporary_hp;
        let through = amount.saturating_sub(*temporary);
        *temporary = temporary.saturating_sub(amount);
        let hp = self.field.hp.of(id);
        self.tell(|fight| {
            format!(
                "{} takes {amount} damage, and has {} left.",
                fight.name(id),
                hp.saturating_sub(through)
            )
        });

        let is_massive = match kind.is_pathfinder {
            true => through / 2 >= self.field.most_hp(id),
            false => through.saturating_sub(hp) >= self.field.most_hp(id),
        };
        let is_deadly = is_massive && self.roster.death_saves && kind.side == Side::Party;
        let wound = || {
            Occasion::Wounded(Rc::new(Wound {
                amount,
                is_crit,
                types: types.iter().map(|&kind| kind.into()).collect(),
            }))
        };
        let ask = |fight: &mut Self, window| match kind.has_rules(AppliesTo::OwnAttacks, window) {
            true => fight.reply(id, wound(), Some(by), window, AppliesTo::OwnAttacks),
            false => Ok(false),
        };
        if through < hp {
            self.field.set_hp(id, hp - through);
        } else if is_deadly {
            return self.die(id);
        } else if life != Life::Up {
            self.fail_death_saves(id, 1 + u8::from(is_crit))?;
        } else if !ask(self, Window::Dropping)? {
            self.drop_to_zero(id, is_crit)?;
        }
        if self.field.fighter(id).life == Life::Dead {
            return Ok(());
        }
        self.shake_marks(id)?;
        self.test_concentration(id, amount)?;
        if self.field.fighter(id).life == Life::Up || kind.stats.lingers {
            ask(self, Window::Damaged)?;
        }
        Ok(())
    }

    fn test_concentration(&mut self, id: Id, damage: u32) -> Result<()> {
        if !self.field.is_concentrating(id) {
            self.field.position.fighters[id].spell = None;
        } else if !self.field.kind(id).is_pathfinder {
            let most = if self.field.kind(id).is_of_2014 {
                u32::MAX
            } else {
                30
            };
            let dc = (damage / 2).clamp(10, most);
            if self
                .save(
                    id,
                    Some(Ability::Con),
                    dc.into(),
                    Mode::Normal,
                    "concentration save",
                )?
                .lands()
            {
                self.tell(|fight| format!("{} loses concentration.", fight.name(id)));
                self.end_concentration(id, None);
            }
        }
        Ok(())
    }

    pub(super) fn drop_to_zero(&mut self, id: Id, is_crit: bool) -> Result<()> {
        let kind = self.field.kind(id);
        if kind.side == Side::Enemies && !kind.stats.lingers {
            return self.die(id);
        }
        self.field.set_hp(id, 0);
        self.tell(|fight| format!("{} drops.", fight.name(id)));
        self.fall(id, is_crit);
        self.fail_death_saves(id, 0)
    }

    fn fall(&mut self, id: Id, is_crit: bool) {
        let kind = self.field.kind(id);
        let failures =
            u8::from(kind.is_pathfinder) * (1 + u8::from(is_crit) + self.field.fighter(id).wounded);
        let is_dying = self.roster.death_saves && kind.side == Side::Party;
        self.record_drop(id);
        self.set_life(
            id,
            if is_dying {
                Life::Dying {
                    successes: 0,
                    failures,
                }
            } else {
                Life::Stable
            },
        );
    }

    fn record_drop(&mut self, id: Id) {
        let position = &mut self.field.position;
        if self.roster.side(id) == Side::Party
            && !std::mem::replace(&mut position.has_anyone_dropped, true)
        {
            self.counts[ANYONE_DROPS] += 1;
        }
        if !std::mem::replace(&mut position.fighters[id].has_dropped, true) {
            self.count(id, Own::Drops, 1);
        }
        self.refresh(id);
    }

    /// Makes it dead, with nothing that its death would set off.
    pub(super) fn record_death(&mut self, id: Id) {
        if self.field.fighter(id).life == Life::Dead {
            return;
        }
        self.record_drop(id);
        self.count(id, Own::Dies, 1);
        if self.roster.side(id) == Side::Party
            && !std::mem::replace(&mut self.field.position.has_anyone_died, true)
        {
            self.counts[ANYONE_DIES] += 1;
        }
        self.field.set_hp(id, 0);
        self.field.position.fighters[id].marks.clear();
        self.set_life(id, Life::Dead);
    }

    pub(super) fn die(&mut self, id: Id) -> Result<()> {
        self.tell(|fight| format!("{} dies.", fight.name(id)));
        self.record_death(id);
        if self
            .field
            .kind(id)
            .has_rules(AppliesTo::OwnAttacks, Window::Death)
        {
            self.reply(
                id,
                Occasion::Reply,
                None,
                Window::Death,
                AppliesTo::OwnAttacks,
            )?;
        }
        // What it had left no longer tells two positions apart.
        let kind = self.field.kind(id);
        let fighter = &mut self.field.position.fighters[id];
        (fighter.temporary_hp, fighter.drained, fighter.is_held) = (0, 0, false);
        if kind.side == Side::Enemies && fighter.bearers.is_empty() {
            kind.resources
                .iter()
                .for_each(|&counter| fighter.counters[counter].value = 0);
        }
        Ok(())
    }

    /// Heals a creature that is not dead, as far as its greatest hit points.
    pub(super) fn heal(&mut self, id: Id, amount: u32) {
        let fighter = self.field.fighter(id);
        if matches!(fighter.life, Life::Dead | Life::Absent) || fighter.barred.has(Bar::Healing) {
            return;
        }
        let (was_down, before) = (fighter.life != Life::Up, self.field.hp.of(id));
        let after = before.saturating_add(amount).min(self.field.most_hp(id));
        if after > before {
            self.field.set_hp(id, after);
            self.tell(|fight| {
                format!(
                    "{} is healed by {}, and has {after}.",
                    fight.name(id),
                    after - before
                )
            });
            if was_down {
                self.stop_dying(id, Life::Up);
            }
        }
    }

    pub(super) fn stop_dying(&mut self, id: Id, life: Life) {
        let fighter = &mut self.field.position.fighters[id];
        let was_dying = matches!(fighter.life, Life::Dying { .. });
        fighter.wounded += u8::from(was_dying && self.roster.kind(id).is_pathfinder);
        fighter.is_prone |= life == Life::Up && self.roster.death_saves;
        self.set_life(id, life);
    }

    fn fail_death_saves(&mut self, id: Id, more: u8) -> Result<()> {
        let kind = self.field.kind(id);
        if !self.roster.death_saves || kind.side == Side::Enemies {
            return Ok(());
        }
        let (successes, failures) = match self.field.fighter(id).life {
            Life::Dying {
                successes,
                failures,
            } => (successes, failures + more),
            _ => (0, more + self.field.fighter(id).wounded),
        };
        if failures
            >= if kind.is_pathfinder {
                DEADLY_DYING
            } else {
                DEATH_SAVES
            }
        {
            return self.die(id);
        }
        self.set_life(
            id,
            Life::Dying {
                successes,
                failures,
            },
        );
        Ok(())
    }

    pub(super) fn make_death_save(&mut self, id: Id) -> Result<()> {
        let Life::Dying {
            successes,
            failures,
        } = self.field.fighter(id).life
        else {
            return Ok(());
        };
        if self.field.kind(id).is_pathfinder {
            return self.make_recovery_check(id, failures);
        }
        let d20 = self.save(id, None, DEATH_SAVE_DC, Mode::Normal, "death save")?;
        match d20.natural {
            Some(20) => self.heal(id, 1),
            Some(1) => self.fail_death_saves(id, 2)?,
            _ if d20.lands() => self.fail_death_saves(id, 1)?,
            _ if successes + 1 < DEATH_SAVES => self.set_life(
                id,
                Life::Dying {
                    successes: successes + 1,
                    failures,
                },
            ),
            _ => {
                self.tell(|fight| format!("{} is stable.", fight.name(id)));
                self.stop_dying(id, Life::Stable);
            }
        }
        Ok(())
    }

    /// Pathfinder's flat check, to which nothing is added.
    fn make_recovery_check(&mut self, id: Id, dying: u8) -> Result<()> {
        let face = 1 + self.luck.any(20) as u8;
        let judge = Judge::usual(CheckKind::Save, DEATH_SAVE_DC + i64::from(dying));
        let outcome = judge.outcome(
            &Check {
                degrees: true,
                ..Check::default()
            },
            face,
            0,
        );
        self.tell(|fight| {
            format!(
                "{}'s recovery check at dying {dying}: {face}, {}.",
                fight.name(id),
                outcome.name().replace('_', " ")
            )
        });
        let failures = match outcome {
            Outcome::CriticalSuccess => dying.saturating_sub(2),
            Outcome::Success => dying - 1,
            _ => {
                return self
                    .fail_death_saves(id, 1 + u8::from(outcome == Outcome::CriticalFailure));
            }
        };
        match failures {
            0 => self.stop_dying(id, Life::Stable),
            _ => self.set_life(
                id,
                Life::Dying {
                    successes: 0,
                    failures,
                },
            ),
        }
        Ok(())
    }
}
