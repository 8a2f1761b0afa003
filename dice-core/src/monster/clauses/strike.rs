//! One attack roll or save: how it opens, whom it reaches, and where its parts begin.

use super::Sentence;
use super::harm::{Context, condition_of};
use super::harmless::drop_harmless;
use super::restriction::{CHARGE, of_aim, of_clause};
use super::words::{ABILITY, CONDITION, number};
use crate::monster::stat_block::{Area, Harm, Roll, Save, Strike};
use crate::{AreaShape, Guard, Window};

/// What an area with no size reaches.
const USUAL_AREA: AreaShape = AreaShape::Radius(10);
/// An aura of no more feet than this reaches only those at close quarters.
const CLOSE: u32 = 10;

/// The attacks, and the target that two of them must hit.
pub(super) const SECOND_HIT: &str =
    "^if (?:both|two|the) ([a-z ]*?) attacks (?:both )?hit ((?:one|an?|the same) [^,]*),";
/// A foe's blow that sets a strike off.
const WOUND: &str = "(?:when )?(?:a creature|an enemy)[a-z' ]* (?:hits (?:it|the [a-z ]+) with an? (?:melee )?attack|deals damage to it)(?: while within \\d+ feet of [a-z ]+?(?:,|$))?|when (?:it|the [a-z ]+) takes damage,";

fn take_attack(sentence: &mut Sentence) -> Option<(Roll, Option<Guard>)> {
    let opening = phrase!(
        r"(melee or ranged|melee|ranged)(?: weapon| (spell))?(?: or (?:spell|weapon))? attack(?: roll)?:? ([+-]? \d{1,2})\b(?: to hit)?(?: \(([^)]*)\))?"
    );
    let [reach, spell, to_hit, aside] = sentence.take(opening)?;
    let advantage_if = aside.strip_prefix("with advantage").and_then(of_clause);
    if advantage_if.is_none() && !aside.contains("shillelagh") {
        sentence.rest.push_str(&aside);
    }
    let to_hit = to_hit.replace(' ', "").parse().ok()?;
    Some((
        Roll::Attack {
            to_hit,
            is_melee: reach.starts_with("melee"),
            is_ranged: reach.ends_with("ranged"),
            is_spell: !spell.is_empty(),
        },
        advantage_if,
    ))
}

/// Takes a save, and gives the words that name its targets. What follows from it stays in the sentence.
fn take_save(sentence: &mut Sentence) -> Option<(Save, Sentence)> {
    let stated = phrase!(
        "^(.*?)(",
        ABILITY,
        r") sav(?:e|ing throw):? \(?dc (\d{1,2})\b\)?([^:]*$)?"
    );
    let demanded = phrase!(
        r"^(.*?)(?:must |to )?(?:makes?(?: on)?|succeeds? on|succeed at|fails?) an? (?:successful )?dc (\d{1,2}) (",
        ABILITY,
        ") sav(?:e|ing throw)(?: against [a-z ]+?(?:,| or |$))?"
    );
    let (ability, dc, targets) = match sentence.take(demanded) {
        Some([before, dc, ability]) => (ability, dc, before),
        None => sentence
            .take(stated)
            .map(|[before, ability, dc, after]| (ability, dc, format!("{before} {after}")))?,
    };
    Some((
        Save {
            ability: ability.parse().ok()?,
            dc: dc.parse().ok()?,
            halves: false,
        },
        Sentence {
            written: sentence.written.clone(),
            rest: targets,
        },
    ))
}

fn feet(words: &str) -> Option<u32> {
    phrase!(r"(\d{1,4}) (?:foot|feet|ft)").captures(words)?[1]
        .parse()
        .ok()
}

/// From all that comes before a strike's damage.
fn area(words: &str, is_save: bool) -> Area {
    if let Some(count) = phrase!(r"up to (\w+?) (?:creatures|targets|enemies)")
        .captures(words)
        .and_then(|found| number(&found[1]))
    {
        return Area::Targets(count);
    }
    if !is_save || !phrase!(r"\b(?:each|all|any|every) (?:[a-z]+ ){0,3}(?:creature|enem|humanoid|target|nonundead)|creatures (?:in|within)").is_match(words) {
        return Area::Targets(1);
    }
    let shaped = phrase!(
        r"(\d{1,4}) (?:foot|feet|ft)(?:(?:long|radius|,| |\d+ foot (?:wide|high|tall))*)(cone|line|cube|square|sphere|cylinder|emanation|radius)"
    );
    let of_line = phrase!(r"line[a-z ]* (\d{1,4}) (?:feet|ft) long")
        .captures(words)
        .and_then(|found| found[1].parse().ok());
    let stated = shaped.captures(words).and_then(|found| {
        let size = found[1].parse().ok()?;
        Some(match &found[2] {
            "cone" => AreaShape::Cone(size),
            "line" => AreaShape::Line(size),
            "cube" | "square" => AreaShape::Cube(size),
            _ => AreaShape::Radius(size),
        })
    });
    let around = words
        .rfind("within")
        .and_then(|start| feet(&words[start..]))
        .map(AreaShape::Radius);
    Area::Shaped(
        of_line
            .map(AreaShape::Line)
            .or(stated)
            .or(around)
            .unwrap_or(USUAL_AREA),
    )
}

