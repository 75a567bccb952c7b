mod reads;

use std::cell::LazyCell;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::dropped_attribute::keys_used_whole;
use crate::address::{Mention, Name};
use crate::analysis::{ModuleInstanceId, NamedValue, RunKind};
use crate::config::{Module, header};
use crate::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::eval::free_references;
use crate::model::Existence;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, Span};
use crate::value::{Entry, Type, Value, key};
use reads::{ANYTHING, Reads};

pub static RULE: Rule = Rule {
    code: Code::new("unread-key", Severity::Warning),
    summary: "A key of an untyped input that the module never reads",
    page: "A variable of the type `any` takes every key, and `try` or `lookup` hides that the one which the module wants is
missing. A misplaced `prefix` then makes a lifecycle rule expire a whole bucket.

It is reported where the key is written in the call or in a local that serves only that input, the module reads other
keys of the same object, and nothing in it or in the modules that it calls could read this one. An object that is
gone over, encoded, or given whole to an argument or an output has no unread keys.",
    example: Some(Example {
        wrong: r#"
            module "cleanup" {
              source = "./cleanup"
              rule   = { days = 2, prefix = "scratch/" }
            }
            #- cleanup/main.tf
            variable "rule" {
              type = any
            }
            output "summary" {
              value = "expires ${try(var.rule.filter.prefix, "everything")} after ${var.rule.days} days"
            }
        "#,
        right: r#"
            module "cleanup" {
              source = "./cleanup"
              rule   = { days = 2, filter = { prefix = "scratch/" } }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let used = LazyCell::new(|| keys_used_whole(context.run));
    let mut reads: FxHashMap<&Path, Reads> = FxHashMap::default();
    let mentions = LazyCell::new(|| mentions_of_locals(context.module()));
    let mut seen = FxHashSet::default();
    for input in &context.run.variables {
        let instance = &context.run[input.module_instance];
        // Each call is judged once, in the run of the module that has it, where the module is entered.
        let is_judged = instance.parent.is_some_and(ModuleInstanceId::is_outermost)
            && instance.existence != Existence::Absent
            && context.run.kind != RunKind::RootAlone;
        let ty = &instance.module.variables[&input.name].ty;
        if !is_judged || !ty.has_dynamic() || !instance.module.is_intact() {
            continue;
        }
        let Some(given) = context.run.call_of(input.module_instance).and_then(|call| call.input(&input.name)) else {
            continue;
        };
        let written = written_for(context.module(), &given.value, &mentions);
        let mut candidates = Vec::new();
        collect(context, &input.value, ty, &written, &mut vec![input.name.clone()], &mut candidates);
        for candidate in candidates.iter().filter(|candidate| seen.insert(candidate.entry.key_origin)) {
            let own = reads.entry(&instance.module.dir).or_insert_with(|| Reads::of(&instance.module));
            if is_unread(candidate, own, &context.run.observations.keys_read)
                && !used.contains(&candidate.entry.key_origin)
                && !may_be_read_elsewhere(context, input.module_instance, &candidate.entry.key)
            {
                found.push(report(context, input, candidate, own));
            }
        }
    }
}

fn mentions_of_locals(module: &Module) -> FxHashMap<SmolStr, usize> {
    let mut counts: FxHashMap<SmolStr, usize> = FxHashMap::default();
    module.visit_references(&mut |_, reference| {
        if let Some(Mention { name: Name::Local(name), .. }) = Mention::of(reference) {
            *counts.entry(name).or_default() += 1;
        }
    });
    counts
}

/// The expressions that serve only this input: its own, and the locals that nothing else mentions.
fn written_for(module: &Module, given: &Expr, mentions: &FxHashMap<SmolStr, usize>) -> Vec<Span> {
    let mut written = Vec::new();
    let mut waiting = vec![given];
    while let Some(expr) = waiting.pop() {
        written.push(expr.span);
        for mention in free_references(expr).into_iter().filter_map(Mention::of) {
            if let Name::Local(name) = mention.name
                && mentions.get(&name) == Some(&1)
            {
                waiting.extend(module.locals.get(&name).map(|local| &local.value));
            }
        }
    }
    written
}

/// A key that the run has not read by its name.
struct Candidate<'v> {
    object: &'v Value,
    entry: &'v Entry,
    /// The variable's name, and the keys from there to the object.
    path: Vec<SmolStr>,
    /// The object is in a list, so an index after the last of those names picks the object and not a key of it.
    is_element: bool,
}

/// Finds the candidates that are written within `written`, where the type leaves the keys open.
fn collect<'v>(
    context: &Context,
    value: &'v Value,
    ty: &Type,
    written: &[Span],
    path: &mut Vec<SmolStr>,
    into: &mut Vec<Candidate<'v>>,
) {
    let is_written = |place: Span| written.iter().any(|expr| expr.contains(place));
    if !is_written(value.origin) || value.is_secret() || !ty.has_dynamic() {
        return;
    }
    let inner = ty.element().unwrap_or(&Type::Dynamic);
    for item in value.items().into_iter().flatten() {
        let before = into.len();
        collect(context, item, inner, written, path, into);
        into[before..].iter_mut().for_each(|candidate| candidate.is_element |= std::ptr::eq(candidate.object, item));
    }
    for entry in value.entries().into_iter().flatten() {
        let is_read = context.run.observations.keys_read.contains(&entry.key_origin);
        if is_written(entry.key_origin) && ty.field(&entry.key).is_none() && !is_read && !entry.value.is_null() {
            into.push(Candidate { object: value, entry, path: path.clone(), is_element: false });
        }
        path.push(entry.key.clone());
        collect(context, &entry.value, ty.field(&entry.key).map_or(inner, |field| &field.ty), written, path, into);
        path.pop();
    }
}

impl Candidate<'_> {
    fn is_held_by(&self, holders: &FxHashSet<SmolStr>) -> bool {
        self.path.iter().any(|name| holders.contains(name))
    }

    fn siblings(&self) -> &[Entry] {
        self.object.entries().unwrap_or_default()
    }
}

