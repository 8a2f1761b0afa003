//! [`Habits`]: what a kind of creature deals in its first rounds, if it goes for damage alone.

#[derive(Clone, Default)]
pub(in crate::encounter) struct Habits {
    /// Its mean damage in a round.
    pub threat: f64,
    /// The same if it spends nothing, and the part of that which its action deals.
    pub frugal: f64,
    pub at_will: f64,
    /// The resource that adds most to its action, such as a breath, and how much it adds.
    pub burst: Option<(usize, f64)>,
    /// The damage of its strongest spell.
    pub best_spell: f64,
    /// How many foes it leaves unable to act in a round.
    pub disables: f64,
    /// The shares of its threat that come from attack rolls, from saves and from spells.
    pub by_rolls: f64,
    pub by_saves: f64,
    pub by_spells: f64,
    /// The share of its threat that a front rank can keep from the back.
    pub by_melee: f64,
    /// How many attack rolls it makes in a round, their chance to hit, and the damage of a hit.
    pub rolls: f64,
    pub hit_chance: f64,
    pub hit: f64,
    /// How much of its foes' damage gets through to it, where its side's mean is 1.
    pub softness: f64,
    /// The attacks of a round, each with how often it is made.
    pub routine: Vec<(usize, f64)>,
    /// By counter.
    pub uses: Vec<Uses>,
    /// By counter, the resources that are worth at least as much.
    pub betters: Vec<Vec<usize>>,
}

/// The best that one use of a resource can do.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::encounter) struct Uses {
    /// The damage that it adds, and the hit points that it gives.
    pub damage: f64,
    pub healed: f64,
    /// The damage that it deals in answer to a wound.
    pub riposte: f64,
    pub stops_spells: bool,
}
