//! [`Habit`]: one line of a card, and the choice that a list of them makes.

use super::clue::{Clue, Criterion, Relation};
use crate::Outcome;
use crate::analysis::solver::{Cell, Pick, RoundGraph};
use crate::rules::Model;

const MOST_LATE_STARTS: usize = 3;

/// Which slot to spend, of those at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SlotChoice {
    Highest,
    Lowest,
    HighestOnCrit,
}

#[derive(Clone, Debug)]
pub(super) struct Habit {
    /// The rules of one name, whatever slot they spend.
    pub rules: Vec<usize>,
    pub slot: SlotChoice,
    /// It is used if all the criteria of some clause hold, or if there is no clause.
    pub clauses: Vec<Vec<Criterion>>,
}

impl Habit {
    fn is_called_for(&self, model: &Model, round_graph: &RoundGraph, cell: Cell) -> bool {
        let holds = |criterion: &Criterion| {
            criterion.accepts(criterion.clue.at(model, round_graph, cell, &self.rules))
        };
        self.clauses.is_empty() || self.clauses.iter().any(|clause| clause.iter().all(holds))
    }

    fn has_choice_of_slot(&self, model: &Model) -> bool {
        let levels = || self.rules.iter().map(|&rule| slot_level(model, rule));
        levels().min() != levels().max()
    }

    /// The same with other conditions that are often good: none, or to wait for a crit until late.
    pub fn with_other_clauses(&self, model: &Model) -> Vec<Self> {
        if self.clauses.is_empty() {
            return Vec::new();
        }
        let mut all = vec![Vec::new()];
        let (clue, last) = match model.fights {
            1 => (Clue::Round, model.rounds),
            fights => (Clue::Fight, fights),
        };
        let starts = (2..=last).rev().take(MOST_LATE_STARTS);
        for start in starts.filter(|_| model.rules[self.rules[0]].sees_crits()) {
            let late = Criterion {
                clue,
                relation: Relation::AtLeast,
                value: start.into(),
            };
            all.push(vec![vec![Criterion::ON_A_CRIT], vec![late]]);
        }
        all.into_iter()
            .map(|clauses| Self {
                clauses,
                ..self.clone()
            })
            .collect()
    }

    pub fn with_other_slots(&self, model: &Model) -> Vec<Self> {
        let sees_crits = model.rules[self.rules[0]].sees_crits();
        let choices = [SlotChoice::Lowest]
            .into_iter()
            .chain(sees_crits.then_some(SlotChoice::HighestOnCrit));
        let choices = choices.filter(|_| self.has_choice_of_slot(model));
        choices
            .map(|slot| Self {
                slot,
                ..self.clone()
            })
            .collect()
    }

    pub fn sentence(&self, model: &Model) -> String {
        let clause = |clause: &Vec<Criterion>| {
            let words: Vec<_> = clause
                .iter()
                .map(|criterion| criterion.words(model))
                .collect();
            words.join(" and ")
        };
        let clauses: Vec<_> = self.clauses.iter().map(clause).collect();
        let when = if clauses.is_empty() {
            "whenever you can".into()
        } else {
            clauses.join(", or ")
        };
        let slot = match self.slot {
            _ if !self.has_choice_of_slot(model) => "",
            SlotChoice::Highest => ", from your highest slot",
            SlotChoice::Lowest => ", from your lowest slot",
            SlotChoice::HighestOnCrit => ", from your highest slot on a crit and else your lowest",
        };
        format!("Use {} {when}{slot}.", model.rules[self.rules[0]].family())
    }
}

fn slot_level(model: &Model, rule: usize) -> i64 {
    model.rules[rule]
        .cast
        .as_ref()
        .map_or(0, |(level, _)| i64::from(*level))
}

/// The edge that some habits take at a choice of the detailed graph.
pub(super) fn choose(
    habits: &[Habit],
    model: &Model,
    round_graph: &RoundGraph,
    cell: Cell,
) -> usize {
    let (state, picks) = &round_graph.choices[&cell.node];
    let edges = &round_graph.detailed.nodes[cell.node].edges;
    let open =
        || (0..picks.len()).filter(|&edge| round_graph.is_open(&edges[edge], cell.point, cell.hp));
    if let Pick::Dice(_) = picks[0] {
        // Twice what the reroll adds on average; the first of the best has the fewest dice.
        let gain = |edge: &usize| match &picks[*edge] {
            Pick::Dice(dice) => dice.iter().map(|(face, top)| top + 1 - 2 * face).sum(),
            Pick::Rules(_) => 0,
        };
        return open().rev().max_by_key(gain).unwrap_or(0);
    }
    let mut chosen = 0;
    for habit in habits {
        let so_far = picks[chosen].rules();
        let goes_high = match habit.slot {
            SlotChoice::HighestOnCrit => state
                .d20()
                .is_some_and(|d20| d20.outcome == Some(Outcome::Crit)),
            choice => choice == SlotChoice::Highest,
        };
        let with_habit = |edge: usize| {
            let rules = picks[edge].rules();
            let added = *rules.iter().find(|rule| habit.rules.contains(rule))?;
            let extends =
                rules.len() == so_far.len() + 1 && so_far.iter().all(|rule| rules.contains(rule));
            let level = slot_level(model, added);
            extends.then_some((if goes_high { -level } else { level }, edge))
        };
        if let Some((_, edge)) = open().filter_map(with_habit).min()
            && habit.is_called_for(model, round_graph, cell)
        {
            chosen = edge;
        }
    }
    chosen
}
