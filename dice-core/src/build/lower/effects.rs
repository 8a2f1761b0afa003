//! Effects, with their names resolved and their notation read.

use super::Lowering;
use crate::attack::{Damage, Edit};
use crate::build::{Change, DiceEdit, DiceScope, Gift, GrantedAttack};
use crate::data::{Number, Text, fold, require};
use crate::notation::terms::named_type;
use crate::rules::Window;
use crate::rules::{BONUS, BlowEffect, CheckEffect, Effect, Grant, ONCE_A_TURN, Outward};
use crate::{Error, Fraction, Result};

impl Lowering<'_> {
    pub(super) fn damage(&mut self, text: &Text) -> Result<usize> {
        let mut damage = Damage::new(self.scope.expr(text)?)?;
        if self.build.is_pathfinder() {
            damage.make_bleed_persistent();
        }
        let damages = &mut self.model.damage_list.damages;
        damages.push(damage);
        Ok(damages.len() - 1)
    }

    fn amount(&mut self, key: &str, amount: &Text) -> Result<usize> {
        self.damage(amount).map_err(|error| error.at_key(key))
    }

    fn percentage(&self, key: &str, share: &Number<Fraction>) -> Result<u32> {
        let share = self.scope.number(key, share)?;
        require(share.is_chance(), key, "a share lies from 0 to 100%")?;
        Ok((share * Fraction::from(100)).round() as u32)
    }

    fn gift(&mut self, gift: &Gift) -> Result<Effect> {
        let counter = self.counter(&gift.counter)?;
        require(
            self.model.counters[counter].1.on_ally,
            "counter",
            "only a counter that is `on_ally` can be given",
        )?;
        let (value, count) = (
            self.scope.number("value", &gift.value)?,
            self.scope.number("count", &gift.count)?,
        );
        Ok(match self.in_encounter || gift.others_only {
            true => Effect::Outward(Outward::Give {
                counter,
                value,
                count,
                to_self: !gift.others_only,
            }),
            // Alone, it gives to itself.
            false => Effect::Set(counter, value),
        })
    }

    /// Against a stated target, that is a blow for all the hit points that it had.
    fn felling(&mut self, kills: bool) -> Result<Effect> {
        let most = self
            .model
            .targets
            .iter()
            .filter_map(|target| target.hp)
            .max();
        Ok(match most.filter(|_| !self.in_encounter) {
            Some(hp) => Effect::Deal(self.damage(&Text::of(hp))?),
            None => Effect::Outward(Outward::Fell { kills }),
        })
    }

    pub(super) fn bonus(&mut self, text: &Text) -> Result<CheckEffect> {
        let expr =
            self.scope
                .expr(text)
                .map_err(|error| match error.message().starts_with("`adv`") {
                    true => error.with_hint("give advantage as the attack's `mode`"),
                    false => error,
                })?;
        if expr.root().has_fraction() {
            return Err(Error::data("a bonus to a d20 is a whole number, or dice"));
        }
        let table = expr.table_within(self.scope.meter)?;
        if table.min() < i64::from(i32::MIN) || table.max() > i64::from(i32::MAX) {
            return Err(Error::data("this is too large for a bonus to a d20"));
        }
        if let Some(amount) = table.as_constant() {
            return Ok(CheckEffect::AddFlat(amount));
        }
        self.model.bonuses.push(table);
        Ok(CheckEffect::AddDice(self.model.bonuses.len() - 1))
    }

    pub(super) fn edit(&mut self, edit: Edit) -> BlowEffect {
        self.model.damage_list.edits.push(edit);
        BlowEffect::EditDice(self.model.damage_list.edits.len() - 1)
    }

    pub(super) fn effect(
        &mut self,
        change: &Change,
        rule: &crate::build::Rule,
    ) -> Result<Vec<Effect>> {
        require_window(change, rule.window)?;
        let (check, blow, outward) = (Effect::Check, Effect::Blow, Effect::Outward);
        let effect = match change {
            Change::Set(values) => {
                let values = self.counters("set", values)?;
                let fits = |&(counter, value): &(usize, u32)| {
                    let most = self.model.counters[counter].1.most;
                    most == 0 || value <= most
                };
                require(
                    values.iter().all(fits),
                    "set",
                    "this is above the counter's `max`",
                )?;
                return Ok(values
                    .into_iter()
                    .map(|(counter, value)| Effect::Set(counter, value))
                    .collect());
            }
            Change::Add(amounts) => {
                let amounts = self.counters("add", amounts)?.into_iter();
                return Ok(amounts
                    .map(|(counter, amount)| Effect::Add(counter, amount))
                    .collect());
            }
            Change::RepeatAttacks => return Ok(self.listed_attacks_again(&[BONUS, ONCE_A_TURN])),
            Change::RepeatMundaneAttacks => {
                let barred = [BONUS, ONCE_A_TURN, self.tag("spell"), self.tag("magic")];
                return Ok(self.listed_attacks_again(&barred));
            }
            Change::Attack(granted) => {
                return Ok(self.granted(&granted.0, rule)?.into_iter().collect());
            }
            Change::EndAttacks => Effect::EndAttacks,
            Change::ForgoAttack => Effect::ForgoAttack,
            Change::AnotherTurn => Effect::AnotherTurn,
            Change::Deal(text) => {
                Effect::Deal(self.damage(text).map_err(|error| error.at_key("deal"))?)
            }

            Change::Grant(mode) => check(CheckEffect::Grant(*mode)),
            Change::DenyAdvantage => check(CheckEffect::DenyAdvantage),
            Change::BestOfThree => check(CheckEffect::BestOfThree),
            Change::RerollOnes => check(CheckEffect::RerollOnes),
            Change::CritRange(least) => {
                let least = self.scope.number("crit_range", least)?;
                check(crit_range(least).map_err(|error| error.under("crit_range"))?)
            }
            Change::Degrees => check(CheckEffect::Degrees),
            Change::AddToRoll(text) => check(
                self.bonus(text)
                    .map_err(|error| error.at_key("add_to_roll"))?,
            ),
            Change::SecondDie(how) => check(CheckEffect::SecondDie(*how)),
            Change::SetOutcome(outcome) => check(CheckEffect::SetOutcome(*outcome)),

            Change::AddDamage(text) => {
                let damage = self
                    .damage(text)
                    .map_err(|error| error.at_key("add_damage"))?;
                blow(BlowEffect::AddDamage(damage))
            }
            Change::AddWeaponDice(count) => blow(BlowEffect::AddWeaponDice(
                self.scope.number("add_weapon_dice", count)?,
            )),
            Change::EditDice(edit) => blow(self.dice_edit(edit)?),
            Change::Explode(cap) => blow(BlowEffect::Explode(self.scope.number("explode", cap)?)),
            Change::IgnoreResistance(name) => blow(BlowEffect::IgnoreResistance(named_type(name)?)),
            Change::DamageShare(share) => {
                let share = self.scope.number("damage_share", share)?;
                require(
                    share >= Fraction::ZERO,
                    "damage_share",
                    "a share cannot be negative",
                )?;
                blow(BlowEffect::DamageShare(share))
            }
            Change::Heal(text) => outward(Outward::Heal(self.amount("heal", text)?)),
            Change::HealAlly(text) => outward(Outward::HealAllies {
                amount: self.amount("heal_ally", text)?,
                count: 1,
                up_to_half: false,
            }),
            Change::HealAllies(all) => outward(Outward::HealAllies {
                amount: self.amount("heal_allies.amount", &all.amount)?,
                count: self.scope.number("heal_allies.count", &all.count)?,
                up_to_half: all.up_to_half,
            }),
            Change::TemporaryHp(text) => {
                outward(Outward::TemporaryHp(self.amount("temporary_hp", text)?))
            }
            Change::Give(gift) => self.gift(gift).map_err(|error| error.under("give"))?,
            Change::Absorb(text) => outward(Outward::Absorb(self.amount("absorb", text)?)),
            Change::Drain(share) => outward(Outward::Drain(self.percentage("drain", share)?)),
            Change::Leech(share) => outward(Outward::Leech(self.percentage("leech", share)?)),
            Change::Fell => self.felling(false)?,
            Change::Kill => self.felling(true)?,
            Change::Cure(conditions) => {
                outward(Outward::Cure(Some(conditions.iter().copied().collect())))
            }
            Change::Dispel => outward(Outward::Cure(None)),
            Change::Stabilise => outward(Outward::Stabilise),
            Change::CounterSpell => outward(Outward::CounterSpell),
            Change::StayUp(how) => outward(Outward::StayUp {
                hp: self.scope.number("stay_up.hp", &how.hp)?.max(1),
                dc: self.scope.optional("stay_up.dc", &how.dc)?,
                adds_damage: how.plus_damage,
            }),
            Change::Resist(name) => blow(BlowEffect::Resist(named_type(name)?)),
            Change::HalveDamage => blow(BlowEffect::Halve),
            Change::HoldDamage => blow(BlowEffect::Hold),
            Change::BestOfTwo(how) => blow(BlowEffect::BestOfTwo {
                crit_dice: how.crit_dice,
            }),
            Change::RerollDice(how) => blow(BlowEffect::RerollDice {
                count: self.scope.number("reroll_dice.count", &how.count)?,
                all_dice: how.dice == DiceScope::All,
            }),
        };
        Ok(vec![effect])
    }

    /// `None` if the attack is of another level.
    fn granted(
        &mut self,
        granted: &GrantedAttack,
        rule: &crate::build::Rule,
    ) -> Result<Option<Effect>> {
        let is_a_reply =
            rule.window >= Window::OffTurn || rule.applies_to > crate::AppliesTo::AttacksOfSide;
        let grant = match granted.name.as_ref().filter(|name| !name.is_empty()) {
            None if is_a_reply || granted.first.is_some() => {
                Grant::FirstPayable(self.opportunities(granted.first))
            }
            None => Grant::Present,
            Some(name) => {
                let names = || self.model.attacks.iter().map(|attack| &attack.name);
                let found = self.model.attacks.iter().position(|own| {
                    let is_this_cast =
                        own.slot == self.scope.slot && fold(&own.family) == fold(name);
                    is_this_cast || fold(&own.name) == fold(name)
                });
                match found {
                    Some(attack) => Grant::Named(attack),
                    None if self.dormant.contains(&fold(name)) => return Ok(None),
                    None => return Err(Error::unknown("attack", name, names()).under("attack")),
                }
            }
        };
        let tag = granted.tag.as_ref().map(|tag| self.tag(tag));
        Ok(Some(Effect::Attack {
            grant,
            count: self.scope.number("attack.count", &granted.count)?,
            tag,
            other_target: granted.other_target,
        }))
    }

    fn listed_attacks_again(&self, barred: &[usize]) -> Vec<Effect> {
        let attacks = self.model.attacks.iter().enumerate();
        attacks
            .filter(|(_, attack)| {
                attack.listed > 0 && !attack.tags.iter().any(|tag| barred.contains(tag))
            })
            .map(|(index, attack)| Effect::attacks(index, attack.listed))
            .collect()
    }

    fn dice_edit(&mut self, edit: &DiceEdit) -> Result<BlowEffect> {
        let sides = self.scope.optional("edit_dice.sides", &edit.sides)?;
        require(
            sides != Some(0),
            "edit_dice.sides",
            "a die needs at least one side",
        )?;
        Ok(self.edit(Edit {
            reroll: self.scope.number("edit_dice.reroll", &edit.reroll)?,
            min: self.scope.optional("edit_dice.min", &edit.min)?,
            sides,
            maximise: edit.maximise,
            all_dice: edit.dice == DiceScope::All,
            kind: edit.kind.as_deref().map(named_type).transpose()?,
        }))
    }
}

fn require_window(change: &Change, window: Window) -> Result<()> {
    let (first, last) = change.windows().into_inner();
    if (first..=last).contains(&window) {
        return Ok(());
    }
    let fitting = if first == last {
        format!("`{first}`")
    } else {
        format!("`{first}` to `{last}`")
    };
    Err(
        Error::data(format!("this effect does nothing in the `{window}` window"))
            .with_hint(format!("it fits {fitting}")),
    )
}

pub(super) fn crit_range(least: u32) -> Result<CheckEffect> {
    match least {
        2..=20 => Ok(CheckEffect::CritRange(least as u8)),
        _ => Err(Error::data(format!(
            "the crit range starts at a face from 2 to 20, not {least}"
        ))
        .with_hint("19 means a crit on 19 and 20")),
    }
}
