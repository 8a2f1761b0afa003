//! Reading data that people write and state that programs save.

#[cfg(feature = "formats")]
mod document;
mod flags;
#[cfg(feature = "monsters")]
pub(crate) mod foreign;
#[cfg(feature = "formats")]
pub mod json;
mod names;
mod number;
#[cfg(feature = "formats")]
mod reader;
mod require;
mod shapes;
#[cfg(feature = "formats")]
pub(crate) mod sheet;
mod source;

#[cfg(feature = "formats")]
pub(crate) use self::document::{Format, Item, Value, read_file, to_toml};
pub(crate) use self::flags::{Flags, Word};
pub(crate) use self::names::{choose, fold, is_same_name};
pub(crate) use self::number::{Amounts, Number, Numeric};
pub(crate) use self::require::{require, require_size};
#[cfg(feature = "ladder")]
pub(crate) use self::shapes::text;
pub(crate) use self::shapes::{
    Many, Shape, Text, Version, comma_separated, is_default, named, optional_text, schema,
    split_list,
};
pub(crate) use self::source::Source;

/// Distinct values, each known by its place.
pub(crate) type Numbered<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
#[cfg(feature = "formats")]
pub use document::read_text;

/// A few places in some list. Comparing two empty `Vec`s of numbers is slow on many processors,
/// since their pointers dangle; these lie inline.
pub(crate) type Places = smallvec::SmallVec<[usize; 2]>;

/// Keeps them ascending, so that rules used in any order give equal states.
pub(crate) fn insert_place(places: &mut Places, place: usize) {
    places.insert(places.partition_point(|&other| other <= place), place);
}
