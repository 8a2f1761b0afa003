//! [`Scope`]: what the formulas of a build come to at one level.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::build::{Build, LEVELS, Leveled, Variable};
use crate::data::{Number, Numeric, Text, fold, require};
use crate::error::quote;
use crate::limits::Meter;
use crate::notation::tree::Node;
use crate::{Error, ErrorKind, Expr, Fraction, Result};

/// By level, the AC of a typical foe.
const TYPICAL_AC: [u32; 20] = [
    13, 13, 13, 14, 15, 15, 15, 16, 16, 17, 17, 17, 18, 18, 18, 18, 19, 19, 19, 19,
];

/// The same in Pathfinder: the moderate AC of a creature of that level.
const PATHFINDER_AC: [u32; 20] = [
    15, 17, 18, 20, 21, 23, 24, 26, 27, 29, 30, 32, 33, 35, 36, 38, 39, 41, 42, 44,
];
const BUILT_IN: [&str; 6] = [
    "level",
    "stated_level",
    "pb",
    "typical_ac",
    "cantrip",
    "slot",
];

/// Variables that each name another twice would double a formula at every step.
const MOST_LOOKUPS: u32 = 500;
const DEEPEST: usize = 16;

pub(super) struct Scope<'a> {
    pub level: u32,
    /// The level of the slot that the present attack or rule is cast from.
    pub slot: Option<u32>,
    /// By folded name, each value and the level that it holds from.
    variables: BTreeMap<String, BTreeMap<u32, &'a str>>,
    /// All the formulas of a build, and the solving of it, have one budget.
    pub meter: &'a Meter<'a>,
    is_pathfinder: bool,
    has_stated_level: bool,
    /// The variables that are being worked out, the outermost first.
    open: RefCell<Vec<String>>,
    lookups: Cell<u32>,
    used: RefCell<BTreeSet<String>>,
    reads_level: Cell<bool>,
}

fn require_level(level: u32, key: &str) -> Result<()> {
    require(
        LEVELS.contains(&level),
        key,
        format_args!("the tables go from level 1 to 20, and this is {level}"),
    )
}

fn by_level(variable: &Variable) -> Result<BTreeMap<u32, &str>> {
    let table = match variable {
        Variable::Fixed(Text(text)) => return Ok([(*LEVELS.start(), &**text)].into()),
        Variable::ByLevel(table) => table,
    };
    let mut values = BTreeMap::new();
    for (key, Text(text)) in table {
        let wrong = |_| Error::data("the keys of this table are levels").under(key);
        let level = key.trim().parse().map_err(wrong)?;
        require_level(level, key)?;
        require(
            values.insert(level, &**text).is_none(),
            key,
            "this level is given twice",
        )?;
    }
    Ok(values)
}

impl<'a> Scope<'a> {
    pub fn new(build: &'a Build, level: u32, meter: &'a Meter<'a>) -> Result<Self> {
        require_level(level, "level")?;
        let mut variables = BTreeMap::new();
        for (written, variable) in &build.variables {
            let (key, name) = (
                format!("variables.{written}"),
                fold(written.trim_start_matches('@')),
            );
            require(
                name != "level" && name != "slot",
                &key,
                "this name is built in",
            )?;
            let values = by_level(variable).map_err(|error| error.under(&key))?;
            require(
                variables.insert(name, values).is_none(),
                &key,
                "this variable is given twice",
            )?;
        }
        let (open, lookups, used, reads_level) = Default::default();
        let scope = Self {
            level,
            slot: None,
            variables,
            meter,
            is_pathfinder: build.is_pathfinder(),
            has_stated_level: build.level.is_some(),
            open,
            lookups,
            used,
            reads_level,
        };
        for (written, variable) in &build.variables {
            let mut texts = by_level(variable)?.into_values();
            texts
                .try_for_each(|text| scope.check_form(text))
                .map_err(|error| error.at_key(format_args!("variables.{written}")))?;
        }
        Ok(scope)
    }

    /// Finds the faults that a value would have at any level.
    fn check_form(&self, text: &str) -> Result<()> {
        let any_value = |name: &str, _| {
            let is_known =
                self.variables.contains_key(&fold(name)) || BUILT_IN.contains(&&*fold(name));
            self.used.borrow_mut().insert(fold(name));
            is_known
                .then(|| Node::number(1))
                .ok_or_else(|| self.unknown(name))
        };
        match Expr::parse_bound(text, &any_value, 0, self.meter) {
            Err(error)
                if matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Data)
                    && text.parse::<Fraction>().is_err() =>
            {
                Err(error)
            }
            Err(error) if self.meter.has_run_out() || error.kind() == ErrorKind::Cancelled => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        let known = self.variables.keys().map(String::as_str).chain(BUILT_IN);
        Error::unknown("variable", name, known)
    }

    /// Whether the item is there at this level.
    pub fn has(&self, item: &impl Leveled) -> Result<bool> {
        for (bound, key) in item.bounds().into_iter().zip(["from_level", "to_level"]) {
            if let Some(level) = bound {
                require_level(level, key)?;
                self.reads_level.set(true);
            }
        }
        require(
            !item.levels().is_empty(),
            "to_level",
            "this is below `from_level`",
        )?;
        Ok(item.levels().contains(&self.level))
    }

