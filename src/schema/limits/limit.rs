//! What one argument or block must be, and how a text falls short of that.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Form, Identifier, Pattern, Text};
use crate::schema::Range;

/// What is said of a string holds for each element of a collection too. In the sets of characters,
/// `a`, `A` and `0` stand for all small letters, capitals and digits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limit {
    /// Nothing else applies to the empty string, which providers mostly take for unset.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub refuses_empty: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub refused: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub refused_first: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub refused_last: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub refused_twice: String,
    /// The text has one of these forms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forms: Vec<Form>,
    /// The text matches all of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub patterns: Vec<Pattern>,
    /// What the patterns ask for, in words that follow "must".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub must: Option<String>,
    /// The text is one of these identifiers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub takes: Vec<Identifier>,
    /// The service accepts other identifiers of the object than those in `takes`, but gives back one of those.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_read_back: bool,
    /// The values that the API lists. Such lists grow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<SmolStr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// What the keys of a map must be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<Box<Limit>>,
    /// The members of the same body that must be set with this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<SmolStr>,
    /// Of each of these groups of its members, one must be set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_of: Vec<Vec<SmolStr>>,
    /// The kind of identifier that this attribute is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is: Option<Identifier>,
    /// The members of a block or an object, or single keys of a map.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub members: BTreeMap<SmolStr, Limit>,
}

/// It is shown as the end of a sentence that starts with the argument's name.
#[derive(Debug)]
pub enum Breach<'l> {
    Empty,
    TooShort { least: usize },
    TooLong { most: usize, length: usize, is_exact: bool },
    Holds(char),
    StartsWith(char),
    EndsWith(char),
    Doubles(char),
    Form(&'l [Form]),
    Pattern(&'l Pattern),
    Described(&'l str),
    Identifier(&'l [Identifier]),
}

impl Limit {
    /// The limit of the member at `path`, which names no list positions.
    pub fn at(&self, path: &[SmolStr]) -> Option<&Limit> {
        path.iter().try_fold(self, |limit, name| limit.members.get(name))
    }

    pub fn at_mut(&mut self, path: &[SmolStr]) -> &mut Limit {
        path.iter().fold(self, |limit, name| limit.members.entry(name.clone()).or_default())
    }

    /// The first way in which the text breaks the limit, whatever its gaps hold.
    pub fn breach(&self, text: &Text) -> Option<Breach<'_>> {
        if text.tokens.is_empty() {
            return self.refuses_empty.then_some(Breach::Empty);
        }
        self.wrong_form(text).or_else(|| self.wrong_length(text)).or_else(|| self.wrong_characters(text))
    }

    /// False if the argument surely does not take this kind of identifier.
    pub fn may_take(&self, given: &Identifier) -> bool {
        let mut of_its_object = self.takes.iter().filter(|taken| taken.of == given.of).peekable();
        if of_its_object.peek().is_some() {
            return of_its_object.any(|taken| taken.kind == given.kind);
        }
        self.breach(&given.text()).is_none()
    }

    /// True if the argument asks for this kind of identifier, and does not merely fail to rule it out.
    pub fn asks_for(&self, given: &Identifier) -> bool {
        // Validators have names of their own for Azure's objects, which only the ends of their IDs tell apart.
        let last_type = |identifier: &Identifier| identifier.shape.rsplit('/').nth(1).map(str::to_ascii_lowercase);
        let is_meant = |taken: &Identifier| {
            taken.of == given.of || taken.shape.starts_with('/') && last_type(taken) == last_type(given)
        };
        let is_of_its_form =
            self.takes.is_empty() && self.forms.contains(&Form::Arn) && given.shape.starts_with("arn:");
        self.may_take(given) && (is_of_its_form || self.takes.iter().any(is_meant))
    }

    /// True if it tells some kinds of identifier from others.
    pub fn is_about_text(&self) -> bool {
        !(self.takes.is_empty() && self.forms.is_empty() && self.patterns.is_empty() && self.refused.is_empty())
    }

    fn wrong_form(&self, text: &Text) -> Option<Breach<'_>> {
        if !self.forms.is_empty() && !self.forms.iter().any(|form| form.may_fit(text)) {
            return Some(Breach::Form(&self.forms));
        }
        if !self.takes.is_empty() && !self.takes.iter().any(|identifier| identifier.may_be(text)) {
            return Some(Breach::Identifier(&self.takes));
        }
        None
    }

    /// Some validators count bytes and others characters, so each bound goes by the more lenient count.
    fn wrong_length(&self, text: &Text) -> Option<Breach<'_>> {
        let length = text.least_length();
        if let Some(most) = self.max_length.filter(|&most| length > most) {
            return Some(Breach::TooLong { most, length, is_exact: text.whole().is_some() });
        }
        let least = self.min_length?;
        (text.whole()?.len() < least).then_some(Breach::TooShort { least })
    }

    fn wrong_characters(&self, text: &Text) -> Option<Breach<'_>> {
        let is_in = |set: &str, character: char| !set.is_empty() && set.contains(class_of(character));
        let ends = [text.tokens.first(), text.tokens.last()];
        let [first, last] = ends.map(|token| token.and_then(|token| token.character()));
        let mut doubled =
            text.tokens.windows(2).filter(|pair| pair[0] == pair[1]).filter_map(|pair| pair[0].character());
        if let Some(character) = text.characters().find(|&character| is_in(&self.refused, character)) {
            return Some(Breach::Holds(character));
        }
        if let Some(first) = first.filter(|&first| is_in(&self.refused_first, first)) {
            return Some(Breach::StartsWith(first));
        }
        if let Some(last) = last.filter(|&last| is_in(&self.refused_last, last)) {
            return Some(Breach::EndsWith(last));
        }
        if let Some(character) = doubled.find(|&character| self.refused_twice.contains(character)) {
            return Some(Breach::Doubles(character));
        }
        let missed = self.patterns.iter().find(|pattern| !pattern.may_match(text))?;
        let described = self.must.as_deref().map_or(Breach::Pattern(missed), Breach::Described);
        Some(missed.stray_character(text).map_or(described, Breach::Holds))
    }
}

