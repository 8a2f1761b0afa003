//! Works out the [`Habits`] of each kind of creature.

use super::basics::{is_disabling, is_time};
use super::edge::Edge;
use super::habits::Habits;
use super::playbook::{Gist, Playbook};
use crate::encounter::keys::Side;
use crate::encounter::kind::{Kind, concentrates};
use crate::encounter::roster::Roster;
use crate::limits::Meter;
use crate::rules::{AppliesTo, Effect, Grant, Rule, Window};
use crate::{CheckKind, Result};

const ROUNDS: usize = 3;
/// No turn is forecast to have more options taken in it.
const MOST_CHOICES: usize = 12;
/// More kinds of foe than this add nothing to a mean.
const MOST_FOES: usize = 8;

/// One kind of creature against the mean of its foes.
pub(super) struct Forecast<'a> {
    pub playbook: &'a Playbook,
    roster: &'a Roster,
    pub own: usize,
    pub kind: &'a Kind,
    /// Their kinds, each with its share.
    foes: &'a [(usize, f64)],
    /// By attack, the mean damage of one, in all its area.
    attacks: Vec<f64>,
}

/// The kinds of a side, each with its share of the members.
fn shares(roster: &Roster, side: Side) -> Vec<(usize, f64)> {
    let mut counts = vec![0.0; roster.kinds.len()];
    roster
        .of_side(side)
        .for_each(|id| counts[roster.members[id].kind] += 1.0);
    let all = roster.of_side(side).len() as f64;
    counts
        .into_iter()
        .enumerate()
        .filter(|&(_, count)| count > 0.0)
        .map(|(kind, count)| (kind, count / all))
        .collect()
}

/// The commonest of them, with their shares made whole again.
fn commonest(mut kinds: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    kinds.sort_by(|a, b| b.1.total_cmp(&a.1));
    kinds.truncate(MOST_FOES);
    let all: f64 = kinds.iter().map(|(_, share)| share).sum();
    kinds
        .into_iter()
        .map(|(kind, share)| (kind, share / all))
        .collect()
}

impl Playbook {
    pub fn new(roster: &Roster, meter: &Meter) -> Result<Self> {
        let mut playbook = Self::without_habits(roster, meter)?;
        fill_in(&mut playbook, roster);
        Ok(playbook)
    }
}

fn fill_in(playbook: &mut Playbook, roster: &Roster) {
    let sides = Side::BOTH.map(|side| shares(roster, side));
    let samples = sides.clone().map(commonest);
    for (own, kind) in roster.kinds.iter().enumerate() {
        let forecast = Forecast::new(playbook, roster, own, &samples[kind.side.other() as usize]);
        let (habits, usual) = (forecast.habits(), forecast.usual_attack());
        (
            playbook.profiles[own].habits,
            playbook.profiles[own].usual_attack,
        ) = (habits, usual);
    }
    for (side, kinds) in Side::BOTH.into_iter().zip(&sides) {
        let taken = |defender: usize| -> f64 {
            let by = |&(attacker, share): &(usize, f64)| {
                let (profile, matchups) = (
                    &playbook.profiles[attacker],
                    playbook.matchups(roster, attacker, defender),
                );
                let mean = |&(attack, times): &(usize, f64)| times * matchups[attack].usual;
                share * profile.habits.routine.iter().map(mean).sum::<f64>()
            };
            samples[side.other() as usize].iter().map(by).sum::<f64>() + 0.01
        };
        let taken = Vec::from_iter(kinds.iter().map(|&(kind, _)| taken(kind)));
        let mean: f64 = taken
            .iter()
            .zip(kinds)
            .map(|(taken, (_, share))| taken * share)
            .sum();
        for (taken, &(kind, share)) in taken.into_iter().zip(kinds) {
            let (own, typical) = (
                &mut playbook.profiles[kind].habits,
                &mut playbook.typical[side as usize],
            );
            own.softness = (taken / mean).clamp(0.25, 4.0);
            typical.threat += share * own.threat;
            typical.rolls += share * own.rolls;
            typical.hit += share * own.hit;
            typical.hit_chance += share * own.hit_chance;
            typical.by_rolls += share * own.by_rolls;
            typical.by_saves += share * own.by_saves;
            typical.best_spell += share * own.best_spell;
            typical.disables += share * own.disables;
            typical.by_melee += share * own.by_melee * own.threat;
        }
        let typical = &mut playbook.typical[side as usize];
        typical.by_melee /= typical.threat.max(0.5);
    }
}

