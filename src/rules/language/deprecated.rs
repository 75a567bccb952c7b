use crate::address::{Mention, Name, as_expression};
use crate::config::Site;
use crate::config::language::Kind;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, Tag};
use crate::rules::support::bodies::WrittenBody;
use crate::rules::support::templates::only_interpolation;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{SelectedSchema, Versions};
use crate::syntax::{Expr, ExprKind, Span};

pub static RULE: Rule = Rule {
    code: Code::new("deprecated", Severity::Hint),
    summary: "An argument, a type or a form that is on its way out",
    page: r#"What a provider's schema or a module marks as deprecated, what the provider's next major version removes,
references in quotes, and `"${x}"` where `x` will do. The fixes for old syntax are safe."#,
    example: Some(Example {
        wrong: r#"
            variable "name" {}
            output "name" {
              value = "${var.name}"
            }
        "#,
        right: r#"
            variable "name" {}
            output "name" {
              value = var.name
            }
        "#,
    }),
    checks: &[Check::Body(marked), Check::Mention(attribute), Check::Mention(output), Check::Site(old_syntax)],
};

fn hint(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::hint(span, message).tagged(Tag::Deprecated)
}

fn old_syntax(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    let value = &site.attribute.value;
    match site.kind {
        _ if context.module().needs_old_terraform() || site.blocks.last().is_some_and(|block| block.body.json) => {}
        Kind::Expression => found.extend(lone_interpolation(context, value)),
        Kind::References | Kind::AttributePaths => {
            found.extend(value.children().into_iter().filter_map(quoted_reference))
        }
        Kind::Provider | Kind::Keyword(_) => found.extend(quoted_reference(value)),
        _ => {}
    }
}

fn marked(_: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    let deprecated = |span: Span, name: &str| hint(span, format!("`{name}` is deprecated"));
    for name in written.own_arguments().map(|attribute| &attribute.name) {
        let variable = written.child_module.and_then(|child_module| child_module.variables.get(&name.text));
        if let Some(reason) = variable.and_then(|variable| variable.block.body.attribute("deprecated")) {
            found.push(deprecated(name.span, &name.text).related(reason.span, "the module says why"));
        } else if let Some((schema, selected)) = written.schema
            && let Some(attribute) = schema.attribute(&name.text)
        {
            found.extend(on_its_way_out(name.span, &name.text, attribute.deprecated, &attribute.versions, selected));
        }
    }
    if let Some((schema, selected)) = written.schema {
        found.extend(on_its_way_out(written.header, written.name, schema.deprecated, &schema.versions, selected));
    }
    if let Some(version) = written.body.attribute("version")
        && written.spec.name == "provider"
    {
        found.push(deprecated(version.name.span, "version").help("move it to `required_providers`"));
    }
}

fn on_its_way_out(
    span: Span,
    name: &str,
    is_deprecated: bool,
    versions: &Versions,
    selected: &SelectedSchema,
) -> Option<Diagnostic> {
    let provider = selected.schema.name();
    let message = match (is_deprecated, selected.next_major_removes(versions)) {
        (true, Some(release)) => format!("`{name}` is deprecated, and removed in {provider} {release}"),
        (false, Some(release)) => format!("`{name}` is removed in {provider} {release}"),
        (true, None) => format!("`{name}` is deprecated"),
        (false, None) => return None,
    };
    Some(hint(span, message))
}

/// An attribute that is read from a resource.
fn attribute(context: &Context, _: &Site, mention: &Mention, found: &mut Vec<Diagnostic>) {
    let Name::Resource(name) = &mention.name else { return };
    let Some(resource) = context.module().resources.get(name) else { return };
    let step = mention.rest.get(usize::from(resource.repetition.has_keys()));
    let Some(read) = step.and_then(|step| step.attribute_name()) else { return };
    if let Some((schema, selected)) = context.schema_of(resource)
        && let Some(versions) = schema.block.versions_of(&read.text)
    {
        found.extend(on_its_way_out(read.span, &read.text, false, versions, &selected));
    }
}

fn output(context: &Context, _: &Site, mention: &Mention, found: &mut Vec<Diagnostic>) {
    let Name::Module(call) = &mention.name else { return };
    let has_keys = context.module().calls.get(call).is_some_and(|call| call.repetition.has_keys());
    let Some(name) = mention.rest.get(usize::from(has_keys)).and_then(|step| step.attribute_name()) else { return };
    let Some(child_module) = context.child_module(call) else { return };
    if let Some(reason) =
        child_module.outputs.get(&name.text).and_then(|output| output.block.body.attribute("deprecated"))
    {
        found.push(
            hint(name.span, format!("`{}` is deprecated", name.text)).related(reason.span, "the module says why"),
        );
    }
}

fn lone_interpolation(context: &Context, value: &Expr) -> Option<Diagnostic> {
    let inner = only_interpolation(value)?;
    Some(context.needless_template(Severity::Hint, value, context.text(inner.span)).tagged(Tag::Deprecated))
}

fn quoted_reference(item: &Expr) -> Option<Diagnostic> {
    let ExprKind::String(text) = &item.kind else {
        return None;
    };
    let diagnostic = hint(item.span, "this is written without quotes").fix(
        FixKind::Safe,
        "Remove the quotes",
        [Edit::replace(item.span, text.as_str())],
    );
    matches!(as_expression(item).kind, ExprKind::Reference(_)).then_some(diagnostic)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn old_syntax() {
        check_fix(
            &RULE,
            r#"
            resource "terraform_data" "a" {
              input      = "${path.module}"
            #              ^ hint: on its own
              depends_on = ["terraform_data.b"]
            #               ^ hint: without quotes
            }
            "#,
            r#"
            resource "terraform_data" "a" {
              input      = path.module
              depends_on = ["terraform_data.b"]
            }
            "#,
        );
    }

    #[test]
    fn what_a_schema_marks() {
        check(
            &RULE,
            r#"
            resource "random_string" "a" {
              number = true
            # ^ hint: is deprecated
            }
            "#,
        );
    }

    #[test]
    fn an_output_that_a_module_marks() {
        check(
            &RULE,
            r#"
            module "a" { source = "./a" }
            output "a" { value = module.a.old }
            #                             ^ hint: is deprecated
            #- a/main.tf
            output "old" {
              value      = 1
              deprecated = "Use new."
            }
            "#,
        );
    }
}
