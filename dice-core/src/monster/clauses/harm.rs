//! What a hit or a failed save does, sentence by sentence.

use super::Sentence;
use super::affliction::conditions;
use super::damage::add_damage;
use super::restriction::of_clause;
use super::words::{CONDITION, DICE};
use crate::monster::stat_block::{Affliction, Harm, Save};
use crate::{Condition, Effect, Fraction, Guard};

/// What the sentences of one entry share.
pub(super) struct Context<'a> {
    pub has_shield: bool,
    pub remarks: &'a mut Vec<String>,
    /// The save that was failed, if any.
    pub save: Option<Save>,
    /// Whether the text has come to a second failure.
    pub is_worse: bool,
    /// What "otherwise" means.
    pub otherwise: Option<Guard>,
}

/// Takes a sentence's "if". `None` if it is one that is not understood.
pub(super) fn condition_of(sentence: &mut Sentence) -> Option<Guard> {
    let leading = phrase!(r"(?:^|¦|, and|:)[ ,¦]*if ((?:[^,]|, (?:undead|or|an?) )+),");
    let trailing = phrase!(r"dies(?: and [a-z ]+)? if ([^,]+)");
    if let Some([clause]) = sentence.take(trailing) {
        sentence.rest.push_str(" it dies");
        return of_clause(&clause);
    }
    let mut ahead = sentence.clone();
    match ahead.take(leading) {
        // These say how something ends, and not when it starts.
        Some([clause]) if !phrase!("takes|still|suffers any harm").is_match(&clause) => {
            *sentence = ahead;
            of_clause(&clause)
        }
        _ => Some(Guard::new()),
    }
}

impl Harm {
    /// Adds what a sentence says. Says whether all that matters in it was understood.
    pub(super) fn read(&mut self, sentence: &mut Sentence, context: &mut Context) -> bool {
        // The damage stands, whatever the condition of what follows it.
        if let Some(start) = sentence.rest.find(", and if ")
            && condition_of(&mut sentence.clone()).is_none()
        {
            let mut rest = sentence.clone();
            rest.rest = sentence.rest.split_off(start);
            return self.read(sentence, context) & !rest.matters();
        }
        let Some(mut when) = condition_of(sentence) else {
            return !sentence.matters();
        };
        if sentence.drop_all(phrase!("otherwise")) {
            when.add(context.otherwise.take().unwrap_or_default());
        } else if let Some(crate::data::Number::Plain(most)) = when.hp_at_most {
            context.otherwise = Some(Guard::new().hp_at_least(most + 1));
        }
        let drain = sentence.take(phrase!("hit point maximum (?:decreases|is reduced|reduced) by an amount equal to the ([a-z]+ )?damage(?: taken| dealt)?"));
        let leech = sentence.take(phrase!("regains (?:a number of )?hit points equal to (half )?(?:that amount|the ([a-z]+ )?damage(?: dealt| taken)?)"));
        self.read_effects(sentence, &when);
        self.read_afflictions(sentence, &when, context);
        let is_whole = add_damage(sentence, &when, self, context.has_shield, context.remarks);

        let drained = drain.map(|[kind]| self.share_of(&kind));
        self.effects.extend(
            drained
                .clone()
                .map(|share| (when.clone(), Effect::drain(share))),
        );
        if let Some([half, kind]) = leech {
            let share = drained
                .filter(|_| kind.is_empty())
                .unwrap_or_else(|| self.share_of(&kind));
            let share = share * Fraction::new(1, if half.is_empty() { 1 } else { 2 });
            self.effects.push((when, Effect::leech(share)));
        }
        is_whole && !sentence.matters()
    }

    /// How much of the mean damage is of one type. With no such part, all of it.
    fn share_of(&self, kind: &str) -> Fraction {
        let mean = |kind: &str| -> Fraction {
            let parts = self
                .damage
                .iter()
                .filter(|part| part.ends_with(kind.trim()));
            parts
                .filter_map(|part| crate::parse(part).ok()?.mean().ok())
                .sum()
        };
        match (mean(kind), mean("")) {
            (own, all) if own > Fraction::ZERO && own < all => own / all,
            _ => Fraction::ONE,
        }
    }

