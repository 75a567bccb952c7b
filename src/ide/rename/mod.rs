//! Renaming, with the `moved` block that keeps an object alive.
//!
//! Start with [`rename`].

mod output_flow;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cursor;
use super::edit::{blocks_after, moved_block};
use super::occurrences::{Role, Symbol};
use super::reach::{check_all_read, check_unshared};
use super::references::spelled_out;
use crate::address::{Address, Mode, Name, ResourceName};
use crate::config::language::RESERVED_INPUTS;
use crate::config::{Module, ModuleOrigin};
use crate::diagnostic::{Edit, indentation, remove_item_in};
use crate::syntax::{Block, Span, is_identifier};
use crate::workspace::Snapshot;

const RESERVED_WORDS: [&str; 14] = [
    "var",
    "local",
    "module",
    "data",
    "each",
    "count",
    "self",
    "path",
    "terraform",
    "true",
    "false",
    "null",
    "for",
    "in",
];

/// The name that would be renamed, or why nothing can be.
pub fn prepare(cursor: &Cursor) -> Result<Span, String> {
    Ok(renamable(cursor)?.1)
}

fn renamable(cursor: &Cursor) -> Result<(Symbol, Span), String> {
    let at = cursor
        .occurrence()
        .or_else(|| cursor.output_of_other_root())
        .ok_or("There is nothing here that can be renamed.")?;
    if let Symbol::Declared(dir, name) = &at.symbol {
        if cursor.snapshot.origin_of(dir) != ModuleOrigin::Local {
            return Err(format!("`{name}` belongs to an installed module, which `init` would overwrite."));
        }
        if matches!(name, Name::Module(_)) && cursor.snapshot.module(dir).is_stack() {
            return Err("A Stack has no `moved` blocks, so a new name would replace all that the component has.".into());
        }
        cursor.snapshot.module(dir).declaration(name).ok_or(format!("`{name}` is not declared."))?;
    }
    Ok((at.symbol, at.word))
}

pub fn rename(cursor: &Cursor, new: &str) -> Result<Vec<Edit>, String> {
    let (symbol, word) = renamable(cursor)?;
    if !is_identifier(new) {
        return Err(format!(
            "`{new}` is not a valid name: start with a letter or `_`, and go on with letters, digits, `_` or `-`."
        ));
    }
    if cursor.slice(word) == new {
        return Ok(Vec::new());
    }
    let named = spelled_out(cursor, &symbol).into_iter().filter(|other| other.role != Role::Recalls);
    let mut edits: Vec<Edit> = named.map(|other| Edit::replace(other.word, new)).collect();
    match &symbol {
        &Symbol::Bound { declaration, scope } => {
            check_binding(cursor, declaration, scope, new)?;
            name_iterator(cursor, declaration, new, &mut edits)?;
        }
        Symbol::Declared(dir, old) => {
            let module = cursor.snapshot.module(dir);
            let renamed = old.with_last_word(new);
            check_declaration(&module, &renamed)?;
            check_unused(cursor, &module, &renamed)?;
            check_all_read(cursor.snapshot, &module, old)?;
            let further = match old {
                Name::Output(output) => reads_in_callers(cursor, &module, output)?,
                Name::Variable(variable) => in_shared_files(cursor.snapshot, &module, variable)?,
                _ => Vec::new(),
            };
            edits.extend(further.into_iter().map(|word| Edit::replace(word, new)));
            edits.sort_by_key(|edit| edit.span);
            edits.dedup();
            edits.extend(moves(&module, old, &renamed)?);
            check_unshared(cursor.snapshot, &edits)?;
        }
    }
    Ok(edits)
}

