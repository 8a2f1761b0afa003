//! [`Fight`]: a hero against a group.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::Odds;
use super::exact::{self, Front};
use super::swing::Swing;
use super::{Bestiary, Combatant};
use crate::data::{Shape, Version, require};
use crate::distribution::Table;
use crate::limits::{Limit, Meter, product};
use crate::roll::Generator;
use crate::{Dist, Fraction, Limits, Result};

/// A hero against a group, in simultaneous rounds: the hero strikes the first living enemy while
/// the first `tokens` living enemies strike back. See the [module](super) for an example.
///
/// In JSON, an enemy may be just its name in the bestiary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fight {
    #[serde(default)]
    version: Version,
    hero: Combatant,
    enemies: Vec<Entry>,
    #[serde(default = "two")]
    tokens: u32,
    #[serde(default, skip_serializing_if = "crate::data::is_default")]
    bestiary: Bestiary,
}

fn two() -> u32 {
    2
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Entry {
    Named(String),
    Whole(Box<Combatant>),
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(
            match Shape::read(deserializer, "an enemy's name, or a table")? {
                Shape::Text(name) => Self::Named(name),
                Shape::Full(enemy) => Self::Whole(enemy),
            },
        )
    }
}

/// One attacker against one defender; see [`Fight::matchups`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Matchup {
    /// Who swings.
    pub attacker: String,
    /// Who is struck.
    pub defender: String,
    /// The mean number of swings to kill; `None` if it cannot be done.
    pub swings: Option<Fraction>,
}

/// A checked fight: for each enemy, its hit points, the hero's swing at it, and its own.
struct Lineup {
    enemies: Vec<Combatant>,
    swings: Vec<[Swing; 2]>,
}

impl Fight {
    /// A fight with two tokens, under the default bestiary's formulas.
    pub fn new(hero: Combatant, enemies: impl IntoIterator<Item = Combatant>) -> Self {
        let enemies = enemies
            .into_iter()
            .map(|enemy| Entry::Whole(Box::new(enemy)))
            .collect();
        Self {
            version: Version,
            hero,
            enemies,
            tokens: two(),
            bestiary: Bestiary::default(),
        }
    }

    setters! {
        /// Sets how many enemies strike in a round.
        tokens(tokens: u32) => |fight| fight.tokens = tokens;
        /// Takes the formulas from this bestiary.
        bestiary(bestiary: Bestiary) => |fight| fight.bestiary = bestiary;
    }

    /// Checks the fight without solving it.
    ///
    /// # Errors
    /// Names the first key that is wrong.
    pub fn check(&self) -> Result<()> {
        self.lineup(&Limits::default()).map(drop)
    }

    fn lineup(&self, limits: &Limits) -> Result<Lineup> {
        require(self.tokens > 0, "tokens", "at least one enemy must strike")?;
        require(
            !self.enemies.is_empty(),
            "enemies",
            "a fight needs at least one enemy",
        )?;
        limits.check(Limit::States, 10 * self.enemies.len() as u64)?;
        self.hero.check().map_err(|error| error.under("hero"))?;
        let rules = self
            .bestiary
            .clone()
            .checked()
            .map_err(|error| error.under("bestiary"))?;
        let formulas = rules.formulas(limits)?;
        let mut lineup = Lineup {
            enemies: Vec::new(),
            swings: Vec::new(),
        };
        for (index, entry) in self.enemies.iter().enumerate() {
            let own = |error: crate::Error| error.under(format_args!("enemies[{index}]"));
            let enemy = match entry {
                Entry::Named(name) => rules.get(name).map_err(own)?,
                Entry::Whole(enemy) => enemy,
            };
            enemy.check().map_err(own)?;
            let at_it = Swing::new(&formulas, &self.hero, enemy, limits)
                .map_err(|error| error.under("hero"))?;
            lineup.swings.push([
                at_it,
                Swing::new(&formulas, enemy, &self.hero, limits).map_err(own)?,
            ]);
            lineup.enemies.push(enemy.clone());
        }
        Ok(lineup)
    }

