//! Terraform's numbers: binary floats that each carry a precision, 512 bits for those written
//! in a configuration. Every operation is exact and then rounded once, half to even.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::ops::{BitTest, DivRem};
use dashu_int::{IBig, Sign, UBig};

use super::digits::Digits;

const LITERAL_BITS: u32 = 512;
const INTEGER_BITS: u32 = 64;
const DOUBLE_BITS: u32 = 53;
/// Keeps the digits of a number few enough to print.
const MAX_DECIMAL_EXPONENT: u64 = 10_000;
const MAX_BINARY_EXPONENT: u64 = 34_000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NumberError {
    #[error("it is not a number")]
    Malformed,
    #[error("the result is not a number")]
    Undefined,
    #[error("its exponent is past the limit of {MAX_DECIMAL_EXPONENT}")]
    PastLimit,
}

#[derive(Clone, Debug)]
pub struct Number(Repr);

#[derive(Clone, Debug, PartialEq)]
enum Repr {
    /// An integer that a double holds exactly, and its precision.
    Small(i64, u32),
    NegativeZero,
    Infinite {
        negative: bool,
    },
    Big(Arc<Exact>, u32),
}

/// `mantissa * 2^exponent`.
#[derive(Clone, Debug, PartialEq)]
struct Exact {
    mantissa: IBig,
    exponent: i64,
}

type Outcome = Result<Number, NumberError>;

impl Exact {
    fn integer(mantissa: IBig) -> Exact {
        Exact { mantissa, exponent: 0 }
    }

    fn sum(&self, other: &Exact) -> Exact {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |term: &Exact| &term.mantissa << (term.exponent - exponent) as usize;
        Exact { mantissa: aligned(self) + aligned(other), exponent }
    }

    fn product(&self, other: &Exact) -> Exact {
        Exact { mantissa: &self.mantissa * &other.mantissa, exponent: self.exponent + other.exponent }
    }

    /// Enough bits to round to `bits`, the last of them telling whether anything was left over.
    fn quotient(&self, divisor: &Exact, bits: u32) -> Exact {
        let shift = bits as usize + 2 + divisor.magnitude().bit_len();
        let (whole, rest) = (self.magnitude() << shift).div_rem(divisor.magnitude());
        let magnitude = (whole << 1) + UBig::from(!rest.is_zero());
        let mantissa = IBig::from_parts(self.mantissa.sign() * divisor.mantissa.sign(), magnitude);
        Exact { mantissa, exponent: self.exponent - divisor.exponent - shift as i64 - 1 }
    }

    fn magnitude(&self) -> UBig {
        self.mantissa.clone().into_parts().1
    }

    fn truncated(&self) -> IBig {
        match usize::try_from(self.exponent) {
            Ok(shift) => &self.mantissa << shift,
            Err(_) => IBig::from_parts(self.mantissa.sign(), self.magnitude() >> self.exponent.unsigned_abs() as usize),
        }
    }

    fn rounded(self, bits: u32) -> Number {
        let (sign, mut magnitude) = self.mantissa.into_parts();
        let Some(zeros) = magnitude.trailing_zeros() else {
            return Number(Repr::Small(0, bits));
        };
        let excess = magnitude.bit_len().saturating_sub(bits as usize);
        if excess > 0 {
            let rounds_up = magnitude.bit(excess - 1) && (zeros < excess - 1 || magnitude.bit(excess));
            magnitude = (magnitude >> excess) + UBig::from(rounds_up);
        }
        let zeros = magnitude.trailing_zeros().unwrap_or(0);
        let exponent = self.exponent + (excess + zeros) as i64;
        let width = (magnitude.bit_len() - zeros) as i64 + exponent;
        let exact = Exact { mantissa: IBig::from_parts(sign, magnitude >> zeros), exponent };
        if exponent >= 0
            && width <= i64::from(DOUBLE_BITS)
            && let Ok(small) = i64::try_from(exact.truncated())
        {
            return Number(Repr::Small(small, bits));
        }
        Number(Repr::Big(Arc::new(exact), bits))
    }

