use crate::address::Address;
use crate::config::language::RESERVED_INPUTS;
use crate::config::{Repetition, header};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::free_references;
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::Nesting;
use crate::syntax::{Block, ExprKind, is_identifier};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-block", Severity::Error),
    summary: "A block whose labels or combination of arguments the language refuses",
    page: "For example a wrong number of labels, a name that is no identifier or is reserved, `count` together
with `for_each`, or an `import` with both `id` and `identity`.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              count    = 2
              for_each = toset(["eu", "us"])
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = toset(["eu", "us"])
            }
        "#,
    }),
    checks: &[Check::Body(check)],
};

const RESERVED_IN_PROVIDERS: [&str; 5] = ["count", "depends_on", "source", "lifecycle", "locals"];

fn check(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    if let Some(block) = written.block.filter(|block| !block.body.damaged) {
        found.extend(labels(written, block).or_else(|| combination(written, block)));
        found.extend(reserved(written).map(|name| {
            Diagnostic::error(name.span, format!("`{}` is reserved in a `{}` block", name.text, written.spec.name))
        }));
        found.extend(written.body.blocks.iter().filter_map(|nested| nested_labels(written, nested)));
        found.extend(still_declared(context, written));
    }
}

fn labels(written: &WrittenBody, block: &Block) -> Option<Diagnostic> {
    let spec = written.spec;
    let kind = &block.kind.text;
    if spec.name.is_empty() {
        return None;
    } else if block.labels.len() != spec.labels.len() {
        let form: String = spec.labels.iter().map(|label| format!(" \"{}\"", label.to_uppercase())).collect();
        return Some(Diagnostic::error(header(block), format!("this block is written `{kind}{form} {{ … }}`")));
    }
    // The name of a test's run may be any text.
    if spec.name != "run"
        && let Some(label) = block.labels.iter().find(|label| !is_identifier(&label.text))
    {
        let message = "a name starts with a letter or `_`, and has only letters, digits, `_` and `-`";
        return Some(Diagnostic::error(label.span, message));
    }
    let name = block.labels.first()?;
    let is_reserved = spec.name == "variable" && RESERVED_INPUTS.contains(&name.text.as_str());
    is_reserved.then(|| {
        Diagnostic::error(name.span, format!("a variable cannot be named `{}`, which module calls use", name.text))
    })
}

fn still_declared(context: &Context, written: &WrittenBody) -> Option<Diagnostic> {
    if !matches!(written.spec.name, "moved" | "removed") {
        return None;
    }
    let from = &written.body.attribute("from")?.value;
    let address = Address::constant(from)?;
    let to = written.body.attribute("to").and_then(|to| Address::constant(&to.value));
    if address.last_key().is_some() {
        return None;
    }
    let name = address.own_name()?;
    // A move that only adds a key leaves the block where it is.
    let is_rekeyed = to.is_some_and(|to| to.without_keys() == address)
        || written.spec.name == "moved"
            && Repetition::of(&context.module().block_of(&name)?.body).attribute().is_some();
    if is_rekeyed {
        return None;
    }
    let declaration = context.module().declaration(&name)?;
    Some(
        Diagnostic::error(
            from.span,
            format!("`{name}` is still declared, so it cannot have been {}", written.spec.name),
        )
        .related(declaration, "declared here"),
    )
}

/// Of a provider's blocks, only those that are nested as a map have a label.
fn nested_labels(written: &WrittenBody, nested: &Block) -> Option<Diagnostic> {
    let (schema, _) = written.schema?;
    let kind = &nested.kind.text;
    let has_label = schema.block(kind)?.nesting == Nesting::Map;
    if nested.labels.len() == usize::from(has_label) {
        return None;
    }
    let message = format!("`{kind}` takes {}", if has_label { "one label" } else { "no label" });
    written.grade_by_schema(Diagnostic::error(header(nested), message))
}

fn reserved<'a>(written: &'a WrittenBody) -> impl Iterator<Item = &'a crate::syntax::Ident> {
    let names: &[&str] = match written.spec.name {
        "provider" if written.spec.evaluated => &RESERVED_IN_PROVIDERS,
        "resource" | "data" | "ephemeral" => &["locals"],
        "provisioner" => &["lifecycle"],
        _ => &[],
    };
    let attributes = if written.spec.name == "provider" { &written.body.attributes[..] } else { &[] };
    let arguments = attributes.iter().map(|attribute| &attribute.name);
    arguments
        .chain(written.body.blocks.iter().map(|block| &block.kind))
        .filter(|name| names.contains(&name.text.as_str()) && written.schema.is_none())
}

fn combination(written: &WrittenBody, block: &Block) -> Option<Diagnostic> {
    let body = written.body;
    let enabled = body.blocks_named("lifecycle").find_map(|lifecycle| lifecycle.body.attribute("enabled"));
    let repeaters: Vec<_> =
        body.attribute("count").into_iter().chain(body.attribute("for_each")).chain(enabled).collect();
    let address = |name: &str| Address::constant(&body.attribute(name)?.value);
    let (span, message) = match (written.spec.name, repeaters.as_slice()) {
        (_, [first, second, ..]) if written.spec.argument("count").is_some() => {
            (second.name.span, format!("`{}` cannot be used together with `{}`", second.name.text, first.name.text))
        }
        ("dynamic", _) if body.blocks_named("content").next().is_none() => {
            (written.header, "a `dynamic` block needs a `content` block".into())
        }
        ("check", _) if body.blocks_named("assert").next().is_none() => {
            (written.header, "a `check` block needs an `assert` block".into())
        }
        ("import", _) if body.attribute("id").is_some() == body.attribute("identity").is_some() => {
            (written.header, "an `import` block needs either `id` or `identity`".into())
        }
        ("moved", _) if address("from")?.resource.is_some() != address("to")?.resource.is_some() => {
            (written.header, "`from` and `to` must both be resources, or both be modules".into())
        }
        ("removed", _) if address("from")?.without_keys() != address("from")? => (
            body.attribute("from")?.value.span,
            "`removed` takes a whole resource or module, with no instance key".into(),
        ),
        ("validation" | "precondition" | "postcondition" | "assert", _) => {
            let condition = &body.attribute("condition")?.value;
            let is_constant = free_references(condition).is_empty() && !matches!(condition.kind, ExprKind::Invalid);
            is_constant.then(|| {
                (condition.span, format!("this `{}` must refer to something, or it checks nothing", block.kind.text))
            })?
        }
        _ => return None,
    };
    Some(Diagnostic::error(span, message))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn labels_names_and_combinations() {
        check(
            &RULE,
            r#"
            resource "acme_a" {}
            #^ error: is written `resource "TYPE" "NAME"
            resource "acme_a" "kept" {}
            removed { from = acme_a.kept }
            #                ^ error: still declared
            variable "count" {}
            #        ^ error: cannot be named
            resource "acme_a" "b" {
              count    = 1
              for_each = {}
            # ^ error: together with `count`
              lifecycle {
                precondition {
                  condition     = true
            #                     ^ error: must refer to something
                  error_message = "No."
                }
              }
            }
            "#,
        );
    }
}
