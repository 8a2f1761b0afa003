//! [`Habits`]: what a kind of creature deals in its first rounds, if it goes for damage alone.

#[derive(Clone, Default)]
pub(in crate::encounter) struct Habits {
    /// Its mean damage in a round.
    pub threat: f64,
    /// The same, from an action that spends nothing.
    pub at_will: f64,
    /// The shares of its threat that come from attack rolls, from saves and from spells.
    pub by_rolls: f64,
    pub by_saves: f64,
    pub by_spells: f64,
    /// How many attack rolls it makes in a round, their chance to hit, and the damage of a hit.
    pub rolls: f64,
    pub hit_chance: f64,
    pub hit: f64,
    /// How much of its foes' damage gets through to it, where its side's mean is 1.
    pub softness: f64,
    /// The attacks of a round, each with how often it is made.
    pub routine: Vec<(usize, f64)>,
    /// By counter, the damage that one use of it adds at best, and likewise the hit points that it saves.
    pub uses: Vec<(f64, f64)>,
    /// By counter, the resources that are worth at least as much.
    pub betters: Vec<Vec<usize>>,
}
