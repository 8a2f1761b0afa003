//! What a target's defences leave of a blow.

use dashu_int::IBig;

use super::blow::Blow;
use crate::distribution::Table;
use crate::limits::Meter;
use crate::notation::terms::{PRECISION, SPLASH, covers};
use crate::{Error, Fraction, Result};

/// One defence against a damage type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Defence {
    Immune,
    Resistant,
    /// These two count only against a nonmagical attack.
    ImmuneToNonmagical,
    ResistantToNonmagical,
    Vulnerable,
    FlatWeakness(u32),
    FlatResistance(u32),
}

/// All the defences that meet one damage type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TypeDefences {
    immune: bool,
    resistant: bool,
    vulnerable: bool,
    weakness: i64,
    resistance: i64,
}

impl TypeDefences {
    /// Defences do not stack: of two flat amounts, the greater counts.
    fn add(&mut self, defence: Defence, is_pierced: bool) {
        match defence {
            Defence::Resistant | Defence::FlatResistance(_) if is_pierced => {}
            Defence::ImmuneToNonmagical | Defence::ResistantToNonmagical => {}
            Defence::Immune => self.immune = true,
            Defence::Resistant => self.resistant = true,
            Defence::Vulnerable => self.vulnerable = true,
            Defence::FlatWeakness(amount) => self.weakness = self.weakness.max(amount.into()),
            Defence::FlatResistance(amount) => self.resistance = self.resistance.max(amount.into()),
        }
    }

    /// The steps before the reduction.
    fn flat(self, amount: i64) -> i64 {
        if self.immune || amount == 0 {
            0
        } else {
            (amount.saturating_add(self.weakness) - self.resistance).max(0)
        }
    }

    /// The steps after it.
    fn scaled(self, amount: i64) -> Result<i64> {
        (amount / (1 + i64::from(self.resistant)))
            .checked_mul(1 + i64::from(self.vulnerable))
            .ok_or_else(Error::overflow)
    }

