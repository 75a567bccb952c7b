//! Finds, for an instance that the edits since a revision destroy, the line that does it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::Path;
use std::rc::Rc;

use smol_str::SmolStr;

use super::earlier::EarlierRoot;
use super::line_diff::LineDiff;
use crate::address::{Address, AttributePath, Name, Target};
use crate::analysis::{ByAddress, Input, Run, given_value};
use crate::config::{Module, Repetition, header};
use crate::eval::free_references;
use crate::model::BodyValue;
use crate::plan::forecast::ModuleTree;
use crate::plan::{Action, Change, LikelyMove, Located, Plan, likely_moves};
use crate::syntax::{Block, Expr, FileId, Reference, Span, Step};
use crate::value::PathStep;
use crate::workspace::Snapshot;

/// How many expressions are looked through for the edit behind one change.
const MAX_STEPS: usize = 200;

pub struct CauseFinder<'a> {
    now: &'a Snapshot,
    then: &'a Snapshot,
    root: &'a Path,
    run: &'a Run,
    tree: &'a ModuleTree,
    old_tree: &'a ModuleTree,
    instances: ByAddress<'a>,
    /// For each block that is replaced, an argument that forces that.
    forcing: BTreeMap<Address, AttributePath>,
    /// The values of the root's variables.
    given: OnceCell<Vec<Input>>,
    line_diffs: RefCell<BTreeMap<FileId, Rc<LineDiff>>>,
}

/// The call or resource that `address` starts with, in the module that `calls` lead to.
pub fn block_at<'t>(tree: &'t ModuleTree, calls: &[SmolStr], address: &Address) -> Option<&'t Block> {
    let name = match (address.modules.first(), &address.resource) {
        (Some((call, _)), _) => Name::Module(call.clone()),
        (None, resource) => Name::Resource(resource.as_ref()?.0.clone()),
    };
    Some(tree.module(calls)?.block_of(&name)?)
}