impl<'a> Forecast<'a> {
    fn new(
        playbook: &'a Playbook,
        roster: &'a Roster,
        own: usize,
        foes: &'a [(usize, f64)],
    ) -> Self {
        let (kind, profile) = (&roster.kinds[own], &playbook.profiles[own]);
        let mut forecast = Self {
            playbook,
            roster,
            own,
            kind,
            foes,
            attacks: Vec::new(),
        };
        let standing = roster.of_side(kind.side.other()).len();
        let mean = |index: usize| {
            let (attack, strike) = (&kind.model.attacks[index], &profile.strikes[index]);
            let is_at_hand = |rule: &Rule| {
                rule.guard
                    .counters
                    .iter()
                    .all(|(counter, values)| values.contains(&kind.counter(*counter).start))
            };
            let riders = strike
                .riders
                .iter()
                .filter(|rider| is_at_hand(&kind.model.rules[rider.rule]));
            let often = |is_once: bool| {
                if is_once {
                    1.0 / f64::from(attack.count.max(1))
                } else {
                    1.0
                }
            };
            let mut damage: f64 = riders
                .map(|rider| profile.gists[rider.rule].edge.damage * often(rider.is_once))
                .sum();
            let follow_ups = strike
                .follow_ups
                .iter()
                .map(|&rule| &kind.model.rules[rule])
                .filter(|rule| is_at_hand(rule));
            damage += follow_ups.map(|rule| forecast.dealt(rule)).sum::<f64>();
            let against = |&(foe, share): &(usize, f64)| {
                share
                    * playbook.matchups(roster, own, foe)[index].mean(
                        strike,
                        Edge {
                            damage,
                            ..Edge::default()
                        },
                    )
            };
            let room = if attack.is_by_size {
                roster.spread.of(standing)
            } else {
                standing
            };
            foes.iter().map(against).sum::<f64>() * room.min(attack.area as usize) as f64
        };
        forecast.attacks = (0..kind.model.attacks.len()).map(mean).collect();
        forecast
    }

    /// What a rule deals outside any attack, if half of all saves fail.
    fn dealt(&self, rule: &Rule) -> f64 {
        let dealt = |effect: &Effect| {
            if let Effect::Deal(damage) = *effect {
                self.playbook.means.of(damage)
            } else {
                0.0
            }
        };
        rule.effects.iter().map(dealt).sum::<f64>() * if rule.save.is_some() { 0.5 } else { 1.0 }
    }

    fn granted(rule: &Rule) -> impl Iterator<Item = (usize, f64)> {
        let chance = rule.chance.to_f64();
        rule.effects.iter().filter_map(move |effect| match effect {
            Effect::Attack {
                grant: Grant::Named(attack),
                count,
                ..
            } => Some((*attack, chance * f64::from(*count))),
            Effect::Attack {
                grant: Grant::FirstPayable(all),
                count,
                ..
            } => Some((all.first()?.0, chance * f64::from(*count))),
            _ => None,
        })
    }

    pub fn at_once(&self, rule: &Rule) -> f64 {
        Self::granted(rule)
            .map(|(attack, times)| times * self.attacks[attack])
            .sum::<f64>()
            + self.dealt(rule)
    }

    /// The parts of a turn that a rule gives, each with how many.
    fn time_given(&self, rule: &'a Rule) -> impl Iterator<Item = (usize, u32)> {
        let given = rule.effects.iter().filter_map(|effect| match *effect {
            Effect::Set(counter, amount) => Some((counter, amount)),
            Effect::Add(counter, amount) => Some((counter, amount.try_into().ok()?)),
            _ => None,
        });
        given.filter(|&(counter, _)| is_time(self.kind.counter(counter)))
    }

