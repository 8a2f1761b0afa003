//! Everything that the rest of a round can depend on, short of the damage dealt.

use super::axes::Axes;
use super::count::Count;
use crate::Outcome;
use crate::attack::{Blow, Check, Rerolls};
use crate::rules::Window;
use crate::rules::{Decider, Guard, Model, Rule, accepts};

/// What comes next in the round, once the agenda is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    TurnStart,
    /// It is known whom to attack.
    Opening,
    /// The listed attacks, from this entry and this many of it made.
    Listed(usize, u32),
    Action,
    TurnEnd,
    /// The attacker's turn ends.
    Handover,
    /// In an encounter, others take their turns here.
    Waiting,
    OffTurnStart,
    OffTurn,
    /// In an encounter, others take their turns here too.
    RoundEnd,
    /// Every target is down.
    Over,
}

/// What comes next in an attack or a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// A rule has given the attack up.
    Forgone,
    DrawMode,
    Open(Window),
    Judge,
    /// The outcome is final.
    Settle,
    Deal,
    Over,
}

/// Something that is under way. Only the last of the agenda moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Attack(Phase),
    /// The save that a rule asks for.
    Save(usize, Phase),
    Window(OpenWindow),
    /// A rule that has been paid for, and has yet to pass its chance.
    Fire(usize),
    /// Damage outside any attack.
    Deal(Box<Blow>),
    PickDice,
    Volley(Volley),
    /// A rule's effect that grants the first attack that can be paid for, from this candidate on.
    Opportunity {
        rule: usize,
        effect: usize,
        candidate: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct OpenWindow {
    pub window: Window,
    /// Whether the roll has stopped changing; see [`RuleOrder`](super::order::RuleOrder).
    pub is_late: bool,
    /// The next of the rules that need no choice; past their end come the optional ones.
    pub cursor: usize,
    /// The rules that were used, ascending.
    pub taken: Vec<usize>,
}

/// An attack that is yet to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Order {
    pub attack: usize,
    /// The tag that its rule names, and the one that follows from how it was paid for.
    pub tags: [Option<usize>; 2],
    /// The rule that granted it; `None` for a listed attack.
    pub source: Option<usize>,
    /// It goes to the next target after this one, and not to the focus.
    pub after: Option<usize>,
}

/// An attack that goes along the targets, for as many that stand as it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Volley {
    pub order: Order,
    /// Places round the circle of targets, from the next to try until before `end`.
    pub next: usize,
    pub end: usize,
    pub reached: u32,
}

/// An attack roll or a save that is under way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct D20 {
    pub challenge: usize,
    pub target: usize,
    pub check: Check,
    /// Kept past the roll only if some rule reads it.
    pub natural: Option<u8>,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AttackUnderWay {
    pub order: Order,
    pub d20: D20,
    pub blow: Blow,
    /// The greatest threshold of a guard that the damage reached.
    pub(super) dealt_at_least: u32,
    /// Known only once it is asked.
    pub(super) dice_match: Option<bool>,
    pub(super) rerolls: Rerolls,
    /// The rules used on it that were not a matter of course, ascending.
    pub used: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// The [`Axes`] among them stay as they start.
    pub counters: Vec<Count>,
    pub(super) stage: Stage,
    /// Whether another turn follows this one at once, and whether this is such a turn.
    pub(super) has_another_turn: bool,
    pub(super) is_extra_turn: bool,
    /// The target that attacks go to, unless they are sent elsewhere.
    pub(super) focus: usize,
    /// Whether the focus may have fallen, or may have changed.
    pub(super) must_seek: bool,
    /// What the dice of the area under way came to.
    pub(super) area_roll: Option<Vec<i64>>,
    pub(super) agenda: Vec<Task>,
    pub attack: Option<Box<AttackUnderWay>>,
    /// A rule's save, which may come in the midst of an attack.
    pub(super) save: Option<Box<D20>>,
    /// A blow that waits for the next.
    pub(super) held: Option<Box<Blow>>,
    /// Attacks granted in the open window. They go ahead of the queue when it closes.
    pub(super) granted: Vec<Order>,
    /// Granted attacks, the next one last.
    pub queue: Vec<Order>,
}

impl State {
    pub fn first(model: &Model) -> Self {
        Self {
            counters: model
                .counters
                .iter()
                .map(|(_, counter)| Count::at_start(counter))
                .collect(),
            stage: Stage::TurnStart,
            has_another_turn: false,
            is_extra_turn: false,
            focus: 0,
            must_seek: false,
            area_roll: None,
            agenda: Vec::new(),
            attack: None,
            save: None,
            held: None,
            granted: Vec::new(),
            queue: Vec::new(),
        }
    }

    pub(super) fn is_off_turn(&self) -> bool {
        self.stage == Stage::OffTurn
    }

    /// Whether every listed target is down.
    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    /// Whether it is between the attacker's turn and its part in the target's.
    pub fn is_waiting(&self) -> bool {
        self.stage == Stage::Waiting
    }

