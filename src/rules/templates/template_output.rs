use crate::analysis::{ModuleInstanceId, Rendering};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::eval::{Constants, Evaluator};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::CONVENTIONS;
use crate::syntax::{ExprKind, Span};
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: Code::new("template-output", Severity::Warning),
    summary: "A JSON or YAML template that does not render to JSON or YAML",
    page: "A template counts as JSON or YAML by its file's name, such as `policy.json.tftpl`; a string, by
feeding an argument whose name ends in `policy`. `jsonencode` and `yamlencode` cannot go wrong in
this way.

Where JSON is interpolated between quotes, the fix removes the quotes.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            output "config" {
              value = templatefile("${path.module}/config.json.tftpl", { name = "api" })
            }
            #- config.json.tftpl
            { "name": ${name} }
        "#,
        right: r#"
            #- config.json.tftpl
            { "name": ${jsonencode(name)} }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let certain =
        |module_instance: ModuleInstanceId| context.run[module_instance].existence == crate::model::Existence::Certain;
    let renderings = context
        .run
        .observations
        .renderings
        .iter()
        .filter(|rendering| certain(rendering.module_instance) && !rendering.guarded);
    found.extend(renderings.filter_map(|rendering| of_file(context, rendering)));
    for resource in context.run.certain_resources() {
        for argument in
            resource.body.arguments.iter().filter(|argument| CONVENTIONS.json_documents.contains(argument.name()))
        {
            let is_written = || {
                context
                    .expr_at(argument.value.origin)
                    .is_some_and(|expr| matches!(expr.kind, ExprKind::String(_) | ExprKind::Template(_)))
            };
            if let Some(mistake) = json_error(&argument.value)
                && is_written()
            {
                let diagnostic = Diagnostic::warning(
                    argument.attribute.name.span,
                    format!("`{}` is not valid JSON: {mistake}", argument.name()),
                );
                found.push(unquoting(
                    context,
                    context.grade_by_inputs(diagnostic.help("build it with `jsonencode`"), resource.module_instance),
                    argument.value.origin,
                ));
            }
        }
    }
}

/// Text that is still a template, for whatever reads it next, is left alone.
fn final_text(value: &Value) -> Option<&str> {
    value
        .as_str()
        .map(|text| text.trim_start_matches('\u{feff}'))
        .filter(|text| !text.contains("{{") && !text.contains("{%"))
}

fn json_error(value: &Value) -> Option<String> {
    let text = final_text(value).filter(|text| text.trim_start().starts_with(['{', '[']))?;
    // Several values in a row are a fragment of something larger.
    let first = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>().next()?;
    first.err().map(|error| error.to_string())
}

fn yaml_fault(value: &Value) -> Option<String> {
    let error = saphyr_parser::Parser::new_from_str(final_text(value)?).find_map(Result::err)?;
    // Terraform's own reader, like most, is laxer about these than the standard.
    let is_disputed = ["indentation", "anchor", "comment", "tab"].iter().any(|word| error.info().contains(word));
    (!is_disputed).then(|| format!("{} at line {}", error.info(), error.marker().line()))
}

/// An ID or an address that is known only after apply changes no syntax, so `0` can stand for it.
fn result(rendering: &Rendering) -> Value {
    fn settled(value: &Value) -> Value {
        match value
            .as_unknown()
            .filter(|unknown| unknown.is_after_apply() && unknown.is_source() && unknown.ty.is_primitive())
        {
            Some(unknown) => Value::string("0").convert(&unknown.ty).unwrap_or_else(|_| value.clone()),
            None if value.is_wholly_known() => value.clone(),
            None => value.map_children(settled),
        }
    }
    if rendering.result.is_known() || !rendering.template.errors.is_empty() {
        return rendering.result.clone();
    }
    Evaluator::new(&Constants).render_apart(&rendering.template, &settled(&rendering.variables), rendering.call)
}

fn of_file(context: &Context, rendering: &Rendering) -> Option<Diagnostic> {
    let template = rendering.template.expr.span;
    let name = context.file_name(template);
    let is = |extensions: &[&str]| name.split('.').skip(1).any(|extension| extensions.contains(&extension));
    let (format, mistake) = match (is(&["json"]), is(&["yaml", "yml"])) {
        (true, _) => ("JSON", json_error(&result(rendering))?),
        (_, true) => ("YAML", yaml_fault(&result(rendering))?),
        _ => return None,
    };
    let diagnostic =
        Diagnostic::warning(rendering.call, format!("`{name}` does not render to valid {format}: {mistake}"))
            .related(template.before(), "the template");
    Some(unquoting(context, context.grade_by_inputs(diagnostic, rendering.module_instance), template))
}

fn unquoting(context: &Context, diagnostic: Diagnostic, template: Span) -> Diagnostic {
    let widened = |span: &Span| Span::new(span.file, span.start.saturating_sub(1), span.end + 1);
    let is_quoted =
        |span: &&Span| template.contains(**span) && matches!(context.text(widened(span)).as_bytes(), [b'"', .., b'"']);
    match context.run.observations.interpolated_json.iter().map(|(span, _)| span).find(is_quoted) {
        Some(span) => diagnostic.related(*span, "this is JSON already, and needs no quotes").fix(
            FixKind::Unsafe,
            "Remove the quotes around the JSON",
            [Edit::replace(widened(span), context.text(*span))],
        ),
        None => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn json_between_quotes() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = templatefile("a.json.tftpl", { peers = ["a"] }) }
            #                    ^ warning: does not render to valid JSON
            #- a.json.tftpl
            { "peers": "${jsonencode(peers)}" }
            "#,
            r#"
            #- a.json.tftpl
            { "peers": ${jsonencode(peers)} }
            "#,
        );
    }

    #[test]
    fn with_a_value_that_is_known_only_after_apply() {
        check(
            &RULE,
            r#"
            resource "terraform_data" "a" {}
            output "a" { value = templatefile("a.json", { id = terraform_data.a.id }) }
            #                    ^ warning: does not render to valid JSON
            #- a.json
            { "id": "${id}", }
            "#,
        );
    }

    #[test]
    fn yaml_and_a_policy() {
        check(
            &RULE,
            r#"
            output "a" { value = templatefile("a.yaml", { title = "a: b" }) }
            #                    ^ warning: valid YAML
            resource "acme_a" "a" { policy = "{\"a\": 1,}" }
            #                       ^ warning: is not valid JSON
            #- a.yaml
            title: ${title}
            "#,
        );
    }
}
