//! A fight with a condition, a reaction, healing, an area, legendary actions and death saves, worked
//! out turn by turn from the rules alone. Nobody in it has a choice to make.

use std::collections::HashMap;

use dice_core::Fraction;
use dice_core::fight::{Encounter, Focus, Initiative};

use crate::support::{Random, toml};

const ROUNDS: u32 = 4;
const MONK: usize = 0;
const FENCER: usize = 1;

/// Every AC is 11, and every save has no bonus.
#[derive(Clone, Copy, Debug)]
struct Numbers {
    hero_hp: [i64; 2],
    boss_hp: i64,
    to_hit: i64,
    stun_dc: i64,
    breath_dc: i64,
    breath: i64,
    swipe: i64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Hero {
    hp: i64,
    successes: u8,
    failures: u8,
    is_dead: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    heroes: [Hero; 2],
    boss_hp: i64,
    is_stunned: bool,
    can_riposte: bool,
    has_legendary: bool,
    has_dropped: bool,
}

type Ways = Vec<(State, Fraction)>;

fn either(chance: Fraction, yes: Ways, no: Ways) -> Ways {
    let scaled =
        |ways: Ways, by: Fraction| ways.into_iter().map(move |(state, own)| (state, own * &by));
    scaled(no, Fraction::ONE - &chance)
        .chain(scaled(yes, chance))
        .filter(|(_, chance)| *chance > Fraction::ZERO)
        .collect()
}

fn sure(state: State) -> Ways {
    vec![(state, Fraction::ONE)]
}

fn fails(dc: i64) -> Fraction {
    Fraction::new(dc - 1, 20)
}

impl State {
    fn is_over(self) -> bool {
        self.boss_hp <= 0 || self.heroes.iter().all(|hero| hero.hp == 0)
    }
}

impl Numbers {
    fn hit_chance(self, has_advantage: bool) -> Fraction {
        let misses = Fraction::new(10 - self.to_hit, 20);
        Fraction::ONE
            - if has_advantage {
                &misses * &misses
            } else {
                misses
            }
    }

    fn hurt(self, mut state: State, who: usize, amount: i64) -> State {
        let hero = &mut state.heroes[who];
        hero.is_dead = amount - hero.hp >= self.hero_hp[who];
        hero.hp = (hero.hp - amount).max(0);
        state.has_dropped |= hero.hp == 0;
        state
    }

    fn death_save(self, state: State, who: usize) -> Ways {
        let hero = state.heroes[who];
        if hero.hp > 0 || hero.is_dead || hero.successes == 3 {
            return sure(state);
        }
        let after = |face: u8| {
            let mut state = state;
            let own = &mut state.heroes[who];
            match face {
                20 => {
                    *own = Hero {
                        hp: 1,
                        ..Hero::default()
                    }
                }
                10.. => own.successes += 1,
                _ => own.failures += 1 + u8::from(face == 1),
            }
            own.is_dead = own.failures >= 3;
            (state, Fraction::new(1, 20))
        };
        (1..=20).map(after).collect()
    }

    /// The monk heals 2 and may stun. The fencer only strikes.
    fn act(self, mut state: State, who: usize) -> Ways {
        if state.heroes[who].hp == 0 {
            return sure(state);
        }
        if who == MONK {
            state.heroes[MONK].hp = (state.heroes[MONK].hp + 2).min(self.hero_hp[MONK]);
        }
        let struck = State {
            boss_hp: state.boss_hp - 3,
            ..state
        };
        let stun = if who == MONK {
            fails(self.stun_dc)
        } else {
            Fraction::ZERO
        };
        either(
            self.hit_chance(state.is_stunned),
            either(
                stun,
                sure(State {
                    is_stunned: true,
                    ..struck
                }),
                sure(struck),
            ),
            sure(state),
        )
    }

    /// It has one a round. A miss on the fencer draws a riposte of 2.
    fn legendary_action(self, state: State) -> Ways {
        if state.is_stunned || !state.has_legendary {
            return sure(state);
        }
        let (state, who) = (
            State {
                has_legendary: false,
                ..state
            },
            if state.heroes[FENCER].hp > 0 {
                FENCER
            } else {
                MONK
            },
        );
        let answered = State {
            boss_hp: state.boss_hp - 2,
            can_riposte: false,
            ..state
        };
        either(
            self.hit_chance(false),
            sure(self.hurt(state, who, self.swipe)),
            sure(if who == FENCER && state.can_riposte {
                answered
            } else {
                state
            }),
        )
    }

    fn breathe_on(self, state: State, who: usize) -> Ways {
        if state.is_stunned || state.heroes[who].hp == 0 {
            return sure(state);
        }
        either(
            fails(self.breath_dc),
            sure(self.hurt(state, who, self.breath)),
            sure(self.hurt(state, who, self.breath / 2)),
        )
    }

