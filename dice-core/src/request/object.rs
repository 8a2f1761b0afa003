//! [`Object`]: a value that a binding holds, and whose methods it calls by name.

use std::any::Any;
use std::sync::Arc;

use super::interface::Interface;
use super::{Call, Loan};
use crate::{Error, Result};

/// A value of any class. A clone is the same value.
#[derive(Clone)]
pub struct Object(Arc<dyn Class>);

#[derive(Debug)]
pub enum Answer {
    Json(String),
    Object(Object),
}

/// A type with methods that can be called by name. Each gives `None` for a name that it lacks.
pub trait Class: Any + Send + Sync {
    fn call(&self, name: &str, call: &mut Call) -> Result<Option<Answer>>;
    fn change(&mut self, name: &str, call: &mut Call) -> Result<Option<Answer>>;
}

/// What [`methods!`] implements.
pub(super) trait Declared: Any + Send + Sync {
    const NAME: &str;
    fn answer(this: Access<Self>, name: &str, call: &mut Call) -> Result<Option<Answer>>;
    fn describe(interface: &mut Interface);
}

impl Interface {
    pub fn class<T: Declared>(&mut self) {
        T::describe(self);
    }
}

pub(super) enum Access<'a, T: ?Sized> {
    Shared(&'a T),
    Alone(&'a mut T),
}

impl<'a, T> Access<'a, T> {
    pub fn shared(self) -> &'a T {
        match self {
            Self::Shared(value) => value,
            Self::Alone(value) => value,
        }
    }

    pub fn alone(self) -> Result<&'a mut T> {
        match self {
            Self::Shared(_) => Err(in_use()),
            Self::Alone(value) => Ok(value),
        }
    }
}

fn in_use() -> Error {
    Error::argument("this cannot change while it is in use")
}

impl<T: Declared> Class for T {
    fn call(&self, name: &str, call: &mut Call) -> Result<Option<Answer>> {
        T::answer(Access::Shared(self), name, call)
    }

    fn change(&mut self, name: &str, call: &mut Call) -> Result<Option<Answer>> {
        T::answer(Access::Alone(self), name, call)
    }
}

impl Object {
    pub fn new<T: Class>(value: T) -> Self {
        Self(Arc::new(value))
    }

    pub fn loan(&self) -> Loan<'_> {
        &*self.0
    }

    pub fn call(&self, name: &str, mut call: Call) -> Result<Answer> {
        found(name, self.0.call(name, &mut call)?)
    }

    /// [`call`](Self::call), also for a method that changes the value.
    pub fn change(&mut self, name: &str, mut call: Call) -> Result<Answer> {
        let value = Arc::get_mut(&mut self.0).ok_or_else(in_use)?;
        found(name, value.change(name, &mut call)?)
    }
}

fn found(name: &str, answer: Option<Answer>) -> Result<Answer> {
    answer.ok_or_else(|| Error::argument(format!("there is no method {name}")))
}

impl std::fmt::Debug for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Object")
    }
}

/// Declares the methods of a class.
///
/// A method is a property (`get`), a function (`fn`), or a function that changes the value (`mut`).
/// It gives data (`-> T`) or another object (`=> T`). A `pub` one is generated in Python and
/// TypeScript, with its comment; each binding dresses the others in its own idiom.
macro_rules! methods {
    ($class:ident {$(
        $(#[doc = $doc:literal])*
        $visibility:vis $kind:ident $name:ident($this:pat_param $(, $argument:ident: $type:ty)*)
            $(-> $data:ty)? $(=> $object:ident)? $body:block
    )*}) => {
        impl super::object::Declared for $class {
            const NAME: &str = stringify!($class);

            fn answer(
                this: super::object::Access<Self>,
                name: &str,
                call: &mut super::Call,
            ) -> $crate::Result<Option<super::Answer>> {
                Ok(Some(match name {
                    $(stringify!($name) => {
                        let $this = methods!(@access $kind this);
                        $(let $argument: $type = call.argument(stringify!($argument))?;)*
                        methods!(@answer call $body $(-> $data)? $(=> $object)?)
                    })*
                    _ => return Ok(None),
                }))
            }

            fn describe(interface: &mut super::interface::Interface) {$(
                let method = serde_json::json!({
                    "name": stringify!($name),
                    "kind": stringify!($kind),
                    "doc": concat!($($doc, "\n"),*),
                    "is_generated": stringify!($visibility).trim() == "pub",
                    "arguments": [$([stringify!($argument), stringify!($type)]),*],
                    $("data": interface.schema::<$data>(),)?
                    $("object": stringify!($object),)?
                });
                interface.add(Self::NAME, method);
            )*}
        }
    };
    (@access mut $this:ident) => { $this.alone()? };
    (@access $kind:ident $this:ident) => { $this.shared() };
    (@answer $call:ident $body:block) => {{
        $body;
        super::Answer::Json("null".into())
    }};
    (@answer $call:ident $body:block -> $data:ty) => {
        super::Answer::Json(super::json_within::<$data>(&$body, $call.usual_limits())?)
    };
    (@answer $call:ident $body:block => $object:ident) => {
        super::Answer::Object(super::Object::new::<$object>($body))
    };
}
