//! The target's numbers and defences.

use super::scope::Scope;
use crate::attack::{Defence, Defences};
use crate::build::{Build, Change, Effect, LEVELS, Leveled, Rule};
use crate::data::{Flags, Text, require};
use crate::distribution::Table;
use crate::limits::Meter;
use crate::notation::terms::named_type;
use crate::rules::{AppliesTo, Condition};
use crate::rules::{Foe, Setting};
use crate::{Ability, Error, Fraction, Limits, Rank, Result, Target};

/// Each damage type that a defence names, with its key and what it does.
pub(super) fn typed_defences(
    target: &Target,
    scope: &Scope,
) -> Result<Vec<(&'static str, String, Defence)>> {
    let mut all = Vec::new();
    for (key, names, defence) in [
        ("immune", &target.immune, Defence::Immune),
        ("resistant", &target.resistant, Defence::Resistant),
        ("vulnerable", &target.vulnerable, Defence::Vulnerable),
        (
            "immune_nonmagical",
            &target.immune_nonmagical,
            Defence::ImmuneToNonmagical,
        ),
        (
            "resistant_nonmagical",
            &target.resistant_nonmagical,
            Defence::ResistantToNonmagical,
        ),
    ] {
        all.extend(names.iter().map(|name| (key, name, defence)));
    }
    for (name, amount) in &target.flat_weakness {
        let amount = scope.number(&format!("flat_weakness.{name}"), amount)?;
        all.push(("flat_weakness", name, Defence::FlatWeakness(amount)));
    }
    for (name, amount) in &target.flat_resistance {
        let amount = scope.number(&format!("flat_resistance.{name}"), amount)?;
        all.push(("flat_resistance", name, Defence::FlatResistance(amount)));
    }
    let with_type = |(key, name, defence): (_, &String, _)| {
        Ok((
            key,
            named_type(name).map_err(|error| error.under(key))?,
            defence,
        ))
    };
    all.into_iter().map(with_type).collect()
}

/// More would only be refused later, and more slowly.
const MOST_TARGETS: usize = 32;

/// A target with its formulas worked out.
#[derive(Clone)]
pub(crate) struct Stats {
    pub foe: Foe,
    saves: Vec<(Ability, i32)>,
    pub initiative: i32,
    pub legendary_resistance: u32,
    pub magic_resistance: bool,
    pub condition_immune: Flags<Condition>,
    pub defences: Defences,
    /// Its hit points when it is unhurt. Those of `foe` are what it comes with.
    pub most_hp: Option<u32>,
    pub initiative_advantage: bool,
    pub rank: Rank,
    pub flies: bool,
    pub lingers: bool,
    pub escape_bonus: Option<i32>,
    /// What each kind of Hit Die heals, and how many it has.
    pub hit_dice: Vec<(Table, u32)>,
}

/// The build's target, or each of its targets as often as it is counted.
pub(super) fn of_build(build: &Build, scope: &Scope) -> Result<(Setting, Vec<Stats>)> {
    if build.targets.is_empty() && build.target.count.is_none() {
        return Ok((
            Setting::Lone,
            vec![Stats::new(&build.target, "target", scope)?],
        ));
    }
    require(
        build.targets.is_empty() || build.target == Target::new(),
        "targets",
        "a build has `target` or `targets`, not both",
    )?;
    let listed = build
        .targets
        .iter()
        .enumerate()
        .map(|(index, target)| (format!("targets[{index}]"), target));
    let mut all = Vec::new();
    for (key, target) in listed.chain(
        build
            .targets
            .is_empty()
            .then(|| ("target".into(), &build.target)),
    ) {
        let count = scope
            .optional(&format!("{key}.count"), &target.count)?
            .unwrap_or(1) as usize;
        require(
            count <= MOST_TARGETS - all.len(),
            &key,
            format_args!("there can be at most {MOST_TARGETS} targets"),
        )?;
        all.extend(std::iter::repeat_n(Stats::new(target, &key, scope)?, count));
    }
    require(
        !all.is_empty(),
        "targets",
        "there must be at least one target",
    )?;
    Ok((Setting::Listed, all))
}

/// The build's own defences, which name whatever else it has to protect or heal itself.
pub(crate) fn as_target(build: &Build) -> Result<Target> {
    let mut target = own_defences(build, &Meter::new(&Limits::default()))?;
    let level = build.level.unwrap_or(*LEVELS.start());
    let protects = |rule: &Rule| {
        let heals = |effect: &Effect| {
            matches!(
                effect.0,
                Change::Heal(_)
                    | Change::HealAlly(_)
                    | Change::HealAllies(_)
                    | Change::StayUp(_)
                    | Change::TemporaryHp(_)
            )
        };
        let guards = matches!(
            rule.applies_to,
            AppliesTo::AttacksOnSelf | AppliesTo::AttacksOnSide
        );
        rule.levels().contains(&level) && (guards || rule.effects.iter().any(heals))
    };
    for feature in build
        .features
        .iter()
        .filter(|feature| feature.levels().contains(&level))
    {
        let definition = feature.standard(build.year())?.0.define()?;
        if definition.rules.iter().any(protects) {
            target.left_out.push(definition.title);
        }
    }
    let own = build.rules.iter().filter(|rule| protects(rule));
    target.left_out.extend(own.map(|rule| rule.name.clone()));
    Ok(target)
}