    /// Which of the turn's listed attacks was begun last, counted from 1.
    pub fn listed_number(&self, model: &Model) -> Option<u64> {
        let Stage::Listed(entry, made) = self.stage else {
            return None;
        };
        let earlier = model.attacks[..entry]
            .iter()
            .map(|attack| u64::from(attack.listed));
        Some(earlier.sum::<u64>() + u64::from(made))
    }

    /// The innermost open window.
    pub(super) fn open_window(&self) -> &OpenWindow {
        let open = self.agenda.iter().rev().find_map(|task| match task {
            Task::Window(open) => Some(open),
            _ => None,
        });
        open.expect("a window is open")
    }

    pub(super) fn open_window_mut(&mut self) -> &mut OpenWindow {
        let open = self.agenda.iter_mut().rev().find_map(|task| match task {
            Task::Window(open) => Some(open),
            _ => None,
        });
        open.expect("a window is open")
    }

    pub fn window(&self) -> Window {
        self.open_window().window
    }

    /// Whether damage dice are to be shown or picked up.
    pub fn awaits_dice(&self) -> bool {
        match self.agenda.last() {
            Some(Task::Window(open)) => open.window == Window::DamageSeen,
            task => task == Some(&Task::PickDice),
        }
    }

    /// Replaces the task that is moving.
    pub(super) fn go_on_with(&mut self, task: Task) {
        self.agenda.pop();
        self.agenda.push(task);
    }

    /// The check that guards and effects speak of.
    pub fn d20(&self) -> Option<&D20> {
        self.save
            .as_deref()
            .or(self.attack.as_ref().map(|attack| &attack.d20))
    }

    /// Whom the present check or attack is about.
    pub(super) fn target(&self) -> usize {
        self.d20().map_or(self.focus, |d20| d20.target)
    }

    pub(super) fn d20_mut(&mut self) -> &mut D20 {
        let of_attack = self.attack.as_mut().map(|attack| &mut attack.d20);
        self.save
            .as_deref_mut()
            .or(of_attack)
            .expect("a check is under way")
    }

    pub(super) fn attack(&self) -> &AttackUnderWay {
        self.attack.as_ref().expect("an attack is under way")
    }

    pub(super) fn attack_mut(&mut self) -> &mut AttackUnderWay {
        self.attack.as_mut().expect("an attack is under way")
    }

    /// Whether the cost is at hand, if the axes allow.
    pub(super) fn can_pay(&self, cost: &[(usize, u32)], axes: &Axes) -> bool {
        cost.iter()
            .all(|&(counter, amount)| axes.has(counter) || self.counters[counter].value >= amount)
    }

    /// Whether a rule of the open window is still unused, with its group open and its cost at hand.
    pub(super) fn can_take(&self, index: usize, model: &Model, axes: &Axes) -> bool {
        let rule = &model.rules[index];
        let bars = |&taken: &usize| {
            taken == index || (rule.group.is_some() && model.rules[taken].group == rule.group)
        };
        self.can_pay(&rule.cost, axes)
            && !(rule.is_bonus_action && self.is_off_turn())
            && !(rule.keeps_time && self.is_extra_turn)
            && !self.open_window().taken.iter().any(bars)
    }

    /// The part of a rule's guard that cannot change while this check is under way.
    pub(super) fn suits(&self, rule: &Rule, model: &Model) -> bool {
        let Some(d20) = self.d20() else {
            // Between attacks, whatever is chosen is aimed at the focus.
            return rule.decider == Decider::Forced
                || rule.guard.target.is_none_or(|target| target == self.focus);
        };
        let order = self.attack.as_ref().map(|attack| attack.order);
        let is_harmless = order.is_some_and(|order| model.attacks[order.attack].is_harmless);
        (self.save.is_none() || rule.edits_saves())
            && !(is_harmless && rule.blow_effects().next().is_some())
            && rule
                .guard
                .attack
                .is_none_or(|attack| order.is_some_and(|order| order.attack == attack))
            && rule.guard.target.is_none_or(|target| target == d20.target)
            && rule.guard.suits_challenge(&model.challenges[d20.challenge])
            && rule.guard.suits_attack(
                order.map(|order| &model.attacks[order.attack]),
                order.map_or([None; 2], |order| order.tags),
            )
    }

    /// The rest of a guard, but for hit points and axes.
    pub(super) fn meets(&self, guard: &Guard, axes: &Axes) -> bool {
        let d20_fits = |d20: &D20| {
            let face = d20.natural.map(u32::from);
            accepts(&guard.outcomes, d20.outcome)
                && accepts(&guard.modes, Some(d20.check.mode()))
                && guard
                    .natural
                    .as_ref()
                    .is_none_or(|faces| face.is_some_and(|face| faces.contains(&face)))
        };
        self.d20().is_none_or(d20_fits)
            && self.attack.as_ref().is_none_or(|attack| {
                attack.dealt_at_least >= guard.damage_at_least
                    && guard
                        .dice_match
                        .is_none_or(|wanted| wanted == (attack.dice_match == Some(true)))
            })
            && guard.counters.iter().all(|(counter, values)| {
                axes.has(*counter) || values.contains(&self.counters[*counter].value)
            })
    }
}
