//! Where a root's outputs are read from elsewhere: through its state, or by a Terragrunt `dependency`.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Cursor;
use super::markup::{Part, code};
use super::occurrences::{Occurrence, Role, Symbol};
use super::references::reads_named;
use super::values::members;
use crate::address::{Name, Target};
use crate::analysis::reads_a_state;
use crate::config::{FileKind, Module, SourceFile};
use crate::syntax::{Expr, ExprKind, Span};
use crate::workspace::{Snapshot, path_of};

/// The words that read an output of the root `module`.
pub(super) fn reads_of_output(snapshot: &Snapshot, module: &Module, output: &str) -> Vec<Span> {
    reads_of_outputs(snapshot, module, &[output]).pop().unwrap_or_default()
}

/// For each of `outputs`, the words that read it. A read is known by its value, in which the key was written as the
/// output's label.
pub(super) fn reads_of_outputs(snapshot: &Snapshot, module: &Module, outputs: &[&str]) -> Vec<Vec<Span>> {
    let files = if snapshot.has_a_state(module) { files_that_may_read(snapshot) } else { Vec::new() };
    let reads_of = |output: &&str| {
        let Some(label) = module.outputs.get(*output).map(|output| output.block.labels[0].span) else {
            return Vec::new();
        };
        let files = files.iter().filter(|file| file.syntax.text.contains(output));
        files.flat_map(|file| reads_in(&Cursor::new(snapshot, file.clone(), 0, 0), output, label)).collect()
    };
    outputs.par_iter().map(reads_of).collect()
}

fn reads_in(file: &Cursor, output: &str, label: Span) -> Vec<Span> {
    let mut words = Vec::new();
    file.visit_sites(&mut |site| {
        site.attribute.value.walk(&mut |expr: &Expr| {
            // Each question is a run, and most reads of a name such as `id` are a resource's.
            if let ExprKind::Reference(reference) = &expr.kind
                && let Ok((Target::Declared(Name::Resource(name)), _)) = Target::of(reference)
                && file.module.resources.contains_key(&name)
                && !reads_a_state(&name)
            {
                return;
            }
            let reads = reads_named(expr, output).into_iter();
            let of_it =
                reads.filter(|(object, name)| file.moved_to(*name).key_origins(*object, output).contains(&label));
            words.extend(of_it.map(|(_, name)| file.unquoted(name)));
        });
    });
    words
}

/// The files of the modules that read a state, of the modules that they call and that call them, and of the units.
fn files_that_may_read(snapshot: &Snapshot) -> Vec<Arc<SourceFile>> {
    let graph = snapshot.graph();
    let summaries = || graph.modules().filter_map(|dir| Some((dir, graph.summary(dir)?)));
    let readers =
        summaries().filter(|(_, summary)| summary.reads_other_roots).flat_map(|(dir, _)| graph.with_callers(dir));
    let readers: FxHashSet<_> = readers.collect();
    let modules = graph.modules().filter(|dir| graph.with_callers(dir).iter().any(|caller| readers.contains(caller)));
    let of_units = summaries()
        .flat_map(|(_, summary)| &summary.input_files)
        .filter(|path| FileKind::of(path) == FileKind::OtherHcl);
    let of_units: FxHashSet<_> = of_units.collect();
    modules
        .flat_map(|dir| snapshot.module(dir).files.clone())
        .chain(of_units.into_iter().map(|path| snapshot.source(path)))
        .collect()
}

impl Cursor<'_> {
    /// Where `key` was written, in each value of the object at `object`.
    fn key_origins(&self, object: Span, key: &str) -> Vec<Span> {
        let members = self.values_of(object).iter().flat_map(members).collect::<Vec<_>>();
        members.into_iter().filter(|(name, ..)| name == key).map(|(.., origin)| origin).collect()
    }

    /// The output of another root that the name at the cursor reads.
    pub(super) fn output_of_other_root(&self) -> Option<Occurrence> {
        let step = self.step()?;
        let (name, word) = step.name().filter(|(_, span)| self.is_on(*span))?;
        let declares_it = |label: Span| {
            let module = self.snapshot.module(path_of(label.file).parent()?);
            (module.outputs.get(name)?.block.labels[0].span == label).then(|| module.dir.clone())
        };
        let dir = self
            .key_origins(step.base(), name)
            .into_iter()
            .filter(|origin| origin.is_in_a_file())
            .find_map(declares_it)?;
        let symbol = Symbol::Declared(dir, Name::Output(name.into()));
        Some(Occurrence { symbol, role: Role::Reads, word: self.unquoted(word), whole: word })
    }
}

/// A hover's note on an output of another root.
pub(super) fn assumption(cursor: &Cursor, _: Span) -> Vec<Part> {
    let may_read_one = cursor.file.kind == FileKind::OtherHcl || cursor.module.reads_other_roots();
    let read = if may_read_one { cursor.output_of_other_root() } else { None };
    let Some(Occurrence { symbol: Symbol::Declared(dir, Name::Output(name)), .. }) = read else { return Vec::new() };
    let description =
        cursor.snapshot.module(&dir).outputs.get(&name).and_then(|output| Some(output.description()?.to_string()));
    let note = format!(
        "This is an output of {}, assuming that it is applied as it is written.",
        code(cursor.snapshot.name_of_root(&dir))
    );
    description.map(Part::Quoted).into_iter().chain([Part::Prose(note)]).collect()
}
