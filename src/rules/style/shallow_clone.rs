use super::Preset;
use crate::address::ModuleSource;
use crate::config::ModuleCall;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("shallow-clone", Severity::Warning),
    summary: "A git module that is cloned with all its history",
    page: r#"With `depth=1`, `init` gets only the tag or the branch that `ref` names. A commit cannot be cloned that way, and is left
alone."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              shallow-clone = "warning"
            }
            #- main.tf
            module "net" {
              source = "git::https://example.com/net.git?ref=v1.2.0"
            }
        "#,
        right: r#"
            module "net" {
              source = "git::https://example.com/net.git?depth=1&ref=v1.2.0"
            }
        "#,
    }),
    checks: &[Check::Style(Preset::All, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    found.extend(context.module().calls.values().filter_map(|call| in_call(context, call)));
}

fn in_call(context: &Context, call: &ModuleCall) -> Option<Diagnostic> {
    let ModuleSource::Remote { url, query, .. } = ModuleSource::parse(call.source.as_ref()?)? else { return None };
    let parameter = |name: &str| query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
    let revision = parameter("ref")?;
    let is_commit = (7..=64).contains(&revision.len()) && revision.chars().all(|letter| letter.is_ascii_hexdigit());
    if !url.starts_with("git::") || is_commit || parameter("depth") == Some("1") {
        return None;
    }
    let span = call.block.body.attribute("source")?.value.span;
    let start = span.start + context.text(span).find('?')? as u32 + 1;
    let edit = parameter("depth").is_none().then(|| Edit::replace(Span::new(span.file, start, start), "depth=1&"));
    let diagnostic = Diagnostic::warning(span, "this clones the repository's whole history").help("add `depth=1`");
    // A changed source needs another `init`.
    Some(diagnostic.fix(FixKind::Unsafe, "Add `depth=1`", edit))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn a_tag_but_not_a_commit() {
        check_fix(
            &RULE,
            r#"
            module "a" { source = "github.com/acme/net?ref=v1" }
            #                     ^ warning
            module "b" { source = "github.com/acme/net?ref=0c74ab04" }
            "#,
            r#"
            module "a" { source = "github.com/acme/net?depth=1&ref=v1" }
            module "b" { source = "github.com/acme/net?ref=0c74ab04" }
            "#,
        );
    }
}
