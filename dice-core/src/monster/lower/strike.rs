//! A strike, as an attack and the rules that follow from it.

use super::{Lowering, Way, key};
use crate::data::Number;
use crate::monster::clauses::CHARGE;
use crate::monster::stat_block::{
    Area, Choice, Deed, Harm, Limit, Power, Roll, Save, Section, Strike, Uses,
};
use crate::{
    Attack, Counter, Effect, GrantedAttack, Guard, Mode, Outcome, Period, Rank, Rule, Window,
};

/// The variable that says how many an area reaches. With 0, its shape does.
const AREA: &str = "area";

fn grant(name: &str) -> Effect {
    Effect::attack(GrantedAttack::new().name(name))
}

fn with(guard: &Guard, more: &Guard) -> Guard {
    let mut both = guard.clone();
    both.add(more.clone());
    // Of two bounds on one thing, the first stands.
    both.set_twice = None;
    both
}

fn save_attack(save: Save, damage: &str) -> Attack {
    let attack = Attack::save(save.ability, save.dc, damage).tag("nonmagical");
    if save.halves {
        attack
    } else {
        attack.none_on_success()
    }
}

/// All of a harm's usual damage. One roll serves an area, so it is one text.
fn damage_of(harm: &Harm) -> String {
    let is_replaced = usize::from(harm.other_damage.is_some());
    Some(harm.damage[is_replaced.min(harm.damage.len())..].join(" + "))
        .filter(|text| !text.is_empty())
        .unwrap_or("0".into())
}

