//! The conditions, and what they mean. Both the damage solver and an encounter read this.

use crate::data::Flags;

names! {
    /// A standard state of a creature, with all that it means for attacks and saves.
    ///
    /// See [`Counter`](crate::Counter) for an example.
    pub enum Condition {
        /// Attacks on it have advantage, and its own disadvantage.
        Blinded = "blinded",
        /// It cannot attack whoever charmed it.
        Charmed = "charmed",
        /// It cannot hear, which changes nothing unless a rule asks.
        Deafened = "deafened",
        /// Each level takes 2 off its attack rolls and saves, and the sixth kills it.
        Exhaustion = "exhaustion" | "exhausted",
        /// Attacks on it have advantage, and nothing else follows, as under Faerie Fire.
        Exposed = "exposed",
        /// Its own attacks have disadvantage while the source of its fear stands.
        Frightened = "frightened",
        /// It cannot stand up, and its attacks on anyone but the grappler have disadvantage.
        Grappled = "grappled",
        /// It cannot act, and loses its concentration.
        Incapacitated = "incapacitated",
        /// Attacks on it have disadvantage, and its own advantage.
        Invisible = "invisible",
        /// As stunned, and hits that are not ranged are crits.
        Paralysed = "paralysed" | "paralyzed",
        /// As stunned, and it resists all damage.
        Petrified = "petrified",
        /// Its own attacks have disadvantage.
        Poisoned = "poisoned",
        /// Attacks on it have advantage, or disadvantage if they are ranged. Its own have disadvantage.
        Prone = "prone",
        /// Attacks on it have advantage, and its own attacks and Dex saves disadvantage.
        Restrained = "restrained",
        /// It cannot act, attacks on it have advantage, and its Str and Dex saves fail.
        Stunned = "stunned",
        /// As paralysed and prone.
        Unconscious = "unconscious",
        /// It is elsewhere: it cannot act, and cannot be attacked.
        Banished = "banished",
    }
}

use Condition::*;

impl Flags<Condition> {
    pub fn incapacitating() -> Self {
        Self::of([
            Incapacitated,
            Paralysed,
            Petrified,
            Stunned,
            Unconscious,
            Banished,
        ])
    }

    pub fn incapacitate(self) -> bool {
        self.meets(Self::incapacitating())
    }

    /// Whether an attack on the creature has advantage.
    pub fn expose(self, is_ranged: bool) -> bool {
        let always = [
            Blinded,
            Exposed,
            Paralysed,
            Petrified,
            Restrained,
            Stunned,
            Unconscious,
        ];
        self.meets(Self::of(always)) || (self.has(Prone) && !is_ranged)
    }

    /// Whether an attack on the creature has disadvantage.
    pub fn shelter(self, is_ranged: bool) -> bool {
        self.has(Invisible) || (is_ranged && self.meets(Self::of([Prone, Unconscious])))
    }

    /// Whether the creature's own attacks have disadvantage, whatever their target.
    pub fn hinder(self) -> bool {
        self.meets(Self::of([Blinded, Poisoned, Prone, Restrained]))
    }

    /// Whether a hit on the creature that is not ranged is a crit.
    pub fn make_crits(self) -> bool {
        self.meets(Self::of([Paralysed, Unconscious]))
    }

    /// Whether the creature fails its Str and Dex saves.
    pub fn fail_bodily_saves(self) -> bool {
        self.meets(Self::of([Paralysed, Petrified, Stunned, Unconscious]))
    }

    /// Whether the creature cannot stand up.
    pub fn pin(self) -> bool {
        self.incapacitate() || self.meets(Self::of([Grappled, Restrained]))
    }

    /// In Pathfinder, whether the creature is off guard.
    pub fn put_off_guard(self) -> bool {
        self.meets(Self::of([
            Blinded,
            Exposed,
            Grappled,
            Paralysed,
            Prone,
            Restrained,
            Unconscious,
        ]))
    }
}
