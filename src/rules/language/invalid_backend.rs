use super::other_dialect::only_in;
use crate::config::{BackendSchema, Dialect, backend_types, recorded_backends};
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, closest, listed, typo_of};
use crate::eval::{constant, free_references};
use crate::rules::support::edits::add_equals_sign;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Attribute, Block, Body, ExprKind, Ident};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-backend", Severity::Error),
    summary: "A backend, or an argument of one or of `cloud`, that `init` refuses",
    page:
        "A value of the wrong type is an error, and so is a backend that Terraform has removed. Backends gain and lose
arguments, so an unknown name is a warning only if it is a near miss of a known one, and a hint otherwise. Nothing is
reported as missing, because `-backend-config` and the environment can give the rest.",
    example: Some(Example {
        wrong: r#"
            terraform {
              backend "s3" {
                buckte = "acme-state"
              }
            }
        "#,
        right: r#"
            terraform {
              backend "s3" {
                bucket = "acme-state"
              }
            }
        "#,
    }),
    checks: &[Check::Module(check)],
};

/// Each with the minor version of Terraform 1 that lacks it, by `RemovedBackends` in internal/backend/init/init.go.
const REMOVED: [(&str, u64); 6] =
    [("artifactory", 3), ("azure", 0), ("etcd", 3), ("etcdv3", 3), ("manta", 3), ("swift", 3)];

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    // Releases before 1.0 had other backends, with other arguments.
    if context.module().needs_old_terraform() {
        return;
    }
    for block in context.module().blocks_named("terraform").flat_map(|settings| &settings.body.blocks) {
        match BackendSchema::of(block, context.dialect) {
            Some(schema) => in_body(context, &block.body, &schema, found),
            None if block.kind.text == "backend" => found.extend(unknown_backend(context, block)),
            None => {}
        }
    }
}

fn unknown_backend(context: &Context, block: &Block) -> Option<Diagnostic> {
    let [label] = &block.labels[..] else { return None };
    let name = &label.text;
    let known = backend_types(context.dialect);
    let diagnostic = match REMOVED.iter().find(|(removed, _)| name == *removed) {
        Some((_, minor)) if context.module().predates(*minor) => return None,
        Some(_) => Diagnostic::error(label.span, format!("the `{name}` backend has been removed")),
        None if name == "cloud" => {
            return Some(Diagnostic::error(label.span, "`cloud` is no backend").help("write `cloud { … }`"));
        }
        None if closest(name, &known).is_some() => {
            Diagnostic::warning(label.span, format!("there is no `{name}` backend"))
        }
        None => Diagnostic::hint(label.span, format!("{} no `{name}` backend", recorded_releases(context))),
    };
    Some(match closest(name, &known) {
        Some(meant) => diagnostic.suggest_quoted(label.span, meant),
        None => diagnostic.help(format!("use {}", listed(&known, "or"))),
    })
}

/// As "Terraform 1.15.5 has".
fn recorded_releases(context: &Context) -> String {
    let releases = recorded_backends(context.dialect).map(|(dialect, it)| format!("{} {}", dialect.name(), it.version));
    let releases: Vec<String> = releases.collect();
    format!("{} {}", releases.join(" and "), if releases.len() > 1 { "have" } else { "has" })
}

fn in_body(context: &Context, body: &Body, schema: &BackendSchema, found: &mut Vec<Diagnostic>) {
    for attribute in body.attributes.iter().filter(|it| !matches!(it.value.kind, ExprKind::Invalid)) {
        let name = &attribute.name;
        if schema.meanings(&name.text).is_empty() {
            found.push(unknown_name(context, name, schema));
        } else if schema.block(&name.text).is_none() {
            found.extend(not_constant(context, attribute).or_else(|| wrong_type(attribute, schema)));
        } else if !body.json {
            let diagnostic = Diagnostic::error(name.span, format!("`{}` is a block, so it takes no `=`", name.text));
            found.push(diagnostic.fix(FixKind::Unsafe, "Remove the `=`", context.remove_equals_sign(attribute)));
        }
    }
    for block in &body.blocks {
        let name = &block.kind;
        match schema.block(&name.text) {
            Some(inner) => in_body(context, &block.body, &inner, found),
            None if schema.meanings(&name.text).is_empty() => found.push(unknown_name(context, name, schema)),
            None => {
                let diagnostic =
                    Diagnostic::error(name.span, format!("`{}` is an argument, so it needs `=`", name.text));
                found.push(diagnostic.fix(FixKind::Safe, "Add the `=`", add_equals_sign(block)));
            }
        }
    }
}

