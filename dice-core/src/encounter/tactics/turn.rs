//! What to do with a turn: the best set of options that its action, bonus action and the like can buy.

use smallvec::SmallVec;

use super::basics::is_time;
use super::outlook::Tactician;
use super::weights::HELD_SPELL;
use crate::encounter::field::Scene;
use crate::encounter::keys::Focus;
use crate::encounter::position::Act;
use crate::encounter::roster::{Aim, Id};
use crate::rules::{AppliesTo, Window};

/// No plan has more options in it.
const LONGEST_PLAN: usize = 4;
/// A plan is made from so many of the best options.
const MOST_OPTIONS: usize = 6;
/// A spell with one target is tried on so many foes.
const MOST_TARGETS: usize = 5;
/// What each further Strike of a turn is worth in Pathfinder, as a share of the one before.
const NEXT_STRIKE: f64 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::encounter) struct Pick {
    pub rule: usize,
    pub target: Option<Id>,
}

#[derive(Clone, Copy)]
struct Weighed {
    pick: Pick,
    /// Net of what it costs.
    worth: f64,
    /// Whether it can be taken in the open window.
    is_offered: bool,
}

/// The best option of each kind, where those of a kind take the same parts of a turn.
type Menu = SmallVec<[Weighed; 8]>;

/// Places in a menu, with their worth in all.
#[derive(Clone, Default)]
struct Plan(SmallVec<[usize; LONGEST_PLAN]>, f64);

