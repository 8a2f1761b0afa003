//! [`Build`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::feature::{by_name, by_names};
use super::{
    Attack, Caster, Counter, Feature, ModeSpec, Rider, Rule, Slots, Variable, Year, is_one, one,
    usual_year,
};
#[cfg(feature = "formats")]
use crate::data::{Format, Item, read_file};
use crate::data::{Number, Source, Text, Version, is_default};
use crate::error::{printable, quote};
use crate::rules::{Objective, UsePolicy};
use crate::{Ability, Fraction, Mode, Result, Target};

/// What a reader says, in `left_out`, of text that looks like an attack.
pub(crate) const UNREAD_ATTACK: &str = "looks like an attack, but was not read";

/// A character's attacks and rules against one target.
///
/// ```
/// use dice_core::{Attack, Build, Rider, Target};
///
/// let rogue = Build::new(Target::new().ac(15))
///     .name("Rogue 5")
///     .attack(Attack::new(7, "1d6+4 piercing"))
///     .attack(Attack::new(7, "1d6 piercing"))
///     .rider(Rider::new("3d6").name("Sneak Attack"));
/// assert_eq!(rogue.analyze()?.mean().to_string(), "6969/400");
/// assert!(rogue.clone().ac(20).analyze()?.mean() < rogue.analyze()?.mean());
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// The format version; 1 if absent.
    #[serde(default)]
    version: Version,
    /// Where an editor finds this schema.
    #[serde(default, rename = "$schema", skip_serializing_if = "is_default")]
    schema: Option<String>,
    /// The name in reports and sweeps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) name: Option<String>,
    /// What a reader should know; reports show it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) assumptions: Option<String>,
    /// The rules of D&D that it plays by, 2014 or 2024; if absent, those of its features.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) edition: Option<u32>,
    /// The character's level, from 1 to 20; 1 if absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) level: Option<u32>,
    /// A sheet's classes with their levels, such as "paladin 6", in the order taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) classes: Vec<String>,
    /// One for each class; the SRD's if absent.
    #[serde(
        default,
        serialize_with = "by_names",
        skip_serializing_if = "is_default"
    )]
    pub(crate) subclasses: Vec<Feature>,
    /// Such as "dwarf", or "silver dragonborn".
    #[serde(
        default,
        serialize_with = "by_name",
        skip_serializing_if = "is_default"
    )]
    pub(crate) species: Option<Feature>,
    /// The ability scores as they stand, each a number or a table by level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) scores: BTreeMap<Ability, Variable>,
    /// What its Hit Dice came to in all, if they were rolled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) rolled_hp: Option<u32>,
    /// What it wears, and its shield.
    #[serde(
        default,
        serialize_with = "by_names",
        skip_serializing_if = "is_default"
    )]
    pub(crate) armour: Vec<Feature>,
    /// The first is its usual one.
    #[serde(
        default,
        serialize_with = "by_names",
        skip_serializing_if = "is_default"
    )]
    pub(crate) weapons: Vec<Feature>,
    /// The weapons that it has mastered; if absent, as many of the first as its classes allow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) masteries: Vec<String>,
    /// Feats, fighting styles, invocations and Metamagic.
    #[serde(
        default,
        serialize_with = "by_names",
        skip_serializing_if = "is_default"
    )]
    pub(crate) feats: Vec<Feature>,
    /// The spells that it has ready.
    #[serde(
        default,
        serialize_with = "by_names",
        skip_serializing_if = "is_default"
    )]
    pub(crate) spells: Vec<Feature>,
    /// Its magic items, other than weapons and armour.
    #[serde(
        default,
        serialize_with = "by_names",
        skip_serializing_if = "is_default"
    )]
    pub(crate) items: Vec<Feature>,
    /// What `@name` stands for in any number or notation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) variables: BTreeMap<String, Variable>,
    /// How many rounds each fight has.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub(crate) rounds: Number<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) day: Option<Day>,
    /// Spell slots, which last the day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slots: Option<Slots>,
    /// The listed attacks cost the action, so that a spell replaces them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) attack_action: bool,
    /// The chance to lose concentration in each round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) concentration_drop: Option<Number<Fraction>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) objective: Objective,
    #[serde(default)]
    pub(crate) target: Target,
    /// In place of `target`: several, which are attacked in this order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) targets: Vec<Target>,
    /// The build's own, for an encounter or for being a target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) defences: Option<Target>,
    /// In an encounter or among targets, how many there are like it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) count: Option<u32>,
    /// A monster's challenge rating, as printed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) challenge: Option<crate::Fraction>,
    /// The experience points that it is worth, as printed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) xp: Option<u32>,
    /// What its source had and the build lacks. Each becomes a note.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) left_out: Vec<String>,
    /// Made in this order, each round.
    #[serde(default)]
    pub(crate) attacks: Vec<Attack>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) riders: Vec<Rider>,
    /// Named features from the library.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) features: Vec<Feature>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) counters: BTreeMap<String, Counter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) rules: Vec<Rule>,
    /// Fixed policies, by the name of a rule, feature or group.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) policies: BTreeMap<String, UsePolicy>,
    /// Switches for what tables disagree on, such as `nat20_hits`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) rulings: BTreeMap<String, bool>,
    /// Notes on calls of setters that left no trace in the keys above.
    #[serde(skip)]
    pub(crate) lost_calls: Vec<String>,
    #[serde(skip)]
    pub(crate) source: Source,
    /// Only the plain build of a sheet has this.
    #[serde(skip)]
    pub(crate) written: Option<super::working::Written>,
}

