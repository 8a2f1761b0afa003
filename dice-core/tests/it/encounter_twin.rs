//! A plain recursion over hit points, from the rules of an encounter alone.

use std::collections::HashMap;

use dice_core::fight::{Encounter, Focus, Initiative};
use dice_core::{Attack, Build, Fraction, Target};

use crate::support::Random;

#[derive(Clone, Debug, PartialEq)]
struct Plain {
    is_enemy: bool,
    ac: i64,
    hp: i64,
    initiative: i64,
    attacks: usize,
    to_hit: i64,
    sides: i64,
}

impl Plain {
    fn build(&self) -> Build {
        let defences = Target::new()
            .ac(self.ac as i32)
            .hp(self.hp as u32)
            .initiative(self.initiative as i32);
        let attack =
            Attack::new(self.to_hit, &format!("1d{}", self.sides)).count(self.attacks as u32);
        Build::new(Target::new()).defences(defences).attack(attack)
    }

    /// Each amount of one attack's damage, with its chance.
    fn blows(&self, ac: i64) -> Vec<(i64, Fraction)> {
        let hits = (2..20).filter(|face| face + self.to_hit >= ac).count() as i64;
        let faces = || 1..=self.sides;
        let mut blows = vec![(0, Fraction::new(19 - hits, 20))];
        blows.extend(faces().map(|face| (face, Fraction::new(hits, 20 * self.sides as u64))));
        blows.extend(faces().flat_map(|one| {
            faces().map(move |other| (one + other, Fraction::new(1, 20 * self.sides.pow(2) as u64)))
        }));
        blows
    }
}

/// The chance to win, the chance that anyone drops, and the mean rounds.
type Figures = [Fraction; 3];

fn add(sum: &mut Fraction, more: Fraction) {
    *sum = more + &*sum;
}

struct Twin<'a> {
    all: &'a [Plain],
    order: Vec<usize>,
    focus: Focus,
    known: HashMap<Vec<i64>, Figures>,
}

impl Twin<'_> {
    fn standing(&self, hp: &[i64], is_enemy: bool) -> Vec<usize> {
        (0..hp.len())
            .filter(|&one| self.all[one].is_enemy == is_enemy && hp[one] > 0)
            .collect()
    }

    /// The hit points after one more round.
    fn round(&self, hp: &[i64]) -> HashMap<Vec<i64>, Fraction> {
        let mut ways = HashMap::from([(hp.to_vec(), Fraction::ONE)]);
        for &actor in self
            .order
            .iter()
            .flat_map(|actor| std::iter::repeat_n(actor, self.all[*actor].attacks))
        {
            for (hp, chance) in std::mem::take(&mut ways) {
                let foes = self.standing(&hp, !self.all[actor].is_enemy);
                let foe = foes.into_iter().min_by_key(|&foe| {
                    if self.focus == Focus::Weakest {
                        hp[foe]
                    } else {
                        0
                    }
                });
                let (foe, blows) = match foe.filter(|_| hp[actor] > 0) {
                    Some(foe) => (foe, self.all[actor].blows(self.all[foe].ac)),
                    None => (actor, vec![(0, Fraction::ONE)]),
                };
                for (amount, share) in blows {
                    let mut after = hp.clone();
                    after[foe] = (after[foe] - amount).max(0);
                    add(ways.entry(after).or_default(), share * &chance);
                }
            }
        }
        ways
    }

    fn figures(&mut self, hp: &[i64]) -> Figures {
        let (party, enemies) = (self.standing(hp, false), self.standing(hp, true));
        if party.is_empty() || enemies.is_empty() {
            let has_dropped = party.len() < self.all.iter().filter(|one| !one.is_enemy).count();
            return [enemies.is_empty(), has_dropped, false].map(|holds| i64::from(holds).into());
        }
        if let Some(known) = self.known.get(hp) {
            return known.clone();
        }
        let mut ways = self.round(hp);
        let moves_on = Fraction::ONE - ways.remove(hp).unwrap_or_default();
        let mut sums = [Fraction::ZERO, Fraction::ZERO, Fraction::ONE];
        for (after, chance) in ways {
            for (sum, figure) in sums.iter_mut().zip(self.figures(&after)) {
                add(sum, figure * &chance);
            }
        }
        let figures = sums.map(|sum| sum / &moves_on);
        self.known.insert(hp.to_vec(), figures.clone());
        figures
    }
}

/// Each order of play with its chance, from every roll of every d20.
fn rolled_orders(all: &[Plain]) -> HashMap<Vec<usize>, Fraction> {
    let (mut orders, rolls) = (HashMap::<_, Fraction>::new(), 20i64.pow(all.len() as u32));
    for roll in 0..rolls {
        let roller = |one: usize| {
            all.iter()
                .position(|other| other.is_enemy && *other == all[one])
                .unwrap_or(one)
        };
        let mut order: Vec<_> = (0..all.len()).collect();
        order
            .sort_by_key(|&one| -(roll / 20i64.pow(roller(one) as u32) % 20 + all[one].initiative));
        add(
            orders.entry(order).or_default(),
            Fraction::new(1, rolls as u64),
        );
    }
    orders
}

#[test]
fn exact_odds_agree_with_the_recursion_and_simulation_with_them() {
    let mut random = Random::new(16);
    for round in 0..24 {
        let sides = random.pick(&[
            vec![false, true],
            vec![false, true, true],
            vec![false, false, true],
        ]);
        let mut all: Vec<_> = sides
            .iter()
            .map(|&is_enemy| Plain {
                is_enemy,
                ac: random.int(8, 18),
                hp: random.int(1, 7),
                initiative: random.int(-2, 4),
                attacks: random.int(1, 2) as usize,
                to_hit: random.int(0, 7),
                sides: random.int(2, 4),
            })
            .collect();
        if sides == [false, true, true] && random.one_in(2) {
            all[2] = all[1].clone();
        }
        let focus = random.pick(&[Focus::Listed, Focus::Weakest]);
        let initiative = random.pick(&[
            Initiative::Rolled,
            Initiative::PartyFirst,
            Initiative::EnemiesFirst,
        ]);
        let mut listed: Vec<_> = (0..all.len()).collect();
        listed.sort_by_key(|&one| all[one].is_enemy != (initiative == Initiative::EnemiesFirst));
        let orders = match initiative {
            Initiative::Rolled => rolled_orders(&all),
            _ => [(listed, Fraction::ONE)].into(),
        };
        let mut expected = Figures::default();
        for (order, chance) in orders {
            let mut twin = Twin {
                all: &all,
                order,
                focus,
                known: HashMap::new(),
            };
            for (sum, figure) in expected
                .iter_mut()
                .zip(twin.figures(&Vec::from_iter(all.iter().map(|one| one.hp))))
            {
                add(sum, figure * &chance);
            }
        }
        let side = |is_enemy| {
            Vec::from_iter(
                all.iter()
                    .filter(|one| one.is_enemy == is_enemy)
                    .map(Plain::build),
            )
        };
        let encounter = Encounter::new(side(false), side(true))
            .initiative(initiative)
            .death_saves(false)
            .focus(focus, focus);
        let odds = encounter.solve().unwrap();
        assert_eq!(
            [odds.win(), odds.anyone_drops(), odds.mean_rounds().unwrap()],
            expected,
            "{all:?} {focus:?} {initiative:?}"
        );
        crate::encounters::assert_agrees(&encounter, &odds, round);
    }
}
