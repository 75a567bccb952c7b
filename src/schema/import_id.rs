//! The forms that a resource type's import ID takes, such as `{role}/{policy_arn}`.

use regex::Regex;

use super::{CONVENTIONS, Constraint, Knowledge};
use crate::value::Value;

/// What is known of the import IDs of one resource type.
pub struct ImportIds<'k> {
    knowledge: &'k Knowledge,
    ty: &'k str,
    /// The first that fits is the one to write.
    pub forms: Vec<IdForm>,
    /// What follows any form if the resource sets its parts.
    suffix: Option<IdForm>,
    /// The provider's versions that refuse other IDs; absent if all do.
    pub versions: Option<Constraint>,
}

#[derive(Clone)]
pub struct IdForm {
    pieces: Vec<IdPiece>,
}

#[derive(Clone)]
enum IdPiece {
    Text(String),
    /// Named after the argument that has its value, where there is one.
    Part {
        name: String,
        pattern: Option<String>,
    },
}

impl Knowledge {
    pub fn import_ids<'k>(&'k self, ty: &'k str) -> ImportIds<'k> {
        let patterns = self.fact(ty, "import_parts");
        let parse = |form: &Value| Some(IdForm::parse(form.as_str()?, patterns.as_ref()));
        ImportIds {
            knowledge: self,
            ty,
            forms: self.fact(ty, "import_ids").iter().flat_map(Value::children).filter_map(parse).collect(),
            suffix: self.fact(ty, "import_suffix").as_ref().and_then(parse),
            versions: self.fact(ty, "import_versions").and_then(|text| Constraint::parse(text.as_str()?).ok()),
        }
    }
}

impl ImportIds<'_> {
    /// Matches the IDs of any form. It errs on the side of accepting: letters may be of either case.
    pub fn pattern(&self) -> Option<Regex> {
        if self.forms.is_empty() {
            return None;
        }
        let forms: Vec<String> = self.forms.iter().map(IdForm::pattern).collect();
        let suffix = self.suffix.as_ref().map(IdForm::pattern).unwrap_or_default();
        Regex::new(&format!("(?is)^(?:{})(?:{suffix})?$", forms.join("|"))).ok()
    }

    /// The value of a part, given the resource's arguments; absent if the resource does not set it.
    pub fn part(&self, name: &str, arguments: &Value) -> Option<Value> {
        let mut tables =
            self.knowledge.about(self.ty).filter_map(|resource| resource.get("import_values", &[("self", arguments)]));
        let derived = tables.find_map(|table| table.get(name).cloned());
        derived.or_else(|| arguments.get(name).cloned()).filter(|value| !value.is_null() && value.as_str() != Some(""))
    }

    /// The forms with a place for all that the resource sets. A shorter one would name another object.
    pub fn fitting(&self, arguments: &Value) -> Vec<IdForm> {
        let is_set = |name: &str| self.part(name, arguments).is_some();
        let parts_set = |form: &IdForm| form.names().filter(|name| is_set(name)).count();
        let most = self.forms.iter().map(parts_set).max();
        let mut fitting: Vec<IdForm> =
            self.forms.iter().filter(|form| Some(parts_set(form)) == most).cloned().collect();
        if let Some(suffix) = &self.suffix
            && suffix.names().all(is_set)
        {
            fitting.iter_mut().for_each(|form| form.pieces.extend_from_slice(&suffix.pieces));
        }
        fitting
    }
}

impl IdForm {
    fn parse(form: &str, patterns: Option<&Value>) -> IdForm {
        let piece = |(index, text): (usize, &str)| match index % 2 {
            0 => IdPiece::Text(text.into()),
            _ => {
                let name = text.trim_end_matches('*');
                let given = patterns.and_then(|patterns| patterns.get(name)?.as_str());
                let implied = CONVENTIONS.import_part(name).or(text.ends_with('*').then_some(".+"));
                IdPiece::Part { name: name.into(), pattern: given.or(implied).map(str::to_owned) }
            }
        };
        IdForm { pieces: form.split(['{', '}']).enumerate().map(piece).collect() }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            IdPiece::Text(_) => None,
            IdPiece::Part { name, .. } => Some(name.as_str()),
        })
    }

    fn pattern(&self) -> String {
        let piece = |piece: &IdPiece| match piece {
            IdPiece::Text(text) => regex::escape(text),
            IdPiece::Part { pattern, .. } => format!("(?:{})", pattern.as_deref().unwrap_or("[^/]+")),
        };
        self.pieces.iter().map(piece).collect()
    }

    /// Gives `None` if `part` has nothing for one of the parts.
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