fn trigger(words: &str) -> Option<Window> {
    let known = [
        (phrase!("when (?:it|the [a-z ]+) dies"), Window::Death),
        (phrase!(WOUND), Window::Damaged),
        (
            phrase!("(?:starts|begins|ends) its turn"),
            Window::FoeTurnStart,
        ),
        (
            phrase!("at the start of each of (?:its|[a-z' ]+) turns"),
            Window::TurnStart,
        ),
        (
            phrase!("at the end of (?:each of )?(?:its|[a-z' ]+) turns?"),
            Window::TurnEnd,
        ),
    ];
    known
        .into_iter()
        .find(|(phrase, _)| phrase.is_match(words))
        .map(|(_, window)| window)
}

/// A strike's roll, with all the words before and about it. What follows stays in the sentences.
fn opening(sentences: &mut [Sentence]) -> Option<(usize, Roll, Option<Guard>, Sentence)> {
    sentences.iter_mut().enumerate().find_map(|(place, sentence)| {
        let mut aim = Sentence { written: sentence.written.clone(), rest: String::new() };
        let charge = phrase!(r"^if .*move[sd] (?:at least )?\d+ feet straight toward.* hits (?:it|that creature|the target) with (?:an?|its) ([a-z ]+?)(?: attack)? (?:on|in|during) the same turn,");
        let plain = phrase!(r"^(.*\b(?:each|any|all) [^.]*?) (?:takes?) (\d)|^(the [a-z ]+ swallows an? [a-z ]+ (?:it is grappling|grappled by it))");
        let (roll, advantage_if) = if let Some(attack) = take_attack(sentence) {
            [aim.rest] = sentence.take(phrase!(r"^(.*?)(?:\bhit:?|$)"))?;
            attack
        } else if let Some([attack]) = sentence.take(charge) {
                        (Roll::Charge(attack), None)
        } else if let Some([names, whom]) = sentence.take(phrase!(SECOND_HIT)) {
            aim.rest = whom;
            let names = pattern!(" (?:or|and) ").split(&names);
            let names = names.filter(|name| !name.is_empty()).map(String::from);
            (Roll::SecondHit(names.collect()), None)
        } else if let Some((save, targets)) = take_save(sentence) {
            aim = targets;
            (Roll::Save(save), None)
        } else {
            let [targets, first_digit, swallowed] = sentence.take(plain)?;
            sentence.rest = format!("{first_digit}{}", sentence.rest.trim_start_matches([' ', '¦'])) + if swallowed.is_empty() { "" } else { " swallows" };
            aim.rest = targets + &swallowed;
            (Roll::Auto, None)
        };
        Some((place, roll, advantage_if, aim))
    })
}

/// Takes what a sentence says of a successful save. Says whether that halves the damage.
fn take_success(sentence: &mut Sentence, works_once: &mut bool) -> bool {
    if sentence.has(phrase!("immune to [a-z' ]+ for (?:the next )?(?:24 hours|1 hour)|can't be [a-z]+ by [a-z' ]+ for (?:the next )?24 hours")) {
        *works_once = true;
        sentence.rest.clear();
    }
    let halves = sentence.drop_all(phrase!(
        "half (?:as much|the|that|this)?(?: [a-z]+)?? damage(?: only)?|half as much"
    ));
    let is_all_about_success = sentence.has(phrase!(
        r"^[ ¦]*(?:success:|on a success|if the (?:save|saving throw) (?:is successful|succeeds))"
    ));
    sentence.drop_all(phrase!("on a successful (?:save|saving throw|one)|success:|^if the (?:save|saving throw) (?:is successful|succeeds)"));
    if is_all_about_success {
        sentence.drop_all(phrase!(
            "(?:isn't|is not|doesn't|does not|without being|not) .*"
        ));
        if !sentence.matters() {
            sentence.rest.clear();
        } else {
            // Nothing after a success may pass for what a failure does.
            sentence.rest = "if it saves, damage".into();
        }
    }
    halves
}

