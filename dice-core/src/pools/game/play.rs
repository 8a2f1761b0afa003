//! A game as its user states it, and [`Play`], its solution.

use std::sync::Arc;

use super::solve::{Move, Node, solve};
use crate::error::quote;
use crate::limits::Meter;
use crate::pools::Joint;
use crate::pools::process::{CALLBACK_WORK, Row, States};
use crate::{Error, ErrorKind, Fraction, Limits, Result};

/// What happens in one state of a game. [`best_play`] has an example.
#[derive(Clone, Debug)]
pub enum Turn {
    /// The game is over, with this score.
    End(Fraction),
    /// A player who wants the greatest mean score picks one of these, each with its table of next states.
    Maximise(Vec<(String, Joint)>),
    /// Likewise, for one who wants the least.
    Minimise(Vec<(String, Joint)>),
}

/// The best play of a game. [`best_play`] has an example. Clones share it.
#[derive(Clone)]
pub struct Play(Arc<Solved>);

struct Solved {
    states: States,
    nodes: Vec<Node>,
    /// The states that best play can come to, the start first.
    reached: Vec<u32>,
    limits: Limits,
}

/// The best play of a game, for one player or for two who want opposite scores.
///
/// Play may loop. While choosing, a game that never ends counts as a score of 0; if best play then
/// might never end, that is an error.
///
/// ```
/// use dice_core::pools::{Joint, Turn, best_play};
///
/// // One turn of Pig. A state is the total, and whether the turn is over.
/// let pig = |state: &[i64]| -> dice_core::Result<Turn> {
///     let total = state[0];
///     if state[1] == 1 || total >= 100 {
///         return Ok(Turn::End(total.into()));
///     }
///     let after = |face| if face == 1 { vec![0, 1] } else { vec![total + face, 0] };
///     let roll = Joint::new((1..=6).map(|face| (after(face), 1)))?;
///     Ok(Turn::Maximise(vec![("hold".into(), Joint::constant(vec![total, 1])), ("roll".into(), roll)]))
/// };
/// let play = best_play(vec![0, 0], pig)?;
/// assert_eq!(format!("{:.6}", play.value()), "8.141795");
/// assert_eq!(play.choice(&[19, 0])?, "roll");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// Those of `game`; if best play might never end; or if the game would pass the limits.
pub fn best_play<E: From<Error>>(
    start: Vec<i64>,
    game: impl FnMut(&[i64]) -> Result<Turn, E>,
) -> Result<Play, E> {
    best_play_with(start, game, &Limits::default())
}

/// [`best_play`] under other limits.
///
/// # Errors
/// Those of [`best_play`].
pub fn best_play_with<E: From<Error>>(
    start: Vec<i64>,
    mut game: impl FnMut(&[i64]) -> Result<Turn, E>,
    limits: &Limits,
) -> Result<Play, E> {
    let meter = Meter::new(limits);
    let (mut states, mut nodes) = (States::new(start), Vec::new());
    while let Some(state) = states.all.get_index(nodes.len()) {
        meter.spend(CALLBACK_WORK)?;
        nodes.push(match game(state)? {
            Turn::End(score) => Node::end(score),
            Turn::Maximise(moves) => {
                Node::choice(numbered(moves, nodes.len(), &mut states, &meter)?, false)
            }
            Turn::Minimise(moves) => {
                Node::choice(numbered(moves, nodes.len(), &mut states, &meter)?, true)
            }
        });
    }
    solve(&mut nodes, &meter)?;
    let reached = reached(&nodes);
    if let Some(trapped) = trapped(&nodes, &reached) {
        let message = format!(
            "best play might never end: it comes to {}, and from there to no end",
            shown(&states.all[trapped as usize])
        );
        let hint = "while choosing, never ending counts as a score of 0; end the game after so many turns, or leave out the move that stalls";
        return Err(Error::new(ErrorKind::Endless, message)
            .with_hint(hint)
            .into());
    }
    Ok(Play(Arc::new(Solved {
        states,
        nodes,
        reached,
        limits: limits.clone(),
    })))
}

fn shown(state: &[i64]) -> String {
    let parts = Vec::from_iter(state.iter().map(i64::to_string)).join(", ");
    if state.len() == 1 {
        parts
    } else {
        format!("({parts})")
    }
}

fn numbered(
    moves: Vec<(String, Joint)>,
    state: usize,
    states: &mut States,
    meter: &Meter,
) -> Result<Vec<Move>> {
    let fault = |states: &States, what: String| {
        Error::argument(format!("the state {} {what}", shown(&states.all[state])))
    };
    if moves.is_empty() {
        return Err(fault(states, "has no move, and is no end".into()));
    }
    let mut all = Vec::<Move>::new();
    for (name, next) in moves {
        if all.iter().any(|known| known.name == name) {
            return Err(fault(
                states,
                format!("has two moves called {}", quote(&name)),
            ));
        }
        if !next.never_ends().is_zero() {
            return Err(fault(
                states,
                format!("has the move {}, whose table might never end", quote(&name)),
            )
            .with_kind(ErrorKind::Endless));
        }
        all.push(Move {
            row: states.row(&next, meter)?,
            truncated: next.truncated(),
            name,
        });
    }
    Ok(all)
}