/// Several fights, with short rests spread evenly between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Day {
    pub fights: Number<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub short_rests: Number<u32>,
}

impl Build {
    /// One round against `target`, with no attacks yet.
    pub fn new(target: Target) -> Self {
        Self {
            version: Version,
            schema: None,
            name: None,
            assumptions: None,
            edition: None,
            level: None,
            variables: BTreeMap::new(),
            rounds: one(),
            day: None,
            slots: None,
            attack_action: false,
            concentration_drop: None,
            objective: Objective::Damage,
            target,
            targets: Vec::new(),
            defences: None,
            left_out: Vec::new(),
            attacks: Vec::new(),
            riders: Vec::new(),
            features: Vec::new(),
            counters: BTreeMap::new(),
            rules: Vec::new(),
            policies: BTreeMap::new(),
            rulings: BTreeMap::new(),
            count: None,
            challenge: None,
            xp: None,
            lost_calls: Vec::new(),
            source: Source::default(),
            written: None,
            classes: Vec::new(),
            subclasses: Vec::new(),
            species: None,
            scores: BTreeMap::new(),
            rolled_hp: None,
            armour: Vec::new(),
            weapons: Vec::new(),
            masteries: Vec::new(),
            feats: Vec::new(),
            spells: Vec::new(),
            items: Vec::new(),
        }
    }

