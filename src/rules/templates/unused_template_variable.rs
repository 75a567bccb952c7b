use std::sync::LazyLock;

use regex::Regex;

pub static RULE: Rule = Rule {
    code: Code::new("unused-template-variable", Severity::Warning),
    summary: "A variable that a call passes and its template never uses",
    page: "It is a warning where the template has `$name` without braces, which Terraform leaves as it is; the
fix adds the braces. The same goes for `$var.name` in a string. Otherwise it is a hint, with a fix that
removes the variable.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            output "script" {
              value = templatefile("${path.module}/boot.sh.tftpl", { port = 80 })
            }
            #- boot.sh.tftpl
            serve --port $port
        "#,
        right: r#"
            #- boot.sh.tftpl
            serve --port ${port}
        "#,
    }),
    checks: &[Check::Run(in_renderings), Check::Module(in_strings)],
};

use super::shell::is_script;
use crate::address::Name;
use crate::analysis::Rendering;
use crate::config::language::Kind;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, Tag};
use crate::eval::free_references;
use crate::rules::support::templates::{text_spans, unused_variables};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;
use crate::value::Entry;

fn in_renderings(context: &Context, found: &mut Vec<Diagnostic>) {
    for rendering in context.distinct_renderings() {
        let unused: Vec<&Entry> = unused_variables(rendering).collect();
        for entry in rendering.variables.entries().into_iter().flatten() {
            let is_unused = unused.iter().any(|other| other.key == entry.key);
            let bare = without_braces(context, rendering, &entry.key, is_unused);
            found.extend(bare.iter().map(|span| bracing(*span, &entry.key).related(rendering.call, "rendered here")));
            found.extend((is_unused && bare.is_empty()).then(|| needless(context, rendering, entry)).flatten());
        }
    }
}

fn in_strings(context: &Context, found: &mut Vec<Diagnostic>) {
    static BARE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$(var|local)\.").expect("a valid pattern"));
    if !context.module().files.iter().any(|file| BARE.is_match(&file.syntax.text)) {
        return;
    }
    context.module().visit_sites(&mut |site| {
        if site.kind == Kind::Expression {
            site.attribute
                .value
                .walk(&mut |expr| text_spans(expr).into_iter().for_each(|span| bare_references(context, span, found)))
        }
    });
}

fn bracing(span: Span, name: &str) -> Diagnostic {
    let diagnostic = Diagnostic::warning(span, format!("`${name}` has no braces, so Terraform leaves it as it is"));
    diagnostic.help(format!("write `${{{name}}}`")).fix(
        FixKind::Unsafe,
        "Add the braces",
        [Edit::replace(span, format!("${{{name}}}"))],
    )
}

/// The places where `$name` stands as a whole word in the text at `span`.
fn occurrences(text: &str, span: Span, name: &str) -> Vec<Span> {
    let needle = format!("${name}");
    let text = text.get(span.range()).unwrap_or_default();
    let is_whole = |at: &usize| {
        !text[at + needle.len()..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
            && !text[..*at].ends_with(['$', '\\'])
    };
    text.match_indices(&needle)
        .map(|(at, _)| at)
        .filter(is_whole)
        .map(|at| Span::new(span.file, span.start + at as u32, span.start + (at + needle.len()) as u32))
        .collect()
}

fn without_braces(context: &Context, rendering: &Rendering, name: &str, is_unused: bool) -> Vec<Span> {
    let template = &rendering.template.expr;
    let text = &*rendering.template.text;
    let found: Vec<Span> = text_spans(template)
        .into_iter()
        .filter(|span| span.is_in_a_file())
        .flat_map(|span| occurrences(text, span, name))
        .collect();
    // The script may have a variable of its own by that name; an upper-case one may be inherited.
    let is_set = || {
        Regex::new(&format!(
            r"(?i)(\b{0}\s*\+?=|\b(for|read|local|declare|set|export)\b.*\s\$?{0}\b)",
            regex::escape(name)
        ))
        .is_ok_and(|setting| setting.is_match(text))
    };
    let is_suspect =
        || is_unused || is_script(&context.file_name(template.span), text) && name.chars().any(char::is_lowercase);
    if found.is_empty() || !is_suspect() || is_set() { Vec::new() } else { found }
}

fn needless(context: &Context, rendering: &Rendering, entry: &Entry) -> Option<Diagnostic> {
    // A map that is written elsewhere, or a path that varies, may serve other templates too.
    let is_private = context.with_exprs_around(entry.key_origin, |exprs| {
        let [.., call, _, _] = exprs else { return None };
        let has_fixed_path = || free_references(call.children()[0]).iter().all(|path| path.root.text == "path");
        Some(call.span == rendering.call && has_fixed_path())
    })?;
    if !is_private {
        return None;
    }
    let item = context.item_with_key(entry.key_origin)?;
    let diagnostic =
        Diagnostic::hint(entry.key_origin, format!("the template does not use `{}`", entry.key)).tagged(Tag::Unused);
    Some(diagnostic.fix(FixKind::Choice, format!("Remove `{}`", entry.key), context.remove_item(item)))
}

fn bare_references(context: &Context, span: Span, found: &mut Vec<Diagnostic>) {
    let Some(text) =
        context.sources.text(span.file).filter(|text| text.get(span.range()).is_some_and(|part| part.contains('$')))
    else {
        return;
    };
    for name in context
        .module()
        .names()
        .filter(|name| matches!(name, Name::Variable(_) | Name::Local(_)))
        .map(|name| name.to_string())
    {
        found.extend(occurrences(&text, span, &name).into_iter().map(|place| bracing(place, &name)));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn without_braces() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = templatefile("a.sh", { cluster = "x", zone = "y", host = "z" }) }
            #                                                          ^ hint: does not use `zone`
            #- a.sh
            join "$cluster"
            #     ^ warning: has no braces
            host=${host}; ping $host
            "#,
            r#"
            #- a.sh
            join "${cluster}"
            host=${host}; ping $host
            "#,
        );
    }

    #[test]
    fn a_reference_in_a_string() {
        check_fix(
            &RULE,
            r#"
            variable "name" {}
            output "a" { value = "app-$var.name" }
            #                         ^ warning: has no braces
            "#,
            r#"
            variable "name" {}
            output "a" { value = "app-${var.name}" }
            "#,
        );
    }
}