fn reached(nodes: &[Node]) -> Vec<u32> {
    let (mut all, mut done) = (crate::data::Numbered::from_iter([0]), 0);
    while let Some(&state) = all.get_index(done) {
        all.extend(
            nodes[state as usize]
                .chosen()
                .into_iter()
                .flat_map(|chosen| chosen.row.keys()),
        );
        done += 1;
    }
    all.into_iter().collect()
}

/// One of those states from which the chosen moves lead to no end.
fn trapped(nodes: &[Node], reached: &[u32]) -> Option<u32> {
    let next = |state: u32| {
        nodes[state as usize]
            .chosen()
            .into_iter()
            .flat_map(|chosen| chosen.row.keys().copied())
    };
    let edges = reached
        .iter()
        .flat_map(|&state| next(state).map(move |next| (state, next)));
    let mut can_end = vec![false; nodes.len()];
    for component in crate::pools::process::components(nodes.len(), edges) {
        let is_out = |&state: &u32| {
            nodes[state as usize].moves.is_empty() || next(state).any(|next| can_end[next as usize])
        };
        let has_a_way_out = component.iter().any(is_out);
        component
            .iter()
            .for_each(|&state| can_end[state as usize] = has_a_way_out);
    }
    reached
        .iter()
        .copied()
        .find(|&state| !can_end[state as usize])
}

impl Play {
    fn node(&self, state: &[i64]) -> Result<&Node> {
        let unknown = || {
            Error::argument(format!("no play leads to the state {}", shown(state))).under("state")
        };
        Ok(&self.0.nodes[self.0.states.all.get_index_of(state).ok_or_else(unknown)?])
    }

    /// The mean score from the start.
    pub fn value(&self) -> Fraction {
        self.0.nodes[0].value.clone()
    }

    /// The best move in a state. Of several that are as good, it is one that brings the game to an end.
    ///
    /// # Errors
    /// If the state is an end, or no play leads to it.
    pub fn choice(&self, state: &[i64]) -> Result<&str> {
        let is_an_end = || {
            Error::argument(format!(
                "the state {} is an end, and has no move",
                shown(state)
            ))
            .under("state")
        };
        Ok(&self.node(state)?.chosen().ok_or_else(is_an_end)?.name)
    }

    /// The mean score after each move in a state, with best play from then on.
    ///
    /// # Errors
    /// If no play leads to the state.
    pub fn options(&self, state: &[i64]) -> Result<Vec<(&str, Fraction)>> {
        Ok(self
            .node(state)?
            .moves
            .iter()
            .map(|own| (&*own.name, own.worth(&self.0.nodes)))
            .collect())
    }

    /// The table of the states that best play ends in.
    ///
    /// # Errors
    /// If it would pass the limits.
    pub fn ends(&self) -> Result<Joint> {
        let (mut rows, mut truncated) = (vec![Row::new(); self.0.nodes.len()], Vec::new());
        for state in self.0.reached.iter().map(|&state| state as usize) {
            if let Some(chosen) = self.0.nodes[state].chosen() {
                rows[state] = chosen.row.clone();
                truncated.push((state, chosen.truncated.clone()));
            }
        }
        self.0
            .states
            .ends(rows, truncated, &Meter::new(&self.0.limits))
    }

    /// Best play in a few lines, of which the first that fits counts. It is empty if there is no such rule.
    ///
    /// The rule is for the states that best play comes to. [`choice`](Self::choice) knows the others too.
    pub fn rule(&self) -> Vec<String> {
        let cases = |minimises: bool| {
            let own = self
                .choices()
                .filter(move |(_, node)| node.minimises == minimises);
            Vec::from_iter(
                own.map(|(state, node)| super::rule::Case::new(state, node, &self.0.nodes)),
            )
        };
        match [false, true].map(cases) {
            [only, none] | [none, only] if none.is_empty() => {
                super::rule::lines(only).unwrap_or_default()
            }
            [first, second] => {
                let of = |whose: &str, lines: Vec<String>| {
                    Vec::from_iter(
                        lines
                            .into_iter()
                            .map(|line| format!("For the {whose} score: {line}")),
                    )
                };
                let both = super::rule::lines(first).zip(super::rule::lines(second));
                both.map(|(first, second)| [of("greatest", first), of("least", second)].concat())
                    .unwrap_or_default()
            }
        }
    }

    /// The states that best play comes to in which there is something to choose.
    fn choices(&self) -> impl Iterator<Item = (&[i64], &Node)> {
        let all = self.0.reached.iter().map(|&state| {
            (
                &self.0.states.all[state as usize][..],
                &self.0.nodes[state as usize],
            )
        });
        all.filter(|(_, node)| node.moves.len() > 1)
    }

    /// Each of those, with its best move and its value.
    pub(crate) fn table(&self) -> impl Iterator<Item = (String, &str, &Fraction)> {
        self.choices()
            .map(|(state, node)| (shown(state), &*node.moves[node.best].name, &node.value))
    }

    pub(crate) fn score_of(&self, end: &[i64]) -> Fraction {
        self.node(end)
            .map(|node| node.value.clone())
            .unwrap_or_default()
    }
}

impl std::fmt::Debug for Play {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Play({} states, value {:.6})",
            self.0.nodes.len(),
            self.value()
        )
    }
}
