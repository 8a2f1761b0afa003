//! The damage dice of a blow.

use super::state::Fight;
use crate::attack::Blow;
use crate::encounter::dice::whole;
use crate::encounter::position::Act;
use crate::{Outcome, Result};

impl Fight<'_> {
    /// The kind of the act's target, which is how the dice know whose defences a blow meets.
    fn defender(&self, act: &Act) -> usize {
        act.target
            .map_or(0, |target| self.roster.members[target].kind)
    }

    /// Puts on the table the dice that the rules to come could act on. Says whether there were any.
    pub(super) fn show_dice(&mut self, act: &mut Act) -> Result<bool> {
        let (blow, sight) = self.with_rules(act, |rules, trail| rules.sight(&trail.state, false));
        let aimed = Blow {
            target: self.defender(act),
            ..blow
        };
        let Some(seen) = self.dice.look(aimed, sight, &mut self.luck)? else {
            return Ok(false);
        };
        act.trail.state.attack_mut().blow = Blow { target: 0, ..seen };
        Ok(true)
    }

    /// Rolls again the dice that raise the mean the most.
    pub(super) fn pick_dice(&mut self, act: &mut Act) -> Result<()> {
        if !self.show_dice(act)? {
            let attack = act.trail.state.attack();
            let blow = Blow {
                target: self.defender(act),
                ..attack.blow.clone()
            };
            let best = self.dice.best_reroll(&blow, attack.rerolls)?;
            act.trail.state.reroll(best.shown.clone());
        }
        Ok(())
    }

    pub(super) fn deal(&mut self, act: &mut Act) -> Result<()> {
        let (rules, defender) = (self.rules_of(act), self.defender(act));
        let (state, damages) = (&mut act.trail.state, &self.roster.lists.damage_list.damages);
        let blow = state.blow();
        let has_any = blow.lands()
            || blow.earlier.is_some()
            || blow
                .all_parts()
                .any(|part| !part.scaled || damages[part.damage].has_splash());
        let is_own = state.is_attacking();
        let Some(victim) = act.target.filter(|_| has_any) else {
            act.absorbed = 0;
            state.end_dealing(0);
            return Ok(());
        };

        let dice = &mut self.dice;
        state.blow_mut().target = defender;
        if is_own && rules.awaits_match(state) {
            let (does_match, blow) = dice.roll_matches(state.blow(), &mut self.luck)?;
            (state.attack_mut().dice_match, *state.blow_mut()) = (Some(does_match), blow);
        }
        if is_own && !act.pending.is_empty() && state.area_roll.is_none() && state.blow().lands() {
            let (amounts, blow) = dice.roll_area(state.blow(), &mut self.luck)?;
            (state.area_roll, *state.blow_mut()) = (Some(amounts), blow);
        }
        let harm = match state.blow() {
            blow if blow.shown.is_empty() => dice.harm(blow)?,
            blow => dice.harm(&blow.as_dealt())?,
        };
        let amount =
            whole(*self.luck.draw(&harm.amounts)).saturating_sub(std::mem::take(&mut act.absorbed));

        let is_crit = is_own && state.attack().d20.outcome == Some(Outcome::Crit);
        // Amounts that no rule tells apart are one, so that an exact solution has fewer positions.
        let reached = |all: &Vec<u32>| {
            all.iter()
                .copied()
                .rfind(|&least| least <= amount)
                .unwrap_or(0)
        };
        state.end_dealing(self.roster.thresholds.as_ref().map_or(amount, reached));
        self.wound(victim, act.actor, amount, is_crit, &harm.types)
    }
}
