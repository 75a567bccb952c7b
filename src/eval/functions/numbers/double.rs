//! Logarithms and powers of doubles that round as Terraform's do on x86-64. The platform's own
//! differ from those in the last digit.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// A fraction in [0.5, 1) and the power of two that scales it to `x`.
fn split(x: f64) -> (f64, i32) {
    let exponent = ((x.to_bits() >> 52) & 0x7ff) as i32 - 1022;
    (f64::from_bits(x.to_bits() & !(0x7ff << 52) | (1022 << 52)), exponent)
}

fn scale(x: f64, exponent: i32) -> f64 {
    x * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

pub(super) fn ln(x: f64) -> f64 {
    const ODD_TERMS: [f64; 4] = [0.14798198605116586, 0.1818357216161805, 0.2857142874366239, 0.6666666666666735];
    const EVEN_TERMS: [f64; 3] = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];
    const LN_2: (f64, f64) = (0.6931471803691238, 1.9082149292705877e-10);
    if !x.is_normal() || x < 0.0 {
        return x.ln();
    }
    let (fraction, exponent) = match split(x) {
        (fraction, exponent) if fraction < FRAC_1_SQRT_2 => (fraction * 2.0 - 1.0, f64::from(exponent - 1)),
        (fraction, exponent) => (fraction - 1.0, f64::from(exponent)),
    };
    let ratio = fraction / (2.0 + fraction);
    let square = ratio * ratio;
    let fourth = square * square;
    let series = |terms: &[f64]| terms.iter().fold(0.0, |sum, term| term + fourth * sum);
    let remainder = square * series(&ODD_TERMS) + fourth * series(&EVEN_TERMS);
    let half_square = 0.5 * fraction * fraction;
    exponent * LN_2.0 - ((half_square - (ratio * (half_square + remainder) + exponent * LN_2.1)) - fraction)
}

fn exp(x: f64) -> f64 {
    const LN_2: (f64, f64) = (0.693147180559663, 2.8235290563031577e-13);
    let exponent = (x * LOG2_E).round_ties_even();
    let reduced = (-exponent).mul_add(LN_2.1, (-exponent).mul_add(LN_2.0, x)) / 16.0;
    let factorials = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let less_one = reduced * factorials.iter().fold(0.0, |sum: f64, factorial| sum.mul_add(reduced, 1.0 / factorial));
    let less_one = (0..3).fold(less_one, |less_one, _| less_one * (less_one + 2.0));
    scale(less_one.mul_add(less_one + 2.0, 1.0), exponent as i32)
}

pub(super) fn pow(base: f64, power: f64) -> f64 {
    let exact = base.powf(power);
    if !base.is_normal() || !exact.is_normal() || power.abs() >= 2f64.powi(62) {
        return exact;
    }
    if power.abs() == 0.5 {
        return if power < 0.0 { 1.0 / base.sqrt() } else { base.sqrt() };
    }
    let mut whole = power.abs() as u64;
    let mut fraction = power.abs().fract();
    if fraction > 0.5 {
        (whole, fraction) = (whole + 1, fraction - 1.0);
    }
    let mut result = if fraction == 0.0 { 1.0 } else { exp(fraction * ln(base)) };
    let mut exponent = 0;
    let (mut square, mut square_exponent) = split(base);
    while whole > 0 {
        if whole & 1 == 1 {
            (result, exponent) = (result * square, exponent + square_exponent);
        }
        let (next, carry) = split(square * square);
        (square, square_exponent, whole) = (next, 2 * square_exponent + carry, whole >> 1);
    }
    if power < 0.0 { scale(1.0 / result, -exponent) } else { scale(result, exponent) }
}
