//! A portion of a blow: groups of dice whose damage does not depend on the others.

use super::blow::Blow;
use super::defences::{Defences, scale};
use super::hand::{Group, Role};
use super::summands::{Summands, Tray};
use crate::distribution::Table;
use crate::limits::{Meter, product};
use crate::notation::terms::{PRECISION, SPLASH};
use crate::{Error, Fraction, Result};

/// What some dice come to, and where that goes.
type Amount<'a> = (Role<'a>, Table);

/// One damage type, or the whole blow where something ties its types together.
pub(super) struct Portion<'a, 'b> {
    pub blow: &'b Blow,
    pub groups: Vec<&'b Group<'a>>,
    pub defences: &'b Defences,
    pub meter: &'b Meter<'b>,
}

/// The places in `hand` of the groups of each portion.
pub(super) fn portions(blow: &Blow, hand: &[Group], defences: &Defences) -> Vec<Vec<usize>> {
    let mut twice = hand.iter().filter(|group| group.awaits(blow.second_roll));
    let first = twice.next().map(|group| group.role.kind);
    let go_by_type = defences.go_by_type() && twice.all(|group| Some(group.role.kind) == first);
    let mut portions: Vec<Vec<usize>> = Vec::new();
    for (place, group) in hand.iter().enumerate() {
        let belongs =
            |places: &&mut Vec<usize>| !go_by_type || hand[places[0]].role.kind == group.role.kind;
        match portions.iter_mut().find(belongs) {
            Some(places) => places.push(place),
            None => portions.push(vec![place]),
        }
    }
    portions
}

