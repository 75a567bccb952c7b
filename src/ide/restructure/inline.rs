//! Puts the blocks of a local module in the place of its call.

mod values;

use std::sync::Arc;

use indexmap::IndexSet;
use smol_str::SmolStr;

use self::values::Values;
use super::check::{self, Proof};
use super::mentions::{NewNames, Use, uses_in};
use super::providers;
use super::selection::{declared_by, is_in_the_state};
use super::statements::{self, Move, first_block_of, moved_blocks};
use super::text::{add_arguments, interpolation_around, laid_out_like};
use super::{Refusal, Rewrite};
use crate::address::{ModuleSource, Name};
use crate::config::{Module, ModuleCall, ModuleOrigin, ProviderRef, Repetition};
use crate::diagnostic::{Edit, listed, with_comments};
use crate::ide::Cursor;
use crate::ide::edit::{edited, escaped, formatted, local_source, unused_name};
use crate::syntax::{Block, Call, ExprKind, Span};

/// The call of a local module whose header has the cursor.
pub fn call_at<'c>(cursor: &'c Cursor) -> Option<(&'c SmolStr, &'c ModuleCall)> {
    let block = cursor.header().filter(|block| block.kind.text == "module")?;
    let (name, call) = cursor.module.calls.get_key_value(&block.labels.first()?.text)?;
    call.source.as_deref().is_some_and(ModuleSource::is_local).then_some((name, call))
}

struct Inlining<'a> {
    cursor: &'a Cursor<'a>,
    name: &'a SmolStr,
    call: &'a ModuleCall,
    child: Arc<Module>,
    /// What the child's blocks declare, and what that is called in the caller.
    declared: Vec<Name>,
    names: NewNames,
}

pub fn inline(cursor: &Cursor) -> Result<Rewrite, Refusal> {
    let snapshot = cursor.snapshot;
    let module = &cursor.module;
    let (name, call) = call_at(cursor).ok_or("Put the cursor on the header of a call of a local module.")?;
    let child = snapshot.child_module(module, name).filter(|child| child.origin == ModuleOrigin::Local);
    let child = child.ok_or("The module's folder cannot be read.")?;
    check_can_be_inlined(cursor, name, call, &child)?;

    let declared: Vec<Name> = child.names().filter(|name| !matches!(name, Name::Variable(_))).collect();
    let is_taken = |own: &Name| module.declaration(own).is_some();
    let names = NewNames::new(&declared, &format!("{name}_"), is_taken);
    let inlining = Inlining { cursor, name, call, child, declared, names };
    let edits = inlining.edits()?;
    check::keeps_the_plan(snapshot, module, &inlining.child.dir, &edits, Proof::ForKnownInputs)?;
    Ok(Rewrite { edits, notice: inlining.notice() })
}

fn check_can_be_inlined(cursor: &Cursor, name: &str, call: &ModuleCall, child: &Module) -> Result<(), Refusal> {
    let snapshot = cursor.snapshot;
    check::is_readable(snapshot, child)?;
    check::has_no_override(snapshot, &cursor.module, |word| word == name)?;
    check::has_no_override(snapshot, child, |_| true)?;
    check::no_test_names(cursor, |moved| *moved == Name::Module(name.into()))?;
    if let Some(repetition) = Repetition::attribute(&call.repetition) {
        return Err(format!("The call has `{}`, which its blocks cannot all take over.", repetition.name.text));
    }
    if child.files.iter().any(|file| file.syntax.body.json) {
        return Err("The module is written in JSON, which a refactor does not edit.".into());
    }
    match child.providers.iter().find(|provider| provider.has_settings()) {
        Some(provider) => Err(format!("The module configures the provider `{}` itself.", provider.name)),
        None => Ok(()),
    }
}