    fn read_effects(&mut self, sentence: &mut Sentence, when: &Guard) {
        let mut add = |effect| self.effects.push((when.clone(), effect));
        if let Some([dice]) = sentence.take(phrase!(r"regains \d+ \((", DICE, r")\) hit points")) {
            add(Effect::heal(&dice.replace(' ', "")));
        }
        if sentence.drop_all(phrase!("(?:becomes|is) stable")) {
            add(Effect::stabilise());
            sentence.drop_all(phrase!("even after regaining hit points"));
        }
        if sentence.drop_all(phrase!(r"drops? to 0 hit points")) {
            add(Effect::fell());
        }
        if sentence.drop_all(phrase!(
            r"\b(?:it|target|creature) dies\b|\bor die\b|^[ ¦]*die\b"
        )) {
            add(Effect::kill());
        }
        let follows = phrase!(
            "can make (?:one|an|another) (?:([a-z ]+?) attack|attack with its ([a-z ]+?)) against (?:it|the target)( as a bonus action)?"
        );
        if let Some([name, other, bonus]) = sentence.take(follows) {
            self.follow_ups
                .push((when.clone(), name + &other, !bonus.is_empty()));
        }
    }

    fn read_afflictions(&mut self, sentence: &mut Sentence, when: &Guard, context: &mut Context) {
        let meanwhile = phrase!(
            r"(?:while|until)(?: (?:it|the [a-z]+) is| a creature is)? (?:",
            CONDITION,
            r"|swallowed|engulfed|wounded|attached|cursed)(?: (?:in|by) (?:this|the) [a-z]+)?",
            r"|until (?:this|the) (?:grapple|poison|effect) ends|\b(?:an?|the) (?:",
            CONDITION,
            r"|swallowed|engulfed) (?:target|creature)|instead of (?:the |being )?[a-z]+(?: condition)?"
        );
        let is_more = sentence.has(phrase!(r"^[ ¦,]*(?:while|until (?:this|the) [a-z]+ ends|an? (?:swallowed|engulfed)|the [a-z]+ed (?:target|creature)|in addition)"));
        sentence.drop_all(meanwhile);
        let is_held = sentence.drop_all(phrase!(r"(?:is|be) (?:also )?(?:swallowed|engulfed)|swallows|engulfs|attaches to|receives an? [a-z]+ wound"));
        let mut given = conditions(sentence);
        if given.contains(&Condition::Prone) {
            given.retain(|&condition| condition != Condition::Prone);
            self.afflictions.insert(
                0,
                Affliction {
                    when: when.clone(),
                    conditions: vec![Condition::Prone],
                    ..Affliction::default()
                },
            );
        }
        let last = self
            .afflictions
            .last()
            .filter(|last| last.conditions != [Condition::Prone]);
        let is_new =
            last.is_none() || (!context.is_worse && !is_more && (is_held || !given.is_empty()));
        let mut own = match is_new {
            true => Affliction {
                when: when.clone(),
                ..Affliction::default()
            },
            false => self.afflictions.pop().unwrap_or_default(),
        };
        if context.is_worse {
            own.repeats = context.save;
        }
        let stage = if context.is_worse {
            &mut **own.worse.get_or_insert_default()
        } else {
            &mut own
        };
        given.retain(|condition| !stage.conditions.contains(condition));
        stage.conditions.extend(given);
        stage.is_sustained |= is_held;
        let before = sentence.clone();
        stage.read(sentence, context.save, context.remarks);
        if !own.is_empty() || is_held || !is_new {
            self.afflictions.push(own);
        } else if before.has(phrase!("repeat|escape dc")) {
            // It ends something that was not read.
            *sentence = before;
        }
    }
}
