//! The words that a build and its lowered model share.

use serde::{Deserialize, Serialize};

use crate::Fraction;

names! {
    /// What the solver plays for.
    ///
    /// ```
    /// use dice_core::{Attack, Build, Objective, Target};
    ///
    /// let build = Build::new(Target::new().ac(16).hp(5)).attack(Attack::new(7, "1d6+4"));
    /// assert_eq!(build.objective(Objective::Kill).analyze()?.kill_chance()?.to_string(), "3/5");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[derive(Default)]
    pub enum Objective {
        /// The most damage on average.
        #[default]
        Damage = "damage",
        /// The best chance to deal the target's hit points within the rounds.
        Kill = "kill",
    }
}

names! {
    /// A moment at which rules apply. A rule sees only what its window has revealed.
    ///
    /// See [`Rule`](crate::Rule) for an example.
    pub enum Window {
        /// Before the first attack.
        TurnStart = "turn_start",
        /// After the listed attacks. One optional rule is chosen at a time, until none is.
        Action = "action",
        /// An attack is about to be made, and may still be given up for something else.
BeforeAttack = "before_attack",
/// The attack and its mode are known.
        BeforeRoll = "before_roll",
        /// The d20 and its bonus dice are on the table.
        RollSeen = "roll_seen",
        /// Hit, miss or crit is known.
        Outcome = "outcome",
        /// The damage dice are on the table.
        DamageSeen = "damage_seen",
        /// The damage has been dealt.
        DamageDealt = "damage_dealt",
        /// After the last action.
        TurnEnd = "turn_end",
        /// On the target's turn. In an encounter, a rule about a mark comes as its bearer's turn
        /// ends, and any other once a round.
        OffTurn = "off_turn",
        /// Just after each foe's turn, as a legendary action is.
        AfterFoeTurn = "after_foe_turn",
        /// As each foe's turn starts. That foe is the target.
        FoeTurnStart = "foe_turn_start",
        /// It has taken damage and still stands. Whoever dealt that is the target.
        Damaged = "damaged",
        /// Damage is about to bring it to 0 hit points.
        Dropping = "dropping",
        /// It has died.
        Death = "death",
        /// A foe is casting a spell, and is the target.
        SpellCast = "spell_cast",
        /// It takes a short rest in a day of encounters.
        ShortRest = "short_rest",
    }
}

impl Window {
    pub(crate) const COUNT: usize = Self::ShortRest as usize + 1;

    /// Whether it opens only because of what a foe does to the creature.
    pub(crate) fn needs_an_encounter(self) -> bool {
        self >= Self::Damaged
    }

    pub(crate) fn is_about_a_wound(self) -> bool {
        matches!(self, Self::Damaged | Self::Dropping)
    }

    pub(crate) fn is_in_attack(self) -> bool {
        (Self::BeforeAttack..=Self::DamageDealt).contains(&self)
    }
}

names! {
    /// Whose attacks a rule is about. All but the first matter in an encounter.
    ///
    /// ```
    /// use dice_core::{AppliesTo, Effect, Guard, Outcome, Rule, Window};
    ///
    /// let uncanny_dodge = Rule::new("Uncanny Dodge", Window::Outcome)
    ///     .applies_to(AppliesTo::AttacksOnSelf)
    ///     .when(Guard::new().outcome(Outcome::Hit))
    ///     .cost("reaction", 1)
    ///     .effect(Effect::halve_damage());
    /// ```
    #[derive(Default)]
    pub enum AppliesTo {
        /// Those that the build makes.
        #[default]
        OwnAttacks = "own_attacks",
        /// Those that it and its allies make.
        AttacksOfSide = "attacks_of_side",
        /// Those that are made at it, and the saves that it is asked for.
        AttacksOnSelf = "attacks_on_self",
        /// The same for it and its allies.
        AttacksOnSide = "attacks_on_side",
        /// Those that are made by whoever bears the mark that the rule asks for.
        AttacksByBearer = "attacks_by_bearer",
        /// Those that are made at whoever bears it, and the saves that they are asked for.
        AttacksOnBearer = "attacks_on_bearer",
    }
}

impl AppliesTo {
    pub(crate) const COUNT: usize = Self::AttacksOnBearer as usize + 1;
}

names! {
    /// How long until a counter goes back to its start.
    ///
    /// See [`Counter`](crate::Counter) for an example.
    #[derive(Default)]
    pub enum Period {
        /// Every turn, the target's too.
        Turn = "turn",
        /// At the start of the attacker's turn.
        Round = "round",
        /// When a new fight begins.
        #[default]
        Fight = "fight",
        /// After a short rest.
        ShortRest = "short_rest",
        /// Never: an analysis covers a day at most.
        Day = "day" | "long_rest",
        /// After each attack.
        Attack = "attack",
/// After each action or bonus action, with all the attacks that it buys.
Action = "action",
    }
}

names! {
    /// How long a change to a counter lasts.
    ///
    /// See [`Counter`](crate::Counter) for an example.
    pub enum Expiry {
        /// Until the present turn ends.
        EndOfTurn = "end_of_turn",
        /// Until the attacker's next turn ends.
        EndOfNextTurn = "end_of_next_turn",
        /// Until the next turn of the creature that bears it starts.
        StartOfBearersTurn = "start_of_bearers_turn",
        /// Until that turn ends.
        EndOfBearersTurn = "end_of_bearers_turn",
    }
}

names! {
    /// What a counter can keep a creature from.
    ///
    /// ```
    /// use dice_core::{Bar, Counter, Expiry};
    ///
    /// let shocked = Counter::new(0).on_target().bars(Bar::Reactions).expires(Expiry::StartOfBearersTurn);
    /// ```
    pub enum Bar {
        /// Taking its action.
        Actions = "actions",
        /// Taking a bonus action.
        BonusActions = "bonus_actions",
        /// Taking a reaction.
        Reactions = "reactions",
        /// Casting spells, and concentrating on one.
        Spells = "spells",
        /// Regaining hit points.
        Healing = "healing",
        /// Making more than one attack roll in a turn.
        Multiattack = "multiattack",
    }
}

names! {
    /// What damage to its bearer does to a counter.
    pub(crate) enum OnDamage {
        Ends = "ends",
        /// The bearer repeats the save that ends it.
        Save = "save",
    }
}

names! {
    /// When an optional rule or a rider is used.
    ///
    /// See [`Rider`](crate::Rider) for an example.
    #[derive(Default)]
    pub enum UsePolicy {
        /// Whenever that is best for the objective, judged without sight of later rolls.
        #[default]
        Optimal = "optimal",
        /// At every chance; for a rider, on the first hit.
        FirstHit = "first_hit" | "always",
        /// Only on a critical hit.
        CritOnly = "crit_only",
        /// Not at all.
        Never = "never",
    }
}

/// The damage that a successful save leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnSuccess {
    #[default]
    Half,
    None,
}

impl OnSuccess {
    pub fn share(self) -> Fraction {
        Fraction::new((self == Self::Half).into(), 2)
    }
}
