//! Whom an attack goes to.

use super::state::Fight;
use crate::CheckKind;
use crate::encounter::keys::Focus;
use crate::encounter::position::{Act, Ids};
use crate::encounter::roster::{Aim, Id};
use crate::encounter::tactics::Tactician;
use crate::rules::{Attack, Bar, Order, Volley};

impl Fight<'_> {
    /// A foe in reach of `attack`, or else of the actor's usual one, that is not `except`.
    pub(super) fn pick_focus(
        &mut self,
        actor: Id,
        attack: Option<usize>,
        except: Option<Id>,
    ) -> Option<Id> {
        let mut foes = self
            .field
            .in_reach(actor, self.field.is_melee(actor, attack));
        if let Some(except) = except {
            foes.to_mut().retain(|&foe| foe != except);
        }
        if foes.len() < 2 {
            return foes.first().copied();
        }
        Some(match self.roster.aims[self.roster.side(actor) as usize] {
            Aim::At(named) if foes.contains(&named) => named,
            Aim::At(_) | Aim::By(Focus::Listed) => foes[0],
            Aim::By(Focus::Weakest) => self
                .field
                .awake(foes)
                .iter()
                .copied()
                .min_by_key(|&foe| self.field.hp.of(foe))?,
            Aim::By(Focus::Random) => {
                let foes = self.field.awake(foes);
                foes[self.luck.any(foes.len())]
            }
            Aim::By(Focus::Best) => {
                let best = Tactician::new(&self.field, actor).best_target(&foes, attack);
                if self.hero == Some(actor) {
                    self.luck.choose(best, foes.iter().copied())
                } else {
                    best
                }
            }
        })
    }

    /// Sends an attack to its next target, or ends it.
    pub(super) fn aim(&mut self, act: &mut Act, volley: Volley) {
        let attack = &self.field.kind(act.actor).model.attacks[volley.order.attack];
        if volley.reached == 0 {
            act.pending = self.targets_of(act, attack, volley.order);
        }
        let next = std::iter::from_fn(|| act.pending.pop()).find(|&id| self.field.is_target(id));
        let Some(target) = next else {
            return self.with_rules(act, |rules, trail| rules.end_volley(&mut trail.state));
        };
        let rules = self.rules_of(act);
        let state = &mut act.trail.state;
        match attack.area {
            1 => drop(state.agenda.pop()),
            _ => state.go_past(volley, true),
        }
        rules.begin_attack(state, volley.order, 0);
        act.target = Some(target);
        act.has_attacked |= state.attack().d20.judge.kind == CheckKind::Attack;
    }

    /// The first one last.
    fn targets_of(&mut self, act: &mut Act, attack: &Attack, order: Order) -> Ids {
        let actor = act.actor;
        let is_roll = self.field.kind(actor).model.challenges[attack.challenge]
            .judge
            .kind
            == CheckKind::Attack;
        if is_roll && act.has_attacked && self.field.fighter(actor).barred.has(Bar::Multiattack) {
            return Ids::new();
        }
        let first = if order.after.is_some() {
            self.pick_focus(actor, Some(order.attack), act.aimed)
        } else if !act.is_free() && attack.area == 1 {
            act.target
        } else if act
            .aimed
            .is_some_and(|aimed| self.field.can_reach(actor, aimed, attack.is_melee))
        {
            act.aimed
        } else {
            act.aimed = self.pick_focus(actor, Some(order.attack), None);
            act.aimed
        };
        let mut targets = Ids::from_iter(first);
        if let Some(first) = first.filter(|_| attack.area > 1) {
            targets.extend(self.others_in_area(actor, order.attack, first));
            targets.reverse();
        }
        targets
    }

    fn others_in_area(&mut self, actor: Id, attack: usize, first: Id) -> Vec<Id> {
        let mut others = self.field.in_reach(actor, false).into_owned();
        others.retain(|&foe| foe != first && self.field.may_catch(actor, attack, foe));
        let room = (self.field.area_of(actor, attack) - 1).min(others.len());
        match self.roster.aims[self.roster.side(actor) as usize] {
            _ if room == others.len() => {}
            Aim::At(_) | Aim::By(Focus::Listed) => {}
            Aim::By(Focus::Weakest) => others.sort_by_key(|&foe| self.field.hp.of(foe)),
            Aim::By(Focus::Random) => {
                for place in 0..room {
                    let drawn = place + self.luck.any(others.len() - place);
                    others.swap(place, drawn);
                }
                others[..room].sort_unstable();
            }
            Aim::By(Focus::Best) => {
                Tactician::new(&self.field, actor).sort_for_area(attack, &mut others)
            }
        }
        others.truncate(room);
        others
    }
}
