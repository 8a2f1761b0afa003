//! Exact values.

use std::ffi::c_char;

use dice_core::Fraction;
use std::mem::MaybeUninit;

use crate::boundary::{chars, fill};

handles! {
    /// An exact fraction of any size.
    dice_fraction = Fraction, dice_fraction_free;
}

exports! {
    /// Reads "3/10", "0.3" or "30%".
    fn dice_fraction_new(text: &str) -> Fraction { text.parse::<Fraction>()? }
    /// The nearest double.
    fn dice_fraction_to_double(fraction: &Fraction) -> f64 { fraction.to_f64() }
    /// The exact value as "n/d", or "n" if it is whole.
    fn dice_fraction_to_string(
        fraction: &Fraction,
        buffer: *mut c_char,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let items = chars(fraction);
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
    /// The value to so many places, halves rounded away from zero.
    fn dice_fraction_to_decimal(
        fraction: &Fraction,
        places: u16,
        buffer: *mut c_char,
        capacity: usize,
        needed: Option<&mut MaybeUninit<usize>>,
    ) {
        let items = chars(format!("{:.*}", places.into(), fraction));
        // SAFETY: the header's convention on buffers.
        unsafe { fill(buffer, capacity, needed, items)? }
    }
}