impl<'a> Portion<'a, '_> {
    /// What the portion's sum is divided by, with rounding down as the only loss: 1 if each die
    /// simply adds. `None` if a floor or a flat defence may bite.
    pub fn divisor(&self) -> Option<u64> {
        let kind = self.groups[0].role.kind;
        let against = |kind| self.defences.against(kind, &self.blow.pierced);
        let least = |scaled: bool| {
            let groups = self
                .groups
                .iter()
                .filter(|group| group.role.scaled == scaled);
            let each = groups.map(|group| i128::from(group.die.min()) * i128::from(group.count));
            each.fold(0, i128::saturating_add)
        };
        let is_plain = |group: &&Group| {
            group.role.kind == kind
                && group
                    .role
                    .category
                    .is_none_or(|category| against(category).is_empty())
        };
        let share = self.share();
        let floor_may_bite = self.blow.at_least_one && !share.denominator().is_one();
        let is_regular = self.defences.go_by_type()
            && self.groups.iter().all(is_plain)
            && least(true) >= self.groups[0].role.has_floor.into()
            && least(false) >= 0
            && !floor_may_bite;
        let of_share = u64::try_from(share.denominator()).ok()?;
        against(kind)
            .divisor()?
            .checked_mul(of_share)
            .filter(|_| is_regular)
    }

    /// The outcome's share, or 1 if it reaches none of these groups.
    pub fn share(&self) -> Fraction {
        match self.groups.iter().any(|group| group.role.scaled) {
            true => self.blow.share.clone().unwrap_or_default(),
            false => Fraction::ONE,
        }
    }

    fn is_dealt_as_rolled(&self) -> bool {
        let defences = self
            .defences
            .against(self.groups[0].role.kind, &self.blow.pierced);
        defences.is_empty() && self.share() == Fraction::ONE && self.divisor().is_some()
    }

    /// The final damage, if each group comes to `rolled`.
    pub fn damage(&self, rolled: &[Summands], tray: &mut Tray) -> Result<Summands> {
        let awaits = |group: &Group| group.awaits(self.blow.second_roll);
        if !self.is_dealt_as_rolled() {
            let amount =
                |(group, sum): (&&Group<'a>, _)| Ok((group.role, tray.table(sum, self.meter)?));
            let amounts = self
                .groups
                .iter()
                .zip(rolled)
                .map(amount)
                .collect::<Result<Vec<_>>>()?;
            let table = match self.groups.iter().any(|group| awaits(group)) {
                true => self.with_second_roll(amounts)?,
                false => self.after_defences(&amounts)?,
            };
            return tray.summands(&table, self.meter);
        }
        let (mut sum, mut first_roll, mut second_roll) =
            (Summands::default(), Summands::default(), Vec::new());
        for (group, rolled) in self.groups.iter().zip(rolled) {
            if awaits(group) {
                first_roll.add(rolled)?;
                second_roll.push((group.die.clone(), group.count));
            } else {
                sum.add(rolled)?;
            }
        }
        if !second_roll.is_empty() {
            let second_roll = Table::sum(second_roll, self.meter)?;
            let better = tray
                .table(&first_roll, self.meter)?
                .highest(&second_roll, self.meter)?;
            tray.add(&mut sum, &better, 1, self.meter)?;
        }
        Ok(sum)
    }

    /// The damage when the weapon's dice, which came to `amounts`, are rolled again.
    fn with_second_roll(&self, mut amounts: Vec<Amount<'a>>) -> Result<Table> {
        let (blow, hand) = (self.blow, &self.groups);
        // Each role's dice are summed into the place of the first that has it.
        let mut rolls: Vec<TwoRolls> = Vec::new();
        for (place, group) in hand.iter().enumerate() {
            if !group.awaits(blow.second_roll) {
                continue;
            }
            let first = std::mem::replace(&mut amounts[place].1, Table::constant(0));
            let second = group.die.repeat(group.count, self.meter)?;
            match rolls
                .iter_mut()
                .find(|rolls| hand[rolls.place].role == group.role)
            {
                Some(rolls) => {
                    rolls.first = rolls.first.plus(&first, self.meter)?;
                    rolls.second = rolls.second.plus(&second, self.meter)?;
                }
                None => rolls.push(TwoRolls {
                    place,
                    first,
                    second,
                }),
            }
        }
        if let [only] = &rolls[..] {
            amounts[only.place].1 = only.first.highest(&only.second, self.meter)?;
            return self.after_defences(&amounts);
        }
        // The better total decides, but defences need it type by type.
        let mut ways = Vec::new();
        for (chance, kept) in better_roll(&rolls, self.meter)? {
            for (rolls, amount) in rolls.iter().zip(kept) {
                amounts[rolls.place].1 = Table::constant(amount);
            }
            ways.push((chance, self.after_defences(&amounts)?));
        }
        Table::mixture(&ways, self.meter)
    }

    /// Sums `amounts` by type, applies the outcome's share, then the defences.
    fn after_defences(&self, amounts: &[Amount<'a>]) -> Result<Table> {
        let blow = self.blow;
        let mut by_type: Vec<(&str, Table)> = Vec::new();
        for &(
            Role {
                kind, has_floor, ..
            },
            _,
        ) in amounts
        {
            if by_type.iter().any(|(known, _)| *known == kind) {
                continue;
            }
            let mut plain = Vec::from_iter(amounts.iter().filter(|(role, _)| role.kind == kind));
            let mut apart = Table::constant(0);
            for category in [PRECISION, SPLASH] {
                let defences = self
                    .defences
                    .against_category(category, kind, &blow.pierced);
                if !defences.is_empty() {
                    let own = plain.extract_if(.., |(role, _)| role.category == Some(category));
                    let own = self.with_share(&Vec::from_iter(own), false)?;
                    apart = apart.plus(&defences.apply(&own, self.meter)?, self.meter)?;
                }
            }
            by_type.push((
                kind,
                self.with_share(&plain, has_floor)?
                    .plus(&apart, self.meter)?,
            ));
        }
        self.defences.apply(&by_type, &blow.pierced, self.meter)
    }

    /// The sum of amounts of one type, with the outcome's share of those that it reaches.
    fn with_share(&self, amounts: &[&Amount], has_floor: bool) -> Result<Table> {
        let blow = self.blow;
        let sum = |scaled: bool| {
            let parts = amounts.iter().filter(|(role, _)| role.scaled == scaled);
            Table::sum(
                parts.map(|(_, amount)| (amount.clone(), 1)).collect(),
                self.meter,
            )
        };
        let share = &blow.share.clone().unwrap_or_default();
        let mut scaled = sum(true)?;
        if has_floor && scaled.min() < 1 {
            scaled = scaled.relabel(|amount| amount.max(1), self.meter)?;
        }
        if blow.at_least_one && blow.lands() && *share < Fraction::ONE {
            let least = (Fraction::ONE / share).ceil();
            scaled = scaled.relabel(
                |amount| if amount > 0 { amount.max(least) } else { 0 },
                self.meter,
            )?;
        }
        let fixed = scale(&sum(false)?, &Fraction::ONE, self.meter)?;
        scale(&scaled, share, self.meter)?.plus(&fixed, self.meter)
    }
}

/// What the dice of one role come to in each of two rolls.
struct TwoRolls {
    place: usize,
    first: Table,
    second: Table,
}

/// The amounts by role of the roll with the better total; on a tie, of the first.
fn better_roll(rolls: &[TwoRolls], meter: &Meter) -> Result<Vec<(Fraction, Vec<i64>)>> {
    let firsts: Vec<_> = rolls.iter().map(|rolls| &rolls.first).collect();
    let seconds: Vec<_> = rolls.iter().map(|rolls| &rolls.second).collect();
    let mut kept = Vec::new();
    for (own, other, margin) in [(&firsts, &seconds, 0), (&seconds, &firsts, 1)] {
        let rival = Table::sum(
            other.iter().map(|&table| (table.clone(), 1)).collect(),
            meter,
        )?;
        for (chance, amounts) in every_combination(own, meter)? {
            let total = amounts
                .iter()
                .try_fold(-margin, |sum: i64, &amount| sum.checked_add(amount));
            let wins = rival.at_most(total.ok_or_else(Error::overflow)?);
            if !wins.is_zero() {
                kept.push((chance * wins, amounts));
            }
        }
    }
    Ok(kept)
}

pub(super) fn every_combination(
    tables: &[&Table],
    meter: &Meter,
) -> Result<Vec<(Fraction, Vec<i64>)>> {
    let mut ways = vec![(Fraction::ONE, Vec::new())];
    for table in tables {
        let count = product([ways.len() as u64, table.len() as u64]);
        meter.check_memory(product([count, 500]))?;
        meter.spend(product([count, 2000]))?;
        let mut longer = Vec::new();
        for (chance, amounts) in &ways {
            for (amount, own) in table.chances() {
                longer.push((chance * own, [amounts, &[amount][..]].concat()));
            }
        }
        ways = longer;
    }
    Ok(ways)
}
