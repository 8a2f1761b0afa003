//! A round as a graph without cycles.

use std::cmp::Ordering;

use crate::Fraction;

/// Nodes come after all the nodes that they lead to.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    /// The node of each state that a round starts in; the first begins the fight.
    /// `None` for a state that only the round after the last would start in.
    pub starts: Vec<Option<usize>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeKind {
    Chance,
    /// The best edge whose needs are met.
    Choice,
    /// The first edge whose needs are met.
    Test,
    /// The edge that is worst for the attacker, of those whose needs are met.
    Defence,
    /// The round is over, and the next one begins in this start.
    End(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub to: usize,
    /// A place in the round_graph's changes.
    pub changes: usize,
    /// 1 unless the edge leaves a chance node.
    pub chance: Fraction,
}

impl Node {
    /// How a worth that the node prefers compares, if the attacker's is `aim`; `None` for a test.
    pub fn prefers(&self, aim: Ordering) -> Option<Ordering> {
        match self.kind {
            NodeKind::Choice => Some(aim),
            NodeKind::Defence => Some(aim.reverse()),
            _ => None,
        }
    }

    pub fn decides(&self) -> bool {
        matches!(
            self.kind,
            NodeKind::Choice | NodeKind::Test | NodeKind::Defence
        )
    }
}

impl Graph {
    pub fn start_node(&self, start: usize) -> usize {
        self.starts[start].expect("each round that is played has been explored")
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.nodes.iter().flat_map(|node| &node.edges)
    }
}