    /// Each enemy's tables: the hero's blow at it, and its own.
    fn tables(&self, lineup: &Lineup, meter: &Meter) -> Result<Vec<[Table; 2]>> {
        let both = |(enemy, [at_it, own]): (&Combatant, &[Swing; 2])| {
            Ok([
                at_it.table(enemy.hp, meter)?,
                own.table(self.hero.hp, meter)?,
            ])
        };
        lineup
            .enemies
            .iter()
            .zip(&lineup.swings)
            .map(both)
            .collect()
    }

    /// The exact odds, under the default limits.
    ///
    /// # Errors
    /// As [`solve_with`](Self::solve_with).
    pub fn solve(&self) -> Result<Odds> {
        self.solve_with(&Limits::default())
    }

    /// The exact odds.
    ///
    /// # Errors
    /// If a key is wrong, or the fight is too large; [`simulate`](Self::simulate) may then serve.
    pub fn solve_with(&self, limits: &Limits) -> Result<Odds> {
        let (lineup, meter) = (self.lineup(limits)?, Meter::new(limits));
        let tables = self.tables(&lineup, &meter)?;
        meter.expect(product([
            tables.len() as u64,
            (tables.len() as u64).min(self.tokens.into()),
            5000,
        ]))?;
        let front = |(index, enemy): (usize, &Combatant)| {
            let capped = |sum: Table| sum.relabel(|amount| amount.min(self.hero.hp.into()), &meter);
            let mut strikers = tables[index..].iter().take(self.tokens as usize);
            let volley = strikers.try_fold(Table::constant(0), |sum, [_, own]| {
                capped(sum.plus(own, &meter)?)
            })?;
            Ok(Front {
                enemy_hp: enemy.hp,
                blow: tables[index][0].clone(),
                volley,
            })
        };
        let fronts = lineup
            .enemies
            .iter()
            .enumerate()
            .map(front)
            .collect::<Result<Vec<_>>>();
        fronts
            .and_then(|fronts| exact::solve(self.hero.hp, &fronts, &meter))
            .map_err(|error| match error.kind() {
                crate::ErrorKind::Limit => {
                    error.with_hint("use `simulate` for an estimate, or pass higher Limits")
                }
                _ => error,
            })
    }

    /// An estimate of the odds, under the default limits.
    ///
    /// # Errors
    /// As [`simulate_with`](Self::simulate_with).
    pub fn simulate(&self, trials: u32, seed: impl ToString) -> Result<Odds> {
        self.simulate_with(trials, seed, &Limits::default())
    }

