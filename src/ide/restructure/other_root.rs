//! Moves resources to another root: this one forgets them, and that one imports them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use super::check;
use super::conversion::literal;
use super::mentions::{NewNames, Use, evaluate, uses_in};
use super::providers;
use super::selection::Selection;
use super::statements::{IMPORT_SINCE, REMOVED_SINCE, first_block_of, require_release};
use super::text::{append, edited_in, interpolation_around, laid_out_like, removals_in};
use super::{Refusal, Rewrite};
use crate::address::{Address, Mention, Mode, Name};
use crate::analysis::{ResourceInstance, Run};
use crate::config::Module;
use crate::diagnostic::{Edit, on_one_line, removals, with_comments};
use crate::eval::free_references;
use crate::ide::Cursor;
use crate::ide::actions::identify;
use crate::ide::edit::{edited, formatted};
use crate::ide::names::{is_managed, span_of};
use crate::model::Existence;
use crate::plan::Action;
use crate::plan::forecast::{Difference, DifferenceKind, difference_between};
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::Value;
use crate::workspace::TriedRoot;

/// At most `limit` other roots, the nearest first.
pub fn possible_roots(cursor: &Cursor, selection: &Selection, limit: usize) -> Vec<PathBuf> {
    let own = &cursor.module.dir;
    let Some(graph) = cursor.snapshot.graph_if_built() else { return Vec::new() };
    let is_root = |dir: &Path| graph.callers(dir).is_empty() && cursor.snapshot.setup(dir).is_root();
    let has_calls = selection.names.iter().any(|name| matches!(name, Name::Module(_)));
    if has_calls || !selection.names.iter().any(is_managed) || !is_root(own) {
        return Vec::new();
    }
    let shared = |dir: &Path| dir.components().zip(own.components()).take_while(|(a, b)| a == b).count();
    let mut others: Vec<&Path> = graph.modules().filter(|dir| dir != own).collect();
    others.sort_by_cached_key(|dir| std::cmp::Reverse(shared(dir)));
    let has_files = |dir: &Path| !cursor.snapshot.module(dir).files.is_empty();
    others.into_iter().filter(|dir| is_root(dir) && has_files(dir)).take(limit).map(Path::to_owned).collect()
}

struct Handover<'a> {
    cursor: &'a Cursor<'a>,
    selection: &'a Selection,
    target: Arc<Module>,
    uses: Vec<Use>,
}

pub fn move_to(cursor: &Cursor, selection: &Selection, dir: &Path) -> Result<Rewrite, Refusal> {
    let snapshot = cursor.snapshot;
    let module = &cursor.module;
    let dir = &crate::workspace::normalize(&module.dir.join(dir));
    let name = snapshot.name_of_root(dir);
    if !possible_roots(cursor, selection, usize::MAX).contains(dir) {
        return Err(format!("Only resources of a root can move, and only to another root, which {name} has to be."));
    }
    if let Some(several) = [&module.dir, dir].into_iter().find(|dir| snapshot.roots_in(dir).len() > 1) {
        return Err(format!("{} has several environments, each with other objects.", snapshot.name_of_root(several)));
    }
    let handover = Handover { cursor, selection, target: snapshot.module(dir), uses: uses_in(module) };
    check::is_readable(snapshot, &handover.target)?;
    check::has_no_override(snapshot, module, |word| selection.names.iter().any(|name| name.last_word() == word))?;
    check::no_test_names(cursor, |name| selection.declares(name))?;

    let carried = handover.carried();
    let names =
        NewNames::new(&Vec::from_iter(carried.iter().cloned()), "", |it| handover.target.declaration(it).is_some());
    let mut edits = handover.in_this_root()?;
    let blocks = handover.blocks(&carried, &names)?;
    let imports = formatted(&handover.imports(&names)?);
    edits.extend(append(snapshot, &dir.join("main.tf"), &format!("{blocks}\n\n{imports}"), &cursor.file));
    let used = providers::used_by(snapshot, module, &Vec::from_iter(carried));
    edits.extend(providers::require(snapshot, (module, &cursor.file), (&handover.target, dir), &used, false)?);
    edits.extend(require_release(module, REMOVED_SINCE));
    edits.extend(require_release(&handover.target, IMPORT_SINCE));
    handover.check(&edits, &names)?;
    let notice = format!("Moved to {name}. Save all files. Apply that root first, which imports, and then this one.");
    Ok(Rewrite { edits, notice })
}

fn can_be_copied(name: &Name) -> bool {
    matches!(name, Name::Local(_)) || matches!(name, Name::Resource(resource) if resource.mode != Mode::Managed)
}

