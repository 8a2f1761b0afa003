//! The strongly connected components of a graph, by Tarjan's method on a stack of its own.

const UNSEEN: u32 = u32::MAX;

/// Each component comes after all that it leads to.
pub(crate) struct Components {
    members: Vec<u32>,
    ends: Vec<usize>,
    /// By node, the number of its component.
    pub of: Vec<u32>,
}

impl Components {
    /// Of the nodes that can be reached from `roots`.
    pub fn new<'a>(
        count: usize,
        roots: impl Iterator<Item = usize>,
        successors: impl Fn(usize) -> &'a [u32],
    ) -> Self {
        let mut found = Self {
            members: Vec::new(),
            ends: Vec::new(),
            of: vec![UNSEEN; count],
        };
        // By node, its place on `open`. A frame has the lowest such place that it is known to reach.
        let (mut place, mut open, mut frames) = (vec![UNSEEN; count], Vec::new(), Vec::new());
        for root in roots {
            let mut next = Some(root).filter(|&root| place[root] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    place[node] = open.len() as u32;
                    frames.push((node, place[node], successors(node).iter()));
                    open.push(node as u32);
                }
                let Some((node, lowest, rest)) = frames.last_mut() else {
                    break;
                };
                for &to in rest {
                    if place[to as usize] == UNSEEN {
                        next = Some(to as usize);
                        break;
                    } else if found.of[to as usize] == UNSEEN {
                        *lowest = place[to as usize].min(*lowest);
                    }
                }
                if next.is_some() {
                    continue;
                }
                let (own, lowest) = (place[*node], *lowest);
                frames.pop();
                match frames.last_mut() {
                    Some((_, above, _)) if lowest < own => *above = lowest.min(*above),
                    _ => found.close(open.drain(own as usize..)),
                }
            }
        }
        found
    }

    fn close(&mut self, members: impl Iterator<Item = u32>) {
        for member in members {
            self.of[member as usize] = self.ends.len() as u32;
            self.members.push(member);
        }
        self.ends.push(self.members.len());
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        let start = |number: usize| number.checked_sub(1).map_or(0, |before| self.ends[before]);
        (0..self.ends.len()).map(move |number| &self.members[start(number)..self.ends[number]])
    }
}
