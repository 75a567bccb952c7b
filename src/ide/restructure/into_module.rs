//! Moves blocks into a module that their own module calls, be it a new one or one that is there.

mod interface;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;

use self::interface::Interface;
use super::check::{self, Proof};
use super::crossing::{Passing, word_for};
use super::mentions::NewNames;
use super::providers::{self, providers_argument};
use super::selection::{Selection, is_in_the_state};
use super::statements::{self, Move, moved_blocks};
use super::text::{add_arguments, append, laid_out_like};
use super::{Refusal, Rewrite};
use crate::address::{ModuleSource, Name};
use crate::config::{Module, ModuleCall, ModuleOrigin, ProviderRef, Repetition};
use crate::diagnostic::Edit;
use crate::ide::Cursor;
use crate::ide::edit::{formatted, local_source, unused_name};
use crate::syntax::{Span, is_identifier, quote};
use crate::workspace::path_of;

/// The module that the blocks go to.
struct Destination<'a> {
    /// The name of its call.
    name: &'a str,
    dir: PathBuf,
    /// A new module is empty, and has no call yet.
    module: Arc<Module>,
    call: Option<&'a ModuleCall>,
}

fn folder_for(cursor: &Cursor, name: &str) -> PathBuf {
    cursor.module.dir.join("modules").join(name)
}

fn is_taken(cursor: &Cursor, name: &str) -> bool {
    cursor.module.calls.contains_key(name) || !cursor.snapshot.listing(&folder_for(cursor, name)).is_empty()
}

pub fn suggested_name(cursor: &Cursor, selection: &Selection) -> String {
    let first = selection.names.iter().find(|name| is_in_the_state(name)).unwrap_or(&selection.names[0]);
    unused_name(&word_for(first), |name| is_taken(cursor, name))
}

/// The calls of local modules that have one instance, the nearest first.
pub fn possible_calls(cursor: &Cursor, selection: &Selection) -> impl Iterator<Item = String> + use<> {
    let is_possible = |call: &ModuleCall| {
        call.source.as_deref().is_some_and(ModuleSource::is_local)
            && matches!(call.repetition, Repetition::Single)
            && !selection.contains(call.block.span)
    };
    let mut calls: Vec<_> = cursor.module.calls.iter().filter(|(_, call)| is_possible(call)).collect();
    calls.sort_by_key(|(_, call)| {
        (call.block.span.file != cursor.selection.file, call.block.span.start.abs_diff(cursor.offset()))
    });
    calls.into_iter().map(|(name, _)| name.to_string()).collect::<Vec<_>>().into_iter()
}

pub fn extract(cursor: &Cursor, selection: &Selection, name: Option<&str>) -> Result<Rewrite, Refusal> {
    let name = &name.map_or_else(|| suggested_name(cursor, selection), str::to_owned);
    if !is_identifier(name) {
        return Err("A module's name starts with a letter or `_`, and has only letters, digits, `_` and `-`.".into());
    }
    if is_taken(cursor, name) {
        return Err(format!("There is a call or a folder for a module `{name}` already."));
    }
    let destination = Destination { name, dir: folder_for(cursor, name), module: Arc::default(), call: None };
    let edits = move_blocks(cursor, selection, &destination)?;
    let notice = format!("Extracted to modules/{name}. The plan has only moves. Save all files, and run `init`.");
    Ok(Rewrite { edits, notice })
}

pub fn move_into(cursor: &Cursor, selection: &Selection, name: &str) -> Result<Rewrite, Refusal> {
    let snapshot = cursor.snapshot;
    let module = snapshot.child_module(&cursor.module, name).filter(|module| module.origin == ModuleOrigin::Local);
    let is_possible = possible_calls(cursor, selection).any(|call| call == name);
    let (Some(module), true) = (module, is_possible) else {
        return Err(format!("`module.{name}` is not one instance of a local module."));
    };
    check::is_readable(snapshot, &module)?;
    check_has_no_other_call(cursor, name, &module)?;
    let call = cursor.module.calls.get(name);
    if call.is_some_and(|call| call.block.body.json) || module.files.iter().any(|file| file.syntax.body.json) {
        return Err(format!("`module.{name}` is written in JSON, which a refactor does not edit."));
    }
    let edits = move_blocks(cursor, selection, &Destination { name, dir: module.dir.clone(), module, call })?;
    Ok(Rewrite { edits, notice: format!("Moved into `module.{name}`. The plan has only moves. Save all files.") })
}

fn check_has_no_other_call(cursor: &Cursor, name: &str, module: &Module) -> Result<(), Refusal> {
    let snapshot = cursor.snapshot;
    let also = "would make these blocks too";
    if snapshot.has_a_state(module) {
        return Err(format!("The module is also run as a root, which {also}."));
    }
    for caller in snapshot.calling(module) {
        for (other, call) in snapshot.calls_to(&caller, &module.dir) {
            let is_this_call = caller.dir == cursor.module.dir && other == name;
            if !is_this_call {
                return Err(format!("`module.{other}` at {} {also}.", snapshot.label(call.block.span)));
            }
        }
    }
    Ok(())
}

