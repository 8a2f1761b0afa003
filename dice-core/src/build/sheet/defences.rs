//! A character's armour class, hit points, saves and initiative.

use super::character::Character;
use super::{Derived, Working};
use crate::build::spell::letters;
use crate::{Ability, Rank, Result, Target};

/// A caster with less armour than this keeps out of the front.
const FRONT_LINE_AC: i32 = 18;

type Terms = Vec<(String, i32)>;

fn sum(terms: &Terms) -> i32 {
    terms.iter().map(|(_, value)| value).sum()
}

impl Derived {
    /// Writes down how a number comes about, and gives it.
    pub(super) fn work_out(&mut self, what: &str, terms: Terms, is_a_bonus: bool) -> i32 {
        let total = sum(&terms);
        let shown = terms
            .iter()
            .enumerate()
            .filter(|(place, (_, value))| *place == 0 || *value != 0)
            .map(|(place, (name, value))| match place {
                0 => format!("{value} {name}"),
                _ => format!(
                    "{} {} {name}",
                    if *value < 0 { '-' } else { '+' },
                    value.abs()
                ),
            });
        let value = if is_a_bonus {
            format!("{total:+}")
        } else {
            total.to_string()
        };
        self.workings.push(Working {
            what: what.into(),
            value,
            how: Vec::from_iter(shown).join(" "),
        });
        total
    }
}

