//! What lasts on a target: its conditions, what it cannot do, and how that ends.

use super::Sentence;
use super::damage::take_amount;
use super::words::{ABILITY, CONDITION, DICE};
use crate::monster::stat_block::{Affliction, Hindrance, Lasting, Save};
use crate::{Bar, Condition, Expiry};

/// A burning creature takes this as each of its turns starts, until it spends an action.
const BURNING: &str = "1d4 fire";

/// Takes the conditions that a sentence gives.
pub(super) fn conditions(sentence: &mut Sentence) -> Vec<Condition> {
    let given = phrase!(
        r"\b(?:ha(?:s|ve) the|gives? it the|is|be|are|becomes?|falls?|and|but|or|remains?|it's) (?:(?:also|instantly|magically|knocked|then|falls?) )*",
        "((?:(?:",
        CONDITION,
        r")\b(?:, and |, | and |-)?)+)(?: conditions?)?"
    );
    let mut all = Vec::new();
    while let Some([list]) = sentence.take(given) {
        all.extend(
            phrase!(CONDITION)
                .find_iter(&list)
                .filter_map(|word| word.as_str().parse::<Condition>().ok()),
        );
    }
    if sentence.drop_all(phrase!(
        r"(?:gains?|suffers?) (?:1|one) (?:exhaustion level|level of exhaustion)"
    )) {
        all.push(Condition::Exhaustion);
    }
    if sentence.drop_all(phrase!("transported to a harmless demiplane")) {
        all.insert(0, Condition::Banished);
    }
    all
}

fn bars(sentence: &mut Sentence) -> Vec<Bar> {
    let known = [
        (phrase!("can't regain hit points"), &[Bar::Healing][..]),
        (
            phrase!("can't take (?:a )?bonus actions? or (?:a )?reactions?"),
            &[Bar::BonusActions, Bar::Reactions],
        ),
        (
            phrase!("can't (?:take|use) (?:a )?reactions?"),
            &[Bar::Reactions],
        ),
        (
            phrase!(
                "can (?:take|use) (?:only )?(?:either )?(?:an|one) action or (?:a|one) bonus action[a-z ]*(?:, (?:but )?not both)?"
            ),
            &[Bar::BonusActions],
        ),
        (
            phrase!("can(?:'t make more than| make only) one attack"),
            &[Bar::Multiattack],
        ),
        (
            phrase!("can't cast spells(?: with a verbal component)?"),
            &[Bar::Spells],
        ),
        (
            phrase!("can't take (?:any )?actions|is under its control|must obey|obeys the"),
            &[Bar::Actions, Bar::BonusActions],
        ),
    ];
    known
        .into_iter()
        .filter(|(phrase, _)| sentence.drop_all(phrase))
        .flat_map(|(_, bars)| bars)
        .copied()
        .collect()
}

fn hindrances(sentence: &mut Sentence) -> Vec<Hindrance> {
    let mut all = Vec::new();
    if sentence.drop_all(phrase!(
        "disadvantage on (?:the|its) next attack roll(?: it makes)?"
    )) {
        all.push(Hindrance::Disadvantage { is_once: true });
    }
    let always = phrase!(
        "disadvantage on (?:ability checks and )?(?:(?:all |strengthbased |weapon )?attack rolls|(?:strengthbased )?d20 tests)(?:(?:, | and )[a-z, ]*(?:checks|saving throws))?"
    );
    if sentence.drop_all(always) {
        all.push(Hindrance::Disadvantage { is_once: false });
    }
    if sentence.drop_all(phrase!(
        "the next attack roll (?:made )?against (?:the target|it)"
    )) && sentence.drop_all(phrase!("has advantage"))
    {
        all.push(Hindrance::Opening);
    }
    all.extend(
        sentence
            .take(phrase!(
                "rolls (",
                DICE,
                ") whenever it makes [a-z ]*attack roll and subtracts [a-z0-9 ]*test"
            ))
            .map(|[dice]| Hindrance::OffAttacks(dice)),
    );
    all.extend(
        sentence
            .take(phrase!(
                r"subtracts (?:\d+ \()?(",
                DICE,
                r")\)? from its damage rolls"
            ))
            .map(|[dice]| Hindrance::OffDamage(dice)),
    );
    all.extend(
        sentence
            .take(phrase!(r"-(\d) penalty to (?:its |the )?ac(?: it offers)?"))
            .map(|[amount]| Hindrance::OffAc(amount)),
    );
    if sentence.drop_all(phrase!("can (?:attack|bite|make this attack) (?:only|no other)[a-z¦ ]* has advantage on (?:its |the )?attack rolls?")) {
        all.push(Hindrance::Held);
    }
    let saves = sentence.take(phrase!(
        "disadvantage on (?:[a-z]+ checks and )?(",
        ABILITY,
        ") sav(?:es|ing throws)"
    ));
    all.extend(
        saves
            .and_then(|[ability]| ability.parse().ok())
            .map(Hindrance::SaveDisadvantage),
    );
    all
}