impl Handover<'_> {
    fn uses_of_block(&self, name: &Name) -> impl Iterator<Item = &Use> {
        let span = span_of(&self.cursor.module, name).unwrap_or_default();
        self.uses.iter().filter(move |used| span.contains(used.span()))
    }

    /// The selected blocks, and the locals and data sources that they need a copy of.
    fn carried(&self) -> IndexSet<Name> {
        let mut carried: IndexSet<Name> = self.selection.names.iter().cloned().collect();
        let mut next = 0;
        while let Some(name) = carried.get_index(next).cloned() {
            let read = self.uses_of_block(&name).filter_map(Use::mention).map(|mention| mention.name);
            carried.extend(read.filter(|name| can_be_copied(name) && !self.target_has_the_same(name)));
            next += 1;
        }
        carried
    }

    /// True if the other root declares it with the same text. The check tells whether that has the same value.
    fn target_has_the_same(&self, name: &Name) -> bool {
        let words = |module: &Module| {
            let text = edited_in(module, span_of(module, name)?, &[]);
            Some(on_one_line(&text))
        };
        words(&self.target).is_some_and(|theirs| Some(theirs) == words(&self.cursor.module))
    }

    fn value_in(&self, module: &Module, expression: String) -> Option<Value> {
        let snapshot = self.cursor.snapshot;
        let value = evaluate(snapshot, &snapshot.plan_request(&module.dir), &[expression]).pop().flatten();
        value.filter(|value| value.is_wholly_known() && value.deep_marks().is_empty())
    }

    /// Writes out the value of a reference that cannot reach from one root into the other.
    fn written_out(&self, used: &Use, mention: &Mention) -> Result<Edit, Refusal> {
        let module = &self.cursor.module;
        let expr = Expr { kind: ExprKind::Reference(used.reference.clone().into()), span: used.span() };
        // A key such as `each.key` has a value only in its place, so it stays.
        let span = if free_references(&expr).len() > 1 { mention.span } else { used.span() };
        let text = edited_in(module, span, &[]);
        let Some(value) = self.value_in(module, text.clone()) else {
            return Err(format!(
                "`{text}` at {} would be in the other root, and its value is sensitive or not known here. \
                 Move that block too, or read it with a data source first.",
                self.cursor.snapshot.label(span)
            ));
        };
        let is_plain = |text: &&str| text.chars().all(|letter| letter.is_alphanumeric() || "-_./:".contains(letter));
        Ok(match value.as_str().filter(is_plain).zip(interpolation_around(module, span)) {
            Some((plain, interpolation)) => Edit::replace(interpolation, plain),
            None => Edit::replace(span, literal(&value)),
        })
    }

    /// The edits for the references among `uses` to what `is_gone`. There is no order between roots, so entries of
    /// `depends_on` go.
    fn cut<'u>(
        &self,
        uses: impl Iterator<Item = &'u Use>,
        is_gone: impl Fn(&Name) -> bool,
    ) -> Result<Vec<Edit>, Refusal> {
        let module = &self.cursor.module;
        let mut edits = Vec::new();
        let mut lists: IndexSet<Span> = IndexSet::new();
        for used in uses {
            let Some(mention) = used.mention().filter(|mention| is_gone(&mention.name)) else { continue };
            used.check_can_cross(self.cursor.snapshot)?;
            if !used.is_listed {
                edits.push(self.written_out(used, &mention)?);
            } else if lists.insert(used.attribute.span) {
                let stays = |entry: &&Expr| first_block_of(entry).is_none_or(|(name, _)| !is_gone(&name));
                let entries = used.attribute.value.children().into_iter().filter(stays);
                let entries: Vec<String> = entries.map(|entry| edited_in(module, entry.span, &[])).collect();
                match &entries[..] {
                    [] => edits.extend(removals_in(module, &[used.attribute.span])),
                    _ => edits.push(Edit::replace(used.attribute.value.span, format!("[{}]", entries.join(", ")))),
                }
            }
        }
        Ok(edits)
    }

    /// Puts `removed` blocks in the place of the resources.
    fn in_this_root(&self) -> Result<Vec<Edit>, Refusal> {
        let module = &self.cursor.module;
        let selection = self.selection;
        let is_import = |used: &Use| used.blocks[0].kind.text == "import";
        let staying = || self.uses.iter().filter(|used| !selection.contains(used.span()) && !is_import(used));
        let mut edits = self.cut(staying(), |name| selection.declares(name))?;
        let removed = (selection.names.iter().filter(|name| is_managed(name)))
            .map(|name| format!("removed {{\nfrom = {name}\n\nlifecycle {{\ndestroy = false\n}}\n}}\n\n"));
        edits.extend(selection.replace_with(&formatted(&removed.collect::<String>())));
        for file in &module.files {
            let targets_a_moved_block =
                |to: &Expr| first_block_of(to).is_some_and(|(name, _)| selection.declares(&name));
            let imports = file.syntax.body.blocks_named("import");
            let stale = imports.filter(|it| it.body.attribute("to").is_some_and(|to| targets_a_moved_block(&to.value)));
            edits.extend(removals(file, stale.map(|block| with_comments(file, block.span)).collect()));
        }
        Ok(edits)
    }

    /// The text of the `carried` blocks as the other root needs it.
    fn blocks(&self, carried: &IndexSet<Name>, names: &NewNames) -> Result<String, Refusal> {
        let module = &self.cursor.module;
        let uses = || carried.iter().flat_map(|name| self.uses_of_block(name));
        let is_there_too = |name: &Name| match name {
            Name::Variable(_) => {
                let value = |module: &Module| self.value_in(module, name.to_string());
                self.target.declaration(name).is_some() && value(module) == value(&self.target)
            }
            _ => carried.contains(name) || can_be_copied(name),
        };
        let mut edits = self.cut(uses(), |name| !is_there_too(name))?;
        edits.extend(uses().filter_map(|used| names.in_mention(&used.mention()?)));
        edits.extend(module.blocks.iter().flat_map(|block| names.in_declarations(block)));

        let mut locals = String::new();
        let mut blocks = Vec::new();
        for name in carried.iter().filter(|name| !self.selection.declares(name)) {
            let span = span_of(module, name).ok_or(format!("`{name}` is not declared."))?;
            let Some(file) = module.file(span.file) else { continue };
            match name {
                Name::Local(_) => locals += &(edited(file, span, &edits) + "\n"),
                _ => blocks.push(laid_out_like(file, edited(file, with_comments(file, span), &edits))),
            }
        }
        if !locals.is_empty() {
            blocks.insert(0, formatted(&format!("locals {{\n{locals}}}")));
        }
        blocks.push(laid_out_like(&self.cursor.file, self.selection.text(&edits)));
        Ok(blocks.join("\n\n"))
    }

    fn moved_instances<'r>(&self, run: &'r Run) -> impl Iterator<Item = &'r ResourceInstance> {
        let is_moved = |resource: &&ResourceInstance| {
            let name = Name::Resource(resource.name.clone());
            let is_there = resource.address.modules.is_empty() && resource.existence != Existence::Absent;
            is_there && is_managed(&name) && self.selection.declares(&name)
        };
        run.resources.iter().map(Arc::as_ref).filter(is_moved)
    }

    fn imports(&self, names: &NewNames) -> Result<String, Refusal> {
        let snapshot = self.cursor.snapshot;
        let dir = &self.cursor.module.dir;
        let run = snapshot.run_to_show(&snapshot.setup(dir), snapshot.plan_request(dir));
        let state = snapshot.state_of(dir);
        let mut blocks = String::new();
        for resource in self.moved_instances(&run) {
            if resource.existence != Existence::Certain {
                return Err(format!("Which instances `{}` has is not known here.", resource.name));
            }
            let stored = state.as_ref().and_then(|state| state.instances.get(&resource.address));
            let Some(argument) = identify(self.cursor, &run, resource, stored.map(|stored| &stored.value)) else {
                return Err(format!(
                    "The ID of `{}` is not known here. Save the output of `terraform state pull`, and name that file \
                     as `state` in tfsight.hcl.",
                    resource.label
                ));
            };
            blocks += &format!("import {{\nto = {}\n{argument}\n}}\n\n", new_address(resource, names));
        }
        Ok(blocks)
    }

    /// This root may only forget the resources, and the other only import them, configured as they are.
    fn check(&self, edits: &[Edit], names: &NewNames) -> Result<(), Refusal> {
        let snapshot = self.cursor.snapshot;
        let trial = snapshot.trial(edits);
        let dirs = [self.cursor.module.dir.clone(), self.target.dir.clone()];
        check::no_new_finding(&trial, &dirs)?;
        let [Some(here), Some(there)] = dirs.map(|dir| trial.roots(&dir).into_iter().next()) else {
            return Err("The two roots cannot be previewed.".into());
        };
        check::no_difference(snapshot, &here, |found| found.kind == DifferenceKind::Planned(Action::Forget))?;
        check::no_difference(snapshot, &there, |found| found.kind == DifferenceKind::Imported)?;

        let mut differences: Vec<Difference> = Vec::new();
        for old in self.moved_instances(&here.before) {
            let address = new_address(old, names);
            match there.after.resources.iter().find(|new| new.address == address) {
                Some(new) => differences.extend(difference_between(old, new)),
                None => return Err(format!("The other root would have no `{address}`.")),
            }
        }
        check::no_difference(snapshot, &TriedRoot { differences, ..there }, |_| false)
    }
}

fn new_address(resource: &ResourceInstance, names: &NewNames) -> Address {
    let old = Name::Resource(resource.name.clone());
    Address::default().child(names.of(&old)).with_last_key(resource.key().cloned())
}
