//! Findings of a team's own rules, and the pages of all rules as the command line shows them.

use super::relations::regions::Regions;
use super::{Context, RULES, Rule};
use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::schema::{Knowledge, TeamRule};
use crate::value::{Type, Value};

/// What is said of a rule, be it built in or a team's.
pub struct RulePage {
    pub code: Code,
    pub summary: String,
    /// Markdown.
    pub text: String,
}

fn code_of(rule: &TeamRule) -> Code {
    let severities = [Severity::Error, Severity::Warning, Severity::Info, Severity::Hint];
    let severity = severities.into_iter().find(|severity| severity.name() == rule.severity);
    Code::new(rule.code, severity.unwrap_or(Severity::Warning))
}

/// The built-in rules, and then those of the knowledge files.
pub fn pages<'k>(knowledge: impl IntoIterator<Item = &'k Knowledge>) -> Vec<RulePage> {
    let built_in = |rule: &&Rule| RulePage { code: rule.code, summary: rule.summary.into(), text: rule.full_page() };
    let mut pages: Vec<RulePage> = RULES.iter().map(built_in).collect();
    let mut own: Vec<&TeamRule> = knowledge.into_iter().flat_map(Knowledge::team_rules).collect();
    own.sort_by_key(|rule| rule.code);
    own.dedup_by_key(|rule| rule.code);
    for rule in own {
        let text = format!("{}\n\nIt is from a knowledge file, and its severity is `{}`.", rule.page, rule.severity);
        pages.push(RulePage { code: code_of(rule), summary: rule.summary.clone(), text: text.trim_start().into() });
    }
    pages
}

impl Diagnostic {
    /// The team decides how grave its rule is, whichever inputs break it.
    pub(super) fn of_team_rule(self, rule: Option<&TeamRule>) -> Diagnostic {
        match rule.map(code_of) {
            Some(code) => Diagnostic { code, severity: code.highest_severity, ..self },
            None => self,
        }
    }
}

impl Context<'_> {
    /// What a team's check can read of an instance besides `self`.
    pub(super) fn surroundings<'a>(
        &self,
        regions: &Regions<'a>,
        resource: &'a ResourceInstance,
    ) -> [(&'static str, Value); 3] {
        let unknown = || Value::opaque(Type::Dynamic);
        let schema = resource.provider.as_ref().and_then(|selected| selected.schema.provider_block());
        let provider = self.provider_settings(resource).zip(schema).map(|(body, schema)| body.to_value(&schema));
        let written = regions.configured(resource).map(|region| region.origin).unwrap_or_default();
        let region = regions.of(resource).map(|region| Value::string(region).at(written));
        [
            ("type", Value::string(resource.name.ty.clone())),
            ("provider", provider.unwrap_or_else(unknown)),
            ("region", region.unwrap_or_else(unknown)),
        ]
    }
}
