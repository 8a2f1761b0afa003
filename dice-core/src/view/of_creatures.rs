//! The view of a build as a creature: its numbers, and for a sheet where each comes from.

use super::parts::{Part, Value, View, Viewable};
use crate::{Build, Result};

impl Viewable for Build {
    fn view(&self) -> Result<View> {
        let mut view = View::titled(self.name.clone().unwrap_or("A build".into()), &[]);
        let plain = self.plain(true)?;
        let mut facts = Vec::from_iter(plain.level.map(|level| ("level", Value::whole(level))));
        facts.extend(
            self.challenge()
                .map(|challenge| ("challenge", Value::text(challenge))),
        );
        facts.extend(self.xp().map(|xp| ("XP", Value::whole(xp))));
        view.push(Vec::from_iter(
            (!facts.is_empty()).then(|| Part::facts(facts)),
        ));
        let row = |working: crate::build::Working| {
            [working.what, working.value, working.how]
                .map(Value::Text)
                .into()
        };
        let workings = Vec::from_iter(self.workings()?.into_iter().map(row));
        view.push(Vec::from_iter(
            (!workings.is_empty()).then(|| Part::table(["what", "value", "from"], workings)),
        ));
        let features = Vec::from_iter(
            plain
                .features
                .iter()
                .map(|feature| feature.name.replace('_', " ")),
        );
        view.section(
            "Features and spells",
            Vec::from_iter((!features.is_empty()).then(|| Part::remark(features.join(", ")))),
        );
        view.close_with_notes(&self.notes()?);
        Ok(view)
    }
}