    setters! {
            /// Sets the name for reports and sweeps.
            name(name: &str) => |build| build.name = Some(name.into());
            /// Sets what a reader should know; reports show it.
            assumptions(text: &str) => |build| build.assumptions = Some(text.into());
            /// Plays by the rules of 2014 or 2024, whatever its features suggest.
    edition(year: u32) => |build| build.edition = Some(year);
    /// Sets the character's level, from 1 to 20.
            level(level: u32) => |build| build.level = Some(level);
            /// Makes it a sheet, with so many more levels in a class. [`from_toml`](Self::from_toml) reads all of one.
        class(name: &str, levels: u32) => |build| build.classes.push(format!("{name} {levels}"));
        /// Sets the subclass of its next class.
        subclass(name: &str) => |build| build.subclasses.push(Feature::new(name));
        /// Sets a sheet's species.
        species(name: &str) => |build| build.species = Some(Feature::new(name));
        /// Sets one of a sheet's ability scores.
        score(ability: Ability, score: u32) => |build| build.scores.insert(ability, Variable::Fixed(Text::of(score)));
        /// Gives a sheet armour or a shield.
        armour(name: &str) => |build| build.armour.push(Feature::new(name));
        /// Gives a sheet a weapon.
        weapon(name: &str) => |build| build.weapons.push(Feature::new(name));
        /// Gives a sheet a feat.
        feat(name: &str) => |build| build.feats.push(Feature::new(name));
        /// Gives a sheet a spell.
        spell(name: &str) => |build| build.spells.push(Feature::new(name));
        /// Gives a sheet a magic item.
        item(name: &str) => |build| build.items.push(Feature::new(name));
        /// Makes `@name` stand for a number or notation.
            variable(name: &str, value: impl ToString) => |build| build.variables.insert(name.into(), Variable::Fixed(Text::of(value)));
            /// Makes `@name` stand for each value from its level on.
            variable_by_level(name: &str, table: &[(u32, &str)]) => |build| {
                let mut values = BTreeMap::new();
                for (level, value) in table {
                    if values.insert(level.to_string(), Text::of(value)).is_some() {
                        let name = quote(name);
                        build.lost_calls.push(format!("variables: {name} has level {level} twice, and the last holds"));
                    }
                }
                build.variables.insert(name.into(), Variable::ByLevel(values))
            };
            /// Sets the number of rounds.
            rounds(rounds: u32) => |build| build.rounds = rounds.into();
            /// Plays a day of several fights, with short rests spread evenly between them.
            day(fights: u32, short_rests: u32) => |build| build.day = Some(Day { fights: fights.into(), short_rests: short_rests.into() });
            /// Gives it the spell slots of a kind of caster at its level.
            caster(caster: Caster) => |build| build.slots = Some(Slots::Table(caster));
            /// Gives it so many spell slots of each level, from the first.
            slots(counts: &[u32]) => |build| build.slots = Some(Slots::Listed(counts.iter().map(|&count| count.into()).collect()));
            /// Makes the listed attacks cost the action, so that a spell replaces them.
            attack_action() => |build| build.attack_action = true;
            /// Sets the chance to lose concentration in each round.
            concentration_drop(chance: Fraction) => |build| build.concentration_drop = Some(chance.into());
            /// Sets what the solver plays for.
            objective(objective: Objective) => |build| build.objective = objective;
            /// Changes the target's armour class. The build's own is among its [`defences`](Self::defences).
            ac(ac: i32) => |build| build.each_target(|target| target.ac = Some(ac.into()));
            /// Changes the target's hit points. The build's own are among its [`defences`](Self::defences).
            hp(hp: u32) => |build| build.each_target(|target| target.hp = Some(hp.into()));
            /// Gives the target this bonus to every save.
            save(bonus: i32) => |build| build.each_target(|target| target.saves = Ability::OF_DND.map(|ability| (ability, bonus.into())).into());
            /// Changes the mode of every attack roll so far.
            mode(mode: Mode) => |build| {
                let mut rolls = build.attacks.iter_mut().filter(|attack| attack.save.is_none()).peekable();
                if rolls.peek().is_none() {
                    build.lost_calls.push("mode: it changes nothing, since the build had no attack roll when it was set".into());
                }
                rolls.for_each(|attack| attack.mode = ModeSpec::Always(mode));
            };
            /// Attacks this one target, in place of any before.
            target(target: Target) => |build| (build.target, build.targets) = (target, Vec::new());
            /// Attacks these targets in order, in place of any before.
            targets(targets: impl IntoIterator<Item = Target>) => |build| (build.target, build.targets) = (Target::new(), targets.into_iter().collect());
            /// Sets the build's own defences, for an encounter.
            defences(defences: Target) => |build| build.defences = Some(defences);
            /// Adds an attack.
            attack(attack: Attack) => |build| build.attacks.push(attack);
            /// Adds a rider.
            rider(rider: Rider) => |build| build.riders.push(rider);
            /// Adds a named feature.
            feature(feature: Feature) => |build| build.features.push(feature);
            /// Declares a counter.
            counter(name: &str, counter: Counter) => |build| build.counters.insert(name.into(), counter);
            /// Adds a rule.
            rule(rule: Rule) => |build| build.rules.push(rule);
            /// Fixes when the rule, feature or group called `name` is used.
            policy(name: &str, policy: UsePolicy) => |build| build.policies.insert(name.into(), policy);
            /// Sets a ruling, such as `nat20_hits`.
            ruling(name: &str, holds: bool) => |build| build.rulings.insert(name.into(), holds);
        }

