use super::{Check, Context, Diagnostic, Rule, Severity};
use crate::analysis::{Fault, Unresolved};
use crate::config::ModuleCall;
use crate::syntax::ExprKind;

pub static RULE: Rule = Rule {
    code: "module-source",
    summary: "A call that leads to no module",
    page: "A local path with no folder behind it is an error, and so is a module that calls itself. A registry
or git module is read once `terraform init` has installed it; until then its outputs are unknown,
and the call has a hint.",
    checks: &[Check::Alone(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for incident in &context.run.incidents {
        let diagnostic = Diagnostic::error(incident.span, incident.fault.to_string());
        match &incident.fault {
            Fault::Unresolved { why: Unresolved::CallsItself, .. } => found.push(diagnostic),
            _ if incident.module_instance > 0 => {}
            Fault::Unresolved { why: Unresolved::NoSuchFolder, .. } => found.push(diagnostic),
            Fault::Unresolved { source, .. } if lacks_dot(context, source) => {
                let local = format!("./{source}");
                found.push(Diagnostic::error(incident.span, "a local path must start with `./` or `../`").meaning(
                    incident.span,
                    &local,
                    &crate::syntax::quote(&local),
                ));
            }
            Fault::Unresolved { source, .. } if !source.contains(['/', ':', '\\']) => {
                found.push(Diagnostic::error(
                    incident.span,
                    "a source is a path that starts with `./` or `../`, or the address of a remote module",
                ));
            }
            Fault::Unresolved { .. } => found.push(diagnostic.at_most(Severity::Hint).help("run `terraform init`")),
            _ => {}
        }
    }
    for call in context.module().calls.values() {
        let unreadable = call.block.body.attribute("source").filter(|source| {
            call.source.is_none()
                && matches!(source.value.kind, ExprKind::Null | ExprKind::Tuple(_) | ExprKind::Object(_))
        });
        found.extend(unreadable.map(|source| Diagnostic::error(source.value.span, "a source must be a string")));
        let Some((source, version)) =
            call.source.as_ref().zip(call.block.body.attribute("version")).filter(|_| call.version.is_some())
        else {
            continue;
        };
        if ModuleCall::is_local_source(source)
            || source.contains("::")
            || source.contains("://")
            || source.starts_with("git@")
        {
            found.push(Diagnostic::error(version.span, "only a module from a registry has a `version`"));
        }
    }
}

/// Whether a source that no registry could have names a folder of this module.
fn lacks_dot(context: &Context, source: &str) -> bool {
    let is_plain = source.split('/').count() < 3 && !source.contains([':', '.']) && !source.is_empty();
    is_plain && context.sources.environment().module(context.module(), &format!("./{source}"), "").is_ok()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn missing_remote_and_endless() {
        check(
            &RULE,
            r#"
            module "a" { source = "./gone" }
            #                     ^ error: there is no module at `./gone`
            module "b" { source = "acme/network/aws" }
            #                     ^ hint: not installed
            module "d" { source = true }
            #                     ^ error: a source is a path
            module "c" { source = "./" }
            #                     ^ error: calls itself
            "#,
        );
    }
}
