//! The build of a block's header and entries.

use super::action::{Action, Affliction, Harm, Lasting, Roll, Save, action};
use super::header;
use super::layout::{Block, Entry, Section};
use super::multiattack::{Known, Routine, routines};
use super::prose::{Prose, squeeze};
use crate::data::{Number, fold};
use crate::{
    Attack, Build, Counter, Effect, Expiry, Feature, Fraction, GrantedAttack, Guard, Mode, Outcome,
    Period, Result, Rule, Target, Window,
};

const AREA: &str = "area";
const USUAL_AREA: u32 = 2;
const USUAL_LEGENDARY_USES: u32 = 3;
const LEGENDARY_USES: &str = "legendary_actions";

pub(super) fn build(block: &Block) -> Result<Build> {
    let mut build = Build::new(Target::new());
    let defences = header::defences(block, &mut build.left_out)?;
    build.name = header::name(block).map(Into::into);
    let mut monster = Monster {
        build,
        defences,
        known: Vec::new(),
    };
    let entries = |section| {
        block
            .entries
            .iter()
            .filter(move |entry| entry.section == section)
    };
    let is_multiattack = |entry: &&Entry| squeeze(&entry.name) == "multiattack";
    for entry in block
        .entries
        .iter()
        .filter(|entry| entry.section != Section::Legendary && !is_multiattack(entry))
    {
        monster.read(entry);
    }
    for entry in block.entries.iter().filter(is_multiattack) {
        monster.multiattack(entry);
    }
    monster.legendary(&Vec::from_iter(entries(Section::Legendary)));
    Ok(monster.build.defences(monster.defences))
}

struct Monster<'a> {
    build: Build,
    defences: Target,
    /// The actions that were read, each with its place among the build's attacks.
    known: Vec<(Known<'a>, usize)>,
}

fn number_in(text: &str, pattern: &regex_lite::Regex) -> Option<u32> {
    pattern.captures(&squeeze(text))?[1].parse().ok()
}

fn grant(name: &str, count: u32) -> Effect {
    Effect::attack(GrantedAttack::new().name(name).count(count))
}

impl<'a> Monster<'a> {
    fn leave_out(&mut self, entry: &Entry) {
        match (entry.is_opening, entry.text.trim()) {
            (true, "") => {}
            (true, text) => self.leave_out_of(entry, Prose::new(text).finish()),
            (false, _) => self.build.left_out.push(entry.name.clone()),
        }
    }

    fn leave_out_of(&mut self, entry: &Entry, parts: Vec<String>) {
        let parts = parts
            .iter()
            .map(|part| part.trim_end_matches([',', '.', ' ']));
        self.build
            .left_out
            .extend(parts.map(|part| format!("of {}, \"{part}\"", entry.name)));
    }

    fn read(&mut self, entry: &'a Entry) {
        let mut prose = Prose::new(&entry.text);
        // A block that was typed by hand may have its attacks under no heading.
        let is_usable = |action: &Action| match entry.section {
            Section::Traits => matches!(action.roll, Roll::Attack { .. }),
            section => section != Section::Other,
        };
        if let Some(action) = action(&mut prose).filter(is_usable) {
            let price = if entry.section == Section::BonusActions {
                "bonus_action"
            } else {
                "action"
            };
            let limit = self.limit(entry);
            let mut attack = self
                .attack(entry, &action, limit.is_none() && price == "action")
                .cost(price, 1);
            attack.cost.extend(limit.map(|counter| (counter, 1.into())));
            self.build.attacks.push(attack);
        } else if self.take_trait(entry, &mut prose).is_none() {
            return self.leave_out(entry);
        }
        self.leave_out_of(entry, prose.finish());
    }

    fn take_trait(&mut self, entry: &Entry, prose: &mut Prose) -> Option<()> {
        match squeeze(&entry.name).as_str() {
            "legendaryresistance" => {
                self.defences.legendary_resistance =
                    number_in(&entry.aside, pattern!(r"(\d+)/day"))?.into()
            }
            "magicresistance" => self.defences.magic_resistance = true,
            "packtactics" => self.build.features.push(Feature::new("pack_tactics")),
            "regeneration" => {
                let opening = phrase!(
                    r"[^.]*? regains (\d{1,4}) hit points at the start of (?:each of)? its turns? (?:if it has at least 1 hit point)?"
                );
                let [amount] = prose.take(opening)?;
                self.build
                    .features
                    .push(Feature::new("regeneration").param("amount", amount));
                return Some(());
            }
            _ => return None,
        }
        prose.take::<0>(phrase!(r"[^.]* \.?")).map(drop)
    }

