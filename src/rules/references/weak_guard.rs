use std::collections::BTreeMap;

pub static RULE: Rule = Rule {
    code: Code::new("weak-guard", Severity::Warning),
    summary: "A guard that lets `[0]` be read when `count` made no instance",
    page: r#"The guard has only some of the conditions of the `count`, so it fails when the others are false. The
fix adds them."#,
    example: Some(Example {
        wrong: r#"
            variable "create" {}
            variable "public" {}
            resource "aws_eip" "nat" {
              count = var.create && var.public ? 1 : 0
            }
            output "ip" {
              value = var.create ? aws_eip.nat[0].public_ip : null
            }
        "#,
        right: r#"
            variable "create" {}
            variable "public" {}
            resource "aws_eip" "nat" {
              count = var.create && var.public ? 1 : 0
            }
            output "ip" {
              value = one(aws_eip.nat[*].public_ip)
            }
        "#,
    }),
    checks: &[Check::Mention(check)],
};

use crate::address::{Mention, Name};
use crate::config::{Repetition, Site};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, listed, on_one_line};
use crate::eval::{constant, free_references};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{BinaryOp, Expr, ExprKind, Span, StepKind, TemplatePart, UnaryOp};

/// How many locals are looked through.
const MAX_DEPTH: usize = 8;

/// Conditions that must all hold, by their texts on one line.
type Conjuncts = BTreeMap<String, Conjunct>;

struct Conjunct {
    span: Span,
    /// The variables that it reads. This is `None` if it reads anything else.
    variables: Option<Vec<Name>>,
}

fn check(context: &Context, site: &Site, mention: &Mention, found: &mut Vec<Diagnostic>) {
    found.extend(check_mention(context, site, mention));
}

fn collect(context: &Context, condition: &Expr, depth: usize, into: &mut Conjuncts) {
    match &condition.kind {
        ExprKind::Parens(inner) => collect(context, inner, depth, into),
        ExprKind::Binary(_, rest) if rest[0].0 == BinaryOp::And => {
            condition.for_each_child(&mut |operand| collect(context, operand, depth, into))
        }
        ExprKind::Reference(reference)
            if let Some(Mention { name: Name::Local(name), rest: [], .. }) = Mention::of(reference)
                && depth < MAX_DEPTH
                && let Some(local) = context.module().locals.get(&name) =>
        {
            collect(context, &local.value, depth + 1, into);
        }
        _ => {
            let variables = free_references(condition).into_iter().map(|reference| {
                Mention::of(reference).map(|mention| mention.name).filter(|name| matches!(name, Name::Variable(_)))
            });
            let conjunct = Conjunct { span: condition.span, variables: variables.collect() };
            into.insert(on_one_line(&context.text(condition.span)), conjunct);
        }
    }
}

/// The condition of `condition ? something : nothing`.
fn switch(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Conditional(branches) = &expr.kind else {
        return None;
    };
    let otherwise = constant(&branches.otherwise).0;
    (otherwise.as_i64() == Some(0) || otherwise.length() == Some(0)).then_some(&branches.condition)
}

fn is_position(key: &Expr) -> bool {
    matches!(key.kind, ExprKind::Number(_))
        || matches!(&key.kind, ExprKind::Reference(reference) if reference.root.text == "count")
}

fn check_mention(context: &Context, site: &Site, Mention { name, span, rest }: &Mention) -> Option<Diagnostic> {
    let index = rest.first().filter(|step| matches!(&step.kind, StepKind::Index(key) if is_position(key)))?;
    let Repetition::Count(count) = Repetition::of(&context.module().block_of(name)?.body) else {
        return None;
    };
    let mut needed = Conjuncts::new();
    let mut guarded = Conjuncts::new();

    let read = span.to(index.span);
    let guards = guards(site, read).filter(|guards| !guards.is_empty())?;
    collect(context, switch(&count.value)?, 0, &mut needed);
    guards.iter().for_each(|guard| collect(context, guard, 0, &mut guarded));
    // Any further condition might imply the missing ones.
    if !guarded.keys().all(|condition| needed.contains_key(condition)) {
        return None;
    }
    let may_be_guarded = |variable: &Name| {
        guarded.values().any(|guard| guard.variables.as_ref().is_none_or(|variables| variables.contains(variable)))
    };
    let is_independent = |conjunct: &Conjunct| {
        conjunct
            .variables
            .as_ref()
            .is_some_and(|variables| !variables.is_empty() && !variables.iter().any(may_be_guarded))
    };
    let mut missing = needed;
    missing.retain(|text, _| !guarded.contains_key(text));
    if !missing.values().any(is_independent) {
        return None;
    }
    let guard = guards.last()?;
    let message =
        format!("the guard here lacks {}, without which `{name}` has no instance", listed(missing.keys(), "and"));
    let diagnostic =
        Diagnostic::warning(read, message).related(count.value.span, "its `count`").related(guard.span, "the guard");
    Some(diagnostic.fix(
        FixKind::Unsafe,
        "Add the missing conditions to the guard",
        [add_conditions(context, guard, &missing)],
    ))
}

