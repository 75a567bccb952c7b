use rustc_hash::FxHashSet;
use smol_str::SmolStr;

pub static RULE: Rule = Rule {
    code: Code::new("dropped-attribute", Severity::Warning),
    summary: "An attribute that a variable's type silently drops",
    page: "Conversion to an object type discards what the type does not declare. This is reported where the
attribute was written out, in a call, a local, a default or a tfvars file, and nothing else keeps or
reads it. Passing a wider variable or resource to a narrower type is no mistake.

The fixes take the closest attribute, or remove the entry.",
    example: Some(Example {
        wrong: r#"
            variable "disk" {
              type    = object({ size_gb = number, encrypted = optional(bool) })
              default = { size_gb = 50, encrpyted = true }
            }
            output "encrypted" {
              value = var.disk.encrypted
            }
        "#,
        right: r#"
            variable "disk" {
              type    = object({ size_gb = number, encrypted = optional(bool) })
              default = { size_gb = 50, encrypted = true }
            }
            output "encrypted" {
              value = var.disk.encrypted
            }
        "#,
    }),
    checks: &[Check::Module(in_defaults), Check::Run(check)],
};

use crate::address::{Mention, Name};
use crate::analysis::{DroppedInput, Run};
use crate::config::{Module, header};
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, closest, listed};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind, Span, Step, StepKind};
use crate::value::{Dropped, Value, key};

fn in_defaults(context: &Context, found: &mut Vec<Diagnostic>) {
    for variable in context.module().variables.values() {
        let default = variable.default.iter().map(|default| default.clone().marked(variable.marks));
        let drops = default.flat_map(|default| default.conform_noting_drops(&variable.ty).1);
        found.extend(
            drops.map(|dropped| report(context, &dropped, &variable.block.labels[0].text, variable.type_span())),
        );
    }
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let mut seen = FxHashSet::default();
    let inputs = context.run.observations.dropped.iter().filter(|input| seen.insert(input.dropped.entry.key_origin));
    let (direct, indirect): (Vec<_>, Vec<_>) = inputs.partition(|input| is_direct(context, input));
    let kept = if indirect.is_empty() { FxHashSet::default() } else { kept_keys(context.run) };
    let read = std::cell::LazyCell::new(|| names_read(context.module()));
    // Only the module that writes a literal sees all its uses, and only when it is the one run.
    let is_lost = |input: &&DroppedInput| {
        let entry = &input.dropped.entry;
        let is_private = !context.is_in_declaration(entry.key_origin, &["output"]);
        let is_ours =
            context.module().file(entry.key_origin.file).is_some() || context.gives_inputs(entry.key_origin.file);
        is_private && is_ours && !kept.contains(&entry.key_origin) && !read.contains(&entry.key)
    };
    for input in direct
        .into_iter()
        .filter(|input| !context.run.observations.keys_read.contains(&input.dropped.entry.key_origin))
        .chain(indirect.into_iter().filter(is_lost))
    {
        let variable = &context.run[input.module_instance].module.variables[&input.variable];
        found.push(report(context, &input.dropped, &input.variable, header(&variable.block)));
    }
}

/// True if the key is written in the very expression that sets the variable, and not merely gone over there.
fn is_direct(context: &Context, input: &DroppedInput) -> bool {
    let origin = input.dropped.entry.key_origin;
    let Some(call) = context.run.call_of(input.module_instance) else {
        return true;
    };
    let is_source = |exprs: &[&Expr]| {
        Some(
            exprs
                .iter()
                .any(|expr| matches!(&expr.kind, ExprKind::For(each) if each.clause.collection.span.contains(origin))),
        )
    };
    call.input(&input.variable).is_some_and(|given| given.span.contains(origin))
        && context.with_exprs_around(origin, is_source) == Some(false)
}

/// The places of the keys that something reads, goes over or holds on to.
fn kept_keys(run: &Run) -> FxHashSet<Span> {
    let mut kept = keys_used_whole(run);
    kept.extend(&run.observations.keys_read);
    let mut visited = FxHashSet::default();
    run.variables.iter().for_each(|variable| keep(&variable.value, &mut kept, &mut visited));
    kept
}

/// The places of the keys whose objects are gone over, encoded, or given to an argument or an output.
pub(super) fn keys_used_whole(run: &Run) -> FxHashSet<Span> {
    let seen = &run.observations;
    let iterated = seen.iterated.iter().flat_map(|value| value.entries().into_iter().flatten());
    let mut kept: FxHashSet<Span> = iterated.map(|entry| entry.key_origin).collect();
    let mut visited = FxHashSet::default();
    let outputs = run.outputs.iter().map(|output| &output.value).chain(&seen.inner_outputs);
    outputs.chain(&seen.consumed).for_each(|value| keep(value, &mut kept, &mut visited));
    run.resources.iter().for_each(|resource| {
        resource.body.visit_arguments(&mut |argument| keep(&argument.value, &mut kept, &mut visited))
    });
    kept
}

