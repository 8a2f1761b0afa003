//! What it is worth that a counter is up: a condition, a spell, a stance or a further action.

use super::basics::is_time;
use super::edge::{Edge, Roll};
use super::habits::Habits;
use super::outlook::{Tactician, blend};
use super::prices::DEEPEST;
use super::weights::{LATER, LOST_TURN, SHARE_OF_A_FALL};
use crate::data::Flags;
use crate::encounter::field::Scene;
use crate::encounter::roster::Id;
use crate::rules::{AppliesTo, Bar, Condition, Expiry, OnDamage, Period, Rule, Window};
use crate::{CheckKind, Rank};

/// The share of a creature's damage that it loses when it is hindered.
const HINDRANCE: f64 = 0.22;

/// The share of a creature's damage that disadvantage takes away, and that advantage adds.
const MODE: f64 = 0.35;

/// The share by which an edge makes attacks like these deal more. `kind` is the check that it is for.
fn gain(edge: &Edge, kind: CheckKind, habits: &Habits) -> f64 {
    let roll = Roll {
        kind,
        need: if kind == CheckKind::Save {
            12.0
        } else {
            21.0 - 20.0 * habits.hit_chance
        },
    };
    // Most saves are for half.
    let mean = |edge: &Edge| {
        let odds = roll.odds(edge);
        let lands = if kind == CheckKind::Save {
            0.4 + 0.6 * odds.lands
        } else {
            odds.lands + 0.6 * odds.crits
        };
        lands * (habits.hit + edge.damage) * (1.0 + edge.growth)
    };
    mean(edge) / mean(&Edge::default()) - 1.0
}

/// The same for all of their attacks, under a rule that may suit only some.
fn gain_under(rule: &Rule, edge: &Edge, habits: &Habits) -> f64 {
    let guard = &rule.guard;
    let is_for_some = !guard.abilities.is_empty()
        || !guard.tags.is_empty()
        || !guard.types.is_empty()
        || !guard.facts.is_empty();
    let suits = |kind| f64::from(guard.roll.is_none_or(|own| own == kind));
    let of_rolls =
        suits(CheckKind::Attack) * habits.by_rolls * gain(edge, CheckKind::Attack, habits);
    // A save guards against more than damage.
    let of_saves = suits(CheckKind::Save)
        * 0.5
        * habits.by_saves.max(0.15)
        * gain(edge, CheckKind::Save, habits);
    (of_rolls + of_saves) * if is_for_some { 0.5 } else { 1.0 }
}

/// The share of a creature's turns that conditions and bars take away.
fn loss(conditions: Flags<Condition>, bars: Flags<Bar>, habits: &Habits) -> f64 {
    if conditions.incapacitate() {
        return 1.0;
    }
    let is_hindered = conditions.without(Flags::of([Condition::Prone])).hinder()
        || conditions.has(Condition::Frightened);
    let losses = [
        (is_hindered, HINDRANCE * habits.by_rolls),
        (
            conditions.has(Condition::Grappled) && !is_hindered,
            0.5 * MODE * habits.by_rolls,
        ),
        (conditions.has(Condition::Exhaustion), 0.15),
        (conditions.has(Condition::Charmed), 0.1),
        (
            conditions.has(Condition::Invisible),
            -MODE * habits.by_rolls,
        ),
        (bars.has(Bar::Actions), 0.95),
        (bars.has(Bar::BonusActions), 0.08),
        (bars.has(Bar::Reactions), 0.03),
        (bars.has(Bar::Healing), 0.02),
        (bars.has(Bar::Spells), 0.8 * habits.by_spells),
        (
            bars.has(Bar::Multiattack),
            0.85 * habits.by_rolls * (1.0 - 1.0 / habits.rolls.max(1.0)),
        ),
    ];
    1.0 - losses
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, share)| 1.0 - share)
        .product::<f64>()
}

/// The share by which conditions make attacks on a creature deal more.
fn exposure(conditions: Flags<Condition>, attackers: &Habits) -> f64 {
    let of_mode = |is_ranged| {
        MODE * (f64::from(conditions.expose(is_ranged)) - f64::from(conditions.shelter(is_ranged)))
    };
    let of_rolls =
        0.7 * of_mode(false) + 0.3 * of_mode(true) + 0.65 * f64::from(conditions.make_crits());
    let of_saves = 0.2 * f64::from(conditions.fail_bodily_saves());
    attackers.by_rolls * of_rolls + attackers.by_saves * of_saves
        - 0.5 * f64::from(conditions.has(Condition::Petrified))
}