fn is_unread(candidate: &Candidate, reads: &Reads, keys_read: &FxHashSet<Span>) -> bool {
    let is_named = |entry: &Entry| reads.by_name.get(&entry.key).is_some_and(|holders| candidate.is_held_by(holders));
    let is_open = |holder: &SmolStr| holder == ANYTHING || reads.built.contains(holder);
    let may_be_read = is_named(candidate.entry)
        || reads.by_name.get(&candidate.entry.key).is_some_and(|holders| holders.iter().any(is_open));
    // The keys of a map are data, and one that is not asked for today is no mistake.
    let is_a_map = candidate.path.last().is_some_and(|name| reads.by_any_key.contains(name)) && !candidate.is_element
        || candidate
            .siblings()
            .iter()
            .any(|entry| keys_read.contains(&entry.key_origin) && !reads.by_name.contains_key(&entry.key));
    !may_be_read && !is_a_map && candidate.siblings().iter().any(is_named)
}

/// True if a module that the instance calls has that name in it, or is not at hand.
fn may_be_read_elsewhere(context: &Context, instance: ModuleInstanceId, name: &str) -> bool {
    const MAX_MODULES: usize = 100;
    let has_name = |module: &Module| module.files.iter().any(|file| file.syntax.text.contains(name));
    let mut waiting = vec![(context.run[instance].address.call_names(), context.run[instance].module.clone())];
    for _ in 0..MAX_MODULES {
        let Some((calls, module)) = waiting.pop() else { return false };
        for call in module.calls.keys() {
            let calls = [&calls[..], std::slice::from_ref(call)].concat();
            match context.sources.loader().child_module(&module, &calls) {
                Some(child) if !has_name(&child) => waiting.push((calls, child)),
                _ => return true,
            }
        }
    }
    true
}

