use rustc_hash::FxHashSet;

use crate::address::{Mention, Name};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, SuggestionBudget, closest, listed, wrapping};
use crate::eval::{Basis, EvalError, EvalErrorKind};
use crate::model::inner_schema;
use crate::rules::support::eval_errors::Topic;
use crate::rules::support::versions::UnknownName;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::BlockSchema;
use crate::syntax::{ExprKind, Span, quote};
use crate::value::{Field, Type, Value};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-access", Severity::Error),
    summary: "An attribute, key or index that the value does not have",
    page: "This covers reading from null, an index past the end, an index into a set, an output that a module
lacks, and an instance that `count` did not make. In a branch that the inputs decide, a name that the
object or the module can never have is a warning.

The fixes take the closest name, sort a set, or read an instance that may be absent with `one`.",
    example: Some(Example {
        wrong: r#"
            locals {
              zones = ["a", "b"]
            }
            output "last_zone" {
              value = local.zones[2]
            }
        "#,
        right: r#"
            locals {
              zones = ["a", "b"]
            }
            output "last_zone" {
              value = local.zones[1]
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (eval_error, diagnostic) in context.eval_errors_about(Topic::Access).chain(in_undecided_branches(context)) {
        if let EvalErrorKind::Access { base, on, key } = &eval_error.kind {
            let read = Read { base: *base, step: eval_error.span, on, key, declared: declared_at(context, *base) };
            match key.as_str() {
                Some(name) => found.extend(grade_by_versions(context, on, name, by_name(context, &read, diagnostic))),
                None => found.push(by_index(context, &read, diagnostic)),
            }
        }
    }
}

/// If `object` is a resource or a part of one, another version of its provider may have the attribute `name`.
fn grade_by_versions(context: &Context, object: &Value, name: &str, diagnostic: Diagnostic) -> Option<Diagnostic> {
    let ty = object.ty();
    // A variable's type or a written object may well copy a block's names.
    let keys = object.entries().unwrap_or_default().iter().map(|entry| entry.key_origin);
    let is_written = keys.chain(ty.fields().iter().map(|field| field.origin)).all(|origin| origin.is_in_a_file());
    if object.is_null() || is_written {
        return Some(diagnostic);
    }
    let mut seen = FxHashSet::default();
    for resource in context.run.resources.iter().filter(|resource| seen.insert((resource.name.mode, &resource.name.ty)))
    {
        let Some((selected, schema)) = resource.provider.as_ref().zip(resource.block_schema()) else { continue };
        if let Some(owner) = part_with_fields(schema, ty.fields()) {
            let candidates = owner.member_names().map(|member| member.as_str());
            let unknown = UnknownName::new(name, owner.absence(name), SuggestionBudget::Advise, candidates);
            return unknown.grade(diagnostic, selected);
        }
    }
    Some(diagnostic)
}

/// The block, or the one within it, whose members have the names of `fields`.
fn part_with_fields(schema: &BlockSchema, fields: &[Field]) -> Option<BlockSchema> {
    let has_member = |field: &Field| schema.facts(&field.name).is_some();
    if schema.member_names().count() == fields.len() && fields.iter().all(has_member) {
        return Some(schema.clone());
    }
    schema.member_names().find_map(|name| match schema.inner(name) {
        Some((_, inner)) => part_with_fields(inner, fields),
        None => part_with_fields(&inner_schema(schema, name)?.1, fields),
    })
}

fn in_undecided_branches<'c>(context: &'c Context) -> impl Iterator<Item = (&'c EvalError, Diagnostic)> {
    let eval_errors = context.run.observations.failing_if_taken.iter();
    eval_errors.filter(|eval_error| !eval_error.basis.contains(Basis::LOOSE_TYPE)).map(|eval_error| {
        let diagnostic = Diagnostic::warning(eval_error.span, eval_error.kind.to_string())
            .latent("it fails as soon as the condition lets this be evaluated");
        (eval_error, diagnostic.caused_at(eval_error.span).inherent().grade_by_basis(eval_error.basis))
    })
}

struct Read<'a> {
    base: Span,
    step: Span,
    on: &'a Value,
    key: &'a Value,
    /// What `base` names, if it is a plain reference.
    declared: Option<Name>,
}

fn declared_at(context: &Context, base: Span) -> Option<Name> {
    context.with_exprs_around(base, |exprs| {
        let ExprKind::Reference(reference) = &exprs.last()?.kind else { return None };
        Mention::of(reference).filter(|mention| mention.span.end == base.end).map(|mention| mention.name)
    })
}

/// The call, if `base` is one of its instances, as in `module.a[0]`.
fn call_of_instance_at(context: &Context, base: Span) -> Option<Name> {
    context.with_exprs_around(base, |exprs| {
        let ExprKind::Reference(reference) = &exprs.last()?.kind else { return None };
        let Mention { name: name @ Name::Module(_), rest: [key, ..], .. } = Mention::of(reference)? else {
            return None;
        };
        (key.attribute_name().is_none() && key.span.end == base.end).then_some(name)
    })
}

