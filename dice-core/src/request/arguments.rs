//! [`Call`]: the arguments of a method, on their way in.

use std::any::Any;
use std::ops::Deref;

use serde::de::DeserializeOwned;

use crate::data::{Format, Item, Value};
use crate::{Error, ErrorKind, Limits, Result};

/// A value that the host holds, and lends to a call.
pub type Loan<'a> = &'a (dyn Any + Send + Sync);

#[derive(Debug)]
pub struct Call<'a> {
    keywords: Vec<(String, Item)>,
    loans: std::slice::Iter<'a, Loan<'a>>,
    limits: Bounds<'a>,
}

impl<'a> Call<'a> {
    /// `keywords` has the data, as a JSON object, and `loans` the objects in order. `usual` are the
    /// default limits, with the host's progress hook.
    pub fn new(
        keywords: &str,
        loans: &'a [Loan<'a>],
        given: Option<&'a Limits>,
        usual: &'a Limits,
    ) -> Result<Self> {
        let keywords = match Item::parse(keywords, Format::Json)?.value {
            Value::Table(keywords) => keywords,
            _ => Vec::new(),
        };
        Ok(Self {
            keywords,
            loans: loans.iter(),
            limits: Bounds { given, usual },
        })
    }

    pub(super) fn argument<T: Argument<'a>>(&mut self, name: &str) -> Result<T> {
        T::take(self, name)
    }

    pub(super) fn usual_limits(&self) -> &'a Limits {
        self.limits.usual
    }
}

pub(super) trait Argument<'a>: Sized {
    fn take(call: &mut Call<'a>, name: &str) -> Result<Self>;
}

/// Data that the method reads for itself.
impl Argument<'_> for Item {
    fn take(call: &mut Call, name: &str) -> Result<Self> {
        let place = call.keywords.iter().position(|(key, _)| key == name);
        let absent = Self {
            value: Value::Null,
            line: None,
        };
        Ok(place.map_or(absent, |place| call.keywords.swap_remove(place).1))
    }
}

/// An error's key is within the argument, or else is the argument's name.
impl<T: DeserializeOwned> Argument<'_> for T {
    fn take(call: &mut Call, name: &str) -> Result<Self> {
        let item = Item::take(call, name)?;
        item.read().map_err(|error| match item.value {
            Value::List(_) | Value::Table(_) => error,
            _ => error.with_kind(ErrorKind::Argument).under(name),
        })
    }
}

/// The limits that the caller gave, or else the usual ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds<'a> {
    pub given: Option<&'a Limits>,
    pub usual: &'a Limits,
}

impl Bounds<'_> {
    pub fn restore<T: crate::Saved>(self, saved: &str) -> Result<T> {
        super::restored(saved, self.given, self.usual)
    }
}

impl Deref for Bounds<'_> {
    type Target = Limits;

    fn deref(&self) -> &Limits {
        self.given.unwrap_or(self.usual)
    }
}

impl<'a> Argument<'a> for Bounds<'a> {
    fn take(call: &mut Call<'a>, _: &str) -> Result<Self> {
        Ok(call.limits)
    }
}

/// The next of the objects.
pub(super) struct Lent<'a, T>(pub &'a T);

impl<'a, T: Any> Argument<'a> for Lent<'a, T> {
    fn take(call: &mut Call<'a>, name: &str) -> Result<Self> {
        let value = call.loans.next().and_then(|loan| loan.downcast_ref());
        value
            .map(Self)
            .ok_or_else(|| Error::argument("this is of the wrong class").under(name))
    }
}

/// All the objects that are left.
pub(super) struct Rest<T>(pub Vec<T>);

impl<T: Any + Clone> Argument<'_> for Rest<T> {
    fn take(call: &mut Call, name: &str) -> Result<Self> {
        let each =
            (0..call.loans.len()).map(|_| Lent::<T>::take(call, name).map(|lent| lent.0.clone()));
        each.collect::<Result<_>>().map(Self)
    }
}
