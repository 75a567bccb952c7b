//! A Stack is checked as a module. This puts the findings in its own terms, and drops those that do not hold for it.

use crate::config::stacks::reference_to;
use crate::config::{FileKind, Module, SourceFile, header};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::FileId;
use crate::workspace::queries::Reader;
use crate::workspace::{file_id, path_of};

/// A Stack puts off what a plan cannot know yet, in its components too.
const ABOUT_UNKNOWNS: [&str; 2] = ["deferred-read", "unknown-repetition"];

/// What these rules say of a module's files is not so of a component file.
const ONLY_FOR_MODULES: [&str; 10] = [
    "deprecated",
    "invalid-block",
    "invalid-meta-argument",
    "invalid-provider",
    "missing-required-version",
    "module-structure",
    "other-dialect",
    "required-version",
    "sensitive-output",
    "unused-declaration",
];

impl Reader<'_> {
    /// The files that give a Stack its inputs. Any other module has none.
    pub(super) fn deployment_files(&self, module: &Module) -> Vec<FileId> {
        if !module.is_stack() {
            return Vec::new();
        }
        self.files_in(&module.dir, FileKind::Deployment).iter().map(|path| file_id(path)).collect()
    }

    /// `found` is from a run of `module`, and stays as it is unless that is a Stack.
    pub(super) fn for_a_stack(&self, module: &Module, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if !module.is_stack() {
            return found;
        }
        found.into_iter().filter_map(|found| self.in_terms_of_stack(module, found)).collect()
    }

    fn in_terms_of_stack(&self, stack: &Module, mut found: Diagnostic) -> Option<Diagnostic> {
        let path = path_of(found.span.file);
        let kind = FileKind::of(&path);
        if ABOUT_UNKNOWNS.contains(&found.code.name) {
            return None;
        } else if kind == FileKind::Component {
            found = in_component_file(&self.source(&path), found)?;
        }
        let reword = |text: &mut String| {
            for call in stack.calls.keys() {
                *text = text.replace(&format!("module.{call}"), &reference_to(call));
            }
            *text = text.replace("`module` needs", "its `inputs` need");
        };
        // Within a component's module, `module.a` is one of that module's own calls.
        found.notes.iter_mut().filter(|note| note.starts_with("this happens in")).for_each(reword);
        if matches!(kind, FileKind::Component | FileKind::Deployment) {
            found.help.iter_mut().chain([&mut found.message]).for_each(reword);
        }
        Some(found)
    }
}

fn in_component_file(file: &SourceFile, mut found: Diagnostic) -> Option<Diagnostic> {
    let block = *file.blocks_around(found.span).first()?;
    let is_missing_argument = found.code.name == "missing-argument";
    // The file's own language says which arguments its blocks need, and which sources an embedded Stack may have.
    let is_said_already = is_missing_argument && block.body.attribute("source").is_none();
    let is_remote_stack =
        block.kind.text == "stack" && found.code.name == "module-source" && !found.message.contains("no module");
    let is_about_a_provider = file.syntax.slice(found.span).starts_with("provider.");
    if is_said_already || is_remote_stack || is_about_a_provider || ONLY_FOR_MODULES.contains(&found.code.name) {
        return None;
    }
    // An input that the module does not take is dropped.
    if found.code.name == "unknown-argument" && file.exprs_around(found.span).len() > 1 {
        found = found.at_most(Severity::Warning);
    }
    // A call, a whole block, or an input outside `inputs` would be written in the language of modules.
    let lacks_inputs = is_missing_argument && block.body.attribute("inputs").is_none();
    let is_for_a_module = |text: &str| text.contains("module.") || text.contains("{\n");
    found.fixes.retain(|fix| !lacks_inputs && fix.edits.iter().all(|edit| !is_for_a_module(&edit.text)));
    Some(found)
}

/// A component file shares some names of blocks with a module's files, but not all that is forbidden in them.
pub(super) fn is_allowed_in_a_stack(file: &SourceFile, found: &Diagnostic) -> bool {
    let Some(block) = file.blocks_around(found.span).first().copied() else { return false };
    match (block.kind.text.as_str(), found.code.name) {
        ("removed", "invalid-block" | "invalid-meta-argument") => found.span != header(block),
        ("variable", "invalid-block") => block.labels.first().is_some_and(|name| name.span == found.span),
        ("variable" | "output", _) => file.syntax.slice(found.span).starts_with("providerconfig"),
        _ => false,
    }
}