fn by_name(context: &Context, read: &Read, mut diagnostic: Diagnostic) -> Diagnostic {
    let name = read.key.as_str().unwrap_or_default();
    let ty = read.on.ty();
    if read.on.is_null() || !(read.on.marks | read.key.marks).is_empty() {
        return diagnostic;
    }
    let names: Vec<&str> = read.on.entries().map_or_else(
        || ty.fields().iter().map(|field| field.name.as_str()).collect(),
        |entries| entries.iter().map(|entry| entry.key.as_str()).collect(),
    );
    // Only a key in brackets has an origin.
    let is_dotted = !read.key.origin.is_in_a_file();
    let is_on_every_element = read.on.children().next().is_some()
        && read.on.children().all(|child| child.get(name).is_some())
        || ty.element().is_some_and(|element| element.field(name).is_some());
    let has_instances = |declared: &Name| match declared {
        Name::Module(call) => context.run.modules.iter().any(|about| {
            about.module.file(read.base.file).is_some()
                && about.module.calls.get(call).is_some_and(|call| call.repetition.has_keys())
        }),
        _ => false,
    };
    match &read.declared {
        Some(declared @ (Name::Module(_) | Name::Resource(_)))
            if is_dotted && (is_on_every_element || has_instances(declared)) =>
        {
            diagnostic.message =
                format!("`{declared}` has several instances, so `{name}` must be read from one of them");
            let key = names.first().map_or("0".into(), |key| quote(key));
            return diagnostic.fix(
                FixKind::Choice,
                format!("Read from `{declared}[{key}]`"),
                [Edit::replace(read.base.after(), format!("[{key}]"))],
            );
        }
        Some(declared @ Name::Module(_)) if is_dotted => {
            diagnostic.message = format!("`{declared}` has no output `{name}`")
        }
        None if is_dotted && let Some(call) = call_of_instance_at(context, read.base) => {
            diagnostic.message = format!("`{call}` has no output `{name}`")
        }
        _ if is_dotted && is_on_every_element && ty.is_sequence() => {
            return diagnostic.help("read it from one element, or from each with `[*]`").fix(
                FixKind::Choice,
                "Read it from each element",
                [Edit::replace(read.base.after(), "[*]")],
            );
        }
        _ => {}
    }
    match context.iterator_with(read.base, name) {
        Some(iterator) => diagnostic.offer_iterator(read.base, &iterator),
        None => suggest_name(context, read, diagnostic, name, &names),
    }
}

/// Offers the closest of the `names` that the value has, or else lists them.
fn suggest_name(context: &Context, read: &Read, diagnostic: Diagnostic, name: &str, names: &[&str]) -> Diagnostic {
    let key = read.key.origin;
    let is_written_out = || context.expr_at(key).is_some_and(|expr| matches!(expr.kind, ExprKind::String(_)));
    match closest(name, names) {
        Some(meant) if !key.is_in_a_file() => diagnostic.suggest(read.step, meant, meant),
        Some(meant) if is_written_out() => diagnostic.suggest_quoted(key, meant),
        _ if names.is_empty() => diagnostic,
        _ => diagnostic.note(format!("it has {}", listed(names, "and"))),
    }
}