impl<'a> CauseFinder<'a> {
    pub fn new(
        now: &'a Snapshot,
        root: &'a Path,
        plan: &Plan,
        run: &'a Run,
        tree: &'a ModuleTree,
        earlier: &'a EarlierRoot,
    ) -> Option<CauseFinder<'a>> {
        Some(CauseFinder {
            now,
            then: &earlier.snapshot,
            root,
            run,
            tree,
            old_tree: earlier.baseline.tree()?,
            instances: run.by_address(),
            forcing: plan
                .changes
                .iter()
                .filter_map(|it| Some((it.address.without_keys(), it.replace_paths.first()?.clone())))
                .collect(),
            given: OnceCell::new(),
            line_diffs: RefCell::default(),
        })
    }

    /// Gives each destructive change its cause, and advice where a `moved` block would keep the object.
    pub fn annotate(&self, plan: &mut Plan) {
        let moves = likely_moves(plan);
        let base = self.now.options.working_directory.as_deref().unwrap_or(self.root);
        for change in plan.changes.iter_mut().chain(&mut plan.calls).filter(|change| change.action.destroys()) {
            change.cause = self.cause_of(change).filter(|span| span.is_in_a_file()).map(|span| {
                let place = self.now.place(span, base);
                let text = match place.rsplit_once(':') {
                    Some((file, _)) if self.now.text_of(span.file).is_none() => format!("deleting {file}"),
                    _ => place,
                };
                Located { text, span }
            });
            if let Some(LikelyMove { from, to, .. }) = moves.get(&change.address) {
                change
                    .advice
                    .push(format!("If only its address changed, a `moved` block from `{from}` to `{to}` keeps it."));
            }
        }
    }

    pub fn cause_of(&self, change: &Change) -> Option<Span> {
        let calls = change.address.call_names();
        if change.action == Action::Delete {
            return self.cause_of_deletion(&change.address, &calls);
        }
        let resource = self.instances.nearest(&change.address)?;
        let places: Vec<_> = change.replace_paths.iter().map(|path| written_at(&resource.body, path)).collect();
        let edit = places.iter().find_map(|(_, expr)| self.edit_behind(&calls, (*expr)?));
        edit.or(places.first().map(|(span, _)| *span))
            .or(resource.triggers.first().map(|trigger| trigger.span))
            .or(Some(change.span))
    }

    /// The outermost block on the way that is gone, or else a `count` or `for_each` that has lost the instance.
    fn cause_of_deletion(&self, address: &Address, calls: &[SmolStr]) -> Option<Span> {
        for depth in 0..=calls.len() {
            let rest = Address { modules: address.modules[depth..].to_vec(), resource: address.resource.clone() };
            let Some(block) = block_at(self.tree, &calls[..depth], &rest) else {
                let old = block_at(self.old_tree, &calls[..depth], &rest)
                    .and_then(|old| self.diff_of(old.span.file).gap_left_by(old.span));
                return old.or_else(|| Some(header(self.tree.module(&calls[..depth])?.blocks.first()?)));
            };
            let instance = address.modules.get(..=depth);
            if instance.is_none_or(|instance| self.run.modules.iter().all(|module| module.address.modules != instance))
            {
                let repetition = Repetition::of(&block.body);
                let counted = repetition
                    .attribute()
                    .map(|by| self.edit_behind(&calls[..depth], &by.value).unwrap_or(by.value.span));
                return counted.or(Some(header(block)));
            }
        }
        None
    }

    fn diff_of(&self, file: FileId) -> Rc<LineDiff> {
        let [old, new] = [self.then, self.now].map(|snapshot| move || snapshot.text_of(file).unwrap_or_default());
        self.line_diffs.borrow_mut().entry(file).or_insert_with(|| Rc::new(LineDiff::new(old(), new()))).clone()
    }

    /// Follows references, nearest first, to text that differs from the last commit.
    fn edit_behind(&self, calls: &[SmolStr], expr: &Expr) -> Option<Span> {
        let mut pending = VecDeque::from([(calls.to_vec(), expr.clone())]);
        let mut seen = HashSet::new();
        while let Some((calls, expr)) = pending.pop_front()
            && seen.len() < MAX_STEPS
        {
            if !seen.insert(expr.span) {
                continue;
            } else if let Some(edited) = self.diff_of(expr.span.file).edited_part(expr.span) {
                return Some(edited);
            }
            let Some(module) = self.tree.module(&calls) else { continue };
            for reference in free_references(&expr) {
                if calls.is_empty()
                    && let Some(edited) = self.edit_of_given_value(reference)
                {
                    return Some(edited);
                }
                pending.extend(self.definition(module, &calls, reference));
            }
        }
        None
    }

    /// The edit in the tfvars file or the Terragrunt unit that sets a variable of the root.
    fn edit_of_given_value(&self, reference: &Reference) -> Option<Span> {
        let (Target::Declared(Name::Variable(name)), _) = Target::of(reference).ok()? else { return None };
        let given = self.given.get_or_init(|| self.now.reader().inputs(self.root).values);
        let origin = given_value(given, &name)?.origin;
        if origin.is_in_a_file() { self.diff_of(origin.file).edited_part(origin) } else { None }
    }

    fn definition(&self, module: &Module, calls: &[SmolStr], reference: &Reference) -> Option<(Vec<SmolStr>, Expr)> {
        let here = |expr: &Expr| Some((calls.to_vec(), expr.clone()));
        match Target::of(reference).ok()? {
            (Target::Declared(Name::Local(name)), _) => here(&module.locals.get(&name)?.value),
            (Target::Declared(Name::Variable(name)), _) => {
                if let Some(input) = self.tree.call(calls).and_then(|call| call.input(&name)) {
                    return Some((calls[..calls.len() - 1].to_vec(), input.value.clone()));
                }
                here(&module.variables.get(&name)?.block.body.attribute("default")?.value)
            }
            (Target::Declared(Name::Module(name)), used) => {
                let inner = [calls, &[name]].concat();
                let output = self
                    .tree
                    .module(&inner)?
                    .outputs
                    .get(&reference.steps[used..].iter().find_map(Step::attribute_name)?.text)?;
                Some((inner, output.block.body.attribute("value")?.value.clone()))
            }
            (Target::Declared(name @ Name::Resource(_)), _) => {
                let address = Address::of_calls(calls).child(&name);
                here(written_at(&self.instances.nearest(&address)?.body, self.forcing.get(&address)?).1?)
            }
            (Target::Builtin("each" | "count", _), _) => {
                let block = module.blocks.iter().find(|block| block.span.contains(reference.root.span))?;
                here(&Repetition::of(&block.body).attribute()?.value)
            }
            _ => None,
        }
    }
}

/// The innermost argument or block on `path`, with the argument's expression.
fn written_at<'b>(mut body: &'b BodyValue, path: &'b [PathStep]) -> (Span, Option<&'b Expr>) {
    let mut span = header(&body.block);
    for (position, step) in path.iter().enumerate() {
        let PathStep::Key(name) = step else { continue };
        if let Some(argument) = body.argument(name) {
            return (argument.attribute.span, Some(&argument.attribute.value));
        }
        let index = if let Some(PathStep::Index(index)) = path.get(position + 1) { *index } else { 0 };
        let Some(block) = body.blocks_named(name).nth(index) else { break };
        (span, body) = (block.header, &block.body);
    }
    (span, None)
}
