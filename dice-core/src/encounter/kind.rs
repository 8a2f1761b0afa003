//! [`Kind`]: all that like creatures share, worked out once.

use super::keys::Side;
use super::needs::Needs;
use crate::build::{SharedLists, Stats};
use crate::data::{Flags, require};
use crate::limits::Meter;
use crate::rules::{
    AppliesTo, Axes, Count, Counter, Decider, Fact, LEGENDARY_RESISTANCE, Model, Outward, Period,
    Rule, RuleOrder, Window, is_slot_counter,
};
use crate::{Build, Result};

pub(super) struct Kind {
    pub side: Side,
    pub model: Model,
    pub order: RuleOrder,
    /// None of its counters is an axis.
    pub axes: Axes,
    pub stats: Stats,
    pub most_hp: u32,
    pub is_pathfinder: bool,
    pub is_of_2014: bool,
    /// By role, the windows in which it has rules.
    pub windows: [Flags<Window>; AppliesTo::COUNT],
    /// By counter, the windows in which its rules act on the attacks by a bearer, and on those at one.
    pub bearer_windows: Vec<[Flags<Window>; 2]>,
    /// The counters whose spending is reported.
    pub resources: Vec<usize>,
    /// By counter, its place among those.
    pub resource_of: Vec<Option<usize>>,
    /// Its own counters that end when it is incapacitated.
    pub fragile: Vec<usize>,
    /// By rule.
    pub needs: Vec<Needs>,
    /// By rule, whether it casts a spell that needs concentration.
    pub concentrates: Vec<bool>,
    /// By attack, the rule that says whom it can be aimed at, if one does.
    pub gates: Vec<Option<usize>>,
    /// The counters of its action and of its Legendary Resistance.
    action: Option<usize>,
    pub resistance: Option<usize>,
}

impl Kind {
    /// With how many there are of it. `unique_bit` numbers the rules that do not stack, by name.
    pub fn new(
        build: &Build,
        side: Side,
        lists: &mut SharedLists,
        mut unique_bit: impl FnMut(&str) -> u64,
        meter: &Meter,
    ) -> Result<(Self, u32)> {
        let (stats, count) = Stats::of_defences(build, meter)?;

        require(
            stats.most_hp.is_some(),
            "defences.hp",
            "a creature needs hit points",
        )?;
        let mut model = Model::of_creature(build, lists, meter)?;
        // A rule for the whole side has a twin for its owner's own attacks.
        let of_side = model
            .rules
            .iter()
            .filter(|rule| rule.applies_to == AppliesTo::AttacksOfSide);
        let twins = Vec::from_iter(of_side.map(|rule| rule.name.clone()));
        let mut windows = [Flags::EMPTY; AppliesTo::COUNT];
        let mut bearer_windows = vec![[Flags::EMPTY; 2]; model.counters.len()];
        for rule in &mut model.rules {
            windows[rule.applies_to as usize].insert(rule.window);
            let role = [AppliesTo::AttacksByBearer, AppliesTo::AttacksOnBearer]
                .iter()
                .position(|&role| role == rule.applies_to);
            for (counter, role) in rule.reads().filter_map(|counter| Some((counter, role?))) {
                bearer_windows[counter][role].insert(rule.window);
            }
            let may_come_twice =
                rule.applies_to != AppliesTo::AttacksOnSelf && rule.window.is_in_attack();
            let is_shared = rule.applies_to != AppliesTo::OwnAttacks || twins.contains(&rule.name);
            if may_come_twice
                && is_shared
                && rule.decider == Decider::Forced
                && rule.cost.is_empty()
            {
                rule.unique = unique_bit(&rule.name);
            }
        }

        let counters = |is_wanted: &dyn Fn(usize, &Counter) -> bool| {
            Vec::from_iter(
                (0..model.counters.len())
                    .filter(|&index| is_wanted(index, &model.counters[index].1)),
            )
        };
        let mut is_paid = vec![false; model.counters.len()];
        model
            .rules
            .iter()
            .flat_map(|rule| &rule.cost)
            .for_each(|&(counter, _)| is_paid[counter] = true);
        let resources = counters(&|index, counter| {
            let lasts = matches!(
                counter.reset,
                Period::Fight | Period::ShortRest | Period::Day
            );
            is_paid[index] && lasts && counter.start > 0 && !counter.is_internal && !counter.is_mark
        });
        let mut order = RuleOrder::new(&model);
        order.notes_uses = false;
        let mut kind = Self {
            gates: vec![None; model.attacks.len()],
            action: model
                .find_counter("action")
                .or(model.find_counter("actions")),
            resistance: model.find_counter(LEGENDARY_RESISTANCE),
            side,
            order,
            axes: Axes::none(&model),
            most_hp: stats.most_hp.unwrap_or(1),
            stats,
            is_pathfinder: build.is_pathfinder(),
            is_of_2014: build.year() == Some(crate::build::Year::Of2014),
            windows,
            bearer_windows,
            resource_of: (0..model.counters.len())
                .map(|index| resources.iter().position(|&own| own == index))
                .collect(),
            resources,
            fragile: counters(&|_, counter| {
                !counter.is_mark && (counter.concentration || counter.is_sustained)
            }),
            needs: model
                .rules
                .iter()
                .map(|rule| Needs::new(rule, &model))
                .collect(),
            concentrates: model
                .rules
                .iter()
                .map(|rule| concentrates(rule, &model))
                .collect(),
            model,
        };
        for (index, rule) in kind.model.rules.iter().enumerate() {
            if rule.is_optional() && !rule.window.is_in_attack() && kind.asks_about_target(rule) {
                rule.granted_attacks()
                    .for_each(|attack| kind.gates[attack] = Some(index));
            }
        }
        Ok((kind, count))
    }

    pub fn asks_about_target(&self, rule: &Rule) -> bool {
        let is_on_target =
            |counter: usize| self.counter(counter).is_mark && !self.counter(counter).on_ally;
        rule.reads().any(is_on_target) || rule.guard.facts.iter().any(Fact::is_about_target)
    }

    pub fn makes_attack_rolls(&self) -> bool {
        self.model
            .challenges
            .iter()
            .any(|challenge| challenge.judge.kind == crate::CheckKind::Attack)
    }

    pub fn takes_action(&self, rule: &Rule) -> bool {
        rule.cost
            .iter()
            .any(|&(counter, _)| Some(counter) == self.action)
    }

    pub fn is_slot(&self, counter: usize) -> bool {
        is_slot_counter(&self.model.counters[counter].0)
    }

    pub fn counter(&self, index: usize) -> &Counter {
        &self.model.counters[index].1
    }

    pub fn fresh_counters(&self) -> Vec<Count> {
        self.model
            .counters
            .iter()
            .map(|(_, counter)| Count::at_start(counter))
            .collect()
    }

    pub fn has_rules(&self, role: AppliesTo, window: Window) -> bool {
        self.windows[role as usize].has(window)
    }
}

pub(super) fn concentrates(rule: &Rule, model: &Model) -> bool {
    let needs_it = |counter: usize| model.counters[counter].1.concentration;
    let gives = |deed| matches!(deed, Outward::Give { counter, .. } if needs_it(counter));
    let raises = rule
        .writes()
        .any(|counter| needs_it(counter) && rule.raises(counter, model.counters[counter].1.start));
    rule.begins_concentration
        || (rule.spell_level.is_some() && (raises || rule.outward().any(gives)))
}