fn by_index(context: &Context, read: &Read, mut diagnostic: Diagnostic) -> Diagnostic {
    match (read.on.ty(), &read.declared) {
        (Type::Set(element), _) => {
            let function = if *element == Type::String { "sort" } else { "tolist" };
            diagnostic.help(format!("`{function}` gives a list")).fix(
                FixKind::Unsafe,
                format!("Index `{function}` of it"),
                wrapping(read.base, &format!("{function}("), ")"),
            )
        }
        (_, Some(declared @ (Name::Resource(_) | Name::Module(_))))
            if read.on.length() == Some(0) && read.key.as_i64() == Some(0) =>
        {
            diagnostic.message = format!("`{declared}` has no instances here, so it has no `[0]`");
            let whole = context.with_exprs_around(read.step, |exprs| exprs.last().map(|expr| expr.span));
            let edits = whole.map(|whole| {
                [
                    Edit::replace(whole.before(), "one("),
                    Edit::replace(read.step, "[*]"),
                    Edit::replace(whole.after(), ")"),
                ]
            });
            diagnostic.help("`one` gives null where there is no instance").fix(
                FixKind::Unsafe,
                "Give null where there is no instance",
                edits.into_iter().flatten(),
            )
        }
        _ => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn an_index_into_a_set() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = set(string) }
            output "a" { value = var.a[0] }
            #                         ^ error: have no index
            "#,
            r#"
            variable "a" { type = set(string) }
            output "a" { value = sort(var.a)[0] }
            "#,
        );
    }

    #[test]
    fn an_instance_that_a_caller_turns_off() {
        check_fix(
            &RULE,
            r#"
            module "a" {
              source  = "./a"
              enabled = false
            }
            #- a/main.tf
            variable "enabled" { type = bool }
            resource "terraform_data" "a" { count = var.enabled ? 1 : 0 }
            output "id" { value = terraform_data.a[0].id }
            #                                     ^ warning: has no instances here
            "#,
            r#"
            #- a/main.tf
            variable "enabled" { type = bool }
            resource "terraform_data" "a" { count = var.enabled ? 1 : 0 }
            output "id" { value = one(terraform_data.a[*].id) }
            "#,
        );
    }

    #[test]
    fn outputs_and_instance_keys() {
        check(
            &RULE,
            r#"
            module "one" { source = "./a" }
            module "many" {
              source   = "./a"
              for_each = toset(["x"])
            }
            output "a" { value = [module.one.ulr, module.many.url] }
            #                                ^ error: has no output `ulr`
            #                                                 ^ error: several instances
            #- a/main.tf
            output "url" { value = "x" }
            "#,
        );
    }

    #[test]
    fn each_where_the_iterator_was_meant() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = map(object({ rules = list(object({ port = number })) })) }
            resource "acme_a" "a" {
              for_each = var.a
              dynamic "rule" {
                for_each = each.value.rules
                content { port = each.value.port }
            #                               ^ warning: `rule.value`
              }
            }
            "#,
            r#"
            variable "a" { type = map(object({ rules = list(object({ port = number })) })) }
            resource "acme_a" "a" {
              for_each = var.a
              dynamic "rule" {
                for_each = each.value.rules
                content { port = rule.value.port }
              }
            }
            "#,
        );
    }

    #[test]
    fn in_a_dynamic_block_it_is_no_error() {
        check(
            &RULE,
            r#"
            variable "a" { type = object({ ports = list(number) }) }
            resource "acme_a" "a" {
              dynamic "rule" {
                for_each = var.a.ports
                content { name = var.a.name }
            #                          ^ warning: as soon as there is an element
              }
            }
            "#,
        );
    }

    #[test]
    fn a_guard_that_is_not_known_keeps_it_silent() {
        check(
            &RULE,
            r#"
            module "a" {
              source  = "./a"
              enabled = var.enabled
            }
            variable "enabled" { type = bool }
            #- a/main.tf
            variable "enabled" {}
            variable "settings" { default = null }
            resource "terraform_data" "a" {
              count = var.enabled ? 1 : 0
              input = var.settings.name
            }
            "#,
        );
    }

    #[test]
    fn both_sides_of_a_logical_operator_before_1_12() {
        check(
            &RULE,
            r#"
            terraform { required_version = "< 1.12" }
            module "a" { source = "./a" }
            #- a/main.tf
            variable "a" { default = null }
            output "a" { value = var.a == null || var.a.on }
            #                                           ^ warning: evaluate both sides
            output "b" { value = try(var.a != null && var.a.on, false) }
            #- newer/main.tf
            terraform { required_version = ">= 1.5" }
            variable "a" { default = null }
            output "a" { value = var.a == null || var.a.on }
            "#,
        );
    }

    #[test]
    fn a_doubtful_entry_does_not_silence_the_others() {
        check(
            &RULE,
            r#"
            variable "names" { type = set(string) }
            resource "terraform_data" "a" { for_each = var.names }
            module "remote" { source = "acme/x/aws" }
            module "a" {
              source = "./a"
              names  = var.names
            }
            locals {
              loose = true ? { a = 1 } : { a = module.remote.a }
              all   = { id = terraform_data.a["x"].id, loose = local.loose, disk = { size = 3 } }
              more  = merge(local.all, { zone = "a" })
            }
            output "a" { value = local.all.dsik }
            #                              ^ error: did you mean `disk`
            output "b" { value = local.more.disk.szie }
            #                                    ^ error: did you mean `size`
            output "c" { value = local.all["disk"].size.gb }
            #                                           ^ error: this is a number
            output "still_in_doubt" { value = [local.all.loose.a.b, [for part in [local.all.loose] : part.a.b]] }
            output "d" { value = module.a.all.szie }
            #                                 ^ error: did you mean `size`
            #- a/main.tf
            variable "names" {}
            resource "terraform_data" "a" { for_each = var.names }
            output "all" { value = { id = terraform_data.a["x"].id, size = 3 } }
            "#,
        );
    }

    #[test]
    fn in_a_branch_that_the_inputs_decide() {
        check(
            &RULE,
            r#"
            variable "on" { type = bool }
            variable "disk" { type = object({ size = number }) }
            module "a" {
              source = "./a"
              count  = var.on ? 1 : 0
            }
            output "a" { value = var.on ? module.a[0].name : null }
            #                                         ^ warning: `module.a` has no output `name`
            output "b" { value = var.on && var.disk.szie > 1 }
            #                                       ^ warning: did you mean `size`
            output "c" { value = "%{if var.on}${var.disk.szie}%{endif}" }
            #                                            ^ warning: as soon as the condition
            output "absorbed" { value = [try(var.on ? module.a[0].name : 1, 2), false ? var.disk.szie : 1] }
            output "tested" { value = can(var.disk.kind) ? var.disk.kind : null }
            output "picked" { value = [for disk in [{ a = 1 }, { b = 2 }] : var.on ? disk.a : 0] }
            #- a/main.tf
            output "id" { value = "x" }
            "#,
        );
    }
}