    /// The counter that an action's aside asks for.
    fn limit(&mut self, entry: &Entry) -> Option<String> {
        let (aside, name) = (&entry.aside, fold(&entry.name));
        let counter = if let Some(least) = number_in(aside, pattern!("recharge([1-6])")) {
            let rule = Rule::new(&format!("{}: recharge", entry.name), Window::TurnStart)
                .when(Guard::new().at_most(&name, 0));
            self.build.rules.push(
                rule.chance(Fraction::ratio(7 - least, 6u8))
                    .effect(Effect::set(&name, 1)),
            );
            Counter::new(1)
        } else if let Some(uses) = number_in(aside, pattern!(r"(\d+)/day")) {
            Counter::new(uses).reset(Period::Day)
        } else if squeeze(aside).contains("rest") {
            Counter::new(1).reset(Period::ShortRest)
        } else {
            self.leave_out_of(
                entry,
                Vec::from_iter(Some(aside.clone()).filter(|aside| !aside.is_empty())),
            );
            return None;
        };
        self.build.counters.insert(name.clone(), counter);
        Some(name)
    }

    /// The attack, with no cost yet. It must be the next that the build gets.
    fn attack(&mut self, entry: &'a Entry, action: &Action, is_at_will: bool) -> Attack {
        let is_taken = self
            .build
            .attacks
            .iter()
            .any(|attack| attack.name.as_deref().map(fold) == Some(fold(&entry.name)));
        let name = &if is_taken {
            format!("{} {}", entry.name, self.build.attacks.len() + 1)
        } else {
            entry.name.clone()
        };
        let (attack, is_ranged, outcomes) = match action.roll {
            Roll::Attack {
                to_hit,
                is_ranged,
                is_spell,
            } => {
                let attack = with_damage(&action.harm, |damage| Attack::new(to_hit, damage));
                let attack = attack
                    .tag(if is_ranged { "ranged" } else { "melee" })
                    .tag(if is_spell { "spell" } else { "weapon" });
                (attack, Some(is_ranged), vec![Outcome::Hit, Outcome::Crit])
            }
            Roll::Save { save, is_area } => {
                let mut attack = save_attack(save, &action.harm);
                if is_area {
                    attack.area = Some(Number::Formula(format!("@{AREA}")));
                    self.build = self.build.clone().variable(AREA, USUAL_AREA);
                }
                (attack, None, vec![Outcome::Failure])
            }
        };
        let lands = outcomes
            .into_iter()
            .fold(Guard::new().tag(name), Guard::outcome);
        let own_save = if let Roll::Save { save, .. } = action.roll {
            Some(save)
        } else {
            None
        };
        self.aftermath(name, &lands, &action.harm, own_save);
        self.known.push((
            Known {
                name: &entry.name,
                is_ranged,
                is_at_will,
            },
            self.build.attacks.len(),
        ));
        if let Some((save, harm)) = &action.rider {
            self.rider(name, lands, *save, harm);
            self.known.last_mut().expect("it was just added").1 = self.build.attacks.len();
        }
        attack.name(name)
    }

    fn rider(&mut self, name: &str, lands: Guard, save: Save, harm: &Harm) {
        let rule = Rule::new(&format!("{name}: save"), Window::DamageDealt).when(lands);
        if let (Some(affliction), true) = (&harm.affliction, harm.damage.is_empty()) {
            let mut rule =
                rule.save(save.ability, save.dc)
                    .effect(self.afflict(name, affliction, Some(save)));
            rule.save.iter_mut().for_each(|save| save.nonmagical = true);
            return self.build.rules.push(rule);
        }
        let name = &format!("{name} save");
        self.build
            .attacks
            .push(save_attack(save, harm).name(name).count(0));
        self.build
            .rules
            .push(rule.when(Guard::new().killed(false)).effect(grant(name, 1)));
        self.aftermath(
            name,
            &Guard::new().tag(name).outcome(Outcome::Failure),
            harm,
            Some(save),
        );
    }

    /// What follows from a hit or a failed save, beside its usual damage.
    fn aftermath(&mut self, name: &str, lands: &Guard, harm: &Harm, save: Option<Save>) {
        if let Some(damage) = &harm.damage_with_advantage {
            let rule = Rule::new(&format!("{name}: with advantage"), Window::Outcome);
            self.build.rules.push(
                rule.when(lands.clone().mode(Mode::Advantage))
                    .effect(Effect::add_damage(damage)),
            );
        }
        if let Some(affliction) = &harm.affliction {
            let rule = Rule::new(
                &format!("{name}: {}", affliction.condition.name()),
                Window::DamageDealt,
            );
            let rule = rule
                .when(lands.clone())
                .effect(self.afflict(name, affliction, save));
            self.build.rules.push(rule);
        }
    }

    fn afflict(&mut self, source: &str, affliction: &Affliction, save: Option<Save>) -> Effect {
        let counter = Counter::new(0).condition(affliction.condition);
        let mut counter = match affliction.lasting {
            Lasting::Rounds(rounds) => counter.duration(rounds),
            Lasting::UntilNextTurnEnds => counter.expires(Expiry::EndOfNextTurn),
            Lasting::Fight => counter,
        };
        if let Some(save) = save.filter(|_| affliction.save_ends) {
            counter = counter.save_ends(save.ability, save.dc);
            counter
                .save_ends
                .iter_mut()
                .for_each(|save| save.nonmagical = true);
        }
        let name = format!("{}_by_{}", affliction.condition.name(), fold(source));
        self.build.counters.insert(name.clone(), counter);
        Effect::set(&name, 1)
    }