fn move_blocks(cursor: &Cursor, selection: &Selection, destination: &Destination) -> Result<Vec<Edit>, Refusal> {
    let snapshot = cursor.snapshot;
    let module = &cursor.module;
    let is_moved = |word: &str| word == destination.name || selection.names.iter().any(|it| it.last_word() == word);
    check::has_no_override(snapshot, module, is_moved)?;
    check::no_test_names(cursor, |name| selection.declares(name))?;

    // Passing values whole keeps even the unknown ones as they are, so the preview can prove that for all inputs.
    // The narrower interface means the same, and is taken if the preview agrees as far as it can tell.
    let whole = edits_for(cursor, selection, destination, Passing::Whole)?;
    check::keeps_the_plan(snapshot, module, &destination.dir, &whole, Proof::ForAllInputs)?;
    let narrow = edits_for(cursor, selection, destination, Passing::Narrow)?;
    let is_as_good = narrow == whole
        || check::keeps_the_plan(snapshot, module, &destination.dir, &narrow, Proof::ForKnownInputs).is_ok();
    Ok(if is_as_good { narrow } else { whole })
}

fn edits_for(
    cursor: &Cursor,
    selection: &Selection,
    destination: &Destination,
    passing: Passing,
) -> Result<Vec<Edit>, Refusal> {
    let snapshot = cursor.snapshot;
    let module = &cursor.module;
    let names = NewNames::new(&selection.names, "", |name| destination.module.declaration(name).is_some());
    let interface = Interface::between(cursor, selection, destination, &names, passing)?;
    let used = providers::used_by(snapshot, module, &selection.names);
    let mut inside = interface.in_moved_blocks;
    inside.extend(selection.blocks.iter().flat_map(|block| names.in_declarations(block)));
    inside.extend(keep_providers(cursor, selection, destination, &used)?);
    let moved_calls = module.calls.values().filter(|call| selection.contains(call.block.span));
    inside.extend(moved_calls.filter_map(|call| statements::source_from(call, &module.dir, &destination.dir)));

    let moves: Vec<Move> = (selection.names.iter().filter(|name| is_in_the_state(name)))
        .map(|name| Move { from: name.to_string(), to: format!("module.{}.{}", destination.name, names.of(name)) })
        .collect();
    let mut edits = interface.elsewhere;
    edits.extend(statements::follow(module, &moves));
    let call = match destination.call {
        Some(call) => {
            let added = add_arguments(module, &call.block, &formatted(&interface.arguments), &edits);
            edits.extend(added);
            String::new()
        }
        None => new_call(cursor, destination, &used, &interface.arguments),
    };
    edits.extend(selection.replace_with(&formatted(&(call + &moved_blocks(&moves)))));

    let child = &destination.module;
    let additions = [
        (destination.file_for(None, "main.tf"), laid_out_like(&cursor.file, selection.text(&inside))),
        (
            destination.file_for(child.variables.values().last().map(|it| it.block.span), "variables.tf"),
            formatted(&interface.variables),
        ),
        (
            destination.file_for(child.outputs.values().last().map(|it| it.block.span), "outputs.tf"),
            formatted(&interface.outputs),
        ),
    ];
    for path in additions.iter().map(|(path, _)| path).collect::<IndexSet<_>>() {
        let texts = additions.iter().filter(|(other, text)| other == path && !text.is_empty());
        let text = texts.map(|(_, text)| text.trim_end()).collect::<Vec<_>>().join("\n\n");
        edits.extend(append(snapshot, path, &text, &cursor.file));
    }
    let is_new = destination.call.is_none();
    edits.extend(providers::require(snapshot, (module, &cursor.file), (child, &destination.dir), &used, is_new)?);
    Ok(edits)
}

impl Destination<'_> {
    /// The file that has the block `beside`, or else the one of the usual name.
    fn file_for(&self, beside: Option<Span>, usual: &str) -> PathBuf {
        beside.map_or_else(|| self.dir.join(usual), |block| path_of(block.file).to_path_buf())
    }
}

fn new_call(cursor: &Cursor, destination: &Destination, used: &IndexSet<ProviderRef>, arguments: &str) -> String {
    let mut parts = vec![format!("source = {}\n", quote(&local_source(&cursor.module.dir, &destination.dir)))];
    // An alias is never inherited, and once one is passed the defaults have to be listed too.
    if used.iter().any(|provider| provider.alias.is_some()) {
        parts.push(providers_argument(used.iter().map(|provider| (provider.clone(), provider.clone()))));
    }
    if !arguments.is_empty() {
        parts.push(arguments.to_owned());
    }
    format!("module \"{}\" {{\n{}}}\n\n", destination.name, parts.join("\n"))
}

/// Makes the moved blocks name their provider configurations as the call that is there passes them.
fn keep_providers(
    cursor: &Cursor,
    selection: &Selection,
    destination: &Destination,
    used: &IndexSet<ProviderRef>,
) -> Result<Vec<Edit>, Refusal> {
    let Some(call) = destination.call else { return Ok(Vec::new()) };
    let passed = call.providers.as_deref().unwrap_or_default();
    let inner_name = |outer: &ProviderRef| {
        let is_inherited = outer.alias.is_none() && passed.iter().all(|(inner, _)| inner != outer);
        let listed = passed.iter().find(|(_, given)| given == outer).map(|(inner, _)| inner.clone());
        listed.or(is_inherited.then(|| outer.clone()))
    };
    if let Some(missing) = used.iter().find(|outer| inner_name(outer).is_none()) {
        return Err(format!("`module.{}` does not get the provider `{missing}`. Pass it first.", destination.name));
    }
    let renamed = |outer: &ProviderRef| inner_name(outer).unwrap_or(outer.clone());
    let mut edits = Vec::new();
    for name in selection.names.iter().filter(|name| !matches!(name, Name::Local(_))) {
        let (changed, added) = providers::redirect(cursor.snapshot, &cursor.module, name, &renamed);
        edits.extend(changed);
        if let Some(block) = cursor.module.block_of(name) {
            edits.extend(add_arguments(&cursor.module, block, &added, &[]));
        }
    }
    Ok(edits)
}
