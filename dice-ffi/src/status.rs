//! Status codes, and the last error of each thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use dice_core::ErrorKind;

/// What a function returns. The numbers are fixed for good; later releases may add more.
pub type dice_status = i32;

/// Success.
pub const DICE_OK: dice_status = 0;
/// The text is not dice notation.
pub const DICE_ERROR_SYNTAX: dice_status = 1;
/// The text has two likely meanings.
pub const DICE_ERROR_AMBIGUOUS: dice_status = 2;
/// A roll would never end.
pub const DICE_ERROR_ENDLESS: dice_status = 3;
/// The text has no useful value, as with d0 or a divisor that can be 0.
pub const DICE_ERROR_UNDEFINED: dice_status = 4;
/// An outcome does not fit in 64 bits.
pub const DICE_ERROR_OVERFLOW: dice_status = 5;
/// A build, bestiary, setting or saved state is wrong.
pub const DICE_ERROR_DATA: dice_status = 6;
/// An argument is out of range.
pub const DICE_ERROR_ARGUMENT: dice_status = 7;
/// There is no exact method for the request.
pub const DICE_ERROR_UNSUPPORTED: dice_status = 8;
/// The job is larger than its limits.
pub const DICE_ERROR_LIMIT: dice_status = 9;
/// The progress callback stopped the job.
pub const DICE_ERROR_CANCELLED: dice_status = 10;
/// The operating system could not supply a file or random bytes.
pub const DICE_ERROR_SYSTEM: dice_status = 11;
/// A pointer was NULL.
pub const DICE_ERROR_NULL_POINTER: dice_status = 12;
/// Text was not UTF-8.
pub const DICE_ERROR_INVALID_UTF8: dice_status = 13;
/// A buffer was too short; `*needed` says how long it must be.
pub const DICE_ERROR_BUFFER_TOO_SMALL: dice_status = 14;
/// A fault in the library. Please report it.
pub const DICE_ERROR_PANIC: dice_status = 15;

pub enum Failure {
    Core(dice_core::Error),
    Boundary(dice_status, String),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<dice_core::Error> for Failure {
    fn from(error: dice_core::Error) -> Self {
        Self::Core(error)
    }
}

#[derive(Default)]
struct LastError {
    whole: CString,
    message: CString,
    hint: CString,
    key: CString,
    line: usize,
    span: std::ops::Range<usize>,
}

thread_local! {
    static LAST: RefCell<LastError> = RefCell::default();
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

fn status_of(kind: ErrorKind) -> dice_status {
    match kind {
        ErrorKind::Syntax => DICE_ERROR_SYNTAX,
        ErrorKind::Ambiguous => DICE_ERROR_AMBIGUOUS,
        ErrorKind::Endless => DICE_ERROR_ENDLESS,
        ErrorKind::Undefined => DICE_ERROR_UNDEFINED,
        ErrorKind::Overflow => DICE_ERROR_OVERFLOW,
        ErrorKind::Data => DICE_ERROR_DATA,
        ErrorKind::Unsupported => DICE_ERROR_UNSUPPORTED,
        ErrorKind::Limit => DICE_ERROR_LIMIT,
        ErrorKind::Cancelled => DICE_ERROR_CANCELLED,
        ErrorKind::System => DICE_ERROR_SYSTEM,
        _ => DICE_ERROR_ARGUMENT,
    }
}

/// Runs the body of an exported function: no panic leaves it, and a failure is remembered.
pub fn guard(body: impl FnOnce() -> Result<()>) -> dice_status {
    let panicked = |_| {
        Err(Failure::Boundary(
            DICE_ERROR_PANIC,
            "dice-core panicked; please report this".into(),
        ))
    };
    let (status, last) = match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(panicked) {
        Ok(()) => return DICE_OK,
        Err(Failure::Boundary(status, message)) => {
            let message = c_string(&message);
            (
                status,
                LastError {
                    whole: message.clone(),
                    message,
                    ..LastError::default()
                },
            )
        }
        Err(Failure::Core(error)) => (
            status_of(error.kind()),
            LastError {
                whole: c_string(&error.to_string()),
                message: c_string(error.message()),
                hint: c_string(error.hint().unwrap_or_default()),
                key: c_string(error.key().unwrap_or_default()),
                line: error.line().unwrap_or_default(),
                span: error.span().unwrap_or_default(),
            },
        ),
    };
    // A thread that is exiting has nowhere to keep it.
    let _ = LAST.try_with(|slot| slot.replace(last));
    status
}

/// Reads the last error. A thread that is exiting has none.
fn last<T>(read: impl FnOnce(&LastError) -> T) -> Option<T> {
    LAST.try_with(|last| read(&last.borrow())).ok()
}

fn last_text(text: fn(&LastError) -> &CString) -> *const c_char {
    last(|error| text(error).as_ptr()).unwrap_or(c"".as_ptr())
}

/// The whole text of this thread's last failure, with its place, caret and hint; empty if there
/// was none. This text and the three below last until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error() -> *const c_char {
    last_text(|error| &error.whole)
}

/// Its cause alone.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error_message() -> *const c_char {
    last_text(|error| &error.message)
}

/// How to mend the input, or empty.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error_hint() -> *const c_char {
    last_text(|error| &error.hint)
}

/// The key at fault, such as "attacks[0].damage", or empty.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error_key() -> *const c_char {
    last_text(|error| &error.key)
}

/// The line at fault, from 1, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error_line() -> usize {
    last(|error| error.line).unwrap_or(0)
}

/// The first byte at fault in the notation, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error_span_start() -> usize {
    last(|error| error.span.start).unwrap_or(0)
}

/// The byte after the last at fault, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn dice_last_error_span_end() -> usize {
    last(|error| error.span.end).unwrap_or(0)
}

/// The library's version, such as "0.3.0".
#[unsafe(no_mangle)]
pub extern "C" fn dice_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