    /// The chances to win, of a drop and of a death.
    fn twin(self) -> [Fraction; 3] {
        let heroes = self.hero_hp.map(|hp| Hero {
            hp,
            ..Hero::default()
        });
        let start = State {
            heroes,
            boss_hp: self.boss_hp,
            is_stunned: false,
            can_riposte: true,
            has_legendary: true,
            has_dropped: false,
        };
        let mut all = HashMap::from([(start, Fraction::ONE)]);
        let mut step = |next: &dyn Fn(State) -> Ways| {
            for (state, chance) in std::mem::take(&mut all) {
                for (after, share) in if state.is_over() {
                    sure(state)
                } else {
                    next(state)
                } {
                    let sum = all.entry(after).or_default();
                    *sum = share * &chance + &*sum;
                }
            }
        };
        for _ in 0..ROUNDS {
            for who in [MONK, FENCER] {
                // The stun ends as the monk's turn starts, and the fencer's reaction comes back as its own does.
                step(&|state| {
                    sure(State {
                        is_stunned: state.is_stunned && who != MONK,
                        can_riposte: state.can_riposte || who == FENCER,
                        ..state
                    })
                });
                step(&|state| {
                    // One who was dead before has no turn for the boss to follow.
                    let follow = |after: State| {
                        if after.is_over() || state.heroes[who].is_dead {
                            sure(after)
                        } else {
                            self.legendary_action(after)
                        }
                    };
                    let then = |ways: Ways, next: &dyn Fn(State) -> Ways| {
                        Vec::from_iter(ways.into_iter().flat_map(|(state, chance)| {
                            next(state)
                                .into_iter()
                                .map(move |(after, share)| (after, share * &chance))
                        }))
                    };
                    then(
                        then(self.death_save(state, who), &|state| self.act(state, who)),
                        &follow,
                    )
                });
            }
            step(&|state| {
                sure(State {
                    has_legendary: true,
                    ..state
                })
            });
            [MONK, FENCER]
                .into_iter()
                .for_each(|who| step(&|state| self.breathe_on(state, who)));
        }
        let chance = |holds: fn(&State) -> bool| {
            all.iter()
                .filter(|(state, _)| holds(state))
                .map(|(_, chance)| chance.clone())
                .sum()
        };
        [
            chance(|state| state.boss_hp <= 0),
            chance(|state| state.has_dropped),
            chance(|state| {
                state.heroes.iter().any(|hero| hero.is_dead)
                    || state.heroes.iter().all(|hero| hero.hp == 0)
            }),
        ]
    }

    fn encounter(self) -> Encounter {
        let Self {
            hero_hp: [monk_hp, fencer_hp],
            boss_hp,
            to_hit,
            stun_dc,
            breath_dc,
            breath,
            swipe,
        } = self;
        let monk = toml(&format!(
            "defences = {{ ac = 11, hp = {monk_hp} }}
            attacks = {{ to_hit = {to_hit}, damage = 3 }}
            counters.stun = {{ condition = 'stunned', duration = 1 }}
            rules = [
                {{ name = 'Mend', window = 'turn_start', effects = {{ heal = 2 }} }},
                {{ name = 'Stun', window = 'damage_dealt', when.outcome = ['hit', 'crit'], save = {{ ability = 'con', dc = {stun_dc} }}, effects = {{ set.stun = 1 }} }},
            ]"
        ));
        let fencer = toml(&format!(
            "name = 'Fencer'
            defences = {{ ac = 11, hp = {fencer_hp} }}
            attacks = {{ to_hit = {to_hit}, damage = 3 }}
            rules = {{ name = 'Riposte', window = 'damage_dealt', applies_to = 'attacks_on_self', when.outcome = 'miss', cost.reaction = 1, effects = {{ deal = 2 }} }}"
        ));
        let boss = toml(&format!(
            "defences = {{ ac = 11, hp = {boss_hp} }}
            attacks = [
                {{ save = {{ ability = 'dex', dc = {breath_dc} }}, damage = {breath}, area = 2 }},
                {{ name = 'swipe', count = 0, to_hit = {to_hit}, damage = {swipe} }},
            ]
            counters.legendary = {{ start = 1, reset = 'round' }}
            rules = {{ name = 'Swipe', window = 'after_foe_turn', cost.legendary = 1, effects = {{ attack = 'swipe' }} }}"
        ));
        Encounter::new([monk, fencer], [boss])
            .initiative(Initiative::PartyFirst)
            .focus(Focus::Listed, "Fencer")
            .rounds(ROUNDS)
    }
}

#[test]
fn exact_odds_agree_with_the_rules_and_simulation_with_them() {
    let mut random = Random::new(27);
    for seed in 0..12 {
        let numbers = Numbers {
            hero_hp: [random.int(4, 14), random.int(3, 9)],
            boss_hp: random.int(7, 16),
            to_hit: random.int(0, 5),
            stun_dc: random.int(3, 11),
            breath_dc: random.int(6, 16),
            breath: random.int(3, 8),
            swipe: random.int(2, 9),
        };
        let encounter = numbers.encounter();
        let odds = encounter.solve().unwrap();
        assert_eq!(
            [odds.win(), odds.anyone_drops(), odds.anyone_dies()],
            numbers.twin(),
            "{numbers:?}"
        );
        crate::encounters::assert_agrees(&encounter, &odds, seed);
    }
}