fn class_of(character: char) -> char {
    match character {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0'..='9' => '0',
        other => other,
    }
}

fn in_words(character: char) -> String {
    match character {
        'a'..='z' => format!("a small letter such as `{character}`"),
        'A'..='Z' => format!("a capital letter such as `{character}`"),
        '0'..='9' => format!("a digit such as `{character}`"),
        ' ' => "a space".to_owned(),
        '\n' => "a line break".to_owned(),
        _ if character.is_ascii_graphic() && character != '`' => format!("`{character}`"),
        _ => format!("{character:?}"),
    }
}

impl Breach<'_> {
    /// True if the words would tell something of the value's content.
    pub fn quotes_the_value(&self) -> bool {
        use Breach::{Doubles, Empty, EndsWith, Holds, StartsWith, TooLong};
        matches!(self, Empty | TooLong { .. } | Holds(_) | StartsWith(_) | EndsWith(_) | Doubles(_))
    }
}

impl fmt::Display for Breach<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Breach::Empty => f.write_str("cannot be empty"),
            Breach::TooShort { least } => write!(f, "must have at least {least} characters"),
            Breach::TooLong { most, length, is_exact } => {
                let at_least = if is_exact { "" } else { "at least " };
                write!(f, "has {at_least}{length} characters, and {most} are allowed")
            }
            Breach::Holds(character) => write!(f, "cannot contain {}", in_words(character)),
            Breach::StartsWith(character) => write!(f, "cannot start with {}", in_words(character)),
            Breach::EndsWith(character) => write!(f, "cannot end with {}", in_words(character)),
            Breach::Doubles(character) => write!(f, "cannot contain `{character}{character}`"),
            Breach::Form(forms) => {
                write!(f, "must be {}", forms.iter().map(|form| form.in_words()).collect::<Vec<_>>().join(" or "))
            }
            Breach::Pattern(pattern) => write!(f, "must match `{}`", pattern.source),
            Breach::Described(words) => write!(f, "must {words}"),
            Breach::Identifier(takes) => write!(f, "takes {}", Identifier::any_of(takes)),
        }
    }
}
