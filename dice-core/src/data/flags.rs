//! [`Flags`]: a set of the variants of a small enum.

use std::marker::PhantomData;
use std::ops::{BitOr, BitOrAssign};

/// An enum of at most 32 words.
pub(crate) trait Word: Copy + 'static {
    const ALL: &[Self];
    fn place(self) -> u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Flags<T>(u32, PhantomData<T>);

impl<T: Word> Flags<T> {
    pub const EMPTY: Self = Self(0, PhantomData);

    pub fn of<const N: usize>(words: [T; N]) -> Self {
        words.into_iter().collect()
    }

    pub fn has(self, word: T) -> bool {
        self.0 >> word.place() & 1 == 1
    }

    /// Whether they have any in common.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn insert(&mut self, word: T) {
        self.0 |= 1 << word.place();
    }

    pub fn remove(&mut self, word: T) {
        self.0 &= !(1 << word.place());
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0, PhantomData)
    }

    pub fn iter(self) -> impl Iterator<Item = T> {
        T::ALL.iter().copied().filter(move |&word| self.has(word))
    }
}

impl<T: Word> Default for Flags<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Word> FromIterator<T> for Flags<T> {
    fn from_iter<I: IntoIterator<Item = T>>(words: I) -> Self {
        Self(
            words
                .into_iter()
                .fold(0, |bits, word| bits | 1 << word.place()),
            PhantomData,
        )
    }
}

impl<T> BitOr for Flags<T> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }
}

impl<T> BitOrAssign for Flags<T> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