    /// With what the parts of a turn that it gives can buy at will.
    pub fn damage_in_all(&self, rule: &'a Rule) -> f64 {
        let bought = |(counter, amount): (usize, u32)| {
            let buyers = self
                .kind
                .model
                .rules
                .iter()
                .filter(|other| other.cost == [(counter, 1)]);
            let own = |other: &'a Rule| {
                self.damage(other)
                    + self
                        .time_given(other)
                        .map(|(next, count)| self.best_for(next) * f64::from(count))
                        .sum::<f64>()
            };
            buyers.map(own).fold(0.0, f64::max) * f64::from(amount)
        };
        self.damage(rule) + self.time_given(rule).map(bought).sum::<f64>()
    }

    fn best_for(&self, counter: usize) -> f64 {
        let buyers = self
            .kind
            .model
            .rules
            .iter()
            .filter(|other| other.cost == [(counter, 1)]);
        buyers.map(|other| self.damage(other)).fold(0.0, f64::max)
    }

    /// With two rounds of what the lasting counters that it raises bring, or one if they need concentration.
    fn damage(&self, rule: &Rule) -> f64 {
        let later = |counter: usize| {
            let rules = self.playbook.profiles[self.own].dependents[counter]
                .iter()
                .map(|&rule| &self.kind.model.rules[rule]);
            let sets_for = |other: &&Rule| {
                let suits = |value| {
                    other
                        .guard
                        .counters
                        .iter()
                        .all(|(own, values)| *own != counter || values.contains(&value))
                };
                rule.effects.iter().all(|effect| !matches!(*effect, Effect::Set(own, value) if own == counter && !suits(value)))
            };
            let best = rules
                .filter(sets_for)
                .filter(|other| !other.window.is_in_attack())
                .map(|other| self.at_once(other))
                .fold(0.0, f64::max);
            let own = self.kind.counter(counter);
            if own.lasts() && !own.concentration {
                2.0 * best
            } else {
                best
            }
        };
        let raised = rule.writes().filter(|&counter| {
            rule.raises(counter, self.kind.counter(counter).start)
                && !is_time(self.kind.counter(counter))
        });
        self.at_once(rule) + raised.map(later).sum::<f64>()
    }

    fn rules_in(&self, windows: &'static [Window]) -> impl Iterator<Item = &'a Rule> {
        let rules = self.kind.model.rules.iter();
        rules.filter(|rule| {
            windows.contains(&rule.window) && rule.applies_to == AppliesTo::OwnAttacks
        })
    }

    /// The rules of some rounds, taken greedily. A frugal creature spends nothing that lasts.
    fn play(&self, rounds: usize, is_frugal: bool) -> Vec<&'a Rule> {
        let counters = &self.kind.model.counters;
        let mut values = Vec::from_iter(counters.iter().map(|(_, own)| {
            if is_frugal && !is_time(own) {
                0
            } else {
                own.start
            }
        }));
        let windows = &[Window::TurnStart, Window::Action, Window::AfterFoeTurn];
        let mut options = Vec::from_iter(
            self.rules_in(windows)
                .map(|rule| (self.damage_in_all(rule), rule)),
        );
        options.retain(|(damage, rule)| *damage > 0.0 && !rule.cost.is_empty());
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut taken = Vec::new();
        let concentrates = |rule: &Rule| concentrates(rule, &self.kind.model);
        for _ in 0..rounds {
            for _ in 0..MOST_CHOICES {
                let is_open = |rule: &Rule| {
                    rule.cost
                        .iter()
                        .all(|&(counter, amount)| values[counter] >= amount)
                        && rule
                            .guard
                            .counters
                            .iter()
                            .all(|(counter, allowed)| allowed.contains(&values[*counter]))
                };
                let Some(&(_, rule)) = options.iter().find(|(_, rule)| is_open(rule)) else {
                    break;
                };
                rule.cost
                    .iter()
                    .for_each(|&(counter, amount)| values[counter] -= amount);
                self.time_given(rule)
                    .for_each(|(counter, amount)| values[counter] += amount);
                taken.push(rule);
                if concentrates(rule) {
                    options.retain(|(_, other)| !concentrates(other));
                }
            }
            (0..counters.len())
                .filter(|&index| is_time(&counters[index].1))
                .for_each(|index| values[index] = counters[index].1.start);
        }
        taken
    }

    fn listed(&self) -> impl Iterator<Item = (usize, f64)> {
        let attacks = self.kind.model.attacks.iter().enumerate();
        attacks
            .filter(|(_, attack)| attack.listed > 0)
            .map(|(index, attack)| (index, attack.listed.into()))
    }

    fn usual_attack(&self) -> Option<usize> {
        let made = self
            .listed()
            .chain(self.play(1, true).into_iter().flat_map(Self::granted));
        made.max_by(|a, b| (a.1 * self.attacks[a.0]).total_cmp(&(b.1 * self.attacks[b.0])))
            .map(|(attack, _)| attack)
    }

    fn habits(&self) -> Habits {
        let model = &self.kind.model;
        let mut habits = Habits {
            routine: self.listed().collect(),
            ..Habits::default()
        };
        habits.threat = self
            .listed()
            .map(|(attack, times)| times * self.attacks[attack])
            .sum();
        habits.at_will = self
            .play(1, true)
            .first()
            .map_or(0.0, |rule| self.damage_in_all(rule));
        habits.frugal = habits.threat
            + self
                .play(1, true)
                .iter()
                .map(|rule| self.damage(rule))
                .sum::<f64>();
        habits.burst = self.burst(habits.at_will);
        let is_constant = |rule: &&Rule| !rule.is_optional() && rule.reads().next().is_none();
        let auras = self
            .rules_in(&[
                Window::TurnStart,
                Window::TurnEnd,
                Window::OffTurn,
                Window::FoeTurnStart,
            ])
            .filter(is_constant);
        let chosen = self
            .play(ROUNDS, false)
            .into_iter()
            .map(|rule| (rule, 1.0 / ROUNDS as f64));
        for (rule, often) in chosen.chain(auras.map(|rule| (rule, 1.0))) {
            habits.threat += often * self.damage(rule);
            habits.by_spells += often * self.damage(rule) * f64::from(rule.spell_level.is_some());
            habits
                .routine
                .extend(Self::granted(rule).map(|(attack, times)| (attack, often * times)));
        }
        habits.threat = habits.threat.max(0.5);
        habits.by_spells /= habits.threat;

        let (mut landings, mut landed, mut all) = (0.0, 0.0, 0.0);
        for &(attack, times) in &habits.routine {
            let against = |&(foe, share): &(usize, f64)| {
                let matchup = &self.playbook.matchups(self.roster, self.own, foe)[attack];
                (
                    share,
                    matchup.under(
                        &self.playbook.profiles[self.own].strikes[attack],
                        Edge::default(),
                    ),
                )
            };
            let (chance, hit) = self
                .foes
                .iter()
                .map(against)
                .fold((0.0, 0.0), |sum, (share, (odds, hit, _))| {
                    (sum.0 + share * odds.lands, sum.1 + share * hit)
                });
            let kind = model.challenges[model.attacks[attack].challenge].judge.kind;
            if kind == CheckKind::Attack {
                habits.rolls += times;
                habits.by_rolls += times * self.attacks[attack];
                landings += times * chance;
            }
            habits.by_melee += times
                * self.attacks[attack]
                * f64::from(model.attacks[attack].is_melee && !self.kind.stats.flies);
            habits.by_saves += times * self.attacks[attack] * f64::from(kind == CheckKind::Save);
            (landed, all) = (landed + times * hit, all + times);
        }
        let by_attacks = habits
            .routine
            .iter()
            .map(|&(attack, times)| times * self.attacks[attack])
            .sum::<f64>()
            .max(0.5);
        (habits.by_rolls, habits.by_saves) =
            (habits.by_rolls / by_attacks, habits.by_saves / by_attacks);
        habits.by_melee /= by_attacks;
        habits.disables = self.disables();
        let spells = model.rules.iter().filter(|rule| rule.spell_level.is_some());
        habits.best_spell = spells.map(|rule| self.damage(rule)).fold(0.0, f64::max);
        habits.hit_chance = if habits.rolls > 0.0 {
            landings / habits.rolls
        } else {
            0.6
        };
        habits.hit = if all > 0.0 {
            (landed / all).max(1.0)
        } else {
            1.0
        };
        self.price_uses(&mut habits);
        habits
    }

    /// The resource that adds most to its action, and how much it adds.
    fn burst(&self, at_will: f64) -> Option<(usize, f64)> {
        let of_rule = |rule: &Rule| {
            let mut paid = rule.cost.iter().map(|&(counter, _)| counter);
            let resource = paid.find(|&counter| !is_time(self.kind.counter(counter)))?;
            Some((resource, self.at_once(rule) - at_will)).filter(|&(_, more)| more > 0.0)
        };
        let actions = self
            .kind
            .model
            .rules
            .iter()
            .filter(|rule| self.kind.takes_action(rule));
        actions
            .filter_map(of_rule)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How many foes it can leave unable to act in a round, if half of all checks go its way.
    fn disables(&self) -> f64 {
        let (model, profile) = (&self.kind.model, &self.playbook.profiles[self.own]);
        let chance = |rule: &Rule| {
            let disables = |counter: usize| {
                let own = self.kind.counter(counter);
                is_disabling(own) && rule.raises(counter, own.start)
            };
            f64::from(rule.writes().any(disables)) * if rule.save.is_some() { 0.5 } else { 1.0 }
        };
        let of_attack = |(attack, times): (usize, f64)| {
            let follow_ups = profile.strikes[attack].follow_ups.iter();
            let most = follow_ups
                .map(|&rule| chance(&model.rules[rule]))
                .fold(0.0, f64::max);
            0.5 * most * times * f64::from(model.attacks[attack].area.min(3))
        };
        let of_option = |(rule, gist): (&Rule, &Gist)| {
            let often = if gist.is_costly { 0.5 } else { 1.0 };
            often * (chance(rule) + Self::granted(rule).map(of_attack).sum::<f64>())
        };
        let options = (model.rules.iter().zip(&profile.gists))
            .filter(|(rule, _)| rule.is_optional() && !rule.window.is_in_attack());
        options.map(of_option).fold(0.0, f64::max) + self.listed().map(of_attack).sum::<f64>()
    }
}
