use linkme::distributed_slice;

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Example, REGISTRY, Rule, WorkspaceEvent};

#[distributed_slice(REGISTRY)]
pub static RULE: Rule = Rule {
    code: Code::new("invalid-settings", Severity::Error),
    summary: "A mistake in `tfsight.hcl`",
    page: "The setting with the mistake is skipped, and the others still apply.",
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            excludes = ["vendor"]
        "#,
        right: r#"
            #- tfsight.hcl
            exclude = ["vendor"]
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    if let WorkspaceEvent::SettingsMistake(mistake) = event {
        let severity = if mistake.is_outside { Severity::Hint } else { Severity::Error };
        found.push(Diagnostic::new(severity, mistake.span, &mistake.message));
    }
}
