//! From a seed to faces. Every step here is part of the promise that a seed's rolls never change.

use rand_core::Rng;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Result;
use crate::notation::faces::Faces;
use crate::notation::throw::FaceSource;

/// A source of uniform 64-bit words, and so of faces.
pub(crate) struct Words<F>(pub F);

/// A uniform number below `bound`: the high word of `word * bound`. A word is refused if the low
/// word is under 2^64 mod `bound`, which leaves each result the same number of words.
fn below<E>(bound: u64, mut next_word: impl FnMut() -> Result<u64, E>) -> Result<u64, E> {
    loop {
        let product = u128::from(next_word()?) * u128::from(bound);
        let low = product as u64;
        if low >= bound || low >= bound.wrapping_neg() % bound {
            return Ok((product >> 64) as u64);
        }
    }
}

impl<F: FnMut() -> Result<u64>> FaceSource for Words<F> {
    #[inline]
    fn next_face(&mut self, faces: &Faces) -> Result<i64> {
        Ok(faces.get(below(faces.count(), &mut self.0)?))
    }
}

/// PCG XSL RR 128/64, which remembers its seed and how far it has come.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub(crate) struct Generator {
    pub seed: String,
    drawn: u64,
    pcg: Pcg64,
}

/// Whoever reads the seed or the state in a log can foresee every roll.
impl std::fmt::Debug for Generator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Generator").finish_non_exhaustive()
    }
}

impl Generator {
    pub fn new(seed: &str) -> Self {
        let digest = Sha256::digest(seed);
        let half = |index: usize| u128::from_le_bytes(digest.as_chunks().0[index]);
        Self {
            seed: seed.into(),
            drawn: 0,
            pcg: Pcg64::new(half(0), half(1)),
        }
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.drawn = self.drawn.wrapping_add(1);
        self.pcg.next_u64()
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        let Ok(number) = below(bound, || Ok::<_, std::convert::Infallible>(self.word()));
        number
    }

    /// Whether something with this chance happens. What is certain either way draws nothing.
    pub fn happens(&mut self, chance: &crate::Fraction) -> bool {
        match (
            u64::try_from(chance.numerator()),
            u64::try_from(chance.denominator()),
        ) {
            (Ok(ways), Ok(out_of @ 2..)) => self.below(out_of) < ways,
            _ => !chance.is_zero(),
        }
    }

    /// Runs `draw`, and takes back its draws if it fails.
    pub fn or_rewind<T>(&mut self, draw: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = (self.drawn, self.pcg.clone());
        draw(self).inspect_err(|_| (self.drawn, self.pcg) = before)
    }

    pub fn faces(&mut self) -> impl FaceSource {
        Words(|| Ok(self.word()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Algorithm {
    Pcg64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    algorithm: Algorithm,
    seed: String,
    /// The 64-bit words drawn so far.
    drawn: u64,
}

impl From<Generator> for Saved {
    fn from(generator: Generator) -> Self {
        Self {
            algorithm: Algorithm::Pcg64,
            seed: generator.seed.to_string(),
            drawn: generator.drawn,
        }
    }
}

impl From<Saved> for Generator {
    fn from(Saved { seed, drawn, .. }: Saved) -> Self {
        let mut generator = Self {
            drawn,
            ..Self::new(&seed)
        };
        generator.pcg.advance(drawn.into());
        generator
    }
}

/// Words from the operating system, fetched so many at a time.
#[cfg(feature = "entropy")]
struct Batch<const WORDS: usize> {
    words: [[u8; 8]; WORDS],
    left: usize,
}

#[cfg(feature = "entropy")]
impl<const WORDS: usize> Batch<WORDS> {
    const EMPTY: Self = Self {
        words: [[0; 8]; WORDS],
        left: 0,
    };

    fn next(&mut self) -> Result<u64> {
        if self.left == 0 {
            getrandom::fill(self.words.as_flattened_mut()).map_err(|error| {
                let message = format!("the system has no random bytes: {error}");
                crate::Error::new(crate::ErrorKind::System, message)
            })?;
            self.left = WORDS;
        }
        self.left -= 1;
        Ok(u64::from_le_bytes(self.words[self.left]))
    }
}

/// A batch lasts one roll, so a forked process shares none.
#[cfg(all(feature = "entropy", not(target_family = "wasm")))]
pub(super) fn system_words() -> impl FaceSource {
    let mut batch = Batch::<16>::EMPTY;
    Words(move || batch.next())
}

/// WebAssembly cannot fork, and a call to its host costs more than a roll, so rolls share a batch.
#[cfg(all(feature = "entropy", target_family = "wasm"))]
pub(super) fn system_words() -> impl FaceSource {
    thread_local!(static BATCH: std::cell::RefCell<Batch<256>> = const { std::cell::RefCell::new(Batch::EMPTY) });
    Words(|| BATCH.with_borrow_mut(Batch::next))
}

#[cfg(not(feature = "entropy"))]
pub(super) fn system_words() -> impl FaceSource {
    Words(|| {
        Err(crate::Error::new(
            crate::ErrorKind::System,
            "an unseeded roller needs the `entropy` feature",
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::below;

    fn first(bound: u64, words: &[u64]) -> (u64, usize) {
        let mut rest = words.iter().copied();
        (
            below(bound, || rest.next().ok_or(())).unwrap(),
            words.len() - rest.len(),
        )
    }

    #[test]
    fn the_words_that_would_bias_a_die_are_refused() {
        // 2^64 mod 6 is 4: the products whose low word is 0 or 2 are the surplus.
        assert_eq!(first(6, &[0, u64::MAX]), (5, 2));
        assert_eq!(first(6, &[1 << 63, 1]), (0, 2));
        assert_eq!(first(6, &[u64::MAX / 6 + 1, 1]), (0, 2));
        assert_eq!(first(6, &[u64::MAX / 3 + 1]), (2, 1));
        assert_eq!(first(8, &[0]), (0, 1));
    }
}
