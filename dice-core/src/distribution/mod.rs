//! Exact distributions: storage, statistics and the arithmetic kernels.

mod keep;
mod kernel;
mod limbs;
mod ops;
mod outcomes;
mod polynomial;
mod public;
mod saved;
mod size;
mod stats;
mod sum;
mod table;
mod weights;

pub use public::{Bin, Dist};
pub(crate) use {
    keep::{keep_size, keep_work},
    kernel::combine::combinations,
    kernel::convolve::{convolve, work as convolve_work},
    kernel::ranks::{Hand, keep as keep_among},
    limbs::of_big as limbs_of,
    ops::{combine_cost, either},
    outcomes::gcd,
    size::{Size, bits_of_power},
    sum::{any_truncated, repeat_size, sum_cost},
    table::{Copies, Ranks, Table},
    weights::{Weights, width_of},
};
mod comparison;
pub use comparison::Comparison;
pub(crate) use public::floor_quotient;
