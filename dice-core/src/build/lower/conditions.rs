//! What the conditions of a stated target come to, as rules. An encounter applies them itself.

use super::Lowering;
use crate::data::Flags;
use crate::rules::{
    BlowEffect, CheckEffect, Condition, Counter, Effect, Fact, Guard, Period, Rule, Window,
};
use crate::{Ability, CheckKind, Mode, Outcome};

/// Set on each attack whose target is off guard, for whatever reason.
const CAUGHT_OFF_GUARD: &str = "caught_off_guard";
const UNCONSCIOUS_PENALTY: u32 = 4;
const LEVELS_OF_EXHAUSTION: u32 = 6;

impl Lowering<'_> {
    /// Adds the rules that hold while `counter` puts its bearer under its conditions.
    pub(super) fn add_meaning(&mut self, counter: usize, key: &str) {
        let ranged = self.tag("ranged");
        let Counter {
            conditions,
            on_ally,
            most,
            ..
        } = self.model.counters[counter].1;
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
        let missiles = Guard {
            tags: vec![vec![ranged]],
            ..attacks.clone()
        };
        let saves = |abilities: &[Ability]| Guard {
            abilities: abilities
                .iter()
                .flat_map(|&ability| [ability, ability.counterpart()])
                .collect(),
            ..any.clone()
        };
        let rules = &mut self.model.rules;
        let mut add = |holds: bool, window, guard: &Guard, effect| {
            let rule = || Rule {
                guard: guard.clone(),
                ..Rule::internal(key, window, Vec::new(), vec![effect])
            };
            rules.extend(holds.then(rule));
        };
        let grant = |mode| Effect::Check(CheckEffect::Grant(mode));
        if on_ally {
            return add(
                conditions.has(Condition::Invisible),
                Window::BeforeRoll,
                &attacks,
                grant(Mode::Advantage),
            );
        }
        add(
            conditions.has(Condition::Banished),
            Window::BeforeAttack,
            &any,
            Effect::ForgoAttack,
        );
        if self.build.is_pathfinder() {
            return;
        }
        for (mode, up_close, from_afar) in [
            (
                Mode::Advantage,
                conditions.expose(false),
                conditions.expose(true),
            ),
            (
                Mode::Disadvantage,
                conditions.shelter(false),
                conditions.shelter(true),
            ),
        ] {
            add(
                up_close && from_afar,
                Window::BeforeRoll,
                &attacks,
                grant(mode),
            );
            add(
                up_close && !from_afar,
                Window::BeforeRoll,
                &melee,
                grant(mode),
            );
            add(
                from_afar && !up_close,
                Window::BeforeRoll,
                &missiles,
                grant(mode),
            );
        }
        add(
            conditions.has(Condition::Restrained),
            Window::BeforeRoll,
            &saves(&[Ability::Dex]),
            grant(Mode::Disadvantage),
        );
        add(
            conditions.has(Condition::Petrified),
            Window::BeforeRoll,
            &any,
            Effect::Blow(BlowEffect::Resist("all".into())),
        );
        for level in 1..=most.min(LEVELS_OF_EXHAUSTION) {
            let tired = Guard {
                counters: vec![(counter, level..=u32::MAX)],
                roll: Some(CheckKind::Save),
                ..Guard::default()
            };
            add(
                conditions.has(Condition::Exhaustion),
                Window::BeforeRoll,
                &tired,
                Effect::Check(CheckEffect::AddFlat(-2)),
            );
        }
        for (holds, guard, from, to) in [
            (
                conditions.fail_bodily_saves(),
                saves(&[Ability::Str, Ability::Dex]),
                Outcome::Success,
                Outcome::Failure,
            ),
            (conditions.make_crits(), melee, Outcome::Hit, Outcome::Crit),
        ] {
            let guard = Guard {
                outcomes: vec![from],
                ..guard
            };
            add(
                holds,
                Window::Outcome,
                &guard,
                Effect::Check(CheckEffect::SetOutcome(to)),
            );
        }
    }

    /// The counters that put the first target under one of these. They stand for those of the others.
    fn causing(&self, wanted: Flags<Condition>) -> Vec<usize> {
        let counters = &self.model.counters;
        let causes = |&index: &usize| {
            counters[index].1.on_target && counters[index].1.conditions.meets(wanted)
        };
        (0..counters.len())
            .filter(causes)
            .step_by(self.model.targets.len())
            .collect()
    }

    /// Pathfinder's conditions lower the target's numbers, and of two like penalties the worse counts.
    pub(super) fn pathfinder_conditions(&mut self) {
        let all = <Condition as crate::data::Word>::ALL.iter().copied();
        let exposing: Flags<_> = all
            .filter(|&one| Flags::of([one]).put_off_guard())
            .collect();
        if self.in_encounter || !self.causing(exposing).is_empty() {
            let brief = Counter {
                most: 1,
                reset: Period::Attack,
                ..Counter::default()
            };
            let caught = self.internal_counter(CAUGHT_OFF_GUARD, brief);
            let effects = vec![
                Effect::Check(CheckEffect::AddFlat(2)),
                Effect::Set(caught, 1),
            ];
            let mut rule = Rule::internal("counters", Window::BeforeRoll, Vec::new(), effects);
            (rule.guard.roll, rule.group) = (Some(CheckKind::Attack), Some("off_guard".into()));
            rule.guard.facts.push(Fact::TargetHas(exposing, true));
            self.model.rules.push(rule);
        }
        if self.in_encounter {
            return;
        }
        let mut penalties = Vec::new();
        for counter in self.causing(Flags::of([Condition::Frightened])) {
            let values = 1..=self.model.counters[counter].1.most.min(20);
            penalties.extend(values.map(|value| (value, counter, value, &[][..])));
        }
        for counter in self.causing(Flags::of([Condition::Unconscious])) {
            penalties.push((
                UNCONSCIOUS_PENALTY,
                counter,
                1,
                &[Ability::Reflex, Ability::Dex][..],
            ));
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

    /// Turns what guards ask about the target's conditions into bounds on counters.
    pub(super) fn settle_conditions(&mut self) {
        let always = match self.is_target_helpless {
            true => Flags::of([Condition::Paralysed, Condition::Incapacitated]),
            false => Flags::EMPTY,
        };
        let mut settled = Vec::new();
        let mut open = std::mem::take(&mut self.model.rules);
        open.reverse();
        while let Some(mut rule) = open.pop() {
            let asks = |fact: &mut Fact| matches!(fact, Fact::TargetHas(..));
            let Some(Fact::TargetHas(conditions, wanted)) =
                rule.guard.facts.extract_if(.., asks).next()
            else {
                settled.push(rule);
                continue;
            };
            let causes = self.causing(conditions);
            if conditions.meets(always) {
                open.extend(wanted.then_some(rule));
            } else if wanted {
                // A copy for each cause, which applies if no cause before it does.
                open.extend((0..causes.len()).rev().map(|place| {
                    let mut copy = rule.clone();
                    copy.guard
                        .counters
                        .extend(causes[..place].iter().map(|&cause| (cause, 0..=0)));
                    copy.guard.counters.push((causes[place], 1..=u32::MAX));
                    copy
                }));
                self.for_encounters.insert(rule.key);
            } else {
                rule.guard
                    .counters
                    .extend(causes.into_iter().map(|cause| (cause, 0..=0)));
                open.push(rule);
            }
        }
        self.model.rules = settled;
    }
}
