//! The dice that a blow puts in hand, in groups of like dice.

use super::blow::{Blow, Part, SecondRoll};
use super::damage::{Damage, DamageTerm, Edit, Timing, plain_sum};
use crate::Result;
use crate::distribution::Table;
use crate::limits::{Meter, product};
use crate::notation::ratio::Ratio;
use crate::notation::table::Tables;
use crate::notation::terms::covers;
use crate::notation::tree::{Kind, Node, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Weapon,
    /// The weapon's dice that only a crit rolls, where they are kept apart.
    Crit,
    Other,
}

/// Where a group's amount goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Role<'a> {
    pub kind: &'a str,
    /// `precision` or `splash`.
    pub category: Option<&'static str>,
    /// Whether the outcome's share applies.
    pub scaled: bool,
    /// Whether no penalty takes the type's amount below 1.
    pub has_floor: bool,
}

/// Like dice of one type. A term that is no plain sum of dice is one group of one.
#[derive(Clone, Debug)]
pub(super) struct Group<'a> {
    pub role: Role<'a>,
    pub source: Source,
    pub die: Table,
    pub count: u64,
    /// Whether these are real dice that can be picked up one by one.
    pub loose: bool,
}

impl Group<'_> {
    /// Whether a second roll that is still to be made takes in this group.
    pub fn awaits(&self, second_roll: SecondRoll) -> bool {
        match second_roll {
            SecondRoll::None | SecondRoll::Made => false,
            SecondRoll::WithoutCritDice => self.source == Source::Weapon,
            SecondRoll::WithCritDice => self.source != Source::Other,
        }
    }
}

/// What the numbers in a [`Blow`] refer to.
#[derive(Clone, Debug, Default)]
pub(crate) struct DamageList {
    pub damages: Vec<Damage>,
    pub edits: Vec<Edit>,
}

impl DamageList {
    pub(super) fn hand(&self, blow: &Blow, meter: &Meter) -> Result<Vec<Group<'_>>> {
        let mut hand = Gathering {
            damage_list: self,
            blow,
            meter,
            groups: Vec::new(),
        };
        let weapon = Part {
            damage: blow.weapon,
            scaled: true,
        };
        hand.add_part(weapon, Source::Weapon)?;
        for &part in &blow.parts {
            hand.add_part(part, Source::Other)?;
        }
        hand.merge_like_dice();
        for &part in &blow.late_parts {
            hand.add_part(part, Source::Other)?;
        }
        hand.mark_floor();
        Ok(hand.groups)
    }
}

/// A hand that is being gathered.
struct Gathering<'a, 'b> {
    damage_list: &'a DamageList,
    blow: &'b Blow,
    meter: &'b Meter<'b>,
    groups: Vec<Group<'a>>,
}

