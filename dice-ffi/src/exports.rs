//! How a plain Rust function becomes one of C's. `tests/header.rs` declares it by the same rules.

use std::ffi::c_char;

use crate::boundary::{dice_str, need};
use crate::status::{Result, c_string};

/// Exports functions that return a status. `?` in a body fails the call, and a result goes to `out`.
macro_rules! exports {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            $($argument: <$type as crate::exports::Parameter>::Raw,)*
            $(out: Option<&mut std::mem::MaybeUninit<<$result as crate::exports::Output>::Raw>>)?
        ) -> crate::status::dice_status {
            crate::status::guard(|| {
                $(let $argument: $type = crate::exports::Parameter::checked($argument)?;)*
                exports!(@run $body $(, out: $result)?);
                Ok(())
            })
        }
    )*};
    (@run $body:block) => { $body };
    // `out` is checked before anything is done, and written only on success.
    (@run $body:block, $out:ident: $result:ty) => {
        crate::boundary::need($out)?.write(<$result as crate::exports::Output>::raw($body))
    };
}

/// Names the C type of each kind of handle, and the function that releases one.
macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident = $type:ident, $free:ident;)*) => {$(
        impl crate::exports::Output for $type {
            type Raw = Box<Self>;

            fn raw(self) -> Box<Self> {
                Box::new(self)
            }
        }

        #[unsafe(no_mangle)]
        pub extern "C" fn $free(handle: Option<Box<$type>>) {
            drop(handle);
        }
    )*};
}

/// An argument, and what C passes for it.
pub trait Parameter: Sized {
    type Raw;
    fn checked(raw: Self::Raw) -> Result<Self>;
}

impl<'a, T> Parameter for &'a T {
    type Raw = Option<&'a T>;

    fn checked(raw: Self::Raw) -> Result<Self> {
        need(raw)
    }
}

impl<'a, T> Parameter for &'a mut T {
    type Raw = Option<&'a mut T>;

    fn checked(raw: Self::Raw) -> Result<Self> {
        need(raw)
    }
}

impl<'a> Parameter for &'a str {
    type Raw = dice_str<'a>;

    fn checked(raw: Self::Raw) -> Result<Self> {
        raw.read()
    }
}

/// A result, and what C gets for it.
pub trait Output {
    type Raw;
    fn raw(self) -> Self::Raw;
}

impl Output for String {
    type Raw = *mut c_char;

    fn raw(self) -> Self::Raw {
        c_string(&self).into_raw()
    }
}

impl<T: Output<Raw = Box<T>>> Output for Option<T> {
    type Raw = Option<Box<T>>;

    fn raw(self) -> Self::Raw {
        self.map(Box::new)
    }
}

macro_rules! unchanged {
    ($($type:ty $(where $generic:ident)?),*; $($output:ty),*) => {
        $(impl$(<$generic>)? Parameter for $type {
            type Raw = Self;

            fn checked(raw: Self) -> Result<Self> {
                Ok(raw)
            }
        })*
        $(impl Output for $output {
            type Raw = Self;

            fn raw(self) -> Self {
                self
            }
        })*
    };
}

unchanged!(
    bool, u16, i32, u32, i64, u64, usize, f64, dice_str<'_>, Option<T> where T, *const T where T, *mut T where T;
    bool, u32, i64, u64, usize, f64, crate::world::dice_event
);