impl Tactician<'_> {
    /// A choice of this creature's own, between its attacks.
    #[inline(never)]
    pub fn choose_freely(&self, act: &Act, offered: &[usize]) -> Option<Pick> {
        let (kind, state) = (self.kind(self.me), &act.trail.state);
        let concentration = self.worth_of_concentration(act.focus);
        let mut menu = Menu::new();
        for rule in self.without_middle_slots(offered) {
            self.add_to_menu(&mut menu, act.focus, rule, concentration, true);
        }
        let takes_no_time = |option: &&Weighed| {
            !kind.model.rules[option.pick.rule]
                .cost
                .iter()
                .any(|&(counter, _)| is_time(kind.counter(counter)))
        };
        if let Some(option) = menu
            .iter()
            .find(takes_no_time)
            .filter(|option| !kind.concentrates[option.pick.rule])
        {
            return Some(option.pick);
        }
        if state.window() == Window::TurnStart && !menu.is_empty() {
            self.add_what_comes_later(&mut menu, act, concentration);
        }
        if let [only] = menu[..] {
            return only.is_offered.then_some(only.pick);
        }
        menu.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        menu.truncate(MOST_OPTIONS);
        let mut best = Plan::default();
        self.extend_plan(&menu, &mut Plan::default(), &mut best);

        // First comes what the attacks gain from, and last what only buys more of them.
        let order = |option: &Weighed| {
            let rule = option.pick.rule;
            (
                self.profile(self.me).gists[rule].adds_time,
                kind.model.rules[rule].grants_attacks(),
            )
        };
        best.0
            .iter()
            .map(|&place| menu[place])
            .filter(|option| option.is_offered)
            .min_by_key(order)
            .map(|option| option.pick)
    }

    /// A spell is weighed only from the lowest slot that is left and from the highest.
    fn without_middle_slots(&self, rules: &[usize]) -> impl Iterator<Item = usize> {
        let gists = &self.profile(self.me).gists;
        let is_same = |&a: &usize, &b: &usize| {
            gists[a].ladder.is_some() && gists[a].ladder == gists[b].ladder
        };
        rules.chunk_by(is_same).flat_map(|ladder| {
            let highest = ladder[1..].last().copied();
            [ladder[0]].into_iter().chain(highest)
        })
    }

    fn add_what_comes_later(&self, menu: &mut Menu, act: &Act, concentration: f64) {
        let (kind, profile) = (self.kind(self.me), self.profile(self.me));
        let is_open = |&index: &usize| {
            let rule = &kind.model.rules[index];
            self.field.can_pay(self.me, index)
                && rule.is_optional()
                && !rule.uses.meets(act.trail.state.barred)
        };
        let actions = kind.order.rules(AppliesTo::OwnAttacks, Window::Action);
        let actions: SmallVec<[usize; 64]> = actions.filter(is_open).collect();
        for rule in self.without_middle_slots(&actions) {
            self.add_to_menu(menu, act.focus, rule, concentration, false);
        }
        for rule in profile.bonus_riders.iter().copied().filter(is_open) {
            let (edge, habits) = (&profile.gists[rule].edge, &profile.habits);
            let gain = edge.damage * (habits.hit_chance * habits.rolls).min(0.85)
                + 0.25 * habits.threat / habits.rolls.max(1.0) * f64::from(edge.advantage);
            let worth = gain * self.rate - self.cost(rule);
            self.keep_if_best(
                menu,
                Weighed {
                    pick: Pick { rule, target: None },
                    worth,
                    is_offered: false,
                },
            );
        }
    }

    fn add_to_menu(
        &self,
        menu: &mut Menu,
        focus: Option<Id>,
        rule: usize,
        concentration: f64,
        is_offered: bool,
    ) {
        if let Some((worth, target)) = self.best_aim(rule, focus) {
            let given_up = self.cost(rule)
                + HELD_SPELL * concentration * f64::from(self.kind(self.me).concentrates[rule]);
            self.keep_if_best(
                menu,
                Weighed {
                    pick: Pick { rule, target },
                    worth: worth - given_up,
                    is_offered,
                },
            );
        }
    }

    fn keep_if_best(&self, menu: &mut Menu, option: Weighed) {
        let signature = |option: &Weighed| self.profile(self.me).gists[option.pick.rule].signature;
        match menu
            .iter_mut()
            .find(|own| signature(own) == signature(&option))
        {
            _ if option.worth <= 1e-4 => {}
            Some(own) if own.worth < option.worth => *own = option,
            Some(_) => {}
            None => menu.push(option),
        }
    }

    /// What a rule is worth at its best target, and that target.
    pub(super) fn best_aim(&self, rule: usize, focus: Option<Id>) -> Option<(f64, Option<Id>)> {
        let (field, gist, kind) = (
            self.field,
            &self.profile(self.me).gists[rule],
            self.kind(self.me),
        );
        let at = |target| {
            field
                .can_aim(self.me, rule, target)
                .then(|| (self.worth(&Scene::free(self.me, target), rule, 0), target))
        };
        let mut best = at(focus);
        let is_free_to_pick = field.roster.aims[self.side as usize] == Aim::By(Focus::Best);
        let is_area = kind.model.rules[rule]
            .granted_attacks()
            .next()
            .is_some_and(|attack| field.area_of(self.me, attack) > 1);
        let looks_further = gist.is_aimed
            && (best.is_none()
                || (is_free_to_pick && (gist.marks || (gist.is_costly && !is_area))));
        if looks_further && !(is_area && best.is_some()) {
            for group in self
                .crowd()
                .iter()
                .filter(|group| Some(group.id) != focus)
                .take(MOST_TARGETS)
            {
                best = at(Some(group.id))
                    .filter(|other| best.is_none_or(|best| other.0 > best.0))
                    .or(best);
            }
        }
        best
    }

    /// Tries each way to go on with a plan, from its last option on.
    fn extend_plan(&self, menu: &Menu, plan: &mut Plan, best: &mut Plan) {
        if plan.1 > best.1 {
            best.clone_from(plan);
        }
        let kind = self.kind(self.me);
        let rule_at = |place: usize| &kind.model.rules[menu[place].pick.rule];
        for place in plan.0.last().copied().unwrap_or(0)..menu.len() {
            let spent = |counter| {
                plan.0
                    .iter()
                    .flat_map(|&own| &rule_at(own).cost)
                    .filter(|(own, _)| *own == counter)
                    .map(|(_, amount)| amount)
                    .sum::<u32>()
            };
            let is_at_hand = |&(counter, amount): &(usize, u32)| {
                kind.counter(counter).is_mark
                    || self.field.fighter(self.me).counters[counter].value
                        >= amount + spent(counter)
            };
            let concentrates = |&own: &usize| kind.concentrates[menu[own].pick.rule];
            let attacks = |&own: &usize| rule_at(own).grants_attacks();
            let is_barred = (concentrates(&place) && plan.0.iter().any(concentrates))
                || (plan.0.contains(&place) && !attacks(&place));
            if plan.0.len() == LONGEST_PLAN
                || is_barred
                || !rule_at(place).cost.iter().all(is_at_hand)
            {
                continue;
            }
            let strikes = if kind.is_pathfinder && attacks(&place) {
                plan.0.iter().filter(|own| attacks(own)).count()
            } else {
                0
            };
            let before = plan.1;
            plan.0.push(place);
            plan.1 += menu[place].worth * NEXT_STRIKE.powi(strikes as i32);
            self.extend_plan(menu, plan, best);
            plan.0.pop();
            plan.1 = before;
        }
    }
}