/// The words that read an output, also through locals, loops and functions.
fn reads_in_callers(cursor: &Cursor, module: &Module, output: &str) -> Result<Vec<Span>, String> {
    let snapshot = cursor.snapshot;
    let mut words = super::other_roots::reads_of_output(snapshot, module, output);
    for caller in snapshot.calling(module) {
        let reads = output_flow::reads_of(snapshot, &caller, &module.dir, output).map_err(|obstacle| {
            format!(
                "Renaming this output could change the plan: at {}, {}.",
                snapshot.label(obstacle.span),
                obstacle.what
            )
        })?;
        for read in reads {
            words.extend(caller.file(read.file).map(|file| Cursor::new(snapshot, file.clone(), 0, 0).unquoted(read)));
        }
    }
    Ok(words)
}

/// The words that set a variable in files that may serve other roots, unless one of those takes the value too.
fn in_shared_files(snapshot: &Snapshot, module: &Module, variable: &str) -> Result<Vec<Span>, String> {
    let graph = snapshot.graph();
    let mut words = in_given_var_files(snapshot, module, variable)?;
    for file in snapshot.companions(module) {
        let cursor = Cursor::new(snapshot, file.clone(), 0, 0);
        let Some(name) = cursor.input_names().into_iter().find(|name| name.text == variable) else { continue };
        let takes_it_too = |other: &Arc<Module>| other.dir != module.dir && other.variables.contains_key(variable);
        if let Some(other) = snapshot.modules_served_by(&file.path).into_iter().find(takes_it_too) {
            return Err(format!(
                "{} sets this variable for {} too.",
                snapshot.label(name.span),
                snapshot.name_of_root(&other.dir)
            ));
        }
        words.push(cursor.unquoted(name.span));
    }
    for unit in graph.units_running(&module.dir).chain([&module.dir]).filter_map(|dir| snapshot.unit(dir)) {
        let given = unit.inputs.entries.iter().find(|input| input.key == variable);
        let is_renamed = |origin: Span| words.iter().any(|word| origin.contains(*word));
        if unit.inputs.rest.is_some() || given.is_some_and(|input| !is_renamed(input.key_origin)) {
            let unit = snapshot.name_of_root(&unit.place.dir);
            return Err(format!("The unit {unit} may set this variable other than by a key of its `inputs`."));
        }
    }
    Ok(words)
}

/// The words that set a variable in the tfvars files that the settings give to every root.
fn in_given_var_files(snapshot: &Snapshot, module: &Module, variable: &str) -> Result<Vec<Span>, String> {
    let mut words = Vec::new();
    if !snapshot.setup(&module.dir).is_root() {
        return Ok(words);
    }
    for path in &snapshot.settings(&module.dir).var_files {
        let file = snapshot.source(path);
        let Some(entry) = file.syntax.body.attribute(variable) else { continue };
        let takes_it_too = |other: &Arc<Module>| {
            other.dir != module.dir
                && other.variables.contains_key(variable)
                && snapshot.settings(&other.dir).var_files.contains(path)
                && snapshot.setup(&other.dir).is_root()
        };
        if let Some(other) = snapshot.all_modules().into_iter().find(takes_it_too) {
            let place = snapshot.label(entry.name.span);
            let root = snapshot.name_of_root(&other.dir);
            return Err(format!("{place} sets this variable for the root {root} too."));
        }
        words.push(Cursor::new(snapshot, file.clone(), 0, 0).unquoted(entry.name.span));
    }
    Ok(words)
}

/// What already spells the new name, such as a spare entry of a tfvars file, would come to mean this.
fn check_unused(cursor: &Cursor, module: &Module, new: &Name) -> Result<(), String> {
    let spelled = spelled_out(cursor, &Symbol::Declared(module.dir.clone(), new.clone()));
    let mut uses: Vec<Span> =
        spelled.iter().filter(|other| other.role != Role::Recalls).map(|other| other.word).collect();
    match new {
        Name::Output(output) => uses.extend(reads_in_callers(cursor, module, output)?),
        Name::Variable(variable) => uses.extend(in_given_var_files(cursor.snapshot, module, variable)?),
        _ => {
            let removes_it = |block: &&Arc<Block>| {
                Address::given_in(block, "from").is_some_and(|from| from.to_string() == new.to_string())
            };
            uses.extend(module.blocks_named("removed").filter(removes_it).map(|block| block.span));
        }
    }
    match uses.first() {
        Some(&place) => Err(format!("`{new}` is already named at {}.", cursor.snapshot.label(place))),
        None => Ok(()),
    }
}