impl Lowering<'_> {
    fn has_magic_weapons(&self) -> bool {
        self.block
            .powers
            .iter()
            .any(|power| matches!(&power.deed, Deed::Rules(rules) if rules.makes_weapons_magical))
    }

    fn attack(&mut self, strike: &Strike) -> Attack {
        let harm = &strike.harm;
        let mut attack = match strike.roll {
            Roll::Attack {
                to_hit,
                is_melee,
                is_ranged,
                is_spell,
            } => {
                let is_ranged = is_ranged && (!is_melee || self.defences.rank == Some(Rank::Back));
                let (first, extra) = harm
                    .damage
                    .split_first()
                    .map_or(("0", &[][..]), |(first, extra)| (first, extra));
                let attack = Attack::new(
                    to_hit,
                    if harm.other_damage.is_some() {
                        "0"
                    } else {
                        first
                    },
                );
                let attack = extra.iter().fold(attack, |attack, part| attack.extra(part));
                let attack = attack
                    .tag(if is_ranged { "ranged" } else { "melee" })
                    .tag(if is_spell { "spell" } else { "weapon" });
                if self.has_magic_weapons() {
                    attack.tag("magical")
                } else {
                    attack
                }
            }
            Roll::Save(save) => save_attack(save, &damage_of(harm)),
            _ => Attack::new("auto", &damage_of(harm)).tag("magic"),
        };
        match strike.area {
            Area::Targets(1) => {}
            Area::Targets(_) if matches!(strike.roll, Roll::Attack { .. }) => {}
            Area::Targets(count) => attack = attack.area(count.max(1)),
            Area::Shaped(shape) => {
                (attack.area, attack.shape) =
                    (Some(Number::Formula(format!("@{AREA}"))), Some(shape));
                self.build = self.build.clone().variable(AREA, 0);
            }
        }
        attack
    }

    /// Whom a strike can be aimed at, and when.
    fn needs(&mut self, power: &Power, strike: &Strike) -> Guard {
        let mut needs = strike.needs.clone();
        if strike.works_once {
            needs = needs.at_most(&format!("used_to_{}", key(&power.name)), 0);
        }
        if let Some(
            limit @ &Limit {
                place: Some(place),
                uses: Uses::Day(uses),
                ..
            },
        ) = power.limit.as_ref()
        {
            let (counter, left) = (self.limit(limit), (uses + 1).saturating_sub(place));
            needs = needs.at_least(&counter, left).at_most(&counter, left);
        }
        needs
    }

    pub(super) fn strike(&mut self, place: usize, strike: &Strike) {
        let (power, name) = (&self.block.powers[place], &self.names[place].clone());
        match &strike.roll {
            Roll::Charge(attack) => return self.charge(name, attack, strike),
            Roll::SecondHit(attacks) => return self.second_hit(name, attacks, strike),
            _ => {}
        }
        let (mut attack, needs) = (self.attack(strike).name(name), self.needs(power, strike));
        let offered = Vec::from_iter(
            self.offered
                .iter()
                .filter(|(choice, _)| *choice == Choice::Power(place))
                .map(|(_, way)| way.clone()),
        );
        let mut ways = Vec::from_iter(offered.into_iter().map(|way| self.limited(way, power)));
        if strike.trigger.is_none() && !self.in_multiattack.contains(&place) {
            ways.insert(0, self.own_way(power));
        }
        match (strike.trigger, &ways[..]) {
            (None, [way @ Way { name: None, .. }]) if !way.is_legendary() => {
                (attack.cost, attack.when) = (way.rule(name).cost, needs);
            }
            (trigger, _) => {
                attack = attack.count(0);
                self.build.rules.extend(
                    ways.iter()
                        .map(|way| way.rule(name).when(needs.clone()).effect(grant(name))),
                );
                if let Some(window) = trigger {
                    let mut rule = Rule::new(name, window).when(needs).effect(grant(name));
                    let way = if power.section == Section::Reactions {
                        self.own_way(power)
                    } else {
                        self.limited(Way::default(), power)
                    };
                    rule.cost = way.rule(name).cost;
                    self.build.rules.push(rule);
                }
            }
        }
        self.build.attacks.push(attack);
        self.aftermath(name, strike);
        if strike.works_once {
            let counter = format!("used_to_{}", key(&power.name));
            self.declare(&counter, Counter::new(0).on_target());
            let has_saved = Guard::new().tag(name).outcome(Outcome::Success);
            // What lasts until a save is made leaves its bearer used to it too.
            let lasts = strike
                .harm
                .afflictions
                .iter()
                .any(|affliction| affliction.repeats.is_some());
            let when = if lasts {
                Guard::new().tag(name)
            } else {
                has_saved
            };
            self.build.rules.push(
                Rule::new(&format!("{name}: once"), Window::DamageDealt)
                    .when(when)
                    .effect(Effect::set(&counter, 1)),
            );
        }
    }

    fn aftermath(&mut self, name: &str, strike: &Strike) {
        let own = Guard::new().tag(name);
        if let Some(guard) = &strike.advantage_if {
            self.build.rules.push(
                Rule::new(&format!("{name}: advantage"), Window::BeforeRoll)
                    .when(with(&own, guard))
                    .effect(Effect::grant(Mode::Advantage)),
            );
        }
        let lands = match strike.roll {
            Roll::Attack { .. } => own.clone().outcome(Outcome::Hit).outcome(Outcome::Crit),
            Roll::Save(_) => own.clone().outcome(Outcome::Failure),
            _ => own.clone(),
        };
        if let (Some((guard, other)), Some(usual)) =
            (&strike.harm.other_damage, strike.harm.damage.first())
        {
            // The first of a group that applies is the one that counts.
            let rule = |damage: &str| {
                Rule::new(&format!("{name}: damage"), Window::Outcome)
                    .group(&key(name))
                    .effect(Effect::add_damage(damage))
            };
            self.build.rules.extend([
                rule(other).when(with(&own, guard)),
                rule(usual).when(own.clone()),
            ]);
        }
        self.harm(name, &lands, &strike.harm);
        self.rider(name, &lands, strike);
        self.end_charge(name, own);
    }

    /// A charge is the first such attack of a fight.
    fn end_charge(&mut self, name: &str, own: Guard) {
        if self
            .build
            .rules
            .iter()
            .any(|rule| rule.when.at_least.contains_key(CHARGE) && rule.name.starts_with(name))
        {
            self.declare(CHARGE, Counter::new(1));
            self.build.rules.push(
                Rule::new(&format!("{name}: closed in"), Window::TurnEnd)
                    .when(Guard::new().at_least(CHARGE, 1))
                    .effect(Effect::set(CHARGE, 0)),
            );
            self.build.rules.push(
                Rule::new(&format!("{name}: charged"), Window::DamageDealt)
                    .when(own.at_least(CHARGE, 1))
                    .effect(Effect::set(CHARGE, 0)),
            );
        }
    }

    fn charge(&mut self, name: &str, attack: &str, strike: &Strike) {
        let Some(attack) = self.attack_called(attack) else {
            return self.build.left_out.push(name.into());
        };
        let own = Guard::new().tag(attack);
        let lands = with(
            &own.clone().outcome(Outcome::Hit).outcome(Outcome::Crit),
            &strike.needs,
        );
        self.add_to_hit(name, &lands, strike);
        self.end_charge(name, own);
    }

    fn second_hit(&mut self, name: &str, attacks: &[String], strike: &Strike) {
        let names = attacks
            .iter()
            .map(|attack| self.attack_called(attack).cloned());
        let Some(names) = names.collect::<Option<Vec<String>>>() else {
            return self.build.left_out.push(name.into());
        };
        let counter = key(name);
        for attack in &mut self.build.attacks {
            if names.is_empty() || attack.name.as_ref().is_some_and(|own| names.contains(own)) {
                *attack = attack.clone().tag(&counter);
            }
        }
        self.declare(
            &counter,
            Counter::new(0).max(2).on_target().reset(Period::Turn),
        );
        let hits = Guard::new()
            .tag(&counter)
            .outcome(Outcome::Hit)
            .outcome(Outcome::Crit);
        let second = hits.clone().at_least(&counter, 1).at_most(&counter, 1);
        self.add_to_hit(name, &with(&second, &strike.needs), strike);
        self.build.rules.push(
            Rule::new(&format!("{name}: count"), Window::DamageDealt)
                .when(hits)
                .effect(Effect::add(&counter, 1)),
        );
    }

    /// A strike with no roll of its own, which follows from another's hit.
    fn add_to_hit(&mut self, name: &str, lands: &Guard, strike: &Strike) {
        for damage in &strike.harm.damage {
            self.build.rules.push(
                Rule::new(&format!("{name}: damage"), Window::Outcome)
                    .when(lands.clone())
                    .effect(Effect::add_damage(damage)),
            );
        }
        self.harm(name, lands, &strike.harm);
        self.rider(name, lands, strike);
    }

    /// All that follows from a hit or a failed save, but for its usual damage.
    fn harm(&mut self, name: &str, lands: &Guard, harm: &Harm) {
        let rule = |what: &str, window, guard: &Guard| {
            Rule::new(&format!("{name}: {what}"), window).when(with(lands, guard))
        };
        for (guard, damage) in &harm.extra_damage {
            self.build.rules.push(
                rule("more damage", Window::Outcome, guard).effect(Effect::add_damage(damage)),
            );
        }
        // A bound on hit points is about those that the target had before the blow.
        let window = |guard: &Guard| {
            if guard.hp_at_most.is_some() {
                Window::Outcome
            } else {
                Window::DamageDealt
            }
        };
        for (guard, effect) in &harm.effects {
            self.build
                .rules
                .push(rule("effect", window(guard), guard).effect(effect.clone()));
        }
        for affliction in &harm.afflictions {
            if let Some((what, effect)) = self.afflict(name, affliction) {
                self.build
                    .rules
                    .push(rule(&what, window(&affliction.when), &affliction.when).effect(effect));
            }
        }
        self.follow_ups(name, lands, harm);
    }

    fn follow_ups(&mut self, name: &str, lands: &Guard, harm: &Harm) {
        for (guard, attack, is_bonus) in &harm.follow_ups {
            let Some(attack) = self.attack_called(attack) else {
                self.build
                    .left_out
                    .push(format!("of {name}, \"the attack that follows\""));
                continue;
            };
            let rule = Rule::new(&format!("{name}: follow-up"), Window::DamageDealt)
                .when(with(lands, guard))
                .effect(grant(attack));
            self.build.rules.push(if *is_bonus {
                rule.cost("bonus_action", 1)
            } else {
                rule
            });
        }
    }

    fn rider(&mut self, name: &str, lands: &Guard, strike: &Strike) {
        let Some((whom, save, harm)) = strike.rider.as_ref().filter(|(.., harm)| !harm.is_empty())
        else {
            return;
        };
        let rule = Rule::new(&format!("{name}: save"), Window::DamageDealt).when(with(lands, whom));
        let is_simple = harm.damage.is_empty()
            && harm.extra_damage.is_empty()
            && harm
                .effects
                .iter()
                .map(|(guard, _)| guard)
                .chain(harm.afflictions.iter().map(|own| &own.when))
                .all(|guard| *guard == Guard::new());
        if is_simple {
            let mut rule = rule.save(save.ability, save.dc);
            rule.save.iter_mut().for_each(|save| save.nonmagical = true);
            rule.effects
                .extend(harm.effects.iter().map(|(_, effect)| effect.clone()));
            rule.effects.extend(
                harm.afflictions
                    .iter()
                    .filter_map(|affliction| Some(self.afflict(name, affliction)?.1)),
            );
            self.build.rules.push(rule);
            return self.follow_ups(name, lands, harm);
        }
        let own = &format!("{name} save");
        self.build
            .attacks
            .push(save_attack(*save, &damage_of(harm)).name(own).count(0));
        self.build
            .rules
            .push(rule.when(Guard::new().killed(false)).effect(grant(own)));
        self.harm(own, &Guard::new().tag(own).outcome(Outcome::Failure), harm);
    }
}