    /// The shares of `trials` fights played with dice from `seed`.
    ///
    /// # Errors
    /// If a key is wrong, there are no trials, or the fights would pass `limits`.
    pub fn simulate_with(&self, trials: u32, seed: impl ToString, limits: &Limits) -> Result<Odds> {
        const SWING: u64 = 300;
        require(trials > 0, "trials", "there must be at least one trial")?;
        let (lineup, meter) = (self.lineup(limits)?, Meter::new(limits));
        let (tables, mut generator) = (
            self.tables(&lineup, &meter)?,
            Generator::new(&seed.to_string()),
        );
        let strikers = |front: usize| {
            front
                ..lineup
                    .enemies
                    .len()
                    .min(front.saturating_add(self.tokens as usize))
        };
        let stalls = |front: usize| {
            tables[front][0].max() == 0 && strikers(front).all(|enemy| tables[enemy][1].max() == 0)
        };
        let fewest = |hp: u32, most: i64| u64::from(hp) / most.max(1) as u64;
        let least_rounds = fewest(lineup.enemies[0].hp, tables[0][0].max()).min(fewest(
            self.hero.hp,
            strikers(0).map(|enemy| tables[enemy][1].max()).sum(),
        ));
        meter.expect(product([
            trials.into(),
            if stalls(0) { 1 } else { least_rounds + 1 },
            SWING * (1 + strikers(0).len() as u64),
        ]))?;

        let (mut endings, mut rounds, mut left) = ([0u32; 4], 0u64, BTreeMap::<i64, u32>::new());
        for trial in 1..=trials {
            let (mut hp, mut front, mut enemy_hp) = (self.hero.hp, 0, lineup.enemies[0].hp);
            while hp > 0 && front < lineup.enemies.len() && !stalls(front) {
                meter.spend(SWING * (1 + strikers(front).len() as u64))?;
                rounds += 1;
                enemy_hp = enemy_hp
                    .saturating_sub(lineup.swings[front][0].roll(&mut generator)?.unwrap_or(0));
                for enemy in strikers(front) {
                    hp = hp
                        .saturating_sub(lineup.swings[enemy][1].roll(&mut generator)?.unwrap_or(0));
                }
                if enemy_hp == 0 {
                    front += 1;
                    enemy_hp = lineup.enemies.get(front).map_or(0, |enemy| enemy.hp);
                }
            }
            endings[2 * usize::from(hp == 0) + usize::from(front == lineup.enemies.len())] += 1;
            *left.entry(hp.into()).or_default() += 1;
            meter
                .expect(product([meter.done() / u64::from(trial), (trials - trial).into()]) / 2)?;
        }
        let [stalemate, win, loss, both_fall] = endings.map(|count| Fraction::ratio(count, trials));
        let hp_left = Dist::new(left.into_iter().map(|(hp, count)| (hp, i64::from(count))))?
            .with_limits(limits);
        let mean_rounds = stalemate.is_zero().then(|| Fraction::ratio(rounds, trials));
        Ok(Odds {
            win,
            loss,
            both_fall,
            stalemate,
            hp_left,
            mean_rounds,
            trials: Some(trials),
        })
    }

    /// The swings to kill, under the default limits.
    ///
    /// # Errors
    /// As [`matchups_with`](Self::matchups_with).
    pub fn matchups(&self) -> Result<Vec<Matchup>> {
        self.matchups_with(&Limits::default())
    }

    /// The mean swings to kill for every attacker against every defender, among the hero and each
    /// kind of enemy. A d20 attacker is not paired with a defender that has no AC.
    ///
    /// ```
    /// use dice_core::fight::{Bestiary, Combatant, Fight};
    ///
    /// let fight = Fight::new(Combatant::new("hero", 150).damage("48"), Bestiary::default().enemies().to_vec());
    /// let table = fight.matchups()?;
    /// assert_eq!((&*table[1].defender, table[1].swings.clone().unwrap().to_string()), ("slime", "40/19".into()));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a key is wrong, or the table would pass `limits`.
    pub fn matchups_with(&self, limits: &Limits) -> Result<Vec<Matchup>> {
        let mut everyone = vec![self.hero.clone()];
        for enemy in self.lineup(limits)?.enemies {
            if !everyone.contains(&enemy) {
                everyone.push(enemy);
                limits.check(Limit::States, everyone.len().pow(2) as u64)?;
            }
        }
        let name = |index: usize| match &*everyone[index].name {
            "" if index == 0 => "hero".into(),
            "" => format!("enemy {index}"),
            name => name.into(),
        };
        let pairs = (0..everyone.len()).flat_map(|a| (0..everyone.len()).map(move |d| (a, d)));
        let pairs: Vec<_> = pairs
            .filter(|&(a, d)| everyone[a].to_hit.is_none() || everyone[d].ac.is_some())
            .collect();
        let (meter, formulas) = (Meter::new(limits), self.bestiary.formulas(limits)?);
        crate::parallel::map(pairs.len(), &meter, |index| {
            let (attacker, defender) = pairs[index];
            let enemy_hp = everyone[defender].hp;
            let blow = Swing::new(&formulas, &everyone[attacker], &everyone[defender], limits)?
                .table(enemy_hp, &meter)?;
            let swings = exact::solve(
                1,
                &[Front {
                    enemy_hp,
                    blow,
                    volley: Table::constant(0),
                }],
                &meter,
            )?
            .mean_rounds;
            Ok(Matchup {
                attacker: name(attacker),
                defender: name(defender),
                swings,
            })
        })
    }
}
