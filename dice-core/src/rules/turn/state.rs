//! Everything that the rest of a round can depend on, short of the damage dealt.

use super::count::Count;
use crate::attack::{Blow, Check, Judge, Rerolls, Shown};
use crate::data::{Flags, Places};
use crate::rules::{AppliesTo, Bar, Model, Outward, Window};
use crate::{Ability, Outcome};

/// What comes next in the round, once the agenda is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    TurnStart,
    /// The listed attacks, from this entry and this many of it made.
    Listed(usize, u32),
    Action,
    TurnEnd,
    /// The attacker's turn ends.
    Handover,
    OffTurnStart,
    OffTurn,
    /// Outside its turn, it does what its agenda has and makes the attacks that come of that.
    Aside,
    /// The same, but those attacks wait, since another's is under way.
    Guest,
    /// Every target is down.
    Over,
}

/// What comes next in an attack or a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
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
pub(crate) enum Task {
    Attack(Phase),
    /// The save that a rule asks for, or with none, one that the driver does.
    Save(Option<usize>, Phase),
    Window(OpenWindow),
    /// A rule that has been paid for, and has yet to pass its chance.
    Fire(usize),
    /// The same, for a spell that others may yet stop.
    Cast(usize),
    Outward(Outward),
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
pub(crate) struct OpenWindow {
    pub window: Window,
    /// Whose rules are open. With none, only others may act.
    pub role: Option<AppliesTo>,
    /// Whether the roll has stopped changing; see [`RuleOrder`](super::order::RuleOrder).
    pub is_late: bool,
    /// The next of the rules that need no choice; past their end come the optional ones.
    pub cursor: usize,
    /// The rules that were used, ascending.
    pub taken: Places,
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
    /// The place of the next target to try.
    pub next: usize,
    pub reached: u32,
}

/// An attack roll or a save that is under way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct D20 {
    pub challenge: usize,
    pub target: usize,
    pub judge: Judge,
    pub ability: Option<Ability>,
    pub check: Check,
    /// The windows in which others have yet to have their say.
    pub watched: Flags<Window>,
    /// The [`Rule::unique`](crate::rules::Rule::unique) bits of the rules that were used on it.
    pub applied: u64,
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
    pub dealt_at_least: u32,
    /// Known only once it is asked.
    pub dice_match: Option<bool>,
    pub rerolls: Rerolls,
    /// A rule has given it up.
    pub is_forgone: bool,
    /// The rules used on it that were not a matter of course, ascending.
    pub used: Places,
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
    pub focus: usize,
    /// Whether the focus may have fallen, or may have changed.
    pub must_seek: bool,
    /// What it may not do.
    pub barred: Flags<Bar>,
    /// Where the driver has a say: `BeforeRoll` for each check, `SpellCast`, and each window
    /// outside an attack in which it would pick the target.
    pub watched: Flags<Window>,
    /// What the dice of the area under way came to.
    pub area_roll: Option<Vec<i64>>,
    pub agenda: Vec<Task>,
    pub attack: Option<Box<AttackUnderWay>>,
    /// A rule's save, which may come in the midst of an attack.
    pub save: Option<Box<D20>>,
    /// A blow that waits for the next.
    pub(super) held: Option<Box<Blow>>,
    /// Attacks granted in the open window. They go ahead of the queue when it closes.
    pub(super) granted: Vec<Order>,
    /// Granted attacks, the next one last.
    pub queue: Vec<Order>,
}

impl State {
    pub fn first(model: &Model) -> Self {
        let counters = model
            .counters
            .iter()
            .map(|(_, counter)| Count::at_start(counter));
        Self {
            counters: counters.collect(),
            ..Self::of_turn()
        }
    }