fn unknown_name(context: &Context, name: &Ident, schema: &BackendSchema) -> Diagnostic {
    let place = if schema.kind == "cloud" { "`cloud`".to_owned() } else { format!("the `{}` backend", schema.kind) };
    match typo_of(&name.text, schema.members().into_keys()) {
        Some(meant) => {
            Diagnostic::warning(name.span, format!("{place} has no `{}`", name.text)).suggest(name.span, meant, meant)
        }
        None => Diagnostic::hint(name.span, format!("{} no `{}` in {place}", recorded_releases(context), name.text))
            .help("unless your release has it, `init` stops here"),
    }
}

/// OpenTofu evaluates variables and locals here, and Terraform nothing.
fn not_constant(context: &Context, attribute: &Attribute) -> Option<Diagnostic> {
    let reference = free_references(&attribute.value).into_iter().next()?.root.span;
    let message = "only OpenTofu lets a backend refer to anything";
    let diagnostic = only_in(context, Dialect::OpenTofu, reference, message.into())?;
    Some(diagnostic.help("with Terraform, leave the argument out and give it to `init` with `-backend-config`"))
}

fn wrong_type(attribute: &Attribute, schema: &BackendSchema) -> Option<Diagnostic> {
    let value = constant(&attribute.value).0;
    let types: Vec<_> = schema.meanings(&attribute.name.text).into_iter().filter_map(|member| member.ty()).collect();
    if types.iter().any(|ty| value.conform(ty).is_ok()) {
        return None;
    }
    // The message leaves the value out, as it may be a credential.
    let message = format!("`{}` takes {}", attribute.name.text, types.first()?.in_words());
    Some(Diagnostic::error(attribute.value.span, message).help(format!("give it a value of the type `{}`", types[0])))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn names_and_types() {
        check(
            &RULE,
            r#"
            terraform {
              backend "s3" {
                dynamodb_tabel = "locks"
            #   ^ warning: did you mean `dynamodb_table`
                encrypt        = "yes"
            #                    ^ error: takes a bool
                frobnicate     = true
            #   ^ hint: have no `frobnicate`
                max_retries    = "3"
                key            = var.key
            #                    ^ hint: only OpenTofu
                assume_role {
            #   ^ error: needs `=`
                  role_arn = "a"
                }
              }
            }
            #- cloud/main.tf
            terraform {
              cloud {
                workspaces = { name = "a" }
            #   ^ error: takes no `=`
              }
            }
            #- tags/main.tf
            terraform {
              cloud {
                workspaces { tags = { team = "a" } }
              }
            }
            #- json/main.tf.json
            {"terraform": {"backend": {"remote": {"workspaces": {"name": "a"}}}}}
            #- tofu/main.tofu
            terraform {
              backend "gcs" { bucket = var.bucket }
            }
            "#,
        );
    }

    #[test]
    fn types_of_backend() {
        check(
            &RULE,
            r#"
            terraform {
              backend "azure" {}
            #         ^ error: has been removed
            }
            #- old/main.tf
            terraform {
              required_version = "~> 1.2.0"
              backend "swift" {}
            }
            #- partial/main.tf
            terraform {
              backend "s3" {}
            }
            #- typo/main.tf
            terraform {
              backend "consol" {}
            #         ^ warning: no `consol` backend
            }
            "#,
        );
    }

    #[test]
    fn no_fix_of_an_equals_sign_breaks_the_syntax() {
        check(
            &RULE,
            r#"
            terraform {
              backend "remote" {
                workspaces = { "name" = "a" }
            #   ^ error: takes no `=`
                hostname "a" {}
            #   ^ error: needs `=`
              }
            }
            "#,
        );
    }
}