fn lasting(sentence: &mut Sentence) -> Option<Lasting> {
    let turn = phrase!(
        r"(?:until|before) the (start|end) of (its|their|(?:the|that) (?:target|creature)'s|[a-z' ]+?'s?) (next )?turn"
    );
    if let Some([moment, whose, next]) = sentence.take(turn) {
        let is_bearers = phrase!("^(?:its|their|.*(?:target|creature)'s)$").is_match(&whose);
        return Some(match (&*moment, is_bearers) {
            ("end", true) if !next.is_empty() => Lasting::Until(Expiry::EndOfBearersTurn),
            (_, true) => Lasting::Until(Expiry::StartOfBearersTurn),
            ("end", false) => Lasting::Until(Expiry::EndOfNextTurn),
            _ => Lasting::Rounds(1),
        });
    }
    if let Some([count, unit]) = sentence.take(phrase!(
        r"(?:for|after) (?:up to )?(\d{1,3}|1d\d+|one) (round|minute|hour|day)s?"
    )) {
        let count: u32 = count.parse().unwrap_or(1);
        return Some(match &*unit {
            "round" => Lasting::Rounds(count.max(1)),
            "minute" if count == 1 => Lasting::Rounds(10),
            _ => Lasting::Fight,
        });
    }
    None
}

impl Affliction {
    pub(super) fn is_empty(&self) -> bool {
        self.conditions.is_empty()
            && self.bars.is_empty()
            && self.hindrances.is_empty()
            && self.ongoing.is_empty()
    }

    /// Takes from a sentence all that it adds, other than conditions. `save` is the one that was failed.
    pub(super) fn read(
        &mut self,
        sentence: &mut Sentence,
        save: Option<Save>,
        remarks: &mut Vec<String>,
    ) {
        self.read_endings(sentence, save);
        if sentence.drop_all(phrase!("(?:at|on) the (?:start|end|beginning) of each of (?:its|their|[a-z' ]+?'s?) turns|at the (?:start|end) of the [a-z' ]+ next turn, the swallowed")) {
                        sentence.rest = phrase!(r"loses? (\d+ \([^)]*\)) hit points").replace(&sentence.rest, "$1 damage").into_owned();
            self.ongoing.extend(std::iter::from_fn(|| take_amount(sentence, remarks)).map(|amount| amount.notation));
        }
        if sentence.drop_all(phrase!("starts? burning|catches fire")) {
            (self.escape, self.ongoing) = (Some(1), vec![BURNING.into()]);
        }
        self.bars.extend(bars(sentence));
        self.hindrances.extend(hindrances(sentence));
        self.lasting = lasting(sentence).or(self.lasting);
    }

    fn read_endings(&mut self, sentence: &mut Sentence, save: Option<Save>) {
        let number = |text: String| text.parse().ok();
        let spat_out =
            phrase!(r"takes (\d+) (?:or more )?damage[a-z ]* single turn.*dc (\d+).*regurgitate.*");
        if let Some([damage, dc]) = sentence.take(spat_out) {
            self.spat_out = damage.parse().ok().zip(number(dc));
            sentence.rest.clear();
        }
        let escape = phrase!(
            r"escape dc (\d{1,2})|dc (\d{1,2}) (?:strength|str|dexterity|dex|wisdom|wis)(?: \([a-z ]+\))?(?: or [a-z]+(?: \([a-z ]+\))?)? check"
        );
        if let Some([stated, of_check]) = sentence.take(escape) {
            self.escape = number(stated).or(number(of_check.clone()));
            if !of_check.is_empty() {
                sentence.rest.clear();
            }
        }
        if sentence.drop_all(phrase!("until the (?:web|rope) is destroyed.*")) {
            // A blow does that about as often as an easy check succeeds.
            self.escape = Some(10);
        }
        if sentence.drop_all(phrase!("can (?:use its action to )?detach the [a-z ]+|(?:uses|takes) (?:an|its) action to (?:douse|extinguish)")) {
            self.escape.get_or_insert(1);
        }
        let repeats =
            phrase!("(?:repeats?|can make|makes) (?:the|this|another) sav(?:e|ing throw)");
        if sentence.drop_all(repeats) {
            let on_damage = sentence.drop_all(phrase!(r"(?:whenever|each time|if) (?:it|the [a-z ]+|\s*¦\s*) (?:takes damage|suffers any harm).*"));
            let is_in_turn = sentence.drop_all(phrase!(
                "(?:at the (?:end|start) of|on) (?:each of )?(?:its|their) (?:next )?turns?"
            ));
            self.repeats = save.filter(|_| is_in_turn || !on_damage);
            self.ends_on_damage |= on_damage && !is_in_turn;
            self.repeats_on_damage |= on_damage && is_in_turn;
            sentence.drop_all(phrase!(
                "if it is still [a-z]+|with disadvantage if [a-z' ]+"
            ));
        }
        self.ends_on_damage |= sentence.drop_all(phrase!(
            "(?:if|until|when) (?:it|the [a-z]+) takes (?:any )?damage"
        ));
        self.can_wake |= sentence.drop_all(phrase!("(?:takes|uses) an action to (?:wake|shake)"));
        self.is_sustained |= sentence.drop_all(phrase!("until the (?:song ends|[a-z ]+ dies)"));
    }
}
