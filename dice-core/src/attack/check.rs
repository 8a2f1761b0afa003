//! The d20: how it is rolled, and the tables from its face and margin to an outcome.

use std::collections::BTreeMap;

use crate::Fraction;
use crate::data::Places;
use crate::distribution::Table;

names! {
    /// How the d20 is rolled.
    ///
    /// ```
    /// assert_eq!("Elven Accuracy".parse::<dice_core::Mode>()?.name(), "elven_accuracy");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[derive(Default)]
    pub enum Mode {
        /// One die.
        #[default]
        Normal = "normal",
        /// The better of two.
        Advantage = "advantage",
        /// The worse of two.
        Disadvantage = "disadvantage",
        /// The best of three.
        ElvenAccuracy = "elven_accuracy",
    }
}

names! {
    /// The result of an attack roll, or of the target's saving throw.
    ///
    /// ```
    /// assert_eq!(dice_core::Outcome::Crit.to_string(), "crit");
    /// ```
    pub enum Outcome {
        /// An attack misses by 10 or more, under degrees of success.
        CriticalMiss = "critical_miss",
        /// An attack misses.
        Miss = "miss",
        /// An attack hits, and is no crit.
        Hit = "hit",
        /// An attack is a critical hit.
        Crit = "crit",
        /// The target saves by 10 or more, under degrees of success.
        CriticalSuccess = "critical_success",
        /// The target saves.
        Success = "success",
        /// The target fails its save.
        Failure = "failure",
        /// The target fails by 10 or more, under degrees of success.
        CriticalFailure = "critical_failure",
    }
}

names! {
    /// Who rolls the d20.
    ///
    /// ```
    /// use dice_core::{CheckKind, Effect, Guard, Rule, Window};
    ///
    /// let bane = Rule::new("Bane", Window::BeforeRoll)
    ///     .when(Guard::new().roll(CheckKind::Save))
    ///     .effect(Effect::add_to_roll("-1d4"));
    /// ```
    pub enum CheckKind {
        /// The attacker, against the AC.
        Attack = "attack",
        /// The target, against a DC.
        Save = "save",
        /// Nobody: the attack simply hits.
        Auto = "auto",
    }
}

names! {
    /// How a d20 that is rolled after seeing the first is used.
    ///
    /// ```
    /// use dice_core::{Effect, Rule, SecondDie, Window};
    ///
    /// let lucky = Rule::new("Lucky", Window::RollSeen)
    ///     .cost("luck", 1)
    ///     .optional()
    ///     .effect(Effect::second_die(SecondDie::PickAny));
    /// ```
    pub enum SecondDie {
        /// The better of it and the roll as it stood.
        KeepBetter = "keep_better",
        /// The best of all the dice, even under disadvantage.
        PickAny = "pick_any",
        /// It replaces the lowest die, for better or worse.
        Replace = "replace",
    }
}

/// The dice of a check after they fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Seen {
    pub natural: u8,
    /// Differs from `natural` only under disadvantage.
    pub highest: u8,
    /// A die has been added, so one can be replaced at no risk.
    pub has_spare: bool,
}

/// A check as the rules have edited it so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Check {
    pub advantage: bool,
    pub disadvantage: bool,
    pub denies_advantage: bool,
    pub third_die: bool,
    pub reroll_ones: bool,
    /// Four degrees of success in place of the usual table.
    pub degrees: bool,
    pub crit_range: u8,
    pub flat: i64,
    /// Dice still to be added, by their place in the model's list.
    pub bonus_dice: Places,
    pub seen: Option<Seen>,
    pub second_dice: Vec<SecondDie>,
}

impl Check {
    pub fn grant(&mut self, mode: Mode) {
        self.advantage |=
            matches!(mode, Mode::Advantage | Mode::ElvenAccuracy) && !self.denies_advantage;
        self.disadvantage |= mode == Mode::Disadvantage;
        self.third_die |= mode == Mode::ElvenAccuracy;
    }

    /// Whether every die that belongs to the check is on the table.
    pub fn is_rolled(&self) -> bool {
        self.seen.is_some() && self.bonus_dice.is_empty() && self.second_dice.is_empty()
    }

    /// Sources do not stack, and any advantage cancels any disadvantage.
    pub fn mode(&self) -> Mode {
        match (self.advantage, self.disadvantage) {
            (true, false) if self.third_die => Mode::ElvenAccuracy,
            (true, false) => Mode::Advantage,
            (false, true) => Mode::Disadvantage,
            _ => Mode::Normal,
        }
    }

    /// How the dice can fall, given what has been seen of them, with integer weights.
    pub fn naturals(&self) -> BTreeMap<Seen, u64> {
        let start = self
            .seen
            .map_or_else(|| self.first_dice(), |seen| [(seen, 1)].into());
        self.second_dice.iter().fold(start, |before, &second| {
            let mut after = BTreeMap::new();
            for (seen, weight) in before {
                for face in 1..=20 {
                    *after
                        .entry(self.with_second(seen, second, face))
                        .or_default() += weight;
                }
            }
            after
        })
    }

