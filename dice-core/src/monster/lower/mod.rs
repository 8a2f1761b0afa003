//! From a [`StatBlock`] to a build.
//!
//! First each way to pay for each strike and spell is found: its own action, a part of a
//! Multiattack, or a legendary action. Then each is written once, with those ways.

mod affliction;
mod routines;
mod spells;
mod strike;

use std::collections::BTreeMap;

use super::stat_block::{Choice, Deed, Limit, Power, Roll, Rules, Section, StatBlock, Uses};
use crate::build::LEGENDARY_ACTIONS;
use crate::data::fold;
use crate::{Build, Counter, Effect, Fraction, Guard, Period, Rank, Result, Rule, Target, Window};

const USUAL_AC: i32 = 15;
/// Many a swordsman carries a crossbow that deals about as much.
const CLEARLY_MORE: f64 = 1.1;

/// One way to pay for something.
#[derive(Clone, Default)]
struct Way {
    /// Of the entry that offers it, unless that is the power's own.
    name: Option<String>,
    cost: BTreeMap<String, u32>,
}

impl Way {
    fn with(mut self, counter: &str, amount: u32) -> Self {
        *self.cost.entry(counter.into()).or_default() += amount;
        self
    }

    fn is_legendary(&self) -> bool {
        self.cost.contains_key(LEGENDARY_ACTIONS)
    }

    /// An optional rule that pays in this way.
    fn rule(&self, name: &str) -> Rule {
        let name = self.name.as_deref().unwrap_or(name);
        let rule = match self.is_legendary() {
            true => Rule::new(name, Window::AfterFoeTurn).group(LEGENDARY_ACTIONS),
            false => Rule::new(name, Window::Action),
        };
        self.cost
            .iter()
            .fold(rule.optional(), |rule, (counter, &amount)| {
                rule.cost(counter, amount)
            })
    }
}

struct Lowering<'a> {
    block: &'a StatBlock,
    build: Build,
    defences: Target,
    /// By power, the name of its attack, made unique.
    names: Vec<String>,
    /// The ways that routines offer.
    offered: Vec<(Choice, Way)>,
    /// The powers that a Multiattack has, which are never worth an action alone.
    in_multiattack: Vec<usize>,
}

/// A name for a counter.
fn key(name: &str) -> String {
    let plain = name.replace(
        |character: char| !character.is_alphanumeric() && character != '_',
        " ",
    );
    match &Vec::from_iter(plain.split_whitespace())[..] {
        [] => "unnamed".into(),
        words => fold(&words.join(" ")),
    }
}

impl StatBlock {
    pub fn into_build(self) -> Result<Build> {
        let header = &self.header;
        let mut build = Build::new(Target::new());
        (build.name, build.challenge, build.left_out) = (
            header.name.clone(),
            header.challenge.clone(),
            header.left_out.clone(),
        );
        build.xp = header
            .xp
            .or(header.challenge.as_ref().and_then(crate::build::xp_of));
        build.edition = header.year.name().parse().ok();
        let mut names = Vec::<String>::new();
        for power in &self.powers {
            let is_taken = names.iter().any(|name| fold(name) == fold(&power.name));
            names.push(if is_taken {
                format!("{} {}", power.name, names.len() + 1)
            } else {
                power.name.clone()
            });
        }
        let mut lowering = Lowering {
            block: &self,
            build,
            defences: header.defences.clone(),
            names,
            offered: Vec::new(),
            in_multiattack: Vec::new(),
        };
        lowering.defences.rank = self.fights_at_range().then_some(Rank::Back);
        for (place, power) in self.powers.iter().enumerate() {
            if let Deed::Routines(routines) = &power.deed {
                lowering.routines(place, routines);
            }
        }
        for (place, power) in self.powers.iter().enumerate() {
            match &power.deed {
                Deed::Strike(strike) => lowering.strike(place, strike),
                Deed::Rules(rules) => lowering.rules(power, rules),
                _ => {}
            }
        }
        lowering.spells();
        let build = lowering.build.defences(lowering.defences);
        build.check().map(|()| build)
    }

    /// Whether it has spells and no Multiattack of weapons, or an attack from afar is clearly its best.
    fn fights_at_range(&self) -> bool {
        let best = |wants_melee: bool| {
            let means = self
                .powers
                .iter()
                .filter_map(|power| self.usual_damage(power, wants_melee));
            means.fold(0.0, f64::max)
        };
        let has_routine = self.powers.iter().any(|power| {
            power.section == Section::Actions && matches!(power.deed, Deed::Routines(_))
        });
        let margin = if self.casts_at_foes() {
            1.0
        } else {
            CLEARLY_MORE
        };
        let is_large = self.header.defences.size > crate::Size::Medium;
        !is_large
            && ((best(false) > margin * best(true) && !self.repeats_melee())
                || (self.casts_at_foes() && !has_routine))
    }

    /// What an unlimited attack of this reach deals to a usual character, on average.
    fn usual_damage(&self, power: &Power, wants_melee: bool) -> Option<f64> {
        let Deed::Strike(strike) = &power.deed else {
            return None;
        };
        let Roll::Attack {
            to_hit,
            is_melee,
            is_ranged,
            is_spell,
        } = strike.roll
        else {
            return None;
        };
        let is_close = is_melee && !(is_ranged && (is_spell || self.casts_at_foes()));
        if power.limit.is_some() || is_close != wants_melee {
            return None;
        }
        let mean = crate::parse(&strike.harm.damage.join("+"))
            .ok()?
            .mean()
            .ok()?;
        let faces_that_hit = (21 - USUAL_AC).saturating_add(to_hit).clamp(1, 19);
        Some(mean.to_f64() * f64::from(faces_that_hit) / 20.0)
    }

