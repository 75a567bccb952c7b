use crate::config::Site;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::eval::free_references;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Block, Body, Expr, ExprKind};

pub static RULE: Rule = Rule {
    code: Code::new("wrong-iterator", Severity::Warning),
    summary: "A `dynamic` block that reads the iterator of the block around it, and never its own",
    page: "The outer block goes over a constant that only switches it on or off, so its iterator holds nothing of use.
The inner one goes over a real collection, and makes the same block for every element. The fix reads the inner iterator.",
    example: Some(Example {
        wrong: r#"
            variable "properties" { type = map(string) }

            resource "google_apigee_organization" "main" {
              project_id = "example"
              dynamic "properties" {
                for_each = length(var.properties) > 0 ? [""] : []
                content {
                  dynamic "property" {
                    for_each = var.properties
                    content {
                      name = properties.key
                    }
                  }
                }
              }
            }
        "#,
        right: r#"
            variable "properties" { type = map(string) }

            resource "google_apigee_organization" "main" {
              project_id = "example"
              dynamic "properties" {
                for_each = length(var.properties) > 0 ? [""] : []
                content {
                  dynamic "property" {
                    for_each = var.properties
                    content {
                      name = property.key
                    }
                  }
                }
              }
            }
        "#,
    }),
    checks: &[Check::Site(check)],
};

fn check(_: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    let [outer @ .., (own, block)] = site.iterators else { return };
    for reference in free_references(&site.attribute.value) {
        let name = &reference.root;
        let Some((_, read)) = outer.iter().rfind(|(other, _)| *other == name.text && other != own) else { continue };
        if !is_switch(read) || is_switch(block) || reads(&block.body, own) {
            continue;
        }
        let message = format!("`{}` is the outer block's iterator, and `{own}` is never read", name.text);
        found.push(Diagnostic::warning(name.span, message).note("every generated block gets the same value").fix(
            FixKind::Unsafe,
            format!("Read `{own}`"),
            [Edit::replace(name.span, own.as_str())],
        ));
    }
}

/// True for a `for_each` such as `enabled ? [1] : []`.
fn is_switch(dynamic: &Block) -> bool {
    let is_constant = |branch: &Expr| match &branch.kind {
        ExprKind::Tuple(items) => items.len() <= 1 && free_references(branch).is_empty(),
        _ => false,
    };
    match dynamic.body.attribute("for_each").map(|for_each| &for_each.value.kind) {
        Some(ExprKind::Conditional(choice)) => is_constant(&choice.then) && is_constant(&choice.otherwise),
        _ => false,
    }
}

fn reads(body: &Body, name: &str) -> bool {
    let mut references = body.attributes.iter().flat_map(|attribute| free_references(&attribute.value));
    references.any(|reference| reference.root.text == name) || body.blocks.iter().any(|block| reads(&block.body, name))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn only_a_switch_beside_an_unread_iterator_is_reported() {
        check(
            &RULE,
            r#"
            variable "on" {}
            variable "all" {}
            resource "acme_thing" "a" {
              dynamic "outer" {
                for_each = var.on ? ["x"] : []
                content {
                  dynamic "unread" {
                    for_each = var.all
                    content { name = outer.value }
            #                        ^^^^^ warning: `unread` is never read
                  }
                  dynamic "read" {
                    for_each = var.all
                    content { name = "${outer.value}-${read.key}" }
                  }
                }
              }
              dynamic "real" {
                for_each = var.all
                content {
                  dynamic "inner" {
                    for_each = real.value.list
                    content { name = real.key }
                  }
                }
              }
            }
            "#,
        );
    }
}
