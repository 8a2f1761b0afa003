//! Pointers, text and buffers, checked on their way in and out.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;

use dice_core::{Limits, request};

use crate::status::{
    DICE_ERROR_ARGUMENT, DICE_ERROR_BUFFER_TOO_SMALL, DICE_ERROR_INVALID_UTF8,
    DICE_ERROR_NULL_POINTER, Failure, Result, c_string,
};

/// UTF-8 text that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct dice_str<'a>(*const c_char, std::marker::PhantomData<&'a str>);

impl<'a> dice_str<'a> {
    /// The text, for the length of the call that it was passed to.
    pub fn read(self) -> Result<&'a str> {
        need(self.read_optional()?)
    }

    pub fn read_optional(self) -> Result<Option<&'a str>> {
        // SAFETY: only C makes this type, and the header has it pass NULL or text with a NUL.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|error| {
            Failure::Boundary(
                DICE_ERROR_INVALID_UTF8,
                format!("the text is not UTF-8 from byte {} on", error.valid_up_to()),
            )
        })
    }

    /// JSON, where NULL means the defaults.
    pub fn json_or_default<T: serde::de::DeserializeOwned + Default>(&self) -> Result<T> {
        if self.0.is_null() {
            Ok(T::default())
        } else {
            self.json()
        }
    }

    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(dice_core::json::from_str(self.read()?)?)
    }
}

/// A callback's own pointer.
pub struct User(pub *mut c_void);

// SAFETY: the core calls a callback only on the thread that asked for the work, and the pointer
// is never read here.
unsafe impl Send for User {}
unsafe impl Sync for User {}

pub fn need<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| {
        Failure::Boundary(DICE_ERROR_NULL_POINTER, "a required pointer is NULL".into())
    })
}

pub fn to_json(result: impl serde::Serialize) -> Result<String> {
    Ok(request::json_within(&result, &Limits::default())?)
}

/// # Safety
/// `items` points to `count` values that outlive the result, or `count` is 0.
pub unsafe fn slice<'a, T>(items: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    need((!items.is_null()).then(|| unsafe { std::slice::from_raw_parts(items, count) }))
}

/// Checks a buffer before work that could not be done again.
pub fn room<T>(buffer: *mut T, capacity: usize) -> Result<()> {
    need((!buffer.is_null() || capacity == 0).then_some(()))
}

/// Copies `items` into a buffer, by the header's convention.
///
/// # Safety
/// `buffer` has room for `capacity` values, or `capacity` is 0.
pub unsafe fn fill<T: Copy>(
    buffer: *mut T,
    capacity: usize,
    needed: Option<&mut MaybeUninit<usize>>,
    items: Vec<T>,
) -> Result<()> {
    room(buffer, capacity)?;
    if let Some(needed) = needed {
        needed.write(items.len());
    }
    if items.len() > capacity {
        return Err(Failure::Boundary(
            DICE_ERROR_BUFFER_TOO_SMALL,
            format!(
                "the buffer holds {capacity}, and {} are needed",
                items.len()
            ),
        ));
    }
    items
        .into_iter()
        .enumerate()
        .for_each(|(index, item)| unsafe { buffer.add(index).write(item) });
    Ok(())
}

/// The value that a C constant stands for.
pub fn numbered<T: Copy>(what: &str, number: u32, all: &[(u32, T)]) -> Result<T> {
    let found = all
        .iter()
        .find(|(known, _)| *known == number)
        .map(|&(_, value)| value);
    found.ok_or_else(|| Failure::Boundary(DICE_ERROR_ARGUMENT, format!("{number} is no {what}")))
}

/// A later release may give a meaning to a struct's spare room, so it must be zero now.
pub fn unused(reserved: [u64; 2]) -> Result<()> {
    match reserved {
        [0, 0] => Ok(()),
        _ => Err(Failure::Boundary(
            DICE_ERROR_ARGUMENT,
            "`reserved` must be zero".into(),
        )),
    }
}

/// The C constant for `value`.
pub fn number_of<T: PartialEq>(value: T, all: &[(u32, T)]) -> u32 {
    all.iter()
        .find(|(_, known)| *known == value)
        .map_or(u32::MAX, |&(number, _)| number)
}

/// Text as [`fill`] takes it.
pub fn chars(text: impl ToString) -> Vec<c_char> {
    c_string(&text.to_string())
        .as_bytes_with_nul()
        .iter()
        .map(|&byte| byte as c_char)
        .collect()
}

/// Releases text that the library gave out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dice_string_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: it came from `CString::into_raw`, by the header's convention.
        drop(unsafe { CString::from_raw(text) });
    }
}
