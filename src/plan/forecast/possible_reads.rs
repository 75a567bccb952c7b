//! Files that Terraform may read although the run did not: through a path that is not known here, or in a module
//! that is not at hand.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::edits::{arguments_in, file_calls};
use super::local_files::{LocalFiles, looks_like_a_path};
use crate::address::Target;
use crate::analysis::{Loader, Run};
use crate::config::Module;
use crate::paths::{slashed_or_dot, way_to};
use crate::syntax::{Expr, ExprKind, TemplatePart};
use crate::value::Term;

/// A digest of the files that each path or pattern stands for.
pub type PossibleReads = BTreeMap<String, Option<Term>>;

/// The files of one folder whose names have a given start and end.
struct Pattern {
    folder: String,
    start: String,
    end: String,
}

pub fn possible_reads(run: &Run, loader: &dyn Loader) -> PossibleReads {
    let root = &run.module().dir;
    let mut seen = FxHashSet::default();
    let modules = run.modules.iter().map(|instance| &instance.module).filter(|module| seen.insert(&module.dir));
    let mut unread = Vec::new();
    for Pattern { folder, start, end } in modules.flat_map(|module| patterns_in(module, root)) {
        let mut names = loader.list(&root.join(&folder), 1).unwrap_or_default();
        names.retain(|name| name.starts_with(&start) && name.ends_with(&end));
        // If the run has read one of them, it knew the path.
        if !names.iter().any(|name| loader.has_read(&root.join(&folder).join(name))) {
            unread.push((format!("{folder}{start}*{end}"), root.join(folder), names));
        }
    }
    let mut reads = PossibleReads::new();
    for (pattern, folder, names) in unread {
        let content = |name: &String| loader.read(&folder.join(name)).ok().map(|file| file.bytes);
        reads.insert(pattern, Some(Term::of((&names, Vec::from_iter(names.iter().map(content))))));
    }
    let files = LocalFiles::under(root, loader);
    let inputs = run.opaque_calls.iter().flat_map(|call| &call.arguments).filter(|input| input.key != "source");
    for value in inputs.map(|input| &input.value).filter(|value| !value.holds_secret()) {
        if let Some(path) = value.as_str().filter(|text| looks_like_a_path(text)) {
            reads.entry(path.to_owned()).or_insert_with(|| files.digest_of_all(path));
        }
    }
    reads
}

fn patterns_in(module: &Module, root: &Path) -> Vec<Pattern> {
    let dir = slashed_or_dot(&way_to(&module.dir, root));
    let arguments = module.blocks.iter().flat_map(|block| arguments_in(&block.body));
    let calls = arguments.flat_map(file_calls).filter(|call| call.name.text != "fileset");
    calls.filter_map(|call| pattern_of(call.arguments.first()?, &dir)).collect()
}

/// The pattern of a path whose folder is written out, and whose file's name is not.
fn pattern_of(path: &Expr, module_dir: &str) -> Option<Pattern> {
    let ExprKind::Template(template) = &path.kind else { return None };
    let mut pieces = vec![String::new()];
    for part in &template.parts {
        let text = match part {
            TemplatePart::Text(text, ..) => Some(text.as_str()),
            TemplatePart::Interpolation(Expr { kind: ExprKind::Reference(reference), .. }, _) => {
                match Target::of(reference) {
                    Ok((Target::Builtin("path", name), _)) => Some(if name == "module" { module_dir } else { "." }),
                    _ => None,
                }
            }
            _ => None,
        };
        match text {
            Some(text) => pieces.last_mut()?.push_str(text),
            None => pieces.push(String::new()),
        }
    }
    let [first, .., end] = &pieces[..] else { return None };
    let (folder, start) = first.split_at(first.rfind('/')? + 1);
    let is_in_that_folder = pieces[1..].iter().all(|piece| !piece.contains('/'));
    // With no start and no end, it would match a module's own files too.
    let is_telling = !start.is_empty() || !end.is_empty();
    (is_in_that_folder && is_telling).then(|| Pattern { folder: folder.into(), start: start.into(), end: end.clone() })
}
