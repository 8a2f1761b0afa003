//! Sums of many small dice in one pass over the result.
//!
//! The generating function is a product of powers, f = ∏ Qᵢ^eᵢ, so A·f′ = B·f for the polynomials
//! A = ∏ Qᵢ and B = A·Σ eᵢ·Qᵢ′/Qᵢ. Comparing coefficients gives each weight from a few before it:
//!
//! ```text
//! A[0]·k·f[k] = Σ over d ≥ 1 of (B[d-1] - A[d]·(k-d)) · f[k-d]
//! ```
//!
//! For one die this is J. C. P. Miller's power recurrence. A mostly flat die is written as its
//! difference over 1 - x, which makes A sparse: NdM is ((1 - x^M) / (1 - x))^N and needs three
//! terms whatever N and M are. Rerolled and exploding dice need a few more.
//!
//! The work is the size of the result times the number of terms, and a symmetric result needs
//! only its lower half. Repeated doubling wins when there are very few dice or hundreds of terms,
//! and takes over when a coefficient outgrows a limb.

use std::collections::BTreeMap;

use dashu_int::UBig;

use crate::Result;
use crate::distribution::limbs;
use crate::distribution::size::Size;
use crate::distribution::table::Copies;
use crate::distribution::table::Table;
use crate::distribution::weights::Weights;
use crate::limits::{Meter, product};

/// A sparse polynomial: coefficients by power.
type Sparse = BTreeMap<usize, i64>;

const MOST_TERMS: usize = 1024;

/// Adds `factor * f[k - lag]`, with `factor = constant - slope * k`.
struct Term {
    lag: usize,
    constant: i64,
    slope: i64,
}

pub(crate) struct Recurrence {
    terms: Vec<Term>,
    /// A[0].
    leading: u64,
    /// f[0], as bases and exponents.
    first: Vec<(u64, u64)>,
    full: Size,
    symmetric: bool,
}

/// The work in the best case, three terms and half the table.
pub(crate) fn least_work(size: Size) -> u64 {
    work(size.with_len(size.len.div_ceil(2)), 3)
}

fn work(stored: Size, terms: usize) -> u64 {
    product([
        stored.len,
        stored.width().saturating_add(3),
        terms as u64 + 6,
    ])
    .saturating_add(1000)
}

fn add_product(sum: &mut Sparse, a: &Sparse, b: &Sparse) -> Option<()> {
    for (i, x) in a {
        for (j, y) in b {
            let term = sum.entry(i + j).or_default();
            *term = term.checked_add(x.checked_mul(*y)?)?;
        }
    }
    sum.retain(|_, coefficient| *coefficient != 0);
    (sum.len() <= MOST_TERMS).then_some(())
}

/// The die's polynomial or, if that is much sparser, its difference; and which of the two.
fn sparse_form(die: &Table) -> Option<(Sparse, bool)> {
    let weight = |index: usize| {
        if index < die.len() {
            die.row(index)[0] as i64
        } else {
            0
        }
    };
    let step = |index: usize| weight(index) - index.checked_sub(1).map_or(0, weight);
    let nonzero = |f: &dyn Fn(usize) -> i64| -> Sparse {
        (0..=die.len())
            .map(|i| (i, f(i)))
            .filter(|&(_, c)| c != 0)
            .take(MOST_TERMS + 1)
            .collect()
    };
    i64::try_from(die.total()).ok()?;
    let steps = nonzero(&step);
    let differenced = 2 * steps.len() <= die.len();
    let form = if differenced { steps } else { nonzero(&weight) };
    (form.len() <= MOST_TERMS).then_some((form, differenced))
}