/// `None` if the sentences have no roll and no damage. Those that are not understood go to `unread`.
pub(super) fn read(
    mut sentences: Vec<Sentence>,
    has_shield: bool,
    unread: &mut Vec<String>,
) -> Option<Strike> {
    let (first, roll, advantage_if, mut aim) = opening(&mut sentences)?;
    let before =
        Vec::from_iter(sentences[..first].iter().map(|sentence| &*sentence.rest)).join(" ");
    let words = format!("{before} {}", aim.rest);
    let mut strike = Strike {
        area: area(&words, matches!(roll, Roll::Save(_) | Roll::Auto)),
        trigger: trigger(&words),
        needs: of_aim(&mut aim),
        roll,
        advantage_if,
        harm: Harm::default(),
        rider: None,
        works_once: false,
    };
    if strike.trigger == Some(Window::FoeTurnStart) {
        strike.area = Area::Targets(1);
        strike.needs.target_near = feet(&words)
            .is_some_and(|feet| feet <= CLOSE)
            .then_some(true);
    }
    if strike.trigger == Some(Window::Damaged) && words.contains("melee attack") {
        strike.needs.target_near = Some(true);
    }
    aim.drop_all(phrase!(WOUND));
    if phrase!("grappled by it|it is grappling").is_match(&before) {
        strike.needs.target_has.0 = vec![crate::Condition::Grappled];
    }
    let is_conditional = phrase!(r"underwater|\b(?:if|unless|while|when(?:ever)?)\b");
    aim.drop_all(phrase!("(?:unless|if|while|provided) [a-z' ]*(?:incapacitated|can see|¦)[a-z ]*|while it is babbling|when (?:the song|it dies|the [a-z ]+ dies|a creature|an enemy)|if (?:the target|it) is a creature|^if a creature starts"));
    if aim.has(is_conditional) {
        return None;
    }
    for sentence in &mut sentences[..first] {
        drop_harmless(sentence);
        sentence.drop_all(phrase!(WOUND));
        sentence.drop_all(phrase!(
            r"(?:",
            CONDITION,
            r"|grappling)|^trigger:.*|is targeted once|when (?:it|the [a-z ]+) dies"
        ));
        unread.extend(sentence.matters().then(|| sentence.written.clone()));
    }
    strike.read_harm(&mut sentences[first..], has_shield, unread);
    if let Roll::Charge(_) = strike.roll {
        strike.needs = strike.needs.at_least(CHARGE, 1);
    }
    Some(strike)
}

impl Strike {
    fn read_harm(
        &mut self,
        sentences: &mut [Sentence],
        has_shield: bool,
        unread: &mut Vec<String>,
    ) {
        let mut remarks = Vec::new();
        let save = if let Roll::Save(save) = self.roll {
            Some(save)
        } else {
            None
        };
        let mut context = Context {
            has_shield,
            remarks: &mut remarks,
            save,
            is_worse: false,
            otherwise: None,
        };
        // Whom the save of the next sentence is for.
        let mut subjected = Some(Guard::new());
        let mut is_lost = false;
        for sentence in sentences {
            drop_harmless(sentence);
            let halves = take_success(sentence, &mut self.works_once);
            if sentence.drop_all(phrase!(
                "(?:is subjected to|must make) the following (?:effect|saving throw)"
            )) {
                subjected =
                    if sentence.has(phrase!(r"^\W*hit|\d")) && !sentence.has(phrase!(r"\bif\b")) {
                        Some(Guard::new())
                    } else {
                        condition_of(sentence)
                    };
            }
            let mut ahead = sentence.clone();
            let is_other_save = !sentence.has(phrase!("regurgitate|repeat"));
            if let Some((save, mut before)) = take_save(&mut ahead).filter(|_| is_other_save) {
                let when = match before.has(phrase!(r"\d")) && !before.has(phrase!(r"^\W*if")) {
                    true => Some(Guard::new()),
                    false => condition_of(&mut before),
                };
                before.drop_all(phrase!(r"^\W*hit:"));
                if before.has(phrase!("each creature")) {
                    context.remarks.push("that others save too".into());
                }
                is_lost = self.rider.is_some() || !self.harm.read(&mut before, &mut context);
                match subjected.take().zip(when).filter(|_| !is_lost) {
                    Some((mut whom, when)) => {
                        whom.add(when);
                        (self.rider, context.save, *sentence) =
                            (Some((whom, save, Harm::default())), Some(save), ahead);
                    }
                    None => is_lost = true,
                }
            }
            context.is_worse |= sentence.drop_all(phrase!(
                "second failure:|on a failure, (?:it|the creature|the target) (?:is|becomes) petrified"
            ));
            if context.is_worse
                && sentence.written.contains("etrified")
                && !sentence.has(phrase!("petrified"))
            {
                sentence.rest.push_str(" is petrified");
            }
            is_lost |= sentence.has(phrase!(
                "(?:failure|fails) by 5 or more|subsequent failures"
            ));
            sentence.drop_all(phrase!(r"^\W*(?:hit:?|(?:first )?failure(?: or success)?:)|on a fail(?:ed save|ed saving throw|ure)|if (?:it|the [a-z]+) fails(?: the save)?,"));
            let (save, harm) = match (&mut self.rider, &mut self.roll) {
                (Some((_, save, harm)), _) => (Some(save), harm),
                (None, Roll::Save(save)) => (Some(save), &mut self.harm),
                _ => (None, &mut self.harm),
            };
            save.into_iter().for_each(|save| save.halves |= halves);
            // What follows a save that was not read must not pass for the result of the one before.
            let is_read = if is_lost {
                !sentence.matters()
            } else {
                harm.read(sentence, &mut context)
            };
            unread.extend((!is_read).then(|| sentence.written.clone()));
        }
        unread.append(&mut remarks);
    }
}
