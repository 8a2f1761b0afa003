//! The d20: what conditions do to it, and the say that other creatures have in it.

use std::mem::swap;

use smallvec::SmallVec;

use super::state::Fight;
use crate::attack::{Judge, insert_sorted};
use crate::data::Flags;
use crate::encounter::position::{Act, Occasion};
use crate::encounter::roster::Id;
use crate::rules::{AppliesTo, CheckEffect, Condition, D20, Release, State, Window};
use crate::{Ability, CheckKind, Mode, Outcome, Result};

const EACH_LEVEL_OF_EXHAUSTION: i64 = 2;

/// What being unconscious takes off AC and Reflex saves in Pathfinder.
const UNCONSCIOUS_PENALTY: u32 = 4;

/// A creature with rules about a check: who it is, whom its rules speak of, and in what role.
type Guest = (Id, Id, AppliesTo);

impl Fight<'_> {
    /// The conditions that the save under way is against.
    #[inline]
    pub(super) fn threatens(&self, act: &Act) -> Flags<Condition> {
        match (&act.occasion, act.trail.state.d20()) {
            (&Occasion::Guest { threatens, .. }, _) if act.trail.state.saving_rule().is_none() => {
                threatens
            }
            (_, Some(d20)) if !act.is_own_save => {
                self.field.kind(act.actor).model.challenges[d20.challenge].threatens
            }
            _ => Flags::EMPTY,
        }
    }

    pub(super) fn ask_others(&mut self, act: &mut Act, window: Window) -> Result<()> {
        let Some(victim) = act.target else {
            return Ok(());
        };
        if window == Window::Outcome {
            self.turn_outcome(act, victim);
        }
        if window != Window::BeforeRoll {
            return self.lend_to_all(act, victim, window);
        }
        let wanted = self.set_up(act, victim);
        let is_early = wanted.has(Window::BeforeAttack) && act.trail.state.save.is_none();
        if is_early {
            self.lend_to_all(act, victim, Window::BeforeAttack)?;
        }
        if is_early || wanted.has(window) {
            self.lend_to_all(act, victim, window)?;
        }
        Ok(())
    }

    /// Fills in what the check is made against, and gives the windows in which others will want a say.
    fn set_up(&mut self, act: &mut Act, victim: Id) -> Flags<Window> {
        let (field, kind) = (&self.field, self.field.kind(act.actor));
        let (stats, conditions) = (
            &self.field.kind(victim).stats,
            field.fighter(victim).conditions,
        );
        let mut watched = Flags::EMPTY;
        self.for_each_guest(act, victim, |_, windows| watched |= windows);
        if conditions.make_crits() || conditions.fail_bodily_saves() || self.story.is_some() {
            watched.insert(Window::Outcome);
        }

        let state = &mut act.trail.state;
        let attack = state.attack.as_mut().filter(|_| state.save.is_none());
        let is_ranged = attack
            .as_ref()
            .is_some_and(|attack| kind.model.attacks[attack.order.attack].is_ranged);
        if let Some(attack) = attack.filter(|_| conditions.has(Condition::Petrified)) {
            insert_sorted(&mut attack.blow.resisted, "all".into());
        }
        let d20 = state.d20_mut();
        d20.watched = watched.without(Flags::of([Window::BeforeRoll]));
        if d20.judge.kind == CheckKind::Attack {
            d20.judge.against = stats.foe.ac.unwrap_or_default().into();
            d20.check.flat += self.penalty(victim, None) * i64::from(kind.is_pathfinder)
                - self.penalty(act.actor, Some(CheckKind::Attack));
            if !kind.is_pathfinder {
                let (advantage, disadvantage) = field.edges(act.actor, victim, is_ranged);
                d20.check.advantage |= advantage;
                d20.check.disadvantage |= disadvantage;
            }
        } else if d20.judge.kind == CheckKind::Save {
            if !act.is_own_save {
                let challenge = &kind.model.challenges[d20.challenge];
                d20.ability = d20
                    .ability
                    .map(|ability| stats.better_save(ability, challenge.or));
                d20.check.advantage |= challenge.is_magical && stats.magic_resistance;
            }
            let is_dex = matches!(d20.ability, Some(Ability::Dex | Ability::Reflex));
            d20.check.disadvantage |=
                is_dex && conditions.has(Condition::Restrained) && !kind.is_pathfinder;
            d20.check.flat += i64::from(d20.ability.map_or(0, |ability| stats.save_bonus(ability)));
            d20.check.flat -= self.penalty(victim, (!is_dex).then_some(CheckKind::Save));
        }
        watched
    }

    /// What comes off a creature's attack roll or save. With no kind, off its Dex save or its AC.
    fn penalty(&self, id: Id, kind: Option<CheckKind>) -> i64 {
        let conditions = self.field.fighter(id).conditions;
        if conditions.is_empty() {
            0
        } else if self.field.kind(id).is_pathfinder || self.is_marked_by_pathfinder(id) {
            let asleep = kind.is_none() && conditions.has(Condition::Unconscious);
            self.field
                .level_of(id, Condition::Frightened)
                .max(UNCONSCIOUS_PENALTY * u32::from(asleep))
                .into()
        } else {
            EACH_LEVEL_OF_EXHAUSTION * i64::from(self.field.level_of(id, Condition::Exhaustion))
        }
    }

    fn is_marked_by_pathfinder(&self, id: Id) -> bool {
        self.field
            .fighter(id)
            .marks
            .iter()
            .any(|mark| self.field.kind(mark.source).is_pathfinder)
    }

    fn turn_outcome(&self, act: &mut Act, victim: Id) {
        let (attacks, state) = (
            &self.field.kind(act.actor).model.attacks,
            &mut act.trail.state,
        );
        let own = state
            .attack
            .as_ref()
            .filter(|own| state.save.is_none() && own.d20.judge.kind == CheckKind::Attack);
        let is_close = own.is_some_and(|own| !attacks[own.order.attack].is_ranged);
        let d20 = state.d20_mut();
        let conditions = self.field.fighter(victim).conditions;
        let is_bodily = matches!(d20.ability, Some(Ability::Str | Ability::Dex));
        match d20.outcome {
            _ if d20.check.degrees => {}
            Some(Outcome::Success) if is_bodily && conditions.fail_bodily_saves() => {
                d20.edit(CheckEffect::SetOutcome(Outcome::Failure))
            }
            Some(Outcome::Hit) if conditions.make_crits() && is_close => {
                d20.edit(CheckEffect::SetOutcome(Outcome::Crit))
            }
            _ => {}
        }
    }

    /// Calls `visit` with everyone who has rules about this check, and the windows of those.
    fn for_each_guest(&self, act: &Act, victim: Id, mut visit: impl FnMut(Guest, Flags<Window>)) {
        let (roster, actor) = (self.roster, act.actor);
        let is_able =
            |id: Id| self.field.is_target(id) && !self.field.fighter(id).conditions.incapacitate();
        let mut of_marks = |bearer: Id, place: usize, role| {
            for mark in &self.field.fighter(bearer).marks {
                visit(
                    (mark.source, bearer, role),
                    roster.kind(mark.source).bearer_windows[mark.counter][place],
                );
            }
        };
        let is_attack = act.trail.state.save.is_none();
        if is_attack {
            of_marks(actor, 0, AppliesTo::AttacksByBearer);
        }
        of_marks(victim, 1, AppliesTo::AttacksOnBearer);

        let mut in_role = |id: Id, other: Id, role: AppliesTo| {
            visit((id, other, role), roster.kind(id).windows[role as usize])
        };
        for &ally in &roster.watchers[roster.side(actor) as usize].of_own_attacks {
            if ally != actor && !act.is_own_save && is_able(ally) {
                in_role(ally, victim, AppliesTo::AttacksOfSide);
            }
        }
        for &ally in roster.watchers[roster.side(victim) as usize]
            .of_attacks_on_side
            .iter()
            .filter(|&&ally| is_able(ally))
        {
            in_role(ally, actor, AppliesTo::AttacksOnSide);
        }
        in_role(victim, actor, AppliesTo::AttacksOnSelf);
    }

    fn lend_to_all(&mut self, act: &mut Act, victim: Id, window: Window) -> Result<()> {
        let mut guests = SmallVec::<[Guest; 4]>::new();
        self.for_each_guest(act, victim, |guest, windows| {
            if windows.has(window) && guests.last() != Some(&guest) {
                guests.push(guest);
            }
        });
        if window == Window::Outcome {
            self.tell_of_check(act, victim);
        }
        for guest @ (id, _, role) in guests {
            if self.could_act(id, role, window, act.trail.state.d20()) {
                self.lend(act, victim, guest, window)?;
            }
        }
        Ok(())
    }

    /// Lets another creature's rules act on the check, and then make the attacks that come of that.
    fn lend(
        &mut self,
        act: &mut Act,
        victim: Id,
        (id, other, role): Guest,
        window: Window,
    ) -> Result<()> {
        let (rule, threatens) = (act.trail.state.saving_rule(), self.threatens(act));
        let occasion = Occasion::Guest {
            lender: act.actor,
            victim,
            rule,
            threatens,
            is_own_save: act.is_own_save,
        };
        let mut guest = Act::new(id, occasion, Some(other), State::guest());
        // A guest lends only the save that it asks for. The attack is not its own.
        let has_own_attack = !matches!(act.occasion, Occasion::Guest { .. });
        let exchange = |a: &mut State, b: &mut State| {
            if has_own_attack {
                swap(&mut a.attack, &mut b.attack);
            }
            swap(&mut a.save, &mut b.save);
        };
        exchange(&mut act.trail.state, &mut guest.trail.state);
        guest.trail.state.push_window(window, Some(role));
        self.finish(&mut guest)?;
        exchange(&mut act.trail.state, &mut guest.trail.state);
        act.absorbed = act.absorbed.saturating_add(guest.absorbed);
        if guest.trail.state.strike_back() {
            guest.occasion = Occasion::Reply;
            self.finish(&mut guest)?;
        }
        Ok(())
    }

    pub(super) fn roll(&mut self, act: &mut Act) {
        let d20 = act.trail.state.d20_mut();
        let (seen, added) = self.dice.roll(&d20.check, &mut self.luck);
        d20.show(seen, added);
    }

    pub(super) fn judge(&mut self, act: &mut Act) {
        if !act.trail.state.d20_mut().check.is_rolled() {
            self.roll(act);
        }
        let state = &mut act.trail.state;
        let &mut D20 {
            outcome,
            natural,
            ref check,
            ..
        } = state.d20_mut();
        if self.story.is_some() {
            self.last_roll = (natural.unwrap_or(0), check.flat, check.mode());
        }
        let is_read = act.is_own_save || self.field.kind(act.actor).order.reads_natural_late;
        state.judge(
            outcome.expect("the die has been rolled"),
            natural.filter(|_| is_read),
        );
    }

    /// A save that the rules of the game ask for, and no creature's. Gives the d20 as it ends.
    pub(super) fn save(
        &mut self,
        id: Id,
        ability: Option<Ability>,
        dc: i64,
        mode: Mode,
        purpose: &'static str,
    ) -> Result<D20> {
        let mut d20 = D20::new(
            Judge::usual(CheckKind::Save, dc),
            ability,
            Flags::of([Window::BeforeRoll]),
        );
        d20.check.grant(mode);
        let mut act = Act::new(id, Occasion::Reply, Some(id), State::guest());
        act.is_own_save = true;
        act.trail.state.begin_save(d20);
        self.purpose = purpose;
        while !self.step(&mut act)? {}
        Ok(*act
            .trail
            .state
            .save
            .expect("such a save stays in the state"))
    }

    /// Whether a bearer makes the save that would release it.
    pub(super) fn is_released(&mut self, id: Id, release: Release) -> Result<bool> {
        let stats = &self.field.kind(id).stats;
        let mode = if release.is_magical && stats.magic_resistance {
            Mode::Advantage
        } else {
            Mode::Normal
        };
        let ability = stats.better_save(release.ability, release.or);
        Ok(!self
            .save(
                id,
                Some(ability),
                release.dc.into(),
                mode,
                "save to break free",
            )?
            .lands())
    }
}
