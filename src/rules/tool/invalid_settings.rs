use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule, WorkspaceEvent};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-settings", Severity::Error),
    summary: "A mistake in `tfsight.hcl`",
    page: "The setting with the mistake is skipped, and the others still apply. The attributes in a
[`data` block](data-sources.md#giving-values) are held against the schema once a root uses that data source.",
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
    checks: &[Check::Event(check), Check::Run(check_given_data)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    if let WorkspaceEvent::SettingsMistake(mistake) = event {
        let severity = if mistake.is_outside { Severity::Hint } else { Severity::Error };
        found.push(Diagnostic::new(severity, mistake.span, &mistake.message));
    }
}

/// Only a run knows the schema that a data source has.
fn check_given_data(context: &Context, found: &mut Vec<Diagnostic>) {
    let misfits = context.run.observations.misfits.iter();
    found.extend(misfits.map(|misfit| Diagnostic::warning(misfit.span, &misfit.message)));
}