    fn checked(self, bits: u32) -> Outcome {
        if self.exponent.unsigned_abs() > MAX_BINARY_EXPONENT && !self.mantissa.is_zero() {
            return Err(NumberError::PastLimit);
        }
        Ok(self.rounded(bits))
    }

    fn digits(&self) -> Digits {
        let fraction_digits = (-self.exponent).max(0) as usize;
        let scaled = (self.magnitude() << self.exponent.max(0) as usize) * UBig::from(5u8).pow(fraction_digits);
        let digits = scaled.to_string().into_bytes();
        Digits { point: digits.len() as i64 - fraction_digits as i64, digits }.trimmed()
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Number {
        Number::small(value, INTEGER_BITS).unwrap_or_else(|| Number::from_integer(value.into()))
    }
}

impl Number {
    /// Unlike `==`, this also compares the precisions, on which later results depend.
    pub(super) fn is_identical(&self, other: &Number) -> bool {
        self.0 == other.0
    }

    fn small(value: i64, bits: u32) -> Option<Number> {
        (value.unsigned_abs() < 1 << DOUBLE_BITS).then_some(Number(Repr::Small(value, bits)))
    }

    fn zero(negative: bool, bits: u32) -> Number {
        Number(if negative { Repr::NegativeZero } else { Repr::Small(0, bits) })
    }