fn report(context: &Context, input: &NamedValue, candidate: &Candidate, reads: &Reads) -> Diagnostic {
    let name = &candidate.entry.key;
    let place = candidate.entry.key_origin;
    let instance = &context.run[input.module_instance];
    let call = instance.address.without_keys();
    let diagnostic = Diagnostic::warning(place, format!("`{call}` never reads `{name}` here, so it has no effect"))
        .related(header(&instance.module.variables[&input.name].block), "this variable takes any key")
        .hide_if_sensitive(candidate.object);
    let mut wanted: Vec<&SmolStr> =
        reads.by_name.iter().filter(|(_, holders)| candidate.is_held_by(holders)).map(|(key, _)| key).collect();
    wanted.sort();
    if let Some(parent) =
        wanted.iter().find(|parent| reads.by_name.get(name).is_some_and(|holders| holders.contains(**parent)))
    {
        return diagnostic.help(format!("it reads `{parent}.{name}`"));
    }
    match closest(name, wanted.iter().filter(|wanted| candidate.object.get(wanted).is_none())) {
        Some(meant) => diagnostic.suggest(place, meant, &key(meant)),
        None => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    fn call(rule: &str, mark: &str, more: &str) -> String {
        format!(
            r#"
            module "a" {{
              source = "./a"
              rules  = [{{ id = "a", {rule} }}]
            {mark}
            }}
            #- a/main.tf
            variable "rules" {{ type = any }}
            locals {{ rules = try(jsondecode(var.rules), var.rules) }}
            resource "acme_bucket" "a" {{
              dynamic "rule" {{
                for_each = local.rules
                content {{
                  id      = rule.value.id
                  enabled = lookup(rule.value, "enabled", true)
                  dynamic "filter" {{
                    for_each = [for own in flatten([try(rule.value.filter, [])]) : own]
                    content {{ prefix = try(filter.value.prefix, null) }}
                  }}
                }}
              }}
            }}
            {more}"#
        )
    }

    #[test]
    fn a_key_that_is_misplaced_or_misspelt() {
        let mark = |words: &str| format!("#                       ^ warning: {words}");
        check(&RULE, &call("prefix = 1", &mark("it reads `filter.prefix`"), ""));
        check(&RULE, &call("enabeld = false", &mark("did you mean `enabled`"), ""));
        check(&RULE, &call("enabled = false, filter = { prefix = 1 }", "", ""));
    }

    #[test]
    fn in_a_local_unless_something_else_has_it() {
        check(
            &RULE,
            r#"
            locals {
              own    = { days = 1, note = "a" }
            #                      ^ warning: never reads `note`
              shared = { days = 1, note = "a" }
            }
            module "a" {
              source = "./a"
              rules  = [local.own, local.shared]
            }
            output "a" { value = try(1, local.shared.note) }
            #- a/main.tf
            variable "rules" { type = list(map(any)) }
            output "days" { value = var.rules[*].days }
            "#,
        );
    }

    #[test]
    fn not_if_anything_could_read_it() {
        for more in [
            "resource \"acme_disk\" \"a\" {\ncount = 0\nsize = var.rules[count.index].prefix\n}",
            "output \"a\" { value = var.rules }",
            "output \"a\" { value = jsonencode(var.rules) }",
            "output \"a\" { value = [for name in [\"prefix\"] : lookup(var.rules[0], name, null)] }",
            "locals { wrapped = { inner = var.rules[0] } }\noutput \"a\" { value = false ? try(1, local.wrapped.inner.prefix) : 0 }",
            "module \"b\" {\nsource = \"acme/b/acme\"\nrules = var.rules\n}",
        ] {
            check(&RULE, &call("prefix = 1", "", more));
        }
    }

    #[test]
    fn the_calls_of_the_module_are_followed_from_there() {
        let inner = |text: &str| {
            format!(
                r#"module "a" {{
                  source = "./inner"
                  rules  = var.rules
                }}
            #- a/inner/main.tf
            variable "rules" {{ type = any }}
            {text}"#
            )
        };
        let mark = "#                       ^ warning: never reads `note`";
        check(&RULE, &call("note = 1", mark, &inner("")));
        check(&RULE, &call("note = 1", "", &inner(r#"output "a" { value = false ? var.rules[0].note : 0 }"#)));
    }
}
