//! Two blows that meet the target's defences as one, as in Pathfinder's Double Slice.

use super::blow::Blow;
use super::calculator::DamageCalculator;
use super::hand::{Group, Role, Source};
use super::portion::{Portion, portions};
use super::summands::Summands;
use crate::notation::terms::PRECISION;
use crate::{Error, Result};

impl<'a> DamageCalculator<'a> {
    /// A blow's `groups`, and one more for each type that the blow before it comes to.
    pub(super) fn with_earlier(
        &mut self,
        blow: &Blow,
        mut groups: Vec<Group<'a>>,
    ) -> Result<Vec<Group<'a>>> {
        let Some(earlier) = blow.earlier.as_deref() else {
            return Ok(groups);
        };
        let mut held = self.with_earlier(earlier, self.damage_list.hand(earlier, self.meter)?)?;
        // Precision counts once, on the better hit.
        let is_precision = |group: &Group| group.role.category == Some(PRECISION);
        let has_precision = |groups: &[Group]| groups.iter().any(is_precision);
        if has_precision(&groups) && has_precision(&held) {
            let lesser = if earlier.share < blow.share {
                &mut held
            } else {
                &mut groups
            };
            lesser.retain(|group| !is_precision(group));
        }
        let defences = &self.defences[earlier.target].of_categories();
        for places in portions(earlier, &held, defences) {
            let own: Vec<_> = places.iter().map(|&place| &held[place]).collect();
            let kind = own[0].role.kind;
            if own.iter().any(|group| group.role.kind != kind) {
                return Err(Error::data(
                    "damage of several types that is rolled twice cannot also be held",
                ));
            }
            let mut rolled = vec![Summands::default(); own.len()];
            for (sum, group) in rolled.iter_mut().zip(&own) {
                self.tray.add(sum, &group.die, group.count, self.meter)?;
            }
            let portion = Portion {
                blow: earlier,
                groups: own,
                defences,
                meter: self.meter,
            };
            let amount = portion.damage(&rolled, &mut self.tray)?;
            groups.push(Group {
                role: Role {
                    kind,
                    category: None,
                    scaled: false,
                    has_floor: false,
                },
                source: Source::Other,
                die: self.tray.table(&amount, self.meter)?,
                count: 1,
                loose: false,
            });
        }
        Ok(groups)
    }
}
