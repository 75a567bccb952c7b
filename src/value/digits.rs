//! Decimal digits, for printing numbers.

/// The magnitude `0.digits * 10^point`, without trailing zeros. Zero has no digits.
#[derive(Clone, Debug, PartialEq)]
pub struct Digits {
    /// These are ASCII characters, not numbers.
    pub digits: Vec<u8>,
    pub point: i64,
}

impl Digits {
    pub(super) fn trimmed(mut self) -> Digits {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        if self.digits.is_empty() {
            self.point = 0;
        }
        self
    }

    /// Keeps `count` digits, rounding half to even. A negative count, which `%f` gives for a tiny number, leaves zero.
    pub fn rounded(self, count: i64) -> Digits {
        let Ok(count) = usize::try_from(count) else {
            return Digits { digits: Vec::new(), point: 0 };
        };
        let Some(&next) = self.digits.get(count) else {
            return self;
        };
        // There are no trailing zeros, so only a final 5 is exactly half.
        let is_tie = next == b'5' && count + 1 == self.digits.len();
        let ends_odd = count > 0 && (self.digits[count - 1] - b'0') % 2 == 1;
        let up = if is_tie { ends_odd } else { next >= b'5' };
        self.cut(count, up)
    }

    pub(super) fn cut(mut self, count: usize, up: bool) -> Digits {
        self.digits.truncate(count);
        if up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            }
        }
        self.trimmed()
    }

    pub(super) fn at(&self, index: i64) -> char {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).map_or('0', |&digit| digit.into())
    }

    /// Writes the number without an exponent, with at least `decimals` digits after the point.
    pub fn plain(&self, decimals: usize) -> String {
        let end = (self.digits.len() as i64).max(self.point + decimals as i64);
        let mut text: String = if self.point > 0 { (0..self.point).map(|i| self.at(i)).collect() } else { "0".into() };
        if end > self.point {
            text.push('.');
            text.extend((self.point..end).map(|i| self.at(i)));
        }
        text
    }

    /// As `1.5e+07`, with at least `decimals` digits after the point.
    pub fn scientific(&self, decimals: usize) -> String {
        let exponent = if self.digits.is_empty() { 0 } else { self.point - 1 };
        let significand = Digits { digits: self.digits.clone(), point: 1 }.plain(decimals);
        format!("{significand}e{exponent:+03}")
    }
}
