use crate::address::{Mention, Name};
use crate::config::Site;
use crate::config::language::Kind;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{ExprKind, FileId, parse_expression};

pub static RULE: Rule = Rule {
    code: Code::new("quoted-reference", Severity::Warning),
    summary: "A reference in quotes, which is only text",
    page: "An argument of a resource or a module call is a string that spells a reference to something which the
module declares. The provider gets those very letters. The fix removes the quotes.",
    example: Some(Example {
        wrong: r#"
            variable "pool" { type = string }

            resource "aws_vpc" "main" {
              ipv4_ipam_pool_id = "var.pool"
            }
        "#,
        right: r#"
            variable "pool" { type = string }

            resource "aws_vpc" "main" {
              ipv4_ipam_pool_id = var.pool
            }
        "#,
    }),
    checks: &[Check::Site(check)],
};

fn check(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    let takes_values =
        site.blocks.first().is_some_and(|block| ["resource", "data", "module"].contains(&&*block.kind.text));
    if !takes_values || site.kind != Kind::Expression || site.attribute.name.text.ends_with("description") {
        return;
    }
    let value = &site.attribute.value;
    let strings = if let ExprKind::Tuple(items) = &value.kind { &items[..] } else { std::slice::from_ref(value) };
    for string in strings {
        if let ExprKind::String(text) = &string.kind
            && spells_a_reference(context, text)
        {
            let diagnostic = Diagnostic::warning(string.span, format!("this is the text `{text}`, and not its value"));
            let edit = Edit::replace(string.span, text.as_str());
            found.push(diagnostic.help("remove the quotes").fix(FixKind::Unsafe, "Remove the quotes", [edit]));
        }
    }
}

/// The bare address of a resource or a call is left alone, as people name things after it.
fn spells_a_reference(context: &Context, text: &str) -> bool {
    if !text.contains('.') || text.contains([' ', '/', ':', '\n']) {
        return false;
    }
    let (expr, errors) = parse_expression(FileId::NONE, text);
    let ExprKind::Reference(reference) = &expr.kind else { return false };
    let Some(Mention { name, rest, .. }) = Mention::of(reference) else { return false };
    let names_a_value = matches!(name, Name::Variable(_) | Name::Local(_)) || !rest.is_empty();
    errors.is_empty() && names_a_value && context.module().declaration(&name).is_some()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn the_quotes_are_removed_in_a_list_too() {
        check_fix(
            &RULE,
            r#"
            resource "aws_security_group" "a" {}
            resource "aws_instance" "a" {
              vpc_security_group_ids = ["aws_security_group.a.id"]
            #                           ^^^ warning: and not its value
            }
            "#,
            r#"
            resource "aws_security_group" "a" {}
            resource "aws_instance" "a" {
              vpc_security_group_ids = [aws_security_group.a.id]
            }
            "#,
        );
    }

    #[test]
    fn host_names_and_bare_addresses_are_text() {
        check(
            &RULE,
            r#"
            variable "a" {}
            resource "acme_thing" "a" {}
            resource "acme_thing" "b" {
              host        = "local.example.com"
              name        = "acme_thing.a"
              description = "var.a"
            }
            "#,
        );
    }
}