    /// The level, for something that depends on it.
    pub fn read_level(&self) -> u32 {
        self.reads_level.set(true);
        self.level
    }

    pub fn depends_on_level(&self) -> bool {
        self.reads_level.get()
    }

    pub fn is_used(&self, name: &str) -> bool {
        self.used
            .borrow()
            .contains(&fold(name.trim_start_matches('@')))
    }

    fn built_in(&self, name: &str) -> Result<u32> {
        self.used.borrow_mut().insert(fold(name));
        Ok(match &*fold(name) {
            "typical_ac" if self.is_pathfinder => PATHFINDER_AC[self.read_level() as usize - 1],
            "level" => self.read_level(),
            // For a feature that is complete at level 1, so that a build need not give a level.
            "stated_level" if self.has_stated_level => self.read_level(),
            "stated_level" => self.level,
            "pb" => 2 + (self.read_level() - 1) / 4,
            "typical_ac" => TYPICAL_AC[self.read_level() as usize - 1],
            "cantrip" => 1 + (self.read_level() + 1) / 6,
            "slot" => self.slot.ok_or_else(|| {
                Error::data("`@slot` is known only in an attack, rider or rule that has `slot`")
            })?,
            _ => return Err(self.unknown(name)),
        })
    }

    fn lookup(&self, written: &str, depth: u64) -> Result<Node> {
        let name = fold(written);
        let Some(values) = self.variables.get(&name) else {
            return Ok(Node::number(self.built_in(written)?.into()));
        };
        let fault = |what: &str| Error::data(format!("the variable {} {what}", quote(written)));
        if values.keys().ne([LEVELS.start()]) {
            self.read_level();
        }
        let Some((_, text)) = values.range(..=self.level).next_back() else {
            return Err(fault(&format!("has no value at level {}", self.level))
                .with_hint("start its table lower, or give what uses it a `from_level`"));
        };
        if self.open.borrow().contains(&name) {
            return Err(fault("depends on itself"));
        }
        self.lookups.set(self.lookups.get() + 1);
        if self.lookups.get() > MOST_LOOKUPS || self.open.borrow().len() == DEEPEST {
            return Err(fault("is built from too many others"));
        }
        self.used.borrow_mut().insert(name.clone());
        self.open.borrow_mut().push(name);
        // A share may be written as anywhere else in a build.
        let share = text.parse::<Fraction>().map(|share| share.to_string());
        let value = self.parse_at(share.as_deref().unwrap_or(text), depth);
        self.open.borrow_mut().pop();
        Ok(value?.root().clone())
    }

    fn parse(&self, text: &str) -> Result<Expr> {
        self.lookups.set(0);
        self.parse_at(text, 0)
    }

    fn parse_at(&self, text: &str, depth: u64) -> Result<Expr> {
        let lookup = |name: &str, within| self.lookup(name, depth + within);
        Expr::parse_bound(text, &lookup, depth, self.meter)
    }

    fn wrong(&self, expr: &Expr, expected: &str, found: &Fraction) -> Error {
        let (text, level) = (quote(expr.text()), self.level);
        let error = Error::data(format!(
            "expected {expected}, and {text} comes to {found} at level {level}"
        ));
        match found.denominator().is_one() {
            true => error,
            false => error.with_hint("round it with floor() or ceil()"),
        }
    }

    /// Notation with its variables filled in. A formula with no dice must come out whole.
    pub fn expr(&self, Text(text): &Text) -> Result<Expr> {
        let expr = self.parse(text)?;
        match constant(&expr)? {
            Some(value) if text.contains('@') && !value.denominator().is_one() => {
                Err(self.wrong(&expr, "a whole number", &value))
            }
            _ => Ok(expr),
        }
    }

    /// An error is put under `key`.
    pub fn number<T: Numeric>(&self, key: &str, number: &Number<T>) -> Result<T> {
        let work_out = |text| {
            let expr = self.parse(text)?;
            let value = constant(&expr)?
                .ok_or_else(|| Error::data("this must be a fixed number, and it has dice in it"))?;
            T::of(&value).map_err(|expected| self.wrong(&expr, &expected, &value))
        };
        match number {
            Number::Plain(value) => Ok(value.clone()),
            Number::Formula(text) => work_out(text).map_err(|error| error.at_key(key)),
        }
    }

    /// Puts their values in the place of formulas.
    pub fn settle<'n, T: Numeric + 'n>(
        &self,
        key: &str,
        numbers: impl IntoIterator<Item = &'n mut Number<T>>,
    ) -> Result<()> {
        for number in numbers {
            *number = self.number(key, number)?.into();
        }
        Ok(())
    }

    pub fn optional<T: Numeric>(&self, key: &str, number: &Option<Number<T>>) -> Result<Option<T>> {
        number
            .as_ref()
            .map(|number| self.number(key, number))
            .transpose()
    }
}

fn constant(expr: &Expr) -> Result<Option<Fraction>> {
    let value = expr.root().constant()?;
    Ok(value.map(|value| Fraction::new(value.numerator, value.denominator as _)))
}
