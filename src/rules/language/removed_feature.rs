use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, closest};
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Attribute, Ident};

pub static RULE: Rule = Rule {
    code: Code::new("removed-feature", Severity::Error),
    summary: "A provisioner or an experiment that no current release has",
    page: "The provisioners `chef`, `habitat`, `puppet` and `salt-masterless` are gone. Any other that is not built in
needs a plugin, so only a near miss of a built-in name is reported. Experiments work only in alpha releases. A module
whose `required_version` allows only releases that still had the feature is left alone.",
    example: Some(Example {
        wrong: r#"
            terraform {
              experiments = [module_variable_optional_attrs]
            }
        "#,
        right: r#"
            terraform {
              required_version = ">= 1.3"
            }
        "#,
    }),
    checks: &[Check::Body(check)],
};

// These lists are from internal/configs/provisioner.go and internal/experiments/experiment.go of Terraform 1.16.
const BUILT_IN: [&str; 3] = ["file", "local-exec", "remote-exec"];
const REMOVED: [&str; 4] = ["chef", "habitat", "puppet", "salt-masterless"];
const CONCLUDED: [&str; 9] = [
    "config_driven_move",
    "ephemeral_values",
    "module_variable_optional_attrs",
    "preconditions_postconditions",
    "provider_sensitive_attrs",
    "template_string_func",
    "unknown_instances",
    "variable_validation",
    "variable_validation_crossref",
];
/// From this minor version on, only alpha releases take `experiments`.
const EXPERIMENTS_UNTIL: u64 = 3;

fn check(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    match (written.spec.name, written.block.map(|block| &block.labels[..])) {
        ("provisioner", Some([name])) if !context.module().needs_old_terraform() => found.extend(provisioner(name)),
        ("terraform", _) if !context.module().predates(EXPERIMENTS_UNTIL) => {
            found.extend(written.body.attribute("experiments").and_then(|list| experiments(context, list)));
        }
        _ => {}
    }
}

fn provisioner(name: &Ident) -> Option<Diagnostic> {
    let text = name.text.as_str();
    if REMOVED.contains(&text) {
        let diagnostic = Diagnostic::error(name.span, format!("the `{text}` provisioner has been removed"));
        return Some(diagnostic.help("run the tool with `remote-exec`, or from the machine's user data"));
    }
    if BUILT_IN.contains(&text) {
        return None;
    }
    let meant = closest(text, BUILT_IN)?;
    let diagnostic =
        Diagnostic::warning(name.span, format!("there is no `{text}` provisioner, unless a plugin adds it"));
    Some(diagnostic.suggest_quoted(name.span, meant))
}

fn experiments(context: &Context, list: &Attribute) -> Option<Diagnostic> {
    let first = list.value.children().into_iter().next()?;
    let name = context.text(first.span).trim_matches('"').to_owned();
    let diagnostic = if CONCLUDED.contains(&name.as_str()) {
        Diagnostic::error(first.span, format!("the experiment `{name}` has ended"))
    } else {
        Diagnostic::warning(first.span, format!("there is no experiment `{name}`, unless an alpha release has it"))
    };
    let removal = context.remove_item(list.span);
    Some(diagnostic.help("remove `experiments`").fix(FixKind::Unsafe, "Remove `experiments`", removal))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn provisioners_and_experiments() {
        check(
            &RULE,
            r#"
            terraform {
              experiments = [variable_validation]
            #                ^ error: has ended
            }
            resource "terraform_data" "a" {
              provisioner "chef" {}
            #             ^ error: has been removed
              provisioner "local_exec" {}
            #             ^ warning: did you mean `local-exec`
              provisioner "ansible" {}
            }
            #- unknown/main.tf
            terraform {
              experiments = [teleport]
            #                ^ warning: no experiment `teleport`
            }
            #- old/main.tf
            terraform {
              required_version = "~> 1.2.0"
              experiments      = [module_variable_optional_attrs]
            }
            "#,
        );
    }
}