fn check_declaration(module: &Module, new: &Name) -> Result<(), String> {
    match new {
        _ if module.declaration(new).is_some() => Err(format!("`{new}` is already declared in this module.")),
        Name::Variable(word) if RESERVED_INPUTS.contains(&word.as_str()) => {
            Err(format!("A variable cannot be named `{word}`, which has its own meaning in a `module` block."))
        }
        _ => Ok(()),
    }
}

fn check_binding(cursor: &Cursor, declaration: Span, scope: Span, new: &str) -> Result<(), String> {
    if RESERVED_WORDS.contains(&new) {
        return Err(format!("`{new}` has its own meaning in expressions."));
    }
    let reach = Span { start: declaration.start.min(scope.start), ..scope };
    let clashes = cursor.occurrences().into_iter().any(|other| {
        let is_sibling = matches!(other.symbol, Symbol::Bound { scope: shared, .. } if shared == scope);
        (is_sibling || reach.contains(other.whole)) && cursor.slice(other.whole).split('.').next() == Some(new)
    });
    if clashes { Err(format!("`{new}` already means something else where this name is used.")) } else { Ok(()) }
}

/// An iterator that is named by its block's label needs an `iterator` argument instead.
fn name_iterator(cursor: &Cursor, declaration: Span, new: &str, edits: &mut Vec<Edit>) -> Result<(), String> {
    let at = cursor.moved_to(declaration);
    let Some(for_each) = at.header().and_then(|dynamic| dynamic.body.attribute("for_each")) else { return Ok(()) };
    if cursor.file.syntax.body.json {
        return Err("Add an `iterator` property to this block first.".into());
    }
    edits.retain(|edit| edit.span != declaration);
    let indentation = indentation(cursor.text(), for_each.span.start);
    edits.push(Edit::replace(for_each.span.before(), format!("iterator = {new}\n{indentation}")));
    Ok(())
}

fn moves(module: &Module, old: &Name, new: &Name) -> Result<Vec<Edit>, String> {
    if !matches!(old, Name::Module(_) | Name::Resource(ResourceName { mode: Mode::Managed, .. })) {
        return Ok(Vec::new());
    }
    let declared = module.block_of(old).and_then(|block| Some((block, module.file(block.span.file)?)));
    let native = declared.filter(|(block, _)| !block.body.json);
    let (block, file) =
        native.ok_or(format!("`{old}` is declared in JSON, where its `moved` block cannot be written for you."))?;
    let mut edits = vec![blocks_after(file, block.span, &moved_block(old, new))];
    // Back at an earlier name, the block that moved it away would close a circle.
    for earlier in module.blocks_named("moved") {
        let from = Address::given_in(earlier, "from");
        if from.is_some_and(|from| from.to_string() == new.to_string()) {
            if !leads_to(module, &new.to_string(), &old.to_string()) {
                return Err(format!("A `moved` block already says that `{new}` became something else."));
            }
            edits.extend(module.file(earlier.span.file).map(|file| remove_item_in(&file.syntax.text, earlier.span)));
        }
    }
    Ok(edits)
}

fn leads_to(module: &Module, start: &str, end: &str) -> bool {
    let address = |block, name| Some(Address::given_in(block, name)?.to_string());
    let moves: FxHashMap<String, String> =
        module.blocks_named("moved").filter_map(|block| address(block, "from").zip(address(block, "to"))).collect();
    let chain = std::iter::successors(Some(start), |at| moves.get(*at).map(String::as_str));
    chain.take(moves.len() + 1).any(|at| at == end)
}