impl Recurrence {
    /// For dice with one-limb weights on the same grid. `None` if the coefficients grow too large.
    pub fn new(pools: &[Copies], full: Size) -> Option<Self> {
        let mut factors: BTreeMap<Sparse, i64> = BTreeMap::new();
        for (die, count) in pools {
            let count = i64::from(u32::try_from(*count).ok()?);
            let (form, differenced) = sparse_form(die)?;
            *factors.entry(form).or_default() += count;
            if differenced {
                *factors.entry([(0, 1), (1, -1)].into()).or_default() -= count;
            }
        }
        let (mut a, mut b) = (Sparse::from([(0, 1)]), Sparse::new());
        for (q, exponent) in &factors {
            let scaled = |(&power, c): (&usize, &i64)| {
                Some((
                    power - 1,
                    c.checked_mul(power as i64)?.checked_mul(*exponent)?,
                ))
            };
            let derivative: Sparse = q.iter().skip(1).map(scaled).collect::<Option<_>>()?;
            let (mut next_a, mut next_b) = (Sparse::new(), Sparse::new());
            add_product(&mut next_a, &a, q)?;
            add_product(&mut next_b, &b, q)?;
            add_product(&mut next_b, &a, &derivative)?;
            (a, b) = (next_a, next_b);
        }

        let mut lags: Vec<usize> = a
            .keys()
            .skip(1)
            .copied()
            .chain(b.keys().map(|d| d + 1))
            .collect();
        lags.sort_unstable();
        lags.dedup();
        let term = |lag: usize| {
            let slope = a.get(&lag).copied().unwrap_or(0);
            let constant = slope
                .checked_mul(lag as i64)?
                .checked_add(b.get(&(lag - 1)).copied().unwrap_or(0))?;
            Some(Term {
                lag,
                constant,
                slope,
            })
        };
        let terms: Vec<Term> = lags.into_iter().map(term).collect::<Option<_>>()?;
        // A column of products, and the divisor, must fit in 127 and 64 bits.
        let reach = |t: &Term| {
            product([t.slope.unsigned_abs(), full.len]).saturating_add(t.constant.unsigned_abs())
        };
        let leading = a[&0] as u64;
        let bound = terms
            .iter()
            .map(reach)
            .fold(product([leading, full.len]), u64::saturating_add);
        let mirrors = |die: &Table| {
            die.is_halved() || (0..die.len() / 2).all(|i| die.row(i) == die.row(die.len() - 1 - i))
        };
        (bound < 1 << 62).then(|| Self {
            terms,
            leading,
            first: pools
                .iter()
                .map(|(die, count)| (die.row(0)[0], *count))
                .collect(),
            full,
            symmetric: pools.iter().all(|(die, _)| mirrors(die)),
        })
    }

    /// The places in the whole result.
    pub fn len(&self) -> usize {
        self.full.len as usize
    }

    /// The size of what [`run`](Self::run) returns.
    pub fn size(&self) -> Size {
        self.full.with_len(if self.symmetric {
            self.full.len.div_ceil(2)
        } else {
            self.full.len
        })
    }

    pub fn work(&self) -> u64 {
        work(self.size(), self.terms.len())
    }

    /// The weights, or their lower half if they are symmetric.
    pub fn run(&self, width: usize, meter: &Meter) -> Result<Weights> {
        const BATCH: usize = 256;
        let len = self.size().len as usize;
        let first: UBig = self
            .first
            .iter()
            .map(|&(w, n)| UBig::from(w).pow(n as usize))
            .product();
        let mut f = Weights::zeros(len, width);
        f.add_at(0, &first);
        // The limbs that any weight so far has used; the early weights are short.
        let mut used = crate::distribution::weights::width_of(&first);
        let mut columns = vec![0i128; width + 1];
        for k in 1..len {
            if k % BATCH == 1 {
                meter.spend(self.work() / len as u64 * BATCH.min(len - k) as u64)?;
            }
            let columns = &mut columns[..=used];
            columns.fill(0);
            for term in self.terms.iter().take_while(|term| term.lag <= k) {
                let factor = term.constant - term.slope * k as i64;
                add_columns(columns, &f.row(k - term.lag)[..used], factor);
            }
            let row = f.row_mut(k);
            divide_exactly(row, columns, self.leading * k as u64);
            used += usize::from(row.get(used).is_some_and(|&limb| limb != 0));
        }
        Ok(f)
    }
}

/// Adds `factor * row` limb by limb, leaving the carries for later.
fn add_columns(columns: &mut [i128], row: &[u64], factor: i64) {
    let products = row
        .iter()
        .map(|&limb| (u128::from(limb) * u128::from(factor.unsigned_abs())) as i128);
    if factor < 0 {
        columns
            .iter_mut()
            .zip(products)
            .for_each(|(column, product)| *column -= product);
    } else {
        columns
            .iter_mut()
            .zip(products)
            .for_each(|(column, product)| *column += product);
    }
}

/// Writes `Σ columns[i]·2^(64i) / divisor`, known to be a whole number, with no division
/// instruction: from the low end, each limb is a product with the divisor's inverse modulo 2^64.
fn divide_exactly(quotient: &mut [u64], columns: &[i128], divisor: u64) {
    let shift = divisor.trailing_zeros();
    let odd = divisor >> shift;
    let inverse = limbs::inverse(odd);
    let mut carry = 0i128;
    let mut unshifted = columns.iter().map(|column| {
        let value = column + carry;
        let limb = (value as u64).wrapping_mul(inverse);
        carry = (value >> 64) - ((u128::from(limb) * u128::from(odd)) >> 64) as i128;
        limb
    });
    let mut low = unshifted.next().unwrap_or(0);
    for limb in quotient.iter_mut().take(columns.len()) {
        let high = unshifted.next().unwrap_or(0);
        *limb = ((u128::from(high) << 64 | u128::from(low)) >> (shift % 64)) as u64;
        low = high;
    }
}
