//! Texts with wildcards, and with holes for what is not known.
//!
//! Both sides of a comparison are such patterns here. `schema::limits::Pattern` holds a text with holes against a
//! regular expression instead, which has to be parsed first.

use crate::value::{Piece, Unknown, Value};

/// A hole for any text.
pub const ANY: char = '\u{10FFFC}';
/// A hole for a text without `:` or `/`, such as a region or a bucket's name.
pub const WORD: char = '\u{10FFFD}';

/// Longer patterns are taken to overlap, as the comparison is quadratic.
const MAX_LENGTH: usize = 2048;

pub fn is_hole(character: char) -> bool {
    character == ANY || character == WORD
}

/// A string with a hole for each unknown piece, unless `form_of` tells more of that piece. It is empty for other values.
pub fn with_holes(string: &Value, form_of: impl Fn(&Unknown) -> Option<String>) -> String {
    let mut pattern = String::new();
    for piece in string.pieces() {
        match piece {
            Piece::Text(known) => pattern += known,
            Piece::Unknown(unknown) => pattern += &form_of(unknown).unwrap_or_else(|| ANY.to_string()),
        }
    }
    pattern
}

/// True if some text fits both patterns, without regard to case.
pub fn may_overlap(left: &str, right: &str) -> bool {
    let repeats = |character: char| character == '*' || is_hole(character);
    let mut starts = left.chars().zip(right.chars()).take_while(|&(a, b)| !repeats(a) && !repeats(b));
    if starts.any(|(a, b)| !fit(a, b)) {
        return false;
    }
    if left.len().max(right.len()) > MAX_LENGTH {
        return true;
    }
    let left: Vec<char> = left.chars().collect();
    let right: Vec<char> = right.chars().collect();
    // One text can lead to the position `i` in `left` and to `j` in `right` if `reached[i * width + j]`.
    let width = right.len() + 1;
    let mut reached = vec![false; (left.len() + 1) * width];
    reached[0] = true;
    for at in 0..reached.len() {
        if !reached[at] {
            continue;
        }
        let a = left.get(at / width).copied();
        let b = right.get(at % width).copied();
        if a.is_some_and(repeats) {
            reached[at + width] = true;
        }
        if b.is_some_and(repeats) {
            reached[at + 1] = true;
        }
        if let (Some(a), Some(b)) = (a, b)
            && fit(a, b)
        {
            reached[at + usize::from(!repeats(a)) * width + usize::from(!repeats(b))] = true;
        }
    }
    reached[reached.len() - 1]
}

/// True if both may stand for the same character.
fn fit(a: char, b: char) -> bool {
    let takes = |own: char, other: char| matches!(own, '*' | '?' | ANY) || own == WORD && !matches!(other, ':' | '/');
    a.eq_ignore_ascii_case(&b) || takes(a, b) || takes(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_and_holes_on_both_sides() {
        let object = format!("{WORD}/{ANY}");
        for fitting in ["logs/*", "*", "logs*", "logs?a", &format!("{ANY}")] {
            assert!(may_overlap(fitting, &object), "{fitting}");
        }
        assert!(!may_overlap("logs", &object));
        assert!(!may_overlap(&format!("logs-{WORD}"), &object));
        assert!(!may_overlap("logs/*", &format!("{WORD}")));
        assert!(may_overlap("s3:get*", "s3:*Object"));
    }
}