    /// What the amount is divided by; `None` if some defence is a flat one.
    pub fn divisor(self) -> Option<u64> {
        (self.weakness == 0 && self.resistance == 0).then_some(1 + u64::from(self.resistant))
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn apply(self, amounts: &Table, meter: &Meter) -> Result<Table> {
        if self.is_empty() {
            return Ok(amounts.clone());
        }
        amounts.map(|amount| self.scaled(self.flat(amount)), meter)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Defences {
    /// Each with the type, or the set of types, that it names.
    typed: Vec<(String, Defence)>,
    reduction: i64,
    multiplier: Fraction,
    /// Of a blow that lands.
    least: i64,
}

/// The amounts of `table`, never below 0, times `factor` and rounded down.
pub(super) fn scale(table: &Table, factor: &Fraction, meter: &Meter) -> Result<Table> {
    if *factor == Fraction::ONE && table.min() >= 0 {
        return Ok(table.clone());
    }
    let divisor = IBig::from(factor.denominator().clone());
    let scaled = |amount: i64| factor.numerator() * amount.max(0) / &divisor;
    table.map(
        |amount| scaled(amount).try_into().map_err(|_| Error::overflow()),
        meter,
    )
}

impl Defences {
    pub fn new(
        typed: Vec<(String, Defence)>,
        reduction: u32,
        multiplier: Fraction,
        least: u32,
    ) -> Self {
        Self {
            typed,
            reduction: reduction.into(),
            multiplier,
            least: least.into(),
        }
    }

    /// These, with what rules have added for one blow.
    pub(super) fn meeting(&self, blow: &Blow) -> Self {
        let mut all = self.clone();
        for (_, defence) in all.typed.iter_mut().filter(|_| blow.is_nonmagical) {
            *defence = match *defence {
                Defence::ImmuneToNonmagical => Defence::Immune,
                Defence::ResistantToNonmagical => Defence::Resistant,
                other => other,
            };
        }
        all.typed.extend(
            blow.resisted
                .iter()
                .map(|kind| (kind.clone(), Defence::Resistant)),
        );
        if blow.is_halved {
            all.multiplier = all.multiplier / Fraction::from(2);
        }
        if !blow.lands() {
            all.least = 0;
        }
        all
    }

    /// What meets a blow before it is joined to another.
    pub(super) fn of_categories(&self) -> Self {
        let typed = self
            .typed
            .iter()
            .filter(|(name, _)| name == PRECISION || name == SPLASH);
        Self::new(typed.cloned().collect(), 0, Fraction::ONE, 0)
    }

    /// The types, and sets of types, that some defence names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.typed.iter().map(|(name, _)| name.as_str())
    }

    /// Whether each type's damage is settled by itself, and then only added up.
    pub(super) fn go_by_type(&self) -> bool {
        self.reduction == 0 && self.least == 0 && self.multiplier == Fraction::ONE
    }

    /// The defences that meet `kind`. Resistance to the types in `pierced` is ignored.
    pub(super) fn against(&self, kind: &str, pierced: &[String]) -> TypeDefences {
        let is_pierced = pierced.iter().any(|name| covers(name, kind));
        // Precision and splash go on to meet `all` as a part of their type.
        let is_category = kind == PRECISION || kind == SPLASH;
        let meets = |name: &str| name == kind || (!is_category && covers(name, kind));
        let mut defences = TypeDefences::default();
        for (_, defence) in self.typed.iter().filter(|(name, _)| meets(name)) {
            defences.add(*defence, is_pierced);
        }
        defences
    }

    /// What meets the `category` of some damage before it joins the rest of its `kind`. Of two
    /// weaknesses or two resistances only the greater counts, so the type's is taken off.
    pub(super) fn against_category(
        &self,
        category: &str,
        kind: &str,
        pierced: &[String],
    ) -> TypeDefences {
        let (own, of_type) = (self.against(category, pierced), self.against(kind, pierced));
        match category {
            SPLASH => TypeDefences {
                weakness: (own.weakness - of_type.weakness).max(0),
                resistance: (own.resistance - of_type.resistance).max(0),
                ..own
            },
            _ => own,
        }
    }

    /// The final damage, from the independent amounts of each type in order of appearance.
    pub(super) fn apply(
        &self,
        amounts: &[(&str, Table)],
        pierced: &[String],
        meter: &Meter,
    ) -> Result<Table> {
        // Below zero, this is the reduction still to be used up; from zero on, the damage so far.
        let mut running = Table::constant(-self.reduction);
        for (kind, amount) in amounts {
            let own = self.against(kind, pierced);
            running = if running.min() < 0 {
                let step = |so_far: i64, amount| match own.flat(amount) + so_far.min(0) {
                    left @ ..0 => Ok(left),
                    through => own
                        .scaled(through)?
                        .checked_add(so_far.max(0))
                        .ok_or_else(Error::overflow),
                };
                running.combine(amount, step, meter)?
            } else {
                running.plus(&own.apply(amount, meter)?, meter)?
            };
        }
        let dealt = scale(&running, &self.multiplier, meter)?;
        match dealt.min() < self.least {
            true => dealt.relabel(|amount| amount.max(self.least), meter),
            false => Ok(dealt),
        }
    }
}

impl Defences {
    /// Whether more damage of a type always gets through in proportion.
    pub fn only_scales(&self) -> bool {
        let is_flat = |(_, defence): &(String, Defence)| {
            matches!(
                defence,
                Defence::FlatWeakness(_) | Defence::FlatResistance(_)
            )
        };
        self.reduction == 0 && self.least == 0 && !self.typed.iter().any(is_flat)
    }

    /// Roughly the share of a blow of one type that gets through, for a choice to go by.
    pub fn share_of(&self, kind: &str, is_nonmagical: bool) -> f64 {
        const USUAL_BLOW: i64 = 20;
        let blow = Blow {
            is_nonmagical,
            ..Blow::default()
        };
        let own = self.meeting(&blow).against(kind, &[]);
        let through = own.scaled((own.flat(USUAL_BLOW) - self.reduction).max(0));
        through.unwrap_or(USUAL_BLOW) as f64 / USUAL_BLOW as f64 * self.multiplier.to_f64()
    }
}
