//! Names with a `*` in them, as the conventions and the knowledge files have them.

use serde::Deserialize;
use smol_str::SmolStr;

/// A name with at most one `*`, which stands for any text.
#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(from = "SmolStr")]
pub struct NamePattern {
    start: SmolStr,
    /// What follows the `*`, if there is one.
    end: Option<SmolStr>,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct NamePatterns(Vec<NamePattern>);

impl From<SmolStr> for NamePattern {
    fn from(text: SmolStr) -> NamePattern {
        match text.split_once('*') {
            Some((start, end)) => NamePattern { start: start.into(), end: Some(end.into()) },
            None => NamePattern { start: text, end: None },
        }
    }
}

impl NamePattern {
    /// The text that `*` stands for, if `name` matches.
    pub(super) fn stem<'n>(&self, name: &'n str) -> Option<&'n str> {
        let rest = name.strip_prefix(self.start.as_str())?;
        match &self.end {
            Some(end) => rest.strip_suffix(end.as_str()),
            None => rest.is_empty().then_some(rest),
        }
    }

    pub(super) fn matches(&self, name: &str) -> bool {
        self.stem(name).is_some()
    }

    /// The name with `stem` in the place of `*`.
    pub fn with_stem(&self, stem: &str) -> String {
        match &self.end {
            Some(end) => format!("{}{stem}{end}", self.start),
            None => self.start.to_string(),
        }
    }
}

impl NamePatterns {
    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name))
    }
}

#[cfg(test)]
mod tests {
    use crate::schema::Knowledge;
    use crate::syntax::FileId;

    #[test]
    fn the_ends_of_a_label_do_not_overlap() {
        let mut knowledge = Knowledge::default();
        knowledge.add(FileId::NONE, r#"resource "acme_*_rule" { note = "a" }"#).unwrap();
        assert!(knowledge.fact("acme_firewall_rule", "note").is_some());
        assert!(knowledge.fact("acme_rule", "note").is_none());
    }
}