/// Joins `conditions` to a guard with `&&`, and puts parentheses wherever an operator would bind otherwise.
fn add_conditions(context: &Context, guard: &Expr, conditions: &Conjuncts) -> Edit {
    let is_an_or = matches!(&guard.kind, ExprKind::Binary(_, rest) if rest[0].0 == BinaryOp::Or);
    let mut stricter = if is_an_or { context.operand(guard) } else { context.text(guard.span) };
    for conjunct in conditions.values() {
        let condition = context.text(conjunct.span);
        let needs_parentheses = condition.contains("||") || condition.contains(['?', '\n']);
        stricter += &if needs_parentheses { format!(" && ({condition})") } else { format!(" && {condition}") };
    }
    let is_negated = context.with_exprs_around(guard.span, |exprs| {
        exprs.iter().rev().nth(1).map(|parent| matches!(parent.kind, ExprKind::Unary(..)))
    });
    Edit::replace(guard.span, if is_negated == Some(true) { format!("({stricter})") } else { stricter })
}

/// The conditions under which `read` is evaluated, outermost first; absent if it is under anything
/// else that may keep it from failing.
fn guards<'s>(site: &Site<'s>, read: Span) -> Option<Vec<&'s Expr>> {
    let mut guards = Vec::new();
    for repeater in site
        .blocks
        .iter()
        .filter_map(|block| block.body.attribute("count").or(block.body.attribute("for_each")))
        .filter(|repeater| !repeater.span.contains(read))
    {
        let ExprKind::Conditional(branches) = &repeater.value.kind else {
            return None;
        };
        if !free_references(&branches.then).is_empty() {
            return None;
        }
        guards.push(switch(&repeater.value)?);
    }
    for expr in site.attribute.value.around(read) {
        match &expr.kind {
            ExprKind::Conditional(branches) if branches.then.span.contains(read) => guards.push(&branches.condition),
            ExprKind::Conditional(branches)
                if let ExprKind::Unary(UnaryOp::Not, negated) = &branches.condition.kind
                    && branches.otherwise.span.contains(read) =>
            {
                guards.push(negated)
            }
            ExprKind::Conditional(_) | ExprKind::For(_) | ExprKind::Binary(..) => return None,
            ExprKind::Call(call) if call.absorbs_errors() => return None,
            ExprKind::Template(template)
                if template.parts.iter().any(|part| matches!(part, TemplatePart::If(_) | TemplatePart::For(_))) =>
            {
                return None;
            }
            _ => {}
        }
    }
    Some(guards)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn a_guard_with_only_some_conditions() {
        check_fix(
            &RULE,
            r#"
            locals { wanted = var.create && var.public }
            resource "acme_ip" "a" { count = local.wanted ? 1 : 0 }
            output "a" { value = var.create ? acme_ip.a[0].id : null }
            #                                 ^ warning: lacks `var.public`
            output "e" { value = !var.public ? null : acme_ip.a[0].id }
            #                                         ^ warning: lacks `var.create`
            output "b" { value = local.wanted ? acme_ip.a[0].id : null }
            output "c" { value = var.other ? acme_ip.a[0].id : null }
            output "d" { value = var.create ? try(acme_ip.a[0].id, null) : null }
            "#,
            r#"
            locals { wanted = var.create && var.public }
            resource "acme_ip" "a" { count = local.wanted ? 1 : 0 }
            output "a" { value = var.create && var.public ? acme_ip.a[0].id : null }
            output "e" { value = !var.public ? null : acme_ip.a[0].id }
            output "b" { value = local.wanted ? acme_ip.a[0].id : null }
            output "c" { value = var.other ? acme_ip.a[0].id : null }
            output "d" { value = var.create ? try(acme_ip.a[0].id, null) : null }
            "#,
        );
    }

    #[test]
    fn the_fix_keeps_the_strings_and_comments_of_a_condition() {
        check_fix(
            &RULE,
            r#"
            locals {
              wanted = var.create && (var.name == "a  b" || # why
                var.public)
            }
            resource "acme_ip" "a" { count = local.wanted ? 1 : 0 }
            output "a" { value = var.create ? acme_ip.a[0].id : null }
            #                                 ^ warning: lacks
            "#,
            r#"
            locals {
              wanted = var.create && (var.name == "a  b" || # why
                var.public)
            }
            resource "acme_ip" "a" { count = local.wanted ? 1 : 0 }
            output "a" { value = var.create && (var.name == "a  b" || # why
                var.public) ? acme_ip.a[0].id : null }
            "#,
        );
    }
}