    /// The routines in an entry, as the places of the build's attacks.
    fn routines(&mut self, entry: &Entry, text: &str) -> Vec<Routine> {
        let (mut prose, known) = (
            Prose::new(text),
            Vec::from_iter(self.known.iter().map(|(known, _)| *known)),
        );
        let mut all = routines(&mut prose, &known);
        all.iter_mut()
            .flatten()
            .for_each(|(action, _)| *action = self.known[*action].1);
        match all.is_empty() {
            true => self.leave_out(entry),
            false => self.leave_out_of(entry, prose.finish()),
        }
        all
    }

    fn grants(&self, routine: &Routine) -> Vec<Effect> {
        let name = |attack: usize| {
            self.build.attacks[attack]
                .name
                .as_deref()
                .unwrap_or_default()
        };
        routine
            .iter()
            .map(|&(attack, count)| grant(name(attack), count))
            .collect()
    }

    /// Each routine is a way to spend the action, and replaces its attacks made alone.
    fn multiattack(&mut self, entry: &Entry) {
        let routines = self.routines(entry, &entry.text);
        let uses = |attack| {
            routines
                .iter()
                .flatten()
                .filter(|(other, _)| *other == attack)
                .count()
        };
        for (number, routine) in (1..).zip(&routines) {
            if let [(attack, count)] = routine[..]
                && uses(attack) == 1
                && self.build.attacks[attack].cost.contains_key("action")
            {
                self.build.attacks[attack].count = count.into();
                continue;
            }
            let name = if number == 1 {
                entry.name.clone()
            } else {
                format!("{} {number}", entry.name)
            };
            let mut rule = Rule::new(&name, Window::Action)
                .cost("action", 1)
                .optional();
            rule.effects = self.grants(routine);
            self.build.rules.push(rule);
            for &(attack, _) in routine {
                self.build.attacks[attack].cost.clear();
                self.build.attacks[attack].count = 0.into();
            }
        }
    }

    /// One legendary action may follow the turn of each foe that stands.
    fn legendary(&mut self, entries: &[&'a Entry]) {
        let stated = entries
            .iter()
            .find_map(|entry| number_in(&entry.text, pattern!(r"(?:actionuses:|cantake)(\d)")));
        let uses = stated.unwrap_or(USUAL_LEGENDARY_USES);
        let is_preamble =
            |entry: &Entry| entry.is_opening || squeeze(&entry.name).starts_with("legendaryaction");
        for &entry in entries.iter().filter(|entry| !is_preamble(entry)) {
            let once = pattern!(
                r"(?i)(?:Failure or Success:\s?)?The [^.]*can't take this action again until the start of its next turn\.?"
            );
            let text = once.replace(&entry.text, "");
            let mut prose = Prose::new(&text);
            let routines = match action(&mut prose) {
                Some(action) => {
                    let attack = self.attack(entry, &action, false).count(0);
                    self.build.attacks.push(attack);
                    self.leave_out_of(entry, prose.finish());
                    vec![vec![(self.build.attacks.len() - 1, 1)]]
                }
                None => self.routines(entry, &text),
            };
            let price = number_in(&entry.aside, pattern!(r"costs(\d)")).unwrap_or(1);
            let limit = (once.is_match(&entry.text) && !routines.is_empty())
                .then(|| format!("{}_ready", fold(&entry.name)));
            self.build.counters.extend(
                limit
                    .clone()
                    .map(|name| (name, Counter::new(1).reset(Period::Round))),
            );
            for turn in 1..=uses {
                for (number, routine) in (1..).zip(&routines) {
                    let way = if number == 1 {
                        String::new()
                    } else {
                        format!(", way {number}")
                    };
                    let rule = Rule::new(
                        &format!("Legendary {}: after foe {turn}{way}", entry.name),
                        Window::OffTurn,
                    );
                    let mut rule = rule
                        .when(Guard::new().foes_at_least(turn))
                        .group(&format!("after foe {turn}"))
                        .cost(LEGENDARY_USES, price)
                        .optional();
                    rule.cost.extend(limit.clone().map(|name| (name, 1.into())));
                    rule.effects = self.grants(routine);
                    self.build.rules.push(rule);
                    self.build.counters.insert(
                        LEGENDARY_USES.into(),
                        Counter::new(uses).reset(Period::Round),
                    );
                }
            }
        }
    }
}

fn with_damage(harm: &Harm, make: impl FnOnce(&str) -> Attack) -> Attack {
    let (first, extra) = harm
        .damage
        .split_first()
        .map_or(("0", &[][..]), |(first, extra)| (first, extra));
    extra
        .iter()
        .fold(make(first), |attack, part| attack.extra(part))
}

fn save_attack(save: Save, harm: &Harm) -> Attack {
    let attack =
        with_damage(harm, |damage| Attack::save(save.ability, save.dc, damage)).tag("nonmagical");
    if save.halves {
        attack
    } else {
        attack.none_on_success()
    }
}
