//! The sentences of a replay that take more than a line to make.

use super::state::Fight;
use crate::encounter::position::{Act, Life, Mark};
use crate::encounter::roster::Id;
use crate::rules::{Decider, Effect, Window};
use crate::{CheckKind, Mode, Outcome};

impl Fight<'_> {
    pub(super) fn tell_of_choice(&mut self, act: &Act, rule: usize) {
        let rule = &self.roster.kind(act.actor).model.rules[rule];
        let verb = match rule.spell_level {
            Some(_) => "casts",
            None if rule.name.starts_with("the ") => "takes",
            None => "uses",
        };
        // The attack itself will say as much.
        let is_plain = rule.spell_level.is_none()
            && rule.window == Window::Action
            && rule.origin.is_none()
            && rule.effects.len() == 1;
        if !(is_plain && rule.grants_attacks()) {
            self.tell(|fight| format!("{} {verb} {}.", fight.name(act.actor), rule.name));
        }
    }

    /// Tells of a rule that needed no choice, unless it is a matter of course.
    pub(super) fn tell_of_forced_rule(&mut self, actor: Id, rule: usize) {
        if self.story.is_some() {
            let rule = &self.roster.kind(actor).model.rules[rule];
            let deals = |effect: &Effect| matches!(effect, Effect::Deal(_));
            let deals_on_a_miss =
                rule.guard.outcomes == [Outcome::Miss] && rule.effects.iter().any(deals);
            let is_notable = rule.decider == Decider::Habit
                || deals_on_a_miss
                || !rule.chance.denominator().is_one();
            if is_notable && !rule.is_internal && rule.decider != Decider::Solver {
                self.tell(|fight| format!("{}: {}.", fight.name(actor), rule.name));
            }
        }
    }

    pub(super) fn tell_of_check(&mut self, act: &Act, victim: Id) {
        // A blow that kills may still ask for its save.
        if self.field.fighter(victim).life == Life::Dead {
            return;
        }
        self.tell(|fight| {
            let (state, model) = (&act.trail.state, &fight.roster.kind(act.actor).model);
            let d20 = state.d20().expect("a check is under way");
            let (actor, victim) = (fight.name(act.actor), fight.name(victim));
            let (face, bonus, mode) = fight.last_roll;
            let mode = if mode == Mode::Normal {
                String::new()
            } else {
                format!(" with {}", mode.name().replace('_', " "))
            };
            let roll = format!(
                "{face} {} {}{mode}",
                if bonus < 0 { '-' } else { '+' },
                bonus.abs()
            );
            let outcome = d20
                .outcome
                .unwrap_or(Outcome::Miss)
                .name()
                .replace('_', " ");
            let (against, ability) = (
                d20.judge.against,
                d20.ability.map_or("", |ability| ability.name()),
            );
            let cause = match (
                state.saving_rule().map(|rule| &model.rules[rule]),
                &state.attack,
            ) {
                _ if act.is_own_save => {
                    return format!(
                        "{victim}'s {}: {roll} against DC {against}, {outcome}.",
                        fight.purpose
                    );
                }
                (Some(rule), _) if rule.is_internal => rule
                    .reads()
                    .next()
                    .map_or("", |counter| &model.counters[counter].0),
                (Some(rule), _) => &rule.name,
                (None, attack) => attack
                    .as_ref()
                    .map_or("", |attack| &model.attacks[attack.order.attack].family),
            };
            match d20.judge.kind {
                CheckKind::Attack => format!(
                    "{actor}'s {cause} at {victim}: {roll} against AC {against}, {outcome}."
                ),
                CheckKind::Save => format!(
                    "{victim}'s {ability} save against {}: {roll} against DC {against}, {outcome}.",
                    spaced(cause)
                ),
                CheckKind::Auto => format!("{actor}'s {cause} strikes {victim}."),
            }
        });
    }

    pub(super) fn tell_of_mark(&mut self, bearer: Id, mark: Mark, is_new: bool) {
        let (name, counter) = &self.roster.kind(mark.source).model.counters[mark.counter];
        if self.story.is_some()
            && !counter.is_internal
            && (is_new || counter.concentration || !counter.conditions.is_empty())
            && self.field.fighter(bearer).life != Life::Dead
        {
            let conditions =
                Vec::from_iter(counter.conditions.iter().map(|condition| condition.name()))
                    .join(" and ");
            let what = if conditions.is_empty() {
                spaced(name)
            } else {
                conditions
            };
            self.tell(|fight| {
                format!(
                    "{} is {} {what}.",
                    fight.name(bearer),
                    if is_new { "now" } else { "no longer" }
                )
            });
            // Two foes' marks may say the same.
            let turn = self.story.as_mut().and_then(|story| story.turns.last_mut());
            turn.into_iter().for_each(|turn| {
                turn.events
                    .dedup_by(|a, b| a == b && a.ends_with(&format!("{what}.")))
            });
        }
    }
}

fn spaced(name: &str) -> String {
    name.replace('_', " ")
}
