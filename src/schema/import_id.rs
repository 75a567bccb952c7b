//! The forms that a resource type's import ID takes, such as `{role}/{policy_arn}`.

use regex::Regex;

use super::Knowledge;
use crate::value::Value;

pub struct IdForm {
    pub pieces: Vec<IdPiece>,
}

pub enum IdPiece {
    Text(String),
    /// Named after the argument that has its value, where there is one.
    Part {
        name: String,
        pattern: Option<String>,
    },
}

impl Knowledge {
    /// The first is the one to write.
    pub fn import_forms(&self, ty: &str) -> Vec<IdForm> {
        let patterns = self.fact(ty, "import_parts");
        let forms = self.fact(ty, "import_ids");
        forms
            .iter()
            .flat_map(Value::children)
            .filter_map(Value::as_str)
            .map(|form| IdForm::parse(form, patterns.as_ref()))
            .collect()
    }
}

impl IdForm {
    fn parse(form: &str, patterns: Option<&Value>) -> IdForm {
        let piece = |(index, text): (usize, &str)| match index % 2 {
            0 => IdPiece::Text(text.into()),
            _ => {
                let name = text.trim_end_matches('*');
                let given = patterns.and_then(|patterns| patterns.get(name)?.as_str());
                let implied = if name.ends_with("arn") { Some("arn:.+") } else { text.ends_with('*').then_some(".+") };
                IdPiece::Part { name: name.into(), pattern: given.or(implied).map(str::to_owned) }
            }
        };
        IdForm { pieces: form.split(['{', '}']).enumerate().map(piece).collect() }
    }

    /// Errs on the side of accepting: letters may be of either case.
    pub fn accepts(&self, id: &str) -> bool {
        let piece = |piece: &IdPiece| match piece {
            IdPiece::Text(text) => regex::escape(text),
            IdPiece::Part { pattern, .. } => format!("(?:{})", pattern.as_deref().unwrap_or("[^/]+")),
        };
        Regex::new(&format!("(?is)^{}$", self.pieces.iter().map(piece).collect::<String>()))
            .map_or(true, |regex| regex.is_match(id))
    }

    /// Absent if `part` has nothing for one of the parts.
    pub fn fill(&self, text: impl Fn(&str) -> String, part: impl Fn(&str) -> Option<String>) -> Option<String> {
        let piece = |piece: &IdPiece| match piece {
            IdPiece::Text(literal) => Some(text(literal)),
            IdPiece::Part { name, .. } => part(name),
        };
        self.pieces.iter().map(piece).collect()
    }

    pub fn shape(&self) -> String {
        self.fill(str::to_owned, |name| Some(name.to_uppercase())).unwrap_or_default()
    }
}