    /// The edition of D&D that it states, or else that its features leave.
    pub(crate) fn year(&self) -> Option<Year> {
        match self.edition {
            Some(stated) => stated.to_string().parse().ok(),
            None if self.is_sheet() => Some(Year::Of2024),
            None => usual_year(&self.features),
        }
    }

    pub(crate) fn is_pathfinder(&self) -> bool {
        self.features
            .iter()
            .any(|feature| feature.name.trim().eq_ignore_ascii_case("pathfinder"))
    }

    /// A creature whose attack could not be read would pass for a harmless one.
    pub(crate) fn require_its_attacks(&self) -> Result<()> {
        let is_harmless = self.attacks.is_empty() && self.features.is_empty() && !self.is_sheet();
        match self.left_out.iter().find(|what| what.contains(UNREAD_ATTACK)).filter(|_| is_harmless) {
            None => Ok(()),
            Some(what) => Err(crate::Error::data(format!("this creature would be harmless: {}", printable(what)))
                .with_hint("word it like `Bite. Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3) Piercing damage.`")),
        }
    }

    fn each_target(&mut self, change: impl Fn(&mut Target)) {
        match self.targets.is_empty() {
            true => change(&mut self.target),
            false => self.targets.iter_mut().for_each(change),
        }
    }
}

#[cfg(feature = "formats")]
impl Build {
    /// Reads and checks a build in TOML.
    ///
    /// ```
    /// let build = dice_core::Build::from_toml(r#"
    ///     target = { ac = 16 }
    ///     attacks = [{ to_hit = 7, damage = "1d6+4" }]
    /// "#)?;
    /// assert_eq!(format!("{:.2}", build.analyze()?.mean()), "4.68");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the key and the line at fault.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read(Item::parse(text, Format::Toml)?, None)
    }

    /// Reads and checks a build in JSON.
    ///
    /// # Errors
    /// Names the key and the line at fault.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::read(Item::parse(text, Format::Json)?, None)
    }

    /// Reads and checks a `.toml` or `.json` file, in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// Names the file, the key and the line at fault.
    pub fn from_file(path: impl AsRef<std::path::Path>) -> Result<Self> {
        read_file(path.as_ref(), |text, extension| {
            Self::read(
                Item::parse(text, Format::of(text, extension))?,
                Some(path.as_ref()),
            )
        })
    }

    /// The build as a TOML file, in its standard spelling.
    ///
    /// ```
    /// use dice_core::Build;
    ///
    /// let fighter = Build::preset("fighter_2024")?;
    /// assert_eq!(Build::from_toml(&fighter.to_toml()?)?, fighter);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// None in practice: every key of a build has a form in TOML.
    pub fn to_toml(&self) -> Result<String> {
        crate::data::to_toml(self)
    }

    fn read(tree: Item, path: Option<&std::path::Path>) -> Result<Self> {
        let build = tree.read_checked(Self::check)?;
        Ok(Self {
            source: Source::new(tree, path),
            ..build
        })
    }

    /// The JSON Schema of the build file, in its standard spelling.
    ///
    /// ```
    /// assert!(dice_core::Build::json_schema().contains("crit_range"));
    /// ```
    #[cfg(feature = "schema")]
    pub fn json_schema() -> String {
        use schemars::transform::{RecursiveTransform, Transform};

        // Descriptions are doc comments. Past the first paragraph, those speak of Rust.
        let first_paragraph = |schema: &mut schemars::Schema| {
            if let Some(serde_json::Value::String(text)) = schema.get_mut("description") {
                text.truncate(text.find("\n\n").unwrap_or(text.len()));
            }
        };
        let mut schema = schemars::schema_for!(Self);
        RecursiveTransform(first_paragraph).transform(&mut schema);
        format!("{:#}\n", schema.as_value())
    }
}
