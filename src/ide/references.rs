//! Every place that names what the cursor is on, in this module and beyond.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Cursor;
use super::cursor::{StepAt, steps_of};
use super::occurrences::{Occurrence, Role, Symbol};
use super::other_roots::reads_of_output;
use crate::address::Name;
use crate::config::{Module, SourceFile};
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::Value;
use crate::workspace::Snapshot;

pub fn references(cursor: &Cursor, with_declaration: bool) -> Vec<Span> {
    let found = cursor
        .occurrence()
        .or_else(|| cursor.output_of_other_root())
        .map(|at| everywhere(cursor, &at.symbol))
        .unwrap_or_default();
    found.into_iter().filter(|other| with_declaration || other.role != Role::Declares).map(|other| other.word).collect()
}

/// The places in the cursor's own file, and whether each gives the thing its value.
pub fn highlights(cursor: &Cursor) -> Vec<(Span, bool)> {
    let Some(at) = cursor.occurrence() else { return Vec::new() };
    let same = cursor.occurrences().into_iter().filter(|other| other.symbol == at.symbol);
    same.map(|other| (other.word, matches!(other.role, Role::Declares | Role::Sets))).collect()
}

/// With the reads of an output whose module's value has come a longer way.
pub(super) fn everywhere(cursor: &Cursor, symbol: &Symbol) -> Vec<Occurrence> {
    let mut found = spelled_out(cursor, symbol);
    if let Symbol::Declared(dir, name @ Name::Output(output)) = symbol {
        let module = cursor.snapshot.module(dir);
        let read = |word| Occurrence { symbol: symbol.clone(), role: Role::Reads, word, whole: word };
        for file in files_naming(cursor.snapshot, &module, name).filter(|file| file.module.dir != module.dir) {
            found.extend(indirect_reads(&file, &module, output).into_iter().map(read));
        }
        found.extend(reads_of_output(cursor.snapshot, &module, output).into_iter().map(read));
    }
    in_order(found)
}

/// The places that name the thing by its address.
pub(super) fn spelled_out(cursor: &Cursor, symbol: &Symbol) -> Vec<Occurrence> {
    let mut found = match symbol {
        Symbol::Bound { .. } => cursor.occurrences(),
        Symbol::Declared(dir, name) => {
            let files = files_naming(cursor.snapshot, &cursor.snapshot.module(dir), name);
            files.flat_map(|file| file.occurrences()).collect()
        }
    };
    found.retain(|other| other.symbol == *symbol);
    in_order(found)
}

fn in_order(mut found: Vec<Occurrence>) -> Vec<Occurrence> {
    found.sort_by_key(|other| other.word);
    found.dedup_by_key(|other| other.word);
    found
}

/// The modules in which a declaration of `module` can be named.
pub(super) fn modules_seeing(snapshot: &Snapshot, module: &Arc<Module>, name: &Name) -> Vec<Arc<Module>> {
    let mut modules = vec![module.clone()];
    if !matches!(name, Name::Local(_)) {
        modules.extend(snapshot.graph().with_callers(&module.dir).iter().skip(1).map(|dir| snapshot.module(dir)));
    }
    modules
}

/// A cursor in each file that may name a declaration of `module`.
pub(super) fn files_naming<'s>(
    snapshot: &'s Snapshot,
    module: &Arc<Module>,
    name: &Name,
) -> impl Iterator<Item = Cursor<'s>> + use<'s> {
    let mut files: Vec<_> = files_of(snapshot, &modules_seeing(snapshot, module, name)).collect();
    files.retain(|file| file.syntax.text.contains(name.last_word().as_str()));
    files.into_iter().map(|file| Cursor::new(snapshot, file, 0, 0))
}

pub(super) fn files_of(snapshot: &Snapshot, modules: &[Arc<Module>]) -> impl Iterator<Item = Arc<SourceFile>> {
    modules.iter().flat_map(|module| module.files.iter().cloned().chain(snapshot.companions(module)))
}

/// Reads of an output through a local, a loop or a function: `[for m in module.x : m.id]`.
fn indirect_reads(file: &Cursor, module: &Module, output: &str) -> Vec<Span> {
    let direct: FxHashSet<Span> = file.occurrences().iter().map(|other| other.word).collect();
    let mut reads = Vec::new();
    file.visit_sites(&mut |site| {
        site.attribute.value.walk(&mut |expr| {
            for (object, name) in reads_named(expr, output) {
                if !direct.contains(&file.unquoted(name))
                    && file.moved_to(name).values_of(object).iter().any(|value| is_outputs_of(value, module))
                {
                    reads.push(file.unquoted(name));
                }
            }
        });
    });
    reads
}

/// The object and the name of each `object.name`, `object["name"]` or `lookup(object, "name")` that `expr` makes.
pub(super) fn reads_named(expr: &Expr, name: &str) -> Vec<(Span, Span)> {
    if let ExprKind::Call(call) = &expr.kind
        && call.name.text.trim_start_matches("core::") == "lookup"
        && let [object, key, ..] = &call.arguments[..]
        && matches!(&key.kind, ExprKind::String(key) if key == name)
    {
        return vec![(object.span, key.span)];
    }
    let read = |step: &StepAt| step.name().filter(|(read, _)| *read == name).map(|(_, span)| (step.base(), span));
    steps_of(expr).iter().filter_map(read).collect()
}

/// An object with just a module's outputs, whose keys were written in no literal and no type.
pub(super) fn is_outputs_of(value: &Value, module: &Module) -> bool {
    let members = super::values::members(value);
    !members.is_empty()
        && members.len() == module.outputs.len()
        && members.iter().all(|(name, _, written)| module.outputs.contains_key(name) && !written.is_in_a_file())
}
