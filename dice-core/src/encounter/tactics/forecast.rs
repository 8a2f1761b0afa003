//! Works out the [`Habits`] of each kind of creature.

use super::basics::is_time;
use super::edge::Edge;
use super::habits::Habits;
use super::playbook::Playbook;
use crate::encounter::keys::Side;
use crate::encounter::kind::Kind;
use crate::encounter::roster::Roster;
use crate::limits::Meter;
use crate::rules::{AppliesTo, Effect, Grant, Outward, Rule, Window};
use crate::{CheckKind, Result};

const ROUNDS: usize = 3;
/// No turn is forecast to have more options taken in it.
const MOST_CHOICES: usize = 12;
/// More kinds of foe than this add nothing to a mean.
const MOST_FOES: usize = 8;
/// What a spell is taken to be worth for each of its levels, if it deals no damage.
const WORTH_OF_A_LEVEL: f64 = 4.0;

/// One kind of creature against the mean of its foes.
struct Forecast<'a> {
    playbook: &'a Playbook,
    roster: &'a Roster,
    own: usize,
    kind: &'a Kind,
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
                let mean = |&(attack, times): &(usize, f64)| {
                    times * matchups[attack].mean(&profile.strikes[attack], Edge::default())
                };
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
        }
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

    fn at_once(&self, rule: &Rule) -> f64 {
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
    fn damage_in_all(&self, rule: &'a Rule) -> f64 {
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

    /// With two rounds of what the lasting counters that it raises bring.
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
            if self.kind.counter(counter).lasts() {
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

    fn price_uses(&self, habits: &mut Habits) {
        let (model, profile) = (&self.kind.model, &self.playbook.profiles[self.own]);
        habits.uses = vec![(0.0, 0.0); model.counters.len()];
        for (rule, gist) in model
            .rules
            .iter()
            .zip(&profile.gists)
            .filter(|(rule, gist)| gist.is_costly && rule.is_optional())
        {
            let edits_roll = rule.check_effects().next().is_some();
            let healed = |deed| match deed {
                Outward::Heal(amount)
                | Outward::HealAllies { amount, .. }
                | Outward::TemporaryHp(amount) => self.playbook.means.of(amount),
                _ => 0.0,
            };
            let (mut damage, mut saved) = (0.0, 0.6 * rule.outward().map(healed).sum::<f64>());
            if rule.applies_to != AppliesTo::OwnAttacks {
                // A reroll or a sure save is kept for what would cost it a good part of a turn.
                let is_for_saves = edits_roll
                    && rule
                        .guard
                        .suits_check(CheckKind::Save, rule.guard.abilities.first().copied())
                    && rule.guard.roll != Some(CheckKind::Attack);
                let sureness = (gist.edge.flat / 10.0).clamp(0.4, 1.0);
                damage = 0.8 * habits.threat * sureness * f64::from(is_for_saves);
            } else if rule.window.is_in_attack() {
                damage = gist.edge.damage
                    + habits.hit * (gist.edge.growth + 0.35 * f64::from(edits_roll))
                    + self.at_once(rule);
            } else {
                damage += self.damage_in_all(rule)
                    - habits.at_will * f64::from(self.kind.takes_action(rule));
            }
            damage = damage.max(WORTH_OF_A_LEVEL * f64::from(rule.spell_level.unwrap_or(0)));
            saved = saved.max(0.0);
            for &(counter, amount) in rule
                .cost
                .iter()
                .filter(|(counter, _)| !is_time(self.kind.counter(*counter)))
            {
                let (best, amount) = (&mut habits.uses[counter], f64::from(amount.max(1)));
                *best = (best.0.max(damage / amount), best.1.max(saved / amount));
            }
        }
        let betters = |counter: usize| {
            let is_slot = |index: usize| self.kind.is_slot(index);
            let is_better = |&other: &usize| {
                other == counter
                    || (is_slot(other)
                        && is_slot(counter)
                        && habits.uses[other].0 >= habits.uses[counter].0)
            };
            (0..model.counters.len()).filter(is_better).collect()
        };
        let is_priced = |counter: usize| habits.uses[counter] != (0.0, 0.0);
        habits.betters = (0..model.counters.len())
            .map(|counter| {
                if is_priced(counter) {
                    betters(counter)
                } else {
                    Vec::new()
                }
            })
            .collect();
    }
}