impl Inlining<'_> {
    fn edits(&self) -> Result<Vec<Edit>, Refusal> {
        let snapshot = self.cursor.snapshot;
        let module = &self.cursor.module;
        let child = &self.child;
        let uses = uses_in(child);
        let mut inside: Vec<Edit> = uses.iter().filter_map(|used| self.renamed(used)).collect();
        let values = Values::new(self, &uses, &mut inside)?;
        for block in &child.blocks {
            inside.extend(self.in_block(block));
        }

        let moves: Vec<Move> = (self.declared.iter().filter(|name| is_in_the_state(name)))
            .map(|old| Move { from: format!("module.{}.{old}", self.name), to: self.names.of(old).to_string() })
            .collect();
        let mut parts = vec![values.locals];
        for file in &child.files {
            let kept = file.syntax.body.blocks.iter().filter(|block| is_kept(block));
            let texts: Vec<String> = kept.map(|block| edited(file, with_comments(file, block.span), &inside)).collect();
            parts.push(laid_out_like(file, texts.join("\n\n")));
        }
        parts.push(formatted(&moved_blocks(&moves)));
        let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect();

        let mut edits = values.in_caller;
        edits.push(Edit::replace(self.call.block.span, parts.join("\n\n")));
        edits.extend(statements::follow(module, &moves));
        let used = providers::used_by(snapshot, child, &self.declared);
        let inherited: IndexSet<ProviderRef> = used.into_iter().filter(|own| self.in_caller(own) == *own).collect();
        edits.extend(providers::require(
            snapshot,
            (child, &self.cursor.file),
            (module, &module.dir),
            &inherited,
            false,
        )?);
        Ok(edits)
    }

    fn renamed(&self, used: &Use) -> Option<Edit> {
        if used.is_path_module() {
            return Some(self.folder(used));
        }
        self.names.in_mention(&used.mention()?)
    }

    /// What takes the place of `path.module`.
    fn folder(&self, used: &Use) -> Edit {
        let caller = &self.cursor.module.dir;
        let way = local_source(caller, &self.child.dir);
        let way = escaped(way.trim_start_matches("./").trim_end_matches('/'));
        // A root's own folder is `.`, which Terraform leaves out of the paths of the modules that it calls.
        let is_root = self.cursor.snapshot.graph().callers(caller).is_empty();
        let is_only_read = used.is_in_call(Call::reads_a_path);
        let text = if is_root && !is_only_read { way } else { format!("${{path.module}}/{way}") };
        match interpolation_around(&self.child, used.span()) {
            Some(interpolation) => Edit::replace(interpolation, text),
            None => Edit::replace(used.span(), format!("\"{text}\"")),
        }
    }

    /// The caller's name for one of the module's provider configurations.
    fn in_caller(&self, own: &ProviderRef) -> ProviderRef {
        let passed = self.call.providers.iter().flatten().find(|(inner, _)| inner == own);
        passed.map_or(own, |(_, outer)| outer).clone()
    }

    fn in_block(&self, block: &Block) -> Vec<Edit> {
        let child = &self.child;
        let mut edits = self.names.in_declarations(block);
        match (block.kind.text.as_str(), &declared_by(block)[..]) {
            ("moved" | "removed" | "import", _) => edits.extend(self.in_statement(block)),
            ("check", _) => {
                let is_taken = |name: &str| {
                    self.cursor.module.blocks_named("check").any(|it| it.labels.iter().any(|label| label.text == name))
                };
                let taken = block.labels.iter().filter(|label| is_taken(&label.text));
                edits
                    .extend(taken.map(|it| Edit::replace(it.span, format!("\"{}\"", unused_name(&it.text, is_taken)))));
                edits.extend(block.body.blocks_named("data").flat_map(|data| self.in_block(data)));
            }
            (_, [name @ (Name::Resource(_) | Name::Module(_))]) => {
                let (changed, mut added) =
                    providers::redirect(self.cursor.snapshot, child, name, &|own| self.in_caller(own));
                edits.extend(changed);
                if let Name::Module(call) = name {
                    edits.extend(statements::source_from(&child.calls[call], &child.dir, &self.cursor.module.dir));
                }
                if let Some(waited_for) = self.waited_for() {
                    match block.body.attribute("depends_on") {
                        Some(own) => {
                            let bracket = Span { end: own.value.span.start + 1, ..own.value.span };
                            edits.push(Edit::replace(bracket, format!("[{waited_for}, ")));
                        }
                        None => added += &format!("depends_on = [{waited_for}]\n"),
                    }
                }
                edits.extend(add_arguments(child, block, &added, &[]));
            }
            _ => {}
        }
        edits
    }

    /// The entries of the call's `depends_on`, which each of the module's blocks takes over.
    fn waited_for(&self) -> Option<String> {
        let ExprKind::Tuple(entries) = &self.call.block.body.attribute("depends_on")?.value.kind else { return None };
        let texts: Vec<&str> = entries.iter().map(|entry| self.cursor.slice(entry.span)).collect();
        (!texts.is_empty()).then(|| texts.join(", "))
    }

    /// The module's own statements are about the old addresses, but for an import, which needs a block.
    fn in_statement(&self, block: &Block) -> Vec<Edit> {
        let addresses =
            ["from", "to"].into_iter().filter_map(|side| first_block_of(&block.body.attribute(side)?.value));
        let edit = |(name, span): (Name, Span)| match block.kind.text.as_str() {
            "import" => Edit::replace(span, self.names.of(&name).to_string()),
            _ => Edit::replace(span, format!("module.{}.{name}", self.name)),
        };
        addresses.map(edit).collect()
    }

    fn notice(&self) -> String {
        let has_conditions = |name: &Name| self.child.block_of(name).is_some_and(|block| !block.body.blocks.is_empty());
        let variables = self.child.variables.keys().cloned().map(Name::Variable);
        let outputs = self.child.outputs.keys().cloned().map(Name::Output);
        let unchecked: Vec<String> = variables.chain(outputs).filter(has_conditions).map(|it| it.to_string()).collect();
        let mut notice =
            format!("Inlined `module.{}`. The plan has only moves. Its folder is left as it is.", self.name);
        if !unchecked.is_empty() {
            let names: Vec<&str> = unchecked.iter().map(String::as_str).collect();
            notice += &format!(" The conditions on {} are not carried over.", listed(&names, "and"));
        }
        notice
    }
}

fn is_kept(block: &Block) -> bool {
    !matches!(block.kind.text.as_str(), "variable" | "output" | "terraform" | "provider" | "language")
}