impl Character<'_> {
    pub(super) fn term(&self, ability: Ability) -> (String, i32) {
        let name = ability.name();
        (
            name[..1].to_uppercase() + &name[1..],
            self.modifier(ability),
        )
    }

    /// Mage Armor is taken to be cast as the day starts, if that is the best that it has.
    pub(super) fn wears_mage_armour(&self) -> Result<bool> {
        let best = self
            .bonuses(|own| &own.base_ac)?
            .into_iter()
            .map(|(_, ac)| ac)
            .max();
        let knows_it = self
            .present(&self.sheet.spells)
            .any(|spell| letters(&spell.name).starts_with("magearmo"));
        Ok(knows_it && self.armour.is_none() && best < Some(13 + self.modifier(Ability::Dex)))
    }

    fn armour_class(&self) -> Result<Terms> {
        let dex = self.term(Ability::Dex);
        let mut terms = match &self.armour {
            Some(worn) => vec![
                (worn.name.clone(), worn.kind.rating + worn.plus),
                (dex.0, worn.kind.most_dex.map_or(0, |most| dex.1.min(most))),
            ],
            None if self.wears_mage_armour()? => vec![("Mage Armor".into(), 13), dex],
            None => {
                let others = self
                    .bonuses(|own| &own.base_ac)?
                    .into_iter()
                    .map(|term| vec![term]);
                others
                    .chain([vec![("with no armour".into(), 10), dex]])
                    .max_by_key(sum)
                    .unwrap_or_default()
            }
        };
        terms.extend(
            self.shield
                .iter()
                .map(|shield| (shield.name.clone(), shield.kind.rating + shield.plus)),
        );
        terms.extend(self.bonuses(|own| &own.ac)?);
        Ok(terms)
    }

    fn hit_points(&self) -> Result<Terms> {
        let of_class = |(place, taken): (usize, &super::character::Taken)| {
            let (die, levels) = (taken.class.hit_die as i32, taken.level as i32);
            (
                format!("{} {levels}", taken.name),
                (die / 2 + 1) * levels + if place == 0 { die / 2 - 1 } else { 0 },
            )
        };
        let mut terms = match self.sheet.rolled_hp.filter(|_| self.sheet.level.is_none()) {
            Some(rolled) => vec![("rolled".into(), rolled.min(10_000) as i32)],
            None => self.classes.iter().enumerate().map(of_class).collect(),
        };
        terms.push((
            "Con".into(),
            self.modifier(Ability::Con) * self.level as i32,
        ));
        terms.extend(self.bonuses(|own| &own.hp)?);
        Ok(terms)
    }

    fn save(&self, ability: Ability) -> Result<Terms> {
        let is_proficient = self.classes[0].class.saves.contains(&ability)
            || self.traits().any(|own| own.proficient.contains(&ability));
        let terms = vec![
            self.term(ability),
            (
                "proficiency".into(),
                self.proficiency() * i32::from(is_proficient),
            ),
        ];
        Ok([terms, self.bonuses(|own| &own.saves)?].concat())
    }

    fn keeps_back(&self, ac: i32) -> bool {
        let is_a_caster = self
            .classes
            .iter()
            .all(|taken| taken.class.attacks.is_empty() && taken.class.caster.is_some());
        let is_an_archer = self
            .weapons
            .first()
            .is_some_and(|weapon| weapon.kind.is("ranged"));
        if is_a_caster {
            ac < FRONT_LINE_AC && self.traits().all(|own| own.weapon_ability.is_none())
        } else {
            is_an_archer
        }
    }

    /// Fills in whatever the sheet's own `defences` do not state.
    pub(super) fn derive_defences(&self, derived: &mut Derived) -> Result<()> {
        let mut own = self.sheet.defences.clone().unwrap_or_default();
        let stated = |derived: &mut Derived, what: &str, value: String| {
            derived.workings.push(Working {
                what: what.into(),
                value,
                how: "stated in `defences`".into(),
            })
        };
        let ac = sum(&self.armour_class()?);
        match &own.ac {
            Some(ac) => stated(derived, "AC", ac.to_string()),
            None => own.ac = Some(derived.work_out("AC", self.armour_class()?, false).into()),
        }
        match &own.hp {
            Some(hp) => stated(derived, "hit points", hp.to_string()),
            None => {
                own.hp = Some(
                    derived
                        .work_out("hit points", self.hit_points()?, false)
                        .max(self.level as i32)
                        .unsigned_abs()
                        .into(),
                )
            }
        }
        if own.initiative == Target::new().initiative {
            own.initiative = derived
                .work_out(
                    "initiative",
                    [
                        vec![self.term(Ability::Dex)],
                        self.bonuses(|own| &own.initiative)?,
                    ]
                    .concat(),
                    true,
                )
                .into();
        }
        for ability in Ability::OF_DND {
            let what = format!("{} save", self.term(ability).0);
            match own.saves.get(&ability) {
                Some(bonus) => stated(derived, &what, bonus.to_string()),
                None => own = own.save(ability, derived.work_out(&what, self.save(ability)?, true)),
            }
        }
        for taken in self.classes.iter().filter(|_| {
            self.sheet
                .defences
                .as_ref()
                .is_none_or(|stated| stated.hit_dice.is_empty())
        }) {
            let same = self
                .classes
                .iter()
                .filter(|other| other.class.hit_die == taken.class.hit_die);
            own = own.hit_dice(
                &format!("d{}{:+}", taken.class.hit_die, self.modifier(Ability::Con)),
                same.map(|other| other.level).sum(),
            );
        }
        for given in self.traits() {
            for (list, more) in [
                (&mut own.resistant, &given.resistant),
                (&mut own.immune, &given.immune),
                (&mut own.condition_immune, &given.condition_immune),
            ] {
                // A parameter with several values comes as one text.
                for name in more.iter().flat_map(|names| names.split(", ")) {
                    if !list.iter().any(|own| own == name) {
                        list.0.push(name.into());
                    }
                }
            }
            own.initiative_advantage |= given.initiative_advantage;
            own.magic_resistance |= given.magic_resistance;
            own.flies |= given.flies;
            own.size = given
                .size
                .filter(|_| own.size == Default::default())
                .unwrap_or(own.size);
        }
        own.rank = own.rank.or(self.keeps_back(ac).then_some(Rank::Back));
        derived.build.defences = Some(own);
        Ok(())
    }
}