    pub fn with_second(&self, seen: Seen, second: SecondDie, face: u8) -> Seen {
        let (better, best) = (seen.natural.max(face), seen.highest.max(face));
        let (natural, highest) = match (second, self.mode()) {
            (SecondDie::KeepBetter, _) => (better, best),
            (SecondDie::Replace, _) if seen.has_spare => (better, best),
            (SecondDie::Replace, Mode::Normal) => (face, face),
            (SecondDie::Replace, Mode::Disadvantage) => (seen.highest.min(face), best),
            (SecondDie::PickAny | SecondDie::Replace, _) => (best, best),
        };
        Seen {
            natural,
            highest,
            has_spare: seen.has_spare || second != SecondDie::Replace,
        }
    }

    fn first_dice(&self) -> BTreeMap<Seen, u64> {
        let mode = self.mode();
        let count = [1, 2, 2, 3][mode as usize];
        let mut weights = [[0u64; 21]; 21];
        let mut add = |dice: &[u8], weight: u64| {
            let highest = dice.iter().fold(1, |a, &b| b.max(a));
            let natural = if mode == Mode::Disadvantage {
                dice[0].min(dice[1])
            } else {
                highest
            };
            weights[usize::from(natural)][usize::from(highest)] += weight;
        };
        for code in 0..20u32.pow(count as u32) {
            let mut dice = [code, code / 20, code / 400].map(|digits| (digits % 20) as u8 + 1);
            match dice[..count]
                .iter()
                .position(|&face| face == 1)
                .filter(|_| self.reroll_ones)
            {
                None => add(&dice[..count], 20),
                Some(one) => (1..=20).for_each(|face| {
                    dice[one] = face;
                    add(&dice[..count], 1);
                }),
            }
        }
        let all = (1..=20).flat_map(|natural| {
            (natural..=20).map(move |highest| Seen {
                natural,
                highest,
                has_spare: false,
            })
        });
        all.map(|seen| {
            (
                seen,
                weights[usize::from(seen.natural)][usize::from(seen.highest)],
            )
        })
        .filter(|&(_, w)| w > 0)
        .collect()
    }
}

/// What a check is rolled against, and the table's rulings on natural faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Judge {
    pub kind: CheckKind,
    pub against: i64,
    pub nat1_misses: bool,
    pub nat20_hits: bool,
    pub crit_range_hits: bool,
}

impl Judge {
    /// Under the usual rulings.
    pub fn usual(kind: CheckKind, against: i64) -> Self {
        Self {
            kind,
            against,
            nat1_misses: true,
            nat20_hits: true,
            crit_range_hits: true,
        }
    }

    /// The outcomes of the table, from the worst for whoever rolls to the best.
    pub fn outcomes(&self, degrees: bool) -> &'static [Outcome] {
        use Outcome::*;
        match (self.kind, degrees) {
            (CheckKind::Attack, false) => &[Miss, Hit, Crit],
            (CheckKind::Attack, true) => &[CriticalMiss, Miss, Hit, Crit],
            (CheckKind::Auto, _) => &[Hit],
            (CheckKind::Save, false) => &[Failure, Success],
            (CheckKind::Save, true) => &[CriticalFailure, Failure, Success, CriticalSuccess],
        }
    }

    /// The outcome for a natural face and everything added to it.
    pub fn outcome(&self, check: &Check, natural: u8, bonus: i64) -> Outcome {
        let margin = i128::from(natural) + i128::from(bonus) - i128::from(self.against);
        let outcomes = self.outcomes(check.degrees);
        if check.degrees {
            let degree = [-9, 0, 10]
                .into_iter()
                .filter(|&least| margin >= least)
                .count();
            let shifted =
                (degree + usize::from(natural == 20)).saturating_sub((natural == 1).into());
            return match outcomes[shifted.min(3)] {
                // A keen weapon makes a crit of a face that hits, and of no other.
                Outcome::Hit if (check.crit_range..20).contains(&natural) => Outcome::Crit,
                outcome => outcome,
            };
        }
        let reaches = margin >= 0;
        match natural {
            _ if self.kind == CheckKind::Save => outcomes[usize::from(reaches)],
            1 if self.nat1_misses => Outcome::Miss,
            20 if reaches || self.nat20_hits => Outcome::Crit,
            ..20 if natural >= check.crit_range && (reaches || self.crit_range_hits) => {
                Outcome::Crit
            }
            _ => outcomes[usize::from(reaches)],
        }
    }

    /// The chance of each outcome with each natural face. `bonus` is the sum of the bonus dice.
    pub fn chances(&self, check: &Check, bonus: &Table) -> BTreeMap<(Outcome, u8), Fraction> {
        let naturals = check.naturals();
        let mut weights: BTreeMap<_, dashu_int::UBig> = BTreeMap::new();
        for (added, ways) in bonus.entries() {
            for (seen, &weight) in &naturals {
                let outcome = self.outcome(check, seen.natural, check.flat.saturating_add(added));
                *weights.entry((outcome, seen.natural)).or_default() += &ways * weight;
            }
        }
        let total = bonus.total() * naturals.values().sum::<u64>();
        weights
            .into_iter()
            .map(|(key, weight)| (key, Fraction::ratio(weight, total.clone())))
            .collect()
    }
}