impl Tactician<'_> {
    pub(super) fn worth_of_change(
        &self,
        scene: &Scene,
        index: usize,
        change: impl Fn(u32) -> u32,
        depth: u32,
    ) -> f64 {
        let counter = self.kind(scene.actor).counter(index);
        let now = self.field.value_of(scene, index);
        let next = change(now).min(counter.most);
        let bearer = if counter.is_mark {
            self.field.bearer(scene, index)
        } else {
            Some(scene.actor)
        };
        let worth = |value| {
            bearer.map_or(0.0, |bearer| {
                self.worth_of_counter(scene, (index, value), bearer, depth)
            })
        };
        match () {
            // A further use is worth as much, however many are left.
            _ if is_time(counter) && next > now => worth(next - now),
            _ if next == now => 0.0,
            _ => worth(next) - worth(now),
        }
    }

    /// What this creature gives up by ending its concentration.
    pub(super) fn worth_of_concentration(&self, target: Option<Id>) -> f64 {
        let (kind, fighter) = (self.kind(self.me), self.field.fighter(self.me));
        if fighter.spell.is_none() {
            return 0.0;
        }
        let own = kind
            .fragile
            .iter()
            .map(|&index| (self.me, index, fighter.counters[index].value, target));
        let marks = self.field.marks_of(self.me).map(|(bearer, mark)| {
            let is_foe = self.enmity(bearer) > 0.0;
            (
                bearer,
                mark.counter,
                mark.count.value,
                if is_foe { Some(bearer) } else { target },
            )
        });
        let held = own
            .chain(marks)
            .filter(|&(_, index, ..)| kind.counter(index).concentration);
        held.map(|(bearer, index, value, target)| {
            self.worth_of_counter(&Scene::free(self.me, target), (index, value), bearer, 0)
        })
        .sum()
    }

    /// The turns that a blow gives back to a spellbound creature.
    pub(super) fn cost_of_waking(&self, id: Id) -> f64 {
        let line = self.field.position.line(self.kind(id).side);
        let awake = line.able as f64 / line.standing.max(1) as f64;
        // Someone has to be woken once nobody else is left.
        1.4 * self.output(id) * self.rounds_if_won * awake
    }

    /// The damage that comes a creature's way in a round.
    pub(super) fn incoming(&self, id: Id) -> f64 {
        let (kind, position) = (self.kind(id), &self.field.position);
        let (line, foes) = (position.line(kind.side), position.line(kind.side.other()));
        let (standing, attackers) = (line.standing.max(1) as f64, foes.standing.max(1) as f64);
        let share = if self.enmity(id) > 0.0 {
            // This side can pick on a foe that is open to it.
            blend(1.0 / standing, 1.0 / standing.sqrt(), 0.75)
        } else if line.front.is_empty() {
            1.0 / standing
        } else {
            // The front takes what it holds, for as long as it stands.
            let front = line.front.len() as f64;
            let held = 0.67 * self.habits_against(id).by_melee * (2.0 * front / attackers).min(1.0);
            blend(
                1.0 / standing,
                f64::from(kind.stats.rank == Rank::Front) / front,
                held,
            )
        };
        let able = blend(1.0, foes.able as f64 / attackers, 0.7);
        able * self.threat_against(id) * share.min(1.0) * self.habits(id).softness
    }

    /// The damage of so many turns that a plan can count on coming a creature's way.
    fn foreseen(&self, id: Id, turns: f64) -> f64 {
        0.4 * self.incoming(id) * turns
    }

    /// The worth of a creature's taking a share more of some damage.
    fn worth_of_exposure(&self, id: Id, share: f64, damage: f64) -> f64 {
        let taken = damage.min(self.hp(id) / (1.0 + share).max(0.3));
        let weight = if share < 0.0 { 0.85 } else { 0.55 };
        weight * self.enmity(id) * share * taken * self.price_of_hp(id)
    }

    /// The worth of a counter of the actor's having this value on `bearer`, and not its first.
    pub(super) fn worth_of_counter(
        &self,
        scene: &Scene,
        (index, value): (usize, u32),
        bearer: Id,
        depth: u32,
    ) -> f64 {
        let (owner, kind) = (scene.actor, self.kind(scene.actor));
        let counter = kind.counter(index);
        let immune = self.kind(bearer).stats.condition_immune;
        if (value <= counter.start && !is_time(counter))
            || depth > DEEPEST
            || counter.needs.is_some_and(|needs| immune.has(needs))
        {
            return 0.0;
        }
        let turns = self.turns(counter, owner, bearer);
        let mut worth = self.worth_of_conditions(owner, index, bearer, turns);

        // The best use of it, and the best that spends nothing else and so can be repeated.
        let (mut best_option, mut best_again) = (0.0f64, 0.0f64);
        let for_owner = -self.enmity(owner);
        for &dependent in &self.profile(owner).dependents[index] {
            let rule = &kind.model.rules[dependent];
            let suits = |(own, values): &(usize, std::ops::RangeInclusive<u32>)| {
                *own != index || values.contains(&value)
            };
            if !rule.guard.counters.iter().all(suits)
                || rule
                    .cost
                    .iter()
                    .any(|&(own, amount)| own == index && amount > value)
            {
                continue;
            }
            let own = self.worth_of_dependent(scene, (index, dependent), bearer, turns, depth);
            if !rule.is_optional() {
                worth += own;
            } else if is_time(counter) && rule.cost == [(index, 1)] {
                best_again = best_again.max(for_owner * own);
            } else {
                best_option = best_option.max(for_owner * own);
            }
        }
        worth
            + for_owner
                * (best_option.max(best_again) + best_again * f64::from(value.saturating_sub(1)))
    }

    fn worth_of_conditions(&self, owner: Id, index: usize, bearer: Id, turns: f64) -> f64 {
        let counter = self.kind(owner).counter(index);
        if counter.conditions.is_empty() && counter.bars.is_empty() {
            return 0.0;
        }
        let (mut conditions, mut bars) = (Flags::EMPTY, Flags::EMPTY);
        for mark in self
            .field
            .fighter(bearer)
            .marks
            .iter()
            .filter(|mark| (mark.source, mark.counter) != (owner, index))
        {
            conditions |= self.field.counter_of(mark).conditions;
            bars |= self.field.counter_of(mark).bars;
        }
        let with = conditions
            | counter
                .conditions
                .without(self.kind(bearer).stats.condition_immune);
        let (habits, attackers) = (self.habits(bearer), self.habits_against(bearer));
        let lost = loss(with, bars | counter.bars, habits) - loss(conditions, bars, habits);
        let misses_its_turn = counter.expires == Some(Expiry::StartOfBearersTurn)
            || counter.expires == Some(Expiry::EndOfTurn);
        let mut worth = self.enmity(bearer)
            * LOST_TURN
            * lost
            * self.output(bearer)
            * if misses_its_turn { 0.0 } else { turns };
        if with.has(Condition::Banished) {
            // It only waits, unless there are others to fight meanwhile.
            worth *= 1.0 - self.share(bearer);
        } else if counter.on_damage != Some(OnDamage::Ends) {
            worth += self.worth_of_exposure(
                bearer,
                exposure(with, attackers) - exposure(conditions, attackers),
                self.foreseen(bearer, turns),
            );
        }
        let most = SHARE_OF_A_FALL
            * (self.hp(bearer) * self.price_of_hp(bearer) + self.price_of_fall(bearer));
        self.enmity(bearer) * (self.enmity(bearer) * worth).min(most)
    }

    /// What one rule comes to while the counter that it needs is up.
    fn worth_of_dependent(
        &self,
        scene: &Scene,
        (counter, index): (usize, usize),
        bearer: Id,
        turns: f64,
        depth: u32,
    ) -> f64 {
        let (owner, kind) = (scene.actor, self.kind(scene.actor));
        let (rule, gist) = (&kind.model.rules[index], &self.profile(owner).gists[index]);
        let is_used_up = rule.pays(counter) || kind.counter(counter).reset == Period::Attack;
        let is_at_hand = |&(own, amount): &(usize, u32)| {
            let comes_back = is_time(kind.counter(own)) && !is_time(kind.counter(counter));
            own == counter || comes_back || self.field.value_of(scene, own) >= amount
        };
        let holds = |(own, values): &(usize, std::ops::RangeInclusive<u32>)| {
            *own == counter || values.contains(&self.field.value_of(scene, *own))
        };
        if !rule.cost.iter().all(is_at_hand) || !rule.guard.counters.iter().all(holds) {
            return 0.0;
        }
        let mut worth = 0.0;
        if !gist.edge.is_none() {
            worth += self.worth_of_edge(owner, index, bearer, turns, is_used_up);
        }
        // A save to end it is counted in its turns.
        let is_upkeep =
            rule.writes().all(|own| own == counter) && rule.writes().count() == rule.effects.len();
        if gist.has_deeds && !is_upkeep {
            let is_on_foe = self.enmity(bearer) != self.enmity(owner);
            let scene = Scene {
                target: if is_on_foe {
                    Some(bearer)
                } else {
                    scene.target
                },
                ..*scene
            };
            // A further part of this turn is as near as the rule that gives it.
            let is_now = is_time(kind.counter(counter));
            if is_now && !self.field.suits(&scene, index) {
                return worth;
            }
            let mut each = self.worth(
                &scene,
                index,
                depth + u32::from(!is_now || rule.writes().any(|own| is_time(kind.counter(own)))),
            );
            if rule.is_optional() && owner == self.me {
                each -= self.cost(index)
                    + self.habits(owner).at_will
                        * self.rate
                        * f64::from(kind.takes_action(rule) && !is_now);
                if is_now && kind.concentrates[index] {
                    each -= self.worth_of_concentration(scene.target);
                }
            }
            let times = match rule.window {
                _ if is_used_up => 1.0,
                window if window.is_in_attack() => turns * self.habits(owner).hit_chance,
                // It strikes once for each foe.
                Window::FoeTurnStart if !is_on_foe => {
                    LATER
                        * turns
                        * (self.field.position.line(kind.side.other()).standing as f64).min(4.0)
                }
                Window::Damaged | Window::Dropping | Window::Death | Window::SpellCast => {
                    turns.min(1.0) * 0.3
                }
                _ => LATER * turns,
            };
            // Damage that goes on cannot come to more than there is to take.
            let most =
                self.threat_against(owner) * self.price_of_damage_by(bearer).max(1.0) * self.rounds;
            worth += if times > 1.0 {
                (each * times).clamp(-most.max(each.abs()), most.max(each.abs()))
            } else {
                each * times
            };
        }
        worth
    }

    /// The worth of a rule's edits to all the checks that it is about, for so many turns or only once.
    fn worth_of_edge(&self, owner: Id, index: usize, bearer: Id, turns: f64, is_once: bool) -> f64 {
        let (kind, profile) = (self.kind(owner), self.profile(owner));
        let (rule, edge) = (&kind.model.rules[index], &profile.gists[index].edge);
        let of_output = |id: Id, gain: f64| {
            let turns = if is_once {
                turns.min(1.0 / self.habits(id).rolls.max(1.0))
            } else {
                turns
            };
            let weight = match () {
                _ if self.enmity(id) > 0.0 => 0.37,
                _ if id == owner => 0.6,
                _ => 0.9,
            };
            -self.enmity(id) * weight * gain * self.output(id) * turns
        };
        let of_incoming = |id: Id| {
            let attackers = self.habits_against(id);
            let most = if is_once {
                attackers.hit * attackers.hit_chance
            } else {
                f64::INFINITY
            };
            self.worth_of_exposure(
                id,
                gain_under(rule, edge, attackers),
                self.foreseen(id, turns).min(most),
            )
        };
        let allies = self.field.position.line(kind.side).standing as f64;
        match rule.applies_to {
            AppliesTo::OwnAttacks => {
                let habits = &profile.habits;
                let of_attack = |&(attack, times): &(usize, f64)| {
                    let check = kind.model.challenges[kind.model.attacks[attack].challenge]
                        .judge
                        .kind;
                    let suits = profile.strikes[attack]
                        .riders
                        .iter()
                        .any(|rider| rider.rule == index)
                        || kind.model.could_suit(rule, attack, &[]);
                    if suits {
                        times * gain(edge, check, habits)
                    } else {
                        0.0
                    }
                };
                let made: f64 = habits.routine.iter().map(|(_, times)| times).sum();
                let limited = if rule.cost.is_empty() || is_once {
                    1.0
                } else {
                    1.0 / made.max(1.0)
                };
                of_output(
                    owner,
                    limited * habits.routine.iter().map(of_attack).sum::<f64>() / made.max(0.1),
                )
            }
            AppliesTo::AttacksOfSide => {
                let typical = &self.field.playbook.typical[kind.side as usize];
                let others = (self.threat_beside(owner) / profile.habits.threat - 1.0).max(0.0);
                of_output(owner, others * gain_under(rule, edge, typical))
            }
            AppliesTo::AttacksByBearer => {
                of_output(bearer, gain_under(rule, edge, self.habits(bearer)))
            }
            AppliesTo::AttacksOnBearer => of_incoming(bearer),
            AppliesTo::AttacksOnSelf => of_incoming(owner),
            AppliesTo::AttacksOnSide => allies * of_incoming(owner),
        }
    }
}
