//! Reads the sentences with which the two SDKs' stock validators refuse a value.

use std::sync::LazyLock;

use regex::Regex;
use smol_str::SmolStr;

use crate::schema::Range;

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// The listed values, and whether their bounds are certain, which they are not without quotes.
pub fn allowed_values(message: &str) -> Option<(Vec<SmolStr>, bool)> {
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:to be one of |must be one of: |Valid Values: |Valid values are: )\[(.*)\](?:, got|\s*$)")
    });
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*""#));
    let list = LIST.captures(message)?.get(1)?.as_str();
    if !list.starts_with('"') {
        return Some((list.split(' ').map(SmolStr::from).collect(), false));
    }
    let values = QUOTED.find_iter(list).map(|quoted| {
        let text: String = serde_json::from_str(quoted.as_str()).ok()?;
        // Some versions of the framework quote twice.
        let is_quoted = text.len() > 1 && text.starts_with('"') && text.ends_with('"');
        Some(if is_quoted { text[1..text.len() - 1].into() } else { text.into() })
    });
    Some((values.collect::<Option<_>>()?, true))
}

pub fn range(message: &str) -> Option<Range> {
    static BOUNDS: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"(-?\d+(?:\.\d+)?)";
        let both = format!(r"(?:in the range \(|between ){number} (?:-|and) {number}");
        pattern(&format!(r"(?:to be|value must be) (?:{both}|at least \(?{number}|at most \(?{number})\)?, got"))
    });
    let found = BOUNDS.captures(message)?;
    let bound = |groups: [usize; 2]| groups.iter().find_map(|&n| found.get(n)?.as_str().parse().ok());
    Some(Range { min: bound([1, 3]), max: bound([2, 4]) })
}

/// The dotted paths of members that cannot all be set, when that is the diagnostic.
pub fn conflict(message: &str) -> Option<Vec<String>> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#""([^"]+)"(?:: conflicts with (\S+)| cannot be specified when "([^"]+)" is specified)"#)
    });
    static GROUP: LazyLock<Regex> = LazyLock::new(|| pattern("only one of `([^`]+)` can be specified"));
    if let Some(group) = GROUP.captures(message) {
        return Some(group[1].split(',').map(str::to_owned).collect());
    }
    let pair = PAIR.captures(message)?;
    Some(pair.iter().skip(1).flatten().map(|path| path.as_str().to_owned()).collect())
}

/// The diagnostic is about which members are set, and not about a value.
pub fn is_structural(message: &str) -> bool {
    ["must be specified", "Missing required", "Insufficient ", "Invalid Attribute Combination"]
        .iter()
        .any(|words| message.contains(words))
}

/// The path with which a message names a member, which goes on where the protocol's stops at a set.
pub fn named_path(message: &str) -> Option<String> {
    static SET_ELEMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[Value\(.*?\)\]|\[\d+\]"));
    let message = SET_ELEMENT.replace_all(message, ".0");
    static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[a-z][a-z0-9_]*(?:\.\d+\.[a-z][a-z0-9_]*)+"));
    Some(KEY.find(&message)?.as_str().to_owned())
}

/// The names in `rule.0.action` or `rule[0].action`.
pub fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|part| part.starts_with(|c: char| c.is_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_lists() {
        let (values, certain) = allowed_values(r#"expected a to be one of ["A b" ""], got x"#).unwrap();
        assert_eq!((values, certain), (vec!["A b".into(), "".into()], true));
        let (values, certain) = allowed_values("Given Value: x\nValid Values: [on off]").unwrap();
        assert_eq!((values, certain), (vec!["on".into(), "off".into()], false));
    }

    #[test]
    fn reads_ranges_but_not_lengths_of_lists() {
        let between = range("expected a to be in the range (-1 - 10), got 99");
        assert_eq!(between, Some(Range { min: Some(-1.0), max: Some(10.0) }));
        let at_least = range("Attribute a value must be at least 1, got: 0");
        assert_eq!(at_least, Some(Range { min: Some(1.0), max: None }));
        assert_eq!(range("Attribute a list must contain at least 1 elements, got: 0"), None);
    }

    #[test]
    fn reads_conflicts() {
        assert_eq!(conflict("\"name\": conflicts with name_prefix").unwrap(), ["name", "name_prefix"]);
        assert_eq!(conflict("\"a\": only one of `a,b` can be specified, but").unwrap(), ["a", "b"]);
    }
}
