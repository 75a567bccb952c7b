use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    code: Code::new("duplicate-key", Severity::Error),
    summary: "A key that an object gets twice",
    page: r#"In an object that is written out, the last one wins without a word. The fixes merge two objects, or
remove the entry that loses, which is safe. In a `for` expression it fails, unless `...` groups the
values."#,
    example: Some(Example {
        wrong: r#"
            output "schedules" {
              value = {
                reports = "0 6 * * *"
                reports = "30 1 * * *"
              }
            }
        "#,
        right: r#"
            output "schedules" {
              value = {
                reports = "0 6 * * *"
                backups = "30 1 * * *"
              }
            }
        "#,
    }),
    checks: &[Check::Run(in_loops), Check::Run(in_var_files), Check::Site(in_site)],
};

use crate::config::Site;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::eval::EvalErrorKind;
use crate::rules::support::eval_errors::Topic;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind, ObjectItem};

fn in_loops(context: &Context, found: &mut Vec<Diagnostic>) {
    for (eval_error, diagnostic) in context.eval_errors_about(Topic::DuplicateKey) {
        let EvalErrorKind::DuplicateKey { elements, .. } = &eval_error.kind else {
            continue;
        };
        let value = context.with_exprs_around(eval_error.span, |exprs| {
            exprs.iter().rev().find_map(|expr| {
                if let ExprKind::For(each) = &expr.kind {
                    (each.key.as_ref()?.span == eval_error.span).then_some(each.value.span)
                } else {
                    None
                }
            })
        });
        let diagnostic =
            diagnostic.related(elements[0], "this element gives it").related(elements[1], "and so does this one");
        found.push(diagnostic.help("make the key unique, or group the values").fix(
            FixKind::Choice,
            "Group the values with `...`",
            value.map(|value| Edit::replace(value.after(), "...")),
        ));
    }
}

fn in_var_files(context: &Context, found: &mut Vec<Diagnostic>) {
    for assignment in context.var_files.iter().flat_map(|file| &file.source.syntax.body.attributes) {
        in_objects(context, &assignment.value, found);
    }
}

fn in_site(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    in_objects(context, &site.attribute.value, found);
}

fn in_objects(context: &Context, expr: &Expr, found: &mut Vec<Diagnostic>) {
    expr.walk(&mut |inner| {
        if let ExprKind::Object(items) = &inner.kind {
            written_twice(context, items, found)
        }
    })
}

fn written_twice(context: &Context, items: &[ObjectItem], found: &mut Vec<Diagnostic>) {
    if items.len() < 2 {
        return;
    }
    let mut seen: FxHashMap<&str, &ObjectItem> = FxHashMap::default();
    for item in items {
        let (ExprKind::String(key) | ExprKind::Number(key)) = &item.key.kind else { continue };
        // In JSON, the key `//` holds a comment.
        if key != "//"
            && let Some(loser) = seen.insert(key, item)
        {
            found.push(report(context, key, loser, item));
        }
    }
}

fn report(context: &Context, key: &str, loser: &ObjectItem, winner: &ObjectItem) -> Diagnostic {
    let diagnostic = if context.text(loser.value.span) == context.text(winner.value.span) {
        Diagnostic::hint(loser.key.span, format!("`{key}` is given twice, with the same value"))
    } else {
        Diagnostic::warning(loser.key.span, format!("`{key}` is given again below, so this value is lost"))
    };
    let mut diagnostic =
        diagnostic.help("remove one of the two, or give it another key").related(winner.key.span, "this one wins");
    let removal = context.remove_item(loser.key.span.to(loser.value.span));
    if let Some(addition) = merged(context, &loser.value, &winner.value) {
        let edits = removal.clone().into_iter().chain([addition]);
        diagnostic = diagnostic.fix(FixKind::Unsafe, format!("Merge the two `{key}`"), edits);
    }
    diagnostic.fix(FixKind::Safe, format!("Remove the `{key}` that is lost"), removal)
}

/// An object, or a list of just one.
fn object_in(expr: &Expr) -> Option<(&Expr, &[ObjectItem])> {
    match &expr.kind {
        ExprKind::Object(items) => Some((expr, items)),
        ExprKind::Tuple(items) if items.len() == 1 => object_in(&items[0]),
        _ => None,
    }
}

/// Adds the loser's entries to the winner, if they share no key.
fn merged(context: &Context, loser: &Expr, winner: &Expr) -> Option<Edit> {
    let (_, lost) = object_in(loser)?;
    let (object, kept) = object_in(winner)?;
    let clashes =
        lost.iter().any(|lost| kept.iter().any(|kept| context.text(kept.key.span) == context.text(lost.key.span)));
    let lines: Vec<String> = lost.iter().map(|item| context.text(item.key.span.to(item.value.span))).collect();
    // Indenting a heredoc anew would change its text.
    if clashes || lines.is_empty() || lines.iter().any(|line| line.contains("<<")) {
        return None;
    }
    context.add_item(object.span, &lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn merges_two_objects() {
        check_fix(
            &RULE,
            r#"
            locals {
              rule = {
                condition = [{ age = 90 }]
            #   ^ warning: this value is lost
                condition = [{ versions = 3 }]
              }
            }
            "#,
            r#"
            locals {
              rule = {
                condition = [{ versions = 3, age = 90 }]
              }
            }
            "#,
        );
    }

    #[test]
    fn in_a_for_expression() {
        check(
            &RULE,
            r#"
            output "a" { value = { for word in ["ab", "ac"] : substr(word, 0, 1) => word } }
            #                                                 ^ error: give the key "a"
            "#,
        );
    }
}
