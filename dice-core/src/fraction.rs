//! Exact fractions, the form in which every chance and mean leaves the library.

use std::borrow::Cow;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::str::FromStr;

use dashu_int::ops::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::quote;
use crate::{Error, Result};

/// An exact fraction of any size, always in lowest terms.
///
/// It displays as `n/d`, or as a decimal when given a precision: the fraction itself is rounded,
/// halves away from zero. It parses from `3/10`, `0.3`, `0,3`, `30%` and `3e-1`.
///
/// ```
/// use dice_core::Fraction;
///
/// let mean = Fraction::new(187, 40);
/// assert_eq!(format!("{mean} = {mean:.2}"), "187/40 = 4.68");
/// assert_eq!("30 %".parse::<Fraction>()? + Fraction::new(7, 10), Fraction::ONE);
/// assert_eq!(mean.to_f64(), 4.675);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(RBig);

impl Fraction {
    /// Zero.
    pub const ZERO: Self = Self(RBig::ZERO);
    /// One.
    pub const ONE: Self = Self(RBig::ONE);

    /// `numerator / denominator`.
    ///
    /// # Panics
    /// If `denominator` is 0, as integer division does.
    pub fn new(numerator: i64, denominator: u64) -> Self {
        Self::ratio(numerator, denominator)
    }

    /// The nearest float, however many digits the fraction has.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The numerator and denominator as little-endian bytes, for any big-integer library.
    /// The numerator is in two's complement; the denominator is unsigned.
    ///
    /// ```
    /// assert_eq!(dice_core::Fraction::new(-2, 6).to_le_bytes(), (vec![0xff], vec![3]));
    /// ```
    pub fn to_le_bytes(&self) -> (Vec<u8>, Vec<u8>) {
        (
            self.numerator().to_le_bytes().into(),
            self.denominator().to_le_bytes().into(),
        )
    }

    /// The inverse of [`to_le_bytes`](Self::to_le_bytes); `None` if the denominator is 0.
    pub fn from_le_bytes(numerator: &[u8], denominator: &[u8]) -> Option<Self> {
        let denominator = UBig::from_le_bytes(denominator);
        (!denominator.is_zero()).then(|| Self::ratio(IBig::from_le_bytes(numerator), denominator))
    }

    pub(crate) fn ratio(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Self {
        Self(RBig::from_parts(numerator.into(), denominator.into()))
    }

    pub(crate) fn numerator(&self) -> &IBig {
        self.0.numerator()
    }

    pub(crate) fn denominator(&self) -> &UBig {
        self.0.denominator()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub(crate) fn is_chance(&self) -> bool {
        (Self::ZERO..=Self::ONE).contains(self)
    }

    /// `+=`, which stays out of the public API.
    pub(crate) fn increase(&mut self, more: &Self) {
        self.0 += &more.0;
    }

    /// One minus this chance.
    pub(crate) fn complement(&self) -> Self {
        Self::ONE - self
    }

    pub(crate) fn pow(&self, exponent: u64) -> Self {
        let square = |x: Self| Self(x.0.sqr());
        match exponent {
            0 => Self::ONE,
            1 => self.clone(),
            _ if exponent.is_multiple_of(2) => square(self.pow(exponent / 2)),
            _ => square(self.pow(exponent / 2)) * self,
        }
    }

    /// The magnitude times `scale`, which the denominator must divide.
    pub(crate) fn times(&self, scale: &UBig) -> UBig {
        scale / self.denominator() * self.numerator().unsigned_abs()
    }

    /// The square root as a float, right even where the fraction itself is beyond a float's range.
    pub(crate) fn sqrt(&self) -> f64 {
        let shift = self.denominator().bit_len() + 64;
        let scaled = (self.numerator().unsigned_abs() << (2 * shift)) / self.denominator();
        Self::ratio(scaled.sqrt(), UBig::ONE << shift).to_f64()
    }

    /// The nearest integer, or the nearest that fits.
    pub(crate) fn round(&self) -> i64 {
        let beyond = if *self < Self::ZERO {
            i64::MIN
        } else {
            i64::MAX
        };
        self.0.round().try_into().unwrap_or(beyond)
    }

    /// The least integer that is no less, or the nearest that fits.
    pub(crate) fn ceil(&self) -> i64 {
        Self(self.0.ceil().into()).round()
    }

    /// The chance as a percentage with `places` decimals.
    pub(crate) fn percent(&self, places: usize) -> String {
        format!("{:.places$}%", self * Self::from(100))
    }

    fn decimal(&self, places: usize) -> String {
        let scaled = self.numerator().unsigned_abs() * UBig::from(10u8).pow(places);
        let rounded = (scaled * 2u8 + self.denominator()) / (self.denominator() * 2u8);
        let mut digits = format!("{:0>1$}", rounded.to_string(), places + 1);
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        if *self < Self::ZERO && !rounded.is_zero() {
            digits.insert(0, '-');
        }
        digits
    }
}

/// The work of putting a fraction of so many limbs in lowest terms.
pub(crate) fn reducing_work(limbs: u64) -> u64 {
    limbs.saturating_mul(limbs.saturating_mul(3).saturating_add(350))
}

/// A ratio of at most 1, to some fifteen digits, without putting it in lowest terms.
pub(crate) fn rough_ratio(numerator: &UBig, denominator: &UBig) -> f64 {
    let leading = |number: &UBig| {
        let shift = number.bit_len().saturating_sub(64);
        (
            (number >> shift).to_f64().value(),
            shift.min(i32::MAX as usize) as i32,
        )
    };
    let ((top, up), (bottom, down)) = (leading(numerator), leading(denominator));
    libm::ldexp(top / bottom, up - down)
}

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: &UBig, b: &UBig) -> UBig {
    if a == b || b.is_one() {
        a.clone()
    } else {
        a / a.gcd(b) * b
    }
}

/// A number as people type it, with a plain minus, a decimal point and no spaces around it.
pub(crate) fn plain_number(text: &str) -> Result<Cow<'_, str>> {
    let text = text.trim();
    if let Some((whole, decimals)) = text.split_once(',')
        && decimals.len() == 3
        && !whole.trim_start_matches(['+', '-', '−', '0']).is_empty()
        && decimals.bytes().all(|b| b.is_ascii_digit())
    {
        let hint = format!(
            "write {} or {}",
            quote(&text.replace(',', "")),
            quote(&text.replace(',', "."))
        );
        let message = format!(
            "the comma in {} could mark thousands or decimals",
            quote(text)
        );
        return Err(Error::argument(message).with_hint(hint));
    }
    Ok(match text.is_ascii() && !text.contains(',') {
        true => text.into(),
        false => text.replace(['−', '–'], "-").replace(',', ".").into(),
    })
}

