//! The views of best play.

use std::collections::BTreeMap;

use super::parts::{Part, Table, Value, View, Viewable};
use crate::pools::{Joint, Play, RerollPlay};
use crate::{Dist, Fraction, Result};

const MOST_ROWS: usize = 20;

fn opening(value: Fraction, rule: Vec<String>) -> View {
    let mut view = View::titled("Best play".into(), &[]);
    view.push(vec![Part::facts([("mean score", Value::Number(value, 6))])]);
    view.section(
        "The rule",
        Vec::from_iter((!rule.is_empty()).then_some(Part::List { items: rule })),
    );
    view
}

fn by_score(
    ends: &Joint,
    score_of: impl Fn(&[i64]) -> Fraction,
) -> Result<BTreeMap<Fraction, Fraction>> {
    let mut chances = BTreeMap::<Fraction, Fraction>::new();
    ends.items()?
        .into_iter()
        .for_each(|(end, chance)| chances.entry(score_of(end)).or_default().increase(&chance));
    Ok(chances)
}

impl View {
    fn add_scores(
        &mut self,
        ends: Result<Joint>,
        score_of: impl Fn(&[i64]) -> Fraction,
    ) -> Result<()> {
        let heading = "The score under best play";
        let Some((chances, ends)) = self.if_it_fits(
            heading,
            ends.and_then(|ends| Ok((by_score(&ends, score_of)?, ends))),
        )?
        else {
            return Ok(());
        };
        if chances
            .keys()
            .all(|score| Fraction::from(score.round()) == *score)
        {
            self.add_chart(
                Some(heading),
                &Dist::new(
                    chances
                        .into_iter()
                        .map(|(score, chance)| (score.round(), chance)),
                )?,
                "score",
            );
        } else {
            let count = chances.len();
            let rows = chances
                .into_iter()
                .take(MOST_ROWS)
                .map(|(score, chance)| vec![Value::number(score), Value::Chance(chance)]);
            self.section(
                heading,
                vec![Part::Table(Table {
                    columns: vec!["score".into(), "chance".into()],
                    rows: rows.collect(),
                    count,
                })],
            );
        }
        self.push(super::of_dice::caveats(&ends.places));
        Ok(())
    }
}

impl Viewable for Play {
    fn view(&self) -> Result<View> {
        let (rule, count) = (self.rule(), self.table().count());
        let needs_table = rule.is_empty() && count > 0;
        let mut view = opening(self.value(), rule);
        if needs_table {
            let row = |(state, name, value): (String, &str, &Fraction)| {
                vec![
                    Value::Text(state),
                    Value::text(name),
                    Value::Number(value.clone(), 4),
                ]
            };
            let columns = ["state", "move", "mean score"].map(String::from).into();
            view.section(
                "The first choices",
                vec![Part::Table(Table {
                    columns,
                    rows: self.table().take(MOST_ROWS).map(row).collect(),
                    count,
                })],
            );
        }
        view.add_scores(self.ends(), |end| self.score_of(end))?;
        Ok(view)
    }
}

impl Viewable for RerollPlay {
    fn view(&self) -> Result<View> {
        let mut view = opening(self.value(), self.rule());
        view.add_scores(self.ends(), |end| self.score_of(end))?;
        Ok(view)
    }
}
