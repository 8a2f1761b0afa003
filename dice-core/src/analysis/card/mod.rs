//! [`Card`]: best play, cut down to what a player can keep in mind.
//!
//! `fit` finds for each optional rule the short condition that best matches where the policy uses
//! it, out of the `clue`s that a player has. Those `habit`s are then played, for their exact worth.

mod clue;
mod fit;
mod habit;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::habit::Habit;
use super::moments::Moments;
use crate::analysis::solver::{Flow, Pick, Solution, Strategy, Tracking};
use crate::error::printable;
use crate::limits::Meter;
use crate::rules::{Model, Objective};
use crate::{Fraction, Result};

pub(super) const MOST_RULES: usize = 12;

/// At most a dozen plain rules of play, and what following them costs.
///
/// At each choice, go down the rules and use whatever is called for and can still be used. What
/// no rule calls for is held.
///
/// ```
/// use dice_core::{Attack, Build, Period, Rider, Target};
///
/// let smite = Rider::new("4d8").name("Smite").per(Period::Fight);
/// let paladin = Build::new(Target::new().ac(16)).rounds(4).attack(Attack::new(7, "1d8+4")).rider(smite);
/// let analysis = paladin.analyze()?;
/// let card = analysis.card()?;
/// assert_eq!(card.rules, ["Use Smite on a crit, or in round 2 or later."]);
/// assert_eq!(&card.value + &card.loss, analysis.mean());
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Card {
    /// The rules, in the order to go by.
    pub rules: Vec<String>,
    /// What the build plays for.
    pub objective: Objective,
    /// The mean damage, or the chance to kill, of following them.
    pub value: Fraction,
    /// The same under the best policy, less `value`.
    pub loss: Fraction,
}

impl Card {
    pub(super) fn new(solution: &Solution, moments: &Moments, meter: &Meter) -> Result<Self> {
        let (model, best) = (&*moments.model, solution.value());
        let rerolls = |site| matches!(moments.picks(site as u32), [Pick::Dice(_), ..]);
        let picks_dice = (0..moments.sites.len()).any(rerolls);
        let mut habits = fit::habits(moments, MOST_RULES - usize::from(picks_dice), meter)?;
        let mut value = play(solution, model, &habits, meter)?;
        // To match the policy is only a means, so another condition or slot is taken if it pays.
        let changes = [Habit::with_other_clauses, Habit::with_other_slots];
        for (place, change) in
            (0..habits.len()).flat_map(|place| changes.map(|change| (place, change)))
        {
            for neighbour in change(&habits[place], model) {
                let is_simpler = neighbour.clauses.len() < habits[place].clauses.len();
                let mut changed = habits.clone();
                changed[place] = neighbour;
                let other = play(solution, model, &changed, meter)?;
                if other > value || (other == value && is_simpler) {
                    (habits, value) = (changed, other);
                }
            }
        }
        let mut rules: Vec<_> = habits
            .iter()
            .map(|habit| printable(&habit.sentence(model)))
            .collect();
        rules.extend(
            picks_dice
                .then(|| "Reroll only dice below their average, the furthest below first.".into()),
        );
        Ok(Self {
            rules,
            objective: model.objective,
            loss: best - &value,
            value,
        })
    }
}

/// The objective under some habits.
fn play(solution: &Solution, model: &Model, habits: &[Habit], meter: &Meter) -> Result<Fraction> {
    let round_graph = solution.round_graph();
    let steering = |cell| habit::choose(habits, model, round_graph, cell);
    let mut flow =
        Flow::in_detail(solution, Tracking::UpTo(solution.hp()), meter)?.steered(&steering);
    if model.objective == Objective::Damage {
        return solution.expected(flow, |damage| round_graph.tray.mean(damage), meter);
    }
    if model.hp_counter.is_some() {
        return Ok(solution
            .kills(model, flow)?
            .at_least(model.targets.len() as i64));
    }
    for _ in 0..solution.rounds() {
        flow.play(solution.rounds() as u64, |_| true)?;
    }
    Ok(flow.table()?.at_least(solution.hp().into()))
}

impl Card {
    /// What following the rules costs, as a sentence.
    pub(crate) fn price(&self) -> String {
        let Self { value, loss, .. } = self;
        match self.objective {
            _ if loss.is_zero() => "These lose nothing against the best play.".into(),
            Objective::Damage => {
                format!("These deal {value:.2}, which is {loss:.2} less than the best play.")
            }
            Objective::Kill => format!(
                "These kill with a chance of {}, where the best play has {}.",
                value.percent(2),
                (value + loss).percent(2)
            ),
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules
            .iter()
            .try_for_each(|rule| writeln!(f, "{rule}"))?;
        f.write_str(&self.price())
    }
}
