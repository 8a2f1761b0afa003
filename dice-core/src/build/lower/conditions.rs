//! What the standard conditions mean for those who attack a creature.

use super::Lowering;
use crate::rules::{CheckEffect, Counter, Effect, Guard, Model, Rule};
use crate::rules::{Condition, Period, Window};
use crate::{Ability, CheckKind, Mode, Outcome};

/// The rules that hold while `counter` says that the target is under `condition`.
pub(crate) fn meaning(
    model: &mut Model,
    condition: Condition,
    counter: usize,
    key: &str,
) -> Vec<Rule> {
    use Condition::*;
    let ranged = model.tag("ranged");
    let any = Guard {
        counters: vec![(counter, 1..=u32::MAX)],
        ..Guard::default()
    };
    let attacks = Guard {
        roll: Some(CheckKind::Attack),
        ..any.clone()
    };
    let melee = Guard {
        not_tags: vec![ranged],
        ..attacks.clone()
    };
    let saves = |abilities: &[Ability]| Guard {
        abilities: abilities
            .iter()
            .flat_map(|&ability| [ability, ability.counterpart()])
            .collect(),
        ..any.clone()
    };
    let rule = |window, guard, effect| Rule {
        guard,
        ..Rule::internal(key, window, Vec::new(), vec![Effect::Check(effect)])
    };
    let grant =
        |guard: &Guard, mode| rule(Window::BeforeRoll, guard.clone(), CheckEffect::Grant(mode));
    let turn = |guard, from, to| {
        rule(
            Window::Outcome,
            Guard {
                outcomes: vec![from],
                ..guard
            },
            CheckEffect::SetOutcome(to),
        )
    };

    let mut rules = match condition {
        Frightened | Incapacitated | Poisoned => return Vec::new(),
        Banished => {
            let forgo = vec![Effect::ForgoAttack];
            return vec![Rule::internal(
                key,
                Window::BeforeAttack,
                any.counters,
                forgo,
            )];
        }
        Prone => vec![grant(&melee, Mode::Advantage)],
        _ => vec![grant(&attacks, Mode::Advantage)],
    };
    if matches!(condition, Prone | Unconscious) {
        rules.push(grant(
            &Guard {
                tags: vec![vec![ranged]],
                ..attacks
            },
            Mode::Disadvantage,
        ));
    }
    if condition == Restrained {
        rules.push(grant(&saves(&[Ability::Dex]), Mode::Disadvantage));
    }
    if condition.incapacitates() {
        rules.push(turn(
            saves(&[Ability::Str, Ability::Dex]),
            Outcome::Success,
            Outcome::Failure,
        ));
    }
    if matches!(condition, Paralysed | Unconscious) {
        rules.push(turn(melee, Outcome::Hit, Outcome::Crit));
    }
    rules
}

/// Set on each attack whose target is off guard, for whatever reason.
const CAUGHT_OFF_GUARD: &str = "caught_off_guard";
const UNCONSCIOUS_PENALTY: u32 = 4;

impl Lowering<'_> {
    /// Pathfinder's conditions lower the target's numbers, and of two like penalties the worse counts.
    pub(super) fn pathfinder_conditions(&mut self) {
        use Condition::*;
        let counters = self.model.counters.iter().enumerate();
        let with_condition = counters
            .filter_map(|(index, (_, counter))| Some((index, counter.condition?, counter.most)));
        // The first target's stand for those of the others.
        let all = Vec::from_iter(with_condition.step_by(self.model.targets.len()));
        let mut penalties = Vec::new();
        for (counter, condition, most) in all {
            match condition {
                Blinded | Exposed | Paralysed | Prone | Restrained | Unconscious => {
                    self.off_guard(counter)
                }
                Banished => {
                    let rules = meaning(&mut self.model, condition, counter, "counters");
                    self.model.rules.extend(rules);
                }
                Frightened | Incapacitated | Poisoned | Stunned => {}
            }
            match condition {
                Frightened => penalties
                    .extend((1..=most.min(20)).map(|value| (value, counter, value, &[][..]))),
                Unconscious => penalties.push((
                    UNCONSCIOUS_PENALTY,
                    counter,
                    1,
                    &[Ability::Reflex, Ability::Dex][..],
                )),
                _ => {}
            }
        }
        penalties.sort_by_key(|&(penalty, ..)| std::cmp::Reverse(penalty));
        for (penalty, counter, least, saves) in penalties {
            for (kind, amount, abilities) in [
                (CheckKind::Attack, i64::from(penalty), &[][..]),
                (CheckKind::Save, -i64::from(penalty), saves),
            ] {
                let effects = vec![Effect::Check(CheckEffect::AddFlat(amount))];
                let mut rule = Rule::internal(
                    "counters",
                    Window::BeforeRoll,
                    vec![(counter, least..=u32::MAX)],
                    effects,
                );
                (rule.guard.roll, rule.guard.abilities) = (Some(kind), abilities.to_vec());
                rule.group = Some("status_penalty".into());
                self.model.rules.push(rule);
            }
        }
    }

    fn off_guard(&mut self, counter: usize) {
        let caught = self.internal_counter(
            CAUGHT_OFF_GUARD,
            Counter {
                most: 1,
                reset: Period::Attack,
                ..Counter::default()
            },
        );
        let effects = vec![
            Effect::Check(CheckEffect::AddFlat(2)),
            Effect::Set(caught, 1),
        ];
        let mut rule = Rule::internal(
            "counters",
            Window::BeforeRoll,
            vec![(counter, 1..=u32::MAX)],
            effects,
        );
        (rule.guard.roll, rule.group) = (Some(CheckKind::Attack), Some("off_guard".into()));
        self.model.rules.push(rule);
    }
    /// Turns each guard that needs the target to be able to act into bounds on counters.
    pub(super) fn require_able_targets(&mut self) {
        let Model {
            counters,
            rules,
            targets,
            ..
        } = &mut self.model;
        let disabling = (0..counters.len()).filter(|&index| {
            counters[index]
                .1
                .condition
                .is_some_and(Condition::incapacitates)
        });
        // The first target's stand for those of the others.
        let bounds = disabling
            .step_by(targets.len())
            .map(|counter| (counter, 0..=0));
        rules.retain(|rule| !(rule.guard.target_can_act && self.is_target_helpless));
        for rule in rules.iter_mut().filter(|rule| rule.guard.target_can_act) {
            rule.guard.counters.extend(bounds.clone());
        }
    }
}