/// The build's `defences`, with every formula worked out at its level.
fn own_defences(build: &Build, meter: &Meter) -> Result<Target> {
    let missing =
        || Error::data("this needs `[defences]`, with its AC and hit points").under("defences");
    let mut own = build.defences.clone().ok_or_else(missing)?;
    let scope = Scope::new(build, build.level.unwrap_or(*LEVELS.start()), meter)?;
    let mut settle = || -> Result<()> {
        for (key, number) in [
            ("ac", own.ac.as_mut()),
            ("initiative", Some(&mut own.initiative)),
            ("escape_bonus", own.escape_bonus.as_mut()),
        ] {
            scope.settle(key, number)?;
        }
        for (key, number) in [
            ("hp", own.hp.as_mut()),
            ("count", own.count.as_mut()),
            ("start_hp", own.start_hp.as_mut()),
            ("reduction", Some(&mut own.reduction)),
            ("least_damage", Some(&mut own.least_damage)),
            ("legendary_resistance", Some(&mut own.legendary_resistance)),
        ] {
            scope.settle(key, number)?;
        }
        scope.settle("multiplier", own.multiplier.as_mut())?;
        scope.settle("hit_dice", own.hit_dice.values_mut())?;
        scope.settle("saves", own.saves.values_mut())?;
        scope.settle("flat_weakness", own.flat_weakness.values_mut())?;
        scope.settle("flat_resistance", own.flat_resistance.values_mut())
    };
    settle().map_err(|error| error.under("defences"))?;
    own.count = build.count.map(Into::into).or(own.count);
    own.name = own.name.or_else(|| build.name.clone());
    Ok(own)
}

impl Stats {
    /// Those of a creature in an encounter, and how many there are like it.
    pub fn of_defences(build: &Build, meter: &Meter) -> Result<(Self, u32)> {
        let scope = Scope::new(build, build.level.unwrap_or(*LEVELS.start()), meter)?;
        let own = own_defences(build, meter)?;
        let count = scope.optional("defences.count", &own.count)?.unwrap_or(1);
        Ok((Self::new(&own, "defences", &scope)?, count))
    }

    pub(super) fn new(target: &Target, key: &str, scope: &Scope) -> Result<Self> {
        Self::read(target, key, scope).map_err(|error| error.under(key))
    }

    fn read(target: &Target, key: &str, scope: &Scope) -> Result<Self> {
        let hp = scope.optional("hp", &target.hp)?;
        require(hp != Some(0), "hp", "a target needs at least 1 hit point")?;
        let start_hp = scope.optional("start_hp", &target.start_hp)?;
        require(start_hp <= hp, "start_hp", "this cannot be more than `hp`")?;
        require(
            start_hp != Some(0) || key == "defences",
            "start_hp",
            "a target needs at least 1 hit point",
        )?;
        let mut hit_dice = Vec::new();
        for (die, count) in &target.hit_dice {
            let table = scope
                .expr(&Text::of(die))
                .and_then(|die| die.table_within(scope.meter));
            hit_dice.push((
                table.map_err(|error| error.at_key("hit_dice"))?,
                scope.number("hit_dice", count)?,
            ));
        }
        let multiplier = scope
            .optional("multiplier", &target.multiplier)?
            .unwrap_or(Fraction::ONE);
        require(
            multiplier >= Fraction::ZERO,
            "multiplier",
            "a multiplier cannot be negative",
        )?;
        let typed = typed_defences(target, scope)?.into_iter();
        let typed = typed.map(|(_, name, defence)| (name, defence)).collect();
        let mut saves = Vec::new();
        for (&ability, bonus) in &target.saves {
            saves.push((ability, scope.number(&format!("saves.{ability}"), bonus)?));
        }
        let conditions: Result<_> = target
            .condition_immune
            .iter()
            .map(|name| name.parse())
            .collect();
        let reduction = scope.number("reduction", &target.reduction)?;
        let least = scope.number("least_damage", &target.least_damage)?;
        Ok(Self {
            foe: Foe {
                name: target.name.clone(),
                key: key.into(),
                ac: scope.optional("ac", &target.ac)?,
                hp: start_hp.or(hp),
                kind: target.kind,
                size: target.size,
            },
            most_hp: hp,
            initiative_advantage: target.initiative_advantage,
            rank: target.rank.unwrap_or_default(),
            flies: target.flies,
            lingers: target.lingers,
            escape_bonus: scope.optional("escape_bonus", &target.escape_bonus)?,
            hit_dice,
            saves,
            initiative: scope.number("initiative", &target.initiative)?,
            legendary_resistance: scope
                .number("legendary_resistance", &target.legendary_resistance)?,
            magic_resistance: target.magic_resistance,
            condition_immune: conditions.map_err(|error| error.under("condition_immune"))?,
            defences: Defences::new(typed, reduction, multiplier, least),
        })
    }

    /// The ability that it saves with, where it may choose.
    pub fn better_save(&self, ability: Ability, other: Option<Ability>) -> Ability {
        other
            .filter(|&other| self.save_bonus(other) > self.save_bonus(ability))
            .unwrap_or(ability)
    }

    /// A save that is given under one game's name serves the other's too.
    pub fn save_bonus(&self, ability: Ability) -> i32 {
        let given = |ability| self.saves.iter().find(|(own, _)| *own == ability);
        given(ability)
            .or_else(|| given(ability.counterpart()))
            .map_or(0, |&(_, bonus)| bonus)
    }
}