    fn casts_at_foes(&self) -> bool {
        self.powers.iter().any(|power| matches!(&power.deed, Deed::Spells(own) if own.spells.len() > 1 && own.spells.iter().any(|listed| listed.spell.takes("dc"))))
    }

    /// Whether its Multiattack has attacks in it that are made only at close quarters, and none from afar.
    fn repeats_melee(&self) -> bool {
        let routines = self.powers.iter().flat_map(|power| {
            if let Deed::Routines(routines) = &power.deed {
                &routines[..]
            } else {
                &[]
            }
        });
        let mut options = routines
            .flat_map(|routine| &routine.parts)
            .flat_map(|part| &part.options)
            .peekable();
        let is_ranged = |option: &Choice| match option {
            Choice::Power(place) => {
                matches!(&self.powers[*place].deed, Deed::Strike(strike) if matches!(strike.roll, Roll::Attack { is_ranged: true, .. }))
            }
            Choice::Spell(..) => false,
        };
        options.peek().is_some() && !options.any(is_ranged)
    }
}

impl Lowering<'_> {
    fn declare(&mut self, name: &str, counter: Counter) {
        self.build.counters.insert(name.into(), counter);
    }

    /// The counter of a limit, with the rule that recharges it.
    fn limit(
        &mut self,
        Limit {
            name: title, uses, ..
        }: &Limit,
    ) -> String {
        let name = key(title);
        if let (Uses::Recharge(least), false) = (*uses, self.build.counters.contains_key(&name)) {
            let rule = Rule::new(&format!("{title}: recharge"), Window::TurnStart)
                .when(Guard::new().at_most(&name, 0));
            self.build.rules.push(
                rule.chance(Fraction::ratio(7 - least, 6u8))
                    .effect(Effect::set(&name, 1)),
            );
        }
        let counter = match *uses {
            Uses::Recharge(_) => Counter::new(1),
            Uses::Day(uses) => Counter::new(uses).reset(Period::Day),
            Uses::Rest(uses) => Counter::new(uses).reset(Period::ShortRest),
        };
        self.declare(&name, counter);
        name
    }

    /// With what any use of a power costs.
    fn limited(&mut self, mut way: Way, power: &Power) -> Way {
        if let Some(limit) = &power.limit {
            way.cost.insert(self.limit(limit), 1);
        }
        if power.is_once_a_round {
            let ready = format!("{}_ready", key(&power.name));
            self.declare(&ready, Counter::new(1).reset(Period::Round));
            way.cost.insert(ready, 1);
        }
        way
    }

    /// The way that a power's own section gives.
    fn own_way(&mut self, power: &Power) -> Way {
        let time = match power.section {
            Section::BonusActions => Way::default().with("bonus_action", 1),
            Section::Reactions => Way::default().with("reaction", 1),
            Section::Legendary => {
                self.declare(
                    LEGENDARY_ACTIONS,
                    Counter::new(self.block.legendary_actions.max(power.price))
                        .reset(Period::Round),
                );
                Way::default().with(LEGENDARY_ACTIONS, power.price)
            }
            _ => Way::default().with("action", 1),
        };
        self.limited(time, power)
    }

    fn rules(&mut self, power: &Power, rules: &Rules) {
        self.defences.magic_resistance |= rules.magic_resistance;
        self.defences.lingers |= rules.lingers;
        let is_new = |feature: &&crate::Feature| {
            !self
                .build
                .features
                .iter()
                .any(|own| own.has_name_of(feature))
        };
        self.build.features.extend(Vec::from_iter(
            rules.features.iter().filter(is_new).cloned(),
        ));
        self.build.counters.extend(rules.counters.clone());
        self.build.attacks.extend(rules.attacks.iter().cloned());
        for mut rule in rules.rules.iter().cloned() {
            let names_an_attack = |effect: &Effect| matches!(&effect.0, crate::build::Change::Attack(granted) if granted.0.name.as_ref().is_some_and(|name| self.attack_called(name).is_none() && *name != power.name));
            if rule.effects.iter().any(names_an_attack) {
                self.build.left_out.push(power.name.clone());
                continue;
            }
            if rule.optional {
                let way = if rule.cost.remove("action").is_some() {
                    self.own_way(power)
                } else {
                    self.limited(Way::default(), power)
                };
                if way.is_legendary() {
                    (rule.window, rule.group) =
                        (Window::AfterFoeTurn, Some(LEGENDARY_ACTIONS.into()));
                }
                rule.cost.extend(
                    way.cost
                        .into_iter()
                        .map(|(counter, amount)| (counter, amount.into())),
                );
            }
            self.build.rules.push(rule);
        }
    }

    /// The name in the build of the attack that some text calls so.
    fn attack_called(&self, name: &str) -> Option<&String> {
        let stem = |name: &str| key(name).trim_end_matches('s').to_owned();
        let is_it = |power: &Power| {
            matches!(&power.deed, Deed::Strike(strike) if matches!(strike.roll, Roll::Attack { .. }))
                && stem(&power.name) == stem(name)
        };
        Some(&self.names[self.block.powers.iter().position(is_it)?])
    }
}
