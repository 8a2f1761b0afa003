//! Best play as a few lines, each with one bound on one part of the state.

use super::solve::Node;
use crate::error::quote;
use crate::pools::part_of;

const MOST_LINES: usize = 5;
/// With more states than this, no rule is looked for.
const MOST_CASES: usize = 20_000;
const MOST_MOVES: usize = 50;

/// One state with a choice.
pub(super) struct Case<'a> {
    state: &'a [i64],
    node: &'a Node,
    /// The moves that are as good as the chosen one.
    best: Vec<&'a str>,
}

impl<'a> Case<'a> {
    pub fn new(state: &'a [i64], node: &'a Node, nodes: &[Node]) -> Self {
        // A move that can come back to the same value may be as good only because it stalls.
        let is_best = |&(place, own): &(usize, &super::solve::Move)| {
            let stalls = own.row.keys().all(|&next| {
                !nodes[next as usize].moves.is_empty() && nodes[next as usize].value == node.value
            });
            place == node.best || (!stalls && own.worth(nodes) == node.value)
        };
        Self {
            state,
            node,
            best: node
                .moves
                .iter()
                .enumerate()
                .filter(is_best)
                .map(|(_, own)| &*own.name)
                .collect(),
        }
    }

    fn offers(&self, name: &str) -> bool {
        self.node.moves.iter().any(|own| own.name == name)
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    name: &'a str,
    part: usize,
    is_at_most: bool,
    bound: i64,
}

impl Line<'_> {
    /// A line is passed over where its move is not on offer.
    fn settles(self, case: &Case) -> bool {
        let value = part_of(case.state, self.part);
        case.offers(self.name)
            && if self.is_at_most {
                value <= self.bound
            } else {
                value >= self.bound
            }
    }

    /// The line with the widest bound that picks no wrong move.
    fn widest(self, cases: &[Case]) -> Option<Self> {
        let sign = if self.is_at_most { 1 } else { -1 };
        let values = |is_right: bool| {
            let own = cases.iter().filter(move |case| {
                case.offers(self.name) && case.best.contains(&self.name) == is_right
            });
            own.map(move |case| i128::from(part_of(case.state, self.part)) * sign)
        };
        let first_wrong = values(false).min().unwrap_or(i128::MAX);
        Some(Self {
            bound: (values(true).filter(|&value| value < first_wrong).max()? * sign) as i64,
            ..self
        })
    }
}

/// `None` if a few lines cannot say it.
pub(super) fn lines(mut cases: Vec<Case>) -> Option<Vec<String>> {
    let names =
        crate::data::Numbered::from_iter(cases.iter().flat_map(|case| case.best.iter().copied()));
    let parts = cases.iter().map(|case| case.state.len()).max()?;
    let mut lines = Vec::new();
    while lines.len() < MOST_LINES && cases.len() <= MOST_CASES && names.len() <= MOST_MOVES {
        if let Some(name) = names
            .iter()
            .find(|name| cases.iter().all(|case| case.best.contains(name)))
        {
            lines.push(format!(
                "{} {}.",
                if lines.is_empty() {
                    "Always"
                } else {
                    "Otherwise"
                },
                quote(name)
            ));
            return Some(lines);
        }
        let all = names.iter().flat_map(|&name| {
            (0..parts).flat_map(move |part| {
                [true, false].map(|is_at_most| Line {
                    name,
                    part,
                    is_at_most,
                    bound: 0,
                })
            })
        });
        let line = all
            .filter_map(|line| line.widest(&cases))
            .rev()
            .max_by_key(|line| cases.iter().filter(|case| line.settles(case)).count())?;
        let what = if parts == 1 {
            "the state".into()
        } else {
            format!("part {} of the state", line.part)
        };
        let where_offered = if cases.iter().all(|case| case.offers(line.name)) {
            ""
        } else {
            ", where that is a move"
        };
        lines.push(format!(
            "If {what} is at {} {}, {}{where_offered}.",
            if line.is_at_most { "most" } else { "least" },
            line.bound,
            quote(line.name)
        ));
        cases.retain(|case| !line.settles(case));
    }
    None
}