impl<'a> Gathering<'a, '_> {
    fn add_part(&mut self, part: Part, source: Source) -> Result<()> {
        let damages = &self.damage_list.damages;
        let mut main_dice_to_come = source == Source::Weapon;
        for term in &damages[part.damage].terms {
            let (scaled, source) = match term.timing {
                Timing::WithBlow if self.blow.lands() || !part.scaled => (part.scaled, source),
                Timing::Splash if !self.blow.is_critical_miss => (false, Source::Other),
                _ => continue,
            };
            let role = Role {
                kind: term
                    .own_type()
                    .unwrap_or(damages[self.blow.weapon].main_type()),
                category: term.category(),
                scaled,
                has_floor: false,
            };
            let has_dice = term.node.has_dice();
            let source = if has_dice { source } else { Source::Other };
            if let Some(amounts) = self
                .blow
                .area_roll
                .as_ref()
                .filter(|_| source == Source::Weapon)
            {
                self.add_area_roll(role, amounts);
                continue;
            }
            let node = self.edited(term, role, source);
            let group = self.group(&node, term.sign, role, source)?;
            if main_dice_to_come && source == Source::Weapon && term.sign == Sign::Plus {
                main_dice_to_come = false;
                self.add_main_dice(group, &node)?;
            } else {
                self.add(group, &node);
            }
        }
        Ok(())
    }

    /// Adds what the weapon's dice of one type came to, unless that has been done.
    fn add_area_roll(&mut self, role: Role<'a>, amounts: &[i64]) {
        let rolled = || {
            self.groups
                .iter()
                .filter(|group| group.source == Source::Weapon)
        };
        if rolled().all(|group| group.role != role) {
            let die = Table::constant(amounts[rolled().count()]);
            self.groups.push(Group {
                role,
                source: Source::Weapon,
                die,
                count: 1,
                loose: false,
            });
        }
    }

    fn states_no_type(&self) -> bool {
        let parts = self.blow.parts.iter().map(|part| part.damage);
        let mut all = parts.chain([self.blow.weapon]);
        all.all(|damage| self.damage_list.damages[damage].main_type().is_empty())
    }

    fn edited(&self, term: &DamageTerm, role: Role, source: Source) -> Node {
        let mut node = term.node.clone();
        for edit in self
            .blow
            .edits
            .iter()
            .map(|&edit| &self.damage_list.edits[edit])
        {
            let has_type = edit
                .kind
                .as_ref()
                .is_none_or(|name| covers(name, role.kind) || self.states_no_type());
            if has_type && (edit.all_dice || source == Source::Weapon) {
                node.for_each_dice(&mut |node| {
                    if let Kind::Dice(pool) = &mut node.kind {
                        edit.apply(pool);
                    }
                });
            }
        }
        node
    }

    /// Whether a crit rolls the term's dice twice inside it, as in `2*(1d4+1)`.
    fn doubles_within(&self, node: &Node, role: Role) -> bool {
        self.blow.doubles_dice
            && role.scaled
            && !self.blow.crit_doubles_flat
            && node.has_dice()
            && node.dice().is_none()
    }

    /// Whether a crit rolls the whole term twice.
    fn doubles_whole(&self, node: &Node, role: Role) -> bool {
        self.blow.doubles_dice
            && role.scaled
            && (node.dice().is_some() || self.blow.crit_doubles_flat)
    }

    fn table(&self, node: &Node) -> Result<Table> {
        Tables::new(self.meter).total(node, Ratio::floor)
    }

    fn group(&self, node: &Node, sign: Sign, role: Role<'a>, source: Source) -> Result<Group<'a>> {
        let plain = plain_sum(node);
        let die = match plain {
            Some(_) => self.table(&one_die(node))?,
            None if self.doubles_within(node, role) => self.table(&node.with_dice_doubled())?,
            None => self.table(node)?,
        };
        Ok(Group {
            role,
            source,
            die: match sign {
                Sign::Plus => die,
                Sign::Minus => die.affine(-1, 0, self.meter)?,
            },
            count: plain.map_or(1, |pool| pool.count),
            loose: plain.is_some() && sign == Sign::Plus,
        })
    }

    /// Adds a group, with the dice that a crit adds to it.
    fn add(&mut self, mut group: Group<'a>, node: &Node) {
        if self.doubles_whole(node, group.role) {
            if self.blow.crit_dice_apart
                && group.source == Source::Weapon
                && self.blow.explosions == 0
            {
                self.groups.push(group.clone());
                group.source = Source::Crit;
            } else {
                group.count *= 2;
            }
        }
        self.groups.push(group);
    }

    /// Adds the weapon's first dice, which rules can make burst or add to.
    fn add_main_dice(&mut self, group: Group<'a>, node: &Node) -> Result<()> {
        self.add(group, node);
        let last = self.groups.len() - 1;
        let main = &mut self.groups[last];
        if main.loose && self.blow.explosions > 0 {
            main.die = burst(&main.die, main.count, self.blow.explosions, self.meter)?;
            (main.count, main.loose) = (1, false);
        }
        if self.blow.weapon_dice > 0 {
            let added = Group {
                die: self.table(&one_die(node))?,
                count: self.blow.weapon_dice.into(),
                loose: true,
                ..self.groups[last].clone()
            };
            self.groups.push(added);
        }
        Ok(())
    }

    /// A weapon that deals a plain 0 has nothing for a penalty to lower.
    fn mark_floor(&mut self) {
        let rolls_damage = self
            .groups
            .iter()
            .any(|group| group.source == Source::Weapon);
        if self.blow.at_least_one && rolls_damage {
            let first = self.groups[0].role.kind;
            for group in &mut self.groups {
                group.role.has_floor = group.role.kind == first;
            }
        }
    }

    /// Fewer groups make fewer ways for the dice to be seen.
    fn merge_like_dice(&mut self) {
        let mut merged: Vec<Group> = Vec::new();
        for group in self.groups.drain(..) {
            let is_like = |other: &&mut Group| {
                (other.role, other.source, other.loose) == (group.role, group.source, group.loose)
                    && other.die == group.die
            };
            match merged.iter_mut().find(is_like) {
                Some(like) => like.count = like.count.saturating_add(group.count),
                None => merged.push(group),
            }
        }
        self.groups = merged;
    }
}

/// One die of the first dice term in `node`.
fn one_die(node: &Node) -> Node {
    let mut first = None;
    node.clone().for_each_dice(&mut |dice| {
        first.get_or_insert_with(|| dice.clone());
    });
    let mut die = first.unwrap_or_else(|| node.clone());
    if let Kind::Dice(pool) = &mut die.kind {
        (pool.count, pool.rolled_count) = (1, None);
        pool.modifiers
            .retain(|modifier| !modifier.needs_whole_pool());
    }
    die
}

/// `count` dice, where each top face adds one more, up to `cap` more in all.
fn burst(die: &Table, count: u64, cap: u32, meter: &Meter) -> Result<Table> {
    let cap = u64::from(cap);
    meter.expect(product([
        count,
        cap,
        count + cap,
        count + cap,
        die.len() as u64,
    ]))?;
    let Some((others, low)) = die.given(|face| face < die.max(), meter)? else {
        return die.repeat(count + cap, meter);
    };
    // `left[n]` is the sum of n dice still to roll; each pass allows one more explosion.
    let mut left = (0..=count)
        .map(|n| die.repeat(n, meter))
        .collect::<Result<Vec<_>>>()?;
    for _ in 0..cap {
        for n in 1..left.len() {
            let top = (others.complement(), left[n].affine(1, die.max(), meter)?);
            left[n] = Table::mixture(
                &[(others.clone(), low.plus(&left[n - 1], meter)?), top],
                meter,
            )?;
        }
    }
    Ok(left.swap_remove(count as usize))
}