    /// Reads a decimal number, as in a literal or a conversion from a string.
    pub fn parse(text: &str) -> Outcome {
        let negative = text.starts_with('-');
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if matches!(unsigned, "Inf" | "inf") {
            return Ok(Number(Repr::Infinite { negative }));
        }
        if !negative && let Some(small) = text.parse().ok().and_then(|value| Number::small(value, LITERAL_BITS)) {
            return Ok(small);
        }
        let (significand, exponent) = unsigned.split_once(['e', 'E', 'p', 'P']).unwrap_or((unsigned, "0"));
        let exponent: i64 = exponent.parse().map_err(|_| NumberError::Malformed)?;
        let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NumberError::Malformed);
        }
        if exponent.unsigned_abs().max(digits.len() as u64) > MAX_DECIMAL_EXPONENT {
            return Err(NumberError::PastLimit);
        }
        let magnitude: UBig = digits.parse().map_err(|_| NumberError::Malformed)?;
        if magnitude.is_zero() {
            return Ok(Number::zero(negative, LITERAL_BITS));
        }
        let (twos, tens) = if unsigned.contains(['p', 'P']) { (exponent, 0) } else { (0, exponent) };
        let tens = tens - fraction.len() as i64;
        let exact = Exact { mantissa: IBig::from_parts(Sign::from(negative), magnitude), exponent: twos };
        let scale = Exact::integer(IBig::from(10).pow(tens.unsigned_abs() as usize));
        let scaled = if tens < 0 { exact.quotient(&scale, LITERAL_BITS) } else { exact.product(&scale) };
        Ok(scaled.rounded(LITERAL_BITS))
    }

    /// The number gets the precision that the integer needs, and 64 bits at least.
    pub fn from_integer(value: IBig) -> Number {
        let exact = Exact::integer(value);
        let bits = INTEGER_BITS.max(exact.magnitude().bit_len() as u32);
        exact.rounded(bits)
    }

    /// The number gets a double's precision.
    pub fn from_f64(value: f64) -> Outcome {
        let negative = value.is_sign_negative();
        if value.is_nan() {
            return Err(NumberError::Undefined);
        } else if value.is_infinite() {
            return Ok(Number(Repr::Infinite { negative }));
        } else if value == 0.0 {
            return Ok(Number::zero(negative, DOUBLE_BITS));
        }
        let fraction = value.to_bits() & ((1 << 52) - 1);
        let biased = (value.abs().to_bits() >> 52) as i64;
        let magnitude = UBig::from(if biased == 0 { fraction } else { fraction | 1 << 52 });
        let mantissa = IBig::from_parts(Sign::from(negative), magnitude);
        Ok(Exact { mantissa, exponent: biased.max(1) - 1075 }.rounded(DOUBLE_BITS))
    }

    pub fn precision(&self) -> u32 {
        match self.0 {
            Repr::Small(_, bits) | Repr::Big(_, bits) => bits,
            Repr::NegativeZero | Repr::Infinite { .. } => LITERAL_BITS,
        }
    }

    pub fn with_precision(&self, bits: u32) -> Number {
        if self.is_infinite() || self.is_zero() && self.is_negative() {
            self.clone()
        } else {
            self.exact().rounded(bits)
        }
    }

    /// Zero for an infinity.
    fn exact(&self) -> Exact {
        match &self.0 {
            Repr::Small(value, _) => Exact::integer((*value).into()),
            Repr::Big(exact, _) => Exact::clone(exact),
            Repr::NegativeZero | Repr::Infinite { .. } => Exact::integer(IBig::ZERO),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0, _) | Repr::NegativeZero)
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self.0, Repr::Infinite { .. })
    }

    /// True of negative zero too.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(value, _) => *value < 0,
            Repr::NegativeZero => true,
            Repr::Infinite { negative } => *negative,
            Repr::Big(exact, _) => exact.mantissa.sign() == Sign::Negative,
        }
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Big(exact, _) => exact.exponent >= 0,
            _ => !self.is_infinite(),
        }
    }

    /// Rounds towards zero; absent for an infinity.
    pub fn truncated(&self) -> Option<IBig> {
        (!self.is_infinite()).then(|| self.exact().truncated())
    }

    /// Gives `None` unless the number is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(value, _) => Some(value),
            _ if self.is_integer() => self.truncated()?.try_into().ok(),
            _ => None,
        }
    }

    pub fn to_f64(&self) -> f64 {
        let magnitude = if self.is_infinite() { Ok(f64::INFINITY) } else { self.exact_digits().scientific(0).parse() };
        let magnitude = magnitude.unwrap_or(f64::INFINITY);
        if self.is_negative() { -magnitude } else { magnitude }
    }

    pub fn negated(&self) -> Number {
        Number(match &self.0 {
            Repr::Small(0, _) => Repr::NegativeZero,
            Repr::Small(value, bits) => Repr::Small(-value, *bits),
            Repr::NegativeZero => Repr::Small(0, LITERAL_BITS),
            Repr::Infinite { negative } => Repr::Infinite { negative: !negative },
            Repr::Big(exact, bits) => {
                Repr::Big(Arc::new(Exact { mantissa: -&exact.mantissa, exponent: exact.exponent }), *bits)
            }
        })
    }

    pub fn plus(&self, other: &Number) -> Outcome {
        let bits = self.precision().max(other.precision());
        match (&self.0, &other.0) {
            (Repr::Small(a, _), Repr::Small(b, _)) if let Some(sum) = Number::small(a + b, bits) => Ok(sum),
            (Repr::Infinite { negative: a }, Repr::Infinite { negative: b }) if a != b => Err(NumberError::Undefined),
            (Repr::Infinite { .. }, _) | (_, Repr::NegativeZero) => Ok(self.clone()),
            (_, Repr::Infinite { .. }) => Ok(other.clone()),
            _ => self.exact().sum(&other.exact()).checked(bits),
        }
    }

    pub fn minus(&self, other: &Number) -> Outcome {
        self.plus(&other.negated())
    }

    /// A product takes more precision than its factors where it needs it.
    pub fn times(&self, other: &Number) -> Outcome {
        let bits = self.precision().max(other.precision());
        let negative = self.is_negative() != other.is_negative();
        match (self.is_zero() || other.is_zero(), self.is_infinite() || other.is_infinite()) {
            (true, true) => Err(NumberError::Undefined),
            (true, false) => Ok(Number::zero(negative, bits)),
            (false, true) => Ok(Number(Repr::Infinite { negative })),
            (false, false) => {
                let product = self.exact().product(&other.exact()).checked(LITERAL_BITS)?.exact();
                let magnitude = product.magnitude();
                let needed = magnitude.bit_len() - magnitude.trailing_zeros().unwrap_or(0);
                Ok(product.rounded(bits.max(needed as u32)))
            }
        }
    }

    pub fn divided_by(&self, other: &Number) -> Outcome {
        let bits = self.precision().max(other.precision());
        let negative = self.is_negative() != other.is_negative();
        match (self.is_zero() || other.is_infinite(), self.is_infinite() || other.is_zero()) {
            (true, true) => Err(NumberError::Undefined),
            (true, false) => Ok(Number::zero(negative, bits)),
            (false, true) => Ok(Number(Repr::Infinite { negative })),
            (false, false) => self.exact().quotient(&other.exact(), bits).checked(bits),
        }
    }

    pub fn modulo(&self, other: &Number) -> Outcome {
        if self.is_infinite() || other.is_infinite() {
            return self.times(other);
        } else if other.is_zero() {
            return Ok(self.clone());
        }
        let bits = self.precision();
        let whole = Exact::integer(self.divided_by(other)?.exact().truncated()).rounded(bits);
        let multiple = other.exact().product(&whole.exact()).rounded(bits);
        self.exact().sum(&multiple.negated().exact()).checked(bits)
    }

    pub fn compare(&self, other: &Number) -> Ordering {
        let side = |number: &Number| match number.0 {
            Repr::Infinite { negative } => {
                if negative {
                    -1
                } else {
                    1
                }
            }
            _ => 0,
        };
        match (&self.0, &other.0) {
            (Repr::Small(a, _), Repr::Small(b, _)) => a.cmp(b),
            _ if self.is_infinite() || other.is_infinite() => side(self).cmp(&side(other)),
            _ => self.exact().sum(&other.negated().exact()).mantissa.cmp(&IBig::ZERO),
        }
    }

    /// Every digit of a finite number.
    pub fn exact_digits(&self) -> Digits {
        self.exact().digits()
    }

    /// The fewest digits that read back as this number at its precision.
    pub fn shortest_digits(&self) -> Digits {
        let Repr::Big(exact, bits) = &self.0 else {
            return self.exact_digits();
        };
        // Scaled so that the last bit is half a unit in the last place.
        let shift = (*bits as usize + 1).saturating_sub(exact.magnitude().bit_len());
        let scaled = exact.magnitude() << shift;
        let bound = |offset: i8| {
            Exact { mantissa: IBig::from(scaled.clone()) + offset, exponent: exact.exponent - shift as i64 }.digits()
        };
        let lower = bound(-1);
        let digits = exact.digits();
        let upper = bound(1);
        let inclusive = !scaled.bit(1);
        for index in 0..digits.digits.len() {
            let [low, digit, high] = [&lower, &digits, &upper].map(|of| of.at(index as i64) as u8);
            let down = low != digit || inclusive && index + 1 == lower.digits.len();
            let up = digit != high && (inclusive || digit + 1 < high || index + 1 < upper.digits.len());
            match (down, up) {
                (true, true) => return digits.rounded(index as i64 + 1),
                (false, false) => {}
                _ => return digits.cut(index + 1, up),
            }
        }
        digits
    }
}

/// Fractions are equal when they print the same, whatever their precisions.
impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        if self.is_integer() || other.is_integer() {
            self.compare(other).is_eq()
        } else {
            self.to_string() == other.to_string()
        }
    }
}

/// As `tostring` gives it.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Small(value, _) => write!(f, "{value}"),
            Repr::Infinite { negative } => f.write_str(if negative { "-Inf" } else { "+Inf" }),
            _ => write!(f, "{}{}", if self.is_negative() { "-" } else { "" }, self.shortest_digits().plain(0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn decimal_fractions_add_up() {
        assert_eq!(number("0.1").plus(&number("0.2")).unwrap().to_string(), "0.3");
    }

    #[test]
    fn a_double_prints_with_a_doubles_digits() {
        assert_eq!(Number::from_f64(2f64.powi(70)).unwrap().to_string(), "1180591620717411300000");
    }

    #[test]
    fn a_huge_exponent_is_refused() {
        assert_eq!(Number::parse("1e99999999").unwrap_err(), NumberError::PastLimit);
    }
}
