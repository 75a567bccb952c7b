//! Kinds of identifier: this type's ARN, ID, name or self link.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::text::HOLES;
use super::{Pattern, Text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identifier {
    /// What it identifies: a resource type, or what a validator calls the object.
    pub of: SmolStr,
    /// `ARN`, `ID`, `name` and the like. Attributes that always have one value have one kind.
    pub kind: SmolStr,
    /// What it looks like, with holes: `vpc-{id}`.
    pub shape: SmolStr,
    /// The provider's first major version in which the attribute is of this kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<u64>,
    #[serde(skip)]
    pattern: OnceLock<Pattern>,
}

impl Identifier {
    pub fn new(of: &str, kind: &str, shape: &str) -> Identifier {
        Identifier { of: of.into(), kind: kind.into(), shape: shape.into(), ..Identifier::default() }
    }

    pub fn text(&self) -> Text {
        Text::of_shape(&self.shape)
    }

    /// False if `text` cannot be such an identifier. Case is ignored, as Azure does.
    pub fn may_be(&self, text: &Text) -> bool {
        let pattern = self.pattern.get_or_init(|| {
            let fill = |pattern: String, (hole, without): &(&str, &str)| {
                let class = if without.is_empty() { "(?s:.)*".to_owned() } else { format!("[^{without}]*") };
                pattern.replace(&regex::escape(hole), &class)
            };
            Pattern::new(format!("(?i)^{}$", HOLES.iter().fold(regex::escape(&self.shape), fill)))
        });
        pattern.may_match(text)
    }

    /// "the ID of an aws_vpc or the ARN of an aws_subnet", cut short if there are many.
    pub fn any_of(identifiers: &[Identifier]) -> String {
        const SHOWN: usize = 3;
        let mut words: Vec<String> = identifiers.iter().map(Identifier::to_string).collect();
        words.dedup();
        if words.len() > SHOWN {
            words.truncate(SHOWN);
            words.push("the like".to_owned());
        }
        words.join(" or ")
    }

    /// Of the attributes of one kind, that named after it is the clearest, and `id` the least clear.
    pub fn rank_of(&self, attribute: &str) -> (bool, bool) {
        (!attribute.eq_ignore_ascii_case(&self.kind), attribute == "id")
    }

    pub fn article(&self) -> &'static str {
        if self.of.starts_with(|first| "aeioAEIO".contains(first)) { "an" } else { "a" }
    }

    /// The shape for people to read, if it says anything.
    pub fn example(&self) -> Option<String> {
        let example = HOLES.iter().fold(self.shape.to_string(), |shape, (hole, _)| shape.replace(hole, "…"));
        example.contains(char::is_alphabetic).then(|| example.replace("…/…", "…"))
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} of {} {}", self.kind, self.article(), self.of)
    }
}
