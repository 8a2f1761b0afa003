//! [`Policy`]: every choice that can come up, as data.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::card::MOST_RULES;
use super::choice::Choice;
use super::moments::Moments;
use super::sentences;
use crate::analysis::solver::{QuickestKill, Solution, Worth};
use crate::error::printable;
use crate::limits::Meter;
use crate::rules::Model;
use crate::{Limit, Limits, Result};

/// The worths of the options are found for a page of choices at a time, of about this size.
const PAGE_BYTES: u64 = 32 << 20;

/// The choices that come up when playing best. It displays as short sentences.
///
/// A real character's table can have a million rows, so each is worked out only when it is read.
///
/// ```
/// use dice_core::{Attack, Build, Mode, Rider, Target};
///
/// let swing = Attack::new(7, "1d6").count(2).mode(Mode::ElvenAccuracy);
/// let build = Build::new(Target::new().ac(13)).attack(swing).rider(Rider::new("3d6").name("Sneak Attack"));
/// let analysis = build.analyze()?;
/// let policy = analysis.policy()?;
/// assert_eq!(policy.sentences()[0], "attack 1: use Sneak Attack only on a crit");
/// assert!(policy.iter().all(|choice| choice.options.len() == 2));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Policy(Arc<Table>);

struct Table {
    moments: Moments,
    page_len: usize,
    /// The page that was read last: its number, and the worths by choice and edge.
    page: Mutex<Option<(usize, Vec<Vec<Worth>>)>>,
    sentences: OnceLock<(Vec<String>, bool)>,
}

impl Policy {
    pub(super) fn of_rounds(
        model: &Arc<Model>,
        solution: &Arc<Solution>,
        meter: &Meter,
    ) -> Result<Self> {
        Moments::of_rounds(model, solution, meter).map(Self::new)
    }

    pub(super) fn of_kill(
        model: &Arc<Model>,
        kill: &Arc<QuickestKill>,
        meter: &Meter,
    ) -> Result<Self> {
        Moments::of_kill(model, kill, meter).map(Self::new)
    }

    fn new(moments: Moments) -> Self {
        let page_len = (PAGE_BYTES / moments.worth_bytes()).max(1) as usize;
        let (page, sentences) = Default::default();
        Self(Arc::new(Table {
            moments,
            page_len,
            page,
            sentences,
        }))
    }

    pub(super) fn moments(&self) -> &Moments {
        &self.0.moments
    }

    /// The number of choices.
    pub fn len(&self) -> usize {
        self.0.moments.all.len()
    }

    /// Whether there is nothing to choose.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The choice at this place in the order of play. Reading them in order is fastest.
    pub fn get(&self, index: usize) -> Option<Choice> {
        let Table {
            moments,
            page_len,
            page,
            ..
        } = &*self.0;
        let (moment, number) = (moments.all.get(index)?, index / page_len);
        let mut page = page.lock().unwrap_or_else(PoisonError::into_inner);
        page.take_if(|(held, _)| *held != number);
        let (_, worths) = page.get_or_insert_with(|| (number, self.worths_of_page(number)));
        Some(moments.choice(moment, &worths[index % page_len]))
    }

    fn worths_of_page(&self, number: usize) -> Vec<Vec<Worth>> {
        let Table {
            moments, page_len, ..
        } = &*self.0;
        let page = moments.all[number * page_len..].iter().take(*page_len);
        let cells: Vec<_> = page.map(|moment| moments.cell(moment)).collect();
        // This repeats a part of what was solved within the limits.
        let limits = Limits::default()
            .with(Limit::Work, u64::MAX)
            .with(Limit::Memory, u64::MAX);
        moments
            .strategy
            .worths(&cells, &Meter::new(&limits))
            .expect("nothing limits or cancels it")
    }

    /// How much of all choosing goes to each rule, and to holding, the greatest first.
    pub(crate) fn shares(&self) -> Vec<(String, f64)> {
        let moments = &self.0.moments;
        let mut by_option = FxHashMap::<_, f64>::default();
        for moment in &moments.all {
            *by_option
                .entry((moment.site, moments.best(moment)))
                .or_default() += moments.rough_chance(moment).unwrap_or(1.0);
        }
        let mut weights = BTreeMap::<String, f64>::new();
        for ((site, edge), weight) in by_option {
            let names = moments.picks(site)[edge].names(&moments.model);
            let holds = names.is_empty().then(|| "hold".into());
            for name in names.into_iter().chain(holds) {
                *weights.entry(name).or_default() += weight;
            }
        }
        let total: f64 = weights.values().sum();
        let mut shares: Vec<_> = weights
            .into_iter()
            .map(|(name, weight)| (name, weight / total))
            .collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// Every choice, in the order of play.
    pub fn iter(&self) -> impl Iterator<Item = Choice> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// The choices summed up for a player, such as "attack 1: use Sneak Attack only on a crit".
    /// A sentence that gives a condition is exact; where none fits, it points to the table.
    pub fn sentences(&self) -> &[String] {
        &self.words().0
    }

    /// Whether the sentences would do as a card.
    pub(crate) fn is_plain(&self) -> bool {
        self.words().1 && self.sentences().len() <= MOST_RULES
    }

    fn words(&self) -> &(Vec<String>, bool) {
        self.0.sentences.get_or_init(|| {
            let (all, are_plain) = sentences::write(&self.0.moments);
            (
                all.iter().map(|sentence| printable(sentence)).collect(),
                are_plain,
            )
        })
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.len() == other.len() && self.iter().eq(other.iter()))
    }
}

impl Eq for Policy {}

impl Hash for Policy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.len(), self.get(0)).hash(state);
    }
}

impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Choices<'a>(&'a Policy);

        impl Serialize for Choices<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let choice = |index| self.0.get(index).expect("the index is within the table");
                serializer.collect_seq((0..self.0.len()).map(choice))
            }
        }

        let mut fields = serializer.serialize_struct("Policy", 2)?;
        fields.serialize_field("sentences", self.sentences())?;
        fields.serialize_field("choices", &Choices(self))?;
        fields.end()
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy")
            .field("sentences", &self.sentences())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sentences().is_empty() {
            return f.write_str("there is nothing to choose");
        }
        f.write_str(&self.sentences().join("\n"))
    }
}