    /// At the start of a turn. The driver keeps the counters, and puts them in for each run.
    pub fn of_turn() -> Self {
        Self {
            counters: Vec::new(),
            stage: Stage::TurnStart,
            barred: Flags::EMPTY,
            watched: Flags::EMPTY,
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

    /// Likewise, outside the creature's turn and with nothing to do yet.
    pub fn aside() -> Self {
        Self {
            stage: Stage::Aside,
            ..Self::of_turn()
        }
    }

    /// Likewise, for a window of another's attack or save.
    pub fn guest() -> Self {
        Self {
            stage: Stage::Guest,
            ..Self::of_turn()
        }
    }

    /// Lets a guest go on to the attacks that it has been granted. Says whether there are any.
    pub fn strike_back(&mut self) -> bool {
        self.stage = Stage::Aside;
        !self.queue.is_empty()
    }

    /// Leaves out the rest of its attacks.
    pub fn end_attacks(&mut self) {
        self.queue.clear();
        self.granted.clear();
        if matches!(self.stage, Stage::Listed(..) | Stage::Action) {
            self.stage = Stage::TurnEnd;
        }
    }

    /// Every target is down.
    pub fn end_fight(&mut self) {
        *self = Self {
            counters: std::mem::take(&mut self.counters),
            stage: Stage::Over,
            ..Self::of_turn()
        };
    }

    pub fn is_off_turn(&self) -> bool {
        matches!(self.stage, Stage::OffTurn | Stage::Aside | Stage::Guest)
    }

    /// Whether an attack is the task that is moving.
    pub fn is_attacking(&self) -> bool {
        matches!(self.agenda.last(), Some(Task::Attack(_)))
    }

    /// The blow that is to be dealt.
    pub fn blow(&self) -> &Blow {
        match self.agenda.last() {
            Some(Task::Deal(blow)) => blow,
            _ => &self.attack().blow,
        }
    }

    pub fn blow_mut(&mut self) -> &mut Blow {
        match self.agenda.last_mut() {
            Some(Task::Deal(blow)) => blow,
            _ => &mut self.attack.as_mut().expect("an attack is under way").blow,
        }
    }

    /// Hands the deed that waits to the driver.
    pub fn take_deed(&mut self) -> Outward {
        match self.agenda.pop() {
            Some(Task::Outward(deed)) => deed,
            _ => unreachable!("only a deed is carried out"),
        }
    }

    /// The rule whose save is under way.
    pub fn saving_rule(&self) -> Option<usize> {
        self.agenda.iter().rev().find_map(|task| match task {
            Task::Save(rule, _) => *rule,
            _ => None,
        })
    }

    /// Goes on past the next target of the moving volley, which it `reaches` or not.
    pub fn go_past(&mut self, volley: Volley, reaches: bool) {
        let (next, reached) = (volley.next + 1, volley.reached + u32::from(reaches));
        self.go_on_with(Task::Volley(Volley {
            next,
            reached,
            ..volley
        }));
    }

    /// Ends the choice of dice to roll again, with these left on the table.
    pub fn reroll(&mut self, shown: Vec<Option<Shown>>) {
        self.agenda.pop();
        let attack = self.attack_mut();
        (attack.blow.shown, attack.rerolls) = (shown, Rerolls::default());
    }

    /// Whether every listed target is down.
    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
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
    pub fn go_on_with(&mut self, task: Task) {
        *self.agenda.last_mut().expect("a task is moving") = task;
    }

    /// Moves the attack or the save that is moving on to its next phase.
    #[inline]
    pub(super) fn enter(&mut self, next: Phase) {
        if let Some(Task::Attack(phase) | Task::Save(_, phase)) = self.agenda.last_mut() {
            *phase = next;
        }
    }

    /// The check that guards and effects speak of.
    #[inline]
    pub fn d20(&self) -> Option<&D20> {
        self.save
            .as_deref()
            .or(self.attack.as_ref().map(|attack| &attack.d20))
    }

    /// Whom the present check or attack is about.
    pub(super) fn target(&self) -> usize {
        self.d20().map_or(self.focus, |d20| d20.target)
    }

    pub fn d20_mut(&mut self) -> &mut D20 {
        let of_attack = self.attack.as_mut().map(|attack| &mut attack.d20);
        self.save
            .as_deref_mut()
            .or(of_attack)
            .expect("a check is under way")
    }

    pub fn attack(&self) -> &AttackUnderWay {
        self.attack.as_ref().expect("an attack is under way")
    }

    pub fn attack_mut(&mut self) -> &mut AttackUnderWay {
        self.attack.as_mut().expect("an attack is under way")
    }
}