fn parse_decimal(text: &str) -> Option<Fraction> {
    let text = text.trim();
    let (digits, exponent) = match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok()?),
        None => (text, 0),
    };
    let unsigned = digits
        .strip_prefix(['+', '-'])
        .unwrap_or(digits)
        .trim_start();
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all = format!("{whole}{decimals}");
    if !all.bytes().all(|b| b.is_ascii_digit()) || exponent.unsigned_abs() > 400 {
        return None;
    }
    let ten = |power: usize| UBig::from(10u8).pow(power);
    let value = Fraction::ratio(
        all.parse::<UBig>().ok()? * ten(exponent.max(0) as usize),
        ten(decimals.len() + exponent.min(0).unsigned_abs() as usize),
    );
    Some(if digits.starts_with('-') {
        -value
    } else {
        value
    })
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = plain_number(text)?;
        let (number, divisor) = match plain.strip_suffix('%') {
            Some(number) => (number, "100"),
            None => plain.split_once('/').unwrap_or((&plain, "1")),
        };
        match (parse_decimal(number), parse_decimal(divisor)) {
            (Some(number), Some(divisor)) if !divisor.is_zero() => Ok(number / divisor),
            _ => Err(Error::argument(format!("{} is not a number", quote(text)))
                .with_hint("write it as 0.3, 30% or 3/10")),
        }
    }
}

impl TryFrom<f64> for Fraction {
    type Error = Error;

    /// Reads a float as the decimal that it prints as, so that `0.3` is exactly 3/10.
    fn try_from(value: f64) -> Result<Self> {
        format!("{value:e}").parse()
    }
}

impl From<i64> for Fraction {
    fn from(value: i64) -> Self {
        Self(value.into())
    }
}

/// ```
/// use dice_core::{Fraction, dist};
/// use num_rational::BigRational;
///
/// let mean = BigRational::from(dist("4d6kh3")?.mean());
/// assert_eq!(mean.floor().to_string(), "12");
/// assert_eq!(Fraction::from(mean), Fraction::new(15869, 1296));
/// # Ok::<(), dice_core::Error>(())
/// ```
#[cfg(feature = "num-rational")]
impl From<Fraction> for num_rational::BigRational {
    fn from(fraction: Fraction) -> Self {
        Self::from(&fraction)
    }
}

#[cfg(feature = "num-rational")]
impl From<&Fraction> for num_rational::BigRational {
    fn from(fraction: &Fraction) -> Self {
        use num_bigint::{BigInt, Sign};

        let (numerator, denominator) = fraction.to_le_bytes();
        // It is in lowest terms already.
        Self::new_raw(
            BigInt::from_signed_bytes_le(&numerator),
            BigInt::from_bytes_le(Sign::Plus, &denominator),
        )
    }
}

#[cfg(feature = "num-rational")]
impl From<num_rational::BigRational> for Fraction {
    fn from(ratio: num_rational::BigRational) -> Self {
        Self::from(&ratio)
    }
}

/// # Panics
/// If the denominator is 0, which only `new_raw` allows.
#[cfg(feature = "num-rational")]
impl From<&num_rational::BigRational> for Fraction {
    fn from(ratio: &num_rational::BigRational) -> Self {
        let [numerator, denominator] = [ratio.numer(), ratio.denom()]
            .map(|part| IBig::from_le_bytes(&part.to_signed_bytes_le()));
        Self(RBig::from_parts_signed(numerator, denominator))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = f
            .precision()
            .map_or_else(|| self.0.to_string(), |places| self.decimal(places));
        f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'))
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! operator {
    ($($trait:ident $method:ident),*) => {$(
        operator!(@one $trait $method, Fraction, Fraction);
        operator!(@one $trait $method, Fraction, &Fraction);
        operator!(@one $trait $method, &Fraction, Fraction);
        operator!(@one $trait $method, &Fraction, &Fraction);
    )*};
    (@one $trait:ident $method:ident, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Fraction;

            fn $method(self, other: $right) -> Fraction {
                Fraction($trait::$method(&self.0, &other.0))
            }
        }
    };
}

operator!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Fraction {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Fraction {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term)
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let crate::data::Text(text) = Deserialize::deserialize(deserializer)?;
        text.parse().map_err(|error: Error| {
            de::Error::custom(format!(
                "{}; {}",
                error.message(),
                error.hint().unwrap_or_default()
            ))
        })
    }
}

crate::data::schema!("Fraction" for Fraction, |_| { "type": ["string", "number"], "format": "fraction", "examples": [0.3, "30%", "3/10"] });