fn keep(value: &Value, kept: &mut FxHashSet<Span>, visited: &mut FxHashSet<*const Value>) {
    if value.children().next().is_some_and(|first| visited.insert(first)) {
        kept.extend(value.entries().into_iter().flatten().map(|entry| entry.key_origin));
        value.children().for_each(|child| keep(child, kept, visited));
    }
}

/// The names of the attributes that the module reads anywhere, in code that did not run too.
fn names_read(module: &Module) -> FxHashSet<SmolStr> {
    fn note_key(key: &Expr, read: &mut FxHashSet<SmolStr>) {
        if let ExprKind::String(name) = &key.kind {
            read.insert(name.clone());
        }
    }
    fn note_steps(steps: &[Step], read: &mut FxHashSet<SmolStr>) {
        for step in steps {
            match &step.kind {
                StepKind::Attribute(name) => _ = read.insert(name.text.clone()),
                StepKind::Index(key) => note_key(key, read),
                StepKind::Splat(each) => note_steps(each, read),
            }
        }
    }
    let mut read = FxHashSet::default();
    module.visit_sites(&mut |site| {
        site.attribute.value.walk(&mut |expr| match &expr.kind {
            ExprKind::Reference(reference) => match Mention::of(reference) {
                Some(Mention { name: Name::Variable(_) | Name::Local(_), rest, .. }) => note_steps(rest, &mut read),
                _ => note_steps(&reference.steps, &mut read),
            },
            ExprKind::Access(_, steps) => note_steps(steps, &mut read),
            ExprKind::Call(call)
                if call.name.text == "lookup"
                    && let Some(key) = call.arguments.get(1) =>
            {
                note_key(key, &mut read)
            }
            _ => {}
        })
    });
    read
}

fn report(context: &Context, dropped: &Dropped, variable: &str, declaration: Span) -> Diagnostic {
    let name = &dropped.entry.key;
    let span = dropped.entry.key_origin;
    let unset: Vec<_> = dropped
        .ty
        .fields()
        .iter()
        .map(|field| &field.name)
        .filter(|field| dropped.object.entry(field).is_none_or(|given| !given.key_origin.is_in_a_file()))
        .collect();
    let meant = closest(name, &unset);
    // A near miss of a declared name is no secret, but any other key of a sensitive value is.
    let shown =
        if dropped.object.is_secret() && meant.is_none() { "such attribute".into() } else { format!("`{name}`") };
    let message = format!("the type of `var.{variable}` has no {shown} here, so this value is dropped");
    let diagnostic = Diagnostic::warning(span, message).related(declaration, "declared here");
    let diagnostic = match meant {
        Some(meant) => diagnostic.suggest(span, meant, &key(meant)),
        None if dropped.ty.fields().is_empty() => diagnostic,
        None => {
            diagnostic.note(format!("it has {}", listed(dropped.ty.fields().iter().map(|field| &field.name), "and")))
        }
    };
    let item = context.item_with_key(span);
    // With a likely meaning at hand, removing the entry would only hide the mistake.
    let kind = if diagnostic.fixes.is_empty() { FixKind::Unsafe } else { FixKind::Choice };
    let title = if dropped.object.is_secret() { "Remove it".into() } else { format!("Remove `{name}`") };
    diagnostic
        .fix(kind, title, item.and_then(|item| context.remove_item(item)))
        .hide_if_sensitive(&dropped.object)
        .hide_if_sensitive(&dropped.entry.value)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn in_a_call() {
        check_fix(
            &RULE,
            r#"
            module "a" {
              source = "./disk"
              disk   = { size = 1, encrpyted = true }
            #                      ^ warning: did you mean `encrypted`
            }
            #- disk/main.tf
            variable "disk" { type = object({ size = number, encrypted = optional(bool, false) }) }
            "#,
            r#"
            module "a" {
              source = "./disk"
              disk   = { size = 1, encrypted = true }
            }
            "#,
        );
    }

    #[test]
    fn through_locals_and_merge_unless_it_is_read() {
        check(
            &RULE,
            r#"
            locals {
              base = { size = 1, zone = "a", tier = "b" }
            #                                ^ warning: has no `tier`
            }
            module "a" {
              source = "./disk"
              disk   = merge(local.base, { size = 2 })
            }
            output "zone" { value = local.base.zone }
            #- disk/main.tf
            variable "disk" { type = object({ size = number }) }
            "#,
        );
    }

    #[test]
    fn in_tfvars_but_not_when_a_wider_variable_is_forwarded() {
        check(
            &RULE,
            r#"
            variable "disk" { type = object({ size = number, zone = string }) }
            module "a" {
              source = "./disk"
              disk   = var.disk
            }
            #- terraform.tfvars
            disk = { size = 1, zone = "a", tier = "b" }
            #                              ^ warning: has no `tier`
            #- disk/main.tf
            variable "disk" { type = object({ size = number }) }
            "#,
        );
    }
}
